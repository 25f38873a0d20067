// Sets this build against an earlier one. The two take turns, so that each meets the machine in the same state.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { serve } from "../lib/site.mjs";
import { mib, ms, quantile, ratio } from "./figures.mjs";
import { load } from "./measure.mjs";

/** @typedef {import("./logs.mjs").Bench} Bench */

/** The folder in which `scripts/bench` has built the earlier commit. */
const EARLIER = process.env.EARLIER_BUILD ?? "";

/** @param {string} name @param {number[]} own @param {number[]} earlier @param {string} [more] */
function print(name, own, earlier, more = "") {
  const [now, before] = [quantile(own), quantile(earlier)];
  console.log(`${name}: ${ms(now)}, ${ratio(now, before)} the earlier build (${ms(before)})${more}`);
}

/** @param {Bench} bench @param {string} name @param {string} path */
export async function pagesCompared({ browser, url, runs }, name, path) {
  const earlierSite = Object.assign(await serve(), { folder: join(EARLIER, "dist") });
  const [own, earlier] = /** @type {{ time: number, peak: number }[][]} */ ([[], []]);
  const open = async (/** @type {string} */ address) => {
    const { page, time, peak } = await load(browser, address, path);
    await page.close();
    return { time, peak };
  };
  while (own.length < runs) {
    earlier.push(await open(earlierSite.url));
    own.push(await open(url));
  }
  earlierSite.stop();
  const [ownTimes, earlierTimes] = [own, earlier].map((loads) => loads.map(({ time }) => time));
  print(name, ownTimes, earlierTimes, `; wasm memory ${mib(own[0].peak)} against ${mib(earlier[0].peak)}`);
}

/** @param {Bench} bench @param {string} cli @param {string} name @param {string} path */
export function commandsCompared({ runs }, cli, name, path) {
  const report = (/** @type {string} */ program) => {
    const start = performance.now();
    execFileSync(program, ["report", path], { stdio: "ignore" });
    return performance.now() - start;
  };
  const [own, earlier] = /** @type {number[][]} */ ([[], []]);
  while (own.length < runs) {
    earlier.push(report(join(EARLIER, "target/release/dumpscope")));
    own.push(report(cli));
  }
  print(`dumpscope report on ${name}`, own, earlier);
}
