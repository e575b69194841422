//! What readers produce: things with their places.

use super::deployment::{Lifecycle, Resource};
use super::rendered::Rendering;
use super::{Format, Platform};
use crate::base::source::{Sources, Span};
use crate::base::text::Text;
use crate::model::settings::ClusterFacts;
use crate::model::target::Target;
use crate::model::{Acl, Client, ConcentrationRule, Field, Stream, Topic};
use crate::syntax::tree::{Entry, Node, Value};
use std::rc::Rc;

#[derive(Debug, Clone)]
pub enum Item {
    Topic(Topic),
    /// An order to delete a topic, such as a command or a Jikkou annotation.
    Deletion(Topic),
    Stream(Stream),
    ConcentrationRule(Box<ConcentrationRule>),
    VirtualCluster {
        name: Text,
        spec: Node,
    },
    Acl(Acl),
    Client(Box<Client>),
    /// The cluster's own definition, such as a Strimzi `Kafka` resource.
    Cluster(Box<ClusterFacts>),
    /// A policy of Conduktor or Jikkou, or a resource that binds one, in the shape of its YAML.
    Governance(Node),
}

#[derive(Debug, Clone)]
pub struct Definition {
    pub item: Item,
    pub format: Format,
    /// Where a finding about the whole points: usually the name.
    pub span: Span,
    pub(super) fields: Vec<(Field, Span)>,
    /// The maps as they were written, for the places of their keys and values.
    pub(super) config: Option<Rc<[Entry]>>,
    pub(super) labels: Option<Rc<[Entry]>>,
    /// The whole of a Jikkou or Conduktor resource, which the policies of that tool may read.
    pub(super) resource: Option<Rc<[Entry]>>,
    /// The cluster that the file declares.
    pub cluster: Option<Text>,
    /// The entry of `clusters` that it was read for, where its file is read for several.
    pub read_for: Option<Text>,
    /// One cluster name in two namespaces is two clusters.
    pub namespace: Option<Text>,
    /// The deploy tool's identifier, if it differs from the name: a resource's name or address.
    pub address: Option<Text>,
    /// It may not exist, or its cluster is hidden, so it never proves a duplicate.
    pub is_tentative: bool,
    pub lifecycle: Lifecycle,
    /// As the resource itself has it, whatever Kustomize makes of it.
    pub declared_namespace: Option<Text>,
    /// Its tool leaves the topic's config as it is, because the definition has none.
    pub keeps_config: bool,
    pub terraform: Option<Rc<Resource>>,
    /// The rendering that it came from. Its places then lie in the inputs of that.
    pub rendering: Option<Rc<Rendering>>,
}

impl Definition {
    pub fn new(item: Item, format: Format, span: Span) -> Self {
        let lifecycle = Lifecycle::Managed;
        Self {
            item,
            format,
            span,
            fields: Vec::new(),
            config: None,
            labels: None,
            resource: None,
            cluster: None,
            read_for: None,
            namespace: None,
            address: None,
            is_tentative: false,
            lifecycle,
            declared_namespace: None,
            keeps_config: false,
            terraform: None,
            rendering: None,
        }
    }

    pub fn topic(&self) -> Option<&Topic> {
        if let Item::Topic(topic) = &self.item { Some(topic) } else { None }
    }

    /// The topic, unless a template hides its name.
    pub fn named_topic(&self) -> Option<&Topic> {
        self.topic().filter(|topic| !topic.hides("name"))
    }

