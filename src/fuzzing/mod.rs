//! What the fuzzers run. Each target takes any bytes, must not panic, and checks what must always hold.
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::unwrap_used, reason = "a panic is how a target fails")]

#[cfg(all(test, not(target_arch = "wasm32")))]
mod seeded;

use crate::base::text::pattern::{MatchMode, Pattern};
use crate::cluster::methods;
use crate::cluster::{Cluster, Scope};
use crate::console::shell::{Options, Script};
use crate::formats::File;
use crate::formats::export;
use crate::model::settings::Settings;
use crate::project::Project;
use crate::project::edit::FixOptions;
use crate::project::names;
use crate::project::setup;
use crate::report::{self, ReportFormat};
use crate::syntax::tree::{Node, yaml};
use serde_json::json;

fn settings(json: &str) -> Settings {
    setup::settings(&serde_json::from_str(json).unwrap()).unwrap()
}

fn assert_escaped(output: &str) {
    assert!(
        !output.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')),
        "a control character in {output:?}"
    );
}

fn project(name: &str, content: &[u8], settings: &Settings) -> Option<Project> {
    Project::new([File::from_bytes(name, content.to_vec())], Some(settings.clone())).ok()
}

/// A file's name on the first line, and then its content.
pub fn readers(data: &[u8]) {
    let Some(line_end) = data.iter().position(|byte| *byte == b'\n') else { return };
    let (name, content) = (String::from_utf8_lossy(&data[..line_end]), &data[line_end + 1..]);
    let text = String::from_utf8_lossy(content);
    assert_ne!(yaml::shortcut_agrees(&text), Some(false), "the YAML shortcut misreads {text:?}");
    let settings = if name.starts_with("topicwise") {
        setup::settings_file(&name, &text).unwrap_or_default()
    } else {
        settings(["{}", r#"{"target":"redpanda"}"#, r#"{"target":"mapr"}"#][data.len() % 3])
    };
    let Some(whole) = project(&name, content, &settings) else { return };
    let (Ok(report), Ok(read)) = (whole.check(0), whole.estate()) else { return };
    for place in report.diagnostics.iter().filter_map(|diagnostic| diagnostic.location.as_ref()) {
        assert!(read.sources.text(place.span).is_some(), "{place:?} is not in the file");
    }
    for place in whole.uses(&Default::default()).iter().flatten().map(|own| &own.location) {
        assert!(read.sources.text(place.span).is_some(), "{place:?} is not in the file");
    }
    drop(crate::shareable_text(&name, &text));
    drop(whole.reduced(0));
    use ReportFormat::{Github, Json, Junit, Markdown, Sarif, Text};
    assert_escaped(
        &report::report(
            &report,
            &read.sources,
            [Text, Json, Text, Sarif, Github, Junit, Markdown][data.len() % 7],
            false,
        )
        .unwrap(),
    );
    if let Ok(inventory) = whole.inventory(Default::default()) {
        drop(export::export(&inventory, export::formats()[data.len() % 8].format));
    }
    let Some(half) = project(&name, &content[..content.len() / 2], &settings) else { return };
    if let Ok(plan) = whole.plan(&half, &Default::default(), 0) {
        assert_escaped(&report::plan(&plan, &read.sources, Text, false).unwrap());
    }
}

/// A file as `readers` takes it. Whatever edits are offered must apply, and do what was asked.
pub fn edits(data: &[u8]) {
    let Some(line_end) = data.iter().position(|byte| *byte == b'\n') else { return };
    let (name, content) = (String::from_utf8_lossy(&data[..line_end]), &data[line_end + 1..]);
    let Some(project) = project(&name, content, &settings("{}")) else { return };
    let (Ok(topics), Ok(fixes)) = (project.topics(), project.fixes(FixOptions { is_unsafe: true }, 0)) else { return };
    drop(project.clone().apply(&fixes.edits));
    let Some(topic) = topics.get(data.len() % topics.len().max(1)) else { return };
    let (own, new) = (json!({ "name": topic.name }), format!("{}-new", topic.name));
    let requests = [
        (
            json!({ "kind": "topic", "from": own, "to": { "partitions": 7, "config": { "retention.ms": 3_600_000 } } }),
            0,
        ),
        (json!({ "kind": "topic", "from": own, "to": { "name": new, "config": null } }), 0),
        (json!({ "kind": "topic", "to": { "name": new, "partitions": 7, "replicationFactor": 3 } }), 1),
        (json!({ "kind": "topic", "from": own }), -1),
    ];
    for (request, growth) in requests {
        let outcome = project.edit(&[serde_json::from_value(request).unwrap()], &Default::default()).unwrap();
        let mut edited = project.clone();
        if outcome.ok && edited.apply(&outcome.edits).is_ok() {
            assert_eq!(edited.topics().unwrap().len(), topics.len().saturating_add_signed(growth));
        }
    }
}

fn saved(cluster: &Cluster) -> String {
    serde_json::to_string(&cluster.to_saved()).unwrap()
}

fn assert_survives_saving(cluster: &Cluster) {
    let text = saved(cluster);
    let restored = setup::saved_cluster(&serde_json::from_str(&text).unwrap()).expect("a saved state opens");
    assert_eq!(saved(&restored), text);
}

/// A script of console commands.
pub fn consoles(data: &[u8]) {
    let script = Script::parse(&String::from_utf8_lossy(data));
    let target = script.target().unwrap_or_default();
    let mut cluster = setup::cluster(&settings(&format!(r#"{{"target":"{target}"}}"#)), 0).unwrap();
    let transcript = script.run(&mut cluster, Options { input: Some(b"k v\n"), scope: Scope::default(), echoes: true });
    for reply in &transcript.replies {
        assert_escaped(&reply.stderr);
    }
    assert_survives_saving(&cluster);
}

/// A pattern, template or default stream on the first line, and a name on the second.
pub fn names(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let (pattern, name) = text.split_once('\n').unwrap_or((&text, ""));
    drop(names::resolve_path(name, Some(pattern)));
    drop(names::resolve_path(name, None));
    match Pattern::new(pattern) {
        Ok(compiled) => {
            let [whole, start, anywhere] =
                [MatchMode::Whole, MatchMode::Start, MatchMode::Anywhere].map(|mode| compiled.matches(name, mode));
            assert!(whole <= start && start <= anywhere, "{pattern:?} on {name:?}");
        }
        Err(error) => assert!(pattern.get(error.range).is_some()),
    }
    let with_template =
        Node::empty_map().with("policy", Some(Node::empty_map().with("name", Some(Node::quoted(pattern)))));
    let with_glob = settings("{}").written.with(
        "extraConfigKeys",
        Some(Node::new(crate::syntax::tree::Value::List([Node::quoted(pattern)].into()), with_template.span)),
    );
    if let Ok(settings) = setup::settings(&with_glob) {
        setup::cluster(&settings, 0).unwrap().context().is_extra_key(name);
    }
    for settings in [setup::settings(&with_template).unwrap_or_default(), settings(r#"{"target":"mapr"}"#)] {
        drop(names::validate_name(&mut setup::cluster(&settings, 0).unwrap(), name));
    }
}

/// An expression in CEL. Every topic gets at most one verdict, and the settings agree with the trial of the rule.
pub fn rules(data: &[u8]) {
    const TOPICS: &str = "topics:
  - { name: shop.orders, partitions: 4, labels: { tier: é }, config: { retention.ms: -1, flush.ms: 1 } }
  - { name: hidden, partitions: '{{ n }}', config: { retention.ms: '{{ r }}' } }";
    let source = String::from_utf8_lossy(data);
    let fields = [("id", "fuzzed-rule"), ("message", "m"), ("require", &source)];
    let rule = fields.iter().fold(Node::empty_map(), |rule, (key, text)| rule.with(key, Some(Node::quoted(text))));
    let trial = project("topics.yaml", TOPICS.as_bytes(), &Settings::default()).unwrap().try_rule(&rule, 0).unwrap();
    assert!(trial.caught.len() + trial.undecided.len() <= 2);
    let diagnostics = trial.caught.iter().chain(&trial.undecided).map(|diagnostic| &*diagnostic.message);
    diagnostics.chain(trial.errors.iter().map(|error| error.message.as_str())).for_each(assert_escaped);
    let list = Node::new(crate::syntax::tree::Value::List([rule.clone()].into()), rule.span);
    let settings =
        setup::settings(&Node::empty_map().with("policy", Some(Node::empty_map().with("rules", Some(list)))));
    assert_eq!(settings.is_err(), trial.errors.iter().any(|error| error.key == "require"), "{source:?}");
}

/// A saved state. One that opens must stand every operation, and save again.
pub fn states(data: &[u8]) {
    let Some(mut cluster) = serde_json::from_slice(data).ok().and_then(|node| setup::saved_cluster(&node).ok()) else {
        return;
    };
    let topics: Vec<_> = cluster.all_topics().iter().map(|stored| stored.topic.clone()).collect();
    for (method, changes) in [
        ("describeTopic", "{}"),
        ("produce", "{}"),
        ("addPartitions", r#"{"total":20}"#),
        ("alterConfig", "{}"),
        ("consume", "{}"),
        ("compact", "{}"),
        ("deleteTopic", "{}"),
    ] {
        for topic in &topics {
            let arguments: Node =
                serde_json::from_str(&format!(r#"{{"record":{{"key":"k"}},"changes":{changes}}}"#)).unwrap();
            let options = Node::empty_map().with("vCluster", topic.v_cluster.as_deref().map(Node::quoted));
            let arguments = arguments.with("name", Some(Node::quoted(&topic.name))).with("options", Some(options));
            methods::call(&mut cluster, method, &arguments).unwrap();
        }
        assert_survives_saving(&cluster);
    }
}
