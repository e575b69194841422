//! A component's settings as flat keys, whichever syntax they are written in.
//!
//! It notes which values a reader asked for. Those are the use; any other may be a password.

use super::user::Route;
use crate::base::limits;
use crate::base::source::{FileId, Span};
use crate::base::text::{Map, Text};
use crate::model::settings::Vars;
use crate::syntax::tree::{Node, Value};
use std::cell::Cell;

/// How many placeholders are followed for one value, and how long it may grow.
const MOST_PLACEHOLDERS: usize = 32;
const LONGEST_VALUE: usize = 1 << 16;

/// How keys are compared, and what `${…}` means.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// A placeholder is a config provider's, or a pipeline's.
    Kafka,
    /// The shell may put anything in place of a `$`.
    Script,
    /// Spring's and Quarkus's: `dlqName` is `dlq-name`, and `${key:default}` is another key or a variable.
    Application,
}

/// What a file's settings are read with.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub file: FileId,
    pub path: &'a str,
    pub text: &'a str,
    pub vars: &'a Vars,
    /// A template or a patch may add keys, so one that is missing need not have its default.
    pub is_partial: bool,
}

pub struct Property {
    pub key: String,
    /// `None` if a template hides it.
    pub text: Option<Text>,
    pub span: Span,
}

/// How much of a property a reader has asked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    Key,
    Value,
}

pub struct Properties<'a> {
    pub origin: Origin<'a>,
    pub dialect: Dialect,
    all: Vec<(Property, Cell<Need>)>,
    by_key: Map<String, usize>,
}

#[derive(Clone)]
pub struct Setting {
    /// `None` if it is not known.
    pub text: Option<Text>,
    pub span: Span,
    /// It is the default of a placeholder.
    pub is_assumed: bool,
}

/// The keys under a prefix.
#[derive(Clone)]
pub struct Section<'a> {
    pub properties: &'a Properties<'a>,
    prefix: String,
}

/// The scalars of a tree under keys such as `spec.mirrors[0].topicsPattern`.
pub fn flatten(node: &Node) -> Vec<Property> {
    let (mut all, mut pending, mut key_bytes) = (Vec::new(), vec![(String::new(), node)], 0);
    while let Some((key, node)) = pending.pop() {
        let children = node.entries().len() + node.items().len();
        key_bytes += (key.len() + size_of::<Property>()) * children;
        if key_bytes > limits::PROGRAM_BYTES {
            break;
        }
        let dot = if key.is_empty() { "" } else { "." };
        match &node.value {
            Value::Map(entries) => {
                pending.extend(entries.iter().rev().map(|entry| (format!("{key}{dot}{}", entry.key), &entry.value)));
            }
            Value::List(items) => {
                pending.extend(items.iter().enumerate().rev().map(|(index, item)| (format!("{key}[{index}]"), item)));
            }
            Value::Null => {}
            _ => all.push(Property { key, text: node.text().cloned(), span: node.span }),
        }
    }
    all
}

impl<'a> Properties<'a> {
    /// Of equal keys, the last counts.
    pub fn new(all: Vec<Property>, dialect: Dialect, origin: Origin<'a>) -> Self {
        let by_key = all.iter().enumerate().map(|(index, own)| (folded(&own.key, dialect), index)).collect();
        Self { origin, dialect, all: all.into_iter().map(|own| (own, Cell::new(Need::Nothing))).collect(), by_key }
    }

    pub fn top(&self) -> Section<'_> {
        Section { properties: self, prefix: String::new() }
    }

    /// The properties that a reader asked for, in the order of their places.
    pub fn into_consulted(self) -> Vec<Property> {
        let needed = |(property, need): (Property, Cell<Need>)| match need.get() {
            Need::Nothing => None,
            Need::Key => Some(Property { text: None, ..property }),
            Need::Value => Some(property),
        };
        let mut consulted: Vec<Property> = self.all.into_iter().filter_map(needed).collect();
        consulted.sort_by_key(|own| own.span);
        consulted
    }

    fn position(&self, key: &str) -> Option<usize> {
        // A packaged Quarkus application runs with this profile.
        let of_profile = || self.by_key.get(&folded(&format!("%prod.{key}"), self.dialect));
        let preferred = if self.dialect == Dialect::Application { of_profile() } else { None };
        preferred.or_else(|| self.by_key.get(&folded(key, self.dialect))).copied()
    }

    fn consult(&self, key: &str) -> Option<&Property> {
        let (property, need) = self.all.get(self.position(key)?)?;
        need.set(Need::Value);
        Some(property)
    }

    /// The text with its placeholders filled, and whether a default was taken for one.
    fn fill(&self, text: &str) -> Option<(Text, bool)> {
        let (mut text, mut is_assumed) = (text.trim().to_owned(), false);
        for _ in 0..MOST_PLACEHOLDERS {
            let Some(start) = text.rfind("${") else {
                let is_hidden = ["{{", "#{", "$("].iter().any(|mark| text.contains(mark))
                    || (self.dialect == Dialect::Script && text.contains(['$', '`']));
                return (!is_hidden).then(|| (text.into(), is_assumed));
            };
            let inside = text.get(start + 2..)?.split_once('}')?.0;
            let (name, default) = inside.split_once(':').map_or((inside, None), |(name, rest)| (name, Some(rest)));
            let value = match self.origin.vars.text(name) {
                Some(value) => value.to_string(),
                None if self.dialect != Dialect::Application => return None,
                None => match self.consult(name) {
                    Some(other) => other.text.as_deref()?.to_owned(),
                    None => {
                        is_assumed = true;
                        default?.to_owned()
                    }
                },
            };
            if text.len() + value.len() > LONGEST_VALUE {
                return None;
            }
            text.replace_range(start..start + inside.len() + 3, &value);
        }
        None
    }
}

