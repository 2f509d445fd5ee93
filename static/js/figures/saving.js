// A chart's Save menu. The server draws the figure again, at the width of a paper's column.

import { fetchOrExplain } from "../ask.js";
import { html, saveFile } from "../dom.js";
import { page } from "../page.js";

const WIDTHS = { 1: ["One column", "84 mm"], 2: ["Two columns", "174 mm"] };
const MARGIN_PX = 8;
const GONE = "This experiment is no longer there, or no longer shared with you.";
const FORMATS = { pdf: "PDF", svg: "SVG", png: "PNG", tex: "LaTeX" };

const styled = new Promise((onload) => {
  document.head.append(html("link", { rel: "stylesheet", href: new URL("../../css/figures.css", import.meta.url), onload }));
});

function fileName(response) {
  const [, plain, encoded] = response.headers.get("content-disposition").match(/filename(?:="(.*)"|\*=utf-8''(.*))/);
  return plain ?? decodeURIComponent(encoded);
}

/** `shown` gives or promises the figure as it is now. */
export async function addSaveMenu(element, shown) {
  const chart = element.dataset.chartName ?? element.closest("[data-chart]")?.dataset.chart ?? element.id;
  const problem = html("p", { class: "invalid", role: "alert" });

  async function save(button, suffix, columns) {
    if (button.ariaBusy) return;
    button.ariaBusy = true;
    problem.textContent = "";
    const where = { run: page.run ?? page.robot?.run, robot: page.robot?.number, chart };
    try {
      const body = JSON.stringify({ figure: await shown(), suffix, columns, ...where });
      const options = { method: "POST", headers: { "X-CSRFToken": page.csrf }, body };
      const response = await fetchOrExplain(`${page.base}figure`, options, GONE);
      saveFile(await response.blob(), fileName(response));
    } catch (error) {
      problem.textContent = error.message;
    }
    button.ariaBusy = null;
  }

  function button(text, label, suffix, columns) {
    const onclick = ({ currentTarget }) => save(currentTarget, suffix, columns);
    return html("button", { type: "button", class: "plain", "aria-label": label, onclick }, text);
  }

  const rows = Object.entries(WIDTHS).map(([columns, [name, width]]) => [
    html("span", {}, name, " ", html("small", {}, width)),
    Object.entries(FORMATS).map(([suffix, text]) => button(text, `${text}, ${name.toLowerCase()}`, suffix, Number(columns))),
  ]);
  const numbers = [html("span", {}, "Its numbers"), button("CSV", "CSV of its numbers", "csv", 1)];
  const choices = html("div", {}, rows, numbers, problem);
  // Under a narrow chart at the left, it would reach off the screen.
  const ontoggle = ({ target }) => {
    choices.style.right = `${Math.min(target.getBoundingClientRect().right - choices.offsetWidth - MARGIN_PX, 0)}px`;
  };
  const menu = html("details", { class: "save-chart", ontoggle }, html("summary", {}, "Save"), choices);
  await styled;
  (element.closest(".overflow-auto:has(> .chart)") ?? element).after(menu);
}

const closeMenus = (kept) => {
  for (const menu of document.querySelectorAll(".save-chart[open]")) menu.open = menu.contains(kept);
};
document.addEventListener("pointerdown", ({ target }) => closeMenus(target));
document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest(".save-chart")?.querySelector("summary").focus();
  closeMenus(null);
});
