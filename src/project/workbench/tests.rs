use super::{FollowOptions, TrialOptions};
use crate::cluster::{Cluster, Kept, Scope};
use crate::formats::{File, FileRole};
use crate::project::Project;
use crate::syntax::tree::Node;
use serde_json::{Value, json};

/// Files, and what is kept beside them.
struct Bench {
    project: Project,
    cluster: &'static str,
    kept: Option<String>,
}

fn project(files: &[(&str, &str)]) -> Project {
    Project::new(files.iter().map(|(path, text)| File::new(*path, *text).with_role(FileRole::Discovered)), None)
        .unwrap()
}

fn node(value: &Value) -> Node {
    serde_json::from_str(&value.to_string()).unwrap()
}

fn text(project: &Project, path: &str) -> String {
    project.files.at(path).next().unwrap().source.text.clone()
}

impl Bench {
    fn new(cluster: &'static str, files: &[(&str, &str)]) -> Self {
        Self { project: project(files), cluster, kept: None }
    }

    fn shown(&self) -> Cluster {
        self.project.cluster_with(self.cluster, &Kept::parse(self.kept.as_deref()).unwrap(), 0).unwrap()
    }

    fn overview(&self) -> Value {
        let (overview, _) = self.project.overview(self.cluster, |_| Kept::parse(self.kept.as_deref()), 0).unwrap();
        serde_json::to_value(overview).unwrap()
    }

