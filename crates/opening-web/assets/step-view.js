// One step of the editor. Its elements last as long as it does, so typing in it is never disturbed.

import { button, make } from "./dom.js";
import { drawPicture } from "./steps.js";

/**
 * @typedef {{text: string, image: string | null}} Step
 * @typedef {object} Handlers
 * @property {() => void} edited
 * @property {(by: number) => void} move
 * @property {() => void} remove
 * @property {() => void} removeImage
 * @property {(files: File[]) => void} take
 */

/** @param {string} path as the instance has it */
export function imageAddress(path) {
  return `api/images/${encodeURIComponent(path.split("/").at(-1) ?? "")}`;
}

export class StepView {
  #step;
  #handlers;
  #title = make("strong", { className: "grow" });
  #image = make("div", { className: "row" });
  #file = make("input", {
    type: "file",
    accept: "image/png,image/jpeg,image/webp,image/gif,image/bmp",
    multiple: true,
  });
  /** @type {string | null | undefined} */
  #drawnImage;
  #buttons;

  /**
   * @param {Step} step
   * @param {Handlers} handlers
   */
  constructor(step, handlers) {
    this.#step = step;
    this.#handlers = handlers;
    this.#buttons = [
      button("↑", () => handlers.move(-1)),
      button("↓", () => handlers.move(1)),
      button("✕", handlers.remove),
    ];
    this.text = make("textarea", { value: step.text, rows: 3 });
    this.text.oninput = () => {
      step.text = this.text.value;
      handlers.edited();
    };
    const heading = make("div", { className: "row" }, this.#title, ...this.#buttons);
    this.item = make("li", {}, heading, this.text, this.#image);
    this.item.onpaste = (event) => {
      // Word processors add a picture of copied text, and the text is what is meant.
      const types = event.clipboardData?.types ?? [];
      if (types.includes("text/plain") && types.includes("text/html")) return;
      this.#take(event.clipboardData?.files, event);
    };
    this.item.ondrop = (event) => this.#take(event.dataTransfer?.files, event);
    this.#file.onchange = (event) => {
      this.#take(this.#file.files, event);
      // So that the same file can be chosen again.
      this.#file.value = "";
    };
  }

  /** @param {{part: string, at: number, isLast: boolean, isImageMissing: boolean}} place */
  draw({ part, at, isLast, isImageMissing }) {
    const label = `${part} step ${at + 1}`;
    const [up, down, remove] = this.#buttons;
    this.#title.textContent = `Step ${at + 1}`;
    Object.assign(up, { ariaLabel: `Move ${label} up`, disabled: at === 0 });
    Object.assign(down, { ariaLabel: `Move ${label} down`, disabled: isLast });
    remove.ariaLabel = `Remove ${label}`;
    this.text.ariaLabel = `Text of ${label}`;
    this.#file.ariaLabel = `Image of ${label}`;

    const { image } = this.#step;
    if (image === this.#drawnImage) return;
    this.#drawnImage = image;
    const parts = [];
    if (image) {
      const absence = () => make("p", { className: "absent grow" }, `Not on disk: ${image}`);
      parts.push(isImageMissing ? absence() : drawPicture(imageAddress(image)));
      parts.push(button("Remove the image", this.#handlers.removeImage));
    }
    if (!image || isImageMissing) {
      const invitation = "Paste or drop an image, or click to upload";
      parts.push(make("label", { className: "drop" }, invitation, this.#file));
    }
    this.#image.replaceChildren(...parts);
  }

  /**
   * @param {FileList | null | undefined} given
   * @param {Event} event
   */
  #take(given, event) {
    if (!given?.length) return;
    event.preventDefault();
    this.#handlers.take([...given]);
  }
}
