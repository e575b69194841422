//! The only code that changes a cluster.

use super::ops::clients::ClientRole;
use super::{Cluster, Stored, log::Held};
use crate::base::text::Text;
use crate::model::{Acl, Client, Stream, Topic};
use crate::rules::concentration::matching::ActiveRule;
use crate::syntax::tree::Node;

#[derive(Debug)]
pub enum Mutation {
    AddTopic(Box<Stored>),
    RemoveTopic {
        key: Text,
    },
    /// New counts, config or labels. Partitions added to a concentrated topic spread over its backing topic as it is now.
    UpdateTopic {
        key: Text,
        topic: Box<Topic>,
    },
    SetConfig {
        key: Text,
        name: Text,
        value: Text,
    },
    Append {
        key: Text,
        partition: u32,
        held: Option<Box<Held>>,
    },
    Compact {
        key: Text,
    },
    PutStream(Stream),
    RemoveStream {
        path: Text,
    },
    PutVirtualCluster {
        name: Text,
        spec: Node,
    },
    RemoveVirtualCluster {
        name: Text,
    },
    PutRule(Box<ActiveRule>),
    RemoveRule {
        v_cluster: Option<Text>,
        name: Text,
    },
    NoteWarned {
        v_cluster: Option<Text>,
        rule: Text,
    },
    AddAcl(Acl),
    RemoveAcl(Acl),
    PutClient(Client),
    AddReference {
        client: Text,
        role: ClientRole,
        topic: Text,
    },
}

impl Cluster {
    pub(super) fn apply(&mut self, mutation: Mutation) {
        match mutation {
            Mutation::AddTopic(mut stored) => {
                self.topics.last_id = self.topics.last_id.wrapping_add(1);
                stored.id = self.topics.last_id;
                self.insert_topic(stored);
            }
            Mutation::RemoveTopic { key } => self.remove_topic(&key),
            Mutation::UpdateTopic { key, topic } => self.update_topic(&key, *topic),
            Mutation::SetConfig { key, name, value } => {
                if let Some(mut topic) = self.topics.get(&key).map(|stored| stored.topic.clone()) {
                    topic.config.set(name, value);
                    self.update_topic(&key, topic);
                }
            }
            // The small build has no records, ACLs or clients.
            Mutation::Append { .. }
            | Mutation::Compact { .. }
            | Mutation::AddAcl(_)
            | Mutation::RemoveAcl(_)
            | Mutation::PutClient(_)
            | Mutation::AddReference { .. }
                if cfg!(not(feature = "files")) => {}
            Mutation::Append { key, partition, held } => {
                if let Some(stored) = self.topics.get_mut(&key) {
                    self.records_held += usize::from(held.is_some());
                    self.record_bytes_held += held.as_ref().map_or(0, |held| held.record.size());
                    stored.log.append(partition, held.map(|held| *held));
                }
            }
            Mutation::Compact { key } => {
                if let Some(mut stored) = self.topics.get(&key).cloned() {
                    stored.log.compact();
                    self.insert_topic(Box::new(stored));
                }
            }
            Mutation::PutStream(stream) => drop(self.streams.insert(stream.path.clone(), stream)),
            Mutation::RemoveStream { path } => drop(self.streams.remove(&path)),
            Mutation::PutVirtualCluster { name, spec } => drop(self.virtual_clusters.insert(name, spec)),
            Mutation::RemoveVirtualCluster { name } => drop(self.virtual_clusters.remove(&name)),
            Mutation::PutRule(active) => {
                self.replace_rule(active.rule.v_cluster.clone(), &active.rule.name.clone(), Some(*active))
            }
            Mutation::RemoveRule { v_cluster, name } => self.replace_rule(v_cluster, &name, None),
            Mutation::NoteWarned { v_cluster, rule } => {
                if let Some(rules) = self.rules.get_mut(&v_cluster)
                    && let Ok(index) = rules.binary_search_by(|active| active.rule.name.cmp(&rule))
                    && let Some(active) = rules.get_mut(index)
                {
                    active.has_warned = true;
                }
            }
            Mutation::AddAcl(acl) => self.acls.add(acl),
            Mutation::RemoveAcl(acl) => self.acls.remove(&acl),
            // In a check, a second definition of a client does not undo the first.
            Mutation::PutClient(client) if !self.context.is_simulation() => self.clients.push(client),
            Mutation::PutClient(client) => self.clients.put(client),
            Mutation::AddReference { client, role, topic } => self.clients.add_reference(&client, role, topic),
        }
    }

    pub(super) fn insert_topic(&mut self, stored: Box<Stored>) {
        let key = stored.key();
        self.remove_topic(&key);
        if !stored.log.is_empty() {
            let (records, bytes) = stored.log.size();
            self.records_held += records;
            self.record_bytes_held += bytes;
        }
        self.topics.insert(key.clone(), stored);
        self.count_usage(&key, 1);
    }

    fn remove_topic(&mut self, key: &str) {
        self.count_usage(key, -1);
        if let Some(stored) = self.topics.remove(key) {
            let (records, bytes) = stored.log.size();
            self.records_held -= records;
            self.record_bytes_held -= bytes;
        }
    }

    fn update_topic(&mut self, key: &str, topic: Topic) {
        let backing = topic.physical_topic.as_ref().and_then(|backing| self.topics.physical(backing));
        let backing_partitions = backing.map_or(1, Stored::partitions);
        self.count_usage(key, -1);
        let Some(stored) = self.topics.get_mut(key) else { return };
        let before = stored.partitions();
        stored.topic = topic;
        if stored.partitions() > before
            && let Some(mapping) = &mut stored.mapping
        {
            mapping.layout.push((before, backing_partitions));
        }
        self.count_usage(key, 1);
    }

    pub(super) fn replace_rule(&mut self, v_cluster: Option<Text>, name: &str, new: Option<ActiveRule>) {
        for (_, backing) in new.iter().flat_map(|new| new.rule.slots()) {
            *self.named_as_backing.entry(backing.clone()).or_default() += 1;
        }
        let rules = self.rules.entry(v_cluster).or_default();
        let index = rules.partition_point(|active| &*active.rule.name < name);
        let replaced = usize::from(rules.get(index).is_some_and(|active| &*active.rule.name == name));
        let old = rules.splice(index..index + replaced, new).next();
        for (_, backing) in old.iter().flat_map(|old| old.rule.slots()) {
            match self.named_as_backing.get_mut(backing) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(self.named_as_backing.remove(backing)),
            }
        }
    }
}
