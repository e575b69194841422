//! Durations and sizes as people read them, beside the numbers.

use super::values;
use crate::base::source::{Location, Span};
use crate::base::text::units;
use crate::project::Project;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Hint {
    /// Of the value that it follows.
    pub location: Location,
    pub label: String,
}

pub fn hints(project: &Project, path: &str) -> Vec<Hint> {
    let (Some((file, held)), Ok(estate)) = (project.files().find(path), project.estate()) else { return Vec::new() };
    let all = estate.definitions.iter().flat_map(|own| values::written_in(file, own, &estate.sources));
    // `None` where topics make different things of one expression.
    let mut labels: BTreeMap<Span, Option<String>> = BTreeMap::new();
    for value in all.filter(|value| value.span.file == file && units::Unit::of(value.key).is_some()) {
        let written = estate.sources.text(value.span).unwrap_or_default().trim_matches(['"', '\'']);
        let has_unit = units::expand(value.key, written).is_some();
        let label = if has_unit { None } else { value.text.and_then(|text| units::readable(value.key, text)) };
        labels.entry(value.span).or_insert_with(|| label.clone()).take_if(|own| Some(&*own) != label.as_ref());
    }
    let hint = |(span, label): (Span, Option<String>)| Some(Hint { label: label?, location: held.source.locate(span) });
    labels.into_iter().filter_map(hint).collect()
}
