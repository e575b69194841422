//! Expressions in CEL, the Common Expression Language.
//!
//! Compiling finds each path into a variable, such as `topic.config["retention.ms"]`, and puts a numbered input in its
//! place. So a path can be checked before any topic is seen, only what is read is ever built, and a hidden value is
//! simply an input that is not there. Only `engine` uses the `cel` crate.

mod datum;
mod engine;
#[cfg(test)]
mod tests;

pub use datum::{Datum, Lookup, Missing};

use crate::base::limits;
use crate::base::text::{Text, quoted};
use std::cell::RefCell;
use std::ops::Range;

/// In a path, the step from a list to the item that a loop is at.
pub const EACH_ITEM: &str = "[]";
const MOST_REMEMBERED: usize = 32;

#[derive(Debug)]
pub struct Expression {
    pub source: Text,
    /// In the order of the source.
    pub reads: Vec<Read>,
    /// Paths that are no input: those through a loop's variable, which hold `EACH_ITEM`, and optional ones.
    pub inner_paths: Vec<Vec<Text>>,
    pub comparisons: Vec<Comparison>,
    program: engine::Program,
    /// The first few sets of inputs, with their outcomes. Most topics have the same values as many others.
    remembered: RefCell<Vec<(Vec<Lookup>, Outcome)>>,
}

/// `None` is a result that is neither a boolean nor a string.
type Outcome = Result<Option<Datum>, Stop>;

/// One input of an expression.
#[derive(Debug, Clone, PartialEq)]
pub struct Read {
    /// The variable, and then each field or key.
    pub path: Vec<Text>,
    pub question: Question,
}

/// A path that is compared with a literal.
#[derive(Debug)]
pub struct Comparison {
    pub path: Vec<Text>,
    pub literal: Datum,
    /// By `==`, `!=` or `in`, and not for its order.
    pub is_exact: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Question {
    Value,
    /// `has(a.b)`
    IsPresent,
    /// `"b" in a`, which a list answers too.
    IsMember,
    /// `a == null`
    IsNull,
}

/// Gives the value at a path. Unless the question is `Value`, an empty map may stand for a large one.
pub type Subject<'a> = &'a dyn Fn(&[Text], Question) -> Lookup;

/// Why a text is no expression that can be run.
#[derive(Debug, Clone)]
pub struct Fault {
    pub message: String,
    /// Bytes of the source.
    pub range: Range<usize>,
}

/// Why an expression gave no answer.
#[derive(Debug, Clone, PartialEq)]
pub enum Stop {
    /// It needs the value at this path.
    Hidden(String),
    Failed(String),
    /// It is past `limits::CEL_STEPS`.
    TooCostly,
}

impl Fault {
    /// Points at the first place where the source has the word by itself, or else at all of it.
    pub fn at_word(message: String, source: &str, word: &str) -> Self {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let mut places = source.match_indices(word).map(|(start, _)| start..start + word.len());
        let stands_alone = |place: &Range<usize>| {
            !source.get(..place.start).is_some_and(|before| before.ends_with(is_letter))
                && !source.get(place.end..).is_some_and(|after| after.starts_with(is_letter))
        };
        Self { message, range: places.find(stands_alone).unwrap_or(0..source.len()) }
    }
}

impl Expression {
    pub fn compile(source: &Text, variables: &[&str]) -> Result<Self, Fault> {
        if cfg!(not(feature = "files")) {
            return Err(Fault { message: "CEL needs the full engine".into(), range: 0..source.len() });
        }
        if source.chars().count() > limits::CEL_LENGTH {
            let message = format!("the expression is past the limit of {} characters", limits::CEL_LENGTH);
            return Err(Fault { message, range: 0..source.len() });
        }
        engine::compile(source, variables)
    }

    pub fn holds(&self, subject: Subject) -> Result<bool, Stop> {
        match self.evaluate(subject)? {
            Some(Datum::Bool(holds)) => Ok(holds),
            _ => Err(Stop::Failed("its result is not true or false".into())),
        }
    }

    pub fn text(&self, subject: Subject) -> Result<Text, Stop> {
        match self.evaluate(subject)? {
            Some(Datum::Text(text)) => Ok(text),
            _ => Err(Stop::Failed("its result is not a string".into())),
        }
    }

