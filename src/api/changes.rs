//! What the `plan`, `export` and `advise` commands print, and how they exit.

use super::project::{CommandOptions, NOTHING_FOUND, Printed, empty_run, is_empty};
use crate::advise::Advice;
use crate::error::{Error, Result};
use crate::export::{self, ExportFormat, Inventory};
use crate::plan::{Base, Plan};
use crate::read::Estate;
use crate::render;
use crate::settings::Settings;
use crate::text::inert;

pub fn plan_command(plan: &Plan, base: &Base, estate: &Estate, options: &CommandOptions) -> Result<Printed> {
    let stdout = render::plan(plan, &estate.sources, options.format, options.color)?;
    let is_empty = is_empty(estate) && is_empty(&base.estate);
    Ok(match is_empty && !options.allow_empty {
        true => empty_run(stdout, ""),
        false => Printed { exit_code: plan.report.exit_code(), stdout, stderr: String::new() },
    })
}

pub fn export_command(estate: &Estate, settings: &Settings, format: ExportFormat) -> Result<Printed> {
    let inventory = Inventory::of_estate(estate, settings)?;
    if estate.definitions.is_empty() {
        return Err(Error::new(NOTHING_FOUND));
    }
    let exported = export::export(&inventory, format)?;
    let stderr = exported.notes.iter().map(|note| format!("note: {}\n", inert(note))).collect();
    Ok(Printed { exit_code: 0, stdout: exported.text, stderr })
}

pub fn advise_command(advice: Advice, estate: &Estate, format: &str, color: bool) -> Result<Printed> {
    if is_empty(estate) {
        return Err(Error::new(NOTHING_FOUND));
    }
    let exit_code = u8::from(!advice.ok);
    let mut remarks: String = advice.diagnostics.iter().map(render::text::one_line).collect();
    remarks.extend(advice.groups.is_empty().then_some("note: there is nothing to propose; --format text says why\n"));
    let (stdout, stderr) = match format {
        "json" => (render::json(&advice)?, String::new()),
        "plan" => (advice.plan_file, remarks),
        "conduktor" => (advice.conduktor, remarks),
        _ => (render::advice::text(&advice, &estate.sources, color), String::new()),
    };
    Ok(Printed { exit_code, stdout, stderr })
}
