// The report of the released verdicts: its address, its tie rule, its keys and its looks.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { SHARED, visit, workplace } from "./harness.js";
import { ARENA, choose } from "./report-page.js";

const place = workplace({ after });
place.opening(
  "report",
  `people=${ARENA}/judge_modelAB_results.json`,
  `GPT-4o=${ARENA}/gpt-judge_modelAB_results.json`,
  ...["--scores", `${ARENA}/gpt-score_results.json`],
  ...["--benchmark", `${SHARED}/opening/OpenING-benchmark/test_data.jsonl`],
  ...["--outputs", `${SHARED}/opening/gen_outputs`, "--out", "out"],
);
const open = (t) => visit(t, pathToFileURL(place.path("out/index.html")).href);
const read = (name) => readFileSync(place.path(`out/${name}`), "utf8");
const openBattle = (page) => page.locator("#battle h3").first().innerText();
const waitForBattle = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

test("the address holds the judge, the rule, the filters and the battle", async (t) => {
  const page = await open(t);
  const choices = { judge: "GPT-4o", rule: "ties half", model: "Emu2", outcome: "the model lost" };
  const count = await choose(page, choices);
  await page.locator("#list button").nth(3).click();
  const id = (await page.locator("#list [aria-current] .muted").first().innerText()).slice(0, 7);
  await page.getByRole("heading", { name: `Input ${id}` }).waitFor();
  const battle = await openBattle(page);

  await page.reload();
  assert.equal(await choose(page, {}), count);
  await waitForBattle(page, battle);
  await waitForBattle(page, "Win rates, ties half, by GPT-4o");
  assert.notEqual(await choose(page, { model: "anole" }), count);
  await page.goBack();
  await waitForBattle(page, battle);
  assert.equal(await page.locator("#model").inputValue(), "emu2");
});

test("the order, the ranks and the charts follow the tie rule, and the audit says that it does not", async (t) => {
  const page = await open(t);
  const orders = new Set();
  for (const rule of ["force divided", "without ties", "ties zero", "ties half"]) {
    await choose(page, { rule });
    const table = page.locator("#leaderboard table:visible").first();
    const rates = await table.locator("td:nth-child(4)").allInnerTexts();
    const texts = await page.locator("#leaderboard .wide svg:visible text").allTextContents();
    for (const shown of [rates, texts.filter((text) => /\.\d%$/.test(text))]) {
      const figures = shown.map(Number.parseFloat);
      assert.equal(figures.length, 11);
      assert.deepEqual(
        figures,
        figures.toSorted((x, y) => y - x),
        rule,
      );
    }
    orders.add(String(await table.locator("td:nth-child(-n + 2)").allInnerTexts()));
  }
  assert.ok(orders.size > 1);
  await page.locator("#audit").getByText("The tie rule does not apply").waitFor();
});

test("a list has the battles that its figure counts", async (t) => {
  const page = await open(t);
  assert.equal(await choose(page, { model: "Show-o", outcome: "the model lost" }), 439);
  assert.equal(await choose(page, { rule: "without ties" }), 289);
  for (const rule of ["without ties", "force divided"]) {
    await choose(page, { rule, judge: "GPT-4o" });
    const cell = page.locator("g[data-model=show-o][data-opponent=emu2]:visible");
    const [, battles] = (await cell.locator("title").textContent()).match(/battles: (\d+)/);
    await cell.click();
    assert.equal(await choose(page, {}), Number(battles));
  }
});

test("keys reach a heat map's cells, the intervals, the list and the open battle", async (t) => {
  const page = await open(t);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator("figure:has(g[data-model]):visible").getByText("SVG").focus();
  await press("Tab", "ArrowRight", "ArrowDown");
  const figures = await page.locator("#leaderboard [role=status]:visible").innerText();
  assert.match(figures, /^GPT-4o\+DALL-E3 against Gemini1.5\+Flux: [\d.]+% \[[\d.]+, [\d.]+\]/);
  await press("Enter", "ArrowDown", "ArrowDown", "ArrowUp");
  assert.equal(await page.locator("#opponent").inputValue(), "gemini1.5+flux");
  assert.equal(await page.locator("#list button").nth(1).getAttribute("aria-current"), "true");
  await press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "battle");

  assert.equal(await page.locator("#topics td small:visible").count(), 0);
  await page.getByLabel("Show intervals").press("Space");
  assert.ok((await page.locator("#topics td small:visible").count()) > 200);
});

test("the few battles with answers can be found, and give no bias to length", async (t) => {
  const page = await open(t);
  await page.getByText("2 of the 4304 battles have both answers here").waitFor();
  assert.equal(await choose(page, { answers: "both are here" }), 2);
  await page.locator("#battle .side-b img").first().waitFor();
  await page.getByText("the bias to length and to images is unknown").waitFor();
  assert.doesNotMatch(read("tables/audit-2-bias.csv"), /longer/);
});

test("a dark theme gives a dark page, and a phone readable charts", async (t) => {
  const page = await open(t);
  const lightness = (selector, property) =>
    page.evaluate(
      ([selector, property]) =>
        Number(getComputedStyle(document.querySelector(selector))[property].match(/\d+/)[0]),
      [selector, property],
    );
  const shades = async () => [
    (await lightness(".card", "backgroundColor")) > 128,
    (await lightness("td", "color")) > 128,
    (await lightness("svg text:not([fill])", "fill")) > 128,
  ];
  assert.deepEqual(await shades(), [true, false, false]);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.deepEqual(await shades(), [false, true, true]);

  await page.setViewportSize({ width: 375, height: 700 });
  const sizes = await page.locator("svg:visible text").evaluateAll((texts) =>
    texts.map((text) => {
      const { a, b } = text.getScreenCTM();
      return Math.hypot(a, b) * Number.parseFloat(getComputedStyle(text).fontSize);
    }),
  );
  assert.ok(sizes.length > 100 && Math.min(...sizes) >= 11, String(Math.min(...sizes)));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});

test("no file names a folder of this machine, and a chart's file names its judge and rule", () => {
  const entries = readdirSync(place.path("out"), { recursive: true });
  const texts = entries.filter((name) => /\.(html|js|csv|tex|svg)$/.test(name));
  assert.deepEqual(
    texts.filter((name) => read(name).includes(SHARED)),
    [],
  );
  assert.match(read("tables/method.csv"), /people, from judge_modelAB_results.json/);
  assert.match(
    read("charts/win-rates-2-ties_half.svg"),
    /<text[^>]*>Win rate, ties half, by GPT-4o</,
  );
  assert.match(read("tables/head-to-head-1-force_divided.csv"), /^model,Human,.*\nHuman,,0\.\d+,/);
});
