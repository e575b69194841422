//! Conduktor's resources: Console's `Topic`, and Gateway's `ConcentrationRule`, `VirtualCluster` and policies.

use super::edit::fresh::Demand;
use super::edit::layout::{self, Editing, Layout, Words};
use super::format::{Declaration, Platform, Reader, Surroundings};
use super::nodes::field;
use super::problems::{self, IGNORED_FIELD};
use super::recognise::has_kind;
use super::tools::{Reaction, Tool};
use super::topic_fields::{Conversion, TopicFields};
use super::{Definition, Format, Item, Output, kubernetes, plan_file};
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::model::{Compatibility, ConcentrationRule, Field, PhysicalTopics, virtual_cluster};
use crate::syntax::cel::Datum;
use crate::syntax::tree::Node;
use serde::Deserialize;

/// The CLI turns YAML into JSON as kubectl does, after expanding `${NAME}`.
pub const CONVERSION: Conversion = Conversion { takes_quoted_counts: true, ..Conversion::KUBERNETES };

pub static FORMAT: Declaration = Declaration {
    readers: &[Reader::Resource(read), Reader::Document(read)],
    keywords: &["opic", "oncentration", "VirtualCluster", "ApplicationInstance", "ResourcePolicy", "policiesRef"],
    is_marked,
    platform: Platform::Any,
    is_live: false,
    editing: Editing::Tree(&Layout {
        replicas: &["spec", "replicationFactor"],
        config: &["spec", "configs"],
        shared: &[&["apiVersion"], &["kind"], &["metadata", "cluster"]],
        is_resource: false,
        words: Words::Kafka(Demand::String),
        ..layout::RESOURCE
    }),
    tool: Tool {
        name: "Conduktor",
        spares: Some("deletes it with `apply --enable-state`, and otherwise only on `conduktor delete`"),
        rename: Reaction::Unknown,
        shrink: Reaction::Refuses,
        grow: Reaction::Refuses,
        replicas: Reaction::Refuses,
        config: Reaction::Performs,
    },
};

fn is_marked(text: &str) -> bool {
    let has_version = || ["kafka/v2", "ersion: v2", "\"v2\""].iter().any(|version| text.contains(version));
    has_kind(text, &["ConcentrationRule"]) || (has_kind(text, &["Topic"]) && has_version())
}

fn read(resource: &Node, _: &Surroundings, output: &mut Output) -> bool {
    let version = resource.text_at(&["apiVersion"]);
    match (kubernetes::group(resource), resource.text_at(&["kind"]).unwrap_or_default()) {
        (_, "Topic") if matches!(version, Some("v2" | "kafka/v2")) => read_topic(resource, output),
        ("gateway" | "", "ConcentrationRule") => read_rule(resource, output),
        ("gateway", "VirtualCluster") => read_virtual_cluster(resource, output),
        ("gateway" | "", "Interceptor" | "GatewayInterceptor")
            if is_policy(resource.text_at(&["spec", "pluginClass"])) =>
        {
            read_governance(resource, Format::Conduktor, output);
        }
        ("self-serve" | "self-service" | "", "TopicPolicy" | "ResourcePolicy" | "ApplicationInstance") => {
            read_governance(resource, Format::Conduktor, output)
        }
        ("console" | "", "KafkaCluster") if let Some(names) = resource.at(&["spec", "policiesRef"]) => {
            // The rest of it holds passwords, and policies end up in saved states.
            let spec = Node::empty_map().with("policiesRef", Some(names.clone()));
            read_governance(&resource.with("spec", Some(spec)), Format::Conduktor, output);
        }
        // The body of the older interceptor API is just the spec.
        ("", "") if is_policy(resource.text_at(&["pluginClass"])) => {
            let wrapped =
                Node::empty_map().with("kind", Some(Node::quoted("Interceptor"))).with("spec", Some(resource.clone()));
            read_governance(&Node { span: resource.span, ..wrapped }, Format::Conduktor, output);
        }
        ("", "") if resource.get("pattern").is_some() && resource.get("physicalTopicName").is_some() => {
            read_flat_rule(resource, output)
        }
        _ => return false,
    }
    true
}

pub fn is_policy(plugin_class: Option<&str>) -> bool {
    plugin_class.is_some_and(|class| {
        class.ends_with("CreateTopicPolicyPlugin") || class.ends_with("AlterTopicConfigPolicyPlugin")
    })
}

/// A policy with a hidden limit is not enforced in part.
pub fn read_governance(resource: &Node, format: Format, output: &mut Output) {
    let span = resource.at(&["metadata", "name"]).unwrap_or(resource).span;
    let enforced = [
        "pluginClass",
        "config",
        "policies",
        "rules",
        "selector",
        "resources",
        "topicPolicyRef",
        "policyRef",
        "policiesRef",
    ];
    match enforced.iter().filter_map(|key| field(resource, &["spec", key])).find_map(first_hidden) {
        Some(hidden) => output.findings.push(problems::hidden("the policy", hidden)),
        None => output.definitions.push(Definition::new(Item::Governance(resource.clone()), format, span)),
    }
}

fn read_topic(resource: &Node, output: &mut Output) {
    const SPEC_FIELDS: [&str; 3] = ["partitions", "replicationFactor", "configs"];
    let Some(name) = field(resource, &["metadata", "name"]) else {
        return output.findings.push(problems::missing("metadata.name", resource));
    };
    problems::check_spec(resource, &SPEC_FIELDS, &mut output.findings);
    let labels = field(resource, &["metadata", "labels"]);
    let fields = TopicFields { labels, ..TopicFields::of(name, field(resource, &["spec"]), SPEC_FIELDS) };
    let definition = fields.read(Format::Conduktor, CONVERSION, output);
    let definition = kubernetes::scoped(definition, resource, resource.at(&["metadata", "cluster"]));
    output.definitions.push(Definition { address: None, resource: resource.shared_entries(), ..definition });
}

