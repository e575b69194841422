//! The policies in CEL of Conduktor and Jikkou.

use super::{check, complaints, rules};
use topicwise::{Report, Severity};

fn check_documents(documents: &[&str]) -> Report {
    check(&[("all.yaml", &documents.join("\n---\n"))])
}

fn caught(report: &Report) -> Vec<String> {
    let own = report.diagnostics.iter().filter(|own| own.class.name() == "policy" || own.rule == "policy-unchecked");
    own.map(|own| format!("{} {}", own.rule, own.topic.as_deref().unwrap_or("-"))).collect()
}

fn resource_policy(condition: &str) -> String {
    format!(
        "apiVersion: self-serve/v1\nkind: ResourcePolicy\nmetadata: {{ name: p }}\n\
         spec:\n  targetKind: Topic\n  rules:\n    - errorMessage: nope\n      condition: >\n        {condition}"
    )
}

fn console_topic(name: &str, cluster: &str) -> String {
    format!(
        "apiVersion: kafka/v2\nkind: Topic\n\
         metadata: {{ name: {name}, cluster: {cluster}, labels: {{ tier: C0 }}, description: text }}\n\
         spec: {{ partitions: 3, replicationFactor: 3, configs: {{ retention.ms: 60000 }} }}"
    )
}

const INSTANCE: &str = "apiVersion: self-serve/v1\nkind: ApplicationInstance\nmetadata: { name: i }\n\
     spec: { cluster: main, policyRef: [p], resources: [{ type: TOPIC, name: click., patternType: PREFIXED }] }";

