// How a race ends, as a table. It has the names in full, and leads to the robots.

import { html } from "../../../dom.js";
import { verdictBadge } from "../../../verdict.js";
import { speedText } from "../words.js";
import { placesAt } from "./runner.js";
import { distanceText, particulars, placeText } from "./words.js";

export function standings(runners, duration) {
  const [places, details] = [placesAt(runners, duration), particulars(runners)];
  const order = [...runners.keys()].sort((a, b) => (places[a] ?? runners.length + 1) - (places[b] ?? runners.length + 1));
  const rows = order.map((index) => {
    const runner = runners[index];
    const { label, colour, address, artefact } = runner.entrant;
    return html(
      "tr",
      {},
      html("td", {}, artefact ? verdictBadge({ verdict: "artefact", summary: artefact }) : placeText(places[index])),
      html("th", { scope: "row", style: `--condition: ${colour}` }, html("a", { href: address }, label), " ", html("small", { class: "muted" }, details[index])),
      html("td", {}, distanceText(runner.distanceAt(duration))),
      html("td", {}, speedText(runner.speedAt(duration))),
    );
  });
  const headings = ["Place", "Robot", "Distance", "Speed"].map((name) => html("th", { scope: "col" }, name));
  return html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
}
