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
 * @property {number} chunkSize
 * @property {[string, string | null, number, number, (string | null)[]][]} battles
 *
 * @typedef {object} Battle
 * @property {number} number its place in the index
 * @property {string} instance
 * @property {string | null} task
 * @property {{key: string, name: string}[]} models on sides A and B
 * @property {(string | null)[]} winners by judge
 *
 * @typedef {Record<"A" | "B", Record<string, number>>} Signals
 * @typedef {object} Opinion
 * @property {number} source
 * @property {boolean} swapped
 * @property {string | null} by
 * @property {string} winner
 * @property {Record<string, number> | null} probabilities
 * @property {string | Signals | null} explanation
 * @property {string | null} reason
 * @property {string[]} notes
 *
 * @typedef {{parts: Shown[], battles: {parts: number[], opinions: Opinion[]}[]}} Chunk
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
  if (probabilities) {
    const chances = Object.entries(probabilities).map(([k, p]) => `${k} ${Math.round(100 * p)}%`);
    line.append(make("span", { className: "muted" }, ` (${chances.join(", ")})`));
  }
  const item = make("div", { className: "opinion" }, line);
  const words = typeof explanation === "string" ? explanation : reason;
  if (words) {
    if (swapped) item.append(make("p", { className: "absent" }, "It saw A and B exchanged:"));
    item.append(make("blockquote", { dir: "auto" }, words));
  }
  if (explanation && typeof explanation !== "string") {
    item.append(drawSignals(battle, explanation));
  }
  item.append(...notes.map((note) => make("p", { className: "absent" }, note)));
  return item;
}

/**
 * @param {Battle} battle
 * @param {Signals} signals
 */
function drawSignals({ models }, { A, B }) {
  const names = Object.keys({ ...A, ...B });
  /**
   * @param {"th" | "td"} tag
   * @param {string[]} texts
   */
  const row = (tag, texts) =>
    make("tr", {}, ...texts.map((text, at) => make(tag, { className: at ? "number" : "" }, text)));
  const heading = row("th", ["signal", ...names.map((name) => name.replaceAll("_", " "))]);
  const rows = [A, B].map((side, at) =>
    row("td", [models[at].name, ...names.map((name) => side[name]?.toFixed(2) ?? "–")]),
  );
  return make("div", { className: "scroll" }, make("table", {}, heading, ...rows));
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
  const card = (part, title, className) =>
    make("section", { className }, make("h3", {}, title), drawSteps(chunk.parts[parts[part]]));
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
