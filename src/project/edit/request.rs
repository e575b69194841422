//! What a caller asks to have changed.

use crate::base::error::{Error, Result};
use crate::base::text::{Text, alternatives, nearest, quoted};
use crate::formats::Item;
use crate::formats::edit::FieldChange;
use crate::model::{Acl, Client, ConcentrationRule, Field, Stream, Topic, virtual_cluster};
use crate::syntax::tree::{Node, Value};
use serde::Deserialize;

const TOPIC_FIELDS: [&str; 6] = ["name", "partitions", "replicationFactor", "config", "labels", "vCluster"];

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    Topic,
    Stream,
    ConcentrationRule,
    VirtualCluster,
    Acl,
    Client,
    Settings,
}

/// With `from` and `to`, a change; with only `to`, something new; with only `from`, a removal.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct EditRequest {
    pub(crate) kind: Subject,
    /// Which one: its `name` or `path` and any `vCluster`, or the whole of an ACL.
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "object"))]
    pub(crate) from: Option<Node>,
    /// Its fields as a plan file has them. Those that are left out stay, and a null removes one.
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "object | null"))]
    pub(crate) to: Option<Node>,
    /// The file that holds it, or that a new one goes into.
    #[serde(default)]
    pub(crate) file: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct EditOptions {
    /// Needed where the files describe several. `""` is the one without a name.
    pub cluster: Option<String>,
}

impl EditRequest {
    /// What is misuse, and no refusal.
    pub(crate) fn check(&self) -> Result<()> {
        if self.from.is_none() && self.to.is_none() {
            return Err(Error::new("a change needs from, to or both"));
        }
        if let Some(other) = self.from.iter().chain(&self.to).find(|own| !own.is_map()) {
            return Err(Error::new(format!("expected an object, found {}", other.describe())));
        }
        // `from` may be a whole topic, but a slip in what tells it from its namesakes would edit another.
        for key in self.from.iter().flat_map(Node::entries).map(|entry| &*entry.key) {
            if let Some(meant) = nearest(key, ["cluster", "vCluster"]).filter(|meant| *meant != key) {
                return Err(Error::new(format!("unknown key {}; did you mean {}?", quoted(key), quoted(meant))));
            }
        }
        match (&self.to, self.kind) {
            (Some(to), Subject::Topic) if self.from.is_none() && to.get("name").is_none() => {
                Err(Error::new("a new topic needs a name"))
            }
            (Some(to), Subject::Topic) => field_changes(to, &Topic::default()).map(drop),
            _ => Ok(()),
        }
    }
}

impl Subject {
    pub fn section(self) -> &'static str {
        match self {
            Self::Topic | Self::Settings => "topics",
            Self::Stream => "streams",
            Self::ConcentrationRule => "concentrationRules",
            Self::VirtualCluster => "virtualClusters",
            Self::Acl => "acls",
            Self::Client => "clients",
        }
    }

    /// What tells one from the others of its kind.
    pub fn identity(self, fields: &Node) -> Result<Identity> {
        if self == Self::Acl {
            return Ok(Identity::of_acl(fields.parse()?));
        }
        let key = if self == Self::Stream && fields.get("path").is_some() { "path" } else { "name" };
        let name = fields.text_at(&[key]).ok_or_else(|| Error::new(format!("{key} is missing")))?;
        Ok(Identity::new(self, name, fields.get("vCluster").and_then(Node::text)))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    section: &'static str,
    pub name: String,
    v_cluster: Option<Text>,
}

impl Identity {
    pub fn new(subject: Subject, name: &str, v_cluster: Option<&Text>) -> Self {
        Self { section: subject.section(), name: name.into(), v_cluster: virtual_cluster(v_cluster.cloned()) }
    }

    fn of_acl(acl: Acl) -> Self {
        let Acl { principal, topic, operation, pattern_type, permission, v_cluster } = acl;
        let name = format!("{permission:?} {principal} {operation:?} {pattern_type:?} {topic}");
        Self::new(Subject::Acl, &name, v_cluster.as_ref())
    }

    pub fn of(item: &Item) -> Option<Self> {
        Some(match item {
            Item::Topic(Topic { name, v_cluster, .. }) => Self::new(Subject::Topic, name, v_cluster.as_ref()),
            Item::Stream(Stream { path, .. }) => Self::new(Subject::Stream, path, None),
            Item::ConcentrationRule(rule) => {
                let ConcentrationRule { name, v_cluster, .. } = &**rule;
                Self::new(Subject::ConcentrationRule, name, v_cluster.as_ref())
            }
            Item::VirtualCluster { name, .. } => Self::new(Subject::VirtualCluster, name, None),
            Item::Acl(acl) => Self::of_acl(acl.clone()),
            Item::Client(client) => {
                let Client { name, v_cluster, .. } = &**client;
                Self::new(Subject::Client, name, v_cluster.as_ref())
            }
            _ => return None,
        })
    }
}

/// Each field that `to` speaks of. A null for a whole map removes all that `topic` has in it.
pub fn field_changes(to: &Node, topic: &Topic) -> Result<Vec<FieldChange>> {
    let scalar = |key: &str, node: &Node| match &node.value {
        Value::Null => Ok(None),
        _ => node
            .text()
            .cloned()
            .map(Some)
            .ok_or_else(|| Error::new(format!("{key} must be a string, a number or null"))),
    };
    let mut changes = Vec::new();
    for entry in to.entries() {
        let (key, node) = (&*entry.key, &entry.value);
        let (pairs, field): (_, fn(Text) -> Field) = match key {
            "config" => (&topic.config, Field::ConfigValue),
            "labels" => (&topic.labels, Field::Label),
            _ => {
                let (field, value) = match (key, scalar(key, node)?) {
                    ("name", Some(name)) => (Field::Name, Some(name)),
                    ("vCluster", name) => (Field::Other("vCluster"), virtual_cluster(name)),
                    ("partitions", count) => (Field::Partitions, whole(key, count)?),
                    ("replicationFactor", count) => (Field::ReplicationFactor, whole(key, count)?),
                    ("name", None) => return Err(Error::new("a topic cannot lose its name")),
                    _ => {
                        return Err(Error::new(format!(
                            "a topic has no field {}; expected {}",
                            quoted(key),
                            alternatives(&TOPIC_FIELDS)
                        )));
                    }
                };
                changes.push((field, value));
                continue;
            }
        };
        match &node.value {
            Value::Null => changes.extend(pairs.iter().map(|(own, _)| (field(own.clone()), None))),
            Value::Map(entries) => {
                for own in entries.iter() {
                    changes.push((field(own.key.clone()), scalar(&own.key, &own.value)?));
                }
            }
            _ => return Err(Error::new(format!("{key} must be an object or null"))),
        }
    }
    Ok(changes)
}

fn whole(key: &str, count: Option<Text>) -> Result<Option<Text>> {
    let parse = |text: Text| {
        text.trim()
            .parse::<i32>()
            .map_err(|_| Error::new(format!("{key} must be a whole number, but is {}", quoted(&text))))
    };
    Ok(count.map(parse).transpose()?.map(|count| count.to_string().into()))
}
