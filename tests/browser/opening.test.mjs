// Links that bring their dump along by `open=`, links that wait for it, and other ways in that take a while.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { DIST, reach } from "../../scripts/lib/site.mjs";
import {
  CART,
  blank,
  demo,
  drop,
  dropFromDisk,
  fixture,
  press,
  scratchFolder,
  screen,
  see,
  site,
  visit,
} from "./harness.mjs";

const PODS = fixture("forms/pods.yaml");
const LOGIN = "\n<!-- sso -->\n<!DOCTYPE html><title>Sign in</title><form><input type=password></form>";

/** A server on loopback that notes each request. */
async function listen(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  after(() => server.close().closeAllConnections());
  return { host: `127.0.0.1:${server.address().port}`, requests };
}

const other = await listen((_, response) => response.writeHead(200, { "access-control-allow-origin": "*" }).end(PODS));
let isSignedIn = false;
/** The response to `slow.yaml`, of which half has been sent. */
let slow;
const halfOf = (response) =>
  response.writeHead(200, { "content-length": PODS.length }).write(PODS.slice(0, PODS.length / 2));

const ARTIFACTS = {
  "pods.yaml": (response) => response.writeHead(200, { "content-type": "text/html" }).end(PODS),
  "a%20b.tar.gz?job=7&try=2": (response) => response.end(readFileSync(join(DIST, "demo.tar.gz"))),
  "encoded.yaml": (response) => {
    const body = gzipSync(PODS);
    response.writeHead(200, { "content-encoding": "gzip", "content-length": body.length }).end(body);
  },
  "moved.yaml": (response) => response.writeHead(302, { location: "pods.yaml" }).end(),
  "away.yaml": (response) => response.writeHead(302, { location: `http://${other.host}/pods.yaml` }).end(),
  "away-later.yaml": (response) => response.writeHead(307, { location: "away.yaml" }).end(),
  "guarded.yaml": (response) =>
    isSignedIn ? response.end(PODS) : response.writeHead(302, { location: "login" }).end(),
  login: (response) => response.end(LOGIN),
  "401.yaml": (response) => response.writeHead(401).end(),
  "403.yaml": (response) => response.writeHead(403).end(LOGIN),
  "500.yaml": (response) => response.writeHead(500).end(),
  "cut.yaml": (response) => {
    halfOf(response);
    response.socket.end();
  },
  "slow.yaml": (response) => halfOf((slow = response)),
};

