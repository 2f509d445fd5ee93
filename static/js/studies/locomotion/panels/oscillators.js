// The oscillators' values, as a table.

import { html } from "../../../dom.js";
import { decimal } from "../words.js";

const COLUMNS = { period: "Period (s)", phase: "Phase (cycles)", amplitude: "Amplitude" };

/** `stages(oscillator)` lists the values that it went through, the last being those it walks with. */
export function oscillatorTable(label, oscillators, stages, pointer) {
  function cell(values) {
    const earlier = values.slice(0, -1).map((value) => `${decimal(value)} → `);
    return html("td", {}, html("span", { class: "muted" }, earlier), decimal(values.at(-1)));
  }
  const rows = oscillators.map((oscillator) => {
    const cells = Object.keys(COLUMNS).map((key) => cell(stages(oscillator).map((values) => values[key])));
    return pointer.link(html("tr", {}, html("th", { scope: "row" }, oscillator.module), cells), [oscillator.module]);
  });
  const head = html(
    "tr",
    {},
    ["Hinge", ...Object.values(COLUMNS)].map((name) => html("th", { scope: "col" }, name)),
  );
  const table = html("table", { class: "walker-values" }, html("thead", {}, head), html("tbody", {}, rows));
  return html("div", { class: "walker-scroll", tabindex: 0, role: "group", "aria-label": label }, table);
}
