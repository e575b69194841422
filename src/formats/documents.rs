//! Hands each YAML or JSON document to the reader of its format.

use super::format::{Reader, Surroundings};
use super::kustomize::{KUSTOMIZATIONS, Overlays};
use super::own_format;
use super::own_format::proposal::{Proposal, calls_itself_a_topic, topics_in_spec};
use super::problems::{self, INVALID_FIELD, UNRECOGNISED};
use super::template::Template;
use super::{Format, Output, bitnami, kubernetes, nodes, plan_file, recognise, snapshot, strimzi, template, terraform};
use crate::base::source::{FileId, Source, Span, path};
use crate::base::text::{escaped, holds, nearest, quoted};
use crate::syntax::tree::yaml::{Parsed, ProblemKind};
use crate::syntax::tree::{Entry, Node, Value};

struct Dispatcher<'a> {
    around: &'a Surroundings<'a>,
    output: Output,
}

/// Answers whether the file has anything to do with topics.
pub fn read(
    file: FileId,
    (parsed, template): &(Parsed, Option<Template>),
    around: &Surroundings,
    output: &mut Output,
) -> bool {
    let source = around.source;
    super::uses::read_documents(file, parsed, template.is_some(), around, output);
    let mut dispatcher = Dispatcher { around, output: Output::default() };
    dispatcher.output.literals = super::substitution::escaped_lookalikes(&parsed.documents, &source.text);
    let has_reader = || {
        let mut trial = Dispatcher { around, output: Output::default() };
        parsed.documents.iter().any(|document| trial.document(document)) && !trial.output.definitions.is_empty()
    };
    let mut is_ours = own_format::read(&parsed.documents, around, has_reader, &mut dispatcher.output)
        || parsed.documents.iter().filter(|document| dispatcher.document(document)).count() > 0
        || (parsed.problems.is_empty() && dispatcher.propose_format(&parsed.documents));
    let mut own = dispatcher.output;
    let is_damaged = !parsed.problems.is_empty();
    if !is_ours && (is_damaged || template.is_some()) {
        let is_marked = if is_chart_values(source) { bitnami::FORMAT.is_marked } else { recognise::bears_marker };
        is_ours = !source.discovered || is_marked(&source.text);
        let is_unread = is_ours && !is_damaged;
        if is_unread && let Some(template) = template {
            own.findings.push(template.unread(None));
        }
    }
    if !source.discovered && own.definitions.is_empty() && source.text.starts_with("//") {
        let finding = problems::SYNTAX.finding("JSON has no comments").at(Span::new(file, 0..2));
        output.findings.push(finding.help("remove the line, or start it with # and save the file as YAML"));
        return true;
    }
    if !is_ours {
        return false;
    }
    for problem in &parsed.problems {
        own.findings.push(match template {
            Some(template)
                if problem.kind == ProblemKind::Syntax && template.could_explain(problem.span, &source.text) =>
            {
                template.unread(Some(problem.span))
            }
            _ => problems::of_yaml(problem.clone()),
        });
    }
    if let Some(template) = template {
        let unread = parsed.documents.iter().filter(|document| document.is_unknown() && !own.definitions.is_empty());
        own.findings.extend(unread.map(|document| template.unread(Some(document.span))));
        template.review(&mut own);
    }
    template::propose_vars(&source.text, file, around.vars, &mut own.findings);
    output.append(own);
    true
}

