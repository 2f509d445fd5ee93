// The race of an assignment's champions, whose experiments the visitor may not be allowed to open.

import { html } from "../dom.js";
import { reportConnection } from "../page.js";
import { pause } from "../pause.js";
import { shutOut } from "../shut-out.js";

const REFRESH_MS = 3000;
const NOBODY = { title: "", note: "", entrants: [] };

const root = document.getElementById("race");
const menu = document.getElementById("board");
const { createRace } = await import(root.dataset.script);
const showRace = createRace(root);
const recorded = new Map(); // each person's latest champion that has a replay, in the race shown
let shown;
let isShutOut = false;

async function fetchJson(address) {
  const response = await fetch(address);
  isShutOut = response.redirected || [403, 404].includes(response.status);
  if (isShutOut || !response.ok) throw new Error(response.statusText);
  return response.json();
}

function offer(titles) {
  if (titles.join() === [...menu.options].map(({ value }) => value).join()) return;
  const chosen = menu.value;
  menu.replaceChildren(...titles.map((title) => html("option", { value: title, selected: title === chosen }, title)));
  menu.hidden = titles.length < 2;
}

async function withReplay(title, entrant) {
  const key = `${title}/${entrant.label}`;
  if (recorded.get(key)?.source !== entrant.source) {
    const replay = await fetchJson(entrant.source);
    if (replay) recorded.set(key, { source: entrant.source, address: entrant.address, replay });
  }
  return { ...entrant, ...recorded.get(key) };
}

async function refresh() {
  const lineUps = await fetchJson("line-ups");
  offer(lineUps.map(({ title }) => title));
  const lineUp = lineUps.find(({ title }) => title === menu.value) ?? NOBODY;
  const called = await Promise.all(lineUp.entrants.map((entrant) => withReplay(lineUp.title, entrant)));
  const entrants = called.filter(({ replay }) => replay);
  const identity = JSON.stringify([lineUp.title, entrants.map(({ source }) => source)]);
  if (identity === shown || lineUp.title !== menu.value) return;
  shown = identity;
  showRace({ ...lineUp, entrants });
}

async function tryRefresh() {
  try {
    await refresh();
    reportConnection();
  } catch {
    if (isShutOut) shutOut();
    else reportConnection("The race could not be brought up to date. This page keeps trying.");
  }
}

menu.addEventListener("change", tryRefresh);
while (!isShutOut) {
  if (!document.hidden) await tryRefresh();
  await pause(REFRESH_MS);
}
