//! Rules that the organisation writes in CEL.

use super::vocabulary::{self, Vocabulary};
use crate::base::error::Error;
use crate::base::limits;
use crate::base::text::{Text, quoted};
use crate::model::finding::{Description, FindingClass, Rule, Severity};
use crate::model::{AclOperation, Field, Pairs};
use crate::syntax::cel::{Expression, Read};
use crate::syntax::tree::{AnyScalar, Node, Value};
use serde::Deserialize;
use std::ops::Range;
use std::rc::Rc;

const NEARBY_BYTES: usize = 24;

/// A rule of your own, in CEL.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HouseRule {
    /// The rule of its findings, such as `tier-long-retention`.
    pub id: Rc<str>,
    /// What it judges: `topic` unless set.
    #[serde(default)]
    #[cfg_attr(test, schemars(skip_serializing))]
    on: RuleSubject,
    /// The rule holds only where this is true.
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "string | boolean"))]
    #[cfg_attr(test, schemars(skip_serializing))]
    when: Option<AnyScalar>,
    /// What must be true.
    #[cfg_attr(feature = "wasm", tsify(type = "string | boolean"))]
    require: AnyScalar,
    /// What a finding says.
    message: Rc<str>,
    /// What to do about it.
    #[serde(default)]
    help: Option<Rc<str>>,
    /// `error` unless set.
    #[serde(default)]
    severity: Option<Severity>,
    /// Where a finding points: `name`, `partitions`, `replicationFactor`, `config.KEY` or `labels.KEY`. Unless set, the
    /// first of these that the rule reads.
    #[serde(default)]
    field: Option<Rc<str>>,
    /// They are tried when the settings load.
    #[serde(default)]
    #[cfg_attr(test, schemars(skip_serializing))]
    pub examples: RuleExamples,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum RuleSubject {
    #[default]
    Topic,
    /// Each reference to a topic by an ACL, a connector, a mirror or an application.
    Use,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct RuleExamples {
    /// What the rule must let through.
    pub pass: Vec<RuleExample>,
    /// What the rule must catch.
    pub fail: Vec<RuleExample>,
}

/// A topic as a plan file gives it. What it leaves out has its default.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct RuleExample {
    pub name: Option<Rc<str>>,
    pub partitions: Option<u32>,
    pub replication_factor: Option<u32>,
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string | number | bigint | boolean>"))]
    pub config: Pairs<AnyScalar>,
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub labels: Pairs<AnyScalar>,
    pub cluster: Option<Rc<str>>,
    pub file: Option<Rc<str>>,
    /// The earlier version of the topic.
    pub before: Option<Box<RuleExample>>,
    #[cfg_attr(test, schemars(skip_serializing))]
    pub uses: Vec<UseFacts>,
    /// For a rule that is `on: use`. The rest describes the topic that it names, which is defined only if it has a `name`.
    #[serde(rename = "use")]
    #[cfg_attr(test, schemars(skip_serializing))]
    pub used: Option<UseFacts>,
}

/// A use as a rule sees it. What is left out is not known.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct UseFacts {
    pub topic: Option<Rc<str>>,
    #[serde(rename = "match")]
    pub matching: Option<Rc<str>>,
    pub user: Option<Rc<str>>,
    pub kind: Option<Rc<str>>,
    pub role: Option<Rc<str>>,
    pub operations: Option<Vec<AclOperation>>,
    pub cluster: Option<Rc<str>>,
    pub file: Option<Rc<str>>,
}

#[derive(Debug)]
pub struct CompiledRule {
    pub rule: &'static Rule,
    pub subject: RuleSubject,
    pub when: Option<Expression>,
    pub require: Expression,
    pub message: Text,
    pub help: Option<Text>,
    pub severity: Severity,
    pub field: Field,
    pub reads_before: bool,
    pub reads_uses: bool,
}

/// What is wrong with one key of a rule.
#[derive(Debug)]
pub struct RuleFault {
    pub key: &'static str,
    pub message: String,
    /// Bytes of the key's text.
    pub range: Option<Range<usize>>,
}

impl RuleFault {
    pub fn new(key: &'static str, message: String) -> Self {
        Self { key, message, range: None }
    }

