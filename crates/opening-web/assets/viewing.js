// When a battle takes a verdict. A press that was meant for the one before must never land on it.

import { find } from "./dom.js";

/** Longer than a slow double click. */
const MOMENT_MS = 800;

/** A hidden tab draws no frames, so time in it does not count. */
async function momentOnScreen() {
  await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done, MOMENT_MS));
}

export class Viewing {
  /** The text has been on screen a moment. That allows a skip, even if an image never comes. */
  hasSeenText = false;
  /** So has every image, or the note that it could not be loaded. */
  hasSeenAll = false;

  /**
   * Starts as the battle is drawn.
   *
   * @param {() => void} onchange
   */
  constructor(onchange) {
    const images = [...find("div", "battle").querySelectorAll("img")];
    momentOnScreen().then(() => {
      this.hasSeenText = true;
      onchange();
    });
    Promise.allSettled(images.map((image) => image.decode()))
      .then(momentOnScreen)
      .then(() => {
        this.hasSeenAll = true;
        onchange();
      });
  }
}
