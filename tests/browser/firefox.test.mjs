// The main path in Firefox: drop, overview, logs, and offline. Playwright needs a build of its own, so Puppeteer
// drives the one that FIREFOX names, over WebDriver BiDi.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { DIST, serve } from "../../scripts/lib/site.mjs";

const PATIENCE = Number(process.env.PATIENCE ?? 60_000);
const DEMO = readFileSync(join(DIST, "demo.tar.gz")).toString("base64");
assert.ok(process.env.FIREFOX, "Set FIREFOX to the path of Firefox, or run scripts/test.");
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  defaultViewport: { width: 1360, height: 820 },
  timeout: PATIENCE,
});
after(() => browser.close());

/** A test that gets a page and a server of its own, and fails on any error that the page throws. */
function inFirefox(name, run) {
  test(`Firefox: ${name}`, async (context) => {
    const [site, page, errors] = [await serve(), await browser.newPage(), []];
    context.after(() => page.close().finally(site.stop));
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => errors.push(error.message));
    await run(page, site);
    assert.deepEqual(errors, []);
  });
}

const reach = (page, state) => page.waitForSelector(`body[data-state=${state}]`);

function see(page, selector, words) {
  const isThere = (selector, words) =>
    [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(words));
  return page.waitForFunction(isThere, { polling: 100 }, selector, words);
}

async function dropDemo(page) {
  await reach(page, "empty");
  await page.evaluate((demo) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(demo), (letter) => letter.charCodeAt(0))], "demo.tar.gz"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, DEMO);
}

async function investigate(page) {
  await reach(page, "ready");
  await see(page, "main .finding", "orders-db");
  await page.click('nav a[href^="#/logs"]');
  await see(page, "main .pattern", "connection refused");
  await page.type("#filter", "refused");
  await see(page, "main .match", "refused");
}

inFirefox("a dropped archive gives its overview and its logs", async (page, site) => {
  await page.goto(site.url);
  await dropDemo(page);
  await investigate(page);
});

inFirefox("the same after the server has stopped", async (page, site) => {
  await page.goto(site.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null, { polling: 100 });
  site.stop();
  await page.goto("about:blank");
  await page.goto(site.url);
  await dropDemo(page);
  await investigate(page);
});

inFirefox("the one-file page from file://", async (page) => {
  await page.goto(pathToFileURL(join(DIST, "dumpscope.html")).href);
  await dropDemo(page);
  await investigate(page);
});

inFirefox("a link opens a dump beside the one-file page", async (page, site) => {
  await page.goto(`${site.url}dumpscope.html#/overview?open=demo.tar.gz`);
  await investigate(page);
});
