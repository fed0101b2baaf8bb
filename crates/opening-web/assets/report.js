// The report's choice of judge and tie rule, and the filters of its battle browser.

import { drawBattle, drawVerdict, index, sideOf } from "./battle.js";
import { button, counted, find, make } from "./dom.js";

/** @typedef {import("./battle.js").Battle} Battle */

const PAGE = 50;
const [judge, rule, model, opponent, outcome, task, dissent] = [
  "judge",
  "rule",
  "model",
  "opponent",
  "outcome",
  "task",
  "dissent",
].map((id) => find("select", id));
const instance = find("input", "instance");
const list = find("div", "list");

/** @type {Battle[]} */
const battles = index.battles.map(([instance, task, a, b, winners], number) => {
  return { number, instance, task, models: [index.models[a], index.models[b]], winners };
});
let found = battles;
let opened = 0;

/** @param {string} winner */
function classOf(winner) {
  return winner.startsWith("Tie") ? "Tie" : winner;
}

/** @param {Battle} battle */
function hasDissent({ winners }) {
  const given = winners.filter((winner) => winner !== null);
  if (dissent.value === "opposed") return new Set(given.map(sideOf).filter(Boolean)).size > 1;
  const differ = new Set(given.map(classOf)).size > 1;
  return dissent.value === "differ" ? differ : !differ && given.length > 1;
}

/**
 * With a model chosen, "A" is a win of that model and "B" a loss, whichever side it was on.
 *
 * @param {Battle} battle
 */
function hasOutcome({ models, winners }) {
  const result = classOf(winners[Number(judge.value)] ?? "");
  const isTurned = models[1].key === model.value && ["A", "B"].includes(result);
  return (isTurned ? { A: "B", B: "A" }[result] : result) === outcome.value;
}

/** @param {Battle} battle */
function passes(battle) {
  return (
    [model.value, opponent.value].every(
      (key) => !key || battle.models.some((m) => m.key === key),
    ) &&
    (!model.value || model.value !== opponent.value) &&
    (!task.value || `${battle.task}.`.startsWith(`${task.value}.`)) &&
    battle.instance.includes(instance.value.trim()) &&
    (!outcome.value || hasOutcome(battle)) &&
    (!dissent.value || hasDissent(battle))
  );
}

function filter() {
  [outcome.options[1].text, outcome.options[2].text] = model.value
    ? ["the model won", "the model lost"]
    : ["A won", "B won"];
  found = battles.filter(passes);
  find("strong", "count").textContent = counted(found.length, "battle");
  list.replaceChildren();
  listMore();
  openBattle(0);
}

/** The list grows as it is scrolled, so a filter draws one page however many battles pass. */
function listMore() {
  const from = list.childElementCount;
  for (const [at, battle] of found.slice(from, from + PAGE).entries()) {
    const row = button("", () => openBattle(from + at));
    const [a, b] = battle.models;
    const verdict = drawVerdict(battle, battle.winners[Number(judge.value)]);
    row.append(
      make("span", {}, `${a.name} v ${b.name}`),
      make("span", {}, make("span", { className: "muted" }, `${battle.instance} · `), verdict),
    );
    list.append(row);
  }
}

/** @param {number} at its place among those found */
async function openBattle(at) {
  opened = at;
  if (at >= list.childElementCount) listMore();
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = list.children[at];
  if (row instanceof HTMLElement) {
    row.ariaCurrent = "true";
    const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, lowest));
  }
  find("button", "previous").disabled = at === 0;
  find("button", "next").disabled = at + 1 >= found.length;

  const battle = found[at];
  /** @param {string} text */
  const notice = (text) => [make("p", { className: "absent" }, text)];
  const parts = battle
    ? await drawBattle(battle).catch((error) => notice(error.message))
    : notice("No battle passes these filters.");
  // Another may have been opened while this one loaded.
  if (battle === found[opened]) find("div", "battle").replaceChildren(...parts);
}

function showChosenViews() {
  for (const view of document.querySelectorAll("div[data-judge]")) {
    const forRule = view.getAttribute("data-rule") ?? rule.value;
    const isChosen = view.getAttribute("data-judge") === judge.value && forRule === rule.value;
    view.toggleAttribute("hidden", !isChosen);
  }
}

for (const select of [model, opponent]) {
  select.append(...index.models.map(({ key, name }) => new Option(name, key)));
}
for (const [at, { id, name, topic, topicName }] of index.tasks.entries()) {
  if (index.categories) {
    task.append(new Option(name ?? id, id));
    continue;
  }
  if (topic !== index.tasks[at - 1]?.topic) {
    task.append(new Option(`${topic}. ${topicName ?? "(the whole topic)"}`, String(topic)));
  }
  task.append(new Option(`\u2003${id} ${name ?? ""}`, id));
}
dissent.disabled = index.judges.length < 2;

const filters = find("form", "filters");
filters.oninput = filter;
filters.onsubmit = (event) => event.preventDefault();
rule.onchange = showChosenViews;
judge.onchange = () => {
  showChosenViews();
  filter();
};
list.onscroll = () => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) listMore();
};
find("button", "previous").onclick = () => openBattle(opened - 1);
find("button", "next").onclick = () => openBattle(opened + 1);
find("section", "leaderboard").onclick = ({ target }) => {
  const cell = target instanceof Element && target.closest("g[data-model]");
  if (!cell) return;
  filters.reset();
  model.value = cell.getAttribute("data-model") ?? "";
  opponent.value = cell.getAttribute("data-opponent") ?? "";
  filter();
  find("section", "battles").scrollIntoView();
};
// Going back to the page restores the choices after this script has run.
window.onpageshow = () => {
  showChosenViews();
  filter();
};
