//! The one JSON writer.

use crate::error::{Error, Result};
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use std::io::{self, Write};

pub fn to_text(value: &impl Serialize) -> Result<String> {
    let mut serializer = Serializer::with_formatter(Vec::new(), Compact);
    let outcome = value.serialize(&mut serializer);
    finish(outcome, serializer.into_inner())
}

fn finish(outcome: serde_json::Result<()>, bytes: Vec<u8>) -> Result<String> {
    let text = outcome.ok().and_then(|()| String::from_utf8(bytes).ok());
    text.ok_or_else(|| Error::new("the result cannot be written as JSON"))
}

/// Writes floats as the rest of the engine does. serde_json's own way brings 12 kB of tables.
struct Compact;

impl Formatter for Compact {
    fn write_f64<W: ?Sized + Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        writer.write_all(value.to_string().as_bytes())
    }
}
