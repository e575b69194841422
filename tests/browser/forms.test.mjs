import assert from "node:assert/strict";
import { folderWith } from "../support.mjs";
import { planFile, strimzi, TWO_CLUSTERS, terraform } from "./samples.mjs";
import { scenario, serving } from "./suite.mjs";

const verdict = "#topic-verdict";
const undo = (planner) => planner.click("Undo", planner.page.getByRole("banner"));
const snapshot = (topics) => JSON.stringify({ topicwiseSnapshot: 1, topics });

scenario("the form edits Strimzi and Terraform in place, and puts a new topic in the chosen file", async (open) => {
  const files = { "a.yaml": strimzi("a", "  partitions: 3 # enough\n  replicas: 3"), "main.tf": terraform("t") };
  const planner = await open({ files });
  for (const name of ["a", "t"]) {
    await planner.edit(name);
    await planner.fill({ Partitions: "6" });
    await planner.click("Save changes");
  }
  await planner.click("New topic");
  await planner.select("Beside the topics in", "main.tf");
  await planner.fill({ Name: "a2", Partitions: "3", Replicas: "3" });
  await planner.click("Create topic");
  const saved = await planner.files();
  assert.equal(String(saved["a.yaml"]), files["a.yaml"].replace("3 #", "6 #"));
  assert.equal(String(saved["main.tf"]), `${terraform("t", 6)}\n${terraform("a2")}`);
});

scenario("a change that cannot be written stays in the form, with the place", async (open) => {
  const planner = await open({
    files: { "make.sh": "#!/bin/sh\nkafka-topics --bootstrap-server b:9092 --create --topic a\n" },
  });
  await planner.edit("a");
  await planner.sees(verdict, /It cannot be saved.*make\.sh:2/);
  await planner.fill({ Partitions: "6" });
  await planner.click("Save changes");
  await planner.sees(verdict, /Nothing was changed.*make\.sh:2/);
  assert.equal(await planner.field("Partitions").inputValue(), "6");
});

scenario("the form tells what its file cannot take before it is saved, and trying changes nothing", async (open) => {
  const files = { "main.tf": terraform("t") };
  const planner = await open({ files });
  await planner.click("New topic");
  await planner.fill({ Name: "t2", Partitions: "3" });
  await planner.sees(verdict, /It cannot be saved.*replication_factor/);
  await planner.fill({ Name: "t22" });
  assert.doesNotMatch(await planner.page.locator(verdict).innerText(), /Accepted/);
  await planner.fill({ Replicas: "3" });
  await planner.sees(verdict, "Accepted");
  await planner.click("Cancel");
  await planner.edit("t");
  await planner.fill({ Partitions: "" });
  await planner.sees(verdict, /It cannot be saved.*partitions/);
  assert.equal(String((await planner.files())["main.tf"]), files["main.tf"]);
});

scenario("the form judges a topic with what its files would add", async (open) => {
  const code = `locals {\n  topics = {\n    a = { partitions = 3 }\n    b = { partitions = 3 }\n  }\n}
resource "kafka_topic" "t" {
  for_each = local.topics
  name = each.key
  partitions = each.value.partitions
  replication_factor = 3
}\n`;
  const planner = await open({
    files: { "main.tf": code, "topicwise.yaml": "policy: { replicationFactor: { min: 3 } }\n" },
  });
  await planner.click("New topic");
  await planner.fill({ Name: "c", Partitions: "4" });
  await planner.sees(verdict, /Accepted.*4 partitions and 3 replicas/);
  assert.equal(await planner.field("Replicas").getAttribute("placeholder"), "3, from the files");
  await planner.click("Create topic");
  await planner.sees(".side-panel .stats", /Partitions4Replicas3StatusOK/);
  // Enter does not wait for the pause.
  await planner.click("New topic");
  await planner.fill({ Partitions: "5", Name: "d" });
  await planner.field("Name").press("Enter");
  await planner.sees(".side-panel .stats", /Partitions5Replicas3StatusOK/);
});

