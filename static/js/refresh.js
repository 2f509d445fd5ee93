// Keeps a list that spans experiments up to date, by fetching its page again.

import { redraw } from "./dom.js";
import { reportConnection } from "./page.js";
import { pause } from "./pause.js";
import { shutOut } from "./shut-out.js";

const region = document.getElementById("refreshed");

async function refresh() {
  try {
    const response = await fetch(location.href);
    if (response.status === 404) return shutOut();
    if (!response.ok) throw new Error(response.statusText);
    const fetched = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = fetched.getElementById(region.id);
    reportConnection(response.redirected ? "You have been signed out." : "");
    if (fresh && !fresh.isEqualNode(region)) {
      region.dataset.refreshSeconds = fresh.dataset.refreshSeconds;
      redraw(region, ...fresh.childNodes);
    }
  } catch {
    reportConnection("Disconnected from Evosite. This page will catch up by itself.");
  }
}

while (region?.isConnected) {
  await pause(region.dataset.refreshSeconds * 1000);
  if (!document.hidden) await refresh();
}
