// How fast `dumpscope serve` answers kubectl, and what memory a long list costs it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT } from "../lib/site.mjs";
import { writeCluster } from "./cluster.mjs";

/** @typedef {{ url: string, env: NodeJS.ProcessEnv, resident: () => number }} Server */

const PROGRAM = process.env.CLI ?? join(ROOT, "target/release/dumpscope");
const RUNS = Number(process.env.RUNS ?? 5);
const PODS = Number(process.env.PODS ?? 20_000);
const AS_TABLE = { accept: "application/json;as=Table;v=v1;g=meta.k8s.io" };
const BYTES_BETWEEN_SAMPLES = 2 ** 20;

const mib = (/** @type {number} */ bytes) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** The first run and the median. @param {() => unknown} work */
async function timed(work) {
  const times = [];
  while (times.length < RUNS) {
    const start = performance.now();
    await work();
    times.push(Math.round(performance.now() - start));
  }
  return `${times.toSorted((a, b) => a - b)[Math.floor(RUNS / 2)]} ms (the first time ${times[0]} ms)`;
}

/** @param {string} path @param {(server: Server) => Promise<void>} use */
async function serving(path, use) {
  const child = spawn(PROGRAM, ["serve", path], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    /** @type {Record<string, string>} */
    const exported = {};
    for await (const line of createInterface(child.stdout)) {
      const [, name, value] = /^export (\w+)=(.*)/.exec(line) ?? [];
      if (name) exported[name] = value;
      if (exported.KUBECACHEDIR) break;
    }
    const url = /server: (\S+)/.exec(readFileSync(exported.KUBECONFIG, "utf8"))?.[1] ?? "";
    const resident = () => 1024 * Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)]));
    await use({ url, env: { ...process.env, ...exported }, resident });
  } finally {
    if (child.kill()) await once(child, "exit");
  }
}

/** @param {Server} server */
async function listOfPods({ url, env }) {
  const kubectl = (/** @type {string[]} */ ...words) => execFileSync("kubectl", words, { env }).toString();
  await fetch(`${url}/healthz`).then((answer) => answer.text());
  const own = await timed(() => fetch(`${url}/api/v1/pods`, { headers: AS_TABLE }).then((answer) => answer.text()));
  const whole = await timed(() => kubectl("get", "pods", "-A"));
  const rows = kubectl("get", "pods", "-A", "-o", "name").trim().split("\n").length;
  console.log(`Serve, the table of a must-gather's ${rows} pods: the server takes ${own}; the target is 100 ms`);
  console.log(
    `  kubectl get pods -A: ${whole}; kubectl merely starting: ${await timed(() => kubectl("version", "--client"))}`,
  );
}

/** @param {Server} server */
async function longList({ url, resident }) {
  const [before, start] = [resident(), performance.now()];
  let [bytes, sampled, most] = [0, 0, before];
  const reader = (await fetch(`${url}/api/v1/pods`)).body?.getReader();
  for (let chunk; (chunk = (await reader?.read())?.value);) {
    bytes += chunk.length;
    if (bytes - sampled > BYTES_BETWEEN_SAMPLES) [sampled, most] = [bytes, Math.max(most, resident())];
  }
  const growth = Math.max(most, resident()) - before;
  console.log(`  all pods in one answer: ${mib(bytes)} in ${Math.round(performance.now() - start)} ms`);
  console.log(
    `  resident memory ${mib(before)}, and at most ${mib(growth)} more meanwhile: ${(growth / before).toFixed(2)} times`,
  );
}

const folder = mkdtempSync(join(tmpdir(), "dumpscope-bench-"));
try {
  const corpus = process.env.DUMPSCOPE_CORPUS;
  if (corpus) await serving(join(corpus, "public/must-gather-gcp/must-gather-gcp.tar.gz"), listOfPods);
  const input = join(folder, "cluster.json");
  writeCluster(input, { nodes: Math.ceil(PODS / 40), pods: PODS, events: 0 }, "json");
  console.log(`Serve, ${PODS} pods in ${mib(statSync(input).size)}:`);
  await serving(input, longList);
} finally {
  rmSync(folder, { recursive: true });
}
