// "Keep in this browser": coming back, deleting, and everything that could lose a note.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { DIST, ROOT, reach, serve } from "../../scripts/lib/site.mjs";
import { keepSwitch, notes, pinField, saveCaseFile, showCase, warnsOnLeaving } from "./case-steps.mjs";
import { blank, empty, fixture, open, press, scratchFolder, see, site, visit } from "./harness.mjs";

const POD = "Pod/a/etcd-markednode-7";
const noteBox = (page) => page.getByLabel("Note", { exact: true });
const isKept = (page) => see(page, ".case-tools", "Kept in this browser.");

async function startCase(page, more = {}) {
  await open(page, { "planted.yaml": fixture("planted.yaml"), ...more });
  await pinField(page, "restartCount", "mine", POD);
  await showCase(page);
}

async function keepCase(page) {
  await startCase(page);
  await keepSwitch(page).check();
  await isKept(page);
}

async function inNewTab(page, url) {
  const other = await page.context().newPage();
  await visit(other, url);
  return other;
}

async function reopen(page, title = "planted.yaml") {
  await press(page.locator(".kept"), title);
  await reach(page, "ready");
}

/** The number of records in each store. */
const stored = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("dumpscope-cases"));
    return Promise.all(["cases", "dumps"].map((name) => result(database.transaction(name).objectStore(name).count())));
  });

empty("nothing is kept unless that is chosen, and unticking deletes it", async (page) => {
  await startCase(page);
  assert.equal(await keepSwitch(page).isChecked(), false);
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  await keepSwitch(page).check();
  await isKept(page);
  assert.deepEqual(await stored(page), [1, 1]);
  assert.equal(await warnsOnLeaving(page), false);
  await keepSwitch(page).uncheck();
  await see(page, ".case-tools", "Unsaved");
  assert.deepEqual(await stored(page), [0, 0]);
  assert.equal(await warnsOnLeaving(page), true);
});

blank(
  "a kept case is listed with its size, reopens offline, and is deleted in one click",
  async (page) => {
    const own = await serve();
    await visit(page, own.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller).finally(own.stop);
    await keepCase(page);
    await page.getByLabel("Title of the case").fill("Tuesday");
    await noteBox(page).fill("written after the choice");
    await isKept(page);

    const tomorrow = await inNewTab(page, own.url);
    await page.close();
    await see(tomorrow, ".kept li", /Tuesday.*\d\.\d KiB, saved 20/);
    await reopen(tomorrow, "Tuesday");
    assert.deepEqual(await notes(tomorrow, 1), ["written after the choice"]);
    assert.ok(await keepSwitch(tomorrow).isChecked());
    await tomorrow.locator(".pins .source button").click();
    await see(tomorrow, ".line.focused", "restartCount");
    await press(tomorrow, "Close dump");
    await press(tomorrow, "Delete");
    await tomorrow.locator(".kept").waitFor({ state: "hidden" });
    assert.deepEqual(await stored(tomorrow), [0, 0]);
  },
  { faulty: true },
);

blank("the one-file page keeps cases too", async (page) => {
  const url = pathToFileURL(join(DIST, "dumpscope.html")).href;
  await visit(page, url);
  await keepCase(page);
  await page.reload();
  await reopen(page);
  assert.deepEqual(await notes(page, 1), ["mine"]);
});

/** A test's usual browser is a private one, which keeps everything in memory. This one has a profile on the disk. */
async function withProfile(profile, run) {
  const options = { executablePath: process.env.CHROMIUM, args: ["--disable-quic"], serviceWorkers: "block" };
  const context = await chromium.launchPersistentContext(profile, options);
  try {
    context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    await run(await context.newPage());
  } finally {
    await context.close();
  }
}

test("a kept case outlasts the browser, and the file that it was opened from", async () => {
  const [profile, file] = [scratchFolder(), join(scratchFolder(), "planted.yaml")];
  writeFileSync(file, fixture("planted.yaml"));
  await withProfile(profile, async (page) => {
    await visit(page);
    await page.setInputFiles("#files", file);
    await reach(page, "ready");
    await pinField(page, "restartCount", "mine", POD);
    await showCase(page);
    await keepSwitch(page).check();
    await isKept(page);
  });
  rmSync(file);
  await withProfile(profile, async (page) => {
    await visit(page);
    await reopen(page);
    assert.deepEqual(await notes(page, 1), ["mine"]);
    await page.locator(".pins .source button").click();
    await see(page, ".line.focused", "restartCount");
  });
});

