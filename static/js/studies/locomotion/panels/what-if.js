// One click tries a change, and shows it beside the robot as it was.

import { html } from "../../../dom.js";
import { moduleName } from "../words.js";
import { drawBody } from "./body.js";
import { createPair } from "./pair.js";
import { hasLearned } from "./parameters.js";
import { awaitAnswer } from "./slots.js";

const LEAST_SEEN = 80; // pixels of an outcome: its scores

/** Group → label → options, of the changes that make a difference to this robot. */
function offers({ brain, terrain, steers }) {
  const senses = steers || (brain.feedback && brain.connections.some(({ source, target }) => source !== target));
  return {
    Brain: {
      ...(hasLearned(brain) && { "Undo learning": { before_learning: true } }),
      ...(senses && { "Sensors off": { sensors_off: true } }),
    },
    Surface: Object.fromEntries([0.1, 0.5, 1, 2].map((friction) => [`Friction ${friction}`, { friction }])),
    Ground: {
      ...(terrain.kind !== "flat" && { Flat: { terrain: "flat" } }),
      "5° up ahead": { terrain: "tilted", tilt_degrees: 5 },
      "5° down ahead": { terrain: "tilted", tilt_degrees: -5 },
      ...(terrain.kind !== "rough" && { Rough: { terrain: "rough" } }),
    },
  };
}

function mountSurgery(slot, description, pointer, tryOut) {
  const { modules, hinges } = description;
  const { drawing, shapes } = drawBody(description, "Modules to freeze or cut");
  const [freezing, cutting] = slot("tool").querySelectorAll("input");
  freezing.disabled = !hinges.length;
  (hinges.length ? freezing : cutting).checked = true;
  const tool = () => (freezing.checked ? "freeze" : "cut");
  const applies = (index) => (freezing.checked ? modules[index].type === "hinge" : index > 0);
  const reach = (index) => (applies(index) ? (freezing.checked ? [index] : modules[index].limb) : []);

  function relabel() {
    for (const [index, shape] of shapes.entries()) {
      shape.setAttribute(
        "aria-label",
        `${freezing.checked ? "Freeze" : "Cut off"} ${moduleName(modules[index], index).toLowerCase()}`,
      );
      shape.setAttribute("aria-disabled", !applies(index));
    }
  }

  for (const [index, shape] of shapes.entries()) {
    const operate = () =>
      applies(index) &&
      tryOut(
        { [tool()]: index },
        reach(index).map((module) => shapes[module]),
      );
    shape.setAttribute("role", "button");
    shape.addEventListener("click", operate);
    shape.addEventListener("mousedown", (event) => event.preventDefault()); // focus would keep the rest faded
    shape.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      operate();
    });
    pointer.link(shape, [index], () => reach(index));
  }
  slot("tool").addEventListener("change", relabel);
  relabel();
  slot("surgery").append(drawing);
}

export function mountWhatIf({ slot, description, pointer, ask, replay }) {
  let pair;
  let chosen = [];

  function tryOut(options, controls) {
    for (const control of chosen) control.removeAttribute("aria-current");
    chosen = controls;
    for (const control of chosen) control.setAttribute("aria-current", "true");
    slot("what-if").classList.add("stale");
    awaitAnswer(slot("what-if-status"), Promise.all([replay(), ask("what-if", options)]), ([original, changed]) => {
      if (!pair) {
        pair = createPair();
        slot("what-if").replaceChildren(pair.element);
      }
      slot("what-if").classList.remove("stale");
      pair.show(["As it is", original], [changed.label, changed]);
      // Only if it would go unseen, since scrolling moves the drawing under the pointer.
      if (slot("what-if").getBoundingClientRect().top > innerHeight - LEAST_SEEN)
        slot("what-if").scrollIntoView({ block: "nearest" });
    });
  }

  mountSurgery(slot, description, pointer, tryOut);
  for (const [group, changes] of Object.entries(offers(description))) {
    const buttons = Object.entries(changes).map(([label, options]) =>
      html(
        "button",
        { type: "button", class: "quiet", onclick: ({ currentTarget }) => tryOut(options, [currentTarget]) },
        label,
      ),
    );
    if (buttons.length) slot("changes").append(html("dt", {}, group), html("dd", {}, buttons));
  }
}
