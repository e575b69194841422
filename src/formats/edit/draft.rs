//! The changes to one file's parts. They are gathered first, because the commas of a list depend on all of them.

use super::fresh::{Fresh, Manner};
use super::render::Spot;
use super::written::Written;
use crate::base::text::difference::Splice;
use crate::base::text::{Set, Text};
use crate::syntax::parts::{Kind, Part, Style};
use std::collections::BTreeMap;
use std::ops::Range;

pub struct Draft<'a> {
    pub written: &'a Written<'a>,
    splices: Vec<Splice>,
    /// By place and by address, since a map starts where its document does.
    collections: BTreeMap<(usize, *const Part), Pending<'a>>,
}

struct Pending<'a> {
    collection: &'a Part,
    /// By where they start.
    removed: Set<usize>,
    added: Vec<Addition<'a>>,
}

pub struct Addition<'a> {
    /// The last entry, unless given.
    pub after: Option<&'a Part>,
    pub key: Option<Text>,
    pub value: Fresh,
}

impl<'a> Draft<'a> {
    pub fn new(written: &'a Written<'a>) -> Self {
        Self { written, splices: Vec::new(), collections: BTreeMap::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.splices.push(Splice { range, text: text.replace('\n', self.written.line_end) });
    }

    pub fn insert(&mut self, at: usize, text: &str) {
        self.replace(at..at, text);
    }

    fn pending(&mut self, collection: &'a Part) -> &mut Pending<'a> {
        let pending = || Pending { collection, removed: Set::default(), added: Vec::new() };
        self.collections.entry((collection.value.start, collection)).or_insert_with(pending)
    }

    pub fn remove(&mut self, collection: &'a Part, part: &Part) {
        self.pending(collection).removed.insert(part.start);
    }

    /// The collection must have an entry already.
    pub fn add(&mut self, collection: &'a Part, addition: Addition<'a>) {
        self.pending(collection).added.push(addition);
    }

    /// Whether every document goes, or all that a Terraform file holds.
    pub fn empties_file(&self) -> bool {
        let root = &self.written.parts.root;
        let pending = self.collections.get(&(root.value.start, std::ptr::from_ref(root)));
        pending.is_some_and(|own| own.added.is_empty() && own.removed.len() == root.children.len())
    }

    /// Where an entry beside `sibling` goes.
    pub fn spot(&self, collection: &Part, sibling: &Part) -> Spot {
        let (written, style) = (self.written, collection.style().unwrap_or(Style::Block));
        let is_on_one_line = !matches!(style, Style::Block | Style::Body) && !written.starts_its_line(sibling);
        let key = sibling.key.as_ref().map_or("", |key| written.slice(key.range.clone()));
        let is_aligned =
            !is_on_one_line && written.is_on_one_line(sibling.value.clone()) && sibling.style() != Some(Style::Body);
        let up_to_sign = written.slice(sibling.start..sibling.lead).chars().count();
        Spot {
            is_on_one_line,
            quotes_keys: key.starts_with(['"', '\'']),
            key_width: if is_aligned { up_to_sign.saturating_sub(" =".len()) } else { 0 },
            ..Spot::new(style, written.margin(sibling.start))
        }
    }

    /// A new value for the part, which keeps its key.
    pub fn put(&mut self, collection: &Part, part: &Part, value: Fresh) {
        let (written, spot) = (self.written, self.spot(collection, part));
        let old = written.slice(part.value.clone());
        let value = value.like(part.text().map(|_| old));
        match (&value, &part.kind) {
            (Fresh::Scalar { .. } | Fresh::Raw(_), Kind::Scalar(_)) => {
                self.replace(part.value.clone(), &written.value(&value, &spot))
            }
            (Fresh::Map(_, entries), Kind::Map(Style::Body)) => {
                let block = Fresh::Map(Manner::Block(String::new()), entries.clone());
                self.replace(part.value.clone(), &written.value(&block, &spot));
            }
            _ if collection.kind == Kind::Documents => self.replace(part.value.clone(), &written.value(&value, &spot)),
            _ if part.key.is_none() => self.replace(part.start..part.value.end, &written.entry(None, &value, &spot)),
            _ => {
                let text = written.after_key(&value, &spot);
                // What follows on the key's line, such as a comment, stays there.
                let rest =
                    written.slice(part.value.end..written.next_line(part.value.end)).trim_end_matches(['\n', '\r']);
                if text.starts_with('\n') && written.is_on_one_line(part.lead..part.value.end) {
                    self.replace(part.lead..part.value.end, "");
                    self.insert(part.value.end + rest.len(), &text);
                } else {
                    self.replace(part.lead..part.value.end, &text);
                }
            }
        }
    }

    pub fn finish(mut self) -> Vec<Splice> {
        // The innermost come first, so that at one offset a map's new key precedes the next item of its list.
        for mut pending in std::mem::take(&mut self.collections).into_values().rev() {
            self.trade(&mut pending);
            self.delete(&pending);
            self.append(pending);
        }
        self.splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        // Two entries may both take the blank line between them.
        self.splices.dedup_by(|next, own| {
            let overlaps = next.range.start < own.range.end && next.text.is_empty() && own.text.is_empty();
            if overlaps {
                own.range.end = own.range.end.max(next.range.end);
            }
            overlaps
        });
        self.splices
    }

    fn has_commas(&self, collection: &Part) -> bool {
        collection.style() == Some(Style::Flow)
            || (collection.style() == Some(Style::Object)
                && collection
                    .children
                    .iter()
                    .any(|child| self.written.comma_after(child).is_some() || !self.written.stands_alone(child)))
    }

    /// Where entries do not have lines to themselves, a new one takes the place of one that goes.
    fn trade(&mut self, pending: &mut Pending<'a>) {
        let collection = pending.collection;
        let is_tangled = self.has_commas(collection)
            || collection.children.first().is_some_and(|own| !self.written.stands_alone(own));
        if !is_tangled || collection.kind == Kind::Documents {
            return;
        }
        for old in &collection.children {
            if !pending.added.is_empty() && pending.removed.remove(&old.start) {
                let Addition { key, value, .. } = pending.added.remove(0);
                let text = self.written.entry(key.as_deref(), &value, &self.spot(collection, old));
                self.replace(old.start..old.value.end, &text);
            }
        }
    }

    fn delete(&mut self, Pending { collection, removed, added }: &Pending<'a>) {
        let (written, children) = (self.written, &collection.children);
        let is_removed = |part: &Part| removed.contains(&part.start);
        if removed.len() == children.len() && added.is_empty() && collection.style() == Some(Style::Block) {
            let empty = if collection.is_map() { " {}" } else { " []" };
            if collection.key.is_none() {
                return self.replace(collection.value.clone(), empty.trim_start());
            }
            self.insert(written.past_tags(collection), empty);
        }
        let mut index = 0;
        for run in children.chunk_by(|one, next| is_removed(one) == is_removed(next)) {
            let (before, after) = (children.get(..index).and_then(<[Part]>::last), children.get(index + run.len()));
            index += run.len();
            let (Some(first), Some(last)) = (run.first().filter(|first| is_removed(first)), run.last()) else {
                continue;
            };
            if collection.kind == Kind::Documents || run.iter().all(|part| written.stands_alone(part)) {
                run.iter().for_each(|part| self.delete_lines(part, before.is_none()));
                if after.is_none()
                    && written.comma_after(last).is_none()
                    && let Some(comma) = before.and_then(|own| written.comma_after(own))
                {
                    self.replace(comma..comma + 1, "");
                }
                continue;
            }
            let range = match (before, after) {
                (_, Some(after)) => first.start..after.start,
                (Some(before), _) => before.value.end..last.value.end,
                _ => collection.value.start + 1..collection.value.end - 1,
            };
            self.replace(range, "");
        }
    }

    /// With one of the blank lines that set it apart.
    fn delete_lines(&mut self, part: &Part, is_first: bool) {
        let written = self.written;
        let (start, end) = (written.line_start(part.start), written.next_line(part.value.end));
        let above = written.line_start(start.saturating_sub(written.line_end.len()))..start;
        let below = end..written.next_line(end);
        let [is_blank_above, is_blank_below] =
            [&above, &below].map(|line| written.slice(line.clone()).trim().is_empty());
        let is_last = is_blank_below || written.slice(below.clone()).trim_start().starts_with(['}', ']']);
        if is_blank_above && !above.is_empty() && is_last {
            self.replace(above.start..end, "");
        } else {
            self.replace(start..if is_first && is_blank_below { below.end } else { end }, "");
        }
    }

    fn append(&mut self, Pending { collection, removed, added }: Pending<'a>) {
        let (written, children) = (self.written, &collection.children);
        let (Some(last), false) = (children.last(), added.is_empty()) else { return };
        let has_commas = self.has_commas(collection);
        let mut by_sibling: BTreeMap<usize, (&Part, Vec<Addition>)> = BTreeMap::new();
        for addition in added {
            let sibling = addition.after.filter(|own| !removed.contains(&own.start)).unwrap_or(last);
            by_sibling.entry(sibling.start).or_insert((sibling, Vec::new())).1.push(addition);
        }
        for (sibling, additions) in by_sibling.into_values() {
            let spot = self.spot(collection, sibling);
            let entry = |own: &Addition| match collection.kind {
                Kind::Documents => {
                    format!("---\n{}", written.value(&own.value, &Spot::new(Style::Block, String::new())))
                }
                _ => written.entry(own.key.as_deref(), &own.value, &spot),
            };
            let entries: Vec<String> = additions.iter().map(entry).collect();
            if has_commas && !written.stands_alone(sibling) {
                self.insert(sibling.value.end, &format!(", {}", entries.join(", ")));
                continue;
            }
            let has_comma = written.comma_after(sibling).is_some();
            if has_commas && !has_comma {
                self.insert(sibling.value.end, ",");
            }
            let at = self.end_of_comments(sibling, spot.margin.len());
            let mut text = String::from(if written.slice(0..at).ends_with(['\n', '\r']) { "" } else { "\n" });
            for (number, (entry, addition)) in (1..).zip(entries.iter().zip(&additions)) {
                let is_set_apart = match spot.style {
                    Style::Body => entry.contains('\n') || sibling.style() == Some(Style::Body),
                    _ => addition.after.is_some() && self.is_spaced(collection),
                };
                let comma = if has_comma || (has_commas && number < entries.len()) { "," } else { "" };
                text.extend([if is_set_apart { "\n" } else { "" }, &spot.margin, entry, comma, "\n"]);
            }
            self.insert(at, &text);
        }
    }

    /// Whether blank lines stand between its entries.
    fn is_spaced(&self, collection: &Part) -> bool {
        let [first, second, ..] = collection.children.as_slice() else { return false };
        self.written
            .slice(self.written.next_line(first.value.end)..self.written.line_start(second.start))
            .lines()
            .any(|line| line.trim().is_empty())
    }

    /// The start of the line after the part and the comments that are indented under it.
    fn end_of_comments(&self, part: &Part, margin: usize) -> usize {
        let mut at = self.written.next_line(part.value.end);
        loop {
            let line = self.written.slice(at..self.written.next_line(at));
            if !line.trim_start().starts_with('#') || line.len() - line.trim_start().len() <= margin {
                return at;
            }
            at += line.len();
        }
    }
}
