// One browser and one server for a file of tests, and a fresh page for each test.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, launch, reach, serve } from "../../scripts/lib/site.mjs";

export const SCREENS =
  "overview cluster timeline logs map pods services workloads nodes events resources search compare case sources".split(
    " ",
  );
export const CART = "Pod/storefront/cart-79dbdddffd-4xjqq";
export const DEMO_POD = "Pod/orders/orders-api-ccbcc99f6-t4mmh";
export const site = await serve();
const browser = await launch();
after(() => browser.close().then(site.stop));

/** An empty folder, which is removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "dumpscope-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** A test that gets a blank page, and fails on any error that the page throws or logs. */
export function blank(name, run, { faulty = false, skip = false, ...options } = {}) {
  test(name, { skip }, async () => {
    const context = await browser.newContext({ viewport: { width: 1360, height: 820 }, ...options });
    const [page, errors] = [await context.newPage(), []];
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    try {
      await run(page);
      assert.deepEqual(faulty ? [] : errors, []);
    } finally {
      await context.close();
    }
  });
}

export async function visit(page, url = site.url) {
  await page.goto(url);
  await reach(page, "empty");
}

/** Opens the lab's shop cluster, which was the demo of the first release. */
export async function openShop(page) {
  await page.setInputFiles("#files", join(ROOT, "tests/fixtures/released/demo.tar.gz"));
  await reach(page, "ready");
}

export const empty = (name, run, options) => blank(name, (page) => visit(page).then(() => run(page)), options);
export const demo = (name, run, options) => empty(name, (page) => openShop(page).then(() => run(page)), options);
export const fixture = (name) => readFileSync(join(ROOT, "tests/fixtures", name), "utf8");
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).first().click();
export const tab = (page, name) => page.getByRole("tab", { name }).click();
export const screen = (page, name) => page.locator("nav a", { hasText: new RegExp(`^${name}`) }).click();
export const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const finding = (page, hasText) => page.locator("main .finding", { hasText }).first();

/** Goes to a route, and waits until the page has stopped changing. */
export async function go(page, route) {
  await page.evaluate(async (route) => {
    location.hash = `#/${route}`;
    for (let before; before !== document.body.innerHTML; await new Promise((done) => setTimeout(done, 150))) {
      before = document.body.innerHTML;
    }
  }, route);
}

/** Drops files, given as `{ name: text or bytes }`, on the page. */
export async function drop(page, files) {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
  await page.evaluate((entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of entries) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, entries);
}

/** Drops files and folders from the disk, as a file manager does. */
export async function dropFromDisk(page, files) {
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", {
      type,
      x: 300,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

export async function open(page, files) {
  await drop(page, files);
  await see(page, ".verdict");
}

export async function saved(page, scope, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(scope, name)]);
  return readFileSync(await download.path(), "utf8");
}
