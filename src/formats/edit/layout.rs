//! Where a format keeps each field of a topic, and what it calls each config key.

use super::fresh::{Demand, Manner};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::Text;
use crate::formats::format::Reader;
use crate::formats::terraform::configs::Spelling;
use crate::formats::{Definition, Format, ReaderSettings};
use crate::model::settings::OwnFormat;

/// How a format's files are changed.
#[derive(Clone, Copy)]
pub enum Editing {
    /// Only a value that is spelled out can be replaced.
    Values,
    Tree(&'static Layout),
    /// By the attributes of its provider.
    Terraform,
    /// By the `formats` setting.
    Described,
    Sheet,
}

/// Keys, from the map that is the topic. An empty path is a field that the format lacks.
type Keys = &'static [&'static str];

pub struct Layout {
    /// Where the name may stand, in order of precedence. A topic with none of them is named by its key.
    pub names: &'static [Keys],
    pub partitions: Keys,
    pub replicas: Keys,
    pub config: Keys,
    pub labels: Keys,
    /// What a new topic takes over from its neighbour.
    pub shared: &'static [Keys],
    /// It is a Kubernetes resource, whose `metadata.name` must be one that Kubernetes takes.
    pub is_resource: bool,
    pub words: Words,
}

/// How a format writes a config.
#[derive(Clone, Copy)]
pub enum Words {
    /// Kafka's own keys and values.
    Kafka(Demand),
    /// As JSON, which CloudFormation wants in base64.
    Base64,
    /// Takes the key, the value and the word that the topic has for the key now.
    Own(fn(&str, Option<&str>, Option<&str>) -> Result<Setting>),
    Provider(&'static Spelling),
}

/// One config key and its value, in a format's own terms.
pub struct Setting {
    pub word: Text,
    pub value: Option<Text>,
    pub demand: Demand,
}

/// A resource keeps this key even with nothing under it, as Strimzi's `v1` requires it.
pub const SPEC: &str = "spec";

pub const RESOURCE: Layout = Layout {
    names: &[&["metadata", "name"]],
    partitions: &["spec", "partitions"],
    replicas: &["spec", "replicas"],
    config: &["spec", "config"],
    labels: &["metadata", "labels"],
    shared: &[&["apiVersion"], &["kind"], &["metadata", "namespace"]],
    is_resource: true,
    words: Words::Kafka(Demand::Any),
};

/// The words of a plan file.
pub const PLAIN: Layout = Layout {
    names: &[&["name"]],
    partitions: &["partitions"],
    replicas: &["replicationFactor"],
    config: &["config"],
    labels: &[],
    shared: &[],
    is_resource: false,
    words: Words::Kafka(Demand::Any),
};

impl Setting {
    pub fn new(word: &str, value: Option<&str>, demand: Demand) -> Self {
        Self { word: word.into(), value: value.map(Into::into), demand }
    }

    /// For a word that counts in a larger unit. A negative value is one of Kafka's markers, and stays.
    pub fn counting(word: &str, milliseconds: Option<&str>, unit: i64, units: &str) -> Result<Self> {
        let count = |text: &str| match text.parse::<i64>() {
            Ok(amount) if amount < 0 => Ok(amount.to_string()),
            Ok(amount) if amount % unit == 0 => Ok((amount / unit).to_string()),
            _ => Err(Error::new(format!("{word} takes whole {units}"))),
        };
        Ok(Self::new(word, milliseconds.map(count).transpose()?.as_deref(), Demand::Number))
    }
}

impl Words {
    pub fn spell(self, key: &str, value: Option<&str>, written_as: Option<&str>) -> Result<Setting> {
        match self {
            Self::Kafka(demand) => Ok(Setting::new(key, value, demand)),
            Self::Base64 => Ok(Setting::new(key, value, Demand::String)),
            Self::Own(spell) => spell(key, value, written_as),
            Self::Provider(spelling) => spelling.spell(key, value, written_as.is_some()),
        }
    }

