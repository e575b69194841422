//! Changes to a project's files. Each is worked out, tried on a copy and read back before it is offered.

mod files;
mod fixes;
mod planning;
mod request;
mod settings;
mod verifying;

pub use files::ChangedFile;
pub use fixes::{FixOptions, attach_fixes};
pub use request::{EditOptions, EditRequest};
pub(super) use request::{Subject, field_changes};

use super::Project;
use crate::base::error::{Error, Result};
use crate::model::finding::{Diagnostic, Edit, rules};
use serde::Serialize;

rules! {
    REFUSED = "edit-refused", Input, Error,
        "A change cannot be written into the files.",
        "An edit changes what was asked and nothing else. Where others share the value, a template gives it, or the \
         format has no word for it, nothing is written. Make the change by hand at the place that is shown.";
}

/// How many neighbours a new topic is tried beside.
const MOST_ATTEMPTS: usize = 3;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EditOutcome {
    /// For an edit, whether it can be made. For fixes, whether a check passes once they are.
    pub ok: bool,
    pub edits: Vec<Edit>,
    /// Why an edit is refused. For fixes, the findings that remain, placed in the mended files.
    pub diagnostics: Vec<Diagnostic>,
    /// For fixes, how many findings are mended in each file.
    #[serde(default, skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, number>"))]
    pub fixed: std::collections::BTreeMap<std::rc::Rc<str>, usize>,
}

impl Project {
    /// The edits that make all of the changes, or the reason to make none. It changes nothing.
    pub fn edit(&self, requests: &[EditRequest], options: &EditOptions) -> Result<EditOutcome> {
        for request in requests {
            request.check()?;
        }
        Ok(self.outcome(self.edited(requests, options)))
    }

    pub(super) fn outcome(&self, edited: Result<Self>) -> EditOutcome {
        let (edits, diagnostics) = match edited {
            Ok(edited) => {
                // The edits are likely to be applied next, and the copy has read what they make of the files.
                self.cache.swap(&edited.cache);
                (self.edits_to(&edited), Vec::new())
            }
            Err(error) => (Vec::new(), vec![self.refusal(&error)]),
        };
        EditOutcome { ok: diagnostics.is_empty(), edits, diagnostics, fixed: Default::default() }
    }

    pub(super) fn edited(&self, requests: &[EditRequest], options: &EditOptions) -> Result<Self> {
        let (of_settings, of_definitions): (Vec<_>, Vec<_>) =
            requests.iter().partition(|own| own.kind == Subject::Settings);
        let mut edited =
            if of_definitions.is_empty() { self.clone() } else { self.with_definitions(&of_definitions, options)? };
        for changes in of_settings.iter().filter_map(|own| own.to.as_ref()) {
            edited.change_settings(changes, options.cluster.as_deref())?;
        }
        Ok(edited)
    }

    fn with_definitions(&self, requests: &[&EditRequest], options: &EditOptions) -> Result<Self> {
        let attempt = |number| planning::attempt(self, requests, options.cluster.as_deref(), number);
        let adds_topic = requests.iter().any(|own| own.kind == Subject::Topic && own.from.is_none());
        let others = if adds_topic { 1..MOST_ATTEMPTS } else { 0..0 };
        attempt(0).or_else(|error| others.into_iter().find_map(|number| attempt(number).ok()).ok_or(error))
    }

    pub(super) fn refusal(&self, error: &Error) -> Diagnostic {
        REFUSED.finding(error.message().to_owned()).at(error.span()).into_diagnostic(&self.files.sources(|_, _| true))
    }
}
