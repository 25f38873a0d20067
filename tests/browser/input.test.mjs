// Getting a dump in and out again, and what happens when that fails.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { installMeter, readMeter } from "../../scripts/lib/meter.mjs";
import { ROOT, openDemo, reach } from "../../scripts/lib/site.mjs";
import {
  DEMO_POD,
  CART,
  blank,
  demo,
  drop,
  empty,
  fixture,
  go,
  open,
  press,
  screen,
  see,
  site,
  tab,
  visit,
} from "./harness.mjs";

const PODS = fixture("forms/pods.yaml");

empty("drop, add more, and close", async (page) => {
  await open(page, { "a.txt": PODS.replace(/\s+/g, " ") });
  await see(page, ".shape", "3 pods");
  await drop(page, { b: fixture("forms/events-table.txt") });
  await see(page, ".shape", /\d+ events/);
  await screen(page, "Sources");
  await see(page, ".row", /a\.txt.*rebuilt/i);
  await press(page, "Close dump");
  await reach(page, "empty");
});

empty("pasted text", async (page) => {
  await press(page, "Paste text");
  await page.getByLabel("Text to read").fill(`$ kubectl describe pods\n${fixture("forms/describe-pods.txt")}`);
  await press(page, "Read it");
  await see(page, ".finding", "crash-loop");
});

empty("a folder", async (page) => {
  await page.setInputFiles("#folder", join(ROOT, "tests/fixtures/forms"));
  await see(page, ".finding", "crash-loop");
});

empty("bad files are named with their cause, and the rest loads", async (page) => {
  await drop(page, { "nothing.yaml": "" });
  await see(page, ".failure", /nothing\.yaml.*empty/);
  await open(page, { "cut.json": fixture("forms/pods.json").slice(0, -900), "good.yaml": PODS });
  await see(page, ".banner", /cut\.json.*cut short/);
  await see(page, ".shape", "3 pods");
});

empty("an archive: a previous log, and a search of all logs", async (page) => {
  await open(page, { "case-1234": readFileSync(join(ROOT, "tests/fixtures/released/demo.tar.gz")) });
  await go(page, `pods?sel=${CART}`);
  await tab(page, "Logs");
  const previous = page.locator(".panel option", { hasText: "previous" });
  await page.getByLabel("Log", { exact: true }).selectOption(await previous.getAttribute("value"));
  await see(page, ".line.error", "SESSION_STORE is not set");
  await go(page, "search?view=logs");
  await page.fill("#filter", '/relation "\\w+" does not exist/');
  await see(page, ".toolbar", "The search is complete.");
  await page.locator(".hit", { hasText: "migrate-schema" }).first().click();
  await see(page, ".line.focused", 'relation "bins"');
});

demo("leaving asks first", async (page) => {
  // A browser asks only once the user has touched the page.
  await page.locator(".verdict").click();
  const reload = () => void setTimeout(() => location.reload());
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.evaluate(reload)]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
  await see(page, ".verdict");
});

/** Makes every worker run `code` once it reports that it is reading a file of this name. */
async function sabotage(page, name, code) {
  await page.route("**/worker.js", async (route) => {
    const trap = `const post = postMessage; self.postMessage = (it) => { post(it); if (it[1] === "notice" && new TextDecoder().decode(it[2]).includes("${name}")) { ${code} } };`;
    await route.fulfill({ body: `${await (await route.fetch()).text()}\n${trap}` });
  });
  await visit(page);
}

blank("Cancel stops a read, and keeps what was open", async (page) => {
  await sabotage(page, "endless", "for (;;);");
  await open(page, { "good.yaml": PODS });
  await drop(page, { endless: PODS });
  await see(page, ".path", "endless");
  await press(page, "Cancel");
  await see(page, ".shape", "3 pods");
});

blank(
  "a worker that dies names the file, and the rest loads without it",
  async (page) => {
    await sabotage(page, "fatal", 'throw new Error("boom");');
    await drop(page, { "a-good.yaml": PODS, "fatal.yaml": PODS });
    await see(page, ".failure", /while it read fatal\.yaml/);
    await press(page, "Load the rest without it");
    await see(page, ".shape", "3 pods");
  },
  { faulty: true },
);

blank(
  "a worker out of memory points to the command line",
  async (page) => {
    await sabotage(page, "huge", 'post([0, "panic", "unreachable", 3.9 * 2 ** 30]); for (;;);');
    await drop(page, { huge: PODS });
    await see(page, ".failure", /too large for a browser tab.*dumpscope report/);
  },
  { faulty: true },
);

blank(
  "a worker that cannot start gives a way on",
  async (page) => {
    await page.route("**/worker_bg.wasm", (route) => route.fulfill({ status: 503 }));
    await page.goto(site.url);
    await see(page, ".failure", "HTTP 503");
    await page.unrouteAll();
    await press(page, "Try again");
    await openDemo(page);
  },
  { faulty: true, serviceWorkers: "block" },
);

blank("a browser without WebAssembly is told so", async (page) => {
  await page.addInitScript(() => delete globalThis.WebAssembly);
  await page.goto(site.url);
  await see(page, "[role=alert]", "lacks WebAssembly");
});

blank("ten rounds of open and close leave memory flat", async (page) => {
  await installMeter(page);
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...all) => (window.own = await instantiate(...all));
  });
  await visit(page);
  const rounds = [];
  while (rounds.length < 10) {
    await openDemo(page);
    await go(page, `timeline?sel=${DEMO_POD}`);
    rounds.push([(await readMeter(page)).last, await page.evaluate(() => window.own.exports.memory.buffer.byteLength)]);
    await press(page, "Close dump");
  }
  assert.ok(
    rounds[9].every((bytes, index) => bytes <= rounds[1][index] * 1.1),
    JSON.stringify(rounds),
  );
  await page.waitForTimeout(3000);
  assert.ok(page.workers().length <= 1);
});
