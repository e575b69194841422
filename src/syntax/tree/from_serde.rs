//! Any self-describing value (a JavaScript value, `serde_json`) to a tree without places.

use super::{Entry, Node, Value};
use crate::base::limits;
use crate::base::source::Span;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// The package writes this key between an object's own keys and those that it only inherits.
const INHERITED_FOLLOW: &str = "\0inherited";

const LARGEST_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

impl<'de> de::Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AtDepth(0).deserialize(deserializer)
    }
}

#[derive(Clone, Copy)]
struct AtDepth(usize);

impl AtDepth {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.0 >= limits::NESTING {
            return Err(E::custom(format!("nesting is past the limit of {} levels, or circular", limits::NESTING)));
        }
        Ok(Self(self.0 + 1))
    }
}

impl<'de> DeserializeSeed<'de> for AtDepth {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        Ok(Node::new(deserializer.deserialize_any(self)?, Span::NOWHERE))
    }
}

fn plain<E>(value: &dyn fmt::Display) -> Result<Value, E> {
    Ok(Value::Plain(value.to_string().into()))
}

impl<'de> Visitor<'de> for AtDepth {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text, a number, a boolean, a list or a plain object")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        plain(&value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        plain(&value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        plain(&value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        if value.is_nan() || value.abs() > LARGEST_SAFE_INTEGER {
            return Err(E::custom(format!("{value:e} is not a safe integer; pass a string or a bigint")));
        }
        plain(&value)
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Quoted(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let deeper = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(deeper)? {
            items.push(item);
        }
        Ok(Value::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let deeper = self.deeper()?;
        let (mut entries, mut key_span) = (Vec::new(), Span::NOWHERE);
        while let Some(key) = map.next_key::<String>()? {
            let value = map.next_value_seed(deeper)?;
            if key == INHERITED_FOLLOW {
                key_span = Span::INHERITED;
            } else {
                entries.push(Entry { key: key.into(), key_span, value });
            }
        }
        Ok(Value::Map(entries.into()))
    }
}
