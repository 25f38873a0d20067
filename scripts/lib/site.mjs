// Serves a built site and opens it in Chromium. The browser tests, the benchmark and the screenshots share this.
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");
const SUB_PATH = "/some/sub-path/";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A plain static server on loopback: a sub-path, and no special headers. Set `folder` to deploy another build.
 * @returns {Promise<{ url: string, folder: string, requests: string[], stop: () => void }>} */
export async function serve() {
  const site = {
    url: "",
    folder: DIST,
    requests: /** @type {string[]} */ ([]),
    stop: () => server.close().closeAllConnections(),
  };
  const server = createServer((request, response) => {
    site.requests.push(`${request.method} ${request.url}`);
    const path = normalize(new URL(request.url ?? "", site.url).pathname).replace(/\/$/, "/index.html");
    const file = join(site.folder, path.slice(SUB_PATH.length));
    if (!path.startsWith(SUB_PATH) || !existsSync(file) || !statSync(file).isFile())
      return void response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" })
      .end(readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  site.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${SUB_PATH}`;
  return site;
}

/** @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
}

/** @param {import("playwright-core").Page} page @param {string} state @param {number} [timeout] */
export async function reach(page, state, timeout) {
  await page.waitForSelector(`body[data-state=${state}]`, { state: "attached", timeout });
}

/** @param {import("playwright-core").Page} page */
export async function openDemo(page) {
  await page.getByRole("button", { name: "Open the demo" }).click();
  await reach(page, "ready");
}
