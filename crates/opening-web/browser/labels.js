// A folder of labels with editors' pages, for the tests of labelling.

import { readFileSync } from "node:fs";
import { DEMO, idle, visit, workplace } from "./harness.js";

export async function edit(t, benchmark = `${DEMO}/benchmark.jsonl`) {
  const place = workplace(t);
  place.opening("labels", "import", benchmark, "--out", "labels");
  const { Editors } = await place.serve("--labels", "labels");
  const open = async (id = "0101001") => {
    const page = await visit(t, `${Editors}#${id}`);
    await (id ? opened(page, id) : idle(page));
    return page;
  };
  const stored = (id) => JSON.parse(readFileSync(place.path(`labels/${id}.json`), "utf8"));
  const question = (id = "0101001") => stored(id).conversations[0].input[0].text;
  return { place, open, stored, question };
}

export async function opened(page, id) {
  await page.getByRole("heading", { name: `Instance ${id}` }).waitFor();
  await idle(page);
}

export async function save(page, id) {
  await page.keyboard.press("Control+s");
  await opened(page, id);
  await page.getByText("Saved", { exact: true }).waitFor();
}
