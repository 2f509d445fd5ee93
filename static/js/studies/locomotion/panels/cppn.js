// The two CPPNs. Each is drawn answering one question, and the user picks which.

import { html, svg } from "../../../dom.js";
import { decimal, kindOf } from "../words.js";
import { mountName } from "./body.js";
import { shareTabStop } from "./pointer.js";
import { removeCard } from "./slots.js";
import { weightLook } from "./weights.js";

const [WIDTH, HEIGHT] = [460, 290];
const LABEL_ROOM = 96;
const [NODE_WIDTH, NODE_HEIGHT] = [48, 22];

function layOut(nodes) {
  const last = Math.max(...nodes.map(({ column }) => column));
  return nodes.map((node) => {
    const peers = nodes.filter(({ column }) => column === node.column);
    const x = LABEL_ROOM + ((WIDTH - 2 * LABEL_ROOM) * node.column) / last;
    return { x, y: (HEIGHT * (peers.indexOf(node) + 0.5)) / peers.length, side: node.column / last };
  });
}

/** `show` puts a question's values into the nodes. */
function drawNetwork({ nodes, links }, label) {
  const points = layOut(nodes);

  function wire({ source, target, weight }) {
    const [from, to] = [points[source], points[target]];
    const [start, end] = [from.x + NODE_WIDTH / 2, to.x - NODE_WIDTH / 2];
    const middle = (start + end) / 2;
    return svg("path", { ...weightLook(weight), d: `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}` });
  }

  function cell({ name }, index) {
    const { x, y, side } = points[index];
    const beside = NODE_WIDTH / 2 + 6;
    const ends = { 0: { class: "name input", x: -beside }, 1: { class: "name output", x: beside } };
    return svg(
      "g",
      { class: "node", transform: `translate(${x} ${y})` },
      svg("rect", { x: -NODE_WIDTH / 2, y: -NODE_HEIGHT / 2, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 6 }),
      svg("text", ends[side] ?? { class: "name", y: -NODE_HEIGHT + 3 }, name),
      svg("text"),
    );
  }

  const [wires, cells] = [links.map(wire), nodes.map(cell)];
  function show({ values, winners }) {
    for (const [index, each] of cells.entries()) {
      each.lastChild.textContent = decimal(values[index], nodes[index].column ? 2 : 0);
      each.classList.toggle("winner", winners.includes(index));
    }
    for (const [index, { source }] of links.entries()) wires[index].classList.toggle("idle", !values[source]);
  }

  const frame = { viewBox: `0 -8 ${WIDTH} ${HEIGHT + 16}`, role: "img", "aria-label": label };
  return { drawing: svg("svg", frame, svg("g", { class: "edges" }, wires), cells), show };
}

function mountNetwork(place, network, { modules }, pointer, { label, explain }) {
  const { drawing, show } = drawNetwork(network, label);
  const readout = html("p", { class: "help walker-answer" });
  const { questions } = network;

  function choose(question) {
    show(question);
    readout.textContent = explain(question);
    for (const [index, each] of chips.entries()) each.ariaCurrent = questions[index] === question ? "true" : null;
  }

  function chip(question) {
    const own = question.modules;
    const look = {
      type: "button",
      class: "walker-symbol",
      "data-kind": own.length === 1 && kindOf(modules[own[0]]),
      "aria-label": explain(question),
    };
    const button = html("button", look, own.join("–") || (question.slot === undefined ? "all" : "∅"));
    pointer.link(button, own.length === 1 ? own : [], () => own);
    for (const event of ["pointerenter", "focus"]) button.addEventListener(event, () => choose(question));
    return button;
  }

  const chips = questions.map(chip);
  shareTabStop(chips);
  place.append(html("div", { class: "walker-drawing walker-network" }, drawing));
  if (!questions.length) return place.append(html("p", { class: "help" }, "This body gave it nothing to answer."));
  place.append(html("div", { class: "walker-questions" }, chips), readout);
  choose(questions.find((question) => question.modules.length) ?? questions[0]);
  pointer.follow((pointed) => {
    const question = pointed.length && questions.find((each) => String(each.modules) === String(pointed));
    if (question) choose(question);
  });
}

function explainGrowth({ modules, cppns }, { modules: [grown], parent, slot, winners }) {
  const [kind, roll] = winners.map((winner) => cppns.body.nodes[winner].name);
  const mount = `At ${mountName(modules, { parent, slot })}`;
  if (grown === undefined) return `${mount}, “${kind}” is lowest, so the cell stays empty.`;
  return `${mount}, “${kind}” and “${roll}” are lowest, so ${kind} ${grown} grows.`;
}

function explainBrain({ brain }, { modules }) {
  const own = brain.parameters.filter((parameter) => String(parameter.modules) === String(modules));
  const values = own.map(({ name, inborn }) => `${name} ${decimal(inborn)}`).join(", ");
  const asked = ["the core’s cell", `the cell of hinge ${modules[0]} twice`][modules.length];
  return `Given ${asked ?? `the cells of hinges ${modules.join(" and ")}`}, it sets ${values}.`;
}

export function mountCppns({ slot, description, pointer }) {
  for (const [name, explain] of Object.entries({ body: explainGrowth, brain: explainBrain })) {
    const place = slot(`${name}-cppn`);
    const words = { label: `The ${name}’s CPPN`, explain: (question) => explain(description, question) };
    if (description.cppns) mountNetwork(place, description.cppns[name], description, pointer, words);
    else removeCard(place);
  }
}
