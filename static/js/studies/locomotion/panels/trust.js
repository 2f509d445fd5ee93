// The trust check: the same gait under other simulations.

import { html } from "../../../dom.js";
import { speedText } from "../words.js";
import { percent } from "./plot.js";
import { awaitAnswer, removeCard } from "./slots.js";

function bars(speeds) {
  const fastest = Math.max(0.01, ...speeds.map(({ speed }) => speed ?? 0));
  const rows = speeds.map(({ key, label, speed }) => [
    html("dt", {}, label),
    html(
      "dd",
      { "data-probe": key },
      html("span", {}, html("i", { style: `width: ${percent((speed ?? 0) / fastest)}` })),
      speed === null ? "failed" : speedText(speed),
    ),
  ]);
  return html("dl", { class: "walker-bars" }, rows);
}

export function mountTrust({ slot, robot, ask }) {
  if (robot.score === null) return removeCard(slot("trust"));
  const button = slot("check");
  button.hidden = false;

  function show({ verdict, summary, speeds }) {
    button.replaceWith(html("span", { class: "badge", "data-verdict": verdict }, verdict));
    slot("trust-status").textContent = summary;
    slot("trust").replaceChildren(speeds.length ? bars(speeds) : "");
  }

  if (robot.answers.check) show(robot.answers.check);
  else button.addEventListener("click", () => awaitAnswer(slot("trust-status"), ask("check"), show));
}
