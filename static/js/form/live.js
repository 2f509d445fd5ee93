// Keeps a definition's form in step with what is typed: the estimate, previews, and what counts.

import { html } from "../dom.js";
import { page } from "../page.js";
import { showWhatCounts } from "./counts.js";
import { followDefaults } from "./defaults.js";
import { propose } from "./proposals.js";

const TYPING_PAUSE_MS = 250;
const MAX_FILE_BYTES = 1_000_000;

function summarised(texts) {
  return texts.length > 3 ? [...texts.slice(0, 2), `And ${texts.length - 2} more.`] : texts;
}

function showEstimate(form, { size, time, alternatives, advice, previews = [], error, problems = error && [error] }) {
  const warnings = [advice, ...previews.map(({ warning }) => warning)].filter(Boolean);
  const lines = problems
    ? summarised(problems).map((problem) => html("small", { class: "invalid" }, problem))
    : [
        html("strong", {}, `${size}: ${time}`),
        ...alternatives.map((text) => html("small", { class: "muted" }, text)),
        ...summarised(warnings).map((text) => html("small", { class: "advice" }, text)),
      ];
  document.getElementById("estimate").replaceChildren(...lines);
  showPreviews(form, previews);
}

/** Each goes under the field that names its robot: a level, a condition's own, or the shared one. */
function showPreviews(form, previews) {
  for (const slot of form.querySelectorAll(".previews")) slot.replaceChildren();
  const conditions = form.querySelectorAll("#conditions > *");
  for (const { key, conditions: places, level, picture, summary, warning } of previews) {
    const ofLevel = form.querySelectorAll(`[name^="factors.${key}."]`)[level];
    const own = (place) => form.elements[`${conditions[place]?.dataset.prefix}.${key}`];
    for (const control of new Set(places.map((place) => ofLevel ?? own(place) ?? form.elements[`settings.${key}`]))) {
      const frame = html("div", { class: "picture" });
      frame.innerHTML = picture; // ours, with no text of a user's
      const caption = html("figcaption", {}, summary, warning && html("strong", {}, warning));
      control?.closest(".field").querySelector(".previews").append(html("figure", {}, frame, caption));
    }
  }
}

/** `onReply` hears each estimate. Returns the function to call after changing the form by script. */
export function enliven(form, onReply = () => {}) {
  let timer;
  let newestRequest;

  /** Returns false if the reply took in fields that have now gone, or lacked those that have come back. */
  function showFields(reply) {
    if (reply.defaults) followDefaults(form, reply.defaults);
    return !(reply.inert && showWhatCounts(form, reply));
  }

  function show(reply) {
    showEstimate(form, reply);
    onReply(reply);
  }

  async function estimate() {
    const request = fetch(form.dataset.estimate, { method: "POST", body: new FormData(form) });
    newestRequest = request;
    const reply = await request.then((response) => response.json()).catch(() => ({ problems: ["Evosite is out of reach."] }));
    if (request !== newestRequest) return;
    if (showFields(reply)) show(reply);
    else estimate();
  }

  function changed(pause = 0) {
    newestRequest = null; // its reply is out of date
    clearTimeout(timer);
    timer = setTimeout(estimate, pause);
  }

  async function fillFromFile(picker) {
    const [file] = picker.files;
    if (file?.size > MAX_FILE_BYTES) {
      show({ problems: [`${file.name} is larger than the limit of ${MAX_FILE_BYTES.toLocaleString("en")} bytes.`] });
    } else if (file) {
      const text = picker.parentElement.querySelector("textarea");
      text.value = await file.text();
      propose(text);
      changed();
    }
  }

  form.addEventListener("input", ({ target }) => {
    if (target.matches("[data-fills-text]")) return fillFromFile(target);
    if (!target.closest(".field")) return;
    if (target.matches(".checks input")) {
      const checked = [...target.closest(".checks").querySelectorAll(":checked")];
      target.closest(".field").querySelector("[name]").value = checked.map(({ value }) => value).join(", ");
    }
    propose(target);
    changed(target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE_MS);
  });

  showFields(page.estimate);
  show(page.estimate);
  estimate();
  return changed;
}
