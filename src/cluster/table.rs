//! The topics of a cluster, physical and concentrated, indexed for the name rules.

use super::{groupings::Groupings, log::Log, lookalikes::Lookalikes};
use crate::base::text::{ListMap, Map, Set, Text};
use crate::model::{Compatibility, Topic};
use crate::rules::naming::neighbours::Neighbours;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::ops::Bound;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    /// Tells a re-created topic from its predecessor.
    pub id: u32,
    /// The topic as its creator sees it, with the partition and replica counts resolved.
    pub topic: Topic,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<Box<Mapping>>,
    /// A concentrated topic's log holds only counters; its records are in the backing topic's.
    #[serde(default, skip_serializing_if = "Log::is_empty")]
    pub(super) log: Log,
    #[serde(skip)]
    pub arrival: Arrival,
}

/// How a topic came to be in the cluster.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arrival {
    #[default]
    Requested,
    Adopted,
    /// A client's first message, or a rule that manages its backing topic, brought it about.
    Automatic,
}

/// How a concentrated topic lies on `topic.physical_topic`. It outlives the rule that made it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Mapping {
    pub rule: Text,
    pub compatibility: Compatibility,
    pub auto_managed: bool,
    pub dense_offsets: bool,
    /// From each first logical partition on, how many partitions the backing topic had when they were made.
    pub(super) layout: Vec<(u32, u32)>,
}

impl Mapping {
    pub fn physical_partition(&self, logical: u32) -> u32 {
        let count = self.layout.iter().rfind(|(first, _)| *first <= logical).map_or(1, |(_, count)| *count);
        logical.checked_rem(count).unwrap_or(0)
    }
}

impl Stored {
    pub(super) fn new(topic: Topic, mapping: Option<Mapping>) -> Self {
        Self { id: 0, topic, mapping: mapping.map(Box::new), log: Log::default(), arrival: Arrival::Requested }
    }

    /// A physical topic's name on the broker. A concentrated topic's key cannot clash with another cluster's.
    pub fn key(&self) -> Text {
        match (&self.topic.v_cluster, &self.mapping) {
            (None, _) => self.topic.name.clone(),
            (Some(v_cluster), None) => format!("{v_cluster}{}", self.topic.name).into(),
            (Some(v_cluster), Some(_)) => concentrated_key(v_cluster, &self.topic.name).into(),
        }
    }

    pub fn partitions(&self) -> u32 {
        self.topic.partitions.and_then(|count| u32::try_from(count).ok()).unwrap_or(1).max(1)
    }
}

fn concentrated_key(v_cluster: &str, name: &str) -> String {
    format!("{v_cluster}\0{name}")
}

#[derive(Debug, Clone)]
pub struct Table {
    /// Boxed, so that growing the map moves little.
    by_key: ListMap<Text, Box<Stored>>,
    by_separators: Lookalikes,
    by_case: Lookalikes,
    /// How many concentrated topics each backing topic holds.
    guests: Map<Text, usize>,
    /// Made when first asked for, which most checks never do, and kept up from then on.
    groupings: OnceCell<Groupings>,
    pub last_id: u32,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            by_key: ListMap::default(),
            by_separators: Lookalikes::but_for_separators(),
            by_case: Lookalikes::but_for_case(),
            guests: Map::default(),
            groupings: OnceCell::new(),
            last_id: 0,
        }
    }
}

impl Table {
    pub fn len(&self) -> usize {
        self.by_key.len()
    }

    pub fn reserve(&mut self, topics: usize) {
        self.by_key.reserve(topics);
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Stored)> {
        self.by_key.iter().map(|(key, stored)| (key, &**stored))
    }

