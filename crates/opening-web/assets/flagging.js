// The dialog in which a rater flags a battle.

import { find } from "./dom.js";

const dialog = find("dialog", "flagging");
const reason = find("input", "reason");

/**
 * @param {string | null} flag the battle's present one
 * @param {(flag: string | null, isSkipped: boolean) => void} onchoose
 */
export function askForFlag(flag, onchoose) {
  reason.value = flag ?? "";
  dialog.onsubmit = ({ submitter }) => {
    const choice = submitter?.getAttribute("value");
    const why = reason.value.trim() || "no reason given";
    onchoose(choice === "clear" ? null : why, choice === "skip");
  };
  dialog.showModal();
}
