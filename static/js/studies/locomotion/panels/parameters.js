// The brain's parameters, as a table: a row to an oscillator or, for any other controller, to a parameter.

import { html } from "../../../dom.js";
import { decimal } from "../words.js";

const OSCILLATOR = { period: "Period (s)", phase: "Phase (cycles)", amplitude: "Amplitude" };

export const hasLearned = ({ parameters }) => parameters.some(({ learned }) => learned !== null);

function cell(values) {
  const earlier = values.slice(0, -1).map((value) => `${decimal(value)} → `);
  return html("td", {}, html("span", { class: "muted" }, earlier), decimal(values.at(-1)));
}

/** `stages` names the values to show, of "inborn", "start" and "learned"; it walks with the last. */
export function parameterTable(label, { oscillators, parameters }, stages, pointer) {
  const row = (name, modules, cells) => pointer.link(html("tr", {}, html("th", { scope: "row" }, name), cells), modules);

  function oscillatorRow(oscillator) {
    const cells = Object.keys(OSCILLATOR).map((key) => cell(stages.map((stage) => oscillator[stage][key])));
    return row(oscillator.module, [oscillator.module], cells);
  }

  function parameterRow({ name, modules, ...values }) {
    return row(name, modules, [html("td", {}, modules.join(", ") || "–"), cell(stages.map((stage) => values[stage]))]);
  }

  const [columns, rows] = oscillators.length
    ? [["Hinge", ...Object.values(OSCILLATOR)], oscillators.map(oscillatorRow)]
    : [["Parameter", "Modules", "Value"], parameters.map(parameterRow)];
  const head = columns.map((name) => html("th", { scope: "col" }, name));
  const table = html("table", { class: "walker-values" }, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows));
  return html("div", { class: "walker-scroll", tabindex: 0, role: "group", "aria-label": label }, table);
}
