//! Jikkou's ValidatingResourcePolicy, read as it is. It follows `io.jikkou.core.policy` and `io.jikkou.core.selector`.

use super::foreign::ForeignExpression;
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::pattern::WholePattern;
use crate::base::text::{Text, alternatives, nearest, quoted};
use crate::syntax::tree::{AnyScalar, Node};

pub const KIND: &str = "ValidatingResourcePolicy";
const VARIABLES: &[&str] = &["resource"];

#[derive(Debug)]
pub struct JikkouPolicy {
    pub name: Text,
    pub span: Span,
    pub on_failure: OnFailure,
    /// `None` if it has no selector, and so holds for nothing.
    pub strategy: Option<Strategy>,
    /// In the order in which Jikkou tries them.
    pub selectors: Vec<Selector>,
    pub rules: Vec<JikkouRule>,
}

#[derive(Debug, Clone, Copy)]
pub enum OnFailure {
    Fail,
    Filter,
    Continue,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Strategy {
    All,
    Any,
    None,
}

#[derive(Debug)]
pub enum Selector {
    Resource { api_version: Option<Text>, kind: Option<Text> },
    Label { key: Text, test: LabelTest },
    Expression(ForeignExpression),
}

#[derive(Debug)]
pub enum LabelTest {
    In(Vec<AnyScalar>),
    NotIn(Vec<AnyScalar>),
    Exists,
    DoesNotExist,
    Matches(Vec<WholePattern>),
    DoesNotMatch(Vec<WholePattern>),
}

#[derive(Debug)]
pub struct JikkouRule {
    pub name: Text,
    pub expression: ForeignExpression,
    pub message: Option<Text>,
    pub message_expression: Option<ForeignExpression>,
}

impl JikkouPolicy {
    pub fn parse(resource: &Node) -> Result<Self> {
        let name = resource.at(&["metadata", "name"]);
        let selector = resource.at(&["spec", "selector"]);
        let failures = [("FAIL", OnFailure::Fail), ("FILTER", OnFailure::Filter), ("CONTINUE", OnFailure::Continue)];
        let strategies = [("ALL", Strategy::All), ("ANY", Strategy::Any), ("NONE", Strategy::None)];
        let strategy = choice(resource.at(&["spec", "selector", "matchingStrategy"]), &strategies)?;
        let no_rules = || Error::new("a policy needs spec.rules").at(name.unwrap_or(resource).span);
        let rules = resource.at(&["spec", "rules"]).ok_or_else(no_rules)?;
        Ok(Self {
            name: name.and_then(Node::text).cloned().unwrap_or_else(|| "unnamed".into()),
            span: name.unwrap_or(resource).span,
            on_failure: choice(resource.at(&["spec", "failurePolicy"]), &failures)?.unwrap_or(OnFailure::Fail),
            strategy: selector.map(|_| strategy.unwrap_or(Strategy::All)),
            selectors: selector.map(selectors).transpose()?.unwrap_or_default(),
            rules: items(Some(rules))?.iter().map(rule).collect::<Result<_>>()?,
        })
    }

    /// False if its selector names only other kinds of resource.
    pub fn may_hold_for_topics(&self) -> bool {
        let is_for_others = |selector: &Selector| matches!(selector, Selector::Resource { kind: Some(kind), .. } if !kind.starts_with("KafkaTopic"));
        match self.strategy {
            Some(Strategy::All) => !self.selectors.iter().any(is_for_others),
            Some(Strategy::Any) => !self.selectors.iter().all(is_for_others),
            _ => true,
        }
    }

    /// Each kind in its selector that is nearly that of a topic or of a change to one, with the kind that was meant.
    pub fn misspelt_kinds(&self) -> impl Iterator<Item = (&Text, &'static str)> {
        self.selectors.iter().filter_map(|selector| {
            let Selector::Resource { kind: Some(kind), .. } = selector else { return None };
            nearest(kind, ["KafkaTopic", "KafkaTopicChange"])
                .filter(|meant| **kind != **meant)
                .map(|meant| (kind, meant))
        })
    }

    /// Those on which a verdict depends.
    pub fn expressions(&self) -> impl Iterator<Item = &ForeignExpression> {
        let selecting = self.selectors.iter();
        let selecting = selecting.filter_map(|own| if let Selector::Expression(own) = own { Some(own) } else { None });
        selecting.chain(self.rules.iter().map(|rule| &rule.expression))
    }
}

fn items(list: Option<&Node>) -> Result<&[Node]> {
    list.map(Node::parse::<Vec<serde::de::IgnoredAny>>).transpose()?;
    Ok(list.map_or(&[], Node::items))
}

/// Jikkou takes its words in any case.
fn choice<T: Copy>(node: Option<&Node>, words: &[(&str, T)]) -> Result<Option<T>> {
    let Some(node) = node else { return Ok(None) };
    let chosen = words.iter().find(|(word, _)| node.text().is_some_and(|text| text.eq_ignore_ascii_case(word)));
    chosen.map(|(_, value)| Some(*value)).ok_or_else(|| {
        let expected = alternatives(&words.iter().map(|(word, _)| *word).collect::<Vec<_>>());
        Error::new(format!("expected {expected}, found {}", node.describe())).at(node.span)
    })
}

fn selectors(selector: &Node) -> Result<Vec<Selector>> {
    let text = |node: &Node, key| node.get(key).and_then(Node::text).cloned();
    let of_resource = |own| Ok(Selector::Resource { api_version: text(own, "apiVersion"), kind: text(own, "kind") });
    let of_label = |own| Ok(Selector::Label { key: text(own, "key").unwrap_or_default(), test: label_test(own)? });
    let of_expression = |own| Ok(Selector::Expression(ForeignExpression::of(own, VARIABLES)));
    let resources = items(selector.get("matchResources"))?.iter().map(of_resource);
    let labels = items(selector.get("matchLabels"))?.iter().map(of_label);
    resources.chain(labels).chain(items(selector.get("matchExpressions"))?.iter().map(of_expression)).collect()
}

fn label_test(selector: &Node) -> Result<LabelTest> {
    let values = items(selector.get("values"))?.iter();
    let operator = selector.text_at(&["operator"]).unwrap_or_default();
    Ok(match operator.to_ascii_lowercase().as_str() {
        "in" => LabelTest::In(values.map(Node::parse).collect::<Result<_>>()?),
        "notin" => LabelTest::NotIn(values.map(Node::parse).collect::<Result<_>>()?),
        "exists" => LabelTest::Exists,
        // Its manual has the first spelling, and its source the second.
        "doesnotexist" | "doesnotexists" => LabelTest::DoesNotExist,
        "matches" => LabelTest::Matches(values.map(Node::parse).collect::<Result<_>>()?),
        "doesnotmatch" => LabelTest::DoesNotMatch(values.map(Node::parse).collect::<Result<_>>()?),
        _ => {
            let span = selector.get("operator").unwrap_or(selector).span;
            return Err(Error::new(format!("{} is not an operator of matchLabels", quoted(operator))).at(span));
        }
    })
}

fn rule(written: &Node) -> Result<JikkouRule> {
    let text = |key| written.get(key).and_then(Node::text).cloned();
    let expression = written.get("expression").ok_or_else(|| Error::new("a rule needs an expression").at(written.span));
    Ok(JikkouRule {
        name: text("name").unwrap_or_else(|| "unnamed".into()),
        expression: ForeignExpression::of(expression?, VARIABLES),
        message: text("message"),
        message_expression: written.get("messageExpression").map(|own| ForeignExpression::of(own, VARIABLES)),
    })
}
