//! Makes a report's fixes, checks again, and repeats until nothing more can be mended.

use super::EditOutcome;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::base::text::difference::Splice;
use crate::base::text::{Map, Set, Text};
use crate::formats::Estate;
use crate::formats::edit::{Changes, Editor, Purpose};
use crate::formats::problems::TEMPLATED;
use crate::model::finding::{Diagnostic, Finding, Fix, Severity};
use crate::model::settings::Settings;
use crate::project::Project;
use crate::project::check::Report;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Each round makes one fix a topic, and two rules could undo each other for ever.
const MOST_ROUNDS: usize = 50;

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct FixOptions {
    /// Also those that rename a topic, change its retention or a count, or guess at what was meant.
    #[serde(rename = "unsafe")]
    pub is_unsafe: bool,
}

/// Works out the edits that each finding's mends come to.
pub fn attach_fixes(findings: &mut [Finding], estate: &Estate, settings: &Settings) {
    let editor = std::cell::LazyCell::new(|| Editor::new(estate, settings, Purpose::Fix, &|_| false));
    for finding in findings.iter_mut().filter(|finding| !finding.mends.is_empty()) {
        if let Some(mending) = editor.mending(finding) {
            (finding.edits, finding.is_safe) = (mending.replacements, mending.is_safe);
        }
    }
}

/// What tells a finding from others, however its line moves.
type Mark = (&'static str, Option<Text>, Option<Text>, String);

fn file_of(diagnostic: &Diagnostic) -> Option<Text> {
    diagnostic.location.as_ref().map(|own| own.file.clone())
}

fn mark(diagnostic: &Diagnostic) -> Mark {
    (diagnostic.rule, file_of(diagnostic), diagnostic.topic.clone(), diagnostic.message.to_string())
}

struct Candidate<'a> {
    fix: &'a Fix,
    /// All that have this very fix.
    findings: Vec<&'a Diagnostic>,
}

struct Checked {
    project: Project,
    report: Report,
}

impl Project {
    /// The edits that mend all that can be mended. It changes nothing.
    pub fn fixes(&self, options: FixOptions, now: i64) -> Result<EditOutcome> {
        let mut state = Checked { project: self.clone(), report: self.check(now)? };
        let (mut dropped, mut suspected, mut fixed) = (Set::default(), Set::default(), BTreeMap::new());
        let mut has_changed = false;
        for _ in 0..MOST_ROUNDS {
            let candidates = candidates(&state.report, options, &dropped);
            if candidates.is_empty() {
                if !has_changed || dropped.is_empty() {
                    break;
                }
                // The fixes that were made may have cleared the way for one that was dropped.
                (dropped, has_changed) = (Set::default(), false);
                continue;
            }
            let mut round = Round { base: &state, now, kept: Vec::new(), blamed: Set::default(), result: None };
            round.sift(candidates.iter().collect())?;
            let kept: Set<*const Candidate> = round.kept.iter().map(|own| std::ptr::from_ref(*own)).collect();
            for candidate in &candidates {
                if kept.contains(&std::ptr::from_ref(candidate)) {
                    let file = candidate.fix.edits.first().map(|edit| edit.location.file.clone()).unwrap_or_default();
                    *fixed.entry(file).or_default() += candidate.findings.len();
                    continue;
                }
                // One that was blamed among others may be innocent, so it gets a second round.
                let is_blamed = round.blamed.contains(&std::ptr::from_ref(candidate));
                for own in candidate.findings.iter().map(|own| mark(own)) {
                    if !is_blamed || !suspected.insert(own.clone()) {
                        dropped.insert(own);
                    }
                }
            }
            if let Some(next) = round.result {
                (state, has_changed) = (next, true);
            }
        }
        Ok(EditOutcome {
            ok: state.report.ok,
            edits: self.edits_to(&state.project),
            diagnostics: state.report.diagnostics,
            fixed,
        })
    }

    /// Whether the fix, made by itself, clears its finding and brings no new error.
    pub(crate) fn would_keep(&self, finding: &Diagnostic, fix: &Fix, now: i64) -> bool {
        let Ok(report) = self.check(now) else { return false };
        let (base, candidate) = (Checked { project: self.clone(), report }, Candidate { fix, findings: vec![finding] });
        let mut round = Round { base: &base, now, kept: Vec::new(), blamed: Set::default(), result: None };
        round.sift(vec![&candidate]).is_ok() && round.result.is_some()
    }
}

