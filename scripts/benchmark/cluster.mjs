// Writes a seeded cluster of any size. Its pods are those of the lab's shop cluster, so they have real shapes and sizes, and real faults.
import { execFileSync } from "node:child_process";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";
import { ROOT } from "../lib/site.mjs";

/** @typedef {Record<string, any>} Tree
 * @typedef {{ nodes: number, pods: number, events: number }} Size
 * @typedef {"yaml" | "json" | "collapsed"} Form
 * @typedef {(values: Record<string, string>) => string} Template */

const FAULTY_SHARE = 0.02;
const WORKLOADS_IN_A_NAMESPACE = 25;

/** @param {string} name @returns {Tree[]} */
function shop(name) {
  const text = execFileSync("tar", [
    "-xzOf",
    join(ROOT, "tests/fixtures/released/demo.tar.gz"),
    `shop/${name}.yaml`,
  ]).toString();
  return /** @type {Tree} */ (yaml.load(text, { schema: yaml.CORE_SCHEMA })).items;
}

/** @param {unknown} value @returns {Tree} */
function fieldsOf(value) {
  if (Array.isArray(value)) {
    const named = value.filter((item) => item.name);
    return Object.fromEntries(named.map((item) => [`k:{"name":"${item.name}"}`, { ".": {}, ...fieldsOf(item) }]));
  }
  const entries = value && typeof value === "object" ? Object.entries(value) : [];
  return Object.fromEntries(entries.map(([key, child]) => [`f:${key}`, fieldsOf(child)]));
}

/** Prints an object once as kubectl would; each `zzNAMEzz` in it is then filled in for every copy.
 * @param {Form} form @param {Tree} object @param {Tree} metadata @returns {Template} */
function template(form, object, metadata) {
  const { apiVersion, kind, spec, status } = object;
  const { creationTimestamp, annotations } = object.metadata;
  const manager = {
    apiVersion,
    fieldsType: "FieldsV1",
    manager: "kubelet",
    operation: "Update",
    time: creationTimestamp,
  };
  const managedFields = (
    kind === "Event" ? [{ count: 0, message: 0, reason: 0, source: object.source }] : [{ spec }, { status }]
  ).map((part) => ({ ...manager, fieldsV1: fieldsOf(part) }));
  const whole = { ...object, metadata: { annotations, creationTimestamp, managedFields, uid: "zzUIDzz", ...metadata } };
  const item = yaml.dump([whole], {
    sortKeys: true,
    lineWidth: -1,
    noArrayIndent: true,
    noRefs: true,
    quotingType: '"',
    skipInvalid: true,
  });
  const text = {
    yaml: item,
    collapsed: item.replace(/\s+/g, " "),
    json: JSON.stringify(/** @type {Tree[]} */ (yaml.load(item))[0], null, 4).replace(/^/gm, " ".repeat(8)),
  }[form];
  const parts = text.split(/zz([A-Z]+)zz/);
  return (values) => parts.map((part, index) => (index % 2 ? values[part] : part)).join("");
}

