// Writes dumps in which one thing occurs very often, so that a rule that compares each with each would show.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";

/** @typedef {Record<string, any>} Tree */

const CAPTURE = Date.parse("2026-01-01T12:00:00Z");
const SECRET_BYTES = 3000;

/** @param {number} seconds */
const before = (seconds) => new Date(CAPTURE - seconds * 1000).toISOString().replace(".000", "");

/** A word that resembles no other. @param {string} seed */
const word = (seed) => createHash("sha256").update(seed).digest("hex").slice(0, 10);

/** @param {string} kind @param {string} name @param {Tree} fields @param {Tree} [owner] @returns {Tree} */
function object(kind, name, fields, owner) {
  const ownerReferences = owner && [{ kind: owner.kind, ...owner.metadata, controller: true }];
  const metadata = { name, namespace: "shop", uid: word(kind + name), creationTimestamp: before(9000) };
  return { kind, ...fields, metadata: { ...metadata, ownerReferences, ...fields.metadata } };
}

/** @param {string} name @param {Tree} state @param {Tree} [fields] @param {Tree} [owner] @returns {Tree} */
function pod(name, state, fields = {}, owner) {
  const phase = state.terminated ? "Failed" : state.running ? "Running" : "Pending";
  const status = { phase, containerStatuses: [{ name: "app", ready: Boolean(state.running), state }] };
  const spec = { containers: [{ name: "app" }], nodeName: "node", ...fields.spec };
  return object("Pod", name, { status, ...fields, spec }, owner);
}

/** @param {Tree} about @param {string} reason @param {string} message @param {string} [type] @returns {Tree} */
function event(about, reason, message, type = "Warning") {
  const { name, namespace, uid } = about.metadata;
  const involvedObject = { kind: about.kind, name, namespace, uid };
  return object("Event", `${name}.${word(message)}`, {
    involvedObject,
    type,
    reason,
    message,
    lastTimestamp: before(30),
  });
}

const RUNNING = { running: { startedAt: before(8000) } };
const EVICTION = "The node was low on resource: memory.";
const DEPLOYMENT = object("Deployment", "web", { spec: { replicas: 1 }, status: { replicas: 1 } });
const REPLICA_SET = object("ReplicaSet", "web-5d8f7c9b6d", { spec: { replicas: 1 } }, DEPLOYMENT);
const CRON_JOB = object("CronJob", "backup", { spec: { schedule: "* * * * *" } });

/** For each shape, the objects of its nth occurrence. @type {Record<string, (n: number) => Tree[]>} */
export const SHAPES = {
  "evicted pods"(n) {
    const status = { phase: "Failed", reason: "Evicted", message: EVICTION };
    const evicted = pod(`web-5d8f7c9b6d-${n}`, {}, { status }, REPLICA_SET);
    return [evicted, event(evicted, "Evicted", EVICTION)];
  },
  "evicted pods that are gone"(n) {
    const gone = pod(`web-5d8f7c9b6d-${n}`, {});
    const creation = event(REPLICA_SET, "SuccessfulCreate", `Created pod: ${gone.metadata.name}`, "Normal");
    return [creation, event(gone, "Evicted", EVICTION)];
  },
  "failed runs of a CronJob"(n) {
    const status = { failed: 1, conditions: [{ type: "Failed", status: "True", reason: "BackoffLimitExceeded" }] };
    const job = object("Job", `backup-${n}`, { status, metadata: { creationTimestamp: before(60 * n) } }, CRON_JOB);
    return [job, pod(`backup-${n}-x`, { terminated: { exitCode: 1 } }, {}, job)];
  },
  "services that select nothing": (n) => [
    pod(`app-${n}`, RUNNING, { metadata: { labels: { app: word(`pod ${n}`) } } }),
    object("Service", `old-${n}`, { spec: { selector: { app: word(`service ${n}`) } } }),
  ],
  "missing ConfigMaps"(n) {
    const name = `settings-${word(`missing ${n}`)}`;
    const spec = { volumes: [{ name: "v", configMap: { name } }] };
    const waiting = pod(`app-${word(`pod ${n}`)}`, { waiting: { reason: "ContainerCreating" } }, { spec });
    const message = `MountVolume.SetUp failed for volume "v" : configmap "${name}" not found`;
    return [object("ConfigMap", `settings-${word(`kept ${n}`)}`, {}), waiting, event(waiting, "FailedMount", message)];
  },
  "Ingresses to missing services": (n) => [
    object("Service", word(`kept ${n}`), {}),
    object("Ingress", `in-${n}`, { spec: { defaultBackend: { service: { name: word(`missing ${n}`) } } } }),
  ],
  Secrets(n) {
    const key = createHash("shake128", { outputLength: SECRET_BYTES }).update(String(n)).digest("base64");
    return [object("Secret", `key-${n}`, { data: { key } })];
  },
};

/** @param {string} path @param {string} shape @param {number} occurrences */
export function writeShape(path, shape, occurrences) {
  const crashing = pod("web-5d8f7c9b6d-last", { waiting: { reason: "CrashLoopBackOff" } }, {}, REPLICA_SET);
  const items = [DEPLOYMENT, REPLICA_SET, CRON_JOB, crashing];
  for (let n = 0; n < occurrences; n++) items.push(...SHAPES[shape](n));
  writeFileSync(path, JSON.stringify({ kind: "List", items }));
}
