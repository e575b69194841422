//! Makes the files follow what was done to the cluster that they describe.

use super::key_of;
use super::requests::{addition, alteration};
use crate::base::error::{Error, Result};
use crate::base::text::{Set, Text, quoted};
use crate::cluster::{Arrival, Cluster, Content, ContentChange, ContentKey, Kept, Stored, by_key};
use crate::model::finding::{Diagnostic, Edit};
use crate::model::{Field, Topic};
use crate::project::Project;
use crate::project::edit::{EditOptions, EditRequest};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct FollowOptions {
    pub cluster: String,
    /// What is kept beside the files so far.
    pub kept: Option<String>,
    /// What the changed cluster started as, if not as the files' cluster of today.
    pub since: Option<Vec<Content>>,
    /// A change that cannot be written is kept beside the files, and not refused.
    pub keeps_refused: bool,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Followed {
    /// Why nothing is changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Diagnostic>,
    pub edits: Vec<Edit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<String>,
    /// Where the files now give something else than the changed cluster had.
    pub notes: Vec<String>,
}

impl Project {
    /// The edits that turn `before`, the files' cluster, into `after`; and what must be kept beside the files for the rest.
    pub(crate) fn follow(&self, before: &Cluster, after: &Cluster, options: FollowOptions) -> Result<Followed> {
        let kept = Kept::parse(options.kept.as_deref())?;
        let changes = changes(before, after, options.since);
        if changes.is_empty() {
            let changes = kept.changes.clone();
            return Ok(Followed { kept: kept.succeeded(before, after, changes).to_text()?, ..Followed::default() });
        }
        let name = &options.cluster;
        let within = EditOptions { cluster: Some(name.clone()) };
        let mut unwritten: Set<ContentKey> = kept.changes.iter().filter_map(ContentChange::key).collect();
        let requests = self.requests(&changes, before, name, &mut unwritten)?;
        let all: Vec<EditRequest> = requests.iter().map(|(_, request)| request.clone()).collect();
        let mut edited = match self.check_counts_known(&changes, before, name).and_then(|()| self.edited(&all, &within))
        {
            Ok(edited) => edited,
            Err(_) if options.keeps_refused => self.with_what_fits(requests, &within, &mut unwritten),
            Err(error) => return Ok(Followed { refusal: Some(self.refusal(&error)), ..Followed::default() }),
        };
        let (mut derived, defined) = edited.described(name, after)?;
        let changed: Set<ContentKey> = changes.iter().filter_map(ContentChange::key).collect();
        if changed.iter().any(|key| key.kind == "stream") {
            match edited.edited(&pinned_partitions(&derived, after, &defined)?, &within) {
                Ok(pinned) => edited = pinned,
                Err(_) if options.keeps_refused => {}
                Err(error) => return Ok(Followed { refusal: Some(edited.refusal(&error)), ..Followed::default() }),
            }
            (derived, _) = edited.described(name, after)?;
        }
        // Of what the files define, they have the last word.
        let mut rest = after.changes_since(derived.contents());
        rest.retain(|change| change.key().is_some_and(|key| unwritten.contains(&key) || !defined.contains(&key)));
        let kept = kept.succeeded(before, after, rest);
        let notes = notes(after, &derived.with_kept(&kept));
        Ok(Followed { refusal: None, edits: self.edits_to(&edited), kept: kept.to_text()?, notes })
    }

    /// The cluster grows such a topic from a count that it made up.
    fn check_counts_known(&self, changes: &[ContentChange], cluster: &Cluster, name: &str) -> Result<()> {
        let grown = changes.iter().filter_map(|change| match (&change.before, &change.after) {
            (Some(Content::Topic(old)), Some(Content::Topic(new))) if old.partitions != new.partitions => change.key(),
            _ => None,
        });
        let grown: Set<ContentKey> = grown.collect();
        if grown.is_empty() {
            return Ok(());
        }
        let estate = self.estate()?;
        let groups = self.groups_named(&estate, name)?;
        let definitions = groups.iter().flat_map(|group| &group.members).map(|member| member.definition);
        for definition in definitions.filter(|own| own.topic().is_some_and(|topic| topic.hides("partitions"))) {
            if let Some(key) = key_of(&definition.item, cluster).filter(|key| grown.contains(key)) {
                let message =
                    format!("the partition count of {} is not known, so it cannot be raised", quoted(&key.name));
                return Err(Error::new(message).at(definition.span_of(&Field::Partitions).unwrap_or(definition.span)));
            }
        }
        Ok(())
    }

    /// Those of the changes that files can express. The others are added to `unwritten`.
    fn requests(
        &self,
        changes: &[ContentChange],
        cluster: &Cluster,
        name: &str,
        unwritten: &mut Set<ContentKey>,
    ) -> Result<Vec<(ContentKey, EditRequest)>> {
        let estate = self.estate()?;
        let groups = self.groups_named(&estate, name)?;
        let members = groups.iter().flat_map(|group| &group.members);
        let defined: Set<ContentKey> = members.filter_map(|member| key_of(&member.definition.item, cluster)).collect();
        let existing = groups.iter().flat_map(|group| group.existing.iter().flatten());
        let existing: Set<ContentKey> =
            existing.map(|topic| cluster.topic_key(&topic.name, &topic.v_cluster)).collect();
        let mut requests = Vec::new();
        for (change, key) in changes.iter().filter_map(|change| Some((change, change.key()?))) {
            let request = match (&change.before, &change.after) {
                (Some(before), after) if defined.contains(&key) => alteration(before, after.as_ref())?,
                (_, Some(after)) if change.arrival == Arrival::Requested => addition(after)?,
                // A definition of a topic that is in the snapshot is an update of it.
                (Some(_), Some(after)) if existing.contains(&key) => addition(after)?,
                _ => {
                    unwritten.insert(key);
                    continue;
                }
            };
            unwritten.remove(&key);
            requests.push((key, request));
        }
        Ok(requests)
    }

    fn with_what_fits(
        &self,
        requests: Vec<(ContentKey, EditRequest)>,
        within: &EditOptions,
        unwritten: &mut Set<ContentKey>,
    ) -> Self {
        requests.into_iter().fold(self.clone(), |project, (key, request)| {
            project.edited(&[request], within).unwrap_or_else(|_| {
                unwritten.insert(key);
                project
            })
        })
    }

    /// The files' cluster and what they define in it. A cluster goes with its last definition, and is then empty.
    fn described(&self, name: &str, like: &Cluster) -> Result<(Cluster, Set<ContentKey>)> {
        let estate = self.estate()?;
        let groups = self.groups_named(&estate, name)?;
        if groups.is_empty() {
            return Ok((Cluster::empty((**like.context()).clone()), Set::default()));
        }
        let members = groups.iter().flat_map(|group| &group.members);
        let defined = members.filter_map(|member| key_of(&member.definition.item, like)).collect();
        Ok((self.shown_cluster(name, like.now)?, defined))
    }
}

fn changes(before: &Cluster, after: &Cluster, since: Option<Vec<Content>>) -> Vec<ContentChange> {
    let Some(since) = since else { return after.changes_since(before.contents()) };
    let today = by_key(before.contents());
    let still_to_make = |change: ContentChange| {
        let current = today.get(&change.key()?);
        let before = current.map(|current| change.before.clone().unwrap_or(current.clone()));
        (current != change.after.as_ref()).then_some(ContentChange { before, ..change })
    };
    after.changes_since(since).into_iter().filter_map(still_to_make).collect()
}

/// A stream's default is for new topics, so those that took the old one must now say their count.
fn pinned_partitions(derived: &Cluster, after: &Cluster, defined: &Set<ContentKey>) -> Result<Vec<EditRequest>> {
    let pin = |stored: &Stored| {
        let partitions = after.own_topic(&stored.topic)?.topic.partitions;
        let (now, wanted) = (Content::of_topic(&stored.topic), Topic { partitions, ..stored.topic.clone() });
        let is_needed = partitions != stored.topic.partitions && defined.contains(&now.key());
        is_needed.then(|| alteration(&now, Some(&Content::of_topic(&wanted))))
    };
    derived.all_topics().into_iter().filter_map(pin).collect()
}

/// In files, a concentration rule holds for the topics that were there before it too.
fn notes(after: &Cluster, described: &Cluster) -> Vec<String> {
    let (mut moved, mut refused) = (Vec::new(), Vec::new());
    for Stored { topic, .. } in after.all_topics() {
        match described.own_topic(topic) {
            None => refused.push(&topic.name),
            Some(own) if own.topic.physical_topic != topic.physical_topic => moved.push(&topic.name),
            Some(_) => {}
        }
    }
    let kinds = [(moved, "are stored elsewhere"), (refused, "would be refused")];
    let note = |(names, fate): (Vec<&Text>, &str)| {
        let first = quoted(names.first()?);
        Some(format!(
            "files describe a new cluster, in which some topics {fate}: {} in all, such as {first}",
            names.len()
        ))
    };
    kinds.into_iter().filter_map(note).collect()
}
