// The pages behind a real nginx, with TLS and a path prefix, set up as the manual has it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { test } from "node:test";
import { DEMO, DEMO_ANSWERS, idle, imageShows, press, visit, workplace } from "./harness.js";
import { flag, reach } from "./poll.js";

const OWN_CERTIFICATE = { ignoreHTTPSErrors: true };

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

async function startNginx(t, place, outer, inner) {
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert";
  execFileSync("openssl", request.split(" "), { cwd: place.path(""), stdio: "pipe" });
  const manual = readFileSync(resolve(import.meta.dirname, "../../../docs/people.md"), "utf8");
  const location = manual.match(/```nginx\n([^`]*)```/)[1].replace("8642", inner);
  const settings = `daemon off; master_process off; pid pid; error_log stderr notice; events {}
    http { access_log off; client_body_temp_path body; proxy_temp_path proxy;
      server { listen 127.0.0.1:${outer} ssl; ssl_certificate cert; ssl_certificate_key key; ${location} } }`;
  writeFileSync(place.path("nginx.conf"), settings);
  const nginx = spawn("nginx", ["-p", place.path(""), "-c", place.path("nginx.conf")]);
  t.after(() => nginx.kill());
  assert.match(String(await once(nginx.stderr, "data")), /\[notice\]/);
}

test("people vote, organise and upload behind nginx", async (t) => {
  const place = workplace(t);
  const [outer, inner] = [await freePort(), await freePort()];
  await startNginx(t, place, outer, inner);
  const battle = (data_id) => ({ data_id, model_A: "careful", model_B: "Human" });
  place.write("run/battles.json", ["0101001", "0101002"].map(battle));
  const args = ["--run", "run", ...DEMO_ANSWERS, "--labels", "labels", "--port", inner];
  const links = await place.serve(...args, "--public-url", `https://localhost:${outer}/arena`);

  const organiser = await visit(t, links.Organiser, OWN_CERTIFICATE);
  await organiser.getByLabel("A new rater's id").fill("r1");
  await press(organiser, "Invite");
  const link = await organiser.locator("#raters").getByLabel("Link").inputValue();
  assert.ok(link.startsWith(`https://localhost:${outer}/arena/`));
  // Mail programs often cut a link's last slash.
  const rater = await visit(t, link.slice(0, -1), OWN_CERTIFICATE);
  await reach(rater, 1);
  await imageShows(rater, "#a");
  await flag(rater, "Through the proxy");
  await rater.keyboard.press("1");
  await reach(rater, 2);
  await organiser.reload();
  await organiser.getByText("Through the proxy").waitFor();

  const editor = await visit(t, links.Editors, OWN_CERTIFICATE);
  await idle(editor);
  const buffer = Buffer.concat([readFileSync(`${DEMO}/images/cat.jpg`), Buffer.alloc(3 << 20)]);
  const large = { name: "large.jpg", mimeType: "image/jpeg", buffer };
  await editor.getByLabel("Image of input step 1").setInputFiles(large);
  await imageShows(editor, "#input");

  await place.stop();
  await rater.keyboard.press("4");
  await rater.getByText("a proxy answered with status 502").waitFor();
  await place.serve(...args, "--public-url", `https://localhost:${outer}/arena`);
  await rater.keyboard.press("4");
  await rater.getByText("Nothing is left").waitFor();
  assert.equal(JSON.parse(place.opening("votes", "run", "--format", "json")).votes, 2);
});
