import { drawChart } from "../chart.js";
import { watch } from "../live.js";
import { createMap } from "../map.js";
import { page } from "../page.js";
import { createRunList } from "../runs.js";
import { explainWait, showLoading, showRobot } from "../stage.js";
import { watchStatus } from "../status.js";
import { onView } from "../view.js";

watchStatus({}, explainWait);
onView(["metric"], (view) => watch("curves", view, (figure) => drawChart(document.getElementById("curves"), figure)));
onView(["condition"], (view) => {
  showLoading();
  watch("champion", view, showRobot);
});
watch("runs", {}, createRunList(document.getElementById("runs")));

let drawMap;
if (page.mappedRun) {
  watch("map", { run: page.mappedRun }, (state) => {
    drawMap ??= createMap(document.getElementById("map"));
    drawMap(state);
  });
}
