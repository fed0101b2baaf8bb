// What a person asks for runs in turn, shows that it is under way, and says how it ended.

import { find, make } from "./dom.js";

let running = 0;
let isSettling = false;
let queue = Promise.resolve();

function drawBusy() {
  document.body.classList.toggle("working", running > 0);
  document.body.ariaBusy = String(running > 0 || isSettling);
}

/** @param {boolean} value whether the page is not yet ready for input, though no action runs */
export function setSettling(value) {
  isSettling = value;
  drawBusy();
}

/**
 * Runs work at once. Its failure joins those of the work that overlaps it, so none hides another.
 *
 * @param {string} failure what to say before the cause
 * @param {() => Promise<unknown>} work
 */
export async function track(failure, work) {
  if (running++ === 0) {
    find("div", "problem").replaceChildren();
    tell("");
  }
  drawBusy();
  try {
    await work();
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    find("div", "problem").append(make("p", {}, `${failure}: ${cause}.`));
    tell("");
  } finally {
    running--;
    drawBusy();
  }
}

/**
 * Runs an action once those before it have ended.
 *
 * @param {string} failure what to say before the cause
 * @param {() => Promise<unknown>} action
 */
export function attempt(failure, action) {
  const earlier = queue;
  queue = track(failure, () => earlier.then(action));
  return queue;
}

/** @param {string} text what is under way, or what was done */
export function tell(text) {
  find("p", "notice").textContent = text;
}
