import { drawChart } from "../chart.js";
import { watch } from "../live.js";
import { page } from "../page.js";
import { inSight } from "./showing.js";

const chart = document.getElementById("family");
await inSight(chart);
watch("family", { run: page.run }, (figure) => drawChart(chart, figure));
