// Trunk's post-build hook. It minifies a build's code, and moves it under one hashed folder, so that a page can never meet
// another build's worker. It lists the files for the service worker, writes the one-file page, and checks the size budget.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { transformSync } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const PAGE_CODE = ["boot.js", "style.css", "page.js", "page_bg.wasm"];
const WORKER_CODE = ["worker.js", "worker_bg.wasm"];
const CODE = [...PAGE_CODE, ...WORKER_CODE];
const SHARED = ["demo.tar.gz", "manifest.webmanifest", "icon.svg", "icon-192.png", "icon-512.png"];
const BUDGETS = [
  {
    name: "First screen",
    most: 500_000,
    files: ["index.html", "icon.svg", "manifest.webmanifest", ...PAGE_CODE],
  },
  { name: "Worker", most: 4_000_000, files: WORKER_CODE },
];

/** @param {string} name @returns {Buffer} */
const read = (name) => readFileSync(join(site, name));
/** @param {Buffer} bytes @returns {Buffer} */
const packed = (bytes) => gzipSync(bytes, { level: 9 });

/** Replaces text that must be there. @param {string} text @param {string | RegExp} old @param {string} fresh @returns {string} */
function swap(text, old, fresh) {
  const result = text.replace(old, () => fresh);
  if (result === text) throw new Error(`${old} is not in the file to package`);
  return result;
}

/** @param {string} page @returns {string} */
function oneFile(page) {
  const [style, download, glue, boot] = ["style.css", "download.js", "page.js", "boot.js"].map((name) =>
    read(name).toString(),
  );
  /** @param {string} text */
  const allowed = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(download)} ${allowed(glue)} ${allowed(boot)} 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "connect-src 'self'",
    `style-src ${allowed(style)}`,
    "style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'",
  ];
  const files = ["page_bg.wasm", "worker.js", "worker_bg.wasm", "demo.tar.gz"].map(
    (name) =>
      `<script type="application/octet-stream" id="file:${name}">${packed(read(name)).toString("base64")}</script>`,
  );
  page = swap(page, /default-src[^"]*/, policy.join("; "));
  page = swap(page, /<link rel="manifest"[^>]*>/, "");
  // At the very start, a linked dump is asked for while the rest of this file is still arriving.
  page = swap(page, /<script src="boot.js"[^>]*><\/script>/, `<script>${download}</script>`);
  page = swap(page, "icon.svg", `data:image/svg+xml;base64,${read("icon.svg").toString("base64")}`);
  page = swap(page, /<link rel="stylesheet"[^>]*>/, `<style>${style}</style>`);
  return swap(page, "</body>", `${files.join("\n")}<script>${glue}</script><script>${boot}</script></body>`);
}

/** The general comes before the particular, which may then override it. @returns {string} */
function joinedStyle() {
  const sheets = ["tokens.css", "base.css"];
  for (const folder of ["components", "shell", "screens"]) {
    for (const name of readdirSync(join("style", folder)).sort()) sheets.push(join(folder, name));
  }
  return sheets.map((sheet) => readFileSync(join("style", sheet))).join("\n");
}

/** @param {string} name @param {string} text */
function writeMinified(name, text) {
  const { code } = transformSync(text, { loader: name.endsWith(".css") ? "css" : "js", minify: true });
  writeFileSync(join(site, name), code);
}

writeMinified("style.css", joinedStyle());
writeMinified("boot.js", `${read("kept.js")}\n${read("boot.js")}`);
for (const name of ["download.js", "page.js"]) writeMinified(name, read(name).toString());
rmSync(join(site, "kept.js"));
const page = read("index.html").toString();
writeFileSync(join(site, "dumpscope.html"), oneFile(page));
writeFileSync(join(site, "boot.js"), `${read("download.js")}\n${read("boot.js")}`);
rmSync(join(site, "download.js"));

for (const { name, most, files } of process.env.TRUNK_PROFILE === "release" ? BUDGETS : []) {
  const size = files.reduce((sum, file) => sum + packed(read(file)).length, 0);
  console.log(`${name}: ${Math.round(size / 1000)} KB gzipped, of at most ${most / 1000} KB`);
  if (size > most) throw new Error(`${name} is over its size budget`);
}
console.log(`One-file page: ${Math.round(read("dumpscope.html").length / 1000)} KB`);

const hash = ["index.html", "sw.js", ...CODE, ...SHARED].reduce(
  (sum, name) => sum.update(read(name)),
  createHash("sha256"),
);
const id = `app-${hash.digest("hex").slice(0, 12)}`;
mkdirSync(join(site, id));
for (const name of CODE) renameSync(join(site, name), join(site, id, name));
writeFileSync(
  join(site, "index.html"),
  swap(swap(page, '"style.css"', `"${id}/style.css"`), '"boot.js"', `"${id}/boot.js"`),
);
const build = { id, files: ["./", ...SHARED, ...CODE.map((name) => `${id}/${name}`)] };
writeFileSync(join(site, "sw.js"), swap(read("sw.js").toString(), '{ id: "", files: [] }', JSON.stringify(build)));
