//! One topic in each of the clusters that define it.

use crate::base::error::Result;
use crate::base::source::Location;
use crate::base::text::{Map, Text, units};
use crate::formats::Definition;
use crate::model::Topic;
use crate::model::context::{ConfigSource, Effective};
use crate::model::target::Value;
use crate::project::Project;
use crate::project::groups::Group;
use crate::project::groups::environment::without_environment;
use crate::rules::counts;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Shown even where nobody sets them.
const HEADLINE_KEYS: [&str; 4] = ["cleanup.policy", "min.insync.replicas", "retention.bytes", "retention.ms"];

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct TopicSpread {
    /// Each of its names: they may differ in a word such as `dev`.
    pub names: Vec<Rc<str>>,
    pub clusters: usize,
    /// The fields that differ between them.
    pub differences: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SideBySide {
    pub sides: Vec<TopicSide>,
    pub fields: Vec<ComparedField>,
    /// The clusters that do not define it.
    pub absent: Vec<Rc<str>>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct TopicSide {
    pub cluster: Rc<str>,
    pub name: Rc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ComparedField {
    pub name: String,
    pub differs: bool,
    /// One for each side.
    pub values: Vec<ComparedValue>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ComparedValue {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readable: Option<String>,
    /// The definition gives it, and no default.
    pub is_own: bool,
    /// A variable or a template hides it.
    pub is_hidden: bool,
    #[serde(skip)]
    parsed: Option<Value>,
}

struct Side<'a> {
    group: &'a Group<'a>,
    definition: &'a Definition,
    topic: &'a Topic,
}

impl Project {
    /// Every topic, with the fields in which its clusters differ.
    pub(crate) fn spreads(&self) -> Result<Vec<TopicSpread>> {
        let estate = self.estate()?;
        let groups = self.groups_in_order(&estate)?;
        let spread = |sides: Vec<Side>| TopicSpread {
            names: sides.iter().map(|side| side.topic.name.clone()).collect::<BTreeSet<_>>().into_iter().collect(),
            clusters: sides.len(),
            differences: fields(&sides).into_iter().filter(|field| field.differs).map(|field| field.name).collect(),
        };
        Ok(namesakes(&groups).into_values().map(spread).collect())
    }

    pub(crate) fn side_by_side(&self, name: &str) -> Result<SideBySide> {
        let estate = self.estate()?;
        let groups = self.groups_in_order(&estate)?;
        let holds_it = |sides: &Vec<Side>| sides.iter().any(|side| &*side.topic.name == name);
        let sides = namesakes(&groups).into_values().find(holds_it).unwrap_or_default();
        let label = |group: &Group| group.name.clone().unwrap_or_default();
        let absent = groups.iter().filter(|group| sides.iter().all(|side| side.group.name != group.name));
        let side = |Side { group, definition, topic }: &Side| TopicSide {
            cluster: label(group),
            name: topic.name.clone(),
            location: estate.sources.locate(definition.span),
        };
        Ok(SideBySide {
            sides: sides.iter().map(side).collect(),
            fields: fields(&sides),
            absent: absent.map(label).collect(),
        })
    }
}

/// Topics are one if their names differ only in an environment's word, unless one cluster has both.
fn namesakes<'a>(groups: &'a [Group<'a>]) -> BTreeMap<(String, Option<Text>), Vec<Side<'a>>> {
    let mut all: BTreeMap<_, Vec<Side>> = BTreeMap::new();
    let sides = || {
        groups.iter().enumerate().flat_map(|(number, group)| {
            let definitions = group.members.iter().map(|member| member.definition);
            definitions.filter_map(move |definition| {
                Some((number, Side { group, definition, topic: definition.named_topic()? }))
            })
        })
    };
    let (mut first, mut ambiguous) = (Map::default(), BTreeSet::new());
    for (number, Side { topic, .. }) in sides() {
        let stem = without_environment(&topic.name);
        if *first.entry((number, stem.clone())).or_insert(&topic.name) != &topic.name {
            ambiguous.insert(stem);
        }
    }
    for (_, side) in sides() {
        let stem = Some(without_environment(&side.topic.name)).filter(|stem| !ambiguous.contains(stem));
        all.entry((stem.unwrap_or_else(|| side.topic.name.to_string()), side.topic.v_cluster.clone()))
            .or_default()
            .push(side);
    }
    all
}

fn fields(sides: &[Side]) -> Vec<ComparedField> {
    let configs: Vec<Effective> = sides.iter().map(|side| Effective::new(&side.group.context, side.topic)).collect();
    let field = |name: String, value: &dyn Fn(&Effective) -> ComparedValue| {
        let values: Vec<ComparedValue> = configs.iter().map(value).collect();
        let mut known = values.iter().filter(|value| !value.is_hidden);
        let differs = known.next().is_some_and(|first| known.any(|other| !first.is_same(other)));
        ComparedField { name, differs, values }
    };
    let count = |name: &str, own: Option<i64>, resolved: Option<i64>, topic: &Topic| ComparedValue {
        text: resolved.map(|count| count.to_string().into()),
        is_own: own.is_some_and(|count| count != -1),
        is_hidden: topic.hides(name),
        ..ComparedValue::default()
    };
    let mut fields = vec![
        field("partitions".into(), &|own| {
            count("partitions", own.topic.partitions, counts::partitions(own.context, own.topic), own.topic)
        }),
        field("replicationFactor".into(), &|own| {
            count(
                "replicationFactor",
                own.topic.replication_factor,
                counts::replicas(own.context, own.topic),
                own.topic,
            )
        }),
    ];
    let set = sides.iter().flat_map(|side| side.topic.config.iter()).map(|(key, _)| &**key);
    for key in set.chain(HEADLINE_KEYS).collect::<BTreeSet<_>>() {
        fields.push(field(key.into(), &|own| ComparedValue::of_config(own, key)));
    }
    fields
}

impl ComparedValue {
    fn of_config(config: &Effective, key: &str) -> Self {
        let found = config.text(key);
        Self {
            text: found.map(|(text, _)| text.clone()),
            readable: found.and_then(|(text, _)| units::readable(key, text)),
            is_own: found.is_some_and(|(_, source)| source == ConfigSource::Topic),
            is_hidden: found.is_none() && config.topic.hides_config(key),
            parsed: config.value(key).filter(|value| *value != Value::Text),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.text == other.text || (self.parsed.is_some() && self.parsed == other.parsed)
    }
}
