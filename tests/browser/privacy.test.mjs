// Nothing leaves, nothing is kept, a dump's text stays text, and Secrets stay hidden.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DIST, openDemo, serve } from "../../scripts/lib/site.mjs";
import { DEMO_POD, SCREENS, blank, empty, fixture, go, open, press, saved, see, site, visit } from "./harness.mjs";

const TABS = ["summary", "events", "related", "startup", "logs", "yaml", "original"];
const tour = (key) => [...SCREENS, ...TABS.map((tab) => `pods?sel=${encodeURIComponent(key)}&tab=${tab}`)];
const isOwn = (url) =>
  url.startsWith("blob:") || (url.startsWith(site.url) && existsSync(join(DIST, url.slice(site.url.length))));

blank("a full tour asks only for the app's own files, and stores nothing else", async (page) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(request));
  await visit(page);
  await openDemo(page);
  for (const route of [...tour(DEMO_POD), "search?view=logs&q=refused"]) await go(page, route);
  await see(page, ".hit");
  assert.ok(requests.length > 5);
  assert.deepEqual(
    requests.filter((it) => it.method() !== "GET" || !isOwn(it.url())).map((it) => it.url()),
    [],
  );
  const kept = await page.evaluate(async () => ({
    cached: (await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys())))
      .flat()
      .map((it) => it.url),
    other: [localStorage.length, sessionStorage.length, document.cookie.length, (await indexedDB.databases()).length],
  }));
  assert.ok(kept.cached.length > 5 && kept.cached.every(isOwn));
  assert.deepEqual(kept.other, [0, 0, 0, 0]);
});

empty(
  "the policy stops inline script, and requests to another origin from page and worker",
  async (page) => {
    const other = await serve();
    await openDemo(page);
    for (const scope of [page, page.workers()[0]])
      await scope.evaluate((url) => fetch(url, { mode: "no-cors" }).catch(() => {}), other.url);
    other.stop();
    assert.deepEqual(other.requests, []);
    await assert.rejects(page.addScriptTag({ content: "window.ran = true" }), /Content Security Policy/);
  },
  { faulty: true },
);

empty("markup in any place shows as text", async (page) => {
  const markup = "<img src=x onerror=alert(1)><b id=planted>";
  const metadata = { name: markup, namespace: markup, labels: { [markup]: markup }, annotations: { a: markup } };
  const status = {
    phase: "Running",
    containerStatuses: [
      { name: markup, restartCount: 3, state: { waiting: { reason: "CrashLoopBackOff", message: markup } } },
    ],
  };
  const items = [
    {
      apiVersion: "v1",
      kind: "Pod",
      metadata,
      spec: { nodeName: markup, containers: [{ name: markup, image: markup }] },
      status,
    },
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: metadata.labels } },
    {
      apiVersion: "v1",
      kind: "Event",
      metadata,
      involvedObject: { kind: "Pod", ...metadata },
      type: "Warning",
      reason: markup,
      message: markup,
      lastTimestamp: "2026-01-01T00:00:00Z",
    },
  ];
  await open(page, { [markup]: JSON.stringify({ kind: "List", items }) });
  for (const route of tour(`Pod/${markup}/${markup}`)) {
    await go(page, route);
    assert.equal(await page.locator("img, #planted").count(), 0, route);
  }
  await see(page, ".panel h2", markup);
});

empty("Secret values are hidden until they are revealed", async (page) => {
  const secret = /bWFya2Vkc2VjcmV0|markedsecret/;
  await open(page, { "planted.yaml": fixture("planted.yaml") });
  for (const route of [...tour("Secret/a/login"), "search?q=marked", "search?q=password", "resources"]) {
    await go(page, route);
    assert.doesNotMatch(await page.content(), secret, route);
  }
  assert.doesNotMatch(await saved(page, page, "Save as YAML"), secret);
  for (const tab of ["yaml", "original"]) {
    await go(page, `resources?sel=Secret/a/login&tab=${tab}`);
    await press(page, "Reveal Secret values");
    await see(page, ".line", secret);
  }
});

empty("Redact shows a preview, and saves what it shows", async (page) => {
  await open(page, { "planted.yaml": fixture("planted.yaml") });
  await press(page, "Report…");
  await see(page, ".preview", "markednode");
  await page.getByLabel("Redact").check();
  await see(page, ".preview", "redacted-node-1");
  const report = await saved(page, page.locator("dialog"), "Save");
  assert.equal(report, await page.locator(".preview").textContent());
  assert.doesNotMatch(report, /marked|203\.0\.113/);
});
