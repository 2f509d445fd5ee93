// Shows a setting only where it counts. A hidden one is not sent, so it has its default.

// "CPPN offset" keeps its capitals.
const inSentence = (label) => label.replace(/^\p{Lu}(?=\p{Ll})/u, (initial) => initial.toLowerCase());

function offer(menu, isOffered) {
  for (const option of menu.options) option.hidden = option.disabled = !isOffered(option);
}

/**
 * `inert` has, for each condition, the keys that do not count in it, and `idleChoices` by key those
 * that no condition can use. Returns whether any field came or went.
 */
export function showWhatCounts(form, { inert, idleChoices = {} }) {
  const factors = [...form.querySelectorAll("[data-factor]")].map(({ dataset }) => dataset.factor);
  const isIdle = (key) => inert.every((keys) => keys.includes(key));
  let hasChanged = false;
  for (const control of form.querySelectorAll("[name^='settings.']")) {
    const field = control.closest(".field");
    const isRefused = field.querySelector(".invalid") !== null; // it stays, to be put right
    const isHidden = factors.includes(field.dataset.key) || (!isRefused && isIdle(field.dataset.key));
    hasChanged ||= control.disabled !== isHidden;
    field.hidden = control.disabled = isHidden;
  }
  for (const [key, idle] of Object.entries(idleChoices)) {
    for (const select of form.querySelectorAll(`[data-key="${key}"] select`)) {
      offer(select, ({ value, selected }) => selected || !idle.includes(value));
    }
  }
  form.querySelectorAll("[data-override]").forEach((menu, place) => {
    offer(menu, ({ value }) => !factors.includes(value) && !inert[place]?.includes(value));
  });
  for (const menu of form.querySelectorAll("#add-factor")) offer(menu, ({ value }) => !factors.includes(value) && !isIdle(value));
  for (const group of form.querySelectorAll("details")) {
    const labels = [...group.querySelectorAll(".field:not([hidden]) .label")];
    group.hidden = labels.length === 0;
    group.querySelector("summary small").textContent = labels.map((label) => inSentence(label.firstChild.data.trim())).join(", ");
  }
  return hasChanged;
}
