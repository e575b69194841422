//! A reader's view of the other files, for formats in which one file refers to another.

use super::cache::{Cache, Reading, Sight, TerraformLayout, Trace, Unit, Visibility};
use super::config_maps::{self, ConfigMaps};
use super::{Output, ReaderSettings, recognise, template};
use crate::base::source::{FileId, Source, path};
use crate::base::text::{Map, Set, Text, holds};
use crate::syntax::hcl::{self, Body};
use crate::syntax::tree::Node;
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A file that a reader would use if it were there.
#[derive(Debug, Clone)]
pub struct Want {
    pub asker: FileId,
    /// From the asker's folder. A file name such as `*.tf` stands for each file that ends so.
    pub relative: Cow<'static, str>,
}

/// Everything is parsed on demand, so formats that need no other file pay nothing.
pub struct Neighbours<'a> {
    pub settings: &'a ReaderSettings,
    /// By id.
    sights: &'a [Option<Sight>],
    /// Those that are read or supporting.
    files: Vec<(FileId, &'a Source)>,
    by_path: OnceCell<Map<Text, FileId>>,
    by_word: RefCell<Map<&'static str, Rc<[Node]>>>,
    config_maps: OnceCell<ConfigMaps>,
    cache: &'a RefCell<Cache>,
    /// Of the unit that is being read; between units, of the whole reading.
    trace: RefCell<Trace>,
}

impl<'a> Neighbours<'a> {
    pub fn new(sights: &'a [Option<Sight>], settings: &'a ReaderSettings, cache: &'a RefCell<Cache>) -> Self {
        cache.borrow_mut().refresh(sights, settings);
        let listed = by_id(sights).filter(|(_, sight)| sight.visibility != Visibility::OnRequest);
        Self {
            settings,
            sights,
            files: listed.map(|(file, sight)| (file, &*sight.source)).collect(),
            by_path: OnceCell::new(),
            by_word: RefCell::default(),
            config_maps: OnceCell::new(),
            cache,
            trace: RefCell::default(),
        }
    }

    /// Adds to `output` what `read` gives, or gave last time if nothing that it looked at has changed since.
    /// `read` and this both answer with the files that bear on topics.
    pub fn read_unit(
        &self,
        unit: Unit,
        output: &mut Output,
        read: impl FnOnce(&mut Output) -> Vec<FileId>,
    ) -> Vec<FileId> {
        if let Some(kept) = self.cache.borrow().readings.get(&unit) {
            output.extend(&kept.output);
            self.include(&kept.trace);
            return kept.used.clone();
        }
        let (whole, mut own) = (self.trace.take(), Output::default());
        let used = read(&mut own);
        let trace = self.trace.replace(whole);
        self.include(&trace);
        let mut cache = self.cache.borrow_mut();
        if cache.keeps_readings {
            cache.readings.insert(unit, Rc::new(Reading { output: own.clone(), used: used.clone(), trace }));
        }
        output.append(own);
        used
    }

    fn include(&self, trace: &Trace) {
        let mut whole = self.trace.borrow_mut();
        whole.texts.extend(&trace.texts);
        whole.wants.extend_from_slice(&trace.wants);
    }

    /// The files that some reader looked at, and those that were asked for.
    pub fn finish(self) -> (Set<FileId>, Vec<Want>) {
        let Trace { texts, wants, .. } = self.trace.into_inner();
        (texts, wants)
    }

    /// A reader that calls this is run again after every edit.
    pub fn files(&self) -> &[(FileId, &'a Source)] {
        self.note_search("");
        &self.files
    }

    fn note_search(&self, word: &'static str) {
        let mut trace = self.trace.borrow_mut();
        trace.has_listed = true;
        if !trace.words.contains(&word) {
            trace.words.push(word);
        }
    }

    /// Has the unit that is being read done again when this file changes.
    pub fn depend_on(&self, file: FileId) {
        self.trace.borrow_mut().texts.insert(file);
    }

    fn sight(&self, file: FileId) -> Option<&'a Sight> {
        self.sights.get(file as usize)?.as_ref()
    }

    /// Whether it is only there for other files to refer to.
    pub fn is_supporting(&self, file: FileId) -> bool {
        self.trace.borrow_mut().has_listed = true;
        self.sight(file).is_some_and(|sight| sight.visibility != Visibility::Read)
    }

    pub fn is_named(&self, file: FileId) -> bool {
        !self.is_supporting(file) && self.sight(file).is_some_and(|sight| !sight.source.discovered)
    }

