//! Turns pairs of definitions into changes and findings.

mod deployers;
mod jikkou;
mod owners;
mod removal;
mod update;

use super::allowances::{Allowances, how_to_allow};
use super::change::{Action, Change};
use super::clusters::Clusters;
use super::doubt::hiding::Hiding;
use super::renderings::Renderings;
use super::rules::UNKNOWN;
use super::side::{Entry, Side};
use super::terraform::Uncertain;
use super::{PlanOptions, differences, pairing};
use crate::base::source::{FileId, Span};
use crate::base::text::{Map, Set, Text, counted, quoted};
use crate::model::context::Context;
use crate::model::finding::{Finding, FindingClass, Severity};
use crate::project::place::place;
use crate::rules::concentration::compatibility::INCOMPATIBLE;
use std::cell::OnceCell;

/// How many names a message lists before it counts the rest.
const NAMES_LISTED: usize = 10;

pub struct PlanBuilder<'a> {
    pub before: &'a Side<'a>,
    pub after: &'a Side<'a>,
    options: &'a PlanOptions,
    pub allowances: Allowances<'a>,
    clusters: Clusters<'a>,
    renderings: &'a BothRenderings,
    /// The names that the earlier version has in more than one cluster.
    repeated: OnceCell<Set<&'a Text>>,
    /// By cluster and backing topic, the concentrated topics that it held.
    guests: Map<(Option<Text>, Text), Vec<&'a Text>>,
    /// The concentrated topics that do not fit their backing topic in the later version.
    misfits: Set<(Option<Text>, Text)>,
    /// By topic, the clients that used it.
    clients: Map<String, Vec<&'a Text>>,
    pub changes: Vec<Change>,
    pub findings: Vec<(Version, Finding)>,
    /// The places, with their topics, of which something unknown has been said.
    doubted: Set<(Version, Option<FileId>, Option<Text>)>,
    pub unchanged: usize,
    /// How often something could not be told. Turning the rule off hides the finding, and proves nothing.
    pub doubts: usize,
}

pub struct BothRenderings {
    pub earlier: Renderings,
    pub later: Renderings,
}

/// A change on its way to the plan.
struct Draft {
    change: Change,
    findings: Vec<Finding>,
    /// A rendering that did not hold the topic now does.
    is_deployed_anew: bool,
}

impl Draft {
    fn new(entry: &Entry, action: Action) -> Self {
        let change = Change {
            topic: entry.name.clone(),
            action,
            destructive: false,
            allowed: false,
            cluster_id: None,
            cluster: entry.cluster.clone(),
            v_cluster: entry.topic.v_cluster.clone(),
            renamed_to: None,
            location: None,
            differences: Vec::new(),
            effects: Vec::new(),
            used_by: Vec::new(),
            allowance: String::new(),
            is_located_earlier: false,
            grades: Vec::new(),
        };
        Self { change, findings: Vec::new(), is_deployed_anew: false }
    }
}

impl<'a> PlanBuilder<'a> {
    pub fn new(
        before: &'a Side<'a>,
        after: &'a Side<'a>,
        renderings: &'a BothRenderings,
        options: &'a PlanOptions,
        judged: &[Finding],
    ) -> Self {
        let mut guests: Map<_, Vec<&Text>> = Map::default();
        for (entry, backing) in before.entries.iter().filter_map(|entry| Some((entry, entry.backing()?))) {
            guests.entry((entry.cluster.clone(), backing.name.clone())).or_default().push(&entry.name);
        }
        let misfits = judged.iter().filter(|finding| finding.rule.id == INCOMPATIBLE.id);
        Self {
            before,
            after,
            options,
            allowances: Allowances::new(options),
            clusters: Clusters::new(before, after),
            renderings,
            repeated: OnceCell::new(),
            guests,
            misfits: misfits.filter_map(|finding| Some((finding.cluster.clone(), finding.topic.clone()?))).collect(),
            clients: removal::clients_by_topic(before, after),
            changes: Vec::new(),
            findings: Vec::new(),
            doubted: Set::default(),
            unchanged: 0,
            doubts: 0,
        }
    }

    pub fn run(&mut self) {
        let (before, after) = (self.before, self.after);
        let pairing = pairing::pair(before, after, &self.clusters);
        let (hidden_before, uncertain_before) = (Hiding::new(before, after), Uncertain::new(before, after));
        let has_failed_rendering = before.estate.renderings.iter().any(|own| own.failure.is_some());
        let mut created = Vec::new();
        for (new, earlier) in after.entries.iter().zip(&pairing.earlier) {
            match earlier.and_then(|index| before.entries.get(index)) {
                Some(old) => self.update(old, new),
                // What could not be rendered is doubted as a whole.
                None if has_failed_rendering && new.definition.rendering.is_some() => {}
                None if hidden_before.hiding_place(new).or(uncertain_before.may_hold(new)).is_some() => {
                    let message = "the earlier version could not be read, so it is not known whether this topic is new";
                    self.note(UNKNOWN.finding(message), new);
                }
                None => {
                    let mut draft = Draft::new(new, Action::Create);
                    draft.change.differences = differences::of_creation(new.topic);
                    if new.is_nameless() || new.definition.is_tentative {
                        draft.change.effects.push("a variable decides whether it exists, or under what name".into());
                    }
                    self.finish(draft, new, Version::Later);
                    created.push(new);
                }
            }
        }
        let gone = before.entries.iter().zip(&pairing.is_continued).filter(|(_, is_continued)| !**is_continued);
        self.remove(&gone.map(|(entry, _)| entry).collect::<Vec<_>>(), &created);
    }

