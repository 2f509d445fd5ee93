// The server writes this page. The script draws its charts, and fetches it again as things change.

import { drawChart } from "../chart.js";
import { saveFile } from "../dom.js";
import { SHUT_OUT, page, reportConnection } from "../page.js";
import { watchStatus } from "../status.js";
import { fromAddress, toAddress } from "../view.js";

const REFRESH_MS = 2000;
const IMAGE = { width: 800, height: 500 };

const controls = document.getElementById("controls");
const gallery = document.getElementById("gallery");
const frames = [...document.querySelectorAll("[data-chart]")];
const inSight = new Set();
const drawn = new Map();
const requests = new Map();
let { charts, isLive } = page;
let shownRevision = page.status?.revision; // pooled findings have no status, and no gallery
let revision = shownRevision;
let hasFailed = false;
let isShutOut = false;

async function draw(frame) {
  const figure = charts[frame.dataset.chart];
  const text = JSON.stringify(figure);
  if (!figure || drawn.get(frame) === text) return;
  drawn.set(frame, text);
  const chart = frame.querySelector(".chart");
  // On a narrow screen, boxes scroll sideways rather than lose their labels.
  const labels = figure.layout.xaxis.ticktext ?? [];
  chart.style.minWidth = `${labels.reduce((width, label) => width + (label.includes("<br>") ? 64 : 18), 72)}px`;
  await drawChart(chart, figure);
}

/** A part of the page as the server has it now; null if that fails, or a later request is out. */
async function fetchPart(path) {
  // The server drops a request that is abandoned before its turn.
  requests.get(path)?.abort();
  const request = new AbortController();
  requests.set(path, request);
  try {
    const response = await fetch(`${page.base}${path}${location.search}`, { signal: request.signal });
    isShutOut = response.redirected || response.status === 404;
    if (isShutOut || !response.ok) throw new Error(response.statusText);
    const text = await response.text();
    if (hasFailed) reportConnection();
    hasFailed = false;
    return new DOMParser().parseFromString(text, "text/html");
  } catch {
    if (request.signal.aborted) return null;
    hasFailed = true;
    reportConnection(isShutOut ? SHUT_OUT : "The findings could not be brought up to date. This page keeps trying.");
    return null;
  }
}

/** Swap in a region's new content, keeping what the reader has unfolded, scrolled or focused. */
function swap(region, fetched) {
  const fresh = fetched.getElementById(region.id);
  for (const fold of region.querySelectorAll("details[id]")) {
    fetched.getElementById(fold.id)?.toggleAttribute("open", fold.open);
  }
  if (!fresh || fresh.isEqualNode(region)) return;
  const stops = () => [...region.querySelectorAll("a, button, summary, [tabindex]")];
  const before = stops().map((stop) => [stop === document.activeElement, stop.scrollLeft]);
  const focusedId = region.contains(document.activeElement) && document.activeElement.id;
  region.replaceChildren(...fresh.childNodes);
  stops().forEach((stop, index) => {
    const [hadFocus, scrollLeft] = before[index] ?? [];
    if (scrollLeft) stop.scrollLeft = scrollLeft;
    if (focusedId ? stop.id === focusedId : hadFocus) stop.focus({ preventScroll: true });
  });
}

async function refreshGallery() {
  const fetched = inSight.has(gallery) && (await fetchPart("findings/gallery"));
  if (fetched) swap(gallery, fetched);
}

async function refresh() {
  const fetched = await fetchPart("findings/");
  if (!fetched) return;
  const data = JSON.parse(fetched.getElementById("page").textContent);
  ({ charts, isLive } = data);
  shownRevision = data.status?.revision;
  Object.assign(page.runBases, data.runBases);
  for (const region of document.querySelectorAll("[data-region]")) swap(region, fetched);
  for (const link of document.querySelectorAll("[data-file]")) link.search = location.search;
  await Promise.all([...frames.filter((frame) => inSight.has(frame)).map(draw), refreshGallery()]);
}

/** Save a chart as it is zoomed, in dark ink on white whatever the page's theme. */
async function saveImage(frame, format) {
  await draw(frame);
  const { data, layout: shown } = frame.querySelector(".chart");
  const layout = { ...structuredClone(shown), paper_bgcolor: "#fff", font: { family: "Arial, sans-serif", color: "#222" } };
  for (const axis of [layout.xaxis, layout.yaxis]) Object.assign(axis, { gridcolor: "#e3e3e3", linecolor: "#999" });
  const options = { ...IMAGE, format, scale: format === "png" ? 3 : 1, imageDataOnly: true };
  const image = await window.Plotly.toImage({ data, layout }, options);
  const content = format === "png" ? Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0)) : image;
  saveFile(new Blob([content]), `${page.fileName}-${frame.dataset.chart}.${format}`);
}

// Charts and pictures are drawn as they come near the screen, so that the first ones are prompt.
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) {
        inSight.delete(target);
        continue;
      }
      inSight.add(target);
      if (target === gallery) refreshGallery();
      else draw(target);
    }
  },
  { rootMargin: "400px" },
);
for (const element of [...frames, gallery].filter(Boolean)) observer.observe(element);

for (const button of document.querySelectorAll("[data-image]")) {
  button.addEventListener("click", () => saveImage(button.closest("[data-chart]"), button.dataset.image));
}

controls.addEventListener("change", ({ target }) => {
  if (target.name === "others" || !target.reportValidity()) return;
  toAddress(target.name, target.type === "checkbox" && !target.checked ? null : target.value);
  if (fromAddress("x") === "real_time") document.getElementById("costs").open = true;
  refresh();
});

gallery?.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  toAddress("gallery", target.value);
  refreshGallery();
});

document.getElementById("copy-methods").addEventListener("click", async ({ target }) => {
  const methods = document.getElementById("methods");
  getSelection().selectAllChildren(methods); // over plain HTTP there is no clipboard to write to
  await navigator.clipboard?.writeText(methods.innerText);
  target.textContent = navigator.clipboard ? "Copied" : "Selected";
  setTimeout(() => (target.textContent = "Copy"), REFRESH_MS);
});

if (page.status) watchStatus({}, (status) => (revision = status.revision));

while (!isShutOut) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  if (!document.hidden && (isLive || !page.status || hasFailed || revision > shownRevision)) await refresh();
}
