//! A file that is to be edited: its parts, and the habits that new text follows.

use super::fresh::{Demand, Fresh, Manner};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::{FileId, Source, Span};
use crate::base::text::{Text, holds};
use crate::formats::export::yaml::{double_quoted, needs_escape, string};
use crate::formats::recognise::{self, Syntax};
use crate::formats::{lenient, template};
use crate::syntax::parts::{Kind, MERGE_KEY, Part, Parts, Style};
use crate::syntax::tree::scalar::{self, Scalar};
use std::ops::Range;
use std::rc::Rc;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    Yaml,
    Json,
    Hcl,
}

pub struct Written<'a> {
    pub file: FileId,
    pub text: &'a str,
    pub parts: Rc<Parts>,
    pub dialect: Dialect,
    /// One level of indentation.
    pub step: &'a str,
    pub line_end: &'static str,
    /// Whether a config's numbers are in quotes.
    pub quotes_numbers: bool,
    /// Whether there is a blank inside braces.
    pub pads_braces: bool,
}

pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).and_then(|at| text.get(at..)) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

impl Dialect {
    /// `None` for a file that is none of them.
    pub fn of(source: &Source) -> Option<Self> {
        let body = source.text.trim_start();
        let is_json = body.starts_with(['{', '['])
            && body.trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']).starts_with(['"', ']', '}']);
        match recognise::syntax(&source.path, &source.text) {
            Syntax::Shell | Syntax::Table | Syntax::Properties => None,
            _ if is_json => Some(Self::Json),
            Syntax::Terraform => Some(Self::Hcl),
            Syntax::Recipe => source.path.ends_with(".hcl").then_some(Self::Hcl),
            Syntax::Yaml | Syntax::Text => Some(Self::Yaml),
        }
    }

    fn parse(self, text: &str) -> Option<Parts> {
        if self == Self::Hcl {
            return Parts::of_hcl(text);
        }
        let masked = template::masked(text);
        Parts::of_yaml(&masked).or_else(|| Parts::of_yaml(&lenient::join_continued_lines(&masked)))
    }

    /// `like` is a scalar whose quotes it takes.
    pub fn scalar(self, text: &str, demand: Demand, like: Option<&str>, quotes_numbers: bool) -> String {
        let quote = like.and_then(|like| like.chars().next()).filter(|c| matches!(c, '"' | '\''));
        let may_be_bare = match demand {
            Demand::Number => true,
            Demand::Any => like.is_some() || !quotes_numbers,
            Demand::String | Demand::Words => false,
        };
        let is_quantity = || {
            text.starts_with(|c: char| c.is_ascii_digit())
                && text.chars().all(|c| c.is_ascii_alphanumeric())
                && scalar::resolve(text, scalar::Dialect::Yaml11) == Scalar::Text
        };
        match quote {
            None if is_number_or_flag(text) && may_be_bare => text.into(),
            None if self == Self::Yaml && is_quantity() => text.into(),
            None if self == Self::Yaml => string(text),
            Some('\'') if self == Self::Yaml && !text.contains(|c| c == '\'' || needs_escape(c)) && !has_tag(text) => {
                format!("'{text}'")
            }
            _ => double_quoted(text),
        }
    }
}

/// Whether a template or a variable may have a hand in it.
pub fn has_tag(text: &str) -> bool {
    ["{{", "${", "{%", "<%"].iter().any(|tag| text.contains(tag))
}

/// One that every tool reads as it is written.
pub fn is_number_or_flag(text: &str) -> bool {
    matches!(text, "true" | "false") || text.parse::<f64>().is_ok_and(|own| own.abs() < 9e15 && own.to_string() == text)
}

impl<'a> Written<'a> {
    pub fn new(file: FileId, source: &'a Source) -> Result<Self> {
        Self::reusing(None, file, source)
    }

    /// `parsed` are the parts of this very text.
    pub fn reusing(parsed: Option<Rc<Parts>>, file: FileId, source: &'a Source) -> Result<Self> {
        let (text, start) = (&*source.text, Span::new(file, 0..0));
        let dialect = Dialect::of(source).ok_or_else(|| Error::new("this kind of file cannot be edited").at(start))?;
        let parts = parsed.or_else(|| dialect.parse(text).map(Rc::new));
        let parts = parts.ok_or_else(|| Error::new("this file is malformed; mend it first").at(start))?;
        let indents = text.lines().filter(|line| !line.trim_start().starts_with(['#', '-']) && !line.trim().is_empty());
        let step =
            indents.filter_map(|line| line.get(..line.len() - line.trim_start().len())).find(|own| !own.is_empty());
        // Under a dash, the first indented line is two levels in.
        let is_under_dash = holds(text, "\n  - ") || holds(text, "\n- ");
        let step = if is_under_dash { "  " } else { step.unwrap_or("  ") };
        let quotes_numbers = ["ms: \"", "ms: '", "ms\": \"", "replicas: \""].iter().any(|own| holds(text, own));
        Ok(Self {
            file,
            text,
            parts,
            dialect,
            step,
            line_end: line_end(text),
            quotes_numbers: quotes_numbers || dialect == Dialect::Hcl,
            pads_braces: holds(text, "{ ") || !text.contains('{') || dialect == Dialect::Hcl,
        })
    }

