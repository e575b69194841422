//! Which files are worth reading while walking a folder, and how each is written.

use super::format::{Format, Reader};
use crate::base::source::{Source, path};
use crate::base::text::holds;
use std::sync::LazyLock;

pub const YAML_FILES: [&str; 2] = ["*.yaml", "*.yml"];
pub const SETTINGS_FILES: [&str; 3] = ["topicwise.yaml", "topicwise.yml", "topicwise.json"];
const RECIPES: [&str; 8] =
    ["Makefile", "GNUmakefile", "Justfile", "Dockerfile", "Containerfile", "Jenkinsfile", "Procfile", "Tiltfile"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Syntax {
    /// Or JSON, or a template of either.
    Yaml,
    Terraform,
    Properties,
    Table,
    Shell,
    /// Such as a Makefile or a Dockerfile. Only the first is read, but any may plainly create topics.
    Recipe,
    /// A listing, a list of names, or prose.
    Text,
}

fn syntax_by_name(file_path: &str) -> Option<Syntax> {
    Some(match &*path::extension(file_path) {
        "yaml" | "yml" | "json" => Syntax::Yaml,
        "tpl" | "tmpl" | "tftpl" | "gotmpl" | "template" | "j2" | "jinja" | "jinja2" | "erb" | "hbs" => {
            syntax_by_name(file_path.rsplit_once('.')?.0.trim_end_matches(".tpl"))
                .filter(|inner| *inner == Syntax::Shell)
                .unwrap_or(Syntax::Yaml)
        }
        "tf" | "tofu" | "tfvars" => Syntax::Terraform,
        "properties" => Syntax::Properties,
        "csv" | "tsv" => Syntax::Table,
        "sh" | "bash" | "zsh" | "ksh" => Syntax::Shell,
        "txt" => Syntax::Text,
        "hcl" | "mk" | "just" | "dockerfile" | "ps1" | "bat" | "cmd" | "env" => Syntax::Recipe,
        _ if is_recipe_name(path::file_name(file_path)) => Syntax::Recipe,
        _ => return None,
    })
}

/// Also with a variant after it, as in `Dockerfile.dev`.
fn is_recipe_name(file_name: &str) -> bool {
    let (stem, variant) = file_name.split_once('.').unwrap_or((file_name, ""));
    !matches!(variant, "md" | "adoc" | "rst" | "html") && RECIPES.iter().any(|name| name.eq_ignore_ascii_case(stem))
}

pub fn syntax(file_path: &str, text: &str) -> Syntax {
    match syntax_by_name(file_path) {
        _ if file_path.ends_with(super::rendered::ENDING) => Syntax::Yaml,
        _ if is_terraform_code(file_path) => Syntax::Terraform,
        None | Some(Syntax::Yaml) if super::terraform::defines_topics_in_json(text) => Syntax::Terraform,
        Some(Syntax::Recipe) if is_terraform_in_hcl(file_path, text) => Syntax::Terraform,
        None | Some(Syntax::Text) => super::sniff::syntax(file_path, text),
        Some(syntax) => syntax,
    }
}

/// For a file whose syntax is `Recipe`.
pub fn is_makefile(file_path: &str, text: &str) -> bool {
    let name = path::file_name(file_path).to_ascii_lowercase();
    match syntax_by_name(file_path) {
        Some(_) => name.ends_with(".mk") || name.trim_start_matches("gnu").starts_with("makefile"),
        None => !text.starts_with("#!") && !starts_a_line(text, "FROM "),
    }
}

/// Whether a file of another kind may hold topic commands.
pub fn mentions_commands(text: &str) -> bool {
    (holds(text, "opic") && (holds(text, "redpanda") || SCRIPT_KEYWORDS.iter().any(|word| holds(text, word))))
        || holds(text, "KAFKA_CREATE_TOPICS")
}

pub fn is_terraform_code(file_path: &str) -> bool {
    [".tf", ".tofu", ".tf.json", ".tofu.json"].iter().any(|ending| file_path.ends_with(ending))
}

fn is_terraform_in_hcl(file_path: &str, text: &str) -> bool {
    file_path.ends_with(".hcl") && !file_path.ends_with("terragrunt.hcl") && starts_a_line(text, "resource \"")
}

pub fn is_settings(file_path: &str) -> bool {
    SETTINGS_FILES.contains(&path::file_name(file_path))
}

pub fn is_kustomization(file_path: &str) -> bool {
    matches!(path::file_name(file_path), "kustomization.yaml" | "kustomization.yml" | "Kustomization")
}

/// By its name alone, so that the rest need not be opened. A file without an ending may be a script.
pub fn is_worth_opening(file_path: &str) -> bool {
    let is_bare = !path::file_name(file_path).contains('.') && !file_path.split(['/', '\\']).any(|part| part == ".git");
    (syntax_by_name(file_path).is_some() || is_bare) && !is_settings(file_path)
}

/// Whether a definition may have us open it. A reference can lead anywhere, so this is stricter.
pub fn is_worth_following(file_path: &str) -> bool {
    let is_data = syntax_by_name(file_path).is_some_and(|syntax| syntax != Syntax::Recipe);
    (is_data || is_kustomization(file_path)) && !is_settings(file_path)
}

static DOCUMENT_KEYWORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    keywords(|reader| matches!(reader, Reader::Resource(_) | Reader::Manifest(_) | Reader::Document(_)))
});
static SCRIPT_KEYWORDS: LazyLock<Vec<&str>> =
    LazyLock::new(|| keywords(|reader| matches!(reader, Reader::Commands(_))));

