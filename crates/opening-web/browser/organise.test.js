import assert from "node:assert/strict";
import { test } from "node:test";
import { HOSTILE, holdReplies, idle, press, visit } from "./harness.js";
import { flag, poll, reach } from "./poll.js";

test("a waiting rater is told of a hold, and goes on once it is released", async (t) => {
  const { page, links } = await poll(t, 1);
  const waiting = await visit(t, links["Rater r2"]);
  await waiting.getByText("Other raters are holding 1 battle").waitFor();
  const organiser = await visit(t, links.Organiser);
  await organiser
    .locator("#holds")
    .getByRole("row", { name: /r1 0101001: .* 0 min/ })
    .waitFor();
  await press(organiser, "Release");
  await organiser.getByText("can go to another rater").waitFor();
  await reach(waiting, 1);
  await waiting.keyboard.press("1");
  await waiting.getByText("Nothing is left").waitFor();
  await page.reload();
  await page.getByText("Nothing is left").waitFor();
});

test("the organiser sees each rater's pace, and a flag with its battle and reason", async (t) => {
  const { page, links } = await poll(t, 2);
  await page.keyboard.press("1");
  await reach(page, 2);
  await flag(page, HOSTILE);
  await idle(page);
  const organiser = await visit(t, links.Organiser);
  await organiser.getByRole("row", { name: /^r1 1 0 1 \d+\.\d s [01] / }).waitFor();
  const [rater, battle, reason] = await organiser.locator("#flags td").allInnerTexts();
  assert.deepEqual([rater, reason], ["r1", HOSTILE]);
  assert.match(battle, /^010100[12]: .* against /);
});

test("a link is replaced during a refresh, and the late refresh does not undo it", async (t) => {
  const { links } = await poll(t, 1);
  const organiser = await visit(t, links.Organiser);
  await organiser.clock.install();
  await organiser.reload();
  const row = organiser.locator("#raters").getByRole("row", { name: /^r1/ });
  await row.waitFor();
  const refresh = await holdReplies(organiser, /overview$/);
  await organiser.clock.fastForward(11_000);
  await refresh.reached;

  const replacing = await holdReplies(organiser, /raters$/);
  organiser.on("dialog", (dialog) => dialog.accept());
  await row.getByRole("button", { name: "Replace" }).click();
  await organiser.getByText("Replacing the link of r1…").waitFor();
  await organiser.getByLabel("A new rater's id").fill("r3");
  replacing.release();
  await organiser.getByText("The old one no longer works").waitFor();
  const late = organiser.waitForEvent("requestfinished");
  refresh.release();
  await late;
  await press(organiser, "Invite");
  await organiser.getByText("r3 is invited").waitFor();
  assert.notEqual(await row.getByLabel("Link").inputValue(), links["Rater r1"]);
  assert.equal((await fetch(links["Rater r1"])).status, 401);
});

test("a restarted poll keeps its settings, and says that R1 is r1", async (t) => {
  const { place, args } = await poll(t, 3, "--votes-per-battle", "2", "--seed", "7");
  await place.stop();
  const links = await place.serve(...args.slice(0, args.indexOf("--battles")), "--raters", "R1");
  assert.match(links.said, /R1 was not added beside r1.*\nBattles: 3. Votes on each: 2. Seed: 7./);
  const organiser = await visit(t, links.Organiser);
  await organiser.getByText("0 of 6 votes on 3 battles").waitFor();
  await organiser.getByLabel("A new rater's id").fill("R2");
  await press(organiser, "Invite");
  await organiser.getByText("R2 was not added beside r2").waitFor();
});
