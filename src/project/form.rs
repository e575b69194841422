//! Judges one new topic, as a person types it into a form.

use super::groups::groups;
use super::loader::{Loader, Purpose};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::{Text, quoted, units};
use crate::cluster::Scope;
use crate::formats::problems::INVALID_FIELD;
use crate::formats::{Definition, Estate, Format, Item};
use crate::model::finding::{Diagnostic, Finding, FindingClass, Severity};
use crate::model::settings::Settings;
use crate::model::{ConcentrationRule, Config, Field, Stream, Topic, virtual_cluster};
use crate::rules::policy::UNDECIDED;
use crate::syntax::tree::{AnyScalar, Entry, Node, Value};
use serde::{Deserialize, Serialize};

/// A topic as a form gives it. A count may be text, a config may have a unit, and an empty value is left out.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TopicForm {
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    name: Option<Text>,
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "string | number | null"))]
    partitions: Option<AnyScalar>,
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "string | number | null"))]
    replication_factor: Option<AnyScalar>,
    /// A key may be nested at its dots, as form libraries nest it: `{ retention: { ms: "7d" } }`.
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, unknown>"))]
    config: Option<Node>,
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, unknown>"))]
    labels: Option<Node>,
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    cluster: Option<Text>,
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    v_cluster: Option<Text>,
}

/// What the cluster has beside the topics of the `existing` setting.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct PreviewOptions {
    /// Their backing topics must be in `existing`, unless they are `autoManaged`.
    concentration_rules: Vec<ConcentrationRule>,
    /// On `mapr`.
    streams: Vec<Stream>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FormVerdict {
    /// No errors, and under `strict` nothing unchecked.
    ok: bool,
    diagnostics: Vec<Diagnostic>,
    /// If it is accepted, the topic to ask for, with its units worked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<Topic>,
    /// The backing topic that a concentration rule would put it on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    physical_topic: Option<Text>,
}

pub fn preview(form: &TopicForm, settings: &Settings, options: PreviewOptions, now: i64) -> Result<FormVerdict> {
    let mut faults = Vec::new();
    let topic = form.topic(&mut faults);
    let estate = options.estate_with(&topic);
    let mut all = groups(&estate, settings)?.into_iter();
    let mut group = all.find(|own| !own.members.is_empty()).ok_or_else(|| Error::new("there is no such cluster"))?;
    // The topic was there only to choose the cluster.
    group.members.retain(|member| member.definition.topic().is_none());
    let loader = Loader::new(&group, &estate.sources, Purpose::Derive, now).load()?;
    if let Some(fault) = loader.findings.iter().find(|own| own.severity == Severity::Error) {
        return Err(fault.to_error().within("options"));
    }
    let mut decision = loader.cluster.decide_create(&topic, &Scope::of(topic.v_cluster.clone()));
    let physical_topic = decision.new_topic().and_then(|stored| stored.topic.physical_topic.clone());
    // A count that could not be read was judged as if it were left out.
    decision.findings.retain(|own| faults.iter().all(|fault| fault.field != own.field));
    decision.findings.extend(unlisted_cluster(&topic, settings));
    faults.extend(loader.cluster.graded(decision.findings));
    let fails = |own: &Finding| {
        own.severity == Severity::Error || (settings.strict && own.rule.class == FindingClass::Unchecked)
    };
    let ok = !faults.iter().any(fails);
    Ok(FormVerdict { ok, diagnostics: Diagnostic::unplaced(faults), request: ok.then_some(topic), physical_topic })
}

fn unlisted_cluster(topic: &Topic, settings: &Settings) -> Option<Finding> {
    let (name, entries) = (topic.cluster.as_ref()?, &settings.by_cluster);
    if entries.is_empty() || entries.iter().any(|entry| entry.name == *name) {
        return None;
    }
    let message =
        format!("no entry of clusters is named {}, so only the top level's settings were applied", quoted(name));
    Some(UNDECIDED.finding(message).on(Field::Other("cluster")))
}

