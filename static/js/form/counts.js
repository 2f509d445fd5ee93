// Shows a setting only where it counts. A hidden one is not sent, so it has its default.

/** `inert` has, for each condition, the keys that do not count in it. Returns whether any field came or went. */
export function showWhatCounts(form, inert) {
  let hasChanged = false;
  for (const control of form.querySelectorAll("[name^='settings.']")) {
    const field = control.closest(".field");
    const isRefused = field.querySelector(".invalid") !== null; // it stays, to be put right
    const isHidden = !isRefused && inert.every((keys) => keys.includes(field.dataset.key));
    hasChanged ||= control.disabled !== isHidden;
    field.hidden = control.disabled = isHidden;
  }
  form.querySelectorAll("[data-override]").forEach((menu, place) => {
    for (const option of menu.options) option.hidden = option.disabled = inert[place]?.includes(option.value) ?? false;
  });
  for (const group of form.querySelectorAll("details")) {
    const labels = [...group.querySelectorAll(".field:not([hidden]) .label")];
    group.hidden = labels.length === 0;
    group.querySelector("summary small").textContent = labels.map((label) => label.firstChild.data.trim().toLowerCase()).join(", ");
  }
  return hasChanged;
}
