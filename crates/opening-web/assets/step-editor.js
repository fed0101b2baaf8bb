// Ordered steps of text and an image, which comes by paste, drag or upload.

import { track } from "./actions.js";
import { call } from "./api.js";
import { button, make } from "./dom.js";
import { StepView } from "./step-view.js";

/** @typedef {import("./step-view.js").Step} Step */

const UPLOAD_MIB = 25;
const DOUBLE_CLICK = { milliseconds: 600, pixels: 16 };

/**
 * A press moves or removes a step, so the second half of a double click or tap would land on another.
 *
 * @param {HTMLElement} holder
 */
function ignoreSecondClicks(holder) {
  /** @type {MouseEvent | undefined} */
  let last;
  /** @param {MouseEvent} event */
  const check = (event) => {
    // A click that comes from the keyboard has no detail.
    if (event.detail === 0) return;
    const isSecond =
      last &&
      event.timeStamp - last.timeStamp < DOUBLE_CLICK.milliseconds &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_CLICK.pixels;
    if (isSecond) {
      event.stopPropagation();
      event.preventDefault();
    } else if (event.target instanceof HTMLButtonElement) last = event;
  };
  holder.addEventListener("click", check, { capture: true });
}

export class StepEditor {
  /** @type {Step[]} */
  steps = [];
  /** Settles once every image given so far is in its step. */
  uploads = Promise.resolve();
  waitingUploads = 0;
  /** @type {WeakMap<Step, StepView>} */
  #views = new WeakMap();
  /** @type {string[]} */
  #missingImages = [];
  /** @type {{what: string, restore: () => unknown}[]} */
  #removals = [];
  #list = make("ol", { className: "editor" });
  #undo = button("", () => this.#change(() => this.#removals.pop()?.restore()));
  #part;
  #onchange;

  /**
   * @param {HTMLElement} section
   * @param {() => void} onchange
   */
  constructor(section, onchange) {
    this.#part = section.id;
    this.#onchange = onchange;
    const add = button("Add a step", () => {
      const step = { text: "", image: null };
      this.#change(() => this.steps.push(step));
      this.#viewOf(step).text.focus();
    });
    section.append(this.#list, make("div", { className: "row" }, add, this.#undo));
    ignoreSecondClicks(section);
  }

  /**
   * @param {Step[]} steps
   * @param {string[]} missingImages
   */
  show(steps, missingImages) {
    this.steps = steps.length > 0 ? structuredClone(steps) : [{ text: "", image: null }];
    this.#missingImages = missingImages;
    this.#removals = [];
    this.#draw();
  }

  /** @param {() => unknown} edit */
  #change(edit) {
    edit();
    this.#draw();
    this.#onchange();
  }

  #draw() {
    const focused = document.activeElement;
    const items = this.steps.map((step, at) => {
      const isLast = at === this.steps.length - 1;
      const view = this.#viewOf(step);
      view.draw({ part: this.#part, at, isLast, isImageMissing: this.#lacksItsImage(step) });
      return view.item;
    });
    for (const item of [...this.#list.querySelectorAll("li")]) {
      if (!items.includes(item)) item.remove();
    }
    for (const [at, item] of items.entries()) {
      const inItsPlace = this.#list.children[at] ?? null;
      if (inItsPlace !== item) this.#list.insertBefore(item, inItsPlace);
    }
    const removal = this.#removals.at(-1);
    Object.assign(this.#undo, { hidden: !removal, textContent: `Undo removing ${removal?.what}` });
    // An element loses the focus when it is moved.
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  /** @param {Step} step */
  #lacksItsImage({ image }) {
    return image !== null && this.#missingImages.includes(image);
  }

  /** @param {Step} step */
  #viewOf(step) {
    const view =
      this.#views.get(step) ??
      new StepView(step, {
        edited: this.#onchange,
        move: (by) => this.#change(() => this.#move(step, by)),
        remove: () => this.#change(() => this.#remove(step)),
        removeImage: () => this.#change(() => this.#removeImage(step)),
        take: (files) => this.#upload(step, files),
      });
    this.#views.set(step, view);
    return view;
  }

  /**
   * @param {Step} step
   * @param {number} by
   */
  #move(step, by) {
    const at = this.steps.indexOf(step);
    this.steps.splice(at + by, 0, ...this.steps.splice(at, 1));
  }

  /** @param {Step} step */
  #remove(step) {
    const at = this.steps.indexOf(step);
    this.steps.splice(at, 1);
    this.#removals.push({ what: `step ${at + 1}`, restore: () => this.steps.splice(at, 0, step) });
  }

  /** @param {Step} step */
  #removeImage(step) {
    const { image } = step;
    step.image = null;
    const what = `the image of step ${this.steps.indexOf(step) + 1}`;
    this.#removals.push({ what, restore: () => image && this.#place(image, step) });
  }

  /**
   * Gives the step the image if it has none on disk, and otherwise adds a step after it.
   *
   * @param {string} image
   * @param {Step} step
   * @returns {Step} the one that has it
   */
  #place(image, step) {
    const at = this.steps.indexOf(step);
    if (at >= 0 && (!step.image || this.#lacksItsImage(step)))
      return Object.assign(step, { image });
    const added = { text: "", image };
    this.steps.splice(at + 1 || this.steps.length, 0, added);
    return added;
  }

  /**
   * @param {Step} step
   * @param {File[]} files
   */
  #upload(step, files) {
    let last = step;
    /** @param {File} file */
    const send = async (file) => {
      if (file.size > UPLOAD_MIB * 2 ** 20) throw new Error(`it is over ${UPLOAD_MIB} MiB`);
      last = this.#place(await call("POST", "images", file), last);
    };
    for (const file of files) {
      const earlier = this.uploads;
      this.uploads = track(`${file.name} was not added`, () =>
        earlier.then(() => send(file)).finally(() => this.#change(() => this.waitingUploads--)),
      );
    }
    this.waitingUploads += files.length;
    this.#onchange();
  }
}
