//! From a use to the topics that it reaches, and from a topic to its uses.

use super::{Cursor, Spot};
use crate::base::source::Location;
use crate::formats::uses::UseMatch;
use crate::formats::{Definition, Estate};
use crate::model::{Field, Topic};
use crate::project::Project;
use crate::project::groups::{Group, groups};
use crate::project::uses::{Index, Link, Uses, full_name};

/// A topic in its cluster.
#[derive(Clone, Copy)]
pub struct Defined<'a> {
    pub group: &'a Group<'a>,
    /// Of its group among all.
    pub position: usize,
    pub definition: &'a Definition,
    pub topic: &'a Topic,
}

impl<'a> Defined<'a> {
    pub fn all(groups: &'a [Group<'a>]) -> impl Iterator<Item = Self> {
        groups.iter().enumerate().flat_map(|(position, group)| {
            let definitions = group.members.iter().map(|member| member.definition);
            definitions
                .filter_map(move |definition| Some(Self { group, position, definition, topic: definition.topic()? }))
        })
    }

    pub fn is_named(&self) -> bool {
        !self.topic.hides("name") && !self.topic.name.trim().is_empty()
    }

    /// Those of the index that reach it, and are in its cluster or may be.
    pub fn uses<'i>(&self, index: &Index<'i>) -> Vec<Link<'i>> {
        let mut links = index.reaching(&full_name(self.group, &self.topic.name), self.topic.v_cluster.as_ref());
        links.retain(|link| link.by.placement.groups.contains(&self.position));
        links
    }
}

/// What the text under the cursor names.
pub(super) struct Meant<'a> {
    pub topics: Vec<Defined<'a>>,
    /// The uses that are written there.
    links: Vec<Link<'a>>,
    pub location: Location,
}

impl<'a> Meant<'a> {
    pub fn at(spot: Spot, uses: &'a Uses<'a>) -> Option<Self> {
        let name_of = |own: &Defined| own.definition.span_of(&Field::Name).filter(|span| spot.is_on(*span));
        let links: Vec<Link> = uses.links().filter(|link| spot.is_on(link.reference.span)).collect();
        let index = Index::new(links.iter().copied());
        let is_meant = |own: &Defined| name_of(own).is_some() || (!links.is_empty() && !own.uses(&index).is_empty());
        let topics: Vec<Defined> = Defined::all(uses.groups).filter(Defined::is_named).filter(is_meant).collect();
        let span = topics.iter().find_map(name_of).or(links.first().map(|link| link.reference.span))?;
        Some(Self { topics, links, location: spot.locate(span.range()) })
    }

    fn definitions(&self, estate: &Estate) -> Vec<Location> {
        self.topics.iter().filter_map(|own| estate.sources.locate(own.definition.span)).collect()
    }
}

pub fn definitions(project: &Project, cursor: &Cursor) -> Vec<Location> {
    places(project, cursor, |meant, _, estate| meant.definitions(estate)).unwrap_or_default()
}

pub fn references(project: &Project, cursor: &Cursor, with_definitions: bool) -> Vec<Location> {
    let find = |meant: &Meant, uses: &Uses, estate: &Estate| {
        let index = Index::new(uses.links());
        let mut links: Vec<Link> = meant.topics.iter().flat_map(|topic| topic.uses(&index)).collect();
        // A topic that is defined elsewhere has its users too.
        if meant.topics.is_empty() {
            let names = meant.links.iter().filter(|link| link.reference.matching == UseMatch::Name);
            links.extend(names.flat_map(|link| index.reaching(link.topic, link.by.user.v_cluster.as_ref())));
        }
        let found = links.into_iter().filter_map(|link| Some(link.to_use(&estate.sources)?.location));
        let definitions = if with_definitions { meant.definitions(estate) } else { Vec::new() };
        found.chain(definitions).collect()
    };
    places(project, cursor, find).unwrap_or_default()
}

/// In order, and each once.
fn places(
    project: &Project,
    cursor: &Cursor,
    find: impl FnOnce(&Meant, &Uses, &Estate) -> Vec<Location>,
) -> Option<Vec<Location>> {
    let (spot, estate, settings) = (Spot::of(project, cursor)?, project.estate().ok()?, project.settings().ok()?);
    let groups = groups(&estate, settings).ok()?;
    let uses = Uses::new(&estate, &groups, &estate, settings);
    let mut found = find(&Meant::at(spot, &uses)?, &uses, &estate);
    found.sort();
    found.dedup();
    Some(found)
}
