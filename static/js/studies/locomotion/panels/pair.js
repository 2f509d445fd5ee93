// Two replays side by side, at one scale and on one clock.

import { html } from "../../../dom.js";
import { createReplayPlayer } from "../playback.js";
import { Take } from "../scene/take.js";
import { Screen } from "../screen.js";
import { decimal, speedText } from "../words.js";

const SLOWEST_COMPARED = 0.05; // cm/s; a share of less would be noise

function score({ speed, fitness, note }) {
  if (speed === null) return `No speed: ${note}`;
  if (fitness === null) return `${speedText(speed)}, but ${note}`;
  return fitness === speed ? speedText(speed) : `${speedText(speed)}, fitness ${decimal(fitness)}`;
}

function change(before, after) {
  if (before.fitness === null || after.fitness === null) return "";
  const gain = after.fitness - before.fitness;
  const badge = (text) => html("span", { class: "badge" }, text);
  // Where the task is not speed, a slower robot may be the better one.
  if ([before, after].some(({ speed, fitness }) => speed !== fitness))
    return badge(`fitness ${gain < 0 ? "−" : "+"}${decimal(Math.abs(gain))}`);
  if (before.speed < SLOWEST_COMPARED) return "";
  const percent = Math.round((100 * Math.abs(gain)) / before.speed);
  return badge(percent ? `${percent}% ${gain > 0 ? "faster" : "slower"}` : "as fast");
}

export function createPair() {
  const screens = [new Screen(), new Screen()];
  const captions = screens.map(() => html("figcaption"));
  const player = createReplayPlayer((seconds) => screens.forEach((screen) => screen.seek(seconds)));
  const figures = screens.map((screen, side) => html("figure", {}, captions[side], screen.element));

  /** Each side is a title and a replay. */
  function show(...sides) {
    const replays = sides.map(([, replay]) => replay);
    const takes = replays.map((replay) => new Take(replay));
    const leading = takes.find(({ scene }) => scene.terrain.kind === "tilted") ?? takes[0];
    const framing = { radius: Math.max(...takes.map((take) => take.framing.radius)), turn: leading.framing.turn };
    for (const [side, [title, replay]] of sides.entries()) {
      captions[side].replaceChildren(
        html("strong", {}, title),
        html("span", { class: "score" }, score(replay)),
        side ? change(...replays) : "",
      );
      screens[side].show(takes[side], framing);
    }
    player.restart(Math.max(...takes.map((take) => take.duration)));
  }

  const element = html("div", {}, html("div", { class: "walker-pair" }, figures), player.element);
  player.showIn(element);
  return { element, show };
}
