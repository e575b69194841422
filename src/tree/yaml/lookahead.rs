//! A bracketed value may turn out to be a key, so saphyr keeps every token of it, at 100 bytes each, until it closes.
//! That spares only a value that follows a colon or a `---`.

use super::{Problem, ProblemKind};
use crate::limits;
use crate::source::{FileId, Span};

/// Whether the text is JSON that is large enough to need a `---` in front.
pub fn needs_marker(text: &str) -> bool {
    text.len() > limits::LOOKAHEAD && text.trim_ascii_start().starts_with(['{', '['])
}

/// The first bracket that would make saphyr keep too much. Only double quotes are heeded, which is enough for JSON.
pub fn excess(file: FileId, text: &str) -> Option<Problem> {
    let (mut depth, mut previous, mut is_quoted, mut is_escaped) = (0_usize, b':', false, false);
    // Where the outermost bracket that could be a key is, how deep, and the marks since.
    let mut held: Option<(usize, usize, usize)> = None;
    if text.len() <= limits::LOOKAHEAD {
        return None;
    }
    let first = text.len() - text.trim_ascii_start().len();
    for (at, byte) in text.bytes().enumerate().skip(first) {
        match byte {
            b'\n' => (is_quoted, is_escaped) = (false, false),
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b',' | b':' | b'[' | b'{' | b']' | b'}' => {
                if matches!(byte, b'[' | b'{') {
                    held = held.or((previous != b':').then_some((at, depth, 0)));
                    depth += 1;
                    if depth > 4 * limits::NESTING {
                        // The parser stops at nesting like this, and says so.
                        return None;
                    }
                } else if matches!(byte, b']' | b'}') {
                    depth = depth.saturating_sub(1);
                }
                held = held
                    .filter(|(_, outside, _)| depth > *outside)
                    .map(|(at, outside, marks)| (at, outside, marks + 1));
                if let Some((at, ..)) = held.filter(|(.., marks)| *marks > limits::LOOKAHEAD) {
                    let message = format!(
                        "this is past the limit of {} commas, colons and brackets in one item",
                        limits::LOOKAHEAD
                    );
                    return Some(Problem { kind: ProblemKind::Limit, message, span: Span::new(file, at..at + 1) });
                }
            }
            _ => {}
        }
        // On a new line of a block, even a key's value could be a key.
        if !byte.is_ascii_whitespace() || (byte == b'\n' && depth == 0) {
            previous = byte;
        }
    }
    None
}
