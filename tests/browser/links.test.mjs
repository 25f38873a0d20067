// A link opens the same thing for whoever has the same dump, however it is packed, and otherwise says that it cannot.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, reach } from "../../scripts/lib/site.mjs";
import { CART, demo, empty, finding, go, press, scratchFolder, see, site, visit } from "./harness.mjs";

const ARCHIVE = join(ROOT, "tests/fixtures/released/demo.tar.gz");
const unpacked = scratchFolder();
execFileSync("tar", ["-xzf", ARCHIVE, "-C", unpacked]);

/** Ways to open something in the panel, and what shows that it is open. */
const WAYS = [
  {
    async open(page) {
      await go(page, "overview");
      await finding(page, "storefront/cart").locator("summary").click();
      await finding(page, "storefront/cart")
        .getByRole("button", { name: /is in CrashLoopBackOff/ })
        .first()
        .click();
    },
    shown: ".line.focused",
  },
  {
    async open(page) {
      await go(page, "search?view=logs&q=SESSION_STORE");
      await page.locator(".hit", { hasText: /4xjqq.*previous/ }).click();
    },
    shown: ".line.focused",
  },
  {
    async open(page) {
      await go(page, "events?q=NodeNotReady%20thumbnails");
      await page.locator("#row-0", { hasText: "NodeNotReady" }).click();
    },
    shown: ".tab-body .facts",
  },
  {
    async open(page) {
      await go(page, "sources?q=events.yaml");
      await page.locator(".row:not(.folder)", { hasText: "events.yaml" }).click();
    },
    shown: ".panel .line:nth-child(12)",
  },
  {
    async open(page) {
      await go(page, `pods?sel=${CART}&tab=logs`);
      const previous = page.locator(".panel option", { hasText: "previous" });
      await page.getByLabel("Log", { exact: true }).selectOption(await previous.getAttribute("value"));
    },
    shown: ".panel select:has(option:checked:text('previous')) option:checked",
  },
];

async function linksWritten(page) {
  const links = [];
  for (const { open, shown } of WAYS) {
    await open(page);
    const text = await page.locator(shown).first().textContent();
    links.push({ fragment: new URL(page.url()).hash, shown, text });
  }
  return links;
}

empty("an archive and its folder give the same links, and open each other's", async (page) => {
  await page.setInputFiles("#files", ARCHIVE);
  await reach(page, "ready");
  const fromArchive = await linksWritten(page);
  await press(page, "Close dump");
  await page.setInputFiles("#folder", join(unpacked, "shop"));
  await reach(page, "ready");
  assert.deepEqual(await linksWritten(page), fromArchive);
  for (const { fragment, shown, text } of fromArchive) {
    assert.doesNotMatch(fragment, /%7B|nth=|(event|file):\d+(&|$)|pick=\d+(&|$)/);
    await go(page, "compare");
    await go(page, fragment.slice("#/".length));
    assert.equal(await page.locator(shown).first().textContent(), text, fragment);
  }
});

demo("a link that cannot be resolved says so", async (page) => {
  const links = {
    "overview?file=elsewhere/pods.yaml&bytes=0-90": [".panel [role=alert]", "does not hold the text that the link"],
    "overview?nth=9999&bytes=0-90": [".panel [role=alert]", "does not hold the text that the link"],
    "pods?sel=Pod/storefront/absent": [".panel .nothing", "holds nothing of that name"],
    [`pods?sel=${CART}&tab=logs&pick=absent.log:0`]: [".panel .hint", "is not in this dump"],
    "map?around=Pod/storefront/absent": [".map .nothing", "does not hold"],
    "pods?ns=absent": [".top select", "absent (not in this dump)"],
    "pods?text=%7B%22text%22:%7B%22fi": [".hint", "not understood, and is left out: text"],
    nowhere: [".hint", "“nowhere”"],
  };
  for (const [link, [selector, text]] of Object.entries(links)) {
    await go(page, "compare");
    await go(page, link);
    await see(page, selector, text);
  }
});

empty(
  "a finding's times follow the chosen zone",
  async (page) => {
    await visit(page, `${site.url}#/overview`);
    await page.setInputFiles("#files", ARCHIVE);
    const node = () => finding(page, "Node worker-3").locator("summary");
    await node().filter({ hasText: "2026-12-25 11:56:30 UTC" }).waitFor();
    await page.getByLabel("Time zone").selectOption("local");
    await node().filter({ hasText: "2026-12-25 20:56:30" }).waitFor();
  },
  { timezoneId: "Asia/Tokyo" },
);
