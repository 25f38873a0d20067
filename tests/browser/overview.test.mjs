// The overview as a picture of the incident, the navigation, and one investigation across the screens.
import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { ROOT, openDemo, reach } from "../../scripts/lib/site.mjs";
import { DEMO_POD, blank, empty, finding, fixture, go, open, press, screen, see, site, visit } from "./harness.mjs";

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const corpus = process.env.DUMPSCOPE_CORPUS;

/** A test on the demo that the first screen opens. */
const depot = (name, run) =>
  empty(name, (page) => openDemo(page).then(() => see(page, ".finding").then(() => run(page))), LAPTOP);
const parameter = (page, name) => new URLSearchParams(page.url().split("?")[1]).get(name);
const boxes = (page, selector) =>
  page.locator(selector).evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
const wordsOn = async (page) => (await page.locator("body").innerText()).split(/\s+/).filter(Boolean).length;

depot("ten findings fit a laptop's screen, below the verdict and the strip", async (page) => {
  assert.ok((await boxes(page, ".finding"))[9].bottom <= 800);
  assert.match(await page.locator(".strip").innerText(), /Changes\s+Faults began[^]*Warnings[^]*Log errors/);
  assert.match(await finding(page, "orders-db").innerText(), /5 pods, 3 services\s+since 19:17:44/);
  await page.getByRole("link", { name: /^Cluster:.*6 nodes ready/ }).click();
  await see(page, "main h1", "Cluster");
});

