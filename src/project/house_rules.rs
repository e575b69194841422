//! Tries a rule in CEL by itself: on its own examples, and on a project's topics while somebody types it.

use super::check::report::diagnostics;
use super::loader::{Loader, Purpose};
use super::origins::Background;
use super::uses::{TopicUses, check::UseFindings};
use super::{Project, groups, registry};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::{Text, quoted, units};
use crate::formats::Estate;
use crate::model::context::{Context, Effective, Mode};
use crate::model::finding::{Diagnostic, Finding, TextRange};
use crate::model::settings::Settings;
use crate::model::settings::policy::vocabulary::Vocabulary;
use crate::model::settings::policy::{CompiledRule, HouseRule, Policy, RuleExample, RuleFault, RuleSubject, UseFacts};
use crate::model::{Origin, Pairs, Topic};
use crate::rules::policy::variables::{Variables, Version, use_datum};
use crate::rules::policy::{UNDECIDED, expressions};
use crate::syntax::cel::{Datum, Stop};
use crate::syntax::tree::{Node, Value};
use serde::Serialize;
use std::rc::Rc;

const EXPRESSION_KEYS: [&str; 2] = ["when", "require"];
const QUOTING: &str = "an expression that starts with ! must be in quotes";

/// What a rule would do if it were among the settings.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct RuleTrial {
    /// Why the settings would refuse it.
    pub errors: Vec<RuleError>,
    /// What breaks it, before any grade, waiver, comment or baseline.
    pub caught: Vec<Diagnostic>,
    /// Where it needs a hidden value, or fails while it runs.
    pub undecided: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct RuleError {
    /// The key of the rule that is at fault, such as `require`; empty for the whole rule.
    pub key: &'static str,
    pub message: String,
    /// The characters of that key's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<TextRange>,
}

/// Refuses a rule that has a built-in rule's id, or disagrees with its examples. `written` is the list of the rules to
/// try: a cluster also has those of the top level, whose examples were not written for its defaults.
pub fn check(settings: &Settings, written: &[Node]) -> Result<()> {
    if cfg!(not(feature = "files")) || written.is_empty() {
        return Ok(());
    }
    let context = Context::new(settings.clone(), Mode::Simulation);
    for (index, node) in written.iter().enumerate() {
        let mut rules = settings.policy.rules.iter().zip(settings.policy.compiled_rules.iter());
        let Some((rule, compiled)) = rules.find(|(rule, _)| node.text_at(&["id"]) == Some(&rule.id)) else { continue };
        let place = format!("policy: rules[{index}]");
        check_id(&rule.id).map_err(|fault| fault.into_error(node).within(&place))?;
        if let Some((list, number, reason)) = wrong_examples(rule, compiled, &context).next() {
            let example = node.at(&["examples", list]).and_then(|list| list.items().get(number)).unwrap_or(node);
            return Err(Error::new(reason).within(&format!("{place}: examples")).at(example.span));
        }
    }
    Ok(())
}

/// For settings that are handed on: the examples have been tried, and under other defaults they might not hold.
pub fn without_examples(settings: &Node) -> Node {
    let Some((policy, rules)) = settings.get("policy").zip(settings.at(&["policy", "rules"])) else {
        return settings.clone();
    };
    let bare = rules.items().iter().map(|rule| rule.with("examples", None));
    settings.with("policy", Some(policy.with("rules", Some(Node::new(Value::List(bare.collect()), rules.span)))))
}

/// YAML takes a leading `!` for a tag and drops it, which would turn a rule into its opposite.
pub fn check_quoting(settings: &Node, text: &str) -> Result<()> {
    let entries = written_rules(settings).flatten().flat_map(Node::entries);
    for entry in entries.filter(|entry| EXPRESSION_KEYS.contains(&&*entry.key)) {
        if starts_with_tag(text.get(entry.key_span.range().end..).unwrap_or_default()) {
            return Err(Error::new(format!("{}: {QUOTING}", entry.key)).at(entry.key_span));
        }
    }
    Ok(())
}

/// Most such expressions are not YAML at all. `at` is where the parser gave up.
pub fn quoting_fault(text: &str, at: usize) -> Option<String> {
    let line = text.get(text.get(..at)?.rfind('\n').map_or(0, |end| end + 1)..)?.trim_start_matches([' ', '-']);
    let key = EXPRESSION_KEYS.iter().find(|key| line.strip_prefix(*key).is_some_and(starts_with_tag))?;
    Some(format!("{key}: {QUOTING}"))
}