impl Dispatcher<'_> {
    /// Answers whether a file that no reader takes looks like topics all the same.
    fn propose_format(&mut self, documents: &[Node]) -> bool {
        let Surroundings { source, neighbours, .. } = self.around;
        if source.discovered && !["artition", "hards"].iter().any(|word| holds(&source.text, word)) {
            return false;
        }
        let is_chart = |folder| neighbours.at(&path::joined(folder, "Chart.yaml")).is_some();
        let is_for_helm = || {
            source.project_path.contains("values") || path::ancestors(path::folder(&source.project_path)).any(is_chart)
        };
        let may_be_own = |document: &&Node| {
            (document.get("kind").is_none() || calls_itself_a_topic(document)) && !snapshot::recognises(document)
        };
        let proposal = documents.iter().filter(may_be_own).find_map(|document| Proposal::of(document, source));
        let proposal = proposal.filter(|proposal| !source.discovered || (proposal.is_plain && !is_for_helm()));
        self.output.findings.extend(proposal.iter().map(|proposal| proposal.finding(source)));
        proposal.is_some()
    }

    fn document(&mut self, document: &Node) -> bool {
        match document.text_at(&["kind"]) {
            _ if self.output.is_past_limits() => true,
            Some(kind) => self.resource(document, kind),
            None if matches!(document.value, Value::List(_)) => self.list(document),
            None => self.kindless(document) || self.lost_kind(document),
        }
    }

    /// A topic resource whose `kind` is misspelt, missing or hidden must not vanish.
    fn lost_kind(&mut self, document: &Node) -> bool {
        let group = kubernetes::group(document);
        let is_misspelt = |entry: &&Entry| {
            matches!(nodes::text(&entry.value), "KafkaTopic" | "Topic") && nearest(&entry.key, ["kind"]).is_some()
        };
        let has_topic_fields =
            || ["partitions", "partitionCount", "topicName"].iter().any(|key| document.at(&["spec", key]).is_some());
        let misspelt = document.entries().iter().find(is_misspelt);
        if group.is_empty() || kubernetes::is_other_messaging(group) || (misspelt.is_none() && !has_topic_fields()) {
            return false;
        }
        let finding = match (misspelt, nodes::field(document, &["kind"])) {
            (Some(entry), _) => {
                let finding = INVALID_FIELD.finding(format!("there is no field {} here", quoted(&entry.key)));
                finding.at(entry.key_span).help("did you mean kind?").misspelling(entry.key_span, "kind").safely()
            }
            _ if !["kafka", "redpanda", "confluent"].iter().any(|word| group.contains(word)) => return false,
            (None, Some(kind)) if kind.is_unknown() => problems::hidden("kind", kind),
            (None, Some(kind)) => problems::wrong_type("kind", "a string", kind),
            (None, None) => problems::missing("kind", document),
        };
        self.output.findings.push(finding);
        true
    }

    fn resource(&mut self, resource: &Node, kind: &str) -> bool {
        let group = strimzi::group(resource, self.around);
        let is_misspelt = || group.contains("kafka") && nearest(kind, ["KafkaTopic"]).is_some();
        let is_topic =
            (matches!(kind, "Topic" | "KafkaTopic") || is_misspelt()) && !kubernetes::is_other_messaging(group);
        let is_cluster = group == strimzi::GROUP && matches!(kind, "Kafka" | "KafkaNodePool");
        if is_topic || is_cluster {
            self.around.neighbours.want_around(resource.span.file, &KUSTOMIZATIONS);
        }
        if (is_topic || is_cluster) && self.around.overlays.is_patch(resource) {
            if is_topic {
                self.output.findings.push(Overlays::patch_note(resource));
            }
            return true;
        }
        let (around, output) = (self.around, &mut self.output);
        if Format::readers().any(|(_, reader)| match reader {
            Reader::Resource(read) => read(resource, around, output),
            Reader::Manifest(read) => read(resource, output),
            _ => false,
        }) {
            return true;
        }
        match (group, kind) {
            (_, "List" | "KafkaTopicList" | "TopicList") if resource.get("items").is_some() => {
                return self.all(nodes::items_at(resource, &["items"]));
            }
            ("" | "template.openshift.io", "Template") => return self.all(nodes::items_at(resource, &["objects"])),
            _ if is_topic || kind == "AliasTopic" => {
                let message = match group {
                    "" => format!("{kind} has no apiVersion that says whose resource it is, so it was not checked"),
                    _ => format!("{} of {} is not a resource that topicwise checks", escaped(kind), quoted(group)),
                };
                output.findings.push(UNRECOGNISED.finding(message).at(resource.get("kind").unwrap_or(resource).span));
            }
            _ => {
                let is_foreign = !group.is_empty() && !kubernetes::is_other_messaging(group);
                let Some(list) = is_foreign.then(|| topics_in_spec(resource)).flatten() else { return false };
                let message = format!("the topics that {} of {} lists were not checked", escaped(kind), quoted(group));
                output.findings.push(UNRECOGNISED.finding(message).at(list.key_span));
            }
        }
        true
    }

    fn all(&mut self, documents: &[Node]) -> bool {
        let is_ours = documents.iter().filter(|item| item.is_map() && self.document(item)).count() > 0;
        let hidden = documents.iter().filter(|item| is_ours && item.is_unknown());
        self.output.findings.extend(hidden.map(|item| problems::hidden("part of the list", item)));
        is_ours
    }

    /// Resources as an API lists them, or topics without a file around them.
    fn list(&mut self, list: &Node) -> bool {
        let items = list.items();
        if items.iter().any(|item| item.get("kind").is_some() || item.get("pluginClass").is_some()) {
            return self.all(items);
        }
        let is_topic = |item: &Node| {
            item.text().is_some()
                || (item.get("name").is_some()
                    && item.entries().iter().all(|entry| plan_file::TOPIC_FIELDS.contains(&&*entry.key)))
        };
        let is_topics = !self.around.source.discovered && !items.is_empty() && items.iter().all(is_topic);
        if is_topics {
            for item in items {
                plan_file::read_topic(item, Format::PlanFile, &mut self.output);
            }
        }
        is_topics
    }

    fn kindless(&mut self, document: &Node) -> bool {
        let (around, output) = (self.around, &mut self.output);
        let is_discovered = around.source.discovered;
        if is_discovered && is_chart_values(around.source) {
            return bitnami::read(document, around, output);
        }
        // A snapshot that lies among the definitions is not one of them.
        if document.is_unknown() || (is_discovered && snapshot::recognises(document)) {
            return false;
        }
        terraform::read_json(document, is_discovered, output)
            || Format::readers()
                .any(|(_, reader)| matches!(reader, Reader::Document(read) if read(document, around, output)))
    }
}

/// A chart's values may look like any format, and mean whatever its templates make of them.
fn is_chart_values(source: &Source) -> bool {
    path::file_name(&source.path).starts_with("values") && !source.text.contains("topicwise")
}
