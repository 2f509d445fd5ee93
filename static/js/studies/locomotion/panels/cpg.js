// A central pattern generator on its body: a dial for each oscillator, and a line for each coupling.

import { html, svg } from "../../../dom.js";
import { decimal, kindOf, moduleName } from "../words.js";
import { readView } from "./body.js";
import { hasLearned, parameterTable } from "./parameters.js";
import { shareTabStop } from "./pointer.js";
import { coverOf, explainPointed, removeCard } from "./slots.js";
import { weightLook } from "./weights.js";

const STAGES = { inborn: "Inborn", learned: "Learned" };
const FULL_DIAL = 0.92; // of a turn
const SLOWEST_CYCLE = 600; // seconds; no trial is longer

/** As large as the hinges' spacing allows, within what stays legible. */
function dialRadius(points, viewBox) {
  const [, , width, height] = viewBox.split(" ").map(Number);
  const size = Math.max(width, 1.5 * height);
  const gaps = points.flatMap(([x, y], index) => points.slice(0, index).map(([a, b]) => Math.hypot(x - a, y - b)));
  return Math.max(size / 65, Math.min(size / 36, ...gaps.map((gap) => gap / 3)));
}

function drawNetwork({ views, modules, hinges, brain }, stage, pointer) {
  const { viewBox, shadow, parts } = readView(views[0]);
  const places = Object.fromEntries(parts.map(({ module, place }) => [module, place]));
  const radius = dialRadius(
    hinges.map(({ module }) => places[module]),
    viewBox,
  );
  const largest = Math.max(1, ...brain.parameters.flatMap(({ inborn, learned }) => [inborn, learned].map(Math.abs)));

  function coupling(parameter) {
    const [[x, y], [a, b]] = parameter.modules.map((module) => places[module]);
    // It bows upward, clear of the modules between its ends.
    const bow = (Math.sign(a - x) * (2 * radius + Math.hypot(a - x, b - y) / 4)) / (Math.hypot(a - x, b - y) || 1);
    const d = `M${x} ${y}Q${(x + a) / 2 + bow * (b - y)} ${(y + b) / 2 - bow * (a - x)} ${a} ${b}`;
    const line = svg("path", { ...weightLook(parameter[stage] / largest, 4), d });
    return pointer.link(line, parameter.modules);
  }

  function dial({ modules: [index], [stage]: weight }) {
    const [angle, r] = [(2 * Math.PI * FULL_DIAL * weight) / largest, 1.35 * radius];
    const flags = [Math.abs(angle) > Math.PI, angle > 0].map(Number);
    // Rounded, since a browser draws a whole ring between ends that all but meet.
    const [start, end] = [0, angle].map((each) => [r * Math.sin(each), -r * Math.cos(each)].map((at) => at.toFixed(1)));
    const arc = `M${start}A${r} ${r} 0 ${flags} ${end}`;
    const look = {
      "data-kind": kindOf(modules[index]),
      transform: `translate(${places[index]})`,
      role: "img",
      "aria-label": `${moduleName(modules[index], index)}, weight ${decimal(weight)}`,
    };
    const marks = [
      svg("path", { class: `dial ${weightLook(weight).class}`, d: arc, "stroke-width": radius / 2.5 }),
      svg("circle", { r: radius, "stroke-width": radius / 10 }),
      svg("text", { "font-size": 1.15 * radius }, index),
    ];
    return pointer.link(svg("g", look, marks), [index]);
  }

  const having = (count) => brain.parameters.filter((parameter) => parameter.modules.length === count);
  const dials = having(1).map(dial);
  shareTabStop(dials);
  const ghost = parts.map(({ module, faces }) => svg("g", { "data-kind": kindOf(modules[module]) }, faces));
  return svg(
    "svg",
    { class: "walker-body walker-cpg", viewBox, role: "group", "aria-label": `${STAGES[stage]} oscillators` },
    svg("g", { class: "ghost" }, shadow, ghost),
    svg("g", { class: "edges" }, having(2).map(coupling)),
    dials,
  );
}

function explain({ modules, brain }, stages, [index, ...others]) {
  const [own, ...couplings] = brain.parameters.filter((parameter) => parameter.modules.includes(index));
  if (!own || others.length) return "";
  const weight = (parameter) => stages.map((stage) => decimal(parameter[stage])).join(" → ");
  const seconds = (2 * Math.PI) / Math.abs(own[stages.at(-1)]);
  const beat = seconds > SLOWEST_CYCLE ? "stand still" : `swing once in ${decimal(seconds, 1)} s`;
  const partners = couplings.map((each) => `${each.modules.find((other) => other !== index)} (${weight(each)})`);
  const company = partners.length ? `Coupled to ${partners.join(", ")}.` : "It has no couplings.";
  return `${moduleName(modules[index], index)}: weight ${weight(own)}, so alone it would ${beat}. ${company}`;
}

export const hasCpg = ({ brain, hinges }) => brain.controller === "cpg" && hinges.length > 0;

export function mountCpg({ slot, description, pointer }) {
  if (!hasCpg(description)) return removeCard(slot("cpg"));
  const stages = hasLearned(description.brain) ? ["inborn", "learned"] : ["inborn"];
  for (const stage of stages) {
    const caption = stages.length > 1 && html("figcaption", {}, STAGES[stage]);
    slot("cpg").append(html("figure", {}, caption, drawNetwork(description, stage, pointer)));
  }
  const table = parameterTable("Weights", description.brain, stages, pointer);
  slot("cpg-help").after(html("details", {}, html("summary", {}, "The weights"), table));
  explainPointed(coverOf(slot("cpg-help")), pointer, (pointed) => explain(description, stages, pointed));
}
