//! What cannot be written is refused with the reason, and what is not a topic is edited too.

use super::Folder;
use serde_json::{Value, json};

fn refusal(files: &[(&str, &str)], name: &str, to: Value) -> String {
    Folder::of(files).edit(&json!({ "kind": "topic", "from": { "name": name }, "to": to })).err().unwrap()
}

#[test]
fn a_name_that_is_taken_or_missing() {
    let files = [("topics.yaml", "topicwise: 1\ntopics: [a, b]\n")];
    assert_eq!(refusal(&files, "a", json!({ "name": "b" })), "\"b\" is defined already");
    assert_eq!(refusal(&files, "c", Value::Null), "\"c\" is not defined in these files");
}

#[test]
fn a_value_that_the_format_cannot_say() {
    let nais = "apiVersion: kafka.nais.io/v1\nkind: Topic\nmetadata: { name: a, namespace: t }\nspec: { pool: p }\n";
    assert_eq!(
        refusal(&[("a.yaml", nais)], "t.a", json!({ "config": { "retention.ms": 1500 } })),
        "retentionHours takes whole hours"
    );
    assert_eq!(refusal(&[("a.yaml", nais)], "t.a", json!({ "name": "u.a" })), "a name here has the form \"t.NAME\"");
}

#[test]
fn what_others_lean_on() {
    let anchored = [(
        "topics.yaml",
        "topicwise: 1\ntopics:\n  - { name: a, config: &c { retention.ms: 1d } }\n  - { name: b, config: *c }\n",
    )];
    assert_eq!(refusal(&anchored, "a", Value::Null), "others share this through its anchor");
    let referred = "resource \"kafka_topic\" \"a\" {\n  name = \"a\"\n  partitions = 1\n  replication_factor = 3\n}\noutput \"a\" { value = kafka_topic.a.name }\n";
    assert_eq!(
        refusal(&[("main.tf", referred)], "a", Value::Null),
        "this refers to the topic's block; change it first"
    );
}

const RESOURCE: &str =
    "apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata:\n  name: a\nspec:\n  partitions: 3\n";

#[test]
fn a_resource_that_a_patch_names_keeps_its_name_and_stays() {
    let inline = format!("patches:\n- patch: |\n    {}", RESOURCE.replace('\n', "\n    "));
    let targeted = "patches:\n- target: { kind: KafkaTopic, name: a }\n  patch: '[]'";
    for patches in ["patches: [{ path: p.yaml }]", "patchesStrategicMerge: [p.yaml]", &inline, targeted] {
        let folder = |base: &str| {
            let overlay = format!("resources: [{base}]\n{patches}\n");
            let mut files = vec![
                ("base/a.yaml", RESOURCE),
                ("base/kustomization.yaml", "resources: [a.yaml]\n"),
                ("prod/kustomization.yaml", &overlay),
            ];
            files.extend(patches.contains("p.yaml").then_some(("prod/p.yaml", RESOURCE)));
            Folder::of(&files)
        };
        let refusal =
            |base, to: Value| folder(base).edit(&json!({ "kind": "topic", "from": { "name": "a" }, "to": to })).err();
        for to in [json!({ "name": "b" }), Value::Null] {
            let expected = "this Kustomize patch names the topic; change it first";
            assert_eq!(refusal("../base", to.clone()).as_deref(), Some(expected), "{patches}");
            assert_eq!(refusal("../other", to), None, "{patches}");
        }
        assert_eq!(refusal("../base", json!({ "partitions": 9 })), None);
        // This goes into topicName, and the resource keeps its name.
        assert_eq!(refusal("../base", json!({ "name": "B" })), None);
    }
}

#[test]
fn a_components_patch_is_for_the_overlay_that_takes_it_in() {
    let files = [
        ("base/a.yaml", RESOURCE),
        ("base/kustomization.yaml", "resources: [a.yaml]\n"),
        ("big/kustomization.yaml", "kind: Component\npatches: [{ path: p.yaml }]\n"),
        ("big/p.yaml", RESOURCE),
        ("prod/kustomization.yaml", "resources: [../base]\ncomponents: [../big]\n"),
    ];
    assert_eq!(refusal(&files, "a", Value::Null), "this Kustomize patch names the topic; change it first");
}