impl PreviewOptions {
    fn estate_with(self, topic: &Topic) -> Estate {
        let of_rules = self.concentration_rules.iter().map(|rule| rule.v_cluster.clone());
        let v_clusters: Vec<Text> = of_rules.chain([topic.v_cluster.clone()]).filter_map(virtual_cluster).collect();
        let items = v_clusters
            .into_iter()
            .map(|name| Item::VirtualCluster { name, spec: Node::empty_map() })
            .chain(self.streams.into_iter().map(Item::Stream))
            .chain(self.concentration_rules.into_iter().map(|rule| Item::ConcentrationRule(rule.into())))
            .chain([Item::Topic(topic.clone())]);
        let define = |item| {
            let mut definition = Definition::new(item, Format::Object, Span::NOWHERE);
            definition.cluster.clone_from(&topic.cluster);
            definition
        };
        Estate { definitions: items.map(define).collect(), ..Estate::default() }
    }
}

impl TopicForm {
    fn topic(&self, faults: &mut Vec<Finding>) -> Topic {
        let filled = |text: &Option<Text>| text.clone().filter(|own| !own.trim().is_empty());
        let expanded =
            |(key, value): (&Text, &Text)| (key.clone(), units::expand(key, value).map_or(value.clone(), Text::from));
        Topic {
            partitions: count(&self.partitions, Field::Partitions, faults),
            replication_factor: count(&self.replication_factor, Field::ReplicationFactor, faults),
            config: pairs("config", Field::ConfigValue, self.config.as_ref(), faults).iter().map(expanded).collect(),
            labels: pairs("labels", Field::Label, self.labels.as_ref(), faults),
            cluster: filled(&self.cluster),
            v_cluster: virtual_cluster(filled(&self.v_cluster)),
            ..Topic::named(self.name.as_deref().unwrap_or_default())
        }
    }
}

fn count(value: &Option<AnyScalar>, field: Field, faults: &mut Vec<Finding>) -> Option<i64> {
    let text = value.as_ref().map(|own| own.0.trim()).filter(|own| !own.is_empty())?;
    let count = text.parse().ok();
    if count.is_none() {
        let message = format!("{} must be a whole number, but is {}", field.path().unwrap_or_default(), quoted(text));
        faults.push(INVALID_FIELD.finding(message).on(field));
    }
    count
}

/// The `config` or `labels` of a form. The items of a list are joined with commas.
fn pairs(section: &'static str, field: fn(Text) -> Field, map: Option<&Node>, faults: &mut Vec<Finding>) -> Config {
    let Some(map) = map else { return Config::default() };
    if !map.is_map() {
        let finding = INVALID_FIELD.finding(format!("{section} must be an object of keys and values"));
        faults.push(finding.on(Field::Other(section)));
    }
    let mut found = Vec::new();
    for (key, node) in leaves(map) {
        let text = match &node.value {
            Value::List(items) => {
                items.iter().map(|item| item.text().cloned()).collect::<Option<Vec<_>>>().map(|own| own.join(","))
            }
            _ => Some(node.text().map_or("", |own| own.trim()).to_owned()),
        };
        match text {
            Some(text) if text.is_empty() => {}
            Some(text) => found.push((key.into(), text.into())),
            None => {
                let message = format!("{} must be a value, or a list of values", quoted(&key));
                faults.push(INVALID_FIELD.finding(message).on(field(key.into())));
            }
        }
    }
    found.into()
}

/// Nested keys are joined with dots.
fn leaves(map: &Node) -> Vec<(String, &Node)> {
    let mut found = Vec::new();
    for Entry { key, value, .. } in map.entries() {
        if value.is_map() {
            found.extend(leaves(value).into_iter().map(|(inner, node)| (format!("{key}.{inner}"), node)));
        } else {
            found.push((key.to_string(), value));
        }
    }
    found
}
