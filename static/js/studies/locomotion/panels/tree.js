// A direct encoding's genome: the modules as a tree, with the core on the left.

import { svg } from "../../../dom.js";
import { kindOf, moduleName } from "../words.js";
import { mountName, SLOT_NAMES } from "./body.js";
import { shareTabStop } from "./pointer.js";
import { coverOf, explainPointed, removeCard } from "./slots.js";

const COLUMN = 54;
const ROW = 42;
const NODE = 22;
const SMALLEST_SCALE = 0.7; // a larger tree scrolls

/** Each module's point. A tip has a row of its own, and a parent is level with its children's middle. */
function layOut(modules) {
  const points = [];
  let rows = 0;
  function place(index, column) {
    const children = [...modules.keys()].filter((child) => modules[child].parent === index);
    const heights = children.map((child) => place(child, column + 1));
    const y = heights.length ? (heights[0] + heights.at(-1)) / 2 : ROW * rows++;
    points[index] = [COLUMN * column, y];
    return y;
  }
  place(0, 0);
  return points;
}

function branch(modules, points, index) {
  const { parent, slot, orientation } = modules[index];
  const [[left, from], [right, y]] = [points[parent], points[index]];
  const x = right - COLUMN / 2;
  return svg(
    "g",
    { class: "branch", "aria-hidden": "true" },
    svg("path", { d: `M${left} ${from}V${y}H${right}` }),
    modules[parent].type !== "hinge" && svg("text", { x, y: y - 8 }, SLOT_NAMES[slot][0].toUpperCase()),
    orientation > 0 && svg("text", { x, y: y + 9 }, `${orientation}°`),
  );
}

function node(module, index, point) {
  const rx = module.type === "hinge" ? NODE / 2 : NODE / 6;
  return svg(
    "g",
    { "data-kind": kindOf(module), transform: `translate(${point})`, role: "img", "aria-label": moduleName(module, index) },
    svg("rect", { x: -NODE / 2, y: -NODE / 2, width: NODE, height: NODE, rx }),
    svg("text", {}, index || "C"),
  );
}

function explain({ modules, tree }, pointed) {
  const [index] = pointed;
  const { parent, orientation, limb } = modules[index];
  if (pointed.length > 1 && String(pointed) !== String(limb)) return "";
  if (parent === null) return "The core is the root. It is the one module that every child keeps.";
  const id = index in tree.ids ? ` (id ${tree.ids[index]})` : "";
  const mount = mountName(modules, modules[index]);
  const roll = orientation ? `, rolled by ${orientation}°` : "";
  const rest = limb.length > 1 ? ` Its limb of ${limb.length} modules is moved, copied or lost as one.` : "";
  return `${moduleName(modules[index], index)}${id} is on ${mount}${roll}.${rest}`;
}

export function mountTree({ slot, description, pointer }) {
  const { tree, modules } = description;
  if (!tree) return removeCard(slot("tree"));
  const points = layOut(modules);
  const nodes = modules.map((module, index) =>
    pointer.link(node(module, index, points[index]), [index], () => (index ? module.limb : [0])),
  );
  shareTabStop(nodes);
  const [width, height] = [0, 1].map((axis) => Math.max(...points.map((point) => point[axis])) + 2 * NODE);
  const frame = {
    viewBox: [-NODE, -NODE, width, height].join(" "),
    style: `min-width: ${SMALLEST_SCALE * width}px; max-width: ${1.3 * width}px`,
    role: "group",
    "aria-label": "The genome as a tree",
  };
  const branches = [...modules.keys()].slice(1).map((index) => branch(modules, points, index));
  slot("tree").append(svg("svg", frame, branches, nodes));
  explainPointed(coverOf(slot("tree-help")), pointer, (pointed) => explain(description, pointed));
}
