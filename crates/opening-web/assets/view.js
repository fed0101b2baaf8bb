// What the report shows is held by its address, so that it survives a reload, Back and sending.

import { find } from "./dom.js";

export const [judge, rule, model, opponent, outcome, task, dissent, answers] = [
  "judge",
  "rule",
  "model",
  "opponent",
  "outcome",
  "task",
  "dissent",
  "answers",
].map((id) => find("select", id));
export const instance = find("input", "instance");
const lists = [judge, rule, model, opponent, outcome, task, dissent, answers];

/**
 * The query that holds the present choices, without those that are the default.
 *
 * @param {number} [battle] the open battle's place in the index, unless it is the first found
 */
export function chosenQuery(battle) {
  const query = new URLSearchParams();
  for (const list of lists) if (list.selectedIndex > 0) query.set(list.id, list.value);
  if (instance.value) query.set(instance.id, instance.value);
  if (battle !== undefined) query.set("battle", String(battle));
  return query;
}

/**
 * Sets every choice from a query. One that this report does not offer is the default.
 *
 * @param {URLSearchParams} query
 */
export function choose(query) {
  for (const list of lists) {
    const place = [...list.options].findIndex(({ value }) => value === query.get(list.id));
    list.selectedIndex = Math.max(place, 0);
  }
  instance.value = query.get(instance.id) ?? "";
  for (const view of document.querySelectorAll("div[data-judge]")) {
    const forRule = view.getAttribute("data-rule") ?? rule.value;
    const isChosen = view.getAttribute("data-judge") === judge.value && forRule === rule.value;
    view.toggleAttribute("hidden", !isChosen);
  }
}

/**
 * @param {URLSearchParams} query
 * @param {{isStep: boolean, section?: string}} how A step is one that Back undoes.
 */
export function record(query, { isStep, section }) {
  const address = new URL(location.href);
  address.search = query.toString();
  address.hash = section ?? address.hash;
  if (address.href !== location.href)
    history[isStep ? "pushState" : "replaceState"](null, "", address);
}
