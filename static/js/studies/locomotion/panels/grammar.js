// The L-system's rules. A symbol that grew modules stands for them.

import { html } from "../../../dom.js";
import { decimal, kindOf, moduleName } from "../words.js";
import { shareTabStop } from "./pointer.js";
import { removeCard } from "./slots.js";

export function mountGrammar({ slot, description: { grammar, modules }, pointer }) {
  if (!grammar.length) return removeCard(slot("grammar"));
  const growers = [];

  function chip(rule, { name, category, numbers }, position) {
    const values = Object.entries(numbers).map(([meaning, value]) => `${meaning} ${decimal(value)}`);
    const element = html(
      "span",
      { class: "walker-symbol", "data-category": category, title: [category, ...values].join(", ") },
      name,
    );
    const grown = [...modules.keys()].filter(
      (index) => modules[index].origin.rule === rule && modules[index].origin.position === position,
    );
    if (!grown.length) return element;
    element.dataset.kind = kindOf(modules[grown[0]]);
    element.role = "img";
    element.ariaLabel = `${name}, which grew ${grown.map((index) => moduleName(modules[index], index)).join(", ")}`;
    if (grown.length > 1) element.append(html("small", {}, `×${grown.length}`));
    growers.push(element);
    return pointer.link(element, grown);
  }

  for (const { name, symbols } of grammar) {
    const chips = symbols.map((symbol, position) => chip(name, symbol, position));
    slot("grammar").append(html("dt", {}, `${name} →`), html("dd", {}, chips));
  }
  shareTabStop(growers);
}
