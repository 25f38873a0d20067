// The measurements. Each is timed inside the page.
import { join } from "node:path";
import { installMeter, readMeter } from "../lib/meter.mjs";
import { ROOT, reach } from "../lib/site.mjs";

/** @typedef {import("playwright-core").Page} Page
 * @typedef {import("playwright-core").Browser} Browser
 * @typedef {import("../lib/meter.mjs").Metered} Metered */

const PATIENCE = 900_000;

/** A new window keeps the browser itself busy for a while, and a person takes longer than that to find a file. */
const PAUSE = 3000;

/** From the choice of the file to the overview with its verdict.
 * @param {Browser} browser @param {string} url @param {string} path */
export async function load(browser, url, path, pause = PAUSE) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(PATIENCE);
  await installMeter(page);
  await page.goto(url);
  await reach(page, "empty");
  await page.waitForFunction(() => /** @type {Metered} */ (globalThis).meter.peak > 0);
  await page.waitForTimeout(pause);
  const shown = page.waitForFunction(() => document.querySelector(".verdict, .failure") && performance.now());
  await page.setInputFiles("#files", path);
  const end = Number(await (await shown).jsonValue());
  if (await page.locator(".failure").count()) throw new Error(await page.locator(".failure").innerText());
  const { began, peak, longest } = await readMeter(page);
  return { page, time: end - began, peak, longest };
}

/** How long the same browser takes to fetch a file's bytes, and then merely to parse its text.
 * @param {Browser} browser @param {string} path @param {"yaml" | "json"} form */
export async function baseline(browser, path, form) {
  const page = await browser.newPage();
  await page.setContent("<input type=file>");
  await page.addScriptTag({ path: join(ROOT, "node_modules/js-yaml/dist/js-yaml.min.js") });
  await page.waitForTimeout(PAUSE);
  await page.setInputFiles("input", path);
  const times = await page.evaluate(async (form) => {
    const asked = performance.now();
    const bytes = await document.querySelector("input")?.files?.[0].arrayBuffer();
    const fetch = performance.now() - asked;
    const text = new TextDecoder().decode(bytes);
    const start = performance.now();
    (form === "json" ? JSON.parse : Reflect.get(globalThis, "jsyaml").load)(text);
    return { fetch, parse: performance.now() - start };
  }, form);
  await page.close();
  return times;
}

/** The time between frames while the open log is scrolled up a little in each.
 * @param {Page} page @returns {Promise<number[]>} */
export function scroll(page) {
  return page.evaluate(async () => {
    const times = [];
    while (times.length < 200) {
      const start = performance.now();
      document.querySelector(".lines")?.scrollBy(0, -80);
      await new Promise(requestAnimationFrame);
      times.push(performance.now() - start);
    }
    return times;
  });
}

/** From a change of the address, which is how every control acts, to the frame after the worker's last answer.
 * @param {Page} page @param {string} route @returns {Promise<number>} */
export function step(page, route) {
  return page.evaluate(async (route) => {
    const { meter } = /** @type {Metered} */ (globalThis);
    const [start, sent] = [performance.now(), meter.sent];
    location.hash = `#/${route}`;
    while (meter.sent === sent || meter.waiting > 0) {
      if (performance.now() - start > 120_000) throw new Error(`${route} got no answer`);
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - start;
  }, route);
}

/** @param {Page} page @returns {Promise<Record<string, number[]>>} */
export async function interact(page) {
  /** @param {string} screen @param {string[]} queries */
  const tour = async (screen, queries) => {
    await step(page, screen);
    const times = [];
    for (const query of queries) times.push(await step(page, `${screen}?${query}`));
    return times;
  };
  const filters = [
    "a",
    "ap",
    "app-1",
    "app-12",
    "-running",
    "ns:team-3",
    "node:node-7",
    "back",
    "app%3Dapp-5",
    "/p-1.9/",
  ].map((text) => `q=${text}`);
  const sorts = (/** @type {string[]} */ titles) => titles.flatMap((title) => [`sort=${title}`, `sort=-${title}`]);
  const hour = Date.parse("2026-12-25T11:00:00Z");
  const zooms = Array.from(
    { length: 20 },
    (_, index) => `from=${hour + index * 50_000}&to=${hour + 3_600_000 - index * 100_000}`,
  );
  return {
    filter: [...(await tour("pods", filters)), ...(await tour("events", filters))],
    sort: [
      ...(await tour("pods", sorts(["Name", "Status", "Restarts", "Node", "Age"]))),
      ...(await tour("events", sorts(["Reason", "Object", "Count", "Message", "Type"]))),
    ],
    open: await tour(
      "pods",
      Array.from(
        { length: 20 },
        (_, index) => `sel=${index % 2 ? `Node//node-${index}` : `Deployment/team-0/app-${index}`}`,
      ),
    ),
    zoom: await tour("timeline", zooms),
  };
}