#[test]
fn no_fix_renames_a_resource_that_a_patch_file_names() {
    let resource = RESOURCE.replace("name: a", "name: Bad_Name");
    let has_fix = |base: &str| {
        let overlay = format!("resources: [../{base}]\npatches: [{{ path: p.yaml }}]\n");
        let folder = Folder::of(&[
            ("base/a.yaml", &resource),
            ("base/kustomization.yaml", "resources: [a.yaml]\n"),
            ("prod/kustomization.yaml", &overlay),
            ("prod/p.yaml", &resource),
        ]);
        folder.project.check(0).unwrap().diagnostics.iter().any(|own| own.fix.is_some())
    };
    assert_eq!([has_fix("base"), has_fix("other")], [false, true]);
}

#[test]
fn a_resource_keeps_its_spec() {
    let folder = Folder::of(&[("a.yaml", RESOURCE)]);
    let added = folder.edit(&json!({ "kind": "topic", "to": { "name": "b" } })).unwrap();
    assert!(added.text("b.yaml").ends_with("  name: b\nspec: {}\n"), "{}", added.text("b.yaml"));
    let change = |folder: &Folder, count: Value| {
        folder.edit(&json!({ "kind": "topic", "from": { "name": "a" }, "to": { "partitions": count } })).unwrap()
    };
    let emptied = change(&folder, Value::Null);
    assert!(emptied.text("a.yaml").ends_with("  name: a\nspec: {}\n"), "{}", emptied.text("a.yaml"));
    assert_eq!(change(&emptied, json!(4)).topics()[0].partitions, Some(4));
}

fn for_each(entries: &str, partitions: &str) -> String {
    format!(
        "locals {{\n  topics = {{\n{entries}  }}\n}}\nresource \"kafka_topic\" \"t\" {{\n  for_each = local.topics\n  \
         name = each.key\n  partitions = {partitions}\n  replication_factor = 3\n}}\n"
    )
}

#[test]
fn an_entry_that_is_only_a_count() {
    let text = for_each("    a = 3\n    c = 1\n", "each.value");
    let (files, only) = ([("main.tf", &*text)], "a topic here is a name and its partitions, no more and no less");
    let requests = [
        json!({ "kind": "topic", "to": { "name": "b", "partitions": 4, "replicationFactor": 3 } }),
        json!({ "kind": "topic", "from": { "name": "a" }, "to": { "name": "z", "partitions": 6 } }),
    ];
    let edited = requests.iter().fold(Folder::of(&files), |folder, request| folder.edit(request).unwrap());
    assert_eq!(edited.text("main.tf"), for_each("    z = 6\n    c = 1\n    b = 4\n", "each.value"));
    assert_eq!(refusal(&files, "a", json!({ "replicationFactor": 2 })), only);
    assert_eq!(refusal(&files, "a", json!({ "partitions": null })), only);
    assert_eq!(edited.edit(&json!({ "kind": "topic", "to": { "name": "d" } })).err().unwrap(), only);
}

#[test]
fn what_shared_code_decides_is_named_and_not_written_twice() {
    let entries = "    a = { partitions = 3 }\n    c = { partitions = 1 }\n";
    let text = for_each(entries, "each.value.partitions");
    let files = [("main.tf", &*text)];
    assert_eq!(
        refusal(&files, "a", json!({ "replicationFactor": 2 })),
        "\"a\" would have \"3\" as its replication factor, which is set elsewhere"
    );
    assert_eq!(
        refusal(&files, "a", json!({ "config": { "retention.ms": 1000 } })),
        "\"a\" would not get its retention.ms: nothing reads it from this place"
    );
    let new = json!({ "kind": "topic", "to": { "name": "b", "partitions": 4, "replicationFactor": 3 } });
    let expected = for_each(&format!("{entries}    b = {{ partitions = 4 }}\n"), "each.value.partitions");
    assert_eq!(Folder::of(&files).edit(&new).unwrap().text("main.tf"), expected);
}

