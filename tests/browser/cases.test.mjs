// Pins and notes, the one-page report, and case files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, inflateRawSync } from "node:zlib";
import axe from "axe-core";
import { ROOT, reach } from "../../scripts/lib/site.mjs";
import { note, noteBar, notes, pinField, saveCaseFile, showCase, warnsOnLeaving } from "./case-steps.mjs";
import { demo, drop, empty, finding, fixture, go, open, press, saved, see, visit } from "./harness.mjs";

const released = (name) => readFileSync(join(ROOT, "tests/fixtures/released", name));

async function inNewTab(page) {
  const other = await page.context().newPage();
  await visit(other);
  return other;
}

empty("a case file of format 1 opens, for good", async (page) => {
  await page.setInputFiles("input[type=file] >> nth=0", { name: "x", mimeType: "", buffer: released("case-1.zip") });
  assert.deepEqual((await notes(page, 7)).sort(), "annotation event field finding lines object range".split(" "));
  assert.equal(await page.getByLabel("Title of the case").inputValue(), "The saw stops");
  assert.match(page.url(), /#\/case\?ns=mill$/);
  assert.equal(await page.getByText("Not placed").count(), 0);
  await press(page, "pods.yaml, line 17");
  await see(page, ".line.focused", "exitCode: 1");
  await page.getByText("Back to the last view").click();
  await page.waitForURL(/#\/pods\?ns=mill&q=saw$/);
});

empty("log lines are pinned by pointer and by keyboard", async (page) => {
  const lines = ["one", "two", "three", "four", "five"].map((word, second) => `2026-03-01T09:00:0${second}Z ${word}\n`);
  await drop(page, { "app.log": lines.join("") });
  await reach(page, "ready");
  await go(page, "logs");
  await press(page.locator(".hit", { hasText: "five" }), "Pin");
  await note(page, "pointed at");
  await page.locator(".hit", { hasText: "one" }).click();
  await page.keyboard.press("p");
  await note(page, "by key");
  await page.locator(".line", { hasText: "three" }).click();
  await page.locator(".line", { hasText: "four" }).click({ modifiers: ["Shift"] });
  await press(page, "Pin lines");
  await note(page, "marked");
  await page.getByRole("group", { name: "Text" }).focus();
  for (const key of ["k", "Shift+ArrowUp", "p"]) await page.keyboard.press(key);
  await note(page, "marked by key");
  await showCase(page);
  assert.deepEqual(await notes(page, 4), ["by key", "marked by key", "marked", "pointed at"]);
  const sources = ["line 1", "lines 2–3", "lines 3–4", "line 5"].map((lines) => `app.log, ${lines}`);
  assert.deepEqual(await page.locator(".pins .source").allTextContents(), sources);
});

empty("a finding, an event and a time range are pinned where they are shown", async (page) => {
  await drop(page, { "case.zip": released("case-1.zip") });
  for (let left = 7; left > 0; left--) await notes(page, left).then(() => press(page, "Remove pin"));
  await go(page, "events");
  await page.getByRole("row", { name: "BackOff" }).first().click();
  await press(page.locator(".panel .status"), "Pin");
  await note(page, "last");
  await go(page, `timeline?from=${Date.parse("2026-03-01T09:30:00Z")}&to=${Date.parse("2026-03-01T09:35:00Z")}`);
  await press(page.locator("main .toolbar"), "Pin");
  await note(page, "between");
  await go(page, "overview");
  await press(finding(page, "saw"), "Pin");
  await note(page, "first");
  await finding(page, "saw").getByRole("button", { name: "Pinned" }).waitFor();
  await showCase(page);
  assert.deepEqual(await notes(page, 3), ["first", "between", "last"]);
  await press(page, "Time range");
  await page.waitForURL(/#\/timeline\?.*from=1772357400000/);
});

demo("pinning twice opens the same note, and a removal can be undone", async (page) => {
  await pinField(page, "restartCount", "first");
  await press(page.locator(".yaml .line", { hasText: "restartCount" }), "Pin");
  assert.equal(await noteBar(page).getByLabel("Note").inputValue(), "first");
  await showCase(page);
  await noteBar(page).waitFor({ state: "detached" });
  await press(page, "Remove pin");
  await see(page, ".nothing", "Nothing is pinned yet");
  await press(page, "Undo the removal");
  assert.deepEqual(await notes(page, 1), ["first"]);
});

demo("the Report dialog offers the short form first, and the full one as a choice", async (page) => {
  await pinField(page, "restartCount", "it keeps restarting");
  await press(page, "Report…");
  const dialog = page.locator("dialog");
  await see(page, ".preview", "Note: it keeps restarting");
  const short = await saved(page, dialog, "Save");
  await press(dialog, "Full");
  await see(page, ".preview", "At a glance");
  assert.ok(short.length < 5000 && short.length * 4 < (await saved(page, dialog, "Save")).length);
  await press(dialog, "Short");
  await press(dialog, "JSON");
  await see(page, ".preview", '"version": 1');
  await press(dialog, "Close");
  await showCase(page);
  assert.equal(await saved(page, page, "Save as Markdown"), short);
});

empty(
  "the Case screen prints as one page of dark text, without its controls",
  async (page) => {
    await drop(page, { "case.zip": released("case-1.zip") });
    await notes(page, 7);
    await page.emulateMedia({ media: "print" });
    const printed = await page.locator("body").innerText();
    for (const text of ["The saw stops", "Ask who sharpens", "Cause chain", "pods.yaml, line 17"]) {
      assert.ok(printed.includes(text), text);
    }
    assert.doesNotMatch(printed, /Remove pin|Save case file|Close dump|Report…/);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).color), "rgb(0, 0, 0)");
    const pages = async () => (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length;
    assert.equal(await pages(), 1);
    await page.emulateMedia({ media: "screen" });
    await page.getByLabel("Summary").fill("a long story\n".repeat(100));
    await page.emulateMedia({ media: "print" });
    assert.ok((await pages()) > 1, "what is longer than a page is not cut off");
  },
  { colorScheme: "dark" },
);

demo("a case file with its dump restores pins, notes and view, and can be saved again", async (page) => {
  await pinField(page, "restartCount", "mine");
  await go(page, "pods?ns=storefront&q=cart&tz=capture");
  await showCase(page);
  await page.getByLabel("Title of the case").fill("Carts");
  await page.getByLabel("Include the dump").check();
  const file = await saveCaseFile(page);

  const other = await inNewTab(page);
  await drop(other, { "carts.zip": file });
  assert.deepEqual(await notes(other, 1), ["mine"]);
  assert.equal(other.url(), page.url());
  await other.getByLabel("Note", { exact: true }).fill("mine, and theirs");
  await other.getByLabel("Include the dump").check();
  const sentBack = await saveCaseFile(other);
  assert.ok(Math.abs(sentBack.length - file.length) < 100, "a case file does not nest in the next");

  await drop(page, { "back.zip": sentBack });
  await see(page, ".pins p", "mine, and theirs");
  assert.deepEqual(await notes(page, 1), ["mine, and theirs"]);
  await page.getByText("Back to the last view").click();
  assert.match(page.url(), /#\/pods\?ns=storefront&q=cart&tz=capture$/);
});

empty("a case file adds a file that has only the name and the size of an open one", async (page) => {
  const table = (name) => `NAME    READY   STATUS    RESTARTS   AGE\n${name}   1/1     Running   0          5m\n`;
  await open(page, { "pods.txt": table("first") });
  await showCase(page);
  await page.getByLabel("Include the dump").check();
  const file = await saveCaseFile(page);

  const other = await inNewTab(page);
  await open(other, { "pods.txt": table("other") });
  await drop(other, { "case.zip": file });
  await see(other, ".case-verdict");
  await go(other, "pods");
  await see(other, "main", /first[^]*other|other[^]*first/);
});

demo("a case file without its dump waits for it, in any packing, and marks what another dump lacks", async (page) => {
  await pinField(page, "restartCount", "mine");
  await showCase(page);
  const file = await saveCaseFile(page);
  assert.ok(file.length < 2000);

  const other = await inNewTab(page);
  await drop(other, { "case.zip": file });
  await see(other, "h2", "This case waits for its dump, demo.tar.gz");
  assert.deepEqual(await notes(other, 1), ["mine"]);
  await drop(other, { "unpacked.tar": gunzipSync(released("demo.tar.gz")) });
  await other.locator(".pins .source button").click();
  await see(other, ".line.focused", "restartCount");

  await press(other, "Close dump");
  await reach(other, "empty");
  await open(other, { "node.yaml": "apiVersion: v1\nkind: Node\nmetadata: {name: n1}\n" });
  await drop(other, { "case.zip": file });
  await see(other, ".pins .hint", "Not placed: this dump has no such object.");
  await see(other, ".pins pre", "restartCount");
  assert.deepEqual(await notes(other, 1), ["mine"]);
});

empty("a case file with a cleaned dump opens with its pins, and holds no original", async (page) => {
  await open(page, { "markednode-7.yaml": fixture("planted.yaml"), "core.bin": Buffer.alloc(100) });
  await pinField(page, "nodeName", "Markedcustomer is on markednode-7", "Pod/a/etcd-markednode-7");
  await go(page, "pods?q=markedn&sel=Pod/a/etcd-markednode-7");
  await showCase(page);
  await page.getByLabel("Clean it").check();
  await page.getByLabel("Replace these words too").fill("somebody, markedcustomer");
  const file = await saveCaseFile(page);
  await see(page, ".case-tools [role=status]", "core.bin");
  await see(page, ".case-tools", "Unsaved");

  const other = await inNewTab(page);
  await drop(other, { "case.zip": file });
  assert.match((await notes(other, 1))[0], /^\S+ is on \S+$/);
  await other.locator(".pins .source button").click();
  await see(other, ".line.focused", "nodeName");
  const caseJson = inflateRawSync(file.subarray(file.indexOf("case.json") + "case.json".length)).toString();
  assert.match(caseJson, /"dumpscope-case"/);
  for (const text of [caseJson, file.toString("latin1"), await other.content(), other.url()]) {
    assert.doesNotMatch(text, /marked(n|customer)/i);
  }
});

empty("a damaged or newer case file gets a clear message, and its dump still opens", async (page) => {
  const damaged = released("case-1.zip").fill(0, 60, 120);
  await drop(page, { "ticket.zip": damaged });
  await see(page, "[role=alert]", /The case file ticket\.zip is damaged.*The dump in it was opened/);
  await see(page, ".verdict", "saw");
  await drop(page, { "case.json": '{"format": "dumpscope-case", "version": 2}' });
  await see(page, "[role=alert]", "newer version of dumpscope: it has format 2");
  await see(page, ".verdict", "saw");
});

demo("unsaved notes outlast Close dump, and warn before the tab closes", async (page) => {
  await pinField(page, "restartCount", "mine");
  await press(page, "Close dump");
  assert.deepEqual(await notes(page, 1), ["mine"]);
  await see(page, ".case-tools", "Unsaved");
  const reload = () => void setTimeout(() => location.reload());
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.evaluate(reload)]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
  await saveCaseFile(page);
  await see(page, ".case-tools", "Saved in a case file");
  assert.equal(await warnsOnLeaving(page), false);
  await page.getByLabel("Note", { exact: true }).fill("more");
  assert.equal(await warnsOnLeaving(page), true);
});

for (const colorScheme of ["light", "dark"]) {
  empty(
    `a case has nothing serious for axe, and fits 800 pixels, in the ${colorScheme} theme`,
    async (page) => {
      await page.evaluate(axe.source);
      const check = async () => {
        const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
        const serious = violations.filter((it) => ["serious", "critical"].includes(it.impact));
        assert.deepEqual(
          serious.map((it) => `${it.id}: ${it.nodes[0].html}`),
          [],
        );
        assert.ok(await page.locator("main").evaluate((main) => main.scrollWidth <= main.clientWidth));
      };
      await drop(page, { "case.zip": released("case-1.zip") });
      await notes(page, 7);
      await check();
      await go(page, "pods?sel=Pod/mill/saw&tab=yaml");
      await press(page.locator(".yaml .line", { hasText: "image" }), "Pin");
      await noteBar(page).waitFor();
      await check();
      await press(page, "Close dump");
      await notes(page, 8);
      await check();
    },
    { colorScheme, viewport: { width: 800, height: 700 } },
  );
}
