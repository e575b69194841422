//! Config keys and their values, for the topic's target and in its format's own words.

use super::probe::{Place, Slot, probe};
use super::word::Word;
use super::{Completion, CompletionKind, Completions};
use crate::assist::{Spot, markdown};
use crate::base::text::Text;
use crate::base::text::units::{self, Unit};
use crate::formats::edit::layout::{Setting, Words};
use crate::model::context::Context;
use crate::model::target::{Effect, Key};

const USUAL_DURATIONS: [&str; 4] = ["1h", "1d", "7d", "30d"];
const USUAL_SIZES: [&str; 3] = ["1MiB", "100MiB", "1GiB"];

pub fn complete(spot: Spot) -> Option<Completions> {
    let (place, word) = Word::readings(spot).into_iter().find_map(|word| Some((probe(spot, &word)?, word)))?;
    let (kind, items) = match &place.slot {
        Slot::Key { taken } => (CompletionKind::Key, keys(&place, &word, taken)),
        Slot::Heading => (CompletionKind::Key, keys(&place, &word, &[])),
        Slot::Value { key, unit } => (CompletionKind::Value, values(&place, &word, key, *unit)),
    };
    Some(Completions {
        location: spot.locate(word.range.clone()),
        kind,
        items,
        is_partial: kind == CompletionKind::Value,
    })
}

fn is_offered(key: &Key, context: &Context) -> bool {
    let is_editable = context.target.service().is_none_or(|service| {
        service.editable.is_none_or(|(keys, _)| keys.contains(&key.name))
            && service.locked.iter().all(|(name, _)| *name != key.name)
    });
    key.effect == Effect::Stored && is_editable
}

fn keys(place: &Place, word: &Word, taken: &[Text]) -> Vec<Completion> {
    let context = &place.context;
    let offer = |key: &'static Key| {
        let spelled = place.words.spell(key.name, None, None).ok().filter(|own| !taken.contains(&own.word))?.word;
        let default = context.key(key.name)?.text.as_deref().filter(|text| !text.is_empty());
        let readable = default.map(|text| units::readable(key.name, text).unwrap_or(text.into()));
        Some(Completion {
            label: spelled.to_string(),
            text: if matches!(place.slot, Slot::Heading) { spelled.to_string() } else { word.as_key(&spelled) },
            filter: format!("{}{spelled}", word.quote),
            detail: readable.map(|text| format!("default {text}")).unwrap_or_default(),
            markdown: Some(markdown::about_key(key, context, Vec::new())),
        })
    };
    let mut items: Vec<_> = context.target.keys().filter(|key| is_offered(key, context)).filter_map(offer).collect();
    items.sort_by(|left, right| left.label.cmp(&right.label));
    items
}

fn values(place: &Place, word: &Word, key: &Key, unit: i64) -> Vec<Completion> {
    let default = place.context.key(key.name).and_then(|own| own.text.as_deref());
    // `3d` becomes its number.
    let expanded = units::expand(key.name, word.typed);
    let mut candidates: Vec<String> = Vec::new();
    for value in expanded.iter().cloned().chain(usual_values(key)).chain(default.map(String::from)) {
        if !value.is_empty() && key.kind.parse(&value).is_some() && !candidates.iter().any(|own| key.same(own, &value))
        {
            candidates.push(value);
        }
    }
    let offer = |value: String| {
        let Setting { value: spelled, demand, .. } = spell(place.words, key, unit, &value)?;
        let spelled = spelled?;
        let notes = [units::readable(key.name, &value), (default == Some(&value)).then(|| "default".into())];
        Some(Completion {
            text: word.as_value(&spelled, demand, place.quotes_numbers)?,
            filter: format!("{}{}", word.quote, if expanded.as_ref() == Some(&value) { word.typed } else { &spelled }),
            label: spelled.to_string(),
            detail: notes.into_iter().flatten().collect::<Vec<_>>().join(", "),
            markdown: Some(markdown::about_key(key, &place.context, Vec::new())),
        })
    };
    candidates.into_iter().filter_map(offer).collect()
}

/// A column or an expression may count in a unit that the format does not know of.
fn spell(words: Words, key: &Key, unit: i64, value: &str) -> Option<Setting> {
    let by_format = |value: &str| words.spell(key.name, Some(value), None).ok();
    if unit == 1 || by_format(&unit.to_string())?.value.as_deref() == Some("1") {
        return by_format(value);
    }
    if value.starts_with('-') { None } else { Setting::counting(key.name, Some(value), unit, "units").ok() }
}

fn usual_values(key: &Key) -> Vec<String> {
    let quantities: &[&str] = match Unit::of(key.name) {
        Some(Unit::Milliseconds) => &USUAL_DURATIONS,
        Some(Unit::Bytes) => &USUAL_SIZES,
        None => &[],
    };
    let unlimited = matches!(key.name, "retention.ms" | "retention.bytes").then_some("-1");
    let words = key.kind.words().iter().copied().chain(unlimited).map(String::from);
    quantities.iter().filter_map(|quantity| units::expand(key.name, quantity)).chain(words).collect()
}
