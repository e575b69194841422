//! The `clusters` entries for the clusters that a check finds.

use super::scalar;
use crate::base::source::path;
use crate::base::text::{Map, Set, Text};
use crate::formats::{Estate, Remark};
use crate::project::groups::{Group, label};
use std::collections::{BTreeMap, BTreeSet};

/// A cluster, with the files that define it and its topics.
struct Found<'a> {
    name: Option<Text>,
    files: BTreeSet<&'a str>,
}

/// Commented out, because an entry proves one cluster where the files only suggest it.
pub fn propose(estate: &Estate, groups: &[Group]) -> String {
    let found = found(estate, groups);
    let owners = owners(&found);
    let mut names = Set::default();
    let mut bearers: Map<&Text, usize> = Map::default();
    for name in found.iter().flat_map(|cluster| &cluster.name) {
        *bearers.entry(name).or_default() += 1;
    }
    let mut entries = Vec::new();
    for (index, cluster) in found.iter().enumerate() {
        let Some(name) = &cluster.name else { continue };
        let paths = paths(&cluster.files, |path| owners.get(path) == Some(&Some(index)));
        // Clusters that differ only in their `Kafka` resource are named after their folders.
        let is_shared = bearers.get(name) > Some(&1);
        let name = match paths.first() {
            Some(first) if is_shared => format!("{first}/{name}"),
            _ => name.to_string(),
        };
        if names.insert(name.clone()) {
            let paths: Vec<String> = paths.iter().map(|path| scalar(&literal_glob(path))).collect();
            let paths = if paths.is_empty() { String::new() } else { format!(", paths: [{}]", paths.join(", ")) };
            entries.push(format!("#   - {{ name: {}{paths} }}\n", scalar(&name)));
        }
    }
    if entries.len() < 2 {
        return String::new();
    }
    entries.sort();
    let heading = format!("The {} clusters that the files describe. Each may have its own settings.", entries.len());
    format!("\n# {heading}\n# clusters:\n{}", entries.concat())
}

/// Files that declare no cluster make one for each environment.
fn found<'a>(estate: &'a Estate, groups: &[Group]) -> Vec<Found<'a>> {
    let mut found: BTreeMap<(Option<usize>, Option<Text>), BTreeSet<&str>> = BTreeMap::new();
    for (index, group) in groups.iter().enumerate() {
        if group.members.iter().all(|member| member.definition.topic().is_none()) {
            continue;
        }
        for member in &group.members {
            let key = match &group.name {
                Some(name) => (Some(index), Some(name.clone())),
                None => (None, member.environment.clone()),
            };
            let source = estate.sources.get(member.definition.span.file);
            found.entry(key).or_default().extend(source.map(|source| &*source.project_path));
        }
    }
    let mut found: Vec<Found> = found.into_iter().map(|((_, name), files)| Found { name, files }).collect();
    let mut idle = switched_off(estate);
    for name in found.iter().flat_map(|cluster| &cluster.name) {
        idle.remove(name);
    }
    found.extend(idle.into_iter().map(|(name, files)| Found { name: Some(name), files }));
    found
}

/// By label, the files whose topics a variable turns off. A check finds their cluster once it is turned on.
fn switched_off(estate: &Estate) -> BTreeMap<Text, BTreeSet<&str>> {
    let mut clusters: BTreeMap<Text, BTreeSet<&str>> = BTreeMap::new();
    for remark in &estate.remarks {
        if let Remark::SwitchedOff { format, cluster, span } = remark
            && let Some(source) = estate.sources.get(span.file)
        {
            clusters.entry(label(*format, cluster, &source.project_path)).or_default().insert(&source.project_path);
        }
    }
    clusters
}

/// By file or folder, the one cluster that is defined there, or `None` if several are.
fn owners<'a>(found: &[Found<'a>]) -> Map<&'a str, Option<usize>> {
    let mut owners = Map::default();
    for (index, cluster) in found.iter().enumerate() {
        for path in cluster.files.iter().flat_map(|file| path::ancestors(file)) {
            owners
                .entry(path)
                .and_modify(|only: &mut Option<usize>| *only = only.filter(|only| *only == index))
                .or_insert(Some(index));
        }
    }
    owners
}

/// The fewest folders that hold these files and no other cluster's. None if a file is shared: the name then decides.
fn paths<'a>(files: &BTreeSet<&'a str>, is_own: impl Fn(&str) -> bool) -> Vec<&'a str> {
    // By the widest folder of its own, the narrowest that still holds all the files in that.
    let mut narrowest: BTreeMap<&str, &str> = BTreeMap::new();
    for file in files {
        let Some(widest) = path::ancestors(file).take_while(|path| is_own(path)).last() else { return Vec::new() };
        let shared = narrowest.entry(widest).or_insert(if widest == *file { file } else { path::folder(file) });
        *shared =
            path::ancestors(shared).find(|above| path::ancestors(file).any(|own| own == *above)).unwrap_or(widest);
    }
    narrowest.into_values().collect()
}

pub fn literal_glob(path: &str) -> String {
    path.chars().flat_map(|c| "*?[]{}!".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
