// The viewer of a study that brings none: its picture of the robot.

import { html } from "../../dom.js";

export function createViewer(element) {
  const frame = html("div", { class: "picture plain-viewer" });
  element.replaceChildren(frame);
  return {
    show({ picture }) {
      frame.innerHTML = picture; // a study's picture holds no text of a user's
    },
    dispose: () => element.replaceChildren(),
  };
}
