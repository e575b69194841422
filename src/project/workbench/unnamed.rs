//! Folders of several environments that count as one cluster, because nothing says which is which.
//!
//! A check judges them apart all the same. An edit cannot, since it has to choose one of them.

use crate::base::error::Result;
use crate::base::source::path;
use crate::base::text::{Set, Text};
use crate::formats::Estate;
use crate::project::Project;
use crate::project::groups::environment::environment;
use crate::project::groups::{Group, Member, groups};
use crate::project::init::literal_glob;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// An entry for `clusters`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct UnnamedEnvironment {
    pub name: Rc<str>,
    pub paths: Vec<String>,
}

impl Project {
    /// Settings that list any cluster have said what there is.
    pub(crate) fn unnamed_environments(&self) -> Result<Vec<UnnamedEnvironment>> {
        let (estate, settings) = (self.estate()?, self.settings()?);
        Ok(if settings.by_cluster.is_empty() { among(&groups(&estate, settings)?, &estate) } else { Vec::new() })
    }
}

fn among(groups: &[Group], estate: &Estate) -> Vec<UnnamedEnvironment> {
    let (merged, others): (Vec<&Group>, Vec<&Group>) = groups.iter().partition(|group| is_merged(group));
    if merged.is_empty() {
        return Vec::new();
    }
    let file_of = |member: &Member| member.definition.path(&estate.sources).to_owned();
    let other_files: Vec<String> = others.iter().flat_map(|group| topics(group)).map(file_of).collect();
    let taken: Set<&str> = other_files.iter().flat_map(|file| path::ancestors(file)).collect();
    let mut found: BTreeMap<&Text, BTreeSet<String>> = BTreeMap::new();
    for member in merged.iter().flat_map(|group| topics(group)) {
        let Some(name) = &member.environment else { continue };
        let is_own = |folder: &&str| !taken.contains(folder) && environment(folder).as_ref() == Some(name);
        let glob = match path::ancestors(member.folder).take_while(is_own).last() {
            Some(folder) => format!("{}/**", literal_glob(folder)),
            None => literal_glob(&file_of(member)),
        };
        found.entry(name).or_default().insert(glob);
    }
    found
        .into_iter()
        .map(|(name, paths)| UnnamedEnvironment { name: name.clone(), paths: Vec::from_iter(paths) })
        .collect()
}

pub fn is_merged(group: &Group) -> bool {
    let unproved = topics(group).filter(|member| !member.is_placed && member.definition.rendering.is_none());
    let mut environments = unproved.filter_map(|member| member.environment.as_ref());
    environments.next().is_some_and(|first| environments.any(|other| other != first))
}

/// The one environment of a cluster's folders, if its name does not tell it.
pub fn untold_environment(group: &Group) -> Option<Text> {
    let mut environments = topics(group).map(|member| &member.environment);
    let first = environments.next()?.as_ref()?;
    let is_told = group.name.as_ref().is_none_or(|name| environment(name).is_some());
    (!is_told && environments.all(|other| other.as_ref() == Some(first))).then(|| first.clone())
}

fn topics<'a, 'g>(group: &'g Group<'a>) -> impl Iterator<Item = &'g Member<'a>> {
    group.members.iter().filter(|member| member.definition.topic().is_some())
}
