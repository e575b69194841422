//! From the nodes that hold a topic's fields to a definition, converting values as the format's own tool does.

use super::nodes::HIDDEN_KEY;
use super::substitution::holds_variable;
use super::{Definition, Format, Item, Output, problems};
use crate::base::limits;
use crate::base::text::{Text, holds, units};
use crate::model::{Field, Topic};
use crate::syntax::cel::Datum;
use crate::syntax::tree::scalar::{Dialect, Scalar, resolve};
use crate::syntax::tree::{Node, Value};

#[derive(Clone, Copy)]
pub struct Conversion {
    /// How unquoted scalars are read before the tool sees them; `None` leaves them as written.
    pub dialect: Option<Dialect>,
    /// Whether `partitions: "3"` is a number to the tool.
    pub takes_quoted_counts: bool,
    /// Whether a list is joined with commas; otherwise it is a type error.
    pub joins_lists: bool,
    /// Whether a null config value reaches the broker; otherwise the key is left out.
    pub sends_nulls: bool,
    /// Whether `7d` and `10GiB` become numbers.
    pub expands_units: bool,
    /// Whether `${NAME}` and its like are variables, as they are to Flux, envsubst and Conduktor's CLI.
    pub has_variables: bool,
}

impl Conversion {
    /// kubectl turns YAML 1.1 into JSON, and the operator turns that into text.
    pub const KUBERNETES: Self = Self {
        dialect: Some(Dialect::Yaml11),
        takes_quoted_counts: false,
        joins_lists: true,
        sends_nulls: true,
        expands_units: false,
        has_variables: true,
    };

    /// The tool takes every value as the text that was written.
    pub const TEXT: Self = Self {
        dialect: None,
        takes_quoted_counts: true,
        joins_lists: false,
        sends_nulls: false,
        expands_units: false,
        has_variables: false,
    };

    pub fn is_hidden(self, node: &Node) -> bool {
        node.is_unknown() || (self.has_variables && node.text().is_some_and(|text| holds_variable(text)))
    }

    /// A value as the tool's own CEL sees it.
    pub fn datum(self, node: &Node) -> Datum {
        match (&node.value, self.dialect) {
            _ if self.is_hidden(node) => Datum::Hidden,
            (Value::Plain(text), Some(dialect)) => match resolve(text, dialect) {
                Scalar::Bool(flag) => Datum::Bool(flag),
                Scalar::Integer(number) => i64::try_from(number).map_or(Datum::Hidden, Datum::Int),
                Scalar::Float(number) => Datum::Double(number),
                Scalar::Text => Datum::Text(text.clone()),
            },
            (Value::List(items), _) => Datum::List(items.iter().map(|item| self.datum(item)).collect()),
            (Value::Map(entries), _) => {
                let known = entries.iter().filter(|entry| &*entry.key != HIDDEN_KEY);
                let entries = known.map(|entry| (entry.key.clone(), self.datum(&entry.value))).collect();
                Datum::map(entries, node.entry(HIDDEN_KEY).is_some())
            }
            _ => Datum::text_or_null(node.text()),
        }
    }

    /// A scalar or a list as the text that the broker gets.
    pub fn text(self, node: &Node) -> Option<Text> {
        match (&node.value, self.dialect) {
            (Value::Plain(text), Some(dialect)) if !is_plain_integer(text) => Some(match resolve(text, dialect) {
                Scalar::Bool(flag) => flag.to_string().into(),
                Scalar::Integer(number) => number.to_string().into(),
                // Rust prints a whole-valued float as an integer, which is what kubectl makes of it.
                Scalar::Float(number) if number.abs() < 1e21 => number.to_string().into(),
                _ => text.clone(),
            }),
            (Value::List(items), _) if self.joins_lists => {
                Some(items.iter().map(|item| self.text(item)).collect::<Option<Vec<Text>>>()?.join(",").into())
            }
            _ => node.text().cloned(),
        }
    }
}

fn is_plain_integer(text: &str) -> bool {
    !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub struct TopicFields<'a> {
    pub name: &'a Node,
    pub partitions: Option<&'a Node>,
    pub replication_factor: Option<&'a Node>,
    pub config: Option<&'a Node>,
    pub labels: Option<&'a Node>,
}

struct Draft<'a> {
    topic: Topic,
    spans: Vec<(Field, crate::base::source::Span)>,
    conversion: Conversion,
    output: &'a mut Output,
}

impl<'a> TopicFields<'a> {
    /// The fields of `spec`, by the format's words for partitions, replication factor and config.
    pub fn of(name: &'a Node, spec: Option<&'a Node>, words: [&str; 3]) -> Self {
        let [partitions, replication_factor, config] = words.map(|word| super::nodes::field(spec?, &[word]));
        Self { name, partitions, replication_factor, config, labels: None }
    }

