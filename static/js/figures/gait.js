// The page draws a walk's charts itself, in step with the viewer. The server has them as figures.

import { fetchJson } from "../ask.js";
import { page, robotUrl } from "../page.js";
import { addSaveMenu } from "./saving.js";

/** `sections` are by the name of their chart. */
export function offerSaving(sections) {
  for (const [chart, section] of Object.entries(sections)) {
    const url = new URL(robotUrl(page.robot, "filmstrip"), location);
    url.searchParams.set("chart", chart);
    if (section.querySelector("svg")) addSaveMenu(section.lastElementChild, () => fetchJson(url));
  }
}
