//! The standard keys of Spring for Apache Kafka, Spring Cloud Stream and Quarkus.

use super::components::file_stem;
use super::properties::{Property, Section, Setting};
use super::user::{Purpose, Reference, Route, UseKind, UseMatch, UseRole, User, is_placeholder};
use crate::base::source::{Span, path};
use crate::base::text::{Set, Text, quoted};
use crate::rules::naming::broker::is_legal;

/// Quarkus attaches its only connector by itself, so a channel may have nothing but a key of Kafka's client.
const CHANNEL_KEYS: [&str; 8] = [
    ".connector",
    ".topic",
    ".topics",
    ".auto.offset.reset",
    ".group.id",
    ".bootstrap.servers",
    ".value.deserializer",
    ".value.serializer",
];
const OTHER_BINDERS: [&str; 7] = ["rabbit", "solace", "pubsub", "kinesis", "pulsar", "rocketmq", "servicebus"];

const PROFILE: &str = "spring.config.activate.on-profile";
/// The two binders weigh these in different orders.
const SERVERS: [&str; 3] = [
    "spring.cloud.stream.kafka.binder.brokers",
    "spring.cloud.stream.kafka.streams.binder.brokers",
    "spring.kafka.bootstrap-servers",
];

/// The keys of a `.properties` file, as `Properties` takes them.
pub fn settled(mut all: Vec<Property>, text: &str) -> Vec<Property> {
    // Quarkus's `%prod,dev.key` holds for `prod`, unless `%prod.key` is there.
    let for_prod = |own: &Property| {
        let (profiles, key) = own.key.strip_prefix('%')?.split_once('.')?;
        (profiles.contains(',') && profiles.split(',').any(|profile| profile == "prod")).then(|| format!("%prod.{key}"))
    };
    let written: Set<String> = all.iter().map(|own| own.key.clone()).collect();
    for property in &mut all {
        if let Some(key) = for_prod(property).filter(|key| !written.contains(key)) {
            property.key = key;
        }
    }
    // Spring starts another document there, and the active profile decides which of two values holds.
    if text.lines().any(|line| matches!(line.trim_end(), "#---" | "!---")) {
        let mut seen = Set::default();
        all.retain(|own| own.key != PROFILE);
        for property in all.iter_mut().filter(|own| !seen.insert(own.key.clone())) {
            property.text = None;
        }
    }
    all
}

/// Whether a key, or the first part of one, is a framework's.
pub fn is_own_key(key: &str) -> bool {
    let unprefixed = key.strip_prefix('%').and_then(|key| key.split_once('.')).map_or(key, |(_, rest)| rest);
    matches!(unprefixed.split('.').next(), Some("spring" | "quarkus" | "mp" | "%prod"))
}

pub fn is_named_so(file_path: &str) -> bool {
    let stem = file_stem(file_path);
    &*stem == "application" || stem.starts_with("application-")
}

/// One user for each cluster that the application talks to.
struct Application {
    blank: User,
    users: Vec<User>,
}

pub fn read(config: &Section) -> Vec<User> {
    let origin = config.properties.origin;
    // Tests bring a broker of their own.
    if format!("/{}", origin.path).contains("/src/test/") {
        return Vec::new();
    }
    let mut blank = User::new(name(config), UseKind::Application, Span::new(origin.file, 0..0), Route::Unknown);
    let of_file = || Some(file_stem(origin.path).strip_prefix("application-")?.into());
    blank.variant = config.text(PROFILE).or_else(of_file);
    let mut application = Application { blank, users: Vec::new() };
    application.read_spring(config);
    application.read_bindings(config);
    application.read_channels(config);
    application.users
}

/// Its module's, if it lies in one: the files of its profiles do not repeat `spring.application.name`.
fn name(config: &Section) -> Text {
    let file_path = config.properties.origin.path;
    let module = file_path.split_once("/src/main/").map(|(module, _)| path::file_name(module).into());
    let own = || config.first(&["spring.application.name", "quarkus.application.name"])?.text;
    let folder = Some(path::file_name(path::folder(file_path))).filter(|own| !matches!(*own, "" | "resources"));
    module.or_else(own).or(folder.map(Text::from)).unwrap_or_else(|| file_stem(file_path))
}

