//! What a change to the files does to the cluster.
//!
//! Each version of the files is a `Side`. `pairing` finds which definitions are the same topic, `differences` what
//! changed between two, and `steps` what that does. `doubt` accounts for every change that none of them can show.

mod allowances;
mod change;
mod clusters;
mod differences;
mod doubt;
mod earlier;
mod others;
mod pairing;
mod renderings;
pub mod rules;
mod side;
mod steps;
mod terraform;
mod users;
mod versions;

pub use allowances::allow_flag;
pub use change::{Action, Change, OtherChange};
pub use versions::{Bystander, Position, Versions};

use crate::base::error::Result;
use crate::base::source::{Sources, Span};
use crate::base::text::{Set, Text};
use crate::cluster::ops::{add_partitions, update_topic};
use crate::model::finding::{Finding, Rule};
use crate::model::settings::Settings;
use crate::project::check::{self, Report, report};
use crate::rules::LIMIT;
use crate::syntax::tree::{Node, Value};
use doubt::hiding::is_emptied;
use renderings::Renderings;
use serde::{Deserialize, Serialize};
use side::Side;
use std::rc::Rc;
use steps::{BothRenderings, PlanBuilder, Version};
use terraform::Matching;
use users::Users;

pub static RULE_LISTS: &[&[&Rule]] = &[rules::RULES];

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct PlanOptions {
    /// Names or globs of topics whose destructive changes are let through, beside those in the settings. `TOPIC@CLUSTER`
    /// holds in one cluster.
    pub allow: Vec<Rc<str>>,
    /// Against a snapshot or a listing, take the topics that no file defines for deletions.
    pub prune: bool,
    /// Leave out the findings that the earlier version had too.
    pub only_new: bool,
}

/// What `check` says of the new files, and what changes on the way there.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    #[serde(flatten)]
    pub report: Report,
    /// False if something changed whose effect is not known. Only a complete plan proves that nothing else changes.
    pub complete: bool,
    /// Destructive ones first.
    pub changes: Vec<Change>,
    /// To streams, concentration rules, virtual clusters and ACLs.
    pub other_changes: Vec<OtherChange>,
    /// Topics that are the same in both versions.
    pub unchanged: usize,
}

pub fn plan(versions: &Versions, settings: &Settings, options: &PlanOptions, now: i64) -> Result<Plan> {
    let Versions { earlier, later, checked, files, .. } = versions;
    let Matching { earlier: old_states, later: new_states, earlier_doubts, later_doubts, .. } =
        terraform::match_roots(earlier, later, files);
    let without_existing = settings.forcing("existing", &Node::new(Value::Null, Span::NOWHERE))?;
    let mut before = Side::new(earlier, old_states, &without_existing, now)?;
    before.name_clusters(&versions.earlier_settings, settings);
    let settings = &with_live_topics(settings, &before)?;
    let after = Side::new(later, new_states, settings, now)?;
    terraform::follow(&mut before, &after);
    let mut verdicts = check::judge_since(earlier::topics(&before, &after).as_ref(), checked, settings, now)?;

    let renderings = BothRenderings {
        earlier: Renderings::new(earlier, &files.earlier),
        later: Renderings::new(later, &files.later),
    };
    let mut builder = PlanBuilder::new(&before, &after, &renderings, options, &verdicts.findings);
    builder.run();
    let mut other_changes = others::compare(&mut builder);
    let users = Users::new(&before, &after, settings);
    let left_behind = users.name(&mut builder.changes);
    builder.findings.extend(left_behind.into_iter().map(|finding| (Version::Later, finding)));
    let mut changed_sources = Sources::default();
    if !before.is_live() && !after.is_live() {
        other_changes.extend(users.acl_changes());
        let doubts = doubt::account(&before, &after, files);
        builder.keep_doubts(doubts.earlier.into_iter().chain(earlier_doubts), Version::Earlier);
        builder.keep_doubts(doubts.later.into_iter().chain(later_doubts), Version::Later);
        builder.keep_doubts(doubts.changed, Version::Changed);
        changed_sources = doubts.changed_sources;
    }
    let PlanBuilder { mut changes, findings, unchanged, doubts, allowances, .. } = builder;
    changes.sort_by_key(|change| !change.destructive);
    let clusters: Vec<_> = before.groups.iter().chain(&after.groups).map(report::TargetUsed::of).collect();
    let id_of = report::cluster_ids(&clusters);
    for change in &mut changes {
        change.cluster_id = id_of(&change.cluster);
    }

    let said = findings.iter().map(|(_, finding)| (finding.rule.id, &finding.topic)).collect();
    verdicts.findings.retain(|finding| !is_said_better(finding, &said) && !is_emptied_file(finding, versions));
    if let Some(known) = &versions.earlier_findings {
        verdicts.set_aside.earlier = Some(known.apply(&mut verdicts.findings, &checked.sources, &mut Vec::new()));
    }
    verdicts.findings.extend(allowances.unused(&after));
    let mut report = verdicts.into_report(checked, settings.strict);
    for (version, finding) in findings {
        let sources = match version {
            Version::Earlier => &earlier.sources,
            Version::Later => &later.sources,
            Version::Changed => &changed_sources,
        };
        let is_among_checked =
            version == Version::Later && finding.span.is_some_and(|span| checked.sources.get(span.file).is_some());
        let mut diagnostic = finding.into_diagnostic(sources);
        // Only the files that were checked are at hand for an excerpt.
        if !is_among_checked && let Some(place) = &mut diagnostic.location {
            place.span = Span::NOWHERE;
        }
        report.diagnostics.push(diagnostic);
    }
    report::sort(&mut report.diagnostics);
    report.diagnostics.dedup_by(|later, earlier| later.location.is_some() && report::is_same(later, earlier));
    report.identify_clusters();
    report.recount(settings.strict);
    let complete = doubts == 0 && report.diagnostics.iter().all(|diagnostic| diagnostic.rule != LIMIT.id);
    Ok(Plan { report, complete, changes, other_changes, unchanged })
}

/// A snapshot to compare with also tells which topics exist, so that their definitions are judged as updates.
fn with_live_topics(settings: &Settings, before: &Side) -> Result<Settings> {
    let mut sources = before.estate.sources.iter();
    match (sources.next(), sources.next()) {
        (Some((_, source)), None) if before.is_live() && before.estate.findings.is_empty() => {
            let file = Node::empty_map()
                .with("path", Some(Node::quoted(&source.path)))
                .with("text", Some(Node::quoted(&source.text)));
            settings.with("existing", Some(file))
        }
        _ => Ok(settings.clone()),
    }
}

/// Against `existing`, a check reports these too, but without knowing what the deploy tool makes of them.
fn is_said_better(finding: &Finding, said: &Set<(&str, &Option<Text>)>) -> bool {
    let pairs = [
        (&add_partitions::CANNOT_SHRINK, &rules::SHRINKS),
        (&add_partitions::KEYS_MOVE, &rules::GROWS),
        (&update_topic::NEEDS_REASSIGNMENT, &rules::REPLICAS),
        (&update_topic::NEEDS_REASSIGNMENT, &rules::RECREATED),
    ];
    pairs.iter().any(|(plain, better)| plain.id == finding.rule.id && said.contains(&(better.id, &finding.topic)))
}

/// A file whose last definition was taken out is not in an unknown format.
fn is_emptied_file(finding: &Finding, versions: &Versions) -> bool {
    let source = finding.span.and_then(|span| versions.checked.sources.get(span.file));
    source.is_some_and(|source| versions.defined_in(&source.project_path) && is_emptied(finding, source))
}
