//! All of YAML, over saphyr-parser's events.

use super::builder::{Builder, syntax, too_deep};
use super::{Parsed, Problem, ProblemKind, lookahead};
use crate::base::source::{FileId, Span};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

const MOST_PROBLEMS: usize = 100;
const FUNCTIONS: [&str; 15] = [
    "Base64",
    "Cidr",
    "FindInMap",
    "GetAZs",
    "GetAtt",
    "GetStackOutput",
    "If",
    "ImportValue",
    "Join",
    "Length",
    "Select",
    "Split",
    "Sub",
    "ToJsonString",
    "Transform",
];

pub fn parse(file: FileId, text: &str) -> Parsed {
    if let Some(problem) = lookahead::excess(file, text) {
        return Parsed::failing(problem);
    }
    let mut builder = Builder::new(text.len());
    let mut start = 0;
    while let Err(problem) = read(&mut builder, file, text, start) {
        let failed_at = text.floor_char_boundary((problem.span.start as usize).saturating_sub(1)).max(start);
        let is_limit = problem.kind == ProblemKind::Limit;
        builder.parsed.problems.push(problem);
        builder.abandon();
        if is_limit || builder.parsed.problems.len() >= MOST_PROBLEMS {
            break;
        }
        let Some(offset) = text.get(failed_at..).and_then(|rest| rest.find("\n---")) else { break };
        start = failed_at + offset + 1;
    }
    builder.parsed
}

/// Each event of the text from `start` on, with its place.
fn each_event(
    file: FileId,
    whole: &str,
    start: usize,
    mut take: impl FnMut(Event, Span) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let text = whole.get(start..).unwrap_or_default();
    let mut offsets = Offsets { text, is_ascii: text.is_ascii(), chars: 0, bytes: 0 };
    let marker = if lookahead::needs_marker(text) { "--- " } else { "" };
    let marked = (!marker.is_empty()).then(|| [marker, text.trim_ascii_start()].concat());
    let skipped = if marker.is_empty() { 0 } else { text.len() - text.trim_ascii_start().len() };
    let mut offset = |mark: &Marker| start + offsets.byte((mark.index() + skipped).saturating_sub(marker.len()));
    for event in Parser::new_from_str(marked.as_deref().unwrap_or(text)) {
        let (event, place) = event.map_err(|error| {
            let at = offset(error.marker());
            let span = Span::new(file, at..whole.ceil_char_boundary(at + 1));
            if error.info().contains("recursion limit") { too_deep(span) } else { syntax(error.info(), span) }
        })?;
        let first = offset(&place.start);
        let span = Span::new(file, first..first.max(offset(&place.end)));
        match event {
            Event::Scalar(_, style, ..) => {
                take(event, span.part(0..written_length(whole.get(span.range()).unwrap_or_default(), style)))?;
            }
            _ => take(event, span)?,
        }
    }
    Ok(())
}

/// `None` if the text is malformed, or `take` gives up.
pub fn placed_events(text: &str, mut take: impl FnMut(Event, std::ops::Range<usize>) -> Option<()>) -> Option<()> {
    if lookahead::excess(0, text).is_some() {
        return None;
    }
    each_event(0, text, 0, |event, span| take(event, span.range()).ok_or_else(|| syntax("", span))).ok()
}

fn read(builder: &mut Builder, file: FileId, whole: &str, start: usize) -> Result<(), Problem> {
    // For each open list or map, whether it is the argument of a function.
    let mut arguments = Vec::new();
    each_event(file, whole, start, |mut event, span| {
        if builder.is_full() {
            return Err(builder.overflow(span));
        }
        let written = whole.get(span.range()).unwrap_or_default();
        let mut is_argument = false;
        if let Event::Scalar(_, _, anchor, Some(tag))
        | Event::SequenceStart(anchor, Some(tag))
        | Event::MappingStart(anchor, Some(tag)) = &mut event
            && let Some(function) = function(tag)
        {
            builder.begin(true, std::mem::take(anchor), span)?;
            builder.scalar(&function, true, 0, span.part(0..0));
            is_argument = true;
        }
        let ends_argument = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                arguments.push(is_argument);
                false
            }
            Event::SequenceEnd | Event::MappingEnd => arguments.pop() == Some(true),
            _ => is_argument,
        };
        match event {
            Event::Scalar(scalar, ScalarStyle::Plain, anchor, None)
                if scalar.is_empty() || (scalar == "~" && written != "~") =>
            {
                builder.omitted(anchor, span);
            }
            Event::Scalar(scalar, style, anchor, tag) => {
                let is_quoted = style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                builder.scalar(&scalar, is_quoted, anchor, span);
            }
            Event::Alias(anchor) => builder.alias(anchor, span)?,
            Event::SequenceStart(anchor, _) => builder.begin(false, anchor, span)?,
            Event::MappingStart(anchor, _) => builder.begin(true, anchor, span)?,
            Event::SequenceEnd | Event::MappingEnd => builder.end(written.starts_with([']', '}']).then_some(span)),
            _ => {}
        }
        if ends_argument {
            builder.end(None);
        }
        Ok(())
    })
}

/// CloudFormation's `!Sub x` is short for `{ "Fn::Sub": x }`. Without its tag, the argument would pass for the value.
fn function(tag: &Tag) -> Option<String> {
    match &*tag.suffix {
        _ if tag.handle != "!" => None,
        "Ref" => Some("Ref".into()),
        name => (FUNCTIONS.contains(&name) || name.contains("::")).then(|| format!("Fn::{name}")),
    }
}

/// The parser's span of a quoted scalar runs on over the blanks and comment that follow it.
fn written_length(written: &str, style: ScalarStyle) -> usize {
    let quote = match style {
        ScalarStyle::DoubleQuoted => b'"',
        ScalarStyle::SingleQuoted => b'\'',
        _ => return written.trim_ascii_end().len(),
    };
    // An anchor or a tag may stand before it.
    let opening = written.bytes().position(|byte| byte == quote).unwrap_or_default();
    let mut bytes = written.bytes().enumerate().skip(opening + 1).peekable();
    while let Some((offset, byte)) = bytes.next() {
        let escapes =
            if quote == b'"' { byte == b'\\' } else { byte == quote && bytes.peek() == Some(&(offset + 1, quote)) };
        if escapes {
            bytes.next();
        } else if byte == quote {
            return offset + 1;
        }
    }
    written.len()
}

/// The parser counts characters and we count bytes. Its positions come nearly in order, so a cursor is enough.
struct Offsets<'a> {
    text: &'a str,
    is_ascii: bool,
    chars: usize,
    bytes: usize,
}

impl Offsets<'_> {
    fn byte(&mut self, chars: usize) -> usize {
        if self.is_ascii {
            return chars.min(self.text.len());
        }
        while self.chars < chars && self.bytes < self.text.len() {
            self.bytes = self.text.ceil_char_boundary(self.bytes + 1);
            self.chars += 1;
        }
        while self.chars > chars {
            self.bytes = self.text.floor_char_boundary(self.bytes - 1);
            self.chars -= 1;
        }
        self.bytes
    }
}
