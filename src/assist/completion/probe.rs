//! Finds out what the word at the cursor is, by writing a made-up key or value there and reading the project again.
//!
//! So completion works wherever a reader takes config from: a local, a module's argument, an anchor or a script.

use super::word::{Notation, Role, Word};
use crate::assist::{Spot, retyped};
use crate::base::source::Span;
use crate::base::text::Text;
use crate::formats::edit::fresh::Demand;
use crate::formats::edit::layout::{Places, Words};
use crate::formats::edit::written::Written;
use crate::formats::edit::{Editor, Purpose};
use crate::formats::{Definition, Estate, ReaderSettings, spreadsheet};
use crate::model::context::Context;
use crate::model::settings::Settings;
use crate::model::target::Key;
use crate::project::groups::checked_apart;

pub const PROBE: &str = "topicwiseprobe";
/// A prime, so that the unit which a format counts in shows in what is read.
const VALUE: i64 = 97;

pub enum Slot {
    /// Beside these others, in the format's words.
    Key {
        taken: Vec<Text>,
    },
    Heading,
    /// One of what is written here is `unit` of the key's own.
    Value {
        key: &'static Key,
        unit: i64,
    },
}

/// A place in the config of a topic.
pub struct Place {
    pub slot: Slot,
    pub context: Context,
    pub words: Words,
    pub quotes_numbers: bool,
}

pub fn probe(spot: Spot, word: &Word) -> Option<Place> {
    let is_heading = word.role == Role::Key && spreadsheet::edit::is_in_headings(spot.source(), spot.offset);
    let source = if is_heading { spot.source().clone() } else { word.replaced_by(PROBE, &VALUE.to_string())? };
    let project = retyped(spot.project, spot.held, source.text.clone()).ok()?;
    let (estate, settings) = (project.estate().ok()?, project.settings().ok()?);
    // Past a blank or a comma that was put before it.
    let start = word.range.start + 1;
    let reading = Reading { estate: &estate, settings, at: Span::new(spot.file, start..start + 1) };
    let written = Written::new(spot.file, &source).ok();
    let (definition, found) = if is_heading {
        (estate.definitions.iter().find(|own| own.span.file == spot.file)?, Found::Heading)
    } else if word.notation == Notation::Pair {
        reading.in_config(word.role)?
    } else {
        reading.in_config(word.role).or_else(|| reading.by_layout())?
    };
    let mut groups = checked_apart(&estate, settings).ok()?.into_iter();
    let context =
        groups.find(|group| group.members.iter().any(|own| std::ptr::eq(own.definition, definition)))?.context;
    let words = reading.places(definition).map_or(Words::Kafka(Demand::Any), |places| places.words);
    let slot = match found {
        Found::Heading => Slot::Heading,
        _ if word.role == Role::Key => Slot::Key { taken: siblings(written.as_ref(), start, definition) },
        Found::Read { key, unit } => Slot::Value { key: context.key(&key)?.key, unit },
        Found::Word(own) => {
            let is_spelled_so = |key: &&Key| words.spell(key.name, None, None).is_ok_and(|setting| setting.word == own);
            Slot::Value { key: context.target.keys().find(is_spelled_so)?, unit: 1 }
        }
    };
    Some(Place { slot, context, words, quotes_numbers: written.is_some_and(|own| own.quotes_numbers) })
}

/// The keys of the same map. One that comes from a merge or a default may be overridden, so it is not among them.
fn siblings(written: Option<&Written>, offset: usize, definition: &Definition) -> Vec<Text> {
    match written.map(|own| own.parts.trail(offset)).as_deref() {
        Some([.., map, own]) if own.name() == Some(PROBE) => {
            map.children.iter().filter_map(|child| child.name()).map(Text::from).collect()
        }
        _ => definition.written_config().iter().map(|entry| entry.key.clone()).collect(),
    }
}

enum Found {
    Heading,
    /// It reached a topic's config.
    Read {
        key: Text,
        unit: i64,
    },
    /// It stands under this word, where the format keeps its config.
    Word(Text),
}

struct Reading<'a> {
    estate: &'a Estate,
    settings: &'a Settings,
    /// A byte of what was put in.
    at: Span,
}

impl<'a> Reading<'a> {
    fn places(&self, definition: &Definition) -> Option<Places> {
        Places::of(definition, self.estate.sources.get(definition.span.file)?, &ReaderSettings::of(self.settings))
    }

    fn in_config(&self, role: Role) -> Option<(&'a Definition, Found)> {
        let is_here = |span: Span| span.file == self.at.file && span.range().contains(&(self.at.start as usize));
        self.estate.definitions.iter().find_map(|definition| {
            let mut entries = definition.written_config().iter();
            let (entry, unit) = match role {
                Role::Key => (entries.find(|entry| &*entry.key == PROBE)?, 1),
                Role::Value => entries.filter(|entry| is_here(entry.value.span)).find_map(|entry| {
                    let read: i64 = definition.topic()?.config.get(&entry.key)?.parse().ok()?;
                    (read > 0 && read % VALUE == 0).then_some((entry, read / VALUE))
                })?,
            };
            Some((definition, Found::Read { key: entry.key.clone(), unit }))
        })
    }

    /// A format that has words of its own drops what it does not know, so the reading shows nothing.
    fn by_layout(&self) -> Option<(&'a Definition, Found)> {
        let editor = Editor::new(self.estate, self.settings, Purpose::Fix, &|_| false);
        let mut here =
            self.estate.definitions.iter().filter(|own| own.span.file == self.at.file && own.topic().is_some());
        here.find_map(|definition| Some((definition, Found::Word(editor.config_word_at(definition, self.at)?))))
    }
}