/** A CI server: the site, with a job's artifacts beside it. */
const job = await listen((request, response) => {
  const name = request.url.slice("/job/".length);
  if (Object.hasOwn(ARTIFACTS, name)) return ARTIFACTS[name](response);
  get(site.url + name, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
});
const PAGES = { site: `http://${job.host}/job/`, "one-file page": `http://${job.host}/job/dumpscope.html` };
const linkTo = (address, page = PAGES.site, route = "overview?") =>
  `${page}#/${route}open=${encodeURIComponent(address)}`;
const asked = (name) => job.requests.filter((path) => path.endsWith(`/${name}`)).length;

async function fails(page, link, words) {
  await page.goto(link);
  await see(page, ".failure", words).catch(() => assert.fail(`${link} does not say ${words}`));
  await reach(page, "failed");
}

for (const [name, url] of Object.entries(PAGES)) {
  blank(`the ${name} opens a linked dump at the link's place, with one request`, async (page) => {
    const before = asked("pods.yaml");
    await page.goto(linkTo("pods.yaml", url, `pods?sel=${CART}&`));
    await see(page, ".panel h2", "cart-79dbdddffd-4xjqq");
    await screen(page, "Sources");
    await see(page, ".given", "pods.yaml");
    assert.match(page.url(), /open=pods\.yaml/);
    assert.equal(asked("pods.yaml"), before + 1);
  });

  blank(
    `the ${name} refuses every other origin without a request`,
    async (page) => {
      const [requests, before] = [[], asked("pods.yaml")];
      page.on("request", (request) => requests.push(request.url()));
      await visit(page, url);
      const own = await page.evaluate((text) => URL.createObjectURL(new Blob([text])), PODS);
      const addresses = [
        `http://${other.host}/pods.yaml`,
        `//${other.host}/pods.yaml`,
        `\\\\${other.host}\\pods.yaml`,
        `/\\${other.host}/pods.yaml`,
        `/\t/${other.host}/pods.yaml`,
        `http://${job.host}@${other.host}/pods.yaml`,
        `http://me:secret@${job.host}/job/pods.yaml`,
        `https://${job.host}/job/pods.yaml`,
        "data:text/plain,kind: Pod",
        "javascript:document.title='ran'",
        "http://[",
        own,
      ];
      for (const address of addresses) {
        await fails(page, linkTo(address, url), "no request was made");
        await page.waitForFunction((it) => document.querySelector(".failure code").textContent === it, address);
      }
      assert.deepEqual(
        requests.filter((it) => (it.includes("pods.yaml") && !it.includes("#")) || it === own),
        [],
      );
      for (const address of ["away.yaml", "away-later.yaml"]) {
        await fails(page, linkTo(address, url), new RegExp(`${address}.*redirects to another origin`));
      }
      assert.deepEqual([other.requests, asked("pods.yaml"), await page.title()], [[], before, "dumpscope"]);
    },
    { faulty: true },
  );
}

blank("a redirect on the origin, an encoded body and an address with a query all open", async (page) => {
  const shown = { "moved.yaml": "moved.yaml", "encoded.yaml": "encoded.yaml", "a b.tar.gz?job=7&try=2": "a b.tar.gz" };
  for (const [address, name] of Object.entries(shown)) {
    await page.goto(linkTo(address, PAGES.site, "sources?"));
    await see(page, ".given", name);
    await press(page, "Close dump");
    await reach(page, "empty");
    assert.doesNotMatch(page.url(), /open=/);
  }
});

blank("the dump is asked for before the page's wasm has come, and no cache keeps it", async (page) => {
  const before = asked("pods.yaml");
  await page.route("**/page_bg.wasm", async (route) => {
    while (asked("pods.yaml") === before) await page.waitForTimeout(20);
    await route.continue();
  });
  await page.goto(linkTo("pods.yaml"), { waitUntil: "commit" });
  await reach(page, "ready");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await press(page, "Close dump");
  await page.goBack();
  await reach(page, "ready");
  assert.equal(asked("pods.yaml"), before + 2);
  assert.equal(await page.evaluate(async () => (await caches.match("pods.yaml"))?.url), undefined);
});

blank(
  "each failure is explained, and a login can be made up for",
  async (page) => {
    const failures = {
      "absent.tar.gz": /absent\.tar\.gz.*not found \(HTTP 404\).*expired/,
      "401.yaml": /denied \(HTTP 401\).*Sign in/,
      "403.yaml": /denied \(HTTP 403\).*Sign in/,
      "500.yaml": /HTTP 500/,
      "cut.yaml": /cut short after [\d,]+ of [\d,]+ bytes/,
      "guarded.yaml": /login page.*Sign in/,
    };
    for (const [address, words] of Object.entries(failures)) await fails(page, linkTo(address), words);
    isSignedIn = true;
    await press(page, "Try again");
    await reach(page, "ready");
  },
  { faulty: true },
);

blank("a download shows its progress, and Cancel ends it", async (page) => {
  await page.goto(linkTo("slow.yaml"), { waitUntil: "commit" });
  await see(page, ".target", /Downloading.*KiB of .*KiB.*slow\.yaml/);
  await reach(page, "loading");
  await page.waitForFunction(() => Math.abs(document.querySelector("progress").position - 0.5) < 0.01);
  await Promise.all([new Promise((resolve) => slow.on("close", resolve)), press(page, "Cancel")]);
  await reach(page, "empty");
  await page.waitForURL((url) => !url.hash.includes("open="));
});

blank("from file://, the page says why it cannot fetch, and takes the dump by drop", async (page) => {
  await fails(page, linkTo("demo.tar.gz", pathToFileURL(join(DIST, "dumpscope.html")).href), "opened from a file");
  await drop(page, { "pods.yaml": PODS });
  await reach(page, "ready");
  await page.waitForURL((url) => !url.hash.includes("open="));
});

blank("the start screen says that a link is waiting for its dump", async (page) => {
  await visit(page, `${site.url}#/pods?sel=${CART}`);
  await see(
    page,
    "[role=status]",
    `waiting for its dump. Give the dump that it was made from, and it opens Pods at ${CART}.`,
  );
  await press(page, "Forget the link");
  await page.getByText("waiting for its dump").waitFor({ state: "detached" });
});

blank("a dropped folder shows while it is listed, and that can be cancelled", async (page) => {
  const folder = join(scratchFolder(), "case");
  mkdirSync(folder);
  writeFileSync(join(folder, "pods.yaml"), PODS);
  await page.addInitScript(() => {
    const { webkitGetAsEntry } = DataTransferItem.prototype;
    DataTransferItem.prototype.webkitGetAsEntry = function () {
      const entry = webkitGetAsEntry.call(this);
      const reader = entry.createReader();
      const readEntries = (...all) => window.disk.then(() => reader.readEntries(...all));
      return Object.assign(entry, { createReader: () => ({ readEntries }) });
    };
  });
  await visit(page);
  await page.evaluate(() => void (window.disk = new Promise((resolve) => (window.answer = resolve))));
  await dropFromDisk(page, [folder]);
  await see(page, "h1", "Listing the folder");
  await reach(page, "loading");
  await press(page, "Cancel");
  await reach(page, "empty");
  await page.evaluate(() => window.answer());
  await dropFromDisk(page, [folder]);
  await screen(page, "Sources");
  await see(page, ".given", "case");
  assert.equal(await page.locator(".given li").count(), 1);
});

demo("a stray paste is shown, and joins the dump only when that is confirmed", async (page) => {
  const paste = (text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  };
  await screen(page, "Sources");
  await page.evaluate(paste, "see you at lunch");
  assert.equal(await page.getByLabel("Text to read").inputValue(), "see you at lunch");
  await press(page, "Close");
  assert.equal(await page.locator(".given li").count(), 1);
  await page.evaluate(paste, PODS);
  await press(page, "Read it");
  await press(page, "Remove pasted text 2");
  await page.getByRole("button", { name: "Remove demo.tar.gz" }).waitFor();
  assert.equal(await page.locator(".given li").count(), 1);
});
