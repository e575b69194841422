//! Changes definitions in the files that hold them, replacing the fewest bytes.
//!
//! Nothing here reads the result back. `project/edit` does, and refuses an edit that changes more than was asked.

mod adding;
mod aligning;
mod batch;
mod draft;
mod fields;
pub mod fresh;
mod home;
pub mod layout;
mod mending;
mod patching;
mod plan_items;
mod render;
pub mod written;

pub use batch::{Batch, Changes};
pub use draft::Addition;
pub use plan_items::patches;

use super::spreadsheet::edit::Table;
use super::{Definition, Estate, ReaderSettings, kubernetes, recognise};
use crate::base::error::{Error, Result};
use crate::base::source::{FileId, Source, Span};
use crate::base::text::{Map, Set, Text};
use crate::model::settings::Settings;
use crate::model::{Field, Topic};
use std::cell::OnceCell;
use written::Written;

/// A field's new value, or its removal.
pub type FieldChange = (Field, Option<Text>);

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// One of many, which an editor may apply without reading it back.
    Fix,
    Request,
}

/// Parses each file when an edit first needs it.
pub struct Editor<'a> {
    estate: &'a Estate,
    settings: ReaderSettings,
    purpose: Purpose,
    /// By project path.
    has_file: &'a dyn Fn(&str) -> bool,
    files: Map<FileId, Parses<'a>>,
    /// The definitions that have a value in each file.
    by_file: OnceCell<Map<FileId, Vec<&'a Definition>>>,
    /// By the span of their names, the first definitions.
    by_span: OnceCell<Map<Span, &'a Definition>>,
    resources: OnceCell<Resources<'a>>,
}

struct Resources<'a> {
    /// By each name that Kubernetes takes, the resources' names that come to it.
    bearers: Map<String, Set<&'a str>>,
    /// The kustomizations that have patches.
    patching: Vec<&'a str>,
}

struct Parses<'a> {
    source: &'a Source,
    written: OnceCell<Result<Written<'a>>>,
    table: OnceCell<Option<Table<'a>>>,
    has_anchors: OnceCell<bool>,
    dialect: OnceCell<Option<written::Dialect>>,
    sharers: OnceCell<Map<Span, Sharers<'a>>>,
}

/// The definitions that have a value from one place.
#[derive(Clone, Copy, Default)]
struct Sharers<'a> {
    first: Option<&'a Topic>,
    /// One definition that is read for several clusters is one topic.
    has_several_names: bool,
    /// Topics of one name differ, as those of two `.tfvars` files do.
    has_several_readings: bool,
}

impl<'a> Editor<'a> {
    pub fn new(estate: &'a Estate, settings: &Settings, purpose: Purpose, has_file: &'a dyn Fn(&str) -> bool) -> Self {
        let parses = |source| Parses {
            source,
            written: OnceCell::new(),
            table: OnceCell::new(),
            has_anchors: OnceCell::new(),
            dialect: OnceCell::new(),
            sharers: OnceCell::new(),
        };
        let mut files = Map::default();
        files.reserve(estate.sources.iter().count());
        files.extend(estate.sources.iter().map(|(file, source)| (file, parses(source))));
        let settings = ReaderSettings::of(settings);
        let (by_file, by_span, resources) = Default::default();
        Self { estate, settings, purpose, has_file, files, by_file, by_span, resources }
    }

