// The Map: its scope, its folds, and the chosen object.
import assert from "node:assert/strict";
import { CART, demo, go, press, see } from "./harness.mjs";

demo("a box of several pods unfolds by keyboard, and each of them opens", async (page) => {
  await go(page, "map?ns=storefront");
  await page.locator(".box", { hasText: "4 pods" }).first().press("Enter");
  await page.locator(".box[aria-expanded=true]:focus").waitFor();
  const pods = page.locator(".box", { hasText: /^Podweb-/ });
  assert.equal(await pods.count(), 4);
  const name = await pods.last().locator(".name").textContent();
  await pods.last().press("Enter");
  await see(page, ".panel h2", name);
  await see(page, ".box[aria-current]:focus", name);
  assert.ok(await page.locator(".map").evaluate((map) => map.scrollWidth <= map.clientWidth));
});

demo("all namespaces are drawn, and the chosen object is brought into view", async (page) => {
  await go(page, "map?sel=Service/warehouse/inventory");
  await see(page, ".count", "All namespaces");
  await see(page, ".map .namespace", "storefront");
  await page.waitForFunction(() => {
    const box = document.querySelector(".box[aria-current]")?.getBoundingClientRect();
    return box && box.top > 0 && box.bottom < innerHeight;
  });
  await press(page, "Around the selection");
  await see(page, ".count", "Around Service warehouse/inventory");
});

demo("Whole namespace opens that of the centre", async (page) => {
  await go(page, `map?ns=payments&around=${CART}`);
  await press(page, "Whole namespace");
  await see(page, ".count", "Namespace storefront");
});
