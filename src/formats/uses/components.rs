//! Finds the settings of a connector, a worker, a mirror, a registry or an application, and hands them to its reader.

use super::connect::{connector, mirror, strimzi, worker};
use super::properties::{Dialect, Origin, Properties, Property, Section, flatten, narrowed};
use super::user::{Purpose, Reference, Route, UseKind, UseRole, User, WorkerDeployment};
use super::{applications, java_properties};
use crate::base::source::{Span, path};
use crate::base::text::{Text, holds};
use crate::formats::{kubernetes, lenient, nodes};
use crate::syntax::tree::{Node, Value};
use memchr::memmem;

pub const CLASS: &str = "connector.class";
const CONFLUENT_GROUP: &str = "platform.confluent.io";
/// How far a connector's braces may be from its class, in a script.
const CONNECTOR_BYTES: usize = 1 << 14;

#[derive(Default)]
pub struct Reading {
    pub users: Vec<User>,
    /// The keys that were read, with their values.
    pub consulted: Vec<Property>,
}

impl Reading {
    fn of(all: Vec<Property>, dialect: Dialect, origin: Origin, read: impl FnOnce(&Section) -> Vec<User>) -> Self {
        let properties = Properties::new(all, dialect, origin);
        let users = read(&properties.top());
        Self { users, consulted: properties.into_consulted() }
    }
}

/// Whether a text may hold a component's settings, and so its passwords.
pub fn mentions_component(text: &str) -> bool {
    const WORDS: [&str; 10] = [
        CLASS,
        "KafkaConnect",
        "KafkaMirrorMaker2",
        "storage.topic",
        "STORAGE_TOPIC",
        "kafkastore.",
        "KAFKASTORE_",
        "mp.messaging",
        "smallrye-kafka",
        "bootstrap.servers",
    ];
    WORDS.iter().any(|word| holds(text, word))
        || (holds(text, CONFLUENT_GROUP) && holds(text, "kind: Connector"))
        || (holds(text, "quarkus") && holds(text, "kafka-streams"))
        || (holds(text, "spring") && (holds(text, "kafka") || holds(text, "destination")))
        || (holds(text, "messaging:") && (holds(text, "incoming:") || holds(text, "outgoing:")))
}

/// What to call a component that has no name: its file's.
pub fn file_stem(file_path: &str) -> Text {
    let name = path::file_name(file_path);
    name.split('.').find(|part| !part.is_empty()).unwrap_or(name).into()
}

pub fn of_properties(origin: Origin) -> Reading {
    let all = java_properties::parse(origin.file, origin.text);
    if all.iter().any(|property| applications::is_own_key(&property.key)) {
        return Reading::of(applications::settled(all, origin.text), Dialect::Application, origin, applications::read);
    }
    Reading::of(all, Dialect::Kafka, origin, |config| {
        if config.has(CLASS) {
            read_connector(config)
        } else if config.has("clusters") {
            mirror::of_properties(config)
        } else {
            read_service(config, file_stem(origin.path), WorkerDeployment::File)
        }
    })
}

/// `None` if the document is no component's.
pub fn of_document(document: &Node, origin: Origin) -> Option<Reading> {
    if kubernetes::is(document, CONFLUENT_GROUP, "Connector") {
        return Some(Reading::of(flatten(document), Dialect::Kafka, origin, strimzi::read_confluent_connector));
    }
    if let Some(kind) = document.text_at(&["kind"]) {
        let read = strimzi::reader(kind)?;
        return is_strimzi(document).then(|| Reading::of(flatten(document), Dialect::Kafka, origin, read));
    }
    if is_connector(document) {
        Some(Reading::of(flatten(document), Dialect::Kafka, origin, read_connector))
    } else if document.entries().iter().any(|entry| applications::is_own_key(&entry.key)) {
        Some(Reading::of(flatten(document), Dialect::Application, origin, applications::read))
    } else {
        of_compose(document, origin)
    }
}

/// A chart may take the version from a helper, and these kinds are nobody else's.
pub fn is_strimzi(resource: &Node) -> bool {
    [crate::formats::strimzi::GROUP, crate::formats::strimzi::IBM_GROUP].contains(&kubernetes::group(resource))
        || resource.get("apiVersion").is_some_and(Node::is_unknown)
}

fn is_connector(document: &Node) -> bool {
    document.get(CLASS).or_else(|| document.at(&["config", CLASS])).is_some()
}

/// As Connect's REST API takes it: a name with a `config`, or the config alone.
fn read_connector(top: &Section) -> Vec<User> {
    let config = if top.has(CLASS) { top.clone() } else { top.within("config.") };
    // Debezium's embedded engine takes the same keys, and writes to no broker.
    if config.has("offset.storage") {
        return Vec::new();
    }
    let Some(class) = config.get(CLASS) else { return Vec::new() };
    let name =
        top.text("name").or_else(|| config.text("name")).unwrap_or_else(|| file_stem(top.properties.origin.path));
    connector::read(User::new(name, UseKind::Connector, class.span, Route::Unknown), Some(&class), &config)
}

