// Lists, the timeline, the map, the keyboard, comparing, and accessibility.
import assert from "node:assert/strict";
import { CART, SCREENS, demo, drop, empty, fixture, go, open, press, screen, see } from "./harness.mjs";

const range = (page) => ["from", "to"].map((name) => Number(new URLSearchParams(page.url().split("?")[1]).get(name)));

async function changed(page, act) {
  const before = page.url();
  await act();
  await page.waitForURL((url) => url.href !== before);
}

demo("a list draws only what is in view, and sorts, filters and goes back", async (page) => {
  await screen(page, "Events");
  await see(page, ".count", "285 events");
  assert.ok((await page.locator(".row").count()) < 100);
  await page.locator(".grid").evaluate((grid) => (grid.scrollTop = grid.scrollHeight));
  await see(page, "#row-284");
  await screen(page, "Pods");
  await press(page, "Name");
  await see(page, "#row-0", "accounts-");
  await page.goBack();
  await see(page, "#row-0", "kube-proxy");
  await page.fill("#filter", "ns:storefront status:crash -cart");
  await see(page, ".count", "2 of 73 pods");
  await page.fill("#filter", "/(/");
  await see(page, ".hint", /./);
});

demo("the keyboard reaches a screen, a row, its panel and the help", async (page) => {
  await see(page, ".verdict");
  await page.keyboard.type("gp");
  await see(page, ".count", "73 pods");
  await page.keyboard.type("[jj");
  await page.keyboard.press("Enter");
  await see(page, ".panel h2", "payouts-");
  await page.keyboard.press("Escape");
  await page.locator(".panel").waitFor({ state: "detached" });
  await page.keyboard.type("?");
  await see(page, "dialog", "Keys and filters");
});

demo("the timeline tells of an event, zooms, pans, and opens an object", async (page) => {
  await go(page, "timeline?q=cart");
  await page.locator(".mark.broken.repeated").first().hover();
  await see(page, ".tip", "BackOff");
  await changed(page, () => page.keyboard.press("w"));
  const [from, to] = range(page);
  await changed(page, () => page.keyboard.press("a"));
  assert.ok(range(page)[0] < from);
  await page.keyboard.down("Control");
  await changed(page, () => page.mouse.wheel(0, -300));
  await page.keyboard.up("Control");
  assert.ok(range(page)[1] - range(page)[0] < to - from);
  await page.getByRole("treeitem", { name: /^Pod cart-79dbdddffd-4xjqq, broken/ }).click();
  await see(page, ".panel h2", "cart-79dbdddffd-4xjqq");
});

demo("the map opens an object, and can be read as text", async (page) => {
  await go(page, "map?ns=storefront");
  await page.locator(".box", { hasText: /Service.*cart/ }).click();
  await see(page, ".panel h2", "cart");
  await press(page, "As text");
  await see(page, ".sentences li", /promo-frontend.*The link is broken/);
});

empty("a second dump is compared field by field", async (page) => {
  const pods = fixture("forms/pods.yaml");
  await open(page, { before: pods });
  await screen(page, "Compare");
  await see(page, "h2", "Compare with…");
  await drop(page, { after: pods.replaceAll("cart:3.4.0", "cart:3.5.0") });
  await page.locator("summary", { hasText: "cart:3.5.0" }).click();
  await see(page, ".fields tr", /image.*cart:3\.4\.0.*cart:3\.5\.0/);
});

demo(
  "no screen overflows a window of 800 pixels",
  async (page) => {
    for (const route of [...SCREENS, `pods?sel=${CART}`]) {
      await go(page, route);
      assert.ok(
        await page.evaluate(() =>
          [...document.querySelectorAll("main, .top > *, .panel")].every(
            (it) => it.getBoundingClientRect().right <= 801,
          ),
        ),
        route,
      );
    }
  },
  { viewport: { width: 800, height: 700 } },
);

demo("brushing the histogram chooses a range, which a drag moves", async (page) => {
  const drag = async (selector, from, to) => {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    await page.mouse.move(x + width * from, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width * to, y + height / 2);
    await page.mouse.up();
  };
  await screen(page, "Timeline");
  await see(page, ".lane");
  await go(page, "timeline");
  await changed(page, () => drag(".brush", 0.5, 0.7));
  await see(page, ".in-range .count", / of 285 events/);
  const [from] = range(page);
  await changed(page, () => drag(".lanes", 0.6, 0.8));
  assert.ok(range(page)[0] < from);
});

demo("a change shows on its finding, among the revisions and on the timeline", async (page) => {
  const card = page.locator("main .finding", { hasText: "Deployment storefront/checkout" }).first();
  await card.locator("summary").click();
  assert.match(await card.locator(".fields .before").innerText(), /checkout:4\.0\.3$/);
  assert.match(await card.locator(".fields .after").innerText(), /checkout:4\.1\.0$/);
  await card.locator(".chain a").first().click();
  await page.getByRole("tab", { name: "Revisions" }).click();
  await see(page, ".revision .fields", "containers[checkout].image");
  await see(page, ".revision .commands", "rollout undo deployment/checkout --to-revision=1");
  await go(page, "timeline?q=checkout");
  await page.locator(".rollout", { hasText: "rev 2" }).hover();
  await see(page, ".tip", "Rollout of revision 2");
});
