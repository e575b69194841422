//! The organisation's own rules, as the `policy` setting gives them.

mod comparisons;
pub mod conduktor;
mod constraint;
pub mod foreign;
pub mod jikkou;
mod rule;
pub mod template;
pub mod vocabulary;
mod waiver;

pub use constraint::{Amount, Bounds, Constraint};
pub use rule::{CompiledRule, HouseRule, RuleExample, RuleFault, RuleSubject, UseFacts};
pub use waiver::{Waiver, covers};

use crate::base::error::{Error, Result};
use crate::base::text::pattern::WholePattern;
use crate::base::text::{Set, Text, quoted, units::Unit};
use crate::model::Pairs;
use crate::model::settings::policy::template::{Segment, Template};
use crate::syntax::tree::{AnyScalar, Node};
use serde::{Deserialize, Deserializer, de::IgnoredAny};
use std::rc::Rc;
use vocabulary::Vocabulary;

/// The small build refuses any rule, so it has no need to read one.
#[cfg(not(feature = "files"))]
fn unread<'de, D: serde::Deserializer<'de>>(rules: D) -> std::result::Result<Vec<HouseRule>, D::Error> {
    Vec::<IgnoredAny>::deserialize(rules).map(|_| Vec::new())
}

/// House rules. An entry of `scopes` has the same shape, with a `match` and without what is marked "top level only".
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Policy {
    /// In a scope: the topics that it holds for.
    #[serde(rename = "match")]
    pub selector: Option<Selector>,
    /// A template such as `{domain}.{entity}.v{version}`, or several of which a name must fit one.
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    name: Option<Several>,
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, Segment>"))]
    segments: Pairs<Segment>,
    pub name_length: Option<NameLength>,
    pub partitions: Bounds,
    pub replication_factor: Bounds,
    /// How many replicas may be lost before `acks=all` writes stop.
    pub min_in_sync_headroom: Option<u32>,
    /// By key, judged on the effective value. A glob stands for the keys that a topic sets.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, Constraint>"))]
    pub config: Pairs<Constraint>,
    /// Globs of the only keys that a topic may set.
    pub allowed_config_keys: Option<Vec<Rc<str>>>,
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, Constraint>"))]
    pub labels: Pairs<Constraint>,
    /// Whether a topic must lie under some owner's prefix. True unless set, if there are owners.
    pub require_owner: Option<bool>,
    /// Top level only. Where several match a topic, the last to give a setting wins.
    pub scopes: Vec<Policy>,
    /// Top level only.
    pub generated: GeneratedNames,
    /// Top level only.
    pub owners: Vec<Owner>,
    /// Top level only. Rules of your own, in CEL.
    #[cfg_attr(test, schemars(skip_serializing))]
    #[cfg_attr(not(feature = "files"), serde(deserialize_with = "unread"))]
    pub rules: Vec<HouseRule>,
    /// Top level only.
    pub waivers: Vec<Waiver>,
    /// Top level only. Conduktor policy resources, in the shape of their YAML. Those among the files count too.
    #[cfg_attr(feature = "wasm", tsify(type = "object[]"))]
    #[cfg_attr(test, schemars(with = "Vec<serde_json::Value>", skip_serializing))]
    conduktor: Vec<IgnoredAny>,
    #[serde(skip)]
    pub templates: Option<Vec<Template>>,
    /// In the order of `rules`.
    #[serde(skip)]
    pub compiled_rules: Rc<[CompiledRule]>,
    /// Whether anything here looks at a topic's `Origin`.
    #[serde(skip)]
    pub needs_origins: bool,
    /// Interceptors come in the order in which they run.
    #[serde(skip)]
    pub conduktor_resources: Vec<conduktor::Resource>,
}

/// One text, or a list of them.
#[derive(Debug, Clone, Default)]
pub struct Several(pub Vec<Text>);

impl<'de> Deserialize<'de> for Several {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let node = Node::deserialize(deserializer)?;
        let several = if node.text().is_some() { node.parse().map(|one| vec![one]) } else { node.parse() };
        several.map(Self).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
impl schemars::JsonSchema for Several {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "OneOrSeveral".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["string", "array"], "items": { "type": "string" } })
    }
}

impl Several {
    pub fn any_glob_matches(&self, text: &str) -> bool {
        self.0.iter().any(|glob| crate::base::text::name_matches(glob, text))
    }
}

/// Every condition that is given must hold.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Selector {
    /// Globs of topic names.
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    pub topic: Option<Several>,
    /// A Java-style regular expression for the whole name.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub pattern: Option<WholePattern>,
    /// A glob for each label's value.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub labels: Pairs<AnyScalar>,
    /// Globs of cluster names.
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    pub cluster: Option<Several>,
    /// Globs of the files that define the topics, or of their folders.
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    pub paths: Option<Several>,
    /// What the effective value of each key must be.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, Constraint>"))]
    pub config: Pairs<Constraint>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NameLength {
    /// The target's own limit unless set.
    pub max: Option<usize>,
    /// Characters to keep free below `max`, for names that tools derive from this one.
    pub reserve: usize,
}

