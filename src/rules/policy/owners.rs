//! Who owns which names, and how much each may have.

use super::{Layers, UNDECIDED};
use crate::base::text::{nearest, quoted, units::Unit};
use crate::model::context::Effective;
use crate::model::finding::{Finding, rules};
use crate::model::settings::policy::{Owner, Policy};
use crate::model::{Field, Topic};
use crate::rules::counts;

rules! {
    UNOWNED = "policy-topic-unowned", Policy, Error,
        "The topic is under no owner's prefix.",
        "See `policy.owners`. `requireOwner: false` allows unowned topics, also for one scope.";
    FOLDER = "policy-owner-folder", Policy, Error,
        "One owner's folder defines another owner's topic.",
        "See `paths` under `policy.owners`. Whoever may approve changes to a folder then controls only their own topics.";
    ACCESS = "policy-owner-access", Policy, Error,
        "One owner's folder grants access to topics that are not its own.",
        "See `paths` under `policy.owners`. An ACL belongs with the topic that it opens, so that the topic's owner \
         approves it. An ACL on a prefix must stay within one of the owner's prefixes.";
    QUOTA = "policy-quota-exceeded", Policy, Error,
        "The topic takes its owner past a quota.",
        "Topics count in the order of their files. Retained bytes are `retention.bytes` times partitions, so under \
         that quota every topic needs a limit. A concentrated topic counts as a topic, with no partitions or bytes.";
    OVERLAP = "policy-owners-overlap", Policy, Error,
        "One owner's prefix lies inside another's.",
        "A topic under both goes to the owner with the longer prefix. If that is meant, turn this rule off.";
}

/// What a topic, or all of an owner's topics, take up.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Footprint {
    pub topics: i64,
    pub partitions: i64,
    /// Of the topics that have a limit.
    pub retained_bytes: i128,
    /// Topics whose size has no limit.
    pub unbounded: i64,
}

impl Footprint {
    pub fn of(config: &Effective, is_physical: bool) -> Self {
        if !is_physical {
            return Self { topics: 1, partitions: 0, retained_bytes: 0, unbounded: 0 };
        }
        let partitions = counts::partitions(config.context, config.topic).unwrap_or(0).clamp(0, i32::MAX.into());
        let (bytes, unbounded) = match config.limit("retention.bytes") {
            Some(i64::MAX) => (0, 1),
            limit => (limit.unwrap_or(0), 0),
        };
        Self { topics: 1, partitions, retained_bytes: i128::from(bytes) * i128::from(partitions), unbounded }
    }

    /// This with `times` of the other; -1 takes it away.
    pub fn plus(self, other: Self, times: i8) -> Self {
        Self {
            topics: self.topics + other.topics * i64::from(times),
            partitions: self.partitions + other.partitions * i64::from(times),
            retained_bytes: self.retained_bytes + other.retained_bytes * i128::from(times),
            unbounded: self.unbounded + other.unbounded * i64::from(times),
        }
    }
}

pub fn check_owned(policy: &Policy, layers: &Layers, name: &str) -> Option<Finding> {
    if !layers.setting(|layer| layer.require_owner).unwrap_or(!policy.owners.is_empty())
        || policy.owner_of(name).is_some()
    {
        return None;
    }
    let start = name.split_inclusive(['.', '_', '-']).next().unwrap_or(name);
    let help = match nearest(start, policy.owners.iter().flat_map(|owner| &owner.prefixes).map(|prefix| &**prefix)) {
        Some(prefix) => format!("did you mean the prefix {}?", quoted(prefix)),
        None => "start it with your team's prefix, or add an owner under policy.owners".into(),
    };
    Some(UNOWNED.finding(format!("{} is under no owner's prefix", quoted(name))).on(Field::Name).help(help))
}

pub fn check_folder(policy: &Policy, topic: &Topic) -> Option<Finding> {
    if topic.hides("name") {
        return None;
    }
    let file = topic.file()?;
    let owner = policy.owner(&topic.name).filter(|owner| !owner.has_file(file))?;
    let host = policy.owners.iter().find(|host| host.has_file(file))?;
    let [name, owner, host] = [&topic.name, &owner.name, &host.name].map(|text| quoted(text));
    let finding = FOLDER.finding(format!("{name} belongs to {owner}, but is defined in a file of {host}"));
    (owner != host).then(|| finding.on(Field::Name).help(format!("move it to the files of {owner}, or rename it")))
}

