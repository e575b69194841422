//! Byte offsets to lines and UTF-16 columns.

use std::ops::Range;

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

#[derive(Debug, Clone)]
pub struct Lines {
    before_block: Vec<Tally>,
}

impl Tally {
    fn after(mut self, bytes: &[u8], range: Range<usize>) -> Self {
        let mut rest = bytes.get(range.clone()).unwrap_or_default();
        for offset in memchr::memchr2_iter(b'\n', b'\r', rest) {
            let end = range.start + offset + 1;
            if !matches!(bytes.get(end - 1..), Some([b'\r', b'\n', ..])) {
                self = Self { breaks: self.breaks + 1, line_start: end as u32, units: 0 };
                rest = bytes.get(end..range.end).unwrap_or_default();
            }
        }
        for byte in rest {
            self.units += u32::from(byte & 0xc0 != 0x80) + u32::from(*byte >= 0xf0);
        }
        self
    }
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let (mut before_block, mut tally) = (Vec::with_capacity(text.len() / BLOCK + 1), Tally::default());
        for start in (0..=text.len()).step_by(BLOCK) {
            before_block.push(tally);
            tally = tally.after(text.as_bytes(), start..text.len().min(start + BLOCK));
        }
        Self { before_block }
    }

    fn before(&self, text: &str, offset: usize) -> Tally {
        let offset = offset.min(text.len());
        let tally = self.before_block.get(offset / BLOCK).copied().unwrap_or_default();
        tally.after(text.as_bytes(), offset / BLOCK * BLOCK..offset)
    }

    pub fn position(&self, text: &str, offset: usize) -> (u32, u32) {
        let tally = self.before(text, offset);
        (tally.breaks + 1, tally.units + 1)
    }

    pub fn range_at(&self, text: &str, offset: usize) -> Range<usize> {
        let Tally { breaks, line_start, .. } = self.before(text, offset);
        // The line ends in its last block, or a byte earlier if that starts between CR and LF.
        let last_block = self.before_block.partition_point(|tally| tally.breaks <= breaks) - 1;
        let from = (last_block * BLOCK).saturating_sub(1).max(line_start as usize);
        let length = memchr::memchr2(b'\n', b'\r', text.as_bytes().get(from..).unwrap_or_default());
        line_start as usize..length.map_or(text.len(), |length| from + length)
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
        let lines = Lines::new(&text);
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
