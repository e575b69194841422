//! The word that is being typed, and how to make a whole entry of it.

use crate::assist::{Spot, is_word};
use crate::base::source::Source;
use crate::formats::edit::fresh::Demand;
use crate::formats::edit::written::{Dialect, Written};
use crate::formats::recognise::{self, Syntax};
use std::ops::Range;

/// What a half-typed entry may lack before and after it: commas, and the brackets that are still open.
const REPAIRS: [(&str, &str); 8] =
    [("", ""), ("", ","), (",", ""), (",", ","), ("", "]"), ("", "}"), ("", "}\n}"), ("", "}\n}\n}")];

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    /// An entry of a map.
    Entry(Dialect),
    /// `key=value` in a command's argument, or other text that stands without quotes of its own.
    Pair,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Key,
    Value,
}

#[derive(Clone)]
pub struct Word<'a> {
    source: &'a Source,
    pub notation: Notation,
    pub role: Role,
    /// What a completion replaces, with any quotes.
    pub range: Range<usize>,
    /// The opening quote, or nothing.
    pub quote: &'a str,
    /// Up to the cursor, without the quote.
    pub typed: &'a str,
    /// On its line.
    before: &'a str,
    after: &'a str,
}

impl<'a> Word<'a> {
    /// Each thing that the word at the cursor may be, the likeliest first.
    pub fn readings(spot: Spot<'a>) -> Vec<Self> {
        let source = spot.source();
        let dialect = Dialect::of(source);
        let mut readings = Vec::from_iter(dialect.and_then(|dialect| Self::in_map(spot, dialect)));
        if dialect.is_none() || recognise::mentions_commands(&source.text) {
            let is_table = recognise::syntax(&source.path, &source.text) == Syntax::Table;
            let pair = |role| Self::of(spot, Notation::Pair, role, is_word);
            readings.extend(pair(Role::Value).filter(|word| is_table || word.before.ends_with('=')));
            readings.extend(pair(Role::Key));
        }
        readings
    }

    /// A topic's name, which may be one of several in a string.
    pub fn name(spot: Spot<'a>) -> Option<Self> {
        let read = |is_inside| Self::of(spot, Notation::Pair, Role::Value, is_inside);
        let in_stream = read(|c| is_word(c) || matches!(c, '/' | ':')).filter(|word| word.typed.starts_with('/'));
        let bare = in_stream.or_else(|| read(is_word))?;
        let Some(dialect) = Dialect::of(bare.source) else { return Some(bare) };
        let is_in_string = bare.before.matches('"').count() % 2 == 1;
        let whole = Self { notation: Notation::Entry(dialect), ..bare.clone() }.with_quotes();
        let is_whole = match whole.quote {
            "" => dialect != Dialect::Yaml && !is_in_string,
            _ => !bare.after.starts_with(','),
        };
        Some(if is_whole { whole } else { bare })
    }

    fn in_map(spot: Spot<'a>, dialect: Dialect) -> Option<Self> {
        let read = |role, is_inside| Some(Self::of(spot, Notation::Entry(dialect), role, is_inside)?.with_quotes());
        let follows_sign = |word: &Self| word.before.trim_end().ends_with([':', '=']);
        // Such as `compact,delete`, where a comma cannot end the entry.
        let is_list = |word: &Self| !word.quote.is_empty() || (dialect == Dialect::Yaml && !word.before.contains('{'));
        let list = read(Role::Value, |c| is_word(c) || c == ',').filter(is_list);
        let value = list.into_iter().chain(read(Role::Value, is_word)).find(follows_sign);
        // Such as `var.`, which is for Terraform's own server to complete.
        let is_reference = |word: &Self| {
            word.quote.is_empty() && word.typed.starts_with(char::is_alphabetic) && word.typed.contains('.')
        };
        if dialect == Dialect::Hcl && value.as_ref().is_some_and(is_reference) {
            return None;
        }
        value.or_else(|| read(Role::Key, is_word))
    }

    fn of(spot: Spot<'a>, notation: Notation, role: Role, is_inside: fn(char) -> bool) -> Option<Self> {
        let source = spot.source();
        let line = source.line_at(spot.offset);
        let before = source.text.get(line.start..spot.offset)?.trim_end_matches(is_inside);
        let after = source.text.get(spot.offset..line.end)?.trim_start_matches(is_inside);
        let range = line.start + before.len()..line.end - after.len();
        let typed = source.text.get(range.start..spot.offset)?;
        Some(Self { source, notation, role, range, quote: "", typed, before, after })
    }

    fn with_quotes(self) -> Self {
        let opens = |quote: &&str| self.before.ends_with(quote) && self.before.matches(quote).count() % 2 == 1;
        let Some(quote) = ["\"", "'"].into_iter().find(opens) else { return self };
        let before = self.before.strip_suffix(quote).unwrap_or_default();
        let after = self.after.strip_prefix(quote).unwrap_or(self.after);
        let range = self.range.start - 1..self.range.end + self.after.len() - after.len();
        Self { quote, before, after, range, ..self }
    }

    fn has_sign(&self) -> bool {
        self.after.trim_start().starts_with([':', '='])
    }

    /// With the sign after it, unless that is there.
    pub fn as_key(&self, key: &str) -> String {
        let (quote, sign) = match self.notation {
            Notation::Pair => ("", "="),
            Notation::Entry(Dialect::Yaml) => (self.quote, ": "),
            Notation::Entry(Dialect::Json) => ("\"", ": "),
            Notation::Entry(Dialect::Hcl) => (if key.contains('.') { "\"" } else { "" }, " = "),
        };
        format!("{quote}{key}{quote}{}", if self.has_sign() { "" } else { sign })
    }

    /// `None` if it cannot stand here as it is.
    pub fn as_value(&self, value: &str, demand: Demand, quotes_numbers: bool) -> Option<String> {
        let Notation::Entry(dialect) = self.notation else { return (!value.contains(',')).then(|| value.into()) };
        let like = Some(self.quote).filter(|quote| !quote.is_empty() && demand != Demand::Number);
        let blank = if self.before.ends_with([':', '=']) { " " } else { "" };
        Some(format!("{blank}{}", dialect.scalar(value, demand, like, quotes_numbers)))
    }

    /// The file with the word replaced by this key or value, mended so that it parses if that is possible.
    pub fn replaced_by(&self, key: &str, value: &str) -> Option<Source> {
        let entry = match (self.role, self.notation) {
            (Role::Key, _) if self.has_sign() => self.as_key(key),
            (Role::Key, Notation::Pair) => self.as_key(key) + value,
            (Role::Key, _) => format!("{}\"{value}\"", self.as_key(key)),
            (Role::Value, _) => self.as_value(value, Demand::Any, false)?,
        };
        let (start, end) = (self.source.text.get(..self.range.start)?, self.source.text.get(self.range.end..)?);
        let line_break =
            if self.notation == Notation::Entry(Dialect::Hcl) && self.before.trim().is_empty() { "\n" } else { "" };
        let repaired = |(head, tail): (&str, &str)| {
            let gap = if tail.starts_with('}') { line_break } else { "" };
            Source::new(&self.source.path, [start, head, &entry, gap, tail, end].concat())
        };
        let parses = |source: &Source| Dialect::of(source).is_none() || Written::new(0, source).is_ok();
        // Another of its documents may be the malformed one.
        Some(REPAIRS.into_iter().map(repaired).find(parses).unwrap_or_else(|| repaired(("", ""))))
    }
}
