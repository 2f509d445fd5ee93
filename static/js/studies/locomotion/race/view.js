// A race on the page: its picture, player, notes and standings.

import { html, redraw } from "../../../dom.js";
import { createEasel, pixelRatio } from "../easel.js";
import { createReplayPlayer, wantsStillness } from "../playback.js";
import { filmRace } from "./film.js";
import { Painter } from "./painter.js";
import { createReplays } from "./replays.js";
import { standings } from "./standings.js";
import { caveats } from "./words.js";

const REST_SECONDS = 3; // at the finish

/** Takes the place of `placeholder`, once there is a race. Throws if there is no WebGL. */
export function createRaceView(placeholder) {
  const canvas = html("canvas", { class: "race-track", role: "img", "aria-label": "Robots in their lanes. The standings follow as a table." });
  const painter = new Painter(canvas);
  const easel = createEasel(canvas, { draw, onTheme: () => easel.invalidate() });
  const player = createReplayPlayer(() => easel.invalidate(), { restSeconds: REST_SECONDS, onLap: () => next && start() });
  const restart = html("button", { type: "button", class: "plain", onclick: startNow }, "Start now");
  const news = html("p", { class: "race-news", hidden: true }, "Newer entrants join the next race. ", restart);
  const notes = html("p", { class: "help" });
  const table = html("div", { class: "overflow-auto" });
  const element = html(
    "div",
    { hidden: true },
    html("div", { class: "race-screen" }, canvas, news),
    html("div", { class: "race-controls" }, player.element, html("button", { type: "button", class: "quiet", onclick: film }, "Save a video")),
    notes,
    html("details", {}, html("summary", {}, "Standings"), table),
  );
  placeholder.after(element);
  player.element.hidden = false;
  player.showIn(element);
  const call = createReplays(prepare);

  let wanted; // the latest line-up
  let shown; // the race under way
  let next; // the one that follows it
  let isCalling = false;
  let isCallOutdated = false;
  let isFilming = false;

  function draw() {
    if (!shown || isFilming || !canvas.clientWidth) return;
    const { clientWidth, clientHeight } = canvas;
    const [width, height] = [clientWidth, clientHeight].map((length) => Math.round(pixelRatio() * length));
    if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.setTransform(pixelRatio(), 0, 0, pixelRatio(), 0, 0);
    if (!painter.paint(pen, shown.runners, player.time(), clientWidth, clientHeight)) easel.invalidate();
    easel.rest(painter.frameMs);
  }

  function say(text, isBusy) {
    shown = next = null;
    element.hidden = true;
    placeholder.hidden = false;
    placeholder.replaceChildren(html("span", { "aria-busy": isBusy && "true" }, text));
  }

  function start() {
    const isStill = shown ? !player.isPlaying() : wantsStillness();
    [shown, next] = [next, null];
    const { runners, absences, lineUp } = shown;
    if (!runners.length) return say(absences.join(" ") || lineUp.note || "There is no robot to race yet.");
    shown.duration = Math.max(...runners.map(({ duration }) => duration));
    placeholder.hidden = news.hidden = true;
    element.hidden = false;
    element.style.setProperty("--lanes", lineUp.entrants.length);
    notes.textContent = [lineUp.note, ...absences, ...caveats(runners)].filter(Boolean).join(" ");
    redraw(table, standings(runners, shown.duration));
    player.setDuration(shown.duration);
    player.seek(isStill ? shown.duration : 0); // as a still, the finish tells most
    if (isStill) player.pause();
    else player.play();
  }

  function startNow() {
    player.play();
    start();
    player.element.querySelector("button").focus({ preventScroll: true });
  }

  /** A race that is being watched, or studied halfway, keeps its runners. */
  function offerNext() {
    if (!next || isFilming) return;
    const isBetweenRaces = !player.isPlaying() && [0, shown?.duration].includes(player.time());
    if (!shown || isBetweenRaces) start();
    else news.hidden = false;
  }

  async function prepare() {
    isCallOutdated = true;
    if (isCalling) return;
    isCalling = true;
    while (isCallOutdated && wanted) {
      isCallOutdated = false;
      const lineUp = wanted;
      const field = await call(lineUp.entrants).catch(() => ({ runners: [], absences: ["A replay could not be read."] }));
      if (!wanted || lineUp.title !== wanted.title) continue;
      next = { ...field, lineUp };
      offerNext();
    }
    isCalling = false;
  }

  async function film() {
    const { runners, duration, lineUp } = shown;
    const race = { runners, duration, title: lineUp.title ?? "", notes: notes.textContent, speed: player.speed() };
    isFilming = true;
    await player.whilePaused(() => filmRace({ painter, element: canvas, ...race }));
    isFilming = false;
    easel.invalidate();
    offerNext();
  }

  return {
    show(lineUp) {
      if (!lineUp || lineUp.title !== wanted?.title) say("Loading…", true);
      wanted = lineUp;
      prepare();
    },
  };
}
