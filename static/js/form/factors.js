// Adds factors and their levels, and lists the conditions that they make.

import { html } from "../dom.js";
import { newField } from "./fields.js";
import { propose } from "./proposals.js";

const MOST_NAMES = 16;

let nextLevel = document.querySelectorAll(".levels .field").length;

const controlsOf = (factor) => [...factor.querySelectorAll(".levels [name]")];

/** The labels of levels are not shown, so their controls say which they are. */
export function labelLevels(factor) {
  const label = factor.querySelector("[data-title] .label").firstChild.data.trim();
  controlsOf(factor).forEach((control, place) => {
    control.ariaLabel = `${label}, level ${place + 1}`;
    control.closest(".field").querySelector(".remove").ariaLabel = `Remove level ${place + 1} of ${label}`;
  });
}

function appendLevel(factor, value) {
  const key = factor.dataset.factor;
  const field = newField(key, `factors.${key}.${nextLevel++}`, value);
  factor.querySelector("[data-add-level]").before(field);
  return field;
}

/** A list gets its next unused choice. Anything else is left to be typed. */
export function addLevel(factor) {
  const controls = controlsOf(factor);
  const unused = [...(controls[0].options ?? [])].find(({ value, disabled }) => !disabled && controls.every((each) => each.value !== value));
  if (controls[0].options && !unused) return;
  const control = appendLevel(factor, unused?.value ?? "").querySelector("[name]");
  labelLevels(factor);
  propose(control);
  control.focus();
}

/** Its first level is the value that the setting had. */
export function addFactor(key) {
  const factor = document.getElementById("blank-factor").content.firstElementChild.cloneNode(true);
  factor.dataset.factor = key;
  document.getElementById("factors").append(factor);
  const title = [...appendLevel(factor).querySelectorAll(".label, .help")];
  factor.querySelector("[data-title]").append(...title.map((part) => part.cloneNode(true)));
  addLevel(factor);
}

export function showCells(names) {
  const shown = names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES - 1), `and ${names.length - MOST_NAMES + 1} more`] : names;
  document.getElementById("cell-names").replaceChildren(...shown.map((name) => html("li", {}, name)));
}
