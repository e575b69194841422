//! topicctl's topic files.

use super::edit::fresh::Demand;
use super::edit::layout::{self, Editing, Layout, Setting, Words};
use super::format::{Declaration, Platform, Reader, Surroundings};
use super::nodes::{self, field};
use super::problems::{self, INVALID_FIELD};
use super::recognise::starts_a_line;
use super::tools::{Reaction, Tool};
use super::topic_fields::{Conversion, TopicFields};
use super::{Format, Output};
use crate::base::error::{Error, Result};
use crate::base::text::escaped;
use crate::model::finding::Finding;
use crate::model::target::Target;
use crate::syntax::tree::{Entry, Node, Value};

const COUNTS: [&str; 2] = ["partitions", "replicationFactor"];
const SPEC_FIELDS: [&str; 6] =
    ["partitions", "replicationFactor", "retentionMinutes", "settings", "placement", "migration"];

/// topicctl refuses any other key before it calls the broker.
#[rustfmt::skip]
const KEYS: [&str; 31] = [
    "cleanup.policy", "compression.type", "delete.retention.ms", "file.delete.delay.ms", "flush.messages", "flush.ms",
    "follower.replication.throttled.replicas", "index.interval.bytes", "leader.replication.throttled.replicas",
    "local.retention.bytes", "local.retention.ms", "max.compaction.lag.ms", "max.message.bytes",
    "message.format.version", "message.timestamp.after.max.ms", "message.timestamp.before.max.ms",
    "message.timestamp.difference.max.ms", "message.timestamp.type", "min.cleanable.dirty.ratio",
    "min.compaction.lag.ms", "min.insync.replicas", "preallocate", "remote.log.msk.disable.policy",
    "remote.storage.enable", "retention.bytes", "retention.ms", "segment.bytes", "segment.index.bytes",
    "segment.jitter.ms", "segment.ms", "unclean.leader.election.enable",
];

pub static FORMAT: Declaration = Declaration {
    readers: &[Reader::Document(read)],
    keywords: &["partitions", "replicationFactor", "retentionMinutes"],
    is_marked: |text| starts_a_line(text, "meta:") && starts_a_line(text, "spec:") && text.contains("partitions:"),
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Tree(&Layout {
        names: &[&["meta", "name"]],
        partitions: &["spec", "partitions"],
        replicas: &["spec", "replicationFactor"],
        config: &["spec", "settings"],
        labels: &["meta", "labels"],
        shared: &[&["meta", "cluster"], &["meta", "environment"], &["meta", "region"], &["spec", "placement"]],
        words: Words::Own(spell),
        ..layout::PLAIN
    }),
    tool: Tool {
        name: "topicctl",
        spares: Some("never deletes a topic on apply"),
        rename: Reaction::Unknown,
        shrink: Reaction::Refuses,
        grow: Reaction::Performs,
        replicas: Reaction::Refuses,
        config: Reaction::Performs,
    },
};

/// Answers whether the document is a topic. Cluster and ACL files have the same outline.
fn read(document: &Node, _: &Surroundings, output: &mut Output) -> bool {
    let (Some(meta), Some(spec)) = (document.get("meta"), document.get("spec")) else { return false };
    if !["partitions", "replicationFactor", "retentionMinutes"].iter().any(|word| spec.entry(word).is_some()) {
        return false;
    }
    let Some(name) = field(meta, &["name"]) else {
        output.findings.push(problems::missing("meta.name", meta));
        return true;
    };
    problems::check_spec(document, &SPEC_FIELDS, &mut output.findings);
    problems::require(&COUNTS, Some(spec), name, &mut output.findings);
    problems::refuse_broker_default(&COUNTS, spec, &mut output.findings);
    output.findings.extend(nodes::entries_at(spec, &["settings"]).iter().filter_map(unlisted_key));
    let fields = TopicFields::of(name, Some(spec), ["partitions", "replicationFactor", "settings"]);
    let config = nodes::overlay(fields.config.map(rounded).as_ref(), retention(spec, output).as_ref());
    let fields = TopicFields { config: config.as_ref(), labels: meta.get("labels"), ..fields };
    let conversion = Conversion::KUBERNETES;
    let mut definition = fields.read(Format::Topicctl, conversion, output);
    let cluster = meta.get("cluster");
    definition.cluster = cluster.filter(|node| !conversion.is_hidden(node)).and_then(Node::text).cloned();
    definition.is_tentative = cluster.is_some() && definition.cluster.is_none();
    // One cluster name recurs in each environment and region.
    let place = ["environment", "region"].map(|word| meta.text_at(&[word]).unwrap_or_default());
    definition.namespace = Some(place.join("/").into());
    output.definitions.push(definition);
    true
}

/// A key that no target has is the broker's to refuse, with better advice.
fn unlisted_key(entry: &Entry) -> Option<Finding> {
    let is_known = |target: &Target| target.key(&entry.key).is_some();
    (!KEYS.contains(&&*entry.key) && Target::ALL.iter().any(is_known)).then(|| {
        let finding = INVALID_FIELD.finding(format!("topicctl does not know {}, and refuses the file", entry.key));
        finding.at(entry.key_span).help("remove it, and set it by other means")
    })
}

/// topicctl sends a fraction with two decimals, so 0.001 arrives as zero.
fn rounded(settings: &Node) -> Node {
    let round = |entry: &Entry| match &entry.value.value {
        Value::Plain(text) if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() > 2) => {
            let fraction = crate::base::text::parse_float(text).filter(|number| number.fract() != 0.0);
            let value = fraction.map(|number| nodes::string(&format!("{number:.2}"), entry.value.span));
            Entry { value: value.unwrap_or_else(|| entry.value.clone()), ..entry.clone() }
        }
        _ => entry.clone(),
    };
    if settings.is_map() {
        nodes::map(settings.entries().iter().map(round).collect(), settings.span)
    } else {
        settings.clone()
    }
}

/// `retentionMinutes` as a config. Zero leaves it unset.
fn retention(spec: &Node, output: &mut Output) -> Option<Node> {
    let written = spec.entry("retentionMinutes")?;
    let minutes = spec.get("retentionMinutes").filter(|minutes| nodes::text(minutes) != "0")?;
    let Some(value) = nodes::milliseconds(minutes, 60_000).filter(|value| !nodes::text(value).starts_with('-')) else {
        let finding = problems::wrong_type("retentionMinutes", "a whole number from 0 up", minutes);
        output.findings.push(finding.help("for no limit, write retention.ms: -1 under settings"));
        return None;
    };
    if let Some(other) =
        spec.at(&["settings", "retention.ms"]).filter(|other| !other.is_unknown() && !value.is_unknown())
    {
        let finding = INVALID_FIELD.finding("topicctl refuses retentionMinutes together with retention.ms");
        output
            .findings
            .push(finding.at(written.key_span).related(other.span, "also set here").help("remove one of them"));
    }
    Some(nodes::map(vec![nodes::entry("retention.ms", written.key_span, value)], minutes.span))
}

fn spell(key: &str, value: Option<&str>, written_as: Option<&str>) -> Result<Setting> {
    match written_as {
        Some(word @ "retentionMinutes") => Setting::counting(word, value, 60_000, "minutes"),
        None if !KEYS.contains(&key) => Err(Error::new(format!("topicctl does not know {}", escaped(key)))),
        _ => Ok(Setting::new(key, value, Demand::Any)),
    }
}
