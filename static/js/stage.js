// Where a robot performs: its study's viewer, with a caption.

import { ask } from "./ask.js";
import { html, redraw } from "./dom.js";
import { page, robotUrl } from "./page.js";
import { verdictBadge } from "./verdict.js";

const root = document.getElementById("stage");
const [screen, placeholder, caption] = root.children;

export const viewer = import(`${page.scripts}viewer.js`).then(({ createViewer }) => {
  screen.hidden = true;
  return createViewer(screen);
});

const waiting = (text) => html("span", { "aria-busy": "true" }, text);
const loading = () => waiting("Loading…");

let wanted;
let playing;
let status = page.status?.status;
let explanation = loading;

function describe(robot, linked) {
  const check = robot.answers.check;
  redraw(
    caption,
    html("strong", {}, robot.headline),
    check ? verdictBadge(check) : "",
    html("span", {}, `${robot.origin}, born in generation ${robot.born.toLocaleString("en")}`),
    linked ? html("a", { href: robotUrl(robot) }, "Open this robot") : "",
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
  if (robot.number == null) return emptyStage(whyNoRobot);
  if (robot.problem) emptyStage(() => html("span", { class: "invalid", role: "alert" }, robot.problem));
  wanted = robot;
  if (captioned) describe(robot, linked);
  if (robot.problem) return;
  await play(robot);
  if (!robot.unanswered.length) return;
  const note = waiting("Simulating…");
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

function whyNoRobot() {
  if (status === "queued") return waiting("Waiting for the first robot…");
  if (status === "running") return waiting("Waiting for the first robot… The very first run also compiles its code.");
  return "No robot to show.";
}

/** Take the robot off the stage, which then says what `explain` returns. */
function emptyStage(explain) {
  wanted = playing = undefined;
  explanation = explain;
  screen.hidden = true;
  placeholder.hidden = false;
  placeholder.replaceChildren(explain());
  caption.replaceChildren();
  delete root.dataset.robot;
}

/** Keep the empty stage truthful about why it is empty. */
export function explainWait(news) {
  if (news.status === status) return;
  status = news.status;
  if (!wanted) emptyStage(explanation);
}

/** Another robot has been asked for, and the present one must not pass for it. */
export const showLoading = () => emptyStage(loading);

export function showError(error, retry) {
  const button = html("button", { type: "button", class: "quiet", onclick: retry }, "Try again");
  emptyStage(() => html("span", { class: "row", role: "alert" }, html("span", { class: "invalid" }, error.message), button));
}
