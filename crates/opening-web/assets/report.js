// Ties the report's choices, its address and its links together.

import { listBattles, openedBattle } from "./battle-list.js";
import { find } from "./dom.js";
import { offerChoices } from "./filters.js";
import { makeInteractive } from "./heat-map.js";
import { choose, chosenQuery, instance, judge, record, rule } from "./view.js";

/** @param {URLSearchParams} query */
function show(query) {
  choose(query);
  listBattles(Number(query.get("battle") ?? -1));
}

/** @param {Event} event */
function showChoices({ target }) {
  // Another judge or rule keeps the open battle, and another filter starts its list afresh.
  show(chosenQuery(target === judge || target === rule ? openedBattle() : undefined));
  record(chosenQuery(openedBattle()), { isStep: target !== instance });
}

/** @param {Record<string, string>} filters */
function goToBattles(filters) {
  show(new URLSearchParams({ ...filters, judge: judge.value, rule: rule.value }));
  record(chosenQuery(), { isStep: true, section: "battles" });
  find("section", "battles").scrollIntoView();
  const row = document.querySelector("#list [aria-current]");
  if (row instanceof HTMLElement) row.focus({ preventScroll: true });
}

const filters = find("form", "filters");
filters.onsubmit = (event) => event.preventDefault();
for (const choices of [filters, judge, rule]) choices.oninput = showChoices;
for (const map of document.querySelectorAll("svg")) {
  if (map.querySelector("g[data-model]")) makeInteractive(map, goToBattles);
}
for (const link of document.querySelectorAll("a")) {
  if (!link.getAttribute("href")?.startsWith("?")) continue;
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goToBattles(Object.fromEntries(new URLSearchParams(link.search)));
  };
}
window.onpopstate = () => {
  const query = new URLSearchParams(location.search);
  // Closing a zoom goes back too, and changes no choice.
  if (String(query) !== String(chosenQuery(openedBattle()))) show(query);
};

offerChoices();
show(new URLSearchParams(location.search));
