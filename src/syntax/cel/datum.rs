//! The values that an expression is given.

use crate::base::text::Text;
use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum Datum {
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    Text(Text),
    List(Vec<Datum>),
    Map(Vec<(Text, Datum)>),
    /// A map that may have more entries than these.
    PartialMap(Vec<(Text, Datum)>),
    /// Only a template or a variable could tell what it is, or whether it is there.
    Hidden,
}

/// Why a path leads to no value. Each holds the number of steps that could be taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Missing {
    NoSuchKey(usize),
    NotAMap(usize),
    Null(usize),
}

pub type Lookup = Result<Datum, Missing>;

impl Datum {
    pub fn record<const N: usize>(fields: [(&str, Self); N]) -> Self {
        Self::Map(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn map(entries: Vec<(Text, Self)>, is_partial: bool) -> Self {
        if is_partial { Self::PartialMap(entries) } else { Self::Map(entries) }
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn text_or_null(text: Option<&Text>) -> Self {
        text.cloned().map_or(Self::Null, Self::Text)
    }

    /// Follows the rest of a path, of which `taken` steps led to this value.
    pub fn at(&self, path: &[Text], taken: usize) -> Lookup {
        let Some(step) = path.get(taken) else { return Ok(self.clone()) };
        match self {
            Self::Map(entries) | Self::PartialMap(entries) => match entries.iter().find(|(key, _)| key == step) {
                Some((_, value)) => value.at(path, taken + 1),
                None if matches!(self, Self::PartialMap(_)) => Ok(Self::Hidden),
                None => Err(Missing::NoSuchKey(taken)),
            },
            Self::Hidden => Ok(Self::Hidden),
            Self::Null => Err(Missing::Null(taken)),
            _ => Err(Missing::NotAMap(taken)),
        }
    }

    pub(super) fn is_known_in_full(&self) -> bool {
        match self {
            Self::Hidden | Self::PartialMap(_) => false,
            Self::List(items) => items.iter().all(Self::is_known_in_full),
            Self::Map(entries) => entries.iter().all(|(_, value)| value.is_known_in_full()),
            _ => true,
        }
    }
}

/// Baselines hold this text.
impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => write!(out, "null"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Double(number) => write!(out, "{number}"),
            Self::Text(text) => write!(out, "{text}"),
            Self::List(items) => write!(out, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(" ")),
            Self::Map(entries) | Self::PartialMap(entries) => {
                let entries: Vec<String> = entries.iter().map(|(key, value)| format!("{key}={value}")).collect();
                write!(out, "{{{}}}", entries.join(" "))
            }
            Self::Hidden => write!(out, "?"),
        }
    }
}
