// Links that a release has written keep opening what they opened. Each is literal, and is added to but never edited.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, reach } from "../../scripts/lib/site.mjs";
import { blank, drop, empty, fixture, go, open, see, site, visit } from "./harness.mjs";

/** The demo of the release that wrote these links, some of which name a file, an event or an object by its number. */
const RELEASED_DEMO = { "demo.tar.gz": readFileSync(join(ROOT, "tests/fixtures/released/demo.tar.gz")) };
const EVIDENCE =
  "#/overview?text=%7B%22text%22:%7B%22file%22:81%2C%22start%22:210985%2C%22end%22:218966%7D%2C%22focus%22:%5B210985%2C218966%5D%2C%22needle%22:%22CrashLoopBackOff%22%2C%22title%22:%22demo.tar.gz/shop/pods.yaml%22%2C%22is_log%22:false%7D";

/** Each link, with the text that each selector then shows. */
const LINKS = {
  "every screen": {
    "#/overview": { "main h1": "Overview", ".verdict": /faults are active/ },
    "#/timeline": { "main h1": "Timeline", ".lane": /./ },
    "#/map": { "main h1": "Map", ".box": /./ },
    "#/pods": { "main h1": "Pods", ".count": "73 pods" },
    "#/services": { "main h1": "Services", ".count": /\d+ services/ },
    "#/workloads": { "main h1": "Workloads", ".count": /\d+ workloads/ },
    "#/nodes": { "main h1": "Nodes", ".row": "worker-3" },
    "#/events": { "main h1": "Events", ".count": "285 events" },
    "#/resources": { "main h1": "All resources", ".count": /\d+ objects/ },
    "#/search": { "main h1": "Search", ".nothing": "search every field" },
    "#/compare": { "main h1": "Compare", h2: "Compare with…" },
    "#/sources": { "main h1": "Sources", ".count": "90 files" },
  },
  "filters, orders and views": {
    "#/pods?ns=storefront&q=status:crash%20-cart": { ".count": /^2 of \d+ pods/ },
    "#/pods?sort=Name": { "#row-0": "accounts-", "[aria-sort=ascending]": "Name" },
    "#/pods?sort=-Restarts": { "#row-0": /CrashLoopBackOff\s*12/, "[aria-sort=descending]": "Restarts" },
    "#/pods?group=owner": { ".row.heading": "DaemonSet kube-system/kube-proxy" },
    "#/pods?group=node": { ".row.heading": "worker-" },
    "#/timeline?view=pulls": { ".count": /image pulls/ },
    "#/map?ns=storefront&view=text": { ".sentences li": "promo-frontend" },
    "#/search?q=SESSION_STORE&view=logs": { ".hit": "SESSION_STORE is not set" },
    "#/map?around=Pod/storefront/cart-79dbdddffd-4xjqq": { ".count": "Around Pod storefront/cart-79dbdddffd-4xjqq" },
    "#/sources?fold=demo.tar.gz/shop/namespaces/": { ".row.folder:not(.open)": /^\s*namespaces\// },
  },
  "the timeline, and times": {
    "#/timeline?by=node": { "[aria-pressed=true]": "By node", ".lane.group": /worker-|control-plane/ },
    "#/timeline?from=1798199731000&to=1798199796000": {
      ".brush .time": /2026-12-25 11:55:31\s*to 2026-12-25 11:56:36/,
      ".in-range .count": /^\d\d of 285 events/,
    },
    "#/timeline?fold=Namespace/storefront&ns=storefront": { ".lane[aria-expanded=false]": "storefront" },
    "#/timeline?fold=*": { "[aria-pressed=true]": "Collapse all" },
    "#/timeline?from=1798199731000&to=1798199796000&tz=local": { ".brush .time": "2026-12-25 20:55:31" },
    "#/events?tz=capture": { ".row .time": /\d+[smh] before/ },
  },
  "the selection": {
    "#/pods?sel=Pod/storefront/cart-79dbdddffd-4xjqq": { ".panel h2": "cart-79dbdddffd-4xjqq" },
    "#/nodes?sel=Node//worker-3": { ".panel h2": "worker-3" },
    "#/events?q=NodeNotReady&sel=event:223": { ".panel h2": "NodeNotReady", ".panel .kind": "Event in warehouse" },
    "#/sources?sel=file:81": { ".panel h2": "pods.yaml", ".panel .line": "apiVersion" },
    "#/resources?sel=object:200": { ".panel h2": "search-7cddf7f5cf", ".panel .kind": "ReplicaSet in storefront" },
    "#/pods?sel=Pod/storefront/cart-79dbdddffd-4xjqq&tab=events": { ".tab-body.events": "BackOff" },
    "#/pods?sel=Pod/storefront/cart-79dbdddffd-4xjqq&tab=related": { ".tab-body.related": "cart" },
    "#/pods?sel=Pod/storefront/cart-79dbdddffd-4xjqq&tab=startup": { ".waterfall": /Schedul/i },
    "#/pods?sel=Pod/storefront/cart-79dbdddffd-4xjqq&tab=original": { ".tab-body.original .line": "apiVersion" },
    "#/pods?sel=Pod/storefront/cart-79dbdddffd-4xjqq&tab=summary": { ".tab-body.summary .finding": "crash-loop" },
    "#/pods?sel=Pod/storefront/cart-79dbdddffd-4xjqq&tab=yaml&wide=1": { ".panel.wide .yaml .line": "kind: Pod" },
    "#/pods?pick=1&sel=Pod/storefront/cart-79dbdddffd-4xjqq&tab=logs": {
      ".panel select:has(option:checked:text('previous'))": "previous",
      ".line.error": "SESSION_STORE is not set",
    },
  },
  "evidence, a file and a log": {
    [EVIDENCE]: { ".panel h2": "shop/pods.yaml", ".line.focused": /^7623\s*reason: CrashLoopBackOff/ },
    "#/overview?text=%7B%22text%22:%7B%22file%22:6%2C%22start%22:123869%2C%22end%22:125179%7D%2C%22focus%22:%5B123869%2C125179%5D%2C%22needle%22:%22Back-off%20restarting%20failed%22%2C%22title%22:%22demo.tar.gz/shop/events.yaml%22%2C%22is_log%22:false%7D":
      { ".panel h2": "shop/events.yaml", ".line.focused": /^4558\s*message: Back-off restarting failed container/ },
    "#/overview?text=%7B%22text%22:%7B%22file%22:37%2C%22start%22:0%2C%22end%22:115%7D%2C%22focus%22:%5B46%2C115%5D%2C%22needle%22:%22%22%2C%22title%22:%22demo.tar.gz/shop/namespaces/storefront/pods/cart-79dbdddffd-4xjqq/cart/cart/logs/previous.log%22%2C%22is_log%22:true%7D":
      { ".panel h2": /cart-79dbdddffd-4xjqq.*previous/, ".line.focused": /^2.*SESSION_STORE is not set/ },
    "#/search?q=SESSION_STORE&text=%7B%22text%22:%7B%22file%22:36%2C%22start%22:0%2C%22end%22:115%7D%2C%22focus%22:%5B90%2C91%5D%2C%22needle%22:%22%22%2C%22title%22:%22storefront/cart-79dbdddffd-4xjqq%20cart%20%28current%29%22%2C%22is_log%22:true%7D&view=logs":
      { ".panel h2": /cart-79dbdddffd-4xjqq.*current/, ".line.focused": /^2.*SESSION_STORE is not set/ },
  },
};

/** Starts from a screen that shows none of what the link is to show. */
async function follow(page, link, shown) {
  await go(page, link.startsWith("#/compare") ? "search" : "compare");
  await go(page, link.slice("#/".length));
  for (const [selector, text] of Object.entries(shown)) {
    await see(page, selector, text).catch(() => assert.fail(`${link} does not show ${text} in ${selector}`));
  }
}

for (const [name, links] of Object.entries(LINKS)) {
  empty(
    `released links: ${name}`,
    async (page) => {
      await open(page, RELEASED_DEMO);
      for (const [link, shown] of Object.entries(links)) await follow(page, link, shown);
    },
    { timezoneId: "Asia/Tokyo" },
  );
}

empty("released links: a comparison with noise, and swapped", async (page) => {
  const pods = fixture("forms/pods.yaml");
  await open(page, { earlier: pods });
  await go(page, "compare");
  await drop(page, { later: pods.replaceAll("cart:3.4.0", "cart:3.5.0") });
  await see(page, ".count", /earlier.*→.*later/);
  await follow(page, "#/compare?swap=1", { ".count": /later.*→.*earlier/ });
  await follow(page, "#/compare?noise=1", { "[aria-pressed=true]": "Show noise" });
});

blank("released links: one that is opened before its dump waits for it", async (page) => {
  await visit(page, site.url + EVIDENCE);
  await drop(page, RELEASED_DEMO);
  await reach(page, "ready");
  await see(page, ".line.focused", /^7623\s*reason: CrashLoopBackOff/);
});
