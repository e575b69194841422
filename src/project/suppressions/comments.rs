//! `# topicwise-ignore rule-a, rule-b: reason`, and `topicwise-ignore-file`.
//!
//! A comment covers the line that it ends or stands above, with all that is indented under that line. If the line
//! holds a topic's name or opens a Kubernetes resource, it covers the whole definition.

use super::IGNORE_UNUSED;
use crate::base::limits;
use crate::base::source::{FileId, Source, Sources, Span};
use crate::base::text::{Map, Text, nearest};
use crate::formats::edit::written::line_end;
use crate::model::finding::Finding;
use crate::model::settings::policy::covers;
use crate::project::registry;
use std::ops::Range;

pub const MARKER: &str = "topicwise-ignore";
/// Stale comments whose ids are compared with those of all the rules.
const MOST_GUESSES: usize = 1_000;

struct Comment {
    span: Span,
    /// With its marker, and with its line if that holds nothing else.
    whole: Span,
    rules: Vec<Text>,
    covered: Range<usize>,
    is_used: bool,
    /// The nearest earlier comment that still reaches where this one starts.
    outer: Option<usize>,
}

/// Returns how many findings were taken out.
pub fn apply(findings: &mut Vec<Finding>, sources: &Sources, stale: &mut Vec<Finding>) -> usize {
    let marker = memchr::memmem::Finder::new(MARKER);
    let marked = sources.iter().filter(|(_, source)| marker.find(source.text.as_bytes()).is_some());
    let mut by_file: Map<FileId, Vec<Comment>> = marked.map(|(file, source)| (file, comments(file, source))).collect();
    let before = findings.len();
    findings.retain(|finding| {
        let Some((span, comments)) = finding.span.and_then(|span| Some((span, by_file.get_mut(&span.file)?))) else {
            return true;
        };
        let places = [Some(span), finding.subject.filter(|subject| subject.file == span.file)];
        let covering = places.iter().flatten().find_map(|place| {
            let offset = place.start as usize;
            let nearest = comments.partition_point(|comment| comment.covered.start <= offset).checked_sub(1);
            let mut outward = std::iter::successors(nearest, |index| comments.get(*index)?.outer);
            outward.find(|index| {
                comments.get(*index).is_some_and(|own| own.covered.contains(&offset) && covers(&own.rules, finding))
            })
        });
        covering.and_then(|index| comments.get_mut(index)).map(|comment| comment.is_used = true).is_none()
    });
    for (index, comment) in by_file.values().flatten().filter(|comment| !comment.is_used).enumerate() {
        let help = if comment.rules.is_empty() {
            "remove it; a refusal is ignored only by naming its rule"
        } else {
            "remove it, or check the rule id"
        };
        let finding = IGNORE_UNUSED.finding("this comment sets nothing aside").at(comment.span).help(help);
        let misspelt = if index < MOST_GUESSES { misspelt_id(comment, sources) } else { None };
        stale.push(match misspelt {
            Some((span, id)) => finding.help(format!("did you mean {id}?")).respelling(span, id.into()).safely(),
            None => finding.respelling(comment.whole, String::new()),
        });
    }
    before - findings.len()
}

/// The place of an id that no rule has, and the id that is nearest to it.
fn misspelt_id(comment: &Comment, sources: &Sources) -> Option<(Span, &'static str)> {
    comment.rules.iter().filter(|id| !id.contains('*')).find_map(|id| {
        let meant = nearest(id, registry::all().map(|rule| rule.id)).filter(|meant| **meant != **id)?;
        let start = sources.text(comment.span)?.find(&**id)?;
        Some((comment.span.part(start..start + id.len()), meant))
    })
}

fn comments(file: FileId, source: &Source) -> Vec<Comment> {
    let text = &source.text;
    let read = |(offset, _): (usize, &str)| {
        let line = source.line_at(offset);
        let lead = text.get(line.start..offset)?.trim_end();
        let code = lead.strip_suffix('#').or(lead.strip_suffix("//"))?;
        let rest = text.get(offset + MARKER.len()..line.end)?;
        let (rest, is_whole_file) = rest.strip_prefix("-file").map_or((rest, false), |rest| (rest, true));
        let list = rest.trim_start_matches([':', ' ']).split([':', '#']).next()?.split(" -- ").next()?;
        // Every rule id has a hyphen, so plain words are the reason.
        let ids = list
            .split([',', ' ', '[', ']'])
            .filter(|word| !word.is_empty())
            .take_while(|word| word.trim_matches('-').contains('-') || word.contains('*'));
        // Until `find_blocks` has run, only the start counts: where to look for the line that is meant.
        let covered = match (is_whole_file, code.trim().is_empty()) {
            (true, _) => 0..text.len(),
            (_, true) => line.end..line.end,
            (_, false) => line.start..line.start,
        };
        let after_break = line.end + line_end(text.get(line.end..)?).len();
        let whole = match code.trim_end() {
            "" => line.start..after_break.min(text.len()),
            code => line.start + code.len()..line.end,
        };
        Some(Comment {
            whole: Span::new(file, whole),
            span: Span::new(file, offset..line.end),
            rules: ids.map(Text::from).collect(),
            covered,
            is_used: false,
            outer: None,
        })
    };
    // There cannot be more findings for them to set aside.
    let found = text.match_indices(MARKER).filter_map(read).take(limits::FINDINGS + 1);
    let (mut comments, mut narrower): (Vec<Comment>, Vec<Comment>) =
        found.partition(|comment| !comment.covered.is_empty());
    find_blocks(text, &mut narrower);
    comments.extend(narrower);
    let mut reaching: Vec<(usize, usize)> = Vec::new();
    for (index, comment) in comments.iter_mut().enumerate() {
        while reaching.pop_if(|(_, end)| *end <= comment.covered.start).is_some() {}
        comment.outer = reaching.last().map(|(index, _)| *index);
        reaching.push((index, comment.covered.end));
    }
    comments
}

fn is_code(line: &str) -> bool {
    let line = line.trim_start();
    !(line.is_empty() || line.starts_with('#') || line.starts_with("//"))
}

fn is_under(line: &str, first: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    // A YAML list may stand at the indentation of its key.
    let is_own_item = line.trim_start().starts_with("- ") && !first.trim_start().starts_with('-');
    indent(line) > indent(first) || (indent(line) == indent(first) && is_own_item)
}

/// Extends each comment over its first line of code, and all that belongs under that line.
fn find_blocks(text: &str, comments: &mut [Comment]) {
    let mut waiting = comments.iter_mut().peekable();
    let (mut blocks, mut resources): (Vec<(&str, &mut Comment)>, Vec<&mut Comment>) = Default::default();
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        if !is_code(line) {
            continue;
        }
        while let Some((_, comment)) = blocks.pop_if(|(first, _)| !is_under(line, first)) {
            comment.covered.end = start;
        }
        if line.starts_with("---") {
            for comment in resources.drain(..) {
                comment.covered.end = start;
            }
            continue;
        }
        while let Some(comment) = waiting.next_if(|comment| comment.covered.start < start + line.trim_end().len()) {
            comment.covered.end = text.len();
            let opens_resource = line.starts_with("apiVersion") || line.starts_with("kind");
            if opens_resource { resources.push(comment) } else { blocks.push((line, comment)) }
        }
    }
}