    /// That of a config which has yet to be made.
    pub fn manner(self) -> Manner {
        if matches!(self, Self::Provider(Spelling::Underscores(_) | Spelling::Aiven)) {
            Manner::Block(String::new())
        } else {
            Manner::Usual
        }
    }
}

pub type Path = Vec<Text>;

/// A layout, as it holds for one definition.
pub struct Places {
    pub names: Vec<Path>,
    pub partitions: Option<Path>,
    pub replicas: Option<Path>,
    pub config: Option<Path>,
    pub labels: Option<Path>,
    /// Config keys that have a field of their own.
    pub keys: Vec<(Text, Path)>,
    /// `None` if a new topic takes over all that is not its own.
    pub shared: Option<Vec<Path>>,
    pub is_named_by_file: bool,
    pub is_resource: bool,
    pub words: Words,
}

impl Places {
    /// `None` for a format that is not edited as a tree.
    pub fn of(definition: &Definition, source: &Source, settings: &ReaderSettings) -> Option<Self> {
        match definition.format.declaration().editing {
            Editing::Tree(layout) if definition.terraform.is_some() => Some(Self::of_layout(layout, &["manifest"])),
            Editing::Tree(layout) => Some(Self::of_layout(layout, &[])),
            Editing::Terraform => Self::of_provider(definition.format),
            Editing::Described => settings.formats_of(source).0.first().map(Self::described),
            Editing::Values | Editing::Sheet => None,
        }
    }

    pub fn of_layout(layout: &Layout, above: &[&str]) -> Self {
        let path = |keys: &Keys| above.iter().chain(*keys).map(|key| Text::from(*key)).collect::<Path>();
        let optional = |keys: Keys| (!keys.is_empty()).then(|| path(&keys));
        let provider = above.first().map(|_| vec!["provider".into()]);
        Self {
            names: layout.names.iter().map(path).collect(),
            partitions: optional(layout.partitions),
            replicas: optional(layout.replicas),
            config: optional(layout.config),
            labels: optional(layout.labels),
            keys: Vec::new(),
            shared: Some(layout.shared.iter().map(path).chain(provider).collect()),
            is_named_by_file: false,
            is_resource: layout.is_resource,
            words: layout.words,
        }
    }

    fn of_provider(format: Format) -> Option<Self> {
        let [Reader::Terraform(provider)] = format.declaration().readers else { return None };
        let &[name, partitions, replicas, config, ..] = provider.attributes else { return None };
        let has = |attribute| provider.attributes.contains(&attribute);
        let within = |key: &str| {
            has("spec")
                .then_some("spec")
                .into_iter()
                .chain([key])
                .filter(|own| !own.is_empty())
                .map(Text::from)
                .collect()
        };
        Some(Self {
            names: vec![vec![name.into()]],
            partitions: Some(within(partitions)),
            replicas: (!replicas.is_empty()).then(|| within(replicas)),
            config: Some(within(config)),
            labels: has("labels").then(|| vec!["labels".into()]),
            keys: Vec::new(),
            shared: None,
            is_named_by_file: false,
            is_resource: false,
            words: Words::Provider(&provider.spelling),
        })
    }

    fn described(format: &OwnFormat) -> Self {
        let path = |dotted: &Text| dotted.split('.').map(Text::from).collect::<Path>();
        Self {
            names: Vec::from_iter((!format.name.starts_with('$')).then(|| path(&format.name))),
            partitions: format.partitions.as_ref().map(path),
            replicas: format.replication_factor.as_ref().map(path),
            config: format.config.as_ref().map(path),
            labels: format.labels.as_ref().map(path),
            keys: format.config_keys.iter().map(|(key, dotted)| (key.clone(), path(dotted))).collect(),
            shared: Some(Vec::new()),
            is_named_by_file: &*format.name == OwnFormat::FILE,
            is_resource: false,
            words: Words::Kafka(Demand::Any),
        }
    }
}
