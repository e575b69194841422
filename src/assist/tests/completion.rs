use super::{CURSOR, NAIS, RESOURCE, STRIMZI, open, replaced, samples};
use crate::assist::completion::complete;
use serde_json::json;

pub fn labels(files: &[(&str, &str)]) -> Vec<String> {
    let (project, cursor) = open(files);
    complete(&project, &cursor).into_iter().flat_map(|own| own.items).map(|item| item.label).collect()
}

/// The file once the completion with this label is taken, with the cursor after it.
fn taking(files: &[(&str, &str)], label: &str) -> Option<String> {
    let (project, cursor) = open(files);
    let offered = complete(&project, &cursor)?;
    let item = offered.items.iter().find(|item| item.label == label)?;
    Some(replaced(&project, &offered.location, &format!("{}{CURSOR}", item.text)))
}

fn assert_completes(path: &str, start: &str, cases: &[(&str, &str, &str)]) {
    assert_completes_among(&[], path, start, cases);
}

/// Each case is the end of a file, the label to take, and the end afterwards.
pub fn assert_completes_among(others: &[(&str, &str)], path: &str, start: &str, cases: &[(&str, &str, &str)]) {
    for (end, label, expected) in cases {
        let taken = taking(&[others, &[(path, &format!("{start}{end}"))]].concat(), label);
        assert_eq!(taken.as_deref().and_then(|text| text.strip_prefix(start)), Some(*expected), "{start}{end}");
    }
}

#[test]
fn in_every_format_a_half_typed_key_and_then_its_value_complete_to_what_the_edit_engine_writes() {
    let mut tried = 0;
    for (name, files) in samples().into_iter().filter(|(name, _)| !name.starts_with("CSV")) {
        let (mut project, _) = open(&files);
        let topic = project.topics().unwrap().into_iter().find(|own| own.name.contains("orders")).unwrap().name;
        let change = json!({ "kind": "topic", "from": { "name": topic }, "to": { "config": { "segment.ms": "86400000", "segment.bytes": null } } });
        let outcome = project.edit(&[serde_json::from_value(change).unwrap()], &Default::default()).unwrap();
        assert!(outcome.ok, "{name}");
        let changed = project.apply(&outcome.edits).unwrap().remove(0);
        let text = String::from_utf8(changed.bytes.unwrap()).unwrap();
        let word = ["segment.ms", "segment_ms", "segmentHours"].into_iter().find(|word| text.contains(word)).unwrap();
        let value = if word == "segmentHours" { "24" } else { "86400000" };
        let (before, rest) = text.split_once(word).unwrap();
        let after = rest.split_once(value).unwrap().1;
        let with = |text: &str, label| {
            let all: Vec<_> =
                files.iter().map(|own| if own.0 == changed.path { (own.0, text) } else { *own }).collect();
            taking(&all, label).unwrap_or_else(|| panic!("{name} does not offer {label}:\n{text}"))
        };
        let keyed = with(&format!("{before}seg{CURSOR}{}", after.trim_start_matches(['"', '\''])), word);
        let mut completed = project.clone();
        completed.set_file(super::found(&changed.path, &with(&keyed, value).replace(CURSOR, ""))).unwrap();
        assert_eq!(completed.topics().unwrap(), project.topics().unwrap(), "{name}");
        assert_eq!(completed.check(0).unwrap().summary.errors, project.check(0).unwrap().summary.errors, "{name}");
        tried += 1;
    }
    assert!(tried > 25);
}

