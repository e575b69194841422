//! What one reading of a project's files keeps for the next.
//!
//! Readers see other files only through `Neighbours`, which notes what each looked at. A result is kept until
//! something that it looked at has changed.

use super::neighbours::Want;
use super::{Output, ReaderSettings};
use crate::base::source::{FileId, Source};
use crate::base::text::{Map, Set, holds};
use crate::syntax::hcl::Body;
use crate::syntax::tree::Node;
use std::rc::Rc;

/// A piece of work that is done, or kept, as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unit {
    /// A file, with flags derived from the kustomizations around it.
    File { file: FileId, is_patch: bool, are_clusters_patched: bool },
    /// By the first file of its folder, or by its Terragrunt unit.
    TerraformRoot(FileId),
    /// The same root, read for its ACLs.
    TerraformAcls(FileId),
    /// The search of a Terraform file without topics for the modules that it calls.
    ModuleCalls(FileId),
}

#[derive(Debug, Clone, Default)]
pub struct Reading {
    pub output: Output,
    /// The files that turned out to bear on topics.
    pub used: Vec<FileId>,
    pub trace: Trace,
}

/// The inputs that a reader used besides its unit's own file.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub texts: Set<FileId>,
    /// It searched every file for these.
    pub words: Vec<&'static str>,
    /// It asked which files there are.
    pub has_listed: bool,
    pub wants: Vec<Want>,
}

/// A file as readers can see it.
#[derive(Debug, Clone)]
pub struct Sight {
    pub source: Rc<Source>,
    pub visibility: Visibility,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Read,
    Supporting,
    /// Only a reference by path finds it.
    OnRequest,
}

/// For each Terraform file, whether it parses; `None` where its folder has nothing to do with topics.
pub type TerraformLayout = Vec<(FileId, Option<bool>)>;

#[derive(Clone, Default)]
pub struct Cache {
    /// Off for a project that is read once, whose results are then moved and not copied.
    pub keeps_readings: bool,
    pub readings: Map<Unit, Rc<Reading>>,
    pub documents: Map<FileId, Rc<[Node]>>,
    /// Each with the count of its values.
    pub bodies: Map<FileId, (Rc<Body>, usize)>,
    /// By id, the files that all this was made from.
    sights: Vec<Option<Sight>>,
    settings: ReaderSettings,
    terraform_layout: TerraformLayout,
}

impl Cache {
    pub fn keeping_readings() -> Self {
        Self { keeps_readings: true, ..Self::default() }
    }

    /// Forgets what no longer holds for these files and settings.
    pub fn refresh(&mut self, sights: &[Option<Sight>], settings: &ReaderSettings) {
        if !self.keeps_readings {
            return;
        }
        if self.settings != *settings {
            self.readings.clear();
            self.documents.clear();
            self.settings = settings.clone();
        }
        let (mut changed, mut changed_texts, mut is_relisted) = (Set::default(), Vec::new(), false);
        for id in 0..sights.len().max(self.sights.len()) {
            let [old, new] = [&*self.sights, sights].map(|all| all.get(id).and_then(Option::as_ref));
            match (old, new) {
                (None, None) => continue,
                (Some(old), Some(new)) if old.is_listed_as(new) && old.has_text_of(new) => continue,
                (Some(old), Some(new)) => is_relisted |= !old.is_listed_as(new),
                _ => is_relisted = true,
            }
            changed.insert(id as FileId);
            changed_texts.extend(old.into_iter().chain(new).map(|sight| sight.source.text.as_str()));
        }
        let mut is_word_changed: Map<&str, bool> = Map::default();
        self.readings.retain(|unit, reading| {
            let trace = &reading.trace;
            let (Unit::File { file, .. }
            | Unit::TerraformRoot(file)
            | Unit::TerraformAcls(file)
            | Unit::ModuleCalls(file)) = unit;
            let is_changed = |word: &&'static str| {
                *is_word_changed.entry(word).or_insert_with(|| changed_texts.iter().any(|text| holds(text, word)))
            };
            let is_stale = changed.contains(file)
                || (trace.has_listed && is_relisted)
                || !trace.texts.is_disjoint(&changed)
                || trace.words.iter().any(is_changed);
            !is_stale
        });
        self.documents.retain(|file, _| !changed.contains(file));
        self.bodies.retain(|file, _| !changed.contains(file));
        self.sights = sights.to_vec();
    }

    /// A root depends on which folders are parsed, and an edit far from it can change that.
    pub fn refresh_terraform(&mut self, layout: TerraformLayout) {
        if self.terraform_layout != layout {
            self.readings.retain(|unit, _| !matches!(unit, Unit::TerraformRoot(_) | Unit::TerraformAcls(_)));
            self.terraform_layout = layout;
        }
    }
}

impl Sight {
    /// Whether the two differ in nothing but their text.
    fn is_listed_as(&self, other: &Self) -> bool {
        (self.visibility, self.source.discovered, &self.source.path, &self.source.project_path)
            == (other.visibility, other.source.discovered, &other.source.path, &other.source.project_path)
    }

    fn has_text_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.source, &other.source) || self.source.text == other.source.text
    }
}
