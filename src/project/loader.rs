//! The one loader: it puts one group's definitions into a cluster, in the order in which they depend on each other.

use super::check::report::ClientReference;
use super::duplicates::{self, CLUSTERS_HELP, Meeting};
use super::groups::{Group, Member};
use super::origins::{Background, with_origin};
use super::phase::{self, Phase};
use super::place::place;
use crate::base::error::{Error, Result};
use crate::base::source::Sources;
use crate::base::text::{Map, Set, Text, escaped, quoted};
use crate::cluster::ops::clients::ClientRole;
use crate::cluster::{Cluster, Decision, Scope, Status};
use crate::formats::{self, Format, Item, check_finding_count, problems::TEMPLATED};
use crate::model::finding::{Finding, Involved, Message};
use crate::model::{Client, ConcentrationRule, Field, Topic, virtual_cluster};
use crate::rules::concentration::{
    compatibility::BACKING_UNKNOWN,
    shape::{BACKING_MISSING, slot_field},
};
use crate::rules::config::keys::bears_on_records;
use crate::rules::naming::neighbours::{CASE_CLASH, COLLISION, EXISTS};
use crate::rules::policy::jikkou;

/// How many earlier definitions of a name are compared with a new one.
const DEEPEST_HISTORY: usize = 64;

/// Why the definitions are loaded.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To find every fault. A refused definition counts as present, so that one fault gives one finding.
    Check,
    /// To have the cluster that they describe. Only what its target refuses is left out: it knows no house rules.
    Derive,
    /// To act as a deploy tool on a running simulation. House rules refuse too, a second definition of a name
    /// updates the first, and a topic whose name is hidden is left out.
    Deploy,
}

pub struct Loader<'a> {
    group: &'a Group<'a>,
    sources: &'a Sources,
    purpose: Purpose,
    background: Background<'a>,
    /// Why the loading cannot go on.
    stop: Option<Error>,
    pub cluster: Cluster,
    /// The cluster before any definition. Each environment that defines a topic starts from it.
    as_found: Cluster,
    pub findings: Vec<Finding>,
    pub references: Vec<ClientReference>,
    /// Under `Purpose::Deploy`, how many definitions the cluster took and how many it did not.
    pub loaded: usize,
    pub left_out: usize,
    /// By a topic's id, the member that last defined it.
    topic_definers: Map<u32, usize>,
    /// The same for streams and rules, by virtual cluster and name.
    other_definers: Map<(Option<Text>, Text), usize>,
    /// By member, the one that defined its name before it.
    predecessors: Map<usize, usize>,
    said_once: Set<(&'static str, Message)>,
}

impl<'a> Loader<'a> {
    /// Starts from a cluster that holds only what `existing` gives.
    pub fn new(group: &'a Group<'a>, sources: &'a Sources, purpose: Purpose, now: i64) -> Self {
        let mut cluster = Cluster::empty(group.context.clone());
        cluster.now = now;
        for topic in group.existing.iter().flatten() {
            let adoption = cluster.decide_adopt(topic, &Scope::default());
            cluster.force(adoption);
        }
        Self::onto(cluster, group, sources, purpose)
    }

    pub fn onto(cluster: Cluster, group: &'a Group<'a>, sources: &'a Sources, purpose: Purpose) -> Self {
        Self {
            group,
            sources,
            purpose,
            background: Background::default(),
            stop: None,
            loaded: 0,
            left_out: 0,
            as_found: cluster.clone(),
            cluster,
            findings: Vec::new(),
            references: Vec::new(),
            topic_definers: Map::default(),
            other_definers: Map::default(),
            predecessors: Map::default(),
            said_once: Set::default(),
        }
    }

    pub fn knowing(self, background: Background<'a>) -> Self {
        Self { background, ..self }
    }

