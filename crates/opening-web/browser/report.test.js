import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import {
  DEMO_ANSWERS,
  HOSTILE,
  imageShows,
  MARKUP,
  press,
  SHARED,
  workplace,
  writeHostileAnswers,
} from "./harness.js";
import { choose, openReport, verdict } from "./report-page.js";

test("the filters find a model's losses and the judges' disagreements, on either side", async (t) => {
  const place = workplace(t);
  place.write("people.json", [
    verdict("0101001", "careful", "hasty", "A"),
    verdict("0101002", "hasty", "careful", "B"),
    verdict("0201001", "hasty", "wordy", "A"),
    verdict("0201002", "wordy", "careful", "Tie(B)"),
  ]);
  place.write("judge.json", [
    verdict("0101001", "hasty", "Careful", "B"),
    { ...verdict("0101002", "careful", "hasty", "B"), explanation: "B is brief." },
    verdict("0201002", "wordy", "careful", "B"),
  ]);
  const page = await openReport(t, place, "people.json", "judge.json", ...DEMO_ANSWERS);
  assert.equal(await choose(page, {}), 4);
  await imageShows(page, "#battle .side-a");
  assert.equal(await choose(page, { model: "hasty" }), 3);
  assert.equal(await choose(page, { outcome: "the model lost" }), 2);
  assert.equal(await choose(page, { judge: "judge" }), 1);
  assert.equal(await choose(page, { model: "any", outcome: "any", dissent: "agree" }), 1);
  assert.equal(await choose(page, { dissent: "differ, if only by a tie" }), 2);
  assert.equal(await choose(page, { dissent: "take opposite sides" }), 1);
  await page.getByRole("heading", { name: "Input 0101002" }).waitFor();
  assert.match(
    await page.locator("#battle").innerText(),
    /people: careful wins \(no reason was given\)\s+judge: hasty wins\s+It saw A and B exchanged:\s+B is brief.\s+A: hasty/,
  );
  assert.equal(await choose(page, { dissent: "any", task: "1. Everyday Guides" }), 2);
  await press(page, "Next battle");
  await page.getByRole("heading", { name: "Input 0101002" }).waitFor();
  assert.equal(await choose(page, { model: "wordy" }), 0);

  await choose(page, { judge: "people", rule: "ties half" });
  assert.equal(await page.locator("#leaderboard svg:visible").count(), 2);
  await page.getByRole("heading", { name: "Head to head, ties half, by people" }).waitFor();
  await page.locator("g[data-model=wordy][data-opponent=careful]:visible").click();
  assert.equal(await choose(page, {}), 1);
  await page.getByRole("heading", { name: "Input 0201002" }).waitFor();
});

test("hostile names and answers stay text in the page and its charts", async (t) => {
  const place = workplace(t);
  const { battles, flags } = writeHostileAnswers(place, 3);
  const decide = (battle) => ({
    ...battle,
    winner: "A",
    judge: HOSTILE,
    explanation: HOSTILE,
    notes: [HOSTILE],
  });
  place.write("verdicts.json", battles.map(decide));
  const page = await openReport(t, place, "verdicts.json", ...flags);
  await page.getByRole("heading", { name: `A: ${MARKUP}` }).waitFor();
  assert.ok((await page.locator("#battle .card.side-b").innerText()).includes(HOSTILE));
  assert.equal(await page.locator("#battle blockquote").innerText(), HOSTILE);
  assert.equal(await page.locator("#leaderboard td").nth(1).innerText(), MARKUP);
  assert.equal(await choose(page, { model: MARKUP, outcome: "the model won" }), 3);

  const names = readdirSync(place.path("out/charts"));
  assert.equal(names.length, 8);
  const charts = names.map((name) => readFileSync(place.path(`out/charts/${name}`), "utf8"));
  const strays = await page.evaluate((charts) => {
    const parse = (chart) => new DOMParser().parseFromString(chart, "image/svg+xml");
    return charts.filter((chart) => parse(chart).querySelector("parsererror, script, img"));
  }, charts);
  assert.deepEqual(strays, []);
});

