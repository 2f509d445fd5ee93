// The body, in three dimensions.

import { html, svg } from "../../../dom.js";
import { decimal, KINDS, kindOf, moduleName } from "../words.js";
import { shareTabStop } from "./pointer.js";
import { coverOf, explainPointed } from "./slots.js";

export const SLOT_NAMES = ["back", "front", "right", "left"];
const SHARES = {
  branching: ["Branching", "Modules with every slot in use, as a share of the most that it could have"],
  limbs: ["Limbs", "Modules at a tip, as a share of the most that it could have"],
  length_of_limbs: ["Length of limbs", "Modules with one child, as a share of the most that it could have"],
  coverage: ["Coverage", "The share of the cells in its bounding box that it fills"],
  proportion: ["Proportion", "The shorter side of its footprint over the longer"],
  symmetry: ["Symmetry", "The share of modules that have a mirror image, in the best of three planes"],
};
const SMALLEST_NUMBER = 13; // mm
const NUMBERS_ACROSS = 40;

/** As in “the left of brick 2”. */
export const mountName = (modules, { parent, slot }) =>
  `the ${SLOT_NAMES[slot]} of ${parent ? moduleName(modules[parent], parent).toLowerCase() : "the core"}`;

/** The middle and the area of one of a picture's faces, whose path is a corner and three steps. */
function measure(face) {
  const [x, y, a, b, c, d] = face.getAttribute("d").match(/-?\d+/g).map(Number);
  return { place: [x + (a + c) / 2, y + (b + d) / 2], area: Math.abs(a * d - b * c) };
}

/** The top of a module's middle box, which is a hinge's servo. Faces come three to a box, the top first. */
const middleTop = (faces) => faces[3 * Math.floor(faces.length / 6)];

/** One of the server's pictures: its frame, its shadow, and its modules from back to front. */
export function readView(picture) {
  const root = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  const [shadow, ...groups] = root.children;
  const parts = groups.map(({ dataset, children: [...faces] }) => ({
    module: Number(dataset.module),
    faces,
    ...measure(middleTop(faces)),
  }));
  return { viewBox: root.getAttribute("viewBox"), shadow, parts };
}

/** The body, with a shape for each module. It can be turned, since one module may hide another. */
export function drawBody({ views, modules }, label) {
  const shapes = modules.map((module, index) =>
    svg("g", { "data-kind": kindOf(module), role: "img", "aria-label": moduleName(module, index) }),
  );
  const picture = svg("svg", { class: "walker-body", role: "group", "aria-label": label });
  let turns = 0;

  function showNextView() {
    const { viewBox, shadow, parts } = readView(views[turns++ % views.length]);
    const legible = viewBox.split(" ")[2] / NUMBERS_ACROSS;
    for (const { module, faces, place, area } of parts) {
      const size = Math.max(SMALLEST_NUMBER, Math.min(legible, 0.7 * Math.sqrt(area)));
      const number = svg("text", { x: place[0], y: place[1], "font-size": size }, module);
      shapes[module].replaceChildren(...faces, ["brick", "hinge"].includes(modules[module].type) ? number : "");
    }
    picture.setAttribute("viewBox", viewBox);
    picture.replaceChildren(shadow, ...parts.map(({ module }) => shapes[module]));
  }

  showNextView();
  shareTabStop(shapes);
  const turn = html("button", { type: "button", class: "quiet", onclick: showNextView }, "Other side");
  return { shapes, drawing: html("div", { class: "walker-turnable" }, picture, turn) };
}

function shapeFacts({ depth, width, height, ...measures }) {
  const fact = ([name, title], value) => html("div", { title }, html("dt", {}, name), html("dd", {}, value));
  return [
    fact(["Cells", "How many it spans: ahead, across and upward"], `${depth} × ${width} × ${height}`),
    fact(["Hinges", "Among its modules"], `${measures.hinges} of ${measures.modules}`),
    ...Object.entries(SHARES).map(([key, words]) => fact(words, decimal(measures[key]))),
  ];
}

export function mountBody({ slot, description, viewer, pointer }) {
  const { modules, grammar, genome, tree, cppns } = description;
  const { drawing, shapes } = drawBody(description, "The body");
  shapes.forEach((shape, module) => pointer.link(shape, [module]));
  slot("body").append(drawing);
  slot("shape").append(...shapeFacts(description.measures));
  if (!(grammar.length || genome || tree || cppns)) slot("body-help").append(" This body is fixed, so no genome grew it.");

  function explain([index, ...others]) {
    if (others.length) return `Modules ${[index, ...others].join(", ")}.`;
    const { parent, origin } = modules[index];
    const place = parent === null ? "" : `, on ${moduleName(modules[parent], parent).toLowerCase()}`;
    const growth = origin?.rule ? `, grown by symbol ${origin.position + 1} of rule ${origin.rule}` : "";
    return `${KINDS[kindOf(modules[index])]}${index ? ` ${index}` : ""}${place}${growth}.`;
  }

  const tag = html("span", { class: "walker-tag", "aria-hidden": "true" });
  viewer.screen.element.append(tag);
  for (const line of [coverOf(slot("body-help")), tag]) explainPointed(line, pointer, explain);
}
