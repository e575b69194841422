//! `provisioning.topics` in the values of Bitnami's Kafka chart, whose job runs `kafka-topics --create` for each.

mod search;

use super::edit::fresh::Demand;
use super::edit::layout::{self, Editing, Layout, Words};
use super::format::{Declaration, Platform, Reader, Surroundings};
use super::nodes::{self, field};
use super::problems::{self, IGNORED_FIELD, UNREAD_CREATION};
use super::tools::{Reaction, Tool};
use super::topic_fields::{Conversion, TopicFields};
use super::{Format, Output};
use crate::base::source::{Span, path};
use crate::base::text::{Text, escaped};
use crate::model::finding::rules;
use crate::syntax::tree::scalar::{Dialect, Scalar, resolve};
use crate::syntax::tree::{Node, Value};
use search::{SECTION, Values};

rules! {
    EXPONENT = "helm-number-becomes-exponent", Risk, Warning,
        "Helm prints a bare number of a million or more with an exponent, which Kafka refuses.",
        "Helm reads the numbers of a values file as floating point, so Bitnami's chart passes 8000000 on as `8e+06`. \
         Its job does not stop at the refusal, and reports success without the topic. Put the number in quotes.";
}

const BASE_FILE: &str = "values.yaml";
const TOPIC_FIELDS: [&str; 4] = ["name", "partitions", "replicationFactor", "config"];
/// What the chart's own values give for both counts.
const DEFAULT_COUNT: u8 = 1;
/// From here on, Go prints a float with an exponent.
const MILLION: f64 = 1e6;
const CONVERSION: Conversion = Conversion { takes_quoted_counts: true, joins_lists: false, ..Conversion::KUBERNETES };

pub static FORMAT: Declaration = Declaration {
    readers: &[Reader::Document(read), Reader::Resource(read)],
    keywords: &[SECTION],
    is_marked: search::is_marked,
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Tree(&Layout { words: Words::Kafka(Demand::String), ..layout::PLAIN }),
    tool: Tool {
        name: "Bitnami's chart",
        spares: Some("leaves the topic in place"),
        rename: Reaction::Unknown,
        shrink: Reaction::Ignores,
        grow: Reaction::Ignores,
        replicas: Reaction::Ignores,
        config: Reaction::Ignores,
    },
};

pub fn read(document: &Node, around: &Surroundings, output: &mut Output) -> bool {
    if !around.mentions(SECTION) {
        return false;
    }
    let findings = output.findings.len();
    let found = search::find(document, &around.source.text, output);
    let is_noted = output.findings.len() > findings;
    found.iter().filter(|values| read_values(values, around, output)).count() > 0 || is_noted
}

/// Answers whether they have a list of topics, even one that is switched off.
fn read_values(own: &Values, around: &Surroundings, output: &mut Output) -> bool {
    let Some(section) = own.node.entry(SECTION) else { return false };
    let merged = base(own, around).map_or(own.node.clone(), |base| own.node.over(&base, 2));
    let setting = |key| field(&merged, &[SECTION, key]);
    let Some(topics) = merged.at(&[SECTION, "topics"]) else { return false };
    let bears_on_topics =
        ["topics", "enabled", "numPartitions", "replicationFactor"].iter().any(|key| section.value.get(key).is_some());
    if !bears_on_topics || (topics.items().is_empty() && !CONVERSION.is_hidden(topics)) {
        return false;
    }
    // A subchart has a switch of its own, by convention.
    let switches = [setting("enabled"), if own.path.is_empty() { None } else { merged.get("enabled") }];
    if switches.into_iter().flatten().any(is_empty) {
        return true;
    }
    if CONVERSION.is_hidden(topics) {
        output.findings.push(problems::hidden("provisioning.topics", topics));
        return true;
    }
    if !topics.items().iter().any(|topic| CONVERSION.is_hidden(topic) || field(topic, &["name"]).is_some()) {
        let finding =
            UNREAD_CREATION.finding("these topics are not in the form of Bitnami's chart, so they were not checked");
        output.findings.push(finding.at(topics.span).help("give each as a map with a name"));
        return true;
    }
    let release = Release {
        name: format!("{}#{}", around.source.project_path, own.path.join(".")).into(),
        counts: [setting("numPartitions"), setting("replicationFactor")],
        switch: setting("enabled"),
        anchor: section.key_span,
    };
    for topic in topics.items() {
        if output.is_past_limits() {
            break;
        }
        release.read_topic(topic, output);
    }
    true
}

