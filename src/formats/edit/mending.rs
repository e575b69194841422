//! Turns what a finding proposes into edits of the files.

use super::aligning::realigned;
use super::fresh::Demand;
use super::layout::{Editing, Words};
use super::written::Dialect;
use super::{Batch, Editor, FieldChange, Resources};
use crate::base::source::{FileId, Span};
use crate::base::text::difference::Splice;
use crate::base::text::holds;
use crate::formats::definition::past_anchor;
use crate::formats::export::yaml::double_quoted;
use crate::formats::{Definition, kubernetes};
use crate::model::Field;
use crate::model::finding::{Finding, Mend};

type Replacement = (Span, String);

pub struct Mending {
    pub replacements: Vec<Replacement>,
    pub is_safe: bool,
}

impl<'a> Editor<'a> {
    /// A fix is offered whole or not at all.
    pub fn mending(&'a self, finding: &Finding) -> Option<Mending> {
        let subject = finding.subject.or(finding.span)?;
        let definition = finding.definition.and_then(|index| self.estate.definitions.get(index)).or_else(|| {
            let index = || self.estate.definitions.iter().rev().map(|own| (own.span, own)).collect();
            let is_about_topic =
                finding.mends.iter().any(|mend| !matches!(mend, Mend::Replace(..) | Mend::Reword(..) | Mend::Cut(_)));
            is_about_topic.then(|| self.by_span.get_or_init(index).get(&subject).copied())?
        });
        // The origin of a rendered value is only the likeliest one.
        if definition.is_some_and(|own| own.rendering.is_some()) {
            return None;
        }
        let mut is_safe = finding.is_safe;
        if finding.rule.id == kubernetes::RESOURCE_NAME.id {
            is_safe &= self.may_rename_resource(finding.span?)?;
        }
        let (mut batch, mut direct, mut changes) = (Batch::new(self), Vec::new(), Vec::<FieldChange>::new());
        let mut in_place = definition.map(|own| self.all_in_place(own, finding)).unwrap_or_default().into_iter();
        for mend in &finding.mends {
            let in_place = in_place.next().flatten();
            match mend {
                Mend::Replace(span, text) => direct.push((*span, text.clone())),
                Mend::Reword(span, text) => {
                    let old = self.estate.sources.text(*span)?;
                    direct.push((
                        if old.starts_with(['"', '\'']) { span.part(1..old.len() - 1) } else { *span },
                        text.clone(),
                    ));
                }
                Mend::Cut(span) => batch.cut(*span).ok()?,
                Mend::NameResource(name) => batch.rename_resource(definition?, name).ok()?,
                Mend::Remove(field) => changes.push((as_value(field), None)),
                Mend::Set(..) if let Some(own) = in_place => {
                    // What stands outside a Terraform block may serve more than topics.
                    is_safe &= self.is_within_block(definition?, own.0);
                    direct.push(own)
                }
                Mend::Set(Field::ConfigKey(old), new) => {
                    let given = finding.mends.iter().find_map(|own| own.value_of(old));
                    let value = given.or(definition?.topic()?.config.get(old).map(|own| &**own))?;
                    changes = vec![
                        (Field::ConfigValue(old.clone()), None),
                        (Field::ConfigValue(new.as_str().into()), Some(value.into())),
                    ];
                    break;
                }
                Mend::Set(field, text) => changes.push((field.clone(), Some(text.as_str().into()))),
            }
        }
        if !changes.is_empty() {
            if definition?.terraform.is_some() {
                is_safe &= self.may_override(definition?, &changes)?;
            }
            batch.change_topic(definition?, &changes).ok()?;
        }
        let made = batch.finish().ok().filter(|own| own.removed.is_empty())?;
        for (file, splices) in made.splices {
            direct.extend(splices.into_iter().map(|splice| (Span::new(file, splice.range), splice.text)));
        }
        let file = direct.first()?.0.file;
        // Bytes that could not be decoded are never rewritten.
        let is_decoded =
            |span: Span| self.estate.sources.text(span).is_some_and(|old| !old.contains(char::REPLACEMENT_CHARACTER));
        if !direct.iter().all(|(span, _)| span.file == file && is_decoded(*span)) {
            return None;
        }
        let source = self.parses(file).ok()?.source;
        if self.dialect(file) == Some(Dialect::Hcl) {
            let splices = direct.into_iter().map(|(span, text)| Splice { range: span.range(), text }).collect();
            direct = realigned(&source.text, splices)
                .into_iter()
                .map(|own| (Span::new(file, own.range), own.text))
                .collect();
        }
        Some(Mending { replacements: direct, is_safe })
    }

    fn dialect(&self, file: FileId) -> Option<Dialect> {
        let parses = self.parses(file).ok()?;
        *parses.dialect.get_or_init(|| Dialect::of(parses.source))
    }

    /// `None` if the new name is taken or a patch aims at the old one; else whether that is certain.
    fn may_rename_resource(&self, place: Span) -> Option<bool> {
        let name = self.estate.sources.text(place)?.trim_matches(['"', '\'']);
        let Resources { bearers, patching } = self.resources();
        let is_taken = bearers.get(&kubernetes::resource_name(name)).is_some_and(|names| names.len() > 1);
        let is_named = self.estate.patched.patch_of(place.file, name).is_some()
            || patching.iter().any(|text| text.contains(&format!("name: {name}")));
        (!is_taken && !is_named).then_some(patching.is_empty())
    }

