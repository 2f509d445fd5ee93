import { ask } from "../ask.js";
import { page } from "../page.js";
import { showRobot, viewer } from "../stage.js";

const { robot } = page;
const panels = import(`../studies/${page.study}/panels.js`);

document.getElementById("lineage")?.scrollTo({ left: Number.MAX_SAFE_INTEGER });
showRobot(robot, { captioned: false });
(await panels).mountPanels(document.getElementById("panels"), robot, {
  viewer: await viewer,
  ask: (kind, options) => ask(robot, kind, options),
});
