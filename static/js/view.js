// The address carries the view, so a copied address shows the same thing.

export const fromAddress = (name) => new URLSearchParams(location.search).get(name);

export function toAddress(name, value) {
  const url = new URL(location);
  if (value == null) url.searchParams.delete(name);
  else url.searchParams.set(name, value);
  history.replaceState(null, "", url);
}

/** Call `show` with the values of the named `[data-view]` selects, now and on every change. */
export function onView(names, show) {
  const selects = names.map((name) => document.querySelector(`[data-view][name="${name}"]`));
  const update = () => show(Object.fromEntries(selects.map(({ name, value }) => [name, value])));
  for (const select of selects) {
    const wanted = fromAddress(select.name);
    if ([...select.options].some((option) => option.value === wanted)) select.value = wanted;
    select.addEventListener("change", () => {
      toAddress(select.name, select.value || null);
      update();
    });
  }
  update();
}
