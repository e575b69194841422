//! The list of formats, and what each must declare.

use super::edit::layout::Editing;
use super::kustomize::Overlays;
use super::neighbours::Neighbours;
use super::recognise::Syntax;
use super::terraform::providers::{self, Provider};
use super::tools::Tool;
use super::{
    Output, asyncapi, bitnami, cloudformation, conduktor, crossplane, jikkou, julieops, kafka_gitops, listing, nais,
    operators, own_format, plan_file, script, snapshot, spreadsheet, strimzi, topicctl,
};
use crate::base::source::{FileId, Source};
use crate::base::text::{Map, holds};
use crate::model::settings::Vars;
use crate::model::target::Target;
use crate::syntax::command_line;
use crate::syntax::tree::Node;
use std::cell::RefCell;

/// All that the engine knows of one format. It stands beside the format's reader.
pub struct Declaration {
    pub readers: &'static [Reader],
    /// A discovered YAML file or script is parsed only if it holds a keyword of some format.
    pub keywords: &'static [&'static str],
    /// Whether a text that cannot be parsed is plainly meant for this format, so that its faults are ours to report.
    pub is_marked: fn(&str) -> bool,
    pub platform: Platform,
    /// It shows a cluster as it is, and not as somebody wants it.
    pub is_live: bool,
    pub editing: Editing,
    pub tool: Tool,
}

/// Each function answers whether the input is in its format.
pub enum Reader {
    /// For a YAML or JSON document with a `kind`.
    Resource(fn(&Node, &Surroundings, &mut Output) -> bool),
    /// For a Kubernetes resource that needs no other file, so that it may also stand in a `kubernetes_manifest`.
    Manifest(fn(&Node, &mut Output) -> bool),
    /// For a document without a `kind`.
    Document(fn(&Node, &Surroundings, &mut Output) -> bool),
    /// For a whole file of another syntax.
    Text(fn(FileId, &Source, Syntax, &mut Output) -> bool),
    /// The Terraform evaluator hands it each resource of this provider.
    Terraform(&'static Provider),
    /// The shell reader hands it each command of these tools.
    Commands(&'static [command_line::Tool]),
}

pub struct Surroundings<'a> {
    pub source: &'a Source,
    pub neighbours: &'a Neighbours<'a>,
    pub overlays: &'a Overlays,
    /// The `vars` that hold for this reading of the file.
    pub vars: &'a Vars,
    mentioned: RefCell<Map<&'static str, bool>>,
}

impl<'a> Surroundings<'a> {
    pub fn new(source: &'a Source, neighbours: &'a Neighbours<'a>, overlays: &'a Overlays, vars: &'a Vars) -> Self {
        Self { source, neighbours, overlays, vars, mentioned: RefCell::default() }
    }

    /// The file is searched once, however many of its documents ask.
    pub fn mentions(&self, word: &'static str) -> bool {
        *self.mentioned.borrow_mut().entry(word).or_insert_with(|| holds(&self.source.text, word))
    }
}

/// What a format's topics can be created on.
#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    Any,
    /// Apache Kafka, or a service that runs it.
    Kafka,
    Only(Target),
}

macro_rules! formats {
    ($($name:ident => $declaration:expr,)+) => {
        /// The tool whose file a definition is in.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Format {
            $($name,)+
        }

        impl Format {
            const ALL: &[Self] = &[$(Self::$name,)+];

            pub fn declaration(self) -> &'static Declaration {
                // A declaration leads to its readers, which would keep them all in the small build.
                if cfg!(not(feature = "files")) {
                    return &OBJECT;
                }
                match self {
                    $(Self::$name => &$declaration,)+
                }
            }
        }
    };
}

// Readers are tried in this order, so the formats that take the most come last.
formats! {
    Object => OBJECT,
    Snapshot => snapshot::FORMAT,
    Strimzi => strimzi::FORMAT,
    EventStreams => strimzi::EVENT_STREAMS,
    Nais => nais::FORMAT,
    Jikkou => jikkou::FORMAT,
    RedpandaOperator => operators::REDPANDA,
    ConfluentForKubernetes => operators::CONFLUENT,
    Koperator => operators::KOPERATOR,
    CrossplaneKafka => crossplane::KAFKA,
    CrossplaneConfluent => crossplane::CONFLUENT,
    Conduktor => conduktor::FORMAT,
    Topicctl => topicctl::FORMAT,
    JulieOps => julieops::FORMAT,
    AsyncApi => asyncapi::FORMAT,
    CloudFormation => cloudformation::FORMAT,
    Bitnami => bitnami::FORMAT,
    KafkaGitops => kafka_gitops::FORMAT,
    TerraformKafka => providers::KAFKA,
    TerraformConfluent => providers::CONFLUENT,
    TerraformAiven => providers::AIVEN,
    TerraformRedpanda => providers::REDPANDA,
    TerraformConduktor => providers::CONDUKTOR,
    TerraformGoogle => providers::GOOGLE,
    TerraformMsk => providers::MSK,
    TerraformOvh => providers::OVH,
    TerraformDigitalOcean => providers::DIGITALOCEAN,
    TerraformYandex => providers::YANDEX,
    KafkaScript => script::KAFKA,
    RpkScript => script::RPK,
    MaprScript => script::MAPR,
    Listing => listing::FORMAT,
    Spreadsheet => spreadsheet::FORMAT,
    PlanFile => plan_file::FORMAT,
    Own => own_format::FORMAT,
}

/// A topic that a program passes.
static OBJECT: Declaration = Declaration {
    readers: &[],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Any,
    is_live: false,
    editing: Editing::Values,
    tool: Tool::NONE,
};

impl Format {
    pub fn declarations() -> impl Iterator<Item = &'static Declaration> {
        Self::ALL.iter().map(|format| format.declaration())
    }

    pub fn readers() -> impl Iterator<Item = (Self, &'static Reader)> {
        Self::ALL.iter().flat_map(|&format| format.declaration().readers.iter().map(move |reader| (format, reader)))
    }

    /// Its definitions are commands, whose namespace is where they stand and their way to the brokers.
    pub fn is_command(self) -> bool {
        self.declaration().readers.iter().any(|reader| matches!(reader, Reader::Commands(_)))
    }

    pub fn tool(self) -> Tool {
        self.declaration().tool
    }
}
