// The panels of a study that brings none: its description of the robot.

import { outline } from "../../outline.js";

export function mountPanels(root, { description }) {
  root.querySelector("[data-slot=description]").replaceChildren(outline(description, "Description"));
}
