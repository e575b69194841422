//! What the readers of uses produce: who refers to which topics, and how it reaches its cluster.

use super::properties::Setting;
use crate::base::source::{Sources, Span};
use crate::base::text::Text;
use crate::formats::rendered::Rendering;
use crate::formats::{Format, substitution};
use crate::model::AclOperation;
use crate::model::finding::Finding;
use serde::Serialize;
use std::rc::Rc;

/// What kind of thing uses a topic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum UseKind {
    Acl,
    Connector,
    /// A Kafka Connect cluster.
    Worker,
    Mirror,
    /// A schema registry.
    Registry,
    Application,
    /// The application that an AsyncAPI document describes.
    Api,
    /// One of a plan file's `clients`.
    Client,
}

/// What a user does with a topic, or for an ACL what it may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum UseRole {
    Produces,
    Consumes,
    Both,
    /// It keeps its own state there.
    Stores,
    /// It may describe, create, alter or delete the topic, and neither read nor write.
    Manages,
    Denied,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum UseMatch {
    Name,
    /// The empty prefix is every topic.
    Prefix,
    /// A Java regular expression for the whole name.
    Pattern,
}

impl UseKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Acl => "acl",
            Self::Connector => "connector",
            Self::Worker => "worker",
            Self::Mirror => "mirror",
            Self::Registry => "registry",
            Self::Application => "application",
            Self::Api => "api",
            Self::Client => "client",
        }
    }
}

impl UseMatch {
    pub fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Prefix => "prefix",
            Self::Pattern => "pattern",
        }
    }
}

impl UseRole {
    pub fn name(self) -> &'static str {
        match self {
            Self::Produces => "produces",
            Self::Consumes => "consumes",
            Self::Both => "both",
            Self::Stores => "stores",
            Self::Manages => "manages",
            Self::Denied => "denied",
            Self::Unknown => "unknown",
        }
    }
}

/// A set of the operations that apply to a topic.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Operations(u16);

impl Operations {
    const ALL: [AclOperation; 9] = [
        AclOperation::All,
        AclOperation::Read,
        AclOperation::Write,
        AclOperation::Create,
        AclOperation::Delete,
        AclOperation::Alter,
        AclOperation::Describe,
        AclOperation::DescribeConfigs,
        AclOperation::AlterConfigs,
    ];

    pub fn of(operations: &[AclOperation]) -> Self {
        operations.iter().fold(Self::default(), |all, operation| all.with(*operation))
    }

    pub fn with(self, operation: AclOperation) -> Self {
        Self(self.0 | 1 << operation as u16)
    }

    pub fn iter(self) -> impl Iterator<Item = AclOperation> {
        Self::ALL.into_iter().filter(move |operation| self.with(*operation) == self)
    }

    pub fn role(self) -> UseRole {
        let allows = |operation| self.with(operation) == self || self.with(AclOperation::All) == self;
        match (allows(AclOperation::Write), allows(AclOperation::Read)) {
            (true, true) => UseRole::Both,
            (true, false) => UseRole::Produces,
            (false, true) => UseRole::Consumes,
            (false, false) => UseRole::Manages,
        }
    }
}

/// What a component wants a topic for. For all but `Data`, it makes the topic itself if there is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Data,
    /// What a source connector or a mirror writes.
    Output,
    /// The same, named after a table, whose letter case only the database knows.
    Table,
    DeadLetters,
    ConnectConfigs,
    ConnectOffsets,
    ConnectStatus,
    Schemas,
    SchemaHistory,
    StreamsState,
}

/// One mention of a topic, or of several by a prefix or a pattern.
#[derive(Debug, Clone)]
pub struct Reference {
    pub topic: Text,
    pub matching: UseMatch,
    pub role: UseRole,
    pub purpose: Purpose,
    /// Of the name as it is written, or of what it is derived from. It holds no other value.
    pub span: Span,
    /// Those of an ACL.
    pub operations: Operations,
    /// What the name is made from, where the file does not spell it out: `the table "order lines"`.
    pub origin: Option<Text>,
    /// The replication factor that the component would create it with.
    pub replicas: Option<Box<Replicas>>,
    /// It rests on a default that the environment may override, or on a transform that is not known.
    pub is_tentative: bool,
}

#[derive(Debug, Clone)]
pub struct Replicas {
    pub key: String,
    pub count: i64,
    pub is_default: bool,
}

impl Reference {
    pub fn new(topic: impl Into<Text>, role: UseRole, span: Span) -> Self {
        Self {
            topic: topic.into(),
            matching: UseMatch::Name,
            role,
            purpose: Purpose::Data,
            span,
            operations: Operations::default(),
            origin: None,
            replicas: None,
            is_tentative: false,
        }
    }

    pub fn derived_from(self, origin: impl Into<Text>) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    /// The topics that Kafka Streams makes for an application: `ID-…-changelog` and `ID-…-repartition`.
    pub fn of_streams(application_id: &str, span: Span) -> Self {
        let reference = Self::new(format!("{application_id}-"), UseRole::Stores, span);
        Self { matching: UseMatch::Prefix, purpose: Purpose::StreamsState, ..reference }
            .derived_from("the application id")
    }
}

/// What a file says of the cluster that a user talks to.
#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    Unknown,
    /// That of the definitions in its file or folder; of several, the one of this name.
    Beside(Option<Text>),
    /// As the topics of this format name their cluster.
    Named(Format, Text),
    /// Bootstrap servers.
    Address(Text),
    /// That of the `KafkaConnect` resource of this name.
    Worker(Text),
}

