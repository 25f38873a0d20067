// An engineer's questions, each answered on the demo within three clicks or commands from the overview.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/site.mjs";
import { demo, finding, press, screen, see, tab } from "./harness.mjs";

async function jump(page, text) {
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: /^Name, uid/ }).fill(text);
  await page.keyboard.press("Enter");
}

demo("What is broken now, and how did that container die?", async (page) => {
  await see(page, ".verdict", /faults are active/);
  assert.match(
    await finding(page, "storefront/cart").innerText(),
    /exit code 1, 12 restarts.*SESSION_STORE is not set/s,
  );
  assert.match(await finding(page, "storefront/recommender").innerText(), /out of memory at its limit of 256Mi/);
});

demo("What happened in the minute before?", async (page) => {
  await press(finding(page, "Node worker-3"), "Minute before");
  await see(page, ".in-range .count", /lines? and \d+ events?$/);
  await press(page, "Logs below");
  await see(page, ".in-range .row", "NodeNotReady");
  const shown = parseInt(await page.locator(".in-range .count").innerText());
  const query = new URLSearchParams(page.url().split("?")[1]);
  assert.equal(query.get("to") - query.get("from"), 65_000);
  assert.ok(shown > 0 && shown < 150, `${shown} events`);
});

demo("Which warnings recovered?", async (page) => {
  await see(page, "section[aria-label='Recovered and past'] .finding");
  assert.equal(await page.locator("section[aria-label='Recovered and past'] .finding.broken").count(), 0);
  await screen(page, "Events");
  await page.fill("#filter", "status:recovered");
  await see(page, ".count", / of 285 events/);
  await see(page, ".row", /recovered/i);
  assert.equal(await page.locator(".row .broken").count(), 0);
});

demo("What else ran on that node?", async (page) => {
  await finding(page, "Node worker-3").locator("summary").click();
  await finding(page, "Node worker-3").locator(".chain a").first().click();
  await see(page, ".panel td", "thumbnails-");
  await see(page, ".panel td", "kube-proxy-jg9f5");
});

demo("Why does this service reach no pod?", async (page) => {
  await screen(page, "Services");
  await page.locator(".row", { hasText: "wishlist" }).click();
  await see(page, ".panel .finding", /none has the labels app=whishlist.*has app=wishlist/);
});

demo("Where did this pod's start-up time go?", async (page) => {
  await jump(page, "reviews-c78b5d45d-9gmcf");
  await tab(page, "Start-up");
  await see(page, ".waterfall tr", /Schedul/i);
});

demo("Who uses this config map?", async (page) => {
  await jump(page, "refunds-config");
  await see(page, ".panel td", "refunds-d74c4b9fb-xfzms");
});

demo("Which line of my file says so?", async (page) => {
  const cart = finding(page, "storefront/cart");
  await cart.locator("summary").click();
  await cart
    .getByRole("button", { name: /is in CrashLoopBackOff/ })
    .first()
    .click();
  await see(page, ".panel h2", "pods.yaml");
  await see(page, ".line.focused", /^\d+.*CrashLoopBackOff/);
});

demo("Since when is that node down?", async (page) => {
  await page.evaluate(() => (location.hash = "#/timeline?q=kind:Node"));
  await page.locator(".lane", { hasText: "Node worker-3" }).locator(".bar.broken").waitFor();
  assert.equal(await page.locator(".lane", { hasText: "Node worker-1" }).locator(".bar").count(), 0);
});

demo("Is it fixed, or does the other dump just not show it?", async (page) => {
  await page.evaluate(() => (location.hash = "#/compare?ns=storefront"));
  await see(page, "h2", "Compare with");
  await page.setInputFiles("#files", join(ROOT, "tests/fixtures/forms/configmaps.kyaml"));
  await see(page, ".comparison .verdict", "0 new, 0 resolved");
  await see(page, ".comparison summary", "Only before, and the later dump cannot tell");
});
