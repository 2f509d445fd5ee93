// The boolean network as a graph and as a matrix whose cells can be changed.

import { html, svg } from "../../dom.js";
import { steerWithArrows } from "./grid.js";

const KINDS = { 1: "excites", 0: "no edge to", [-1]: "inhibits" };
const MARKS = { 1: "+", 0: "", [-1]: "−" };
const RINGS = { Arm: { x: 105, radius: 64 }, Hand: { x: 345, radius: 76 } };
const MIDDLE = 132;
const NODE = 12;
const BEND = 0.14; // of an edge's length, so that the two directions do not overlap

const polar = ({ x, y }, angle, radius) => ({ x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) });
const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);
const path = (points) => points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);

function ring({ x, radius }, count) {
  return Array.from({ length: count }, (_, index) => {
    const outward = (2 * Math.PI * (index + 0.5)) / count - Math.PI / 2;
    return { ...polar({ x, y: MIDDLE }, outward, radius), outward };
  });
}

function curve(from, to) {
  if (from === to) {
    const around = [[-0.5, NODE], [-0.6, 3.2 * NODE], [0.6, 3.2 * NODE], [0.5, NODE + 3]];
    const [start, ...rest] = path(around.map(([turn, radius]) => polar(from, from.outward + turn, radius)));
    return `M${start}C${rest}`;
  }
  const via = { x: (from.x + to.x) / 2 + BEND * (to.y - from.y), y: (from.y + to.y) / 2 - BEND * (to.x - from.x) };
  const [start, ...rest] = path([polar(from, bearing(from, via), NODE), via, polar(to, bearing(to, via), NODE + 3)]);
  return `M${start}Q${rest}`;
}

function mountGraph(graph, neurons, armNeurons) {
  const places = [...ring(RINGS.Arm, armNeurons), ...ring(RINGS.Hand, neurons.length - armNeurons)];
  const edges = svg("g");

  function highlight(neuron) {
    for (const edge of edges.children) {
      const ends = [edge.dataset.source, edge.dataset.target].map(Number);
      edge.classList.toggle("faint", neuron !== null && !ends.includes(neuron));
    }
  }

  graph.append(
    ...Object.entries(RINGS).flatMap(([name, { x, radius }]) => [
      svg("circle", { class: "module", cx: x, cy: MIDDLE, r: radius + 36 }),
      svg("text", { x, y: 9 }, name),
    ]),
    edges,
    ...places.map(({ x, y }, neuron) =>
      svg(
        "g",
        { class: "neuron", onpointerenter: () => highlight(neuron), onpointerleave: () => highlight(null) },
        svg("circle", { cx: x, cy: y, r: NODE }),
        svg("text", { x, y }, neuron),
      ),
    ),
  );

  return (matrix) =>
    edges.replaceChildren(
      ...neurons.flatMap((source) =>
        neurons
          .filter((target) => matrix[source][target])
          .map((target) =>
            svg("path", {
              class: `edge ${KINDS[matrix[source][target]]}`,
              d: curve(places[source], places[target]),
              "data-source": source,
              "data-target": target,
            }),
          ),
      ),
    );
}

function mountMatrix(table, neurons, { matrix: original, arm_neurons }, onToggle) {
  const seam = (neuron) => neuron === arm_neurons && "seam";
  const rows = neurons.map((source) =>
    neurons.map((target) => html("button", { type: "button", onclick: () => onToggle(source, target) })),
  );
  steerWithArrows(rows);
  table.append(
    html("thead", {}, html("tr", {}, html("td"), neurons.map((n) => html("th", { scope: "col", class: seam(n) }, n)))),
    html(
      "tbody",
      {},
      rows.map((row, source) =>
        html(
          "tr",
          { class: seam(source) },
          html("th", { scope: "row" }, source),
          row.map((button, target) => html("td", { class: seam(target) }, button)),
        ),
      ),
    ),
  );

  return (matrix) =>
    rows.forEach((row, source) =>
      row.forEach((button, target) => {
        const sign = matrix[source][target];
        button.textContent = MARKS[sign];
        button.className = sign ? KINDS[sign] : "";
        button.ariaLabel = button.title = `${source} ${KINDS[sign]} ${target}`;
        button.toggleAttribute("data-changed", sign !== original[source][target]);
      }),
    );
}

/** Returns a function that shows a matrix: the robot's own, or one changed by a what-if. */
export function mountNetwork(card, description, onToggle) {
  const neurons = [...description.matrix.keys()];
  const drawGraph = mountGraph(card.querySelector(".network-graph"), neurons, description.arm_neurons);
  const drawMatrix = mountMatrix(card.querySelector(".network-matrix"), neurons, description, onToggle);
  return (matrix) => {
    drawGraph(matrix);
    drawMatrix(matrix);
  };
}
