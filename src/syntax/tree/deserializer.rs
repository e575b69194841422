//! Trees to typed values. Settings, arguments and saved state all come this way, so each gets the same
//! located errors and suggestions, and serde's code is compiled once.

use super::scalar::{Dialect, Scalar, resolve};
use super::{Entry, Node, Value};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::{Text, alternatives, nearest, quoted};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor, value::StrDeserializer};
use serde::{Deserialize, Serialize};
use std::fmt;

impl Node {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(self).map_err(|failure| failure.into_error(self))
    }

    fn mismatch<T>(&self, expected: &str) -> Parsing<T> {
        Err(Failure::mismatch(expected, self))
    }

    fn scalar(&self) -> Scalar {
        if let Value::Plain(text) = &self.value { resolve(text, Dialect::Yaml12) } else { Scalar::Text }
    }
}

/// Text, a number or a boolean, kept as it was written so that a 64-bit value keeps every digit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AnyScalar(pub Text);

const ANY_SCALAR: &str = "AnyScalar";

impl<'de> Deserialize<'de> for AnyScalar {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        struct Written;
        impl<'de> Visitor<'de> for Written {
            type Value = AnyScalar;
            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a scalar")
            }
            fn visit_str<E>(self, text: &str) -> std::result::Result<AnyScalar, E> {
                Ok(AnyScalar(text.into()))
            }
            // Only the tree's own deserializer knows the name. Any other is read into a tree first.
            fn visit_newtype_struct<D: de::Deserializer<'de>>(
                self,
                inner: D,
            ) -> std::result::Result<AnyScalar, D::Error> {
                Node::deserialize(inner)?.parse().map_err(de::Error::custom)
            }
        }
        deserializer.deserialize_newtype_struct(ANY_SCALAR, Written)
    }
}

#[cfg(test)]
impl schemars::JsonSchema for AnyScalar {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Scalar".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["string", "number", "boolean"] })
    }
}

/// An error on its way up, gathering the keys that lead to it.
#[derive(Debug)]
pub struct Failure(Box<Trail>);

#[derive(Debug)]
struct Trail {
    message: String,
    path: String,
    span: Option<Span>,
}

type Parsing<T> = std::result::Result<T, Failure>;

impl Failure {
    fn new(message: String) -> Self {
        Self(Box::new(Trail { message, path: String::new(), span: None }))
    }

    fn mismatch(expected: &str, found: &Node) -> Self {
        Self::new(format!("expected {expected}, found {}", found.describe()))
    }

    fn at(mut self, span: Span) -> Self {
        self.0.span = self.0.span.or(span.known());
        self
    }

    fn under_key(mut self, entry: &Entry) -> Self {
        self.0.path = format!(".{}{}", entry.key, self.0.path);
        self.at(entry.value.span)
    }

    fn under_index(mut self, index: usize, item: &Node) -> Self {
        self.0.path = format!("[{index}]{}", self.0.path);
        self.at(item.span)
    }

    fn into_error(self, root: &Node) -> Error {
        let Trail { message, path, span } = *self.0;
        let error = Error::new(message).at(span.unwrap_or(root.span));
        if path.is_empty() { error } else { error.within(path.strip_prefix('.').unwrap_or(&path)) }
    }

    fn unknown(what: &str, word: &str, known: &[&str]) -> Self {
        let advice = match nearest(word, known.iter().copied()) {
            Some(nearest) => format!("did you mean \"{nearest}\"?"),
            None if known.is_empty() => "none is expected".into(),
            None => format!("expected {}", alternatives(known)),
        };
        de::Error::custom(format!("unknown {what} {}; {advice}", quoted(word)))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Failure {}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("key", field, expected)
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("value", variant, expected)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format!("\"{field}\" is missing"))
    }

    fn invalid_value(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        match found {
            de::Unexpected::Signed(number) => Self::custom(format!("{number} is out of range")),
            _ => Self::custom(format!("expected {expected}")),
        }
    }
}

