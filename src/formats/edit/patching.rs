//! Changes the entries of a map. What the map shares with others is overridden in it, and never changed for all.

use super::draft::{Addition, Draft};
use super::fresh::{Demand, Fresh, Manner, Patch, Patches};
use super::layout::SPEC;
use super::render::Spot;
use super::written::{Dialect, Written, has_tag, is_number_or_flag};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::syntax::parts::{Kind, MERGE_KEY, Part, Style};

/// Terraform functions whose last argument has the last word on the keys that it holds.
const TRANSPARENT: [&str; 3] = ["merge", "tomap", "jsonencode"];

pub fn shared(written: &Written, part: &Part) -> Error {
    Error::new("others share this through its anchor").at(Span::new(written.file, part.tagged..part.tagged + 1))
}

impl<'a> Draft<'a> {
    pub fn patch(&mut self, collection: &'a Part, part: &'a Part, patches: Patches) -> Result<()> {
        let written = self.written;
        let refusal = |message| Err(Error::new(message).at(Span::new(written.file, part.value.clone())));
        match &part.kind {
            _ if patches.0.is_empty() => {}
            Kind::Map(_) if written.parts.is_shared(part) => self.cover(collection, part, patches)?,
            Kind::Map(_) if part.child("$ref").is_some() => {
                return refusal("this refers to a value that others may share");
            }
            Kind::Map(style) => {
                let is_cramped = *style == Style::Body && written.is_on_one_line(part.value.clone());
                let inside = written.slice(part.value.clone()).trim_matches(['{', '}']).trim();
                match (part.children.is_empty(), inside.is_empty()) {
                    (true, false) => return refusal("this holds nothing but a comment; add the first entry by hand"),
                    (true, _) => self.put_unless_empty(collection, part, Fresh::empty().patched(patches)),
                    _ if is_cramped => self.put(collection, part, written.copy(part).patched(patches)),
                    _ => self.patch_entries(part, patches)?,
                }
            }
            Kind::Null => self.put_unless_empty(collection, part, Fresh::empty().patched(patches)),
            Kind::Alias(_) if patches.removes_any() => self.put(collection, part, written.copy(part).patched(patches)),
            Kind::Alias(_) => {
                let mut entries = vec![(MERGE_KEY.into(), Fresh::Raw(written.slice(part.value.clone()).into()))];
                entries.extend_from_slice(overrides(written.copy(part), patches).entries());
                self.put(collection, part, Fresh::Map(Manner::Usual, entries));
            }
            Kind::Call(name)
                if TRANSPARENT.contains(&&**name)
                    && let Some(last) = part.children.last().filter(|own| own.is_map()) =>
            {
                if last.children.is_empty() {
                    let spot = Spot { is_on_one_line: true, ..self.spot(collection, part) };
                    self.replace(last.value.clone(), &written.value(&Fresh::empty().patched(patches), &spot));
                } else {
                    self.patch_entries(last, patches)?;
                }
            }
            Kind::Call(_) | Kind::Computed if written.dialect == Dialect::Hcl && !patches.removes_any() => {
                let own = written.value(&Fresh::empty().patched(patches), &self.spot(collection, part));
                self.insert(part.value.start, "merge(");
                self.insert(part.value.end, &format!(", {own})"));
            }
            _ => return refusal("this is not written out here, so it cannot be changed here"),
        }
        Ok(())
    }

    fn put_unless_empty(&mut self, collection: &Part, part: &Part, map: Fresh) {
        if !map.entries().is_empty() {
            self.put(collection, part, map);
        }
    }

    fn patch_entries(&mut self, map: &'a Part, patches: Patches) -> Result<()> {
        let written = self.written;
        let merged = Fresh::Map(Manner::Usual, written.merged(map));
        // A key that is merged in cannot be taken out, so the merge gives way to what it stands for.
        let mut added = Fresh::empty();
        let removes_merged =
            patches.0.iter().any(|(key, patch)| matches!(patch, Patch::Remove) && merged.get(key).is_some());
        if removes_merged && let Some(merge) = map.child(MERGE_KEY) {
            if written.parts.is_shared(merge) {
                return Err(shared(written, merge));
            }
            self.remove(map, merge);
            let inherited = merged.entries().iter().filter(|(key, _)| map.child(key).is_none());
            added = Fresh::Map(Manner::Usual, inherited.cloned().collect());
        }
        let mut of_absent = Patches::default();
        for (key, patch) in patches.0 {
            match (map.child(&key), patch) {
                (None, patch) => of_absent.0.push((key, patch)),
                (Some(own), Patch::Within(_, inner))
                    if self.would_empty(map, own, &inner) && merged.get(&key).is_none() =>
                {
                    if &*key == SPEC {
                        self.put(map, own, Fresh::empty())
                    } else {
                        self.remove(map, own)
                    }
                }
                (Some(own), Patch::Within(_, inner)) => self.patch(map, own, inner)?,
                (Some(own), _) if written.parts.is_shared(own) => return Err(shared(written, own)),
                (Some(own), _) if is_templated(written, own) => {
                    return Err(
                        Error::new("a template gives this value").at(Span::new(written.file, own.value.clone()))
                    );
                }
                (Some(own), Patch::Put(value)) => self.put(map, own, value),
                (Some(own), Patch::Remove) => self.remove(map, own),
            }
        }
        let added = if removes_merged { added.patched(of_absent) } else { overrides(merged, of_absent) };
        // In a block, a plain attribute goes with the others and before any nested block.
        let is_plain = |own: &&Part| own.style().is_none() && written.is_on_one_line(own.value.clone());
        let last_plain = map.children.iter().rfind(is_plain);
        for (key, value) in added.entries() {
            let after = if map.style() == Some(Style::Body) && matches!(value, Fresh::Scalar { .. }) {
                last_plain
            } else {
                None
            };
            self.add(map, Addition { after, key: Some(key.clone()), value: like_siblings(written, map, value) });
        }
        Ok(())
    }