    pub fn get(&self, key: &str) -> Option<&Stored> {
        self.by_key.get(key).map(|stored| &**stored)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Stored> {
        self.by_key.get_mut(key).map(|stored| &mut **stored)
    }

    pub fn physical(&self, name: &str) -> Option<&Stored> {
        self.get(name).filter(|stored| stored.mapping.is_none())
    }

    /// The topic that a client of the virtual cluster reaches by this name.
    pub fn find(&self, v_cluster: Option<&str>, name: &str) -> Option<&Stored> {
        let Some(v_cluster) = v_cluster else { return self.get(name) };
        let is_reachable = |stored: &&Stored| stored.topic.v_cluster.as_deref().is_none_or(|owner| owner == v_cluster);
        let physical = || self.physical(&format!("{v_cluster}{name}")).filter(is_reachable);
        self.get(&concentrated_key(v_cluster, name)).or_else(physical)
    }

    pub fn neighbours(&self, v_cluster: Option<&str>, name: &str) -> Neighbours {
        let Some(v_cluster) = v_cluster else { return self.neighbours_of_key(name, "") };
        let physical = self.neighbours_of_key(&format!("{v_cluster}{name}"), v_cluster);
        let concentrated = self.neighbours_of_key(&concentrated_key(v_cluster, name), &concentrated_key(v_cluster, ""));
        Neighbours {
            is_taken: physical.is_taken || concentrated.is_taken,
            same_but_separators: physical.same_but_separators.or(concentrated.same_but_separators),
            same_but_case: physical.same_but_case.or(concentrated.same_but_case),
        }
    }

    fn neighbours_of_key(&self, key: &str, prefix: &str) -> Neighbours {
        let as_seen = |other: &Text| other.strip_prefix(prefix).map_or_else(|| other.clone(), Text::from);
        Neighbours {
            is_taken: self.by_key.contains_key(key),
            same_but_separators: self.by_separators.find(key, &self.by_key).map(as_seen),
            same_but_case: self.by_case.find(key, &self.by_key).map(as_seen),
        }
    }

    pub fn has_guests(&self, backing: &str) -> bool {
        self.guests.get(backing).is_some_and(|count| *count > 0)
    }

    /// The concentrated topics on a backing topic, oldest first.
    pub fn guests(&self, backing: &str) -> Vec<&Stored> {
        if !self.has_guests(backing) {
            return Vec::new();
        }
        self.at_keys(self.groupings().by_backing.get(backing))
    }

    /// Oldest first.
    pub fn in_stream(&self, path: &str) -> Vec<&Stored> {
        self.at_keys(self.groupings().by_stream.get(path))
    }

    /// Of the virtual cluster's concentrated topics that start so, the first by name.
    pub fn first_concentrated(&self, v_cluster: &Option<Text>, prefix: &str) -> Option<&Text> {
        let names = self.groupings().concentrated.get(v_cluster)?;
        names
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
            .next()
            .filter(|name| name.starts_with(prefix))
    }

    pub fn oldest_first(&self) -> Vec<&Stored> {
        by_age(self.iter().map(|(_, stored)| stored))
    }

    fn at_keys(&self, keys: Option<&Set<Text>>) -> Vec<&Stored> {
        by_age(keys.into_iter().flatten().filter_map(|key| self.get(key)))
    }

    fn groupings(&self) -> &Groupings {
        self.groupings.get_or_init(|| {
            let mut groupings = Groupings::default();
            for (key, stored) in self.iter() {
                groupings.add(key, stored);
            }
            groupings
        })
    }

    /// The key must be free.
    pub fn insert(&mut self, key: Text, stored: Box<Stored>) {
        if let Some(backing) = &stored.topic.physical_topic {
            *self.guests.entry(backing.clone()).or_default() += 1;
        }
        if let Some(groupings) = self.groupings.get_mut() {
            groupings.add(&key, &stored);
        }
        self.by_separators.add(&key);
        self.by_case.add(&key);
        self.by_key.insert(key, stored);
    }

    pub fn remove(&mut self, key: &str) -> Option<Box<Stored>> {
        let stored = self.by_key.swap_remove(key)?;
        self.by_separators.remove(key);
        self.by_case.remove(key);
        if let Some(groupings) = self.groupings.get_mut() {
            groupings.remove(key, &stored);
        }
        if let Some(count) = stored.topic.physical_topic.as_ref().and_then(|backing| self.guests.get_mut(backing)) {
            *count = count.saturating_sub(1);
        }
        Some(stored)
    }
}

fn by_age<'a>(topics: impl Iterator<Item = &'a Stored>) -> Vec<&'a Stored> {
    let mut topics: Vec<&Stored> = topics.collect();
    topics.sort_by_key(|stored| stored.id);
    topics
}
