// Keeps the notes and comments up to date, and leaves a half-written comment alone.

import { redraw } from "./dom.js";
import { watch } from "./live.js";
import { page } from "./page.js";

let latest = page.discussion;

watch("discussion", {}, async (stamp) => {
  if (stamp === latest) return;
  latest = stamp;
  const response = await fetch(`${page.base}discussion`).catch(() => null);
  if (!response?.ok || response.redirected) {
    latest = null; // the socket reports the trouble, and sends the stamp again when it is over
    return;
  }
  const fetched = new DOMParser().parseFromString(await response.text(), "text/html");
  if (stamp !== latest) return;
  for (const region of document.querySelectorAll("#discussion [data-region]")) {
    redraw(region, ...fetched.getElementById(region.id).childNodes);
  }
});
