// Small plots that stretch to any width. Their labels are HTML, so that text keeps its size.

import { html, svg } from "../../../dom.js";

export const percent = (share) => `${100 * share}%`;

/** The smallest of 1, 2, 5, 10, 20… that cuts a span into no more than `count` steps. */
export function roundStep(span, count) {
  const decade = 10 ** Math.floor(Math.log10(span / count));
  return decade * [1, 2, 5, 10].find((factor) => factor * decade * count >= span * 0.999);
}

export function ticks(low, high, step = roundStep(high - low, 6)) {
  const first = Math.ceil(low / step - 1e-6);
  const length = Math.floor(high / step + 1e-6) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}

export function timeAxis(duration) {
  const label = (seconds) => html("span", { style: `left: ${percent(seconds / duration)}` }, `${seconds} s`);
  return html("div", { class: "walker-axis-x", "aria-hidden": "true" }, ticks(0, duration).map(label));
}

/** SVG path data through points whose y runs upward. */
export const through = (points) =>
  points.map(([x, y], index) => `${index ? "L" : "M"}${x.toFixed(4)} ${(-y).toFixed(4)}`).join("");

export function stretched([left, right], [bottom, top], ...marks) {
  const viewBox = [left, -top, right - left, top - bottom].join(" ");
  return svg("svg", { class: "walker-plot", viewBox, preserveAspectRatio: "none", "aria-hidden": "true" }, marks);
}
