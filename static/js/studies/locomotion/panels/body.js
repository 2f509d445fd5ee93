// The body, in three dimensions.

import { html, svg } from "../../../dom.js";
import { KINDS, kindOf, moduleName } from "../words.js";
import { shareTabStop } from "./pointer.js";
import { coverOf, explainPointed } from "./slots.js";

/** The middle and the area of one of a picture's faces, whose path is a corner and three steps. */
function measure(face) {
  const [x, y, a, b, c, d] = face.getAttribute("d").match(/-?\d+/g).map(Number);
  return { middle: [x + (a + c) / 2, y + (b + d) / 2], area: Math.abs(a * d - b * c) };
}

/** The middle of a module's roomiest top. Its faces come three to a box, the top first. */
function labelPlace(faces) {
  const tops = faces.filter((_, index) => index % 3 === 0 && index + 2 < faces.length).map(measure);
  return tops.sort((a, b) => b.area - a.area)[0].middle;
}

/** One of the server's pictures: its frame, its shadow, and its modules from back to front. */
export function readView(picture) {
  const root = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  const [shadow, ...groups] = root.children;
  const parts = groups.map(({ dataset, children: [...faces] }) => ({
    module: Number(dataset.module),
    faces,
    place: labelPlace(faces),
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
    for (const { module, faces, place } of parts) {
      const [x, y] = place;
      const isNumbered = ["brick", "hinge"].includes(modules[module].type);
      shapes[module].replaceChildren(...faces, isNumbered ? svg("text", { x, y }, module) : "");
    }
    picture.setAttribute("viewBox", viewBox);
    picture.replaceChildren(shadow, ...parts.map(({ module }) => shapes[module]));
  }

  showNextView();
  shareTabStop(shapes);
  const turn = html("button", { type: "button", class: "quiet", onclick: showNextView }, "Other side");
  return { shapes, drawing: html("div", { class: "walker-turnable" }, picture, turn) };
}

export function mountBody({ slot, description, viewer, pointer }) {
  const { modules, grammar, genome } = description;
  const { drawing, shapes } = drawBody(description, "The body");
  shapes.forEach((shape, module) => pointer.link(shape, [module]));
  slot("body").append(drawing);
  if (!grammar.length && genome === null) slot("body-help").append(" This body is fixed, so no grammar grew it.");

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
