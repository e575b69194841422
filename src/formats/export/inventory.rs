//! The things to write, taken from files or from a simulated cluster.

use super::notes::Notes;
use super::strimzi::{may_lack_new_api, uses_old_api};
use crate::base::error::Result;
use crate::base::text::{Set, Text};
use crate::cluster::Cluster;
use crate::formats::{Estate, Item};
use crate::model::finding::{Finding, FindingClass, Severity};
use crate::model::settings::Settings;
use crate::model::{Acl, Client, ConcentrationRule, Stream, Topic};

#[derive(Default)]
pub struct Inventory {
    pub topics: Vec<Topic>,
    pub streams: Vec<InCluster<Stream>>,
    pub virtual_clusters: Vec<InCluster<Text>>,
    pub rules: Vec<InCluster<ConcentrationRule>>,
    pub acls: Vec<InCluster<Acl>>,
    pub clients: Vec<InCluster<Client>>,
    pub default_stream: Option<Text>,
    /// Files that hold something which could not be read.
    pub partly_read: Vec<Text>,
    /// For each topic whose name is not known, its file.
    pub unnamed_in: Vec<Text>,
    /// The files have Strimzi resources of `v1beta2`, or their Kafka is old, so their operator may not serve `v1`.
    pub uses_old_strimzi_api: bool,
}

/// Something other than a topic, with the cluster that its file declares.
pub struct InCluster<T> {
    pub item: T,
    pub cluster: Option<Text>,
}

impl<T> std::ops::Deref for InCluster<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

impl<T: Clone> InCluster<T> {
    pub fn new(item: &T, cluster: &Option<Text>) -> Self {
        Self { item: item.clone(), cluster: cluster.clone() }
    }

    fn all<'a>(items: impl IntoIterator<Item = &'a T>) -> Vec<Self>
    where
        T: 'a,
    {
        items.into_iter().map(|item| Self::new(item, &None)).collect()
    }
}

/// What a format can hold apart from topics' names, counts and configs.
#[derive(Clone, Copy, Default)]
pub struct Capacity {
    pub labels: bool,
    pub clusters: bool,
    pub streams: bool,
    /// Concentration rules and virtual clusters.
    pub gateway: bool,
    /// The virtual cluster of a topic.
    pub tenants: bool,
    /// ACLs, clients, and config keys without a value.
    pub access: bool,
}

impl Capacity {
    pub const EVERYTHING: Self =
        Self { labels: true, clusters: true, streams: true, gateway: true, tenants: true, access: true };
}

impl Inventory {
    /// A malformed file is an error, because applying part of an estate could delete the rest.
    /// `findings` are those of the readers, graded. `cluster_of` may name the cluster of the definition at an index.
    pub fn of_estate(
        estate: &Estate,
        findings: &[Finding],
        settings: &Settings,
        cluster_of: impl Fn(usize) -> Option<Text>,
    ) -> Result<Self> {
        if let Some(fault) = findings.iter().find(|finding| finding.severity == Severity::Error) {
            let error = fault.to_error();
            return Err(error.located(&estate.sources).within("cannot export"));
        }
        let unread = findings.iter().filter(|own| own.rule.class == FindingClass::Unchecked && own.topic.is_none());
        let mut partly_read: Vec<Text> =
            unread.filter_map(|finding| Some(estate.sources.get(finding.span?.file)?.path.clone())).collect();
        partly_read.dedup();
        let default_stream = settings.default_stream.clone();
        let mut inventory = Self { default_stream, partly_read, ..Self::default() };
        let files: Set<_> = estate.definitions.iter().map(|definition| definition.span.file).collect();
        inventory.uses_old_strimzi_api = settings.target.is_some_and(may_lack_new_api)
            || files.into_iter().filter_map(|file| estate.sources.get(file)).any(|source| uses_old_api(&source.text));
        for (index, definition) in estate.definitions.iter().enumerate() {
            let cluster = &cluster_of(index).or(definition.cluster.clone());
            match &definition.item {
                Item::Topic(topic) if topic.hides("name") => {
                    inventory.unnamed_in.extend(estate.sources.get(definition.span.file).map(|own| own.path.clone()))
                }
                Item::Topic(topic) => inventory.topics.push(Topic { cluster: cluster.clone(), ..topic.clone() }),
                Item::Stream(stream) => inventory.streams.push(InCluster::new(stream, cluster)),
                Item::VirtualCluster { name, .. } => inventory.virtual_clusters.push(InCluster::new(name, cluster)),
                Item::ConcentrationRule(rule) => inventory.rules.push(InCluster::new(&**rule, cluster)),
                Item::Acl(acl) => inventory.acls.push(InCluster::new(acl, cluster)),
                Item::Client(client) => inventory.clients.push(InCluster::new(&**client, cluster)),
                _ => {}
            }
        }
        Ok(inventory)
    }

    pub fn of_cluster(cluster: &Cluster) -> Self {
        Self {
            topics: cluster.all_topics().into_iter().map(|stored| stored.topic.clone()).collect(),
            streams: InCluster::all(cluster.streams()),
            virtual_clusters: InCluster::all(cluster.virtual_clusters().into_iter().map(|(name, _)| name)),
            rules: InCluster::all(cluster.concentration_rules()),
            acls: InCluster::all(cluster.acls()),
            clients: InCluster::all(cluster.clients()),
            ..Self::default()
        }
    }

    pub(super) fn losses(&self, capacity: Capacity) -> Notes {
        let mut notes = Notes::default();
        for file in &self.partly_read {
            notes.add("what a template or an unknown format hides is left out", file);
        }
        for file in self.unnamed_in.iter().filter(|file| !self.partly_read.contains(file)) {
            notes.add("topics whose names are not known are left out", file);
        }
        let first_cluster = self.topics.first().map(|topic| &topic.cluster);
        let mut seen = Set::default();
        for topic in &self.topics {
            let is_repeated = !seen.insert((&topic.cluster, &topic.v_cluster, &topic.name));
            let is_elsewhere = Some(&topic.cluster) != first_cluster;
            let losses = [
                (!topic.unknown.is_empty(), "values that are not known are left out"),
                (is_repeated, "defined more than once, so export one environment at a time"),
                (
                    !capacity.clusters && is_elsewhere,
                    "of another cluster than the first topic, which this format cannot say",
                ),
                (!capacity.labels && !topic.labels.is_empty(), "this format has no labels"),
                (!capacity.tenants && topic.v_cluster.is_some(), "this format cannot name a topic's virtual cluster"),
                (!capacity.access && !topic.null_keys.is_empty(), "config keys without a value are left out"),
            ];
            for (_, what) in losses.iter().filter(|(applies, _)| *applies) {
                notes.add(what, &topic.name);
            }
        }
        if !capacity.streams {
            for stream in &self.streams {
                notes.add("this format has no streams", &stream.path);
            }
        }
        if !capacity.gateway {
            for rule in &self.rules {
                notes.add("this format has no concentration rules", &rule.name);
            }
            for name in &self.virtual_clusters {
                notes.add("this format has no virtual clusters", name);
            }
        }
        if !capacity.access {
            for acl in &self.acls {
                notes.add("ACLs are left out", &acl.topic);
            }
            for client in &self.clients {
                notes.add("clients are left out", &client.name);
            }
        }
        notes
    }
}
