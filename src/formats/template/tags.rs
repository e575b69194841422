//! Finds the tags of Go, Jinja, Handlebars, ERB, ytt and Terraform templates.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Prints a value.
    Output,
    /// Starts a conditional or a loop.
    Open,
    Else,
    Close,
    /// A comment, an assignment or the like.
    Silent,
}

#[derive(Debug, Clone)]
pub struct Tag {
    pub range: Range<usize>,
    pub role: Role,
}

const LONGEST_TAG: usize = 2 << 10;

fn opens_a_tag(pair: &[u8]) -> bool {
    matches!(pair, b"{{" | b"{%" | b"{#" | b"%{" | b"<%" | b"#@")
}

/// Those outside YAML comments, in order.
pub fn find(text: &str) -> Vec<Tag> {
    let mut tags = Vec::new();
    let bytes = text.as_bytes();
    // Every opening mark holds one of these three.
    let mut near_marks = memchr::memchr3_iter(b'{', b'%', b'@', bytes).flat_map(|at| [at.saturating_sub(1), at]);
    if !near_marks.any(|at| bytes.get(at..at + 2).is_some_and(opens_a_tag)) {
        return tags;
    }
    // A closing mark that was not found once will not be found later.
    let mut absent = Vec::new();
    let (mut at, mut quote) = (0, None);
    while let Some(&byte) = bytes.get(at) {
        let before = at.checked_sub(1).and_then(|before| bytes.get(before)).copied().unwrap_or(b'\n');
        if bytes.get(at..at + 2).is_some_and(opens_a_tag)
            && let Some(tag) = tag_at(text, at, &mut absent)
        {
            at = tag.range.end;
            tags.push(tag);
            if text.len() > crate::base::limits::PROGRAM_BYTES {
                // One is enough for the file to be refused.
                break;
            }
            continue;
        }
        match byte {
            b'\n' => quote = None,
            b'"' | b'\'' if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() && !before.is_ascii_alphanumeric() => quote = Some(byte),
            b'#' if quote.is_none() && before.is_ascii_whitespace() => at = line_end(text, at) - 1,
            _ => {}
        }
        at += 1;
    }
    tags
}

pub fn line_end(text: &str, from: usize) -> usize {
    text.get(from..).and_then(|rest| rest.find(['\n', '\r'])).map_or(text.len(), |offset| from + offset)
}

fn tag_at(text: &str, start: usize, absent: &mut Vec<&'static str>) -> Option<Tag> {
    let (opening, rest) = text.get(start..)?.split_at_checked(2)?;
    if opening == "#@" {
        let end = line_end(text, start);
        let code = text.get(start + 2..end).filter(|code| code.starts_with(' ') || code.contains('/'))?;
        let is_value = text.get(..start)?.trim_end_matches(' ').ends_with([':', '-']);
        let role = if is_value { Role::Output } else { role(code.trim()).unwrap_or(Role::Silent) };
        return Some(Tag { range: start..end, role });
    }
    let trimmed = rest.trim_start_matches(['-', '~', ' ']);
    let closing = match opening {
        "{{" if trimmed.starts_with("/*") => "*/",
        "{{" => "}}",
        "{%" => "%}",
        "{#" => "#}",
        "<%" => "%>",
        _ => "}",
    };
    // Only a comment is long. Any other opening that finds no end nearby is just text.
    let is_comment = matches!(closing, "*/" | "#}");
    let reach = if is_comment { rest } else { rest.get(..rest.floor_char_boundary(LONGEST_TAG))? };
    // "${#" is the shell's.
    if absent.contains(&closing) || (opening == "{#" && text.get(..start)?.ends_with('$')) {
        return None;
    }
    let Some((code, after)) = reach.split_once(closing).filter(|(code, _)| is_comment || !code.contains("\n---"))
    else {
        if is_comment {
            absent.push(closing);
        }
        return None;
    };
    let tail = match closing {
        "*/" => after.as_bytes().iter().take(6).position(|byte| *byte == b'}').map_or(0, |brace| brace + 2),
        "}}" => usize::from(code.starts_with('{') && after.starts_with('}')),
        _ => 0,
    };
    let end = text.ceil_char_boundary(start + 2 + code.len() + closing.len() + tail);
    let code = code.trim_matches(|c: char| c.is_whitespace() || matches!(c, '-' | '~' | '+'));
    let is_assignment = code.starts_with('$') && matches!(code.split_whitespace().nth(1), Some(":=" | "="));
    let role = match opening {
        "{#" => Role::Silent,
        "{{" if closing == "*/" || code.starts_with('!') || is_assignment => Role::Silent,
        "{{" if code.starts_with('#') => Role::Open,
        "{{" if code.starts_with('/') => Role::Close,
        "{{" => role(code).unwrap_or(Role::Output),
        "%{" => role(code)?,
        _ if code.starts_with('=') || code.starts_with("include") => Role::Output,
        _ => role(code).unwrap_or(Role::Silent),
    };
    Some(Tag { range: start..end, role })
}

fn role(code: &str) -> Option<Role> {
    match code.split([' ', '(', '/', ':', '\n', '\r', '\t']).next()? {
        "if" | "range" | "with" | "for" | "define" | "block" | "macro" | "unless" => Some(Role::Open),
        "else" | "elif" | "elsif" => Some(Role::Else),
        "end" | "endif" | "endfor" | "endwith" | "endblock" | "endmacro" => Some(Role::Close),
        "fail" | "break" | "continue" => Some(Role::Silent),
        _ => None,
    }
}