/// The distinct names that stand before one of these endings.
fn names_before<'a>(section: &Section<'a>, endings: &[&str]) -> Vec<&'a str> {
    let mut seen = Set::default();
    let names = section.keys().filter_map(|key| endings.iter().find_map(|ending| key.strip_suffix(ending)));
    names.filter(|name| seen.insert(*name)).collect()
}

fn first_known(routes: impl IntoIterator<Item = Route>) -> Route {
    routes.into_iter().find(|route| *route != Route::Unknown).unwrap_or(Route::Unknown)
}

impl Application {
    fn add(&mut self, route: Route, add: impl FnOnce(&mut User)) {
        if self.users.last().is_none_or(|user| user.route != route) {
            self.users.push(User { route, ..self.blank.clone() });
        }
        if let Some(user) = self.users.last_mut() {
            add(user);
        }
    }

    fn add_streams(&mut self, id: Option<Setting>, route: Route) {
        let Some(Setting { text, span, is_assumed }) = id else { return };
        self.add(route, |user| match text.filter(|id| !is_placeholder(id)) {
            Some(id) => {
                user.references.push(Reference { is_tentative: is_assumed, ..Reference::of_streams(&id, span) })
            }
            None => user.hidden.push(span),
        });
    }

    fn read_spring(&mut self, config: &Section) {
        let kafka = config.within("spring.kafka.");
        if let Some(topic) = kafka.get("template.default-topic") {
            self.add(kafka.route(&["producer.bootstrap-servers", "bootstrap-servers"]), |user| {
                user.add(&topic, UseRole::Produces, Purpose::Data);
            });
        }
        // The binder's id overrides Boot's.
        let streams = kafka.within("streams.");
        if streams.keys().any(|key| streams.has(key)) && binder_ids(config).is_empty() {
            let id = streams.get("application-id").or_else(|| assumed(config, "spring.application.name"));
            let id = id.or_else(|| streams.get("properties.application.id"));
            self.add_streams(id, kafka.route(&["streams.bootstrap-servers", "bootstrap-servers"]));
        }
    }

    fn read_bindings(&mut self, config: &Section) {
        let (stream, common) = (config.within("spring.cloud.stream."), binder_route(config));
        let spring = config.within("spring.");
        let mentions = |word: &str| {
            let mut keys = spring.keys().filter(|key| key.split('.').any(|part| part.starts_with(word)));
            keys.any(|key| spring.has(key))
        };
        let (has_kafka, has_other) = (mentions("kafka"), OTHER_BINDERS.into_iter().any(mentions));
        for name in names_before(&stream.within("bindings."), &[".destination"]) {
            let binding = stream.within(&format!("bindings.{name}."));
            let binder = binding.text("binder").or_else(|| stream.text("default-binder"));
            let own = stream.within(&format!("binders.{}.", binder.as_deref().unwrap_or_default()));
            let is_kafka = match own.text("type").or(binder) {
                Some(kind) if kind.contains("kafka") || matches!(&*kind, "kstream" | "ktable" | "globalktable") => true,
                None if !has_other => has_kafka,
                _ => continue,
            };
            let role = binding_role(name, &binding);
            let consumer = Layers([
                stream.within(&format!("kafka.bindings.{name}.consumer.")),
                stream.within(&format!("kafka.streams.bindings.{name}.consumer.")),
                stream.within("kafka.default.consumer."),
                stream.within("kafka.streams.default.consumer."),
                stream.within("kafka.streams.binder."),
            ]);
            let is_pattern = role != UseRole::Produces && consumer.is("destination-is-pattern", "true");
            let has_dead_letters = role != UseRole::Produces
                && (consumer.is("enable-dlq", "true") || consumer.is("deserialization-exception-handler", "sendToDlq"));
            let mut topics =
                if is_pattern { Vec::from_iter(binding.get("destination")) } else { binding.list("destination") };
            // Only the class path tells the binder then, and another one may take such a name.
            topics.retain(|topic| is_kafka || topic.text.as_ref().is_some_and(|name| name.chars().all(is_legal)));
            self.add(first_known([binder_route(&own.within("environment.")), common.clone()]), |user| {
                for topic in &topics {
                    if let Some(reference) = user.add(topic, role, Purpose::Data)
                        && is_pattern
                    {
                        reference.matching = UseMatch::Pattern;
                    }
                }
                if has_dead_letters {
                    let group = binding.text("group").or_else(|| stream.text("default.group"));
                    add_dead_letters(user, consumer.get("dlq-name"), group, if is_pattern { &[] } else { &topics });
                }
            });
        }
        // A function's binding may get another name, which is its destination unless that is given.
        let aliases = stream.within("function.bindings.");
        for name in aliases.keys() {
            if has_kafka
                && !has_other
                && let Some(alias) = aliases.get(name)
                && !alias.text.as_ref().is_some_and(|own| stream.has(&format!("bindings.{own}.destination")))
            {
                self.add(common.clone(), |user| {
                    if let Some(reference) = user.add(&alias, binding_role(name, &aliases), Purpose::Data) {
                        reference.is_tentative = true;
                    }
                });
            }
        }
        for id in binder_ids(config) {
            self.add_streams(Some(id), common.clone());
        }
    }

