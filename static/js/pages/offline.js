// The offline page. What the site would fetch is all in `page`, and links lead to fragments.

import { drawChart } from "../chart.js";
import { html, saveFile } from "../dom.js";
import { showMaps } from "../maps.js";
import { outline } from "../outline.js";
import { page, reportConnection, runUrl } from "../page.js";
import { mountRace } from "../race-card.js";
import { showRobot } from "../stage.js";
import { onView } from "../view.js";

const NOTICE_MS = 4000;

const picker = document.getElementById("champions");
const chartIn = (frame) => frame.querySelector(".chart");
let chosenMetric;

function showSaved(robot) {
  const isChampion = page.champions[robot.run]?.number === robot.number;
  picker.value = isChampion ? robot.run : "";
  showRobot({ ...robot, unanswered: [] }, { linked: false });
  document.getElementById("description")?.replaceChildren(outline(robot.description, "Description"));
  if (robot.unanswered.length) {
    document.querySelector("[data-caption]").append(html("span", {}, "Not yet recorded when this page was saved."));
  }
}

/** Play the robot that a map's cell leads to, or the champion of a chart's point or a claim. */
function followAddress() {
  const [, run, number] = location.hash.match(/^#runs\/(\d+)\/(?:robots\/(\d+))?/) ?? [];
  if (!run) return;
  const elite = page.elites[`${run}/${number}`]; // null if the page had no room for it
  const robot = elite === undefined ? page.champions[run] : elite;
  if (robot) {
    showSaved(robot);
    document.getElementById("champion").scrollIntoView({ block: "nearest" });
  } else {
    reportConnection("That robot is not among those saved in this page.");
    setTimeout(reportConnection, NOTICE_MS);
  }
}

if (picker.value) showSaved(page.champions[picker.value]);
else showRobot({});
followAddress();
addEventListener("hashchange", followAddress);
picker.addEventListener("change", () => location.replace(runUrl(picker.value)));
showMaps(page.maps);
mountRace(
  (who, show) => show(page.races[who]),
  ({ run, number }) => (page.champions[run]?.number === number && page.champions[run].answers.replay) || null,
);

onView(["metric"], ({ metric }) => {
  const shown = page.metrics[metric];
  chosenMetric = metric;
  drawChart(chartIn(document.getElementById("curves")), shown.curves);
  drawChart(chartIn(document.querySelector("[data-chart=finals]")), shown.finals);
  for (const tables of document.querySelectorAll("[data-metric]")) tables.hidden = tables.dataset.metric !== metric;
});

for (const link of document.querySelectorAll("[data-file]")) {
  const name = link.hash.slice(1);
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const own = page.metrics[chosenMetric].files[name];
    const saved = own ? name.replace(".", `-${chosenMetric}.`) : name;
    saveFile(new Blob([own ?? page.files[name]]), `${page.fileName}-${saved}`);
  });
}

for (const frame of document.querySelectorAll(".panels [data-chart]")) {
  await new Promise(requestAnimationFrame); // one at a time, so that the robot keeps moving
  await drawChart(chartIn(frame), page.charts[frame.dataset.chart]);
}
