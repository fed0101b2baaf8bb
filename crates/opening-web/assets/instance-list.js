// The list of instances and its filter, and the names that the fields suggest.

import { track } from "./actions.js";
import { call } from "./api.js";
import { button, counted, find, make } from "./dom.js";
import { names, stored } from "./open-instance.js";

/** @typedef {{id: string, topic: string, task: string, preview: string, missing_images: number}} Entry */

const MOST_LISTED = 200;
const [search, unmended] = ["search", "unmended"].map((id) => find("input", id));
const list = find("div", "instances");

/** @type {Entry[]} */
let all = [];
/** @type {Entry[]} those that have the filter's words, the closest first */
let matching = [];
let searching = Promise.resolve();

/** The open instance stays listed once it is mended, so that Next goes on from it. */
function listed() {
  const open = stored?.version.id;
  const found = matching.filter((e) => !unmended.checked || e.missing_images > 0 || e.id === open);
  return { found, at: open ? found.findIndex(({ id }) => id === open) : found.length };
}

/**
 * The id before or after the open instance's. A new instance comes last.
 *
 * @param {number} by
 */
export function neighbour(by) {
  const { found, at } = listed();
  return found[at + by]?.id;
}

/** @param {Entry} entry */
function drawRow({ id, task, preview, missing_images }) {
  const open = () => list.dispatchEvent(new CustomEvent("choose", { detail: id }));
  const row = button("", open, { value: id, ariaCurrent: String(id === stored?.version.id) });
  row.append(
    make("span", {}, make("strong", {}, id), ` ${task}`),
    make("span", { className: "muted" }, preview),
  );
  if (missing_images > 0) {
    row.append(
      make("span", { className: "absent" }, `${counted(missing_images, "image")} missing`),
    );
  }
  return row;
}

export function drawList() {
  const { found, at } = listed();
  const middle = stored ? at : 0;
  const from = Math.max(0, Math.min(middle - MOST_LISTED / 2, found.length - MOST_LISTED));
  const rows = found.slice(from, from + MOST_LISTED).map(drawRow);
  const focused = list.querySelector(":focus")?.getAttribute("value");
  list.replaceChildren(...rows);
  rows.find((row) => row.value === focused)?.focus({ preventScroll: true });
  list.scrollTop = (rows[middle - from]?.offsetTop ?? 0) - list.clientHeight / 2;
  const cut = found.length > rows.length ? `, ${rows.length} listed` : "";
  find("p", "count").textContent = counted(found.length, "instance") + cut;
  find("button", "previous").disabled = !neighbour(-1);
  find("button", "next").disabled = !neighbour(1);
  drawNames();
}

function drawNames() {
  /** @param {string[]} names */
  const options = (names) => [...new Set(names)].map((value) => make("option", { value }));
  const tasks = all.filter(({ topic }) => topic === names.topic.value).map(({ task }) => task);
  find("datalist", "topics").replaceChildren(...options(all.map(({ topic }) => topic)));
  find("datalist", "tasks").replaceChildren(...options(tasks));
}

async function filter() {
  const words = search.value;
  const query = new URLSearchParams({ words });
  const found = words.trim() ? await call("GET", `instances?${query}`) : all;
  if (words !== search.value) return;
  matching = found;
  drawList();
}

export async function refreshList() {
  all = await call("GET", "instances");
  await filter();
}

/** @param {(id: string) => void} handler */
export function onChoose(handler) {
  list.addEventListener("choose", (event) => event instanceof CustomEvent && handler(event.detail));
}

// One search runs at a time, and those that typing has overtaken never start.
search.oninput = () => {
  const [earlier, words] = [searching, search.value];
  searching = track("The filter did not work", async () => {
    await earlier;
    if (words === search.value) await filter();
  });
};
unmended.onchange = drawList;
names.topic.onchange = drawNames;
