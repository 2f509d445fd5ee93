// Element builders. Children that are not nodes become text, so users' words stay words.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replace an element's children, keeping the keyboard on the link that had it. */
export function redraw(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.href;
  element.replaceChildren(...children);
  if (focused) [...element.querySelectorAll("a")].find((a) => a.href === focused)?.focus({ preventScroll: true });
}

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
