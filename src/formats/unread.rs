//! Finds the lines that plainly create topics in a way that no reader follows.

use super::problems::UNREAD_CREATION;
use super::recognise::Syntax;
use super::template;
use crate::base::limits;
use crate::base::source::{FileId, Span};
use crate::base::text::holds;
use crate::model::finding::Finding;
use crate::syntax::tree::yaml::ProblemKind;
use memchr::memmem;
use std::ops::Range;

/// How far apart the words of one command may be, in bytes. As a YAML list, it takes a line for each.
const COMMAND_BYTES: usize = 600;
/// With one of these, an input configures a broker or a client, though it speaks of topics.
const TOPIC_SETTINGS: [&str; 7] =
    ["auto_create", "delete_topic", "offsets_topic", "prefix", "suffix", "pattern", "regex"];
const SCRIPT_HELP: &str = "commands are checked in a shell script of their own";
const VALUES_HELP: &str = "put them under provisioning.topics in a values file, where they are checked";
const RENDER_HELP: &str = "define the topics in a format that topicwise reads, or turn this rule off";

struct Creation {
    /// An offset in the line that does it.
    at: usize,
    /// The offset of the word that gave it away.
    word: usize,
    what: &'static str,
    help: &'static str,
}

/// Where YAML does not parse, that is why its commands were not reached.
pub fn blame_syntax(file: FileId, text: &str, findings: &mut [Finding]) {
    if findings.is_empty() {
        return;
    }
    let (parsed, None) = template::parse(file, text) else { return };
    let Some(problem) = parsed.problems.iter().find(|own| own.kind == ProblemKind::Syntax) else { return };
    let line = text.get(..problem.span.range().start).unwrap_or_default().matches('\n').count() + 1;
    for finding in findings {
        *finding = finding.clone().help(format!("mend line {line} first: {}", problem.message));
    }
}

/// `covered` is the text that a reader has answered for.
pub fn findings(file: FileId, text: &str, syntax: Syntax, mut covered: Vec<Span>) -> Vec<Finding> {
    let mut creations = creations(text, syntax);
    creations.sort_by_key(|creation| creation.word);
    covered.sort();
    let mut covered = covered.iter().map(|span| span.range()).peekable();
    creations.retain(|creation| {
        while covered.next_if(|range| range.end <= creation.word).is_some() {}
        !covered.peek().is_some_and(|range| range.contains(&creation.word))
    });
    creations.sort_by_key(|creation| creation.at);
    let (mut findings, mut end) = (Vec::new(), 0);
    for Creation { at, what, help, .. } in creations {
        if at < end {
            continue;
        }
        let line = line_at(text, at);
        end = line.end;
        if !is_remark(text.get(line.clone()).unwrap_or_default()) {
            let finding = UNREAD_CREATION.finding(format!("{what} creates topics, which were not checked"));
            findings.push(finding.at(Span::new(file, line)).help(help));
        }
    }
    findings
}

pub fn may_create_topics(text: &str, syntax: Syntax) -> bool {
    !creations(text, syntax).is_empty()
}

fn creations(text: &str, syntax: Syntax) -> Vec<Creation> {
    let by = |what, help| move |at| Creation { at, word: at, what, help };
    let mut found = Vec::new();
    if matches!(syntax, Syntax::Properties | Syntax::Table | Syntax::Text) {
        return found;
    }
    found.extend(
        places(text, "KAFKA_CREATE_TOPICS").filter(|at| is_set(text, *at)).map(by("this variable", RENDER_HELP)),
    );
    if !holds(text, "opic") {
        return found;
    }
    found.extend(helm_settings(text).map(by("this Helm value", VALUES_HELP)));
    if syntax == Syntax::Shell {
        return found;
    }
    let command = |word| Some(Creation { word, ..by("this command", SCRIPT_HELP)(command_around(text, word)?) });
    // One more than the limit is enough for the run to be refused.
    found.extend(places(text, "create").filter_map(command).take(limits::FINDINGS + 1));
    if syntax == Syntax::Yaml && (holds(text, "kafka_topic") || holds(text, "kafka_lib")) {
        found.extend(ansible_tasks(text).map(by("this Ansible task", RENDER_HELP)));
    }
    if syntax == Syntax::Recipe {
        let help = "check the resolved plan: terragrunt show -json PLANFILE | topicwise check -";
        found.extend(terragrunt_inputs(text).map(by("this Terragrunt unit", help)));
    }
    found
}

fn places<'a>(text: &'a str, word: &'static str) -> impl Iterator<Item = usize> + 'a {
    memmem::find_iter(text.as_bytes(), word)
}

/// Without the blanks around it.
fn line_at(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.split_at_checked(at).unwrap_or((text, ""));
    let start = at - before.rsplit('\n').next().unwrap_or_default().trim_start().len();
    start..at + after.split('\n').next().unwrap_or_default().trim_end().len()
}

fn is_remark(line: &str) -> bool {
    let only_prints =
        ["echo ", "@echo "].iter().any(|start| line.starts_with(start)) && !line.contains(['|', '&', ';', '>']);
    only_prints || ["#", "//", "REM ", "rem ", "::", "description:"].iter().any(|start| line.starts_with(start))
}

