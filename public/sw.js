// Keeps one build of the app's own files for use offline. It stores nothing else, so never a dump.
"use strict";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Filled in by scripts/package.mjs. @type {{ id: string, files: string[] }} */
const BUILD = { id: "", files: [] };
// Other sites of the same owner share this origin's caches, so ours carry our own path.
const PREFIX = `dumpscope ${worker.registration.scope} `;
const CACHE = PREFIX + BUILD.id;
const addresses = BUILD.files.map((file) => new URL(file, worker.registration.scope).href);

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(addresses.map((address) => new Request(address, { cache: "no-cache" })));
  // A server in the middle of a deployment may still have had the page of another build.
  const page = await cache.match(worker.registration.scope);
  if (!page || !(await page.text()).includes(BUILD.id)) throw new Error("the page is of another build");
}

async function activate() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  if (event.request.method === "GET" && addresses.includes(address)) {
    event.respondWith(caches.match(address, { cacheName: CACHE }).then((cached) => cached || fetch(event.request)));
  }
});
