import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DEMO, HOSTILE, idle, imageShows, MARKUP, press, visit, workplace } from "./harness.js";
import { edit, save } from "./labels.js";

const photo = (name) => readFileSync(`${DEMO}/images/${name}.jpg`);

/** A headless browser has no clipboard or desktop, so the event is made in the page. */
function give(locator, type, name) {
  return locator.evaluate(
    (target, [type, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], "image.jpg", { type: "image/jpeg" }));
      const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      target.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
    },
    [type, [...photo(name)]],
  );
}

test("an instance with an uploaded, a pasted and a dropped image is exported", async (t) => {
  const place = workplace(t);
  const page = await visit(t, (await place.serve("--labels", "labels")).Editors);
  await idle(page);
  await page.keyboard.press("Control+s");
  await page.getByText("the input needs some text or an image").waitFor();

  await page.getByLabel("Topic").fill("Animals");
  await page.getByLabel("Task").fill(MARKUP);
  await page.getByLabel("Text of input step 1").fill(HOSTILE);
  await page.getByLabel("Image of input step 1").setInputFiles(`${DEMO}/README.md`);
  await page.getByText("README.md was not added: not a PNG").waitFor();
  await page.getByLabel("Image of input step 1").setInputFiles(`${DEMO}/images/cat.jpg`);
  await imageShows(page, "#input");
  await page.getByLabel("Text of output step 1").fill("Last.");
  await give(page.getByLabel("Text of output step 1"), "paste", "coffee");
  await imageShows(page, "#output");
  await page.locator("#output").getByRole("button", { name: "Add a step" }).click();
  await page.getByLabel("Text of output step 2").fill("First.");
  await give(page.getByLabel("Text of output step 2"), "drop", "rocket");
  await imageShows(page, "#output li:nth-child(2)");
  await press(page, "Move output step 2 up");
  await save(page, "0101001");
  assert.ok((await page.locator("#instances").innerText()).includes(HOSTILE));

  await press(page, "Export…");
  await press(page, "Export");
  await page.getByText("0 dev and 1 test instances").waitFor();
  const exported = (name) => readFileSync(place.path(`labels/exports/1/${name}`));
  const [{ input }, { output }] = JSON.parse(exported("test_data.jsonl")).conversations;
  assert.deepEqual(
    [...input, ...output].map((step) => [step.text, exported(step.image)]),
    [
      [`<BEGIN> ${HOSTILE} <image>`, photo("cat")],
      ["First. <image>", photo("rocket")],
      ["Last. <image>", photo("coffee")],
    ],
  );
});

test("the second of two editors sees the first one's version and must choose", async (t) => {
  const { open, question } = await edit(t);
  const [first, second] = [await open(), await open()];
  await first.getByLabel("Text of input step 1").fill("The first editor's words");
  await save(first, "0101001");
  await second.getByLabel("Text of input step 1").fill("The second editor's words");
  await second.keyboard.press("Control+s");
  await second.getByRole("dialog").getByText("The first editor's words").waitFor();
  assert.equal(question(), "<BEGIN> The first editor's words");
  await press(second, "Replace theirs with mine");
  await second.getByText("Saved", { exact: true }).waitFor();
  assert.equal(question(), "<BEGIN> The second editor's words");
});

test("next and previous lose no edit, and a duplicate is warned of", async (t) => {
  const page = await (await edit(t)).open();
  const text = page.getByLabel("Text of input step 1");
  const question = await text.inputValue();
  await press(page, "Next →");
  await page.getByRole("heading", { name: "Instance 0101002" }).waitFor();
  await idle(page);
  await text.fill(question.toUpperCase());
  await press(page, "← Previous");
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await page.getByText("The input duplicates that of 0101001.").waitFor();
  await press(page, "Keep editing");
  await idle(page);
  assert.equal(await text.inputValue(), question.toUpperCase());
  await press(page, "← Previous");
  await press(page, "Discard");
  await page.getByRole("heading", { name: "Instance 0101001" }).waitFor();
});
