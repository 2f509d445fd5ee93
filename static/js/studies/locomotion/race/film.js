// A race as a video: its picture, under a title and the clock, and over its notes.

import { saveVideo } from "../../../video.js";
import { inksOf, write } from "./markings.js";

const [WIDTH, HEIGHT] = [1120, 630]; // as laid out, so that its words can be read on a slide
const PIXELS = { width: 1920, height: 1080 };
const [MARGIN, TITLE, LINE] = [20, 48, 17];

function wrapped(pen, text, width) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (pen.measureText(lines.at(-1) + word).width > width) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  return lines;
}

export function filmRace({ painter, element, runners, duration, speed, title, notes }) {
  const inks = inksOf(element);
  const width = WIDTH - 2 * MARGIN;

  function paint(sheet, seconds) {
    const pen = sheet.getContext("2d");
    pen.reset();
    pen.scale(sheet.width / WIDTH, sheet.height / HEIGHT);
    Object.assign(pen, { fillStyle: inks.card, font: `12px ${inks.family}` }).fillRect(0, 0, WIDTH, HEIGHT);
    const lines = wrapped(pen, notes, width);
    const bottom = HEIGHT - MARGIN / 2 - LINE * lines.length;
    for (const [index, line] of lines.entries()) write(pen, inks, line, MARGIN, bottom + LINE * (index + 0.5), { colour: inks.muted, size: 12 });
    write(pen, inks, title, MARGIN, 26, { size: 18, weight: 650, width: width - 160 });
    write(pen, inks, `${seconds.toFixed(1)} s at ${speed}×`, WIDTH - MARGIN, 26, { size: 16, align: "right" });
    pen.translate(MARGIN, TITLE);
    if (!painter.paint(pen, runners, seconds, width, bottom - TITLE - 4)) throw new Error("The browser took the 3D view away. Try again.");
  }

  const name = ["race", ...(title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])].join("-").slice(0, 80);
  return saveVideo({ name, ...PIXELS, duration, speed, paint });
}
