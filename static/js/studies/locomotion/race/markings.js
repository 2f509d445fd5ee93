// The flat parts of a race's picture: the track under the robots, and the words beside them.

import { lengthText } from "../words.js";
import { RESULT } from "./layout.js";
import { placesAt } from "./runner.js";
import { distanceText, placeText } from "./words.js";

const LEAST_PIXELS_BETWEEN_MARKS = 64;

/** Colours and type, as the page has them just now. */
export function inksOf(element) {
  const style = getComputedStyle(element);
  const names = ["text", "muted", "bad", "card", "walker-ground", "walker-grid"];
  const [text, muted, bad, card, ground, grid] = names.map((name) => style.getPropertyValue(`--${name}`));
  return { text, muted, bad, card, ground, grid, family: style.fontFamily };
}

function fill(pen, colour, opacity, ...rectangle) {
  Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fillRect(...rectangle);
  pen.globalAlpha = 1;
}

/** Words that are too wide lose their middle, since names tend to differ at their ends. */
export function write(pen, inks, words, x, y, { colour = inks.text, size = 13, weight = 400, align = "left", width = Infinity } = {}) {
  Object.assign(pen, { fillStyle: colour, font: `${weight} ${size}px ${inks.family}`, textAlign: align, textBaseline: "middle" });
  const letters = [...words];
  let shown = words;
  for (let kept = letters.length >> 1; kept > 0 && pen.measureText(shown).width > width; kept--) {
    shown = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  }
  pen.fillText(shown, x, y);
  return pen.measureText(shown).width;
}

function markSpacing(scale) {
  const least = LEAST_PIXELS_BETWEEN_MARKS / scale;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((step) => power * step >= least);
}

/** A `moment` has the `runners`, their `layout`, the `seconds`, and `from`, where the view begins. */
export function paintTrack(pen, inks, { runners, layout, seconds, from }) {
  const { width, height, left, right, bottom, lanes, scale, span } = layout;
  const xOf = (metres) => left + (metres - from) * scale;
  fill(pen, inks.card, 1, 0, 0, width, height);
  for (const [index, { top, bottom }] of lanes.entries()) {
    const { colour } = runners[index].entrant;
    fill(pen, inks.ground, 1, left, top, right - left, bottom - top - 1);
    fill(pen, colour, 0.07, 0, top, width, bottom - top - 1);
    const reached = Math.min(xOf(runners[index].distanceAt(seconds)), right);
    const begun = Math.max(xOf(0), left);
    if (reached > begun) fill(pen, colour, 0.16, begun, top, reached - begun, bottom - top - 1);
  }
  const spacing = markSpacing(scale);
  for (let mark = Math.max(0, Math.ceil(from / spacing)); mark * spacing < from + span; mark++) {
    const x = xOf(mark * spacing);
    if (mark) fill(pen, inks.grid, 0.7, x - 0.5, 0, 1, bottom + 3);
    else fill(pen, inks.muted, 1, x - 1, 0, 2, bottom + 3);
    const words = mark ? lengthText(mark * spacing) : "Start";
    if (x > 16 && x < width - 20) write(pen, inks, words, x, bottom + 14, { colour: inks.muted, size: 12, align: "center" });
  }
}

export function paintWords(pen, inks, { runners, layout, seconds, from }, particulars) {
  const { width, left, lanes, isNarrow } = layout;
  const places = placesAt(runners, seconds);
  for (const [index, { top, trackTop, bottom }] of lanes.entries()) {
    const [runner, place, detail] = [runners[index], places[index], particulars[index]];
    const { label, colour } = runner.entrant;
    const y = isNarrow ? (top + trackTop) / 2 + 1 : (top + bottom) / 2;
    const distance = runner.distanceAt(seconds);
    fill(pen, inks.card, 1, 0, top, width, trackTop - top);
    fill(pen, colour, 1, 0, top, 4, bottom - top - 1);
    const room = (isNarrow ? width - RESULT : left) - 20;
    const taken = write(pen, inks, label, 12, detail && !isNarrow ? y - 8 : y, { weight: 600, width: room });
    const small = { colour: inks.muted, size: 11.5 };
    if (!isNarrow) write(pen, inks, detail, 12, y + 9, { ...small, width: room });
    else if (room - taken > 60) write(pen, inks, detail, 18 + taken, y, { ...small, width: room - taken });
    write(pen, inks, distanceText(distance), width - 8, y, { align: "right" });
    const rank = { colour: { null: inks.bad, 1: inks.text }[place] ?? inks.muted, weight: place === 1 ? 750 : 500, size: place ? 13 : 11.5 };
    if (seconds || !place) write(pen, inks, placeText(place), width - 62, y, { ...rank, align: "right" });
    if (distance < from) write(pen, inks, "◀ behind", left + 10, (trackTop + bottom) / 2, small);
  }
}
