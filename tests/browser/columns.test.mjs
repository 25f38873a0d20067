// kubectl's columns, and columns of one's own.
import assert from "node:assert/strict";
import { CART, demo, go, openShop, press, saved, see } from "./harness.mjs";

const PATH_BOX = "Add a column by its JSONPath";
const MEMORY = ".spec.containers[0].resources.limits.memory";

demo("a kind brings kubectl's columns", async (page) => {
  await go(page, "resources");
  await page.getByLabel("Kind", { exact: true }).selectOption("kind:CronJob");
  await see(page, "[role=columnheader]", "Last Schedule");
  await see(page, "[role=gridcell]", "58 11 * * *");
});

demo("a typed path gives a column that sorts, exports and stays in the link", async (page) => {
  await go(page, "pods?ns=storefront");
  await page.getByLabel(PATH_BOX).fill(".spec.containers[0.image");
  await page.getByLabel(PATH_BOX).press("Enter");
  await see(page, ".hint", "[0▸.image`: expected `]`");
  assert.doesNotMatch(page.url(), /cols=/);

  await page.getByLabel(PATH_BOX).fill(MEMORY);
  await page.getByLabel(PATH_BOX).press("Enter");
  await press(page, MEMORY);
  await see(page, "[aria-sort=ascending]", MEMORY);
  assert.match(await saved(page, page, "Save as CSV"), /"Name","\.spec\.containers[^]*"64Mi"[^]*"256Mi"/);

  await page.reload();
  await openShop(page);
  await see(page, "[aria-sort=ascending]", MEMORY);
  await press(page, `Remove the column ${MEMORY}`);
  await page.locator("[role=columnheader]", { hasText: MEMORY }).waitFor({ state: "detached" });
  assert.doesNotMatch(page.url(), /cols=|sort=/);
});

demo("a line of the YAML becomes a column of the list that holds the object", async (page) => {
  await go(page, `overview?sel=${CART}&tab=yaml`);
  await press(page.locator(".yaml .line", { hasText: "qosClass:" }), "Add as column");
  await see(page, "[role=columnheader]", ".status.qosClass");
  await see(page, "[role=gridcell]", "Burstable");
  assert.match(page.url(), /#\/pods\?cols=\.status\.qosClass&sel=/);
});
