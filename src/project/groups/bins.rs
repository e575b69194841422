//! Which cluster each definition belongs to: the one that the settings give it, or else the one that it declares.

use super::environment::environment;
use super::identity::{self, Identity, Reach};
use super::{Member, label_in};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::path;
use crate::base::text::{ListMap, Map, Text};
use crate::formats::rendered::Rendering;
use crate::formats::{Definition, Estate, Format, Item};
use crate::model::settings::{ClusterSettings, Settings};

#[derive(Clone, Default, PartialEq)]
pub struct Key {
    /// An index into `Settings::by_cluster`.
    pub configured: Option<usize>,
    /// The label of the cluster that the files declare.
    pub declared: Option<Text>,
    /// The label of a rendering that no `clusters` entry holds.
    pub rendering: Option<Text>,
}

pub type Bins<K, T> = Vec<(K, Vec<T>)>;

/// There are few bins, and neighbours usually share one.
pub fn put<K: PartialEq, T>(bins: &mut Bins<K, T>, key: K, item: T) {
    match bins.iter_mut().rfind(|(own, _)| *own == key) {
        Some((_, items)) => items.push(item),
        None => bins.push((key, vec![item])),
    }
}

/// There is always at least one.
pub fn by_cluster<'a>(estate: &'a Estate, settings: &Settings) -> Result<Bins<Key, Member<'a>>> {
    let (mut bins, mut rendered) = (sorted(estate, settings)?, Vec::new());
    if cfg!(feature = "files") {
        rendered = apiece(bins.extract_if(.., |(key, _)| key.rendering.is_some()).collect());
        join_labelled(&mut bins);
    }
    adopt_undeclared(&mut bins);
    bins.extend(rendered);
    if bins.is_empty() {
        bins.push((Key::default(), Vec::new()));
    }
    Ok(bins)
}

/// Each rendering is a cluster under its own label, or several if it names several.
fn apiece<'a>(bins: Bins<Key, Member<'a>>) -> Bins<Key, Member<'a>> {
    let declaring: Vec<_> =
        bins.iter().filter(|(key, _)| key.declared.is_some()).map(|(key, _)| key.rendering.clone()).collect();
    let mut named = Vec::new();
    for (key, members) in bins {
        let is_one_of_several = declaring.iter().filter(|own| **own == key.rendering).count() > 1;
        let declared = match (&key.rendering, &key.declared) {
            (Some(label), Some(declared)) if is_one_of_several => Some(format!("{label}/{declared}").into()),
            _ => key.rendering.clone(),
        };
        let key = Key { declared, ..key };
        for member in members {
            put(&mut named, key.clone(), member);
        }
    }
    named
}

pub fn check_cluster_count(count: usize) -> Result<()> {
    if count > limits::CLUSTERS {
        return Err(Error::new(format!("the input is past the limit of {} clusters", limits::CLUSTERS)));
    }
    Ok(())
}

/// By the `clusters` entry and the declared cluster.
fn sorted<'a>(estate: &'a Estate, settings: &Settings) -> Result<Bins<Key, Member<'a>>> {
    let (mut bins, mut environments) = (Vec::new(), Map::default());
    for (file_path, definitions) in by_file(estate) {
        let rendering = definitions.first().and_then(|first| first.rendering.as_deref());
        let by_path = settings.by_cluster.iter().position(|cluster| holds(cluster, file_path, rendering));
        let folder = path::folder(file_path);
        let environment = match rendering {
            Some(own) => Some(own.label.clone()),
            None => environments.entry(folder).or_insert_with(|| environment(folder)).clone(),
        };
        let are_alike = |left: &Definition, right: &Definition| {
            (&left.cluster, &left.read_for, left.format) == (&right.cluster, &right.read_for, right.format)
        };
        for run in definitions.chunk_by(are_alike) {
            let Some(first) = run.first() else { continue };
            let identity = Identity::of(first);
            let names = [
                identity.as_ref().map(|identity| label_in(identity, environment.as_ref())),
                identity.as_ref().map(|identity| identity.label.clone()),
                first.cluster.clone(),
            ];
            let by_name = |name: &Text| settings.by_cluster.iter().position(|cluster| cluster.name == *name);
            let configured = first
                .read_for
                .as_ref()
                .and_then(by_name)
                .or(by_path)
                .or_else(|| names.iter().flatten().find_map(by_name));
            let is_placed = configured.is_some() || identity.as_ref().is_some_and(|own| own.reach == Reach::Global);
            let apart = if configured.is_none() { rendering.map(|own| own.label.clone()) } else { None };
            let key = Key { configured, declared: identity.map(|identity| identity.label), rendering: apart };
            for definition in run {
                let index = estate.definitions.element_offset(definition).unwrap_or_default();
                put(
                    &mut bins,
                    key.clone(),
                    Member { definition, index, folder, environment: environment.clone(), is_placed },
                );
            }
            check_cluster_count(bins.len())?;
        }
    }
    Ok(bins)
}

