//! The providers whose topic resources are read.

use super::configs::{self, Spelling};
use crate::formats::edit::layout::Editing;
use crate::formats::format::{Declaration, Platform, Reader};
use crate::formats::tools::{Reaction, Tool};
use crate::model::target::{NEWEST_REDPANDA, Target};
use std::ops::RangeInclusive;

pub struct Provider {
    pub kind: &'static str,
    /// The name, partitions, replication factor and config, then the others that matter.
    pub attributes: &'static [&'static str],
    /// The counts that its schema requires.
    pub required: &'static [&'static str],
    /// The partitions and replicas that it sends in place of leaving a count to the broker.
    pub defaults: [Option<u8>; 2],
    /// What its schema takes, where that is less than a broker does.
    pub ranges: &'static [(&'static str, RangeInclusive<i64>)],
    /// The attributes that together name the cluster. Without any, the provider's block does.
    pub site: &'static [&'static str],
    pub spelling: Spelling,
}

const PLAIN: Provider = Provider {
    kind: "",
    attributes: &[],
    required: &[],
    defaults: [None, None],
    ranges: &[],
    site: &[],
    spelling: Spelling::Kafka,
};

/// The default of Confluent's provider.
pub const CONFLUENT_PARTITIONS: u8 = 6;

const TERRAFORM: Tool = Tool {
    name: "Terraform",
    spares: None,
    rename: Reaction::Replaces,
    shrink: Reaction::Replaces,
    grow: Reaction::Performs,
    replicas: Reaction::Unknown,
    config: Reaction::Performs,
};

pub static KAFKA: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "kafka_topic",
        attributes: &["name", "partitions", "replication_factor", "config"],
        required: &["partitions", "replication_factor"],
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { replicas: Reaction::Performs, ..TERRAFORM },
};

pub static CONFLUENT: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "confluent_kafka_topic",
        attributes: &["topic_name", "partitions_count", "", "config", "kafka_cluster"],
        defaults: [Some(CONFLUENT_PARTITIONS), None],
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Only(Target::ConfluentCloud),
    is_live: false,
    editing: Editing::Terraform,
    tool: TERRAFORM,
};

pub static AIVEN: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "aiven_kafka_topic",
        attributes: &[
            "topic_name",
            "partitions",
            "replication",
            "config",
            "project",
            "service_name",
            "tag",
            "termination_protection",
        ],
        required: &["partitions", "replication"],
        site: &["project", "service_name"],
        spelling: Spelling::Aiven,
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { shrink: Reaction::Refuses, replicas: Reaction::Performs, ..TERRAFORM },
};

pub static REDPANDA: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "redpanda_topic",
        attributes: &[
            "name",
            "partition_count",
            "replication_factor",
            "configuration",
            "cluster_api_url",
            "allow_deletion",
            "replica_assignments",
        ],
        site: &["cluster_api_url"],
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Only(Target::Redpanda(NEWEST_REDPANDA)),
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { replicas: Reaction::Replaces, ..TERRAFORM },
};

pub static CONDUKTOR: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "conduktor_console_topic_v2",
        attributes: &["name", "partitions", "replication_factor", "configs", "spec", "cluster", "labels"],
        site: &["cluster"],
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Any,
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { grow: Reaction::Replaces, replicas: Reaction::Replaces, ..TERRAFORM },
};

pub static GOOGLE: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "google_managed_kafka_topic",
        attributes: &[
            "topic_id",
            "partition_count",
            "replication_factor",
            "configs",
            "project",
            "location",
            "cluster",
            "deletion_policy",
        ],
        required: &["replication_factor"],
        site: &["project", "location", "cluster"],
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { shrink: Reaction::Refuses, replicas: Reaction::Replaces, ..TERRAFORM },
};

pub static MSK: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "aws_msk_topic",
        attributes: &["name", "partition_count", "replication_factor", "configs", "cluster_arn"],
        required: &["partition_count", "replication_factor"],
        ranges: &[("partition_count", 1..=i64::MAX), ("replication_factor", 1..=i64::MAX)],
        site: &["cluster_arn"],
        spelling: Spelling::Json,
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { shrink: Reaction::Refuses, replicas: Reaction::Replaces, ..TERRAFORM },
};

const OVH_UPDATE: Reaction = Reaction::MayReplace(
    "replaces the topic, and so deletes its records, with OVH's provider up to 2.19; later ones update it",
);

pub static OVH: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "ovh_cloud_project_database_kafka_topic",
        attributes: &[
            "name",
            "partitions",
            "replication",
            "",
            "service_name",
            "cluster_id",
            "min_insync_replicas",
            "retention_bytes",
            "retention_hours",
        ],
        ranges: &[("partitions", 1..=i64::MAX), ("replication", 2..=i64::MAX)],
        site: &["cluster_id"],
        spelling: Spelling::Ovh,
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { grow: OVH_UPDATE, replicas: OVH_UPDATE, config: OVH_UPDATE, ..TERRAFORM },
};

pub static DIGITALOCEAN: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "digitalocean_database_kafka_topic",
        attributes: &["name", "partition_count", "replication_factor", "config", "cluster_id"],
        defaults: [Some(3), Some(2)],
        ranges: &[("partition_count", 3..=2048), ("replication_factor", 2..=i64::MAX)],
        site: &["cluster_id"],
        spelling: Spelling::Underscores(configs::DIGITALOCEAN_WORDS),
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { shrink: Reaction::Refuses, replicas: Reaction::Performs, ..TERRAFORM },
};

pub static YANDEX: Declaration = Declaration {
    readers: &[Reader::Terraform(&Provider {
        kind: "yandex_mdb_kafka_topic",
        attributes: &["name", "partitions", "replication_factor", "topic_config", "cluster_id"],
        required: &["partitions", "replication_factor"],
        site: &["cluster_id"],
        spelling: Spelling::Underscores(configs::YANDEX_WORDS),
        ..PLAIN
    })],
    keywords: &[],
    is_marked: |_| false,
    platform: Platform::Kafka,
    is_live: false,
    editing: Editing::Terraform,
    tool: Tool { shrink: Reaction::Refuses, replicas: Reaction::Performs, ..TERRAFORM },
};
