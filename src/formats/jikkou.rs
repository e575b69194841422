//! Jikkou's `KafkaTopic` and `KafkaTopicList`, with the ConfigMaps that they refer to and the policies that judge them.

use super::edit::layout::{self, Editing, Layout};
use super::format::{Declaration, Platform, Reader, Surroundings};
use super::neighbours::Neighbours;
use super::nodes::{self, field};
use super::problems::{self, INVALID_FIELD};
use super::recognise::has_kind;
use super::tools::{Reaction, Tool};
use super::topic_fields::{Conversion, TopicFields};
use super::{Definition, Format, Item, Output, conduktor, config_maps, kubernetes};
use crate::base::text::quoted;
use crate::model::settings::policy::jikkou;
use crate::syntax::cel::Datum;
use crate::syntax::tree::{Entry, Node, Value};

const GROUP: &str = "kafka.jikkou.io";
/// How many names a misspelt reference is compared with.
const MOST_GUESSES: usize = 100;

/// Jackson reads YAML 1.1 numbers, and takes `"3"` for one.
const CONVERSION: Conversion = Conversion { takes_quoted_counts: true, sends_nulls: false, ..Conversion::KUBERNETES };

pub static FORMAT: Declaration = Declaration {
    readers: &[Reader::Resource(read)],
    keywords: &["Topic", "jikkou.io"],
    is_marked: |text| has_kind(text, &["KafkaTopic", "KafkaTopicList", jikkou::KIND]),
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Tree(&Layout { config: &["spec", "configs"], is_resource: false, ..layout::RESOURCE }),
    tool: Tool {
        name: "Jikkou",
        spares: Some("deletes it only with delete-orphans, or if it is annotated jikkou.io/delete"),
        rename: Reaction::Unknown,
        shrink: Reaction::Refuses,
        grow: Reaction::Performs,
        replicas: Reaction::Ignores,
        config: Reaction::Performs,
    },
};

fn read(resource: &Node, around: &Surroundings, output: &mut Output) -> bool {
    match (kubernetes::group(resource), resource.text_at(&["kind"])) {
        (GROUP, Some("KafkaTopic")) => read_topic(resource, None, around.neighbours, output),
        (GROUP, Some("KafkaTopicList")) => read_list(resource, around.neighbours, output),
        (config_maps::GROUP, Some("ConfigMap")) => {}
        (config_maps::GROUP, Some(jikkou::KIND)) => conduktor::read_governance(resource, Format::Jikkou, output),
        _ => return false,
    }
    true
}

fn read_list(resource: &Node, neighbours: &Neighbours, output: &mut Output) {
    // The first releases had the list under `spec.topics`.
    let items = field(resource, &["items"]).or(resource.at(&["spec", "topics"]));
    for item in problems::list("items", items, &mut output.findings) {
        read_topic(item, resource.at(&["metadata", "labels"]), neighbours, output);
    }
}

fn read_topic(item: &Node, shared_labels: Option<&Node>, neighbours: &Neighbours, output: &mut Output) {
    let annotation = |name| item.text_at(&["metadata", "annotations", name]) == Some("true");
    let Some(name) = field(item, &["metadata", "name"]) else {
        return output.findings.push(problems::missing("metadata.name", item));
    };
    if annotation("jikkou.io/delete") {
        let mut definition = TopicFields::of(name, None, [""; 3]).read(Format::Jikkou, CONVERSION, output);
        if !annotation("jikkou.io/ignore")
            && let Some(topic) = definition.named_topic()
        {
            (definition.item, definition.resource) = (Item::Deletion(topic.clone()), item.shared_entries());
            output.definitions.push(definition);
        }
        return;
    }
    problems::check_spec(item, &["partitions", "replicas", "configs", "configMapRefs"], &mut output.findings);
    let fields = TopicFields::of(name, field(item, &["spec"]), ["partitions", "replicas", "configs"]);
    let mut config = fields.config.map(flattened);
    for reference in problems::list("configMapRefs", item.at(&["spec", "configMapRefs"]), &mut output.findings) {
        // A ConfigMap wins over the topic's own values.
        config = match config_map(reference, neighbours, output) {
            Some(data) if data.is_unknown() => nodes::overlay(Some(&data), config.as_ref()),
            data => nodes::overlay(config.as_ref(), data.as_ref()),
        };
    }
    let labels = nodes::overlay(shared_labels, field(item, &["metadata", "labels"]));
    let fields = TopicFields { config: config.as_ref(), labels: labels.as_ref(), ..fields };
    let mut definition = fields.read(Format::Jikkou, CONVERSION, output);
    definition.is_tentative = annotation("jikkou.io/ignore");
    if !definition.is_tentative {
        definition.resource = item.shared_entries();
    }
    output.definitions.push(definition);
}