    /// SmallRye Reactive Messaging, and Quarkus's extension for Kafka Streams.
    fn read_channels(&mut self, config: &Section) {
        let common =
            config.route(&["mp.messaging.connector.smallrye-kafka.bootstrap.servers", "kafka.bootstrap.servers"]);
        for (direction, role) in [("incoming", UseRole::Consumes), ("outgoing", UseRole::Produces)] {
            let channels = config.within(&format!("mp.messaging.{direction}."));
            // A name with a dot in it is written in quotes.
            let is_channel = |name: &&str| !name.contains('.') || name.ends_with('"');
            for name in names_before(&channels, &CHANNEL_KEYS).into_iter().filter(is_channel) {
                let channel = channels.within(&format!("{name}."));
                let is_other = channel.text("connector").is_some_and(|connector| !connector.contains("kafka"));
                if !is_other && !channel.is("enabled", "false") {
                    let route = first_known([channel.route(&["bootstrap.servers"]), common.clone()]);
                    let channel = Layers([channel, config.within("mp.messaging.connector.smallrye-kafka.")]);
                    self.add(route, |user| add_channel(user, name.trim_matches('"'), &channel, role));
                }
            }
        }
        let streams = config.within("quarkus.kafka-streams.");
        let route = first_known([streams.route(&["bootstrap-servers"]), common]);
        // It waits for these to exist, whichever way it uses them.
        let topics = streams.list("topics");
        for topic in &topics {
            self.add(route.clone(), |user| {
                user.add(topic, UseRole::Unknown, Purpose::Data);
            });
        }
        let by_default = || if topics.is_empty() { None } else { assumed(config, "quarkus.application.name") };
        self.add_streams(streams.get("application-id").or_else(by_default), route);
    }
}

/// The sections that may give a key, the strongest first.
struct Layers<'a, const N: usize>([Section<'a>; N]);

impl<const N: usize> Layers<'_, N> {
    fn get(&self, key: &str) -> Option<Setting> {
        self.0.iter().find_map(|layer| layer.get(key))
    }

    fn is(&self, key: &str, word: &str) -> bool {
        self.get(key).and_then(|own| own.text).is_some_and(|text| text.eq_ignore_ascii_case(word))
    }

    fn list(&self, key: &str) -> Vec<Setting> {
        self.0.iter().map(|layer| layer.list(key)).find(|items| !items.is_empty()).unwrap_or_default()
    }
}

