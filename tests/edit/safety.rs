//! A fix never costs records, and is safe only where nothing is guessed.

use super::Folder;
use super::fixes::{fixed, outcomes};
use serde_json::json;

/// A topic's config, after the safe fixes and after all.
fn configs(config: &str) -> [String; 2] {
    let inner = |topic: String| topic.trim_start_matches("{ name: a, config: { ").trim_end_matches(" } }").into();
    outcomes(&format!("{{ name: a, config: {{ {config} }} }}")).map(inner)
}

fn terraform(body: &str) -> String {
    format!(
        "resource \"kafka_topic\" \"a\" {{\n  name               = \"a\"\n  partitions         = 3\n  replication_factor = 3\n  config = {{\n{body}\n  }}\n}}\n"
    )
}

fn strimzi(name: &str) -> String {
    format!(
        "---\napiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata:\n  name: {name}\n  labels: {{ strimzi.io/cluster: main }}\nspec:\n  partitions: 1\n"
    )
}

#[test]
fn a_unit_in_a_key_goes_into_its_value() {
    for (written, meant) in [
        ("retention.days: 7", "retention.ms: 604800000"),
        ("retentionDays: -1", "retention.ms: -1"),
        ("retention.seconds: 3600", "retention.ms: 3600000"),
        ("segment.hours: 2", "segment.ms: 7200000"),
        ("retention.gib: 1", "retention.bytes: 1073741824"),
        ("min.cleanable.dirty.ratio: 50%", "min.cleanable.dirty.ratio: 0.5"),
    ] {
        assert_eq!(configs(written), [meant, meant]);
    }
}

#[test]
fn a_guess_is_unsafe() {
    for (written, guessed) in [
        ("segment.mb: 100", "segment.bytes: 100000000"),
        ("retention.s: 3600", "retention.ms: 3600000"),
        ("max.insync.replicas: 1", "min.insync.replicas: 1"),
        ("retention.ms: '3600.000'", "retention.ms: '3600'"),
    ] {
        assert_eq!(configs(written), [written, guessed]);
    }
}

#[test]
fn what_cannot_be_told_is_left() {
    for written in [
        "retention: 7",
        "retention.days: a week",
        "retention.hours: '{{ .Values.hours }}'",
        "retention.ms: '1,5'",
        "log.retention.hours: 1, log.retention.ms: 604800000",
    ] {
        assert_eq!(configs(written), [written, written]);
    }
    let twice = "{ name: a, config: { retention.ms: 1d }, config: { segment.ms: 1d } }";
    assert_eq!(outcomes(twice), [twice, twice]);
}

#[test]
fn the_retention_of_a_topic_that_exists_is_never_changed_safely() {
    let topics = "topicwise: 1\ntopics: [{ name: a, config: { retention_ms: 1h } }]\n";
    let folder = Folder::of(&[("topicwise.yaml", "existing: [a]"), ("t.yaml", topics)]);
    let texts = [false, true].map(|is_unsafe| fixed(&folder, is_unsafe).text("t.yaml"));
    assert_eq!(texts, [topics.into(), topics.replace("_ms", ".ms")]);
}

#[test]
fn one_environment_is_mended_without_the_other() {
    let main = format!("variable \"keep\" {{}}\n{}", terraform("    \"retention.ms\" = var.keep"));
    let files = [("main.tf", &*main), ("dev.tfvars", "keep = \"1d\"\n"), ("prod.tfvars", "keep = \"2592000000\"\n")];
    assert_eq!(fixed(&Folder::of(&files), false).files, Folder::of(&files).files);
    let mended = Folder::of(&[files[0], ("dev.tfvars", "keep = \"86400000\"\n"), files[2]]);
    assert_eq!(fixed(&Folder::of(&files), true).files, mended.files);
    let with_default = main.replace("{}", "{ default = \"1d\" }");
    let folder = Folder::of(&[("main.tf", &with_default), ("dev.tfvars", "keep = \"1d\"\n"), files[2]]);
    assert_eq!(fixed(&folder, true).text("main.tf"), with_default);
}

#[test]
fn a_conditional_keeps_its_other_branch() {
    let text = format!(
        "variable \"prod\" {{ default = false }}\n{}",
        terraform("    \"retention.ms\" = var.prod ? \"30d\" : \"1d\"")
    );
    assert_eq!(fixed(&Folder::of(&[("main.tf", &text)]), false).text("main.tf"), text.replace("1d", "86400000"));
}

#[test]
fn terraform_stays_valid_and_formatted() {
    for (written, mended) in [
        ("    retention_ms = 86400000", "    \"retention.ms\" = 86400000"),
        (
            "    \"cleanup.policy\"      = \"delete\"\n    \"log.retention.hours\" = \"1\"",
            "    \"cleanup.policy\" = \"delete\"\n    \"retention.ms\"   = \"3600000\"",
        ),
        // What was not in one column is its author's own style.
        (
            "    \"cleanup.policy\" = \"delete\"\n    \"log.retention.hours\" = \"1\"",
            "    \"cleanup.policy\" = \"delete\"\n    \"retention.ms\" = \"3600000\"",
        ),
    ] {
        assert_eq!(fixed(&Folder::of(&[("main.tf", &terraform(written))]), false).text("main.tf"), terraform(mended));
    }
}

