import { html } from "../../dom.js";
import { decimal } from "../../studies/locomotion/words.js";

export function showMeasures(element, { counts, measures }) {
  const count = ([label, text]) => html("div", {}, html("dt", {}, label), html("dd", {}, text));
  const share = ({ label, help, value }) =>
    html("div", { title: help, style: `--share: ${value}` }, html("dt", {}, label), html("dd", {}, decimal(value)));
  element.replaceChildren(
    html("dl", { class: "design-counts" }, counts.map(count)),
    html("dl", { class: "design-shares" }, measures.map(share)),
  );
}