/// A value that stands in for one that the program may set.
fn assumed(config: &Section, key: &str) -> Option<Setting> {
    Some(Setting { is_assumed: true, ..config.get(key)? })
}

fn binder_route(config: &Section) -> Route {
    let mut routes = SERVERS.iter().map(|key| config.route(&[key])).filter(|route| *route != Route::Unknown);
    routes.next().filter(|first| routes.all(|other| other == *first)).unwrap_or(Route::Unknown)
}

/// Those of the Kafka Streams binder, of its functions and of its bindings.
fn binder_ids(config: &Section) -> Vec<Setting> {
    let streams = config.within("spring.cloud.stream.kafka.streams.");
    let keys = streams.keys().filter(|key| key.ends_with("applicationId") || key.ends_with("application-id"));
    keys.filter_map(|key| streams.get(key)).collect()
}

fn binding_role(name: &str, binding: &Section) -> UseRole {
    let name = name.to_ascii_lowercase();
    let has_word = |words: &[&str]| name.split(['-', '_']).any(|part| words.contains(&part));
    if has_word(&["out"]) || name.contains("output") {
        UseRole::Produces
    } else if has_word(&["in"]) || name.contains("input") || binding.has("group") {
        UseRole::Consumes
    } else {
        UseRole::Unknown
    }
}

/// The Kafka binder's default is `error.DESTINATION.GROUP`.
fn add_dead_letters(user: &mut User, named: Option<Setting>, group: Option<Text>, topics: &[Setting]) {
    if let Some(name) = named {
        user.add(&name, UseRole::Produces, Purpose::DeadLetters);
        return;
    }
    let Some(group) = group else { return };
    for topic in topics {
        let text = topic.text.as_ref().map(|name| format!("error.{name}.{group}").into());
        if let Some(reference) = user.add(&Setting { text, ..topic.clone() }, UseRole::Produces, Purpose::DeadLetters) {
            reference.origin = Some(format!("the destination and the group {}", quoted(&group)).into());
        }
    }
}

fn add_channel(user: &mut User, name: &str, channel: &Layers<2>, role: UseRole) {
    let (Layers([own, _]), is_incoming) = (channel, role == UseRole::Consumes);
    let of_channel = |topic: String, span| Reference::new(topic, role, span).derived_from("the channel's name");
    let is_pattern = is_incoming && channel.is("pattern", "true");
    let mut topics = Vec::from_iter(channel.get("topic"));
    if is_incoming {
        topics.extend(channel.list("topics"));
    }
    // Only the class path tells the connector then, and Pulsar's topics are URLs.
    if !own.has("connector") && topics.iter().any(|own| own.text.as_ref().is_some_and(|name| name.contains("://"))) {
        return;
    }
    for topic in &topics {
        if let Some(reference) = user.add(topic, role, Purpose::Data)
            && is_pattern
        {
            reference.matching = UseMatch::Pattern;
        }
    }
    if topics.is_empty()
        && let Some(setting) = CHANNEL_KEYS.iter().find_map(|key| own.get(key.trim_start_matches('.')))
    {
        // The file of a profile may give the topic.
        user.references.push(Reference { is_tentative: true, ..of_channel(name.into(), setting.span) });
    }
    let Some(strategy) = (if is_incoming { channel.get("failure-strategy") } else { None }) else { return };
    let mut named = Vec::new();
    match strategy.text.as_deref() {
        Some("dead-letter-queue") => {
            named.extend(channel.get("dead-letter-queue.topic"));
            if named.is_empty() {
                let default = of_channel(format!("dead-letter-topic-{name}"), strategy.span);
                user.references.push(Reference { role: UseRole::Produces, purpose: Purpose::DeadLetters, ..default });
            }
        }
        Some("delayed-retry-topic") => {
            named.extend(channel.list("delayed-retry-topic.topics"));
            named.extend(channel.get("dead-letter-queue.topic"));
        }
        _ => {}
    }
    for topic in &named {
        user.add(topic, UseRole::Produces, Purpose::DeadLetters);
    }
}