test("a disk too full for the dump keeps the notes, and says so", () =>
  withProfile(scratchFolder(), async (page) => {
    const browser = await page.context().newCDPSession(page);
    await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize: 500_000 });
    await visit(page);
    await startCase(page, { "core.bin": randomBytes(1_000_000) });
    await keepSwitch(page).check();
    await see(page, "[role=alert]", /pins and notes are kept, but not the dump: .* is full/);
    const other = await inNewTab(page);
    await see(other, ".kept li", "without its dump");
    await press(other, "Open");
    await see(other, "h2", "This case waits for its dump");
    assert.deepEqual(await notes(other, 1), ["mine"]);
  }));

empty("a disk that fills up later says that the note is not kept, until there is room again", async (page) => {
  await keepCase(page);
  await page.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await noteBox(page).fill("no room");
  await see(page, "[role=alert]", /could not be kept in this browser: .* is full/);
  assert.equal(await warnsOnLeaving(page), true);
  await page.evaluate(() => void (IDBObjectStore.prototype.put = window.put));
  await noteBox(page).fill("room again");
  await isKept(page);
  assert.equal(await page.getByRole("alert").count(), 0);
});

blank("a private window that stores nothing says so, and a case file can still be saved", async (page) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("", "SecurityError");
    };
  });
  await visit(page);
  await startCase(page);
  await keepSwitch(page).click();
  await see(page, "[role=alert]", /could not be kept.*private window/);
  assert.equal(await keepSwitch(page).isChecked(), false);
  assert.equal(await warnsOnLeaving(page), true);
  assert.ok((await saveCaseFile(page)).includes("case.json"));
});

empty("two tabs on one case lose no note", async (page) => {
  await keepCase(page);
  const second = await inNewTab(page);
  await reopen(second);
  await noteBox(page).fill("first tab");
  await isKept(page);
  await noteBox(second).fill("second tab");
  await see(second, "[role=alert]", "also changed in another tab");
  await noteBox(page).fill("first tab again");
  await isKept(page);
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.deepEqual(await stored(page), [2, 1]);

  const third = await inNewTab(page);
  await reopen(third);
  assert.deepEqual(await notes(third, 1), ["first tab again"]);
  await press(third, "Close dump");
  await press(third.locator(".kept li", { hasNotText: "copy" }), "Delete");
  await see(page, "[role=alert]", "it was deleted in another tab");
  assert.deepEqual([await keepSwitch(page).isChecked(), await warnsOnLeaving(page)], [false, true]);
  await reopen(third, "planted.yaml (copy from a second tab)");
  assert.deepEqual(await notes(third, 1), ["second tab"]);
});

/** Writes format 1 as the release that brought it did. Never change this: such records are in users' browsers. */
function seed(page, text) {
  const write = async ([text, yaml]) => {
    const opening = indexedDB.open("dumpscope-cases", 1);
    opening.onupgradeneeded = () => {
      for (const name of ["cases", "dumps"]) opening.result.createObjectStore(name, { keyPath: "id" });
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction(["cases", "dumps"], "readwrite");
    transaction.objectStore("dumps").put({ id: "5-6", files: [{ path: "saw.yaml", blob: new Blob([yaml]) }] });
    transaction.objectStore("cases").put({
      id: "1-2",
      version: 1,
      revision: 3,
      title: "Long ago",
      saved: 1_772_359_200_000,
      text,
      view: "#/case?ns=mill",
      previousView: "#/pods",
      dump: "5-6",
      dumpBytes: yaml.length,
    });
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  };
  const yaml = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: saw\n  namespace: mill\nspec:\n  nodeName: n1\n";
  return page.evaluate(write, [text, yaml]).then(() => page.reload());
}

empty("a case that was kept in format 1 opens, for good", async (page) => {
  await seed(page, readFileSync(join(ROOT, "tests/fixtures/released/kept-case-1.json"), "utf8"));
  await see(page, ".kept li", /Long ago.*\d+ B, saved 2026-03-01 10:00:00 UTC/);
  await reopen(page, "Long ago");
  assert.deepEqual(await notes(page, 1), ["it ran here"]);
  assert.match(page.url(), /#\/case\?ns=mill$/);
  await press(page, "saw.yaml, line 7");
  await see(page, ".line.focused", "nodeName: n1");
});

empty("a case that a newer version kept opens its dump, and is not written over", async (page) => {
  await seed(page, '{"format": "dumpscope-case", "version": 2}');
  await reopen(page, "Long ago");
  await see(page, "[role=alert]", "newer version");
  await showCase(page);
  await keepSwitch(page).check();
  await isKept(page);
  assert.deepEqual(await stored(page), [2, 2]);
});
