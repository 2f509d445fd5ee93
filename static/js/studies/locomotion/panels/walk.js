// The replay taken apart, in step with the viewer.

import { html } from "../../../dom.js";
import { offerSaving } from "../../../figures/gait.js";
import { Recording } from "../recording.js";
import { pathMap } from "./path.js";
import { awaitAnswer } from "./slots.js";
import { timelines } from "./timelines.js";

export function mountWalk({ slot, robot, description, viewer, pointer, replay }) {
  const clock = {
    onTime: viewer.onTime,
    seek(seconds) {
      viewer.player.pause();
      viewer.player.seek(seconds);
    },
  };

  awaitAnswer(slot("walk-status"), replay(), (answer) => {
    if (!answer.recording) {
      slot("walk-status").textContent = `There is no walk to show: ${answer.note}.`;
      return;
    }
    // The page fetches a replay only for a robot with a fitness, but one without may still have walked.
    if (robot.score === null) viewer.show({ answers: { replay: answer } });
    const recording = new Recording(answer);
    const path = html("section", {}, pathMap(recording, description, clock));
    const [angles, contacts] = timelines(recording, description, pointer, clock);
    slot("walk").append(path, angles, contacts);
    if (robot.run) offerSaving({ path, angles, contacts });
    slot("save-video").hidden = false;
  });
}
