// Which battles pass the filters. They count as the win rates do, so a list matches its figure.

import { index, sideOf } from "./battle.js";
import { answers, dissent, instance, judge, model, opponent, outcome, rule, task } from "./view.js";

/** @typedef {import("./battle.js").Battle} Battle */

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
 * How many of the chosen judge's verdicts on a battle have the chosen outcome, under the chosen
 * tie rule. With a model chosen, "A" is a win of that model and "B" a loss, on either side.
 *
 * @param {Battle} battle
 */
export function countOutcomes({ models, winners, votes }) {
  const chosen = Number(judge.value);
  const given = votes?.filter(([by]) => by === chosen).map(([, winner]) => winner);
  const isModelOnSideB = models[1].key === model.value;
  const hasOutcome = (/** @type {string | null} */ winner) => {
    if (!winner) return false;
    const result = rule.value === "force_divided" ? sideOf(winner) || "Tie" : classOf(winner);
    if (outcome.value === "counted") return result !== "Tie" || rule.value !== "without_ties";
    const exchanged = { A: "B", B: "A" }[result] ?? result;
    return (isModelOnSideB ? exchanged : result) === outcome.value;
  };
  return (given ?? [winners[chosen]]).filter(hasOutcome).length;
}

/** @param {Battle} battle */
export function passes(battle) {
  const chosenModels = [model.value, opponent.value].filter(Boolean);
  const hasModels = chosenModels.every((key) => battle.models.some((one) => one.key === key));
  const isModelItsOwnOpponent = model.value !== "" && model.value === opponent.value;
  // A topic's id is the start of its tasks' ids.
  const isInTask = !task.value || `${battle.task}.`.startsWith(`${task.value}.`);
  return (
    hasModels &&
    !isModelItsOwnOpponent &&
    isInTask &&
    battle.instance.includes(instance.value.trim()) &&
    (!answers.value || battle.hasAnswers === (answers.value === "both")) &&
    (!outcome.value || countOutcomes(battle) > 0) &&
    (!dissent.value || hasDissent(battle))
  );
}

/** Fills the lists whose choices depend on the report. */
export function offerChoices() {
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
}
