//! The part of a file that is one topic's own.

use super::layout::{Path, Places};
use super::written::{Written, has_tag};
use super::{Editor, patching};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::Text;
use crate::formats::Definition;
use crate::model::Field;
use crate::syntax::parts::{Kind, MERGE_KEY, Part, Style};

pub struct Home<'a> {
    pub definition: &'a Definition,
    pub written: &'a Written<'a>,
    /// What holds it.
    pub collection: &'a Part,
    /// A map, or a bare name in a list.
    pub part: &'a Part,
    pub places: Places,
    /// It is data or a module's arguments, which Terraform code turns into a topic in words of its own.
    pub is_foreign: bool,
}

impl<'a> Editor<'a> {
    pub fn home(&'a self, definition: &'a Definition) -> Result<Home<'a>> {
        let refusal = |message: &str| Error::new(message).at(definition.span);
        if definition.rendering.is_some() {
            return Err(refusal("this topic is rendered from a chart or an overlay; change it here by hand"));
        }
        let places = self
            .estate
            .sources
            .get(definition.span.file)
            .and_then(|source| Places::of(definition, source, &self.settings));
        let places = match places {
            Some(places) => places,
            None if definition.format.is_command() => {
                return Err(refusal("a command creates this topic; change it there by hand"));
            }
            None => return Err(refusal("topics of this kind are changed by hand")),
        };
        let (written, trail, is_foreign) = if definition.terraform.is_some() {
            self.terraform_home(definition)?
        } else {
            let name = definition.span_of(&Field::Name).unwrap_or(definition.span);
            if self.sharers(name).has_several_names {
                return Err(refusal("this stands for several topics"));
            }
            let written = self.written(name.file)?;
            let mut trail = around_name(written, name, &places.names);
            // A topic that is named after its file is placed at its first key.
            if places.is_named_by_file {
                trail.truncate(2);
            }
            (written, trail, false)
        };
        let [above @ .., collection, part] = trail.as_slice() else {
            return Err(refusal("this topic has no place of its own"));
        };
        if let Some(shared) = above.iter().chain([collection]).find(|own| written.parts.is_shared(own)) {
            return Err(patching::shared(written, shared));
        }
        Ok(Home { definition, written, collection, part, places, is_foreign })
    }

    /// The key of the entry at a place, if that is directly where the topic's format keeps its config.
    pub fn config_word_at(&'a self, definition: &'a Definition, span: Span) -> Option<Text> {
        let home = self.home(definition).ok().filter(|home| !home.is_foreign)?;
        let (mut path, _) = home.find(span)?;
        let word = path.pop()?;
        (home.places.config == Some(path)).then_some(word)
    }

    fn terraform_home(&'a self, definition: &'a Definition) -> Result<(&'a Written<'a>, Vec<&'a Part>, bool)> {
        let block = definition.terraform.as_ref().map_or(definition.span, |resource| resource.block);
        let written = self.written(block.file)?;
        let trail = written.parts.trail(block.start as usize);
        let is_resource = trail.iter().any(|part| part.name() == Some("resource"));
        let is_alone =
            trail.last().is_some_and(|own| own.child("for_each").is_none()) && !self.sharers(block).has_several_names;
        if is_alone && is_resource {
            return Ok((written, trail, false));
        }
        let spans = [Field::Name, Field::Partitions, Field::ReplicationFactor].map(|field| definition.span_of(&field));
        for span in spans.into_iter().flatten().filter(|span| !self.sharers(*span).has_several_names) {
            let Ok(data) = self.written(span.file) else { continue };
            let own = around_name(data, span, &[]);
            let [.., collection, part] = own.as_slice() else { continue };
            let is_call = part.name() == Some("module")
                && span.file == block.file
                && part.value.contains(&(span.start as usize))
                && (part.start..part.lead).contains(&(block.start as usize))
                && is_alone;
            let is_item =
                matches!(collection.kind, Kind::List(_) | Kind::Map(Style::Object | Style::Flow | Style::Block))
                    && !own.iter().any(|above| {
                        above.name() == Some("resource")
                            && above.child("for_each").is_none_or(|each| !each.value.contains(&(span.start as usize)))
                    });
            if is_call || is_item {
                return Ok((data, own, true));
            }
        }
        if is_alone {
            return Ok((written, trail, true));
        }
        Err(Error::new("this block makes several topics, and this one has no place of its own").at(block))
    }
}

