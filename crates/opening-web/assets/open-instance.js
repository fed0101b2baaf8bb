// The instance that is being edited, beside the version of it that the server has.

import { call } from "./api.js";
import { counted, find } from "./dom.js";
import { StepEditor } from "./step-editor.js";

/**
 * @typedef {import("./step-view.js").Step} Step
 * @typedef {{topic: string, task: string, input: Step[], output: Step[]}} Draft
 * @typedef {{id: string, revision: string}} Version
 * @typedef {{version: Version, draft: Draft, missing_images: string[]}} Saved
 */

export const LEVELS = /** @type {const} */ (["topic", "task"]);
export const names = { topic: find("input", "topic"), task: find("input", "task") };
const editors = ["input", "output"].map((id) => new StepEditor(find("section", id), drawState));

/** @type {Saved | null} the stored instance, unless a new one is being written */
export let stored = null;
/** The draft as it was last opened or saved. */
let clean = draft();

/** @returns {Draft} */
export function draft() {
  const [input, output] = editors.map((editor) => structuredClone(editor.steps));
  return { topic: names.topic.value, task: names.task.value, input, output };
}

/** Differs from an earlier one once anything has been typed, removed or given for upload. */
export function fingerprint() {
  return JSON.stringify([draft(), waitingUploads()]);
}

export function isDirty() {
  return fingerprint() !== JSON.stringify([clean, 0]);
}

function waitingUploads() {
  return editors.reduce((sum, editor) => sum + editor.waitingUploads, 0);
}

export async function uploadsEnded() {
  while (waitingUploads() > 0) await Promise.all(editors.map((editor) => editor.uploads));
}

/**
 * @param {string} id
 * @returns {Promise<Saved>}
 */
export function fetchInstance(id) {
  return call("GET", `instances/${encodeURIComponent(id)}`);
}

/** @param {Saved | null} saved or a new instance, in the task that was open */
export function show(saved) {
  if (saved) for (const level of LEVELS) names[level].value = saved.draft[level];
  editors[0].show(saved?.draft.input ?? [], saved?.missing_images ?? []);
  editors[1].show(saved?.draft.output ?? [], saved?.missing_images ?? []);
  adopt(saved, draft());
}

/**
 * Takes a version as the stored one, and leaves alone what has been typed since `sent`.
 *
 * @param {Saved | null} saved
 * @param {Draft} [sent] the draft that this version holds
 */
export function adopt(saved, sent = clean) {
  stored = saved;
  clean = { ...sent };
  for (const level of saved ? LEVELS : []) {
    const isUntouched = names[level].value === sent[level];
    clean[level] = saved?.draft[level] ?? "";
    if (isUntouched) names[level].value = clean[level];
  }
  const id = saved?.version.id;
  find("h2", "title").textContent = id ? `Instance ${id}` : "New instance";
  for (const control of ["delete", "rename-topic", "rename-task"]) {
    find("button", control).disabled = !id;
  }
  showInAddress();
  drawState();
}

export function showInAddress() {
  history.replaceState(null, "", `#${encodeURIComponent(stored?.version.id ?? "")}`);
}

function drawState() {
  const uploading = waitingUploads() > 0 && `Uploading ${counted(waitingUploads(), "image")}…`;
  const saving = isDirty() ? "Unsaved changes" : stored ? "Saved" : "";
  find("span", "state").textContent = uploading || saving;
}

for (const level of LEVELS) names[level].oninput = drawState;