#[test]
fn a_module_gets_no_argument_for_what_it_fixes() {
    let module = "variable \"name\" {}\nresource \"kafka_topic\" \"t\" {\n  name = var.name\n  partitions = 1\n  \
                  replication_factor = 3\n  config = { \"retention.ms\" = \"1000\" }\n}\n";
    let call = |name: &str| format!("module \"{name}\" {{\n  source = \"./topic\"\n  name   = \"{name}\"\n}}\n");
    let new = json!({ "name": "b", "partitions": 1, "replicationFactor": 3, "config": { "retention.ms": 1000 } });
    let folder = Folder::of(&[("main.tf", &call("a")), ("topic/main.tf", module)]);
    let edited = folder.edit(&json!({ "kind": "topic", "to": new })).unwrap();
    assert_eq!(edited.text("main.tf"), [call("a"), call("b")].join("\n"));
}

#[test]
fn a_count_that_the_provider_requires() {
    let text = "resource \"kafka_topic\" \"a\" {\n  name = \"a\"\n  partitions = 1\n  replication_factor = 3\n}\n";
    let new = json!({ "kind": "topic", "to": { "name": "b", "partitions": 4 } });
    assert_eq!(
        Folder::of(&[("main.tf", text)]).edit(&new).err().unwrap(),
        "that would leave the file faulty: replication_factor is missing"
    );
}

#[test]
fn only_the_named_cluster_is_edited() {
    let topics = "topicwise: 1\ntopics:\n  - a\n  - b\n";
    let settings = "clusters:\n  - { name: dev, paths: [dev/**] }\n  - { name: prod, paths: [prod/**] }\n";
    let folder = Folder::of(&[("topicwise.yaml", settings), ("dev/t.yaml", topics), ("prod/t.yaml", topics)]);
    let (removal, addition) =
        (json!({ "kind": "topic", "from": { "name": "a" } }), json!({ "kind": "topic", "to": { "name": "c" } }));
    assert!(folder.edit(&removal).err().unwrap().contains("say in which cluster"));
    assert!(folder.edit(&addition).err().unwrap().contains("say which"));
    let edited = folder.edit_in(Some("dev"), &removal).unwrap().edit_in(Some("dev"), &addition).unwrap();
    assert_eq!(
        [edited.text("dev/t.yaml"), edited.text("prod/t.yaml")],
        ["topicwise: 1\ntopics:\n  - b\n  - c\n", topics]
    );
}

#[test]
fn bytes_that_are_not_utf8_stay() {
    let file = |count: &str| {
        [b"# caf\xe9\ntopicwise: 1\ntopics:\n  - { name: a, partitions: ", count.as_bytes(), b" } # \xe5\n"].concat()
    };
    let request = json!({ "kind": "topic", "from": { "name": "a" }, "to": { "partitions": 12 } });
    assert_eq!(Folder::new([("t.yaml", file("3"))]).edit(&request).unwrap().files["t.yaml"], file("12"));
}

#[test]
fn streams_rules_acls_and_settings() {
    let acl = json!({ "principal": "User:web", "topic": "a", "operation": "read" });
    let requests = [
        json!({ "kind": "stream", "to": { "path": "/s", "defaultPartitions": 2 } }),
        json!({ "kind": "stream", "from": { "path": "/s" }, "to": { "defaultPartitions": null, "autoCreate": false } }),
        json!({ "kind": "concentrationRule", "to": { "name": "r", "pattern": "a.*", "physicalTopic": "b" } }),
        json!({ "kind": "concentrationRule", "from": { "name": "r" }, "to": { "pattern": "c-.*" } }),
        json!({ "kind": "acl", "to": acl }),
        json!({ "kind": "acl", "to": { "principal": "User:web", "topic": "a", "operation": "write" } }),
        json!({ "kind": "acl", "from": acl }),
        json!({ "kind": "settings", "to": { "brokers": 5 } }),
    ];
    let start = Folder::of(&[("topics.yaml", "topicwise: 1\ntopics: [a] # ours\n")]);
    let folder = requests.iter().fold(start, |folder, request| folder.edit(request).unwrap());
    assert_eq!(folder.text("topicwise.yaml"), "brokers: 5\n");
    let expected = r#"topicwise: 1
topics: [a] # ours
streams:
  - autoCreate: false
    path: /s
concentrationRules:
  - name: r
    pattern: "c-.*"
    physicalTopic: b
acls:
  - operation: write
    principal: "User:web"
    topic: a
"#;
    assert_eq!(folder.text("topics.yaml"), expected);
}