/// One direction of MirrorMaker 2. It belongs to the user that reads the source.
#[derive(Debug, Clone)]
pub struct Flow {
    pub source_alias: Text,
    pub target_alias: Text,
    pub target: Route,
    /// A pattern of the topics that it leaves out.
    pub excluded: Text,
    pub naming: RemoteNaming,
}

#[derive(Debug, Clone, PartialEq)]
pub enum RemoteNaming {
    /// The source's alias, this separator, and the topic.
    Prefixed(Text),
    Identity,
    Unknown,
}

/// The group of a Connect cluster.
#[derive(Debug, Clone)]
pub struct WorkerGroup {
    pub id: Option<Text>,
    pub deployment: WorkerDeployment,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WorkerDeployment {
    /// A Strimzi resource, which is a whole cluster.
    Resource,
    /// A properties file, which is one worker.
    File,
    /// A Compose service, which runs only with the others of its file.
    Service,
}

#[derive(Debug, Clone)]
pub struct User {
    /// A principal, or the name of a connector, a component or an application.
    pub name: Text,
    /// The name is then the variable or expression that stands in its place.
    pub is_name_hidden: bool,
    pub kind: UseKind,
    /// In the file that deploys it.
    pub span: Span,
    pub route: Route,
    pub references: Vec<Reference>,
    /// Where it names a topic by a value that is not known.
    pub hidden: Vec<Span>,
    /// What its reader found wrong. How grave that is depends on whether its cluster can be told.
    pub faults: Vec<Finding>,
    pub namespace: Option<Text>,
    /// A Spring profile, or the name of a `.tfvars` file.
    pub variant: Option<Text>,
    pub v_cluster: Option<Text>,
    /// On `mapr`, where its bare names go.
    pub default_stream: Option<Text>,
    /// The entry of `clusters` that it was read for, where its file is read for several.
    pub read_for: Option<Text>,
    pub rendering: Option<Rc<Rendering>>,
    pub flow: Option<Rc<Flow>>,
    pub group: Option<WorkerGroup>,
    /// It may not exist, or a template or a patch may change it.
    pub is_tentative: bool,
    /// It is a definition too, which the simulated cluster judges and a plan compares.
    pub is_simulated: bool,
    /// It stands for whatever a file that cannot be parsed holds.
    pub is_unreadable: bool,
}

impl User {
    pub fn new(name: impl Into<Text>, kind: UseKind, span: Span, route: Route) -> Self {
        let name = name.into();
        Self {
            is_name_hidden: is_placeholder(&name),
            name,
            kind,
            span,
            route,
            references: Vec::new(),
            hidden: Vec::new(),
            faults: Vec::new(),
            namespace: None,
            variant: None,
            v_cluster: None,
            default_stream: None,
            read_for: None,
            rendering: None,
            flow: None,
            group: None,
            is_tentative: false,
            is_simulated: false,
            is_unreadable: false,
        }
    }

    /// For a file that cannot be parsed, at the start of its fault.
    pub fn unreadable(fault: Span) -> Self {
        let span = fault.part(0..0);
        Self { hidden: vec![span], is_unreadable: true, ..Self::new("", UseKind::Application, span, Route::Unknown) }
    }

    pub fn bears_on_topics(&self) -> bool {
        !(self.references.is_empty() && self.hidden.is_empty() && self.faults.is_empty())
    }

    /// The project path of the file that holds it, which for a rendered one is the rendering.
    pub fn path<'a>(&'a self, sources: &'a Sources) -> &'a str {
        let of_file = || Some(&sources.get(self.span.file)?.project_path);
        self.rendering.as_ref().map(|own| &own.path).or_else(of_file).map_or("", |path| path)
    }

    /// Adds the topic that a setting names, or notes that it is hidden.
    pub(super) fn add(&mut self, setting: &Setting, role: UseRole, purpose: Purpose) -> Option<&mut Reference> {
        let Some(name) = setting.text.clone().filter(|name| !is_placeholder(name)) else {
            self.hidden.push(setting.span);
            return None;
        };
        if name.is_empty() {
            return None;
        }
        let reference = Reference::new(name, role, setting.span);
        self.references.push(Reference { purpose, is_tentative: setting.is_assumed, ..reference });
        self.references.last_mut()
    }

    pub(in crate::formats) fn move_places(&mut self, moved: impl Fn(Span) -> Span) {
        let of_references = self.references.iter_mut().map(|reference| &mut reference.span);
        let of_faults = self.faults.iter_mut().filter_map(|fault| fault.span.as_mut());
        for span in of_references.chain(of_faults).chain(&mut self.hidden).chain([&mut self.span]) {
            *span = moved(*span);
        }
        for fault in &mut self.faults {
            fault.related.clear();
            fault.withdraw_fix();
        }
    }
}

/// Text that a build or a person is to replace: `${TOPIC}`, `{{topic}}`, `<topic>`, `@topic@` or `%TOPIC%`.
pub fn is_placeholder(text: &str) -> bool {
    if !text.bytes().any(|byte| matches!(byte, b'$' | b'{' | b'<' | b'@' | b'%')) {
        return false;
    }
    let encloses = |open: char, close: char| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    substitution::holds_variable(text)
        || text.starts_with('$')
        || text.contains("{{")
        || (encloses('<', '>') && !text.contains("(?<"))
        || encloses('@', '@')
        || encloses('%', '%')
}
