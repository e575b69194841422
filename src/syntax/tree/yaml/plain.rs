//! What nearly every topic file is in: JSON, or block maps and lists with scalars and flow collections that fit on
//! one line, and anchors; in ASCII and without escapes. It is several times quicker than the full parser. It reports no syntax
//! error: at anything else it gives up, and the full parser starts over.

use super::Parsed;
use super::builder::Builder;
use crate::base::source::{FileId, Span};
use crate::base::text::Map;
use std::ops::Range;

/// YAML wants the colon of an implicit key within 1024 characters.
const LONGEST_KEY: usize = 1_000;

pub fn parse(file: FileId, text: &str) -> Option<Parsed> {
    let (builder, anchors) = (Builder::new(text.len()), Map::default());
    let mut reader = Reader { builder, file, text, at: 0, line_start: 0, indent: None, is_json: false, anchors };
    let is_read = reader.documents().is_some();
    if reader.builder.is_full() {
        // The full parser would only take longer to say the same.
        return Some(Parsed::failing(reader.builder.overflow(reader.here())));
    }
    is_read.then_some(reader.builder.parsed)
}

struct Reader<'a> {
    builder: Builder,
    file: FileId,
    text: &'a str,
    at: usize,
    line_start: usize,
    /// Of the current line; `None` at a `---` or at the end.
    indent: Option<usize>,
    /// The whole text is in brackets, where line breaks are blanks.
    is_json: bool,
    /// Those of this document, each with where it was last set, which is its number for the builder.
    anchors: Map<&'a str, usize>,
}

/// Stands for the byte after the last. It cannot occur in UTF-8.
const END: u8 = 0xff;

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | END)
}

impl<'a> Reader<'a> {
    fn byte(&self, at: usize) -> u8 {
        if let Some(byte) = self.text.as_bytes().get(at) { *byte } else { END }
    }

    fn skip_spaces(&mut self) -> u8 {
        let mut at = self.at;
        while self.byte(at) == b' ' {
            at += 1;
        }
        self.at = at;
        self.byte(at)
    }

    fn skip_in_flow(&mut self) -> u8 {
        while let b'\n' | b'\r' = self.skip_spaces()
            && self.is_json
        {
            self.at += 1;
        }
        self.byte(self.at)
    }

    /// Passes a comment and the line break. Nothing else may be left on the line.
    fn end_line(&mut self) -> Option<()> {
        if self.skip_spaces() == b'#' && (self.at == self.line_start || self.byte(self.at - 1) == b' ') {
            while matches!(self.byte(self.at), b' '..=0xfe) {
                self.at += 1;
            }
        }
        self.at += match (self.byte(self.at), self.byte(self.at + 1)) {
            (b'\n', _) => 1,
            (b'\r', b'\n') => 2,
            (END, _) => 0,
            _ => return None,
        };
        self.line_start = self.at;
        Some(())
    }

    fn skip_to_content(&mut self) -> Option<()> {
        while matches!(self.skip_spaces(), b'#' | b'\n' | b'\r') {
            self.end_line()?;
        }
        let is_marker = self.at == self.line_start
            && self.byte(self.at + 1) == b'-'
            && self.text.get(self.at..)?.starts_with("---");
        self.indent = if is_marker || self.at == self.text.len() { None } else { Some(self.at - self.line_start) };
        Some(())
    }

    fn next_line(&mut self) -> Option<()> {
        self.end_line()?;
        self.skip_to_content()
    }

    fn here(&self) -> Span {
        Span::new(self.file, self.at..self.at)
    }

    /// A value starts at its anchor.
    fn span(&self, anchor: usize, value: Range<usize>) -> Span {
        Span::new(self.file, if anchor == 0 { value } else { anchor..value.end })
    }

    fn is_at_item(&self) -> bool {
        self.byte(self.at) == b'-' && self.byte(self.at + 1) == b' '
    }

    fn documents(&mut self) -> Option<()> {
        self.is_json = matches!(self.byte(0), b'{' | b'[');
        if self.is_json {
            self.value(true, 0)?;
            return (self.skip_in_flow() == END).then_some(());
        }
        self.skip_to_content()?;
        while self.at < self.text.len() {
            if self.indent.is_none() {
                self.at += "---".len();
                self.anchors.clear();
                self.next_line()?;
            }
            if let Some(indent) = self.indent {
                self.block(indent, 0)?;
                self.indent.is_none().then_some(())?;
            }
        }
        Some(())
    }

