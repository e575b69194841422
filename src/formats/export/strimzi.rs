//! Strimzi's `KafkaTopic`.

use super::notes::Notes;
use super::yaml::Writer;
use super::{Inventory, UniqueNames, given};
use crate::base::text::holds;
use crate::model::target::{Target, Version};

/// The only version that Strimzi serves from 1.0 on.
const API: &str = "kafka.strimzi.io/v1";
const OLD_API: &str = "kafka.strimzi.io/v1beta2";
const CLUSTER_LABEL: &str = "strimzi.io/cluster";
/// Kubernetes takes 253 characters; the rest is room for a number that makes the name unique.
const LONGEST_RESOURCE_NAME: usize = 245;
const LONGEST_LABEL_VALUE: usize = 63;

pub fn write(inventory: &Inventory, notes: &mut Notes) -> String {
    let api_version = if inventory.uses_old_strimzi_api { OLD_API } else { API };
    let mut yaml = Writer::default();
    let mut names = UniqueNames::default();
    // A topic that can be its resource's name has first claim to it.
    let own_names: Vec<Option<String>> = (inventory.topics.iter())
        .map(|topic| (resource_name(&topic.name) == *topic.name).then(|| names.claim(&topic.name, '-')))
        .collect();
    for (topic, own_name) in inventory.topics.iter().zip(own_names) {
        let name = own_name.unwrap_or_else(|| names.claim(&resource_name(&topic.name), '-'));
        let mut labels = topic.labels.clone();
        if let Some(cluster) = &topic.cluster {
            labels.set(CLUSTER_LABEL.into(), cluster.clone());
        }
        if labels.iter().any(|(_, value)| !is_label_value(value)) {
            notes.add_change("labels whose values Kubernetes would refuse are left out", &topic.name);
            labels.retain(|_, value| is_label_value(value));
        }
        if labels.get(CLUSTER_LABEL).is_none() {
            notes.add("add the label strimzi.io/cluster, without which Strimzi ignores a topic", &topic.name);
        }
        yaml.resource(api_version, "KafkaTopic", &name);
        yaml.map("  ", "labels", &labels);
        let mut spec = Writer::default();
        spec.text("  ", "topicName", Some(&*topic.name).filter(|own| *own != name));
        spec.raw("  ", "partitions", given(topic.partitions));
        spec.raw("  ", "replicas", given(topic.replication_factor));
        spec.map("  ", "config", &topic.config);
        yaml.0.extend([if spec.0.is_empty() { "spec: {}\n" } else { "spec:\n" }, &spec.0]);
    }
    yaml.0
}

/// `v1` came with Strimzi 0.49, after the last release for Kafka 3.9 and the first for 4.0. All those serve `v1beta2`.
pub fn may_lack_new_api(target: Target) -> bool {
    matches!(target, Target::Kafka(version) if version <= Version(4, 0))
}

/// Whether the text has a resource of the version that older Strimzi releases need.
pub fn uses_old_api(text: &str) -> bool {
    let declares = |line: &str| line.contains("apiVersion") && line.contains(OLD_API);
    holds(text, OLD_API)
        && text.lines().any(|line| declares(line.split(" #").next().unwrap_or(line)) && !line.starts_with('#'))
}

/// The nearest name that Kubernetes accepts.
fn resource_name(topic: &str) -> String {
    let legal = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c.to_ascii_lowercase() } else { '-' };
    let name: String = topic.chars().map(legal).take(LONGEST_RESOURCE_NAME).collect();
    let parts: Vec<&str> = name.split('.').map(|part| part.trim_matches('-')).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "topic".into() } else { parts.join(".") }
}

fn is_label_value(value: &str) -> bool {
    value.len() <= LONGEST_LABEL_VALUE
        && value.chars().all(crate::rules::naming::broker::is_legal)
        && value.trim_matches(['.', '_', '-']) == value
}
