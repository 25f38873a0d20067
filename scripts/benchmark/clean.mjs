// What a clean copy costs, on the command line and in the page, against unpacking and packing the same archive with gzip.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { readMeter } from "../lib/meter.mjs";
import { writeArchive } from "./archive.mjs";
import { mib, ms, quantile } from "./figures.mjs";
import { load } from "./measure.mjs";

/** @typedef {{ browser: import("playwright-core").Browser, url: string, folder: string, runs: number }} Bench */

/** They unpack to 2 GiB. */
const [LOGS, LINES] = [290, 100_000];
const MEMORY_INTERVAL = 20;

/** @param {string} archive @param {string} output @returns {number} */
function withGzip(archive, output) {
  const start = performance.now();
  execFileSync("sh", ["-c", 'gzip -dc "$0" | gzip > "$1"', archive, output]);
  return performance.now() - start;
}

/** @param {number | undefined} process @returns {number} the most memory that it has had, or 0 where that is not told */
function peakMemory(process) {
  try {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${process}/status`, "utf8"))?.[1] ?? 0) * 1024;
  } catch {
    return 0;
  }
}

/** @param {string} cli @param {string} archive @param {string} output */
async function onCommandLine(cli, archive, output) {
  const start = performance.now();
  const child = spawn(cli, ["clean", "--output", output, archive], { stdio: ["ignore", "ignore", "inherit"] });
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, peakMemory(child.pid))), MEMORY_INTERVAL);
  const [status] = await once(child, "exit").finally(() => clearInterval(watch));
  if (status !== 0) throw new Error(`dumpscope clean ended with ${status}`);
  return { time: performance.now() - start, peak, bytes: statSync(output).size };
}

/** The memory is that of the larger worker: the dump's, or the one that cleans.
 * @param {Bench} bench @param {string} archive */
async function inPage({ browser, url }, archive) {
  const { page } = await load(browser, url, archive);
  await page.getByRole("button", { name: "Clean copy…" }).click();
  const start = performance.now();
  await page.getByRole("button", { name: "Make the clean copy" }).click();
  await page.getByRole("button", { name: "Save the clean copy" }).or(page.getByText("No copy was made")).waitFor();
  const time = performance.now() - start;
  if (await page.getByText("No copy was made").count()) throw new Error(await page.getByRole("dialog").innerText());
  const { peak } = await readMeter(page);
  await page.close();
  return { time, peak };
}

/** @param {Bench} bench @param {string} cli @param {string} name @param {string} archive @param {number} runs */
async function measure(bench, cli, name, archive, runs) {
  const output = join(bench.folder, "clean.tar.gz");
  const baselines = [];
  const own = [];
  while (own.length < runs) {
    baselines.push(withGzip(archive, output));
    own.push(await onCommandLine(cli, archive, output));
  }
  rmSync(output);
  const baseline = quantile(baselines);
  const against = (/** @type {number} */ time) => `${ms(time)}, ${(time / baseline).toFixed(2)} times gzip`;
  const peak = Math.max(...own.map((run) => run.peak));
  console.log(`A clean copy of ${name}, ${mib(statSync(archive).size)}: gzip -dc | gzip takes ${ms(baseline)}`);
  console.log(
    `  command line: ${against(quantile(own.map((run) => run.time)))}; memory ${peak ? mib(peak) : "unknown"}; the copy has ${mib(own[0].bytes)}`,
  );
  const page = await inPage(bench, archive);
  console.log(`  page: ${against(page.time)}; wasm memory ${mib(page.peak)}`);
}

/** @param {Bench} bench @param {string} cli the command line's program @param {string[]} archives real must-gathers */
export async function clean(bench, cli, archives) {
  for (const archive of archives) await measure(bench, cli, basename(archive), archive, bench.runs);
  const logs = join(bench.folder, "logs.tar.gz");
  await measure(bench, cli, `${mib(writeArchive(logs, LOGS, LINES))} of logs`, logs, 1);
  rmSync(logs);
}
