// A map of robots. Each cell is a link to its robot, and stays the same element as its robot changes.

import { html } from "./dom.js";
import { page, robotUrl } from "./page.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SIDEWAYS_COST = 3; // an arrow key would rather skip empty cells than leave its line
const WAVE_MS = 500; // over which the changes of one update arrive
const ARRIVAL = [{ transform: "scale(0.2)", opacity: 0 }, { transform: "scale(1.18)", opacity: 1, offset: 0.6 }, {}];
const IMPROVEMENT = [{}, { transform: "scale(1.18)", boxShadow: "0 0 0 3px var(--accent)", zIndex: 2, offset: 0.3 }, {}];

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

const placeOf = ({ column, row }) => `${column} ${row}`;
const identity = (cell) => `${cell?.run} ${cell?.number}`;
const marksOf = (cell) => [cell.isFittest && "The fittest", cell.isArtefact && "An artefact of the simulator"].filter(Boolean);

/** A saved page holds its pictures. The site's are fetched once each, and then come from the browser's cache. */
function pictureUrl(cell, edition) {
  if ("picture" in cell) return `data:image/svg+xml,${encodeURIComponent(cell.picture)}`;
  return `${robotUrl(cell, "picture.svg")}?edition=${edition}`;
}

/** The nearest filled cell in a direction, if there is one. */
function neighbour(cells, from, [right, up]) {
  const cost = (cell) => {
    const [across, along] = [cell.column - from.column, cell.row - from.row];
    const ahead = across * right + along * up;
    return ahead > 0 ? ahead + SIDEWAYS_COST * Math.abs(across * up + along * right) : Infinity;
  };
  return cells.filter((cell) => cost(cell) < Infinity).sort((one, other) => cost(one) - cost(other))[0];
}

function legend({ label, low, high }) {
  return [label, " ", low, html("i", { class: "map-shades" }), high];
}

/** Fill an element with an empty map. Returns the function that draws each state of it. */
export function createMap(element) {
  const [yTitle, yLabels, board, xLabels, xTitle] = ["y-title", "y-labels", "board", "x-labels", "x-title"].map((name) =>
    html("div", { class: `map-${name}` }),
  );
  const [summary, scale] = [html("span"), html("span", { class: "map-scale" })];
  const readout = html("p", { class: "caption map-readout", "aria-hidden": "true" });
  const frame = html("div", { class: "map-frame" }, yTitle, yLabels, board, xLabels, xTitle);
  element.classList.add("map");
  element.replaceChildren(html("p", { class: "caption map-summary" }, summary, scale), frame, readout);
  board.setAttribute("role", "group");

  const slots = new Map(); // by place
  let cells = new Map();
  let tabStop; // the place of the one cell that Tab reaches
  let pointedAt;
  let figure;

  function lay({ x, y }) {
    const [columns, rows] = [x.bins, y.bins];
    element.style.setProperty("--columns", columns);
    element.style.setProperty("--rows", rows);
    board.ariaLabel = `Robots by ${x.title} and ${y.title}. Arrow keys move between them.`;
    for (let row = rows - 1; row >= 0; row--) {
      for (let column = 0; column < columns; column++) {
        // A cell at the edge grows inwards.
        const style = `--origin: ${(100 * column) / (columns - 1)}% ${100 - (100 * row) / (rows - 1)}%`;
        const place = placeOf({ column, row });
        slots.set(place, board.appendChild(html("a", { class: "map-cell", "data-place": place, style })));
      }
    }
  }

  function label(title, labels, axis) {
    Object.assign(title, { textContent: axis.title, title: axis.help });
    labels.classList.toggle("at-edges", "ticks" in axis);
    labels.replaceChildren(...(axis.ticks ?? axis.labels).map((text) => html("span", {}, text)));
  }

  function empty(slot) {
    for (const name of ["href", "aria-label", "tabindex"]) slot.removeAttribute(name);
    slot.replaceChildren();
  }

  function fill(slot, cell, edition) {
    const picture = html("img", { src: pictureUrl(cell, edition), alt: "", loading: "lazy", onerror: () => picture.remove() });
    slot.href = robotUrl(cell);
    slot.replaceChildren(html("span", { class: "map-tile" }, picture, html("small", {}, cell.value)));
  }

  function mark(slot, cell) {
    slot.ariaLabel = [cell.headline, ...cell.facts, ...marksOf(cell)].join(". ");
    slot.style.setProperty("--shade", cell.shade);
    slot.firstChild.toggleAttribute("data-fittest", cell.isFittest);
    slot.firstChild.toggleAttribute("data-artefact", cell.isArtefact);
  }

  function read() {
    const fittest = [...cells.values()].find((cell) => cell.isFittest);
    const stop = cells.get(tabStop) ?? fittest;
    for (const [place, cell] of cells) slots.get(place).tabIndex = cell === stop ? 0 : -1;
    const shown = cells.get(pointedAt) ?? (board.contains(document.activeElement) ? stop : fittest);
    if (!shown) return readout.replaceChildren("No robot is on the map yet.");
    const notes = [...shown.facts, ...marksOf(shown)].map((text) => html("span", {}, text));
    readout.replaceChildren(html("strong", {}, shown.headline), ...notes);
  }

  function point(place) {
    pointedAt = place;
    read();
  }

  board.addEventListener("pointerover", ({ target }) => point(target.dataset.place));
  board.addEventListener("pointerleave", () => point());
  board.addEventListener("focusout", () => point());
  board.addEventListener("focusin", ({ target }) => {
    tabStop = target.dataset.place;
    point();
  });
  board.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbour([...cells.values()], cells.get(tabStop), ARROWS[event.key]);
    if (next) slots.get(placeOf(next)).focus();
  });

  return (map) => {
    if (!slots.size) lay(map);
    if (map.figure && !figure && page.csrf) import("./figures/saving.js").then(({ addSaveMenu }) => addSaveMenu(element, () => figure));
    figure = map.figure ?? figure;
    label(xTitle, xLabels, map.x);
    label(yTitle, yLabels, map.y);
    summary.textContent = map.summary;
    scale.replaceChildren(...(map.scale ? legend(map.scale) : []));

    const before = cells;
    cells = new Map(map.cells.map((cell) => [placeOf(cell), cell]));
    for (const place of before.keys()) if (!cells.has(place)) empty(slots.get(place));
    const changed = map.cells.filter((cell) => identity(cell) !== identity(before.get(placeOf(cell))));
    changed.forEach((cell, index) => {
      const slot = slots.get(placeOf(cell));
      fill(slot, cell, map.edition);
      if (stillness.matches) return;
      const timing = { duration: 600, delay: (WAVE_MS * index) / changed.length, easing: "ease-out", fill: "backwards" };
      slot.firstChild.animate(before.has(placeOf(cell)) ? IMPROVEMENT : ARRIVAL, timing);
    });
    for (const [place, cell] of cells) mark(slots.get(place), cell);
    read();
  };
}
