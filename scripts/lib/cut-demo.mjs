// Copies those namespaces of the lab cluster that show a chain of faults, changes that broke, and errors in logs.
// All of its faults would crowd a demo.
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const KEPT = [
  "billing",
  "catalog",
  "default",
  "geo",
  "ingress",
  "keda",
  "kube-system",
  "orders",
  "routing",
  "tracking",
];

/** Lists whose objects have no namespace, and belong to the namespaces that are left out. */
const LEFT_OUT = /webhook|admission|^crd|^docks|^clusterrole|^volumeattachments/;

const [depot, target] = process.argv.slice(2);

/** An object's own namespace, the name of a Namespace, or the namespace of a volume's claim.
 * @param {string} file @param {string} item @returns {string | undefined} */
function namespaceOf(file, item) {
  if (file === "namespaces.yaml") return /^ {4}name: (\S+)$/m.exec(item)?.[1];
  if (file === "pv.yaml") return /^ {6}namespace: (\S+)$/m.exec(item)?.[1];
  return /^ {4}namespace: (\S+)$/m.exec(item)?.[1];
}

mkdirSync(target, { recursive: true });
for (const file of readdirSync(join(depot, "yaml")).filter((file) => !LEFT_OUT.test(file))) {
  const parts = readFileSync(join(depot, "yaml", file), "utf8").split(/^(?=- |kind: List)/m);
  const kept = parts.filter((part) => KEPT.includes(namespaceOf(file, part) ?? "default"));
  if (kept.some((part) => part.startsWith("- "))) writeFileSync(join(target, file), kept.join(""));
}
for (const namespace of KEPT) {
  const logs = join(depot, "logs/namespaces", namespace);
  if (existsSync(logs)) cpSync(logs, join(target, "namespaces", namespace), { recursive: true });
}
