//! Proposes settings from what a repository already holds.

mod clusters;
#[cfg(test)]
mod tests;

pub use clusters::literal_glob;

use crate::base::error::Result;
use crate::base::text::{Map, counted};
use crate::model::Topic;
use crate::model::settings::Settings;
use crate::model::settings::policy::template::Case;
use crate::project::groups::{self, Group, TargetSource};
use crate::project::{Project, render};
use crate::rules::naming::is_system_topic;

/// The share of the topics, in tenths, that a proposed rule must already hold for.
const AGREEMENT: usize = 8;
const MOST_OWNERS: usize = 50;

/// The text of a `topicwise.yaml`. What would change a verdict by guesswork is commented out.
pub fn propose(project: &Project) -> Result<String> {
    let (estate, settings) = (&*project.estate()?, project.settings()?);
    let groups = groups::checked_apart(estate, settings)?;
    let topics: Vec<&Topic> = estate
        .definitions
        .iter()
        .filter_map(|own| own.named_topic())
        .filter(|topic| !is_system_topic(&topic.name))
        .collect();
    let mut text = format!(
        "# yaml-language-server: $schema=node_modules/topicwise/schemas/settings.schema.json\n\
         # Proposed from {} in {}. Every key is optional.\nversion: 1\n\n",
        counted(topics.len(), "topic"),
        counted(estate.files, "file")
    );
    text += &target(settings, &groups);
    text += &brokers(settings, &groups, &topics);
    text += "\n# Fail a plan that cannot tell what a change does.\nrules: { change-unchecked: error }\n";
    text += &render::propose(project)?;
    text += &clusters::propose(estate, &groups);
    text += &policy(&topics);
    Ok(text)
}

/// Writes `text` as a YAML scalar that reads back unchanged.
pub fn scalar(text: &str) -> String {
    crate::base::json::printable(&text).unwrap_or_default().trim_end().into()
}

/// Only a target that was asked for is set. What the files tell, they go on telling after an upgrade.
fn target(settings: &Settings, groups: &[Group]) -> String {
    const CHOICES: &str =
        "# kafka[@3.9 and later], redpanda[@24.3], mapr, confluent-cloud, msk-serverless, msk-express or event-hubs\n";
    if let Some(given) = settings.written.text_at(&["target"]) {
        return format!("{CHOICES}target: {given}\n");
    }
    let first = groups.first().map(|group| group.context.target).unwrap_or_default();
    let reason = if groups.iter().any(|group| group.target_source == TargetSource::Default) {
        "The files do not say what the cluster runs. Once it is set, a key that it does not know is an error."
    } else {
        "The files say what the cluster runs, so this need not be set."
    };
    format!("# {reason}\n{CHOICES}# target: {}\n", first.family())
}

fn brokers(settings: &Settings, groups: &[Group], topics: &[&Topic]) -> String {
    let guess = topics.iter().filter_map(|topic| topic.replication_factor).max().unwrap_or(0).max(3);
    match settings.brokers {
        Some(count) => format!("brokers: {count}\n"),
        None if groups.iter().all(|group| group.context.brokers.is_some()) => String::new(),
        None => format!("\n# With the broker count, replication factors are checked too.\n# brokers: {guess}\n"),
    }
}

fn commonest<T: Copy + Eq + Ord + std::hash::Hash>(values: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts: Map<T, usize> = Map::default();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(value, count)| (*count, *value))
}

fn policy(topics: &[&Topic]) -> String {
    let agrees = |count: usize| count > 0 && count * 10 >= topics.len() * AGREEMENT;
    let mut lines = name_rules(topics, agrees);
    if let Some(most) = topics.iter().filter_map(|topic| topic.partitions).max().filter(|most| *most > 0) {
        lines.push(format!("partitions: {{ max: {most} }}  # the most that any topic has"));
    }
    if let Some((factor, count)) = commonest(topics.iter().filter_map(|topic| topic.replication_factor))
        .filter(|(factor, count)| *factor > 1 && agrees(*count))
    {
        lines.push(format!("replicationFactor: {{ min: {factor} }}  # that of {}", counted(count, "topic")));
    }
    let keys = ["cleanup.policy", "min.insync.replicas", "retention.ms"].into_iter();
    let usual: Vec<String> = keys
        .filter(|key| agrees(topics.iter().filter(|topic| topic.config.get(key).is_some()).count()))
        .map(|key| format!("  {key}: {{ required: true }}"))
        .collect();
    if !usual.is_empty() {
        lines.push("config:".into());
        lines.extend(usual);
    }
    let lines: String = lines.iter().map(|line| format!("#   {line}\n")).collect();
    if lines.is_empty() {
        return lines;
    }
    format!(
        "\n# House rules that most of your topics already follow. After turning them on, run\n# `topicwise check --write-baseline`, so that only new findings fail.\n# policy:\n{lines}"
    )
}

fn name_rules(topics: &[&Topic], agrees: impl Fn(usize) -> bool) -> Vec<String> {
    let holding = |separator: char| {
        topics.iter().filter(move |topic| topic.name.contains(separator) && !topic.name.starts_with('/'))
    };
    let Some(separator) = ['.', '-', '_'].into_iter().find(|separator| agrees(holding(*separator).count())) else {
        return Vec::new();
    };
    let parts = || holding(separator).flat_map(|topic| topic.name.split(separator).skip(1));
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let is_versioned =
        agrees(holding(separator).filter(|topic| topic.name.rsplit(separator).next().is_some_and(is_version)).count());
    let mut domains: Vec<&str> = holding(separator).filter_map(|topic| topic.name.split(separator).next()).collect();
    domains.sort();
    domains.dedup();

    let version = if is_versioned { format!("{separator}v{{version}}") } else { String::new() };
    let mut segments = Vec::new();
    let cases = [(Case::Kebab, "kebab"), (Case::Snake, "snake"), (Case::Camel, "camel")].into_iter();
    let mut usual_cases =
        cases.filter(|(case, _)| parts().filter(|part| case.holds(part)).count() * 10 >= parts().count() * AGREEMENT);
    segments.extend(usual_cases.next().map(|(_, case)| format!("  name: {{ case: {case} }}")));
    if is_versioned {
        segments.push("  version: { pattern: \"[0-9]+\" }".into());
    }
    let mut lines = vec![format!("name: \"{{domain}}{separator}{{name...}}{version}\"")];
    if !segments.is_empty() {
        lines.push("segments:".into());
        lines.extend(segments);
    }
    if domains.len() <= MOST_OWNERS && domains.len() < topics.len() {
        lines.push("owners:".into());
        lines.extend(domains.iter().map(|domain| {
            format!("  - {{ name: {}, prefixes: [{}] }}", scalar(domain), scalar(&format!("{domain}{separator}")))
        }));
    }
    lines
}
