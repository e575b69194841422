//! Tells house rules what a project knows of each topic: its file, its uses, and in a plan its earlier version.

use super::uses::TopicUses;
use crate::base::source::{Sources, Span};
use crate::base::text::{Map, Text};
use crate::formats::rendered::Rendering;
use crate::formats::{Definition, conduktor};
use crate::model::settings::policy::Policy;
use crate::model::{Earlier, Origin, Topic};
use std::rc::Rc;

/// The path, the name, the virtual cluster, and the cluster as it is declared and as it was read for.
type Identity<'a> = (&'a str, &'a Text, [&'a Option<Text>; 3]);

/// For the definitions of a plan's later version, what the earlier one has in their place.
#[derive(Default)]
pub struct EarlierTopics<'a>(Map<Identity<'a>, Earlier>);

impl<'a> EarlierTopics<'a> {
    pub fn insert(&mut self, later: &'a Definition, sources: &'a Sources, earlier: Earlier) {
        self.0.extend(identity(later, sources).map(|identity| (identity, earlier)));
    }

    fn of(&self, later: &'a Definition, sources: &'a Sources) -> Earlier {
        identity(later, sources).and_then(|identity| self.0.get(&identity)).cloned().unwrap_or_default()
    }
}

fn identity<'a>(definition: &'a Definition, sources: &'a Sources) -> Option<Identity<'a>> {
    let topic = definition.topic()?;
    Some((definition.path(sources), &topic.name, [&topic.v_cluster, &definition.cluster, &definition.read_for]))
}

pub fn file_of(definition: &Definition, sources: &Sources) -> Option<Text> {
    input_file(definition.rendering.as_deref(), definition.span, sources)
}

/// The file that `paths` in a policy are held against. As for `clusters`, that of a rendering is its last input.
pub fn input_file(rendering: Option<&Rendering>, span: Span, sources: &Sources) -> Option<Text> {
    match rendering {
        Some(rendering) => Some(rendering.inputs.last().unwrap_or(&rendering.manifest).clone()),
        None => Some(sources.get(span.file)?.project_path.clone()),
    }
}

/// What only some callers know, and only some rules read.
#[derive(Clone, Copy, Default)]
pub struct Background<'a> {
    pub earlier: Option<&'a EarlierTopics<'a>>,
    pub uses: Option<&'a TopicUses<'a>>,
}

/// The topic with its origin, if the policy has any use for that.
pub fn with_origin(
    policy: &Policy,
    definition: &Definition,
    sources: &Sources,
    background: Background,
) -> Option<Topic> {
    if cfg!(not(feature = "files")) || !policy.needs_origins {
        return None;
    }
    let topic = definition.topic()?;
    let file = file_of(definition, sources);
    let origin = Origin {
        earlier: background.earlier.map(|earlier| earlier.of(definition, sources)).unwrap_or_default(),
        // A topic that a program passes comes without the files that might use it.
        uses: if file.is_some() { background.uses.map(|uses| uses.of(topic)) } else { None },
        conduktor_metadata: if policy.conduktor_resources.is_empty() { None } else { conduktor::metadata(definition) },
        file,
    };
    Some(Topic { origin: Some(Rc::new(origin)), ..topic.clone() })
}
