//! Conduktor's own policy resources, read as they are.

use super::constraint::Constraint;
use super::foreign::ForeignExpression;
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::pattern::WholePattern;
use crate::base::text::{Text, quoted};
use crate::model::PatternType;
use crate::syntax::tree::{AnyScalar, Node, Value};
use serde::Deserialize;

#[derive(Debug, Clone)]
pub struct Resource {
    pub name: Text,
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Interceptor(Interceptor),
    TopicPolicy(Vec<Check>),
    /// One that is not for topics has no conditions here.
    ResourcePolicy(Vec<Condition>),
    Instance(Instance),
    /// A KafkaCluster, with the policies that it names.
    Cluster(Vec<Text>),
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub expression: ForeignExpression,
    pub message: Option<Text>,
}

#[derive(Debug, Clone)]
pub struct Interceptor {
    pub is_for_alter: bool,
    pub reach: Reach,
    pub priority: i64,
    pub topics: Option<WholePattern>,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reach {
    /// A scope with an explicit null virtual cluster.
    Everywhere,
    /// `None` is `passthrough`, which is also what no scope at all means.
    VirtualCluster(Option<Text>),
    /// One group or account, so it depends on who makes the request.
    SomeUsers,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub subject: Subject,
    pub constraint: Constraint,
    pub action: Action,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    Name,
    Partitions,
    ReplicationFactor,
    Config(Text),
    Label(Text),
    /// The constraint holds for each key that is set.
    ConfigKeys,
    LabelKeys,
    /// Something that topicwise does not know, as it was written.
    Unknown(Text),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Block,
    Allow,
    Override(Text),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Instance {
    pub cluster: Option<Text>,
    pub topic_policy_ref: Vec<Text>,
    pub policy_ref: Vec<Text>,
    pub resources: Vec<Owned>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Owned {
    r#type: Text,
    name: Text,
    #[serde(default)]
    pattern_type: PatternType,
}

impl Instance {
    pub fn owns(&self, topic: &str) -> bool {
        self.resources.iter().filter(|owned| owned.r#type.eq_ignore_ascii_case("topic")).any(|owned| {
            match owned.pattern_type {
                PatternType::Literal => &*owned.name == topic || &*owned.name == "*",
                PatternType::Prefixed => topic.starts_with(&*owned.name),
            }
        })
    }
}

impl Resource {
    pub fn parse(resource: &Node) -> Result<Self> {
        let empty = Node::empty_map();
        let spec = resource.get("spec").unwrap_or(&empty);
        let kind = match resource.text_at(&["kind"]).unwrap_or_default() {
            "Interceptor" | "GatewayInterceptor" => {
                Kind::Interceptor(interceptor(spec, resource.at(&["metadata", "scope"]))?)
            }
            "TopicPolicy" => Kind::TopicPolicy(
                spec.get("policies").unwrap_or(&empty).entries().iter().map(path_check).collect::<Result<_>>()?,
            ),
            "ResourcePolicy" => Kind::ResourcePolicy(conditions(spec)),
            "KafkaCluster" => Kind::Cluster(spec.get("policiesRef").map(Node::parse).transpose()?.unwrap_or_default()),
            "ApplicationInstance" => Kind::Instance(spec.parse()?),
            other => {
                return Err(
                    Error::new(format!("{} is not a kind of Conduktor policy", quoted(other))).at(resource.span)
                );
            }
        };
        let name = resource.at(&["metadata", "name"]);
        let span = name.or(spec.get("pluginClass")).unwrap_or(resource).span;
        Ok(Self { name: name.and_then(Node::text).cloned().unwrap_or_else(|| "unnamed".into()), span, kind })
    }
}

fn conditions(spec: &Node) -> Vec<Condition> {
    if spec.text_at(&["targetKind"]).is_some_and(|kind| kind != "Topic") {
        return Vec::new();
    }
    let Some(rules) = spec.get("rules") else { return Vec::new() };
    let condition = |rule: &Node| Condition {
        expression: ForeignExpression::of(rule.get("condition").unwrap_or(rule), &["metadata", "spec"]),
        message: rule.get("errorMessage").and_then(Node::text).cloned(),
    };
    if let Value::List(rules) = &rules.value { rules.iter().map(condition).collect() } else { vec![condition(rules)] }
}

/// The union of the shapes of an interceptor's checks and a TopicPolicy's.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Written {
    constraint: Option<Text>,
    optional: bool,
    min: Option<AnyScalar>,
    max: Option<AnyScalar>,
    values: Option<Vec<AnyScalar>>,
    keys: Option<Vec<AnyScalar>>,
    pattern: Option<WholePattern>,
    action: Option<Text>,
    override_value: Option<AnyScalar>,
}

fn interceptor(spec: &Node, scope: Option<&Node>) -> Result<Interceptor> {
    let class = spec.text_at(&["pluginClass"]).unwrap_or_default();
    let is_for_alter = class.ends_with("AlterTopicConfigPolicyPlugin");
    if !is_for_alter && !class.ends_with("CreateTopicPolicyPlugin") {
        return Err(Error::new(format!("{} is not a topic policy plugin", quoted(class))).at(spec.span));
    }
    let v_cluster = scope.and_then(|scope| scope.entry("vCluster").or(scope.entry("vcluster")));
    let reach = match v_cluster.map(|entry| &entry.value) {
        _ if scope.is_some_and(|scope| scope.get("group").or(scope.get("username")).is_some()) => Reach::SomeUsers,
        Some(Node { value: Value::Null, .. }) => Reach::Everywhere,
        named => Reach::VirtualCluster(crate::model::virtual_cluster(named.map(Node::parse).transpose()?)),
    };
    let config = spec.get("config").map_or(&[][..], Node::entries);
    let given = config.iter().filter(|entry| &*entry.key != "topic" && !matches!(entry.value.value, Value::Null));
    let mut checks = given.map(plugin_check).collect::<Result<Vec<Check>>>()?;
    // The gateway names partitions before the replication factor, and both before the rest.
    for first in [Subject::ReplicationFactor, Subject::Partitions] {
        if let Some(index) = checks.iter().position(|check| check.subject == first) {
            checks.get_mut(..=index).unwrap_or_default().rotate_right(1);
        }
    }
    let priority = spec.text_at(&["priority"]).and_then(|text| text.parse().ok()).unwrap_or(0);
    Ok(Interceptor {
        is_for_alter,
        reach,
        priority,
        topics: spec.at(&["config", "topic"]).map(Node::parse).transpose()?,
        checks,
    })
}

fn plugin_check(entry: &crate::syntax::tree::Entry) -> Result<Check> {
    let written: Written = entry.value.parse().map_err(|error| error.within(&entry.key))?;
    let value = entry.value.get("value");
    let listed = |node: &Node| if node.text().is_some() { node.parse().map(|value| vec![value]) } else { node.parse() };
    let mut constraint = Constraint { min: written.min, max: written.max, ..Constraint::default() };
    let subject = match &*entry.key {
        "numPartition" => Subject::Partitions,
        "replicationFactor" => Subject::ReplicationFactor,
        "namingConvention" => Subject::Name,
        "blacklist" => Subject::ConfigKeys,
        key => config_key(key).map_or_else(|| Subject::Unknown(entry.key.clone()), Subject::Config),
    };
    match subject {
        Subject::Name => constraint.pattern = value.map(Node::parse).transpose()?,
        Subject::ConfigKeys => constraint.none_of = written.values.unwrap_or_default(),
        _ => constraint.one_of = written.values.or(value.map(listed).transpose()?),
    }
    let substitute = written.override_value.map(|value| value.0).or(value.and_then(Node::text).cloned());
    let action = match (written.action.as_deref(), substitute) {
        (None | Some("BLOCK"), _) => Action::Block,
        (Some("OVERRIDE"), Some(value)) if !matches!(subject, Subject::Name | Subject::ConfigKeys) => {
            Action::Override(value)
        }
        (Some("INFO" | "OVERRIDE" | "THROTTLE"), _) => Action::Allow,
        (Some(other), _) => {
            return Err(Error::new(format!("unknown action {}; expected BLOCK, INFO or OVERRIDE", quoted(other)))
                .at(entry.value.span));
        }
    };
    Ok(Check { subject, constraint, action, span: entry.key_span })
}

/// `minInsyncReplicas` is `min.insync.replicas`.
fn config_key(camel: &str) -> Option<Text> {
    let mut keys = crate::model::target::Target::Kafka(crate::model::target::OLDEST_KAFKA).keys();
    keys.find(|key| key.name.replace('.', "").eq_ignore_ascii_case(camel)).map(|key| key.name.into())
}

fn path_check(entry: &crate::syntax::tree::Entry) -> Result<Check> {
    let written: Written = entry.value.parse().map_err(|error| error.within(&entry.key))?;
    let subject = match &*entry.key {
        "metadata.name" => Some(Subject::Name),
        "spec.partitions" => Some(Subject::Partitions),
        "spec.replicationFactor" => Some(Subject::ReplicationFactor),
        "spec.configs" => Some(Subject::ConfigKeys),
        "metadata.labels" => Some(Subject::LabelKeys),
        path => (path.strip_prefix("spec.configs.").map(|key| Subject::Config(key.into())))
            .or(path.strip_prefix("metadata.labels.").map(|key| Subject::Label(key.into()))),
    };
    let base = Constraint { required: !written.optional, ..Constraint::default() };
    let constraint = match written.constraint.as_deref() {
        Some("Range") => Some(Constraint { min: written.min, max: written.max, ..base }),
        Some("OneOf") => Some(Constraint { one_of: written.values, ..base }),
        Some("NoneOf") => Some(Constraint { none_of: written.values.unwrap_or_default(), ..base }),
        Some("Match") => Some(Constraint { pattern: written.pattern, ..base }),
        Some("AllowedKeys") => Some(Constraint { one_of: written.keys, ..base }),
        _ => None,
    };
    let (subject, constraint) =
        subject.zip(constraint).unwrap_or((Subject::Unknown(entry.key.clone()), Constraint::default()));
    Ok(Check { subject, constraint, action: Action::Block, span: entry.key_span })
}
