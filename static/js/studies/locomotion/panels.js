// The cards of a walker's page. templates/studies/locomotion/panels.html holds their frames.

import { html } from "../../dom.js";
import { mountBody } from "./panels/body.js";
import { mountBrain } from "./panels/brain.js";
import { mountCpg } from "./panels/cpg.js";
import { mountCppns } from "./panels/cppn.js";
import { mountGenome } from "./panels/genome.js";
import { mountGrammar } from "./panels/grammar.js";
import { mountLearning } from "./panels/learning.js";
import { createPointer } from "./panels/pointer.js";
import { mountSaving } from "./panels/saving.js";
import { mountTree } from "./panels/tree.js";
import { mountTrust } from "./panels/trust.js";
import { mountWalk } from "./panels/walk.js";
import { mountWhatIf } from "./panels/what-if.js";

export function mountPanels(root, robot, { viewer, ask }) {
  const { description } = robot;
  const pointer = createPointer(root);
  pointer.follow((modules) => viewer.screen.light(modules));
  viewer.screen.onPoint((module) => pointer.point(module === undefined ? [] : [module]));

  // Asked for once, by the first card that needs it; and again only if that failed.
  let asked = robot.answers.replay && Promise.resolve(robot.answers.replay);
  function replay() {
    asked ??= ask("replay").catch((error) => {
      asked = null;
      throw error;
    });
    return asked;
  }

  const slot = (name) => root.querySelector(`[data-slot="${name}"]`);
  slot("notes").append(...description.notes.map((note) => html("p", { class: "notice warning" }, note)));
  for (const mount of [
    mountWalk,
    mountSaving,
    mountBody,
    mountGrammar,
    mountTree,
    mountCppns,
    mountGenome,
    mountBrain,
    mountCpg,
    mountTrust,
    mountLearning,
    mountWhatIf,
  ]) {
    mount({ slot, robot, description, viewer, pointer, ask, replay });
  }
}