/// The owners whose paths hold the file.
pub fn of_file<'a>(policy: &'a Policy, project_path: &str) -> Vec<&'a Owner> {
    policy.owners.iter().filter(|owner| owner.has_file(project_path)).collect()
}

/// The topics that an ACL opens.
pub enum Reach<'a> {
    Name(&'a str),
    Prefix(String),
}

/// `hosts` are the owners of the file that grants it.
pub fn check_access(policy: &Policy, hosts: &[&Owner], reach: &Reach) -> Option<Finding> {
    let is_stranger = |owner: &&Owner| hosts.iter().all(|host| host.name != owner.name);
    let (start, opened, within) = match reach {
        Reach::Name(name) => (*name, quoted(name), None),
        Reach::Prefix(prefix) => {
            let lies_within = |owner: &&Owner| owner.prefixes.iter().any(|own| own.starts_with(prefix));
            let opened =
                if prefix.is_empty() { "every topic".into() } else { format!("the prefix {}", quoted(prefix)) };
            (prefix.as_str(), opened, policy.owners.iter().filter(is_stranger).find(lies_within))
        }
    };
    let whose = match (policy.owner(start), within) {
        (Some(owner), _) if is_stranger(&owner) => format!("belongs to {}", quoted(&owner.name)),
        (_, Some(_)) if start.is_empty() => "takes in those of other owners".into(),
        (_, Some(owner)) => format!("takes in the topics of {}", quoted(&owner.name)),
        (None, None) if policy.require_owner != Some(false) => "is under none of its prefixes".into(),
        _ => return None,
    };
    let finding =
        ACCESS.finding(format!("a file of {} grants access to {opened}, which {whose}", quoted(&hosts.first()?.name)));
    Some(finding.help("grant it in the files of the topic's owner, or ask for a waiver"))
}

pub fn hidden_access() -> Finding {
    UNDECIDED.finding("the topic of this ACL is not known, so it may be another owner's")
}

/// `growth` is what the request adds to `used`. Only what grows can be refused.
pub fn check_quota(owner: &Owner, used: Footprint, growth: Footprint, findings: &mut Vec<Finding>) {
    let (after, name) = (used.plus(growth, 1), quoted(&owner.name));
    let mut refuse = |field: Field, message: String| {
        findings.push(QUOTA.finding(message).on(field).help("free some, or raise the quota under policy.owners"))
    };
    for (what, field, total, added, quota) in [
        ("topics", Field::Name, after.topics, growth.topics, owner.quota.topics),
        ("partitions", Field::Partitions, after.partitions, growth.partitions, owner.quota.partitions),
    ] {
        if let Some(quota) = quota.filter(|quota| added > 0 && total > i64::from(*quota)) {
            refuse(field, format!("the owner {name} would have {total} {what}, and its quota is {quota}"));
        }
    }
    let Some(quota) = owner.quota.retained_bytes() else { return };
    let (field, allowed) = (Field::ConfigValue("retention.bytes".into()), Unit::Bytes.readable(quota));
    if growth.unbounded > 0 {
        refuse(field, format!("retention.bytes is unlimited, and the owner {name} may retain {allowed}"));
    } else if growth.retained_bytes > 0 && after.retained_bytes > quota.into() {
        let total = Unit::Bytes.readable(after.retained_bytes.try_into().unwrap_or(i64::MAX));
        refuse(field, format!("the owner {name} would retain {total}, and its quota is {allowed}"));
    }
}

pub fn overlaps(policy: &Policy) -> Vec<Finding> {
    let claims: Vec<(&str, &str)> =
        policy.owners.iter().flat_map(|owner| owner.prefixes.iter().map(|prefix| (&*owner.name, &**prefix))).collect();
    let mut findings = Vec::new();
    for (index, (owner, prefix)) in claims.iter().enumerate() {
        let overlaps = |(other, theirs): &&(&str, &str)| {
            other != owner && (prefix.starts_with(theirs) || theirs.starts_with(prefix))
        };
        if let Some((other, theirs)) = claims.iter().take(index).find(overlaps) {
            let [prefix, owner, theirs, other] = [prefix, owner, theirs, other].map(|text| quoted(text));
            let finding =
                OVERLAP.finding(format!("the prefix {prefix} of {owner} overlaps the prefix {theirs} of {other}"));
            findings.push(finding.help("change one of them under policy.owners"));
        }
    }
    findings
}
