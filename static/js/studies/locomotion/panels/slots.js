// What the cards do with the places that the template leaves for them.

import { html } from "../../../dom.js";

const latest = new WeakMap();

export function removeCard(slot) {
  slot.closest("article").remove();
}

/** Wait for an answer, and say in `status` how that is going. Only the latest request is shown. */
export async function awaitAnswer(status, request, show) {
  latest.set(status, request);
  status.replaceChildren(html("span", { "aria-busy": "true" }, "Simulating…"));
  const [{ value, reason }] = await Promise.allSettled([request]);
  if (latest.get(status) !== request) return;
  status.replaceChildren(reason ? html("span", { class: "invalid" }, reason.message) : "");
  if (!reason) show(value);
}

/** Keep an element's text about the modules that are pointed at. */
export function explainPointed(element, pointer, explain) {
  pointer.follow((modules) => {
    element.textContent = (modules.length && explain(modules)) || "";
  });
}

/** A place for text that lies over a hint. It takes no room, so nothing moves under the pointer. */
export const coverOf = (hint) => hint.appendChild(html("span"));
