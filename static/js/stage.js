// Where a robot performs: its study's viewer, with a caption.

import { ask } from "./ask.js";
import { html, redraw } from "./dom.js";
import { page, robotUrl } from "./page.js";

const root = document.getElementById("stage");
const [screen, placeholder, caption] = root.children;

export const viewer = import(`./studies/${page.study}/viewer.js`).then(({ createViewer }) => {
  screen.hidden = true;
  return createViewer(screen);
});

let wanted;
let playing;

function describe(robot, linked) {
  const check = robot.answers.check;
  redraw(
    caption,
    html("strong", {}, robot.headline),
    check ? html("span", { class: "badge", "data-verdict": check.verdict, title: check.summary }, check.verdict) : "",
    html("span", {}, `${robot.origin}, born in generation ${robot.born.toLocaleString("en")}`),
    linked ? html("a", { href: robotUrl(robot.run, robot.number) }, "Open this robot") : "",
  );
}

async function play(robot) {
  const ready = await viewer;
  const identity = `${robot.run}/${robot.number}/${robot.unanswered}`;
  if (robot !== wanted || identity === playing) return;
  playing = identity;
  placeholder.hidden = true;
  screen.hidden = false;
  ready.show(robot);
  root.dataset.robot = robot.number;
}

/** Show a robot, at rest until a worker has recorded it. Resolves once it has what it can get. */
export async function showRobot(robot, { captioned = true, linked = true } = {}) {
  if (robot.number == null) return;
  wanted = robot;
  if (captioned) describe(robot, linked);
  await play(robot);
  if (!robot.unanswered.length) return;
  const note = html("span", { "aria-busy": "true" }, "Simulating…");
  caption.append(note);
  try {
    for (const kind of robot.unanswered) robot.answers[kind] = await ask(robot, kind);
    robot.unanswered = [];
    note.remove();
    await play(robot);
  } catch (error) {
    note.replaceWith(html("span", { class: "invalid" }, error.message));
  }
}

/** Keep the empty stage truthful about why it is empty. */
export function explainWait({ status }) {
  const isActive = status === "queued" || status === "running";
  placeholder.ariaBusy = String(isActive);
  placeholder.textContent = isActive ? "Waiting for the first robot…" : "No robot to show.";
  if (status === "running") placeholder.textContent += " The very first run also compiles its code.";
}

export function showError(error) {
  caption.replaceChildren(html("span", { class: "invalid" }, error.message));
}
