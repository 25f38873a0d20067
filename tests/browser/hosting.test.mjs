// The three ways to use the page, and a new deployment.
import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, renameSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { DIST, openDemo, reach, serve } from "../../scripts/lib/site.mjs";
import {
  DEMO_POD,
  blank,
  dropFromDisk,
  empty,
  fixture,
  go,
  open,
  press,
  saved,
  scratchFolder,
  see,
  site,
  visit,
} from "./harness.mjs";

const folder = scratchFolder();
const installed = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

async function useDemo(page) {
  await openDemo(page);
  await go(page, `pods?sel=${DEMO_POD}&tab=logs`);
  await see(page, ".line", "refused");
  assert.ok(page.workers().length > 0);
}

blank("under a sub-path, a link opens at its place once the dump is there", async (page) => {
  await visit(page, `${site.url}#/pods?sel=${DEMO_POD}`);
  await page.reload();
  await openDemo(page);
  await see(page, ".panel h2", "orders-api-ccbcc99f6-t4mmh");
});

blank(
  "after the server has stopped",
  async (page) => {
    const own = await serve();
    await visit(page, own.url);
    await installed(page).finally(own.stop);
    await page.reload();
    await useDemo(page);
  },
  { faulty: true },
);

empty("the one-file page, downloaded and opened from file://", async (page) => {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Download the one-file page").click(),
  ]);
  await download.saveAs(join(folder, "alone/dumpscope.html"));
  await page.context().setOffline(true);
  await visit(page, pathToFileURL(join(folder, "alone/dumpscope.html")).href);
  await useDemo(page);
  assert.match(await saved(page, page, "Save as CSV"), /orders-api-ccbcc99f6-t4mmh/);
});

for (const [name, url] of [
  ["site", site.url],
  ["one-file page", pathToFileURL(join(DIST, "dumpscope.html")).href],
]) {
  blank(`the ${name} takes a dropped folder, and a file beside it`, async (page) => {
    const dropped = scratchFolder();
    mkdirSync(join(dropped, "case/deep"), { recursive: true });
    writeFileSync(join(dropped, "case/deep/pods.yaml"), fixture("forms/pods.yaml"));
    writeFileSync(join(dropped, "beside.txt"), fixture("forms/events-table.txt"));
    await visit(page, url);
    await dropFromDisk(page, [join(dropped, "case"), join(dropped, "beside.txt")]);
    await see(page, ".shape", /3 pods.*\d+ events/);
    await go(page, "sources");
    await see(page, ".row", "case/deep/");
  });
}

blank("a new deployment is offered, and an open dump stays with its own build", async (page) => {
  const [own, next] = [await serve(), join(folder, "next")];
  after(own.stop);
  await visit(page, own.url);
  await installed(page);
  await open(page, { "pods.yaml": fixture("forms/pods.yaml") });
  cpSync(DIST, next, { recursive: true });
  const id = readdirSync(next).find((name) => name.startsWith("app-"));
  renameSync(join(next, id), join(next, "app-next"));
  for (const name of ["index.html", "sw.js"]) {
    writeFileSync(join(next, name), readFileSync(join(next, name), "utf8").replaceAll(id, "app-next"));
  }
  own.folder = next;
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  const [fresh] = await Promise.all([page.context().waitForEvent("page"), press(page, "Open the new version")]);
  await reach(fresh, "empty");
  assert.match(await fresh.content(), /app-next/);
  await see(page, ".shape", "3 pods");
  await press(page, "Close dump");
  await useDemo(page);
  assert.deepEqual(await fresh.evaluate(() => caches.keys()), [`dumpscope ${own.url} app-next`]);
});
