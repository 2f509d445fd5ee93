import { ask } from "../ask.js";
import { page } from "../page.js";
import { showRobot, viewer } from "../stage.js";
import { verdictBadge } from "../verdict.js";
import { toAddress } from "../view.js";

const { robot } = page;
const panels = import(`${page.scripts}panels.js`);

function showVerdict(check) {
  for (const place of document.querySelectorAll("[data-own-verdict]")) place.replaceChildren(verdictBadge(check));
}

toAddress("seal", robot.seal);
if (robot.answers.check) showVerdict(robot.answers.check);
document.getElementById("lineage")?.scrollTo({ left: Number.MAX_SAFE_INTEGER });
showRobot(robot, { captioned: false });
if (!robot.problem) {
  (await panels).mountPanels(document.getElementById("panels"), robot, {
    viewer: await viewer,
    async ask(kind, options) {
      const answer = await ask(robot, kind, options);
      if (kind === "check") showVerdict(answer);
      return answer;
    },
  });
}
