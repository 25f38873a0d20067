// Pods and Services, the widths of columns, and names that do not fit.
import assert from "node:assert/strict";
import { CART, demo, empty, go, open, press, see } from "./harness.mjs";

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const LISTS = "pods services workloads nodes events resources resources?q=kind:Deployment search?q=cart sources";

const row = (page, hasText) => page.locator(".rows .row", { hasText }).first();
const heading = (page, title) => page.locator("[role=columnheader]", { hasText: new RegExp(`^${title}$`) });
const width = async (locator) => Math.round((await locator.boundingBox()).width);
const widths = (page) => page.locator("[role=columnheader]").evaluateAll((all) => all.map((it) => it.offsetWidth));

function pods(names) {
  const pod = (name) => ({ apiVersion: "v1", kind: "Pod", metadata: { name, namespace: "mill" } });
  return JSON.stringify({ apiVersion: "v1", kind: "List", items: names.map(pod) });
}

demo(
  "a pod's row shows its containers, its restarts over time and its last reason",
  async (page) => {
    await go(page, "pods");
    const cart = row(page, "cart-79dbdddffd-4xjqq");
    await cart.getByRole("img", { name: "Container cart: waiting, CrashLoopBackOff" }).waitFor();
    await cart.getByRole("img", { name: /^12 restarts\. The dump dates \d of them/ }).waitFor();
    assert.match(await cart.innerText(), /Error \(1\)\s+\w+ ago/);
    await row(page, "Init:")
      .getByRole("img", { name: /^Init container/ })
      .first()
      .waitFor();
  },
  LAPTOP,
);

demo(
  "a service's row shows the broken step of its path",
  async (page) => {
    await go(page, "services");
    await row(page, "wishlist").locator(".as-step.degraded", { hasText: "no pod matches" }).waitFor();
    assert.match(await row(page, "promo-frontend").innerText(), /Ingress promo\s+no such service/);
    assert.equal(await page.locator(".panel").count(), 0);
  },
  LAPTOP,
);

demo(
  "no list and no panel scrolls sideways, and the rows stay where they are when the panel opens",
  async (page) => {
    const overflowing = () =>
      page.evaluate(() =>
        [...document.querySelectorAll("html, main, .grid, .list > .toolbar, .tab-body")]
          .filter((it) => it.scrollWidth > it.clientWidth)
          .map((it) => it.className || it.tagName),
      );
    const top = async () => (await page.locator(".grid").boundingBox()).y;
    const selections = [CART, "Node//worker-3", "Service/storefront/cart", "Deployment/storefront/checkout"];
    for (const [number, list] of LISTS.split(" ").entries()) {
      await go(page, list);
      await see(page, ".rows .row");
      const before = await top();
      assert.deepEqual(await overflowing(), [], list);
      await go(page, `${list}${list.includes("?") ? "&" : "?"}sel=${selections[number % selections.length]}`);
      await see(page, ".panel h2");
      assert.deepEqual([await overflowing(), await top()], [[], before], `${list} with the panel`);
    }
  },
  LAPTOP,
);

demo(
  "a column is resized by pointer and by keyboard, and keeps its width on other screens",
  async (page) => {
    await go(page, "pods");
    const status = heading(page, "Status");
    const edge = status.getByRole("separator");
    const [fitted, { x, y }] = [await width(status), await edge.boundingBox()];
    await page.mouse.move(x + 4, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + 64, y + 10, { steps: 3 });
    await page.mouse.up();
    assert.deepEqual([await width(status), Math.round((await edge.boundingBox()).x - x)], [fitted + 60, 60]);
    assert.doesNotMatch(page.url(), /sort=/);

    await edge.press("ArrowLeft");
    await edge.press("ArrowLeft");
    await go(page, "events");
    await go(page, "pods");
    assert.equal(await width(status), fitted + 28);

    await page.getByRole("button", { name: /^Columns/ }).press("Enter");
    await page.getByRole("button", { name: "Reset" }).press("Enter");
    assert.equal(await width(status), fitted);
  },
  LAPTOP,
);

demo(
  "columns that find no room are counted, and can be chosen",
  async (page) => {
    await go(page, `pods?sel=${CART}`);
    assert.ok(await heading(page, "IP").isHidden());
    await page.getByRole("button", { name: /^Columns \+\d$/ }).press("Enter");
    const chooser = page.getByRole("group", { name: "Shown columns" });
    await chooser.getByRole("button", { name: "IP" }).press("Enter");
    await heading(page, "IP").waitFor();
    assert.match(await row(page, "cart-79dbdddffd-4xjqq").innerText(), /10\.\d+\.\d+\.\d+/);
    await press(chooser, "Status");
    await heading(page, "Status").waitFor({ state: "hidden" });
  },
  LAPTOP,
);

