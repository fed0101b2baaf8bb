// An input or an answer, with images that zoom.

import { button, make } from "./dom.js";

/**
 * @typedef {[keyof HTMLElementTagNameMap, number | null] | string | null} Piece
 *   An element's start with any first number, a text, or the end of an element.
 * @typedef {{text: string, image: string | null, markdown?: Piece[]}} Step
 * @typedef {{steps: Step[], notes: string[]}} Shown
 */

const ZOOMED = "zoomed";

/** @param {Piece[]} pieces */
function drawMarkdown(pieces) {
  /** @type {HTMLElement[]} */
  const open = [make("div", { className: "prose", dir: "auto" })];
  for (const piece of pieces) {
    const parent = open[open.length - 1];
    if (piece === null) open.pop();
    else if (typeof piece === "string") parent.append(piece);
    else {
      const [tag, start] = piece;
      open.push(parent.appendChild(start === null ? make(tag) : make("ol", { start })));
    }
  }
  return open[0];
}

/** @param {Shown} shown */
export function drawSteps({ steps, notes }) {
  const visible = steps.filter((step) => step.text || step.image);
  const list = make("ol", { className: visible.length > 1 ? "steps numbered" : "steps" });
  for (const { text, image, markdown } of visible) {
    const item = make("li");
    if (text) item.append(markdown ? drawMarkdown(markdown) : make("p", { dir: "auto" }, text));
    if (image) item.append(drawPicture(image));
    list.append(item);
  }
  const remarks = visible.length + notes.length > 0 ? notes : ["Empty: no text and no image."];
  return make("div", {}, list, ...remarks.map((note) => make("p", { className: "absent" }, note)));
}

/** @param {string} src */
export function drawPicture(src) {
  const image = make("img", { src, alt: "Image of this step" });
  const frame = button("", () => zoom(image), { className: "picture loading", title: "Zoom" });
  image.onload = () => frame.classList.remove("loading");
  image.onerror = () =>
    frame.replaceWith(make("p", { className: "absent" }, "This image could not be loaded."));
  frame.append(image);
  return frame;
}

/**
 * Fills the window with an image. The arrow keys go through the page's other images.
 *
 * @param {HTMLImageElement} [first]
 */
export function zoom(first) {
  const images = [...document.querySelectorAll("img")].filter((image) => image.closest(".picture"));
  if (images.length === 0) return;
  let at = first ? images.indexOf(first) : 0;
  const large = make("img", { alt: "The image, enlarged" });
  const caption = make("span");
  /** @param {number} by */
  const move = (by) => {
    at = (at + by + images.length) % images.length;
    large.src = images[at].src;
    const part = images[at].closest("section")?.querySelector("h2, h3")?.textContent ?? "";
    caption.textContent = `${part} · image ${at + 1} of ${images.length}`;
  };
  const dialog = make("dialog", { className: "zoom", ariaLabel: "Zoom" });
  const controls = [
    button("←", () => move(-1), { ariaLabel: "Previous image" }),
    button("→", () => move(1), { ariaLabel: "Next image" }),
    button("Close", () => dialog.close()),
  ];
  dialog.append(make("div", { className: "row" }, caption, ...controls), large);
  large.onclick = () => dialog.close();
  // The zoom is a step of the history, so that Back closes it and does not leave the page.
  history.pushState(ZOOMED, "");
  const closeOnBack = () => history.state !== ZOOMED && dialog.close();
  window.addEventListener("popstate", closeOnBack);
  dialog.onclose = () => {
    window.removeEventListener("popstate", closeOnBack);
    if (history.state === ZOOMED) history.back();
    dialog.remove();
  };
  dialog.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key === "ArrowLeft") move(-1);
    if (event.key === "ArrowRight") move(1);
    if (event.key === "z") dialog.close();
  };
  move(0);
  document.body.append(dialog);
  dialog.showModal();
}
