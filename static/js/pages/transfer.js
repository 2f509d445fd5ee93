// A transfer test: its matrix fills in while it runs, and a cell opens its champions and replays.

import { drawChart } from "../chart.js";
import { reportConnection } from "../page.js";
import { pause } from "../pause.js";
import { fetchPage, swapRegions } from "../regions.js";
import { createReplays } from "../transfer-replays.js";
import { fromAddress, toAddress } from "../view.js";

const REFRESH_MS = 1000;
const WHILE_RUNNING = "#test-status, #test-progress, #matrix";

const [cell, matrix, status] = ["cell", "matrix", "test-status"].map((id) => document.getElementById(id));
const showReplays = createReplays(document.getElementById("replays"));
const isRunning = () => ["queued", "running"].includes(status.dataset.state);

function mark(root, selector, chosen) {
  for (const each of root.querySelectorAll(selector)) each.ariaCurrent = chosen(each) ? "true" : null;
}

const markCell = () => mark(matrix, "[data-cell]", (each) => each.dataset.cell === fromAddress("cell"));

function choose(champion) {
  mark(cell, "[data-entry]", (each) => each === champion);
  toAddress("champion", champion.dataset.entry);
  showReplays(Number(champion.dataset.entry), JSON.parse(champion.dataset.trials));
}

/** Stay with the same champion if this cell has it too, so that its trials can be compared. */
function showCell() {
  const champions = [...cell.querySelectorAll("[data-entry]")];
  cell.hidden = !champions.length;
  markCell();
  if (champions.length) choose(champions.find((each) => each.dataset.entry === fromAddress("champion")) ?? champions[0]);
}

async function openCell(address) {
  toAddress("cell", address);
  markCell();
  try {
    const fetched = await fetchPage(`${location.search}&only`);
    if (address !== fromAddress("cell")) return;
    swapRegions(fetched);
    showCell();
    cell.scrollIntoView({ block: "nearest" });
    reportConnection();
  } catch (error) {
    reportConnection(error.message);
  }
}

async function refresh() {
  const fetched = await fetchPage(location.href);
  const { scrollTop, scrollLeft } = matrix.querySelector(".transfer-matrix");
  swapRegions(fetched, WHILE_RUNNING);
  matrix.querySelector(".transfer-matrix").scrollTo(scrollLeft, scrollTop);
  markCell();
  reportConnection();
  if (isRunning()) return;
  swapRegions(fetched, "#test-actions, #paired");
  if (!cell.hidden) await openCell(fromAddress("cell"));
}

async function drawFigure(fold) {
  const response = await fetch(fold.dataset.address).catch(() => null);
  if (response?.ok && !response.redirected) await drawChart(fold.querySelector(".chart"), await response.json());
  else reportConnection("The figure could not be fetched.");
}

matrix.addEventListener("click", (event) => {
  const link = event.target.closest("[data-cell][href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openCell(link.dataset.cell);
});
cell.addEventListener("click", ({ target }) => {
  if (target.closest("[data-entry]")) choose(target.closest("[data-entry]"));
});
document.querySelector("[name=metric]").addEventListener("change", ({ target }) => {
  toAddress("metric", target.value);
  location.reload();
});
// This event does not bubble, and the fold may arrive later.
document.addEventListener("toggle", ({ target }) => target.id === "figure" && target.open && drawFigure(target), true);

showCell();
while (isRunning()) {
  await pause(REFRESH_MS);
  if (!document.hidden) await refresh().catch((error) => reportConnection(error.message));
}
