// Keeps the cost of a transfer test true to what is ticked and typed.

import { reportConnection } from "../page.js";
import { pause } from "../pause.js";
import { fetchPage, swapRegions } from "../regions.js";

const TYPING_MS = 250;

const form = document.getElementById("transfer-form");
const start = form.querySelector("button");
let edits = 0;

async function showCost() {
  const edit = ++edits;
  start.disabled = true; // nothing starts at a cost that has not been shown
  await pause(TYPING_MS);
  if (edit !== edits) return;
  const query = new URLSearchParams(new FormData(form));
  query.delete("csrfmiddlewaretoken");
  try {
    const fetched = await fetchPage(`?${query}`);
    if (edit !== edits) return;
    swapRegions(fetched);
    start.disabled = fetched.querySelector("#transfer-form button").disabled;
    history.replaceState(null, "", `?${query}`);
    reportConnection();
  } catch (error) {
    reportConnection(error.message);
    setTimeout(() => edit === edits && showCost(), 2000);
  }
}

form.addEventListener("input", showCost);
// On a slow connection, typing can come before this script.
const isEdited = (input) => input.value !== input.defaultValue || input.checked !== input.defaultChecked;
if ([...form.querySelectorAll("input")].some(isEdited)) showCost();
