//! The organisation's own rules. The broker would accept all that they refuse.

pub mod conduktor;
mod constraint;
pub mod expressions;
pub mod jikkou;
pub mod names;
pub mod owners;
pub mod resource_policy;
pub mod values;
pub mod variables;

use crate::base::text::{escaped, name_matches, quoted};
use crate::model::context::Effective;
use crate::model::finding::{Finding, rules};
use crate::model::settings::path_matches;
use crate::model::settings::policy::foreign::ForeignExpression;
use crate::model::settings::policy::{Policy, Selector};
use crate::model::{Field, Topic};

rules! {
    UNDECIDED = "policy-unchecked", Unchecked, Note,
        "A house rule could not be applied.",
        "A template or a variable hides a value that it depends on. Or it is another tool's policy that needs more \
         than the files: one for a single user or group, one that nothing refers to, or CEL that topicwise cannot run.";
}

/// The top-level policy and the scopes that match one topic.
pub struct Layers<'a>(Vec<&'a Policy>);

impl<'a> Layers<'a> {
    pub fn of(config: &Effective<'a>, findings: &mut Vec<Finding>) -> Self {
        let layers = config.context.settings.policy.layers();
        Self(
            layers
                .filter(|layer| layer.selector.as_ref().is_none_or(|selector| selects(selector, config, findings)))
                .collect(),
        )
    }

    /// The last layer to give a setting wins.
    fn setting<T>(&self, of: impl Fn(&'a Policy) -> Option<T>) -> Option<T> {
        self.0.iter().rev().find_map(|layer| of(layer))
    }
}

fn selects(selector: &Selector, config: &Effective, findings: &mut Vec<Finding>) -> bool {
    let Effective { context, topic, .. } = *config;
    let cluster = context.cluster_names_for(topic);
    selector.topic.as_ref().is_none_or(|globs| globs.any_glob_matches(&topic.name))
        && selector.pattern.as_ref().is_none_or(|pattern| pattern.matches(&topic.name))
        && selector.cluster.as_ref().is_none_or(|globs| cluster.iter().any(|name| globs.any_glob_matches(name)))
        && selector
            .paths
            .as_ref()
            .zip(topic.file())
            .is_none_or(|(globs, file)| globs.0.iter().any(|glob| path_matches(glob, file)))
        && values::meets_all(&selector.config, config, findings)
        && selector
            .labels
            .iter()
            .all(|(key, glob)| label(config, key, findings).flatten().is_some_and(|value| name_matches(&glob.0, value)))
        && (selector.paths.is_none() || has_file(topic, findings))
}

fn has_file(topic: &Topic, findings: &mut Vec<Finding>) -> bool {
    if topic.file().is_none() {
        findings.push(UNDECIDED.finding("a scope on paths was not applied: a request comes from no file"));
    }
    topic.file().is_some()
}

/// The label's value, if it is set; `None` with a finding if it is not known.
fn label<'a>(config: &Effective<'a>, key: &str, findings: &mut Vec<Finding>) -> Option<Option<&'a str>> {
    let value = config.topic.labels.get(key).map(|value| &**value);
    if value.is_none()
        && config.topic.unknown.iter().any(|field| &**field == "labels" || field.strip_prefix("labels.") == Some(key))
    {
        let finding =
            UNDECIDED.finding(format!("the label {} is not known, and a house rule depends on it", escaped(key)));
        findings.push(finding.on(Field::Label(key.into())));
        return None;
    }
    Some(value)
}

/// Says that a rule of another tool's policy is left out, if it is.
fn cannot_run(policy: &str, expression: &ForeignExpression) -> Option<Finding> {
    let message =
        format!("a rule of the policy {} cannot be run: {}", quoted(policy), expression.compiled.as_ref().err()?);
    Some(UNDECIDED.finding(message).at(expression.span))
}
