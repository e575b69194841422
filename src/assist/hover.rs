//! What the config key or the topic under the cursor comes to.

use super::markdown::{self, code};
use super::navigation::{Defined, Meant};
use super::{Cursor, Spot, values};
use crate::base::source::{Location, Sources};
use crate::base::text::counted;
use crate::cluster::Scope;
use crate::formats::Item;
use crate::model::Topic;
use crate::model::context::Effective;
use crate::project::Project;
use crate::project::groups::checked_apart;
use crate::project::loader::{Loader, Purpose};
use crate::project::uses::{Index, Uses};
use serde::Serialize;
use std::collections::BTreeSet;

/// Of those that share the text under the cursor.
const MOST_TOPICS: usize = 4;
const MOST_USERS: usize = 8;
/// What a topic's summary always shows, whether or not the topic sets it.
const TELLING_KEYS: [&str; 4] = ["cleanup.policy", "retention.ms", "retention.bytes", "min.insync.replicas"];

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Hover {
    pub location: Location,
    pub markdown: String,
}

pub fn hover(project: &Project, cursor: &Cursor, now: i64) -> Option<Hover> {
    let (spot, estate, settings) = (Spot::of(project, cursor)?, project.estate().ok()?, project.settings().ok()?);
    let groups = checked_apart(&estate, settings).ok()?;
    let uses = Uses::new(&estate, &groups, &estate, settings);
    of_topic(spot, &uses, now).or_else(|| of_key(spot, &uses, now))
}

fn of_key(spot: Spot, uses: &Uses, now: i64) -> Option<Hover> {
    let values = Defined::all(uses.groups).flat_map(|own| {
        values::written_in(spot.file, own.definition, uses.sources).filter_map(move |value| {
            let span = [value.key_span, value.span].into_iter().find(|span| spot.is_on(*span))?;
            Some((own, value.key, span, value.key_span))
        })
    });
    let mut here: Vec<_> = values.collect();
    let (first, name, span, key_span) = *here.iter().min_by_key(|(_, _, span, _)| span.range().len())?;
    let key = first.group.context.key(name)?.key;
    here.retain(|(_, own, ..)| *own == name && key.is_stored());
    let line = |(own, ..): &(Defined, _, _, _)| value_line(*own, backing(*own, uses.sources, now), name);
    let lines = here.iter().take(MOST_TOPICS).map(line).chain(others(here.len()));
    let has_own_word = uses.sources.text(key_span).is_some_and(|word| !word.replace('_', ".").contains(name));
    let caveat = has_own_word.then(|| "These figures are Kafka's. This field may have its own unit and limits.".into());
    let markdown = markdown::about_key(key, &first.group.context, lines.chain(caveat).collect());
    Some(Hover { location: spot.locate(span.range()), markdown })
}

fn of_topic<'a>(spot: Spot, uses: &'a Uses<'a>, now: i64) -> Option<Hover> {
    let Meant { topics, location, .. } = Meant::at(spot, uses).filter(|meant| !meant.topics.is_empty())?;
    let index = Index::new(uses.links());
    let summaries = topics.iter().take(MOST_TOPICS).map(|own| summary(*own, backing(*own, uses.sources, now), &index));
    Some(Hover { location, markdown: summaries.chain(others(topics.len())).collect::<Vec<_>>().join("\n") })
}

fn others(count: usize) -> Option<String> {
    (count > MOST_TOPICS).then(|| format!("And {}.", counted(count - MOST_TOPICS, "more topic")))
}

fn title(own: Defined) -> String {
    let name = if own.is_named() { code(&own.topic.name) } else { "this topic".into() };
    name + &own.group.name.as_deref().map(|cluster| format!(" in {}", code(cluster))).unwrap_or_default()
}

/// The physical topic that holds it, if a rule concentrates it.
fn backing(own: Defined, sources: &Sources, now: i64) -> Option<Topic> {
    own.group.members.iter().find(|member| matches!(member.definition.item, Item::ConcentrationRule(_)))?;
    let cluster = Loader::new(own.group, sources, Purpose::Check, now).load().ok()?.cluster;
    let stored = cluster.topic(&own.topic.name, &Scope::of(own.topic.v_cluster.clone()))?;
    Some(cluster.backing_of(stored)?.topic.clone())
}

fn value_line(own: Defined, backing: Option<Topic>, key: &str) -> String {
    let value_of = |topic: &Topic| effective(&Effective::new(&own.group.context, topic), key);
    let of_backing = backing.map(|topic| format!(" Its backing topic {} has {}.", code(&topic.name), value_of(&topic)));
    format!("For {}: {}.{}", title(own), value_of(own.topic), of_backing.unwrap_or_default())
}

fn summary(own: Defined, backing: Option<Topic>, index: &Index) -> String {
    let (context, topic) = (&own.group.context, own.topic);
    let inherited = backing.as_ref().map(|backing| Effective::new(context, backing));
    let config = Effective::new(context, topic).inheriting(inherited.as_ref());
    let count = |title: &str, field: &str, count: Option<i64>| match count.filter(|count| *count != -1) {
        Some(count) => format!("{title}: {count}"),
        None if topic.hides(field) => format!("{title}: not known"),
        None => format!("{title}: the cluster's default"),
    };
    let mut items =
        Vec::from_iter(backing.as_ref().map(|backing| format!("Concentrated onto {}", code(&backing.name))));
    items.push(count("Partitions", "partitions", topic.partitions));
    items.push(count("Replicas", "replicationFactor", topic.replication_factor));
    let own_keys = topic.config.iter().map(|(key, _)| &**key).filter(|key| !TELLING_KEYS.contains(key));
    let is_stored = |key: &&str| context.key(key).is_some_and(|default| default.key.is_stored());
    let keys = TELLING_KEYS.into_iter().chain(own_keys).filter(is_stored);
    items.extend(keys.map(|key| format!("{key}: {}", effective(&config, key))).chain(users(own, index)));
    format!("Topic {} on `{}`\n\n{}", title(own), context.target, markdown::list(items))
}

fn users(own: Defined, index: &Index) -> Option<String> {
    let all: BTreeSet<_> =
        own.uses(index).iter().map(|link| (&link.by.user.name, link.reference.role.name())).collect();
    let mut shown: Vec<String> =
        all.iter().take(MOST_USERS).map(|(name, role)| format!("{} ({role})", code(name))).collect();
    shown.extend((all.len() > MOST_USERS).then(|| format!("and {} more", all.len() - MOST_USERS)));
    (!all.is_empty()).then(|| format!("Used by {}", shown.join(", ")))
}

fn effective(config: &Effective, key: &str) -> String {
    match config.text(key) {
        Some((text, source)) => markdown::value(key, text) + source.origin(),
        None if config.topic.hides_config(key) => "not known".into(),
        None => "unset".into(),
    }
}