scenario("Save anyway is not offered for what cannot be written", async (open) => {
  const planner = await open({
    files: { "main.tf": terraform("t"), "topicwise.yaml": "policy: { partitions: { max: 2 } }\n" },
  });
  await planner.edit("t");
  await planner.button("Save anyway").waitFor();
  await planner.fill({ Replicas: "" });
  await planner.sees(verdict, /Not accepted.*It cannot be saved/);
  assert.equal(await planner.button("Save anyway").count(), 0);
});

scenario("a form outlasts the question whether environments are one cluster", async (open) => {
  const files = { "dev/t.yaml": planFile("a"), "prod/t.yaml": planFile("b") };
  for (const answer of ["Keep them apart", "They are one cluster"]) {
    await serving(["."], folderWith(files), async (address) => {
      const planner = await open({ address });
      await planner.edit("b");
      await planner.fill({ Partitions: "4" });
      await planner.click("Save changes");
      await planner.sees(verdict, /Nothing was changed: it could be meant for/);
      await planner.click(answer);
      await planner.sees(".notice", "Your form is kept");
      if (answer === "Keep them apart") await planner.select("Cluster", "prod");
      await planner.edit("b");
      await planner.click("Save changes");
      assert.match(String((await planner.files())["prod/t.yaml"]), /partitions: 4/);
    });
  }
});

scenario("a form that was begun on prod's topic does not open on dev's", async (open) => {
  const files = {
    "dev/t.yaml": planFile("{ name: same, partitions: 1 }"),
    "prod/t.yaml": planFile("{ name: same, partitions: 2 }"),
  };
  await serving(["."], folderWith(files), async (address) => {
    const planner = await open({ address });
    await planner.edit("same");
    assert.equal(await planner.field("Partitions").inputValue(), "2");
    await planner.fill({ Partitions: "7" });
    await planner.click("Keep them apart");
    await planner.edit("same");
    assert.equal(await planner.field("Partitions").inputValue(), "1");
    await planner.click("Cancel");
    await planner.select("Cluster", "prod");
    await planner.edit("same");
    assert.equal(await planner.field("Partitions").inputValue(), "7");
  });
});

scenario("a refusal goes once the files change", async (open) => {
  const planner = await open({ files: { "main.tf": terraform("t"), "u.yaml": planFile("u") } });
  await planner.click("u");
  await planner.click("Delete");
  await planner.edit("t");
  await planner.fill({ Replicas: "" });
  await planner.field("Replicas").press("Enter");
  await planner.sees(verdict, "Nothing was changed");
  await undo(planner);
  await planner.sees(verdict, /^It cannot be saved/);
});

scenario("a cut in retention is warned of beside other changes, and for a topic of the snapshot", async (open) => {
  const old = { name: "old", partitions: 3, replicationFactor: 3, config: { "retention.ms": "2592000000" } };
  const planner = await open({
    files: {
      "topicwise.yaml": "existing: live.json\n",
      "live.json": snapshot([old]),
      "t.yaml": planFile("{ name: a, partitions: 3, config: { retention.ms: 30d } }"),
    },
  });
  await planner.edit("a");
  await planner.fill({ Partitions: "6", "Value of retention.ms": "1d" });
  await planner.sees(verdict, /already deployed.*delet/);
  await planner.click("New topic");
  await planner.click("Add retention.ms");
  await planner.fill({ Name: "old", "Value of retention.ms": "1d" });
  await planner.sees(verdict, /already deployed.*delet/);
});

scenario("a topic that defines an anchor can be edited, and the others keep their values", async (open) => {
  const text = planFile(
    "&usual\n    name: a\n    partitions: 3\n    config: &kept\n      retention.ms: 7d",
    "name: b\n    config: *kept",
    "<<: *usual\n    name: c",
  );
  const planner = await open({ files: { "t.yaml": text } });
  await planner.edit("a");
  await planner.fill({ Partitions: "6", "Value of retention.ms": "14d" });
  await planner.click("Save changes");
  await planner.sees(".config tr", /retention\.ms14 d/);
  await planner.sees("tbody tr", /^c31/);
  for (const name of ["b", "c"]) {
    await planner.click(name);
    await planner.sees(".config tr", /retention\.ms7 d 604800000This topic/);
  }
});

