// Making a further field for a setting: a condition's own value, or a level.

export function newField(key, name, value) {
  const field = document.getElementById("blanks").content.querySelector(`[data-key="${key}"]`).cloneNode(true);
  const control = field.querySelector("[name]");
  // A shared field is blank where its default differs between conditions.
  const shared = document.getElementById("definition").elements[control.name]?.value;
  Object.assign(control, { name, value: value ?? (shared || control.value) });
  for (const box of field.querySelectorAll(".checks input")) box.checked = control.value.split(", ").includes(box.value);
  return field;
}

/** A condition's own control for a setting, which is made if it has none. */
export function ownControl(condition, key) {
  const name = `${condition.dataset.prefix}.${key}`;
  const { elements } = condition.closest("form");
  if (!elements[name]) condition.querySelector("[data-overrides]").append(newField(key, name));
  return elements[name];
}
