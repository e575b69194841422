//! Sorts definitions into the clusters that they describe, and works out what is known of each.

mod bins;
pub mod environment;
pub mod identity;
mod split;

pub use bins::holds;

use crate::base::error::Result;
use crate::base::source::path;
use crate::base::text::{Set, Text};
use crate::formats::{Definition, Estate, Format, Item, Platform, existing, problems};
use crate::model::Topic;
use crate::model::context::{Context, Mode};
use crate::model::finding::Finding;
use crate::model::settings::Settings;
use crate::model::settings::policy::conduktor::Resource;
use crate::model::settings::policy::jikkou::JikkouPolicy;
use crate::model::target::Target;
use crate::syntax::tree::Node;
use bins::{Bins, check_cluster_count, put};
use environment::environment;
use identity::{Identity, Reach};
use serde::Serialize;

/// What chose a cluster's target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum TargetSource {
    Settings,
    /// A snapshot, or the cluster's own definition.
    Cluster,
    /// The format of the files.
    Format,
    Default,
}

#[derive(Clone)]
pub struct Member<'a> {
    pub definition: &'a Definition,
    /// Among the estate's definitions.
    pub index: usize,
    pub folder: &'a str,
    /// The one that its folder's path speaks of.
    pub environment: Option<Text>,
    /// A `clusters` entry, a public address or a cloud id proves which cluster it is in.
    pub is_placed: bool,
}

/// The definitions of one cluster.
pub struct Group<'a> {
    /// For people: the name of its `clusters` entry, or a short label such as `prod/main`.
    pub name: Option<Text>,
    /// The name of its `clusters` entry, or else the name or the addresses that its files give.
    pub declared: Option<Text>,
    /// For programs: `declared` where `name` only shortens it, and else `name`.
    pub id: Option<Text>,
    pub context: Context,
    pub target_source: TargetSource,
    /// About the cluster's policy resources that could not be read.
    pub findings: Vec<Finding>,
    /// `None` if the settings give no `existing`.
    pub existing: Option<Vec<Topic>>,
    /// By folder, then by file, so that the order of the files never changes a verdict.
    pub members: Vec<Member<'a>>,
}

/// How finely to divide the definitions that give one name for their cluster.
#[derive(Clone, Copy, PartialEq)]
enum Division {
    None,
    Environments,
    Resources,
}

/// A cluster for each name that the files give, and for each environment that repeats the name.
pub fn groups<'a>(estate: &'a Estate, settings: &Settings) -> Result<Vec<Group<'a>>> {
    divide(estate, settings, Division::Environments)
}

/// As `groups`, and apart for each `Kafka` resource too. Such parts share a name, so they serve only for judging.
pub fn checked_apart<'a>(estate: &'a Estate, settings: &Settings) -> Result<Vec<Group<'a>>> {
    divide(estate, settings, Division::Resources)
}

/// The groups to choose from. Unless `name` picks one environment, those that repeat a name count as one cluster.
pub fn choices<'a>(estate: &'a Estate, settings: &Settings, name: Option<&str>) -> Result<Vec<Group<'a>>> {
    if let Some(name) = name {
        let groups = groups(estate, settings)?;
        if groups.iter().any(|group| group.name.as_deref() == Some(name)) {
            return Ok(groups);
        }
    }
    divide(estate, settings, Division::None)
}

/// Keeps the groups of this name, or failing that those that have it among their others. `""` is for no name.
pub fn keep_named(groups: &mut Vec<Group>, name: Option<&str>) {
    let Some(name) = name else { return };
    let is_named = |group: &Group| group.name.as_deref().unwrap_or_default() == name;
    if groups.iter().any(is_named) {
        groups.retain(is_named);
    } else {
        groups.retain(|group| group.context.cluster_names.iter().any(|own| &**own == name));
    }
}

/// The label of the cluster that a file declares, as if no settings named it.
pub fn label(format: Format, declared: &Text, project_path: &str) -> Text {
    label_in(&Identity::new(format, declared), environment(path::folder(project_path)).as_ref())
}

fn label_in(identity: &Identity, environment: Option<&Text>) -> Text {
    match environment {
        Some(environment) if identity.reach == Reach::Environment => format!("{environment}/{}", identity.label).into(),
        _ => identity.label.clone(),
    }
}

fn divide<'a>(estate: &'a Estate, settings: &Settings, division: Division) -> Result<Vec<Group<'a>>> {
    let mut groups = Vec::new();
    for (key, members) in bins::by_cluster(estate, settings)? {
        let configured = key.configured.and_then(|index| settings.by_cluster.get(index));
        let settings = configured.map_or(settings, |cluster| &cluster.settings);
        let entry = configured.map(|cluster| &cluster.name);
        let repeating = members.iter().find_map(|member| Identity::of(member.definition)).filter(|identity| {
            identity.reach == Reach::Environment
                && entry.is_none()
                && key.rendering.is_none()
                && division != Division::None
        });
        let parts = match &repeating {
            Some(identity) if cfg!(feature = "files") => parts(identity, members, division),
            _ => vec![(entry.cloned().or(key.declared), members)],
        };
        for (name, members) in parts {
            let names = Names::of(name, entry, &members);
            for (implied, members) in by_implied_target(members, settings) {
                groups.push(Group::new(names.clone(), settings, implied, members)?);
                check_cluster_count(groups.len())?;
            }
        }
    }
    Ok(groups)
}

