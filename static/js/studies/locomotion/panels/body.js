// The body from above.

import { html, svg } from "../../../dom.js";
import { KINDS, kindOf, moduleName } from "../words.js";
import { shareTabStop } from "./pointer.js";
import { coverOf, explainPointed } from "./slots.js";

const SMALLEST_VIEW = 260; // mm, so that a bare core does not look like a giant
const MARGIN = 12;

/** Where the boxes begin along an axis and how far they reach, in mm, with a margin. */
function span(boxes, axis) {
  const low = 1000 * Math.min(...boxes.map(({ centre, size }) => centre[axis] - size[axis] / 2));
  const high = 1000 * Math.max(...boxes.map(({ centre, size }) => centre[axis] + size[axis] / 2));
  const length = Math.max(high - low + 2 * MARGIN, SMALLEST_VIEW);
  return [(low + high - length) / 2, length];
}

function footprint({ centre, size }) {
  const [x, y, width, height] = [centre[0], centre[1], size[0], size[1]].map((metres) => 1000 * metres);
  return svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: Math.min(width, height) / 8 });
}

/** A drawing, and in it a shape for each module. */
export function drawBody({ boxes: atRest, modules }, label) {
  // The front is at the top or, if a long body then fits better, on the right. SVG's y runs downward.
  const liesAcross = span(atRest, 1)[1] > 1.3 * span(atRest, 0)[1];
  const boxes = atRest.map(({ module, centre: [x, y], size: [width, depth] }) =>
    liesAcross ? { module, centre: [y, x], size: [depth, width] } : { module, centre: [x, -y], size: [width, depth] },
  );
  const shapes = modules.map((module, index) => {
    const own = boxes.filter((box) => box.module === index);
    const [x, y] = (own[1] ?? own[0]).centre; // a hinge's number goes on its servo
    return svg(
      "g",
      { "data-kind": kindOf(module), "data-module": index, role: "img", "aria-label": moduleName(module, index) },
      own.map(footprint),
      module.type === "core" &&
        svg("path", { d: "M0-24 18 18 0 8-18 18Z", transform: `rotate(${liesAcross ? 90 : 0})` }),
      ["brick", "hinge"].includes(module.type) && svg("text", { x: 1000 * x, y: 1000 * y }, index),
    );
  });
  const [[x, width], [y, height]] = [span(boxes, 0), span(boxes, 1)];
  shareTabStop(shapes);
  return {
    shapes,
    drawing: svg(
      "svg",
      { class: "walker-body", viewBox: [x, y, width, height].join(" "), role: "group", "aria-label": label },
      shapes,
    ),
  };
}

export function mountBody({ slot, description, viewer, pointer }) {
  const { modules, grammar } = description;
  const { drawing, shapes } = drawBody(description, "The body from above");
  shapes.forEach((shape, module) => pointer.link(shape, [module]));
  slot("body").append(drawing);
  if (!grammar.length) slot("body-help").append(" This body is fixed, so no grammar grew it.");

  function explain([index, ...others]) {
    if (others.length) return `Modules ${[index, ...others].join(", ")}.`;
    const { parent, origin } = modules[index];
    const place = parent === null ? "" : `, on ${moduleName(modules[parent], parent).toLowerCase()}`;
    const growth = origin ? `, grown by symbol ${origin.position + 1} of rule ${origin.rule}` : "";
    return `${KINDS[kindOf(modules[index])]}${index ? ` ${index}` : ""}${place}${growth}.`;
  }

  const tag = html("span", { class: "walker-tag", "aria-hidden": "true" });
  viewer.screen.element.append(tag);
  for (const line of [coverOf(slot("body-help")), tag]) explainPointed(line, pointer, explain);
}
