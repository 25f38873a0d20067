// The Logs screen, the Journal tabs, the search of logs, and the viewer.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { writeArchive } from "../../scripts/benchmark/archive.mjs";
import { installMeter, readMeter } from "../../scripts/lib/meter.mjs";
import { reach } from "../../scripts/lib/site.mjs";
import {
  blank,
  demo,
  empty,
  finding,
  go,
  open,
  press,
  saved,
  scratchFolder,
  screen,
  see,
  tab,
  visit,
} from "./harness.mjs";

const logPath = (pod) => `namespaces/kiln/pods/${pod}/app/app/logs/current.log`;
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const stamp = (second) =>
  new Date(Date.parse("2025-03-04T05:00:00Z") + second * 1000).toISOString().replace("Z", "000001Z");
const klog = (second, level, message) => `${stamp(second)} ${level}0304 05:00:00.000000       1 kiln.go:17] ${message}`;
const parameter = (page, name) => new URLSearchParams(page.url().split("?")[1]).get(name);

const KILN = {
  [logPath("oven-0")]: lines(3000, (n) => (n % 100 ? klog(n, "I", `fired pot ${n}`) : klog(n, "E", `glaze ${n} ran`))),
  [logPath("wheel-0")]: lines(300, (n) => klog(n * 10, "W", `wobble ${n} ${"and so on ".repeat(40)}rim${n}x`)),
  "nodes/kiln-1/kiln-1_logs_kubelet":
    'Mar 04 05:00:06 kiln-1 kubelet[8]: E0304 05:00:06.000000 8 a.go:1] "Probe failed" pod="kiln/oven-0"\n',
};
const kiln = (name, run, options) => empty(name, (page) => open(page, KILN).then(() => run(page)), options);

/** Whether an element lies inside the frame that scrolls it. */
const showsInside = (page, inner, outer) =>
  page.waitForFunction(
    ([inner, outer]) => {
      const [own, frame] = [inner, outer].map((selector) => document.querySelector(selector)?.getBoundingClientRect());
      return (
        own &&
        own.left >= frame.left &&
        own.right <= frame.right &&
        own.top >= frame.top - 1 &&
        own.bottom <= frame.bottom + 1
      );
    },
    [inner, outer],
  );

kiln("Logs opens on the top errors, and a pattern is chosen, hidden and kept in the link", async (page) => {
  await screen(page, "Logs");
  await see(page, ".stream-status", /^3,301 lines$/);
  const first = page.locator(".pattern").first();
  assert.match(await first.innerText(), /^30\s+glaze \* ran.*05:00:00–05:48:20.*oven-0/s);
  await first.locator("code").click();
  await see(page, ".stream-status", /^30 lines$/);
  assert.equal(parameter(page, "pattern"), "glaze <*> ran");
  await press(page.locator(".pattern", { hasText: "fired pot" }), "Hide");
  await page.locator(".chips button", { hasText: "Only" }).click();
  await see(page, ".stream-status", /^331 lines$/);
  await press(page, "Errors");
  await see(page, ".stream-status", /^31 lines$/);
  const link = page.url().split("#/")[1];
  await go(page, "pods");
  await go(page, link);
  await see(page, ".stream-status", /^31 lines$/);
  await see(page, ".chips", "fired pot");
  assert.equal((await saved(page, page, "Save")).split("\n").length, 32);
});

kiln("the stream scrolls to its end, and the histogram and the pickers narrow it", async (page) => {
  await go(page, "logs");
  await see(page, ".hit", "glaze 0 ran");
  await page.locator(".hits").evaluate((hits) => (hits.scrollTop = hits.scrollHeight));
  await see(page, ".hit", "fired pot 2999");
  const { x, y, width } = await page.locator(".log-histogram .track").boundingBox();
  await page.mouse.move(x + width * 0.502, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.598, y + 10);
  await page.mouse.up();
  await see(page, ".stream-status", /^330 lines$/);
  await see(page, ".hit:first-child", "glaze 1500 ran");
  await page.locator(".facet select").nth(1).selectOption('pod:"wheel-0"');
  await see(page, ".stream-status", /^30 lines$/);
  await press(page, "All times");
  await see(page, ".stream-status", /^300 lines$/);
});

kiln("a hit shows its match, and opens marked among its neighbours", async (page) => {
  await go(page, "search?view=logs&q=rim200x wobble -glaze");
  await see(page, ".stream-status", /^1 line.*The search is complete/);
  await page.fill("#filter", "rim200x");
  await see(page, ".hit .stamp", "…");
  await showsInside(page, ".hit .match", ".hit .content");
  await page.locator(".hit .content").click();
  await see(page, ".line.focused .match", "rim200x");
  await showsInside(page, ".line.focused .match", ".lines");
  await see(page, ".line", "rim199x");
});

