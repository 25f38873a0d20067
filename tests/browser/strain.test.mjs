// A slow worker, a full browser or a moved file must not lead to a leak, a loss or a false "nothing found".
import assert from "node:assert/strict";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, reach } from "../../scripts/lib/site.mjs";
import {
  CART,
  blank,
  drop,
  empty,
  fixture,
  go,
  open,
  press,
  saved,
  scratchFolder,
  see,
  visit,
  openShop,
} from "./harness.mjs";

const PODS = fixture("forms/pods.yaml");

/** A test in whose page the next requests of one name wait, until the test lets them through one at a time. */
function withGate(name, run, options) {
  const install = () => {
    window.gate = { name: "", waiting: [] };
    window.Worker = class extends Worker {
      postMessage(message) {
        if (message[1] === window.gate.name) window.gate.waiting.push(() => super.postMessage(message));
        else super.postMessage(message);
      }
    };
  };
  const test = async (page) => {
    await page.addInitScript(install);
    await visit(page);
    const waiting = () => page.waitForFunction(() => window.gate.waiting.length > 0);
    await run(page, {
      waiting,
      hold: (request) => page.evaluate((request) => (window.gate = { name: request, waiting: [] }), request),
      letOneThrough: () => waiting().then(() => page.evaluate(() => window.gate.waiting.shift()())),
    });
  };
  blank(name, test, options);
}

