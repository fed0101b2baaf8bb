// The voting page. It shows a vote as cast only once the server has acknowledged it.

import { attempt, setSettling, tell } from "./actions.js";
import { call } from "./api.js";
import { OpenBallot } from "./ballot.js";
import { counted, find, make } from "./dom.js";
import { askForFlag } from "./flagging.js";
import { drawSteps, zoom } from "./steps.js";
import { Tags } from "./tags.js";
import { Viewing } from "./viewing.js";

/**
 * @typedef {object} Page
 * @property {string} rater
 * @property {number} votes
 * @property {number} skipped
 * @property {number} dealt
 * @property {number} remaining
 * @property {number} held
 * @property {{name: string, description: string}[]} criteria
 * @property {string[]} tags
 * @property {import("./ballot.js").Ballot | null} ballot
 */

const SIDES = /** @type {const} */ (["a", "b"]);
const WAITING_MS = 5_000;

const verdicts = [...find("div", "verdicts").querySelectorAll("button")];
const [back, next, skip, flag, enlarge, showCriteria] = [
  "back",
  "next",
  "skip",
  "flag",
  "zoom",
  "show-criteria",
].map((id) => find("button", id));
const criteria = find("aside", "criteria");
const tags = SIDES.map((side) => new Tags(side, (tag, isOn) => setTag(side, tag, isOn)));

/** @type {Page | undefined} */
let page;
/** @type {OpenBallot | null} */
let open = null;
/** @type {Viewing | null} */
let viewing = null;
/** The moves to another battle that are asked for and not yet made. */
let moves = 0;

/** @param {number} [number] an earlier ballot; without it, the one to do now */
async function load(number) {
  /** @type {Page} */
  const loaded = await (number ? call("GET", `ballots/${number}`) : call("POST", "ballots"));
  // What was typed meanwhile was about the battle that is leaving.
  for (const side of tags) side.enterTyped();
  page = loaded;
  drawProgress(loaded);
  const { ballot } = loaded;
  open = ballot && new OpenBallot(ballot);
  find("div", "battle").hidden = !ballot;
  find("div", "finished").hidden = Boolean(ballot);
  if (!ballot) return drawEnd(loaded);

  find("span", "task").textContent = `Battle ${ballot.number} · ${ballot.task}`;
  find("div", "input-steps").replaceChildren(drawSteps(ballot.input));
  SIDES.forEach((side, at) => {
    find("div", `${side}-steps`).replaceChildren(drawSteps(ballot.answers[at]));
  });
  viewing = new Viewing(drawControls);
  // Otherwise the space bar, meant to scroll, would repeat the last press.
  if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  window.scrollTo(0, 0);
}

/** @param {Page} page */
function drawProgress({ rater, votes, skipped, remaining, criteria }) {
  const tally = [rater, counted(votes, "vote"), `${skipped} skipped`, `${remaining} left`];
  find("span", "count").textContent = tally.join(" · ");
  const done = votes + skipped;
  Object.assign(find("progress", "progress"), { max: done + remaining || 1, value: done });
  const meanings = criteria.map(({ name, description }) =>
    make("li", {}, make("strong", {}, name), " ", description),
  );
  find("ol", "criteria-list").replaceChildren(...meanings);
}

/** @param {Page} page with no ballot, so that its remaining battles are those that cannot be shown */
function drawEnd({ held, remaining }) {
  const waits = [];
  if (held > 0) waits.push(`Other raters are holding ${counted(held, "battle")}.`);
  if (remaining > 0) {
    waits.push(`${counted(remaining, "battle")} cannot be shown; the organiser's page says why.`);
  }
  find("h2", "end").textContent =
    waits.length > 0 ? "Nothing is free to vote on now" : "Nothing is left to vote on. Thank you!";
  if (waits.length > 0) waits.push("Keep this page open, and it shows any that comes to you.");
  find("p", "waiting").textContent = waits.join(" ");
}

