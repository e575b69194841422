use super::{Config, Origin, Pairs, virtual_cluster};
use crate::base::text::{Text, escaped};
use crate::syntax::tree::AnyScalar;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A topic as it is defined or listed. A count that is left out falls to the broker.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", from = "TopicInput")]
pub struct Topic {
    /// On `mapr`, the reference: `/sensors:bridge`.
    pub name: Rc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partitions: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replication_factor: Option<i64>,
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub config: Config,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub labels: Config,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub v_cluster: Option<Rc<str>>,
    /// Fields hidden by a template or a variable: `partitions`, `config`, `config.retention.ms` and so on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<Rc<str>>,
    /// The backing topic of a concentrated topic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical_topic: Option<Rc<str>>,
    /// Config keys given a null value, which Kafka refuses.
    #[serde(skip)]
    pub(crate) null_keys: Vec<Text>,
    #[serde(skip)]
    pub(crate) origin: Option<Rc<Origin>>,
}

impl Topic {
    pub fn named(name: &str) -> Self {
        // Spelled out, because `default()` would allocate a name only to drop it.
        Self {
            name: name.into(),
            partitions: None,
            replication_factor: None,
            config: Config::default(),
            labels: Config::default(),
            cluster: None,
            v_cluster: None,
            unknown: Vec::new(),
            physical_topic: None,
            null_keys: Vec::new(),
            origin: None,
        }
    }

    /// `None` for a request, which comes from no file.
    pub(crate) fn file(&self) -> Option<&Text> {
        self.origin.as_ref()?.file.as_ref()
    }

    /// Whether a template or a variable hides the field.
    pub(crate) fn hides(&self, field: &str) -> bool {
        !self.unknown.is_empty() && self.lists_as_unknown(field)
    }

    fn lists_as_unknown(&self, field: &str) -> bool {
        self.unknown.iter().any(|unknown| &**unknown == field)
    }

    pub(crate) fn hides_config(&self, key: &str) -> bool {
        !self.unknown.is_empty()
            && self.unknown.iter().any(|unknown| &**unknown == "config" || unknown.strip_prefix("config.") == Some(key))
    }
}

/// A topic as a program passes it. Every `Topic` is one.
#[derive(Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TopicInput {
    name: Rc<str>,
    #[serde(default)]
    partitions: Option<i64>,
    #[serde(default)]
    replication_factor: Option<i64>,
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string | number | bigint | boolean | null>"))]
    config: Pairs<Option<AnyScalar>>,
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    labels: Pairs<AnyScalar>,
    #[serde(default)]
    cluster: Option<Rc<str>>,
    #[serde(default)]
    v_cluster: Option<Rc<str>>,
    #[serde(default)]
    unknown: Vec<Rc<str>>,
    #[serde(default)]
    physical_topic: Option<Rc<str>>,
}

impl From<TopicInput> for Topic {
    fn from(input: TopicInput) -> Self {
        let (config, null_keys) = split_nulls(input.config);
        Self {
            name: input.name,
            partitions: input.partitions,
            replication_factor: input.replication_factor,
            config,
            labels: input.labels.into(),
            cluster: input.cluster,
            v_cluster: virtual_cluster(input.v_cluster),
            unknown: input.unknown,
            physical_topic: input.physical_topic,
            null_keys,
            origin: None,
        }
    }
}

fn split_nulls(pairs: Pairs<Option<AnyScalar>>) -> (Config, Vec<Text>) {
    let (mut config, mut null_keys) = (Vec::new(), Vec::new());
    for (key, value) in pairs.iter() {
        match value {
            Some(value) => config.push((key.clone(), value.0.clone())),
            None => null_keys.push(key.clone()),
        }
    }
    (config.into(), null_keys)
}

/// One atomic change to a topic's config. `append` and `subtract` are for keys that hold lists.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct ConfigChanges {
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string | number | bigint | boolean | null>"))]
    pub set: Pairs<Option<AnyScalar>>,
    pub delete: Vec<Rc<str>>,
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub append: Pairs<Option<AnyScalar>>,
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub subtract: Pairs<Option<AnyScalar>>,
}

/// The part of a definition that a finding is about.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Field {
    #[default]
    Whole,
    Name,
    Partitions,
    ReplicationFactor,
    ConfigKey(Text),
    ConfigValue(Text),
    Label(Text),
    /// One of a client's references to a topic.
    Reference(Text),
    /// A field of something other than a topic, by its name in a plan file.
    Other(&'static str),
}

impl Field {
    /// Of those that a rule reads, the one to point at: the first value. It is the name only if nothing else counts,
    /// because a name is also judged by itself.
    pub fn likeliest(read: Vec<Self>) -> Self {
        let is_name_alone = !read.is_empty() && read.iter().all(|field| *field == Self::Name);
        let first_value = read.into_iter().find(|field| !matches!(field, Self::Name | Self::Whole));
        first_value.unwrap_or(if is_name_alone { Self::Name } else { Self::Whole })
    }

    /// For a message.
    pub(crate) fn in_words(&self) -> String {
        match self {
            Self::ReplicationFactor => "replication factor".into(),
            Self::ConfigKey(key) | Self::ConfigValue(key) => escaped(key).to_string(),
            Self::Label(key) => format!("label {}", escaped(key)),
            other => other.path().unwrap_or_default(),
        }
    }

    /// As `Topic.unknown` and `Diagnostic.field` spell it.
    pub fn path(&self) -> Option<String> {
        Some(match self {
            Self::Whole | Self::Reference(_) => return None,
            Self::Name => "name".into(),
            Self::Partitions => "partitions".into(),
            Self::ReplicationFactor => "replicationFactor".into(),
            Self::ConfigKey(key) | Self::ConfigValue(key) => format!("config.{key}"),
            Self::Label(key) => format!("labels.{key}"),
            Self::Other(name) => (*name).into(),
        })
    }
}
