//! All that needs the `cel` crate. The way in is `compile`, and then `Program::run`.

mod library;
mod meter;
mod rewrite;

use super::{Datum, Expression, Fault, Lookup};
use crate::base::limits;
use crate::base::text::{Text, escaped};
use cel::common::types::{CelBool, CelDouble, CelInt, CelList, CelMap, CelMapKey, CelNull, CelString};
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::parser::PrattParser;
use cel::{Context, ExecutionError, IdedExpr, ParseError, Value};
use library::Patterns;
use rewrite::Rewriter;
use std::collections::HashMap;

/// A reason may quote a value of any size.
const LONGEST_REASON: usize = 200;

#[derive(Debug)]
pub struct Program {
    tree: IdedExpr,
    patterns: Patterns,
}

pub enum Failure {
    /// It needs the input of this index, which is hidden or missing.
    NoInput(usize),
    TooCostly,
    Other(String),
}

pub fn compile(source: &Text, variables: &[&str]) -> Result<Expression, Fault> {
    // The crate's other parser, made by ANTLR, is far larger and must build its tables at every start.
    let parser = PrattParser::new().enable_optional_syntax(true).max_recursion_depth(limits::CEL_NESTING as u16);
    let mut tree = parser.parse(source).map_err(|failed| syntax_fault(source, &failed.errors))?;
    let mut rewriter = Rewriter::new(source, variables);
    rewriter.rewrite(&mut tree)?;
    let Rewriter { reads, inner_paths, comparisons, patterns, .. } = rewriter;
    let program = Program { tree, patterns: patterns.into() };
    Ok(Expression { source: source.clone(), reads, inner_paths, comparisons, program, remembered: Default::default() })
}

fn syntax_fault(source: &str, errors: &[ParseError]) -> Fault {
    // Lines and columns count from 1, and columns are bytes. An error about the other errors has line 0.
    let Some(error) = errors.iter().find(|error| error.pos.0 > 0).or(errors.first()) else {
        return Fault { message: "it is not valid CEL".into(), range: 0..source.len() };
    };
    let [line, column] = [error.pos.0, error.pos.1].map(|count| usize::try_from(count - 1).unwrap_or(0));
    let line_start: usize = source.split_inclusive('\n').take(line).map(str::len).sum();
    let start = source.floor_char_boundary(line_start + column);
    let end = source.ceil_char_boundary(start + 1);
    let message = if errors.iter().any(|error| error.msg.starts_with("expression recursion limit")) {
        rewrite::too_deep()
    } else if error.msg.contains("input '<EOF>'") || error.msg.contains("input ''") {
        "it is not valid CEL: the expression ends too soon".into()
    } else {
        format!("it is not valid CEL: {}", shortened(error.msg.trim_start_matches("Syntax error: ")))
    };
    Fault { message, range: start..end }
}

fn shortened(reason: &str) -> String {
    let kept: String = reason.chars().take(LONGEST_REASON).collect();
    format!("{}{}", escaped(&kept), if kept.len() < reason.len() { "…" } else { "" })
}

impl Program {
    /// `None` is a result that is neither a boolean nor a string.
    pub fn run(&self, inputs: &[Lookup]) -> Result<Option<Datum>, Failure> {
        let inputs = Inputs(inputs.iter().map(|input| to_val(input.as_ref().ok()?)).collect());
        let mut context = Context::with_env(library::environment().clone());
        context.set_variable_resolver(&inputs);
        meter::reset();
        library::use_patterns(&self.patterns);
        match context.resolve(&self.tree) {
            _ if meter::is_spent() => Err(Failure::TooCostly),
            Ok(Value::Bool(flag)) => Ok(Some(Datum::Bool(flag))),
            Ok(Value::String(text)) => Ok(Some(Datum::text(&text))),
            Ok(_) => Ok(None),
            Err(error) => Err(failure(&error)),
        }
    }
}

fn failure(error: &ExecutionError) -> Failure {
    match error {
        ExecutionError::UndeclaredReference(name) if let Some(index) = rewrite::input_index(name) => {
            Failure::NoInput(index)
        }
        ExecutionError::NoSuchKey(key) => Failure::Other(format!("there is no key \"{}\"", shortened(key))),
        ExecutionError::FunctionError { function, message } => {
            Failure::Other(shortened(&format!("{function}: {message}")))
        }
        ExecutionError::Overflow(..) => Failure::Other("a number overflows; an unlimited value is the largest".into()),
        ExecutionError::UnsupportedBinaryOperator(_, left, right)
        | ExecutionError::ValuesNotComparable(left, right) => {
            let [left, right] = [left, right].map(|value| value.type_of());
            Failure::Other(format!("the operator does not take {left} with {right}; convert one, as double() does"))
        }
        ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => {
            Failure::Other("it divides by zero".into())
        }
        _ => Failure::Other(shortened(&error.to_string())),
    }
}

struct Inputs<'v>(Vec<Option<Box<dyn Val + 'v>>>);

impl VariableResolver for Inputs<'_> {
    fn resolve<'b>(&'b self, name: &str) -> Option<CowVal<'b, 'b>> {
        let value = self.0.get(rewrite::input_index(name)?)?.as_deref()?;
        meter::spend_on(value).ok()?;
        Some(CowVal::Borrowed(value))
    }
}

/// `None` if it is hidden.
fn to_val<'v>(datum: &'v Datum) -> Option<Box<dyn Val + 'v>> {
    Some(match datum {
        Datum::Null => Box::new(CelNull),
        Datum::Bool(flag) => Box::new(CelBool::from(*flag)),
        Datum::Int(number) => Box::new(CelInt::from(*number)),
        Datum::Double(number) => Box::new(CelDouble::from(*number)),
        Datum::Text(text) => Box::new(CelString::from(&**text)),
        Datum::List(items) => Box::new(CelList::from(items.iter().map(to_val).collect::<Option<Vec<_>>>()?)),
        Datum::Map(entries) => {
            let entries = entries.iter().map(|(key, value)| Some((CelMapKey::from(&**key), to_val(value)?)));
            Box::new(CelMap::from(entries.collect::<Option<HashMap<_, _>>>()?))
        }
        Datum::PartialMap(_) | Datum::Hidden => return None,
    })
}