    /// A field that is hidden or malformed is reported and marked unknown, so the rest is still judged.
    pub fn read(&self, format: Format, conversion: Conversion, output: &mut Output) -> Definition {
        output.topics += 1;
        if output.is_past_limits() {
            // Nobody will look at it.
            return Definition::new(Item::Topic(Topic::default()), format, self.name.span);
        }
        let first_finding = output.findings.len();
        let spans = Vec::with_capacity(3);
        let mut draft = Draft { topic: Topic::default(), spans, conversion, output };
        if let Some(name) = draft.field(Field::Name, self.name, "a string", |node| node.text().cloned()) {
            draft.topic.name = name;
        }
        draft.topic.partitions = self.partitions.and_then(|node| draft.count(Field::Partitions, node));
        draft.topic.replication_factor =
            self.replication_factor.and_then(|node| draft.count(Field::ReplicationFactor, node));
        if let Some(config) = self.config {
            draft.config(config);
        }
        if let Some(labels) = self.labels {
            draft.labels(labels);
        }
        let Draft { topic, spans, .. } = draft;
        if !topic.hides("name") {
            for finding in output.findings.iter_mut().skip(first_finding) {
                finding.topic = Some(topic.name.clone());
            }
        }
        let [config, labels] = [self.config, self.labels].map(|map| map?.shared_entries());
        Definition { fields: spans, config, labels, ..Definition::new(Item::Topic(topic), format, self.name.span) }
    }
}

impl Draft<'_> {
    fn is_hidden(&self, node: &Node) -> bool {
        node.is_unknown() || (self.conversion.is_hidden(node) && !self.output.literals.contains(&node.span))
    }

    fn field<T>(
        &mut self,
        field: Field,
        node: &Node,
        expected: &str,
        convert: impl FnOnce(&Node) -> Option<T>,
    ) -> Option<T> {
        let hidden = std::iter::once(node).chain(node.items()).find(|part| self.is_hidden(part));
        let value = if hidden.is_some() { None } else { convert(node) };
        if value.is_none() {
            let path = field.path().unwrap_or_default();
            let finding = hidden
                .map_or_else(|| problems::wrong_type(&path, expected, node), |part| problems::hidden(&path, part));
            self.output.findings.push(finding.on(field.clone()));
            self.topic.unknown.push(path.into());
        }
        if !matches!(field, Field::ConfigValue(_)) {
            self.spans.push((field, node.span));
        }
        value
    }

    fn count(&mut self, field: Field, node: &Node) -> Option<i64> {
        let conversion = self.conversion;
        let is_refused_text = matches!(node.value, Value::Quoted(_)) && !conversion.takes_quoted_counts;
        let expected = match node.text().map(|text| text.parse::<i128>()) {
            Some(Ok(_)) if is_refused_text => "a whole number without quotes",
            Some(Ok(_)) => "a whole number that fits 32 bits",
            _ => "a whole number",
        };
        let convert = |node: &Node| {
            if node.text().is_none() || is_refused_text {
                return None;
            }
            conversion.text(node)?.trim().parse::<i32>().ok()
        };
        let count = self.field(field, node, expected, convert);
        if is_refused_text
            && let Some(number) = node.text().and_then(|text| text.parse::<i32>().ok())
            && let Some(finding) = self.output.findings.pop()
        {
            self.output.findings.push(finding.respelling(node.span, number.to_string()).safely());
        }
        count.map(i64::from)
    }

    fn config(&mut self, config: &Node) {
        if !config.is_map() {
            self.field(Field::Other("config"), config, "a map of keys to values", |_| None::<()>);
        }
        if config.entries().len() > limits::CONFIG_KEYS {
            let message = format!("the config is past the limit of {} keys", limits::CONFIG_KEYS);
            self.output.findings.push(crate::rules::LIMIT.finding(message).at(config.span));
            return self.topic.unknown.push("config".into());
        }
        let conversion = self.conversion;
        let mut pairs = Vec::with_capacity(config.entries().len());
        for entry in config.entries() {
            let key = &entry.key;
            let is_variable =
                conversion.has_variables && holds(key, "${") && !self.output.literals.contains(&entry.key_span);
            if &**key == HIDDEN_KEY || is_variable {
                self.output.findings.push(problems::hidden("part of the config", &entry.value).at(entry.key_span));
                self.topic.unknown.push("config".into());
                continue;
            }

            if matches!(entry.value.value, Value::Null) {
                if conversion.sends_nulls {
                    self.topic.null_keys.push(key.clone());
                }
                continue;
            }
            let field = Field::ConfigValue(key.clone());
            if let Some(text) =
                self.field(field, &entry.value, "a string, a number or a boolean", |node| conversion.text(node))
            {
                let expanded = if conversion.expands_units { units::expand(key, &text) } else { None };
                pairs.push((key.clone(), expanded.map_or(text, Text::from)));
            }
        }
        self.topic.config = pairs.into();
    }

    /// Only policy reads labels, so one that is hidden is marked without a finding.
    fn labels(&mut self, labels: &Node) {
        if self.conversion.is_hidden(labels) || labels.entry(HIDDEN_KEY).is_some() {
            self.topic.unknown.push("labels".into());
        } else if !labels.is_map() {
            self.output.findings.push(problems::wrong_type("labels", "a map", labels));
        }
        let mut pairs = Vec::new();
        for entry in labels.entries().iter().filter(|entry| &*entry.key != HIDDEN_KEY) {
            match entry.value.text() {
                Some(text) if !self.is_hidden(&entry.value) => pairs.push((entry.key.clone(), text.clone())),
                _ if matches!(entry.value.value, Value::Null) => {}
                _ => self.topic.unknown.push(format!("labels.{}", entry.key).into()),
            }
        }
        self.topic.labels = pairs.into();
    }
}
