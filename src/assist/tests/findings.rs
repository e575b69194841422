use super::{RESOURCE, STRIMZI, found, open, replaced};
use crate::assist::actions::quick_fixes;
use crate::assist::notices::Notices;

/// Each changed file with its rules, as `a.yaml: rule rule`.
fn changes(notices: &mut Notices, project: &crate::Project) -> Vec<String> {
    let line = |(file, notices): (_, Vec<crate::assist::notices::Notice>)| {
        let rules: String = notices.iter().map(|own| format!(" {}", own.rule.unwrap_or("failure"))).collect();
        format!("{file}:{rules}")
    };
    notices.update(project, 0).into_iter().map(line).collect()
}

/// Each title, with the file that it leaves.
fn offered(path: &str, text: &str) -> Vec<(String, String)> {
    let ((project, cursor), mut notices) = (open(&[(path, text)]), Notices::default());
    notices.update(&project, 0);
    let fixes = quick_fixes(&project, &notices, &cursor, &cursor, 0).unwrap_or_default();
    fixes.into_iter().map(|fix| (fix.title, replaced(&project, &fix.edits[0].location, &fix.edits[0].text))).collect()
}

#[test]
fn a_half_typed_file_raises_nothing_in_those_that_lean_on_it() {
    let rule = "topicwise: 1\nconcentrationRules: [{ name: logs, pattern: logs-.*, physicalTopic: pool }]";
    let resource = format!("{RESOURCE}  config = {{ \"retention.ms\" = var.keep }}\n}}");
    let variable = "variable \"keep\" {\n  type = number\n}\n";
    let decoding = format!("{RESOURCE}  config = yamldecode(file(\"config.yaml\"))\n}}");
    let cases: [&[(&str, &str)]; 5] = [
        &[("pool.yaml", "topicwise: 1\ntopics: [pool]\n"), ("rule.yaml", rule)],
        &[("variables.tf", "variable \"keep\" {\n  default = 604800000\n}\n"), ("main.tf", &resource)],
        &[("terraform.tfvars", "keep = 604800000\n"), ("variables.tf", variable), ("main.tf", &resource)],
        &[("config.yaml", "retention.ms: 604800000\n"), ("main.tf", &decoding)],
        &[("topicwise.yaml", "naming: broker\n"), ("t.yaml", "topicwise: 1\ntopics: [a..b]")],
    ];
    for files in cases {
        let files = [files, &[("topicwise.yml", "brokers: 3")]].concat();
        let ((mut project, _), mut notices, (path, text)) = (open(&files), Notices::default(), files[0]);
        assert_eq!(changes(&mut notices, &project), [""; 0], "{path}");
        for half in ["a = \"\nb: [", "a = \"b\nb: [c"] {
            project.set_file(found(path, &format!("{half}\n{text}"))).unwrap();
            notices.update(&project, 0);
            let raised: Vec<bool> = files.iter().map(|(path, _)| !notices.of(path).is_empty()).collect();
            assert!(raised[0] && !raised[1..].contains(&true), "{path}: {raised:?}");
        }
        project.set_file(found(path, text)).unwrap();
        assert_eq!(changes(&mut notices, &project), [format!("{path}:")]);
    }
}

#[test]
fn a_half_typed_file_that_no_topic_leans_on_stays_silent() {
    let text = "resource \"aws_s3_bucket\" \"logs\" {}";
    let (mut project, _) = open(&[("logs/main.tf", text), ("main.tf", &format!("{RESOURCE}}}"))]);
    let mut notices = Notices::default();
    notices.update(&project, 0);
    project.set_file(found("logs/main.tf", text.trim_end_matches('}'))).unwrap();
    assert_eq!(changes(&mut notices, &project), [""; 0]);
}

#[test]
fn other_files_are_still_judged_while_one_is_half_typed() {
    let (mut project, _) = open(&[("a.yaml", "topicwise: 1\ntopics: [a]"), ("b.yaml", "topicwise: 1\ntopics: [b]")]);
    let mut notices = Notices::default();
    notices.update(&project, 0);
    project.set_file(found("a.yaml", "topicwise: 1\ntopics: [a")).unwrap();
    assert_eq!(changes(&mut notices, &project), ["a.yaml: file-malformed"]);
    project.set_file(found("b.yaml", "topicwise: 1\ntopics: [a]")).unwrap();
    assert_eq!(changes(&mut notices, &project), ["b.yaml: definition-duplicated"]);
    project.set_file(found("a.yaml", "topicwise: 1\ntopics: [a, ")).unwrap();
    notices.update(&project, 0);
    assert_eq!(notices.of("b.yaml").len(), 1);
    project.remove_file("b.yaml");
    assert_eq!(changes(&mut notices, &project), ["b.yaml:"]);
}

