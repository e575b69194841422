//! One cluster's topics, streams and rules, each with its place and its findings.

use super::key_of;
use super::unnamed::{self, UnnamedEnvironment};
use crate::base::error::Result;
use crate::base::source::{FileId, Location, Span};
use crate::base::text::{Map, Set};
use crate::cluster::{Arrival, Cluster, Content, ContentKey, Kept, by_key};
use crate::formats::edit::{Editor, Purpose};
use crate::formats::{Definition, Estate, Item};
use crate::model::finding::Diagnostic;
use crate::model::{ConcentrationRule, Config, Stream, Topic};
use crate::project::Project;
use crate::project::check::Report;
use crate::project::groups::{Group, keep_named};
use serde::Serialize;
use std::rc::Rc;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Of every cluster.
    pub report: Report,
    /// The one that was asked for, or the first if the files describe no such cluster. `""` is the one without a name.
    pub cluster: Rc<str>,
    /// The name of each cluster that the files describe.
    pub clusters: Vec<Rc<str>>,
    /// By those names, the environment of each cluster whose name does not tell it.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub environments: Config,
    /// The `clusters` that would part the environments, if the one on show holds several.
    pub merged: Vec<UnnamedEnvironment>,
    pub topics: Vec<TopicEntry>,
    pub streams: Vec<StreamEntry>,
    pub rules: Vec<RuleEntry>,
    pub kept: Vec<KeptEntry>,
    pub records: usize,
    /// The settings say which topics exist already.
    pub has_snapshot: bool,
    /// Some file says who uses topics, in any cluster.
    pub has_uses: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TopicEntry {
    pub name: Rc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub v_cluster: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partitions: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replication_factor: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical_topic: Option<Rc<str>>,
    /// That defines it. The place within is asked for one topic at a time, as there may be many thousands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Rc<str>>,
    /// Where no file defines it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<TopicOrigin>,
    /// Defined, but left out of the cluster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_refused: bool,
    /// A template or a variable hides some of its values.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_partly_unknown: bool,
    /// Among the report's diagnostics.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum TopicOrigin {
    Snapshot,
    Adopted,
    Automatic,
    /// It was asked for, and no file could take it.
    Unwritten,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StreamEntry {
    pub stream: Stream,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    pub is_refused: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RuleEntry {
    pub rule: ConcentrationRule,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    pub is_refused: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct KeptEntry {
    pub key: ContentKey,
    #[cfg_attr(feature = "wasm", tsify(type = r#""added" | "changed" | "deleted""#))]
    pub fate: &'static str,
}

impl Project {
    /// `kept` gives what is kept beside the files for a cluster, by its name.
    pub(crate) fn overview(
        &self,
        wanted: &str,
        kept: impl Fn(&str) -> Result<Kept>,
        now: i64,
    ) -> Result<(Overview, Cluster)> {
        let (estate, report) = (self.estate()?, self.check(now)?);
        let mut groups = self.groups_in_order(&estate)?;
        let mut clusters: Vec<Rc<str>> = groups.iter().map(|group| group.name.clone().unwrap_or_default()).collect();
        clusters.dedup();
        let name = clusters.iter().find(|own| &***own == wanted).or(clusters.first()).cloned().unwrap_or_default();
        let untold = |group: &Group| Some((group.name.clone()?, unnamed::untold_environment(group)?));
        let environments = groups.iter().filter_map(untold).collect();
        let is_merged = |group: &Group| group.name.clone().unwrap_or_default() == name && unnamed::is_merged(group);
        let merged = if groups.iter().any(is_merged) { self.unnamed_environments()? } else { Vec::new() };
        keep_named(&mut groups, Some(&name));
        let kept = kept(&name)?;
        let cluster = self.cluster_with(&name, &kept, now)?;
        // The first group is the one that is simulated, so its definitions come last and count.
        let members = groups.iter().rev().flat_map(|group| &group.members).map(|member| member.definition);
        let definitions: Vec<_> = members.filter_map(|own| Some((key_of(&own.item, &cluster)?, own))).collect();
        let existing = groups.iter().flat_map(|group| group.existing.iter().flatten());
        let mut shown = Shown {
            estate: &estate,
            cluster: &cluster,
            existing: existing.map(|topic| cluster.topic_key(&topic.name, &topic.v_cluster)).collect(),
            defined: definitions.iter().map(|(key, definition)| (key, *definition)).collect(),
            findings: self.findings_by_topic(&report.diagnostics, &name, &cluster, &definitions)?,
        };
        let overview = Overview {
            topics: shown.topics(&definitions),
            streams: shown.streams(&definitions),
            rules: shown.rules(&definitions),
            kept: in_force(&kept, &cluster, &shown.defined),
            records: cluster.records_held(),
            has_uses: !estate.users.is_empty(),
            has_snapshot: !shown.existing.is_empty(),
            cluster: name,
            clusters,
            environments,
            merged,
            report,
        };
        Ok((overview, cluster))
    }

    /// A fault in a file names no topic, so it goes to the one in whose definition it lies.
    fn findings_by_topic(
        &self,
        diagnostics: &[Diagnostic],
        name: &str,
        cluster: &Cluster,
        definitions: &Definitions,
    ) -> Result<Map<ContentKey, Vec<usize>>> {
        let estate = self.estate()?;
        let editor = Editor::new(&estate, self.settings()?, Purpose::Request, &|_| false);
        let mut topics: Vec<(Span, &ContentKey)> =
            definitions.iter().filter(|(_, own)| own.topic().is_some()).map(|(key, own)| (own.span, key)).collect();
        topics.sort_by_key(|(span, _)| *span);
        let files: Set<FileId> = topics.iter().map(|(span, _)| span.file).collect();
        let within = |range: Span| {
            let start = topics.partition_point(|(span, _)| (span.file, span.start) < (range.file, range.start));
            let end = topics.partition_point(|(span, _)| (span.file, span.start) < (range.file, range.end));
            topics.get(start..end).unwrap_or_default()
        };
        let around = |span: Span| {
            let ranges: Vec<_> = match editor.written(span.file) {
                Ok(written) => written
                    .parts
                    .trail(span.start as usize)
                    .iter()
                    .skip(1)
                    .map(|part| part.start..part.value.end)
                    .collect(),
                Err(_) => vec![estate.sources.get(span.file)?.line_at(span.start as usize)],
            };
            let found = ranges
                .into_iter()
                .rev()
                .map(|range| within(Span::new(span.file, range)))
                .find(|own| !own.is_empty())?;
            (found.first()?.0 == found.last()?.0).then_some(found)
        };
        let mut findings: Map<ContentKey, Vec<usize>> = Map::default();
        for (index, diagnostic) in diagnostics.iter().enumerate() {
            let place = diagnostic.location.as_ref().map(|own| own.span).filter(|span| files.contains(&span.file));
            let keys = match (&diagnostic.topic, &diagnostic.cluster) {
                (_, Some(other)) if **other != *name => continue,
                // Without a cluster, it is of the unnamed one or comes from a reader.
                (Some(topic), own) if own.is_some() || place.is_some() || name.is_empty() => {
                    vec![cluster.topic_key(topic, &diagnostic.v_cluster)]
                }
                _ => place.and_then(around).unwrap_or_default().iter().map(|(_, key)| (*key).clone()).collect(),
            };
            for key in keys {
                findings.entry(key).or_default().push(index);
            }
        }
        Ok(findings)
    }
}

type Definitions<'a> = [(ContentKey, &'a Definition)];

struct Shown<'a> {
    estate: &'a Estate,
    cluster: &'a Cluster,
    existing: Set<ContentKey>,
    /// Of two definitions, the last, which is the one in the cluster.
    defined: Map<&'a ContentKey, &'a Definition>,
    findings: Map<ContentKey, Vec<usize>>,
}