/// A rendering belongs to the entry that asks for it or has its label, or whose paths hold its last input.
pub fn holds(cluster: &ClusterSettings, file_path: &str, rendering: Option<&Rendering>) -> bool {
    match rendering {
        None => cluster.holds(file_path),
        Some(Rendering { cluster: Some(name), .. }) => cluster.name == *name,
        Some(own) => cluster.name == own.label || cluster.holds(own.inputs.last().unwrap_or(&own.manifest)),
    }
}

fn by_file<'a>(estate: &'a Estate) -> Vec<(&'a str, &'a [Definition])> {
    let path_of = |definitions: &'a [Definition]| Some(definitions.first()?.path(&estate.sources));
    let runs = estate.definitions.chunk_by(|left, right| left.path(&estate.sources) == right.path(&estate.sources));
    let files = runs.map(|run| (path_of(run).unwrap_or_default(), run));
    if cfg!(not(feature = "files")) {
        return files.collect();
    }
    let mut by_folder: ListMap<&str, Vec<_>> = ListMap::default();
    for file @ (file_path, _) in files {
        by_folder.entry(path::folder(file_path)).or_default().push(file);
    }
    by_folder.sort_unstable_keys();
    for (folder, files) in &mut by_folder {
        files.sort_by_key(|(file_path, _)| file_path.get(folder.len()..));
    }
    by_folder.into_values().flatten().collect()
}

/// A definition may name a cluster as a report labels it: `prod/main` is the `main` of the environment `prod`.
fn join_labelled(bins: &mut Bins<Key, Member>) {
    for index in (0..bins.len()).rev() {
        let Some((Key { configured: None, declared: Some(label), .. }, _)) = bins.get(index) else { continue };
        let Some((environment, name)) = label.rsplit_once('/') else { continue };
        let (environment, host) =
            (Some(Text::from(environment)), Key { declared: Some(name.into()), ..Key::default() });
        let bears_label = |member: &Member| {
            member.environment == environment
                && Identity::of(member.definition).is_some_and(|own| own.reach == Reach::Environment)
        };
        if !bins.iter().any(|(key, members)| *key == host && members.iter().any(bears_label)) {
            continue;
        }
        for member in bins.remove(index).1 {
            put(bins, host.clone(), Member { environment: environment.clone(), ..member });
        }
    }
}

/// What declares no cluster belongs to the only one that is declared, unless it is a script that does not name it.
/// Among several, its rules and policies hold for each, and its topics make a cluster of their own.
fn adopt_undeclared<'a>(bins: &mut Bins<Key, Member<'a>>) {
    let undeclared: Bins<Key, Member> = bins.extract_if(.., |(key, _)| key.declared.is_none()).collect();
    // Definitions outside every configured cluster go last, so that they can join clusters split by path.
    let (configured, loose): (Vec<_>, Vec<_>) = undeclared.into_iter().partition(|(key, _)| key.configured.is_some());
    for (key, mut members) in configured.into_iter().chain(loose) {
        let is_host = |host: &Key| key.configured.is_none() || host.configured == key.configured;
        let hosts: Vec<&mut (Key, Vec<Member>)> = bins.iter_mut().filter(|(host, _)| is_host(host)).collect();
        let only_host = match hosts.as_slice() {
            [(_, own)] => own.iter().find_map(|member| member.definition.cluster.as_deref()),
            _ => None,
        };
        let is_adopted = |member: &Member| {
            only_host.is_some_and(|host| key.configured.is_some() || may_speak_to(member.definition, host))
        };
        let holds_for_each = |member: &Member| {
            matches!(
                member.definition.item,
                Item::ConcentrationRule(_) | Item::VirtualCluster { .. } | Item::Governance(_)
            )
        };
        let is_shared = |member: &&Member| is_adopted(member) || holds_for_each(member);
        let is_needed = hosts.is_empty() || !members.iter().all(|member| is_shared(&member));
        for (_, own) in hosts {
            own.extend(members.iter().filter(is_shared).cloned());
            if cfg!(feature = "files") {
                own.sort_by_key(|member| member.folder);
            }
        }
        if is_needed {
            members.retain(|member| holds_for_each(member) || !is_adopted(member));
            bins.push((key, members));
        }
    }
}

/// A script keeps its way to the brokers in its namespace.
fn may_speak_to(definition: &Definition, cluster: &str) -> bool {
    cfg!(not(feature = "files"))
        || !matches!(definition.format, Format::KafkaScript | Format::RpkScript | Format::MaprScript)
        || definition.namespace.as_ref().is_some_and(|route| identity::leads_to(route, cluster))
}
