// The server writes this page. The script draws its charts, and fetches it again as things change.

import { drawChart } from "../chart.js";
import { SHUT_OUT, page, reportConnection } from "../page.js";
import { pause } from "../pause.js";
import { printWhole } from "../printing.js";
import { shutOut } from "../shut-out.js";
import { watchStatus } from "../status.js";
import { fromAddress, toAddress } from "../view.js";

const REFRESH_MS = 2000;
const MOST_TILTED = 40; // labels; more stand upright, and need less room

const controls = document.getElementById("controls");
const gallery = document.getElementById("gallery");
const frames = () => [...document.querySelectorAll("[data-chart]")];
const inSight = new Set();
const drawn = new WeakMap();
const requests = new Map();
let { charts, isLive } = page;
let shownRevision = page.status?.revision; // pooled findings have no status, and no gallery
let revision = shownRevision;
let galleryRevision; // that it was fetched at
let hasFailed = false;
let isShutOut = false;

async function draw(frame) {
  const figure = charts[frame.dataset.chart];
  const before = drawn.get(frame);
  if (!figure || before === figure) return;
  drawn.set(frame, figure);
  if (before && JSON.stringify(before) === JSON.stringify(figure)) return;
  const chart = frame.querySelector(".chart");
  // On a narrow screen, boxes scroll sideways rather than lose their labels.
  const labels = figure.layout.xaxis.ticktext ?? [];
  const room = (label) => (label.includes("<br>") ? 64 : labels.length > MOST_TILTED ? 11 : 18);
  chart.style.minWidth = `${labels.reduce((width, label) => width + room(label), 72)}px`;
  await drawChart(chart, figure);
}

/** A part of the page as the server has it now; null if that fails, or a later request is out. */
async function fetchPart(path) {
  // The server drops a request that is abandoned before its turn.
  requests.get(path)?.abort();
  const request = new AbortController();
  requests.set(path, request);
  try {
    const response = await fetch(`${page.base}${path}${location.search}`, { signal: request.signal });
    isShutOut = response.redirected || response.status === 404;
    if (isShutOut || !response.ok) throw new Error(response.statusText);
    const text = await response.text();
    if (hasFailed) reportConnection();
    hasFailed = false;
    return new DOMParser().parseFromString(text, "text/html");
  } catch {
    if (request.signal.aborted) return null;
    hasFailed = true;
    if (isShutOut && !page.status) shutOut(); // as a group's other pages do
    else reportConnection(isShutOut ? SHUT_OUT : "The findings could not be brought up to date. This page keeps trying.");
    return null;
  }
}

/** Swap in a region's new content, keeping what the reader has unfolded, scrolled or focused. */
function swap(region, fetched) {
  const fresh = fetched.getElementById(region.id);
  for (const fold of region.querySelectorAll("details[id]")) {
    fetched.getElementById(fold.id)?.toggleAttribute("open", fold.open);
  }
  if (!fresh || fresh.isEqualNode(region)) return;
  const stops = () => [...region.querySelectorAll("a, button, select, summary, [tabindex]")];
  const before = stops().map((stop) => [stop === document.activeElement, stop.scrollLeft]);
  const focusedId = region.contains(document.activeElement) && document.activeElement.id;
  region.replaceChildren(...fresh.childNodes);
  stops().forEach((stop, index) => {
    const [hadFocus, scrollLeft] = before[index] ?? [];
    if (scrollLeft) stop.scrollLeft = scrollLeft;
    if (focusedId ? stop.id === focusedId : hadFocus) stop.focus({ preventScroll: true });
  });
}

/** Charts keep their frames, and with them their zoom, for as long as the same ones are wanted. */
function swapFrames(region, fetched) {
  const fresh = fetched.getElementById(region.id);
  if (fresh.dataset.frames === region.dataset.frames) return;
  for (const frame of region.querySelectorAll("[data-chart]")) {
    observer.unobserve(frame);
    inSight.delete(frame);
  }
  region.replaceWith(fresh);
  for (const frame of fresh.querySelectorAll("[data-chart]")) observer.observe(frame);
}

async function refreshGallery(isWanted = inSight.has(gallery)) {
  const asked = shownRevision;
  const fetched = isWanted && (await fetchPart("findings/gallery"));
  if (!fetched) return;
  swap(gallery, fetched);
  galleryRevision = asked;
}

async function refresh() {
  const fetched = await fetchPart("findings/");
  if (!fetched) return;
  const data = JSON.parse(fetched.getElementById("page").textContent);
  ({ charts, isLive } = data);
  shownRevision = data.status?.revision;
  Object.assign(page.runBases, data.runBases);
  for (const region of document.querySelectorAll("[data-frames]")) swapFrames(region, fetched);
  for (const region of document.querySelectorAll("[data-region]")) swap(region, fetched);
  for (const link of document.querySelectorAll("[data-file]")) link.search = location.search;
  await Promise.all([...frames().filter((frame) => inSight.has(frame)).map(draw), refreshGallery()]);
}

/** What is out of sight follows at leisure, since the page may be printed. */
async function catchUp() {
  const isSettled = !isLive && !document.hidden;
  for (const frame of frames()) {
    if (isSettled || !drawn.has(frame)) await draw(frame);
    await pause();
  }
  const isStale = galleryRevision === undefined || (isSettled && galleryRevision < shownRevision);
  if (gallery && isStale) await refreshGallery(true);
}

// Charts and pictures are drawn as they come near the screen, so that the first ones are prompt.
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) {
        inSight.delete(target);
        continue;
      }
      inSight.add(target);
      if (target === gallery) refreshGallery();
      else draw(target);
    }
  },
  { rootMargin: "400px" },
);
for (const element of [...frames(), gallery].filter(Boolean)) observer.observe(element);

printWhole();

controls.addEventListener("change", ({ target }) => {
  if (target.name === "others" || !target.reportValidity()) return;
  toAddress(target.name, target.type === "checkbox" && !target.checked ? null : target.value);
  if (fromAddress("x") === "real_time") document.getElementById("costs").open = true;
  refresh();
});

gallery?.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  toAddress("gallery", target.value);
  refreshGallery();
});

document.getElementById("copy-methods").addEventListener("click", async ({ target }) => {
  const methods = document.getElementById("methods");
  getSelection().selectAllChildren(methods); // over plain HTTP there is no clipboard to write to
  await navigator.clipboard?.writeText([...methods.children].map(({ textContent }) => textContent).join("\n\n"));
  target.textContent = navigator.clipboard ? "Copied" : "Selected";
  setTimeout(() => target.replaceChildren("Copy"), REFRESH_MS);
});

if (page.status) {
  watchStatus({}, (status) => {
    revision = status.revision;
  });
}

while (!isShutOut) {
  await pause(REFRESH_MS);
  if (!document.hidden && (isLive || !page.status || hasFailed || revision > shownRevision)) await refresh();
  if (!isShutOut) await catchUp();
}
