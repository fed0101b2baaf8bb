// The labelling page. Nothing that would drop unsaved work happens without a question.

import { attempt, tell } from "./actions.js";
import { call } from "./api.js";
import { ask } from "./ask.js";
import { find, make } from "./dom.js";
import { drawList, neighbour, onChoose, refreshList } from "./instance-list.js";
import {
  fetchInstance,
  fingerprint,
  isDirty,
  LEVELS,
  show,
  showInAddress,
  stored,
  uploadsEnded,
} from "./open-instance.js";
import { rename, save } from "./saving.js";

const UNSAVED = "This instance has unsaved changes";

/** @returns {Promise<boolean>} whether the editor lets go of the open instance */
async function mayLeave() {
  await uploadsEnded();
  while (isDirty()) {
    const choice = await ask(UNSAVED, [], ["Stay", "Discard", "Save"]);
    if (choice !== "Save") return choice === "Discard";
    if (!(await save())) return false;
  }
  return true;
}

/** @param {string} [id] without it, a new instance */
async function open(id) {
  while (await mayLeave()) {
    const released = fingerprint();
    const saved = id ? await fetchInstance(id) : null;
    // The editor may have gone on typing while it loaded.
    if (fingerprint() !== released) continue;
    show(saved);
    drawList();
    break;
  }
  await refreshList();
}

/** @param {string} [id] */
function go(id) {
  attempt("That did not load", () => open(id));
}

/** @param {number} by */
function step(by) {
  attempt("That did not load", async () => neighbour(by) && open(neighbour(by)));
}

function followAddress() {
  const linked = location.hash.slice(1);
  attempt("That did not load", async () => {
    // Until another instance is open, the address names the one that is.
    showInAddress();
    if (linked || stored) await open(decodeURIComponent(linked));
  });
}

/** @param {string | undefined} id the instance that was open at the click */
async function remove(id) {
  if (!stored || stored.version.id !== id) return;
  if ((await ask(`Delete ${id}?`, [], ["Keep", "Delete"])) === "Keep") return;
  await uploadsEnded();
  await call("DELETE", "instances", stored.version);
  show(null);
  tell(`${id} was moved to the folder “deleted”.`);
  await refreshList();
}

/** @param {import("./saving.js").Level} level */
async function askForName(level) {
  if (!stored) return;
  const field = make("input", { value: stored.draft[level], maxLength: 200, autofocus: true });
  const parts = [
    "All its instances get the new name, and keep their ids.",
    make("label", {}, "New name", field),
  ];
  if ((await ask(`Rename the ${level}`, parts, ["Cancel", "Rename"])) === "Cancel") return;
  await rename(level, field.value);
  await refreshList();
}

async function exportAll() {
  await uploadsEnded();
  if (isDirty()) {
    const choice = await ask(UNSAVED, [], ["Cancel", "Export without them", "Save and export"]);
    if (choice === "Cancel" || (choice === "Save and export" && !(await save()))) return;
  }
  const [test_share, seed] = ["share", "seed"].map((id) => find("input", id).valueAsNumber);
  tell("Exporting…");
  /** @type {{folder: string, dev: number, test: number, duplicates: string[]}} */
  const { folder, dev, test, duplicates } = await call("POST", "exports", { test_share, seed });
  tell("");
  const lines = [`${dev} dev and ${test} test instances are in ${folder} on the server.`];
  if (duplicates.length > 0) {
    lines.push(`Test instances whose input is also in dev: ${duplicates.join(", ")}`);
  }
  await ask("Exported", lines, ["Close"]);
  await refreshList();
}

onChoose(go);
find("button", "previous").onclick = () => step(-1);
find("button", "next").onclick = () => step(1);
find("button", "new").onclick = () => go();
find("button", "save").onclick = () => attempt("Not saved", () => save().then(refreshList));
find("button", "delete").onclick = () => {
  const id = stored?.version.id;
  attempt("Not deleted", () => remove(id));
};
for (const level of LEVELS) {
  find("button", `rename-${level}`).onclick = () => attempt("Not renamed", () => askForName(level));
}
find("button", "export").onclick = () => find("dialog", "exporting").showModal();
find("form", "split").onsubmit = ({ submitter }) => {
  if (submitter?.getAttribute("value") === "export") attempt("Not exported", exportAll);
};
document.onkeydown = (event) => {
  if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!event.repeat && !document.querySelector("dialog[open]")) find("button", "save").click();
};
// A file dropped beside a step would otherwise take the page's place.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  document.addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}
window.onbeforeunload = (event) => {
  if (isDirty()) event.preventDefault();
};
window.onhashchange = followAddress;

attempt("The list did not load", refreshList);
followAddress();
show(null);