/// Those of the formats that have such a reader. Each costs a pass over every file, so none repeats another.
fn keywords(is_wanted: fn(&Reader) -> bool) -> Vec<&'static str> {
    let formats = Format::declarations().filter(|format| format.readers.iter().any(is_wanted));
    let mut all: Vec<&str> = formats.flat_map(|format| format.keywords).copied().collect();
    all.sort_by_key(|word| word.len());
    let mut needed: Vec<&str> = Vec::new();
    for word in all {
        if !needed.iter().any(|shorter| word.contains(shorter)) {
            needed.push(word);
        }
    }
    needed
}

/// Whether the text is worth keeping, for its own topics or for what other files may ask of it.
pub fn is_candidate(file_path: &str, text: &str) -> bool {
    let syntax = syntax(file_path, text);
    let words: &[&str] = match syntax {
        _ if is_settings(file_path) => return false,
        _ if is_kustomization(file_path) || file_path.contains(".tfvars") => return true,
        _ if file_path.ends_with(super::rendered::ENDING) => return true,
        _ if super::terraform::is_terragrunt_config(file_path, text) => return true,
        // Any of a folder's files may hold its backend, or override or shadow another.
        Syntax::Terraform => return true,
        Syntax::Yaml => &DOCUMENT_KEYWORDS,
        Syntax::Properties => &["topology."],
        Syntax::Table => return super::spreadsheet::has_header(text),
        Syntax::Shell => &SCRIPT_KEYWORDS,
        Syntax::Recipe => &[],
        Syntax::Text => &["PartitionCount", "PARTITIONS", " partitions:"],
    };
    let may_hold_commands = syntax == Syntax::Yaml || (syntax == Syntax::Recipe && is_makefile(file_path, text));
    words.iter().any(|word| holds(text, word))
        || (may_hold_commands && mentions_commands(text))
        || super::unread::may_create_topics(text, syntax)
        || super::uses::may_hold_any(text, syntax)
}

/// Prose is not YAML, and saying so would be a false error.
pub fn may_be_yaml(source: &Source) -> bool {
    !source.discovered
        && (!path::file_name(&source.path).contains('.')
            || source.text.starts_with('{')
            || bears_marker(&source.text)
            || source.text.lines().any(|line| line.trim_start_matches([' ', '{', '"']).starts_with("topics")))
}

/// Whether the text says that it defines topics, so that its faults are ours to report.
pub fn bears_marker(text: &str) -> bool {
    Format::declarations().any(|format| (format.is_marked)(text))
}

pub fn starts_a_line(text: &str, start: &str) -> bool {
    text.lines().any(|line| line.starts_with(start))
}

/// Whether a text that may not parse has a resource of one of these kinds.
pub fn has_kind(text: &str, kinds: &[&str]) -> bool {
    let value_at = |start: usize| {
        let (before, rest) = text.split_at_checked(start)?;
        let (earlier, lead) = before.split_at(before.trim_end_matches([' ', '-', '"', '{']).len());
        // Deeper in, it is a selector or a CRD that names the kind.
        let is_shallow_key = (earlier.is_empty() || earlier.ends_with('\n')) && !lead.starts_with("     ");
        if is_shallow_key { rest.strip_prefix("kind") } else { None }
    };
    let is_named = memchr::memmem::find_iter(text.as_bytes(), "kind").filter_map(value_at).any(|value| {
        let value = value.trim_start_matches(['"', '\'', ':', ' ']);
        value.split(|c: char| !c.is_ascii_alphanumeric()).next().is_some_and(|kind| kinds.contains(&kind))
    });
    let only_mention = ["kind: CustomResourceDefinition", "kind: Kustomization", "kind: ClusterPolicy"];
    is_named && !only_mention.iter().any(|kind| holds(text, kind))
}