/// The trail to the map that holds a name, to the value that it is the key of, or to the bare name.
fn around_name<'a>(written: &'a Written, name: Span, paths: &[Path]) -> Vec<&'a Part> {
    let mut trail = written.parts.trail(name.start as usize);
    let Some(last) = trail.last() else { return trail };
    if last.key.is_none() {
        return trail;
    }
    let keys = || trail.iter().rev().filter_map(|part| part.name()).filter(|key| *key != MERGE_KEY);
    let depth = match paths.iter().find(|path| path.iter().rev().map(|key| &**key).eq(keys().take(path.len()))) {
        Some(path) => path.len(),
        None if last.is_key_at(name.start as usize) => 0,
        None => 1,
    };
    for _ in 0..depth {
        trail.pop();
        while trail.pop_if(|part| part.name() == Some(MERGE_KEY)).is_some() {}
    }
    trail
}

impl<'a> Home<'a> {
    /// The keys that lead from the topic to the part at a place, if that lies within it.
    pub fn find(&self, span: Span) -> Option<(Path, &'a Part)> {
        let trail = self.written.parts.trail(span.start as usize);
        let index = trail.iter().position(|part| std::ptr::eq(*part, self.part))?;
        let inner = trail.get(index..)?;
        if span.file != self.written.file || inner.iter().rev().skip(1).any(|part| matches!(part.kind, Kind::List(_))) {
            return None;
        }
        let keys = inner.iter().skip(1).filter_map(|part| part.name()).filter(|key| *key != MERGE_KEY);
        Some((keys.map(Into::into).collect(), *inner.last()?)).filter(|(path, _): &(Path, _)| !path.is_empty())
    }

    /// Where the topic itself has the field.
    pub fn own(&self, field: &Field) -> Option<(Path, &'a Part)> {
        let key = if let Field::ConfigValue(key) = field {
            self.definition.span_of(&Field::ConfigKey(key.clone()))
        } else {
            None
        };
        let name = self.definition.span_of(&Field::Name);
        // A default that a reader fills in is placed at the name.
        let spans = [key, self.definition.span_of(field)]
            .into_iter()
            .flatten()
            .filter(|span| *field == Field::Name || Some(*span) != name);
        spans.filter_map(|span| self.find(span)).find(|(_, part)| !self.is_foreign || part.text().is_some())
    }

    /// The name as it is written, where that is the topic's key or all there is to it.
    pub fn bare_name(&self) -> Option<&'a str> {
        let name = self.definition.span_of(&Field::Name).filter(|span| span.file == self.written.file)?;
        match &self.part.key {
            Some(key) if self.part.style() != Some(Style::Body) => {
                key.range.contains(&(name.start as usize)).then_some(&*key.text)
            }
            _ => self.part.text(),
        }
    }

    /// The count that is all there is beside its name, as in `orders = 3`.
    pub fn sole_count(&self) -> Option<Field> {
        self.part.key.as_ref().and(self.part.text())?;
        if self.written.parts.is_shared(self.part) || has_tag(self.written.slice(self.part.value.clone())) {
            return None;
        }
        let is_value = |span: Span| span.file == self.written.file && self.part.value.contains(&(span.start as usize));
        let counts = [Field::Partitions, Field::ReplicationFactor];
        counts.into_iter().find(|field| self.definition.span_of(field).is_some_and(is_value))
    }

    /// A module that makes one topic may make a whole cluster too.
    pub fn check_is_only_a_topic(&self) -> Result<()> {
        let source = self.part.child("source").and_then(Part::text).unwrap_or_default();
        if self.is_foreign && self.part.style() == Some(Style::Body) && !source.to_lowercase().contains("topic") {
            return Err(self.refusal("this module may make more than the topic; change it by hand".into()));
        }
        Ok(())
    }

    pub fn refusal(&self, message: String) -> Error {
        Error::new(message).at(self.written.span(self.part))
    }
}
