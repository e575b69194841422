//! Points a finding into the file that defined its subject.

use crate::base::source::Sources;
use crate::formats::Definition;
use crate::model::Field;
use crate::model::finding::Finding;

pub fn place(finding: &mut Finding, definition: &Definition, sources: &Sources) {
    let of_key = || {
        if let Field::ConfigValue(key) = &finding.field {
            definition.span_of(&Field::ConfigKey(key.clone()))
        } else {
            None
        }
    };
    let whole = definition.span_of(&finding.field).or_else(of_key).or(definition.span.known());
    let part = finding.part.clone().zip(definition.spelled_out(&finding.field, sources));
    finding.span = part.map(|(part, text)| text.part(part)).or(whole);
    finding.subject = definition.span.known();
    if finding.value.is_none() && !matches!(finding.field, Field::Name | Field::ConfigKey(_)) {
        finding.value = definition.text_of(&finding.field).map(Into::into);
    }
}
