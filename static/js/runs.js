// An experiment's runs: a tile each, or for many a cell each and tiles for those under way.

import { html, redraw } from "./dom.js";
import { runUrl } from "./page.js";

const MOST_TILES = 12;

const count = (number) => number.toLocaleString("en");

function tile(condition, [id, replicate, status, done, generations, value, left]) {
  const reached = `${count(generations)} of ${count(condition.generations)}`;
  return html(
    "a",
    { class: "run-tile", href: runUrl(id) },
    html("span", { class: "row" },
      html("strong", {}, `Replicate ${replicate}`),
      html("span", { class: "badge", "data-status": status }, status)),
    html("progress", { value: done, max: 1, "aria-label": "Progress" }),
    html("span", { class: "row muted" },
      html("span", { title: "Generations" }, left ? `${left} left` : reached),
      html("span", { title: condition.metric }, value)),
  );
}

function cell(condition, [id, replicate, status, done, , value]) {
  return html("a", {
    href: runUrl(id),
    title: `Replicate ${replicate}, ${status}. ${condition.metric}: ${value}`,
    "data-status": status,
    style: `--done: ${done * 100}%`,
  });
}

function section(condition) {
  const { name, colour, metric, source, runs } = condition;
  const isCrowded = runs.length > MOST_TILES;
  const tiled = isCrowded ? runs.filter((run) => run[2] === "running").slice(0, MOST_TILES) : runs;
  const note = source ? `${metric}; each run waits for its body from ${source}` : metric;
  return html(
    "div",
    { class: "condition-runs", style: `--condition: ${colour}` },
    html("h3", {}, name, html("small", { class: "muted" }, note)),
    isCrowded && html("div", { class: "run-cells" }, runs.map((run) => cell(condition, run))),
    html("div", { class: "run-tiles" }, tiled.map((run) => tile(condition, run))),
  );
}

export function createRunList(element) {
  let latest;
  let isPressed = false;
  const draw = () => latest && !isPressed && redraw(element, ...latest.map(section));
  // A link that is replaced between press and release never gets its click.
  element.addEventListener("pointerdown", () => (isPressed = true));
  for (const release of ["pointerup", "pointercancel"]) {
    addEventListener(release, () => setTimeout(() => { if (isPressed) { isPressed = false; draw(); } }));
  }
  return (conditions) => {
    latest = conditions;
    draw();
  };
}
