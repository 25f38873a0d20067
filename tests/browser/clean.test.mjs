// A clean copy of the whole dump, from the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import axe from "axe-core";
import { drop, empty, fixture, open, press, saved, see } from "./harness.mjs";

const SITE = fixture("clean/site.yaml");
const dialog = (page) => page.getByRole("dialog", { name: "Clean copy" });

async function seriousViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run("dialog"));
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id }) => id);
}

empty("the copy is made by keyboard, is told of, and is saved without its mapping", async (page) => {
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  await open(page, { "site.yaml": SITE, "app.log": "12:00:00 Initech on markednode-7\n", core: Buffer.alloc(99, 1) });
  await press(page, "Clean copy…");
  await dialog(page).getByRole("textbox", { name: "Words of your own" }).fill("initech");
  assert.deepEqual(await seriousViolations(page), []);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await see(page, "dialog [role=status]", "The clean copy has 2 files.");
  assert.match(await dialog(page).getByRole("row", { name: "Node names" }).innerText(), /Node names\s+1\s/);
  assert.match(await dialog(page).getByRole("row", { name: "Your own words" }).innerText(), /words\s+1\s+1/);
  assert.match(await dialog(page).getByRole("region", { name: "Left out" }).innerText(), /core\s+It is binary/);
  assert.deepEqual(await seriousViolations(page), []);

  await see(page, "button:focus", "Save the clean copy");
  await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  const copy = readFileSync(await downloads[0].path());
  assert.deepEqual(
    downloads.map((download) => download.suggestedFilename()),
    ["clean-dump.tar.gz"],
  );
  assert.match(gunzipSync(copy).toString(), /redacted-word-1 on redacted-node-1/);
  assert.doesNotMatch(gunzipSync(copy).toString(), /marked|initech|10\.77\./i);

  const { replaced } = JSON.parse(await saved(page, dialog(page), "Save the mapping"));
  assert.equal(replaced.find(({ original }) => original === "markednode-7").stand_in, "redacted-node-1");

  await press(page, "Close");
  await press(page, "Close dump");
  await drop(page, { "clean-dump.tar.gz": copy });
  await see(page, "main", "redacted-node-1");
});

empty("Cancel and Close end the cleaning, and leave the dump open and the words as typed", async (page) => {
  const lines = Array.from({ length: 30_000 }, (_, line) => `12:00:00 call ${line} from 10.77.${line % 250}.1\n`);
  await open(page, { "site.yaml": SITE, "app.log.gz": gzipSync(lines.join("")) });
  for (const wayOut of ["Cancel", "Close"]) {
    await press(page, "Clean copy…");
    await dialog(page).getByRole("textbox").fill("initech");
    const [worker] = await Promise.all([page.waitForEvent("worker"), press(page, "Make the clean copy")]);
    await dialog(page).getByRole("progressbar").waitFor();
    await Promise.all([worker.waitForEvent("close"), press(dialog(page), wayOut)]);
    if (wayOut === "Cancel") {
      assert.equal(await dialog(page).getByRole("textbox").inputValue(), "initech");
      await press(page, "Close");
    }
  }
  assert.equal(await page.locator("body").getAttribute("data-state"), "ready");
  await page.evaluate(() => (location.hash = "#/pods"));
  await see(page, "main [role=row]", "markednode");
});
