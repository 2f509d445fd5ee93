// Draws the figures that the server builds, in the page's colours.

import { html } from "./dom.js";
import { page, robotUrl, runUrl } from "./page.js";

const AXIS = /^[xy]axis\d*$/;
const CONFIG = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};
const STILL = { ...CONFIG, displayModeBar: false }; // pictures do not zoom

// Not a module, and large, so it loads beside the page instead of before it.
const plotly = window.Plotly ?? new Promise((resolve, reject) => {
  const src = new URL("../vendor/plotly-cartesian-4.1.1/plotly-cartesian.min.js", import.meta.url);
  document.head.append(html("script", { src, onload: () => resolve(window.Plotly), onerror: reject }));
});

const figures = new Map();
const held = new Set(); // charts on which a fleeting robot is being pointed at

function themed(layout) {
  const style = getComputedStyle(document.body);
  const [muted, line] = ["--muted", "--line"].map((name) => style.getPropertyValue(name));
  const axes = Object.keys(layout)
    .filter((key) => AXIS.test(key))
    .map((key) => [key, { ...layout[key], gridcolor: line, linecolor: line, zerolinecolor: line }]);
  return {
    ...layout,
    ...Object.fromEntries(axes),
    font: { ...layout.font, color: muted, family: style.fontFamily },
    modebar: { bgcolor: "transparent", color: muted },
  };
}

function addressed(points) {
  const [run, number, seal] = points.find((point) => point.customdata)?.customdata ?? [];
  return { run, number, seal };
}

function open(points) {
  const target = addressed(points);
  if (target.run) location.assign(target.number == null ? runUrl(target.run) : robotUrl(target));
}

function listen(element) {
  element.on("plotly_click", ({ points }) => open(points));
  element.on("plotly_clickannotation", ({ annotation }) => open([{ customdata: JSON.parse(annotation.name) }]));
  // A running front changes every second, and the point must stay put until it has been clicked.
  element.on("plotly_hover", ({ points }) => addressed(points).seal && held.add(element));
  element.on("plotly_unhover", () => {
    if (held.delete(element)) requestAnimationFrame(() => drawChart(element, figures.get(element)));
  });
}

function asZoomed(element) {
  const { data, layout } = figures.get(element);
  const zoomed = Object.entries(element.layout)
    .filter(([key, axis]) => AXIS.test(key) && axis.autorange === false && !layout[key]?.fixedrange)
    .map(([key, { range }]) => [key, { ...layout[key], range }]);
  return { data, layout: { ...layout, ...Object.fromEntries(zoomed) } };
}

export async function drawChart(element, figure) {
  const isNew = !figures.has(element);
  figures.set(element, figure);
  if (held.has(element) && figure.layout.uirevision === element.layout.uirevision) return;
  held.delete(element);
  const Plotly = await plotly;
  // Plotly writes into what it is given, and the figure is kept for a change of theme.
  const { data, layout } = structuredClone(figures.get(element));
  await Plotly.react(element, data, themed(layout), layout.meta?.pixels ? STILL : CONFIG);
  if (isNew) {
    listen(element);
    new ResizeObserver(() => element.offsetParent && Plotly.Plots.resize(element)).observe(element);
    // The offline page has no server to draw its files.
    if (page.csrf) (await import("./figures/saving.js")).addSaveMenu(element, () => asZoomed(element));
  }
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const [element, figure] of figures) drawChart(element, figure);
});
