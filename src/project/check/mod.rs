//! Judges a set of definitions by creating them in simulated clusters.

mod labels;
mod portability;
pub mod report;

pub use portability::check_targets;
pub use report::Report;

use super::duplicates::{self, ENVIRONMENTS};
use super::groups::{self, Group};
use super::loader::{Loader, Purpose};
use super::origins::{Background, EarlierTopics};
use super::registry;
use super::suppressions::{self, WaiverUse};
use super::uses::TopicUses;
use super::uses::check::UseFindings;
use crate::base::error::Result;
use crate::base::text::Set;
use crate::formats::{Estate, check_finding_count};
use crate::model::finding::{Finding, rules};
use crate::model::settings::Settings;
use crate::model::target::Target;
use crate::rules::policy::{conduktor, jikkou, owners};
use labels::Labels;
use report::{TargetUsed, Verdicts};

rules! {
    OTHER_VERSION = "target-version-approximated", Unchecked, Note,
        "The cluster's Kafka version has no catalogue, so the nearest one was used.",
        "A key that only one of the two versions has may be misjudged.";
    CLUSTER_UNDEFINED = "cluster-undefined", Risk, Warning,
        "A topic is labelled for a cluster that the files do not define, although they define others.",
        "Strimzi ignores a topic whose `strimzi.io/cluster` label matches no cluster.";
    CLUSTER_UNLABELLED = "cluster-label-missing", Risk, Warning,
        "A Strimzi topic has no `strimzi.io/cluster` label.",
        "A Topic Operator picks up only the resources that are labelled for its cluster, so the topic is never \
         created. Turn this off if a later step adds the label, or if a standalone operator selects by another.";
}

pub fn check(estate: &Estate, settings: &Settings, now: i64) -> Result<Report> {
    Ok(judge(estate, settings, now)?.into_report(estate, settings.strict))
}

pub fn judge(estate: &Estate, settings: &Settings, now: i64) -> Result<Verdicts> {
    judge_since(None, estate, settings, now)
}

/// As `judge`, for the later version of a plan.
pub fn judge_since(
    earlier: Option<&EarlierTopics>,
    estate: &Estate,
    settings: &Settings,
    now: i64,
) -> Result<Verdicts> {
    let mut verdicts = gather(earlier, estate, settings, now)?;
    if cfg!(feature = "files") {
        super::edit::attach_fixes(&mut verdicts.findings, estate, settings);
    }
    Ok(verdicts)
}

/// Working out a fix takes another parse of its file.
pub fn judge_without_fixes(estate: &Estate, settings: &Settings, now: i64) -> Result<Verdicts> {
    gather(None, estate, settings, now)
}

fn gather(earlier: Option<&EarlierTopics>, estate: &Estate, settings: &Settings, now: i64) -> Result<Verdicts> {
    let (findings, house_rules) = (reading_findings(estate, settings), registry::house_rules(settings));
    let mut verdicts = Verdicts { findings, house_rules, ..Verdicts::default() };
    let mut waivers = WaiverUse::new(now);
    waivers.apply(&settings.policy, &[], &mut verdicts.findings);
    let mut said = Set::default();
    let groups = groups::checked_apart(estate, settings)?;
    let mut note = duplicates::between(&groups);
    let mut has_note = false;
    let labels = cfg!(feature = "files").then(|| Labels::of(estate));
    let mut of_uses = cfg!(feature = "files").then(|| UseFindings::new(estate, &groups, settings)).transpose()?;
    if let Some(of_uses) = &mut of_uses {
        waivers.apply(&settings.policy, &[], &mut of_uses.unplaced);
        verdicts.findings.append(&mut of_uses.unplaced);
    }
    let uses = if cfg!(feature = "files") { TopicUses::gather(estate, &groups, settings) } else { None };
    for (index, group) in groups.iter().enumerate() {
        let of_topics = uses.as_ref().and_then(|uses| TopicUses::new(uses, index));
        let background = Background { earlier, uses: of_topics.as_ref() };
        let mut loader = Loader::new(group, &estate.sources, Purpose::Check, now).knowing(background).load()?;
        let own_note = note.take_if(|(own, _)| std::ptr::eq(*own, group)).map(|(_, note)| note);
        for mut finding in labels.iter().flat_map(|own| own.missing(group)).chain(own_note) {
            group.claim(&mut finding, None);
            loader.findings.extend(group.context.grade(&mut finding).then_some(finding));
        }
        if let Some(of_uses) = &mut of_uses {
            loader.findings.extend(of_uses.take(index, &loader.cluster));
        }
        // One note on environments serves the whole run.
        loader.findings.retain(|own| own.rule.id != ENVIRONMENTS.id || !std::mem::replace(&mut has_note, true));
        waivers.apply(&group.context.settings.policy, &group.context.cluster_names, &mut loader.findings);
        verdicts.findings.append(&mut loader.findings);
        check_finding_count(verdicts.findings.len())?;
        verdicts.clients.append(&mut loader.references);
        for mut finding in
            about_cluster(group, labels.as_ref()).filter(|finding| said.insert((finding.span, finding.message.clone())))
        {
            group.claim(&mut finding, None);
            if group.context.grade(&mut finding) {
                verdicts.findings.push(finding);
            }
        }
        let used = TargetUsed::of(group);
        if verdicts.targets.last() != Some(&used) {
            verdicts.targets.push(used);
        }
    }
    verdicts.set_aside = suppressions::apply(&mut verdicts.findings, estate, settings, waivers)?;
    check_finding_count(verdicts.findings.len())?;
    Ok(verdicts)
}

/// Findings on a whole cluster rather than on one definition.
fn about_cluster(group: &Group, labels: Option<&Labels>) -> impl Iterator<Item = Finding> + use<> {
    let policy = &group.context.settings.policy;
    let of_policy = [
        group.findings.clone(),
        owners::overlaps(policy),
        conduktor::unenforced(&policy.conduktor_resources),
        jikkou::unenforced(&group.context.jikkou_policies),
    ];
    let undefined = labels.and_then(|own| own.undefined(group));
    [other_version(group), undefined].into_iter().flatten().chain(of_policy.into_iter().flatten())
}

/// The readers' findings, graded by the settings of each file's cluster.
pub fn reading_findings(estate: &Estate, settings: &Settings) -> Vec<Finding> {
    let grade = |finding: &Finding| {
        let source = finding.span.and_then(|span| estate.sources.get(span.file));
        let cluster = settings.by_cluster.iter().find(|cluster| match &finding.cluster {
            Some(read_for) => cluster.name == *read_for,
            None => source.is_some_and(|source| cluster.holds(&source.project_path)),
        });
        let mut finding = finding.clone();
        cluster.map_or(settings, |cluster| &cluster.settings).grade(&mut finding).then_some(finding)
    };
    estate.findings.iter().filter_map(grade).collect()
}

fn other_version(group: &Group) -> Option<Finding> {
    let (target, used) = (group.context.target, Target::Kafka(group.context.target.kafka_version()));
    let is_approximated = matches!(target, Target::Kafka(_)) && target != used;
    is_approximated
        .then(|| OTHER_VERSION.finding(format!("there is no catalogue for {target}, so that of {used} was used")))
}