function drawControls() {
  const stays = open !== null && moves === 0;
  const { review, is_submitted } = open?.stored ?? {};
  for (const verdict of verdicts) {
    verdict.ariaPressed = String(verdict.value === review?.winner);
    verdict.disabled = !(stays && viewing?.hasSeenAll && open?.ballot.is_votable);
  }
  skip.disabled = !(stays && viewing?.hasSeenText);
  flag.disabled = !stays;
  enlarge.disabled = !stays;
  back.disabled = position() <= 1;
  next.disabled = !is_submitted && position() === page?.dealt;
  flag.ariaPressed = String(Boolean(open?.annotations.flag));
  skip.ariaPressed = String(Boolean(is_submitted && !review?.winner));
  find("span", "skip-label").textContent = review?.winner ? "Withdraw vote" : "Skip";
  SIDES.forEach((side, at) => {
    tags[at].draw(page?.tags ?? [], open?.annotations[`${side}_tags`] ?? []);
  });
  setSettling(open !== null && !viewing?.hasSeenAll);
}

function position() {
  return open?.ballot.number ?? (page?.dealt ?? 0) + 1;
}

/**
 * No verdict is taken from now until the battle that this leads to has been seen.
 *
 * @param {string} failure
 * @param {() => Promise<unknown>} action
 */
function move(failure, action) {
  for (const side of tags) side.enterTyped();
  moves++;
  drawControls();
  attempt(failure, () =>
    action().finally(() => {
      moves--;
      drawControls();
    }),
  );
}

/** @param {number} by 1 or -1 */
function turn(by, failure = "The battle did not load") {
  move(failure, async () => {
    await open?.save();
    const to = Math.max(position() + by, 1);
    await load(page && to <= page.dealt ? to : undefined);
  });
}

/**
 * @param {OpenBallot} ballot
 * @param {string | null} winner
 */
function decide(ballot, winner) {
  const { timesOverruled } = ballot;
  move("Your vote may not have been saved", async () => {
    const isSaved = timesOverruled === ballot.timesOverruled && (await ballot.save({ winner }));
    if (isSaved && moves === 1) turn(1, "Saved, but the next battle did not load");
  });
}

/**
 * @param {OpenBallot} ballot
 * @param {Partial<import("./ballot.js").Annotations>} change
 */
function annotate(ballot, change) {
  Object.assign(ballot.annotations, change);
  drawControls();
  attempt("The tags and the flag were not saved", () => ballot.save().finally(drawControls));
}

/**
 * @param {"a" | "b"} side
 * @param {string} tag
 * @param {boolean} isOn
 */
function setTag(side, tag, isOn) {
  if (!open) return;
  const others = open.annotations[`${side}_tags`].filter((other) => other !== tag);
  annotate(open, { [`${side}_tags`]: isOn ? [...others, tag] : others });
}

/** @param {boolean} isShown */
function setCriteria(isShown) {
  criteria.hidden = !isShown;
  showCriteria.ariaExpanded = String(isShown);
}

for (const verdict of verdicts) verdict.onclick = () => open && decide(open, verdict.value);
skip.onclick = () => open && decide(open, null);
back.onclick = () => turn(-1);
next.onclick = () => turn(1);
enlarge.onclick = () => zoom();
showCriteria.onclick = () => {
  setCriteria(showCriteria.ariaExpanded !== "true");
  if (!criteria.hidden) window.scrollTo(0, 0);
};
flag.onclick = () => {
  const ballot = open;
  if (!ballot) return;
  askForFlag(ballot.annotations.flag, (flag, isSkipped) => {
    annotate(ballot, { flag });
    if (isSkipped) decide(ballot, null);
  });
};

/** @type {Record<string, HTMLButtonElement | undefined>} */
const KEYS = {
  ...Object.fromEntries(verdicts.map((verdict, at) => [at + 1, verdict])),
  arrowleft: back,
  arrowright: next,
  s: skip,
  f: flag,
  z: enlarge,
  c: showCriteria,
};
document.onkeydown = (event) => {
  const isOurs = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  const isTyping = event.target instanceof HTMLInputElement;
  const control = KEYS[event.key.toLowerCase()];
  if (!control || !isOurs || isTyping || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (control.disabled && verdicts.includes(control) && open?.ballot.is_votable) {
    tell("That key did not count. A battle takes a verdict once it has been on screen a moment.");
  }
  control.click();
};
window.onbeforeunload = (event) => {
  if (open?.hasUnsavedAnnotations()) event.preventDefault();
};
// Not from a hidden tab, which would hold a battle that nobody sees.
setInterval(() => {
  const isWaiting = page && !open && page.held + page.remaining > 0;
  if (isWaiting && moves === 0 && !document.hidden) turn(1);
}, WAITING_MS);

setCriteria(matchMedia("(min-width: 50rem)").matches);
turn(1, "The first battle did not load");