    /// Grades a finding that already has its place, and returns the grade.
    pub fn keep(&mut self, mut finding: Finding, context: &Context, version: Version) -> Option<Severity> {
        if finding.rule.id == UNKNOWN.id {
            self.doubts += 1;
            let file = finding.span.map(|span| span.file);
            self.doubted.extend([(version, file, finding.topic.clone()), (version, file, None)]);
        }
        let severity = context.grade(&mut finding).then_some(finding.severity)?;
        self.findings.push((version, finding));
        Some(severity)
    }

    /// Leaves out those about a topic or a file of which something more exact has been said.
    pub fn keep_doubts(&mut self, doubts: impl IntoIterator<Item = Finding>, version: Version) {
        let is_new =
            |own: &Finding| !self.doubted.contains(&(version, own.span.map(|span| span.file), own.topic.clone()));
        for finding in doubts.into_iter().filter(is_new).collect::<Vec<_>>() {
            self.keep(finding, &self.after.context.clone(), version);
        }
    }

    /// Records a finding on a topic of the later version without attaching it to a change.
    fn note(&mut self, mut finding: Finding, entry: &Entry) {
        place(&mut finding, entry.definition, &self.after.estate.sources);
        self.keep(about(finding, entry), &entry.context, Version::Later);
    }

    /// Every error in a draft is a reason to call the change destructive. `entry` is where findings point.
    fn finish(&mut self, Draft { mut change, findings, .. }: Draft, entry: &Entry, version: Version) {
        let sources = if version == Version::Later { &self.after.estate.sources } else { &self.before.estate.sources };
        change.is_located_earlier = version == Version::Earlier;
        change.location = sources.locate(entry.definition.span);
        if let Some(place) = &mut change.location {
            place.span = Span::NOWHERE;
        }
        change.destructive = findings.iter().any(|finding| finding.severity == Severity::Error);
        change.allowed = change.destructive;
        change.grades.resize(change.effects.len(), None);
        let clusters: Vec<&Text> =
            entry.context.cluster_names.iter().chain(&change.cluster).chain(&entry.configured).collect();
        let is_allowed = change.destructive && self.allowances.allows(&change.topic, &clusters, &entry.context);
        if change.destructive {
            change.allowance = self.allowance(&change);
        }
        for mut finding in findings {
            place(&mut finding, entry.definition, sources);
            (finding.topic, finding.cluster) = (Some(change.topic.clone()), change.cluster.clone());
            finding.v_cluster.clone_from(&change.v_cluster);
            let (effect, rule) = (finding.message.to_string(), finding.rule);
            if finding.severity == Severity::Error && rule.class == FindingClass::Risk {
                finding = if is_allowed {
                    finding.at_most_warning().help("it is allowed by name")
                } else {
                    finding.help(how_to_allow(&change.allowance))
                };
            }
            let severity = self.keep(finding, &entry.context, version);
            change.allowed &= severity != Some(Severity::Error);
            change.effects.push(effect);
            change.grades.push(severity.map(|severity| (severity, rule.id)));
        }
        self.apply_jikkou_policies(&change, entry, version);
        self.changes.push(change);
    }

    /// A bare name would let the same change through in every other cluster too.
    fn allowance(&self, change: &Change) -> String {
        let repeated = self.repeated.get_or_init(|| {
            let mut first = Map::default();
            let entries = self.before.entries.iter();
            let again = entries.filter(|own| *first.entry(&own.name).or_insert(&own.cluster) != &own.cluster);
            again.map(|own| &own.name).collect()
        });
        match &change.cluster {
            Some(cluster) if repeated.contains(&change.topic) => format!("{}@{cluster}", change.topic),
            _ => change.topic.to_string(),
        }
    }

    /// `, which holds 2 concentrated topics ("a", "b")`, or nothing.
    fn holding(&self, old: &Entry) -> String {
        let guests = self.guests_of(old);
        match guests.len() {
            0 => String::new(),
            count => format!(", which holds {} ({})", counted(count, "concentrated topic"), listed(guests)),
        }
    }

    fn guests_of(&self, old: &Entry) -> &[&'a Text] {
        if old.topic.v_cluster.is_some() {
            return &[];
        }
        self.guests.get(&(old.cluster.clone(), old.name.clone())).map_or(&[], |guests| guests)
    }
}

/// Which files a finding points into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Version {
    Earlier,
    Later,
    /// Those that differ, whether or not they were read.
    Changed,
}

fn about(mut finding: Finding, entry: &Entry) -> Finding {
    (finding.cluster, finding.v_cluster) = (entry.cluster.clone(), entry.topic.v_cluster.clone());
    finding.about(entry.name.clone())
}

fn listed(names: &[&Text]) -> String {
    let shown: Vec<String> = names.iter().take(NAMES_LISTED).map(|name| quoted(name)).collect();
    match names.len().saturating_sub(NAMES_LISTED) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The parts that are there, as one sentence.
fn joined<const N: usize>(parts: [Option<String>; N]) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
