//! From what a user wrote to settings that are known to be sound, and to a new cluster.

use crate::base::error::{Error, Result};
use crate::base::source::{FileId, Source, Sources, Span};
use crate::base::text::quoted;
use crate::cluster::Cluster;
use crate::formats::Estate;
use crate::model::context::topic_value;
use crate::model::finding::Grade;
use crate::model::settings::Settings;
use crate::model::settings::policy::CompiledRule;
use crate::project::{house_rules, registry};
use crate::rules;
use crate::syntax::tree::{Node, yaml};

pub fn settings(node: &Node) -> Result<Settings> {
    let settings = Settings::from_node(node)?;
    check_references(&settings)?;
    settings.by_cluster.iter().try_for_each(|cluster| check_references(&cluster.settings))?;
    let levels = [&settings].into_iter().chain(settings.by_cluster.iter().map(|cluster| &cluster.settings));
    levels.zip(house_rules::written_rules(node)).try_for_each(|(level, rules)| house_rules::check(level, rules))?;
    Ok(settings)
}

/// Errors begin with the file, line and column.
pub fn settings_file(path: &str, text: &str) -> Result<Settings> {
    let mut sources = Sources::default();
    let text = text.trim_start_matches('\u{feff}');
    settings_text(sources.add(Source::new(path, text.into())), text).map_err(|error| error.located(&sources))
}

/// Errors have a span in the file.
pub fn settings_text(file: FileId, text: &str) -> Result<Settings> {
    let parsed = yaml::parse(file, text);
    let loaded = match (parsed.problems.first(), parsed.documents.as_slice()) {
        (Some(problem), _) => {
            let of_quoting = house_rules::quoting_fault(text, problem.span.start as usize);
            Err(Error::new(of_quoting.as_ref().unwrap_or(&problem.message)).at(problem.span))
        }
        (_, [_, second, ..]) => Err(Error::new("settings are one YAML document").at(second.span)),
        (_, [document]) => house_rules::check_quoting(document, text).and_then(|()| settings(document)),
        (_, []) => Ok(Settings::default()),
    };
    loaded.map_err(|error| error.at(Span::new(file, 0..0)))
}

/// Refuses what would change a verdict, and cannot be honoured without reading files.
fn check_needs_no_files(settings: &Settings) -> Result<()> {
    if settings.baseline().is_some() {
        return Err(Error::needs_full_engine("baseline"));
    }
    if settings.rules.get("topic-unused").is_some_and(|grade| *grade != Grade::Off) {
        return Err(Error::needs_full_engine("rules: topic-unused"));
    }
    Ok(())
}

fn check_references(settings: &Settings) -> Result<()> {
    if cfg!(not(feature = "files")) {
        check_needs_no_files(settings)?;
    }
    let entries = |key: &str| settings.written.get(key).map_or(&[][..], Node::entries);
    let own_rules: Vec<_> = settings.policy.compiled_rules.iter().map(CompiledRule::describe).collect();
    for entry in entries("rules") {
        registry::describe(&entry.key, &own_rules).map_err(|error| error.within("rules").at(entry.key_span))?;
    }
    for waiver in settings.written.at(&["policy", "waivers"]).map_or(&[][..], Node::items) {
        let Some(named) = waiver.get("rules").or(waiver.get("rule")) else { continue };
        for id in named.items().iter().chain([named]).filter_map(Node::text).filter(|id| !id.contains('*')) {
            registry::describe(id, &own_rules).map_err(|error| error.within("policy: waivers").at(named.span))?;
        }
    }
    for entry in entries("brokerConfig") {
        let (name, text) = (&*entry.key, entry.value.text().map_or("", |text| text));
        let key = settings
            .target
            .unwrap_or_default()
            .keys()
            .find(|key| key.name == name || key.broker_settings.contains(&name));
        let is_count =
            ["num.partitions", "default.replication.factor", "default_topic_partitions", "default_topic_replications"]
                .contains(&name);
        let expectation = match key {
            Some(key) if key.kind.parse(&topic_value(name, text)).is_none() => key.kind.expectation(),
            _ if is_count && !text.trim().parse::<i32>().is_ok_and(|count| count > 0) => "a whole number from 1".into(),
            _ => continue,
        };
        return Err(Error::new(format!("brokerConfig: {name} is {}, but must be {expectation}", quoted(text)))
            .at(entry.value.span));
    }
    let mut faults = Vec::new();
    for path in settings.default_stream.iter().filter(|path| !path.is_empty()) {
        rules::stream::check_path(path, "defaultStream", &mut faults);
    }
    match (faults.first(), settings.written.get("defaultStream")) {
        (Some(fault), Some(node)) => Err(Error::new(fault.message.clone()).within("defaultStream").at(node.span)),
        _ => Ok(()),
    }
}

/// A simulated cluster that holds only what `existing` gives.
pub fn cluster(settings: &Settings, now: i64) -> Result<Cluster> {
    super::simulation::derive(&Estate::default(), settings, None, super::simulation::Assumption::Stock, now)
}

pub fn saved_cluster(saved: &Node) -> Result<Cluster> {
    let cluster = Cluster::from_saved(saved)?;
    check_references(&cluster.context().settings).map_err(|error| error.within("the saved state's settings"))?;
    Ok(cluster)
}

impl Cluster {
    /// A simulated cluster that holds only what the `existing` setting gives. `now` is in milliseconds since 1970.
    pub fn new(settings: &Settings, now: i64) -> Result<Self> {
        cluster(settings, now)
    }
}

/// From the text of a `topicwise.yaml`.
impl std::str::FromStr for Settings {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        settings_file("topicwise.yaml", text)
    }
}
