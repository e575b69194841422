//! Writes a form's topic into a copy of the files, to learn what only the files can tell.

use super::trial::{TopicTrial, TrialOptions};
use crate::base::error::Result;
use crate::base::text::Text;
use crate::model::{Config, Topic};
use crate::project::Project;
use crate::project::edit::{EditOptions, EditOutcome, EditRequest};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Rehearsal {
    pub outcome: EditOutcome,
    /// Only the values that the form leaves out and the files fill in, as a Terraform module's defaults do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supplied: Option<Topic>,
}

impl Project {
    /// `request` adds or changes the topic of the trial.
    pub(crate) fn rehearse(&self, trial: &TopicTrial, request: EditRequest, cluster: &str) -> Result<Rehearsal> {
        request.check()?;
        let asked = request.to.as_ref().map(|changes| trial.changed(changes).0).unwrap_or_default();
        // Otherwise the edit is refused unless the topic reads back as it was asked for.
        let may_gain = request.from.is_none() || asked.partitions.is_none() || asked.replication_factor.is_none();
        let edited = self.edited(&[request], &EditOptions { cluster: Some(cluster.into()) });
        let written = match &edited {
            Ok(edited) if may_gain => {
                let key = trial.key_of(&asked);
                let options = TrialOptions { cluster: cluster.into(), name: Some(key.name), v_cluster: key.v_cluster };
                edited.written_topic(&options)?
            }
            _ => None,
        };
        Ok(Rehearsal { supplied: written.map(|own| lacking_in(&asked, &own.topic)), outcome: self.outcome(edited) })
    }
}

/// What `other` has and `topic` leaves out.
fn lacking_in(topic: &Topic, other: &Topic) -> Topic {
    let count = |own: Option<i64>, others: Option<i64>| if own.is_none() { others } else { None };
    let pairs = |own: &Config, others: &Config| {
        let lacking = others.iter().filter(|(key, _)| own.get(key).is_none());
        lacking.map(|(key, value)| (key.clone(), value.clone())).collect()
    };
    let is_left_out = |field: &&Text| match &***field {
        "name" => false,
        "partitions" => topic.partitions.is_none(),
        "replicationFactor" => topic.replication_factor.is_none(),
        field => field.strip_prefix("config.").is_none_or(|key| topic.config.get(key).is_none()),
    };
    Topic {
        partitions: count(topic.partitions, other.partitions),
        replication_factor: count(topic.replication_factor, other.replication_factor),
        config: pairs(&topic.config, &other.config),
        labels: pairs(&topic.labels, &other.labels),
        unknown: other.unknown.iter().filter(is_left_out).filter(|own| !topic.unknown.contains(own)).cloned().collect(),
        ..Topic::named(&topic.name)
    }
}

/// The form may have changed since the rehearsal, so its own values come first.
pub(super) fn fill_in(topic: &mut Topic, supplied: &Topic) {
    let lacking = lacking_in(topic, supplied);
    topic.partitions = topic.partitions.or(lacking.partitions);
    topic.replication_factor = topic.replication_factor.or(lacking.replication_factor);
    for (own, more) in [(&mut topic.config, &lacking.config), (&mut topic.labels, &lacking.labels)] {
        for (key, value) in more.iter() {
            own.set(key.clone(), value.clone());
        }
    }
    topic.unknown.extend(lacking.unknown);
}
