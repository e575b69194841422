//! Byte offsets to lines and UTF-16 columns.

use crate::base::text::Map;
use std::{cell::RefCell, ops::Range};

/// Places are counted from the nearest block, so neither one long line nor many short ones cost more than any file.
const BLOCK: usize = 256;

/// What comes before an offset.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    breaks: u32,
    line_start: u32,
    /// UTF-16 units since the start of the line.
    units: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Lines {
    /// Only as far as has been asked for.
    before_block: RefCell<Vec<Tally>>,
    /// By their starts. One long line may hold every finding.
    long_line_ends: RefCell<Map<usize, usize>>,
}

impl Tally {
    fn after(mut self, bytes: &[u8], range: Range<usize>) -> Self {
        let mut rest = bytes.get(range.clone()).unwrap_or_default();
        let ends_line = |offset: &usize| !matches!(bytes.get(range.start + offset..), Some([b'\r', b'\n', ..]));
        self.breaks += memchr::memchr_iter(b'\n', rest).count() as u32;
        self.breaks += memchr::memchr_iter(b'\r', rest).filter(ends_line).count() as u32;
        if let Some(last) = memchr::memrchr2_iter(b'\n', b'\r', rest).find(ends_line) {
            (self.line_start, self.units) = ((range.start + last + 1) as u32, 0);
            rest = rest.get(last + 1..).unwrap_or_default();
        }
        for byte in rest {
            self.units += u32::from(byte & 0xc0 != 0x80) + u32::from(*byte >= 0xf0);
        }
        self
    }
}

impl Lines {
    fn before_block(&self, text: &str, block: usize) -> Tally {
        let mut known = self.before_block.borrow_mut();
        while known.len() <= block {
            let end = known.len() * BLOCK;
            let next = known.last().map(|last| last.after(text.as_bytes(), end - BLOCK..end));
            known.push(next.unwrap_or_default());
        }
        known.get(block).copied().unwrap_or_default()
    }

    fn before(&self, text: &str, offset: usize) -> Tally {
        let offset = offset.min(text.len());
        self.before_block(text, offset / BLOCK).after(text.as_bytes(), offset / BLOCK * BLOCK..offset)
    }

    pub fn position(&self, text: &str, offset: usize) -> (u32, u32) {
        let tally = self.before(text, offset);
        (tally.breaks + 1, tally.units + 1)
    }

    pub fn range_at(&self, text: &str, offset: usize) -> Range<usize> {
        let start = self.before(text, offset).line_start as usize;
        let mut ends = self.long_line_ends.borrow_mut();
        if let Some(&end) = ends.get(&start) {
            return start..end;
        }
        let rest = text.as_bytes().get(start..).unwrap_or_default();
        let end = start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        if end - start > BLOCK {
            ends.insert(start, end);
        }
        start..end
    }
}

#[test]
fn agrees_with_counting_from_the_top() {
    let mut random = fastrand::Rng::with_seed(6);
    let long = "x".repeat(BLOCK - 2);
    for _ in 0..300 {
        let pieces: Vec<&str> =
            (0..30).map(|_| random.choice(["a", "é", "😀", "\n", "\r\n", "\r", &long]).unwrap()).collect();
        let text = pieces.concat();
        let lines = Lines::default();
        for count in 0..=pieces.len() {
            let (before, after) = text.split_at(pieces[..count].concat().len());
            if before.ends_with('\r') && after.starts_with('\n') {
                continue;
            }
            let own = before.rsplit(['\n', '\r']).next().unwrap();
            let line = before.replace("\r\n", "\n").split(['\n', '\r']).count();
            let end = before.len() + after.find(['\n', '\r']).unwrap_or(after.len());
            assert_eq!(lines.position(&text, before.len()), (line as u32, own.encode_utf16().count() as u32 + 1));
            assert_eq!(lines.range_at(&text, before.len()), before.len() - own.len()..end);
        }
    }
}
