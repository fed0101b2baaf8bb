// Draws the README's picture of a report: node screenshot.js demo/run/report docs/images/report.png

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.js";

const [report, picture] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(pathToFileURL(resolve(report, "index.html")).href);
await page.screenshot({ path: picture });
await browser.close();
