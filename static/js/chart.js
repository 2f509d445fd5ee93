// Draws the figures that the server builds, in the page's colours.

import { html } from "./dom.js";
import { robotUrl, runUrl } from "./page.js";

const CONFIG = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};

// Not a module, and large, so it loads beside the page instead of before it.
const plotly = window.Plotly ?? new Promise((resolve, reject) => {
  const src = new URL("../vendor/plotly-cartesian-4.1.1/plotly-cartesian.min.js", import.meta.url);
  document.head.append(html("script", { src, onload: () => resolve(window.Plotly), onerror: reject }));
});

const figures = new Map();

function themed(layout) {
  const style = getComputedStyle(document.body);
  const [muted, line] = ["--muted", "--line"].map((name) => style.getPropertyValue(name));
  const axes = Object.keys(layout)
    .filter((key) => /^[xy]axis\d*$/.test(key))
    .map((key) => [key, { ...layout[key], gridcolor: line, linecolor: line, zerolinecolor: line }]);
  return {
    ...layout,
    ...Object.fromEntries(axes),
    font: { ...layout.font, color: muted, family: style.fontFamily },
    modebar: { bgcolor: "transparent", color: muted },
  };
}

function openPoint({ points }) {
  const [run, number] = points.find((point) => point.customdata)?.customdata ?? [];
  if (run) location.assign(number == null ? runUrl(run) : robotUrl(run, number));
}

export async function drawChart(element, figure) {
  const isNew = !figures.has(element);
  figures.set(element, figure);
  const Plotly = await plotly;
  // Plotly writes into what it is given, and the figure is kept for a change of theme.
  const { data, layout } = structuredClone(figures.get(element));
  await Plotly.react(element, data, themed(layout), CONFIG);
  if (isNew) {
    element.on("plotly_click", openPoint);
    new ResizeObserver(() => element.offsetParent && Plotly.Plots.resize(element)).observe(element);
  }
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const [element, figure] of figures) drawChart(element, figure);
});
