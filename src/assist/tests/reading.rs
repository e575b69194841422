//! Hovers, hints and the search by name.

use super::{NAIS, RESOURCE, STRIMZI, open};
use crate::assist::{hints::hints, hover::hover, symbols::topics_like};

fn hovered(files: &[(&str, &str)]) -> String {
    let (project, cursor) = open(files);
    hover(&project, &cursor, 0).map(|own| own.markdown).unwrap_or_default()
}

/// Each as `value → label`.
fn hinted(path: &str, text: &str) -> Vec<String> {
    let hints = hints(&open(&[(path, text)]).0, path);
    hints.iter().map(|hint| format!("{} → {}", text.get(hint.location.span.range()).unwrap(), hint.label)).collect()
}

#[test]
fn a_key_shows_its_meaning_value_default_and_range() {
    let settings = ("topicwise.yaml", "target: kafka@4.3\nbrokerConfig: { log.roll.hours: 24 }");
    let expected = "\
**segment.ms** on `kafka@4.3`

The age at which a segment is closed even if it is not full.

- For `shop.orders` in `prod`: `7200000` (2 h).
- These figures are Kafka's. This field may have its own unit and limits.
- Default: `86400000` (1 d), from the broker's settings.
- It must be a whole number from 1 to 9223372036854775807.
";
    for line in ["    segment¦Hours: 2", "    segmentHours: ¦2"] {
        assert_eq!(hovered(&[settings, ("t.yaml", &format!("{NAIS}{line}"))]), expected);
    }
}

#[test]
fn a_key_says_what_its_target_does_with_it() {
    let on = |target: &str, line: &str| {
        hovered(&[
            ("topicwise.yaml", &format!("target: {target}")),
            ("t.yaml", &format!("{STRIMZI}  config:\n    {line}")),
        ])
    };
    let dropped = on("redpanda", "min.insync¦.replicas: 2");
    assert!(dropped.contains("accepted and dropped") && !dropped.contains("`2`"), "{dropped}");
    assert!(on("msk-serverless", "max.message¦.bytes: 1").contains("takes at most `8388608` (8 MiB)"));
    assert_eq!(on("kafka", "no.such¦.key: 1"), "");
}

#[test]
fn a_shared_expression_shows_each_topics_value_and_gets_no_hint() {
    let text = "\
resource \"kafka_topic\" \"each\" {
  for_each = { a = 1, b = 2 }
  name     = each.key
  config   = { \"retention¦.ms\" = each.value * 86400000, \"segment.ms\" = 2 * 3600000 }
}";
    let shown = hovered(&[("main.tf", text)]);
    assert!(shown.contains("`a`: `86400000` (1 d)") && shown.contains("`b`: `172800000` (2 d)"), "{shown}");
    assert_eq!(hinted("main.tf", &text.replace('¦', "")), ["2 * 3600000 → 2 h"]);
}

#[test]
fn a_name_shows_the_topic_with_what_it_inherits() {
    let text = "\
topicwise: 1
concentrationRules: [{ name: logs, pattern: logs-.*, physicalTopic: pool }]
topics:
  - { name: pool, config: { retention.ms: 3d } }
  - { name: logs-¦a, partitions: 2 }
";
    let expected = "\
Topic `logs-a` on `kafka@4.4`

- Concentrated onto `pool`
- Partitions: 2
- Replicas: the cluster's default
- cleanup.policy: `delete` by assumed default
- retention.ms: `259200000` (3 d) from the backing topic
- retention.bytes: `-1` (unlimited) by assumed default
- min.insync.replicas: `1` by assumed default
";
    assert_eq!(hovered(&[("t.yaml", text)]), expected);
}

#[test]
fn a_name_stays_text_in_a_hover() {
    let shown = hovered(&[("t.yaml", &STRIMZI.replace("name: orders", "name: \"¦a`\\n![b](c)\""))]);
    assert!(shown.starts_with("Topic `` a`\\n![b](c) `` in"), "{shown}");
}

#[test]
fn hints_follow_durations_and_sizes() {
    let config = "  config: { retention.ms: 604800000, retention.bytes: -1, segment.bytes: '1073741824', flush.ms: 5 }";
    assert_eq!(
        hinted("t.yaml", &format!("{STRIMZI}{config}")),
        ["604800000 → 7 d", "-1 → unlimited", "'1073741824' → 1 GiB"]
    );
    assert_eq!(hinted("t.yaml", &format!("{NAIS}    retentionHours: 168")), ["168 → 7 d"]);
    assert_eq!(hinted("t.yaml", "topicwise: 1\ntopics: [{ name: a, config: { retention.ms: 7d } }]"), [""; 0]);
    let local =
        format!("locals {{\n  week = 604800000\n}}\n{RESOURCE}  config = {{ \"retention.ms\" = local.week }}\n}}");
    assert_eq!(hinted("main.tf", &local), ["604800000 → 7 d"]);
    let table = "topic,partitions,config\na,1,delete.retention.ms=60000;retention.ms=3600000\n";
    assert_eq!(hinted("t.csv", table), ["60000 → 1 min", "3600000 → 1 h"]);
    assert_eq!(hinted("make.sh", "rpk topic create a -c retention.ms=3600000 -p 3\n"), ["3600000 → 1 h"]);
    assert_eq!(hinted("app.yaml", "config: { retention.ms: 604800000 }"), [""; 0]);
}

#[test]
fn topics_are_found_by_letters_of_their_names() {
    let (project, _) = open(&[("t.yaml", "topicwise: 1\ntopics: [shop.Orders.v1, old-records, orders, payments]")]);
    let names: Vec<String> = topics_like(&project, "ORD").into_iter().map(|own| own.name).collect();
    assert_eq!(names, ["orders", "old-records", "shop.Orders.v1"]);
    assert_eq!(topics_like(&project, "pmts")[0].location.column, 47);
}
