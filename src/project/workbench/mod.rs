//! What the planner asks of a project: one cluster at a time, in which every change is an edit to the files.

mod environments;
mod following;
mod needed;
mod overview;
mod preview;
mod rehearsal;
mod requests;
mod secrets;
mod sharing;
mod sifting;
#[cfg(test)]
mod tests;
mod trial;
mod unnamed;

pub use following::FollowOptions;
pub use trial::{TopicTrial, TrialOptions};

use super::Project;
use super::groups::{Group, groups, keep_named};
use super::simulation::{Assumption, derive};
use crate::base::error::Result;
use crate::cluster::{Cluster, Content, ContentKey, Kept};
use crate::formats::{Estate, Item};

impl Project {
    /// The cluster that the files describe, with what is kept beside them. `""` is the one without a name.
    pub(crate) fn cluster_with(&self, name: &str, kept: &Kept, now: i64) -> Result<Cluster> {
        Ok(self.shown_cluster(name, now)?.with_kept(kept))
    }

    fn shown_cluster(&self, name: &str, now: i64) -> Result<Cluster> {
        derive(&*self.estate()?, self.settings()?, Some(name), Assumption::AsNeeded, now)
    }

    /// As the settings list them, and the others by name.
    fn groups_in_order<'a>(&self, estate: &'a Estate) -> Result<Vec<Group<'a>>> {
        let settings = self.settings()?;
        let mut all = groups(estate, settings)?;
        all.sort_by_cached_key(|group| {
            let position = settings.by_cluster.iter().position(|entry| Some(&entry.name) == group.name.as_ref());
            (position.unwrap_or(usize::MAX), group.name.clone())
        });
        Ok(all)
    }

    /// Several, where formats for different targets share the name.
    fn groups_named<'a>(&self, estate: &'a Estate, name: &str) -> Result<Vec<Group<'a>>> {
        let mut all = groups(estate, self.settings()?)?;
        keep_named(&mut all, Some(name));
        Ok(all)
    }
}

/// What the cluster knows a definition's subject by.
fn key_of(item: &Item, cluster: &Cluster) -> Option<ContentKey> {
    let content = match item {
        Item::Topic(topic) if !topic.hides("name") => return Some(cluster.topic_key(&topic.name, &topic.v_cluster)),
        Item::Stream(stream) => Content::Stream(stream.clone()),
        Item::ConcentrationRule(rule) => Content::Rule((**rule).clone()),
        Item::VirtualCluster { name, .. } => Content::VirtualCluster(name.clone()),
        Item::Acl(acl) => Content::Acl(acl.clone()),
        Item::Client(client) => Content::Client((**client).clone()),
        _ => return None,
    };
    Some(content.key())
}