#[test]
fn half_typed_yaml() {
    #[rustfmt::skip]
    assert_completes("t.yaml", STRIMZI, &[
        ("  config:\n    ¦", "retention.ms", "  config:\n    retention.ms: ¦"),
        ("  config:\r\n    a: 😀\r\n    ret¦\r\n", "retention.ms", "  config:\r\n    a: 😀\r\n    retention.ms: ¦\r\n"),
        ("  config:\n    ret¦ntion.ms: 1\n", "retention.ms", "  config:\n    retention.ms¦: 1\n"),
        ("  config: { 'ret¦", "retention.ms", "  config: { 'retention.ms': ¦"),
        ("  config: { segment.ms: 1,cle¦ }", "cleanup.policy", "  config: { segment.ms: 1,cleanup.policy: ¦ }"),
        ("  config:\n    cleanup.policy:¦", "compact", "  config:\n    cleanup.policy: compact¦"),
        ("  config:\n    cleanup.policy: compact,d¦\n", "compact,delete", "  config:\n    cleanup.policy: \"compact,delete\"¦\n"),
        ("  config:\n    retention.ms: \"3d¦\" # why", "259200000", "  config:\n    retention.ms: \"259200000\"¦ # why"),
        ("  config:\n    ret¦\n---\n[broken", "retention.ms", "  config:\n    retention.ms: ¦\n---\n[broken"),
    ]);
}

#[test]
fn half_typed_json() {
    #[rustfmt::skip]
    assert_completes("t.json", "{ \"topicwise\": 1, \"topics\": [{ \"name\": \"a\", \"config\": {\n", &[
        ("\"¦\"\n} }] }", "retention.ms", "\"retention.ms\": ¦\n} }] }"),
        ("ret¦\n\"a\": 1 } }] }", "retention.ms", "\"retention.ms\": ¦\n\"a\": 1 } }] }"),
        ("\"a\": \"b\"\n\"ret¦\n} }] }", "retention.ms", "\"a\": \"b\"\n\"retention.ms\": ¦\n} }] }"),
        ("\"cleanup.policy\": ¦\n} }] }", "delete", "\"cleanup.policy\": \"delete\"¦\n} }] }"),
    ]);
}

#[test]
fn half_typed_terraform() {
    #[rustfmt::skip]
    assert_completes("main.tf", RESOURCE, &[
        ("  config = {\n    ret¦", "retention.ms", "  config = {\n    \"retention.ms\" = ¦"),
        ("  config = { \"ret¦\n}\n", "retention.ms", "  config = { \"retention.ms\" = ¦\n}\n"),
        ("  config = local.a\n}\nlocals {\n  a = { ¦ }\n}\n", "flush.ms", "  config = local.a\n}\nlocals {\n  a = { \"flush.ms\" = ¦ }\n}\n"),
        ("  config = { \"retention.ms\" = ¦ * 86400000 }\n}", "30", "  config = { \"retention.ms\" = 30¦ * 86400000 }\n}"),
    ]);
}

#[test]
fn a_modules_argument_completes_as_the_key_that_it_becomes() {
    let module = format!("variable \"policy\" {{}}\n{RESOURCE}  config = {{ \"cleanup.policy\" = var.policy }}\n}}\n");
    let call = "module \"a\" {\n  source = \"./topic\"\n  policy = \"¦\"\n}\n";
    assert_eq!(labels(&[("main.tf", call), ("topic/main.tf", &module)]), ["delete", "compact", "compact,delete"]);
}

#[test]
fn values_are_in_the_formats_own_words() {
    assert_eq!(labels(&[("t.yaml", &format!("{NAIS}    retentionHours: ¦"))]), ["1", "24", "168", "720", "-1"]);
    let resource = "resource \"digitalocean_database_kafka_topic\" \"a\" {\n  name = \"a\"\n  config {\n    cleanup_policy = ¦\n  }\n}";
    assert_eq!(labels(&[("main.tf", resource)]), ["delete", "compact", "compact_delete"]);
    let topicctl = "meta: { name: a }\nspec:\n  partitions: 1\n  replicationFactor: 1\n  retentionMinutes: ¦";
    assert_eq!(labels(&[("t.yaml", topicctl)]), ["60", "1440", "10080", "43200"]);
}