/// The same values in the `values.yaml` that a file such as `values-prod.yaml` is laid over.
fn base(own: &Values, around: &Surroundings) -> Option<Node> {
    let (file, name) = (own.node.span.file, path::file_name(&around.source.project_path));
    if name == BASE_FILE || !name.contains("values") {
        return None;
    }
    around.neighbours.want_around(file, &[BASE_FILE]);
    let documents = around.neighbours.documents(around.neighbours.find(around.neighbours.folder(file), BASE_FILE)?);
    own.path.iter().try_fold(documents.first()?, |node, key| node.get(key)).cloned()
}

/// What a Go template takes for false, and `default` replaces.
fn is_empty(node: &Node) -> bool {
    match &node.value {
        Value::Plain(text) => matches!(resolve(text, Dialect::Yaml11), Scalar::Bool(false) | Scalar::Integer(0)),
        Value::Quoted(text) => text.is_empty(),
        _ => false,
    }
}

struct Release<'a> {
    /// Each file is installed apart or takes another's place, so the topics of two never meet.
    name: Text,
    /// The partitions and replicas of a topic that gives none.
    counts: [Option<&'a Node>; 2],
    switch: Option<&'a Node>,
    /// Stands for the topics that the file inherits.
    anchor: Span,
}

impl Release<'_> {
    fn read_topic(&self, topic: &Node, output: &mut Output) {
        if CONVERSION.is_hidden(topic) {
            return output.findings.push(problems::hidden("part of the list", topic));
        }
        let Some(name) = field(topic, &["name"]) else { return output.findings.push(problems::missing("name", topic)) };
        // Values that do not switch the job on are laid over others, which may hold the counts too.
        let default = self.switch.map(|_| nodes::plain(DEFAULT_COUNT, name.span));
        let count = |key, shared| field(topic, &[key]).filter(|own| !is_empty(own)).or(shared).or(default.as_ref());
        let [partitions, replicas] = self.counts;
        let fields = TopicFields {
            name,
            partitions: count("partitions", partitions),
            replication_factor: count("replicationFactor", replicas),
            config: field(topic, &["config"]),
            labels: None,
        };
        let mut definition = fields.read(Format::Bitnami, CONVERSION, output);
        let first_finding = output.findings.len();
        output.findings.extend(problems::unknown_fields(&IGNORED_FIELD, topic, &TOPIC_FIELDS));
        check_numbers(topic, output);
        for finding in output.findings.iter_mut().skip(first_finding) {
            finding.topic = definition.named_topic().map(|topic| topic.name.clone());
        }
        if definition.span.file != self.anchor.file {
            definition.span = self.anchor;
        }
        definition.namespace = Some(self.name.clone());
        definition.is_tentative = self.switch.is_some_and(|own| CONVERSION.is_hidden(own));
        output.definitions.push(definition);
    }
}

fn check_numbers(topic: &Node, output: &mut Output) {
    for entry in nodes::entries_at(topic, &["config"]) {
        let (Value::Plain(written), Some(text)) = (&entry.value.value, CONVERSION.text(&entry.value)) else { continue };
        let is_large = text.parse::<f64>().is_ok_and(|number| number.abs() >= MILLION);
        if is_large && resolve(written, Dialect::Yaml11) != Scalar::Text {
            let message = format!(
                "Helm prints {} with an exponent, which Kafka refuses, so the topic is not created",
                escaped(&entry.key)
            );
            let finding = EXPONENT.finding(message).at(entry.value.span).help(format!("write \"{text}\""));
            output.findings.push(finding.respelling(entry.value.span, format!("\"{text}\"")).safely());
        }
    }
}
