import { ask, fetchJson } from "../ask.js";
import { page, robotUrl } from "../page.js";
import { drawPictures, inSight } from "./showing.js";

const { robot } = page;
const card = document.getElementById("filmstrip");
const status = card.querySelector("[role=status]");
const inputs = [...card.querySelectorAll("input")];
let isRecorded = Boolean(robot.answers.replay);
let latest;

function say(text, isProblem = false) {
  status.textContent = text;
  status.classList.toggle("invalid", isProblem);
}

async function show() {
  const url = new URL(robotUrl(robot, "filmstrip"), location);
  for (const { name, value } of inputs) url.searchParams.set(name, value);
  latest = url;
  try {
    if (!isRecorded) {
      say("Waiting for its walk to be recorded…");
      await ask(robot, "replay");
      isRecorded = true;
    }
    const figure = await fetchJson(url);
    if (url !== latest) return;
    // An empty box stands for one cycle of the gait.
    for (const [place, input] of inputs.entries()) input.placeholder = figure.layout.meta.moments[place].toFixed(2);
    say("");
    await drawPictures(card.querySelector("[data-chart]"), figure);
  } catch (error) {
    if (url === latest) say(error.message, true);
  }
}

card.querySelector(".moments").addEventListener("change", show);
await inSight(card);
await show();