kiln(
  "the viewer shows the message, scrolls to a match, keeps its place, and ends without a blank",
  async (page) => {
    await go(page, "pods?sel=Pod/kiln/wheel-0&tab=logs");
    await see(page, ".line .content", /^wobble 0 /);
    assert.ok((await page.locator(".line .content").first().boundingBox()).x < 1280 - 250);
    await page.getByLabel("Find in this text").fill("/rim2\\d0x/");
    await see(page, ".line.current", "rim200x");
    await showsInside(page, ".line.current .match", ".lines");
    await press(page, "Next");
    await see(page, ".line.current", "rim210x");
    await press(page, "Only matches");
    await see(page, ".line:nth-child(2).current", "rim210x");
    await press(page, "Only matches");
    await see(page, ".line", "rim211x");
    await see(page, ".line.current", "rim210x");
    await press(page, "Wrap");
    await press(page, "End");
    await see(page, ".line.current", "rim299x");
    await page.waitForFunction(() => {
      const bottom = (selector) => document.querySelector(selector).getBoundingClientRect().bottom;
      return Math.abs(bottom(".lines") - bottom(".line.current")) < 20;
    });
    const [download] = await Promise.all([page.waitForEvent("download"), press(page.locator(".panel"), "Save")]);
    assert.match(download.suggestedFilename(), /^kiln-wheel-0-app-+current-*\.log$/);
  },
  { viewport: { width: 1280, height: 720 } },
);

kiln("a pod has a Journal tab, which leads to the Logs screen", async (page) => {
  await go(page, "pods?sel=Pod/kiln/oven-0");
  await tab(page, "Journal");
  await see(page, ".panel .hit.error", "kubelet Probe failed");
  await press(page, "Open in Logs");
  await see(page, "main .stream-status", /^1 line$/);
});

demo("a finding leads to the lines and events of the minute before, in one click", async (page) => {
  await press(finding(page, "SESSION_STORE"), "Minute before");
  await see(page, ".in-range .hit.event");
  await see(page, ".lane");
  await page.goBack();
  await press(finding(page, "SESSION_STORE"), "Logs");
  await see(page, ".logs-screen .hit.event");
  assert.ok(parameter(page, "to") - parameter(page, "from") < 70_000);
});

/** Opens an archive in a browser whose first worker has no room for Blobs. Later workers run `prelude` first. */
async function openWithoutRoom(page, prelude) {
  const noRoom = `self.Blob = new Proxy(Blob, { construct() { throw new DOMException("full", "QuotaExceededError"); } });`;
  let started = 0;
  await page.addInitScript(() => {
    // So that every later worker is one that unpacks.
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
    globalThis.workers = 0;
    globalThis.Worker = class extends Worker {
      constructor(address) {
        super(address, { name: String(globalThis.workers++) });
      }
    };
  });
  await page.route("**/worker.js", async (route) => {
    started++;
    await route.fulfill({
      body: `${await (await route.fetch()).text()}\n${noRoom}\nif (self.name !== "0") { ${prelude} }`,
    });
  });
  const archive = join(scratchFolder(), "case.tar.gz");
  writeArchive(archive, 5, 70_000);
  await visit(page);
  await page.setInputFiles("#files", archive);
  await reach(page, "ready");
  assert.ok(started > 0);
}

blank("where the storage is full, logs say so and are streamed from their archive", async (page) => {
  await openWithoutRoom(page, "");
  await go(page, 'logs?q=pod:web-5 "the end"');
  await see(page, "main .hint", /storage is full.*1 log/);
  await press(page, "Read them from the archive");
  await see(page, ".hit", "the end");
  await page.locator(".hit .content").click();
  await see(page, ".line.focused", "the end");
});

blank("a cancelled unpacking does not start again", async (page) => {
  await openWithoutRoom(page, "self.FileReaderSync = class { constructor() { for (;;); } };");
  await go(page, "pods?sel=Pod/shop/web-5&tab=logs");
  await press(page.locator(".working"), "Cancel");
  await see(page, ".panel [role=alert]", "Unpacking was cancelled");
  await page.setViewportSize({ width: 1360, height: 500 });
  await go(page, "pods?sel=Pod/shop/web-5&tab=logs");
  assert.deepEqual([await page.locator(".working").count(), await page.evaluate(() => globalThis.workers)], [0, 2]);
});

const letters = (number) => String(number).replace(/\d/g, (digit) => "klmnopqrst"[digit]);
const noise = (length) =>
  Buffer.from(Uint8Array.from({ length }, (_, at) => (at % 1000 === 999 ? 10 : 11 + ((at * 7919) % 245))));
const AWKWARD = {
  "binary bytes": [() => noise(20_000_000), "20,002 lines"],
  "a line of 300 MB": [() => Buffer.alloc(300_000_000, "x").fill("\n", 299_999_999), "3 lines"],
  "a million distinct lines without times": [
    () => Buffer.from(lines(1e6, (n) => `ERROR a${letters(n)}`)),
    "1,000,002 lines",
  ],
};

for (const [name, [make, count]] of Object.entries(AWKWARD)) {
  blank(`${name} cost bounded memory, and lose no line`, async (page) => {
    const file = join(scratchFolder(), "kubelet.log.gz");
    writeFileSync(
      file,
      gzipSync(Buffer.concat([Buffer.from("the start\n"), make(), Buffer.from("the end\n")]), { level: 1 }),
    );
    await installMeter(page);
    await visit(page);
    await page.setInputFiles("#files", file);
    await reach(page, "ready");
    await screen(page, "Logs");
    await see(page, ".stream-status", new RegExp(`^${count}$`));
    await see(page, ".hit", "the start");
    await page.locator(".hits").evaluate((hits) => (hits.scrollTop = hits.scrollHeight));
    await see(page, ".hit", "the end");
    const { peak } = await readMeter(page);
    assert.ok(peak < 200 * 2 ** 20, `${peak} bytes`);
  });
}
