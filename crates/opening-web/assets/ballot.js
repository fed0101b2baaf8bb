// A ballot on the screen: what the rater has marked on it, and what the server holds of that.

import { call } from "./api.js";
import { ask } from "./ask.js";

/**
 * @typedef {import("./steps.js").Shown} Shown
 * @typedef {{a_tags: string[], b_tags: string[], flag: string | null}} Annotations
 * @typedef {{review: Annotations & {winner: string | null}, is_submitted: boolean}} State
 * @typedef {object} Ballot
 * @property {number} number
 * @property {string} task
 * @property {Shown} input
 * @property {Shown[]} answers
 * @property {boolean} is_votable
 * @property {State} state
 */

/** @type {Record<string, string>} */
const VERDICT_WORDS = {
  A: "A is better",
  "Tie(A)": "a tie, leaning A",
  Tie: "a tie",
  "Tie(B)": "a tie, leaning B",
  B: "B is better",
};

/** @param {Annotations} annotations */
function copyOf({ a_tags, b_tags, flag }) {
  return { a_tags: [...a_tags].sort(), b_tags: [...b_tags].sort(), flag };
}

/** @param {State} state */
function describe({ review: { winner, a_tags, b_tags, flag }, is_submitted }) {
  const parts = [winner ? VERDICT_WORDS[winner] : is_submitted ? "skipped" : "no vote yet"];
  if (a_tags.length > 0) parts.push(`errors in A: ${a_tags.join(", ")}`);
  if (b_tags.length > 0) parts.push(`errors in B: ${b_tags.join(", ")}`);
  if (flag) parts.push(`flagged “${flag}”`);
  return parts.join("; ");
}

export class OpenBallot {
  /** How often the rater has kept another device's answer, which voids what they had pressed. */
  timesOverruled = 0;

  /** @param {Ballot} ballot */
  constructor(ballot) {
    this.ballot = ballot;
    this.stored = ballot.state;
    this.annotations = copyOf(ballot.state.review);
  }

  hasUnsavedAnnotations() {
    return JSON.stringify(copyOf(this.annotations)) !== JSON.stringify(copyOf(this.stored.review));
  }

  /**
   * Stores the annotations, and never over an answer that the rater has not been shown.
   *
   * @param {{winner: string | null}} [decision] a vote or a skip to store with them
   * @returns {Promise<boolean>} false where the rater kept the other answer
   */
  async save(decision) {
    if (!decision && !this.hasUnsavedAnnotations()) return true;
    /** @type {{saved: State} | {changed: State}} */
    const outcome = await call("PUT", `ballots/${this.ballot.number}/state`, {
      seen: this.stored,
      wanted: this.#wanted(decision),
    });
    this.stored = "saved" in outcome ? outcome.saved : outcome.changed;
    if ("saved" in outcome) return true;
    const choice = await ask(
      "You have already answered this battle",
      [
        `Saved before, perhaps on another device: ${describe(this.stored)}.`,
        `Here: ${describe(this.#wanted(decision))}.`,
      ],
      ["Keep the earlier answer", "Replace it"],
    );
    if (choice === "Replace it") return this.save(decision);
    this.annotations = copyOf(this.stored.review);
    this.timesOverruled++;
    return false;
  }

  /** @param {{winner: string | null}} [decision] */
  #wanted(decision) {
    const { review, is_submitted } = this.stored;
    return {
      review: { ...review, ...this.annotations, ...decision },
      is_submitted: is_submitted || Boolean(decision),
    };
  }
}
