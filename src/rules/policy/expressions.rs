//! Runs the rules that the organisation wrote in CEL.

use super::UNDECIDED;
use super::variables::{Variables, Version};
use crate::base::limits;
use crate::base::text::{escaped, quoted};
use crate::model::ErrorCode;
use crate::model::context::{Context, Effective};
use crate::model::finding::{Finding, Severity, rules};
use crate::model::settings::Settings;
use crate::model::settings::policy::{CompiledRule, RuleSubject};
use crate::rules::LIMIT;
use crate::syntax::cel::{Datum, Stop, Subject};

rules! {
    FAILED = "policy-rule-failed", Policy, Error,
        "A rule in CEL failed while it ran, so it has no verdict.",
        "The usual causes are a key that the topic does not have, a `before` that is null, and a comparison of a \
         string with a number. It is reported once for each rule, with the first such topic, and is as severe as the rule.";
}

pub fn check(config: &Effective, before: Version, findings: &mut Vec<Finding>) {
    let (context, variables) = (config.context, Variables { topic: Version::Known(config), before, used: None });
    for rule in context.settings.policy.compiled_rules.iter().filter(|rule| rule.subject == RuleSubject::Topic) {
        if !is_left_as_it_was(rule, context, variables) {
            findings.extend(apply(rule, &context.settings, variables));
        }
    }
}

/// A simulated operation is not refused for a rule whose values it does not touch. A check of files reports all.
fn is_left_as_it_was(rule: &CompiledRule, context: &Context, now: Variables) -> bool {
    if !context.is_simulation() || rule.reads_before || !matches!(now.before, Version::Known(_)) {
        return false;
    }
    let was = Variables { topic: now.before, ..now };
    rule.when.iter().chain([&rule.require]).all(|expression| {
        expression.inputs(&|path, question| was.at(path, question))
            == expression.inputs(&|path, question| now.at(path, question))
    })
}

pub fn passes(rule: &CompiledRule, variables: Variables) -> Result<bool, Stop> {
    let subject: Subject = &|path, question| variables.at(path, question);
    match rule.when.as_ref().map_or(Ok(true), |when| when.holds(subject)) {
        Ok(true) => rule.require.holds(subject),
        Ok(false) => Ok(true),
        // It does not matter whether the rule holds for a topic that meets it anyway.
        Err(Stop::Hidden(path)) => match rule.require.holds(subject) {
            Ok(true) => Ok(true),
            Err(Stop::TooCostly) => Err(Stop::TooCostly),
            _ => Err(Stop::Hidden(path)),
        },
        Err(stop) => Err(stop),
    }
}

pub fn apply(rule: &CompiledRule, settings: &Settings, variables: Variables) -> Option<Finding> {
    let severity = settings.graded(rule.rule.id, rule.severity)?;
    let mut finding = match passes(rule, variables) {
        Ok(true) => return None,
        Ok(false) => {
            let mut finding = rule.rule.finding(escaped(&rule.message).into_owned()).severity(severity);
            finding.help = rule.help.as_ref().map(|help| escaped(help).into_owned().into());
            finding.value = Some(values_read(rule, variables).into());
            finding
        }
        Err(stop) => {
            let mut finding = stopped(&format!("the rule {}", quoted(rule.rule.id)), stop, severity);
            (finding.stopped_rule, finding.value) = (Some(rule.rule), Some(rule.rule.id.into()));
            finding
        }
    };
    finding.field = rule.field.clone();
    Some(finding)
}

/// By these a baseline tells one breach of the rule from the next. The earlier version is no part of a breach.
fn values_read(rule: &CompiledRule, variables: Variables) -> String {
    let variables = Variables { before: Version::Absent, ..variables };
    let expressions = rule.when.iter().chain([&rule.require]);
    let inputs = expressions.flat_map(|own| own.inputs(&|path, question| variables.at(path, question)));
    let user = variables.used.map(|used| used.at(&["user".into()], 0));
    user.into_iter().chain(inputs).map(|input| input.unwrap_or(Datum::Null).to_string()).collect::<Vec<_>>().join(" ")
}

/// The finding of a rule that gave no verdict. `title` names the rule, and `severity` is what its refusal would have.
pub fn stopped(title: &str, stop: Stop, severity: Severity) -> Finding {
    match stop {
        Stop::Hidden(path) => UNDECIDED.finding(format!("{title} was not applied: {path} is not known")),
        Stop::Failed(reason) => {
            let help = "make the expression hold up there: test for a key with `in`, and for null with `!= null`";
            FAILED.finding(format!("{title} failed: {reason}")).severity(severity).help(help).one_for_all(title)
        }
        Stop::TooCostly => {
            let message = format!("{title} is past the limit of {} steps for one topic", limits::CEL_STEPS);
            LIMIT.refusal(ErrorCode::PolicyViolation, message).stopping_the_run()
        }
    }
}