    pub fn text(&self, file: FileId) -> &'a str {
        self.depend_on(file);
        self.sight(file).map_or("", |sight| &sight.source.text)
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.trace.borrow_mut().has_listed = true;
        self.sight(file).map_or("", |sight| &sight.source.project_path)
    }

    pub fn folder(&self, file: FileId) -> &'a str {
        path::folder(self.path(file))
    }

    /// Any file whose text is at hand.
    pub fn at(&self, project_path: &str) -> Option<FileId> {
        self.trace.borrow_mut().has_listed = true;
        let index = || by_id(self.sights).map(|(file, sight)| (sight.source.project_path.clone(), file)).collect();
        self.by_path.get_or_init(index).get(project_path).copied()
    }

    /// Looks among the files that are read or supporting, and asks for no other.
    pub fn find(&self, folder: &str, relative: &str) -> Option<FileId> {
        let is_listed = |file: &FileId| self.sight(*file).is_some_and(|own| own.visibility != Visibility::OnRequest);
        self.at(&path::joined(folder, relative)).filter(is_listed)
    }

    /// The file that `asker` refers to. One that is absent is asked for, if it is of a kind that we read.
    pub fn follow(&self, asker: FileId, relative: &str) -> Option<FileId> {
        let found = self.at(&path::joined(self.folder(asker), relative));
        if found.is_none() && recognise::is_worth_following(relative) && !relative.contains(['*', ':']) {
            self.want(asker, relative.to_owned());
        }
        found
    }

    /// The text of a `.env` or `name.env` file. One that a walk has left out, as git's ignored files are, stays unread.
    pub fn env_file(&self, asker: FileId, relative: &str) -> Option<&'a str> {
        if path::extension(relative) != "env" || relative.starts_with('/') || relative.contains(['*', ':']) {
            return None;
        }
        let found = self.at(&path::joined(self.folder(asker), relative));
        if found.is_none() && self.is_named(asker) {
            self.want(asker, relative.to_owned());
        }
        found.map(|file| self.text(file))
    }

    pub fn want(&self, asker: FileId, relative: impl Into<Cow<'static, str>>) {
        self.trace.borrow_mut().wants.push(Want { asker, relative: relative.into() });
    }

    /// Asks for the files around a named one. Those around a discovered file came with it, or were left out on purpose.
    pub fn want_around(&self, asker: FileId, relatives: &[&'static str]) {
        if self.sight(asker).is_some_and(|sight| !sight.source.discovered && sight.visibility == Visibility::Read) {
            for relative in relatives {
                self.want(asker, *relative);
            }
        }
    }

    /// The file's YAML documents. Its faults are reported when it is read in its own right.
    pub fn documents(&self, file: FileId) -> Rc<[Node]> {
        let text = self.text(file);
        let parse = || {
            let project_path = self.sight(file).map_or("", |sight| &sight.source.project_path);
            // Which of several sets of variables the asker means is not known.
            let (parsed, _) = match self.settings.fillings(&[project_path]).as_slice() {
                [only] => template::parse_filled(file, text, only.vars),
                _ => template::parse(file, text),
            };
            parsed.documents.into()
        };
        self.cache.borrow_mut().documents.entry(file).or_insert_with(parse).clone()
    }

    /// The documents of every file that holds this word.
    pub fn documents_with(&self, word: &'static str) -> Rc<[Node]> {
        self.note_search(word);
        let gather = || {
            let files = self.files.iter().filter(|(_, source)| holds(&source.text, word));
            files.flat_map(|(file, _)| self.documents(*file).to_vec()).collect()
        };
        self.by_word.borrow_mut().entry(word).or_insert_with(gather).clone()
    }

    pub fn config_maps(&self) -> &ConfigMaps {
        self.note_search(config_maps::GROUP);
        self.config_maps.get_or_init(|| ConfigMaps::gather(self))
    }

    /// A Terraform file's blocks, paid for out of `values_left`.
    pub fn body(&self, file: FileId, values_left: &mut usize) -> Result<Rc<Body>, Box<hcl::Fault>> {
        let bodies = &mut self.cache.borrow_mut().bodies;
        if let Some((body, values)) = bodies.get(&file).filter(|(_, values)| values < values_left) {
            *values_left -= values;
            return Ok(body.clone());
        }
        let before = *values_left;
        let body = Rc::new(hcl::parse(file, self.text(file), values_left)?);
        bodies.insert(file, (body.clone(), before - *values_left));
        Ok(body)
    }

    pub fn refresh_terraform(&self, layout: TerraformLayout) {
        self.cache.borrow_mut().refresh_terraform(layout);
    }

    /// Ranks `other` by how near it lies to `file`: the same file, then the longest common path, then the shallowest.
    pub fn closeness(&self, file: FileId, other: FileId) -> (bool, usize, isize) {
        let (own, others) = (self.folder(file).split('/'), self.folder(other).split('/'));
        let shared = own.zip(others.clone()).take_while(|(left, right)| left == right).count();
        (file == other, shared, -(others.count() as isize))
    }
}

fn by_id(sights: &[Option<Sight>]) -> impl Iterator<Item = (FileId, &Sight)> {
    (0..).zip(sights).filter_map(|(file, sight)| Some((file, sight.as_ref()?)))
}
