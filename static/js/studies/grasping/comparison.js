// A gripper beside its changed self: scores, then poses.

import { html } from "../../dom.js";
import { DISC_ORDER, outcome, stills } from "./scene.js";

const COLUMNS = ["As evolved", "Changed"];

const figure = (key, value) => (key === "environments_passed" ? String(value) : value.toFixed(3));

function scoreTable(both) {
  const [{ scores, labels }] = both;
  const rows = Object.keys(scores)
    .filter((key) => scores[key] !== null)
    .map((key) => {
      const [before, after] = both.map((description) => figure(key, description.scores[key]));
      return html(
        "tr",
        {},
        html("th", { scope: "row" }, labels[key]),
        html("td", {}, before),
        html("td", {}, before === after ? after : html("strong", {}, after)),
      );
    });
  const head = html("tr", {}, html("td"), COLUMNS.map((name) => html("th", { scope: "col" }, name)));
  return html("table", { class: "figures both-scores" }, html("thead", {}, head), html("tbody", {}, rows));
}

export function comparison(original, changed) {
  const both = [original, changed];
  const pairs = both.flatMap((description) => DISC_ORDER.map((disc) => [description, description.environments[disc]]));
  const tiles = stills(pairs).map((scene, index) =>
    html("figure", { class: "tile" }, scene, html("figcaption", {}, outcome(pairs[index][1]))),
  );
  const strips = COLUMNS.flatMap((name) => [
    html("h3", {}, name),
    html("div", { class: "strip" }, tiles.splice(0, DISC_ORDER.length)),
  ]);
  return [scoreTable(both), ...strips];
}
