// The status line of an experiment or a run.

import { html } from "./dom.js";
import { watch } from "./live.js";
import { page } from "./page.js";

const root = document.getElementById("status");

function show({ status, fraction, summary, actions, notices }) {
  const badge = root.querySelector(".badge");
  badge.textContent = badge.dataset.status = status;
  root.querySelector("[data-summary]").textContent = summary;
  Object.assign(root.querySelector("progress"), { value: fraction, hidden: status === "finished" });
  for (const button of root.querySelectorAll("[name=action]")) button.hidden = !actions.includes(button.value);

  const list = root.querySelector("[data-notices]");
  // Screen readers would announce the same notice again at every update.
  if (list.textContent !== notices.map(([, text]) => text).join("")) {
    list.replaceChildren(...notices.map(([tone, text]) => html("p", { class: `notice ${tone}` }, text)));
  }
}

export function watchStatus(options = {}, onUpdate = () => {}) {
  show(page.status);
  watch("status", options, (status) => {
    show(status);
    onUpdate(status);
  });
}