    pub fn slice(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    pub fn span(&self, part: &Part) -> Span {
        Span::new(self.file, part.key.as_ref().map_or(part.value.clone(), |key| key.range.clone()))
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.slice(0..offset).rfind(['\n', '\r']).map_or(0, |at| at + 1)
    }

    /// Just past its line break.
    pub fn next_line(&self, offset: usize) -> usize {
        let rest = self.slice(offset..self.text.len());
        let Some(end) = rest.find(['\n', '\r']) else { return self.text.len() };
        offset + end + line_end(self.slice(offset + end..self.text.len())).len()
    }

    /// Blanks as wide as what comes before the offset on its line.
    pub fn margin(&self, offset: usize) -> String {
        self.slice(self.line_start(offset)..offset).chars().map(|c| if c == '\t' { c } else { ' ' }).collect()
    }

    pub fn is_on_one_line(&self, range: Range<usize>) -> bool {
        !self.slice(range).contains(['\n', '\r'])
    }

    pub fn comma_after(&self, part: &Part) -> Option<usize> {
        let rest = self.slice(part.value.end..self.text.len()).trim_start_matches([' ', '\t']);
        rest.starts_with(',').then(|| self.text.len() - rest.len())
    }

    /// Just past its anchor and its tag, or with neither, past its colon.
    pub fn past_tags(&self, part: &Part) -> usize {
        let line = self.slice(part.tagged..part.value.start).split(['#', '\n', '\r']).next().unwrap_or_default();
        if line.is_empty() { part.lead } else { part.tagged + line.trim_end().len() }
    }

    pub fn starts_its_line(&self, part: &Part) -> bool {
        let before = self.slice(0..part.start).trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    }

    /// Nothing but a comma and a comment shares its lines.
    pub fn stands_alone(&self, part: &Part) -> bool {
        let rest = self.slice(part.value.end..self.text.len()).trim_start_matches([' ', '\t', ',']);
        self.starts_its_line(part) && (rest.is_empty() || rest.starts_with(['\n', '\r', '#']) || rest.starts_with("//"))
    }

    /// The same value with its aliases and merges spelled out, and without comments.
    pub fn copy(&self, part: &Part) -> Fresh {
        self.copy_within(part, limits::NESTING)
    }

    fn copy_within(&self, part: &Part, levels: usize) -> Fresh {
        let part = self.parts.followed(part);
        let manner = match part.style() {
            Some(Style::Body) => {
                Manner::Block(self.slice(part.key.as_ref().map_or(0, |key| key.range.end)..part.lead).into())
            }
            Some(Style::Flow | Style::Object) if self.is_on_one_line(part.value.clone()) => Manner::OnOneLine,
            _ => Manner::Usual,
        };
        let inner = |own: &Part| self.copy_within(own, levels - 1);
        match part.kind {
            Kind::Map(_) if levels > 0 => {
                let own = part.children.iter().filter(|child| child.name() != Some(MERGE_KEY));
                let mut entries = self.merged_within(part, levels - 1);
                entries.retain(|(key, _)| part.child(key).is_none());
                entries.splice(0..0, own.map(|child| (child.name().unwrap_or_default().into(), inner(child))));
                Fresh::Map(manner, entries)
            }
            Kind::List(_) if levels > 0 => Fresh::List(manner, part.children.iter().map(inner).collect()),
            Kind::Computed => Fresh::Raw(self.slice(part.tagged..part.value.end).into()),
            _ => Fresh::Raw(self.slice(part.value.clone()).into()),
        }
    }

    /// What the map's merge key brings in, whether or not the map overrides it.
    pub fn merged(&self, map: &Part) -> Vec<(Text, Fresh)> {
        self.merged_within(map, limits::NESTING)
    }

    fn merged_within(&self, map: &Part, levels: usize) -> Vec<(Text, Fresh)> {
        let sources = match map.child(MERGE_KEY).map(|merge| self.copy_within(merge, levels)) {
            Some(Fresh::List(_, sources)) => sources,
            other => Vec::from_iter(other),
        };
        let mut entries: Vec<(Text, Fresh)> = Vec::new();
        for entry in sources.iter().flat_map(Fresh::entries) {
            if entries.iter().all(|(key, _)| *key != entry.0) {
                entries.push(entry.clone());
            }
        }
        entries
    }
}
