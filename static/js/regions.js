// Parts of a page that the server renders anew: those with an id and `data-region`.

import { redraw } from "./dom.js";

/** Rejects with a message that is fit to show. */
export async function fetchPage(url) {
  const response = await fetch(url).catch(() => {
    throw new Error("Evosite is out of reach.");
  });
  if (response.redirected) throw new Error("You have been signed out. Reload the page to sign in again.");
  if (response.status === 404) throw new Error("This is no longer there, or no longer shared with you.");
  if (!response.ok) throw new Error(`Evosite could not answer (error ${response.status}).`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

export function swapRegions(fetched, selector = "[data-region]") {
  for (const fresh of fetched.querySelectorAll(selector)) {
    const region = document.getElementById(fresh.id);
    if (!region || fresh.isEqualNode(region)) continue;
    for (const { name, value } of fresh.attributes) region.setAttribute(name, value);
    redraw(region, ...fresh.childNodes);
  }
}
