//! Rules in CEL, scopes by config and path, and owners' folders.

use super::{check, complaints, found, rules};
use topicwise::{Cluster, ErrorCode, File, Project, Report, Settings, Severity, Topic};

const TIERING: &str = r#"
policy:
  rules:
    - id: tier-long-retention
      when: topic.config["retention.ms"] >= millis("3d")
      require: topic.config["remote.storage.enable"]
      message: tier it
"#;

fn one_rule(require: &str) -> String {
    format!("policy:\n  rules:\n    - id: own-rule\n      message: m\n      require: |\n        {require}\n")
}

fn check_topics(settings: &str, topics: &str) -> Report {
    let files = [File::new("topicwise.yaml", settings), File::new("shop/t.yaml", format!("topics: [{topics}]"))];
    Project::new(files, None).unwrap().check(0).unwrap()
}

/// Each finding of the house rules, as `rule topic`.
fn broken(report: &Report) -> Vec<String> {
    let own = report.diagnostics.iter().filter(|own| own.class.name() == "policy" || own.rule == "policy-unchecked");
    own.map(|own| format!("{} {}", own.rule, own.topic.as_deref().unwrap_or("-"))).collect()
}

fn refusal(settings: &str) -> String {
    settings.parse::<Settings>().unwrap_err().to_string()
}

fn terraform(config: &str) -> String {
    format!(
        "variable \"v\" {{}}\nresource \"kafka_topic\" \"a\" {{\n  name = \"a\"\n  partitions = 3\n  \
         replication_factor = 3\n  config = {{ {config} }}\n}}\n"
    )
}

#[test]
fn a_rule_sees_the_topic_as_the_broker_would() {
    let topic = "{ name: shop.a, partitions: 6, labels: { tier: gold }, config: \
                 { retention.ms: -1, cleanup.policy: 'delete, compact', preallocate: 'TRUE', vendor.x: 7 } }";
    let settings = "extraConfigKeys: [vendor.*]\nbrokerConfig: { default.replication.factor: 2 }\n\
                    clusters: [{ name: prod, paths: [shop] }]\n";
    for truth in [
        r#"topic.name == "shop.a" && topic.partitions == 6 && topic.replicationFactor == 2"#,
        r#"topic.labels == {"tier": "gold"} && topic.owner == "shop""#,
        r#"topic.file == "shop/t.yaml" && topic.cluster == "prod" && before == null"#,
        r#"topic.config["retention.ms"] == 9223372036854775807 && topic.overrides["retention.ms"] > millis("999d")"#,
        r#"topic.config["local.retention.ms"] == topic.config["retention.ms"]"#,
        r#"topic.config["cleanup.policy"] == "compact,delete" && topic.config.preallocate"#,
        r#"topic.config["min.cleanable.dirty.ratio"] == 0.5 && topic.config["compression.gzip.level"] == -1"#,
        r#"topic.config["vendor.x"] == 7 && size(topic.overrides) == 4 && size(topic.config) > 20"#,
        r#""segment.ms" in topic.config && !("segment.ms" in topic.overrides)"#,
        r#"[topic].all(t, t.config["retention.ms"] == topic.overrides["retention.ms"])"#,
    ] {
        let with = |require: &str| {
            let owners = "  owners: [{ name: shop, prefixes: [shop.] }]\n";
            broken(&check_topics(&format!("{settings}{}{owners}", one_rule(require)), topic))
        };
        assert_eq!(with(truth), [""; 0], "{truth}");
        assert_eq!(with(&format!("!({truth})")), ["own-rule shop.a"], "{truth}");
    }
}

#[test]
fn a_finding_points_at_the_field_that_the_rule_reads_or_names() {
    let field = |settings: &str| {
        let report = check_topics(settings, "{ name: a, config: { retention.ms: 30d } }");
        let finding = report.diagnostics.into_iter().find(|own| own.class.name() == "policy").unwrap();
        (finding.field, finding.location.unwrap().column)
    };
    assert_eq!(field(TIERING), (Some("config.remote.storage.enable".into()), 18));
    assert_eq!(field(&format!("{TIERING}      field: config.retention.ms")), (Some("config.retention.ms".into()), 45));
    assert_eq!(field(&one_rule("size(topic.name) > 1")).0.as_deref(), Some("name"));
}