    pub fn load(mut self) -> Result<Self> {
        let members = &self.group.members;
        self.cluster.reserve(members.len());
        self.topic_definers.reserve(members.len());
        // Streams, backing topics and rules that several environments define, each in its own way.
        let mut foundations: Map<&str, Vec<usize>> = Map::default();
        let mut current = None;
        for (phase, index) in phase::steps(members) {
            let Some(member) = members.get(index) else { continue };
            if !self.predecessors.is_empty() && current.replace((phase, member.folder)) != Some((phase, member.folder))
            {
                for index in foundations.get(member.folder).into_iter().flatten() {
                    self.restore(*index);
                }
            }
            self.step(phase, index, member);
            if phase < Phase::Topics {
                foundations.entry(member.folder).or_default().push(index);
            }
            self.stop.take().map_or_else(|| check_finding_count(self.findings.len()), Err)?;
        }
        Ok(self)
    }

    fn step(&mut self, phase: Phase, index: usize, member: &Member) {
        let decision = match &member.definition.item {
            Item::Topic(topic) if self.purpose == Purpose::Deploy && topic.hides("name") => return self.left_out += 1,
            Item::Topic(topic) => return self.define_topic(topic, index, member),
            Item::Client(_) | Item::Acl(_) if cfg!(not(feature = "files")) => return,
            Item::Client(client) => return self.follow_client(client, phase, member),
            Item::Stream(stream) => {
                self.claim((None, stream.path.clone()), index, member);
                self.cluster.decide_put_stream(stream)
            }
            Item::ConcentrationRule(rule) => {
                self.claim((virtual_cluster(rule.v_cluster.clone()), rule.name.clone()), index, member);
                self.decide_rule(rule, member)
            }
            Item::VirtualCluster { name, spec } => self.cluster.decide_put_virtual_cluster(name, spec.clone()),
            Item::Acl(acl) => self.cluster.decide_create_acl(acl, &Scope::default()),
            Item::Cluster(_) | Item::Governance(_) | Item::Deletion(_) => return,
        };
        self.carry_out(decision, member);
    }

    /// Puts a folder's own version of something back, in silence, before that folder's dependants are judged.
    fn restore(&mut self, index: usize) {
        let Some(member) = self.group.members.get(index) else { return };
        let decision = match &member.definition.item {
            Item::Stream(stream) => self.cluster.decide_put_stream(stream),
            Item::ConcentrationRule(rule) => self.cluster.decide_put_rule(rule, &Scope::default()),
            Item::Topic(topic) => {
                self.cluster.forget(&topic.name, &Scope::default());
                self.cluster.decide_adopt(topic, &Scope::default())
            }
            _ => return,
        };
        self.apply(decision);
        if let Some(topic) = member.definition.topic() {
            self.note_definer(topic, index);
        }
    }

    fn apply(&mut self, decision: Decision) -> Vec<Finding> {
        match self.purpose {
            Purpose::Derive if decision.is_refused_by_target() => decision.findings,
            Purpose::Check | Purpose::Derive => self.cluster.force(decision),
            Purpose::Deploy => {
                let (status, findings) = self.cluster.attempt(decision);
                if status == Status::Applied {
                    self.loaded += 1;
                } else {
                    self.left_out += 1;
                }
                findings
            }
        }
    }

    fn carry_out(&mut self, decision: Decision, member: &Member) {
        for finding in self.apply(decision) {
            self.report(finding, member);
        }
    }