    fn is_within_block(&self, definition: &'a Definition, span: Span) -> bool {
        let holds = |block: Span| {
            let written = self.written(block.file).ok()?;
            let trail = written.parts.trail(block.start as usize);
            Some(span.file == block.file && trail.last()?.value.contains(&(span.start as usize)))
        };
        definition.terraform.as_ref().is_none_or(|resource| holds(resource.block) == Some(true))
    }

    /// `None` if the block is also read with other values, which an override would take away. Else whether all that
    /// it replaces is a literal: an expression may have other results where a pipeline gives the variables.
    fn may_override(&'a self, definition: &'a Definition, changes: &[FieldChange]) -> Option<bool> {
        if self.sharers(definition.span).has_several_readings {
            return None;
        }
        let home = self.home(definition).ok()?;
        let is_literal = |(field, _): &FieldChange| {
            definition.span_of(field).is_none() || home.own(field).is_some_and(|(_, part)| part.text().is_some())
        };
        Some(changes.iter().all(is_literal))
    }

    /// For each mend, the replacement that makes it where it stands, if there is one.
    fn all_in_place(&'a self, definition: &'a Definition, finding: &Finding) -> Vec<Option<Replacement>> {
        let in_place = |mend: &Mend| {
            let Mend::Set(field, text) = mend else { return None };
            let is_respelling = finding.is_safe && finding.mends.len() == 1;
            self.in_place(definition, field, text, finding.is_safe)
                .filter(|(span, _)| !self.spoils_an_alias(*span, field, is_respelling))
        };
        let all: Vec<Option<Replacement>> = finding.mends.iter().map(in_place).collect();
        // A key that others share must not get its new name while their value keeps its old unit.
        let renames_key = finding.mends.iter().any(|mend| matches!(mend, Mend::Set(Field::ConfigKey(_), _)));
        if renames_key && definition.terraform.is_none() && all.contains(&None) { Vec::new() } else { all }
    }

    /// Whether an alias of the value here may need it as it is. A name's aliases are meant to follow it.
    fn spoils_an_alias(&'a self, span: Span, field: &Field, is_respelling: bool) -> bool {
        if matches!(field, Field::Name | Field::ConfigKey(_)) || !self.has_anchors(span.file) {
            return false;
        }
        let Ok(written) = self.written(span.file) else { return false };
        let Some(part) = written.parts.trail(span.start as usize).pop() else { return false };
        let is_wrong_for_all =
            is_respelling && matches!(field, Field::ConfigValue(key) if written.parts.is_only_under(part, key));
        written.parts.is_shared(part) && !is_wrong_for_all
    }

    fn has_anchors(&self, file: FileId) -> bool {
        self.parses(file).is_ok_and(|parses| *parses.has_anchors.get_or_init(|| holds(&parses.source.text, " &")))
    }

    /// The commonest fix needs no parse: a value that is spelled out, and is the topic's alone or wrong for all.
    fn in_place(
        &self,
        definition: &'a Definition,
        field: &Field,
        text: &str,
        is_wrong_for_all: bool,
    ) -> Option<Replacement> {
        let (span, is_key) = (definition.span_of(field)?, matches!(field, Field::ConfigKey(_)));
        let (parses, sources) = (self.parses(span.file).ok()?, &self.estate.sources);
        let editing = definition.format.declaration().editing;
        if let Field::ConfigKey(key) = field
            && key.contains('.')
            && sources.text(span) == Some(&key.replace('.', "_"))
        {
            return Some((span, text.replace('.', "_")));
        }
        let inner = definition.spelled_out(field, sources)?;
        let is_own = || {
            let may_be_aliased =
                self.has_anchors(span.file) && matches!(editing, Editing::Tree(_) | Editing::Described);
            !may_be_aliased && !self.sharers(span).has_several_names
        };
        let may_replace = match &definition.terraform {
            _ if is_key => true,
            None => is_wrong_for_all || *field == Field::Name || is_own(),
            Some(_) if parses.source.path.ends_with(".tfvars") => {
                self.sharers(definition.span).has_several_readings && (is_wrong_for_all || is_own())
            }
            Some(_) => is_wrong_for_all && self.is_within_block(definition, span),
        };
        let (is_resource, demand) = match (editing, field) {
            (Editing::Tree(layout), Field::ConfigValue(_)) if let Words::Kafka(demand) = layout.words => {
                (false, demand)
            }
            (Editing::Tree(_), Field::ConfigValue(_)) => return None,
            (Editing::Tree(layout), Field::Name) => (layout.is_resource, Demand::String),
            (_, Field::ConfigValue(_)) => (false, Demand::Any),
            (_, Field::Partitions | Field::ReplicationFactor) => (false, Demand::Number),
            _ => (false, Demand::String),
        };
        if !may_replace || is_resource {
            return None;
        }
        let span = past_anchor(span, sources);
        let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/:".contains(c));
        let dialect = if matches!(editing, Editing::Values | Editing::Sheet) { None } else { self.dialect(span.file) };
        match dialect {
            Some(Dialect::Hcl) if is_key && inner == span && text.contains('.') => Some((span, double_quoted(text))),
            _ if is_plain && (inner != span || dialect.is_none() || is_key) => Some((inner, text.into())),
            Some(Dialect::Yaml) if is_plain && text.contains(':') && !text.ends_with(':') => Some((inner, text.into())),
            Some(dialect) => Some((span, dialect.scalar(text, demand, sources.text(span), false))),
            None => None,
        }
    }
}

fn as_value(field: &Field) -> Field {
    if let Field::ConfigKey(key) = field { Field::ConfigValue(key.clone()) } else { field.clone() }
}
