// Saving and renaming, with the questions that they raise.

import { tell } from "./actions.js";
import { call, Refusal } from "./api.js";
import { ask } from "./ask.js";
import { make } from "./dom.js";
import {
  adopt,
  draft,
  fetchInstance,
  LEVELS,
  names,
  show,
  stored,
  uploadsEnded,
} from "./open-instance.js";
import { imageAddress } from "./step-view.js";
import { drawSteps } from "./steps.js";

/**
 * @typedef {import("./open-instance.js").Saved} Saved
 * @typedef {"topic" | "task"} Level
 */

/** @returns {Promise<boolean>} whether the draft was saved */
export async function save() {
  await uploadsEnded();
  for (const level of LEVELS) if (!(await settleSpelling(level))) return false;
  return saveOver(stored?.version ?? null);
}

/**
 * Names that differ only in capitals or spacing are one, so a save alone would drop such a change.
 *
 * @param {Level} level
 */
async function settleSpelling(level) {
  const [before, now] = [stored?.draft[level], names[level].value.trim()];
  /** @param {string} name */
  const plain = (name) => name.trim().toLowerCase().replace(/\s+/g, " ");
  if (before === undefined || before.trim() === now || plain(before) !== plain(now)) return true;
  const choice = await ask(
    `Rename the ${level}?`,
    [`“${before}” becomes “${now}” in all its instances.`],
    ["Keep editing", "Keep the old name", "Rename"],
  );
  if (choice === "Rename") await rename(level, now);
  return choice !== "Keep editing";
}

/**
 * @param {Level} level
 * @param {string} name
 */
export async function rename(level, name) {
  /** @type {Saved} */
  const renamed = await call("POST", "names", { base: stored?.version, level, name });
  names[level].value = renamed.draft[level];
  adopt(renamed);
  tell(`The ${level} is now “${renamed.draft[level]}” in all its instances.`);
}

/**
 * @param {import("./open-instance.js").Version | null} base
 * @param {string[]} accepted_warnings
 * @returns {Promise<boolean>}
 */
async function saveOver(base, accepted_warnings = []) {
  const sent = draft();
  /** @type {{saved: Saved} | {warnings: string[]}} */
  let outcome;
  try {
    outcome = await call("POST", "instances", { base, draft: sent, accepted_warnings });
  } catch (error) {
    if (!(error instanceof Refusal && base)) throw error;
    if (error.status === 409) return resolveConflict(base.id);
    if (error.status !== 404) throw error;
    const title = `Someone else has moved or deleted ${base.id}`;
    const choice = await ask(title, [], ["Keep editing", "Save as new"]);
    return choice === "Save as new" && saveOver(null);
  }
  if ("warnings" in outcome) {
    const choice = await ask("Is this meant?", outcome.warnings, ["Keep editing", "Save anyway"]);
    return choice === "Save anyway" && saveOver(base, outcome.warnings);
  }
  adopt(outcome.saved, sent);
  return true;
}

/** @param {string} id */
async function resolveConflict(id) {
  const theirs = await fetchInstance(id);
  /** @param {import("./step-view.js").Step[]} steps */
  const preview = (steps) => {
    const shown = steps.map(({ text, image }) => ({ text, image: image && imageAddress(image) }));
    return drawSteps({ steps: shown, notes: [] });
  };
  const choice = await ask(
    `Someone else has changed ${id}`,
    [
      `Nothing of yours was saved. Their version, under ${theirs.draft.topic} / ${theirs.draft.task}:`,
      make("section", {}, make("h3", {}, "Input"), preview(theirs.draft.input)),
      make("section", {}, make("h3", {}, "Output"), preview(theirs.draft.output)),
    ],
    ["Keep editing", "Take theirs", "Replace theirs with mine"],
  );
  if (choice === "Take theirs") show(theirs);
  if (choice !== "Replace theirs with mine") return false;
  // This follows a renaming, after which the old name would start a task of its own.
  adopt(theirs);
  return saveOver(theirs.version);
}
