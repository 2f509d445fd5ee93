import { fetchRobot } from "../ask.js";
import { drawChart } from "../chart.js";
import { watch } from "../live.js";
import { createMap } from "../map.js";
import { page } from "../page.js";
import { explainWait, showError, showLoading, showRobot } from "../stage.js";
import { watchStatus } from "../status.js";
import { fromAddress, onView, toAddress } from "../view.js";

const PATIENCE_MS = 300; // a quicker answer replaces the robot with no blank in between
const MAP_REST_MS = 250; // between requests as the slider is dragged; the server hears no more

const { run } = page;
const slider = document.getElementById("generation");
const label = document.getElementById("generation-label");
const map = document.getElementById("map");

let timeline = []; // [generation, champion's number]; the slider's last stop, beyond it, is "latest"
let latest;
let pinned = fromAddress("generation") === null ? null : Number(fromAddress("generation"));
let shownNumber;
let hasTimeline = false;
let drawMap;
let mapTimer;

function placeSlider() {
  const index = pinned === null ? -1 : timeline.findIndex(([generation]) => generation >= pinned);
  slider.max = timeline.length;
  slider.value = index < 0 ? timeline.length : index;
  const text = index < 0 ? "Latest" : `Generation ${timeline[index][0].toLocaleString("en")}`;
  label.textContent = slider.ariaValueText = text;
  return timeline[index]?.[1];
}

async function showChosen() {
  if (pinned !== null && !hasTimeline) return;
  const number = placeSlider();
  const isNew = number !== shownNumber;
  shownNumber = number;
  if (number === undefined) {
    if (latest) showRobot(latest);
    else showLoading();
  } else if (isNew) {
    const timer = setTimeout(() => number === shownNumber && showLoading(), PATIENCE_MS);
    const [{ value, reason }] = await Promise.allSettled([fetchRobot(run, number)]);
    clearTimeout(timer);
    if (number !== shownNumber) return;
    if (!reason) return showRobot(value);
    shownNumber = undefined; // so that it is asked for again
    showError(reason, showChosen);
  }
}

function watchMap() {
  mapTimer = undefined;
  watch("map", { run, generation: Number.isInteger(pinned) && pinned >= 0 ? pinned : "" }, (state) => {
    drawMap ??= createMap(map);
    drawMap(state);
  });
}

slider.addEventListener("input", () => {
  pinned = timeline[slider.valueAsNumber]?.[0] ?? null;
  if (map && !mapTimer) mapTimer = setTimeout(watchMap, MAP_REST_MS);
  showChosen();
});
slider.addEventListener("change", () => toAddress("generation", pinned));

watchStatus({ run }, explainWait);
if (map) watchMap();
watch("timeline", { run }, (samples) => {
  timeline = samples;
  hasTimeline = true;
  showChosen();
});
watch("champion", { run }, (robot) => {
  latest = robot;
  showChosen();
});
for (const [subject, controls] of [["curves", ["metric"]], ["population", ["x", "y"]]]) {
  onView(controls, (view) => watch(subject, { run, ...view }, (figure) => drawChart(document.getElementById(subject), figure)));
}
