// Writes a report and works its choices.

import { pathToFileURL } from "node:url";
import { SHARED, visit } from "./harness.js";

export const ARENA = `${SHARED}/opening/Interleaved_Arena`;

export function openReport(t, place, ...args) {
  place.opening("report", ...args, "--out", "out");
  return visit(t, pathToFileURL(place.path("out/index.html")).href);
}

/** Sets each named list to the option with that label, and returns how many battles pass. */
export async function choose(page, choices) {
  for (const [id, label] of Object.entries(choices))
    await page.locator(`select#${id}`).selectOption({ label });
  return Number((await page.locator("#count").innerText()).replace(/\D/g, ""));
}

export function verdict(data_id, model_A, model_B, winner) {
  return { data_id, model_A, model_B, winner };
}
