// Copies the lab cluster without its `status-zoo` namespace, whose odd pods are for tests and would crowd a demo.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [shop, target] = process.argv.slice(2);

/** @param {string} path @param {string} text */
function write(path, text) {
  mkdirSync(dirname(join(target, path)), { recursive: true });
  writeFileSync(join(target, path), text);
}

for (const name of readdirSync(join(shop, "yaml"))) {
  const parts = readFileSync(join(shop, "yaml", name), "utf8").split(/^(?=- |kind: List)/m);
  write(name, parts.filter((part) => !/^ {4}(namespace|name): status-zoo$/m.test(part)).join(""));
}

/** @type {{ items: { metadata: { namespace: string, name: string }, status: { containerStatuses?: Status[], initContainerStatuses?: Status[] } }[] }}
 * @typedef {{ name: string, state: { waiting?: object }, lastState: { terminated?: object } }} Status */
const pods = JSON.parse(readFileSync(join(shop, "json/pods.json"), "utf8"));
const stream = readFileSync(join(shop, "dump/cluster-info-dump.txt"), "utf8");
for (const [, container, namespace, pod, log] of stream.matchAll(
  /^==== START logs for container (\S+) of pod (\S+)\/(\S+) ====\n([^]*?)==== END/gm,
)) {
  const status = pods.items.find(({ metadata }) => metadata.namespace === namespace && metadata.name === pod)?.status;
  const own = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])].find(
    ({ name }) => name === container,
  );
  if (namespace === "status-zoo" || !own || (own.state.waiting && !own.lastState.terminated)) continue;
  // While a container waits to be restarted, the kubelet gives its last run for both logs.
  for (const run of own.state.waiting ? ["current", "previous"] : ["current"]) {
    write(`namespaces/${namespace}/pods/${pod}/${container}/${container}/logs/${run}.log`, log);
  }
}
