// Real dumps, dropped byte for byte. These run where DUMPSCOPE_CORPUS names their folder.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { empty, go, open, see } from "./harness.mjs";

const corpus = process.env.DUMPSCOPE_CORPUS;
const options = { skip: !corpus };
const files = (folder, names) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(join(corpus, folder, name))]));
const SAMPLES = {
  "pods.txt": { holds: /2 pods/, broken: 0, list: ["pods", /1\/1.*Running/] },
  "services.txt": { holds: /16 services/, broken: 0, list: ["services", /not in this dump/i] },
  "events.txt": { holds: /8 inferred pods.*59 events/, broken: 0, list: ["events", /recovered/i] },
  "events-table.txt": { holds: /26 inferred pods.*301 events/, broken: 0, says: /restart-burst/ },
  "describe-pod.txt": { holds: /1 pod.*7 events/, broken: 1, says: /exit code 2 after 54 s/ },
};

for (const [name, { holds, broken, list, says }] of Object.entries(SAMPLES)) {
  empty(
    `the sample ${name}`,
    async (page) => {
      await open(page, files("samples", [name]));
      await see(page, ".shape", holds);
      assert.equal(await page.locator("section[aria-label=Active] .finding").count(), broken);
      if (says) await see(page, ".finding", says);
      if (list) await go(page, list[0]).then(() => see(page, ".row", list[1]));
    },
    options,
  );
}

empty(
  "the five samples together stay five clusters",
  async (page) => {
    await open(page, files("samples", Object.keys(SAMPLES)));
    await see(page, ".shape", /3 pods.*16 services.*367 events/);
    assert.equal(await page.locator("section[aria-label=Active] .finding").count(), 1);
  },
  options,
);

empty(
  "a working cluster's must-gather",
  async (page) => {
    await page.setInputFiles("#files", join(corpus, "public/must-gather-aws/must-gather-aws.tar.gz"));
    await see(page, ".shape", /231 pods.*78 services.*5,373 events/);
    assert.equal(await page.locator(".finding.broken").count(), 0);
    await go(page, "search?view=logs&q=leader");
    await page.locator(".hit").first().click();
    await see(page, ".line.focused", /leader/i);
  },
  options,
);

const BUNDLES = {
  "troubleshoot-k3s": /8 pods.*4 services.*5 events.*1 node.*5 deployments.*19 container logs/,
  "troubleshoot-broken-pods": /11 pods.*110 events/,
  "insights-sample": /36 pods.*2 nodes.*11 container logs/,
  "cluster-info-eks": /15 pods.*2 services.*326 events.*3 nodes.*1 deployment.*21 container logs.*1 empty log/,
};

for (const [name, holds] of Object.entries(BUNDLES)) {
  empty(
    `the bundle ${name}`,
    async (page) => {
      await page.setInputFiles("#folder", join(corpus, "public", name));
      await see(page, ".shape", holds);
    },
    options,
  );
}
