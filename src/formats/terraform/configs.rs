//! From each provider's spelling of a topic's config to Kafka's.

use super::resources::single;
use crate::base::error::{Error, Result};
use crate::base::text::{alternatives, escaped};
use crate::formats::edit::fresh::Demand;
use crate::formats::edit::layout::Setting;
use crate::formats::{nodes, problems};
use crate::model::finding::Finding;
use crate::model::target::Target;
use crate::syntax::tree::{Entry, Node};

const HOUR: i128 = 3_600_000;

/// An attribute that takes only the provider's own words, each with Kafka's. An empty one sets nothing.
type Words = (&'static str, &'static [(&'static str, &'static str)]);

pub enum Spelling {
    Kafka,
    /// A JSON object in a string.
    Json,
    /// A block whose keys have underscores for dots, and in which an empty string is not set.
    Underscores(&'static [Words]),
    /// The same, with only `AIVEN_ATTRIBUTES`.
    Aiven,
    /// Three attributes of the resource itself.
    Ovh,
}

/// As of August 2026. Earlier versions have `inkless_enable`.
#[rustfmt::skip]
const AIVEN_ATTRIBUTES: [&str; 31] = [
    "cleanup_policy", "compression_type", "delete_retention_ms", "diskless_enable", "file_delete_delay_ms",
    "flush_messages", "flush_ms", "index_interval_bytes", "inkless_enable", "local_retention_bytes", "local_retention_ms",
    "max_compaction_lag_ms", "max_message_bytes", "message_downconversion_enable", "message_format_version",
    "message_timestamp_after_max_ms", "message_timestamp_before_max_ms", "message_timestamp_difference_max_ms",
    "message_timestamp_type", "min_cleanable_dirty_ratio", "min_compaction_lag_ms", "min_insync_replicas", "preallocate",
    "remote_storage_enable", "retention_bytes", "retention_ms", "segment_bytes", "segment_index_bytes",
    "segment_jitter_ms", "segment_ms", "unclean_leader_election_enable",
];

pub const DIGITALOCEAN_WORDS: &[Words] = &[
    ("cleanup_policy", &[("delete", "delete"), ("compact", "compact"), ("compact_delete", "compact,delete")]),
    ("message_timestamp_type", &[("create_time", "CreateTime"), ("log_append_time", "LogAppendTime")]),
];

pub const YANDEX_WORDS: &[Words] = &[
    (
        "cleanup_policy",
        &[
            ("CLEANUP_POLICY_DELETE", "delete"),
            ("CLEANUP_POLICY_COMPACT", "compact"),
            ("CLEANUP_POLICY_COMPACT_AND_DELETE", "compact,delete"),
            ("CLEANUP_POLICY_UNSPECIFIED", ""),
        ],
    ),
    (
        "compression_type",
        &[
            ("COMPRESSION_TYPE_UNCOMPRESSED", "uncompressed"),
            ("COMPRESSION_TYPE_ZSTD", "zstd"),
            ("COMPRESSION_TYPE_LZ4", "lz4"),
            ("COMPRESSION_TYPE_SNAPPY", "snappy"),
            ("COMPRESSION_TYPE_GZIP", "gzip"),
            ("COMPRESSION_TYPE_PRODUCER", "producer"),
            ("COMPRESSION_TYPE_UNSPECIFIED", ""),
        ],
    ),
    (
        "message_timestamp_type",
        &[
            ("MESSAGE_TIMESTAMP_TYPE_CREATE_TIME", "CreateTime"),
            ("MESSAGE_TIMESTAMP_TYPE_LOG_APPEND_TIME", "LogAppendTime"),
            ("MESSAGE_TIMESTAMP_TYPE_UNSPECIFIED", ""),
        ],
    ),
];

impl Spelling {
    /// The other way: from Kafka's key and value to the provider's.
    pub fn spell(&self, key: &str, value: Option<&str>, is_written: bool) -> Result<Setting> {
        let word = key.replace('.', "_");
        match (self, key) {
            (Self::Kafka | Self::Json, _) => Ok(Setting::new(key, value, Demand::Any)),
            (Self::Underscores(words), _) => {
                let words = words.iter().find(|(own, _)| *own == word).map_or(&[][..], |(_, words)| words);
                let own = words.iter().find(|(_, kafkas)| Some(*kafkas) == value).map(|(own, _)| *own);
                Ok(Setting::new(&word, own.or(value), Demand::Any))
            }
            (Self::Aiven, _) if is_written || AIVEN_ATTRIBUTES.contains(&&*word) => {
                Ok(Setting::new(&word, value, Demand::Any))
            }
            (Self::Aiven, _) => Err(Error::new(format!("Aiven's provider has no attribute for {}", escaped(key)))),
            (Self::Ovh, "retention.ms") => Setting::counting("retention_hours", value, HOUR as i64, "hours"),
            (Self::Ovh, "retention.bytes" | "min.insync.replicas") => Ok(Setting::new(&word, value, Demand::Number)),
            (Self::Ovh, _) => Err(Error::new(format!("OVH's provider has no attribute for {}", escaped(key)))),
        }
    }

