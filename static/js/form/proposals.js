// Some values call for another setting to leave its default, such as a slope for a task.

import { html } from "../dom.js";
import { ownControl } from "./fields.js";

/** Make the proposal of a control's value, or take it back if the value, or the field, has gone. */
export function propose(control, isLeaving = false) {
  const field = control.closest("[data-proposes]");
  if (!field) return;
  const { when, key, value, replaces, reason, for_all_conditions } = JSON.parse(field.dataset.proposes);
  const condition = !for_all_conditions && control.closest(".condition");
  const shared = control.form.elements[`settings.${key}`];
  const other = (condition && control.form.elements[`${condition.dataset.prefix}.${key}`]) || shared;
  if (!other) return;
  const applies = !isLeaving && (when ? control.value === when : control.value.trim() !== "");
  const note = field.querySelector(".proposed");
  if (applies && other.value !== value && (other.value === replaces || !when)) {
    (condition ? ownControl(condition, key) : shared).value = value;
    if (!note) field.append(html("p", { class: "proposed", role: "status" }, reason));
  } else if (!applies && note) {
    if (other.value === value) other.value = replaces;
    note.remove();
  }
}