#[test]
fn a_resource_policy_sees_consoles_shape_of_a_topic() {
    let with = |condition: &str, topic: &str| caught(&check_documents(&[&resource_policy(condition), INSTANCE, topic]));
    let topic = console_topic("click.a", "main");
    for truth in [
        r#"metadata.name == "click.a" && metadata.cluster == "main" && metadata.labels == {"tier": "C0"}"#,
        r#"metadata.description == "text" && !has(metadata.catalogVisibility)"#,
        r#"spec.partitions == 3 && spec.replicationFactor == 3 && spec.configs == {"retention.ms": "60000"}"#,
    ] {
        assert_eq!(with(truth, &topic), [""; 0], "{truth}");
        assert_eq!(with(&format!("!({truth})"), &topic), ["conduktor-resource-policy click.a"], "{truth}");
    }
    assert_eq!(with(r#"metadata.labels["team"] == "a""#, &topic), ["policy-rule-failed click.a"]);
    assert_eq!(with("metadata.name.isSorted()", &topic), ["policy-unchecked -"]);
    let in_plan_file = "topics: [{ name: click.a, partitions: 3 }]";
    assert_eq!(with("spec.partitions > 3", in_plan_file), ["conduktor-resource-policy click.a"]);
    assert_eq!(with("has(metadata.description)", in_plan_file), ["policy-unchecked click.a"]);
}

#[test]
fn a_resource_policy_holds_where_an_instance_or_a_cluster_names_it() {
    let policy = resource_policy("false");
    let topics = [("click.a", "main"), ("other", "main"), ("click.b", "spare")];
    let topics = topics.map(|(name, cluster)| console_topic(name, cluster)).join("\n---\n");
    assert_eq!(caught(&check_documents(&[&policy, INSTANCE, &topics])), ["conduktor-resource-policy click.a"]);
    assert_eq!(caught(&check_documents(&[&policy, &topics])), ["policy-unchecked -"]);
    let cluster = "apiVersion: console/v2\nkind: KafkaCluster\nmetadata: { name: spare }\n\
                   spec: { bootstrapServers: '${SERVERS}', policiesRef: [p] }";
    let report = check(&[("policy.yaml", &policy), ("cluster.yaml", cluster), ("topics.yaml", &topics)]);
    assert_eq!(caught(&report), ["conduktor-resource-policy click.b"]);
}

fn jikkou_policy(spec: &str, expression: &str) -> String {
    format!(
        "apiVersion: core.jikkou.io/v1\nkind: ValidatingResourcePolicy\nmetadata: {{ name: p }}\n\
         spec:\n  {spec}\n  rules:\n    - name: r\n      messageExpression: \"'not ' + resource.metadata.name\"\n      \
         expression: >\n        {expression}"
    )
}

const FOR_TOPICS: &str = "selector: { matchResources: [{ kind: KafkaTopic }] }";
const JIKKOU_TOPICS: &str = "
apiVersion: kafka.jikkou.io/v1
kind: KafkaTopicList
metadata: { labels: { team: shop } }
items:
  - metadata: { name: a, labels: { env: prod, critical: true }, annotations: { note: x } }
    spec: { partitions: 3, replicas: 3, configs: { retention: { ms: 5 }, segment.ms: '7' } }
  - metadata: { name: b, labels: { env: dev } }
  - metadata: { name: c }
  - metadata: { name: ignored, annotations: { jikkou.io/ignore: true } }
---
topics: [{ name: foreign, partitions: 1 }]";

fn caught_by_jikkou(spec: &str, expression: &str) -> String {
    caught(&check_documents(&[&jikkou_policy(spec, expression), JIKKOU_TOPICS]))
        .join(", ")
        .replace("jikkou-policy ", "")
}

#[test]
fn jikkous_policy_sees_its_own_resources_as_they_are_written() {
    for (expression, caught) in [
        ("resource.kind == 'KafkaTopic' && resource.metadata.labels.team == 'shop'", ""),
        ("resource.spec.partitions == -1", "a"),
        ("has(resource.spec.replicas)", "b, c"),
        ("has(resource.spec.configs) && resource.spec.configs == {'retention.ms': 5, 'segment.ms': '7'}", "b, c"),
        ("'note' in resource.metadata.annotations && resource.metadata.labels.critical", "b, c"),
        ("resource.spec.replicas >= 3", "policy-rule-failed b"),
        ("resource.spec.partitions >", "policy-unchecked -"),
    ] {
        assert_eq!(caught_by_jikkou(FOR_TOPICS, expression), caught, "{expression}");
    }
}

#[test]
fn jikkous_policy_holds_for_what_its_selector_matches() {
    let label = |test: &str| format!("matchLabels: [{{ key: env, operator: {test} }}]");
    for (selector, caught) in [
        ("matchResources: [{ kind: KafkaTopicChange }]".into(), ""),
        ("matchResources: [{ kind: KafkaTopic }, { kind: KafkaUser }]".into(), ""),
        ("matchingStrategy: any, matchResources: [{ kind: KafkaTopic }, { kind: KafkaUser }]".into(), "a, b, c"),
        ("matchResources: [{ kind: KafkaTopics }]".into(), "policy-unchecked -"),
        ("matchResources: [{ kind: kafkatopicchange }]".into(), "policy-unchecked -"),
        ("matchResources: [{ kind: KafkaTopicList }, { kind: KafkaTopicAclEntry }]".into(), ""),
        (label("In, values: [prod]"), "a"),
        (label("NotIn, values: [prod]"), "b"),
        (label("Exists"), "a, b"),
        (label("DoesNotExist"), "c"),
        (label("MATCHES, values: ['d.*']"), "b"),
        (format!("matchingStrategy: NONE, {}", label("In, values: [prod]")), "b, c"),
        ("matchLabels: [{ key: critical, operator: In, values: ['true'] }]".into(), "a"),
        ("matchExpressions: ['resource.spec.partitions < 0']".into(), "b, c"),
    ] {
        assert_eq!(caught_by_jikkou(&format!("selector: {{ {selector} }}"), "false"), caught, "{selector}");
    }
    assert_eq!(caught_by_jikkou("failurePolicy: FAIL", "false"), "policy-unchecked -");
}

#[test]
fn only_jikkous_fail_is_an_error() {
    let with = |word: &str| {
        let policy = jikkou_policy(&format!("failurePolicy: {word}\n  {FOR_TOPICS}"), "resource.metadata.name != 'a'");
        check_documents(&[&policy, JIKKOU_TOPICS])
    };
    assert_eq!(rules(&with("FAIL"), Severity::Error), ["jikkou-policy"]);
    assert!(complaints(&with("FAIL")).contains(&"the policy \"p\": not a".to_owned()));
    for word in ["FILTER", "continue"] {
        assert!(with(word).ok && rules(&with(word), Severity::Warning).contains(&"jikkou-policy"), "{word}");
    }
    assert_eq!(rules(&with("WARN"), Severity::Error), ["field-invalid"]);
}

#[test]
fn a_jikkou_policy_without_rules_is_an_error() {
    let report = check_documents(&[&jikkou_policy("", "false").replace("rules:", "rule:")]);
    assert!(report.diagnostics.iter().any(|own| own.severity == Severity::Error && own.message.contains("spec.rules")));
}
