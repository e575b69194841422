//! What `before` is in a house rule.

use super::clusters::Clusters;
use super::doubt::hiding::Hiding;
use super::pairing;
use super::side::Side;
use super::terraform::Uncertain;
use crate::model::{Earlier, Origin, Topic};
use crate::project::origins::{EarlierTopics, file_of};
use std::rc::Rc;

/// `None` if no rule reads it.
pub fn topics<'a>(before: &'a Side<'a>, after: &'a Side<'a>) -> Option<EarlierTopics<'a>> {
    let mut rules = after.groups.iter().flat_map(|group| group.context.settings.policy.compiled_rules.iter());
    rules.find(|rule| rule.reads_before)?;
    let pairing = pairing::pair(before, after, &Clusters::new(before, after));
    let (hiding, uncertain) = (Hiding::new(before, after), Uncertain::new(before, after));
    let has_failed_rendering = before.estate.renderings.iter().any(|own| own.failure.is_some());
    let mut topics = EarlierTopics::default();
    for (new, paired) in after.entries.iter().zip(&pairing.earlier) {
        let earlier = match paired.and_then(|index| before.entries.get(index)) {
            Some(old) => {
                let file = if old.is_live() { None } else { file_of(old.definition, &before.estate.sources) };
                let origin = Origin { file, ..Origin::default() };
                Earlier::Topic(Topic { origin: Some(Rc::new(origin)), ..old.topic.clone() })
            }
            None if has_failed_rendering && new.definition.rendering.is_some() => Earlier::Hidden,
            None if hiding.hiding_place(new).or(uncertain.may_hold(new)).is_some() => Earlier::Hidden,
            None => continue,
        };
        topics.insert(new.definition, &after.estate.sources, earlier);
    }
    Some(topics)
}
