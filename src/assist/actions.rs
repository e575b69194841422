//! What can be done about the findings at a place: their fixes, and a comment that sets one aside.

use super::notices::{Notice, Notices};
use super::{Cursor, Spot, retyped};
use crate::base::source::{Span, path};
use crate::base::text::escaped;
use crate::formats::edit::written::{Dialect, Written, line_end};
use crate::formats::recognise::{self, Syntax};
use crate::model::finding::{Diagnostic, Edit, Finding, FindingClass, Fix};
use crate::project::Project;
use crate::project::check::{judge_without_fixes, report};
use crate::project::edit::attach_fixes;
use crate::project::suppressions::MARKER;
use serde::Serialize;

/// Each comment is tried with a check of its own, and a selection may hold a whole file.
const MOST_FINDINGS: usize = 5;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuickFix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// It is a safe fix, so an editor may make it without showing the others.
    pub is_preferred: bool,
    /// What it clears.
    pub notice: Notice,
}

pub fn quick_fixes(project: &Project, shown: &Notices, from: &Cursor, to: &Cursor, now: i64) -> Option<Vec<QuickFix>> {
    let (spot, end) = (Spot::of(project, from)?, Spot::of(project, to)?.offset);
    // A finding may underline a single character, so its line is near enough.
    let (start, end) = (spot.source().line_at(spot.offset).start, spot.source().line_at(end).end);
    let is_touched = |span: Span| span.start as usize <= end && start <= span.end as usize;
    let touched = shown.of(&spot.source().path).iter().filter(|own| is_touched(own.location.span));
    let notices: Vec<&Notice> = touched.take(MOST_FINDINGS).collect();
    notices.first()?;
    let (estate, settings) = (project.estate().ok()?, project.settings().ok()?);
    let all = judge_without_fixes(&estate, settings, now).ok()?.findings;
    let is_here = |finding: &&Finding| finding.span.is_some_and(|span| span.file == spot.file && is_touched(span));
    let mut here: Vec<Finding> = all.iter().filter(is_here).cloned().collect();
    attach_fixes(&mut here, &estate, settings);
    let (mut fixes, mut comments) = (Vec::new(), Vec::new());
    for diagnostic in report::diagnostics(here, &estate.sources) {
        let is_same =
            |own: &&&Notice| own.rule == Some(diagnostic.rule) && Some(&own.location) == diagnostic.location.as_ref();
        let Some(&notice) = notices.iter().find(is_same) else { continue };
        let action = |title, edits, is_preferred| QuickFix { title, edits, is_preferred, notice: notice.clone() };
        if !comments.iter().any(|own: &QuickFix| own.notice == *notice) {
            let title = format!("Ignore {} here, with a comment", diagnostic.rule);
            comments.extend(ignoring(spot, &diagnostic, all.len(), now).map(|edit| action(title, vec![edit], false)));
        }
        if let Some(fix) = &diagnostic.fix
            && fixes.iter().all(|own: &QuickFix| own.edits != fix.edits)
            && project.would_keep(&diagnostic, fix, now)
        {
            fixes.push(action(title_of(fix, &spot.source().path), fix.edits.clone(), fix.safe));
        }
    }
    fixes.append(&mut comments);
    Some(fixes)
}

fn title_of(fix: &Fix, here: &str) -> String {
    let other = fix.edits.iter().map(|edit| &edit.location.file).find(|file| &***file != here);
    let place = other.map(|file| format!(", in {}", escaped(path::file_name(file)))).unwrap_or_default();
    format!("{}{place}{}", fix.title, if fix.safe { "" } else { " (unsafe)" })
}

/// `None` in a batch file, whose comments are not read.
fn comment_mark(file_path: &str) -> Option<&'static str> {
    match &*path::extension(file_path) {
        "bat" | "cmd" => None,
        _ if path::file_name(file_path).to_ascii_lowercase().starts_with("jenkinsfile") => Some("//"),
        _ => Some("#"),
    }
}

/// The comment is tried on a copy, because in a folded scalar or a here-document it would be part of the text.
fn ignoring(spot: Spot, diagnostic: &Diagnostic, findings_before: usize, now: i64) -> Option<Edit> {
    if diagnostic.class == FindingClass::Input {
        return None;
    }
    let span = diagnostic.location.as_ref()?.span;
    let text = &spot.source().text;
    let at = line_to_comment_on(spot, span.start as usize)?;
    let (before, after) = text.split_at_checked(at)?;
    let margin = after.get(..after.len() - after.trim_start_matches([' ', '\t']).len())?;
    let comment =
        format!("{margin}{} {MARKER} {}{}", comment_mark(&spot.source().path)?, diagnostic.rule, line_end(text));
    let tried = retyped(spot.project, spot.held, [before, &comment, after].concat()).ok()?;
    let findings_after = judge_without_fixes(&*tried.estate().ok()?, tried.settings().ok()?, now).ok()?.findings.len();
    if findings_after >= findings_before || tried.topics().ok()? != spot.project.topics().ok()? {
        return None;
    }
    Edit::replacing(Span::new(spot.file, at..at), comment, &spot.project.estate().ok()?.sources)
}

/// The start of the line that a comment must stand above. `None` in a file that has no comments.
fn line_to_comment_on(spot: Spot, offset: usize) -> Option<usize> {
    let source = spot.source();
    match Dialect::of(source) {
        Some(Dialect::Json) => None,
        Some(Dialect::Yaml | Dialect::Hcl) => {
            let written = Written::new(spot.file, source).ok()?;
            let part = written.parts.trail(offset).into_iter().rfind(|part| written.starts_its_line(part))?;
            Some(written.line_start(part.start))
        }
        None if recognise::syntax(&source.path, &source.text) == Syntax::Table => None,
        None => {
            let continued = |start: &usize| {
                let before = source.text.get(..*start)?.strip_suffix('\n')?.trim_end_matches('\r');
                before.ends_with('\\').then(|| source.line_at(before.len() - 1).start)
            };
            std::iter::successors(Some(source.line_at(offset).start), continued).last()
        }
    }
}
