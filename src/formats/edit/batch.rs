//! Changes to several definitions, made together.

use super::aligning::realigned;
use super::draft::{Addition, Draft};
use super::fresh::{Demand, Fresh, Manner, Patch, Patches};
use super::home::Home;
use super::layout::Editing;
use super::render::Spot;
use super::written::{Dialect, Written};
use super::{Editor, FieldChange, Purpose, applied};
use crate::base::error::{Error, Result};
use crate::base::source::{FileId, Span, path};
use crate::base::text::difference::Splice;
use crate::base::text::{Set, Text};
use crate::formats::spreadsheet::edit::SheetDraft;
use crate::formats::template::tags::{self, Role};
use crate::formats::{Definition, Format, recognise};
use crate::model::Field;
use crate::syntax::parts::{Kind, Part, Style};
use std::collections::BTreeMap;

pub struct Batch<'a> {
    pub(super) editor: &'a Editor<'a>,
    drafts: BTreeMap<FileId, Draft<'a>>,
    sheets: BTreeMap<FileId, SheetDraft<'a>>,
    /// The new items of each section of a plan file.
    pub(super) sections: BTreeMap<FileId, Vec<(&'static str, Vec<Fresh>)>>,
    pub(super) created: Vec<NewFile>,
    /// The keys and file names that new topics have taken.
    pub(super) taken: Set<String>,
}

pub struct NewFile {
    /// It goes into the folder of this one.
    pub beside: FileId,
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub struct Changes {
    pub splices: BTreeMap<FileId, Vec<Splice>>,
    pub created: Vec<NewFile>,
    pub removed: Vec<FileId>,
}

impl<'a> Batch<'a> {
    pub fn new(editor: &'a Editor<'a>) -> Self {
        let (drafts, sheets, sections, created, taken) = Default::default();
        Self { editor, drafts, sheets, sections, created, taken }
    }

    pub fn draft(&mut self, written: &'a Written<'a>) -> &mut Draft<'a> {
        self.drafts.entry(written.file).or_insert_with(|| Draft::new(written))
    }

