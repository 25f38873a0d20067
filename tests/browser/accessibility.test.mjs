// axe on every screen, every tab of the panel and every dialog, in both themes.
import assert from "node:assert/strict";
import axe from "axe-core";
import { CART, demo, drop, empty, fixture, go, open, openShop, press, see } from "./harness.mjs";

/** The rules whose outcome a theme can change. */
const OF_COLOUR = ["color-contrast", "link-in-text-block"];
const TABS = ["Summary", "Events", "Related", "Revisions", "Start-up", "Logs", "Journal", "YAML", "Original", "Text"];

/** Gives a function that checks the page, or one part of it, as it is, and the list of what that has found. */
async function checker(page) {
  await page.evaluate(axe.source);
  const found = [];
  const check = async (place, part = "html") => {
    for (const [colorScheme, runOnly] of [["light"], ["dark", OF_COLOUR]]) {
      await page.emulateMedia({ colorScheme });
      const options = { resultTypes: ["violations"], ...(runOnly && { runOnly }) };
      const { violations } = await page.evaluate(([part, options]) => window.axe.run(part, options), [part, options]);
      for (const { id, impact, nodes } of violations) {
        if (impact !== "serious" && impact !== "critical") continue;
        found.push(`${place}, ${colorScheme}: ${id}: ${nodes[0].html.slice(0, 160)} ${nodes[0].failureSummary}`);
      }
    }
  };
  return { check, found };
}

/** Waits until the page has stopped changing. */
const settle = (page) => go(page, page.url().split("#/")[1] ?? "");

empty("axe finds nothing serious on any screen", async (page) => {
  const { check, found } = await checker(page);
  await check("start");
  await openShop(page);
  await see(page, ".verdict");
  const links = await page.locator("nav a[href^='#/']").evaluateAll((all) => all.map((link) => link.hash.slice(2)));
  assert.ok(links.includes("pods") && links.length > 10, `${links}`);
  const faces = ["search?q=cart", "search?q=SESSION&view=logs", "timeline?view=pulls", "map?view=text"];
  for (const route of [...links, ...faces, "pods?group=node&cols=.spec.priority"]) {
    await go(page, route);
    await check(route, route === links[0] ? "html" : "main");
  }
  await page.getByRole("button", { name: /^Columns/ }).click();
  await check("the choice of columns", "main");

  await go(page, "compare");
  await drop(page, { later: fixture("forms/pods.yaml").replaceAll("cart:3.4.0", "cart:3.5.0") });
  await page.getByRole("button", { name: "Hand over…" }).waitFor();
  await settle(page);
  await check("a comparison", "main");
  await press(page, "Hand over…");
  await settle(page);
  await check("its dialog", "dialog");
  assert.deepEqual(found, []);
});

empty("axe finds nothing serious on any tab of the panel", async (page) => {
  const { check, found } = await checker(page);
  await openShop(page);
  const journal = "Dec 25 11:50:00.000000 worker-3 kubelet[1]: E1225 11:50:00.000000 1 kubelet.go:1] It failed\n";
  await open(page, { "nodes/worker-3/worker-3_logs_kubelet": journal.repeat(3) });
  const seen = new Set();
  const selections = [CART, "Deployment/storefront/checkout", "Node//worker-3", "Service/storefront/web", "file:0"];
  for (const selection of selections) {
    await go(page, `nodes?sel=${selection}`);
    await see(page, ".panel [role=tab]");
    for (const name of await page.getByRole("tab").allInnerTexts()) {
      if (seen.has(name) && name !== "Summary") continue;
      seen.add(name);
      await page.getByRole("tab", { name }).click();
      await settle(page);
      await check(`${selection}, ${name}`, ".panel");
    }
  }
  assert.deepEqual([found, [...seen].sort()], [[], TABS.toSorted()]);
});

demo("axe finds nothing serious in any dialog", async (page) => {
  const { check, found } = await checker(page);
  await go(page, `nodes?sel=${CART}`);
  await see(page, ".panel .finding");
  await page.locator(".panel .finding summary").first().click();
  for (const name of ["Jump to…", "Report…", "Help", "Paste…", "Clean copy…", "Copy…"]) {
    await press(page, name);
    if (name === "Jump to…") await page.keyboard.type("cart");
    await settle(page);
    await check(name, "dialog");
    await page.keyboard.press("Escape");
    if (await page.locator("dialog[open]").count()) await press(page.locator("dialog"), "Close");
  }
  assert.deepEqual(found, []);
});
