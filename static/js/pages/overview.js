import { drawChart } from "../chart.js";
import { watch } from "../live.js";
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
