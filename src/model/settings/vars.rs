//! The `vars` setting: values that a pipeline puts into the files when it deploys them.

use crate::base::error::{Error, Result};
use crate::base::text::{Map, Text};
use crate::syntax::tree::{Node, Value};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Vars(Map<Text, Var>);

/// Two are equal wherever they were written.
#[derive(Debug, Clone)]
pub struct Var(pub Node);

impl Vars {
    /// Those of the settings, or of an entry of `clusters`. A name without a value is not set.
    pub fn of(settings: &Node) -> Result<Self> {
        let Some(vars) = settings.get("vars") else { return Ok(Self::default()) };
        if !vars.is_map() {
            let message = format!("vars: expected a map of names to values, found {}", vars.describe());
            return Err(Error::new(message).at(vars.span));
        }
        let set = vars.entries().iter().filter(|entry| !matches!(entry.value.value, Value::Null));
        Ok(set.map(|entry| (entry.key.clone(), Var(entry.value.clone()))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&Var> {
        self.0.get(name)
    }

    /// A scalar as it was written. `a.b` may also be the `b` of a map `a`.
    pub fn text(&self, name: &str) -> Option<&Text> {
        let nested = || {
            let (first, rest) = name.split_once('.')?;
            rest.split('.').try_fold(&self.get(first)?.0, Node::get)
        };
        self.get(name).map(|var| &var.0).or_else(nested)?.text()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Var)> {
        self.0.iter()
    }

    /// These, and those of `base` that have other names.
    pub fn over(&self, base: &Self) -> Self {
        base.0.clone().into_iter().chain(self.0.clone()).collect()
    }
}

impl FromIterator<(Text, Var)> for Vars {
    fn from_iter<I: IntoIterator<Item = (Text, Var)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Self) -> bool {
        are_alike(&self.0, &other.0)
    }
}

fn are_alike(left: &Node, right: &Node) -> bool {
    match (&left.value, &right.value) {
        (Value::Null, Value::Null) => true,
        (Value::Plain(left), Value::Plain(right)) | (Value::Quoted(left), Value::Quoted(right)) => left == right,
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| are_alike(left, right))
        }
        (Value::Map(left), Value::Map(right)) => {
            let mut pairs = left.iter().zip(right.iter());
            left.len() == right.len()
                && pairs.all(|(own, other)| own.key == other.key && are_alike(&own.value, &other.value))
        }
        _ => false,
    }
}
