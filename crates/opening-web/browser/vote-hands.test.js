// Voting under ordinary hands: double clicks, typing, two devices and a phone.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import { DEMO, holdReplies, idle, PHONE, press, visit, workplace } from "./harness.js";
import { chosenTags, flag, picturePoll, poll, reach } from "./poll.js";

test("a double click or a key pressed twice is one vote, at any speed", async (t) => {
  const { page, votes } = await poll(t, 6);
  const { x, y } = await page.getByRole("button", { name: "A is better" }).boundingBox();
  const presses = [
    [() => page.mouse.click(x + 20, y + 10), 30],
    [() => page.mouse.click(x + 20, y + 10), 300],
    [() => page.keyboard.press("4"), 150],
    [() => page.keyboard.press("s"), 150],
  ];
  for (const [at, [once, gap]] of presses.entries()) {
    await once();
    await page.waitForTimeout(gap);
    await once();
    await reach(page, at + 2);
  }
  await page.getByText("3 votes · 1 skipped").waitFor();
  assert.equal(votes().length, 3);
});

test("no verdict counts before the images are on screen, and a skip does", async (t) => {
  const { page, votes } = await picturePoll(t);
  const images = await holdReplies(page, /ballots\/2\/[ab]\//);
  await page.keyboard.press("1");
  await page.getByText("Battle 2 ·").waitFor();
  await page.locator("#skip:enabled").waitFor();
  await page.keyboard.press("1");
  await page.getByText("That key did not count").waitFor();
  images.release();
  await reach(page, 2);
  assert.equal(votes().length, 1);
});

test("a second typed tag is a tag, and a vote waits for the tags before it", async (t) => {
  const { page, votes } = await poll(t, 6);
  const saves = await holdReplies(page, /\/state$/);
  await page.getByLabel("Your own tag for answer A").click();
  await page.keyboard.type("too long\nmisses step 2\n");
  await page.locator("#a").getByRole("button", { name: "incoherent" }).click();
  await page.keyboard.press("4");
  saves.release();
  await reach(page, 2);
  await page.getByText("1 vote · 0 skipped").waitFor();
  assert.match(votes()[0].notes[0], /: incoherent, misses step 2, too long$/);
});

test("a new battle's flag and tags outlast a step back, and a reload", async (t) => {
  const { page, votes } = await poll(t, 3);
  await page.keyboard.press("1");
  await reach(page, 2);
  await flag(page, "Cut off");
  await page.getByLabel("Your own tag for answer B").fill("not entered");
  await page.locator("#a").getByRole("button", { name: "poor image" }).click();
  await page.keyboard.press("ArrowLeft");
  await reach(page, 1);
  assert.deepEqual(await chosenTags(page), []);
  for (const comeBack of [() => page.keyboard.press("ArrowRight"), () => page.reload()]) {
    await comeBack();
    await reach(page, 2);
    assert.deepEqual(await chosenTags(page), ["poor image", "not entered"]);
    assert.equal(await page.locator("#flag").getAttribute("aria-pressed"), "true");
  }
  assert.equal(votes().length, 1, "they are no vote and no skip");
});

test("a second device is told of the first one's vote, and chooses", async (t) => {
  const { page, links, votes } = await poll(t, 2);
  const [second, third] = [await visit(t, links["Rater r1"]), await visit(t, links["Rater r1"])];
  await flag(page, "Cut off");
  await page.locator("#a").getByRole("button", { name: "poor image" }).click();
  await page.keyboard.press("1");
  await reach(page, 2);
  const [first] = votes();

  await reach(second, 1);
  await second.keyboard.press("4");
  await second.getByText("A is better; errors in A: poor image; flagged “Cut off”").waitFor();
  await press(second, "Keep the earlier answer");
  await idle(second);
  assert.deepEqual([votes(), await chosenTags(second)], [[first], ["poor image"]]);

  await reach(third, 1);
  await third.keyboard.press("4");
  await press(third, "Replace it");
  await reach(third, 2);
  assert.deepEqual(
    votes().map((vote) => vote.winner),
    ["B"],
  );
});

test("a name's parts are masked, Markdown is drawn, and missing images are reported", async (t) => {
  const place = workplace(t);
  const output = [{ text: "### Cats\nAs GPT-4o, I drew it with **DALL·E 3**.", image: "gone.png" }];
  const answer = { conversations: [{ output }] };
  place.write("outputs/GPT-4o+DALL-E3_output/0101001.json", answer);
  place.write("run/battles.json", [
    { data_id: "0101001", model_A: "GPT-4o+DALL-E3", model_B: "Human" },
  ]);
  const data = ["--benchmark", `${DEMO}/benchmark.jsonl`, "--outputs", "outputs"];
  const links = await place.serve("--run", "run", ...data, "--raters", "r1");
  const page = await visit(t, links["Rater r1"]);
  await page.getByText("As [model], I drew it with [model].").waitFor();
  assert.equal(await page.locator(".sides h4").innerText(), "Cats");
  assert.match(links.said, /not on disk.*: 1, such as gone.png \(0101001, GPT-4o\+DALL-E3\)/);
  await (await visit(t, links.Organiser)).getByText("such as gone.png").waitFor();
});

test("a battle whose answer has gone is passed, and comes back with it", async (t) => {
  const { place, page, links, votes } = await poll(t, 2);
  const [answers, away] = ["outputs/=plain_output", "away"].map(place.path);
  renameSync(answers, away);
  await page.keyboard.press("1");
  await page.getByText("1 battle cannot be shown").waitFor();
  await page.keyboard.press("ArrowLeft");
  await reach(page, 1);
  assert.ok(await page.getByRole("button", { name: "A is better" }).isDisabled());
  await page.keyboard.press("ArrowRight");
  await page.getByText("1 battle cannot be shown").waitFor();
  await (await visit(t, links.Organiser)).getByText("=plain_output").first().waitFor();
  renameSync(away, answers);
  await reach(page, 2);
  assert.equal(votes().length, 1);
});

test("a phone has large buttons, names the answer on screen, and Back closes a zoom", async (t) => {
  const { page, links, votes } = await picturePoll(t, PHONE);
  for (const control of await page.locator("footer button").all()) {
    const { width, height } = await control.boundingBox();
    assert.ok(width >= 44 && height >= 44, await control.innerText());
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await page.evaluate(() => scrollTo(0, document.querySelector("#a").offsetTop + 200));
  assert.equal(await page.evaluate(() => document.elementFromPoint(99, 9).textContent), "Answer A");

  await page.locator("#a .picture").last().tap();
  await page.locator("dialog.zoom").waitFor();
  await page.goBack();
  await page.locator("dialog.zoom").waitFor({ state: "detached" });
  const { x, y } = await page.getByRole("button", { name: "A is better" }).boundingBox();
  for (const _ of [1, 2]) await page.touchscreen.tap(x + 20, y + 20);
  await reach(page, 2);
  assert.equal(votes().length, 1);

  const refused = await visit(t, links["Rater r1"].replace(/.\/$/, "-/"), PHONE);
  await refused.getByText("this link is not valid").waitFor();
  assert.equal(await refused.evaluate(() => innerWidth), 375);
});
