// Adds and removes conditions and their overrides, and keeps the estimate current.

import { html } from "../dom.js";
import { showWhatCounts } from "../form/counts.js";
import { page } from "../page.js";

const TYPING_PAUSE_MS = 250;
const MAX_FILE_BYTES = 1_000_000;

const form = document.getElementById("definition");
const conditions = document.getElementById("conditions");
let nextIndex = conditions.children.length;
let timer;
let newestRequest;
let isBrowsing = false;

function showEstimate({ size, time, alternatives, advice, previews = [], error, problems = error && [error] }) {
  const warnings = [advice, ...previews.map(({ warning }) => warning)].filter(Boolean);
  const lines = problems
    ? summarised(problems).map((problem) => html("small", { class: "invalid" }, problem))
    : [
        html("strong", {}, `${size}: ${time}`),
        ...alternatives.map((text) => html("small", { class: "muted" }, text)),
        ...summarised(warnings).map((text) => html("small", { class: "advice" }, text)),
      ];
  document.getElementById("estimate").replaceChildren(...lines);
  showPreviews(previews);
}

function summarised(texts) {
  return texts.length > 3 ? [...texts.slice(0, 2), `And ${texts.length - 2} more.`] : texts;
}

/** Each goes under the field that holds its file: a condition's own, or else the shared one. */
function showPreviews(previews) {
  for (const slot of form.querySelectorAll(".previews")) slot.replaceChildren();
  for (const { key, conditions: places, picture, summary, warning } of previews) {
    const owners = places.map((place) => conditions.children[place]?.dataset.prefix);
    const controls = owners.map((prefix) => form.elements[`${prefix}.${key}`] ?? form.elements[`settings.${key}`]);
    for (const control of new Set(controls)) {
      const frame = html("div", { class: "picture" });
      frame.innerHTML = picture; // ours, with no text of a user's
      const caption = html("figcaption", {}, summary, warning && html("strong", {}, warning));
      control.closest(".field").querySelector(".previews").append(html("figure", {}, frame, caption));
    }
  }
}

async function estimate() {
  const names = [...conditions.querySelectorAll("[data-key=name] input")];
  document.getElementById("condition-names").replaceChildren(...names.map(({ value }) => html("option", { value })));
  const request = (newestRequest = fetch(form.dataset.estimate, { method: "POST", body: new FormData(form) }));
  const reply = await request.then((response) => response.json()).catch(() => ({ problems: ["Evosite is out of reach."] }));
  if (request !== newestRequest) return;
  // The reply took in fields that have now gone, or lacked those that have come back.
  if (reply.inert && showWhatCounts(form, reply.inert)) estimate();
  else showEstimate(reply);
}

function changed(pause = 0) {
  clearTimeout(timer);
  timer = setTimeout(estimate, pause);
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
    for (const box of field.querySelectorAll(".checks input")) box.checked = control.value.split(", ").includes(box.value);
    condition.querySelector("[data-overrides]").append(field);
  }
  return form.elements[name];
}

/** Some values call for another setting to leave its default, such as a slope for a task. */
function propose(control) {
  const field = control.closest("[data-proposes]");
  if (!field) return;
  const { when, key, value, replaces, reason, for_all_conditions } = JSON.parse(field.dataset.proposes);
  const condition = !for_all_conditions && control.closest(".condition");
  const shared = form.elements[`settings.${key}`];
  const other = (condition && form.elements[`${condition.dataset.prefix}.${key}`]) || shared;
  const applies = when ? control.value === when : control.value.trim() !== "";
  const note = field.querySelector(".proposed");
  if (applies && other.value !== value && (other.value === replaces || !when)) {
    (condition ? addOverride(condition, key) : shared).value = value;
    if (!note) field.append(html("p", { class: "proposed", role: "status" }, reason));
  } else if (!applies && note) {
    if (other.value === value) other.value = replaces;
    note.remove();
  }
}

async function fillFromFile(picker) {
  const [file] = picker.files;
  if (file?.size > MAX_FILE_BYTES) {
    showEstimate({ problems: [`${file.name} is larger than the limit of ${MAX_FILE_BYTES.toLocaleString("en")} bytes.`] });
  } else if (file) {
    const text = picker.parentElement.querySelector("textarea");
    text.value = await file.text();
    propose(text);
    changed();
  }
}

form.addEventListener("click", ({ target }) => {
  if (target.id === "add-condition") addCondition();
  else if (target.dataset.remove) target.closest(target.dataset.remove).remove();
  else if (target.dataset.sets) target.closest(".field").querySelector("input").value = target.dataset.sets;
  else return;
  changed();
});

function chooseOverride(menu) {
  if (menu.value) addOverride(menu.closest(".condition"), menu.value).focus();
  menu.value = "";
  changed();
}

// A key changes a closed menu's value at once. That is only browsing, until Enter chooses.
form.addEventListener("keydown", (event) => {
  if (!event.target.matches("[data-override]")) return;
  if (event.key === "Enter" && event.target.value) {
    event.preventDefault();
    return chooseOverride(event.target);
  }
  isBrowsing = true;
  setTimeout(() => (isBrowsing = false));
});

form.addEventListener("focusout", ({ target }) => {
  if (target.matches("[data-override]")) target.value = "";
});

form.addEventListener("input", ({ target }) => {
  if (target.matches("[data-fills-text]")) return fillFromFile(target);
  if (target.matches("[data-override]")) return isBrowsing || chooseOverride(target);
  if (target.matches(".checks input")) {
    const checked = [...target.closest(".checks").querySelectorAll(":checked")];
    target.closest(".field").querySelector("[name]").value = checked.map(({ value }) => value).join(", ");
  }
  propose(target);
  changed(target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE_MS);
});

for (const picker of document.querySelectorAll("[data-submits]")) {
  picker.addEventListener("change", () => {
    const button = html("button", { hidden: true, formaction: picker.dataset.submits, formenctype: "multipart/form-data" });
    form.append(button);
    button.click();
    button.remove();
  });
  addEventListener("pageshow", () => (picker.value = "")); // so that the same file can be chosen again
}

document.getElementById("presets").open = matchMedia("(min-width: 56rem)").matches;
showWhatCounts(form, page.estimate.inert);
showEstimate(page.estimate);
estimate();
