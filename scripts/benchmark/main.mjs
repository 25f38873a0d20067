// Runs the parts of the benchmark, and prints each figure beside its baseline.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { readMeter } from "../lib/meter.mjs";
import { ROOT, launch, serve } from "../lib/site.mjs";
import { writeArchive } from "./archive.mjs";
import { clean } from "./clean.mjs";
import { writeCluster } from "./cluster.mjs";
import { commandsCompared, pagesCompared } from "./earlier.mjs";
import { mib, ms, quantile, ratio } from "./figures.mjs";
import { logs } from "./logs.mjs";
import { baseline, interact, load, scroll, step } from "./measure.mjs";
import { writePlatformPair } from "./platform.mjs";
import { writeWithPastes } from "./pastes.mjs";
import { SHAPES, writeShape } from "./shapes.mjs";

const SIZES = {
  tiny: { nodes: 1, pods: 2, events: 20 },
  usual: { nodes: 50, pods: 2_000, events: 20_000 },
  large: { nodes: 500, pods: 20_000, events: 200_000 },
  ceiling: { nodes: 5_000, pods: 150_000, events: 500_000 },
};
const SHAPE_OCCURRENCES = 4_000;
const CLI = process.env.CLI ?? join(ROOT, "target/release/dumpscope");
const RUNS = Number(process.env.RUNS ?? 5);
const wanted = (/** @type {string} */ part) => process.argv.length < 3 || process.argv.includes(part);
const [site, browser, folder] = [await serve(), await launch(), mkdtempSync(join(tmpdir(), "dumpscope-bench-"))];
const input = join(folder, "input");
const bench = { browser, url: site.url, folder, runs: RUNS };
const CORPUS = process.env.DUMPSCOPE_CORPUS;
const [AWS, GCP] = ["must-gather-aws", "must-gather-gcp"].map((name) =>
  join(CORPUS ?? "", `public/${name}/${name}.tar.gz`),
);

/** Opens a file several times. `between` runs before each, so that a baseline meets the machine in the same state.
 * @param {string} name @param {string} path
 * @param {{ runs?: number, pause?: number, between?: () => Promise<unknown>, use?: (page: import("playwright-core").Page) => Promise<void> }} [how] */
async function open(name, path, { runs = RUNS, pause, between, use } = {}) {
  const all = [];
  while (all.length < runs) {
    await between?.();
    all.push(await load(browser, site.url, path, pause));
    if (all.length < runs) await all.at(-1)?.page.close();
  }
  const { page, peak } = all[runs - 1];
  const [time, longest, bytes] = [
    quantile(all.map((run) => run.time)),
    Math.max(...all.map((run) => run.longest)),
    statSync(path).size,
  ];
  console.log(
    `${name}, ${mib(bytes)}: ${ms(time)}; wasm memory ${mib(peak)}, ${ratio(peak, bytes)} the input; longest task ${longest ? ms(longest) : "under 50 ms"}`,
  );
  await use?.(page);
  await page.close();
  return { time, peak };
}

/** @param {import("playwright-core").Page} page */
async function use(page) {
  console.log(
    `  ${await page.locator(".shape dd").allInnerTexts()}; ${(await page.locator(".verdict").innerText()).split(".")[0]}`,
  );
  const kinds = Object.entries(await interact(page));
  const all = kinds.flatMap(([, times]) => times);
  for (const [kind, times] of kinds)
    console.log(`  ${kind}: median ${ms(quantile(times))}, 95% within ${ms(quantile(times, 0.95))}`);
  console.log(
    `  all: 95% within ${ms(quantile(all, 0.95))}; ${all.filter((time) => time <= 100).length} of ${all.length} within 100 ms`,
  );
  console.log(`  wasm memory after use: ${mib((await readMeter(page)).peak)}`);
}

