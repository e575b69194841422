//! Commands that stand inside other files. Each module works out what its tool would run, and `script` follows that.

mod ansible;
mod arguments;
mod compose;
mod dotenv;
mod interpolation;
mod make;
mod outer;
mod pods;
mod scalars;
mod topic_list;

use super::Output;
use super::format::Surroundings;
use super::recognise::{self, Syntax};
use super::script::{Follower, Run, Step};
use super::template::Template;
use crate::base::limits;
use crate::base::source::{FileId, Span};
use crate::model::settings::Vars;
use crate::syntax::tree::yaml::Parsed;
use outer::Outer;

#[derive(Default)]
pub struct Reading {
    pub bears_on_topics: bool,
    /// The file holds nothing else that a reader could want.
    pub is_whole: bool,
    /// The text that the shell reader has answered for.
    pub covered: Vec<Span>,
}

/// What a file would have run.
#[derive(Default)]
struct Agenda {
    runs: Vec<Run>,
    /// Where a variable is named whose value is among the runs.
    variables: Vec<Span>,
}

pub fn read<'a>(
    file: FileId,
    syntax: Syntax,
    around: &Surroundings,
    parse: impl FnOnce() -> &'a (Parsed, Option<Template>),
    output: &mut Output,
) -> Reading {
    let source = around.source;
    let is_makefile = syntax == Syntax::Recipe && recognise::is_makefile(&source.path, &source.text);
    if !(is_makefile || syntax == Syntax::Yaml)
        || source.text.len() > limits::PROGRAM_BYTES
        || !recognise::mentions_commands(&source.text)
    {
        return Reading::default();
    }
    let outer = Outer::new(file, around);
    if let Some(runs) = if is_makefile { Some(make::runs(&outer)) } else { ansible::runs(&outer) } {
        let reading = follow(Agenda { runs, variables: Vec::new() }, is_makefile, &outer, output);
        return Reading { is_whole: reading.bears_on_topics, ..reading };
    }
    let (parsed, template) = parse();
    let mut agenda = Agenda::default();
    for document in &parsed.documents {
        let add_runs = if document.get("kind").is_some() { pods::add_runs } else { compose::add_runs };
        add_runs(document, &outer, &mut agenda);
    }
    let is_compose = parsed.documents.iter().all(|own| own.get("kind").is_none());
    let mut own = Output::default();
    let reading = follow(agenda, !is_compose, &outer, &mut own);
    if let Some(template) = template {
        template.review(&mut own);
    }
    output.append(own);
    Reading { is_whole: reading.bears_on_topics && is_compose && parsed.problems.is_empty(), ..reading }
}

/// Compose and Ansible fill in `vars` themselves, and `passes_vars` is for the tools that leave them to the shell.
fn follow(Agenda { runs, variables }: Agenda, passes_vars: bool, outer: &Outer, output: &mut Output) -> Reading {
    let none = Vars::default();
    let vars = if passes_vars { outer.around.vars } else { &none };
    let (mut follower, mut reading) = (Follower::new(None, vars), Reading { covered: variables, ..Reading::default() });
    for run in &runs {
        if follower.follow(run, output) {
            reading.bears_on_topics = true;
            reading.covered.extend(run.steps.iter().flat_map(Step::texts).flat_map(|text| text.verbatim_spans()));
        }
    }
    if let Some(finding) = outer.past_limit() {
        output.findings.push(finding);
        reading.bears_on_topics = true;
    }
    reading
}
