//! Reports as people and CI systems read them.

pub mod advice;
mod excerpt;
mod github;
mod junit;
mod markdown;
mod plan;
mod portability;
pub mod reference;
mod sarif;
pub mod table;
pub mod text;

use crate::check::Report;
use crate::error::Result;
use crate::finding::Diagnostic;
use crate::plan::Plan;
use crate::source::Sources;
use crate::text::{inert, quoted};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ReportFormat {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
    Junit,
    Markdown,
}

pub fn report(report: &Report, sources: &Sources, format: ReportFormat, color: bool) -> Result<String> {
    match format {
        ReportFormat::Text => Ok(text::report(report, sources, color)),
        ReportFormat::Json => json(report),
        ReportFormat::Sarif => sarif::report(report),
        ReportFormat::Github => Ok(github::report(report, "")),
        ReportFormat::Junit => Ok(junit::report(report, &[])),
        ReportFormat::Markdown => Ok(markdown::report(report)),
    }
}

/// `sources` are the files of the later version.
pub fn plan(plan: &Plan, sources: &Sources, format: ReportFormat, color: bool) -> Result<String> {
    match format {
        ReportFormat::Text => Ok(plan::text(plan, sources, color)),
        ReportFormat::Json => json(plan),
        ReportFormat::Sarif => sarif::report(&plan.report),
        ReportFormat::Github => Ok(github::report(&plan.report, &plan::outline(plan))),
        ReportFormat::Junit => Ok(junit::report(&plan.report, &plan.changes)),
        ReportFormat::Markdown => Ok(markdown::plan(plan)),
    }
}

/// A finding as a sentence that stands alone, where no excerpt shows which topic it is about. It is not yet escaped.
fn standalone(diagnostic: &Diagnostic) -> String {
    let topic = diagnostic.topic.as_deref().map(quoted).filter(|topic| !diagnostic.message.contains(topic));
    let subject = topic.map(|topic| format!("topic {topic}: ")).unwrap_or_default();
    let targets = Some(diagnostic.targets.join(", ")).filter(|targets| !targets.is_empty());
    let targets = targets.map(|targets| format!(" (on {targets})")).unwrap_or_default();
    format!("{subject}{}{targets}", inert(&diagnostic.message))
}

/// The same, with its help on a second line.
fn with_help(diagnostic: &Diagnostic) -> String {
    let help = diagnostic.help.as_ref().map(|help| format!("\nhelp: {}", inert(help))).unwrap_or_default();
    standalone(diagnostic) + &help
}

/// JSON for a terminal or a file. It escapes the control characters that JSON itself lets through.
pub fn json(value: &impl Serialize) -> Result<String> {
    let text = crate::json::to_text(value)?;
    Ok(without_controls(text))
}

fn without_controls(text: String) -> String {
    let is_control = |c: char| matches!(c, '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_control) {
        return text + "\n";
    }
    text.chars().map(|c| if is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect::<String>()
        + "\n"
}
