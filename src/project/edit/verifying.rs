//! Reads an edit back: the project must differ in what was asked, and in nothing else.

use super::request::Identity;
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::{Map, Set, Text, quoted, units};
use crate::formats::edit::FieldChange;
use crate::formats::{Definition, Estate, Format, Item};
use crate::model::finding::Severity;
use crate::model::settings::Settings;
use crate::model::{Config, Field, Topic};
use crate::project::groups::{groups, keep_named};

#[derive(Default)]
pub struct Expectations {
    /// The definitions that may change, by index.
    pub touched: Set<usize>,
    /// How many other than topics are new or changed.
    pub items: usize,
    topics: Vec<Expected>,
}

struct Expected {
    topic: Topic,
    /// It may take more from what its neighbours share.
    is_new: bool,
    /// The counts that are left to the format's defaults.
    open: Vec<Field>,
    /// Its earlier definition, or the neighbour that it is written like.
    model: Option<Definition>,
}

pub fn is_same_value(key: &str, one: &str, other: &str) -> bool {
    let plain = |text: &str| units::expand(key, text).unwrap_or(text.into());
    plain(one) == plain(other)
        || (key.ends_with("ratio") && one.parse::<f64>().is_ok_and(|own| other.parse() == Ok(own)))
}

impl Expectations {
    pub fn change(&mut self, definition: &Definition, topic: Topic, changes: &[FieldChange]) {
        let open = changes.iter().filter(|(_, value)| value.is_none()).map(|(field, _)| field.clone()).collect();
        self.topics.push(Expected { topic, is_new: false, open, model: Some(definition.clone()) });
    }

    pub fn add(&mut self, topic: Topic, neighbour: Option<&Definition>) {
        let counts = [(Field::Partitions, topic.partitions), (Field::ReplicationFactor, topic.replication_factor)];
        let open = counts.into_iter().filter(|(_, count)| count.is_none()).map(|(field, _)| field).collect();
        self.topics.push(Expected { topic, is_new: true, open, model: neighbour.cloned() });
    }

    pub fn check(&self, before: &Estate, after: &Estate, settings: &Settings, cluster: Option<&str>) -> Result<()> {
        let place = self.topics.first().map(Expected::place).unwrap_or_default();
        let advice = self.topics.first().and_then(Expected::advice).unwrap_or_default();
        if let Some(fault) = new_fault(before, after) {
            return Err(Error::new(format!("that would leave the file faulty: {fault}")).at(place));
        }
        let mut rest: Map<Identity, Vec<&Definition>> = Map::default();
        for definition in after.definitions.iter().rev() {
            if let Some(identity) = Identity::of(&definition.item) {
                rest.entry(identity).or_default().push(definition);
            }
        }
        let untouched = before.definitions.iter().enumerate().filter(|(index, _)| !self.touched.contains(index));
        for (old, identity) in untouched.filter_map(|(_, old)| Some((old, Identity::of(&old.item)?))) {
            let others = rest.get_mut(&identity);
            if others.and_then(|all| Some(all.remove(all.iter().rposition(|new| is_same(old, new))?))).is_none() {
                let cluster = old
                    .read_for
                    .as_ref()
                    .or(old.cluster.as_ref())
                    .map(|own| format!(" of {}", quoted(own)))
                    .unwrap_or_default();
                return Err(Error::new(format!("that would change {}{cluster} too{advice}", quoted(&identity.name)))
                    .at(old.span));
            }
        }
        let mut added = Vec::new();
        for expected in &self.topics {
            let identity = Identity::of(&Item::Topic(expected.topic.clone()));
            let found = identity.and_then(|own| rest.get_mut(&own)?.pop());
            if let Some(field) = found.map_or(Some(Field::Name), |found| expected.difference(found)) {
                return Err(expected.unmet(&field, found));
            }
            if expected.is_new {
                added.extend(found);
            }
        }
        let (topics, items): (Vec<&Definition>, Vec<_>) =
            rest.into_values().flatten().partition(|own| own.topic().is_some());
        if let Some(topic) = topics.first().and_then(|own| own.topic()) {
            return Err(Error::new(format!(
                "that would define {} in another place or cluster too",
                quoted(&topic.name)
            ))
            .at(place));
        }
        if items.len() != self.items {
            return Err(Error::new("the files would not read back as they should").at(place));
        }
        check_cluster(&added, after, settings, cluster).map_err(|error| error.at(place))
    }
}

