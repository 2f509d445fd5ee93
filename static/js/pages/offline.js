// The offline page. What the site would fetch is all in `page`, and links lead to fragments.

import { drawChart } from "../chart.js";
import { html, saveFile } from "../dom.js";
import { outline } from "../outline.js";
import { page, reportConnection, runUrl } from "../page.js";
import { mountRace } from "../race-card.js";
import { showRobot } from "../stage.js";
import { onView } from "../view.js";

const NOTICE_MS = 4000;

const picker = document.getElementById("champions");
const chartIn = (frame) => frame.querySelector(".chart");
let files;

function showChampion(run) {
  const robot = page.champions[run];
  picker.value = run;
  showRobot({ ...robot, unanswered: [] }, { linked: false });
  document.getElementById("description")?.replaceChildren(outline(robot.description, "Description"));
  if (robot.unanswered.length) {
    document.querySelector("[data-caption]").append(html("span", {}, "Not yet recorded when this page was saved."));
  }
}

/** Play the champion of the run that a chart's point or a claim leads to. */
function followAddress() {
  const run = location.hash.match(/^#runs\/(\d+)\//)?.[1];
  if (!run) return;
  if (page.champions[run]) {
    showChampion(run);
    document.getElementById("champion").scrollIntoView({ block: "nearest" });
  } else {
    reportConnection("That run's champion is not among those saved in this page.");
    setTimeout(reportConnection, NOTICE_MS);
  }
}

if (picker.value) showChampion(picker.value);
else showRobot({});
followAddress();
addEventListener("hashchange", followAddress);
picker.addEventListener("change", () => location.replace(runUrl(picker.value)));
mountRace(
  (who, show) => show(page.races[who]),
  ({ run, number }) => (page.champions[run]?.number === number && page.champions[run].answers.replay) || null,
);

onView(["metric"], ({ metric }) => {
  const shown = page.metrics[metric];
  files = { ...page.files, ...shown.files };
  drawChart(chartIn(document.getElementById("curves")), shown.curves);
  drawChart(chartIn(document.querySelector("[data-chart=finals]")), shown.finals);
  for (const tables of document.querySelectorAll("[data-metric]")) tables.hidden = tables.dataset.metric !== metric;
});

for (const link of document.querySelectorAll("[data-file]")) {
  const name = link.hash.slice(1);
  link.addEventListener("click", (event) => {
    event.preventDefault();
    saveFile(new Blob([files[name]]), `${page.fileName}-${name}`);
  });
}

for (const frame of document.querySelectorAll(".panels [data-chart]")) {
  await new Promise(requestAnimationFrame); // one at a time, so that the robot keeps moving
  await drawChart(chartIn(frame), page.charts[frame.dataset.chart]);
}
