// Hinge angles and ground contacts over time, a row to a module.

import { html, svg } from "../../../dom.js";
import { decimal, degrees, kindOf, moduleName } from "../words.js";
import { percent, stretched, through, timeAxis } from "./plot.js";

const ROWS_IN_SIGHT = 16;
const BEYOND_THE_STOPS = 1.15;

/** The stretches of frames in which a module touches the ground, as [first, one past the last]. */
function touchingSpells(recording, module) {
  const spells = [];
  for (let frame = 0; frame < recording.frames; frame++) {
    if (!recording.touches(frame, module)) continue;
    if (spells.at(-1)?.[1] === frame) spells.at(-1)[1]++;
    else spells.push([frame, frame + 1]);
  }
  return spells;
}

function angleRows(recording, { hinges, hinge_range }, onTime) {
  const range = [-BEYOND_THE_STOPS * hinge_range, BEYOND_THE_STOPS * hinge_range];
  const values = hinges.map(() => html("span"));
  onTime((seconds) => {
    recording.sample(recording.angles, seconds).forEach((angle, hinge) => {
      values[hinge].textContent = `${decimal(degrees(angle), 0)}°`;
    });
  });
  return hinges.map(({ module }, hinge) => {
    const curve = svg("path", {
      class: "angle",
      d: through(recording.angles.map((angles, frame) => [frame, angles[hinge]])),
    });
    return { module, value: values[hinge], plot: stretched([0, recording.frames - 1], range, curve) };
  });
}

function contactRows(recording, { modules }) {
  return modules.flatMap((_, module) => {
    const spells = touchingSpells(recording, module);
    if (!spells.length) return [];
    const share = spells.reduce((sum, [from, to]) => sum + to - from, 0) / recording.frames;
    const bars = svg("path", {
      class: "contact",
      d: spells.map(([from, to]) => `M${from - 0.5} -1H${to - 0.5}V1H${from - 0.5}Z`).join(""),
    });
    const value = html("span", {}, share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
    return { module, value, plot: stretched([0, recording.frames - 1], [-1.7, 1.7], bars) };
  });
}

export function timelines(recording, description, pointer, { onTime, seek }) {
  function timeline(title, help, rows) {
    if (!rows.length) return html("section", {}, html("h3", {}, title), html("p", { class: "help" }, "It has none."));
    const cursor = html("i");
    const seekTo = ({ buttons, offsetX, target }) =>
      buttons === 1 && seek((recording.duration * offsetX) / target.clientWidth);
    onTime((seconds) => (cursor.style.left = percent(seconds / recording.duration)));
    const lines = rows.map(({ module, value, plot }) => {
      const part = description.modules[module];
      const track = html("div", { class: "walker-track", onmousedown: seekTo, onmousemove: seekTo }, plot);
      return pointer.link(
        html(
          "div",
          { class: "walker-row", "data-kind": kindOf(part) },
          html("span", {}, moduleName(part, module)),
          track,
          value,
        ),
        [module],
      );
    });
    const scale = [html("div", { class: "walker-cursor" }, cursor), timeAxis(recording.duration)];
    const sheet = html("div", { class: "walker-rows", style: `--rows: ${rows.length}` }, lines, scale);
    return html(
      "section",
      { class: "walker-timeline" },
      html("h3", {}, title),
      html("div", { class: "walker-scroll", tabindex: 0, role: "group", "aria-label": title }, sheet),
      html("p", { class: "help" }, help, rows.length > ROWS_IN_SIGHT && ` Scroll for all ${rows.length}.`),
    );
  }

  return [
    timeline(
      "Hinge angles",
      `A row spans a hinge’s range, ±${decimal(degrees(description.hinge_range), 0)}°. Click to go to a moment.`,
      angleRows(recording, description, onTime),
    ),
    timeline(
      "Ground contacts",
      "The modules that touch the ground, and for how much of the trial.",
      contactRows(recording, description),
    ),
  ];
}