fn starts_with_tag(after_key: &str) -> bool {
    after_key.trim_start().trim_start_matches(':').trim_start().starts_with('!')
}

/// The list of the top level, and then that of each cluster.
pub fn written_rules(settings: &Node) -> impl Iterator<Item = &[Node]> {
    let levels = [settings].into_iter().chain(settings.get("clusters").map_or(&[][..], Node::items));
    levels.map(|level| level.at(&["policy", "rules"]).map_or(&[][..], Node::items))
}

fn check_id(id: &str) -> std::result::Result<(), RuleFault> {
    match registry::all().find(|rule| rule.id == id) {
        Some(_) => Err(RuleFault::new("id", format!("{} is the id of a built-in rule", quoted(id)))),
        None => Ok(()),
    }
}

/// Each with its list, its index there, and what is wrong.
fn wrong_examples<'a>(
    rule: &'a HouseRule,
    compiled: &'a CompiledRule,
    context: &'a Context,
) -> impl Iterator<Item = (&'static str, usize, String)> + 'a {
    let lists = [("pass", &rule.examples.pass), ("fail", &rule.examples.fail)];
    let examples = lists.into_iter().flat_map(|(list, own)| own.iter().enumerate().map(move |own| (list, own)));
    examples.filter_map(move |(list, (index, example))| {
        let reason = match try_example(compiled, example, context) {
            Ok(passes) if passes == (list == "pass") => return None,
            Ok(true) => "the rule lets it through".into(),
            Ok(false) => "the rule catches it".into(),
            Err(reason) => reason,
        };
        Some((list, index, format!("{list}[{index}] must {list}, but {reason}")))
    })
}

fn try_example(rule: &CompiledRule, example: &RuleExample, context: &Context) -> std::result::Result<bool, String> {
    let policy = &context.settings.policy;
    let (topic, earlier) = (topic_of(example, policy), example.before.as_ref().map(|own| topic_of(own, policy)));
    let vocabulary = Vocabulary { extra_keys: &context.settings.extra_config_keys };
    for (key, _) in earlier.iter().chain([&topic]).flat_map(|topic| topic.config.iter()) {
        vocabulary.check_key(key).map_err(|reason| format!("it has the {reason}"))?;
    }
    let (config, earlier) = (Effective::new(context, &topic), earlier.as_ref().map(|own| Effective::new(context, own)));
    let before = earlier.as_ref().map_or(Version::Absent, Version::Known);
    let used = use_of(&example.used.clone().unwrap_or_default(), example, policy);
    let is_defined = rule.subject == RuleSubject::Topic || example.name.is_some();
    let topic = if is_defined { Version::Known(&config) } else { Version::Absent };
    expressions::passes(rule, Variables { topic, before, used: Some(&used) }).map_err(|stop| match stop {
        Stop::Hidden(path) => format!("it gives no valid value for {path}"),
        Stop::Failed(reason) => format!("the rule fails on it: {reason}"),
        Stop::TooCostly => format!("the rule is past the limit of {} steps", limits::CEL_STEPS),
    })
}

/// Unless it says otherwise, a use names the example's topic.
fn use_of(written: &UseFacts, example: &RuleExample, policy: &Policy) -> Datum {
    let topic = written.topic.clone().or(example.name.clone());
    let matching = written.matching.clone().or(Some("name".into()));
    use_datum(&UseFacts { topic, matching, ..written.clone() }, policy)
}

fn topic_of(example: &RuleExample, policy: &Policy) -> Topic {
    let uses = Datum::List(example.uses.iter().map(|own| use_of(own, example, policy)).collect());
    let expanded = |key: &Text, text: &Text| units::expand(key, text).map_or_else(|| text.clone(), Text::from);
    Topic {
        partitions: example.partitions.map(i64::from),
        replication_factor: example.replication_factor.map(i64::from),
        config: example.config.iter().map(|(key, value)| (key.clone(), expanded(key, &value.0))).collect(),
        labels: example.labels.clone().into(),
        cluster: example.cluster.clone(),
        origin: Some(Rc::new(Origin { file: example.file.clone(), uses: Some(uses), ..Origin::default() })),
        ..Topic::named(example.name.as_deref().unwrap_or("example"))
    }
}

impl Project {
    /// `draft` has the keys of an entry of `policy.rules`, of which any may still be missing.
    pub(crate) fn try_rule(&self, draft: &Node, now: i64) -> Result<RuleTrial> {
        let (estate, settings) = (self.estate()?, self.settings()?);
        let mut trial = RuleTrial::default();
        let Some(rule) = compile_draft(draft, settings, &mut trial.errors) else { return Ok(trial) };
        let id = rule.rule.id;
        let mut findings = findings_of(rule, &estate, settings, now).unwrap_or_else(|error| {
            trial.errors.push(RuleError { key: "", message: error.to_string(), range: None });
            Vec::new()
        });
        findings.retain(|finding| [id, UNDECIDED.id, expressions::FAILED.id].contains(&finding.rule.id));
        (trial.caught, trial.undecided) =
            diagnostics(findings, &estate.sources).into_iter().partition(|diagnostic| diagnostic.rule == id);
        Ok(trial)
    }
}

/// What a check finds with this rule in place of the policy, and with no grades.
fn findings_of(rule: CompiledRule, estate: &Estate, settings: &Settings, now: i64) -> Result<Vec<Finding>> {
    let rules = Rc::<[CompiledRule]>::from([rule]);
    let narrow = |settings: &mut Settings| {
        settings.policy = Policy::with_only(rules.clone(), &settings.policy);
        (settings.has_policy, settings.rules) = (true, Pairs::default());
    };
    let (mut groups, mut settings) = (groups::checked_apart(estate, settings)?, settings.clone());
    narrow(&mut settings);
    for group in &mut groups {
        narrow(&mut group.context.settings);
        group.context.jikkou_policies = Rc::default();
    }
    let mut of_uses = UseFindings::new(estate, &groups, &settings)?;
    let uses = TopicUses::gather(estate, &groups, &settings);
    let mut findings = std::mem::take(&mut of_uses.unplaced);
    for (index, group) in groups.iter().enumerate() {
        let of_topics = uses.as_ref().and_then(|uses| TopicUses::new(uses, index));
        let background = Background { earlier: None, uses: of_topics.as_ref() };
        let loader = Loader::new(group, &estate.sources, Purpose::Check, now).knowing(background).load()?;
        findings.extend(of_uses.take(index, &loader.cluster));
        findings.extend(loader.findings);
    }
    Ok(findings)
}

/// A fault of the id, the field or an example does not keep the rule from being tried.
fn compile_draft(draft: &Node, settings: &Settings, errors: &mut Vec<RuleError>) -> Option<CompiledRule> {
    let blank = draft.entries().iter().filter(|own| own.value.text().is_some_and(|text| text.trim().is_empty()));
    let draft = blank.fold(draft.clone(), |draft, entry| draft.with(&entry.key, None));
    let mut report = |fault: RuleFault| {
        let source = draft.text_at(&[fault.key]).unwrap_or_default();
        let range = fault.range.and_then(|range| TextRange::of(source, range));
        errors.push(RuleError { key: fault.key, message: fault.message, range });
    };
    if draft.is_map() && draft.get("require").is_none() {
        report(RuleFault::new("require", "it is missing".into()));
        return None;
    }
    let (id, message) = (Node::quoted("draft-rule"), Node::quoted("the rule catches this"));
    let stand_ins = Node::empty_map().with("id", Some(id)).with("message", Some(message));
    let mut usable = draft.over(&stand_ins, 1);
    loop {
        let parsed = usable.parse::<HouseRule>().map_err(|error| report(RuleFault::new("", error.to_string())));
        let rule = parsed.ok()?;
        let compiled = check_id(&rule.id).map_err(|fault| vec![fault]);
        let faults = match compiled.and_then(|()| rule.compile(&settings.extra_config_keys)) {
            Ok(compiled) => {
                let context = Context::new(settings.clone(), Mode::Simulation);
                for (_, _, reason) in wrong_examples(&rule, &compiled, &context) {
                    report(RuleFault::new("examples", reason));
                }
                return Some(compiled);
            }
            Err(faults) => faults,
        };
        let is_hopeless = faults.iter().any(|fault| !matches!(fault.key, "id" | "field"));
        for fault in faults {
            usable = usable.with(fault.key, stand_ins.get(fault.key).cloned());
            report(fault);
        }
        if is_hopeless {
            return None;
        }
    }
}
