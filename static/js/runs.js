// An experiment's runs: a tile each or, if they are many, a cell each.

import { html, redraw } from "./dom.js";
import { runUrl } from "./page.js";
import { verdictBadge } from "./verdict.js";

const MOST_TILES = 12;

const count = (number) => number.toLocaleString("en");

function tile(condition, [id, replicate, status, done, generations, value, left]) {
  const reached = `${count(generations)} of ${count(condition.generations)}`;
  const summary = condition.artefacts[id];
  return html(
    "a",
    { class: "run-tile", href: runUrl(id) },
    html("span", { class: "row" },
      html("strong", {}, `Replicate ${replicate}`),
      html("span", { class: "badge", "data-status": status }, status)),
    html("progress", { value: done, max: 1, "aria-label": "Progress" }),
    html("span", { class: "row muted" },
      html("span", { title: "Generations" }, left ? `${left} left` : reached),
      html("span", { title: condition.metric }, value, summary && [" ", verdictBadge({ verdict: "artefact", summary: `Its champion: ${summary}` })])),
  );
}

function cell(condition, [id, replicate, status, done, , value]) {
  const isArtefact = id in condition.artefacts;
  return html("a", {
    href: runUrl(id),
    title: `Replicate ${replicate}, ${status}. ${condition.metric}: ${value}${isArtefact ? ", by an artefact" : ""}`,
    "data-artefact": isArtefact,
    "data-status": status,
    style: `--done: ${done * 100}%`,
  });
}

// One line whatever runs, so that the page does not jump as runs start and end.
function underWay({ runs, artefacts }) {
  const running = runs.filter(([, , status]) => status === "running");
  const finished = runs.filter(([, , status]) => status === "finished").length;
  const [first] = running;
  const now = first ? `; ${running.length} running, replicate ${first[1]} with ${first[6]} left` : "";
  const marked = Object.keys(artefacts).length;
  const warning = marked ? `; ${marked} with an artefact as champion (!)` : "";
  return html("small", { class: "muted under-way" }, `${finished} of ${runs.length} finished${warning}${now}`);
}

function section(condition) {
  const { name, colour, metric, source, runs } = condition;
  const list = runs.length > MOST_TILES
    ? [html("div", { class: "run-cells" }, runs.map((run) => cell(condition, run))), underWay(condition)]
    : html("div", { class: "run-tiles" }, runs.map((run) => tile(condition, run)));
  const notes = [runs.length <= MOST_TILES && metric, source && `Founded by the champions of ${source}`];
  return html(
    "div",
    { class: "condition-runs", style: `--condition: ${colour}` },
    html("h3", {}, name, html("small", { class: "muted" }, notes.filter(Boolean).join(" · "))),
    list,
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
