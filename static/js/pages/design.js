import { mountFiling } from "../design/filing.js";
import { mountSequels } from "../design/sequels.js";
import { Session } from "../design/session.js";
import { mountTrial } from "../design/trial.js";
import { mountEditor } from "../design/walker/editor.js";

const said = document.getElementById("said");

function say(text, isError = false) {
  said.textContent = text;
  said.classList.toggle("invalid", isError);
}

const session = new Session();
const trial = mountTrial(session, say);
mountEditor(session, { say, trial });
mountFiling(session);
mountSequels(session, (kind, document) =>
  session.inTurn(async () => {
    await session.change(kind === "learn" ? { edit: { action: "gait", source: document } } : { document });
    await trial.start();
  }),
);

session.addEventListener("refusal", ({ detail }) => {
  say(detail.message, true);
  said.scrollIntoView({ block: "nearest" });
});
session.addEventListener("busy", () => document.querySelector(".design").toggleAttribute("data-busy", session.isBusy));