#[test]
fn it_is_graded_waived_and_ignored_like_any_rule() {
    let with = |more: &str| check_topics(&format!("{TIERING}{more}"), "{ name: a, config: { retention.ms: 30d } }");
    assert_eq!(rules(&with(""), Severity::Error), ["tier-long-retention"]);
    assert!(rules(&with("      severity: note"), Severity::Note).contains(&"tier-long-retention"));
    assert!(
        rules(&with("rules: { tier-long-retention: warning }"), Severity::Warning).contains(&"tier-long-retention")
    );
    assert_eq!(broken(&with("rules: { tier-long-retention: off }")), [""; 0]);
    let waived = with("  waivers: [{ topic: a, rules: tier-long-retention, reason: r, until: 2030-01-01 }]");
    assert_eq!((waived.ok, waived.set_aside.waived), (true, 1));
    let text = "topics:\n  # topicwise-ignore tier-long-retention\n  - { name: a, config: { retention.ms: 30d } }";
    assert_eq!(check(&[("topicwise.yaml", TIERING), ("t.yaml", text)]).set_aside.ignored, 1);
}

#[test]
fn a_cluster_adds_rules_and_replaces_those_whose_ids_it_takes() {
    let settings = "
policy: { rules: [{ id: a-1, require: false, message: top }, { id: a-2, require: false, message: top }] }
clusters:
  - { name: prod, paths: [shop], policy: { rules: [{ id: a-2, require: false, message: own }] } }";
    let messages = complaints(&check_topics(settings, "{ name: a, replicationFactor: 3 }"));
    assert_eq!(messages, ["top", "own"]);
}