fn parts<'a>(identity: &Identity, members: Vec<Member<'a>>, division: Division) -> Bins<Option<Text>, Member<'a>> {
    let mut parts = Vec::new();
    for (environment, members) in split::by_environment(members) {
        let name = label_in(identity, environment.as_ref());
        let own = if division == Division::Resources { split::by_own_resource(members) } else { vec![members] };
        parts.extend(own.into_iter().map(|members| (Some(name.clone()), members)));
    }
    parts
}

/// Formats for different targets cannot describe one cluster. What fits any target follows the rest, if they agree.
fn by_implied_target<'a>(members: Vec<Member<'a>>, settings: &Settings) -> Bins<Option<Target>, Member<'a>> {
    let is_neutral = |member: &Member| member.definition.platform() == Platform::Any;
    let mut implied =
        members.iter().filter(|member| !is_neutral(member)).map(|member| member.definition.implied_target());
    let first = implied.next();
    if settings.target.is_some() || implied.all(|target| Some(target) == first) {
        return vec![(first.flatten(), members)];
    }
    let mut bins = Vec::new();
    for member in members {
        put(&mut bins, member.definition.implied_target(), member);
    }
    bins
}

#[derive(Clone)]
struct Names {
    name: Option<Text>,
    declared: Option<Text>,
    id: Option<Text>,
    /// The others that settings may know the cluster by.
    aliases: Vec<Text>,
}

impl Names {
    fn of(name: Option<Text>, entry: Option<&Text>, members: &[Member]) -> Self {
        if entry.is_some() {
            return Self { declared: name.clone(), id: name.clone(), name, aliases: Vec::new() };
        }
        let definitions = || members.iter().map(|member| member.definition);
        let declared = definitions().find_map(|own| own.cluster.clone()).or(name.clone());
        let short = definitions().find_map(Identity::of).map(|identity| identity.label);
        let mut seen: Set<&Text> = declared.iter().collect();
        let all = name.iter().chain(&short).chain(definitions().flat_map(|own| &own.cluster));
        let aliases = all.filter(|alias| seen.insert(alias)).cloned().collect();
        let id = if name == short { declared.clone() } else { name.clone() };
        Self { name, declared, id, aliases }
    }
}

impl<'a> Group<'a> {
    /// Marks a finding as this cluster's. `declared` is what the definition that it is about calls the cluster.
    pub fn claim(&self, finding: &mut Finding, declared: Option<&Text>) {
        finding.cluster.clone_from(&self.name);
        let declared = declared.filter(|own| self.context.cluster_names.contains(own));
        finding.declared_cluster = declared.or(self.declared.as_ref()).cloned();
    }

    fn new(names: Names, given: &Settings, implied: Option<Target>, members: Vec<Member<'a>>) -> Result<Self> {
        let existing = existing::load(given)?;
        let mut defined = members.iter().filter_map(|member| {
            if let Item::Cluster(facts) = &member.definition.item { Some(&**facts) } else { None }
        });
        // Definitions that disagree describe different environments, so none of them is used.
        let defined = defined.next().filter(|first| defined.all(|other| other == *first));
        let mut settings = given.clone();
        for facts in defined.into_iter().chain(existing.as_ref().map(|existing| &existing.facts)) {
            settings = settings.completed_by(facts)?;
        }
        let target_source = match (given.target, settings.target, implied) {
            (Some(_), ..) => TargetSource::Settings,
            (_, Some(_), _) => TargetSource::Cluster,
            (.., Some(target)) => {
                settings = settings.with("target", Some(Node::quoted(&target.to_string())))?;
                TargetSource::Format
            }
            _ => TargetSource::Default,
        };
        let (mut resources, mut jikkou_policies, mut findings) = (Vec::new(), Vec::new(), Vec::new());
        for member in &members {
            if cfg!(feature = "files")
                && let Item::Governance(node) = &member.definition.item
            {
                let read = match member.definition.format {
                    Format::Jikkou => JikkouPolicy::parse(node).map(|policy| jikkou_policies.push(policy)),
                    _ => Resource::parse(node).map(|_| resources.push(node.clone())),
                };
                findings.extend(read.err().map(problems::of_error));
            }
        }
        if !resources.is_empty() {
            settings = settings.enforcing(resources)?;
        }
        let mut context =
            Context::new(settings, Mode::Check { knows_all_settings: defined.is_some_and(|facts| facts.is_complete) });
        context.jikkou_policies = jikkou_policies.into();
        context.is_aiven = members.iter().any(|member| member.definition.format == Format::TerraformAiven);
        let Names { name, declared, id, aliases } = names;
        context.cluster_names = declared.iter().cloned().chain(aliases).collect();
        let existing = existing.map(|existing| existing.topics);
        Ok(Self { name, declared, id, context, findings, target_source, existing, members })
    }
}
