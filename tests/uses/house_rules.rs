//! House rules on uses, and what an owner's folder may grant.

use super::found;
use topicwise::Project;

const OWNERS: &str = "
policy:
  owners:
    - { name: shop, prefixes: [shop.], paths: [shop] }
    - { name: pay, prefixes: [pay.], paths: [pay] }
";
const TOPICS: &str = "
resource \"kafka_topic\" \"a\" {
  name = \"shop.a\"
  partitions = 3
  replication_factor = 3
}
variable \"v\" {}
";

/// `name` is an expression.
fn acl(name: &str, pattern: &str, permission: &str) -> String {
    format!(
        "resource \"kafka_acl\" \"x\" {{\n  resource_name = {name}\n  resource_type = \"Topic\"\n  \
         resource_pattern_type_filter = \"{pattern}\"\n  acl_principal = \"User:till\"\n  acl_host = \"*\"\n  \
         acl_operation = \"Read\"\n  acl_permission_type = \"{permission}\"\n}}\n"
    )
}

fn reading(name: &str) -> String {
    acl(name, "Literal", "Allow")
}

/// Each finding of the house rules, as `severity rule`.
fn broken(settings: &str, files: &[(&str, &str)]) -> Vec<String> {
    let shared = [("topicwise.yaml", settings), ("shop/topics.tf", TOPICS)];
    let project = Project::new(shared.iter().chain(files).map(|(path, text)| found(path, text)), None).unwrap();
    let own = project.check(0).unwrap().diagnostics.into_iter();
    let own = own.filter(|own| own.class.name() == "policy" || own.rule == "policy-unchecked");
    own.map(|own| format!("{} {}", own.severity.name(), own.rule)).collect()
}

fn with_rule(on: &str, require: &str) -> String {
    format!(
        "{OWNERS}  rules:\n    - id: own-rule\n      on: {on}\n      message: m\n      require: |\n        {require}\n"
    )
}

#[test]
fn a_folder_grants_access_only_to_its_owners_topics() {
    let refused = &["error policy-owner-access"][..];
    for (name, pattern, permission, expected) in [
        ("\"shop.a\"", "Literal", "Allow", &[][..]),
        ("\"shop.\"", "Prefixed", "Allow", &[]),
        ("\"pay.a\"", "Literal", "Deny", &[]),
        ("\"_schemas\"", "Literal", "Allow", &[]),
        ("\"pay.a\"", "Literal", "Allow", refused),
        ("\"nobody\"", "Literal", "Allow", refused),
        ("\"shop\"", "Prefixed", "Allow", refused),
        ("\"*\"", "Literal", "Allow", refused),
        ("var.v", "Literal", "Allow", &["note policy-unchecked"]),
    ] {
        assert_eq!(broken(OWNERS, &[("shop/acl.tf", &acl(name, pattern, permission))]), expected, "{name}");
    }
    assert_eq!(broken(OWNERS, &[("platform/acl.tf", &reading("\"*\""))]), [""; 0]);
    let lenient = format!("{OWNERS}  requireOwner: false");
    assert_eq!(broken(&lenient, &[("shop/acl.tf", &reading("\"nobody\""))]), [""; 0]);
    assert_eq!(broken(&lenient, &[("shop/acl.tf", &reading("\"*\""))]), refused);
}

#[test]
fn a_shared_module_grants_and_defines_for_the_folder_that_calls_it() {
    let topic =
        "resource \"kafka_topic\" \"t\" {\n  name = \"${var.team}.b\"\n  partitions = 3\n  replication_factor = 3\n}\n";
    let module = format!("variable \"team\" {{}}\n{topic}{}", reading("\"${var.team}.b\""));
    let called_for = |team: &str| {
        let call = format!("module \"m\" {{\n  source = \"../modules/app\"\n  team = \"{team}\"\n}}\n");
        let mut found = broken(OWNERS, &[("modules/app/main.tf", &module), ("shop/app.tf", &call)]);
        found.sort();
        found
    };
    assert_eq!(called_for("shop"), [""; 0]);
    assert_eq!(called_for("pay"), ["error policy-owner-access", "error policy-owner-folder"]);
}

#[test]
fn a_rule_sees_a_use_and_a_topic_sees_its_uses() {
    let file = reading("\"shop.a\"");
    for (on, truth) in [
        ("use", r#"use.topic == "shop.a" && use.match == "name" && use.user == "User:till" && use.kind == "acl""#),
        ("use", r#"use.role == "consumes" && use.operations == ["read"] && "read" in use.operations"#),
        ("use", r#"use.file == "shop/acl.tf" && use.owner == "shop""#),
        ("use", r#"topic.partitions == 3 && topic.file == "shop/topics.tf""#),
        ("topic", r#"topic.uses.map(u, u.user) == ["User:till"]"#),
    ] {
        let with = |require: &str| broken(&with_rule(on, require), &[("shop/acl.tf", &file)]);
        assert_eq!(with(truth), [""; 0], "{truth}");
        assert_eq!(with(&format!("!({truth})")), ["error own-rule"], "{truth}");
    }
    assert_eq!(broken(&with_rule("topic", "size(topic.uses) > 0"), &[]), ["error own-rule"]);
}

#[test]
fn a_use_of_an_undefined_or_hidden_topic() {
    let with = |require: &str, name: &str| broken(&with_rule("use", require), &[("shop/acl.tf", &reading(name))]);
    assert_eq!(with("topic != null", "\"shop.zzz\""), ["error own-rule"]);
    assert_eq!(with("topic.partitions > 0", "\"shop.zzz\""), ["error policy-rule-failed"]);
    assert_eq!(with("topic != null", "var.v"), ["note policy-unchecked"; 2]);
    assert_eq!(with("use.user == ''", "var.v"), ["error own-rule", "note policy-unchecked"]);
}

#[test]
fn a_hidden_part_of_an_acl_is_unchecked() {
    let in_shop = |on, require, written: &str| {
        broken(&with_rule(on, require), &[("shop/acl.tf", &reading("\"shop.a\"").replace(written, "var.v"))])
    };
    assert_eq!(in_shop("use", "use.user != 'User:*'", "\"User:till\""), ["note policy-unchecked"]);
    assert_eq!(in_shop("topic", "topic.uses.all(u, u.user != 'User:*')", "\"User:till\""), ["note policy-unchecked"]);
    assert_eq!(in_shop("topic", "size(topic.uses) > 0", "\"Read\""), ["note policy-unchecked"; 2]);
}