/// A Connect worker or a schema registry.
fn read_service(config: &Section, name: Text, deployment: WorkerDeployment) -> Vec<User> {
    if let Some(first) = config.get("config.storage.topic") {
        let user = User::new(name, UseKind::Worker, first.span, config.route(&["bootstrap.servers"]));
        return vec![worker::read(user, config, None, deployment)];
    }
    let Some(first) = config.first(&["kafkastore.topic", "kafkastore.bootstrap.servers"]) else { return Vec::new() };
    let mut user = User::new(name, UseKind::Registry, first.span, config.route(&["kafkastore.bootstrap.servers"]));
    if let Some(topic) = config.get("kafkastore.topic") {
        user.add(&topic, UseRole::Stores, Purpose::Schemas);
    } else {
        let default = Reference::new("_schemas", UseRole::Stores, Span { end: first.span.start, ..first.span });
        user.references.push(Reference { purpose: Purpose::Schemas, ..default }.derived_from("the default"));
    }
    vec![user]
}

/// The images of Confluent and Debezium take their properties from variables.
fn of_compose(document: &Node, origin: Origin) -> Option<Reading> {
    let mut whole = Reading::default();
    for service in nodes::entries_at(document, &["services"]) {
        let all = service.value.get("environment").map(|own| variables(own, origin.text)).unwrap_or_default();
        // Each image has defaults of its own.
        let own = Reading::of(all, Dialect::Script, Origin { is_partial: true, ..origin }, |config| {
            read_service(config, service.key.clone(), WorkerDeployment::Service)
        });
        whole.users.extend(own.users);
        whole.consulted.extend(own.consulted);
    }
    whole.consulted.sort_by_key(|own| own.span);
    (!whole.users.is_empty()).then_some(whole)
}

fn variables(environment: &Node, source: &str) -> Vec<Property> {
    let property = |name: &str, text: Option<Text>, span| {
        let name = ["CONNECT_", "SCHEMA_REGISTRY_"].iter().find_map(|image| name.strip_prefix(image)).unwrap_or(name);
        Property { key: name.to_ascii_lowercase().replace('_', "."), text, span }
    };
    let pairs = environment.entries().iter().map(|own| property(&own.key, own.value.text().cloned(), own.value.span));
    let assignments = environment.items().iter().filter_map(|item| {
        let (name, value) = item.text()?.split_once('=')?;
        Some(property(name, Some(value.into()), narrowed(item.span, value, source)))
    });
    pairs.chain(assignments).collect()
}

/// The connectors that a script holds as JSON, in a here-document or in single quotes, each with its tree.
pub fn of_script(origin: Origin) -> Vec<(Node, Reading)> {
    let (mut found, mut done) = (Vec::new(), 0);
    for at in memmem::find_iter(origin.text.as_bytes(), "\"connector.class\"") {
        let from = origin.text.ceil_char_boundary(done.max(at.saturating_sub(CONNECTOR_BYTES)));
        let line = origin.text.get(from..at).and_then(|before| before.rsplit('\n').next());
        if line.is_none_or(|line| line.trim_start().starts_with('#')) {
            continue;
        }
        let Some(document) = connector_around(origin, from, at) else {
            done = at;
            let span = Span::new(origin.file, at..at);
            let user = User::new(file_stem(origin.path), UseKind::Connector, span, Route::Unknown);
            let users = vec![User { hidden: vec![span], ..user }];
            found.push((Node::new(Value::Null, span), Reading { users, consulted: Vec::new() }));
            continue;
        };
        done = document.span.range().end;
        let reading = Reading::of(flatten(&document), Dialect::Script, origin, read_connector);
        found.push((document, reading));
    }
    found
}

/// The object that has the key at this offset, or the one that has that object for its `config`.
fn connector_around(origin: Origin, from: usize, at: usize) -> Option<Node> {
    const MOST_BRACES: usize = 16;
    let object_at = |(start, _): (usize, &str)| {
        let start = from + start;
        // The shell takes the backslash off, which would move every place after it.
        let text = origin.text.get(start..origin.text.floor_char_boundary(at + CONNECTOR_BYTES))?.replace("\\$", "_$");
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<serde::de::IgnoredAny>();
        values.next()?.ok()?;
        let length = values.byte_offset();
        let object = lenient::parse_one(text.get(..length)?).ok()?;
        let whole = Span::new(origin.file, start..start + length);
        let placed = nodes::relocated(&object, &|span| whole.part(span.range()));
        (whole.range().contains(&at) && is_connector(&placed)).then_some(Node { span: whole, ..placed })
    };
    origin.text.get(from..at)?.rmatch_indices('{').take(MOST_BRACES).filter_map(object_at).take(2).last()
}
