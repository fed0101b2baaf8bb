// The organiser's page: progress, invitations, holds and flags.

import { attempt, tell } from "./actions.js";
import { call } from "./api.js";
import { button, counted, find, make } from "./dom.js";

/**
 * @typedef {object} Invited
 * @property {string} id
 * @property {string} link
 * @property {number} votes
 * @property {number} skipped
 * @property {number} flagged
 * @property {number | null} median_seconds
 * @property {number} hasty_votes
 *
 * @typedef {{rater: string, number: number, battle: string, minutes: number}} Held
 *
 * @typedef {object} Overview
 * @property {{battles: number, needed: number, cast: number} | null} turnout
 * @property {Invited[]} raters
 * @property {Held[]} holds
 * @property {{rater: string, battle: string, reason: string}[]} flags
 * @property {string[]} notices
 * @property {string[]} failures
 * @property {string | null} editors
 * @property {string | null} already_invited
 */

const REFRESH_MS = 10_000;
const newRater = find("input", "rater");
/** Counts the changes as they end, so that a refresh from before one is not drawn over it. */
let changes = 0;

/** @param {Overview} overview */
function draw({ turnout, raters, holds, flags, notices, failures, editors }) {
  find("section", "voting").hidden = !turnout;
  find("section", "labelling").hidden = !editors;
  const shared = find("div", "editors");
  if (editors && !shared.hasChildNodes()) shared.append(...drawLink(editors));
  if (!turnout) return;
  const { cast, needed, battles } = turnout;
  const summary = `${cast} of ${counted(needed, "vote")} on ${counted(battles, "battle")}`;
  find("span", "turnout").textContent = summary;
  Object.assign(find("progress", "progress"), { max: needed, value: cast });

  drawRows("raters", raters.map(raterRow));
  drawRows("holds", holds.map(holdRow));
  drawRows(
    "flags",
    flags.map(({ rater, battle, reason }, at) => ({
      key: String(flags.length - at),
      texts: [rater, battle, reason],
    })),
  );
  find("section", "holding").hidden = holds.length === 0;
  find("section", "flagging").hidden = flags.length === 0;
  const lines = [...notices, ...failures.map((cause) => `A rater met this failure: ${cause}`)];
  const list = find("div", "failures");
  if (list.textContent !== lines.join("")) {
    list.replaceChildren(...lines.map((line) => make("p", {}, line)));
  }
}

/**
 * Rows stay while their keys do, so a refresh takes neither the focus nor a selected link away.
 *
 * @param {string} id of the table's body
 * @param {{key: string, texts: string[], controls?: () => Node[]}[]} rows
 */
function drawRows(id, rows) {
  const body = find("tbody", id);
  const headings = body.parentElement?.querySelectorAll("th") ?? [];
  for (const row of [...body.rows]) {
    if (!rows.some(({ key }) => key === row.dataset.key)) row.remove();
  }
  for (const [at, { key, texts, controls }] of rows.entries()) {
    let row = [...body.rows].find((drawn) => drawn.dataset.key === key);
    if (!row) {
      row = body.insertRow(at);
      row.dataset.key = key;
      row.append(
        ...texts.map((_, column) => make("td", { className: headings[column].className })),
      );
      if (controls)
        row.insertCell().append(make("div", { className: "row unbroken" }, ...controls()));
    }
    for (const [column, text] of texts.entries()) {
      if (row.cells[column].textContent !== text) row.cells[column].textContent = text;
    }
  }
}

/** @param {string} href */
function drawLink(href) {
  const field = make("input", {
    value: href,
    readOnly: true,
    ariaLabel: "Link",
    className: "grow",
  });
  field.onfocus = () => field.select();
  return [field, make("a", { href, target: "_blank" }, "Open")];
}

/** @param {Invited} rater */
function raterRow({ id, link, votes, skipped, flagged, median_seconds, hasty_votes }) {
  const replace = () => {
    if (!confirm(`The link that ${id} has now will stop working.`)) return;
    change(`The link of ${id} was not replaced`, `Replacing the link of ${id}…`, async () => {
      draw(await call("POST", "raters", { id, replace: true }));
      return `The link of ${id} was replaced. The old one no longer works.`;
    });
  };
  const pace = median_seconds === null ? "" : `${median_seconds.toFixed(1)} s`;
  return {
    key: link,
    texts: [id, votes, skipped, flagged, pace, hasty_votes].map(String),
    controls: () => [...drawLink(link), button("Replace", replace)],
  };
}

/** @param {Held} hold */
function holdRow({ rater, number, battle, minutes }) {
  const release = () =>
    change("The battle was not released", "Releasing the battle…", async () => {
      draw(await call("DELETE", "holds", { rater, number }));
      return `The battle that ${rater} held can go to another rater.`;
    });
  return {
    key: `${number} ${rater}`,
    texts: [rater, battle, `${minutes} min`],
    controls: () => [button("Release", release)],
  };
}

/**
 * @param {string} failure
 * @param {string} progress
 * @param {() => Promise<string>} action which gives its confirmation
 */
function change(failure, progress, action) {
  attempt(failure, async () => {
    tell(progress);
    tell(await action().finally(() => changes++));
  });
}

async function refresh() {
  const before = changes;
  try {
    const overview = await call("GET", "overview");
    if (changes === before) draw(overview);
    find("p", "outdated").textContent = "";
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    find("p", "outdated").textContent = `Not up to date: ${cause}.`;
  }
  setTimeout(refresh, REFRESH_MS);
}

find("form", "invite").onsubmit = (event) => {
  event.preventDefault();
  const id = newRater.value.trim();
  newRater.value = "";
  change(`${id} was not invited`, `Inviting ${id}…`, async () => {
    /** @type {Overview} */
    const overview = await call("POST", "raters", { id });
    draw(overview);
    return overview.already_invited ?? `${id} is invited. Send them their link.`;
  });
};
refresh();
