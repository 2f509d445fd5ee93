// A file that is dropped on the New experiment form. A robot shows its body, and fills in its settings.

import { post } from "../ask.js";
import { html } from "../dom.js";
import { onDrop, onPick, readRobot } from "./dropping.js";

const form = document.getElementById("definition");
const place = document.getElementById("dropped");
const { base } = place.dataset;
const csrf = form.elements.csrfmiddlewaretoken.value;

function show(...children) {
  place.replaceChildren(...children);
  place.scrollIntoView({ block: "nearest" });
}

const showError = ({ message }) => show(html("p", { class: "notice error" }, message));

/** Says whether this form's study has those settings. */
function fillIn(settings) {
  const controls = Object.entries(settings).map(([key, value]) => [form.elements[`settings.${key}`], value]);
  if (!controls.every(([control]) => control)) return false;
  for (const [control, value] of controls) control.value = value;
  for (const [control] of controls) control.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
}

function use({ settings, warning }) {
  if (warning) return "The form is as it was.";
  if (!fillIn(settings)) return "To use it, choose a preset of walking robots first.";
  return settings.body === "file" ? "It is now this experiment’s fixed body." : "Evolution now starts from it.";
}

function card(robot) {
  const { name, document, picture, summary, warning, notes } = robot;
  async function edit({ target }) {
    target.disabled = true;
    await post(`${base}change`, { name, document }, csrf).then(({ url }) => location.assign(url), showError);
    target.disabled = false;
  }
  const frame = html("div", { class: "picture" });
  frame.innerHTML = picture; // ours, with no text of a user's
  const words = html(
    "div",
    {},
    html("h2", {}, name),
    html("p", { class: "muted" }, summary),
    html("p", {}, [warning, ...notes, use(robot)].filter(Boolean).join(" ")),
    html("button", { type: "button", class: "quiet", onclick: edit }, "Edit this body"),
  );
  return html("article", { class: "design-dropped" }, frame, words);
}

function take(file) {
  const takes = ({ accept }) => accept.split(",").some((ending) => file.name.toLowerCase().endsWith(ending));
  const picker = [...document.querySelectorAll("[data-submits]")].find(takes);
  if (!picker) return readRobot(base, file, csrf).then((robot) => show(card(robot)), showError);
  const files = new DataTransfer();
  files.items.add(file);
  picker.files = files.files;
  picker.dispatchEvent(new Event("change"));
}

onDrop(take);
onPick(document.getElementById("robot-picker"), take);