depot("a mark of the strip opens its finding, with its chain and its proof", async (page) => {
  await page.getByRole("button", { name: /^#1 StatefulSet orders\/orders-db/ }).press("Enter");
  const opened = finding(page, "orders-db");
  await opened.locator(".chain").waitFor();
  assert.match(await opened.locator(".chain").innerText(), /^StatefulSet[^]*orders-db-0[^]*orders-api[^]*Ingress/);
  const text = await opened.innerText();
  assert.match(text, /terminated\.reason: OOMKilled/);
  assert.equal(text.split("cannot open the database").length, 2);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter((it) => ["serious", "critical"].includes(it.impact));
  assert.deepEqual(
    serious.map((it) => `${it.id} ${it.nodes[0].html}`),
    [],
  );
});

depot("Back and Esc return to the scroll position, the opened finding and the focus", async (page) => {
  const top = () => page.locator(".overview").evaluate((it) => it.scrollTop);
  const isFocused = (name) => page.waitForFunction((name) => document.activeElement.textContent.includes(name), name);
  const invoicer = finding(page, "billing/invoicer");
  await invoicer.locator("summary").press("Enter");
  await invoicer.getByRole("button", { name: /^Log of invoicer/ }).click();
  await see(page, ".line.focused", "No enum constant");
  await page.keyboard.press("Escape");
  await isFocused("Log of invoicer");

  await invoicer.getByRole("button", { name: "Minute before" }).focus();
  await page.locator(".overview").evaluate((it) => (it.scrollTop += 40));
  const before = await top();
  assert.ok(before > 0);
  await page.keyboard.press("Enter");
  await see(page, ".lane.sought", "invoicer");
  await page.goBack();
  await isFocused("Minute before");
  await invoicer.locator(".fields .after").waitFor();
  assert.equal(await top(), before);
});

depot("Back returns to the same rows of a list", async (page) => {
  await screen(page, "Events");
  await see(page, "#row-0");
  await page.locator(".grid").evaluate((grid) => (grid.scrollTop = 1200));
  await screen(page, "Map");
  await see(page, ".box");
  await page.goBack();
  await page.waitForFunction(() => document.querySelector(".grid")?.scrollTop === 1200);
});

depot("the object and the range carry between screens, which say so and clear them in one click", async (page) => {
  const chips = page.getByRole("group", { name: "Filters" });
  await go(page, `timeline?from=${Date.parse("2026-12-26T19:30Z")}&to=${Date.parse("2026-12-26T19:45Z")}`);
  await go(page, `${page.url().split("#/")[1]}&sel=${DEMO_POD}`);
  for (const name of ["Logs", "Events", "Map", "Timeline"]) {
    await screen(page, name);
    await see(page, "main h1", name);
    assert.match(await chips.textContent(), /Pod orders-api-ccbcc99f6-t4mmh.*19:30:00–19:45:00/);
    const rows = { Logs: "main .hit", Events: "main .row[id]", Timeline: ".lane" }[name];
    if (!rows) continue;
    await see(page, rows);
    assert.doesNotMatch((await page.locator(rows).allTextContents()).join(), /t5rr5|orders-db-0|metrics-server/);
  }
  await chips.getByRole("button", { name: /^Object/ }).click();
  await see(page, ".lane", "metrics-server");
  assert.ok(parameter(page, "from"));
  await go(page, "pods?ns=orders&q=api");
  assert.match(await chips.textContent(), /Namespace orders.*Text api/);
  await press(page, "Clear filters");
  await chips.waitFor({ state: "detached" });
  assert.equal(new URL(page.url()).hash, "#/pods");
});

depot("Minute before brings the finding's lane into view, whatever the namespace", async (page) => {
  await press(finding(page, "tracking/position-cache"), "Minute before");
  await page.waitForFunction(() => {
    const [lane, lanes] = [".lane.sought", ".lanes"].map((it) => document.querySelector(it)?.getBoundingClientRect());
    return lane?.top >= lanes?.top && lane.bottom <= lanes.bottom;
  });
  await go(page, "pods?ns=orders&sel=Node//node-1");
  await screen(page, "Timeline");
  await see(page, ".lane");
  assert.deepEqual([parameter(page, "ns"), parameter(page, "around")], [null, "Node//node-1"]);
});

depot("no mark covers another or a bar, and the names' column follows the keys and a drag", async (page) => {
  await go(page, "timeline?ns=billing");
  await see(page, ".mark");
  const [marks, bars] = [await boxes(page, ".mark"), await boxes(page, ".lane .bar, .rollout")];
  for (const mark of marks) assert.ok(![...marks, ...bars].some((other) => other !== mark && overlap(mark, other)));
  const width = async () => (await boxes(page, ".lane .label"))[0].width;
  const grip = page.getByRole("separator", { name: "Width of the name column" });
  const before = await width();
  await grip.press("ArrowRight");
  await go(page, "timeline?ns=billing");
  assert.equal(await width(), before + 40);
  await grip.hover();
  await page.mouse.down();
  await page.mouse.move(400, 400);
  await page.mouse.up();
  await go(page, "timeline?ns=billing");
  assert.ok((await width()) < before - 100);
});

empty("the navigation hides what the dump cannot fill, and a link still leads there", async (page) => {
  await open(page, { pods: fixture("forms/pods.yaml") });
  const listed = async () => (await page.locator("nav a").allInnerTexts()).join();
  assert.match(await listed(), /Timeline.*Pods/s);
  assert.doesNotMatch(await listed(), /Logs|Events|Services|Cluster/);
  await go(page, "logs");
  await see(page, "nav a[aria-current]", "Logs");
});

blank("a namespace from another dump does not hide this one", async (page) => {
  await visit(page, `${site.url}#/pods?ns=elsewhere`);
  await page.setInputFiles("#files", join(ROOT, "tests/fixtures/forms/pods.yaml"));
  await see(page, ".toast", "no namespace elsewhere");
  await see(page, "#row-0");
});

empty(
  "a real must-gather takes at most 600 words",
  async (page) => {
    await page.setInputFiles("#files", join(corpus, "public/must-gather-gcp/must-gather-gcp.tar.gz"));
    await reach(page, "ready", 300_000);
    await see(page, ".finding");
    assert.match(await page.locator("nav a", { hasText: "Pods" }).textContent(), /314$/);
    assert.doesNotMatch(await page.locator(".overview").innerText(), /\dT\d\d:\d\d/);
    assert.ok((await wordsOn(page)) <= 600, `${await wordsOn(page)} words`);
  },
  { ...LAPTOP, skip: !corpus },
);

empty(
  "each of the five samples says what it shows, and when it was captured",
  async (page) => {
    const told = {
      "pods.txt": /2 pods, all Running, with 2 ready and 0 restarts.*Captured 2026-03-12 22:47:45 or later/,
      "services.txt": /15 ClusterIP and 1 LoadBalancer\. Their pods are not in this dump/,
      "events.txt": /59 events.*6 warnings.*None of them shows harm/,
      "events-table.txt": /301 events.*8 warnings/,
      "describe-pod.txt": /1 pod, Error.*7 events.*no warning/,
    };
    await page.setInputFiles(
      "#files",
      Object.keys(told).map((name) => join(corpus, "samples", name)),
    );
    await page.getByLabel("Time zone").selectOption("local");
    for (const [name, words] of Object.entries(told)) await see(page, `.story:has(a:text-is("${name}"))`, words);
    await see(page, ".shape dd", /Separate captures, the latest 2026-/);
  },
  { skip: !corpus, timezoneId: "Asia/Tokyo" },
);
