// The trust check: the same gait under other simulations.

import { html } from "../../../dom.js";
import { verdictBadge } from "../../../verdict.js";
import { decimal, speedText } from "../words.js";
import { percent } from "./plot.js";
import { awaitAnswer, removeCard } from "./slots.js";

const EARLIER_CHECK = "An earlier version made this check: it judged speed, whatever the task, and froze no hinges.";

/** The bars are what was judged: the fitness, or the speed in a check that was stored without one. */
function bars(speeds) {
  const probes = speeds.map((probe) => ({ fitness: probe.speed, ...probe }));
  const isSpeed = probes.every(({ speed, fitness }) => fitness === null || fitness === speed);
  const scores = probes.map(({ fitness }) => fitness ?? 0);
  const [low, high] = [Math.min(0, ...scores), Math.max(0.01, ...scores)];
  const share = (length) => percent(length / (high - low));

  function score({ speed, fitness }) {
    if (fitness === null) return speed === null ? "failed" : "no fitness";
    return isSpeed ? speedText(fitness) : `fitness ${decimal(fitness)}`;
  }

  const rows = probes.map((probe, row) => {
    const { key, label, speed } = probe;
    const style = `margin-left: ${share(Math.min(scores[row], 0) - low)}; width: ${share(Math.abs(scores[row]))}`;
    return [
      html("dt", {}, label, !isSpeed && speed !== null && html("small", {}, `moves at ${speedText(speed)}`)),
      html("dd", { "data-probe": key }, html("span", {}, html("i", { style, class: scores[row] < 0 && "negative" })), score(probe)),
    ];
  });
  return html("dl", { class: "walker-bars" }, rows);
}

export function mountTrust({ slot, robot, ask }) {
  if (robot.score === null) return removeCard(slot("trust"));
  const button = slot("check");
  button.hidden = false;

  function show({ verdict, summary, speeds }) {
    button.replaceWith(verdictBadge({ verdict }));
    const isOfSpeedAlone = speeds.some((probe) => !("fitness" in probe));
    slot("trust-status").textContent = isOfSpeedAlone ? `${summary} ${EARLIER_CHECK}` : summary;
    slot("trust").replaceChildren(speeds.length ? bars(speeds) : "");
  }

  if (robot.answers.check) show(robot.answers.check);
  else button.addEventListener("click", () => awaitAnswer(slot("trust-status"), ask("check"), show));
}
