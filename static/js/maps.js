// The maps among the findings, on the site and on the offline page.

import { drawChart } from "./chart.js";
import { html } from "./dom.js";
import { createMap } from "./map.js";

const BORROWED = "Its selection ignored this map. A cell shows the fittest robot ever born there.";

const root = document.getElementById("maps");
const painters = new Map();

function painterOf({ name, colour, isBorrowed }) {
  if (!painters.has(name)) {
    const heading = html("h3", {}, html("i", { class: "dot", style: `--condition: ${colour}` }), name);
    const map = html("div", { "data-chart-name": `map ${name}` });
    root.querySelector(".maps").append(html("section", {}, heading, map, isBorrowed && html("p", { class: "help" }, BORROWED)));
    painters.set(name, createMap(map));
  }
  return painters.get(name);
}

export function showMaps({ maps, charts, leftOut }) {
  root.hidden = !maps;
  if (!maps) return;
  for (const map of maps) painterOf(map)(map);
  root.querySelector("[data-left-out]").hidden = !leftOut;
  for (const [metric, figure] of Object.entries(charts)) drawChart(document.getElementById(metric), figure);
}