scenario("a cluster's only topic is judged under that cluster's settings", async (open) => {
  const files = {
    "topicwise.yaml": TWO_CLUSTERS.replace("name: dev,", "name: dev, brokers: 1,"),
    "dev/t.yaml": planFile("a"),
    "prod/t.yaml": planFile("a"),
  };
  const planner = await open({ files });
  await planner.edit("a");
  await planner.fill({ Replicas: "2" });
  await planner.sees(verdict, "INVALID_REPLICATION_FACTOR");
});

scenario("the form drops no half-filled row, empty value or comment", async (open) => {
  const text = `${planFile('name: a\n    partitions: 3\n    labels:\n      note: ""')}    # the end\n`;
  const planner = await open({ files: { "t.yaml": text } });
  await planner.edit("a");
  await planner.click("Add config");
  await planner.fill({ Partitions: "4", "Value of config 1": "7d" });
  await planner.sees(verdict, "a value and no key");
  assert.ok(await planner.button("Save changes").isDisabled());
  await planner.fill({ "Value of config 1": "", "Key of config 1": "retention.ms" });
  await planner.sees(verdict, /Not accepted.*retention\.ms/);
  await planner.click("Remove retention.ms");
  await planner.click("Save changes");
  assert.equal(await planner.fileText("t.yaml"), text.replace("3", "4"));
});

scenario("a form outlasts a visit to another view, and writes no undone value back", async (open) => {
  const text = planFile("{ name: a, partitions: 3, replicationFactor: 2 }");
  const planner = await open({ files: { "t.yaml": text } });
  await planner.edit("a");
  await planner.fill({ Partitions: "9" });
  await planner.click("Save changes");
  await planner.click("Edit");
  await planner.fill({ Replicas: "3" });
  await planner.go("Plan");
  await planner.go("Topics");
  await undo(planner);
  assert.deepEqual(
    [await planner.field("Partitions").inputValue(), await planner.field("Replicas").inputValue()],
    ["3", "3"],
  );
  await planner.click("Save changes");
  assert.equal(await planner.fileText("t.yaml"), text.replace("2", "3"));
});

scenario("Save anyway passes over a broken rule, and never over another topic", async (open) => {
  const planner = await open({
    files: {
      "topicwise.yaml": "policy: { partitions: { max: 2 } }\n",
      "t.yaml": planFile("{ name: a, partitions: 3 }", "b"),
    },
  });
  await planner.edit("a");
  await planner.fill({ Name: "b" });
  await planner.sees(verdict, "TOPIC_ALREADY_EXISTS");
  assert.equal(await planner.button("Save anyway").count(), 0);
  await planner.fill({ Name: "c" });
  await planner.click("Save anyway");
  assert.deepEqual(await planner.topicNames(), ["b", "c"]);
});

scenario("the first problem is in sight however long the form is, and 30 ms gets a remark", async (open) => {
  const planner = await open({ viewport: { width: 1280, height: 520 } });
  await planner.edit("shop.orders");
  await planner.fill({ "Value of retention.ms": "30" });
  await planner.sees(verdict, "kept for less than a second");
  await planner.fill({ "Value of min.insync.replicas": "many" });
  await planner.sees(verdict, /Not accepted.*many/);
  const { y, height } = await planner.page.locator(verdict).boundingBox();
  assert.ok(y + height <= 520);
});

scenario("the name builder gives a name only once it is whole and legal", async (open) => {
  const planner = await open({ example: "Policy and quotas" });
  await planner.go("Topics");
  await planner.click("New topic");
  await planner.select("domain", "shop");
  assert.equal(await planner.field("Name").inputValue(), "");
  await planner.fill({ entity: "gift cards", version: "1" });
  await planner.sees(".name-builder", "invalid characters");
  assert.equal(await planner.field("Name").inputValue(), "");
  await planner.fill({ entity: "gift-cards" });
  assert.equal(await planner.field("Name").inputValue(), "shop.gift-cards.v1");
});

