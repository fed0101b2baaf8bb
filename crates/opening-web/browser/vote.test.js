import assert from "node:assert/strict";
import { test } from "node:test";
import { HOSTILE, idle, imageShows, MARKUP, press, visit } from "./harness.js";
import { chosenTags, flag, picturePoll, poll, reach } from "./poll.js";

async function isRightAnswerA(page) {
  return (await page.locator("#a-steps").innerText()).includes("The right answer.");
}

const chosen = (vote) => vote[vote.winner.includes("A") ? "model_A" : "model_B"].name;

test("votes and changed votes go to the model chosen, on either side", async (t) => {
  const { page, votes } = await poll(t, 6);
  const sides = [];
  for (let number = 1; number <= 6; number++) {
    await reach(page, number);
    sides.push(await isRightAnswerA(page));
    await page.keyboard.press(sides.at(-1) ? "1" : "4");
  }
  await page.getByText("Nothing is left").waitFor();
  assert.equal(new Set(sides).size, 2, "some battles were shown swapped, and some not");
  assert.deepEqual(votes().map(chosen), Array(6).fill(MARKUP));

  await page.reload();
  await page.getByText("r1 · 6 votes · 0 skipped · 0 left").waitFor();
  for (let number = 6; number >= 1; number--) {
    await idle(page);
    await page.keyboard.press("ArrowLeft");
    await reach(page, number);
  }
  for (const [at, wasA] of sides.entries()) {
    await reach(page, at + 1);
    assert.equal(await isRightAnswerA(page), wasA, "a battle keeps its sides");
    assert.equal(
      await page.locator("#verdicts [aria-pressed=true]").getAttribute("value"),
      wasA ? "A" : "B",
    );
    await page.keyboard.press(wasA ? "3" : "2");
  }
  await page.getByText("Nothing is left").waitFor();
  assert.deepEqual(votes().map(chosen), Array(6).fill("=plain"));
  assert.ok(votes().every((vote) => vote.winner.startsWith("Tie") && vote.judge === "r1"));
});

test("tags, flags and skips are kept, and hostile text stays text", async (t) => {
  const { page, links, votes } = await poll(t, 3);
  assert.ok((await page.locator(".sides").innerText()).includes(HOSTILE));
  await page.locator("#a").getByRole("button", { name: "poor image" }).click();
  await page.getByLabel("Your own tag for answer B").pressSequentially("1 f s");
  await flag(page, MARKUP);
  await page.getByRole("button", { name: "B is better" }).click();
  await reach(page, 2);
  await page.keyboard.press("s");
  await reach(page, 3);
  assert.deepEqual(
    votes().map((vote) => [vote.winner, vote.notes.at(-1)]),
    [["B", `flagged: ${MARKUP}`]],
  );

  for (const number of [2, 1]) {
    await page.keyboard.press("ArrowLeft");
    await reach(page, number);
  }
  assert.deepEqual(await chosenTags(page), ["poor image", "1 f s"]);

  const organiser = await visit(t, links.Organiser);
  await organiser.getByText("1 of 3 votes on 3 battles").waitFor();
  await organiser.getByLabel("A new rater's id").fill(MARKUP);
  await press(organiser, "Invite");
  const link = await organiser
    .locator("#raters")
    .getByRole("row", { name: MARKUP })
    .getByLabel("Link")
    .inputValue();
  await (await visit(t, link)).getByText(`${MARKUP} · 0 votes`).waitFor();
});

test("a vote that the server did not get is not shown as cast", async (t) => {
  const { place, args, links, page, votes } = await poll(t, 2);
  await place.stop();
  await page.keyboard.press("1");
  await page.getByText("Your vote may not have been saved").waitFor();
  assert.equal(await page.locator("#verdicts [aria-pressed=true]").count(), 0);
  await place.serve(...args, "--port", new URL(links.Organiser).port);
  await page.keyboard.press("1");
  await reach(page, 2);
  assert.equal(votes().length, 1);
});

test("images zoom without a vote being cast, and the criteria are at hand", async (t) => {
  const { place, page } = await picturePoll(t);
  assert.equal(await page.locator("#criteria li:visible").count(), 7);
  await page.keyboard.press("z");
  await imageShows(page, ".zoom");
  await page.keyboard.press("1");
  await page.keyboard.press("ArrowRight");
  await page.getByText(/^Answer A · image 2 of/).waitFor();
  await page.keyboard.press("Escape");
  assert.equal(JSON.parse(place.opening("votes", "run", "--format", "json")).votes, 0);
});