    /// Calls one of the cluster's methods and has the files follow. Answers with the notes, or the refusal.
    fn call(&mut self, method: &str, arguments: &Value) -> Result<Vec<String>, String> {
        let before = self.shown();
        let mut after = before.clone();
        let outcome = crate::cluster::methods::call(&mut after, method, &node(arguments)).unwrap();
        assert!(outcome.contains(r#""ok":true"#), "{outcome}");
        let options =
            FollowOptions { cluster: self.cluster.into(), kept: self.kept.clone(), ..FollowOptions::default() };
        let followed = self.project.follow(&before, &after, options).unwrap();
        if let Some(refusal) = followed.refusal {
            return Err(format!("{}: {}", refusal.location.unwrap().file, refusal.message));
        }
        self.project.apply(&followed.edits).unwrap();
        self.kept = followed.kept;
        Ok(followed.notes)
    }

    fn values(&self, name: &str) -> Vec<Value> {
        let read =
            crate::cluster::methods::call(&mut self.shown(), "consume", &node(&json!({ "name": name }))).unwrap();
        let read: Value = serde_json::from_str(&read).unwrap();
        read["records"].as_array().unwrap().iter().map(|record| record["value"].clone()).collect()
    }

    fn judge(&self, name: Option<&str>, changes: &Value) -> Value {
        let options = TrialOptions { cluster: self.cluster.into(), name: name.map(Into::into), v_cluster: None };
        serde_json::to_value(self.project.topic_trial(&options, 0).unwrap().judge(&node(changes), None)).unwrap()
    }
}

const TWO_CLUSTERS: &str =
    "clusters:\n  - { name: dev, paths: [dev/**], brokers: 1 }\n  - { name: prod, paths: [prod/**] }\n";
const ORDERS: &str = "topicwise: 1\ntopics:\n  - name: orders\n    partitions: 3\n";

#[test]
fn a_change_reaches_only_the_shown_cluster() {
    let mut bench =
        Bench::new("dev", &[("topicwise.yaml", TWO_CLUSTERS), ("dev/t.yaml", ORDERS), ("prod/t.yaml", ORDERS)]);
    bench.call("createTopic", &json!({ "topic": { "name": "carts", "partitions": 2 } })).unwrap();
    bench.call("deleteTopic", &json!({ "name": "orders" })).unwrap();
    assert_eq!(
        text(&bench.project, "dev/t.yaml"),
        "topicwise: 1\ntopics:\n  - name: carts\n    partitions: 2\n    replicationFactor: 1\n"
    );
    assert_eq!((text(&bench.project, "prod/t.yaml"), bench.kept), (ORDERS.into(), None));
}

#[test]
fn an_alteration_keeps_the_keys_that_the_target_drops() {
    let topics =
        "topicwise: 1\ntopics:\n  - name: a\n    config:\n      min.insync.replicas: 2\n      retention.ms: 7d\n";
    let mut bench = Bench::new("", &[("topicwise.yaml", "target: redpanda\n"), ("t.yaml", topics)]);
    bench.call("alterConfig", &json!({ "name": "a", "changes": { "set": { "retention.bytes": "5000000" } } })).unwrap();
    assert_eq!(text(&bench.project, "t.yaml"), format!("{topics}      retention.bytes: 5000000\n"));
}

#[test]
fn what_cannot_be_written_is_refused_with_its_place() {
    let mut bench =
        Bench::new("", &[("make.sh", "#!/bin/sh\nkafka-topics --bootstrap-server b:9092 --create --topic a\n")]);
    assert!(bench.call("deleteTopic", &json!({ "name": "a" })).unwrap_err().starts_with("make.sh: "));
}

#[test]
fn adopted_and_automatic_topics_stay_out_of_the_files() {
    let mut bench = Bench::new("", &[("topicwise.yaml", "existing: [old, older]\n"), ("t.yaml", ORDERS)]);
    bench.call("adoptTopic", &json!({ "topic": { "name": "with spaces" } })).unwrap();
    bench.call("produce", &json!({ "name": "sudden", "record": { "value": "one" } })).unwrap();
    bench.call("addPartitions", &json!({ "name": "sudden", "changes": { "total": 4 } })).unwrap();
    bench.call("deleteTopic", &json!({ "name": "older" })).unwrap();
    assert_eq!(text(&bench.project, "t.yaml"), ORDERS);
    let rows = bench.overview()["topics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["name"], row["origin"], row["partitions"]]))
        .collect::<Value>();
    assert_eq!(
        rows,
        json!([["old", "snapshot", 1], ["orders", null, 3], ["with spaces", "adopted", 1], ["sudden", "automatic", 4]])
    );
    assert_eq!(bench.values("sudden"), ["one"]);
    bench.call("addPartitions", &json!({ "name": "old", "changes": { "total": 2 } })).unwrap();
    assert!(text(&bench.project, "t.yaml").contains("name: old\n    partitions: 2"));
}

#[test]
fn records_survive_edits_and_go_with_their_topic() {
    let files = "topicwise: 1\ntopics:\n  - { name: shared, partitions: 2 }\n  - t-a\n  - t-b\n\
                 concentrationRules:\n  - { name: r, pattern: t-.*, physicalTopic: shared }\n";
    let mut bench = Bench::new("", &[("t.yaml", files)]);
    for name in ["t-a", "t-b"] {
        bench.call("produce", &json!({ "name": name, "record": { "value": name } })).unwrap();
    }
    bench.project.set_file(File::new("t.yaml", files.replace("  - t-a\n", "  - t-first\n  - t-a\n"))).unwrap();
    assert_eq!((bench.values("t-first"), bench.values("t-a")), (vec![], vec![json!("t-a")]));
    bench.call("deleteTopic", &json!({ "name": "t-a" })).unwrap();
    bench.call("createTopic", &json!({ "topic": { "name": "t-a" } })).unwrap();
    assert_eq!((bench.values("t-a"), bench.values("t-b")), (vec![], vec![json!("t-b")]));
}

#[test]
fn a_new_rule_says_which_topics_it_takes() {
    let mut bench = Bench::new("", &[("t.yaml", "topicwise: 1\ntopics: [shared, t-a]\n")]);
    let notes = bench.call(
        "putConcentrationRule",
        &json!({ "rule": { "name": "r", "pattern": "t-.*", "physicalTopic": "shared" } }),
    );
    assert!(notes.unwrap()[0].ends_with("stored elsewhere: 1 in all, such as \"t-a\""));
    assert!(
        text(&bench.project, "t.yaml").ends_with("  - name: r\n    pattern: \"t-.*\"\n    physicalTopic: shared\n")
    );
}

const STREAMS: &str =
    "topicwise: 1\nstreams:\n  - path: /a\n    defaultPartitions: 4\n  - path: /b\ntopics:\n  - name: /a:one\n";

#[test]
fn a_streams_default_is_for_new_topics() {
    let mut bench = Bench::new("", &[("topicwise.yaml", "target: mapr\n"), ("t.yaml", STREAMS)]);
    bench
        .call(
            "editStream",
            &json!({ "path": "/a", "changes": { "defaultPartitions": 9, "attributes": { "ttl": "60" } } }),
        )
        .unwrap();
    assert_eq!(bench.shown().topic("/a:one", &Scope::default()).unwrap().partitions(), 4);
    assert_eq!((bench.project.check(0).unwrap().ok, &bench.kept), (true, &None));
    assert_eq!(bench.overview()["streams"][0]["stream"]["attributes"], json!({ "ttl": "60" }));
}

#[test]
fn a_form_cannot_move_a_topic_or_take_a_name() {
    let bench =
        Bench::new("", &[("topicwise.yaml", "target: mapr\n"), ("t.yaml", &format!("{STREAMS}  - name: /a:two\n"))]);
    let moved = bench.judge(Some("/a:one"), &json!({ "name": "/b:one" }));
    assert_eq!((&moved["diagnostics"][0]["rule"], &moved["isBlocked"]), (&json!("topic-cannot-move"), &json!(true)));
    assert_eq!(bench.judge(Some("/a:one"), &json!({ "name": "/a:two" }))["isBlocked"], true);
    assert_eq!(bench.judge(Some("/a:one"), &json!({ "name": "/a:three" }))["ok"], true);
}

#[test]
fn a_clusters_only_topic_is_judged_under_its_settings() {
    let bench = Bench::new("dev", &[("topicwise.yaml", TWO_CLUSTERS), ("dev/t.yaml", ORDERS), ("prod/t.yaml", ORDERS)]);
    assert_eq!(
        bench.judge(Some("orders"), &json!({ "replicationFactor": "2" }))["error"],
        "INVALID_REPLICATION_FACTOR"
    );
    assert_eq!(bench.judge(Some("orders"), &json!({ "partitions": "six" }))["diagnostics"][0]["field"], "partitions");
}

#[test]
fn a_topic_that_a_check_does_not_doubt_is_in_the_cluster() {
    let topics = "topicwise: 1\ntopics:\n  - { name: wide, replicationFactor: 5 }\n  - { name: tiered, config: { remote.storage.enable: true } }\n";
    let held = |settings| Bench::new("", &[("topicwise.yaml", settings), ("t.yaml", topics)]).shown().topic_count();
    assert_eq!(held("target: kafka\n"), 2);
    assert_eq!(held("brokers: 3\nbrokerConfig: { remote.log.storage.system.enable: false }\n"), 0);
}

#[test]
fn a_fault_in_a_definition_counts_against_its_topic() {
    let bench = Bench::new(
        "",
        &[("t.yaml", "topicwise: 1\nextra: 1\ntopics:\n  - name: a\n  - partitons: 12\n    name: b\n  - name: c\n")],
    );
    let findings: Value =
        bench.overview()["topics"].as_array().unwrap().iter().map(|row| row["findings"].clone()).collect();
    assert_eq!(findings, json!([null, [1], null]));
}

#[test]
fn environments_are_compared_by_what_their_values_mean() {
    let topic = |name, count, policy| {
        format!(
            "topicwise: 1\ntopics:\n  - {{ name: {name}, partitions: {count}, config: {{ cleanup.policy: \"{policy}\" }} }}\n"
        )
    };
    let (dev, prod) = (topic("dev.orders", 1, "delete, compact"), topic("prod.orders", 6, "compact,delete"));
    let project = project(&[("topicwise.yaml", TWO_CLUSTERS), ("dev/t.yaml", &dev), ("prod/t.yaml", &prod)]);
    let spreads = serde_json::to_value(project.spreads().unwrap()).unwrap();
    assert_eq!(
        spreads,
        json!([{ "names": ["dev.orders", "prod.orders"], "clusters": 2, "differences": ["partitions"] }])
    );
}

const RESOURCE: &str = "variable \"count_of\" {}\nvariable \"db_password\" {\n  default = \"in-default\"\n}\n\
    provider \"kafka\" {\n  bootstrap_servers = [\"b:9092\"]\n  sasl_password = \"in-provider\"\n  client_key = <<EOT\nin-heredoc\nEOT\n}\n\
    resource \"kafka_topic\" \"t\" {\n  name = \"token-resets\"\n  partitions = var.count_of\n  replication_factor = 3\n}\n";
const STRIMZI: &str =
    "apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata:\n  name: a\nspec:\n  partitions: 1\n";

#[test]
fn a_link_holds_no_value_that_topics_do_without() {
    let secret = format!("{STRIMZI}---\napiVersion: v1\nkind: Secret\ndata:\n  db: in-document\n");
    let files = [
        ("main.tf", RESOURCE),
        ("terraform.tfvars", "count_of = 4\nadmin = [\n  \"in-list\",\n] # in-comment\n"),
        ("a.yaml", &secret),
    ];
    let reduction = project(&files).reduced(0).unwrap();
    let all: String = reduction.files.iter().map(|file| &*file.text).collect();
    assert_eq!(reduction.files.len(), 3);
    assert!(!all.contains("in-") && all.contains("count_of = 4") && all.contains("token-resets"), "{all}");
}

#[test]
fn a_secret_is_found_wherever_it_stands_in_its_line() {
    let resource = "resource \"kafka_topic\" \"t\" {\n  name = \"t\"\n  partitions = 1\n  replication_factor = 1\n}\n";
    let hcl = format!(
        "{resource}locals {{\n  creds = {{ user = \"u\", password = \"in-inline\" }}\n}}\n\
         variable \"v\" {{\n  default = \"in-sensitive\"\n  sensitive = true\n}}\n"
    );
    let topic = "{ apiVersion: kafka.strimzi.io/v1, kind: KafkaTopic, metadata: { name: a } }";
    let list = format!("kind: List\nitems:\n- {topic}\n- kind: Secret\n  data:\n    user.p12: in-list\n");
    let compose = "services:\n  db:\n    environment: { DB_PASS: in-short, MYSQL_PWD: 'in-quotes' }\n  init:\n    \
                   command: rpk topic create b --password=in-flag\n";
    let json = r#"{"provider":{"kafka":{"bootstrap_servers":["b:9092"],"sasl_password":"in-json"}}}"#;
    let files = [("main.tf", &*hcl), ("p.tf.json", json), ("list.yaml", &list), ("compose.yaml", compose)];
    let reduction = project(&files).reduced(0).unwrap();
    let all: String = reduction.files.iter().map(|file| &*file.text).collect();
    assert!(reduction.files.len() == 4 && !all.contains("in-"), "{all}");
}

#[test]
fn environments_that_nothing_names_are_told_apart() {
    let topics = "topicwise: 1\ntopics: [orders]\n";
    let declared = "topicwise: 1\ntopics: [{ name: a, cluster: bus }]\n";
    let other = "topicwise: 1\ntopics: [{ name: a, cluster: own }]\n";
    let merged = |files: &[(&str, &str)]| Bench::new("", files).overview()["merged"].clone();
    assert_eq!(
        merged(&[("k/dev/a/t.yaml", topics), ("k/prod/t.yaml", topics)]),
        json!([{ "name": "dev", "paths": ["k/dev/**"] }, { "name": "prod", "paths": ["k/prod/**"] }])
    );
    let files = [("dev/t.yaml", declared), ("prod/t.yaml", declared), ("prod/own.yaml", other)];
    assert_eq!(merged(&files)[1], json!({ "name": "prod", "paths": ["prod/t.yaml"] }));
    assert_eq!(Bench::new("", &files).overview()["environments"], json!({ "own": "prod" }));
    assert_eq!(merged(&[("t.yaml", topics), ("test/t.yaml", topics)]), json!([]));
}

#[test]
fn a_count_that_is_not_known_is_not_raised() {
    let mut bench = Bench::new("", &[("main.tf", RESOURCE)]);
    bench.cluster = "b:9092";
    let refusal =
        bench.call("addPartitions", &json!({ "name": "token-resets", "changes": { "total": 2 } })).unwrap_err();
    assert!(refusal.starts_with("main.tf: the partition count of"), "{refusal}");
    assert_eq!(bench.overview()["topics"][0]["isPartlyUnknown"], true);
}

#[test]
fn a_topic_that_only_the_default_version_would_refuse_is_in_the_cluster() {
    let topics = "topicwise: 1\ntopics: [{ name: a, config: { message.timestamp.difference.max.ms: 1 } }]";
    let is_refused = |settings| {
        Bench::new("", &[("t.yaml", topics), ("topicwise.yaml", settings)]).overview()["topics"][0]["isRefused"] == true
    };
    assert!(!is_refused("") && is_refused("target: kafka@4.4"));
}

#[test]
fn only_files_that_bear_on_topics_are_needed() {
    let files = [
        ("topics/a.yaml", STRIMZI),
        ("topics/kustomization.yaml", "resources: [a.yaml]\n"),
        ("web/kustomization.yaml", "resources: [app.yaml]\n"),
        ("web/app.yaml", "kind: Deployment\nnote: reads a topic\n"),
        ("dns/main.tf", "resource \"dns_record\" \"a\" {}\n"),
        ("dns/terraform.tfvars", "password = \"x\"\n"),
    ];
    assert_eq!(project(&files).needed_files(0).unwrap(), ["topics/a.yaml".into(), "topics/kustomization.yaml".into()]);
}

#[test]
fn what_version_1_kept_still_opens() {
    let kept = include_str!("../../../tests/fixtures/planner-kept-v1.json");
    let bench = Bench { kept: Some(kept.into()), ..Bench::new("", &[("t.yaml", ORDERS)]) };
    assert_eq!(
        (bench.values("orders"), &bench.overview()["kept"][0]["key"]["name"]),
        (vec![json!("one")], &json!("with spaces"))
    );
}

#[test]
fn a_trial_tells_of_a_definition_that_cannot_be_changed() {
    let script = "#!/bin/sh\nkafka-topics --bootstrap-server b:9092 --create --topic scripted\n";
    let bench = Bench::new("", &[("make.sh", script), ("t.yaml", "topicwise: 1\ntopics: [planned]\n")]);
    let refusal = |name| bench.judge(name, &json!({}))["refusal"]["location"].clone();
    let place = refusal(Some("scripted"));
    assert_eq!((&place["file"], &place["line"]), (&json!("make.sh"), &json!(2)));
    assert_eq!([refusal(Some("planned")), refusal(None)], [Value::Null, Value::Null]);
}

#[test]
fn the_table_and_the_form_show_the_same_of_two_definitions() {
    let resource =
        |kind: &str, count: u8| format!("{kind}\nmetadata: {{ name: a }}\nspec: {{ partitions: {count} }}\n");
    let redpanda = resource("apiVersion: cluster.redpanda.com/v1alpha2\nkind: Topic", 2);
    let strimzi = resource("apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic", 5);
    let bench = Bench::new("", &[("r.yaml", &redpanda), ("s.yaml", &strimzi)]);
    let options = TrialOptions { name: Some("a".into()), ..TrialOptions::default() };
    let written = bench.project.written_topic(&options).unwrap().unwrap();
    let row = &bench.overview()["topics"][0];
    assert_eq!(row["partitions"], json!(written.topic.partitions));
    assert_eq!(row["file"], json!(written.location.unwrap().file));
}

#[test]
fn a_topic_is_judged_with_what_its_files_would_add() {
    let code = "locals {\n  topics = {\n    a = { partitions = 3 }\n    b = { partitions = 3 }\n  }\n}\n\
                resource \"kafka_topic\" \"t\" {\n  for_each = local.topics\n  name = each.key\n  \
                partitions = try(each.value.partitions, 12)\n  replication_factor = 3\n  \
                config = { \"retention.ms\" = \"86400000\" }\n}\n";
    let landing = |settings: &str, name: Option<&str>, changes: Value, later: Value| {
        let project = project(&[("topicwise.yaml", settings), ("main.tf", code)]);
        let trial =
            project.topic_trial(&TrialOptions { name: name.map(Into::into), ..TrialOptions::default() }, 0).unwrap();
        let request = json!({ "kind": "topic", "from": name.map(|name| json!({ "name": name })), "to": changes });
        let rehearsal = project.rehearse(&trial, node(&request).parse().unwrap(), "").unwrap();
        assert!(rehearsal.outcome.ok, "{:?}", rehearsal.outcome.diagnostics);
        let verdict = trial.judge(&node(if later.is_null() { &changes } else { &later }), rehearsal.supplied.as_ref());
        let topic = verdict.topic;
        (verdict.outcome.ok, topic.partitions, topic.replication_factor, topic.config.get("retention.ms").is_some())
    };
    let new = || json!({ "name": "c", "partitions": 4 });
    assert_eq!(
        landing("policy: { replicationFactor: { min: 3 } }", None, new(), Value::Null),
        (true, Some(4), Some(3), true)
    );
    assert_eq!(landing("brokers: 1", None, new(), Value::Null), (false, Some(4), Some(3), true));
    assert_eq!(landing("", Some("a"), json!({ "partitions": null }), Value::Null), (true, Some(12), Some(3), true));
    // What was typed is never taken for the files' own, and what is typed later comes first.
    assert_eq!(landing("", None, new(), json!({ "name": "c", "replicationFactor": 2 })), (true, None, Some(2), true));
}

#[test]
fn the_overlays_that_patch_a_topic_are_needed() {
    let patching = |base| format!("resources: [../{base}]\npatches: [{{ target: {{ name: a }}, patch: '[]' }}]\n");
    let project = project(&[
        ("base/a.yaml", "apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata: { name: a }\nspec: {}\n"),
        ("base/kustomization.yaml", "resources: [a.yaml]\n"),
        ("middle/kustomization.yaml", "resources: [../base]\n"),
        ("prod/kustomization.yaml", &patching("middle")),
        ("web/kustomization.yaml", &patching("site")),
    ]);
    let needed = project.needed_files(0).unwrap();
    let folders: Vec<&str> = needed.iter().filter_map(|path| path.strip_suffix("/kustomization.yaml")).collect();
    assert_eq!(folders, ["base", "middle", "prod"]);
}
