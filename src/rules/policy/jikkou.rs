//! Jikkou's ValidatingResourcePolicy, which judges Jikkou's own resources before it sends anything.

use super::UNDECIDED;
use super::expressions::stopped;
use super::resource_policy::field_read_by;
use crate::base::text::{Text, escaped, quoted};
use crate::model::context::Context;
use crate::model::finding::{Finding, Severity, rules};
use crate::model::settings::policy::jikkou::{JikkouPolicy, JikkouRule, LabelTest, OnFailure, Selector, Strategy};
use crate::syntax::cel::{Datum, Stop, Subject};

rules! {
    POLICY = "jikkou-policy", Policy, Error,
        "A Jikkou topic, or a change to one, breaks a ValidatingResourcePolicy.",
        "The policy holds for the Jikkou resources that its selector matches: `KafkaTopic` in a check, and \
         `KafkaTopicChange` in a plan. FAIL is an error; FILTER and CONTINUE are warnings.";
}

/// `resource` is a KafkaTopic or a KafkaTopicChange, as Jikkou writes it in JSON.
pub fn check(context: &Context, resource: Datum) -> Vec<Finding> {
    let variables = Datum::record([("resource", resource)]);
    let subject: Subject = &|path, _| variables.at(path, 0);
    let mut findings = Vec::new();
    for policy in context.jikkou_policies.iter() {
        let (severity, help) = match policy.on_failure {
            OnFailure::Fail => (Severity::Error, "Jikkou stops, and applies nothing"),
            OnFailure::Filter => (Severity::Warning, "Jikkou skips this, and applies the rest"),
            OnFailure::Continue => (Severity::Warning, "Jikkou logs this, and goes on"),
        };
        let Some(severity) = context.settings.graded(POLICY.id, severity) else { continue };
        let title = || format!("the policy {}", quoted(&policy.name));
        match selects(policy, subject) {
            Ok(Some(true)) => {}
            Ok(_) => continue,
            Err(stop) => {
                findings.push(stopped(&title(), stop, severity).related(policy.span, "the policy"));
                continue;
            }
        }
        for rule in &policy.rules {
            let Ok(expression) = &rule.expression.compiled else { continue };
            let finding =
                match expression.holds(subject).and_then(|holds| (!holds).then(|| reason(rule, subject)).transpose()) {
                    Ok(None) => continue,
                    Ok(Some(reason)) => {
                        POLICY.finding(format!("{}: {}", title(), escaped(reason.trim()))).severity(severity).help(help)
                    }
                    Err(stop) => stopped(&format!("the rule {} of {}", quoted(&rule.name), title()), stop, severity),
                };
            findings.push(finding.on(field_read_by(expression)).related(rule.expression.span, "the policy"));
        }
    }
    findings
}

/// The verdict stands even where its message cannot be had.
fn reason(rule: &JikkouRule, subject: Subject) -> Result<Text, Stop> {
    let computed = rule.message_expression.as_ref().and_then(|own| own.compiled.as_ref().ok());
    match rule.message.clone().map(Ok).or_else(|| Some(computed?.text(subject))) {
        Some(told @ (Ok(_) | Err(Stop::TooCostly))) => told,
        _ => Ok(format!("the rule {} does not hold", rule.name).into()),
    }
}

/// `None` if a selector cannot be run, which `unenforced` reports.
fn selects(policy: &JikkouPolicy, subject: Subject) -> Result<Option<bool>, Stop> {
    let Some(strategy) = policy.strategy else { return Ok(Some(false)) };
    // The answer of one selector that settles the matter.
    let decisive = strategy != Strategy::All;
    let mut otherwise = Ok(Some(strategy != Strategy::Any));
    for selector in &policy.selectors {
        match matches(selector, subject) {
            Ok(Some(answer)) if answer == decisive => return Ok(Some(strategy == Strategy::Any)),
            Ok(Some(_)) => {}
            undecided @ (Ok(None) | Err(Stop::Hidden(_))) => otherwise = undecided,
            Err(stop) => return Err(stop),
        }
    }
    otherwise
}

fn matches(selector: &Selector, subject: Subject) -> Result<Option<bool>, Stop> {
    let text_at = |path: &[&str]| {
        let path: Vec<Text> = ["resource"].iter().chain(path).map(|step| Text::from(*step)).collect();
        match subject(&path, crate::syntax::cel::Question::Value) {
            Ok(Datum::Text(text)) => Ok(Some(text)),
            Ok(Datum::Int(number)) => Ok(Some(number.to_string().into())),
            Ok(Datum::Double(number)) => Ok(Some(format!("{number:?}").into())),
            Ok(Datum::Bool(flag)) => Ok(Some(flag.to_string().into())),
            Ok(Datum::Null) | Err(_) => Ok(None),
            Ok(_) => Err(Stop::Hidden(escaped(&path.join(".")).into_owned())),
        }
    };
    Ok(Some(match selector {
        Selector::Resource { api_version, kind } => {
            (kind.is_none() || text_at(&["kind"])? == *kind)
                && (api_version.is_none() || text_at(&["apiVersion"])? == *api_version)
        }
        Selector::Label { key, test } => passes(test, text_at(&["metadata", "labels", key])?.as_deref()),
        Selector::Expression(expression) => match &expression.compiled {
            Ok(compiled) => compiled.holds(subject)?,
            Err(_) => return Ok(None),
        },
    }))
}

fn passes(test: &LabelTest, label: Option<&str>) -> bool {
    match (test, label) {
        (LabelTest::In(values), Some(label)) => values.iter().any(|value| &*value.0 == label),
        (LabelTest::NotIn(values), Some(label)) => values.iter().all(|value| &*value.0 != label),
        (LabelTest::Matches(patterns), Some(label)) => patterns.iter().all(|pattern| pattern.matches(label)),
        (LabelTest::DoesNotMatch(patterns), Some(label)) => !patterns.iter().any(|pattern| pattern.matches(label)),
        (LabelTest::Exists, Some(_)) | (LabelTest::DoesNotExist | LabelTest::DoesNotMatch(_), None) => true,
        // Unlike Kubernetes, Jikkou's NotIn needs the label to be there.
        _ => false,
    }
}

/// What cannot be applied to any topic.
pub fn unenforced(policies: &[JikkouPolicy]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for policy in policies {
        for (kind, meant) in policy.misspelt_kinds() {
            let message = format!("the policy {} selects {}, which no topic is", quoted(&policy.name), quoted(kind));
            findings.push(UNDECIDED.finding(message).help(format!("did you mean {meant}?")).at(policy.span));
        }
    }
    for policy in policies.iter().filter(|policy| policy.may_hold_for_topics()) {
        if policy.strategy.is_none() {
            let message =
                format!("the policy {} has no selector, so Jikkou applies it to nothing", quoted(&policy.name));
            findings.push(UNDECIDED.finding(message).at(policy.span));
        }
        findings.extend(policy.expressions().filter_map(|expression| super::cannot_run(&policy.name, expression)));
    }
    findings
}
