// The design's name and address, and the File menu.

import { html } from "../dom.js";
import { page } from "../page.js";
import { onDrop, onPick, readRobot } from "./dropping.js";

const FORKED = "This design was changed or deleted elsewhere, so your work goes on in a design of its own.";

const element = (id) => document.getElementById(id);

function note(texts, tone = "warning") {
  element("notes").replaceChildren(...texts.map((text) => html("p", { class: `notice ${tone}` }, text)));
}

export function mountFiling(session) {
  const [name, menu] = [element("name"), element("file-menu")];

  function show() {
    const { design } = session;
    if (document.activeElement !== name) name.value = design.name;
    document.title = `${design.name} · Design a robot · Evosite`;
    element("save").hidden = Boolean(design.id);
    element("saved").hidden = !design.id;
    for (const item of menu.querySelectorAll("[data-if-saved]")) item.hidden = !design.id;
    if (!design.id) return;
    element("copy").search = `copy=${design.id}`;
    element("delete").href = `${design.url}delete/`;
    if (location.pathname !== design.url) history.replaceState(null, "", design.url);
  }

  async function open(file) {
    try {
      const robot = await readRobot(page.base, file);
      await session.open(robot);
      note(robot.notes);
    } catch (error) {
      note([error.message], "error");
    }
    scrollTo({ top: 0 });
  }

  async function download() {
    html("a", { href: `${(await session.saved()).url}robot.json`, download: true }).click();
  }

  name.addEventListener("change", () => {
    const typed = name.value;
    session.inTurn(() => session.change({ name: typed }));
  });
  name.addEventListener("keydown", ({ key }) => key === "Enter" && name.blur());
  element("save").addEventListener("click", () => session.inTurn(() => session.saved()));
  element("download").addEventListener("click", () => session.inTurn(download));
  element("upload").addEventListener("click", () => element("picker").click());
  menu.querySelector("ul").addEventListener("click", () => menu.removeAttribute("open"));
  onPick(element("picker"), (file) => session.inTurn(() => open(file)));
  onDrop((file) => session.inTurn(() => open(file)));
  session.addEventListener("change", show);
  session.addEventListener("fork", () => note([FORKED]));
  addEventListener("beforeunload", (event) => session.isBusy && event.preventDefault());
  note(page.notes);
  show();
}