    /// `None` unless the definition is a row.
    pub(super) fn sheet(&mut self, definition: &Definition) -> Result<Option<&mut SheetDraft<'a>>> {
        if !matches!(definition.format.declaration().editing, Editing::Sheet) {
            return Ok(None);
        }
        let table = self.editor.table(definition.span.file)?;
        Ok(Some(self.sheets.entry(definition.span.file).or_insert_with(|| SheetDraft::new(table, self.editor.purpose))))
    }

    pub fn change_topic(&mut self, definition: &'a Definition, changes: &[FieldChange]) -> Result<()> {
        let config = definition.topic().map(|topic| applied(topic, changes).config).unwrap_or_default();
        if let Some(sheet) = self.sheet(definition)? {
            return sheet.change(definition.span, changes, &config);
        }
        let home = self.editor.home(definition)?;
        let rewrite = self.editor.rewrite(&home, changes, &config)?;
        if rewrite.patches.changes("metadata", "name") {
            self.check_is_not_patched(&home)?;
        }
        let (Home { written, collection, part, .. }, draft) = (&home, self.draft(home.written));
        if part.key.is_none()
            && let Some(old) = part.text()
        {
            let name = Fresh::scalar(rewrite.bare_name.as_deref().unwrap_or(old), Demand::String);
            let value = match (rewrite.patches.0.is_empty(), definition.format) {
                (true, _) => name,
                (_, Format::PlanFile) => {
                    Fresh::Map(Manner::Usual, vec![("name".into(), name)]).patched(rewrite.patches)
                }
                _ => {
                    return Err(
                        home.refusal("this topic is only a name in a list, whose other values are shared".into())
                    );
                }
            };
            draft.put(collection, part, value);
            return Ok(());
        }
        if let (Some(name), Some(key)) = (rewrite.bare_name, &part.key) {
            let spelled = written.key(&name, &draft.spot(collection, part));
            draft.replace(key.range.clone(), &spelled);
        }
        match home.sole_count() {
            Some(count) if changes.iter().any(|(field, _)| *field != count && *field != Field::Name) => {
                Err(home.only_a_count(&count))
            }
            Some(count) if !rewrite.patches.0.is_empty() => {
                draft.put(collection, part, home.count_among(changes, &count)?);
                Ok(())
            }
            _ => draft.patch(collection, part, rewrite.patches),
        }
    }

    /// Without its resource, a patch breaks the overlay's build or is silently dropped.
    fn check_is_not_patched(&self, home: &Home) -> Result<()> {
        let name = home.part.child("metadata").and_then(|own| own.child("name")?.text());
        let patch = name.and_then(|name| self.editor.estate.patched.patch_of(home.written.file, name));
        patch.map_or(Ok(()), |span| Err(Error::new("this Kustomize patch names the topic; change it first").at(span)))
    }

    pub fn remove_topic(&mut self, definition: &'a Definition) -> Result<()> {
        if let Some(sheet) = self.sheet(definition)? {
            return sheet.remove(definition.span);
        }
        let home = self.editor.home(definition)?;
        home.check_is_only_a_topic()?;
        self.check_is_not_patched(&home)?;
        if let Some(reference) = self.reference_to(&home) {
            return Err(Error::new("this refers to the topic's block; change it first").at(reference));
        }
        self.remove_part(home.written, home.collection, home.part)
    }

    /// Takes out the entry at a place.
    pub fn cut(&mut self, span: Span) -> Result<()> {
        let written = self.editor.written(span.file)?;
        match written.parts.trail(span.start as usize).as_slice() {
            [.., collection, part] => self.remove_part(written, collection, part),
            _ => Err(Error::new("there is nothing to remove here").at(span)),
        }
    }

    pub(super) fn remove_part(&mut self, written: &'a Written<'a>, collection: &'a Part, part: &'a Part) -> Result<()> {
        let mut inside = vec![part];
        while let Some(own) = inside.pop() {
            if written.parts.is_shared(own) {
                return Err(super::patching::shared(written, own));
            }
            inside.extend(&own.children);
        }
        let is_structural = |tag: &tags::Tag| matches!(tag.role, Role::Open | Role::Else | Role::Close);
        if written.dialect != Dialect::Hcl
            && tags::find(written.slice(part.start..part.value.end)).iter().any(is_structural)
        {
            return Err(Error::new("a template decides what this holds; remove it by hand").at(written.span(part)));
        }
        self.draft(written).remove(collection, part);
        Ok(())
    }

    /// Where other Terraform code names the block that is the topic.
    fn reference_to(&self, home: &Home) -> Option<Span> {
        if home.part.style() != Some(Style::Body) {
            return None;
        }
        let header = home.written.slice(home.part.start..home.part.lead).trim_start_matches("resource");
        let address = header.split_whitespace().map(|word| word.trim_matches('"')).collect::<Vec<_>>().join(".");
        let sources = &self.editor.estate.sources;
        let folder = path::folder(&sources.get(home.written.file)?.project_path);
        let is_beside = |own: &str| recognise::is_terraform_code(own) && path::folder(own) == folder;
        sources.iter().filter(|(_, source)| is_beside(&source.project_path)).find_map(|(file, source)| {
            let is_reference = |at: &usize| {
                let (before, after) =
                    (source.text.get(source.line_at(*at).start..*at), source.text.get(at + address.len()..));
                !before.is_some_and(|own| own.contains('#'))
                    && !after
                        .is_some_and(|own| own.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '-')))
            };
            let at = source.text.match_indices(&address).map(|(at, _)| at).find(is_reference)?;
            Some(Span::new(file, at..at + address.len()))
        })
    }

    /// Changes the top-level map of a file, which may be empty.
    pub fn patch_file(&mut self, file: FileId, patches: Patches) -> Result<()> {
        let written = self.editor.written(file)?;
        let root = &written.parts.root;
        if let Some(document) = root.children.first() {
            return self.draft(written).patch(root, document, patches);
        }
        let map = Fresh::empty().patched(patches);
        if !map.entries().is_empty() {
            let gap = if written.text.is_empty() || written.text.ends_with('\n') { "" } else { "\n" };
            let text = written.value(&map, &Spot::new(Style::Block, String::new()));
            self.draft(written).insert(written.text.len(), &format!("{gap}{text}\n"));
        }
        Ok(())
    }

    /// Each entry of a kustomization that lists the file, with its list.
    pub(super) fn listings(&self, file: FileId) -> Vec<(&'a Written<'a>, &'a Part, &'a Part)> {
        let editor = self.editor;
        let Some(listed) = editor.estate.sources.get(file) else { return Vec::new() };
        let mut found = Vec::new();
        for (own, source) in
            editor.estate.sources.iter().filter(|(_, source)| recognise::is_kustomization(&source.path))
        {
            if !source.text.contains(path::file_name(&listed.project_path)) {
                continue;
            }
            let Ok(written) = editor.written(own) else { continue };
            let Some(list) = written.parts.root.children.first().and_then(|top| top.child("resources")) else {
                continue;
            };
            let lists = |item: &&Part| {
                item.text()
                    .is_some_and(|own| path::joined(path::folder(&source.project_path), own) == *listed.project_path)
            };
            found.extend(list.children.iter().filter(lists).map(|item| (written, list, item)));
        }
        found
    }

    pub fn finish(mut self) -> Result<Changes> {
        self.write_sections()?;
        let is_gone = |draft: &Draft| {
            draft.empties_file()
                && (draft.written.parts.root.kind == Kind::Documents || !draft.written.text.contains('#'))
        };
        let removed: Vec<FileId> =
            self.drafts.iter().filter(|(_, draft)| is_gone(draft)).map(|(file, _)| *file).collect();
        for file in &removed {
            self.drafts.remove(file);
            for (written, list, item) in self.listings(*file) {
                self.draft(written).remove(list, item);
            }
        }
        let of_trees = self.drafts.into_iter().map(|(file, draft)| {
            let (written, splices) = (draft.written, draft.finish());
            // A fix is aligned once it has all its parts.
            let aligns = written.dialect == Dialect::Hcl && self.editor.purpose == Purpose::Request;
            (file, if aligns { realigned(written.text, splices) } else { splices })
        });
        let of_sheets = self.sheets.into_iter().map(|(file, sheet)| (file, sheet.finish()));
        Ok(Changes { splices: of_trees.chain(of_sheets).collect(), created: self.created, removed })
    }

    fn write_sections(&mut self) -> Result<()> {
        for (file, sections) in std::mem::take(&mut self.sections) {
            let written = self.editor.written(file)?;
            let mut absent = Patches::default();
            for (name, items) in sections {
                let list = written.parts.root.children.first().and_then(|top| top.child(name));
                match list.and_then(|list| Some((list, list.children.last()?))) {
                    Some((list, last)) => {
                        for value in items {
                            self.draft(written).add(list, Addition { after: Some(last), key: None, value });
                        }
                    }
                    None => {
                        absent.add(&[Text::from(name)], &Manner::Usual, Patch::Put(Fresh::List(Manner::Usual, items)))
                    }
                }
            }
            self.patch_file(file, absent)?;
        }
        Ok(())
    }

    /// Gives a Kubernetes resource another name, and keeps that of its topic.
    pub fn rename_resource(&mut self, definition: &'a Definition, name: &str) -> Result<()> {
        let home = self.editor.home(definition)?;
        let ([own, .., of_resource], Some(topic)) = (home.places.names.as_slice(), definition.named_topic()) else {
            return Err(home.refusal("this resource has the name of its topic".into()));
        };
        let put = |text: &str| Patch::Put(Fresh::scalar(text, Demand::String));
        let mut patches = Patches::default();
        patches.add(of_resource, &Manner::Usual, put(name));
        if home.own(&Field::Name).is_none_or(|(path, _)| path != *own) {
            patches.add(own, &Manner::Usual, put(&topic.name));
        }
        self.draft(home.written).patch(home.collection, home.part, patches)
    }
}
