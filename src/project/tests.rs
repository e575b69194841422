//! A project after any edits answers as a fresh one does.

use super::Project;
use super::edit::{EditOptions, EditRequest};
use super::plan::PlanOptions;
use crate::formats::{File, FileRole};
use crate::syntax::tree::Node;
use std::rc::Rc;

const STRIMZI: &str =
    "apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata:\n  labels: { strimzi.io/cluster: main }\n";
const KAFKA: &str = "apiVersion: kafka.strimzi.io/v1\nkind: Kafka\nmetadata: { name: main }\n";
const POOL: &str = "apiVersion: kafka.strimzi.io/v1\nkind: KafkaNodePool\nmetadata: { name: pool, labels: { strimzi.io/cluster: main } }\n";
const CONFIG_MAP: &str = "apiVersion: core.jikkou.io/v1beta2\nkind: ConfigMap\n";

/// Each path with the texts that it may hold. Files of one family refer to each other.
fn families() -> Vec<Vec<(&'static str, Vec<String>)>> {
    let texts = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect::<Vec<_>>();
    let topic = |name: &str, count: &str| {
        format!("resource \"kafka_topic\" \"t\" {{\n name = {name}\n partitions = {count}\n}}\n")
    };
    let call = |source: &str| format!("module \"m\" {{\n source = \"{source}\"\n name = var.name\n}}\n");
    let variable = |name: &str, default: &str| format!("variable \"{name}\" {{\n default = {default}\n}}\n");
    let strimzi = |name: &str, replicas: u8| format!("{STRIMZI}  name: {name}\nspec:\n  replicas: {replicas}\n");
    let channel = |reference: &str| {
        format!("asyncapi: 2.6.0\nchannels:\n  events:\n    bindings:\n      kafka: {{ $ref: '{reference}' }}\n")
    };
    let from_data = topic("\"data\"", "yamldecode(file(\"data.yaml\")).count");
    vec![
        vec![
            ("tf/root/main.tf", vec![call("../outer"), call("../inner"), from_data, "module \"m\" {".into()]),
            ("tf/root/variables.tf", vec![variable("name", "\"a\""), variable("name", "\"b c\""), "# empty\n".into()]),
            ("tf/root/terraform.tfvars", texts(&["name = \"from-vars\"", "name = \"other vars\"", "name = "])),
            ("tf/root/prod.tfvars", texts(&["name = \"prod\"", "unused = 1"])),
            ("tf/root/data.yaml", texts(&["count: 3", "count: 0", "count: -5 # topic"])),
            (
                "tf/unit/terragrunt.hcl",
                texts(&["include { path = \"../all.hcl\" }", "terraform { source = \"../inner\" }"]),
            ),
            (
                "tf/all.hcl",
                ["3", "0"]
                    .map(|count| format!("terraform {{ source = \"../inner\" }}\ninputs = {{ count = {count} }}"))
                    .into(),
            ),
            ("tf/outer/main.tf", vec![call("../inner") + &variable("name", "null"), variable("name", "null")]),
            (
                "tf/inner/main.tf",
                vec![
                    topic("var.name", "var.count"),
                    topic("\"fixed\"", "0"),
                    variable("x", "1"),
                    "resource \"kafka_topic\" {".into(),
                ],
            ),
            (
                "tf/inner/variables.tf",
                ["3", "0"].map(|count| variable("name", "\"inner\"") + &variable("count", count)).into(),
            ),
        ],
        vec![
            (
                "k8s/base/topic.yaml",
                vec![strimzi("orders", 3), strimzi("orders", 5), strimzi("Bad", 1), "kind: Service".into()],
            ),
            (
                "k8s/base/kafka.yaml",
                vec![format!("{KAFKA}spec: {{ kafka: {{ replicas: 4 }} }}"), format!("{KAFKA}spec: {{}}")],
            ),
            (
                "k8s/base/pool.yaml",
                [1, 5].map(|count| format!("{POOL}spec: {{ roles: [broker], replicas: {count} }}")).into(),
            ),
            (
                "k8s/base/kustomization.yaml",
                texts(&["resources: [topic.yaml]", "namespace: a\nresources: [topic.yaml]"]),
            ),
            ("k8s/overlays/prod/topic.yaml", vec![strimzi("orders", 2), format!("{KAFKA}spec: {{}}")]),
            (
                "k8s/overlays/prod/kustomization.yaml",
                texts(&[
                    "resources: [../../base]\npatches: [{ path: topic.yaml }]",
                    "resources: [../../base]\nnamePrefix: prod-",
                    "resources: [topic.yaml]",
                ]),
            ),
        ],
        vec![
            ("api/app.yaml", vec![channel("shared.yaml#/binding"), channel("deep/end.yaml#/binding")]),
            (
                "api/shared.yaml",
                texts(&[
                    "binding: { partitions: 0 }",
                    "binding: { replicas: 0 }",
                    "binding: { $ref: 'deep/end.yaml#/binding' }",
                ]),
            ),
            ("api/deep/end.yaml", texts(&["binding: { topic: far away }", "binding: { replicas: 2 }", "other: 1"])),
        ],
        vec![
            (
                "jikkou/topic.yaml",
                texts(&[
                    "apiVersion: kafka.jikkou.io/v1beta2\nkind: KafkaTopic\nmetadata: { name: j }\nspec: { configMapRefs: [usual] }",
                ]),
            ),
            (
                "jikkou/map.yaml",
                vec![
                    format!("{CONFIG_MAP}metadata: {{ name: usual }}\ndata: {{ retention.ms: soon }}"),
                    format!("{CONFIG_MAP}metadata: {{ name: other }}\ndata: {{}}"),
                    "topic: none".into(),
                ],
            ),
            ("julie/app.yaml", texts(&["context: c\nprojects:\n- name: p\n  topics: [{ name: t }]"])),
            (
                "julie/app.properties",
                texts(&["topology.topic.prefix.separator=_", "topology.topic.prefix.separator=-", "topology.other=1"]),
            ),
            (
                "gitops/state.yaml",
                texts(&[
                    "settings:\n  files: { topics: topics.yaml }\n  topics: { defaults: { replication: 2 } }",
                    "settings: {} # topic",
                ]),
            ),
            ("gitops/topics.yaml", texts(&["topics:\n  g: { partitions: 2 }", "topics:\n  h: { partitions: 0 }"])),
        ],
        vec![
            (
                "topicwise.yaml",
                texts(&[
                    "brokers: 2",
                    "exclude: [tf/inner, k8s/base]",
                    "existing: live.txt",
                    "target: nothing",
                    "clusters: [{ name: one, paths: [k8s] }]",
                    "vars: { name: given }\nformats: [{ paths: [tf/root/data.yaml], name: $file, partitions: count }]",
                    "clusters: [{ name: a, paths: ['**'], vars: { name: a } }, { name: b, paths: [tf], vars: { name: b } }]",
                ]),
            ),
            ("k8s/topicwise.yaml", texts(&["target: redpanda", "exclude: [overlays]"])),
            ("live.txt", texts(&["orders\nfixed\n", "a\nb\n"])),
            ("topicwise-baseline.json", texts(&[r#"{"topicwiseBaseline":1,"findings":[{"rule":"name-empty"}]}"#])),
        ],
    ]
}

fn answers(project: &Project, earlier: &Project) -> [String; 4] {
    fn shown<T: serde::Serialize>(answer: crate::base::error::Result<T>) -> String {
        answer.map_or_else(|error| error.to_string(), |value| serde_json::to_string(&value).unwrap())
    }
    let plan = project.plan(earlier, &PlanOptions::default(), 0);
    [shown(project.check(0)), shown(project.topics()), shown(project.wanted_files()), shown(plan)]
}

#[test]
fn after_any_edits_it_reports_what_a_fresh_project_does() {
    let families = families();
    let mut reports = std::collections::BTreeSet::new();
    for seed in 0..16 {
        let mut random = fastrand::Rng::with_seed(seed);
        let pick = |random: &mut fastrand::Rng, (path, texts): &(&str, Vec<String>)| {
            let roles = [FileRole::Named, FileRole::Supporting, FileRole::Discovered];
            let role = if random.u8(..8) == 0 { roles[random.usize(..3)] } else { roles[seed as usize % 2 * 2] };
            File::new(*path, random.choice(texts).unwrap()).with_role(role)
        };
        // Edits keep to two families, so that they often bear on each other.
        let edited: Vec<_> =
            [seed as usize % 4, random.usize(..5)].iter().flat_map(|index| &families[*index]).collect();
        let mut files: Vec<File> = families[..4].iter().flatten().map(|choices| pick(&mut random, choices)).collect();
        random.shuffle(&mut files);
        let earlier = Project::new(files.clone(), None).unwrap();
        let mut project = Project::new(files.clone(), None).unwrap();
        for step in 0..25 {
            for _ in 0..random.usize(1..3) {
                let choices = random.choice(&edited).unwrap();
                let file = pick(&mut random, choices);
                let place = files.iter().position(|own| own.path == file.path);
                if random.u8(..6) == 0 {
                    assert_eq!(project.remove_file(&file.path), place.map(|place| files.remove(place)).is_some());
                    continue;
                }
                project.set_file(file.clone()).unwrap();
                match place {
                    Some(place) => files[place] = file,
                    None => files.push(file),
                }
            }
            let mut fresh = Project::for_one_use(None);
            for file in &files {
                fresh.add_file(file.clone()).unwrap();
            }
            let kept = answers(&project, &earlier);
            assert_eq!(kept, answers(&fresh, &earlier), "seed {seed}, step {step}");
            reports.insert(kept[0].clone());
        }
    }
    assert!(reports.len() > 160, "only {} different reports", reports.len());
}

fn partitions_request(name: &str, count: u8) -> EditRequest {
    let request = serde_json::json!({ "kind": "topic", "from": { "name": name }, "to": { "partitions": count } });
    serde_json::from_value::<Node>(request).unwrap().parse().unwrap()
}

#[test]
fn an_edit_that_was_tried_counts_only_once_it_is_applied() {
    let mut random = fastrand::Rng::with_seed(16);
    let terraform = "resource \"kafka_topic\" \"c\" {\n name = \"c\"\n partitions = 1\n replication_factor = 1\n}\n";
    let first = [
        File::new("a.yaml", "topicwise: 1\ntopics:\n  - name: a\n    partitions: 1\n"),
        File::new("b.yaml", format!("{STRIMZI}  name: b\nspec:\n  partitions: 1\n")),
        File::new("c.tf", terraform),
    ];
    let earlier = Project::new(first.clone(), None).unwrap();
    let mut project = earlier.clone();
    for step in 0..100 {
        let request = partitions_request(random.choice(["a", "b", "c"]).unwrap(), random.u8(1..4) * 5);
        let outcome = project.edit(&[request], &EditOptions::default()).unwrap();
        assert!(outcome.ok, "{:?}", outcome.diagnostics);
        match random.u8(..3) {
            0 => drop(project.apply(&outcome.edits).unwrap()),
            1 => project.set_file(random.choice(&first).unwrap().clone()).unwrap(),
            _ => {}
        }
        let files = project.files.iter().map(|(_, held)| held.with_text(held.source.text.clone()));
        let fresh = Project::new(files, None).unwrap();
        assert_eq!(answers(&project, &earlier), answers(&fresh, &earlier), "step {step}");
    }
}

#[test]
fn an_edit_parses_its_file_once_before_and_reads_it_once_after() {
    let mut project = Project::new([File::new("a.yaml", "topicwise: 1\ntopics: [a]\n")], None).unwrap();
    let edit = |project: &Project| project.edit(&[partitions_request("a", 2)], &EditOptions::default()).unwrap().edits;
    let parts = |project: &Project| project.estate().unwrap().editable.as_ref().unwrap().borrow()[&0].clone();
    let reading = |project: &Project| project.cache.borrow().readings.values().next().unwrap().clone();
    edit(&project);
    let (parsed, read) = (parts(&project), reading(&project));
    let edits = edit(&project);
    assert!(Rc::ptr_eq(&parsed, &parts(&project)));
    project.apply(&edits).unwrap();
    assert_eq!(project.topics().unwrap()[0].partitions, Some(2));
    assert!(Rc::ptr_eq(&read, &reading(&project)));
}

fn wanted(files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new(files.iter().map(|(path, text)| File::new(*path, *text)), None).unwrap();
    project.wanted_files().unwrap().into_iter().map(|file| file.path).collect()
}

#[test]
fn terraform_asks_for_what_its_expressions_and_modules_refer_to() {
    let main = "locals { path = \"${path.module}/data/topics.yaml\" }\nmodule \"m\" { source = \"../m\" }\n\
                resource \"kafka_topic\" \"t\" {\n for_each = yamldecode(file(local.path))\n name = file(\"id_rsa\")\n}";
    let wanted = wanted(&[("env/main.tf", main)]);
    for path in ["env/*.tf", "env/*.tfvars", "m/*.tf", "env/data/topics.yaml"] {
        assert!(wanted.contains(&path.into()), "{path} in {wanted:?}");
    }
    assert!(!wanted.contains(&"env/id_rsa".into()));
}

#[test]
fn paths_in_the_settings_start_at_their_folder() {
    let settings = ("repo/topicwise.yaml", "existing: live.txt\nclusters: [{ name: prod, paths: [prod], brokers: 1 }]");
    let topics = ("repo/prod/topics.yaml", "topics: [{ name: orders, replicationFactor: 3 }]");
    assert_eq!(wanted(&[topics, settings]), ["repo/topicwise-baseline.json", "repo/live.txt"]);

    let mut project = Project::new([topics, settings].map(|(path, text)| File::new(path, text)), None).unwrap();
    assert_eq!(
        project.check(0).unwrap_err().message(),
        "repo/topicwise.yaml: existing names \"live.txt\", which is not among the files"
    );
    project.set_file(File::new("repo/live.txt", "payments\nrefunds\n")).unwrap();
    let report = project.check(0).unwrap();
    assert_eq!((report.summary.topics, report.summary.errors), (1, 1));
    assert_eq!(report.diagnostics[0].cluster.as_deref(), Some("prod"));
}
