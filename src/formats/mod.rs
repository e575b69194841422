//! Files to definitions with places. One module a format.

mod asyncapi;
mod bitnami;
mod cache;
mod cloudformation;
pub mod conduktor;
mod config_maps;
mod crossplane;
mod definition;
pub mod deployment;
mod documents;
pub mod edit;
mod embedded;
mod estate;
pub mod existing;
pub mod export;
mod file_set;
mod format;
pub mod jikkou;
mod julieops;
mod kafka_gitops;
pub mod kubernetes;
pub mod kustomize;
pub mod lenient;
mod listing;
mod nais;
mod neighbours;
mod nodes;
mod operators;
mod output;
pub mod own_format;
pub mod plan_file;
pub mod problems;
mod reader_settings;
pub mod recognise;
pub mod rendered;
mod script;
mod snapshot;
mod sniff;
pub mod spreadsheet;
mod strimzi;
mod strimzi_cluster;
mod substitution;
pub mod template;
mod terraform;
pub mod tools;
pub mod topic_fields;
mod topicctl;
mod unread;
pub mod uses;

pub use cache::Cache;
pub use definition::{Definition, Item};
pub use deployment::{Lifecycle, Remark};
pub use estate::Estate;
pub use file_set::{File, FileRole, FileSet, HeldFile, Standing};
pub use format::{Format, Platform};
pub use output::{Output, check_finding_count, check_topic_count};
pub use reader_settings::ReaderSettings;

use crate::base::limits;
use crate::base::source::{FileId, Source, Span};
use crate::model::finding::{Finding, Rule};
use crate::syntax::shell::tokens;
use edit::written::Dialect;
use format::{Reader, Surroundings};
use recognise::Syntax;
use std::cell::LazyCell;

/// The rules that readers report.
pub static RULE_LISTS: &[&[&Rule]] =
    &[problems::RULES, kubernetes::RULES, bitnami::RULES, uses::acls::RULES, uses::CONNECT_RULES];

/// Why a file does not parse, whether or not it has to do with topics.
pub fn syntax_fault(file: FileId, source: &Source) -> Option<Finding> {
    let fault = |message, line_at| problems::SYNTAX.finding(message).at(Span::new(file, source.line_at(line_at)));
    match (Dialect::of(source), recognise::syntax(&source.path, &source.text)) {
        (Some(Dialect::Hcl), _) => terraform::parse(file, &source.text, &mut { limits::TERRAFORM_VALUES }).err(),
        (Some(_), _) => {
            let (parsed, None) = template::parse(file, &source.text) else { return None };
            parsed.problems.into_iter().map(problems::of_yaml).find(|finding| finding.rule.id == problems::SYNTAX.id)
        }
        (None, Syntax::Shell) => Some(fault("a quote or a bracket stays open", tokens::split(&source.text).1?.offset)),
        (None, Syntax::Table) if !source.text.trim().is_empty() && !spreadsheet::has_header(&source.text) => {
            Some(fault("no row has the headings of a table of topics", 0))
        }
        (None, _) => None,
    }
}

/// Answers whether the file has anything to do with topics.
fn read_file(file: FileId, around: &Surroundings, output: &mut Output) -> bool {
    let source = around.source;
    let syntax = recognise::syntax(&source.path, &source.text);
    let by_format = |output: &mut Output| {
        Format::readers().any(|(_, reader)| matches!(reader, Reader::Text(read) if read(file, source, syntax, output)))
    };
    let yaml = LazyCell::new(|| template::parse_filled(file, &source.text, around.vars));
    let commands = embedded::read(file, syntax, around, || &yaml, output);
    // `documents` reads the uses of any other YAML file, from its own parse.
    if syntax != Syntax::Yaml || commands.is_whole {
        uses::read_text(file, syntax, around, output);
    }
    let is_read = match syntax {
        _ if commands.is_whole => true,
        Syntax::Yaml => documents::read(file, &yaml, around, output),
        Syntax::Terraform | Syntax::Recipe => false,
        Syntax::Properties => by_format(output),
        Syntax::Table => by_format(output) || listing::read_names(file, source, output),
        Syntax::Shell => script::read(file, around, output),
        Syntax::Text => {
            (!source.discovered && script::is_script(&source.text) && script::read(file, around, output))
                || by_format(output)
                || listing::read_names(file, source, output)
                || (recognise::may_be_yaml(source) && documents::read(file, &yaml, around, output))
        }
    };
    let mut unread = unread::findings(file, &source.text, syntax, commands.covered);
    if syntax == Syntax::Yaml && !is_read {
        unread::blame_syntax(file, &source.text, &mut unread);
    }
    let bears_on_topics = is_read || commands.bears_on_topics || !unread.is_empty();
    output.findings.extend(unread);
    bears_on_topics
}
