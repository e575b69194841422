//! A YAML, JSON or HCL file as it is written, for editing. Unlike the tree, it keeps aliases, merges and brackets.

mod hcl;
mod yaml;

use crate::base::text::{Map, Set, Text};
use std::ops::Range;

pub const MERGE_KEY: &str = "<<";

#[derive(Debug)]
pub struct Parts {
    pub root: Part,
    /// By the place of each anchor that an alias refers to, the keys that its aliases stand under.
    used_anchors: Map<usize, Set<Option<Text>>>,
}

/// A value, with its key or its dash.
#[derive(Debug)]
pub struct Part {
    pub key: Option<Key>,
    /// Of its key, its dash or its document's marker.
    pub start: usize,
    /// Just past the colon, the dash, the equals sign or a block's labels.
    pub lead: usize,
    /// Of its anchor or tag, or else of its value.
    pub tagged: usize,
    pub value: Range<usize>,
    pub kind: Kind,
    pub children: Vec<Part>,
}

#[derive(Debug)]
pub struct Key {
    pub text: Text,
    pub range: Range<usize>,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Scalar(Text),
    /// Nothing, or a word for it.
    Null,
    /// With the place of its anchor.
    Alias(usize),
    /// An expression, or a value with a tag.
    Computed,
    /// Of a Terraform function. Its children are the arguments.
    Call(Text),
    Map(Style),
    List(Style),
    Documents,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    /// By indentation.
    Block,
    /// In brackets, with commas.
    Flow,
    /// HCL's `{ key = value }`, in which commas are optional.
    Object,
    /// An HCL block or file.
    Body,
}

impl Parts {
    /// The parts around an offset, from the root inward.
    pub fn trail(&self, offset: usize) -> Vec<&Part> {
        let inner = |part: &&'_ Part| -> Option<usize> {
            let index = part.children.partition_point(|child| child.start <= offset).checked_sub(1)?;
            (offset < part.children.get(index)?.value.end).then_some(index)
        };
        std::iter::successors(Some(&self.root), |part| part.children.get(inner(part)?)).collect()
    }

    pub fn is_shared(&self, part: &Part) -> bool {
        part.tagged < part.value.start && self.used_anchors.contains_key(&part.tagged)
    }

    /// Whether a value and all its aliases stand under this key, and so mean the same. An `x-` key only names a value.
    pub fn is_only_under(&self, part: &Part, key: &str) -> bool {
        let mut aliases = self.used_anchors.get(&part.tagged).into_iter().flatten();
        part.name().is_some_and(|own| own == key || own.starts_with("x-"))
            && aliases.all(|own| own.as_deref() == Some(key))
    }

    /// What an alias stands for, and any other part itself.
    pub fn followed<'a>(&'a self, part: &'a Part) -> &'a Part {
        let Kind::Alias(anchor) = part.kind else { return part };
        self.trail(anchor).into_iter().rfind(|own| own.tagged == anchor).unwrap_or(part)
    }
}

impl Part {
    fn new(kind: Kind, value: Range<usize>) -> Self {
        let start = value.start;
        Self { key: None, start, lead: start, tagged: start, value, kind, children: Vec::new() }
    }

    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|key| &*key.text)
    }

    /// Of two with one key, the last, which is the one that counts.
    pub fn child(&self, key: &str) -> Option<&Self> {
        self.children.iter().rfind(|child| child.name() == Some(key))
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Scalar(text) = &self.kind { Some(text) } else { None }
    }

    pub fn style(&self) -> Option<Style> {
        if let Kind::Map(style) | Kind::List(style) = self.kind { Some(style) } else { None }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map(_))
    }

    pub fn is_key_at(&self, offset: usize) -> bool {
        self.key.as_ref().is_some_and(|key| key.range.contains(&offset))
    }
}
