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

/** Keep a line of text about the modules that are pointed at. Otherwise it has its first words. */
export function explainPointed(line, pointer, explain) {
  const hint = line.textContent;
  pointer.follow((modules) => {
    line.textContent = (modules.length && explain(modules)) || hint;
  });
}
