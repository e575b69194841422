//! `--fix`: what is safe, what is not, and that it settles.

use super::Folder;
use topicwise::{FixOptions, Severity};

pub fn fixed(folder: &Folder, is_unsafe: bool) -> Folder {
    let options = FixOptions { is_unsafe };
    let mended = folder.saved(&folder.project.fixes(options, 0).unwrap().edits);
    assert_eq!(mended.project.fixes(options, 0).unwrap().edits, [], "a second run changes {:?}", mended.files.keys());
    mended
}

/// The one topic of a plan file, after the safe fixes and after all.
pub fn outcomes(topic: &str) -> [String; 2] {
    let start = "topicwise: 1\ntopics:\n  - ";
    let folder = Folder::of(&[("t.yaml", &format!("{start}{topic}\n"))]);
    [false, true].map(|is_unsafe| fixed(&folder, is_unsafe).text("t.yaml").trim_start_matches(start).trim_end().into())
}

#[test]
fn a_slip_of_the_pen_is_mended_safely() {
    for (written, meant) in [
        ("{ name: a, config: { cleanup.policy: Compact } }", "{ name: a, config: { cleanup.policy: compact } }"),
        ("{ name: a, config: { retention_ms: 1d } }", "{ name: a, config: { retention.ms: 1d } }"),
    ] {
        assert_eq!(outcomes(written), [meant, meant]);
    }
}

#[test]
fn a_word_with_an_anchor_is_mended_once_for_all_its_aliases() {
    for quote in ["", "'"] {
        let file = |word| {
            format!(
                "topicwise: 1\ntopics:\n  - {{ name: a, config: {{ cleanup.policy: &p {quote}{word}{quote} }} }}\n  \
                 - {{ name: b, config: {{ cleanup.policy: *p }} }}\n"
            )
        };
        assert_eq!(fixed(&Folder::of(&[("t.yaml", &file("Compact"))]), false).text("t.yaml"), file("compact"));
    }
}

#[test]
fn a_name_or_a_count_changes_only_when_asked() {
    for (written, mended) in [
        ("{ name: my orders }", "{ name: my-orders }"),
        (
            "{ name: a, replicationFactor: 3, config: { min.insync.replicas: 3 } }",
            "{ name: a, replicationFactor: 3, config: { min.insync.replicas: 2 } }",
        ),
    ] {
        assert_eq!(outcomes(written), [written, mended]);
    }
}

#[test]
fn it_goes_on_until_nothing_is_left() {
    let [_, all] = outcomes("{ name: my orders, partitons: 3, config: { cleanup.polcy: Compact } }");
    assert_eq!(all, "{ name: my-orders, partitions: 3, config: { cleanup.policy: compact } }");
}

#[test]
fn no_key_is_written_twice() {
    let [_, all] = outcomes("{ name: a, config: { retention.ms: 1d, retention.mss: 2d } }");
    assert_eq!(all.matches("retention.ms:").count(), 1, "{all}");
    assert!(all.contains("retention.ms: 1d"), "{all}");
}

#[test]
fn a_fix_that_brings_a_new_error_is_dropped() {
    let folder = Folder::of(&[("t.yaml", "topicwise: 1\ntopics: [a b, a-b, c d]\n")]);
    assert_eq!(fixed(&folder, true).text("t.yaml"), "topicwise: 1\ntopics: [a b, a-b, c-d]\n");
}

#[test]
fn a_default_that_others_share_is_overridden_at_the_topic() {
    let topic = |name: &str, replicas: u8| {
        format!(
            "resource \"kafka_topic\" \"{name}\" {{\n  name = \"{name}\"\n  partitions = 3\n  replication_factor = {replicas}\n  config = {{ \"min.insync.replicas\" = var.isr }}\n}}\n"
        )
    };
    let text = format!("variable \"isr\" {{ default = 3 }}\n{}{}", topic("a", 3), topic("b", 5));
    let mended = fixed(&Folder::of(&[("main.tf", &text)]), true);
    assert_eq!(mended.text("main.tf"), text.replacen("var.isr", "\"2\"", 1));
}

#[test]
fn on_the_corpus_it_settles_and_adds_no_error() {
    let errors = |folder: &Folder| {
        folder.project.check(0).unwrap().diagnostics.iter().filter(|own| own.severity == Severity::Error).count()
    };
    for (path, folder) in super::property::corpus() {
        assert!(errors(&fixed(&folder, true)) <= errors(&folder), "{path}");
        let counts = |folder: &Folder| {
            Vec::from_iter(folder.topics().into_iter().map(|own| (own.name, own.partitions, own.replication_factor)))
        };
        assert_eq!(counts(&fixed(&folder, false)), counts(&folder), "{path}");
    }
}