    /// All that the result depends on.
    pub fn inputs(&self, subject: Subject) -> Vec<Lookup> {
        self.reads.iter().map(|read| read.answer(subject)).collect()
    }

    fn evaluate(&self, subject: Subject) -> Outcome {
        let (inputs, mut remembered) = (self.inputs(subject), self.remembered.borrow_mut());
        if let Some((_, outcome)) = remembered.iter().find(|(known, _)| *known == inputs) {
            return outcome.clone();
        }
        let outcome = self.run(&inputs);
        if remembered.len() < MOST_REMEMBERED {
            remembered.push((inputs, outcome.clone()));
        }
        outcome
    }

    fn run(&self, inputs: &[Lookup]) -> Outcome {
        // `||` and `&&` absorb an error where the other side decides, so a result stands whatever is hidden.
        let failure = match self.program.run(inputs) {
            Ok(result) => return Ok(result),
            Err(failure) => failure,
        };
        let mut answers = self.reads.iter().zip(inputs);
        let hidden = answers.clone().find(|(_, input)| **input == Ok(Datum::Hidden));
        Err(match (failure, hidden) {
            (engine::Failure::TooCostly, _) => Stop::TooCostly,
            (_, Some((read, _))) => Stop::Hidden(spelled(&read.path)),
            (engine::Failure::Other(reason), None) => Stop::Failed(reason),
            (engine::Failure::NoInput(index), None) => Stop::Failed(match answers.nth(index) {
                Some((read, Err(missing))) => read.explain(*missing),
                _ => "a value is missing".into(),
            }),
        })
    }
}

impl Read {
    /// A value that is hidden in part counts as hidden.
    fn answer(&self, subject: Subject) -> Lookup {
        let last = self.path.len().saturating_sub(1);
        match (self.question, subject(&self.path, self.question)) {
            (_, Ok(Datum::Hidden)) => Ok(Datum::Hidden),
            (Question::Value, Ok(value)) => Ok(if value.is_known_in_full() { value } else { Datum::Hidden }),
            (Question::IsNull, Ok(value)) => Ok(Datum::Bool(value == Datum::Null)),
            (Question::IsPresent | Question::IsMember, Ok(_)) => Ok(Datum::Bool(true)),
            (Question::IsPresent | Question::IsMember, Err(Missing::NoSuchKey(taken))) if taken == last => {
                Ok(Datum::Bool(false))
            }
            (Question::IsMember, Err(Missing::NotAMap(taken))) if taken == last => self.is_in_list(subject, last),
            (_, Err(missing)) => Err(missing),
        }
    }

    fn is_in_list(&self, subject: Subject, last: usize) -> Lookup {
        let (list, member) = (self.path.get(..last).unwrap_or_default(), Datum::text_or_null(self.path.last()));
        match subject(list, Question::Value)? {
            Datum::List(items) if items.contains(&member) => Ok(Datum::Bool(true)),
            Datum::List(items) if items.contains(&Datum::Hidden) => Ok(Datum::Hidden),
            Datum::List(_) => Ok(Datum::Bool(false)),
            _ => Err(Missing::NotAMap(last)),
        }
    }

    fn explain(&self, missing: Missing) -> String {
        let (Missing::NoSuchKey(taken) | Missing::NotAMap(taken) | Missing::Null(taken)) = missing;
        let reached = spelled(self.path.get(..taken).unwrap_or_default());
        match (missing, self.path.get(taken)) {
            (Missing::NoSuchKey(_), Some(key)) => format!("{reached} has no key {}", quoted(key)),
            (Missing::Null(_), _) => format!("{reached} is null"),
            _ => format!("{reached} is not a map"),
        }
    }
}

/// `topic.config["retention.ms"]`
pub fn spelled(path: &[Text]) -> String {
    let step = |(index, step): (usize, &Text)| match index {
        0 => step.to_string(),
        _ if !step.is_empty() && step.chars().all(|c| c.is_ascii_alphabetic()) => format!(".{step}"),
        _ => format!("[{}]", quoted(step)),
    };
    path.iter().enumerate().map(step).collect()
}