/// Those that touch neither the same text nor the same topic.
fn candidates<'a>(report: &'a Report, options: FixOptions, dropped: &Set<Mark>) -> Vec<Candidate<'a>> {
    let mut offered: Vec<(&Diagnostic, &Fix)> =
        report.diagnostics.iter().filter_map(|own| Some((own, own.fix.as_ref()?))).collect();
    offered.retain(|(own, fix)| (fix.safe || options.is_unsafe) && !dropped.contains(&mark(own)));
    // A safe fix, such as that of a misspelt ignore comment, may make an unsafe one needless.
    if offered.iter().any(|(_, fix)| fix.safe) {
        offered.retain(|(_, fix)| fix.safe);
    }
    let (mut chosen, mut topics) = (Vec::<Candidate>::new(), Set::default());
    let mut taken: BTreeMap<Span, usize> = BTreeMap::new();
    for (diagnostic, fix) in offered {
        let touching = |span: Span| {
            let (other, index) = taken.range(..Span { start: span.end + 1, end: 0, ..span }).next_back()?;
            (other.file == span.file && other.end >= span.start).then_some(*index)
        };
        match fix.edits.iter().find_map(|edit| touching(edit.location.span)).and_then(|index| chosen.get_mut(index)) {
            Some(other) if other.fix.edits == fix.edits => other.findings.push(diagnostic),
            Some(_) => {}
            None if diagnostic.topic.is_some() && !topics.insert((file_of(diagnostic), &diagnostic.topic)) => {}
            None => {
                taken.extend(fix.edits.iter().map(|edit| (edit.location.span, chosen.len())));
                chosen.push(Candidate { fix, findings: vec![diagnostic] });
            }
        }
    }
    chosen
}

struct Round<'a> {
    base: &'a Checked,
    now: i64,
    kept: Vec<&'a Candidate<'a>>,
    blamed: Set<*const Candidate<'a>>,
    result: Option<Checked>,
}

impl<'a> Round<'a> {
    /// Keeps those that clear their findings and bring no new error.
    fn sift(&mut self, mut batch: Vec<&'a Candidate<'a>>) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let all: Vec<&Candidate> = self.kept.iter().chain(&batch).copied().collect();
        let trial = self.make(&all)?;
        let faults = faults(&self.base.report, &trial.report, &all);
        if faults.is_empty() {
            (self.kept, self.result) = (all, Some(trial));
            return Ok(());
        }
        let topics: Set<&str> = faults.iter().filter_map(|own| own.topic.as_deref()).collect();
        let lines: Set<_> =
            faults.iter().filter_map(|own| own.location.as_ref()).map(|at| (&at.file, at.line)).collect();
        let is_blamed = |own: &&Diagnostic| match &own.topic {
            Some(topic) => {
                topics.contains(&**topic) || own.suggestion.as_deref().is_some_and(|name| topics.contains(name))
            }
            None => own.location.as_ref().is_some_and(|at| lines.contains(&(&at.file, at.line))),
        };
        let size = batch.len();
        if size == 1 {
            return Ok(());
        }
        let blamed = batch.extract_if(.., |candidate| candidate.findings.iter().any(is_blamed));
        self.blamed.extend(blamed.map(std::ptr::from_ref));
        if batch.len() == size {
            let later = batch.split_off(size / 2);
            self.sift(batch)?;
            return self.sift(later);
        }
        self.sift(batch)
    }

    fn make(&self, candidates: &[&Candidate]) -> Result<Checked> {
        let (mut project, mut changes) = (self.base.project.clone(), Changes::default());
        for edit in candidates.iter().flat_map(|own| &own.fix.edits) {
            let span = edit.location.span;
            changes.splices.entry(span.file).or_default().push(Splice { range: span.range(), text: edit.text.clone() });
        }
        project.make(changes)?;
        Ok(Checked { report: project.check(self.now)?, project })
    }
}

/// The findings that were to go and did not, and the errors that are new.
fn faults<'a>(before: &Report, after: &'a Report, made: &[&Candidate]) -> Vec<&'a Diagnostic> {
    // A value that can no longer be read would hide its errors.
    let is_error = |own: &&Diagnostic| own.severity == Severity::Error || own.rule == TEMPLATED.id;
    // A renamed topic keeps its other errors, so these are counted by rule and file.
    let (mut errors, mut marks) = (Map::<_, isize>::default(), Map::<Mark, isize>::default());
    let cleared = made.iter().filter_map(|own| own.findings.first().copied());
    let signed = before.diagnostics.iter().map(|own| (own, -1)).chain(cleared.clone().map(|own| (own, 1)));
    for (own, step) in signed.chain(after.diagnostics.iter().map(|own| (own, 1))) {
        *errors.entry((own.rule, file_of(own))).or_default() += if is_error(&own) { step } else { 0 };
        *marks.entry(mark(own)).or_default() += step;
    }
    let to_clear: Set<Mark> = cleared.map(mark).collect();
    let is_fault = |own: &&Diagnostic| {
        let is_new_error = is_error(own) && errors.get(&(own.rule, file_of(own))) > Some(&0);
        marks.get(&mark(own)) > Some(&0) && (is_new_error || to_clear.contains(&mark(own)))
    };
    after.diagnostics.iter().filter(is_fault).collect()
}
