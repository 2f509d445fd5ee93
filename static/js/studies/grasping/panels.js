// The robot page's panels. Changes to the network and the body add up into one what-if.

import { html } from "../../dom.js";
import { comparison } from "./comparison.js";
import { mountEnvironments, mountPoses } from "./environments.js";
import { mountNetwork } from "./network.js";
import { partOf } from "./scene.js";

const NEXT_SIGN = { 0: 1, 1: -1, [-1]: 0 };

/** Returns a function that shows a description's lengths. */
function mountBody(list, { segments, length_range: [min, max] }, onResize) {
  const rows = segments.map(({ name }, segment) => {
    const value = html("span");
    const label = (length) => (value.textContent = length.toFixed(2));
    const slider = html("input", {
      type: "range",
      min,
      max,
      step: 0.01,
      "aria-label": name,
      oninput: () => label(slider.valueAsNumber),
      onchange: () => onResize(segment, slider.valueAsNumber),
    });
    list.append(html("label", { class: partOf(segment) }, html("span", {}, name), slider, value));
    return (length) => label((slider.value = length));
  });
  return (shown) => shown.segments.forEach(({ length }, segment) => rows[segment](length));
}

export function mountPanels(root, { description }, { ask }) {
  const part = (name) => root.querySelector(`[data-${name}]`);
  const [cut, undo, result, error] = ["cut", "undo", "result", "error"].map(part);
  const edges = new Map();
  const lengths = new Map();
  let shown = description;
  let latest = 0; // only the last question's answer is shown

  for (const element of root.querySelectorAll("[data-controller]")) {
    element.hidden = element.dataset.controller !== description.controller;
  }
  if (description.matrix) mountEnvironments(part("environments"), description);
  else mountPoses(part("poses"), description);
  const showNetwork = description.matrix && mountNetwork(part("network"), description, toggleEdge);
  const showBody = mountBody(part("lengths"), description, (segment, length) => {
    lengths.set(segment, { segment, length });
    tryChanges();
  });

  function toggleEdge(source, target) {
    const key = `${source} ${target}`;
    const sign = NEXT_SIGN[edges.get(key)?.sign ?? shown.matrix[source][target]];
    edges.set(key, { source, target, sign });
    tryChanges();
  }

  function show(changed) {
    shown = changed;
    showNetwork?.(changed.matrix);
    showBody(changed);
    part("hint").hidden = changed !== description;
    result.replaceChildren(...(changed === description ? [] : comparison(description, changed)));
  }

  async function tryChanges() {
    const options = { cut: cut.ariaPressed === "true", edges: [...edges.values()], lengths: [...lengths.values()] };
    const question = ++latest;
    undo.disabled = !(options.cut || edges.size || lengths.size);
    part("busy").hidden = undo.disabled;
    error.hidden = true;
    const answer = undo.disabled ? { description } : await ask("what-if", options).catch((cause) => ({ cause }));
    if (question !== latest) return;
    part("busy").hidden = true;
    error.hidden = !answer.cause;
    if (answer.cause) error.textContent = answer.cause.message;
    else show(answer.description);
  }

  cut.addEventListener("click", () => {
    cut.ariaPressed = String(cut.ariaPressed !== "true");
    tryChanges();
  });
  undo.addEventListener("click", () => {
    cut.ariaPressed = "false";
    edges.clear();
    lengths.clear();
    tryChanges();
  });
  show(description);
}