async function clusters() {
  writeCluster(input, SIZES.tiny, "yaml");
  await open("Two pods", input);
  let intact = 0;
  for (const form of /** @type {const} */ (["yaml", "json", "collapsed"])) {
    writeCluster(input, SIZES.usual, form);
    /** @type {{ fetch: number, parse: number }[]} */
    const baselines = [];
    const between = async () => form === "collapsed" || baselines.push(await baseline(browser, input, form));
    const usual = await open(`Usual ${form}`, input, { between });
    intact ||= usual.time;
    if (form === "collapsed") {
      console.log(`  ${ratio(usual.time, intact)} the intact file`);
    } else {
      const [fetch, parse] = [quantile(baselines.map((it) => it.fetch)), quantile(baselines.map((it) => it.parse))];
      const parser = form === "yaml" ? "js-yaml" : "JSON.parse";
      console.log(
        `  ${ratio(usual.time, parse)} ${parser} (${ms(parse)}); merely fetching the bytes takes ${ms(fetch)}`,
      );
      const atOnce = await open("  the same, chosen the moment that the page is up", input, { pause: 0 });
      console.log(`  ${ratio(atOnce.time, parse)} ${parser}`);
    }
    if (!wanted("large")) continue;
    writeCluster(input, SIZES.large, form);
    const how = { yaml: { use }, json: {}, collapsed: { runs: 1 } }[form];
    const large = await open(`Large ${form}`, input, how);
    console.log(
      `  against usual: ${ratio(large.time, usual.time)} the time, ${ratio(large.peak, usual.peak)} the memory`,
    );
  }
}

async function pastes() {
  const [alone, withOne, withMany] = writeWithPastes(AWS, folder);
  await againstTwin("A paste beside a must-gather", withOne, alone);
  await againstTwin("A ticket of over a hundred pastes beside it", withMany, alone);
}

/** The two take turns. @param {string} name @param {string} path @param {string} twin */
async function againstTwin(name, path, twin) {
  /** @type {number[]} */
  const baselines = [];
  const between = async () => {
    const { page, time } = await load(browser, site.url, twin);
    baselines.push(time);
    await page.close();
  };
  const { time } = await open(name, path, { between });
  console.log(`  ${ratio(time, quantile(baselines))} the time without (${ms(quantile(baselines))})`);
}

async function mustGather() {
  /** @type {number[]} */
  const baselines = [];
  const between = async () => {
    await setTimeout(1000);
    const start = performance.now();
    spawnSync("gzip", ["-dc", AWS], { stdio: "ignore" });
    baselines.push(performance.now() - start);
  };
  const rested = await open("Must-gather", AWS, { between });
  const atOnce = await open("  the same, chosen the moment that the page is up", AWS, { between, pause: 0 });
  const gzip = quantile(baselines);
  console.log(`  ${ratio(rested.time, gzip)} and ${ratio(atOnce.time, gzip)} gzip -dc (${ms(gzip)})`);
}

async function platform() {
  const [whole, bare] = writePlatformPair(AWS, folder);
  await againstTwin("Must-gather with etcd's answers, alerts and certificates", whole, bare);
}

async function earlier() {
  for (const form of /** @type {const} */ (["yaml", "json"])) {
    writeCluster(input, SIZES.usual, form);
    await pagesCompared(bench, `Usual ${form}`, input);
  }
  for (const [name, path] of Object.entries(CORPUS ? { aws: AWS, gcp: GCP } : {})) {
    await pagesCompared(bench, name, path);
    commandsCompared(bench, CLI, name, path);
  }
}

async function ceiling() {
  writeCluster(input, SIZES.ceiling, "yaml");
  if (wanted("earlier")) await pagesCompared({ ...bench, runs: 1 }, "Ceiling yaml", input);
  else await open("Ceiling yaml", input, { runs: 1, use });
}