#[test]
fn a_hidden_value_is_unchecked_unless_the_rest_decides() {
    let with = |config: &str| broken(&check(&[("topicwise.yaml", TIERING), ("m.tf", &terraform(config))]));
    assert_eq!(with(r#""retention.ms" = var.v"#), ["policy-unchecked a"]);
    assert_eq!(with(r#""remote.storage.enable" = var.v"#), ["policy-unchecked a"]);
    assert_eq!(with(r#""retention.ms" = var.v, "remote.storage.enable" = true"#), [""; 0]);
    assert_eq!(with(r#""retention.ms" = 1000, "remote.storage.enable" = var.v"#), [""; 0]);
    assert_eq!(with(r#""segment.ms" = var.v"#), ["tier-long-retention a"]);
}

#[test]
fn a_rule_that_fails_is_reported_once_and_is_no_pass() {
    let (settings, topics) = (one_rule("topic.labels.tier == 'gold'"), "{ name: a }, { name: b }, { name: c }");
    let report = check_topics(&settings, topics);
    assert_eq!((report.ok, broken(&report)), (false, vec!["policy-rule-failed a".to_owned()]));
    let message = r#"the rule "own-rule" failed: topic.labels has no key "tier" (and 2 more times)"#;
    assert!(complaints(&report).contains(&message.to_owned()), "{:?}", complaints(&report));
    let waiver = "  waivers: [{ topic: a, reason: r, until: 2030-01-01 }]";
    assert_eq!(broken(&check_topics(&format!("{settings}{waiver}"), topics)), ["policy-rule-failed b"]);
    assert!(check_topics(&format!("{settings}      severity: warning"), topics).ok);
}

#[test]
fn a_rule_past_the_limit_on_steps_stops_the_run() {
    let loops = format!("{}true{}", "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(7), ")".repeat(7));
    let project = found(&[("topicwise.yaml", &one_rule(&loops)), ("t.yaml", "topics: [{ name: a, partitions: 1 }]")]);
    let message = "t.yaml:1:18: the rule \"own-rule\" is past the limit of 1000000 steps for one topic";
    assert_eq!(project.check(0).unwrap_err().to_string(), message);
}

#[test]
fn a_bad_rule_is_a_located_error() {
    let rule = |rest: &str| format!("policy:\n  rules:\n    - message: m\n      {}", rest.replace("; ", "\n      "));
    for (rest, start, part) in [
        ("id: a; require: topic.partitions >", "5:34", "ends too soon"),
        ("id: a; require: topic.partition > 1", "5:22", "did you mean partitions?"),
        ("id: a; require: 'topic.config[\"retension.ms\"] > 1'", "5:31", "did you mean \"retention.ms\"?"),
        ("id: a; require: topic.config.retention.ms > 1", "5:29", "config[\"retention.ms\"]"),
        ("id: a; require: '\"nonsense\" in before.overrides'", "5:18", "extraConfigKeys"),
        ("id: a; require: true; when: topik.name == ''", "6:13", "did you mean topic?"),
        ("id: a; require: topic.uses.all(u, u.rol == '')", "5:36", "did you mean role?"),
        ("id: a; require: use.name == ''; on: use", "5:20", "unknown field"),
        ("id: a; require: use.user == ''", "5:16", "unknown variable"),
        ("id: a; require: true; field: partition", "6:14", "did you mean partitions?"),
        ("id: a; require: true; severity: fatal", "6:17", "warning"),
        ("id: a; require: ! has(topic.labels.x)", "5:7", "must be in quotes"),
        ("id: single-replica; require: true", "4:11", "built-in rule"),
        ("id: a b; require: true", "4:11", "not a rule id"),
        ("id: a; require: true\n    - { id: a, require: true, message: m }", "6:13", "an earlier rule"),
        (
            "id: a; require: topic.partitions > 1; examples: { pass: [{}] }",
            "6:26",
            "pass[0] must pass, but the rule catches",
        ),
        ("id: a; require: true; examples: { fail: [{}] }", "6:26", "lets it through"),
        ("id: a; require: before.partitions > 1; examples: { fail: [{}] }", "6:26", "before is null"),
        ("id: a; require: true; examples: { pass: [{ config: { retention: 1d } }] }", "6:26", "unknown config key"),
    ] {
        let message = refusal(&rule(rest));
        assert!(
            message.starts_with(&format!("topicwise.yaml:{start}: ")) && message.contains(part),
            "{rest}: {message}"
        );
    }
    assert!(refusal("policy: { scopes: [{ match: {}, rules: [] }] }").contains("cannot be scoped"));
    assert!(refusal("policy: { scopes: [{ match: { config: { cleanup: {} } } }] }").contains("unknown config key"));
    assert!(refusal(&format!("{TIERING}rules: {{ tier-long-retentoin: off }}")).contains("\"tier-long-retention\"?"));
}

#[test]
fn a_comparison_that_is_the_same_for_every_topic_is_refused() {
    for (require, reason) in [
        (r#"topic.config["retention.ms"] != -1"#, "an unlimited value is the largest integer"),
        (r#"topic.overrides["retention.ms"] == "7d""#, "it is a number"),
        (r#"topic.config["preallocate"] != "true""#, "true or false, without quotes"),
        (r#"topic.config["cleanup.policy"] in ["delete", "compacted"]"#, r#"is never "compacted""#),
        (r#""3" < before.partitions"#, "it is a number"),
        ("topic.labels.tier == 1", "it is a string"),
        ("topic.uses.all(u, u.role != 'producer')", r#""produces""#),
        ("topic.uses.all(u, 'Write' in u.operations)", r#""write""#),
        (r#"topic.overrides[?"flush.sm"].hasValue()"#, r#"did you mean "flush.ms""#),
        ("topic.?nmae.hasValue()", "did you mean name"),
        ("topic.labels.?a.optMap(x, x).hasValue()", r#"unknown function "optMap""#),
    ] {
        let message = refusal(&one_rule(require));
        assert!(message.contains(reason), "{require}: {message}");
    }
    for require in [r#"topic.config["compression.gzip.level"] != -1"#, "topic.name > 'a'", "'a' in topic.labels"] {
        assert!(one_rule(require).parse::<Settings>().is_ok(), "{require}");
    }
    let unquoted = one_rule("").replace("|\n", r#"!topic.config["preallocate"]"#);
    assert!(refusal(&unquoted).contains("must be in quotes"), "{unquoted}");
}

#[test]
fn what_sets_a_rule_aside_sets_its_failure_aside() {
    let topics = "topics:\n  - name: a # topicwise-ignore own-rule\n  - name: b\n";
    let files = [File::new("topicwise.yaml", one_rule("topic.labels.tier == 'gold'")), File::new("t.yaml", topics)];
    assert_eq!(broken(&Project::new(files, None).unwrap().check(0).unwrap()), ["policy-rule-failed b"]);
}

#[test]
fn a_simulated_cluster_refuses_what_breaks_a_rule() {
    let cluster = |settings: &str| Cluster::new(&settings.parse().unwrap(), 0).unwrap();
    let outcome = cluster(TIERING).create_topic(&Topic::named("a"));
    assert_eq!(outcome.error, Some(ErrorCode::PolicyViolation));
    assert!(cluster(&format!("{TIERING}      severity: warning")).create_topic(&Topic::named("a")).ok);
    assert!(!cluster(&one_rule("topic.labels.tier == ''")).create_topic(&Topic::named("a")).ok);
    // A request comes from no file.
    let outcome = cluster(&one_rule("topic.file.startsWith('x')")).create_topic(&Topic::named("a"));
    assert!(outcome.ok && outcome.diagnostics.iter().any(|own| own.rule == "policy-unchecked"));
}

#[test]
fn a_limit_on_retention_spares_a_topic_that_is_only_compacted() {
    let settings = "policy: { config: { retention.ms: { max: 3d }, retention.bytes: { noneOf: [-1] } } }";
    let with = |config: &str| broken(&check_topics(settings, &format!("{{ name: a, config: {{ {config} }} }}"))).len();
    assert_eq!(with("cleanup.policy: compact"), 0);
    assert_eq!(with("cleanup.policy: 'compact,delete'"), 2);
    for (bytes, faults) in [("1GiB", 0), ("-1", 1), ("-5", 1), ("9223372036854775807", 1)] {
        assert_eq!(with(&format!("retention.ms: 1d, retention.bytes: {bytes}")), faults, "{bytes}");
    }
    let hidden = check(&[("topicwise.yaml", settings), ("m.tf", &terraform(r#""cleanup.policy" = var.v"#))]);
    assert!(hidden.ok && broken(&hidden).contains(&"policy-unchecked a".to_owned()));
}

#[test]
fn a_scope_matches_on_config_and_on_paths() {
    let settings =
        |selector: &str| format!("policy: {{ scopes: [{{ match: {selector}, partitions: {{ min: 9 }} }}] }}");
    let topics = "{ name: brief, config: { retention.ms: 1d } }, { name: plain }";
    for (selector, caught) in [
        ("{ config: { retention.ms: { max: 2d } } }", &["brief"][..]),
        ("{ config: { retention.ms: { min: 2d } } }", &["plain"]),
        ("{ config: { retention.ms: { required: true } } }", &["brief"]),
        ("{ config: { retention.ms: { denied: true } } }", &["plain"]),
        ("{ config: { redpanda.remote.read: { oneOf: [true] } } }", &[]),
        ("{ paths: shop }", &["brief", "plain"]),
        ("{ paths: ['pay/**', '*.yaml'] }", &[]),
        ("{ paths: '**/t.yaml', config: { retention.ms: { oneOf: [7d] } } }", &["plain"]),
    ] {
        let expected: Vec<String> = caught.iter().map(|topic| format!("policy-partitions {topic}")).collect();
        assert_eq!(broken(&check_topics(&settings(selector), topics)), expected, "{selector}");
    }
    let settings = settings("{ config: { retention.ms: { min: 2d } } }");
    let hidden = check(&[("topicwise.yaml", &settings), ("m.tf", &terraform(r#""retention.ms" = var.v"#))]);
    assert_eq!(broken(&hidden), ["policy-unchecked a"]);
}

#[test]
fn a_folder_defines_only_its_owners_topics() {
    let settings = |paths: &str| {
        format!(
            "policy: {{ owners: [{{ name: shop, prefixes: [shop.], paths: [shop] }}, \
             {{ name: pay, prefixes: [pay.], paths: [{paths}] }}] }}"
        )
    };
    let topics = "{ name: shop.a }, { name: pay.b }, { name: c }";
    assert_eq!(
        broken(&check_topics(&settings("pay"), topics)),
        ["policy-owner-folder pay.b", "policy-topic-unowned c"]
    );
    assert_eq!(broken(&check_topics(&settings("pay, shop/t.yaml"), topics)), ["policy-topic-unowned c"]);
    let elsewhere =
        check(&[("topicwise.yaml", &settings("pay")), ("t.yaml", "topics: [{ name: pay.b, partitions: 1 }]")]);
    assert_eq!(broken(&elsewhere), [""; 0]);
}

#[test]
fn the_example_policy_passes_its_files_and_catches_each_mistake() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/house-rules");
    let paths = ["topicwise.yaml", "shop/topics.tf", "payments/topics.tf", "shop/access.tf"];
    let texts = paths.map(|path| std::fs::read_to_string(folder.join(path)).unwrap());
    let with = |from: &str, to: &str| {
        let at = texts.iter().rposition(|text| text.contains(from)).unwrap();
        let mut texts = texts.clone();
        texts[at] = texts[at].replacen(from, to, 1);
        check(&paths.into_iter().zip(texts.iter().map(String::as_str)).collect::<Vec<_>>())
    };
    let untouched = with("", "");
    assert_eq!((untouched.summary.topics, untouched.diagnostics.len()), (3, 0), "{:?}", untouched.diagnostics);
    assert!(with("\"payments.charges\"", "\"refunds.charges\"").ok);
    for (from, to, rule) in [
        ("\"shop.prices\"", "\"payments.prices\"", "policy-owner-folder"),
        ("\"shop.prices\"", "\"prices\"", "policy-topic-unowned"),
        ("kafka_topic.baskets.name", "\"payments.charges\"", "policy-owner-access"),
        ("kafka_topic.baskets.name", "\"shop.wishes\"", "grant-defined-topics"),
        ("replication_factor = 3", "replication_factor = 2", "policy-replication-factor"),
        ("\"zstd\"", "\"gzip\"", "policy-config-value"),
        ("\"cleanup.policy\"   = \"delete\"", "", "policy-config-missing"),
        ("\"retention.ms\"          = \"2592000000\"", "", "policy-config-missing"),
        ("\"compact\"\n", "\"compact\"\n\"retention.ms\" = 5\n", "policy-config-denied"),
        ("3145728", "3145729", "policy-config-value"),
        ("2592000000", "-1", "policy-config-value"),
        ("86400000", "259200000", "tier-long-retention"),
        ("2592000000", "172800000", "tier-only-long-retention"),
        ("172800000", "259200001", "short-local-retention"),
    ] {
        assert_eq!(rules(&with(from, to), Severity::Error), [rule], "{from} to {to}");
    }
}