#[test]
fn a_list_in_jikkou_keeps_every_item() {
    let topic = |policy: &str| {
        format!(
            "apiVersion: kafka.jikkou.io/v1beta2\nkind: KafkaTopic\nmetadata: {{ name: a }}\nspec:\n  configs:\n    cleanup.policy: {policy}\n"
        )
    };
    assert_eq!(
        fixed(&Folder::of(&[("t.yaml", &topic("[compact, delete]"))]), true).text("t.yaml"),
        topic("\"compact,delete\"")
    );
}

#[test]
fn no_two_resources_get_one_name() {
    for other in ["order-lines", "Order_Lines"] {
        let folder = Folder::of(&[("t.yaml", &(strimzi("order_lines") + &strimzi(other)))]);
        assert_eq!(
            fixed(&folder, true).text("t.yaml").matches("  name: order-lines\n").count(),
            usize::from(other == "order-lines")
        );
    }
    let folder = Folder::of(&[("t.yaml", &(strimzi("a") + &strimzi("order-lines")))]);
    let text = folder.edit(&json!({ "kind": "topic", "to": { "name": "order_lines" } })).unwrap().text("t.yaml");
    assert!(text.contains("name: order-lines-2\n") && text.contains("topicName: order_lines\n"), "{text}");
}

#[test]
fn a_resource_that_a_patch_names_keeps_its_name() {
    let kustomization =
        "resources: [t.yaml]\npatches:\n  - { path: p.json, target: { kind: KafkaTopic, name: a_b } }\n";
    let folder = Folder::of(&[("kustomization.yaml", kustomization), ("t.yaml", &strimzi("a_b"))]);
    assert_eq!(fixed(&folder, true).files, folder.files);
}

#[test]
fn a_flag_is_quoted_as_the_broker_spells_it() {
    let topic = |flag: &str| {
        format!(
            "apiVersion: platform.confluent.io/v1beta1\nkind: KafkaTopic\nmetadata: {{ name: a }}\nspec:\n  configs: {{ preallocate: {flag} }}\n"
        )
    };
    assert_eq!(fixed(&Folder::of(&[("t.yaml", &topic("yes"))]), false).text("t.yaml"), topic("\"true\""));
}

#[test]
fn a_misspelt_ignore_comment_is_mended_and_then_holds() {
    let topic = |id: &str| {
        format!(
            "{{ name: a, replicationFactor: 3, config: {{ min.insync.replicas: 3 }} }} # topicwise-ignore {id}: agreed"
        )
    };
    let meant = topic("min-isr-equals-replicas");
    assert_eq!(outcomes(&topic("min-isr-equals-replcas")), [&*meant, &*meant]);
}

#[test]
fn edits_are_refused_on_a_text_that_they_were_not_made_for() {
    let mut project = Folder::of(&[("t.yaml", "topicwise: 1\ntopics: [{ name: a, partitions: 3 }]\n")]).project;
    let request = json!({ "kind": "topic", "from": { "name": "a" }, "to": { "partitions": 12 } });
    let edits = project.edit(&[serde_json::from_value(request).unwrap()], &Default::default()).unwrap().edits;
    project.apply(&edits).unwrap();
    assert!(project.apply(&edits).unwrap_err().to_string().contains("has changed since"));
    assert_eq!(project.topics().unwrap()[0].partitions, Some(12));
}

/// Each topic's name and config, after the safe fixes.
fn after_safe_fixes(text: &str) -> Vec<String> {
    let folder = fixed(&Folder::of(&[("t.yaml", &format!("topicwise: 1\n{text}\n"))]), false);
    let topics = folder.project.topics().unwrap();
    topics.iter().map(|topic| format!("{} {}", topic.name, json!(topic.config)).replace('"', "")).collect()
}

#[test]
fn a_fix_never_changes_what_an_alias_means_elsewhere() {
    let hours = "log.retention.hours";
    let both = ["a {retention.ms:259200000}", "b {retention.ms:259200000}"];
    let topics = |a: &str, b: &str| format!("topics:\n  - {{ name: a, config: {a} }}\n  - {{ name: b, config: {b} }}");
    let alias = format!("{{ {hours}: *n }}");
    assert_eq!(after_safe_fixes(&format!("x-n: &n 72\n{}", topics(&alias, &alias))), both);
    let anchor = format!("{{ {hours}: &n 72 }}");
    assert_eq!(after_safe_fixes(&topics(&anchor, &alias)), both);
    assert_eq!(after_safe_fixes(&topics(&anchor, "{ retention.ms: *n }"))[1], "b {retention.ms:72}");
    assert_eq!(after_safe_fixes(&format!("x-n: &n 72\nx-c: &c {alias}\n{}", topics("*c", "*c"))), both);
    let named = "topics:\n  - { name: a, config: { cleanup.policy: &n Compact } }\n  - { name: *n }";
    assert_eq!(after_safe_fixes(named)[1], "Compact {}");
    let named = "topics:\n  - { name: &n Compact }\n  - { name: a, config: { cleanup.policy: *n } }";
    assert_eq!(after_safe_fixes(named), ["Compact {}", "a {cleanup.policy:compact}"]);
}

#[test]
fn a_map_that_loses_its_last_key_keeps_its_anchor() {
    for comment in ["", " # ours"] {
        let file = |config: &str| format!("topicwise: 1\ntopics:\n  - name: a\n    config: &c{config}\n");
        let folder = Folder::of(&[("t.yaml", &file(&format!("{comment}\n      bogus.key: 1")))]);
        assert_eq!(fixed(&folder, true).text("t.yaml"), file(&format!(" {{}}{comment}")));
    }
}
