//! Judges one topic as a check would once it is saved, quickly enough for each keystroke of a form.

use super::key_of;
use super::rehearsal::fill_in;
use crate::base::error::{Error, Result};
use crate::base::source::Location;
use crate::base::text::{Set, Text, quoted, units};
use crate::cluster::{Cluster, ContentKey, Decision, Outcome, Scope};
use crate::formats::edit::{self, Editor, applied};
use crate::formats::problems::INVALID_FIELD;
use crate::formats::{Definition, Estate};
use crate::model::finding::{Diagnostic, Finding};
use crate::model::target::Target;
use crate::model::{Config, Field, Topic};
use crate::project::Project;
use crate::project::edit::field_changes;
use crate::project::groups::Group;
use crate::project::loader::{Loader, Purpose};
use crate::project::origins::{Background, with_origin};
use crate::rules::stream;
use crate::syntax::tree::Node;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct TrialOptions {
    pub cluster: String,
    /// Of the topic that is edited. A new one has none.
    pub name: Option<Text>,
    pub v_cluster: Option<Text>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct WrittenTopic {
    /// With `7d` still `7d`.
    pub topic: Topic,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

pub struct TopicTrial {
    /// As a check has it, without the topic that is edited.
    cluster: Cluster,
    /// The topics that other definitions hold.
    taken: Set<ContentKey>,
    original: Option<Topic>,
    refusal: Option<Diagnostic>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TopicVerdict {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// As it would be defined.
    pub topic: Topic,
    /// As the cluster would hold it.
    pub landed: Topic,
    /// What it takes the place of: its own definition, or the snapshot's topic of its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Topic>,
    /// It cannot be saved even against the findings.
    pub is_blocked: bool,
    /// Why no change to its definition can be written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Diagnostic>,
    /// The durations and sizes among its config, such as `7 d`.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub readable: Config,
}

impl Project {
    pub(crate) fn written_topic(&self, options: &TrialOptions) -> Result<Option<WrittenTopic>> {
        let estate = self.estate()?;
        let groups = self.groups_named(&estate, &options.cluster)?;
        let member = options.find(&groups).and_then(|(group, index)| groups.get(group)?.members.get(index));
        Ok(member.and_then(|member| as_written(member.definition, &estate)))
    }

    pub(crate) fn topic_trial(&self, options: &TrialOptions, now: i64) -> Result<TopicTrial> {
        let estate = self.estate()?;
        let mut groups = self.groups_named(&estate, &options.cluster)?;
        let found = options.find(&groups);
        if let (Some(name), None) = (&options.name, found) {
            return Err(Error::new(format!("{} is not defined in these files", quoted(name))));
        }
        let absent = || Error::new(format!("the files describe no cluster {}", quoted(&options.cluster)));
        let group = groups.get_mut(found.map_or(0, |(number, _)| number)).ok_or_else(absent)?;
        let own = found.map(|(_, index)| group.members.remove(index).definition);
        let cluster = Loader::new(group, &estate.sources, Purpose::Check, now).load()?.cluster;
        let policy = &group.context.settings.policy;
        // House rules may go by the file that a topic is in.
        let in_its_file = |own| {
            with_origin(policy, own, &estate.sources, Background::default()).or_else(|| Definition::topic(own).cloned())
        };
        let editor = Editor::new(&estate, self.settings()?, edit::Purpose::Request, &|_| false);
        Ok(TopicTrial {
            refusal: own.and_then(|own| editor.can_change(own).err()).map(|error| self.refusal(&error)),
            taken: group.members.iter().filter_map(|member| key_of(&member.definition.item, &cluster)).collect(),
            original: own.and_then(in_its_file),
            cluster,
        })
    }
}

impl TrialOptions {
    /// The group that defines the topic, and its place among the members.
    fn find(&self, groups: &[Group]) -> Option<(usize, usize)> {
        let wanted = Some(ContentKey::of_topic(self.name.clone()?, self.v_cluster.clone()));
        groups.iter().enumerate().find_map(|(number, group)| {
            let naming = Cluster::empty(group.context.clone());
            Some((number, group.members.iter().rposition(|member| key_of(&member.definition.item, &naming) == wanted)?))
        })
    }
}

fn as_written(definition: &Definition, estate: &Estate) -> Option<WrittenTopic> {
    let topic = definition.topic()?;
    let spelled = |(key, value): (&Text, &Text)| {
        let text = definition.span_of(&Field::ConfigValue(key.clone())).and_then(|span| estate.sources.text(span));
        let with_unit = text
            .map(|text| text.trim_matches(['"', '\'']))
            .filter(|text| units::expand(key, text).as_deref() == Some(value));
        (key.clone(), with_unit.map_or(value.clone(), Rc::from))
    };
    let topic = Topic { config: topic.config.iter().map(spelled).collect(), ..topic.clone() };
    Some(WrittenTopic { topic, location: estate.sources.locate(definition.span) })
}

impl TopicTrial {
    /// `changes` are as an edit request has them, and `supplied` is from a rehearsal.
    pub fn judge(&self, changes: &Node, supplied: Option<&Topic>) -> TopicVerdict {
        let (mut topic, mut faults) = self.changed(changes);
        if let Some(supplied) = supplied {
            fill_in(&mut topic, supplied);
        }
        let scope = Scope::of(topic.v_cluster.clone());
        let key = self.key_of(&topic);
        let was = self.original.as_ref().map(|own| self.key_of(own));
        // A name that was defined twice already is no reason to stop another change.
        let is_clash = self.taken.contains(&key) && was.as_ref() != Some(&key);
        let existing =
            if self.taken.contains(&key) { None } else { self.cluster.own_topic(&topic).map(|stored| &stored.topic) };
        let mut decision = if existing.is_some() {
            self.cluster.decide_update(&topic, &scope)
        } else {
            self.cluster.decide_create(&topic, &scope)
        };
        let landed = landed(&decision, &topic, existing);
        faults.extend(was.and_then(|was| self.refusal_to_move(&was.name, &key.name)).into_iter().flatten());
        let is_blocked = is_clash || !faults.is_empty();
        decision.findings.splice(0..0, faults);
        let (mut outcome, _) = self.cluster.answer(decision);
        outcome.ok &= !is_blocked;
        let readable = |(key, value): (&Text, &Text)| Some((key.clone(), units::readable(key, value)?.into()));
        TopicVerdict {
            outcome,
            earlier: self.original.as_ref().or(existing).cloned(),
            readable: topic.config.iter().filter_map(readable).collect(),
            topic,
            landed,
            is_blocked,
            refusal: self.refusal.clone(),
        }
    }

    pub(super) fn key_of(&self, topic: &Topic) -> ContentKey {
        self.cluster.topic_key(&topic.name, &topic.v_cluster)
    }

    /// With the faults of the fields that could not be taken.
    pub(super) fn changed(&self, changes: &Node) -> (Topic, Vec<Finding>) {
        let (mut topic, mut faults) = (self.original.clone().unwrap_or_default(), Vec::new());
        for entry in changes.entries() {
            match field_changes(&Node::empty_map().with(&entry.key, Some(entry.value.clone())), &topic) {
                Ok(own) => {
                    topic = applied(&topic, &own);
                    topic.unknown.retain(|hidden| own.iter().all(|(field, _)| field.path().as_deref() != Some(hidden)));
                }
                Err(error) => {
                    let counts = [Field::Partitions, Field::ReplicationFactor];
                    let field = counts.into_iter().find(|own| own.path().as_deref() == Some(&entry.key));
                    faults.push(INVALID_FIELD.finding(error.message().to_owned()).on(field.unwrap_or_default()));
                }
            }
        }
        let expanded =
            |(key, value): (&Text, &Text)| (key.clone(), units::expand(key, value).map_or(value.clone(), Text::from));
        topic.config = topic.config.iter().map(expanded).collect();
        (topic, faults)
    }

    fn refusal_to_move(&self, from: &Text, to: &str) -> Option<Vec<Finding>> {
        let ((old_stream, _), (new_stream, _)) = stream::split(from).zip(stream::split(to))?;
        if self.cluster.context().target != Target::Mapr || old_stream == new_stream {
            return None;
        }
        let mut whole = self.cluster.clone();
        whole.force(whole.decide_adopt(self.original.as_ref()?, &Scope::default()));
        Some(whole.decide_move(from, new_stream, &Scope::default()).findings)
    }
}

fn landed(decision: &Decision, topic: &Topic, existing: Option<&Topic>) -> Topic {
    match (decision.new_topic(), existing) {
        (Some(stored), _) => stored.topic.clone(),
        (None, Some(held)) => Topic {
            name: held.name.clone(),
            partitions: topic.partitions.or(held.partitions),
            replication_factor: topic.replication_factor.or(held.replication_factor),
            ..topic.clone()
        },
        (None, None) => topic.clone(),
    }
}
