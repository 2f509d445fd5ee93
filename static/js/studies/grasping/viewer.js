// The gripper in its four unperturbed environments.

import { html } from "../../dom.js";
import { createReach } from "./reach.js";
import { DISC_ORDER } from "./scene.js";

export function createViewer(element) {
  const grid = html("div", { class: "tiles" });
  const reach = createReach(grid);
  element.replaceChildren(html("div", { class: "gripper-viewer" }, grid), reach.player.element);
  reach.player.showIn(element);

  function show({ description }) {
    if (!grid.children.length) reach.play();
    reach.show(description, DISC_ORDER);
  }

  function dispose() {
    reach.player.dispose();
    element.replaceChildren();
  }

  return { show, dispose };
}