/// Names that tools make from other names.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct GeneratedNames {
    /// Whether Kafka Streams' own topics are exempt from the templates. True unless set.
    pub streams: Option<bool>,
    /// Endings that are taken off before a name is judged; `#` stands for a number. Unless set, the usual retry and
    /// dead-letter ones.
    pub suffixes: Option<Vec<Rc<str>>>,
    /// What mirroring puts in front of a name, such as `west.`.
    pub mirror_prefixes: Vec<Rc<str>>,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Owner {
    pub name: Rc<str>,
    pub prefixes: Vec<Rc<str>>,
    /// Globs of its files or folders. They may define only its own topics.
    #[serde(default)]
    pub paths: Vec<Rc<str>>,
    #[serde(default)]
    pub quota: Quota,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Quota {
    pub topics: Option<u32>,
    pub partitions: Option<u32>,
    /// The sum of `retention.bytes` times partitions, such as `500GiB`.
    #[cfg_attr(feature = "wasm", tsify(type = "string | number"))]
    retained_bytes: Option<AnyScalar>,
}

impl Owner {
    pub fn has_file(&self, project_path: &str) -> bool {
        self.paths.iter().any(|glob| super::path_matches(glob, project_path))
    }
}

impl Quota {
    pub fn retained_bytes(&self) -> Option<i64> {
        let text = &self.retained_bytes.as_ref()?.0;
        text.parse().ok().or_else(|| Unit::Bytes.parse(text)).filter(|bytes| *bytes >= 0)
    }
}

impl Policy {
    /// Compiles what needs it, and refuses what contradicts itself. `written` is the policy's tree.
    pub(super) fn prepare(&mut self, written: &Node, extra_keys: &[Text]) -> Result<()> {
        let at = |node: &Node, key: &str, message: &str| {
            Error::new(message).within(key).at(node.entry(key).map_or(node.span, |entry| entry.key_span))
        };
        if self.selector.is_some() {
            return Err(at(written, "match", "it belongs in an entry of scopes"));
        }
        let shared = self.segments.clone();
        self.prepare_layer(written, &shared)?;
        for (scope, node) in self.scopes.iter_mut().zip(written.get("scopes").map_or(&[][..], Node::items)) {
            if let Some(key) = ["scopes", "generated", "owners", "rules", "waivers", "conduktor"]
                .into_iter()
                .find(|key| node.get(key).is_some())
            {
                return Err(at(node, key, "it cannot be scoped; give it at the top of policy, or under clusters"));
            }
            let selector = scope.selector.as_ref().ok_or_else(|| at(node, "scopes", "each entry needs a match"))?;
            for (key, constraint) in selector.config.iter() {
                if let Some(fault) = (Vocabulary { extra_keys }).check_key(key).err().or_else(|| constraint.fault(key))
                {
                    return Err(at(node.at(&["match", "config"]).unwrap_or(node), key, &fault));
                }
            }
            // New segments give the inherited templates a new meaning.
            if scope.name.is_none() && !scope.segments.is_empty() {
                scope.name.clone_from(&self.name);
            }
            scope.prepare_layer(node, &shared)?;
        }
        let used: Vec<&Text> = self
            .layers()
            .flat_map(|layer| layer.templates.iter().flatten())
            .flat_map(|own| &own.slots)
            .map(|slot| &slot.name)
            .collect();
        if let Some(unused) = written
            .get("segments")
            .and_then(|segments| segments.entries().iter().find(|entry| !used.contains(&&entry.key)))
        {
            return Err(Error::new(format!("segments: no name template has the segment {}", quoted(&unused.key)))
                .at(unused.key_span));
        }
        let is_unreadable = |quota: &Quota| {
            quota.retained_bytes.as_ref().is_some_and(|bytes| &*bytes.0 != "-1") && quota.retained_bytes().is_none()
        };
        if let Some(owner) = self.owners.iter().find(|owner| is_unreadable(&owner.quota)) {
            return Err(at(
                written,
                "owners",
                &format!("the retainedBytes of {} is not a size like 500GiB", quoted(&owner.name)),
            ));
        }
        for node in written.get("conduktor").map_or(&[][..], Node::items) {
            let resource = conduktor::Resource::parse(node).map_err(|error| error.within("conduktor"))?;
            let priority = |resource: &conduktor::Resource| {
                if let conduktor::Kind::Interceptor(own) = &resource.kind { own.priority } else { i64::MAX }
            };
            let index = self.conduktor_resources.partition_point(|earlier| priority(earlier) <= priority(&resource));
            self.conduktor_resources.insert(index, resource);
        }
        if cfg!(feature = "files") {
            self.compiled_rules = self.compile_rules(written.get("rules").map_or(&[][..], Node::items), extra_keys)?;
        } else {
            self.check_has_no_cel(written)?;
        }
        self.needs_origins = !self.rules.is_empty()
            || !self.conduktor_resources.is_empty()
            || self.owners.iter().any(|owner| !owner.paths.is_empty())
            || self.scopes.iter().flat_map(|scope| &scope.selector).any(|selector| selector.paths.is_some());
        Ok(())
    }

    fn check_has_no_cel(&self, written: &Node) -> Result<()> {
        let holds_cel = |own: &conduktor::Resource| matches!(&own.kind, conduktor::Kind::ResourcePolicy(rules) if !rules.is_empty());
        if written.get("rules").is_some_and(|rules| !rules.items().is_empty()) {
            return Err(Error::needs_full_engine("rules"));
        }
        if self.conduktor_resources.iter().any(holds_cel) {
            return Err(Error::needs_full_engine("conduktor: a ResourcePolicy"));
        }
        Ok(())
    }

    fn compile_rules(&self, written: &[Node], extra_keys: &[Text]) -> Result<Rc<[CompiledRule]>> {
        let mut ids = Set::default();
        let compile = |(index, (rule, node)): (usize, (&HouseRule, &Node))| {
            let placed = |fault: RuleFault| fault.into_error(node).within(&format!("rules[{index}]"));
            if !ids.insert(rule.id.clone()) {
                return Err(placed(RuleFault::new("id", format!("an earlier rule has the id {}", quoted(&rule.id)))));
            }
            rule.compile(extra_keys).map_err(|mut faults| placed(faults.swap_remove(0)))
        };
        self.rules.iter().zip(written).enumerate().map(compile).collect()
    }

    /// A policy of these rules alone, in which topics have the owners that they have in `whole`.
    pub fn with_only(compiled_rules: Rc<[CompiledRule]>, whole: &Self) -> Self {
        let owners = whole.owners.iter().map(|owner| Owner { paths: Vec::new(), ..owner.clone() }).collect();
        Self { compiled_rules, needs_origins: true, owners, generated: whole.generated.clone(), ..Self::default() }
    }

    fn prepare_layer(&mut self, written: &Node, shared: &Pairs<Segment>) -> Result<()> {
        let at = |path: &[&str], message: String| {
            Error::new(message).within(&path.join(".")).at(written.at(path).unwrap_or(written).span)
        };
        let segment_named = |name: &str| self.segments.get(name).or(shared.get(name)).cloned();
        let compile = |source: &Text| Template::new(source, segment_named).map_err(|reason| at(&["name"], reason));
        self.templates = self.name.as_ref().map(|sources| sources.0.iter().map(compile).collect()).transpose()?;
        for (key, bounds) in [("partitions", self.partitions), ("replicationFactor", self.replication_factor)] {
            if bounds.min.zip(bounds.max).is_some_and(|(min, max)| min > max) {
                return Err(at(&[key], "min is above max".into()));
            }
        }
        for (section, constraints) in [("config", &self.config), ("labels", &self.labels)] {
            if let Some((key, fault)) =
                constraints.iter().find_map(|(key, constraint)| Some((key, constraint.fault(key)?)))
            {
                return Err(at(&[section, key], fault));
            }
        }
        Ok(())
    }

    /// The top level, then each scope.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = &Policy> {
        [self].into_iter().chain(&self.scopes)
    }

    pub fn owner(&self, name: &str) -> Option<&Owner> {
        self.owners.get(self.owner_of(name)?)
    }

    /// The index of the owner with the longest prefix of the name. A mirrored topic is its original's owner's.
    pub fn owner_of(&self, name: &str) -> Option<usize> {
        let longest = |name: &str| {
            let prefixes = self
                .owners
                .iter()
                .enumerate()
                .flat_map(|(index, owner)| owner.prefixes.iter().map(move |prefix| (prefix, index)));
            prefixes
                .filter(|(prefix, _)| name.starts_with(&***prefix))
                .min_by_key(|(prefix, _)| usize::MAX - prefix.len())
                .map(|(_, index)| index)
        };
        longest(name).or_else(|| longest(self.generated.unmirrored(name)?))
    }
}

impl GeneratedNames {
    /// The name without its mirror prefixes, if it has any.
    pub fn unmirrored<'a>(&self, name: &'a str) -> Option<&'a str> {
        let strip = |name: &&'a str| {
            let rest = self.mirror_prefixes.iter().filter(|prefix| !prefix.is_empty()).find_map(|prefix| {
                let rest = name.strip_prefix(&**prefix)?;
                if prefix.ends_with(['.', '_', '-']) { Some(rest) } else { rest.strip_prefix('.') }
            });
            rest.filter(|rest| !rest.is_empty())
        };
        std::iter::successors(strip(&name), strip).last()
    }
}
