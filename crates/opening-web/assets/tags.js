// The error tags under an answer. They are updated in place, so that focus and typing stay.

import { button, find, make } from "./dom.js";

/** Tags that this rater has typed, offered again so that they keep one spelling. */
const typed = new Set(/** @type {string[]} */ ([]));

export class Tags {
  /** @type {Map<string, HTMLButtonElement>} */
  #chips = new Map();
  #own;
  #onchoose;

  /**
   * @param {"a" | "b"} side
   * @param {(tag: string, isOn: boolean) => void} onchoose
   */
  constructor(side, onchoose) {
    this.#onchoose = onchoose;
    this.#own = make("input", {
      className: "chip",
      placeholder: "other error…",
      ariaLabel: `Your own tag for answer ${side.toUpperCase()}`,
      maxLength: 80,
    });
    this.#own.onkeydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter" || event.key === "Escape") this.enterTyped();
      if (event.key === "Escape") this.#own.blur();
    };
    find("div", `${side}-tags`).append(this.#own);
  }

  /** Makes a tag of what was typed, which leaving the battle should not lose. */
  enterTyped() {
    const tag = this.#own.value.trim().toLowerCase().replace(/\s+/g, " ");
    this.#own.value = "";
    if (!tag) return;
    typed.add(tag);
    this.#onchoose(tag, true);
  }

  /**
   * @param {string[]} offered
   * @param {string[]} chosen
   */
  draw(offered, chosen) {
    for (const tag of [...offered, ...typed, ...chosen]) {
      const chip = this.#chips.get(tag) ?? this.#add(tag);
      chip.ariaPressed = String(chosen.includes(tag));
    }
    for (const [tag, chip] of this.#chips) {
      if (!chosen.includes(tag)) chip.ariaPressed = "false";
    }
  }

  /** @param {string} tag */
  #add(tag) {
    const toggle = () => this.#onchoose(tag, chip.ariaPressed !== "true");
    const chip = button(tag, toggle, { className: "chip" });
    this.#own.before(chip);
    this.#chips.set(tag, chip);
    return chip;
  }
}
