// What the logs of a real must-gather cost: their digests, any minute of them, and the command line against lnav.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { ms, quantile } from "./figures.mjs";
import { load, step } from "./measure.mjs";

/** @typedef {{ browser: import("playwright-core").Browser, url: string, folder: string, runs: number }} Bench */

/** The paths at which a must-gather has logs. */
const LOG = /\/logs\/|\/host_service_logs\/|\/audit_logs\/|_logs_[^/]*$|\/dmesg$|-termination\.log/;
/** A folder whose files are unpacked and stored like logs, and are not digested. */
const PLAIN_TEXTS = "api_priority_and_fairness";
const MINUTE = 60_000;
/** The minutes that are timed lead up to the last line, and span the life of a test cluster. */
const MINUTES = 120;
const MINUTES_APART = 5;

/** @param {string} root @returns {string[]} */
function logsIn(root) {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).map((path) => join(root, path));
  return paths.filter((path) => LOG.test(path.slice(root.length)) && statSync(path).isFile());
}

/** @param {string} archive @param {string} root @returns {string} the folder */
function unpack(archive, root) {
  mkdirSync(root);
  execFileSync("tar", ["-xzf", archive, "-C", root]);
  return root;
}

/** Sets the dump against a twin whose logs are plain texts. So the share also holds what rules do with logs.
 * @param {Bench} bench @param {string} archive */
async function digestShare({ browser, url, folder, runs }, archive) {
  const root = unpack(archive, join(folder, `twin-of-${basename(archive)}`));
  const [dump, twin] = [join(folder, "dump.tar.gz"), join(folder, "twin.tar.gz")];
  execFileSync("tar", ["-czf", dump, "-C", root, "."]);
  mkdirSync(join(root, PLAIN_TEXTS));
  for (const [number, path] of logsIn(root).entries()) renameSync(path, join(root, PLAIN_TEXTS, String(number)));
  execFileSync("tar", ["-czf", twin, "-C", root, "."]);
  const time = async (/** @type {string} */ path) => {
    const { page, time } = await load(browser, url, path);
    await page.close();
    return time;
  };
  const [digested, plain] = /** @type {number[][]} */ ([[], []]);
  while (plain.length < runs) {
    digested.push(await time(dump));
    plain.push(await time(twin));
  }
  const share = Math.round((quantile(digested) / quantile(plain) - 1) * 100);
  console.log(
    `${basename(archive)}: ${ms(quantile(digested))}, and ${ms(quantile(plain))} without digests, which add ${share}%`,
  );
}

/** @param {string} cli @param {string} archive @returns {number} the start of the minute of the last line */
function lastMinute(cli, archive) {
  const listed = execFileSync(cli, ["logs", "--patterns", "--level", "error", "--format", "json", archive], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const times = listed
    .trim()
    .split("\n")
    .map((line) => Date.parse(JSON.parse(line).last) || 0);
  return Math.floor(Math.max(...times) / MINUTE) * MINUTE;
}

/** The first minute is asked for before anything else of the logs.
 * @param {Bench} bench @param {string} archive @param {number} last @returns {Promise<number>} the slowest minute */
async function anyMinute({ browser, url }, archive, last) {
  const { page } = await load(browser, url, archive);
  /** @param {string} route */
  const show = async (route) => {
    const start = performance.now();
    await step(page, route);
    await page.waitForFunction(() =>
      /^[\d,]+ lines?$/.test(document.querySelector(".stream-status")?.textContent ?? ""),
    );
    await page.locator(".hit, main .nothing").first().waitFor();
    return { time: performance.now() - start, count: await page.locator(".stream-status .count").innerText() };
  };
  const minutes = [];
  for (let from = last - MINUTES * MINUTE; from <= last; from += MINUTES_APART * MINUTE) {
    await step(page, "nodes");
    minutes.push({ from, ...(await show(`logs?from=${from}&to=${from + MINUTE - 1}`)) });
  }
  const slowest = minutes.reduce((one, other) => (one.time > other.time ? one : other));
  const usual = ms(quantile(minutes.map(({ time }) => time)));
  console.log(
    `  a minute of all logs: median ${usual}; slowest of ${minutes.length} ${ms(slowest.time)}, for ${slowest.count}`,
  );
  await step(page, "nodes");
  const all = await show("logs");
  console.log(`  all logs and their patterns: ${ms(all.time)}, for ${all.count}`);
  await page.close();
  return slowest.from;
}

/** lnav is given the logs alone, and dumpscope the whole folder.
 * @param {Bench} bench @param {string} cli @param {string} archive @param {number} from */
function againstLnav({ folder, runs }, cli, archive, from) {
  const root = unpack(archive, join(folder, "unpacked"));
  const [since, until] = [from, from + MINUTE - 1].map((time) => new Date(time).toISOString());
  const hide = ["-c", `:hide-lines-before ${since.slice(0, -1)}`, "-c", `:hide-lines-after ${until.slice(0, -1)}`];
  /** @param {string} program @param {string[]} flags */
  const run = (program, flags) => {
    const env = { ...process.env, HOME: folder, XDG_CONFIG_HOME: folder, TZ: "UTC" };
    const start = performance.now();
    const { stdout, stderr, status, error } = spawnSync(program, flags, { env, encoding: "utf8", maxBuffer: 2 ** 29 });
    if (status !== 0) throw error ?? new Error(`${program} failed: ${stderr}`);
    return { time: performance.now() - start, lines: stdout.split("\n").length - 1 };
  };
  const logs = logsIn(root).filter((path) => statSync(path).size > 0);
  const pairs = Array.from({ length: runs }, () => [
    run(cli, ["logs", "--since", since, "--until", until, root]),
    run("lnav", ["-n", ...hide, ...logs]),
  ]);
  const [own, other] = [0, 1].map((side) => quantile(pairs.map((pair) => pair[side].time)));
  const printed = `${pairs[0][0].lines} and ${pairs[0][1].lines} lines`;
  console.log(
    `  dumpscope logs over a minute: ${ms(own)}, ${(own / other).toFixed(2)} times lnav -n (${ms(other)}); ${printed}`,
  );
}

/** @param {Bench} bench @param {string} cli the command line's program @param {string[]} archives the largest last */
export async function logs(bench, cli, archives) {
  for (const archive of archives) await digestShare(bench, archive);
  const largest = archives[archives.length - 1];
  againstLnav(bench, cli, largest, await anyMinute(bench, largest, lastMinute(cli, largest)));
}
