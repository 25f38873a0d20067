// The Cluster screen.
import assert from "node:assert/strict";
import axe from "axe-core";
import { empty, fixture, open, press, screen, see } from "./harness.mjs";

const alerts = Array.from({ length: 50 }, (_, number) => ({ labels: { alertname: `<b>A${number}</b>` } }));
const files = {
  ...Object.fromEntries(
    `\n${fixture("cluster/gather.txt")}`
      .split("\n### ")
      .slice(1)
      .map((file) => [file.slice(0, file.indexOf("\n")), file.slice(file.indexOf("\n") + 1)]),
  ),
  "etcd_info/alarm_list.json": '{"alarms":[{"memberID":13518803987065864190,"alarm":1}]}',
  "saved.json": JSON.stringify(alerts),
};

empty("the cluster's parts show, link to their objects and files, and grow", async (page) => {
  await open(page, files);
  await screen(page, "Cluster");
  await see(page, ".cluster .facts", "OVNKubernetes");
  assert.equal(await page.locator(".history .bar").count(), 3);
  assert.match(await page.locator(".pillar").getAttribute("title"), /^1 in 60s from .*09:07/);
  await press(page, "Show all 51");
  await see(page, ".cluster td", "<b>A9</b>");
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map((violation) => violation.id),
    [],
  );
  await page.locator(".cluster").getByRole("link", { name: "m1", exact: true }).click();
  await see(page, ".panel h2", "etcd-m1");
  await page.locator(".cluster").getByRole("link", { name: "alarm NOSPACE" }).click();
  await see(page, ".panel .line", "memberID");
});