    fn define_topic(&mut self, topic: &Topic, index: usize, member: &Member) {
        let scope = Scope::of(topic.v_cluster.clone());
        let is_named = !topic.hides("name");
        // Readers report unknown values in files. Topics passed in by a program have no reader, so report them here.
        for field in topic
            .unknown
            .iter()
            .filter(|field| member.definition.format == Format::Object && !field.starts_with("labels"))
        {
            let finding = TEMPLATED.finding(format!("{} was not checked: it is marked unknown", escaped(field)));
            self.report(finding.about(topic.name.clone()), member);
        }
        if is_named
            && self.purpose != Purpose::Deploy
            && let Some(earlier) = self.definer_of(&topic.name, &scope)
        {
            self.repeat(&topic.name, earlier, index, member);
            self.cluster.forget(&topic.name, &scope);
            if let Some(found) = self.as_found.topic(&topic.name, &scope) {
                self.cluster.force(self.cluster.decide_adopt(&found.topic, &Scope::default()));
            }
        }
        let context = &self.group.context;
        let placed =
            with_origin(&self.cluster.context().settings.policy, member.definition, self.sources, self.background);
        let mut decision = self.cluster.decide_put_topic(placed.as_ref().unwrap_or(topic), &scope);
        if cfg!(feature = "files")
            && self.purpose == Purpose::Check
            && !context.jikkou_policies.is_empty()
            && let Some(resource) = formats::jikkou::as_resource(member.definition)
        {
            let findings = jikkou::check(context, resource).into_iter();
            decision.findings.extend(findings.map(|finding| finding.about(topic.name.clone())));
        }
        let last_id = self.cluster.last_topic_id();
        self.carry_out(decision, member);
        match self.cluster.last_topic_id() {
            // A backing topic that is made on the way comes first, so the newest is this one.
            id if id != last_id && is_named => self.note_definer_of(id, index),
            _ if is_named => self.note_definer(topic, index),
            _ => {}
        }
    }

    fn note_definer(&mut self, topic: &Topic, index: usize) {
        if let Some(stored) = self.cluster.topic(&topic.name, &Scope::of(topic.v_cluster.clone())) {
            self.note_definer_of(stored.id, index);
        }
    }

    fn note_definer_of(&mut self, id: u32, index: usize) {
        self.topic_definers.insert(id, index);
    }

    fn definer_of(&self, name: &str, scope: &Scope) -> Option<usize> {
        self.topic_definers.get(&self.cluster.topic(name, scope)?.id).copied()
    }

    fn claim(&mut self, key: (Option<Text>, Text), index: usize, member: &Member) {
        if let Some(earlier) = self.other_definers.insert(key.clone(), index)
            && self.purpose != Purpose::Deploy
        {
            self.repeat(&key.1, earlier, index, member);
        }
    }

    fn repeat(&mut self, name: &Text, earlier: usize, index: usize, member: &Member) {
        self.predecessors.insert(index, earlier);
        let history =
            std::iter::successors(Some(earlier), |index| self.predecessors.get(index).copied()).take(DEEPEST_HISTORY);
        if let Some(mut finding) =
            duplicates::judge(name, member, history.filter_map(|index| self.group.members.get(index)))
        {
            if let Some(topic) = member.definition.topic() {
                (finding.topic, finding.v_cluster) = (Some(name.clone()), topic.v_cluster.clone());
            }
            self.report(finding, member);
        }
    }

    /// A Conduktor resource often names things that are defined elsewhere, so their absence proves nothing.
    fn decide_rule(&self, rule: &ConcentrationRule, member: &Member) -> Decision {
        let mut decision = self.cluster.decide_put_rule(rule, &Scope::default());
        if member.definition.format != Format::Conduktor || self.purpose == Purpose::Deploy {
            return decision;
        }
        for finding in decision
            .findings
            .iter_mut()
            .filter(|finding| finding.rule.id == BACKING_MISSING.id && self.group.existing.is_none())
        {
            let Some((_, name)) = rule.slots().find(|(policy, _)| slot_field(*policy) == finding.field) else {
                continue;
            };
            let message = format!(
                "the backing topic {} is not defined in these files, so nothing was checked against it",
                quoted(name)
            );
            *finding = BACKING_UNKNOWN
                .finding(message)
                .on(finding.field.clone())
                .help("include its definition, or set existing");
        }
        if let Some(name) = rule.v_cluster.as_ref().filter(|name| !self.cluster.has_virtual_cluster(name)) {
            let finding =
                BACKING_UNKNOWN.finding(format!("the virtual cluster {} is not defined in these files", quoted(name)));
            decision
                .findings
                .push(finding.on(Field::Other("vCluster")).help("it must exist before the rule is applied"));
        }
        decision
    }