/** @param {Form} form */
function templates(form) {
  const [pods, events, deployments, services, nodes] = ["pods", "events", "deployments", "services", "nodes"].map(shop);
  const [labels, namespace] = [{ app: "zzAPPzz" }, "zzNSzz"];
  /** @param {string} kind @param {string} name @param {string} uid */
  const owner = (kind, name, uid) => [{ apiVersion: "apps/v1", controller: true, kind, name, uid }];
  const deployment = deployments.find((it) => it.status.readyReplicas === it.spec.replicas) ?? {};
  const spec = { ...deployment.spec, selector: { matchLabels: labels } };
  const owned = pods.filter((pod) => pod.metadata.ownerReferences?.[0].kind === "ReplicaSet" && pod.spec.nodeName);
  const started = events.filter(
    (event) => event.type === "Normal" && event.involvedObject.kind === "Pod" && event.count === 1,
  );
  const involvedObject = { apiVersion: "v1", kind: "Pod", name: "zzPODzz", namespace, uid: "zzPARENTzz" };
  const shapes = owned.map((pod) => {
    const faulty = pod.status.containerStatuses?.some((/** @type {Tree} */ it) => !it.ready);
    const own = faulty ? events.filter((event) => event.involvedObject.name === pod.metadata.name) : [];
    return {
      faulty,
      pod: template(
        form,
        { ...pod, spec: { ...pod.spec, nodeName: "zzNODEzz" } },
        { labels, name: "zzPODzz", namespace, ownerReferences: owner("ReplicaSet", "zzSETzz", "zzPARENTzz") },
      ),
      events: [...own, ...started.slice(0, 8)].map((event) =>
        template(
          form,
          { ...event, involvedObject, message: event.message.replaceAll(event.involvedObject.name, "zzPODzz") },
          { name: "zzPODzz.zzUIDzz", namespace },
        ),
      ),
    };
  });
  const ports = [{ port: 80, protocol: "TCP", targetPort: 8080 }];
  return {
    healthy: shapes.filter((shape) => !shape.faulty),
    faulty: shapes.filter((shape) => shape.faulty),
    node: template(form, nodes[1], { labels: { "kubernetes.io/hostname": "zzNODEzz" }, name: "zzNODEzz" }),
    deployment: template(form, { ...deployment, spec }, { labels, name: "zzAPPzz", namespace }),
    set: template(
      form,
      { ...deployment, kind: "ReplicaSet", spec },
      { labels, name: "zzSETzz", namespace, ownerReferences: owner("Deployment", "zzAPPzz", "zzPARENTzz") },
    ),
    service: template(
      form,
      { ...services[0], spec: { ...services[0].spec, ports, selector: labels } },
      { name: "zzAPPzz", namespace },
    ),
  };
}

/** @param {Size} size @param {Form} form @returns {Generator<string>} */
function* items(size, form) {
  let [seed, serial, pods, events] = [1, 0, 0, 0];
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const pick = (/** @type {number} */ count) => Math.floor(random() * count);
  const uid = () =>
    `a${(serial++).toString(16).padStart(7, "0")}-0000-4000-8000-${pick(2 ** 30)
      .toString(16)
      .padStart(12, "0")}`;
  const suffix = (/** @type {number} */ length) =>
    Array.from({ length }, () => "bcdfghjklmnpqrstvwxz"[pick(20)]).join("");
  const all = templates(form);
  for (let node = 0; node < size.nodes; node++) yield all.node({ NODE: `node-${node}`, UID: uid() });
  for (let workload = 0; pods < size.pods; workload++) {
    const shapes = random() < FAULTY_SHARE ? all.faulty : all.healthy;
    const [shape, APP, deployment, set] = [shapes[pick(shapes.length)], `app-${workload}`, uid(), uid()];
    const names = { APP, NS: `team-${Math.floor(workload / WORKLOADS_IN_A_NAMESPACE)}`, SET: `${APP}-${suffix(9)}` };
    yield all.deployment({ ...names, UID: deployment });
    yield all.set({ ...names, UID: set, PARENT: deployment });
    yield all.service({ ...names, UID: uid() });
    for (let left = 1 + pick(15); left > 0 && pods++ < size.pods; left--) {
      const pod = { ...names, POD: `${names.SET}-${suffix(5)}`, NODE: `node-${pick(size.nodes)}`, UID: uid() };
      yield shape.pod({ ...pod, PARENT: set });
      for (let index = 0; events < (pods * size.events) / size.pods; events++) {
        yield shape.events[index++ % shape.events.length]({ ...pod, UID: uid(), PARENT: pod.UID });
      }
    }
  }
}

/** @param {string} path @param {Size} size @param {Form} form */
export function writeCluster(path, size, form) {
  const [head, between, tail] = {
    yaml: ["apiVersion: v1\nitems:\n", "", "kind: List\n"],
    collapsed: ["apiVersion: v1 items: ", "", "kind: List"],
    json: ['{\n    "apiVersion": "v1",\n    "items": [\n', ",\n", '\n    ],\n    "kind": "List"\n}\n'],
  }[form];
  const file = openSync(path, "w");
  let before = head;
  for (const item of items(size, form)) {
    writeSync(file, before + item);
    before = between;
  }
  writeSync(file, tail);
  closeSync(file);
}