scenario("a topic cannot move between streams, and the Streams view has the way round", async (open) => {
  const planner = await open({ example: "MapR streams" });
  await planner.edit("/sensors:tunnel");
  await planner.fill({ Name: "/apps/billing:tunnel" });
  await planner.sees(verdict, /Not accepted.*cannot move/);
  assert.equal(await planner.button("Save anyway").count(), 0);
  await planner.click("Cancel");
  await planner.go("Streams");
  await planner.click("Move /sensors:tunnel");
  await planner.sees("dialog .finding", /cannot move.*re-create it as "\/apps\/billing:tunnel".*roadside-ingest/);
  await planner.click("Delete and re-create it, without its messages");
  await planner.sees(planner.field("Topics in /apps/billing"), "tunnel8 partitions");
});

scenario("a stream's default partitions are for new topics", async (open) => {
  const planner = await open({ example: "MapR streams" });
  await planner.click("Edit /sensors");
  await planner.fill({ "Default partitions": "9" });
  await planner.click("Save changes");
  await planner.sees(".branch", /9 partitions by default.*bridge4 partitions.*weather4 partitions/);
});

scenario(
  "the rule dialog says which topics a rule would break, and misses a backing topic of another cluster",
  async (open) => {
    const long = [1, 2, 3, 4].map((number) => `{ name: t-${number}, config: { retention.ms: 90d } }`);
    const planner = await open({
      files: {
        "topicwise.yaml": TWO_CLUSTERS,
        "dev/t.yaml": planFile("shared", ...long),
        "prod/t.yaml": planFile("elsewhere"),
      },
    });
    await planner.go("Advisor");
    await planner.click("Write a rule yourself");
    await planner.click("New rule");
    await planner.fill({ Name: "all", Pattern: "t-.*", "Backing topic": "shared" });
    await planner.sees(planner.region("What it would bring"), "4 errors");
    assert.ok(await planner.button("Create rule").isDisabled());
    await planner.fill({ "Backing topic": "elsewhere" });
    await planner.sees(planner.region("What it would bring"), /error.*elsewhere/);
    assert.ok(await planner.button("Create rule").isDisabled());
  },
);

const quiet = Array.from({ length: 20 }, (_, index) => ({
  name: `shop.quiet-${index}.v1`,
  partitions: 6,
  replicationFactor: 3,
}));

scenario("the advisor announces the errors that it would bring, and takes a name for backing topics", async (open) => {
  const planner = await open({ example: "Policy and quotas" });
  await planner.go("Advisor");
  await planner.fill({ "Throughput per second": "*=1kB" });
  const announced = /add (\d+) errors/.exec(await planner.region("What it would bring").innerText())[1];
  await planner.click(`Apply with ${announced} errors`);
  await planner.sees(".verdict", `${Number(announced) + 1} errors`.slice(-7));
  await undo(planner);
  await planner.go("Advisor");
  await planner.fill({ "Backing topics' names": "shop.shared.v{n}" });
  await planner.sees(".card", "onto shop.shared.v1");
  assert.doesNotMatch(await planner.page.locator("main").innerText(), /does not follow|concentrated-1/);
});

scenario("with topics that exist, the advisor tells what holds now from what holds after re-creation", async (open) => {
  const files = {
    "topicwise.yaml": "existing: live.json\n",
    "live.json": snapshot(quiet),
    "t.yaml": planFile(...quiet.map((own) => JSON.stringify(own))),
  };
  const planner = await open({ files });
  await planner.go("Advisor");
  await planner.sees(".comparison", /once applied120becomes126/);
  await planner.sees(".comparison", /After re-creation120becomes6/);
  await planner.click("Apply the proposal");
  await planner.go("Topics");
  await planner.sees(".heading", "with 126 partitions");
});

scenario(
  "the advisor takes a rate after a space, and objects to a decimal comma and to a glob that matches nothing",
  async (open) => {
    const planner = await open({ example: "Too many partitions" });
    const rates = "Throughput per second";
    await planner.fill({ [rates]: "events.* 20MB" });
    await planner.sees(".card li", /^events\.acme/);
    await planner.fill({ [rates]: "events.*=1,5MB" });
    await planner.sees(".callout.error", '"1,5MB" is not a rate');
    await planner.fill({ [rates]: "evnts.*=1MB, audit.*=1kB", "Never concentrate": "nothing" });
    await planner.sees(planner.field("Assumptions"), 'no topic matches "evnts.*", "nothing"');
  },
);