macro_rules! delegate {
    ($($method:ident)* => $target:ident) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &Node {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        match (&self.value, self.scalar()) {
            (Value::Null, _) => visitor.visit_unit(),
            (Value::List(_), _) => self.deserialize_seq(visitor),
            (Value::Map(_), _) => self.deserialize_map(visitor),
            (_, Scalar::Bool(flag)) => visitor.visit_bool(flag),
            (_, Scalar::Integer(_)) => self.deserialize_i64(visitor),
            (_, Scalar::Float(number)) => visitor.visit_f64(number),
            (_, Scalar::Text) => self.deserialize_str(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        if let Scalar::Bool(flag) = self.scalar() { visitor.visit_bool(flag) } else { self.mismatch("true or false") }
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        match self.scalar() {
            Scalar::Integer(number) => match i64::try_from(number) {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => self.mismatch("a number that fits 64 bits"),
            },
            _ => self.mismatch("a whole number"),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        match self.scalar() {
            Scalar::Integer(number) => visitor.visit_f64(number as f64),
            Scalar::Float(number) if number.is_finite() => visitor.visit_f64(number),
            _ => self.mismatch("a number"),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        match self.text() {
            Some(text) if self.scalar() == Scalar::Text => visitor.visit_str(text),
            _ => self.mismatch("a string"),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        if matches!(self.value, Value::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Parsing<V::Value> {
        match self.text() {
            _ if name != ANY_SCALAR => visitor.visit_newtype_struct(self),
            Some(text) => visitor.visit_str(text),
            None => self.mismatch("a string, a number or a boolean"),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        let Value::List(items) = &self.value else { return self.mismatch("a list") };
        visitor.visit_seq(Items(items.iter().enumerate()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Parsing<V::Value> {
        if self.items().len() != length {
            return self.mismatch(&format!("a list of {length}"));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        let Value::Map(entries) = &self.value else { return self.mismatch("a map") };
        visitor.visit_map(Entries { rest: entries.iter(), current: None, fields: &[] })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Parsing<V::Value> {
        let Value::Map(entries) = &self.value else { return self.mismatch("a map") };
        visitor.visit_map(Entries { rest: entries.iter(), current: None, fields })
    }

    /// Only enums of plain words are supported.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Parsing<V::Value> {
        match self.text() {
            Some(text) => visitor.visit_enum(StrDeserializer::new(text)),
            None => self.mismatch(&alternatives(words)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Parsing<V::Value> {
        visitor.visit_unit()
    }

    delegate!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        => deserialize_i64);
    delegate!(deserialize_f32 => deserialize_f64);
    delegate!(deserialize_string deserialize_char deserialize_identifier => deserialize_str);
    serde::forward_to_deserialize_any!(bytes byte_buf unit unit_struct tuple_struct);
}

struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Node>>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Parsing<Option<T::Value>> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(item).map(Some).map_err(|failure| failure.under_index(index, item))
    }
}

struct Entries<'a> {
    rest: std::slice::Iter<'a, Entry>,
    current: Option<&'a Entry>,
    /// Of a struct. One that is null or undefined counts as left out.
    fields: &'static [&'static str],
}

impl<'a> Entries<'a> {
    fn advance(&mut self) -> Option<&'a Entry> {
        let fields = self.fields;
        let is_left_out = |entry: &Entry| matches!(entry.value.value, Value::Null) && fields.contains(&&*entry.key);
        // A caller's class may have members that are not meant for us.
        let is_foreign =
            |entry: &Entry| entry.key_span == Span::INHERITED && !fields.is_empty() && !fields.contains(&&*entry.key);
        self.current = self.rest.find(|entry| !is_left_out(entry) && !is_foreign(entry));
        self.current
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Parsing<Option<K::Value>> {
        let Some(entry) = self.advance() else { return Ok(None) };
        let key = seed.deserialize(StrDeserializer::<Failure>::new(&entry.key));
        key.map(Some).map_err(|failure| failure.at(entry.key_span))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Parsing<V::Value> {
        let entry =
            self.current.ok_or_else(|| <Failure as de::Error>::custom("a value was asked for before its key"))?;
        seed.deserialize(&entry.value).map_err(|failure| failure.under_key(entry))
    }
}
