// A poll with raters' pages, for the tests of voting.

import { readFileSync } from "node:fs";
import { DEMO_ANSWERS, idle, visit, workplace, writeHostileAnswers } from "./harness.js";

async function start(t, place, flags, device) {
  const args = ["--run", "run", ...flags, "--raters", "r1,r2"];
  const links = await place.serve(...args);
  const page = await visit(t, links["Rater r1"], device);
  await reach(page, 1);
  const votes = () => {
    place.opening("votes", "run", "--out", "votes.json");
    return JSON.parse(readFileSync(place.path("votes.json"), "utf8"));
  };
  return { place, args, links, page, votes };
}

/** So many battles between answers of text. */
export function poll(t, count, ...more) {
  const place = workplace(t);
  const { flags } = writeHostileAnswers(place, count);
  return start(t, place, [...flags, "--battles", "battles.json", ...more]);
}

/** Three battles between answers with images. */
export function picturePoll(t, device, ...more) {
  const place = workplace(t);
  const battle = (data_id) => ({ data_id, model_A: "careful", model_B: "Human" });
  place.write("run/battles.json", ["0101001", "0101002", "0101003"].map(battle));
  return start(t, place, [...DEMO_ANSWERS, ...more], device);
}

/** Waits until this battle takes a verdict. */
export async function reach(page, number) {
  await page.getByText(`Battle ${number} ·`).waitFor();
  await idle(page);
}

export function chosenTags(page) {
  return page.locator(".tags [aria-pressed=true]").allInnerTexts();
}

export async function flag(page, reason) {
  await page.getByRole("button", { name: "Flag" }).click();
  await page.getByLabel("What is wrong?").fill(reason);
  await page.keyboard.press("Enter");
}