impl Shown<'_> {
    fn place(&self, key: &ContentKey) -> Option<Location> {
        self.estate.sources.locate(self.defined.get(key)?.span)
    }

    fn topics(&mut self, definitions: &Definitions) -> Vec<TopicEntry> {
        let (mut entries, mut listed) = (Vec::new(), Set::default());
        let held = self.cluster.all_topics().into_iter().map(|stored| {
            let key = ContentKey::of_topic(stored.topic.name.clone(), stored.topic.v_cluster.clone());
            (key, &stored.topic, Some(stored.arrival))
        });
        let defined = definitions.iter().filter_map(|(key, own)| Some((key.clone(), own.topic()?, None)));
        for (key, topic, arrival) in held.chain(defined) {
            if listed.insert(key.clone()) {
                entries.push(self.topic(key, topic, arrival));
            }
        }
        entries
    }

    fn topic(&mut self, key: ContentKey, topic: &Topic, arrival: Option<Arrival>) -> TopicEntry {
        let definition = self.defined.get(&key);
        let defined = definition.and_then(|own| own.topic());
        let origin = arrival.and_then(|arrival| match arrival {
            _ if defined.is_some() => None,
            Arrival::Adopted if self.existing.contains(&key) => Some(TopicOrigin::Snapshot),
            Arrival::Adopted => Some(TopicOrigin::Adopted),
            Arrival::Automatic => Some(TopicOrigin::Automatic),
            Arrival::Requested => Some(TopicOrigin::Unwritten),
        });
        TopicEntry {
            partitions: topic.partitions,
            replication_factor: topic.replication_factor,
            physical_topic: topic.physical_topic.clone(),
            file: definition.and_then(|own| Some(self.estate.sources.get(own.span.file)?.path.clone())),
            origin,
            is_refused: arrival.is_none(),
            is_partly_unknown: defined.is_some_and(|own| own.unknown.iter().any(|field| !field.starts_with("labels"))),
            findings: self.findings.remove(&key).unwrap_or_default(),
            name: key.name,
            v_cluster: key.v_cluster,
        }
    }

    fn streams(&self, definitions: &Definitions) -> Vec<StreamEntry> {
        let defined = definitions
            .iter()
            .filter_map(|(_, own)| if let Item::Stream(stream) = &own.item { Some(stream) } else { None });
        let mut listed = Set::default();
        let entry = |stream: &Stream| StreamEntry {
            location: self.place(&Content::Stream(stream.clone()).key()),
            is_refused: self.cluster.stream(&stream.path).is_none(),
            stream: stream.clone(),
        };
        self.cluster.streams().into_iter().chain(defined).filter(|own| listed.insert(&own.path)).map(entry).collect()
    }

    fn rules(&self, definitions: &Definitions) -> Vec<RuleEntry> {
        let defined = definitions.iter().filter_map(|(_, own)| match &own.item {
            Item::ConcentrationRule(rule) => Some((&**rule, true)),
            _ => None,
        });
        let mut listed = Set::default();
        let entry = |(rule, is_refused): (&ConcentrationRule, bool)| {
            let key = Content::Rule(rule.clone()).key();
            listed.insert(key.clone()).then(|| RuleEntry { rule: rule.clone(), location: self.place(&key), is_refused })
        };
        self.cluster
            .concentration_rules()
            .into_iter()
            .map(|rule| (rule, false))
            .chain(defined)
            .filter_map(entry)
            .collect()
    }
}

/// Those that the files have not overtaken.
fn in_force(kept: &Kept, cluster: &Cluster, defined: &Map<&ContentKey, &Definition>) -> Vec<KeptEntry> {
    let contents = if kept.changes.is_empty() { Map::default() } else { by_key(cluster.contents()) };
    let mut entries = Vec::new();
    for (change, key) in kept.changes.iter().filter_map(|change| Some((change, change.key()?))) {
        let fate = match (&change.before, &change.after) {
            (_, after) if contents.get(&key) != after.as_ref() => continue,
            (None, _) if defined.contains_key(&key) => continue,
            (None, _) => "added",
            (_, None) => "deleted",
            _ => "changed",
        };
        entries.push(KeptEntry { key, fate });
    }
    entries
}