#[test]
fn commands_and_tables() {
    let command = "kafka-topics --bootstrap-server k:9092 --create --topic a";
    #[rustfmt::skip]
    let flags = [
        (" --config ret¦\n", "retention.ms", " --config retention.ms=¦\n"),
        (" \\\n  --config \"cleanup.policy=c¦\"\n", "compact", " \\\n  --config \"cleanup.policy=compact¦\"\n"),
    ];
    assert_completes("make.sh", command, &flags);
    assert_completes("compose.yaml", &format!("services:\n  init:\n    command: {command}"), &flags[..1]);
    #[rustfmt::skip]
    assert_completes("t.csv", "topic,partitions,", &[
        ("ret¦\na,1,\n", "retention.ms", "retention.ms¦\na,1,\n"),
        ("cleanup.policy\na,1,¦\n", "compact", "cleanup.policy\na,1,compact¦\n"),
        ("retention days\na,1,¦\n", "7", "retention days\na,1,7¦\n"),
        ("config\na,1,segment.ms=1;ret¦\n", "retention.ms", "config\na,1,segment.ms=1;retention.ms=¦\n"),
    ]);
}

#[test]
fn keys_are_those_of_the_topics_own_target_that_it_has_yet_to_set() {
    let settings =
        "clusters:\n- { name: a, paths: [a/**], target: redpanda }\n- { name: b, paths: [b/**], target: msk-express }";
    let topic = format!("{STRIMZI}  config:\n    retention.ms: 1\n    ¦");
    let offered = |path, keys: [&str; 4]| {
        let labels = labels(&[("topicwise.yaml", settings), (path, &topic)]);
        keys.map(|key| labels.contains(&key.into()))
    };
    let keys = ["retention.bytes", "retention.ms", "write.caching", "min.insync.replicas"];
    assert_eq!(offered("a/t.yaml", keys), [true, false, true, false]);
    assert_eq!(offered("b/t.yaml", keys), [true, false, false, false]);
    assert_eq!(offered("c/t.yaml", keys), [true, false, false, true]);
}

#[test]
fn a_key_that_is_merged_in_can_be_overridden() {
    let text = format!("{RESOURCE}  config = merge({{ \"retention.ms\" = 1 }}, {{ ¦ }})\n}}");
    assert!(labels(&[("main.tf", &text)]).contains(&"retention.ms".into()));
}

#[test]
fn nothing_is_offered_outside_a_topics_config() {
    for (path, text) in [
        ("t.yaml", format!("{STRIMZI}  ret¦")),
        ("t.yaml", format!("{STRIMZI}  partitions: ¦")),
        ("t.yaml", format!("{STRIMZI}  config:\n    # ret¦")),
        ("t.yaml", format!("{STRIMZI}  config:\n    segment.ms: 1 # policy: ¦")),
        ("t.yaml", STRIMZI.replace("labels: {", "labels: { ¦")),
        ("t.yaml", STRIMZI.replace("KafkaTopic", "Kafka") + "  config:\n    ¦"),
        ("app.yaml", "kind: ConfigMap\nconfig:\n  ret¦".into()),
        ("main.tf", format!("{RESOURCE}  ret¦\n}}")),
        ("main.tf", "resource \"aws_s3_bucket\" \"a\" {\n  config = {\n    ¦\n  }\n}".into()),
    ] {
        assert_eq!(labels(&[(path, &text)]), [""; 0], "{text}");
    }
}

#[test]
fn only_what_the_formats_tool_takes_is_offered() {
    let aiven = "resource \"aiven_kafka_topic\" \"a\" {\n  topic_name = \"a\"\n  partitions = 1\n  replication = 2\n  config {\n    ¦\n  }\n}";
    let topicctl = "meta:\n  name: a\nspec:\n  partitions: 1\n  replicationFactor: 1\n  settings:\n    ¦\n";
    for file in [("main.tf", aiven), ("t.yaml", topicctl)] {
        let offered = labels(&[file]).join(" ").replace('_', ".");
        assert!(offered.contains("compression.type") && !offered.contains("gzip"), "{offered}");
    }
    assert_eq!(labels(&[("t.yaml", &format!("{STRIMZI}  config:\n    retention.ms: 1h 30min¦\n"))]), [""; 0]);
    assert_eq!(
        labels(&[("main.tf", &format!("{RESOURCE}  config = {{\n    \"retention.ms\" = var.¦\n  }}\n}}"))]),
        [""; 0]
    );
}
