// "Try it": a worker's replay of the design, in the bench's place.

import { answerTo, post } from "../ask.js";
import { html } from "../dom.js";
import { page } from "../page.js";
import { createViewer } from "../studies/locomotion/viewer.js";
import { speedText } from "../studies/locomotion/words.js";

/** `say(text, isError)` tells the user. */
export function mountTrial(session, say) {
  const [button, stage, bench, gait] = ["try", "trial", "bench", "gait"].map((id) => document.getElementById(id));
  let viewer;
  let awaited;

  function setPlaying(isPlaying) {
    const hadFocus = (isPlaying ? bench : stage).contains(document.activeElement);
    if (awaited) say("");
    awaited = button.ariaBusy = null;
    stage.hidden = !isPlaying;
    bench.hidden = isPlaying;
    button.textContent = isPlaying ? "Back to building" : "Try it";
    if (hadFocus) button.focus({ preventScroll: true });
  }

  function play(replay) {
    setPlaying(true);
    viewer ??= createViewer(stage.firstElementChild);
    viewer.show({ answers: { replay } });
    stage.scrollIntoView({ block: "nearest" });
    if (replay.speed == null) say(`It has no speed: ${replay.note}.`, true);
    else say(`Speed: ${speedText(replay.speed)} (${session.design.view.trial})`);
  }

  /** Only the asking takes a turn, so an edit need not wait for the answer. It makes that answer moot. */
  async function start() {
    if (awaited) return;
    const answer = answerTo(await post(`${page.base}try`, { document: session.design.document }));
    awaited = answer;
    button.ariaBusy = true;
    say("Simulating…");
    answer.then(
      (replay) => answer === awaited && play(replay),
      (error) => {
        if (answer !== awaited) return;
        setPlaying(false);
        say(error.message, true);
      },
    );
  }

  const toggle = () => session.inTurn(() => (stage.hidden ? start() : setPlaying(false)));

  function showGait() {
    const { has_gait, obstacle } = session.design.view;
    const onclick = () => {
      button.focus(); // this one is about to go
      session.inTurn(() => session.change({ edit: { action: "gait" } }));
    };
    const forget = html("button", { type: "button", class: "plain", onclick }, "Forget it");
    button.ariaDisabled = Boolean(obstacle);
    if (obstacle) gait.replaceChildren(obstacle);
    else if (has_gait) gait.replaceChildren("It has a gait of its own. ", forget);
    else gait.replaceChildren("It has no gait yet, so it makes do with a simple one.");
  }

  button.addEventListener("click", ({ detail }) => detail > 1 || toggle());
  session.addEventListener("change", ({ detail }) => {
    if (detail.isChanged) setPlaying(false);
    showGait();
  });
  showGait();
  return { start, toggle, stop: () => setPlaying(false) };
}
