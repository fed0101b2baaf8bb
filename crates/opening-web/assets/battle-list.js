// The list of the battles that pass the filters, and the one that is open.

import { drawBattle, drawVerdict, index } from "./battle.js";
import { button, counted, find, make } from "./dom.js";
import { countOutcomes, passes } from "./filters.js";
import { chosenQuery, judge, model, outcome, record } from "./view.js";

/** @typedef {import("./battle.js").Battle} Battle */

const PAGE = 50;
const list = find("div", "list");

/** @type {Battle[]} */
const battles = index.battles.map(([instance, task, a, b, winners, votes, hasAnswers], number) => {
  const models = [index.models[a], index.models[b]];
  return { number, instance, task, models, winners, votes, hasAnswers };
});
let found = battles;
let opened = 0;

/** @param {number} wanted the place in the index of the battle to open, if it passes */
export function listBattles(wanted) {
  [outcome.options[1].text, outcome.options[2].text] = model.value
    ? ["the model won", "the model lost"]
    : ["A won", "B won"];
  found = battles.filter(passes);
  const verdicts = outcome.value && found.reduce((sum, battle) => sum + countOutcomes(battle), 0);
  find("strong", "count").textContent = counted(found.length, "battle");
  find("p", "tally").textContent =
    verdicts && verdicts !== found.length
      ? `They have ${counted(verdicts, "such verdict")}, and the win rates count each.`
      : "";
  list.replaceChildren();
  const place = found.findIndex(({ number }) => number === wanted);
  openBattle(Math.max(place, 0));
}

/** The open battle's place in the index, unless it is the first found. */
export function openedBattle() {
  return opened > 0 ? found[opened].number : undefined;
}

/** The list grows as it is scrolled, so a filter draws one page however many battles pass. */
function listMore() {
  const from = list.childElementCount;
  for (const [at, battle] of found.slice(from, from + PAGE).entries()) {
    const row = button("", () => moveTo(from + at, { isStep: true }), { tabIndex: -1 });
    const [a, b] = battle.models;
    const verdict = drawVerdict(battle, battle.winners[Number(judge.value)]);
    row.append(
      make("span", {}, `${a.name} v ${b.name}`),
      make("span", {}, make("span", { className: "muted" }, `${battle.instance} · `), verdict),
    );
    list.append(row);
  }
}

/**
 * @param {number} at its place among those found
 * @param {{isStep: boolean}} how
 */
function moveTo(at, how) {
  if (!found[at]) return;
  openBattle(at);
  record(chosenQuery(openedBattle()), { ...how, section: "battles" });
}

/** @param {number} at its place among those found */
async function openBattle(at) {
  opened = at;
  while (list.childElementCount <= Math.min(at, found.length - 1)) listMore();
  // Only the open battle's row takes Tab, so one press leaves the list.
  for (const row of list.querySelectorAll("[aria-current]")) {
    Object.assign(row, { ariaCurrent: null, tabIndex: -1 });
  }
  const row = list.children[at];
  if (row instanceof HTMLElement) {
    Object.assign(row, { ariaCurrent: "true", tabIndex: 0 });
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

list.onscroll = () => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) listMore();
};
list.onkeydown = (event) => {
  const to = { ArrowUp: opened - 1, ArrowDown: opened + 1, Home: 0 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  moveTo(to, { isStep: false });
  const row = list.children[opened];
  if (row instanceof HTMLElement) row.focus({ preventScroll: true });
};
find("button", "previous").onclick = () => moveTo(opened - 1, { isStep: false });
find("button", "next").onclick = () => moveTo(opened + 1, { isStep: false });
