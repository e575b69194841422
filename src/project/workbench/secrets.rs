//! The values in a file that look like secrets.

use crate::base::source::{FileId, Source};
use crate::base::text::holds;
use crate::formats::edit::written::Written;
use crate::syntax::parts::Part;
use std::ops::Range;

const STAND_IN: &str = "left-out";
const QUOTED_STAND_IN: &str = "\"left-out\"";
const SECRET_WORDS: [&str; 12] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "jaas",
    "apikey",
    "accesskey",
    "privatekey",
    "clientkey",
    "userinfo",
];
/// Too short to be looked for inside other words.
const SHORT_WORDS: [&str; 3] = ["pass", "pwd", "pw"];

pub struct Secret {
    pub name: String,
    pub range: Range<usize>,
    pub stand_in: &'static str,
}

/// In order, and none inside another.
pub fn find(file: FileId, source: &Source) -> Vec<Secret> {
    let text = &source.text;
    let mut found = by_name(text, assignments(text).map(|own| (own.key, own.value)));
    found.extend(by_name(text, inline_assignments(text)));
    if (holds(text, "Secret") || holds(text, "sensitive"))
        && let Ok(written) = Written::new(file, source)
    {
        add_marked(&written.parts.root, &mut found);
    }
    found.sort_by_key(|own| (own.range.start, std::cmp::Reverse(own.range.end)));
    found.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    found
}

/// The values whose names speak of a secret, and those with a password in an address.
fn by_name<'a>(text: &'a str, assigned: impl Iterator<Item = (&'a str, Range<usize>)>) -> Vec<Secret> {
    let (mut found, mut subject) = (Vec::new(), "");
    for (key, range) in assigned {
        let value = text.get(range.clone()).unwrap_or_default();
        // As in a container's `env` and in Terraform's `variable`, the name may stand before.
        let name = if matches!(key, "value" | "default") { subject } else { key };
        if matches!(key, "name" | "variable") {
            subject = value;
        } else if (is_secret(name) || holds_password(value)) && !value.is_empty() {
            found.push(Secret { name: name.into(), range, stand_in: STAND_IN });
        }
    }
    found
}

/// The data of a Kubernetes Secret, and the default of a sensitive variable in Terraform.
fn add_marked(part: &Part, found: &mut Vec<Secret>) {
    let says = |key, word| part.child(key).and_then(Part::text) == Some(word);
    let secret = |own: &Part, stand_in| Secret {
        name: own.name().unwrap_or_default().into(),
        range: own.value.clone(),
        stand_in,
    };
    if says("kind", "Secret") {
        let maps = ["data", "stringData"].into_iter().filter_map(|key| part.child(key));
        found.extend(maps.flat_map(|map| &map.children).map(|entry| secret(entry, QUOTED_STAND_IN)));
    } else if says("sensitive", "true") {
        found.extend(part.child("default").map(|default| secret(default, "null")));
    }
    for child in &part.children {
        add_marked(child, found);
    }
}

fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphabetic());
    let letters: String = words.clone().collect();
    SECRET_WORDS.iter().any(|word| letters.contains(word)) || words.into_iter().any(|word| SHORT_WORDS.contains(&word))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')
}

/// Each name with a value of one word or one string after it, wherever it stands in its line.
fn inline_assignments(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let mut end = 0;
    text.match_indices([':', '=']).filter_map(move |(sign, _)| {
        let before = text.get(end..sign)?.trim_end_matches([' ', '"', '\'']);
        let key = before.strip_prefix(before.trim_end_matches(is_in_name))?;
        let rest = text.get(sign + 1..)?.trim_start_matches(' ');
        let start = text.len() - rest.len();
        end = sign + 1;
        let range = match rest.chars().next()? {
            quote @ ('"' | '\'') => start + 1..start + 1 + closing(rest.get(1..)?, quote)?,
            '{' | '[' | '|' | '>' | '<' => return None,
            _ => start..start + rest.find(|c: char| c.is_whitespace() || ",}\"'".contains(c)).unwrap_or(rest.len()),
        };
        // The string of another name may hold assignments of its own.
        if is_secret(key) || !rest.starts_with(['"', '\'']) {
            end = range.end;
        }
        Some((key, range))
    })
}

/// On the same line.
fn closing(text: &str, quote: char) -> Option<usize> {
    let is_escaped = |at: usize| text.get(..at).is_some_and(|before| before.ends_with('\\'));
    let (at, found) = text.match_indices([quote, '\n']).find(|(at, _)| !is_escaped(*at))?;
    (found != "\n").then_some(at)
}

/// As in `scheme://user:password@host`.
fn holds_password(value: &str) -> bool {
    let authority = value.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
    authority.is_some_and(|(user, _)| user.contains(':'))
}

pub struct Assignment<'a> {
    pub key: &'a str,
    /// Inside any quotes, with the lines that it goes on in.
    value: Range<usize>,
    pub line: Range<usize>,
}

/// The lines that give a name a value, in any of the formats that are read.
pub fn assignments(text: &str) -> impl Iterator<Item = Assignment<'_>> {
    let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    starts.filter_map(|start| {
        let rest = text.get(start..)?;
        let line = rest.lines().next()?;
        let named = line.trim_start_matches([' ', '\t', '-', '#', '"', '\'']);
        let named = named.strip_prefix("export ").unwrap_or(named);
        let (key, after) = named.split_at_checked(named.find(|c: char| !is_in_name(c))?)?;
        let after = after.trim_start_matches(['"', '\'']).trim_start();
        let value = after.strip_prefix([':', '=']).or((key == "variable").then_some(after))?.trim_start();
        let at = line.len() - value.len();
        let within = value_range(rest, at, line.len(), line.len() - line.trim_start().len())?;
        Some(Assignment {
            key,
            value: start + within.start..start + within.end,
            line: start..start + line.len().max(within.end),
        })
    })
}

fn value_range(text: &str, start: usize, line_end: usize, indent: usize) -> Option<Range<usize>> {
    let value = text.get(start..line_end)?;
    let later = || text.split_inclusive('\n').skip(1);
    let next_line = text.split_inclusive('\n').next()?.len();
    let spanning = |length: usize| {
        let lines = text.get(next_line..next_line + length)?;
        Some(
            next_line + lines.len() - lines.trim_start().len()
                ..next_line + lines.trim_end().len().max(lines.len() - lines.trim_start().len()),
        )
    };
    if let Some(quote) = value.chars().next().filter(|c| matches!(c, '"' | '\'')) {
        let is_closing = |at: &usize| value.get(..*at).is_some_and(|before| !before.ends_with('\\'));
        let end = value.match_indices(quote).map(|(at, _)| at).skip(1).find(is_closing).unwrap_or(value.len());
        Some(start + 1..start + end)
    } else if value.starts_with(['|', '>']) {
        let is_inside = |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() > indent;
        spanning(later().take_while(is_inside).map(str::len).sum())
    } else if let Some(marker) = value.strip_prefix("<<") {
        spanning(later().take_while(|line| line.trim() != marker.trim_start_matches('-').trim()).map(str::len).sum())
    } else if value.ends_with('\\') {
        let continued = later().take_while(|line| line.trim_end().ends_with('\\')).count() + 1;
        Some(start..spanning(later().take(continued).map(str::len).sum())?.end)
    } else if value.starts_with(['{', '[']) && !value.starts_with("{{") {
        None
    } else {
        Some(start..start + value.trim_end_matches([',', ' ', '"', '\'']).len())
    }
}