    pub fn span_of(&self, field: &Field) -> Option<Span> {
        fn find<'a>(map: &'a Option<Rc<[Entry]>>, key: &Text) -> Option<&'a Entry> {
            map.as_ref()?.iter().find(|entry| entry.key == *key)
        }
        let span = match field {
            Field::ConfigKey(key) => find(&self.config, key)?.key_span,
            Field::ConfigValue(key) => {
                find(&self.config, key).filter(|entry| !matches!(entry.value.value, Value::Null))?.value.span
            }
            Field::Label(key) => find(&self.labels, key)?.value.span,
            _ => self.fields.iter().find(|(own, _)| own == field)?.1,
        };
        span.known()
    }

    /// The span of a field's text inside any quotes, if the file holds it letter for letter.
    pub fn spelled_out(&self, field: &Field, sources: &Sources) -> Option<Span> {
        let span = past_anchor(self.span_of(field)?, sources);
        let written = sources.text(span)?;
        let text = self.text_of(field)?;
        let unquoted = ['"', '\''].into_iter().find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
        match unquoted {
            _ if written == text => Some(span),
            Some(inner) if inner == text => Some(span.part(1..written.len() - 1)),
            _ => None,
        }
    }

    pub fn text_of(&self, field: &Field) -> Option<String> {
        Some(match (&self.item, field) {
            (_, Field::ConfigKey(text) | Field::Reference(text)) => text.to_string(),
            (Item::Topic(topic), Field::Name) => topic.name.to_string(),
            (Item::Topic(topic), Field::ConfigValue(key)) => topic.config.get(key)?.to_string(),
            (Item::Topic(topic), Field::Label(key)) => topic.labels.get(key)?.to_string(),
            (Item::Topic(topic), Field::Partitions) => topic.partitions?.to_string(),
            (Item::Topic(topic), Field::ReplicationFactor) => topic.replication_factor?.to_string(),
            (Item::ConcentrationRule(rule), Field::Other("pattern")) => rule.pattern.to_string(),
            (Item::Acl(acl), Field::Other("principal")) => acl.principal.to_string(),
            _ => return None,
        })
    }

    /// Its config's entries, with Kafka's keys and the places where they were written.
    pub fn written_config(&self) -> &[Entry] {
        self.config.as_deref().unwrap_or_default()
    }

    /// The places of its name, its counts and its config's values.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let values =
            [&self.config, &self.labels].into_iter().flatten().flat_map(|map| map.iter().map(|own| own.value.span));
        self.fields.iter().map(|(_, span)| *span).chain(values)
    }

    /// The value at a path of the resource as it was written.
    pub(super) fn written_at(&self, path: &[&str]) -> Option<Node> {
        super::nodes::field(&Node::new(Value::Map(self.resource.clone()?), self.span), path).cloned()
    }

    /// Frees the places of its fields, which take more memory than the rest of it.
    pub fn forget_fields(&mut self) {
        (self.fields, self.config, self.labels) = (Vec::new(), None, None);
    }

    /// The project path of the file that holds it, which for a rendered one is the rendering.
    pub fn path<'a>(&'a self, sources: &'a Sources) -> &'a str {
        let of_file = || Some(&sources.get(self.span.file)?.project_path);
        self.rendering.as_ref().map(|own| &own.path).or_else(of_file).map_or("", |path| path)
    }

    pub(super) fn move_places(&mut self, moved: impl Fn(Span) -> Span) {
        for (_, span) in &mut self.fields {
            *span = moved(*span);
        }
        for map in [&mut self.config, &mut self.labels].into_iter().flatten() {
            for entry in Rc::make_mut(map) {
                (entry.key_span, entry.value.span) = (moved(entry.key_span), moved(entry.value.span));
            }
        }
    }

    /// Records where a field is, if it is there.
    pub fn with_field(mut self, field: Field, node: Option<&Node>) -> Self {
        self.fields.extend(node.map(|node| (field, node.span)));
        self
    }

    pub fn platform(&self) -> Platform {
        if matches!(self.item, Item::Stream(_)) {
            Platform::Only(Target::Mapr)
        } else {
            self.format.declaration().platform
        }
    }

    /// The target that it is written for, where it fits only one.
    pub fn implied_target(&self) -> Option<Target> {
        if let Platform::Only(target) = self.platform() { Some(target) } else { None }
    }
}

/// In YAML the span of a value starts at its anchor.
pub(super) fn past_anchor(span: Span, sources: &Sources) -> Span {
    let written = sources.text(span).unwrap_or_default();
    let value = written.strip_prefix('&').and_then(|rest| rest.split_once(' ')).map(|(_, value)| value.trim_start());
    value.map_or(span, |value| span.part(written.len() - value.len()..written.len()))
}
