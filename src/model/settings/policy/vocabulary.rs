//! The names that a house rule may read, so that a misspelt one is found before any topic is seen.

use super::{RuleSubject, comparisons};
use crate::base::text::{Text, alternatives, glob_matches, nearest, quoted};
use crate::model::Field;
use crate::model::context::AIVEN_KEYS;
use crate::model::target::Target;
use crate::syntax::cel::{EACH_ITEM, Expression, Fault, Read};

pub const TOPIC_FIELDS: [&str; 10] =
    ["name", "partitions", "replicationFactor", "config", "overrides", "labels", "cluster", "file", "owner", "uses"];
const USE_FIELDS: [&str; 9] = ["topic", "match", "user", "kind", "role", "operations", "cluster", "file", "owner"];

pub struct Vocabulary<'a> {
    /// The `extraConfigKeys` setting.
    pub extra_keys: &'a [Text],
}

impl Vocabulary<'_> {
    pub fn compile(&self, source: &Text, subject: RuleSubject) -> Result<Expression, Fault> {
        let variables = match subject {
            RuleSubject::Topic => ["topic", "before"],
            RuleSubject::Use => ["use", "topic"],
        };
        let expression = Expression::compile(source, &variables)?;
        for path in expression.reads.iter().map(|read| &read.path).chain(&expression.inner_paths) {
            let steps: Vec<&str> = path.iter().map(|step| &**step).collect();
            self.check_path(&steps).map_err(|(word, reason)| Fault::at_word(reason, source, word))?;
        }
        for comparison in &expression.comparisons {
            let at_literal = |reason| Fault::at_word(reason, source, &comparison.literal.to_string());
            comparisons::check(comparison).map_err(at_literal)?;
        }
        Ok(expression)
    }

    /// Fails with the step that is wrong, and why.
    fn check_path<'p>(&self, path: &[&'p str]) -> Result<(), (&'p str, String)> {
        match *path {
            [_, EACH_ITEM, ..] => Ok(()),
            ["use", field, ..] | [_, "uses", EACH_ITEM, field, ..] if !USE_FIELDS.contains(&field) => {
                Err((field, unknown_field(field, &USE_FIELDS)))
            }
            ["use", ..] => Ok(()),
            [_, field, ..] if !TOPIC_FIELDS.contains(&field) => Err((field, unknown_field(field, &TOPIC_FIELDS))),
            [_, "config" | "overrides", EACH_ITEM, ..] => Ok(()),
            [_, "config" | "overrides", key] => self.check_key(key).map_err(|reason| (key, reason)),
            [_, map @ ("config" | "overrides"), key, _, ..] => {
                let whole = path.get(2..).unwrap_or_default().join(".");
                Err((key, format!("a key with dots goes in brackets: {map}[{}]", quoted(&whole))))
            }
            _ => Ok(()),
        }
    }

    /// The settings may serve clusters of several targets, so any target's key will do.
    pub fn check_key(&self, key: &str) -> Result<(), String> {
        let known = || Target::ALL.iter().flat_map(|target| target.keys()).map(|own| own.name).chain(AIVEN_KEYS);
        if known().any(|own| own == key) || self.extra_keys.iter().any(|glob| glob_matches(glob, key)) {
            return Ok(());
        }
        Err(match nearest(key, known()) {
            Some(meant) => format!("unknown config key {}; did you mean {}?", quoted(key), quoted(meant)),
            None => format!("unknown config key {}; if your cluster has it, add it to extraConfigKeys", quoted(key)),
        })
    }

    /// Reads the `field` of a rule.
    pub fn field(&self, written: &str) -> Result<Field, String> {
        Ok(match (written, written.split_once('.')) {
            ("name", _) => Field::Name,
            ("partitions", _) => Field::Partitions,
            ("replicationFactor", _) => Field::ReplicationFactor,
            (_, Some(("config", key))) => self.check_key(key).map(|()| Field::ConfigValue(key.into()))?,
            (_, Some(("labels", key))) => Field::Label(key.into()),
            _ => {
                let fields = ["name", "partitions", "replicationFactor", "config.KEY", "labels.KEY"];
                return Err(unknown_field(written, &fields));
            }
        })
    }
}

fn unknown_field(field: &str, known: &[&str]) -> String {
    match nearest(field, known.iter().copied()) {
        Some(meant) => format!("unknown field {}; did you mean {meant}?", quoted(field)),
        None => format!("unknown field {}; expected {}", quoted(field), alternatives(known)),
    }
}

pub fn likeliest_field(reads: &[&Read]) -> Field {
    let field = |read: &&Read| {
        let steps: Vec<&str> = read.path.iter().map(|step| &**step).collect();
        match steps[..] {
            ["topic", "partitions"] => Field::Partitions,
            ["topic", "replicationFactor"] => Field::ReplicationFactor,
            ["topic", "config" | "overrides", key] => Field::ConfigValue(key.into()),
            ["topic", "labels", key] => Field::Label(key.into()),
            ["topic", "name" | "owner" | "cluster" | "file"] => Field::Name,
            _ => Field::Whole,
        }
    };
    Field::likeliest(reads.iter().map(field).collect())
}