/// What a ResourcePolicy sees as `metadata`, if the topic is one of Console's own resources.
pub fn metadata(definition: &Definition) -> Option<Datum> {
    if definition.format != Format::Conduktor {
        return None;
    }
    Some(CONVERSION.datum(&definition.written_at(&["metadata"])?))
}

/// A `gateway/v2` ConcentrationRule, as a file or a request holds it.
pub fn parse_rule(resource: &Node) -> Result<ConcentrationRule> {
    #[derive(Deserialize)]
    struct Resource {
        metadata: Metadata,
        spec: Spec,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Metadata {
        name: Text,
        v_cluster: Option<Text>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Spec {
        pattern: Text,
        physical_topics: PhysicalTopics,
        #[serde(default)]
        auto_managed: bool,
        offset_correctness: Option<bool>,
    }
    let Resource { metadata, spec } = resource.parse()?;
    if spec.physical_topics.delete.is_none() {
        let span = resource.at(&["spec", "physicalTopics"]).unwrap_or(resource).span;
        return Err(
            Error::new("spec.physicalTopics.delete is required, even if only compacted topics are wanted").at(span)
        );
    }
    Ok(ConcentrationRule {
        name: metadata.name,
        pattern: spec.pattern,
        physical_topic: None,
        physical_topics: Some(spec.physical_topics),
        v_cluster: virtual_cluster(metadata.v_cluster),
        auto_managed: spec.auto_managed,
        offset_correctness: spec.offset_correctness,
        compatibility: Compatibility::Current,
    })
}

fn first_hidden(node: &Node) -> Option<&Node> {
    // Patterns have their own uses for "$".
    if node.is_unknown() || node.text().is_some_and(|text| text.contains("${")) {
        return Some(node);
    }
    node.entries().iter().map(|entry| &entry.value).chain(node.items()).find_map(first_hidden)
}

pub fn read_rule(resource: &Node, output: &mut Output) {
    if let Some(hidden) = first_hidden(resource) {
        return output.findings.push(problems::hidden("the rule", hidden));
    }
    if let Some(spec) = resource.get("spec") {
        output.findings.extend(problems::unknown_fields(
            &IGNORED_FIELD,
            spec,
            &["pattern", "physicalTopics", "autoManaged", "offsetCorrectness"],
        ));
    }
    match parse_rule(resource) {
        Ok(rule) => {
            let span = resource.at(&["metadata", "name"]).unwrap_or(resource).span;
            let definition = Definition::new(Item::ConcentrationRule(Box::new(rule)), Format::Conduktor, span)
                .with_field(Field::Other("pattern"), resource.at(&["spec", "pattern"]))
                .with_field(Field::Other("offsetCorrectness"), resource.at(&["spec", "offsetCorrectness"]))
                .with_field(Field::Other("vCluster"), resource.at(&["metadata", "vCluster"]));
            output.definitions.push(plan_file::with_slots(definition, resource.at(&["spec", "physicalTopics"])));
        }
        Err(error) => output.findings.push(problems::of_error(error)),
    }
}

/// The body of the v1 API. Such a rule has no name, so it is named after its pattern.
pub fn parse_flat_rule(body: &Node) -> Result<ConcentrationRule> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Flat {
        pattern: Text,
        physical_topic_name: Text,
        physical_topic_compacted_name: Option<Text>,
        physical_topic_compacted_deleted_name: Option<Text>,
        #[serde(default)]
        auto_managed: bool,
    }
    let flat: Flat = body.parse()?;
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || byte == b'-' { char::from(byte).to_string() } else { format!("_{byte:02x}") }
    };
    Ok(ConcentrationRule {
        name: format!("v1-{}", flat.pattern.bytes().map(encode).collect::<String>()).into(),
        pattern: flat.pattern,
        physical_topics: Some(PhysicalTopics {
            delete: Some(flat.physical_topic_name),
            compact: flat.physical_topic_compacted_name,
            delete_compact: flat.physical_topic_compacted_deleted_name,
        }),
        auto_managed: flat.auto_managed,
        ..ConcentrationRule::default()
    })
}

fn read_flat_rule(body: &Node, output: &mut Output) {
    if let Some(hidden) = first_hidden(body) {
        return output.findings.push(problems::hidden("the rule", hidden));
    }
    match parse_flat_rule(body) {
        Ok(rule) => {
            let definition = Definition::new(
                Item::ConcentrationRule(Box::new(rule)),
                Format::Conduktor,
                body.get("pattern").unwrap_or(body).span,
            );
            output
                .definitions
                .push(definition.with_field(Field::Other("physicalTopics.delete"), body.get("physicalTopicName")));
        }
        Err(error) => output.findings.push(problems::of_error(error)),
    }
}

pub fn read_virtual_cluster(resource: &Node, output: &mut Output) {
    let Some(node) = resource.at(&["metadata", "name"]) else {
        return output.findings.push(problems::missing("metadata.name", resource));
    };
    match node.text() {
        _ if CONVERSION.is_hidden(node) => output.findings.push(problems::hidden("the virtual cluster's name", node)),
        Some(name) => {
            let item =
                Item::VirtualCluster { name: name.clone(), spec: resource.get("spec").cloned().unwrap_or_default() };
            output.definitions.push(Definition::new(item, Format::Conduktor, node.span));
        }
        None => output.findings.push(problems::wrong_type("metadata.name", "a string", node)),
    }
}
