//! The parser's events tell where scalars and brackets are. Dashes, colons and anchors are found between them.

use super::{Key, Kind, Part, Parts, Style};
use crate::base::limits;
use crate::base::text::{Map, Set, Text};
use crate::syntax::tree::yaml::placed_events;
use saphyr_parser::{Event, ScalarStyle};
use std::ops::Range;

impl Parts {
    /// `None` if the text is malformed.
    pub fn of_yaml(text: &str) -> Option<Self> {
        let open = vec![(Part::new(Kind::Documents, 0..text.len()), None)];
        let mut walk = Walk { text, at: 0, open, marker: None, anchors: Map::default(), used_anchors: Map::default() };
        placed_events(text, |event, range| walk.take(event, range))?;
        Some(Self { root: walk.open.pop()?.0, used_anchors: walk.used_anchors })
    }
}

struct Walk<'a> {
    text: &'a str,
    /// The end of what has been accounted for.
    at: usize,
    /// Each unfinished collection, with a key that waits for its value.
    open: Vec<(Part, Option<Key>)>,
    marker: Option<usize>,
    anchors: Map<usize, usize>,
    used_anchors: Map<usize, Set<Option<Text>>>,
}

impl Walk<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) -> Option<()> {
        match event {
            Event::DocumentStart(true) if self.text.get(range.clone()) == Some("---") => {
                (self.marker, self.at) = (Some(range.start), range.end);
            }
            Event::Scalar(text, style, anchor, tag) => {
                let mut part = self.begin(anchor, tag.is_some());
                let is_plain = style == ScalarStyle::Plain;
                if is_plain && (text.is_empty() || (text == "~" && !self.rest().starts_with('~'))) {
                    part.value = part.lead..part.lead;
                    (part.tagged, self.at) = (part.lead, self.at.max(part.lead));
                } else {
                    (part.value.end, self.at) = (range.end, range.end);
                    part.kind = match &*text {
                        _ if tag.is_some() => Kind::Computed,
                        "~" | "null" | "Null" | "NULL" if is_plain => Kind::Null,
                        text => Kind::Scalar(text.into()),
                    };
                }
                self.finish(part)?;
            }
            Event::Alias(anchor) => {
                let (mut part, place) = (self.begin(0, false), *self.anchors.get(&anchor)?);
                let key = self.open.last()?.1.as_ref().map(|key| key.text.clone());
                self.used_anchors.entry(place).or_default().insert(key);
                (part.kind, part.value.end, self.at) = (Kind::Alias(place), range.end, range.end);
                self.finish(part)?;
            }
            Event::MappingStart(anchor, tag) => self.open(Kind::Map, '{', anchor, tag.is_some())?,
            Event::SequenceStart(anchor, tag) => self.open(Kind::List, '[', anchor, tag.is_some())?,
            Event::MappingEnd | Event::SequenceEnd => {
                let (mut part, _) = self.open.pop()?;
                if part.style() == Some(Style::Flow) {
                    self.skip();
                    self.at += 1;
                    part.value.end = self.at;
                } else {
                    part.value.end = part.children.last()?.value.end;
                }
                self.finish(part)?;
            }
            _ => {}
        }
        Some(())
    }

    fn rest(&self) -> &str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Over blanks, commas and comments.
    fn skip(&mut self) {
        loop {
            let rest = self.rest().trim_start_matches([' ', '\t', '\r', '\n', ',']);
            let comment = if rest.starts_with('#') { rest.find(['\n', '\r']).unwrap_or(rest.len()) } else { 0 };
            self.at = self.text.len() - rest.len() + comment;
            if comment == 0 {
                return;
            }
        }
    }

    fn begin(&mut self, anchor: usize, has_tag: bool) -> Part {
        let (sign, key) = match self.open.last() {
            Some((_, Some(key))) => (Some(':'), Some(key.range.start)),
            Some((parent, _)) if parent.kind == Kind::List(Style::Block) => (Some('-'), None),
            _ => (None, None),
        };
        let end_of_key = self.at;
        self.skip();
        let start = key.or(self.marker.take()).unwrap_or(self.at);
        let has_sign = sign.is_some_and(|sign| self.rest().starts_with(sign));
        self.at += usize::from(has_sign);
        let lead = if has_sign || key.is_none() { self.at } else { end_of_key };
        self.skip();
        let tagged = self.at;
        for _ in 0..usize::from(anchor != 0) + usize::from(has_tag) {
            self.at += self.rest().find([' ', '\t', '\r', '\n']).unwrap_or_default();
            self.skip();
        }
        if anchor != 0 {
            self.anchors.insert(anchor, tagged);
        }
        Part { start, lead, tagged, ..Part::new(Kind::Null, self.at..self.at) }
    }

    fn open(&mut self, kind: fn(Style) -> Kind, bracket: char, anchor: usize, has_tag: bool) -> Option<()> {
        let part = self.begin(anchor, has_tag);
        let is_flow = self.rest().starts_with(bracket);
        self.at += usize::from(is_flow);
        self.open.push((Part { kind: kind(if is_flow { Style::Flow } else { Style::Block }), ..part }, None));
        (self.open.len() <= limits::NESTING + 1).then_some(())
    }

    fn finish(&mut self, mut part: Part) -> Option<()> {
        let (parent, key) = self.open.last_mut()?;
        if parent.is_map() && key.is_none() {
            *key = Some(Key { text: part.text().unwrap_or_default().into(), range: part.tagged..part.value.end });
        } else if parent.kind != Kind::Documents || !part.value.is_empty() {
            part.key = key.take();
            parent.children.push(part);
        }
        Some(())
    }
}