/// A stray backslash or a wrong indentation joins the next setting to a value, and that may be a password.
pub fn has_swallowed_a_line(text: &str) -> bool {
    let after_placeholders = text.rsplit('}').next().unwrap_or(text);
    after_placeholders.contains(": ") || (after_placeholders.contains('=') && !text.contains("(?"))
}

fn folded(key: &str, dialect: Dialect) -> String {
    if dialect == Dialect::Application {
        key.chars().filter(|c| !matches!(c, '-' | '_' | '"')).map(|c| c.to_ascii_lowercase()).collect()
    } else {
        key.into()
    }
}

impl<'a> Section<'a> {
    /// `prefix` ends with its own separator.
    pub fn within(&self, prefix: &str) -> Self {
        Self { properties: self.properties, prefix: format!("{}{prefix}", self.prefix) }
    }

    /// The sections of a list's items.
    pub fn items(&self, key: &str) -> Vec<Self> {
        let start = format!("{key}[");
        let mut indexes: Vec<&str> =
            self.keys().filter_map(|own| Some(own.strip_prefix(&start)?.split_once(']')?.0)).collect();
        indexes.dedup();
        indexes.into_iter().map(|index| self.within(&format!("{start}{index}]."))).collect()
    }

    /// As they are written, without the prefix.
    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        let keys = self.properties.all.iter().map(|(own, _)| own.key.strip_prefix("%prod.").unwrap_or(&own.key));
        keys.filter_map(|key| key.strip_prefix(&self.prefix))
    }

    /// Whether the key has a value. That does not make the value part of the use.
    pub fn has(&self, key: &str) -> bool {
        let position = self.properties.position(&format!("{}{key}", self.prefix));
        let Some((property, need)) = position.and_then(|position| self.properties.all.get(position)) else {
            return false;
        };
        let is_set = property.text.as_deref() != Some("");
        if is_set {
            need.set(need.get().max(Need::Key));
        }
        is_set
    }

    /// With its placeholders as they are.
    pub fn raw(&self, key: &str) -> Option<Setting> {
        let property = self.properties.consult(&format!("{}{key}", self.prefix))?;
        Some(Setting { text: property.text.clone(), span: property.span, is_assumed: false })
    }

    pub fn get(&self, key: &str) -> Option<Setting> {
        let Setting { text, span, .. } = self.raw(key)?;
        if text.as_deref().is_some_and(has_swallowed_a_line) {
            return Some(Setting { text: None, span: span.part(0..0), is_assumed: false });
        }
        let Some((text, is_assumed)) = text.and_then(|text| self.properties.fill(&text)) else {
            return Some(Setting { text: None, span, is_assumed: false });
        };
        Some(Setting { span: narrowed(span, &text, self.properties.origin.text), text: Some(text), is_assumed })
    }

    pub fn first(&self, keys: &[&str]) -> Option<Setting> {
        keys.iter().find_map(|key| self.get(key))
    }

    pub fn text(&self, key: &str) -> Option<Text> {
        self.get(key)?.text
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        self.text(key).is_some_and(|text| text.eq_ignore_ascii_case(word))
    }

    /// The items of a list, or of a text with commas, each with its own place.
    pub fn list(&self, key: &str) -> Vec<Setting> {
        match self.get(key) {
            Some(whole) => self.split(&whole, ','),
            None => (0..).map_while(|index| self.get(&format!("{key}[{index}]"))).collect(),
        }
    }

    pub fn split(&self, whole: &Setting, separator: char) -> Vec<Setting> {
        let Some(text) = &whole.text else { return vec![whole.clone()] };
        let mut rest = whole.span;
        let place = |item: &str| {
            let span = find(rest, item, self.properties.origin.text);
            // Past an item that is not spelled out, a later one could be found in the wrong place.
            rest.start = span.map_or(rest.end, |span| span.end);
            Setting { text: Some(item.into()), span: span.unwrap_or(whole.span), is_assumed: whole.is_assumed }
        };
        let items = text.split(separator).map(str::trim).filter(|item| !item.is_empty());
        // One more than the limit is enough for the run to be refused.
        items.take(limits::USES + 1).map(place).collect()
    }

    /// By the first of these keys that gives bootstrap servers.
    pub fn route(&self, keys: &[&str]) -> Route {
        let Some(servers) = keys.iter().map(|key| self.list(key)).find(|servers| !servers.is_empty()) else {
            return Route::Unknown;
        };
        let is_assumed = servers.iter().any(|server| server.is_assumed);
        match servers.into_iter().map(|server| server.text).collect::<Option<Vec<Text>>>() {
            Some(addresses) if !is_assumed => Route::Address(addresses.join(",").into()),
            _ => Route::Unknown,
        }
    }
}

fn find(span: Span, text: &str, source: &str) -> Option<Span> {
    let start = source.get(span.range())?.find(text)?;
    Some(span.part(start..start + text.len()))
}

/// Where `text` stands within a span, without the quotes or the placeholder around it.
pub fn narrowed(span: Span, text: &str, source: &str) -> Span {
    if text.is_empty() {
        return span;
    }
    let start = source.get(span.range()).and_then(|written| written.rfind(text));
    start.map_or(span, |start| span.part(start..start + text.len()))
}
