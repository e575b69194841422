//! Rule results. A `Finding` is the engine's working form; a `Diagnostic` is what users get.

mod diagnostic;
mod mend;
mod rule;

pub use diagnostic::{Diagnostic, Edit, Fix, TextRange};
pub use mend::Mend;
pub(crate) use rule::rules;
pub use rule::{Description, FindingClass, Grade, Rule, Severity};

use crate::base::error::Error;
use crate::base::source::Span;
use crate::base::text::Text;
use crate::model::{ErrorCode, Field};
use std::borrow::Cow;
use std::ops::{Deref, DerefMut, Range};

pub type Message = Cow<'static, str>;

/// Boxed, because it is large and is often the error of a `Result` or the content of an `Option`.
#[derive(Debug, Clone)]
pub struct Finding(Box<Details>);

impl Deref for Finding {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Finding {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

#[derive(Debug, Clone)]
pub struct Details {
    pub rule: &'static Rule,
    /// The house rule that gave no verdict. What sets that rule aside sets this aside too.
    pub stopped_rule: Option<&'static Rule>,
    pub severity: Severity,
    pub message: Message,
    pub help: Option<Message>,
    pub error: Option<ErrorCode>,
    pub topic: Option<Text>,
    pub cluster: Option<Text>,
    /// The cluster as the files give it, where `cluster` is a label for that. Baselines hold this one.
    pub declared_cluster: Option<Text>,
    pub v_cluster: Option<Text>,
    /// Rules set the field; the code that knows the file resolves it to `span`.
    pub field: Field,
    /// Bytes of the field's text that are at fault.
    pub part: Option<Range<usize>>,
    pub span: Option<Span>,
    /// The span of the name of the definition that the finding is about.
    pub subject: Option<Span>,
    /// Which of the definitions that is, since one place may hold several.
    pub definition: Option<usize>,
    /// The field's value, as the definition has it. For a rule in CEL, every value that it read.
    pub value: Option<Text>,
    /// Text to put in place of what is at fault.
    pub suggestion: Option<String>,
    /// Together they would clear the finding.
    pub mends: Vec<Mend>,
    pub is_safe: bool,
    /// The mends as edits of a file, once a check has worked them out.
    pub edits: Vec<(Span, String)>,
    /// Another definition that has a part in this finding.
    pub involves: Option<Involved>,
    pub related: Vec<(Span, Message)>,
    /// Of the findings of one rule with this key, a report shows one a cluster.
    pub once: Option<Message>,
    /// Likewise for the whole report, but only once waivers, comments and the baseline have seen them all.
    pub one_for_all: Option<Text>,
    /// Going on to the next topic would only take as long again.
    pub stops_the_run: bool,
}

#[derive(Debug, Clone)]
pub enum Involved {
    /// A topic in the same virtual cluster.
    Topic(Text),
    Backing(Text),
    ConcentrationRule(Text),
}

impl Rule {
    pub fn finding(&'static self, message: impl Into<Message>) -> Finding {
        Finding(Box::new(Details {
            rule: self,
            stopped_rule: None,
            severity: self.severity,
            message: message.into(),
            help: None,
            error: (self.class == FindingClass::Policy).then_some(ErrorCode::PolicyViolation),
            topic: None,
            cluster: None,
            declared_cluster: None,
            v_cluster: None,
            field: Field::Whole,
            part: None,
            span: None,
            subject: None,
            definition: None,
            value: None,
            suggestion: None,
            mends: Vec::new(),
            is_safe: false,
            edits: Vec::new(),
            involves: None,
            related: Vec::new(),
            once: None,
            one_for_all: None,
            stops_the_run: false,
        }))
    }

    /// A finding that makes an operation fail with `error`.
    pub fn refusal(&'static self, error: ErrorCode, message: impl Into<Message>) -> Finding {
        self.finding(message).answering(error)
    }
}

impl Finding {
    pub fn answering(mut self, error: ErrorCode) -> Self {
        self.error = Some(error);
        self
    }

    pub fn about(mut self, topic: Text) -> Self {
        self.topic = Some(topic);
        self
    }

    pub fn reworded(mut self, message: String) -> Self {
        self.message = message.into();
        self
    }

    pub fn help(mut self, help: impl Into<Message>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn on(mut self, field: Field) -> Self {
        self.field = field;
        self
    }

    pub fn on_value(self, key: &str) -> Self {
        self.on(Field::ConfigValue(key.into()))
    }

    pub fn on_key(self, key: &str) -> Self {
        self.on(Field::ConfigKey(key.into()))
    }

    pub fn part(mut self, bytes: Range<usize>) -> Self {
        self.part = Some(bytes);
        self
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = span.known();
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<Message>) -> Self {
        self.related.extend(span.known().map(|span| (span, label.into())));
        self
    }

    pub fn involving(mut self, involved: Involved) -> Self {
        self.involves = Some(involved);
        self
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    /// Caps the severity at warning, for facts too uncertain to refuse on.
    pub fn at_most_warning(mut self) -> Self {
        self.severity = self.severity.max(Severity::Warning);
        self
    }

    /// Shown once a cluster, however many topics it holds for.
    pub fn once(mut self) -> Self {
        self.once = Some(self.message.clone());
        self
    }

    /// Shown once a cluster for each key, however its message varies.
    pub fn once_for(mut self, key: String) -> Self {
        self.once = Some(key.into());
        self
    }

    /// The first with this key is shown, with a count of the rest.
    pub fn one_for_all(mut self, key: &str) -> Self {
        self.one_for_all = Some(key.into());
        self
    }

    pub fn stopping_the_run(mut self) -> Self {
        self.stops_the_run = true;
        self
    }

    /// Converts the finding to an `Error` that stops the whole run.
    pub fn to_error(&self) -> Error {
        Error::new(&*self.message).at(self.span.unwrap_or(Span::NOWHERE))
    }

    /// The error that an operation answers because of this finding.
    pub fn refuses(&self) -> Option<ErrorCode> {
        if self.severity == Severity::Error { self.error } else { None }
    }
}
