//! The files as a share link holds them: without the values that no topic uses.

use super::secrets::{self, Secret, assignments};
use super::sifting::Sifter;
use crate::base::error::Result;
use crate::base::source::{FileId, Source, path};
use crate::base::text::difference::{Splice, spliced};
use crate::base::text::{Map, Set, Text};
use crate::formats::edit::{Editor, Purpose};
use crate::formats::uses::secrets::shareable_text;
use crate::project::Project;
use crate::syntax::parts::{Kind, Part};
use serde::Serialize;
use std::ops::Range;
use std::rc::Rc;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Reduction {
    /// Only those that lose something.
    pub files: Vec<ReducedFile>,
    /// False if there was too much to try, so that unused values may remain.
    pub is_whole: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReducedFile {
    pub path: Rc<str>,
    pub text: String,
    /// The names of what it loses.
    pub left_out: Vec<String>,
}

#[derive(Clone)]
struct Omission {
    source: Rc<Source>,
    name: String,
    range: Range<usize>,
    replacement: &'static str,
}

impl Project {
    pub(crate) fn reduced(&self, now: i64) -> Result<Reduction> {
        let mut sifter = Sifter::new(self, now)?;
        let mut left_out: Map<Text, Vec<String>> = Map::default();
        // Secrets go first, should the tries run out.
        for find in [Self::secret_values, Self::unused_entries] {
            let found = find(&sifter.project)?;
            for omission in sifter.sift(&found, omit) {
                left_out.entry(omission.source.path.clone()).or_default().push(omission.name);
            }
        }
        let reduced = |source: &Source| {
            let text = shareable_text(&source.path, &source.text);
            let mut left_out = left_out.remove(&source.path).unwrap_or_default();
            if text != source.text {
                left_out = vec!["all but its uses of topics".into()];
            }
            (!left_out.is_empty()).then(|| ReducedFile { path: source.path.clone(), text, left_out })
        };
        let files = sifter.project.files.iter().map(|(_, held)| &*held.source).filter_map(reduced).collect();
        Ok(Reduction { files, is_whole: !sifter.is_exhausted() })
    }

    /// Variables in files of their own, and the documents beside a topic's.
    fn unused_entries(&self) -> Result<Vec<Omission>> {
        let estate = self.estate()?;
        let editor = Editor::new(&estate, self.settings()?, Purpose::Request, &|_| false);
        let mut starts: Map<FileId, Vec<usize>> = Map::default();
        for definition in &estate.definitions {
            starts.entry(definition.span.file).or_default().push(definition.span.start as usize);
        }
        let mut found = Vec::new();
        for (file, source) in self.files.iter().map(|(file, held)| (file, &held.source)) {
            let omission = |name: String, range| Omission { source: source.clone(), name, range, replacement: "" };
            if path::extension(&source.path) == "env" {
                found.extend(assignments(&source.text).map(|own| omission(own.key.into(), own.line)));
                continue;
            }
            let is_variables = source.path.contains(".tfvars");
            if !is_variables && !source.text.contains("\n---") {
                continue;
            }
            let Ok(written) = editor.written(file) else { continue };
            let root = &written.parts.root;
            if source.path.ends_with(".tfvars.json") {
                let entries = root.children.iter().flat_map(|top| &top.children);
                let blank = |part: &Part| Omission {
                    replacement: "null",
                    ..omission(part.name().unwrap_or_default().into(), part.value.clone())
                };
                found.extend(entries.map(blank));
            } else if is_variables || (root.kind == Kind::Documents && root.children.len() > 1) {
                let defining: Set<usize> = starts
                    .get(&file)
                    .into_iter()
                    .flatten()
                    .filter_map(|at| Some(written.parts.trail(*at).get(1)?.start))
                    .collect();
                for part in root.children.iter().filter(|part| !defining.contains(&part.start)) {
                    let name = part.name().or_else(|| part.child("kind")?.text()).unwrap_or("a document");
                    let end = source.line_at(part.value.end.saturating_sub(1)).end.max(part.value.end);
                    found.push(omission(name.into(), part.start..end));
                }
            }
        }
        Ok(found)
    }

    fn secret_values(&self) -> Result<Vec<Omission>> {
        let mut found = Vec::new();
        for (file, source) in self.files.iter().map(|(file, held)| (file, &held.source)) {
            let omission = |Secret { name, range, stand_in }| Omission {
                source: source.clone(),
                name,
                range,
                replacement: stand_in,
            };
            found.extend(secrets::find(file, source).into_iter().map(omission));
        }
        Ok(found)
    }
}

fn omit(project: &mut Project, out: &[Omission], batch: &[Omission]) -> Result<()> {
    let mut files: Map<&Text, (&Source, Vec<Splice>)> =
        batch.iter().map(|own| (&own.source.path, (&*own.source, Vec::new()))).collect();
    for omission in out.iter().chain(batch) {
        if let Some((_, splices)) = files.get_mut(&omission.source.path) {
            splices.push(Splice { range: omission.range.clone(), text: omission.replacement.into() });
        }
    }
    for (source, splices) in files.into_values() {
        let text = spliced(&source.text, splices).ok_or_else(|| crate::base::error::Error::new("these overlap"))?;
        project.put_text(&source.path, text)?;
    }
    Ok(())
}
