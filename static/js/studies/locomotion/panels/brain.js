// The brain as a graph: oscillators and sensors on a ring, in order of growth.

import { html, svg } from "../../../dom.js";
import { decimal, kindOf, moduleName } from "../words.js";
import { hasCpg } from "./cpg.js";
import { hasLearned, parameterTable } from "./parameters.js";
import { shareTabStop } from "./pointer.js";
import { coverOf, explainPointed, removeCard } from "./slots.js";
import { weightLook } from "./weights.js";

const RING = 100;
const LARGEST_NODE = 11;
const walksWith = ({ learned, inborn }) => learned ?? inborn;

function drawGraph({ modules, brain }, pointer) {
  const neurons = [...brain.oscillators.map(({ module }) => module), ...brain.sensors].sort((a, b) => a - b);
  const radius = Math.min(LARGEST_NODE, (0.85 * Math.PI * RING) / neurons.length);
  function place(module, distance = RING) {
    const angle = (2 * Math.PI * neurons.indexOf(module)) / neurons.length;
    return [distance * Math.sin(angle), -distance * Math.cos(angle)];
  }

  function edge({ source, target, weight }) {
    const look = weightLook(weight);
    const [cx, cy] = place(target, RING + 1.25 * radius);
    const bend = [0, 1].map((axis) => (place(source)[axis] + place(target)[axis]) / 5);
    const shape =
      source === target
        ? svg("circle", { ...look, cx, cy, r: 0.7 * radius })
        : svg("path", { ...look, d: `M${place(source)}Q${bend} ${place(target)}` });
    return pointer.link(shape, [source, target]);
  }

  function node(index) {
    const module = modules[index];
    const side = 1.7 * radius;
    const shape =
      module.type === "sensor"
        ? svg("rect", { x: -side / 2, y: -side / 2, width: side, height: side, rx: side / 6 })
        : svg("circle", { r: radius });
    const look = {
      "data-kind": kindOf(module),
      transform: `translate(${place(index)})`,
      role: "img",
      "aria-label": moduleName(module, index),
    };
    return pointer.link(svg("g", look, shape, svg("text", { "font-size": radius }, index)), [index]);
  }

  const nodes = neurons.map(node);
  shareTabStop(nodes);
  const reach = RING + 2.2 * LARGEST_NODE;
  const frame = {
    class: "walker-brain",
    viewBox: [-reach, -reach, 2 * reach, 2 * reach].join(" "),
    role: "group",
    "aria-label": "The brain as a graph",
  };
  return svg(
    "svg",
    frame,
    svg("g", { class: brain.feedback ? "edges" : "edges idle" }, brain.connections.map(edge)),
    nodes,
  );
}

function explain({ modules, brain }, index) {
  const oscillator = brain.oscillators.find(({ module }) => module === index);
  if (!oscillator && !brain.sensors.includes(index)) return "";
  const own = brain.connections.filter(({ source, target }) => source === index || target === index);
  const links = own.map(({ source, target, weight }) => {
    const other = source === target ? "itself" : source + target - index;
    return `${other} (${decimal(weight)})`;
  });
  const { period, phase, amplitude } = oscillator ? walksWith(oscillator) : {};
  const values = oscillator
    ? `period ${decimal(period)} s, phase ${decimal(phase)}, amplitude ${decimal(amplitude)}; `
    : "";
  return `${moduleName(modules[index], index)}: ${values}${links.length ? `connected to ${links.join(", ")}` : "no connections"}.`;
}

export function mountBrain({ slot, description, pointer }) {
  if (hasCpg(description)) return removeCard(slot("brain"));
  const { oscillators, parameters, connections, feedback } = description.brain;
  const help = slot("brain-help");
  const stage = hasLearned(description.brain) ? "learned" : "inborn";
  const table = parameterTable("Parameters", description.brain, [stage], pointer);
  if (!(oscillators.length && connections.length)) {
    if (parameters.length) slot("brain").replaceWith(table);
    help.textContent = parameters.length ? "The values that its controller walks with." : "Its controller has no parameters.";
    if (oscillators.length) help.textContent = "This brain has no connections, so each hinge’s oscillator keeps its own beat.";
    if (!description.hinges.length) help.textContent = "With no hinges, it has nothing to control.";
    return;
  }
  if (!feedback) help.append(" Sensor feedback is off in this run, so the connections do nothing.");
  slot("brain").append(drawGraph(description, pointer));
  help.after(html("details", {}, html("summary", {}, "The oscillators’ values"), table));
  explainPointed(coverOf(help), pointer, (modules) => modules.length === 1 && explain(description, modules[0]));
}
