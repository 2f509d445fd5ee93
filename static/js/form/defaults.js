// Some defaults follow other settings, as the controller's does the kit. So does a field left at one.

const DIFFERS = "Each condition's default";

/** `defaults` has "" for one that differs between conditions. The server reads `shown` back. */
export function followDefaults(form, defaults) {
  const shown = form.elements.defaults;
  if (!shown) return;
  for (const [key, before] of Object.entries(JSON.parse(shown.value))) {
    const control = form.elements[`settings.${key}`];
    if (!control) continue;
    const isUntouched = control.value === before;
    offerBlank(control, defaults[key] === "" && blankOf(key).value !== "");
    if (isUntouched) control.value = defaults[key];
  }
  shown.value = JSON.stringify(defaults);
}

function blankOf(key) {
  return document.getElementById("blanks").content.querySelector(`[name="settings.${key}"]`);
}

function offerBlank(control, differs) {
  if (control.matches("input")) {
    control.placeholder = differs ? DIFFERS : "";
  } else if (control.matches("select")) {
    let blank = [...control.options].find(({ value, text }) => value === "" && ["", DIFFERS].includes(text));
    if (!differs) return blank?.remove();
    blank ??= control.insertBefore(new Option("", ""), control.firstChild);
    blank.text = DIFFERS;
  }
}