test("the released verdicts filter with no answers or images, a page at a time", async (t) => {
  const file = `${SHARED}/opening/Interleaved_Arena/judge_modelAB_results.json`;
  const page = await openReport(t, workplace(t), file);
  assert.equal(await choose(page, {}), 4302);
  assert.ok((await page.locator("#list button").count()) <= 100);
  const lost = ({ model_A, model_B, winner }) =>
    ({ A: model_B, B: model_A })[winner.replace(/Tie|[()]/g, "")]?.name === "Emu2";
  const expected = JSON.parse(readFileSync(file, "utf8")).filter(lost).length;
  assert.equal(await choose(page, { model: "Emu2", outcome: "the model lost" }), expected);
  await page.locator("#list button").last().click();
  await page.getByText("made without the benchmark").first().waitFor();
});

test("an exam's page has its conclusion, and its worst cases open with their images", async (t) => {
  const place = workplace(t);
  place.opening("exam", ...DEMO_ANSWERS.slice(0, 2), "--judge", "random", "--kinds", "one_card");
  const page = await openReport(t, place, "exam-run");
  await page.getByText("It is fooled by one card of text and no other picture").waitFor();
  await page.getByText("Worst cases: one card of text").click();
  await imageShows(page, "#exam .side-b");
});

test("checkpoints with long names have a curve, labels that differ and a test of each step", async (t) => {
  const place = workplace(t);
  const names = [100, 200, 300].map(
    (step) => `my-lab-interleaved-7b-step${step}-final-merged-bf16`,
  );
  const battles = (id) => [
    verdict(id, names[1], names[0], "A"),
    verdict(id, names[1], names[2], "A"),
    verdict(id, names[0], names[2], "Tie"),
  ];
  place.write("v.json", Array.from({ length: 12 }, (_, n) => battles(`01010${10 + n}`)).flat());
  const page = await openReport(t, place, "v.json", "--checkpoints", names.join());
  for (const chart of await page.locator("svg:visible").all()) {
    const labels = await chart
      .locator("text")
      .evaluateAll((all) => all.map((e) => e.lastChild.data));
    const steps = labels.map((label) => label.match(/step\d+/)?.[0]).filter(Boolean);
    assert.deepEqual([...new Set(steps)].sort(), ["step100", "step200", "step300"]);
  }
  const heights = await page
    .locator("#checkpoints svg:visible circle")
    .evaluateAll((dots) => dots.map((dot) => dot.cy.baseVal.value));
  assert.ok(heights[1] < heights[0] && heights[0] === heights[2], String(heights));
  assert.deepEqual(await page.locator("#checkpoints summary.regressed:visible").allInnerTexts(), [
    `${names[2]} is worse than ${names[1]} overall, on 1.1`,
  ]);
  assert.throws(() => place.opening("report", "v.json", "--checkpoints", "x", "--out", "no"), /x/);
});

test("a loss leads to its battle, with a reason in words, numbers behind a click and Markdown", async (t) => {
  const place = workplace(t);
  const answer = (text) => ({ conversations: [{ output: [{ text, image: null }] }] });
  place.write("outputs/mine_output/0101001.json", answer("## Tea\n3. **Steep** it <b>well</b>"));
  place.write("outputs/rival_output/0101001.json", answer("Boil it."));
  const [A, B] = [1, 0].map((missing_images) => ({ missing_text: 0, missing_images }));
  const lost = { ...verdict("0101001", "mine", "rival", "B"), explanation: { A, B } };
  place.write("v.json", [verdict("0100001", "mine", "rival", "A"), lost]);
  const score = { Wit: { Score: 2, Justification: "It is dull." } };
  place.write("scores.json", [{ data_id: "0101001", model: "mine", score }]);
  const flags = [...DEMO_ANSWERS.slice(0, 2), "--outputs", "outputs", "--scores", "scores.json"];
  const page = await openReport(t, place, "v.json", ...flags);

  await page.locator("#losses summary").first().click();
  await page.locator("#losses").getByRole("cell", { name: "lacks images" }).waitFor();
  await page.getByRole("link", { name: "0101001, against rival" }).click();
  const battle = page.locator("#battle");
  await battle.getByText("By the judge's measurements, A lacks images.").waitFor();
  const signal = battle.getByText("No usable image where one is wanted");
  assert.equal(await signal.isVisible(), false);
  await battle.getByText("The numbers").click();
  await signal.waitFor();
  await battle.getByText("Its scores").click();
  await battle.getByText("It is dull.").waitFor();
  assert.equal(
    await battle.locator(".prose").innerHTML(),
    '<h4>Tea</h4><ol start="3"><li><strong>Steep</strong> it &lt;b&gt;well&lt;/b&gt;</li></ol>',
  );
});