    /// `key` is the attribute or block that holds the config.
    pub fn config(&self, values: &Node, key: &str, findings: &mut Vec<Finding>) -> Option<Node> {
        let written = single(values, key);
        match self {
            Self::Ovh => Some(ovh(values)),
            Self::Json => {
                written.map(|own| own.text().and_then(|text| nodes::json_object(text, own.span)).unwrap_or(own.clone()))
            }
            Self::Underscores(words) if written?.is_map() => {
                let entries = written?.entries().iter().filter_map(|entry| dotted(entry, words, findings));
                Some(nodes::map(entries.collect(), written?.span))
            }
            Self::Aiven => {
                findings.extend(written?.entries().iter().filter_map(unknown_to_aiven));
                Self::Underscores(&[]).config(values, key, findings)
            }
            Self::Kafka | Self::Underscores(_) => written.cloned(),
        }
    }
}

/// A key that no target has is the broker's to refuse, with better advice. A later provider may have it, so it only warns.
fn unknown_to_aiven(entry: &Entry) -> Option<Finding> {
    let key = entry.key.replace('_', ".");
    (!AIVEN_ATTRIBUTES.contains(&&*entry.key) && Target::ALL.iter().any(|target| target.key(&key).is_some())).then(
        || {
            let message =
                format!("Aiven's provider has no attribute {}, so Terraform would refuse it", escaped(&entry.key));
            problems::INVALID_FIELD.finding(message).at(entry.key_span).at_most_warning()
        },
    )
}

fn dotted(entry: &Entry, words: &[Words], findings: &mut Vec<Finding>) -> Option<Entry> {
    let mut value = entry.value.clone();
    if let Some((key, words)) = words.iter().find(|(key, _)| **key == *entry.key)
        && let Some(text) = entry.value.text().filter(|text| !text.is_empty())
    {
        let Some((_, word)) = words.iter().find(|(own, _)| **own == **text) else {
            let known: Vec<&str> = words.iter().map(|(own, _)| *own).collect();
            findings.push(problems::wrong_type(key, &alternatives(&known), &value));
            return None;
        };
        value = nodes::string(word, value.span);
    }
    let is_set = value.text().is_none_or(|text| !text.is_empty());
    is_set.then(|| nodes::entry(&entry.key.replace('_', "."), entry.key_span, value))
}

fn ovh(values: &Node) -> Node {
    let setting = |entry: &Entry| {
        let (key, value) = match &*entry.key {
            "min_insync_replicas" => ("min.insync.replicas", None),
            "retention_bytes" => ("retention.bytes", None),
            "retention_hours" => ("retention.ms", nodes::milliseconds(&entry.value, HOUR)),
            _ => return None,
        };
        Some(nodes::entry(key, entry.key_span, value.unwrap_or(entry.value.clone())))
    };
    nodes::map(values.entries().iter().filter_map(setting).collect(), values.span)
}
