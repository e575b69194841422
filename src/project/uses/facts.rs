//! Uses as house rules see them.

use super::{Index, Link, Placed, Uses, full_name};
use crate::base::source::Sources;
use crate::base::text::Text;
use crate::formats::Estate;
use crate::model::Topic;
use crate::model::settings::Settings;
use crate::model::settings::policy::UseFacts;
use crate::project::groups::Group;
use crate::project::origins::input_file;
use crate::rules::policy::variables::use_datum;
use crate::syntax::cel::Datum;

/// Answers `topic.uses` for the topics of one cluster.
pub struct TopicUses<'a> {
    index: Index<'a>,
    group: &'a Group<'a>,
    sources: &'a Sources,
    /// A use whose topic is not known may reach any.
    has_hidden_use: bool,
}

impl<'a> TopicUses<'a> {
    /// The uses, if a rule of any group reads them.
    pub fn gather(estate: &'a Estate, groups: &'a [Group<'a>], settings: &'a Settings) -> Option<Uses<'a>> {
        groups.iter().any(are_read).then(|| Uses::new(estate, groups, estate, settings))
    }

    /// `None` if no rule of the group at this position reads them.
    pub fn new(uses: &'a Uses<'a>, position: usize) -> Option<Self> {
        let group = uses.groups.get(position).filter(|group| are_read(group))?;
        let index = Index::new(uses.links().filter(|link| link.by.placement.groups.contains(&position)));
        let is_hidden = |by: &Placed| !by.user.hidden.is_empty() && by.placement.groups.contains(&position);
        Some(Self { index, group, sources: uses.sources, has_hidden_use: uses.users.iter().any(is_hidden) })
    }

    /// Hidden if there may be more, or if one of them may as well be in another cluster.
    pub fn of(&self, topic: &Topic) -> Datum {
        let links = self.index.reaching(&full_name(self.group, &topic.name), topic.v_cluster.as_ref());
        if self.has_hidden_use || topic.hides("name") || links.iter().any(|link| link.by.placement.groups.len() > 1) {
            return Datum::Hidden;
        }
        let policy = &self.group.context.settings.policy;
        Datum::List(links.into_iter().map(|link| use_datum(&link.facts(self.sources), policy)).collect())
    }
}

fn are_read(group: &Group) -> bool {
    group.context.settings.policy.compiled_rules.iter().any(|rule| rule.reads_uses)
}

impl Placed<'_> {
    /// The file that `paths` in a policy are held against.
    pub fn file(&self, sources: &Sources) -> Option<Text> {
        input_file(self.user.rendering.as_deref(), self.user.span, sources)
    }

    /// All that is known of a use whose topic is hidden.
    pub fn facts(&self, sources: &Sources) -> UseFacts {
        UseFacts {
            user: (!self.user.is_name_hidden).then(|| self.user.name.clone()),
            kind: Some(self.user.kind.name().into()),
            cluster: self.placement.cluster.clone(),
            file: self.file(sources),
            ..UseFacts::default()
        }
    }
}

impl Link<'_> {
    pub fn facts(self, sources: &Sources) -> UseFacts {
        UseFacts {
            topic: Some(self.topic.clone()),
            matching: Some(self.reference.matching.name().into()),
            role: Some(self.reference.role.name().into()),
            operations: Some(self.reference.operations.iter().collect()),
            ..self.by.facts(sources)
        }
    }
}