    fn parses(&self, file: FileId) -> Result<&Parses<'a>> {
        self.files.get(&file).ok_or_else(|| Error::new("this is not in a file"))
    }

    pub fn written(&self, file: FileId) -> Result<&Written<'a>> {
        let parses = self.parses(file)?;
        let parse = || {
            let Some(kept) = &self.estate.editable else { return Written::new(file, parses.source) };
            let written = Written::reusing(kept.borrow().get(&file).cloned(), file, parses.source)?;
            kept.borrow_mut().insert(file, written.parts.clone());
            Ok(written)
        };
        parses.written.get_or_init(parse).as_ref().map_err(Clone::clone)
    }

    fn table(&self, file: FileId) -> Result<&Table<'a>> {
        let parses = self.parses(file)?;
        parses
            .table
            .get_or_init(|| Table::new(file, &parses.source.text))
            .as_ref()
            .ok_or_else(|| Error::new("this table has no headings"))
    }

    /// Whether an edit can find the definition's own place.
    pub fn can_change(&'a self, definition: &'a Definition) -> Result<()> {
        match definition.format.declaration().editing {
            layout::Editing::Sheet => Ok(()),
            _ => self.home(definition).map(drop),
        }
    }

    fn sharers(&self, span: Span) -> Sharers<'a> {
        let index = || {
            let mut all: Map<Span, Sharers> = Map::default();
            for (definition, topic) in self.readers_of(span.file).iter().filter_map(|own| Some((own, own.topic()?))) {
                for span in places(definition).filter(|own| own.file == span.file) {
                    let sharers = all.entry(span).or_default();
                    let first = *sharers.first.get_or_insert(topic);
                    if !std::ptr::eq(first, topic) {
                        sharers.has_several_names |= first.name != topic.name;
                        sharers.has_several_readings |= first.name == topic.name && first != topic;
                    }
                }
            }
            all
        };
        let in_file = self.files.get(&span.file).map(|parses| parses.sharers.get_or_init(index));
        in_file.and_then(|all| all.get(&span)).copied().unwrap_or_default()
    }

    fn readers_of(&self, file: FileId) -> &[&'a Definition] {
        let index = || {
            let mut all: Map<FileId, Vec<&Definition>> = Map::default();
            for definition in &self.estate.definitions {
                let mut last = None;
                for span in places(definition).filter(|span| last.replace(span.file) != Some(span.file)) {
                    all.entry(span.file).or_default().push(definition);
                }
            }
            all
        };
        self.by_file.get_or_init(index).get(&file).map_or(&[], Vec::as_slice)
    }

    fn resources(&self) -> &Resources<'a> {
        self.resources.get_or_init(|| {
            let mut bearers: Map<String, Set<&str>> = Map::default();
            for name in self.estate.definitions.iter().filter_map(|own| own.address.as_deref()) {
                bearers.entry(kubernetes::resource_name(name)).or_default().insert(name);
            }
            let kustomizations = self.estate.sources.iter().filter(|(_, own)| recognise::is_kustomization(&own.path));
            let patching = kustomizations.map(|(_, own)| &*own.text).filter(|text| text.contains("patch")).collect();
            Resources { bearers, patching }
        })
    }

    /// The other topics of its format, the nearest first.
    fn neighbours(&self, definition: &'a Definition) -> impl Iterator<Item = &'a Definition> {
        let all = &self.estate.definitions;
        let (before, after) = all.split_at(all.element_offset(definition).unwrap_or_default());
        let outward = before.iter().rev().take(50).chain(after.iter().skip(1));
        outward.filter(|own| own.format == definition.format && own.topic().is_some())
    }
}

fn places(definition: &Definition) -> impl Iterator<Item = Span> {
    definition.spans().chain(definition.terraform.as_ref().map(|resource| resource.block))
}

/// The topic as the changes leave it.
pub fn applied(topic: &Topic, changes: &[FieldChange]) -> Topic {
    let mut topic = topic.clone();
    for (field, value) in changes {
        let count = || value.as_ref().and_then(|text| text.parse().ok());
        let set = |pairs: &mut crate::model::Config, key: &Text| match value {
            Some(value) => pairs.set(key.clone(), value.clone()),
            None => drop(pairs.remove(key)),
        };
        match field {
            Field::Name => topic.name = value.clone().unwrap_or_default(),
            Field::Partitions => topic.partitions = count(),
            Field::ReplicationFactor => topic.replication_factor = count(),
            Field::ConfigValue(key) => set(&mut topic.config, key),
            Field::Label(key) => set(&mut topic.labels, key),
            Field::Other("vCluster") => topic.v_cluster.clone_from(value),
            _ => {}
        }
    }
    topic
}

/// The changes that make this topic out of one without config or labels.
fn fields_of(topic: &Topic) -> Vec<FieldChange> {
    let count = |count: Option<i64>| count.map(|count| count.to_string().into());
    let own = [
        (Field::Name, Some(topic.name.clone())),
        (Field::Partitions, count(topic.partitions)),
        (Field::ReplicationFactor, count(topic.replication_factor)),
        (Field::Other("vCluster"), topic.v_cluster.clone()),
    ];
    let config = topic.config.iter().map(|(key, value)| (Field::ConfigValue(key.clone()), Some(value.clone())));
    let labels = topic.labels.iter().map(|(key, value)| (Field::Label(key.clone()), Some(value.clone())));
    own.into_iter().chain(config).chain(labels).collect()
}
