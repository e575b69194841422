//! Simulated clusters made from a project's files.

use super::groups::{Group, choices, keep_named};
use super::loader::{Loader, Purpose};
use super::setup;
use crate::base::error::{Error, Result};
use crate::base::text::{Set, Text, alternatives, quoted};
use crate::cluster::Cluster;
use crate::formats::{Estate, Item};
use crate::model::context::{Context, Mode};
use crate::model::settings::Settings;
use crate::model::target::Target;
use crate::syntax::tree::Node;

/// The first cluster that the files describe, or the one that is named. The name "" picks the one that has none.
pub fn named_group<'a>(estate: &'a Estate, settings: &Settings, name: Option<&str>) -> Result<Group<'a>> {
    let mut groups = choices(estate, settings, name)?;
    keep_named(&mut groups, name);
    let group = groups.into_iter().next();
    group.ok_or_else(|| Error::new(format!("the files describe no cluster {}", quoted(name.unwrap_or_default()))))
}

/// What a simulated cluster is taken to have, where nothing tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Assumption {
    /// Three brokers and stock settings.
    Stock,
    /// Also the brokers and the features that the definitions need, as a check does not doubt them either.
    AsNeeded,
}

/// A larger replication factor is a slip, and no reason to simulate so many.
const MOST_ASSUMED_BROKERS: u32 = 100;

/// Builds the named cluster from the definitions, leaving out those that its target would refuse.
pub fn derive(
    estate: &Estate,
    settings: &Settings,
    name: Option<&str>,
    assumption: Assumption,
    now: i64,
) -> Result<Cluster> {
    let mut group = named_group(estate, settings, name)?;
    let mut settings = group.context.settings.clone();
    if assumption == Assumption::AsNeeded && settings.target.is_none() {
        settings.extra_config_keys.extend(keys_of_other_versions(&group));
    }
    let mut context = Context::new(settings, Mode::Simulation);
    if assumption == Assumption::AsNeeded {
        context.assumes_features = !group.context.knows_all_settings();
        if group.context.brokers.is_none() {
            let factors = group
                .members
                .iter()
                .filter_map(|member| u32::try_from(member.definition.topic()?.replication_factor?).ok());
            context.brokers = context.brokers.max(factors.filter(|factor| *factor <= MOST_ASSUMED_BROKERS).max());
        }
    }
    (context.cluster_names, context.is_aiven) = (group.context.cluster_names, group.context.is_aiven);
    group.context = context;
    Ok(Loader::new(&group, &estate.sources, Purpose::Derive, now).load()?.cluster)
}

/// Where the target is only the default one, a check does not refuse these.
fn keys_of_other_versions(group: &Group) -> Set<Text> {
    let topics = group.members.iter().filter_map(|member| member.definition.topic());
    let keys = topics.flat_map(|topic| topic.config.iter().map(|(key, _)| key));
    let is_of_another = |key: &&Text| {
        group.context.key(key).is_none()
            && Target::ALL.iter().any(|own| own.family() == group.context.target.family() && own.key(key).is_some())
    };
    keys.filter(is_of_another).cloned().collect()
}

/// The one cluster that the files describe, or the one that is named.
pub fn only_group<'a>(estate: &'a Estate, settings: &Settings, name: Option<&str>) -> Result<Group<'a>> {
    let mut groups = choices(estate, settings, name)?;
    let names: Vec<String> = groups.iter().filter_map(|group| group.name.as_deref().map(quoted)).collect();
    let names = alternatives(&names.iter().map(String::as_str).collect::<Vec<_>>());
    keep_named(&mut groups, name);
    match (groups.pop(), groups.is_empty()) {
        (Some(group), true) => Ok(group),
        (None, _) => Err(Error::new(format!("the files describe no cluster {}", quoted(name.unwrap_or_default())))),
        _ if names.is_empty() => Err(Error::new("the files are for several targets; choose one with --target")),
        _ => Err(Error::new(format!("the files describe several clusters; choose {names} with --cluster"))),
    }
}

/// A new state, holding only what `existing` gives. Its target is that of the settings, else the one that the
/// files imply, else `fallback`. `None` if nothing has chosen one.
pub fn start(
    estate: &Estate,
    settings: &Settings,
    name: Option<&str>,
    fallback: Option<Target>,
    now: i64,
) -> Result<Option<Cluster>> {
    let group = only_group(estate, settings, name)?;
    let settings = group.context.settings.with("clusters", None)?;
    let has_streams = estate.definitions.iter().any(|definition| matches!(definition.item, Item::Stream(_)));
    let Some(target) = settings.target.or(has_streams.then_some(Target::Mapr)).or(fallback) else { return Ok(None) };
    let cluster = setup::cluster(&settings.with("target", Some(Node::quoted(&target.to_string())))?, now)?;
    let mut context = (**cluster.context()).clone();
    (context.cluster_names, context.is_aiven) = (group.context.cluster_names, group.context.is_aiven);
    Ok(Some(cluster.under(context)))
}

/// The settings that are given and are not the ones that a saved cluster was started with.
pub fn differing_settings(cluster: &Cluster, given: &Settings) -> Vec<Text> {
    let context = cluster.context();
    let text = |node: Option<&Node>| node.and_then(|node| serde_json::to_string(node).ok());
    let differs = |key: &Text| match &**key {
        // A name without a version stands for whichever version the state has.
        "target" => {
            given.written.text_at(&["target"]) != Some(context.target.family()) && given.target != Some(context.target)
        }
        "brokers" => given.brokers != context.brokers,
        "existing" | "baseline" | "clusters" | "version" | "exclude" | "strict" | "allowDestructive" => false,
        key => text(given.written.get(key)) != text(context.settings.written.get(key)),
    };
    let keys = given.written.entries().iter().map(|entry| entry.key.clone());
    keys.filter(|key| given.written.get(key).is_some() && differs(key)).collect()
}
