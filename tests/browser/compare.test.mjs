// Two dumps on the Compare screen.
import assert from "node:assert/strict";
import axe from "axe-core";
import { drop, empty, fixture, open, press, screen, see } from "./harness.mjs";

const PODS = fixture("forms/pods.yaml");
const FILE = Array.from({ length: 80 }, (_, line) => `setting-${line} = ${line}\n`).join("");
const object = (kind, name, fields) => ({ apiVersion: "v1", kind, metadata: { name, namespace: "a" }, ...fields });
const listing = (items) => JSON.stringify({ apiVersion: "v1", kind: "List", items });
const maps = (count, value) =>
  Array.from({ length: count }, (_, at) => object("ConfigMap", `map-${at}`, { data: { value } }));
const cluster = (uid) => listing([{ apiVersion: "v1", kind: "Namespace", metadata: { name: "kube-system", uid } }]);
const unfold = (page, hasText) => page.locator(".comparison summary", { hasText }).first().click();

async function compare(page, before, after) {
  await open(page, before);
  await screen(page, "Compare");
  await see(page, "h2", "Compare with…");
  await drop(page, after);
  await see(page, ".comparison .verdict");
}

empty("every change can be reached and filtered, and a long value shows where it differs", async (page) => {
  const file = (text) => object("ConfigMap", "file", { data: { "app.conf": text } });
  const edited = FILE.replace("setting-61 = 61", "setting-61 = many");
  await compare(
    page,
    { a: listing([...maps(400, "x"), file(FILE)]) },
    { b: listing([...maps(400, "y"), file(edited)]) },
  );
  await press(page, "Show 300 more of 401");
  await press(page, "Show all 401");
  await see(page, ".comparison summary", "a/map-99 value x → y");
  assert.equal(await page.locator(".comparison .entry").count(), 401);
  await page.fill("#filter", "many");
  await see(page, ".hint", "hides 400 of 401");
  await unfold(page, "app.conf edited");
  await see(page, ".fields tr", "data.app.conf");
  assert.deepEqual(await page.locator(".fields mark").allTextContents(), ["61", "many"]);
  assert.doesNotMatch(await page.locator(".fields").textContent(), /setting-5 =/);
  await press(page, "Show whole values");
  await see(page, ".fields .after", "setting-5 =");
});

empty("a finding of the second dump has evidence that opens, and can be copied", async (page) => {
  const healthy = listing([object("Pod", "other", { metadata: { name: "other", namespace: "storefront" } })]);
  await compare(page, { "before.json": healthy }, { "after.yaml": PODS });
  await unfold(page, "crash-loop");
  await page.locator(".comparison li", { hasText: "Evidence" }).getByRole("link").first().click();
  await see(page, ".panel h2", "after.yaml");
  await see(page, ".panel .line.focused");
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run(".comparison"));
  assert.deepEqual(
    violations.filter((it) => ["serious", "critical"].includes(it.impact)).map((it) => it.id),
    [],
  );
  await press(page.locator(".comparison"), "Copy…");
  await see(page, ".preview", /crash-loop.*after\.yaml/s);
  await press(page, "Close");
  await press(page, "Report…");
  await see(page, ".preview", /Comparison.*before\.json.*after\.yaml/s);
});

empty("a further drop replaces the second dump, and different clusters are called so", async (page) => {
  await compare(page, { a: PODS, ns: cluster("one") }, { b: listing(maps(3, "x")) });
  await drop(page, { c: listing([object("Pod", "other", {})]), ns: cluster("another") });
  await see(page, ".comparison", /These are different clusters.*Findings only before/);
  assert.doesNotMatch(await page.locator(".comparison").textContent(), /Resolved findings|one dump has none/);
});
