//! Refuses a comparison in a house rule that has one result for every topic, so that the rule could never fire.

use crate::base::text::{alternatives, quoted, units::Unit};
use crate::model::target::{Kind, Target};
use crate::syntax::cel::{Comparison, Datum, EACH_ITEM, spelled};

const USE_MATCHES: [&str; 3] = ["name", "prefix", "pattern"];
const USE_KINDS: [&str; 8] = ["acl", "connector", "worker", "mirror", "registry", "application", "api", "client"];
const USE_ROLES: [&str; 7] = ["produces", "consumes", "both", "stores", "manages", "denied", "unknown"];
const OPERATIONS: [&str; 9] =
    ["all", "read", "write", "create", "delete", "alter", "describe", "describeConfigs", "alterConfigs"];
const CLEANUP_POLICIES: [&str; 4] = ["delete", "compact", "compact,delete", ""];

/// What a path can hold.
#[derive(Clone, Copy)]
enum Domain {
    Number,
    /// A duration or a size, which is never negative.
    Amount,
    Boolean,
    Words(&'static [&'static str]),
    Text,
}

pub fn check(Comparison { path, literal, is_exact }: &Comparison) -> Result<(), String> {
    let steps: Vec<&str> = path.iter().map(|step| &**step).collect();
    let domains = domains(&steps);
    let Some(domain) = domains.first() else { return Ok(()) };
    if domains.iter().any(|own| own.admits(literal, *is_exact)) {
        return Ok(());
    }
    let subject = match path.split_last() {
        Some((last, list)) if &**last == EACH_ITEM => format!("an item of {}", spelled(list)),
        _ => spelled(path).replace(&format!("[{}]", quoted(EACH_ITEM)), EACH_ITEM),
    };
    let written = if let Datum::Text(text) = literal { quoted(text) } else { literal.to_string() };
    Err(format!("{subject} is never {written}: {}", domain.describe(literal)))
}

/// One for each target that has the key. None if anything may be there.
fn domains(path: &[&str]) -> Vec<Domain> {
    let domain = match *path {
        ["use", ref rest @ ..] | [_, "uses", EACH_ITEM, ref rest @ ..] => match *rest {
            ["match"] => Domain::Words(&USE_MATCHES),
            ["kind"] => Domain::Words(&USE_KINDS),
            ["role"] => Domain::Words(&USE_ROLES),
            ["operations", EACH_ITEM] => Domain::Words(&OPERATIONS),
            ["topic" | "user" | "cluster" | "file" | "owner"] => Domain::Text,
            _ => return Vec::new(),
        },
        [_, "partitions" | "replicationFactor"] => Domain::Number,
        [_, "name" | "cluster" | "file" | "owner"] | [_, "labels", _] => Domain::Text,
        [_, "config" | "overrides", name] => {
            let keys =
                Target::ALL.iter().flat_map(|target| target.keys()).filter(|key| key.name == name && key.is_stored());
            return keys.map(|key| Domain::of(name, key.kind)).collect();
        }
        _ => return Vec::new(),
    };
    vec![domain]
}

impl Domain {
    fn of(key: &str, kind: Kind) -> Self {
        match kind {
            Kind::Integer { .. } | Kind::ExactInteger { .. } | Kind::Limit | Kind::Unsigned => {
                if Unit::of(key).is_some() { Self::Amount } else { Self::Number }
            }
            Kind::GzipLevel | Kind::Ratio => Self::Number,
            Kind::Boolean | Kind::ExactBoolean => Self::Boolean,
            Kind::Word(words) | Kind::ExactWord(words) => Self::Words(words),
            Kind::CleanupList | Kind::ExactCleanup => Self::Words(&CLEANUP_POLICIES),
            Kind::ThrottledReplicas
            | Kind::FormatVersion
            | Kind::LeadersPreference { .. }
            | Kind::IcebergMode
            | Kind::Text => Self::Text,
        }
    }

    fn admits(self, literal: &Datum, is_exact: bool) -> bool {
        match (self, literal) {
            (Self::Amount, Datum::Int(number)) => *number >= 0,
            (Self::Words(words), Datum::Text(text)) => !is_exact || words.contains(&&**text),
            (Self::Number | Self::Amount, Datum::Int(_) | Datum::Double(_))
            | (Self::Boolean, Datum::Bool(_))
            | (Self::Text, Datum::Text(_)) => true,
            _ => false,
        }
    }

    fn describe(self, literal: &Datum) -> String {
        match (self, literal) {
            (Self::Amount, Datum::Int(_)) => format!("an unlimited value is the largest integer, {}", i64::MAX),
            (Self::Amount, _) => "it is a number, such as millis(\"3d\") or byteCount(\"1GiB\") gives".into(),
            (Self::Number, _) => "it is a number".into(),
            (Self::Boolean, _) => "it is true or false, without quotes".into(),
            (Self::Text, _) => "it is a string".into(),
            (Self::Words(words), _) => {
                let words: Vec<String> =
                    words.iter().filter(|word| !word.is_empty()).map(|word| quoted(word)).collect();
                format!("it is {}", alternatives(&words.iter().map(String::as_str).collect::<Vec<_>>()))
            }
        }
    }
}
