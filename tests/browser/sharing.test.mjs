// A second worker reads the logs of a large input. The result is the same without it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { writeArchive } from "../../scripts/benchmark/archive.mjs";
import { reach } from "../../scripts/lib/site.mjs";
import { blank, dropFromDisk, go, press, scratchFolder, see, visit } from "./harness.mjs";

const archive = join(scratchFolder(), "case.tar.gz");
writeArchive(archive, 3, 40_000);

/** Gives the archive to a browser with so many cores. Workers after the first run `prelude` before anything else. */
async function give(page, cores, prelude = "") {
  await page.addInitScript((cores) => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value: cores });
    Object.assign(globalThis, { started: 0, ended: 0, helped: false });
    globalThis.Worker = class extends Worker {
      constructor(address) {
        super(address, { name: String(globalThis.started++) });
      }
      postMessage(message) {
        globalThis.helped ||= message[1] === "TakeHelp" && message[3].length > 0;
        super.postMessage(message);
      }
      terminate() {
        globalThis.ended++;
        super.terminate();
      }
    };
  }, cores);
  await page.route("**/worker.js", async (route) => {
    await route.fulfill({ body: `${await (await route.fetch()).text()}\nif (self.name === "1") { ${prelude} }` });
  });
  await visit(page);
  await page.setInputFiles("#files", archive);
}

const workers = (page) => page.evaluate(() => [globalThis.started, globalThis.ended, globalThis.helped]);
const whileReading = (code) =>
  `const post = postMessage; self.postMessage = (it) => { post(it); if (it[1] === "notice") { ${code} } };`;

async function assertWhole(page) {
  await reach(page, "ready");
  await go(page, 'logs?q="the end"');
  await see(page, ".stream-status .count", /^3 lines/);
}

blank("a second worker reads the logs, and ends once it has handed them over", async (page) => {
  await give(page, 2);
  await assertWhole(page);
  assert.deepEqual(await workers(page), [2, 1, true]);
});

blank("with one core, one worker reads everything", async (page) => {
  await give(page, 1);
  await assertWhole(page);
  assert.deepEqual(await workers(page), [1, 0, false]);
});

blank(
  "where the second worker dies, the first reads its share",
  async (page) => {
    await give(page, 2, whileReading('throw new Error("boom");'));
    await assertWhole(page);
    assert.deepEqual(await workers(page), [2, 1, false]);
  },
  { faulty: true },
);

blank("the page is not ready while the second worker reads, and Cancel ends both", async (page) => {
  await give(page, 2, whileReading("for (;;);"));
  await page.waitForFunction(() => globalThis.started === 2);
  await page.waitForTimeout(1000);
  assert.notEqual(await page.locator("body").getAttribute("data-state"), "ready");
  await press(page, "Cancel");
  await reach(page, "empty");
  assert.equal((await workers(page))[1], 2);
});

blank("a second worker that hangs is ended, and the first reads its share", async (page) => {
  await give(page, 2, whileReading("for (;;);"));
  await assertWhole(page);
  assert.deepEqual(await workers(page), [2, 1, false]);
});

blank("a large second dump is shared too", async (page) => {
  await give(page, 2);
  await reach(page, "ready");
  await go(page, "compare");
  await dropFromDisk(page, [archive]);
  await page.waitForFunction(() => globalThis.ended === 2);
  await reach(page, "ready");
  await see(page, "main", /case\.tar\.gz[^]*case\.tar\.gz/);
});
