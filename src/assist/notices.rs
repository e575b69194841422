//! The findings that an editor shows, file by file.
//!
//! A file is malformed at most keystrokes, and what it defines then drops out. So that this raises nothing in the
//! others, they are judged beside the last text of it that could be read.

use crate::base::error::{Error, Result};
use crate::base::source::{FileId, Location, Span};
use crate::base::text::{Map, Set, Text, escaped};
use crate::formats::problems::SYNTAX;
use crate::formats::{Estate, HeldFile, syntax_fault};
use crate::model::finding::{Diagnostic, Severity};
use crate::project::check::{self, report};
use crate::project::{Project, setup};
use crate::report::{text::verdict, with_help};
use serde::Serialize;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Notice {
    pub location: Location,
    pub severity: Severity,
    /// `None` for what keeps the whole check from running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'static str>,
    pub message: String,
    pub related: Vec<(Location, String)>,
}

/// What an editor has been told.
#[derive(Default)]
pub struct Notices {
    shown: BTreeMap<Text, Vec<Notice>>,
    /// By path, each file as it last could be read.
    readable: Map<Text, HeldFile>,
}

impl Notices {
    /// Answers with all the notices of each file whose notices have changed.
    pub fn update(&mut self, project: &Project, now: i64) -> BTreeMap<Text, Vec<Notice>> {
        let mut by_file: BTreeMap<Text, Vec<Notice>> = BTreeMap::new();
        for notice in self.calmed(project, now) {
            by_file.entry(notice.location.file.clone()).or_default().push(notice);
        }
        let before = std::mem::replace(&mut self.shown, by_file);
        let changed = before.keys().chain(self.shown.keys()).filter(|file| before.get(*file) != self.shown.get(*file));
        changed.map(|file| (file.clone(), self.of(file).to_vec())).collect()
    }

    pub fn of(&self, path: &str) -> &[Notice] {
        self.shown.get(path).map_or(&[], Vec::as_slice)
    }

    fn calmed(&mut self, project: &Project, now: i64) -> Vec<Notice> {
        let typed = judged(project, now);
        let file_of = |notice: &Notice| notice.location.file.clone();
        let reported = typed.iter().filter(|notice| notice.rule.is_none_or(|rule| rule == SYNTAX.id));
        let mut unreadable: Set<Text> = reported.map(file_of).collect();
        let unreported = self.new_syntax_faults(project, &unreadable);
        unreadable.extend(unreported.iter().map(file_of));
        let is_as_before = self.remember_readable(project, &unreadable);
        if !unreadable.iter().any(|path| self.readable.contains_key(path)) {
            return typed;
        }
        let is_own = |notice: &Notice| unreadable.contains(&notice.location.file);
        let (mut notices, stirred): (Vec<_>, Vec<_>) = typed.into_iter().partition(is_own);
        let mut others = if is_as_before {
            self.shown.values().flatten().cloned().collect()
        } else {
            self.as_last_readable(project, &unreadable).map_or_else(|_| stirred.clone(), |calm| judged(&calm, now))
        };
        others.retain(|notice| !is_own(notice));
        if others != stirred {
            notices.extend(unreported);
        }
        notices.into_iter().chain(others).collect()
    }

    /// A check is silent on a malformed file that shows no sign of topics, such as `variables.tf`. Its fault is worth
    /// telling if it is new, and alters what is found in the others.
    fn new_syntax_faults(&self, project: &Project, reported: &Set<Text>) -> Vec<Notice> {
        let fault = |(file, held): (FileId, &HeldFile)| {
            let source = &*held.source;
            let earlier = &*self.readable.get(&source.path)?.source;
            let is_changed = !std::ptr::eq(earlier, source) && !reported.contains(&source.path);
            let finding = is_changed.then(|| syntax_fault(file, source))??;
            let sources = project.files().sources(|own, _| own == file);
            syntax_fault(file, earlier).is_none().then(|| notice(finding.into_diagnostic(&sources), None))?
        };
        project.files().iter().filter_map(fault).collect()
    }

    /// Answers whether every file has a readable text, and the same as at the last update.
    fn remember_readable(&mut self, project: &Project, unreadable: &Set<Text>) -> bool {
        let last_readable = |(_, held): (_, &HeldFile)| {
            let path = &held.source.path;
            Some((path.clone(), if unreadable.contains(path) { self.readable.get(path)? } else { held }.clone()))
        };
        let readable = project.files().iter().filter_map(last_readable).collect();
        let before = std::mem::replace(&mut self.readable, readable);
        let is_same = |(_, held): (_, &HeldFile)| {
            let both = before.get(&held.source.path).zip(self.readable.get(&held.source.path));
            both.is_some_and(|(old, new)| Rc::ptr_eq(&old.source, &new.source))
        };
        before.len() == self.readable.len() && project.files().iter().all(is_same)
    }

    fn as_last_readable(&self, project: &Project, unreadable: &Set<Text>) -> Result<Project> {
        let mut calm = project.clone();
        for held in unreadable.iter().filter_map(|path| self.readable.get(path)) {
            calm.set_file(held.with_text(held.source.text.clone()))?;
        }
        Ok(calm)
    }
}

fn judged(project: &Project, now: i64) -> Vec<Notice> {
    let judge = || {
        let estate = project.estate()?;
        let findings = check::judge_without_fixes(&estate, project.settings()?, now)?.findings;
        let anchor = anchor(project, Some(&estate));
        let diagnostics = report::diagnostics(findings, &estate.sources);
        Ok(diagnostics.into_iter().filter_map(|own| notice(own, anchor.as_ref())).collect())
    };
    let mut notices = judge().unwrap_or_else(|error| Vec::from_iter(failure(project, error)));
    notices.sort_by(|left, right| left.location.cmp(&right.location));
    notices
}

fn notice(diagnostic: Diagnostic, anchor: Option<&Location>) -> Option<Notice> {
    let message = format!("{}\n{}: {}", with_help(&diagnostic), diagnostic.class.name(), verdict(&diagnostic));
    Some(Notice {
        location: diagnostic.location.or_else(|| anchor.cloned())?,
        severity: diagnostic.severity,
        rule: Some(diagnostic.rule),
        message,
        related: diagnostic.related.into_iter().map(|own| (own.location, escaped(&own.message).into())).collect(),
    })
}

/// Where to show what has no place: atop the settings, or if they are empty, atop the first file with a definition.
fn anchor(project: &Project, estate: Option<&Estate>) -> Option<Location> {
    let settings = project.settings_file();
    let defining = || {
        let file = estate?.definitions.first()?.span.file;
        Some((file, project.files().get(file)?))
    };
    let (file, held) = settings.filter(|(_, held)| !held.source.text.is_empty()).or_else(defining).or(settings)?;
    Some(held.source.locate(Span::new(file, held.source.line_at(0))))
}

fn failure(project: &Project, error: Error) -> Option<Notice> {
    let in_settings = project.settings_file().and_then(|(file, held)| {
        let error = setup::settings_text(file, &held.source.text).err()?;
        Some((held.source.locate(error.span()), error))
    });
    let (location, error) = in_settings.or_else(|| Some((anchor(project, None)?, error)))?;
    let message = escaped(error.message()).into();
    Some(Notice { location, severity: Severity::Error, rule: None, message, related: Vec::new() })
}
