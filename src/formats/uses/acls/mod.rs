//! ACLs on topics, in the words of each tool. Those on groups, clusters and transactions are passed over.

pub mod julieops;
mod kafka_gitops;
pub mod resources;

pub use resources::REDPANDA_GROUP;

use super::properties::Origin;
use super::user::{Operations, Reference, Route, UseKind, UseMatch, UseRole, User, is_placeholder};
use crate::base::source::Span;
use crate::base::text::{Text, alternatives, pattern, quoted};
use crate::model::finding::{Finding, rules};
use crate::model::{AclOperation, ErrorCode};
use crate::syntax::tree::{Node, Value};

rules! {
    INVALID = "acl-invalid", Broker, Error,
        "An ACL cannot be created.",
        "Kafka's `AclControlManager.validateNewAcl` refuses an empty name, a principal without a type, and the words \
         that only serve to search for ACLs: `Any`, `Match` and `Unknown`. An operator's schema takes each word in one \
         spelling only, so Strimzi refuses `prefixed` and `read`.";
}

const OPERATIONS: [(&str, Option<AclOperation>); 11] = [
    ("Read", Some(AclOperation::Read)),
    ("Write", Some(AclOperation::Write)),
    ("Describe", Some(AclOperation::Describe)),
    ("All", Some(AclOperation::All)),
    ("Create", Some(AclOperation::Create)),
    ("Delete", Some(AclOperation::Delete)),
    ("Alter", Some(AclOperation::Alter)),
    ("DescribeConfigs", Some(AclOperation::DescribeConfigs)),
    ("AlterConfigs", Some(AclOperation::AlterConfigs)),
    // They can be granted on a topic, and mean nothing there.
    ("ClusterAction", None),
    ("IdempotentWrite", None),
];

pub(super) fn of_document(document: &Node, origin: Origin) -> Option<Vec<User>> {
    match document.text_at(&["kind"]) {
        Some(kind) => resources::read_user(document, kind, origin.path).map(|user| vec![user]),
        None => kafka_gitops::read(document),
    }
}

#[derive(Clone, Copy, Default)]
pub struct Grant {
    pub operations: Operations,
    pub is_prefix: bool,
    pub is_denial: bool,
}

impl Grant {
    pub const READ: &[AclOperation] = &[AclOperation::Read];
    pub const WRITE: &[AclOperation] = &[AclOperation::Write];
    pub const BOTH: &[AclOperation] = &[AclOperation::Read, AclOperation::Write];

    pub fn of(operations: &[AclOperation]) -> Self {
        Self { operations: Operations::of(operations), ..Self::default() }
    }

    /// By the word of a service that has levels of access in place of operations.
    pub fn of_level(level: &str) -> Option<Self> {
        Some(Self::of(match level.trim_start_matches("ACCESS_ROLE_").to_ascii_lowercase().as_str() {
            "read" | "consume" | "consumer" => Self::READ,
            "write" | "produce" | "producer" => Self::WRITE,
            "readwrite" | "produceconsume" => Self::BOTH,
            "admin" | "topic_admin" => &[AclOperation::All],
            _ => return None,
        }))
    }

    /// A literal `*` is every topic.
    pub fn on(self, topic: Text, span: Span) -> Reference {
        let is_wildcard = !self.is_prefix && &*topic == "*";
        let role = if self.is_denial { UseRole::Denied } else { self.operations.role() };
        let matching = if self.is_prefix || is_wildcard { UseMatch::Prefix } else { UseMatch::Name };
        let topic = if is_wildcard { "".into() } else { topic };
        Reference { matching, operations: self.operations, ..Reference::new(topic, role, span) }
    }

    /// Adds it for the topic that a node names, or notes that the name is hidden.
    pub fn add<'a>(self, user: &'a mut User, name: &Node) -> Option<&'a mut Reference> {
        let Some(topic) = literal(name) else {
            user.hidden.push(name.span);
            return None;
        };
        user.references.push(self.on(topic.clone(), name.span));
        user.references.last_mut()
    }

    /// As `add`, where `*` and `?` are wildcards.
    pub fn add_glob(self, user: &mut User, name: &Node) {
        let Some(reference) = self.add(user, name).filter(|own| own.topic.contains(['*', '?'])) else { return };
        (reference.topic, reference.matching) = match reference.topic.strip_suffix('*') {
            Some(prefix) if !prefix.contains(['*', '?']) => (prefix.into(), UseMatch::Prefix),
            _ => (pattern::escape(&reference.topic).replace("\\*", ".*").replace("\\?", ".").into(), UseMatch::Pattern),
        };
    }
}

fn literal(node: &Node) -> Option<&Text> {
    node.text().filter(|text| !is_placeholder(text))
}

/// The items of a list, or a value that stands in its place.
fn one_or_more(node: &Node) -> &[Node] {
    if let Value::List(items) = &node.value { items } else { std::slice::from_ref(node) }
}

