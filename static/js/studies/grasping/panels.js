// The robot page's panels. Changes to the network and the body add up into one what-if.

import { html } from "../../dom.js";
import { comparison } from "./comparison.js";
import { mountEnvironments, mountPoses } from "./environments.js";
import { mountNetwork } from "./network.js";
import { partOf } from "./scene.js";

const NEXT_SIGN = { 0: 1, 1: -1, [-1]: 0 };
const SETTLE_MS = 600; // a burst of clicks or key presses makes one question, since those are rationed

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
  const [cut, undo, result, busy, error] = ["cut", "undo", "result", "busy", "error"].map(part);
  const edges = new Map();
  const lengths = new Map();
  let timer;
  let latest = 0; // only the last change's answer is shown

  for (const element of root.querySelectorAll("[data-controller]")) {
    element.hidden = element.dataset.controller !== description.controller;
  }
  const showEnvironments = description.matrix && mountEnvironments(part("environments"), description);
  const showNetwork = description.matrix && mountNetwork(part("network"), description, toggleEdge);
  if (!description.matrix) mountPoses(part("poses"), description);
  const showBody = mountBody(part("lengths"), description, (segment, length) => {
    lengths.set(segment, { segment, length });
    onChange();
  });

  const isCut = () => cut.ariaPressed === "true";

  function signBeforeToggles(source, target) {
    const crosses = source < description.arm_neurons !== target < description.arm_neurons;
    return isCut() && crosses ? 0 : description.matrix[source][target];
  }

  const signOf = (source, target) => edges.get(`${source} ${target}`)?.sign ?? signBeforeToggles(source, target);

  function toggleEdge(source, target) {
    const [key, sign] = [`${source} ${target}`, NEXT_SIGN[signOf(source, target)]];
    if (sign === signBeforeToggles(source, target)) edges.delete(key);
    else edges.set(key, { source, target, sign });
    onChange();
  }

  function showScores(changed) {
    root.classList.remove("outdated");
    busy.hidden = true;
    showEnvironments?.(changed);
    part("hint").hidden = changed !== description;
    result.replaceChildren(...(changed === description ? [] : comparison(description, changed)));
  }

  function askAfter(milliseconds, words) {
    busy.textContent = words;
    busy.hidden = false;
    timer = setTimeout(tryChanges, milliseconds);
  }

  /** The controls follow at once, and the scores when a worker has answered. */
  function onChange() {
    latest++;
    clearTimeout(timer);
    showNetwork?.(description.matrix.map((row, source) => row.map((_, target) => signOf(source, target))));
    error.hidden = true;
    undo.disabled = !(isCut() || edges.size || lengths.size);
    if (undo.disabled) return showScores(description);
    root.classList.add("outdated");
    askAfter(SETTLE_MS, "Trying…");
  }

  async function tryChanges() {
    const question = latest;
    const options = { cut: isCut(), edges: [...edges.values()], lengths: [...lengths.values()] };
    const [{ value, reason }] = await Promise.allSettled([ask("what-if", options)]);
    if (question !== latest) return;
    if (reason?.retrySeconds) return askAfter(1000 * reason.retrySeconds, `Many trials this minute. Next in ${reason.retrySeconds} s…`);
    showScores(value?.description ?? description);
    error.hidden = !reason;
    part("cause").textContent = reason?.message;
  }

  function reset() {
    cut.ariaPressed = "false";
    edges.clear();
    lengths.clear();
    showBody(description);
    onChange();
  }

  cut.addEventListener("click", () => {
    cut.ariaPressed = String(!isCut());
    onChange();
  });
  undo.addEventListener("click", reset);
  part("retry").addEventListener("click", onChange);
  reset();
}
