//! What `topic`, `before` and `use` are in a house rule. Only the values that a rule reads are built.

use crate::base::text::{Text, pattern, units::Unit};
use crate::model::Topic;
use crate::model::context::Effective;
use crate::model::settings::policy::vocabulary::TOPIC_FIELDS;
use crate::model::settings::policy::{Policy, UseFacts};
use crate::model::target::{Target, Value};
use crate::rules::counts;
use crate::syntax::cel::{Datum, Lookup, Missing, Question};
use crate::syntax::tree::scalar::{Dialect, Scalar, resolve};

#[derive(Clone, Copy)]
pub enum Version<'a> {
    Absent,
    Hidden,
    Known(&'a Effective<'a>),
}

#[derive(Clone, Copy)]
pub struct Variables<'a> {
    pub topic: Version<'a>,
    pub before: Version<'a>,
    /// In a rule that is `on: use`.
    pub used: Option<&'a Datum>,
}

impl Variables<'_> {
    pub fn at(&self, path: &[Text], question: Question) -> Lookup {
        let version = match path.first().map(|name| &**name) {
            Some("use") => return self.used.unwrap_or(&Datum::Null).at(path, 1),
            Some("before") => self.before,
            _ => self.topic,
        };
        match version {
            Version::Absent => Datum::Null.at(path, 1),
            Version::Hidden => Ok(Datum::Hidden),
            Version::Known(_) if path.len() == 1 && question != Question::Value => Ok(Datum::record([])),
            Version::Known(config) => in_topic(config, path),
        }
    }
}

pub fn use_datum(facts: &UseFacts, policy: &Policy) -> Datum {
    let known = |text: &Option<Text>| text.clone().map_or(Datum::Hidden, Datum::Text);
    let owner = facts.topic.as_ref().map(|topic| match facts.matching.as_deref() {
        Some("pattern") => policy.owner(&pattern::literal_start(topic)),
        _ => policy.owner(topic),
    });
    let word = |operation| Datum::text(serde_json::json!(operation).as_str().unwrap_or_default());
    Datum::record([
        ("topic", known(&facts.topic)),
        ("match", known(&facts.matching)),
        ("user", known(&facts.user)),
        ("kind", known(&facts.kind)),
        ("role", known(&facts.role)),
        (
            "operations",
            facts.operations.as_ref().map_or(Datum::Hidden, |own| Datum::List(own.iter().map(word).collect())),
        ),
        ("cluster", Datum::text_or_null(facts.cluster.as_ref())),
        ("file", known(&facts.file)),
        ("owner", owner.map_or(Datum::Hidden, |owner| Datum::text_or_null(owner.map(|owner| &owner.name)))),
    ])
}

fn in_topic(config: &Effective, path: &[Text]) -> Lookup {
    let Some(name) = path.get(1) else {
        let fields = TOPIC_FIELDS.iter().filter_map(|name| Some(((*name).into(), field(config, name)?)));
        return Ok(Datum::Map(fields.collect()));
    };
    let (value, taken) = match (&**name, path.get(2)) {
        ("config", Some(key)) => (config_value(config, key), 2),
        ("overrides", Some(key)) => (override_value(config, key), 2),
        _ => (field(config, name), 1),
    };
    value.ok_or(Missing::NoSuchKey(taken))?.at(path, taken + 1)
}

fn field(config: &Effective, name: &str) -> Option<Datum> {
    let Effective { context, topic, .. } = *config;
    let count = |count: Option<i64>| count.map_or(Datum::Hidden, Datum::Int);
    Some(match name {
        "name" | "owner" if topic.hides("name") => Datum::Hidden,
        "name" => Datum::Text(topic.name.clone()),
        "owner" => Datum::text_or_null(context.settings.policy.owner(&topic.name).map(|owner| &owner.name)),
        "partitions" => count(counts::partitions(context, topic)),
        "replicationFactor" if context.target == Target::Mapr => count(None),
        "replicationFactor" => count(counts::replicas(context, topic)),
        "cluster" => Datum::text_or_null(context.cluster_names_for(topic).first()),
        "uses" => topic.origin.as_ref().and_then(|origin| origin.uses.clone()).unwrap_or(Datum::Hidden),
        "file" => topic.file().cloned().map_or(Datum::Hidden, Datum::Text),
        "labels" => {
            written_map(topic, "labels", topic.labels.iter().map(|(key, text)| (key, Datum::Text(text.clone()))))
        }
        "overrides" => {
            let keys = topic.config.iter().map(|(key, _)| key);
            written_map(topic, "config", keys.filter_map(|key| Some((key, config_value(config, key)?))))
        }
        "config" => {
            let keys = config.all().into_iter().map(|own| own.key).collect::<Vec<_>>();
            written_map(topic, "config", keys.iter().filter_map(|key| Some((key, config_value(config, key)?))))
        }
        _ => return None,
    })
}

/// The topic's `config` or `labels`: these entries, and those that a template hides.
pub fn written_map<'a>(topic: &Topic, section: &str, known: impl Iterator<Item = (&'a Text, Datum)>) -> Datum {
    let hidden = topic.unknown.iter().filter_map(|field| field.strip_prefix(section)?.strip_prefix('.'));
    let entries = known.map(|(key, value)| (key.clone(), value)).chain(hidden.map(|key| (key.into(), Datum::Hidden)));
    Datum::map(entries.collect(), topic.hides(section))
}

fn override_value(config: &Effective, key: &str) -> Option<Datum> {
    if config.is_set(key) || config.topic.hides_config(key) { config_value(config, key) } else { None }
}

/// `None` if the key is not set and has no default.
fn config_value(config: &Effective, key: &str) -> Option<Datum> {
    let value = match config.value(key) {
        Some(value) => value,
        None if config.topic.hides_config(key) && !config.is_set(key) => return Some(Datum::Hidden),
        // A value that does not parse is the broker's to refuse.
        None if config.context.key(key).is_some() => return config.text(key).map(|_| Datum::Hidden),
        None => guessed(config.text(key)?.0),
    };
    Some(match value {
        // Local retention of -2 follows the total.
        Value::Integer(-2) if let Some(total) = key.strip_prefix("local.") => return config_value(config, total),
        Value::Integer(..0) if Unit::of(key).is_some() => Datum::Int(i64::MAX),
        Value::Integer(number) => Datum::Int(number),
        Value::Ratio(number) => Datum::Double(number),
        Value::Boolean(flag) => Datum::Bool(flag),
        Value::Word(word) => Datum::text(word),
        Value::Cleanup(policy) => Datum::text(policy.as_str()),
        Value::Text => Datum::Text(config.text(key)?.0.clone()),
    })
}

/// A key that the target's catalogue lacks has the type that its text looks like.
fn guessed(text: &str) -> Value {
    match resolve(text.trim(), Dialect::Yaml12) {
        Scalar::Bool(flag) => Value::Boolean(flag),
        Scalar::Integer(number) => i64::try_from(number).map_or(Value::Text, Value::Integer),
        Scalar::Float(number) => Value::Ratio(number),
        Scalar::Text => Value::Text,
    }
}