    /// Points into the value, if the file has it letter for letter, and otherwise quotes the place.
    pub fn into_error(self, rule: &Node) -> Error {
        let value = rule.get(self.key).unwrap_or(rule);
        let quotes = usize::from(matches!(value.value, Value::Quoted(_)));
        let is_literal = value.text().is_some_and(|text| value.span.range().len() == text.len() + 2 * quotes);
        let (message, span) = match (self.range, value.text()) {
            (Some(range), _) if is_literal => (self.message, value.span.part(range.start + quotes..range.end + quotes)),
            (Some(range), Some(text)) if range.len() < text.len() => {
                let rest = text.get(range.start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
                let near = rest.get(..rest.floor_char_boundary(NEARBY_BYTES)).filter(|near| !near.is_empty());
                (near.iter().fold(self.message, |message, near| format!("{message} (at {})", quoted(near))), value.span)
            }
            _ => (self.message, value.span),
        };
        Error::new(message).within(self.key).at(span)
    }
}

impl HouseRule {
    /// Fails with one fault for each key that has any.
    pub fn compile(&self, extra_keys: &[Text]) -> Result<CompiledRule, Vec<RuleFault>> {
        let vocabulary = Vocabulary { extra_keys };
        let compile = |key, source: &AnyScalar| {
            let expression = vocabulary.compile(&source.0, self.on);
            expression.map_err(|fault| RuleFault { key, message: fault.message, range: Some(fault.range) })
        };
        let when = self.when.as_ref().map(|when| compile("when", when)).transpose();
        let require = compile("require", &self.require);
        let field = match (&self.field, self.on) {
            (Some(_), RuleSubject::Use) => Err("a finding on a use points at the use".into()),
            (field, _) => field.as_ref().map(|field| vocabulary.field(field)).transpose(),
        };
        match (check_id(&self.id), when, require, field.map_err(|reason| RuleFault::new("field", reason))) {
            (Ok(()), Ok(when), Ok(require), Ok(field)) => {
                let reads: Vec<&Read> = [&require].into_iter().chain(&when).flat_map(|own| &own.reads).collect();
                Ok(CompiledRule {
                    rule: Rule::of_house(&self.id),
                    subject: self.on,
                    message: self.message.trim().into(),
                    help: self.help.as_ref().map(|help| help.trim().into()),
                    severity: self.severity.unwrap_or(Severity::Error),
                    field: field.unwrap_or_else(|| vocabulary::likeliest_field(&reads)),
                    reads_before: reads.iter().any(|read| read.path.first().is_some_and(|own| &**own == "before")),
                    reads_uses: reads.iter().any(|read| read.path.get(1).is_none_or(|field| &**field == "uses")),
                    when,
                    require,
                })
            }
            (id, when, require, field) => {
                Err([id.err(), when.err(), require.err(), field.err()].into_iter().flatten().collect())
            }
        }
    }
}

pub fn check_id(id: &str) -> Result<(), RuleFault> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    if id.starts_with(|c: char| c.is_ascii_alphanumeric()) && id.chars().all(is_allowed) && id.len() <= limits::RULE_ID
    {
        return Ok(());
    }
    let like = format!("up to {} letters, digits and hyphens, such as tier-long-retention", limits::RULE_ID);
    Err(RuleFault::new("id", format!("{} is not a rule id: {like}", quoted(id))))
}

impl CompiledRule {
    pub fn describe(&self) -> Description {
        let one_line = |expression: &Expression| expression.source.split_whitespace().collect::<Vec<_>>().join(" ");
        let condition = self.when.as_ref().map(|when| format!("where `{}` is true, ", one_line(when)));
        let demand = format!(
            "It is one of your own rules, under `policy.rules`: {}`{}` must be true.",
            condition.unwrap_or_default(),
            one_line(&self.require)
        );
        Description {
            id: self.rule.id,
            class: FindingClass::Policy,
            severity: self.severity,
            summary: self.message.to_string().into(),
            explanation: self.help.iter().fold(demand, |demand, help| format!("{demand} Help: {help}")).into(),
        }
    }
}
