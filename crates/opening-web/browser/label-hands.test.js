// Labelling under ordinary hands: double clicks, typing ahead, slow uploads and second thoughts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DEMO, holdReplies, idle, imageShows, press, SHARED } from "./harness.js";
import { edit, opened, save } from "./labels.js";

const CAT = `${DEMO}/images/cat.jpg`;

test("the released split is searched, edited and mended with no other change", async (t) => {
  const { open, stored } = await edit(t, `${SHARED}/opening/OpenING-benchmark/test_data.jsonl`);
  const steps = (id) => stored(id).conversations.flatMap((turn) => turn.input ?? turn.output);
  const before = steps("0602093");
  const page = await open("0602093");
  const listed = () => page.locator("#instances strong").allInnerTexts();
  const search = async (words) => {
    await page.getByLabel("Filter").fill(words);
    await idle(page);
    return listed();
  };
  const found = await search("sea water");
  assert.deepEqual(found.slice(0, 2), ["0602093", "0602099"]);
  assert.deepEqual((await search("WATER  sea")).sort(), found.sort());

  await search("060209");
  await page.getByLabel("Only those with missing images").check();
  await page.getByText(`Not on disk: ${before[0].image}`).waitFor();
  await page.getByLabel("Image of input step 1").setInputFiles(CAT);
  await page.getByLabel("Image of output step 1").setInputFiles(`${DEMO}/images/rocket.jpg`);
  await save(page, "0602093");
  const mended = steps("0602093");
  assert.deepEqual(...[mended, before].map((all) => all.map((step) => step.text)));
  assert.ok(mended.every((step, at) => step.image !== before[at].image));

  await press(page, "Next →");
  await page.getByRole("heading", { name: "Instance 0602093" }).waitFor({ state: "detached" });
  await idle(page);
  const [id, ...others] = [page.url().split("#")[1], ...(await listed())];
  assert.ok(others.includes(id) && !others.includes("0602093"));
  const { image } = steps(id)[0];
  await page.getByLabel("Text of input step 1").fill("Other words.");
  await save(page, id);
  assert.deepEqual(steps(id)[0], { text: "<BEGIN> Other words. <image>", image });
});

test("a double click removes or moves one step, and a removal is undone", async (t) => {
  const page = await (await edit(t)).open();
  const texts = () =>
    page.locator("#output textarea").evaluateAll((all) => all.map((e) => e.value));
  const [first, second] = await texts();
  await page.getByLabel("Remove output step 1").dblclick({ delay: 50 });
  assert.deepEqual(await texts(), [second]);
  await press(page, "Undo removing step 1");
  await page.getByText("Saved", { exact: true }).waitFor();
  await page.getByLabel("Move output step 1 down").dblclick();
  assert.deepEqual(await texts(), [second, first]);
  await page.locator("#output").getByRole("button", { name: "Remove the image" }).first().click();
  await press(page, "Undo removing the image of step 1");
  assert.equal(await page.locator("#output img").count(), 2);
});

test("a deleted topic's number is not given to another, and 2*3 is not 2+3", async (t) => {
  const page = await (await edit(t)).open();
  const write = async (topic, question, id) => {
    await press(page, "New instance");
    await idle(page);
    await page.getByLabel("Topic").fill(topic);
    await page.getByLabel("Text of input step 1").fill(question);
    await page.getByLabel("Text of output step 1").fill("A number.");
    await save(page, id);
  };
  await write("Sums", "What is 2*3?", "0301001");
  await press(page, "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await write("Algebra", "What is 2*3?", "0401001");
  await write("Sums", "What is 2+3?", "0301002");
});

test("topics and tasks are renamed, and another editor's save follows", async (t) => {
  const { open, stored } = await edit(t);
  const [page, other] = [await open(), await open("0101002")];
  const capitals = stored("0101001").subtask_name.toUpperCase();
  await page.getByLabel("Task").first().fill(capitals);
  await page.keyboard.press("Control+s");
  await press(page, "Rename");
  await idle(page);
  await press(page, "Rename topic…");
  await page.getByLabel("New name").fill("Photographs");
  await page.keyboard.press("Enter");
  await page.getByText("The topic is now “Photographs”").waitFor();
  await page.getByText("Saved", { exact: true }).waitFor();

  await other.getByLabel("Text of input step 1").fill("Other words.");
  await other.keyboard.press("Control+s");
  await press(other, "Replace theirs with mine");
  await opened(other, "0101002");
  for (const { meta_task_name, subtask_name } of ["0101001", "0101002", "0101003"].map(stored)) {
    assert.deepEqual([meta_task_name, subtask_name], ["Photographs", capitals]);
  }
  await press(page, "Rename topic…");
  await page.getByLabel("New name").fill(stored("0201001").meta_task_name);
  await press(page, "Rename");
  await page.getByText("another topic is called").waitFor();
});

test("an upload shows, is not left without a question, and does not disturb typing", async (t) => {
  const page = await (await edit(t)).open("");
  const upload = await holdReplies(page, /api\/images$/);
  await page.getByLabel("Image of input step 1").setInputFiles(CAT);
  await page.getByText("Uploading 1 image…").waitFor();
  await page.getByLabel("Text of input step 1").click();
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await page.keyboard.type("One, ");
  upload.release();
  await imageShows(page, "#input");
  await page.keyboard.type("two.");
  assert.equal(await page.getByLabel("Text of input step 1").inputValue(), "One, two.");
});

test("typing while Previous loads, and an export with unsaved changes, raise a question", async (t) => {
  const { place, open } = await edit(t);
  const page = await open("0101002");
  const loading = await holdReplies(page, /instances\/0101001$/);
  await press(page, "← Previous");
  await loading.reached;
  await page.getByLabel("Text of input step 1").fill("Typed meanwhile");
  loading.release();
  await page.getByText("This instance has unsaved changes").waitFor();
  await page.keyboard.type(" more\n");
  await press(page, "Stay");
  await opened(page, "0101002");

  await press(page, "Export…");
  await page.getByLabel("Share for the test split").fill("1");
  await press(page, "Export");
  await press(page, "Save and export");
  await page.getByText("0 dev and 6 test").waitFor();
  assert.match(readFileSync(place.path("labels/exports/1/test_data.jsonl"), "utf8"), /meanwhile/);
});

test("the page follows its address, and the address the page", async (t) => {
  const page = await (await edit(t)).open();
  const goTo = (id) => page.goto(page.url().replace(/#.*/, `#${id}`));
  await goTo("0201002");
  await opened(page, "0201002");
  await goTo("0909009");
  await page.getByText("there is no instance 0909009").waitFor();
  await page.getByLabel("Text of input step 1").fill("Unsaved");
  await goTo("0101003");
  await press(page, "Stay");
  await idle(page);
  assert.match(page.url(), /#0201002$/);
});

test("each bad file among nine is named", async (t) => {
  const page = await (await edit(t)).open("");
  const file = (at) => ({
    name: `${at}.jpg`,
    mimeType: "image/jpeg",
    buffer: at % 3 === 1 ? Buffer.from("no image") : readFileSync(CAT),
  });
  await page.getByLabel("Image of output step 1").setInputFiles([...Array(9).keys()].map(file));
  await idle(page);
  const problems = await page.locator("#problem").innerText();
  assert.deepEqual(problems.match(/^\d.jpg/gm), ["1.jpg", "4.jpg", "7.jpg"]);
  assert.equal(await page.locator("#output img").count(), 6);
});