#[test]
fn settings_that_never_could_be_read_give_one_located_error() {
    let (project, _) =
        open(&[("topicwise.yaml", "brokers: 3\ntarget: kafak"), ("t.yaml", "topicwise: 1\ntopics: [a b]")]);
    let mut notices = Notices::default();
    assert_eq!(changes(&mut notices, &project), ["topicwise.yaml: failure"]);
    let notice = &notices.of("topicwise.yaml")[0];
    assert_eq!((notice.location.line, notice.location.column), (2, 9));
    assert!(notice.message.contains("did you mean \"kafka\"?"), "{}", notice.message);
}

#[test]
fn a_finding_without_a_place_is_shown_on_the_settings() {
    let (project, _) = open(&[("topicwise.yaml", "target: kafka@3.1"), ("t.yaml", "topicwise: 1\ntopics: [a]")]);
    assert_eq!(changes(&mut Notices::default(), &project), ["topicwise.yaml: target-version-approximated"]);
}

#[test]
fn a_finding_has_its_fix_and_a_comment() {
    let config = |lines: &str| format!("{STRIMZI}  config:\n{lines}").replace('\n', "\r\n");
    let comment = "    # topicwise-ignore config-invalid-value\n    cleanup.policy: Compact\n";
    let expected = [
        ("Change to compact".into(), config("    cleanup.policy: compact\n")),
        ("Ignore config-invalid-value here, with a comment".into(), config(comment)),
    ];
    assert_eq!(offered("t.yaml", &config("    cleanup.policy: Com¦pact\n")), expected);
    assert_eq!(offered("t.yaml", &config("    cleanup.policy: Compact\n¦")), []);
    assert!(offered("t.yaml", "topicwise: 1\ntopics: [¦a b]")[0].0.ends_with(" (unsafe)"));
}

#[test]
fn a_comment_goes_only_where_it_is_one() {
    let commented = |path, text: &str| {
        let (_, text) = offered(path, text).into_iter().find(|(title, _)| title.starts_with("Ignore"))?;
        text.lines().position(|line| line.trim_start().starts_with("# topicwise-ignore"))
    };
    assert_eq!(commented("make.sh", "set -e\nrpk topic create a \\\n  -r 1 \\\n  -p ¦0\n"), Some(1));
    assert_eq!(
        commented("compose.yaml", "services:\n  a:\n    command: >\n      rpk topic create a\n      -p ¦0\n"),
        Some(2)
    );
    assert_eq!(commented("main.tf", &format!("{}}}", RESOURCE.replace("s         = 3", "s = ¦0"))), Some(2));
    assert_eq!(commented("make.sh", "while read t; do\n  rpk topic create $t\ndone <<END\na\n¦b..c\nEND\n"), None);
    assert_eq!(commented("t.json", "{ \"topicwise\": 1,\n\"topics\": [\"¦a b\"] }"), None);
    assert_eq!(commented("t.csv", "topic,partitions\na,¦0\n"), None);
}

#[test]
fn a_comment_is_written_in_the_files_own_language() {
    let added = |path| {
        offered(path, "sh 'kafka-topics --create --topic ¦a'\n")
            .pop()
            .map(|(_, text)| text.chars().take(2).collect::<String>())
    };
    assert_eq!(["Jenkinsfile", "Dockerfile", "a.bat"].map(added), [Some("//".into()), Some("# ".into()), None]);
}

#[test]
fn a_fix_that_brings_an_error_is_not_offered() {
    let has_fix = |other| {
        offered("t.yaml", &format!("topicwise: 1\ntopics: [¦a b, {other}]"))
            .iter()
            .any(|(title, _)| title.contains("a-b"))
    };
    assert!(has_fix("c") && !has_fix("a-b"));
}

#[test]
fn a_half_typed_script_or_heading_raises_nothing_in_the_users_of_its_topics() {
    for (path, text, half) in [
        ("s.sh", "echo 'a'\nrpk topic create orders\n", "echo 'a\nrpk topic create orders\n"),
        ("t.csv", "topic,partitions\norders,1\n", "topic,partit\norders,1\n"),
    ] {
        let user = ("s.properties", "name=s\nconnector.class=a.JdbcSinkConnector\ntopics=orders\n");
        let (mut project, _) = open(&[(path, text), user, ("topicwise.yaml", "rules: { use-undefined: error }")]);
        let mut notices = Notices::default();
        notices.update(&project, 0);
        project.set_file(found(path, half)).unwrap();
        notices.update(&project, 0);
        assert!(!notices.of(path).is_empty() && notices.of(user.0).is_empty(), "{path}");
    }
}