    fn follow_client(&mut self, client: &Client, phase: Phase, member: &Member) {
        let (role, references) = match phase {
            Phase::Producers => {
                self.carry_out(self.cluster.decide_put_client(client), member);
                (ClientRole::Produces, &client.produces)
            }
            _ => (ClientRole::Consumes, &client.consumes),
        };
        if self.purpose == Purpose::Deploy {
            return;
        }
        let scope = Scope {
            v_cluster: virtual_cluster(client.v_cluster.clone()),
            default_stream: client.default_stream.clone(),
            client: None,
        };
        for reference in references {
            let (fate, topic, mut decision) = self.cluster.decide_reference(reference, role, &scope);
            for finding in &mut decision.findings {
                finding.message = format!("client {}: {}", quoted(&client.name), finding.message).into();
                finding.field = Field::Reference(reference.clone());
                finding.withdraw_fix();
            }
            // A check goes on as if the first message had been sent; a derived cluster has seen none.
            let findings = if self.purpose == Purpose::Check && !self.cluster.refuses(&decision) {
                self.cluster.force(decision)
            } else {
                decision.findings
            };
            for finding in findings {
                self.report(finding, member);
            }
            let cluster = self.group.name.clone();
            self.references.push(ClientReference {
                client: client.name.clone(),
                role,
                reference: reference.clone(),
                fate,
                topic,
                cluster,
            });
        }
    }

    fn report(&mut self, mut finding: Finding, member: &Member) {
        if finding.once.take().is_some_and(|key| !self.said_once.insert((finding.rule.id, key))) {
            return;
        }
        place(&mut finding, member.definition, self.sources);
        if finding.stops_the_run {
            self.stop = Some(finding.to_error().located(self.sources));
        }
        finding.definition = Some(member.index);
        if finding.is_safe && self.would_change_what_is_kept(&finding, member) {
            finding.is_safe = false;
        }
        if let Some((other, field, label)) =
            finding.involves.take().and_then(|involved| self.find_involved(involved, &finding))
        {
            if [COLLISION.id, CASE_CLASH.id, EXISTS.id].contains(&finding.rule.id) {
                finding = match duplicates::meeting(member, other) {
                    Meeting::Certain => finding,
                    Meeting::Never if self.purpose == Purpose::Check => return,
                    Meeting::Likely => finding.at_most_warning().help(format!("rename one; {CLUSTERS_HELP}")),
                    Meeting::Undecided | Meeting::Never => finding.at_most_warning(),
                };
            }
            finding = finding.related(other.definition.span_of(&field).unwrap_or(other.definition.span), label);
        }
        if member.definition.topic().is_some_and(|topic| topic.hides("name")) {
            finding.topic = None;
        }
        self.group.claim(&mut finding, member.definition.cluster.as_ref());
        // A deployment has graded its findings already, to know whether they refuse.
        if self.purpose == Purpose::Deploy || self.group.context.grade(&mut finding) {
            self.findings.push(finding);
        }
    }

    /// A definition that is refused today may be of a topic that works, and keeps its records for longer.
    fn would_change_what_is_kept(&self, finding: &Finding, member: &Member) -> bool {
        let (Field::ConfigKey(key) | Field::ConfigValue(key)) = &finding.field else { return false };
        let is_there = |topic: &Topic| self.as_found.topic(&topic.name, &Scope::of(topic.v_cluster.clone())).is_some();
        (bears_on_records(key) || finding.suggestion.as_deref().is_some_and(bears_on_records))
            && member.definition.topic().is_some_and(is_there)
    }

    fn find_involved(&self, involved: Involved, finding: &Finding) -> Option<(&'a Member<'a>, Field, &'static str)> {
        let (index, field, label) = match involved {
            Involved::Topic(name) => {
                (self.definer_of(&name, &Scope::of(finding.v_cluster.clone()))?, Field::Name, "the other topic")
            }
            Involved::Backing(name) => {
                (self.definer_of(&name, &Scope::default())?, finding.field.clone(), "the backing topic")
            }
            Involved::ConcentrationRule(name) => {
                (*self.other_definers.get(&(finding.v_cluster.clone(), name))?, Field::Other("pattern"), "the rule")
            }
        };
        Some((self.group.members.get(index)?, field, label))
    }
}