    /// An empty map goes whole, unless it has a comment or its absence would mean something else.
    fn would_empty(&self, map: &Part, part: &Part, patches: &Patches) -> bool {
        let is_removed = |child: &Part| patches.0.iter().any(|(key, _)| Some(&**key) == child.name());
        part.is_map()
            && part.style() != Some(Style::Body)
            && map.children.len() > 1
            && part.name() != Some("spec")
            && patches.0.iter().all(|(_, patch)| matches!(patch, Patch::Remove))
            && !part.children.is_empty()
            && part.children.iter().all(is_removed)
            && !self.written.slice(part.start..part.value.end).contains(['#', '&'])
    }

    /// A map that others merge in becomes the base of a new one, which holds the changes.
    fn cover(&mut self, collection: &Part, map: &Part, patches: Patches) -> Result<()> {
        let written = self.written;
        if patches.removes_any() {
            return Err(shared(written, map));
        }
        let changes = overrides(written.copy(map), patches);
        let entries = |spot: &Spot| -> Vec<String> {
            changes
                .entries()
                .iter()
                .map(|(key, value)| written.entry(Some(key), &like_siblings(written, map, value), spot))
                .collect()
        };
        if map.style() == Some(Style::Flow) {
            let spot = Spot { is_on_one_line: true, ..Spot::new(Style::Flow, String::new()) };
            self.insert(map.tagged, "{ <<: ");
            self.insert(map.value.end, &format!(", {} }}", entries(&spot).join(", ")));
            return Ok(());
        }
        let margin = written.margin(if collection.is_map() { map.value.start } else { map.tagged });
        if collection.is_map() {
            self.replace(map.lead..map.tagged, &format!("\n{margin}<<: "));
        } else {
            self.insert(map.tagged, "<<: ");
        }
        let mut line = written.line_start(map.value.start);
        while line < map.value.end {
            let next = written.next_line(line);
            if !written.slice(line..next).trim().is_empty() {
                self.insert(line, written.step);
            }
            line = next;
        }
        let end = map.value.end + written.slice(map.value.end..line).trim_end_matches(['\n', '\r']).len();
        let spot = Spot::new(Style::Block, margin.clone());
        self.insert(end, &entries(&spot).iter().map(|entry| format!("\n{margin}{entry}")).collect::<String>());
        Ok(())
    }
}

/// Only the entries that the patches change, each whole, since a merge goes one level deep.
fn overrides(base: Fresh, patches: Patches) -> Fresh {
    let keys: Vec<_> = patches.0.iter().map(|(key, _)| key.clone()).collect();
    let inherited: Vec<_> = keys.iter().map(|key| base.get(key).is_some()).collect();
    let patched = base.patched(patches);
    let entry = |(key, is_inherited): (&crate::base::text::Text, bool)| {
        Some((key.clone(), patched.get(key).cloned().or_else(|| is_inherited.then(Fresh::empty))?))
    };
    Fresh::Map(Manner::Usual, keys.iter().zip(inherited).filter_map(entry).collect())
}

fn is_templated(written: &Written, part: &Part) -> bool {
    let text = written.slice(part.value.clone());
    written.dialect != Dialect::Hcl && part.text().is_some() && has_tag(text)
}

/// A new number is quoted if the numbers beside it are, and a new word if the words are.
fn like_siblings(written: &Written, map: &Part, value: &Fresh) -> Fresh {
    let Fresh::Scalar { text, demand: Demand::Any | Demand::String, .. } = value else { return value.clone() };
    let is_alike = |own: &&Part| own.text().is_some_and(|own| is_number_or_flag(own) == is_number_or_flag(text));
    value.clone().like(map.children.iter().rfind(is_alike).map(|own| written.slice(own.value.clone())))
}
