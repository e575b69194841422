// The console and the forms change the files of the cluster on show, and no other.

import assert from "node:assert/strict";
import { check } from "topicwise";
import { folderWith, sources } from "../support.mjs";
import { planFile, strimzi, TWO_CLUSTERS, terraform } from "./samples.mjs";
import { scenario, serving } from "./suite.mjs";

const ESTATE = {
  "topicwise.yaml": TWO_CLUSTERS,
  "dev/topics.tf": terraform("orders") + terraform("carts"),
  "prod/orders.yaml": strimzi("orders", "  partitions: 12\n  replicas: 3\n  config:\n    retention.ms: 86400000"),
};

scenario("a command edits the shown cluster's files at once, and undo takes it back", async (open) => {
  const planner = await open({ files: ESTATE });
  await planner.select("Cluster", "dev");
  await planner.go("Console");
  assert.match(await planner.run("rpk topic delete orders"), /Edited dev\/topics\.tf/);
  await planner.select("Cluster", "prod");
  await planner.run("rpk topic add-partitions orders -n 2");
  const files = await planner.files();
  assert.equal(String(files["dev/topics.tf"]), terraform("carts"));
  assert.equal(String(files["prod/orders.yaml"]), ESTATE["prod/orders.yaml"].replace("12", "14"));
  for (const _ of [1, 2]) await planner.click("Undo", planner.page.getByRole("banner"));
  assert.match(await planner.run("rpk topic list"), /carts.*orders/s);
  assert.equal(String((await planner.files())["dev/topics.tf"]), ESTATE["dev/topics.tf"]);
});

scenario("once a cluster's last topic is gone, nothing goes to another cluster unasked", async (open) => {
  const planner = await open({ files: ESTATE });
  await planner.select("Cluster", "prod");
  await planner.go("Console");
  await planner.run("rpk topic delete orders");
  await planner.sees(".failure", "no longer describe prod");
  assert.match(await planner.run("rpk topic delete orders"), /Nothing was changed/);
  assert.equal(String((await planner.files())["dev/topics.tf"]), ESTATE["dev/topics.tf"]);
});

scenario("records survive edits, and a topic from the form exists at once", async (open) => {
  const planner = await open({ example: "Concentration" });
  await planner.fill({ Value: "early" });
  await planner.click("Produce");
  await planner.go("Topics");
  await planner.createTopic({ Name: "tenant-new" });
  await planner.go("Concentration");
  await planner.select("Topic", "tenant-new");
  await planner.fill({ Value: "late" });
  await planner.click("Produce");
  await planner.sees(planner.field("Records of tenant-new").locator("tbody"), /late$/);
  await planner.sees(planner.field("Records of shared-events"), "early");
});

scenario("what files cannot say is kept beside them, and marked", async (open) => {
  const planner = await open({ files: { "t.yaml": planFile("{ name: a, partitions: 1 }") } });
  await planner.go("Console");
  await planner.run("echo hi | kafka-console-producer --topic sudden");
  await planner.run("topic adopt 'with spaces'");
  await planner.sees(".changes", /Newsudden.*Newwith spaces.*1 record/);
  await planner.reload();
  await planner.sees("tbody tr", /^suddenAuto-created/);
  await planner.sees("tbody tr", /^with spacesAdopted/);
  await planner.go("Changes");
  await planner.sees(".empty", "No file is changed");
  await planner.go("Topics");
  await planner.click("sudden");
  await planner.click("Define it in a file");
  await planner.click("Create topic");
  await planner.sees("tbody tr", /^sudden11t\.yaml/);
  await planner.go("Console");
  assert.match(await planner.run("rpk topic consume sudden -n 1"), /hi/);
});

