// Adds and removes conditions and their overrides, and keeps the estimate current.

import { html } from "../dom.js";
import { page } from "../page.js";

const TYPING_PAUSE_MS = 250;
const MAX_FILE_BYTES = 1_000_000;

const form = document.getElementById("definition");
const conditions = document.getElementById("conditions");
let nextIndex = conditions.children.length;
let timer;
let newestRequest;

function showEstimate({ size, time, alternatives, problems }) {
  document.getElementById("estimate").replaceChildren(
    ...(problems
      ? problems.slice(0, 2).map((problem) => html("small", { class: "invalid" }, problem))
      : [html("strong", {}, `${size}: ${time}`), ...alternatives.map((text) => html("small", { class: "muted" }, text))]),
  );
}

async function estimate() {
  const names = [...conditions.querySelectorAll("[data-key=name] input")];
  document.getElementById("condition-names").replaceChildren(...names.map(({ value }) => html("option", { value })));
  const request = (newestRequest = fetch(form.dataset.estimate, { method: "POST", body: new FormData(form) }));
  const reply = await request.then((response) => response.json()).catch(() => ({ problems: ["Evosite is out of reach."] }));
  if (request === newestRequest) showEstimate(reply);
}

function changed() {
  clearTimeout(timer);
  timer = setTimeout(estimate, TYPING_PAUSE_MS);
}

function addCondition() {
  const condition = conditions.lastElementChild.cloneNode(true);
  condition.dataset.prefix = `conditions.${nextIndex++}`;
  for (const stale of condition.querySelectorAll("[data-overrides] > *, .invalid")) stale.remove();
  const name = condition.querySelector("input");
  Object.assign(name, { name: `${condition.dataset.prefix}.name`, value: `Condition ${nextIndex}`, ariaInvalid: null });
  conditions.append(condition);
  name.select();
}

function addOverride(condition, key) {
  const name = `${condition.dataset.prefix}.${key}`;
  if (!form.elements[name]) {
    const field = document.getElementById("overrides").content.querySelector(`[data-key="${key}"]`).cloneNode(true);
    const control = field.querySelector("[name]");
    control.value = form.elements[control.name]?.value ?? "";
    control.name = name;
    condition.querySelector("[data-overrides]").append(field);
  }
  form.elements[name].focus();
}

async function fillFromFile(picker) {
  const [file] = picker.files;
  if (file?.size > MAX_FILE_BYTES) {
    showEstimate({ problems: [`${file.name} is larger than the limit of ${MAX_FILE_BYTES.toLocaleString("en")} bytes.`] });
  } else if (file) {
    picker.parentElement.querySelector("textarea").value = await file.text();
    changed();
  }
}

form.addEventListener("click", ({ target }) => {
  if (target.id === "add-condition") addCondition();
  else if (target.dataset.remove) target.closest(target.dataset.remove).remove();
  else return;
  changed();
});

form.addEventListener("input", ({ target }) => {
  if (target.matches("[data-fills-text]")) return fillFromFile(target);
  if (target.matches("[data-override]")) {
    addOverride(target.closest(".condition"), target.value);
    target.value = "";
  }
  changed();
});

for (const picker of document.querySelectorAll("[data-submits]")) {
  picker.addEventListener("change", () => picker.form.submit());
}

document.getElementById("presets").open = matchMedia("(min-width: 56rem)").matches;
showEstimate(page.estimate);
estimate();
