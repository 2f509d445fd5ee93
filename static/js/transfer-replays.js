// One champion of a transfer test, as it evolved and as it was tested. A replay is made when it is first opened.

import { askAt } from "./ask.js";
import { html } from "./dom.js";
import { page } from "./page.js";

const AS_EVOLVED = { index: 0, title: "As evolved" };

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1).replace(/\.?$/, ".")}`;

/** Returns `show(entry, trials)`. Without a `root`, the study has nothing to play replays with. */
export function createReplays(root) {
  if (!root) return () => {};
  const variants = html("div", { class: "transfer-variants" });
  const placeholder = html("p", { class: "placeholder" });
  const stage = html("div", { hidden: true });
  root.append(variants, placeholder, stage);
  let pair;
  let wanted;

  async function openPair() {
    const { createPair } = await import(`${page.scripts}pair.js`);
    const made = createPair();
    stage.append(made.element);
    return made;
  }

  function say(...content) {
    stage.hidden = true;
    placeholder.hidden = false;
    placeholder.replaceChildren(...content);
  }

  async function play(entry, trial) {
    wanted = trial;
    for (const button of variants.children) button.ariaPressed = button.trial === trial;
    if (trial.index === null) return say(html("span", {}, `No trial: ${trial.note}.`));
    say(html("span", { "aria-busy": "true" }, "Simulating…"));
    const side = async ({ index, title }) => [title, await askAt(page.replays, "replay", { entry, trial: index })];
    try {
      pair ??= openPair();
      const [ready, ...sides] = await Promise.all([pair, side(AS_EVOLVED), side(trial)]);
      if (wanted !== trial) return;
      placeholder.hidden = true;
      stage.hidden = false;
      ready.show(...sides);
    } catch (error) {
      const again = html("button", { type: "button", class: "quiet", onclick: () => play(entry, trial) }, "Try again");
      const cause = html("span", { class: "invalid" }, sentence(error.message));
      if (wanted === trial) say(html("span", { class: "row", role: "alert" }, cause, again));
    }
  }

  return (entry, trials) => {
    const buttons = trials.map((trial) => {
      const label = [sentence(trial.variant || trial.title).slice(0, -1), " ", html("strong", {}, trial.value)];
      return Object.assign(html("button", { type: "button", class: "quiet", onclick: () => play(entry, trial) }, label), { trial });
    });
    variants.replaceChildren(...buttons);
    variants.hidden = trials.length < 2;
    play(entry, trials[0]);
  };
}
