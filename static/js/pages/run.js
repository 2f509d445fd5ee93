import { fetchRobot } from "../ask.js";
import { drawChart } from "../chart.js";
import { watch } from "../live.js";
import { page } from "../page.js";
import { explainWait, showError, showRobot } from "../stage.js";
import { watchStatus } from "../status.js";
import { fromAddress, onView, toAddress } from "../view.js";

const { run } = page;
const slider = document.getElementById("generation");
const label = document.getElementById("generation-label");

let timeline = []; // [generation, champion's number]; the slider's last stop, beyond it, is "latest"
let latest = {};
let pinned = fromAddress("generation") === null ? null : Number(fromAddress("generation"));
let shownNumber;

function placeSlider() {
  const index = pinned === null ? -1 : timeline.findIndex(([generation]) => generation >= pinned);
  slider.max = timeline.length;
  slider.value = index < 0 ? timeline.length : index;
  const text = index < 0 ? "Latest" : `Generation ${timeline[index][0].toLocaleString("en")}`;
  label.textContent = slider.ariaValueText = text;
  return timeline[index]?.[1];
}

async function showChosen() {
  const number = placeSlider();
  const isNew = number !== shownNumber;
  shownNumber = number;
  if (number === undefined) {
    showRobot(latest);
  } else if (isNew) {
    const robot = await fetchRobot(run, number).catch(showError);
    if (robot && number === shownNumber) showRobot(robot);
  }
}

slider.addEventListener("input", () => {
  pinned = timeline[slider.valueAsNumber]?.[0] ?? null;
  showChosen();
});
slider.addEventListener("change", () => toAddress("generation", pinned));

watchStatus({ run }, explainWait);
watch("timeline", { run }, (samples) => {
  timeline = samples;
  showChosen();
});
watch("champion", { run }, (robot) => {
  latest = robot;
  showChosen();
});
for (const [part, controls] of [["curves", ["metric"]], ["population", ["x", "y"]]]) {
  onView(controls, (view) => watch(part, { run, ...view }, (figure) => drawChart(document.getElementById(part), figure)));
}
