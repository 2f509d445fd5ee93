// The body from above.

import { html, svg } from "../../../dom.js";
import { KINDS, kindOf, moduleName } from "../words.js";
import { shareTabStop } from "./pointer.js";
import { coverOf, explainPointed } from "./slots.js";

function roomiest(rectangles) {
  const measure = (rectangle) =>
    Object.fromEntries(["x", "y", "width", "height"].map((name) => [name, Number(rectangle.getAttribute(name))]));
  const room = ({ width, height }) => Math.min(width, height);
  return rectangles.map(measure).sort((a, b) => room(b) - room(a))[0];
}

/** The server's top view, and in it a shape for each module. */
export function drawBody({ top_view: picture, modules }, label) {
  const drawing = document.adoptNode(new DOMParser().parseFromString(picture, "image/svg+xml").documentElement);
  const body = drawing.querySelector("g");
  const turn = body.transform.baseVal[0].angle;
  const shapes = modules.map((module, index) =>
    svg("g", { "data-kind": kindOf(module), role: "img", "aria-label": moduleName(module, index) }),
  );
  for (const box of body.querySelectorAll("[data-module]")) {
    const shape = shapes[box.dataset.module];
    shape.append(box);
    body.append(shape);
  }
  for (const [index, shape] of shapes.entries()) {
    if (!["brick", "hinge"].includes(modules[index].type)) continue;
    const { x, y, width, height } = roomiest([...shape.children]); // of a hinge, its servo
    const centre = [x + width / 2, y + height / 2];
    shape.append(svg("text", { transform: `translate(${centre}) rotate(${-turn})` }, index));
  }
  shapes[0].append(body.querySelector("path")); // the core's arrow
  drawing.classList.add("walker-body");
  Object.assign(drawing, { role: "group", ariaLabel: label });
  shareTabStop(shapes);
  return { shapes, drawing };
}

export function mountBody({ slot, description, viewer, pointer }) {
  const { modules, grammar, genome } = description;
  const { drawing, shapes } = drawBody(description, "The body from above");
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