empty("a link to a far row brings it into view, and scrolling there moves no column", async (page) => {
  const names = Array.from({ length: 200 }, (_, number) => `saw-${1000 + number}${number === 110 ? "-and-more" : ""}`);
  await open(page, { "pods.json": pods(names) });
  await go(page, "pods");
  await see(page, "#row-0");
  const atTop = await widths(page);
  await page.locator(".grid").evaluate((grid) => (grid.scrollTop = 3000));
  await see(page, "#row-110");
  assert.deepEqual(await widths(page), atTop);

  await go(page, "nodes");
  await go(page, "pods?sel=Pod/mill/saw-1110-and-more");
  const { y } = await page.locator("#row-110[aria-selected=true]").boundingBox();
  assert.ok(y > 200 && y < 700, `${y}`);
  await page.locator(".grid").press("j");
  await see(page, ".panel h2", "saw-1111");
});

empty("a name is whole where it fits, and otherwise keeps its telling end without a gap", async (page) => {
  const name = "pdf-renderer-for-the-invoices-of-last-year-7767b46c-dh9fm";
  await open(page, { "pods.json": pods([name, "saw"]) });
  await go(page, "pods");
  const measure = () =>
    page.locator(`.name[title="${name}"]`).evaluate((name) => {
      const [whole, front, tail] = [name, ...name.children].map((part) => part.getBoundingClientRect());
      const text = document.createRange();
      text.selectNodeContents(name.firstElementChild);
      const letters = (front.width / text.getBoundingClientRect().width) * name.firstElementChild.textContent.length;
      const isCut = name.firstElementChild.scrollWidth > name.firstElementChild.clientWidth;
      return { isCut, showsTail: tail.right <= whole.right + 1, hasGap: letters - Math.floor(letters + 0.01) > 0.1 };
    });
  assert.deepEqual(await measure(), { isCut: false, showsTail: true, hasGap: false });
  for (let step = 0; step < 14; step++) {
    await heading(page, "Name").getByRole("separator").press("ArrowLeft");
    if (step > 4) assert.deepEqual(await measure(), { isCut: true, showsTail: true, hasGap: false }, `step ${step}`);
  }
  assert.ok((await row(page, name).innerText()).startsWith(name));
});

demo("inferred objects are counted apart", async (page) => {
  await go(page, "resources");
  await see(page, ".list [role=status]", /^\d+ objects and \d+ inferred$/);
  await go(page, "resources?q=status:inferred");
  await see(page, ".list [role=status]", /^0 of \d+ objects and \d+ inferred$/);
});

demo(
  "a condition's message has the width of the panel",
  async (page) => {
    await go(page, "nodes?sel=Node//worker-3");
    const message = page.locator(".panel .message td", { hasText: "Kubelet stopped posting" }).first();
    assert.ok((await width(message)) > 400);
  },
  LAPTOP,
);

demo("an event is pinned from its row by a key, and an object from its panel", async (page) => {
  await go(page, "events");
  await page.locator(".grid").press("j");
  await page.keyboard.type("gp");
  await see(page, ".count", "pods");
  await go(page, `pods?sel=${CART}`);
  await page.locator(".panel").getByRole("button", { name: "Pin", exact: true }).first().press("Enter");
  await page.locator(".panel .status").getByRole("button", { name: "Pinned" }).waitFor();
  await go(page, "events?q=NodeNotReady");
  await page.locator(".grid").press("j");
  await page.locator(".grid").press("p");
  await go(page, "case");
  await see(page, ".pins > li", "NodeNotReady");
  assert.equal(await page.locator(".pins > li").count(), 2);
});

demo("a list is sorted and grouped by keyboard, and its heading keeps the focus", async (page) => {
  await go(page, "workloads");
  await heading(page, "Age").getByRole("button").press("Enter");
  await see(page, "[aria-sort=ascending]", "Age");
  await page.keyboard.press("Enter");
  await see(page, "[aria-sort=descending]", "Age");
  await page.getByRole("button", { name: "By kind" }).press("Enter");
  await see(page, ".row.heading", /Deployment|StatefulSet|DaemonSet|Job/);
});