/// The KafkaTopic that a policy sees, if Jikkou has one here. As `V1KafkaTopic`, with its ConfigMaps applied.
pub fn as_resource(definition: &Definition) -> Option<Datum> {
    let (topic, metadata) = (definition.topic()?, metadata(definition)?);
    let count =
        |field, count: Option<i64>| if topic.hides(field) { Some(Datum::Hidden) } else { count.map(Datum::Int) };
    let configs =
        definition.config.clone().map(|entries| CONVERSION.datum(&Node::new(Value::Map(entries), definition.span)));
    let spec = [
        ("partitions", count("partitions", topic.partitions.or(Some(-1)))),
        ("replicas", count("replicationFactor", topic.replication_factor)),
        ("configs", configs.or(topic.hides("config").then_some(Datum::Hidden))),
        ("configMapRefs", Some(Datum::Hidden)),
    ];
    let spec = spec.into_iter().filter_map(|(key, value)| Some((key.into(), value?)));
    let version = definition.written_at(&["apiVersion"]).map_or(Datum::Hidden, |own| CONVERSION.datum(&own));
    let kind = Datum::text("KafkaTopic");
    Some(Datum::record([
        ("apiVersion", version),
        ("kind", kind),
        ("metadata", metadata),
        ("spec", Datum::Map(spec.collect())),
    ]))
}

/// The KafkaTopicChange of an operation. Its list of `changes` holds what only the running cluster can tell.
pub fn as_change(definition: &Definition, operation: &str) -> Option<Datum> {
    let spec = Datum::PartialMap(vec![("op".into(), Datum::text(operation))]);
    let fields = [("kind", Datum::text("KafkaTopicChange")), ("metadata", metadata(definition)?), ("spec", spec)];
    Some(Datum::PartialMap(fields.into_iter().map(|(key, value)| (key.into(), value)).collect()))
}

fn metadata(definition: &Definition) -> Option<Datum> {
    if definition.format != Format::Jikkou {
        return None;
    }
    let name = definition.written_at(&["metadata", "name"])?;
    let name = match name.text() {
        Some(text) if !CONVERSION.is_hidden(&name) => Datum::Text(text.clone()),
        _ => Datum::Hidden,
    };
    // Those of the definition include its list's.
    let labels = definition.labels.clone().map(|entries| Node::new(Value::Map(entries), definition.span));
    let labels = labels.or_else(|| definition.written_at(&["metadata", "labels"]));
    let annotations = definition.written_at(&["metadata", "annotations"]);
    let [labels, annotations] = [labels, annotations].map(|map| CONVERSION.datum(&map.unwrap_or_default()));
    Some(Datum::record([("name", name), ("labels", labels), ("annotations", annotations)]))
}

/// Jikkou joins nested keys with dots, and numbers the items of a list: `cleanup.policy[1]`.
fn flattened(config: &Node) -> Node {
    fn flatten(entry: Entry, flat: &mut Vec<Entry>) {
        match &entry.value.value {
            Value::Map(inner) => {
                for own in inner.iter() {
                    let is_hidden = &*own.key == nodes::HIDDEN_KEY;
                    let key = if is_hidden { own.key.clone() } else { format!("{}.{}", entry.key, own.key).into() };
                    flatten(Entry { key, ..own.clone() }, flat);
                }
            }
            Value::List(items) => flat.extend(
                (1..)
                    .zip(items.iter())
                    .map(|(number, item)| nodes::entry(&format!("{}[{number}]", entry.key), item.span, item.clone())),
            ),
            _ => flat.push(entry),
        }
    }
    if !config.is_map() {
        return config.clone();
    }
    let mut flat = Vec::new();
    for entry in config.entries() {
        flatten(entry.clone(), &mut flat);
    }
    nodes::map(flat, config.span)
}

fn config_map(reference: &Node, neighbours: &Neighbours, output: &mut Output) -> Option<Node> {
    let Some(name) = reference.text() else { return Some(nodes::unknown("a template", reference.span)) };
    neighbours.want_around(reference.span.file, &super::recognise::YAML_FILES);
    let (maps, file) = (neighbours.config_maps(), reference.span.file);
    if let Some(map) = maps.nearest(name, file, neighbours.folder(file)) {
        return field(map, &["data"]).or(map.at(&["spec", "configs"])).map(flattened);
    }
    // With no ConfigMap in sight, it is likelier that its file was not given.
    if maps.names().len() == 0 || maps.has_nameless {
        return Some(nodes::unknown(
            &format!("the ConfigMap {}, which is not in these files", quoted(name)),
            reference.span,
        ));
    }
    let finding = INVALID_FIELD.finding(format!("there is no ConfigMap {}", quoted(name))).at(reference.span);
    output.findings.push(match crate::base::text::nearest(name, maps.names().take(MOST_GUESSES)) {
        Some(meant) => finding.help(format!("did you mean {}?", quoted(meant))),
        None => finding.help("define it, or check its file along with this one"),
    });
    None
}