impl Expected {
    fn place(&self) -> Span {
        self.model.as_ref().map(|own| own.span).unwrap_or_default()
    }

    /// A count that is left out may leave its neighbours unknown, as their variable's type then does not fit.
    fn advice(&self) -> Option<String> {
        let model = self.model.as_ref()?;
        let is_count = |field: &&Field| matches!(field, Field::Partitions | Field::ReplicationFactor);
        let left_out = self.open.iter().filter(is_count).filter(|field| model.text_of(field).is_some());
        let words: Vec<String> = left_out.map(Field::in_words).collect();
        (!words.is_empty()).then(|| format!("; try giving its {}", words.join(" and ")))
    }

    fn unmet(&self, field: &Field, found: Option<&Definition>) -> Error {
        let (name, what) = (quoted(&self.topic.name), field.in_words());
        let Some(value) = found.and_then(|own| own.text_of(field)) else {
            return Error::new(format!("{name} would not get its {what}: nothing reads it from this place"))
                .at(self.place());
        };
        let source = self.model.as_ref().and_then(|own| own.span_of(field));
        Error::new(format!("{name} would have {} as its {what}, which is set elsewhere", quoted(&value)))
            .at(source.unwrap_or(self.place()))
    }

    fn difference(&self, definition: &Definition) -> Option<Field> {
        let (wanted, found) = (&self.topic, definition.topic()?);
        let counts = [
            (Field::Partitions, wanted.partitions, found.partitions),
            (Field::ReplicationFactor, wanted.replication_factor, found.replication_factor),
        ];
        let count = counts.into_iter().find(|(field, wanted, found)| wanted != found && !self.open.contains(field));
        let differing = |wanted: &Config, found: &Config| {
            let is_missing =
                |(key, value): &(&Text, &Text)| !found.get(key).is_some_and(|own| is_same_value(key, value, own));
            // NAIS turns tiered storage on and off with local retention.
            let is_derived = |key: &str| definition.format == Format::Nais && key == "remote.storage.enable";
            let extra = found.iter().filter(|(key, _)| !self.is_new && wanted.get(key).is_none());
            wanted.iter().filter(is_missing).chain(extra).map(|(key, _)| key.clone()).find(|key| !is_derived(key))
        };
        count
            .map(|(field, ..)| field)
            .or_else(|| differing(&wanted.config, &found.config).map(Field::ConfigValue))
            .or_else(|| differing(&wanted.labels, &found.labels).map(Field::Label))
    }
}

fn is_same(old: &Definition, new: &Definition) -> bool {
    (&old.cluster, &old.read_for) == (&new.cluster, &new.read_for)
        && match (&old.item, &new.item) {
            (Item::Topic(old), Item::Topic(new)) => old == new,
            (Item::Stream(old), Item::Stream(new)) => old == new,
            (Item::ConcentrationRule(old), Item::ConcentrationRule(new)) => old == new,
            (Item::Client(old), Item::Client(new)) => old == new,
            _ => true,
        }
}

/// An edit must not leave a file that its own tool refuses.
fn new_fault<'a>(before: &Estate, after: &'a Estate) -> Option<&'a str> {
    let mut known: Map<&str, usize> = Map::default();
    for finding in &before.findings {
        *known.entry(&finding.message).or_default() += 1;
    }
    for finding in after.findings.iter().filter(|own| own.severity == Severity::Error) {
        match known.get_mut(&*finding.message) {
            Some(count @ 1..) => *count -= 1,
            _ => return Some(&finding.message),
        }
    }
    None
}

fn check_cluster(added: &[&Definition], estate: &Estate, settings: &Settings, cluster: Option<&str>) -> Result<()> {
    let (Some(name), false) = (cluster, added.is_empty()) else { return Ok(()) };
    let mut groups = groups(estate, settings)?;
    keep_named(&mut groups, cluster);
    let members: Set<usize> = groups.iter().flat_map(|group| &group.members).map(|member| member.index).collect();
    if added.iter().all(|own| estate.definitions.element_offset(own).is_some_and(|index| members.contains(&index))) {
        return Ok(());
    }
    Err(Error::new(format!("a topic here would not be in the cluster {}", quoted(name))))
}