async function growth() {
  for (const shape of Object.keys(SHAPES)) {
    writeShape(input, shape, SHAPE_OCCURRENCES);
    const few = await open(`${SHAPE_OCCURRENCES} ${shape}`, input, { runs: 1 });
    writeShape(input, shape, 10 * SHAPE_OCCURRENCES);
    const many = await open("  ten times as many", input, { runs: 1 });
    console.log(`  ${ratio(many.time, few.time)} the time, ${ratio(many.peak, few.peak)} the memory`);
  }
  writeShape(input, "Secrets", SHAPE_OCCURRENCES);
  /** @param {string[]} flags */
  const report = (flags) => {
    const start = performance.now();
    execFileSync(CLI, ["report", ...flags, input], { stdio: "ignore" });
    return performance.now() - start;
  };
  const pairs = Array.from({ length: RUNS }, () => [report([]), report(["--redact"])]);
  const [plain, redacted] = [0, 1].map((side) => quantile(pairs.map((pair) => pair[side])));
  console.log(
    `report --redact on ${SHAPE_OCCURRENCES} Secrets: ${ms(redacted)}, ${ratio(redacted, plain)} a plain report`,
  );
}

/** @param {number} logs @param {number} lines */
async function lastLog(logs, lines) {
  const unpacked = writeArchive(input, logs, lines);
  /** @param {import("playwright-core").Page} page */
  const use = async (page) => {
    await step(page, "pods");
    const start = performance.now();
    await page.evaluate((pod) => (location.hash = `#/pods?sel=Pod/shop/${pod}&tab=logs`), `web-${logs}`);
    await page.locator(".line").first().waitFor();
    const opened = performance.now();
    await page.getByRole("button", { name: "End", exact: true }).click();
    await page.locator(".line", { hasText: "the end" }).waitFor();
    const { peak, longest } = await readMeter(page);
    console.log(
      `  the last log opens in ${ms(opened - start)}, and its end shows in ${ms(performance.now() - opened)}; wasm memory ${mib(peak)}; longest task ${longest ? ms(longest) : "under 50 ms"}`,
    );
    console.log(`  scrolling: 95% of frames within ${ms(quantile(await scroll(page), 0.95))}`);
    const others = [];
    for (const pod of logs > 1 ? [1, Math.ceil(logs / 2)] : []) {
      await step(page, "sources");
      const asked = performance.now();
      await step(page, `pods?sel=Pod/shop/web-${pod}&tab=logs`);
      await page.locator(".line").first().waitFor();
      others.push(ms(performance.now() - asked));
    }
    if (others.length > 0) console.log(`  the first and the middle log open in ${others.join(" and ")}`);
    const asked = performance.now();
    await step(page, 'search?view=logs&q="the end"');
    await page.getByText("The search is complete.").waitFor();
    const found = await page.locator(".stream-status .count").innerText();
    console.log(
      `  a search of all logs finds ${found} in ${ms(performance.now() - asked)}; wasm memory ${mib((await readMeter(page)).peak)}`,
    );
  };
  await open(`${logs} logs of ${lines} lines, ${mib(unpacked)} unpacked`, input, { runs: 1, use });
}

try {
  console.log(`${cpus().length} cores of ${cpus()[0].model}; Chromium ${browser.version()}; medians of ${RUNS}`);
  if (wanted("usual") || wanted("large")) await clusters();
  if (wanted("usual") && CORPUS) await mustGather();
  if (wanted("logs") && CORPUS) await logs(bench, CLI, [AWS, GCP]);
  if (wanted("platform") && CORPUS) await platform();
  if (wanted("growth")) await growth();
  if (wanted("archives")) {
    await lastLog(1, 1_000_000);
    await lastLog(290, 100_000);
  }
  if (wanted("serve")) await import("./serve.mjs");
  if (wanted("pastes") && CORPUS) await pastes();
  if (wanted("clean")) await clean(bench, CLI, CORPUS ? [AWS] : []);
  if (wanted("earlier")) await earlier();
  if (wanted("ceiling")) await ceiling();
} finally {
  await browser.close();
  site.stop();
  rmSync(folder, { recursive: true });
}