scenario("a command that cannot be written is refused with the place, and none of it is done", async (open) => {
  const script = "#!/bin/sh\nkafka-topics --bootstrap-server b:9092 --create --topic scripted\n";
  const planner = await open({ files: { "make.sh": script, "t.yaml": planFile("a") } });
  await planner.go("Console");
  assert.match(await planner.run("rpk topic delete a scripted"), /Nothing was changed: .*make\.sh:2/s);
  assert.match(await planner.run("rpk topic list"), /^a .*\nscripted /m);
});

scenario("altering a topic spares those that share its anchor, and the keys that Redpanda ignores", async (open) => {
  const topics = planFile(
    "name: a\n    config: &usual\n      retention.ms: 7d",
    "name: b\n    config: *usual",
    "name: c\n    config:\n      min.insync.replicas: 2",
  );
  const planner = await open({ files: { "topicwise.yaml": "target: redpanda\n", "t.yaml": topics } });
  await planner.go("Console");
  for (const name of ["a", "c"]) await planner.run(`rpk topic alter-config ${name} --set retention.ms=3600000`);
  assert.match(await planner.run("rpk topic describe b -c"), /retention\.ms\s+604800000/);
  assert.match(await planner.run("rpk topic describe a -c"), /retention\.ms\s+3600000/);
  assert.match(
    await planner.fileText("t.yaml"),
    /name: c\n +config:\n +min\.insync\.replicas: 2\n +retention\.ms: 3600000/,
  );
});

scenario(
  "a topic that needs tiered storage or more brokers is in the cluster, as check does not doubt it",
  async (open) => {
    const planner = await open({
      files: { "t.yaml": planFile("{ name: a, replicationFactor: 5, config: { remote.storage.enable: true } }") },
    });
    await planner.sees("tbody tr", /^a15.*OK$/);
    await planner.go("Console");
    assert.match(await planner.run("rpk topic alter-config a --set retention.ms=86400000"), /Edited t\.yaml/);
  },
);

scenario("a stream made with maprcli's flags gives a file that passes", async (open) => {
  const planner = await open({ example: "MapR streams" });
  await planner.go("Console");
  await planner.run("maprcli stream create -path /logs -ttl 60");
  const text = await planner.fileText("topics.plan.yaml");
  assert.match(text, /path: "?\/logs.*ttl: "?60/s);
  assert.ok(check(sources({ "t.yaml": text }), { target: "mapr" }).ok);
});

scenario("a topic's environments stand side by side, and their differences are marked", async (open) => {
  const planner = await open({ files: ESTATE });
  await planner.click("orders");
  await planner.click("Compare environments");
  await planner.sees(".compared thead", /dev.*topics\.tf:2.*prod.*orders\.yaml:4/);
  const differing = await planner.page.locator(".compared .differs").allTextContents();
  assert.deepEqual(
    differing.map((text) => text.replace(/\s+/g, " ").trim()),
    ["partitions Differs3 12", "retention.ms Differs7 d default1 d"],
  );
  await planner
    .region("Topics")
    .getByRole("button", { name: /^carts/ })
    .click();
  await planner.sees(planner.region("carts"), "Not defined in prod");
});

scenario("the plan file that is downloaded keeps the clusters that paths set", async (open) => {
  const planner = await open({ files: ESTATE });
  const text = await planner.downloaded(() => planner.menu("Download as a plan file"));
  const { ok, targets } = check(sources({ "topics.yaml": text }));
  assert.deepEqual([ok, targets.map(({ cluster }) => cluster)], [true, ["dev", "prod"]]);
});

scenario("environments that no file names are not written to until they are told apart", async (open) => {
  const files = { "dev/t.yaml": planFile("orders"), "prod/t.yaml": planFile("payments") };
  await serving(["."], folderWith(files), async (address) => {
    const planner = await open({ address });
    await planner.go("Console");
    assert.match(
      await planner.run("rpk topic create payments.test"),
      /Nothing was changed: it could be meant for dev or prod/,
    );
    await planner.click("Keep them apart");
    assert.match(await planner.run("rpk topic create payments.test"), /Edited dev\/t\.yaml/);
  });
});
