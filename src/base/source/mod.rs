//! The text of files, and places in it. Offsets are bytes here and become lines and columns once, at the edge.

mod decode;
mod lines;
pub mod path;

pub use decode::{decode, encode_like};

use crate::base::text::Text;
use lines::Lines;
use serde::{Deserialize, Serialize};
use std::{ops::Range, rc::Rc};

/// The index of a file in its `Sources`.
pub type FileId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Default for Span {
    fn default() -> Self {
        Self::NOWHERE
    }
}

impl Span {
    /// The place of a value that came from a program and not from a file.
    pub const NOWHERE: Self = Self { file: FileId::MAX, start: 0, end: 0 };
    /// That of a key which a program's object only inherits, such as a getter of its class.
    pub const INHERITED: Self = Self { start: 1, end: 1, ..Self::NOWHERE };

    pub fn new(file: FileId, range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { file, start: narrow(range.start), end: narrow(range.end) }
    }

    pub fn known(self) -> Option<Self> {
        (self.file != Self::NOWHERE.file).then_some(self)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The part of this span at `range` from its start.
    pub fn part(self, range: Range<usize>) -> Self {
        Self::new(self.file, self.start as usize + range.start..self.start as usize + range.end)
    }
}

/// Lines and columns count from 1, columns in UTF-16 units; the end is exclusive.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Location {
    pub file: Rc<str>,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    #[serde(skip)]
    pub(crate) span: Span,
}

#[derive(Debug, Clone)]
pub struct Source {
    /// As the user knows it; it is what findings show.
    pub path: Text,
    /// Relative to the settings file, for `clusters[].paths` and baselines.
    pub project_path: Text,
    pub text: String,
    /// Found by walking a folder rather than named by the user.
    pub discovered: bool,
    lines: Lines,
    hash: std::cell::OnceCell<u32>,
}

impl Source {
    /// Tells this text from another version of it.
    pub fn hash(&self) -> u32 {
        use std::hash::BuildHasher;
        *self.hash.get_or_init(|| rustc_hash::FxBuildHasher.hash_one(&self.text) as u32)
    }

    pub fn new(path: &str, text: String) -> Self {
        let project_path = path::normalize(path).into();
        Self {
            path: path.into(),
            project_path,
            text,
            discovered: false,
            lines: Lines::default(),
            hash: Default::default(),
        }
    }

    /// The offsets of places that are given by line and column. `None` for one that is not in the text.
    pub fn offsets(&self) -> impl Fn(u32, u32) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|at| !matches!(bytes.get(*at..), Some([b'\r', b'\n', ..])));
        let starts: Vec<usize> = [0].into_iter().chain(breaks.map(|at| at + 1)).collect();
        move |line, column| {
            let start = *starts.get(line.checked_sub(1)? as usize)?;
            let end = starts.get(line as usize).map_or(self.text.len(), |next| next - 1);
            let (mut units, mut offset) = (1, start);
            for c in self.text.get(start..end)?.chars() {
                if units >= column {
                    break;
                }
                (units, offset) = (units + c.len_utf16() as u32, offset + c.len_utf8());
            }
            (units == column).then_some(offset)
        }
    }

    pub fn locate(&self, span: Span) -> Location {
        // A template's tags are masked byte by byte, so a parser may point inside a character.
        let whole = self.text.floor_char_boundary(span.start as usize)..self.text.ceil_char_boundary(span.end as usize);
        let span = Span::new(span.file, whole);
        let (line, column) = self.lines.position(&self.text, span.start as usize);
        let (end_line, end_column) = self.lines.position(&self.text, span.end as usize);
        Location { file: self.path.clone(), line, column, end_line, end_column, span }
    }

    /// The bytes of the line that holds `offset`, without its line break.
    pub fn line_at(&self, offset: usize) -> Range<usize> {
        self.lines.range_at(&self.text, offset)
    }
}

/// A file keeps its id while others come and go, so some ids have no file.
#[derive(Debug, Clone, Default)]
pub struct Sources(Vec<Option<Rc<Source>>>);

impl FromIterator<Option<Rc<Source>>> for Sources {
    fn from_iter<I: IntoIterator<Item = Option<Rc<Source>>>>(by_id: I) -> Self {
        Self(by_id.into_iter().collect())
    }
}

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(Some(Rc::new(source)));
        (self.0.len() - 1) as FileId
    }

    /// Fills the place of a file that was left out.
    pub fn restore(&mut self, file: FileId, source: Rc<Source>) {
        if let Some(slot) = self.0.get_mut(file as usize) {
            *slot = Some(source);
        }
    }

    pub fn get(&self, file: FileId) -> Option<&Source> {
        self.0.get(file as usize)?.as_deref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        (0..).zip(&self.0).filter_map(|(file, source)| Some((file, source.as_deref()?)))
    }

    pub fn text(&self, span: Span) -> Option<&str> {
        self.get(span.file)?.text.get(span.range())
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        Some(self.get(span.file)?.locate(span))
    }
}
