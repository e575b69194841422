use super::{Finding, FindingClass, Message, Severity};
use crate::base::source::{Location, Sources, Span};
use crate::model::{ErrorCode, Field};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    pub rule: &'static str,
    pub class: FindingClass,
    pub severity: Severity,
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub message: Message,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub help: Option<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<Rc<str>>,
    /// The cluster's name, or the addresses that its files give.
    #[serde(rename = "cluster", skip_serializing_if = "Option::is_none")]
    pub cluster_id: Option<Rc<str>>,
    /// What reports call the cluster.
    #[serde(rename = "clusterLabel", skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub v_cluster: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorCode>,
    /// The field at fault: `name`, `partitions`, `config.retention.ms`, `pattern` and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The characters of the topic's name that are at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<TextRange>,
    /// Text to put in place of what is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// Where several targets were checked, those that this finding holds for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
}

/// UTF-16 offsets from 0, end exclusive: the arguments of `String.prototype.slice`.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct TextRange {
    pub start: usize,
    pub end: usize,
}

impl TextRange {
    pub(crate) fn of(text: &str, bytes: std::ops::Range<usize>) -> Option<Self> {
        let units = |end: usize| Some(text.get(..end)?.encode_utf16().count());
        Some(Self { start: units(bytes.start)?, end: units(bytes.end)? })
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Related {
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub message: Message,
    pub location: Location,
}

/// Edits that together clear a finding.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// The cluster ends up doing what was evidently meant, and no working topic gets another name, retention or count.
    pub safe: bool,
}

/// New text in place of what is at a location. In a file that is not there, it is the whole of a new one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Edit {
    pub location: Location,
    pub text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removes_file: bool,
    /// Of the text that the edit was made for, so that `apply` can refuse it on another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_hash: Option<u32>,
}

impl Edit {
    pub(crate) fn replacing(span: Span, text: String, sources: &Sources) -> Option<Self> {
        let file_hash = Some(sources.get(span.file)?.hash());
        Some(Self { location: sources.locate(span)?, text, removes_file: false, file_hash })
    }
}

impl Finding {
    pub fn into_diagnostic(self, sources: &Sources) -> Diagnostic {
        let range = self.name_range();
        let title = if self.edits.is_empty() { String::new() } else { self.fix_title() };
        let details = *self.0;
        let edits = details.edits.into_iter().filter_map(|(span, text)| Edit::replacing(span, text, sources));
        let edits: Vec<Edit> = edits.collect();
        let related = details.related.into_iter();
        Diagnostic {
            rule: details.rule.id,
            class: details.rule.class,
            severity: details.severity,
            message: details.message,
            help: details.help,
            topic: details.topic,
            cluster_id: details.cluster.clone(),
            cluster: details.cluster,
            v_cluster: details.v_cluster,
            error: if details.rule.class != FindingClass::Policy || details.severity == Severity::Error {
                details.error
            } else {
                None
            },
            field: details.field.path(),
            range,
            location: details.span.and_then(|span| sources.locate(span)),
            related: related
                .filter_map(|(span, message)| Some(Related { message, location: sources.locate(span)? }))
                .collect(),
            fix: (!edits.is_empty()).then_some(Fix { title, edits, safe: details.is_safe }),
            suggestion: details.suggestion,
            targets: Vec::new(),
        }
    }

    fn name_range(&self) -> Option<TextRange> {
        if self.field != Field::Name {
            return None;
        }
        TextRange::of(self.topic.as_ref()?, self.part.clone()?)
    }
}

impl Diagnostic {
    /// Findings that have no file.
    pub(crate) fn unplaced(findings: Vec<Finding>) -> Vec<Self> {
        findings.into_iter().map(|finding| finding.into_diagnostic(&Sources::default())).collect()
    }
}
