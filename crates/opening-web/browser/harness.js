// A real `opening` binary and a real Chromium for each test file.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { launch } from "./chromium.js";

const ROOT = resolve(import.meta.dirname, "../../..");
const BINARY = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/opening");
export const DEMO = join(ROOT, "fixtures/demo");
export const SHARED = join(ROOT, "../shared");
export const DEMO_ANSWERS = [
  "--benchmark",
  `${DEMO}/benchmark.jsonl`,
  "--outputs",
  `${DEMO}/outputs`,
];

/** Would run, or change the page, if it were taken for HTML. It can be a folder's name. */
export const MARKUP = `<img src=x onerror="window.ran=1">&amp;`;
export const HOSTILE = `</script><script>window.ran=1</script>${MARKUP} $\\input{x}$ =1+1`;

export const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };

const browser = await launch();
after(() => browser.close());

/** A folder to run `opening` in, which goes when the test ends. */
export function workplace(test) {
  const cwd = mkdtempSync(join(tmpdir(), "opening-"));
  const servers = [];
  const stop = () => Promise.all(servers.splice(0).map((kill) => kill()));
  test.after(() => stop().then(() => rmSync(cwd, { recursive: true })));
  return {
    stop,
    path: (name) => join(cwd, name),
    write(name, value) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), JSON.stringify(value));
    },
    opening: (...args) => execFileSync(BINARY, args, { cwd, encoding: "utf8", stdio: "pipe" }),
    /** Resolves to the links, under `Organiser`, `Editors` and `Rater ID`, and to all it `said`. */
    async serve(...args) {
      const port = args.includes("--port") ? [] : ["--port", "0"];
      const child = spawn(BINARY, ["serve", ...port, ...args], { cwd });
      const ended = new Promise((done) => child.on("exit", done));
      servers.push(() => child.kill("SIGKILL") && ended);
      const links = { said: "" };
      for await (const line of createInterface(child.stderr)) {
        if (line.startsWith("Serving")) return links;
        assert.doesNotMatch(line, /^error/);
        links.said += `${line}\n`;
        const [, who, link] = line.match(/^(.*): (https?:\S+)$/) ?? [];
        links[who] = link;
      }
      assert.fail("the server ended");
    },
  };
}

/** A page that fails the test if it throws, runs a script from data, or loads from elsewhere. */
export async function visit(test, url, device) {
  const page = await browser.newPage(device);
  const faults = [];
  const home = url.slice(0, url.lastIndexOf("/") + 1);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(home) || faults.push(request.url()));
  page.on("console", (line) => /Content.Security/.test(line.text()) && faults.push(line.text()));
  test.after(async () => {
    const ran = await page.evaluate(() => window.ran ?? document.querySelector("img[src=x]")?.src);
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.close();
    assert.deepEqual({ faults, ran }, { faults: [], ran: undefined });
  });
  await page.goto(url);
  return page;
}

/** Waits until a served page takes input again. */
export function idle(page) {
  return page.locator("body[aria-busy=false]").waitFor();
}

/** The server acts on these requests at once, and its replies wait until they are released. */
export async function holdReplies(page, pattern) {
  const signal = () => {
    const made = {};
    made.promise = new Promise((give) => Object.assign(made, { give }));
    return made;
  };
  const [reached, released] = [signal(), signal()];
  await page.route(pattern, async (route) => {
    const response = await route.fetch();
    reached.give();
    await released.promise;
    await route.fulfill({ response });
  });
  return { reached: reached.promise, release: released.give };
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Waits until the first image under `selector` has pixels. */
export function imageShows(page, selector) {
  return page.waitForFunction(
    (s) => document.querySelector(`${s} img`)?.naturalWidth > 0,
    selector,
  );
}

/** Two models that answer the demo's first instances, one with hostile text and a hostile name. */
export function writeHostileAnswers(place, count) {
  const battles = ["0101001", "0101002", "0101003", "0201001", "0201002", "0201003"]
    .slice(0, count)
    .map((data_id) => ({ data_id, model_A: MARKUP, model_B: "=plain" }));
  const answer = (text) => ({ conversations: [{ output: [{ text, image: null }] }] });
  for (const { data_id } of battles) {
    place.write(`outputs/${MARKUP}_output/${data_id}.json`, answer("The right answer."));
    place.write(`outputs/=plain_output/${data_id}.json`, answer(HOSTILE));
  }
  place.write("battles.json", battles);
  return { battles, flags: ["--benchmark", `${DEMO}/benchmark.jsonl`, "--outputs", "outputs"] };
}
