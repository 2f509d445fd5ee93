// The trust check's verdict on a robot.

import { html } from "./dom.js";

export const verdictBadge = ({ verdict, summary }) =>
  html("span", { class: "badge", "data-verdict": verdict, title: summary }, verdict);