    fn block(&mut self, indent: usize, anchor: usize) -> Option<()> {
        let is_map = !self.is_at_item();
        self.builder.begin(is_map, anchor, self.here()).ok()?;
        loop {
            if is_map {
                self.entry(indent)?
            } else {
                self.item()?
            }
            match self.indent {
                Some(next) if next > indent => return None,
                Some(next) if next == indent && (is_map || self.is_at_item()) => {}
                _ => break,
            }
        }
        self.builder.end(None);
        Some(())
    }

    fn entry(&mut self, indent: usize) -> Option<()> {
        self.key(false)?;
        let anchor = self.anchor()?;
        if !matches!(self.skip_spaces(), b'#' | b'\n' | b'\r' | END) {
            self.value(false, anchor)?;
            return self.next_line();
        }
        self.next_line()?;
        match self.indent {
            // A list may stand at the indentation of its key.
            Some(next) if next > indent || (next == indent && self.is_at_item()) => self.block(next, anchor)?,
            _ => self.builder.omitted(anchor, self.here()),
        }
        Some(())
    }

    fn item(&mut self) -> Option<()> {
        self.at += "- ".len();
        let anchor = self.anchor()?;
        // An anchor before a key is that key's.
        let is_value = anchor != 0 || matches!(self.skip_spaces(), b'[' | b'{' | b'*');
        if !is_value && self.byte(self.scalar_at(false)?.end) == b':' {
            return self.block(self.at - self.line_start, 0);
        }
        self.value(false, anchor)?;
        self.next_line()
    }

    /// Passes the anchor of the next value, and answers with its number. It is 0 if there is none.
    fn anchor(&mut self) -> Option<usize> {
        if self.skip_spaces() != b'&' {
            return Some(0);
        }
        let (number, name) = (self.at, self.name(false)?);
        self.anchors.insert(name, number);
        self.skip_spaces();
        Some(number)
    }

    fn alias(&mut self, in_flow: bool) -> Option<()> {
        let (start, name) = (self.at, self.name(in_flow)?);
        self.builder.alias(*self.anchors.get(name)?, Span::new(self.file, start..self.at)).ok()
    }

    /// The word after a `&` or a `*`.
    fn name(&mut self, in_flow: bool) -> Option<&'a str> {
        let rest = self.text.get(self.at + 1..)?;
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
        let name = rest.get(..rest.len() - after.len())?;
        self.at += 1 + name.len();
        let ends = is_blank(self.byte(self.at)) || (in_flow && matches!(self.byte(self.at), b',' | b']' | b'}'));
        (ends && !name.is_empty()).then_some(name)
    }

    fn key(&mut self, in_flow: bool) -> Option<()> {
        let start = self.at;
        self.scalar(in_flow, 0)?;
        self.at += 1;
        let is_apart = is_blank(self.byte(self.at)) || (in_flow && self.byte(start) == b'"');
        (self.byte(self.at - 1) == b':' && is_apart && self.at - start < LONGEST_KEY).then_some(())
    }

    fn value(&mut self, in_flow: bool, anchor: usize) -> Option<()> {
        let (is_map, closing) = match self.byte(self.at) {
            b'{' => (true, b'}'),
            b'[' => (false, b']'),
            b'*' if anchor == 0 => return self.alias(in_flow),
            _ => return self.scalar(in_flow, anchor),
        };
        self.builder.begin(is_map, anchor, self.span(anchor, self.at..self.at)).ok()?;
        self.at += 1;
        let mut is_last = self.skip_in_flow() == closing;
        while !is_last && !self.builder.is_full() {
            if is_map {
                self.key(true)?;
                self.skip_spaces();
            }
            self.value(true, 0)?;
            is_last = self.skip_in_flow() != b',';
            self.at += usize::from(!is_last);
            self.skip_in_flow();
        }
        (self.byte(self.at) == closing && !self.builder.is_full()).then(|| self.builder.end(Some(self.here())))?;
        self.at += 1;
        Some(())
    }

    fn scalar(&mut self, in_flow: bool, anchor: usize) -> Option<()> {
        let Range { start, end } = self.scalar_at(in_flow)?;
        let quotes = usize::from(matches!(self.byte(start), b'"' | b'\''));
        self.builder.scalar(
            self.text.get(start + quotes..end - quotes)?,
            quotes == 1,
            anchor,
            self.span(anchor, start..end),
        );
        self.at = end;
        if self.builder.is_full() { None } else { Some(()) }
    }

    /// The scalar that starts here, with its quotes. A doubled quote ends it early, which no caller accepts.
    fn scalar_at(&self, in_flow: bool) -> Option<Range<usize>> {
        let (start, mut at) = (self.at, self.at + 1);
        match self.byte(start) {
            quote @ (b'"' | b'\'') => loop {
                match self.byte(at) {
                    byte if byte == quote => return Some(start..at + 1),
                    b'\\' if quote == b'"' => return None,
                    b' '..=b'~' => at += 1,
                    _ => return None,
                }
            },
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'/' => {}
            b'-' if self.byte(at).is_ascii_digit() => {}
            b'<' if self.byte(at) == b'<' => {}
            _ => return None,
        }
        let mut end = at;
        loop {
            let byte = self.byte(at);
            at += 1;
            match byte {
                b'a'..=b'z' | b'-'..=b'9' => {}
                b' ' if self.byte(at) == b'#' => break,
                b' ' => continue,
                b':' if is_blank(self.byte(at)) || (in_flow && !self.byte(at).is_ascii_alphanumeric()) => break,
                b',' | b'[' | b']' | b'{' | b'}' if in_flow => break,
                b'!'..=b'~' => {}
                _ => break,
            }
            end = at;
        }
        Some(start..end)
    }
}

