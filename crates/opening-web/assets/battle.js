// One battle of the report: its verdicts, its input and both answers.

import { make } from "./dom.js";
import { drawSteps } from "./steps.js";

/**
 * @typedef {import("./steps.js").Shown} Shown
 * @typedef {object} Index
 * @property {string[]} judges
 * @property {{key: string, name: string}[]} models
 * @property {{id: string, name: string | null, topic: number, topicName: string | null}[]} tasks
 * @property {boolean} categories Whether the tasks go by name alone.
 * @property {Record<string, [string, boolean]>} signals What each means, and if more is better.
 * @property {number} chunkSize
 * @property {[string, string | null, number, number, (string | null)[], Votes, boolean][]} battles
 *
 * @typedef {[number, string][] | null} Votes Each judge and winner, where a judge gave several.
 *
 * @typedef {object} Battle
 * @property {number} number its place in the index
 * @property {string} instance
 * @property {string | null} task
 * @property {{key: string, name: string}[]} models on sides A and B
 * @property {(string | null)[]} winners by judge
 * @property {Votes} votes
 * @property {boolean} hasAnswers
 *
 * @typedef {Record<"A" | "B", Record<string, number>>} Signals
 * @typedef {object} Opinion
 * @property {number} source
 * @property {boolean} swapped
 * @property {string | null} by
 * @property {string} winner
 * @property {Record<string, number> | null} probabilities
 * @property {Signals | null} explanation
 * @property {string | null} reason
 * @property {string[]} notes
 *
 * @typedef {[string | null, Record<string, {Score: number, Justification: string}>]} Scored
 * @typedef {Shown & {scores?: Scored[]}} Part
 * @typedef {{parts: Part[], battles: {parts: number[], opinions: Opinion[]}[]}} Chunk
 */

/** What the scripts under `battles/` have left, by their names. */
const data = /** @type {Record<string, unknown>} */ (Reflect.get(window, "reportData"));
export const index = /** @type {Index} */ (data.index);

/**
 * @param {number} number
 * @returns {Promise<Chunk>}
 */
async function loadChunk(number) {
  if (!data[number]) {
    const src = `battles/${number}.js`;
    await new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`The report's folder has lost ${src}.`));
      document.head.append(make("script", { src, onload, onerror }));
    });
  }
  return /** @type {Chunk} */ (data[number]);
}

/**
 * The side that won or that a tie leans to: "A", "B" or "".
 *
 * @param {string} winner
 */
export function sideOf(winner) {
  return winner.replace(/^Tie|[()]/g, "");
}

/**
 * @param {Battle} battle
 * @param {string | null} winner
 */
export function drawVerdict({ models }, winner) {
  if (!winner) return make("span", { className: "muted" }, "no verdict");
  const side = sideOf(winner);
  const name = models[side === "A" ? 0 : 1].name;
  const text = winner === side ? `${name} wins` : side ? `tie, leaning to ${name}` : "tie";
  return make("span", { className: side ? `verdict side-${side.toLowerCase()}` : "muted" }, text);
}

/**
 * @param {Battle} battle
 * @param {Opinion} opinion
 */
function drawOpinion(battle, opinion) {
  const { source, swapped, by, winner, probabilities, explanation, reason, notes } = opinion;
  const judge = index.judges[source];
  const who = make("strong", {}, by && by !== judge ? `${judge}, ${by}` : judge);
  const line = make("p", {}, who, ": ", drawVerdict(battle, winner));
  const item = make("div", { className: "opinion" }, line);
  if (reason) {
    if (swapped) item.append(make("p", { className: "absent" }, "It saw A and B exchanged:"));
    item.append(make("blockquote", { dir: "auto" }, reason));
  } else {
    line.append(make("span", { className: "absent" }, " (no reason was given)"));
  }
  item.append(...notes.map((note) => make("p", { className: "absent" }, note)));
  const numbers = make("details", {}, make("summary", {}, "The numbers"));
  if (probabilities) {
    const chances = Object.entries(probabilities).map(([k, p]) => `${k} ${Math.round(100 * p)}%`);
    numbers.append(make("p", {}, `The judge's probabilities: ${chances.join(", ")}`));
  }
  if (explanation) numbers.append(drawSignals(battle, explanation));
  if (probabilities || explanation) item.append(numbers);
  return item;
}

/**
 * @param {Battle} battle
 * @param {Signals} signals
 */
function drawSignals({ models }, { A, B }) {
  const known = new Map(Object.entries(index.signals));
  const given = Object.keys({ ...A, ...B });
  const names = new Set([...known.keys()].filter((name) => given.includes(name)).concat(given));
  /**
   * @param {"th" | "td"} tag
   * @param {string[]} texts
   */
  const row = (tag, texts) =>
    make("tr", {}, ...texts.map((text, at) => make(tag, { className: at ? "number" : "" }, text)));
  const heading = row("th", ["measured", "better", `A: ${models[0].name}`, `B: ${models[1].name}`]);
  const rows = [...names].map((name) => {
    const [meaning, isMerit] = known.get(name) ?? [name.replaceAll("_", " ")];
    const better = isMerit === undefined ? "" : isMerit ? "higher" : "lower";
    return row("td", [meaning, better, ...[A, B].map((side) => side[name]?.toFixed(2) ?? "–")]);
  });
  return make("div", { className: "scroll" }, make("table", {}, heading, ...rows));
}

/** @param {Scored} scored */
function drawScores([scorer, scores]) {
  const entries = Object.entries(scores).flatMap(([criterion, { Score, Justification }]) => [
    make("dt", {}, `${criterion}: ${Number(Score.toFixed(2))}`),
    make("dd", { dir: "auto" }, Justification),
  ]);
  const summary = make("summary", {}, scorer ? `Its scores, by ${scorer}` : "Its scores");
  return make("details", {}, summary, make("dl", {}, ...entries));
}

/** @param {Battle} battle */
export async function drawBattle(battle) {
  const chunk = await loadChunk(Math.floor(battle.number / index.chunkSize));
  const { parts, opinions } = chunk.battles[battle.number % index.chunkSize];
  /**
   * @param {number} part
   * @param {string} title
   * @param {string} className
   */
  const card = (part, title, className) => {
    const shown = chunk.parts[parts[part]];
    const scores = (shown.scores ?? []).map(drawScores);
    return make("section", { className }, make("h3", {}, title), ...scores, drawSteps(shown));
  };
  const task = index.tasks.find(({ id }) => id === battle.task)?.name;
  return [
    card(0, `Input ${battle.instance}${task ? ` · ${task}` : ""}`, "card"),
    make("div", { className: "card" }, ...opinions.map((one) => drawOpinion(battle, one))),
    make(
      "div",
      { className: "sides" },
      card(1, `A: ${battle.models[0].name}`, "card side-a"),
      card(2, `B: ${battle.models[1].name}`, "card side-b"),
    ),
  ];
}
