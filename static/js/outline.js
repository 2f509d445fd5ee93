// Any JSON as nested lists, for what a plug-in describes and brings no panel for.

import { html } from "./dom.js";

const OPEN_ROWS = 40; // a branch with more rows is folded, and drawn only when it is opened

const isLeaf = (value) => value === null || typeof value !== "object";
const isFlat = (value) => isLeaf(value) || (Array.isArray(value) && value.every(isLeaf));
const isRecord = (value) => !isLeaf(value) && !Array.isArray(value) && Object.values(value).every(isFlat);

/** Whether it is a list of records that all have the same keys. */
function isTable(value) {
  const hasFirstKeys = (record) => String(Object.keys(record)) === String(Object.keys(value[0]));
  return Array.isArray(value) && value.every(isRecord) && value.every(hasFirstKeys);
}

function rowCount(value) {
  if (isFlat(value)) return 1;
  if (isTable(value)) return value.length;
  return Object.values(value).reduce((sum, each) => sum + rowCount(each), 0);
}

function text(value) {
  if (Array.isArray(value)) return value.map(text).join(", ") || "–";
  if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(4)));
  return String(value ?? "–");
}

function table(records) {
  const head = Object.keys(records[0]).map((key) => html("th", { scope: "col" }, key));
  const cells = (record) => Object.values(record).map((value) => html("td", {}, text(value)));
  const rows = records.map((record) => html("tr", {}, cells(record)));
  return html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows));
}

function folded(value) {
  const fold = html("details", {}, html("summary", {}, `${rowCount(value).toLocaleString("en")} rows`));
  fold.addEventListener("toggle", () => fold.append(branch(value)), { once: true });
  return fold;
}

function branch(value) {
  if (isFlat(value)) return text(value);
  if (isTable(value)) return table(value);
  const entries = Object.entries(value).map(([key, each]) => [
    html("dt", {}, key),
    html("dd", {}, rowCount(each) > OPEN_ROWS ? folded(each) : branch(each)),
  ]);
  return entries.length ? html("dl", {}, entries) : "–";
}

export const outline = (value, label) =>
  html("div", { class: "outline-view", tabindex: 0, role: "group", "aria-label": label }, branch(value));
