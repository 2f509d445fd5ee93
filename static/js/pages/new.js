// Adds and removes factors, conditions and their fields.

import { html } from "../dom.js";
import { addFactor, addLevel, labelLevels, showCells } from "../form/factors.js";
import { ownControl } from "../form/fields.js";
import { enliven } from "../form/live.js";
import { propose } from "../form/proposals.js";

const form = document.getElementById("definition");
const conditions = document.getElementById("conditions");
let nextIndex = conditions.children.length;
let isBrowsing = false;

const changed = enliven(form, ({ cells = [] }) => {
  const typed = [...conditions.querySelectorAll("[data-key=name] input")].map(({ value }) => value);
  const names = cells.length ? cells : typed;
  document.getElementById("condition-names").replaceChildren(...names.map((value) => html("option", { value })));
  showCells(cells);
});

function addCondition() {
  const condition = conditions.lastElementChild.cloneNode(true);
  condition.dataset.prefix = `conditions.${nextIndex++}`;
  for (const stale of condition.querySelectorAll("[data-overrides] > *, .invalid")) stale.remove();
  const name = condition.querySelector("input");
  Object.assign(name, { name: `${condition.dataset.prefix}.name`, value: `Condition ${nextIndex}`, ariaInvalid: null });
  conditions.append(condition);
  name.select();
}

function remove(part) {
  const factor = part.parentElement.closest(".factor");
  for (const control of part.querySelectorAll("[name]")) propose(control, true);
  part.remove();
  if (factor) labelLevels(factor);
}

form.addEventListener("click", ({ target }) => {
  if (target.id === "add-condition") addCondition();
  else if (target.matches("[data-add-level]")) addLevel(target.closest(".factor"));
  else if (target.dataset.remove) remove(target.closest(target.dataset.remove));
  else if (target.dataset.sets) target.closest(".field").querySelector("input").value = target.dataset.sets;
  else return;
  changed();
});

/** From "Vary a setting…" or "Differs in…". */
function choose(menu) {
  const key = menu.value;
  menu.value = "";
  if (!key) return;
  if (menu.id !== "add-factor") ownControl(menu.closest(".condition"), key).focus();
  else if (!form.querySelector(`[data-factor="${key}"]`)) addFactor(key);
  changed();
}

form.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Enter" && target.matches(".levels input[name]")) {
    event.preventDefault(); // a sweep is typed level by level, and must not be launched halfway
    if (target.value.trim()) addLevel(target.closest(".factor"));
    changed();
  } else if (key === "Enter" && target.matches("[data-menu]") && target.value) {
    event.preventDefault();
    choose(target);
  } else if (target.matches("[data-menu]")) {
    // A key changes a closed menu's value at once. That is only browsing, until Enter chooses.
    isBrowsing = true;
    setTimeout(() => {
      isBrowsing = false;
    });
  }
});

form.addEventListener("focusout", ({ target }) => {
  if (target.matches("[data-menu]")) target.value = "";
});

form.addEventListener("input", ({ target }) => {
  if (target.matches("[data-menu]") && !isBrowsing) choose(target);
});

for (const picker of document.querySelectorAll("[data-submits]")) {
  picker.addEventListener("change", () => {
    const button = html("button", { hidden: true, formaction: picker.dataset.submits, formenctype: "multipart/form-data" });
    form.append(button);
    button.click();
    button.remove();
  });
  addEventListener("pageshow", () => {
    picker.value = ""; // so that the same file can be chosen again
  });
}

document.getElementById("presets").open = matchMedia("(min-width: 56rem)").matches;
form.querySelectorAll(".factor").forEach(labelLevels);
