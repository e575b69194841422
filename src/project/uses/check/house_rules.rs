//! The organisation's own rules on uses: those in CEL, and what an owner's folder may grant.

use super::{FIELD, Judge};
use crate::base::text::{Map, Text, pattern};
use crate::formats::Definition;
use crate::formats::uses::{UseKind, UseMatch, UseRole};
use crate::model::Field;
use crate::model::context::Effective;
use crate::model::finding::Finding;
use crate::model::settings::Settings;
use crate::model::settings::policy::{RuleSubject, UseFacts};
use crate::project::origins::with_origin;
use crate::project::uses::{Link, Placed, Uses, full_name};
use crate::rules::naming::is_system_topic;
use crate::rules::policy::variables::{Variables, Version, use_datum};
use crate::rules::policy::{expressions, owners};
use std::cell::OnceCell;

/// By the position of their group, their virtual cluster and their name.
type Definitions<'a> = Map<(usize, Option<&'a Text>, Text), Vec<&'a Definition>>;

impl Judge<'_> {
    pub(super) fn check_house_rules(&mut self) {
        let (uses, definitions) = (self.uses, OnceCell::new());
        for by in &uses.users {
            let settings = self.settings_of(by);
            if !settings.has_policy || by.user.is_unreadable {
                continue;
            }
            self.check_access(by, settings);
            if settings.policy.compiled_rules.iter().any(|rule| rule.subject == RuleSubject::Use) {
                self.apply_rules(by, settings, definitions.get_or_init(|| definitions_in(uses)));
            }
        }
    }

    fn check_access(&mut self, by: &Placed, settings: &Settings) {
        if by.user.kind != UseKind::Acl {
            return;
        }
        let Some(file) = by.file(self.uses.sources) else { return };
        let hosts = owners::of_file(&settings.policy, &file);
        if hosts.is_empty() {
            return;
        }
        for link in by.links().filter(|link| link.reference.role != UseRole::Denied) {
            let reach = match link.reference.matching {
                UseMatch::Name if is_system_topic(link.topic) => continue,
                UseMatch::Name => owners::Reach::Name(link.topic),
                UseMatch::Prefix => owners::Reach::Prefix(link.topic.to_string()),
                UseMatch::Pattern => owners::Reach::Prefix(pattern::literal_start(link.topic)),
            };
            if let Some(finding) = owners::check_access(&settings.policy, &hosts, &reach) {
                self.report(finding, link);
            }
        }
        for span in &by.user.hidden {
            self.keep(owners::hidden_access().on(Field::Other(FIELD)).at(*span), by);
        }
    }

    fn apply_rules(&mut self, by: &Placed, settings: &Settings, definitions: &Definitions) {
        let sources = self.uses.sources;
        for link in by.links().filter(|link| !is_system_topic(link.topic)) {
            let facts = link.facts(sources);
            let findings = match self.named_definitions(link, definitions)[..] {
                [] => self.judge_use(settings, &facts, Version::Absent),
                [(position, definition)] => {
                    let topic = with_origin(&settings.policy, definition, sources, Default::default());
                    let config = self.uses.groups.get(position).zip(topic.as_ref());
                    let config = config.map(|(group, topic)| Effective::new(&group.context, topic));
                    self.judge_use(settings, &facts, config.as_ref().map_or(Version::Hidden, Version::Known))
                }
                _ => self.judge_use(settings, &facts, Version::Hidden),
            };
            for finding in findings {
                self.report(finding, link);
            }
        }
        for span in &by.user.hidden {
            for finding in self.judge_use(settings, &by.facts(sources), Version::Hidden) {
                let finding = finding.on(Field::Other(FIELD)).at(*span);
                let is_certain = by.placement.is_told && !by.user.is_tentative;
                self.keep(if is_certain { finding } else { finding.at_most_warning() }, by);
            }
        }
    }

    /// The definitions of the topic that it names, in each cluster that it may be in.
    fn named_definitions<'d>(&self, link: Link, definitions: &Definitions<'d>) -> Vec<(usize, &'d Definition)> {
        if link.reference.matching != UseMatch::Name {
            return Vec::new();
        }
        let in_group = |position: &usize| {
            let found = definitions.get(&(*position, link.by.user.v_cluster.as_ref(), link.topic.clone()));
            found.into_iter().flatten().map(|definition| (*position, *definition)).collect::<Vec<_>>()
        };
        link.by.placement.groups.iter().flat_map(in_group).collect()
    }

    fn judge_use(&mut self, settings: &Settings, facts: &UseFacts, topic: Version) -> Vec<Finding> {
        if self.stop.is_some() {
            return Vec::new();
        }
        let used = use_datum(facts, &settings.policy);
        let variables = Variables { topic, before: Version::Absent, used: Some(&used) };
        let rules = settings.policy.compiled_rules.iter().filter(|rule| rule.subject == RuleSubject::Use);
        let findings: Vec<Finding> = rules.filter_map(|rule| expressions::apply(rule, settings, variables)).collect();
        self.stop = findings.iter().find(|finding| finding.stops_the_run).map(Finding::to_error);
        findings
    }
}

fn definitions_in<'a>(uses: &Uses<'a>) -> Definitions<'a> {
    let mut definitions = Definitions::default();
    for (position, group) in uses.groups.iter().enumerate() {
        for definition in group.members.iter().map(|member| member.definition) {
            if let Some(topic) = definition.named_topic() {
                let key = (position, topic.v_cluster.as_ref(), full_name(group, &topic.name));
                definitions.entry(key).or_default().push(definition);
            }
        }
    }
    definitions
}