#[test]
fn gives_what_the_full_parser_gives_or_gives_up() {
    let keys = ["a", "b", "'c'", "\"d e\"", "f.g", "null", "-1", "<<"];
    let values = [
        "x",
        "1",
        "x y",
        "x:y",
        "x #c",
        "x#c",
        "''",
        "\"a'b\"",
        "'a''b'",
        "[]",
        "{}",
        "[a, 'b' ]",
        "{a: 1, b: [c]}",
        "{ a: b c }",
        "[a,]",
        "{a}",
        "[a: b]",
        "~",
        "a: b",
        "&x y",
        "&x",
        "&x 'a b' #c",
        "&x \"a\"",
        "&x ~",
        "&x null",
        "&x {a: 1}",
        "&y [*x]",
        "&x *x",
        "&x a: b",
        "*x",
        "*x #c",
        "*y",
        "{<<: *x, b: *x}",
        "|",
        "é",
        "x ",
        "",
        " # é",
        "[a:b]",
        "- x",
        "{a: }",
        "[a] #c",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    let mut taken = 0;
    for _ in 0..60_000 {
        let line_break = if random.bool() { "\n" } else { "\r\n" };
        let mut indent = 0_usize;
        let mut line = || {
            let (key, value) = (keys[random.usize(..keys.len())], values[random.usize(..values.len())]);
            let (content, deeper) = match random.usize(..12) {
                0 => ("---".into(), 0),
                1 => ("# c".into(), 0),
                2 | 3 => (format!("{key}:{}", ["", " &x"][random.usize(..2)]), random.usize(..3)),
                4 | 5 => (format!("- {key}: {value}"), 2),
                6 => (format!("- {value}"), 0),
                _ => (format!("{key}: {value}"), 0),
            };
            let line = format!("{}{content}", " ".repeat(indent));
            indent = (indent + deeper).saturating_sub(if random.usize(..5) == 0 { 2 } else { 0 });
            line
        };
        let text = [line(), line(), line(), line()][..random.usize(1..5)].join(line_break)
            + ["", line_break][random.usize(..2)];
        let agrees = super::shortcut_agrees(&text);
        assert_ne!(agrees, Some(false), "{text:?}");
        taken += usize::from(agrees.is_some());
    }
    assert!(taken > 5_000, "only {taken} texts took the shortcut");
}

#[test]
fn reads_json_as_the_full_parser_does() {
    fn value(random: &mut fastrand::Rng, depth: usize) -> String {
        let blank = random.choice(["", "", " ", "\n", "\r\n  ", "\n\n "]).unwrap();
        let (colon, is_map) = (random.choice([":", ": "]).unwrap(), random.bool());
        if depth < 3 && (depth == 0 || random.bool()) {
            let key = |index| if is_map { format!("\"k{}\"{colon}", index % 2) } else { String::new() };
            let items: Vec<String> =
                (0..random.usize(..4)).map(|index| key(index) + &value(random, depth + 1)).collect();
            let (open, close) = if is_map { ('{', '}') } else { ('[', ']') };
            return format!("{open}{blank}{}{blank}{close}", items.join(&format!(",{blank}")));
        }
        random.choice(["1", "-2.5e3", "null", "true", "\"\"", "\"a: [b], #c\""]).unwrap().into()
    }
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3_000 {
        let text = value(&mut random, 0) + "\n";
        assert_eq!(super::shortcut_agrees(&text), Some(true), "{text:?}");
    }
}