withGate(
  "Redact ticked before the preview has loaded lets no plain text out",
  async (page, gate) => {
    await open(page, { "planted.yaml": fixture("planted.yaml") });
    await gate.hold("WriteReport");
    await press(page, "Report…");
    await gate.waiting();
    await page.getByLabel("Redact").check();
    await gate.letOneThrough();
    // The page asks again only once it has the plain report in hand.
    await gate.waiting();
    const dialog = page.locator("dialog");
    for (const name of ["Copy", "Save"]) assert.ok(await dialog.getByRole("button", { name }).isDisabled(), name);
    assert.doesNotMatch(await dialog.textContent(), /marked/);
    await gate.letOneThrough();
    await press(dialog, "Copy");
    await see(page, ".toast", "Copied.");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(copied, /redacted-node-1/);
    assert.doesNotMatch(copied, /marked/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

withGate("ticking Redact takes the plain preview away at once", async (page, gate) => {
  await open(page, { "planted.yaml": fixture("planted.yaml") });
  await press(page, "Report…");
  await see(page, ".preview", "markednode");
  await gate.hold("WriteReport");
  await page.getByLabel("Redact").check();
  await gate.waiting();
  assert.doesNotMatch(await page.locator(".preview").textContent(), /marked/);
  assert.ok(await page.locator("dialog").getByRole("button", { name: "Save" }).isDisabled());
});

empty("Redact stays as chosen, for other documents and other dumps, and is stored nowhere", async (page) => {
  const planted = { "planted.yaml": fixture("planted.yaml") };
  await open(page, planted);
  await press(page, "Report…");
  await page.getByLabel("Redact").check();
  await press(page.locator("dialog"), "Close");
  await press(page, "Close dump");
  await open(page, planted);
  await press(page, "Copy…");
  assert.ok(await page.getByLabel("Redact").isChecked());
  assert.doesNotMatch(await saved(page, page.locator("dialog"), "Save"), /marked/);
  assert.deepEqual(await page.evaluate(() => [localStorage.length, sessionStorage.length, location.hash]), [0, 0, ""]);
});

withGate("the reply to an outdated question is dropped", async (page, gate) => {
  await openShop(page);
  await go(page, "pods");
  await see(page, ".count", /^73 pods/);
  await gate.hold("GetTable");
  await page.fill("#filter", "cart");
  await gate.waiting();
  await page.fill("#filter", "name:payouts");
  await gate.letOneThrough();
  await gate.waiting();
  assert.match(await page.locator(".count").textContent(), /^73 pods/);
  await gate.letOneThrough();
  await see(page, ".count", /^1 of 73 pods/);
});

withGate("the Logs screen says that it is counting until it has lines to show", async (page, gate) => {
  await openShop(page);
  await gate.hold("SurveyLogs");
  await go(page, "logs");
  await see(page, ".logs-screen .nothing", "Counting the lines");
  await gate.letOneThrough();
  await see(page, ".hit");
  assert.equal(await page.locator(".plain-stream .nothing").count(), 0);
});

withGate("Cancel, twice, keeps the open dump", async (page, gate) => {
  await open(page, { "good.yaml": PODS });
  await gate.hold("AddFiles");
  await drop(page, { "more.txt": fixture("forms/events-table.txt") });
  await gate.waiting();
  await gate.hold("AddFiles");
  const { x, y, width, height } = await page.getByRole("button", { name: "Cancel" }).boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await see(page, "h1", "Reading the open dump again");
  await page.mouse.click(x + width / 2, y + height / 2);
  await gate.letOneThrough();
  await see(page, ".shape", "3 pods");
  assert.doesNotMatch(await page.locator(".shape").textContent(), /\d events/);
});

empty("the Paste dialog keeps its text when a selection is dragged out of it", async (page) => {
  await press(page, "Paste text");
  const area = page.getByLabel("Text to read");
  await area.fill(PODS);
  const { x, y } = await area.boundingBox();
  await page.mouse.move(x + 80, y + 30);
  await page.mouse.down();
  await page.mouse.move(5, 5, { steps: 4 });
  await page.mouse.up();
  assert.equal(await area.inputValue(), PODS);
  await page.mouse.click(5, 5);
  await area.waitFor({ state: "detached" });
});

empty("every file that could not be read is named or counted", async (page) => {
  await drop(page, Object.fromEntries(Array.from({ length: 23 }, (_, number) => [`${number}.yaml`, ""])));
  await see(page, ".failure", "and 3 more files");
});

empty("a log that was moved fails a search, and is not called empty", async (page) => {
  const folder = scratchFolder();
  const [archive, log] = [join(folder, "case.tar.gz"), join(folder, "kubelet.log")];
  copyFileSync(join(ROOT, "tests/fixtures/released/demo.tar.gz"), archive);
  writeFileSync(log, "a line that is far from the others\n".repeat(300_000));
  await page.setInputFiles("#files", [archive, log]);
  await reach(page, "ready");
  rmSync(archive);
  rmSync(log);
  await go(page, "search?view=logs&q=SESSION_STORE");
  await see(page, "main [role=alert]", /moved or changed/);
  assert.doesNotMatch(await page.locator("main").innerText(), /0 lines|search is complete/);
  // The logs of an archive were stored as it was read.
  await page.fill("#filter", "SESSION_STORE ns:storefront");
  await see(page, ".hit", "SESSION_STORE is not set");
});

/** Makes every worker's own Blobs unreadable, as they are in a browser that had no room for them. */
async function fillStorage(page) {
  const trap = `
    const broken = new WeakSet();
    self.Blob = new Proxy(Blob, {
      construct(real, parts) { const blob = new real(...parts); broken.add(blob); return blob; },
    });
    const slice = Blob.prototype.slice;
    Blob.prototype.slice = function (...range) {
      if (broken.has(this)) throw new DOMException("The requested file could not be read", "NotReadableError");
      return slice.apply(this, range);
    };`;
  await page.route("**/worker.js", async (route) => {
    await route.fulfill({ body: `${await (await route.fetch()).text()}\n${trap}` });
  });
  await visit(page);
}

blank("full storage is not blamed on the file that was being unpacked", async (page) => {
  await fillStorage(page);
  const filler = "x".repeat(1 << 20);
  const configMap = (_, number) =>
    `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: map-${number}\ndata:\n  filler: ${filler}\n`;
  await open(page, { "a.yaml": PODS, "large.yaml.gz": gzipSync(Array.from({ length: 18 }, configMap).join("")) });
  await see(page, ".banner", /large\.yaml.*no more room/);
  assert.doesNotMatch(await page.locator(".banner").textContent(), /corrupt|damaged|truncated/);
});

blank("full storage fails a report and a saved list aloud", async (page) => {
  await fillStorage(page);
  await openShop(page);
  await go(page, `pods?sel=${CART}`);
  await press(page, "Save as CSV");
  await see(page, ".toast", /Nothing was saved.*no more room/);
  await press(page, "Report…");
  await see(page, "dialog [role=alert]", "no more room");
  assert.ok(await page.locator("dialog").getByRole("button", { name: "Copy" }).isDisabled());
});
