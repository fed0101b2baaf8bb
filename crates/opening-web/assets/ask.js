import { button, make } from "./dom.js";

/**
 * Asks in a dialog. The first choice is the safe one, which Escape also gives. No choice has the
 * focus, since the dialog may open while someone is typing.
 *
 * @param {string} title
 * @param {(Node | string)[]} paragraphs
 * @param {string[]} choices
 * @returns {Promise<string>}
 */
export function ask(title, paragraphs, choices) {
  const dialog = make("dialog", { returnValue: choices[0], ariaLabel: title });
  dialog.append(
    make("h2", { tabIndex: -1 }, title),
    ...paragraphs.map((part) => (part instanceof Node ? part : make("p", {}, part))),
    make("div", { className: "row" }, ...choices.map((c) => button(c, () => dialog.close(c)))),
  );
  dialog.onkeydown = (event) => {
    const isEntered = event.key === "Enter" && !event.isComposing;
    if (!isEntered || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    dialog.close(choices.at(-1));
  };
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue || choices[0]);
    };
  });
}