/// Whether the variable that is named at this offset is given something.
fn is_set(text: &str, at: usize) -> bool {
    if text.get(..at).is_some_and(|before| ["$", "${", "unset "].iter().any(|lead| before.ends_with(lead))) {
        return false;
    }
    let after = text.get(at + "KAFKA_CREATE_TOPICS".len()..text.floor_char_boundary(at + COMMAND_BYTES));
    let rest = after.and_then(|after| after.lines().next()).unwrap_or_default();
    // In a pod's `env`, the value has a line of its own.
    rest.trim_matches(['"', '\'', ' ']).is_empty()
        || rest
            .trim_start_matches(['"', '\''])
            .strip_prefix([':', '=', ' '])
            .is_some_and(|value| !value.trim_matches(['"', '\'', ' ', ',']).is_empty())
}

/// Where `--set`, a `helm_release` or the like names a topic for Bitnami's chart, or gives the whole list.
fn helm_settings(text: &str) -> impl Iterator<Item = usize> {
    const KEY: &str = "provisioning.topics";
    places(text, KEY).filter(move |at| {
        let after = text.get(at + KEY.len()..).unwrap_or_default();
        let field = after.trim_start_matches('\\').strip_prefix('[').map(|index| {
            let end = index.floor_char_boundary(COMMAND_BYTES);
            index.get(..end).and_then(|index| index.split_once(']')).map_or("", |(_, field)| field)
        });
        match field {
            Some(field) => field.starts_with(".name") || field.starts_with('='),
            None => after.strip_prefix('=').is_some_and(|list| list.trim_start_matches(['"', '\'']).starts_with("[{")),
        }
    })
}

/// Where the command starts, if the word `create` at this offset is part of one that creates topics.
fn command_around(text: &str, at: usize) -> Option<usize> {
    let from = text.floor_char_boundary(at.saturating_sub(COMMAND_BYTES));
    let end = at + "create".len();
    let (before, after) = (text.get(from..at)?, text.get(end..text.floor_char_boundary(end + COMMAND_BYTES))?);
    if after.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_')) {
        return None;
    }
    if before.ends_with("--") {
        let tool = before
            .rfind("kafka-topics")
            .filter(|tool| !before.get(*tool..).is_some_and(|own| own.contains("--create")));
        // The program's name may be a variable.
        let names_topic =
            || after.lines().take(3).chain(before.lines().next_back()).any(|line| line.contains("--topic"));
        return tool.map(|tool| from + tool).or_else(|| names_topic().then_some(at));
    }
    // Prose names the command, and gives it no topic.
    if after.starts_with([')', '`', '.']) {
        return None;
    }
    let is_separator = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | ',' | '-' | '\\');
    let leading = before.strip_suffix(is_separator)?.trim_end_matches(is_separator).strip_suffix("topic")?;
    let tool = ["rpk", "maprcli", "confluent", "ccloud", "RPK"].iter().filter_map(|tool| leading.rfind(tool)).max()?;
    (leading.get(tool..)?.lines().count() <= 6).then_some(from + tool)
}

/// Each line that has content, with its offset and its indentation.
fn outline(text: &str) -> impl Iterator<Item = (usize, usize, &str)> + Clone {
    let lines = text.split_inclusive('\n').scan(0, |next, line| {
        let (start, indent) = (std::mem::replace(next, *next + line.len()), line.len() - line.trim_start().len());
        Some((start + indent, indent, line.split(" #").next().unwrap_or(line).trim()))
    });
    lines.filter(|(.., line)| !line.is_empty() && !line.starts_with('#'))
}

/// The modules of the `kafka-admin` role. A variable of the same name has none of their arguments.
fn ansible_tasks(text: &str) -> impl Iterator<Item = usize> {
    outline(text).filter_map(move |(at, _, line)| {
        let module = line.trim_start_matches("- ").strip_suffix(':')?.rsplit('.').next()?;
        let below = text.get(at..text.floor_char_boundary(at + COMMAND_BYTES))?;
        let has_arguments =
            || ["replica_factor:", "api_version:", "mark_others_as_absent:"].iter().any(|own| below.contains(own));
        (matches!(module, "kafka_topic" | "kafka_topics" | "kafka_lib") && has_arguments()).then_some(at)
    })
}

/// The first input that holds topics. One that only names a topic, for a client, comes without partitions.
fn terragrunt_inputs(text: &str) -> Option<usize> {
    let is_source = |line: &str| line.starts_with("source") && line.contains("kafka") && line.contains("topic");
    let has_partitions = holds(text, "partition");
    let is_topics = |line: &str| {
        let (key, value) = line.split_once('=').unwrap_or_default();
        let key = key.trim().replace('.', "_");
        let is_setting = TOPIC_SETTINGS.iter().any(|word| key.contains(word));
        let is_switch = matches!(value.trim_matches([' ', '"', ',']), "true" | "false");
        has_partitions && key.contains("topic") && !key.contains(' ') && !is_setting && !is_switch
    };
    outline(text).find(|(.., line)| line.starts_with("inputs"))?;
    let first = |is_wanted: &dyn Fn(&str) -> bool| outline(text).find(|(.., line)| is_wanted(line));
    first(&is_topics).or_else(|| first(&is_source)).map(|(at, ..)| at)
}