/// A user that is known by a principal. One that is not known is called as it is written.
pub fn principal(node: &Node, route: Route) -> User {
    let name = match &node.value {
        Value::Unknown(cause) => cause.trim_matches('"').into(),
        _ => node.text().cloned().unwrap_or_default(),
    };
    User { is_name_hidden: literal(node).is_none(), ..User::new(name, UseKind::Acl, node.span, route) }
}

/// How a tool spells Kafka's words.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// In any case, and with or without `_`.
    Loose,
    /// As a Kubernetes schema has them, with this word for a prefix.
    Schema { prefix: &'static str },
}

impl Spelling {
    fn is(self, written: &str, word: &str) -> bool {
        match self {
            Self::Schema { .. } => written == word,
            Self::Loose => written
                .bytes()
                .filter(|c| *c != b'_')
                .map(|c| c.to_ascii_lowercase())
                .eq(word.bytes().map(|c| c.to_ascii_lowercase())),
        }
    }
}

/// One ACL in Kafka's own terms.
pub struct Binding<'a> {
    pub resource_type: Option<&'a Node>,
    pub name: Option<&'a Node>,
    pub pattern_type: Option<&'a Node>,
    pub operations: &'a [Node],
    pub permission: Option<&'a Node>,
    /// Where its tool hands Kafka the principal as it is written.
    pub principal: Option<&'a Node>,
}

fn is_prefix(word: &str) -> bool {
    ["prefix", "prefixed"].iter().any(|own| own.eq_ignore_ascii_case(word))
}

enum Failure {
    Hidden(Span),
    Invalid(Finding),
}

impl Binding<'_> {
    pub fn add_to(&self, user: &mut User, spelling: Spelling) {
        let Some(resource_type) = self.resource_type else { return };
        match literal(resource_type) {
            Some(kind) if kind.eq_ignore_ascii_case("topic") => {}
            Some(_) => return,
            None => return user.hidden.push(resource_type.span),
        }
        match self.grant(resource_type, spelling) {
            Ok((grant, name)) => {
                grant.add(user, name);
            }
            Err(Failure::Hidden(span)) => user.hidden.push(span),
            Err(Failure::Invalid(mut finding)) => {
                finding.topic = self.name.and_then(literal).cloned();
                finding.error = matches!(spelling, Spelling::Loose).then_some(ErrorCode::InvalidRequest);
                user.faults.push(finding);
            }
        }
    }

    fn grant(&self, resource_type: &Node, spelling: Spelling) -> Result<(Grant, &Node), Failure> {
        let invalid = |message: String, node: &Node| INVALID.finding(message).at(node.span);
        let position = |node: &Node, what: &str, words: &[&str]| {
            let written = literal(node).ok_or(Failure::Hidden(node.span))?;
            words.iter().position(|word| spelling.is(written, word)).ok_or_else(|| {
                let finding = invalid(format!("an ACL cannot be created with the {what} {}", quoted(written)), node);
                let finding = finding.help(format!("write {}", alternatives(words)));
                let is_meant =
                    |word: &&&str| Spelling::Loose.is(written, word) || (is_prefix(written) && is_prefix(word));
                Failure::Invalid(match words.iter().find(is_meant) {
                    Some(meant) if node.span.range().len() <= written.len() + 2 => {
                        finding.misspelling(node.span, meant).safely()
                    }
                    _ => finding,
                })
            })
        };
        let is_second = |node: Option<&Node>, what, words: [&str; 2]| {
            node.map_or(Ok(false), |node| position(node, what, &words).map(|position| position == 1))
        };
        position(resource_type, "resource type", &["topic"])?;
        let prefix = if let Spelling::Schema { prefix } = spelling { prefix } else { "prefixed" };
        let mut grant = Grant {
            operations: Operations::default(),
            is_prefix: is_second(self.pattern_type, "pattern type", ["literal", prefix])?,
            is_denial: is_second(self.permission, "permission", ["allow", "deny"])?,
        };
        for node in self.operations {
            let known = OPERATIONS.get(position(node, "operation", &OPERATIONS.map(|(word, _)| word))?);
            if let Some((_, Some(operation))) = known {
                grant.operations = grant.operations.with(*operation);
            }
        }
        if let Some((node, text)) = self.principal.and_then(|node| Some((node, literal(node)?)))
            && !text.contains(':')
        {
            let finding = invalid(format!("the principal {} has no type", quoted(text)), node);
            return Err(Failure::Invalid(finding.help(format!("write {}", quoted(&format!("User:{text}"))))));
        }
        match self.name {
            Some(name) if name.text().is_none_or(|text| !text.is_empty()) => Ok((grant, name)),
            name => Err(Failure::Invalid(invalid("the ACL names no topic".into(), name.unwrap_or(resource_type)))),
        }
    }
}
