//! Checks the names in a parsed expression, puts inputs in place of its paths, and makes it pay for its steps.

use super::library::{self, COSTLY, METERED, TURNS};
use crate::base::limits;
use crate::base::text::pattern::Pattern;
use crate::base::text::{Text, alternatives, nearest, quoted};
use crate::syntax::cel::{Comparison, Datum, EACH_ITEM, Fault, Question, Read};
use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};
use std::mem::take;

const TYPES: [&str; 10] = ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];
/// For suggestions only.
#[rustfmt::skip]
const USUAL_FUNCTIONS: [&str; 20] = [
    "all", "byteCount", "contains", "endsWith", "exists", "filter", "indexOf", "int", "join", "lowerAscii", "map",
    "matches", "millis", "replace", "size", "split", "startsWith", "string", "substring", "upperAscii",
];

type Path = Vec<Text>;

pub struct Rewriter<'a> {
    source: &'a str,
    variables: &'a [&'a str],
    /// The variables of the loops around this place, each with the path that it stands for, if it has one.
    scope: Vec<(String, Option<Path>)>,
    depth: usize,
    /// What it takes to go once through all that has been rewritten.
    steps: usize,
    pub reads: Vec<Read>,
    pub inner_paths: Vec<Path>,
    pub comparisons: Vec<Comparison>,
    pub patterns: Vec<(String, Pattern)>,
}

pub fn input_index(name: &str) -> Option<usize> {
    name.strip_prefix('@')?.parse().ok()
}

pub fn too_deep() -> String {
    format!("the expression is past the limit of {} levels of nesting", limits::CEL_NESTING)
}

impl<'a> Rewriter<'a> {
    pub fn new(source: &'a str, variables: &'a [&'a str]) -> Self {
        let (reads, inner_paths, comparisons, patterns) = Default::default();
        Self { source, variables, scope: Vec::new(), depth: 0, steps: 0, reads, inner_paths, comparisons, patterns }
    }

    pub fn rewrite(&mut self, node: &mut IdedExpr) -> Result<(), Fault> {
        if self.depth > limits::CEL_NESTING {
            return Err(Fault { message: too_deep(), range: 0..self.source.len() });
        }
        self.steps += 1;
        if let Expr::Call(called) = &node.expr {
            self.inner_paths.extend(self.optional_path(called));
            self.comparisons.extend(self.comparisons_in(called));
        }
        match self.read_of(&node.expr) {
            Some(read) if read.path.iter().any(|step| &**step == EACH_ITEM) => self.inner_paths.push(read.path),
            Some(read) => {
                node.expr = self.input(read);
                return Ok(());
            }
            None => {}
        }
        self.depth += 1;
        self.rewrite_within(node)?;
        self.depth -= 1;
        Ok(())
    }

    fn rewrite_within(&mut self, node: &mut IdedExpr) -> Result<(), Fault> {
        match &mut node.expr {
            Expr::Literal(literal) => self.steps += literal_bytes(literal) / limits::BYTES_A_VALUE,
            // A macro's accumulator, which the crate knows by its shape.
            Expr::Ident(name) if name.starts_with('@') => {}
            Expr::Ident(name) if self.is_bound(name) => *node = call(METERED, vec![take(node)]),
            Expr::Ident(name) if TYPES.contains(&name.as_str()) => {}
            Expr::Ident(name) => return Err(self.unknown_variable(name)),
            Expr::Select(select) => self.rewrite(&mut select.operand)?,
            Expr::List(list) => list.elements.iter_mut().try_for_each(|item| self.rewrite(item))?,
            Expr::Map(map) => {
                for entry in &mut map.entries {
                    if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                        self.rewrite(&mut entry.key)?;
                        self.rewrite(&mut entry.value)?;
                    }
                }
            }
            Expr::Comprehension(each) => self.rewrite_loop(each)?,
            Expr::Call(called) => {
                self.rewrite_call(called)?;
                if let Some(amount) = self.constant_amount(called)? {
                    *node = integer(amount);
                }
            }
            Expr::Struct(_) | Expr::Unspecified => {
                return Err(Fault {
                    message: "there are no message types to build".into(),
                    range: 0..self.source.len(),
                });
            }
        }
        Ok(())
    }

    fn is_bound(&self, name: &str) -> bool {
        self.scope.iter().any(|(bound, _)| bound == name)
    }

    fn input(&mut self, read: Read) -> Expr {
        let index = self.reads.iter().position(|known| *known == read).unwrap_or(self.reads.len());
        if index == self.reads.len() {
            self.reads.push(read);
        }
        Expr::Ident(format!("@{index}"))
    }

    /// The path that the expression spells, if it is a variable with nothing but constant fields and keys.
    fn path_of(&self, mut expression: &Expr) -> Option<Path> {
        let mut steps: Vec<&str> = Vec::new();
        let name = loop {
            let (inner, step) = match expression {
                Expr::Ident(name) => break name,
                Expr::Select(select) if !select.test => (&*select.operand, select.field.as_str()),
                Expr::Call(called) if called.func_name == operators::INDEX => {
                    (called.args.first()?, literal_text(called.args.get(1)?).filter(|key| *key != EACH_ITEM)?)
                }
                _ => return None,
            };
            steps.push(step);
            expression = &inner.expr;
        };
        let start = match self.scope.iter().rfind(|(bound, _)| bound == name) {
            Some((_, path)) => path.clone()?,
            None if self.variables.contains(&name.as_str()) => vec![name.as_str().into()],
            None => return None,
        };
        Some(start.into_iter().chain(steps.into_iter().rev().map(Text::from)).collect())
    }

    /// That of `a.?b` or `a[?"b"]`.
    fn optional_path(&self, called: &CallExpr) -> Option<Path> {
        match (called.func_name.as_str(), called.args.as_slice()) {
            (operators::OPT_SELECT | operators::OPT_INDEX, [map, key]) => {
                Some([self.path_of(&map.expr)?, vec![literal_text(key)?.into()]].concat())
            }
            _ => None,
        }
    }

    fn comparisons_in(&self, called: &CallExpr) -> Vec<Comparison> {
        let [left, right] = called.args.as_slice() else { return Vec::new() };
        let compared = |side: &IdedExpr, other: &IdedExpr, is_exact| {
            Some(Comparison { path: self.path_of(&side.expr)?, literal: literal_datum(other)?, is_exact })
        };
        let either_way = |is_exact| compared(left, right, is_exact).or_else(|| compared(right, left, is_exact));
        match (called.func_name.as_str(), &right.expr) {
            (operators::EQUALS | operators::NOT_EQUALS, _) => either_way(true).into_iter().collect(),
            (operators::LESS | operators::LESS_EQUALS | operators::GREATER | operators::GREATER_EQUALS, _) => {
                either_way(false).into_iter().collect()
            }
            (operators::IN, Expr::List(list)) => {
                list.elements.iter().filter_map(|item| compared(left, item, true)).collect()
            }
            (operators::IN, _) => {
                let of_items =
                    |own: Comparison| Comparison { path: [own.path, vec![EACH_ITEM.into()]].concat(), ..own };
                compared(right, left, true).map(of_items).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    fn read_of(&self, expression: &Expr) -> Option<Read> {
        let member = |map: &IdedExpr, key: &str, question| {
            if key == EACH_ITEM {
                return None;
            }
            let path = self.path_of(&map.expr)?;
            Some(Read { path: path.into_iter().chain([key.into()]).collect(), question })
        };
        let is_null = |node: &IdedExpr| node.expr == Expr::Literal(LiteralValue::Null);
        match expression {
            Expr::Select(select) if select.test => member(&select.operand, &select.field, Question::IsPresent),
            Expr::Call(CallExpr { func_name, args, .. }) if func_name == operators::IN => {
                member(args.get(1)?, literal_text(args.first()?)?, Question::IsMember)
            }
            Expr::Call(CallExpr { func_name, args, .. })
                if func_name == operators::EQUALS && args.iter().any(is_null) =>
            {
                let other = args.iter().find(|side| !is_null(side))?;
                Some(Read { path: self.path_of(&other.expr)?, question: Question::IsNull })
            }
            _ => Some(Read { path: self.path_of(expression)?, question: Question::Value }),
        }
    }

    fn rewrite_loop(&mut self, each: &mut ComprehensionExpr) -> Result<(), Fault> {
        let item = self.path_of(&each.iter_range.expr).map(|path| [path, vec![EACH_ITEM.into()]].concat());
        self.rewrite(&mut each.iter_range)?;
        self.rewrite(&mut each.accu_init)?;
        self.scope.extend([(each.accu_var.clone(), None), (each.iter_var.clone(), item)]);
        let before = self.steps;
        self.rewrite(&mut each.loop_cond)?;
        self.rewrite(&mut each.loop_step)?;
        let turn = integer((self.steps - before) as i64);
        self.rewrite(&mut each.result)?;
        self.scope.truncate(self.scope.len() - 2);
        each.iter_range = call(TURNS, vec![take(&mut each.iter_range), turn]);
        Ok(())
    }

    fn rewrite_call(&mut self, called: &mut CallExpr) -> Result<(), Fault> {
        // So that `before != null` asks only whether it is null, and not for all of it.
        if called.func_name == operators::NOT_EQUALS {
            let equals = call(operators::EQUALS, called.args.clone());
            if self.read_of(&equals.expr).is_some() {
                *called = CallExpr { func_name: operators::LOGICAL_NOT.into(), target: None, args: vec![equals] };
            }
        }
        // `strings.quote(x)` is no method of `strings`.
        if let Some(IdedExpr { expr: Expr::Ident(namespace), .. }) = called.target.as_deref()
            && let qualified = format!("{namespace}.{}", called.func_name)
            && library::environment().function(&qualified).is_some()
        {
            (called.func_name, called.target) = (qualified, None);
        }
        // Before its arguments, which in a macro that we lack hold a variable that nothing binds.
        if !is_operator(&called.func_name) {
            self.check_function(called)?;
        }
        called.target.as_deref_mut().into_iter().chain(&mut called.args).try_for_each(|node| self.rewrite(node))?;
        if called.func_name == "matches"
            && let Some(source) = called.args.last().and_then(literal_text)
        {
            let at_pattern = |reason| Fault::at_word(reason, self.source, source);
            let pattern = Pattern::new(source).map_err(|error| at_pattern(error.describe(source)))?;
            self.patterns.push((source.into(), pattern));
        }
        if COSTLY.contains(&called.func_name.as_str()) {
            called.func_name.insert(0, '@');
            called.args.splice(..0, called.target.take().map(|target| *target));
        }
        Ok(())
    }

    fn check_function(&self, called: &CallExpr) -> Result<(), Fault> {
        let (name, is_method) = (called.func_name.as_str(), called.target.is_some());
        let message = if library::accepts(name, is_method, called.args.len() + usize::from(is_method)) {
            return Ok(());
        } else if library::environment().function(name).is_some() || USUAL_FUNCTIONS.contains(&name) {
            format!("{name} cannot be called with these arguments")
        } else if let Some(meant) = nearest(name, USUAL_FUNCTIONS) {
            format!("unknown function {}; did you mean {meant}?", quoted(name))
        } else if name == "duration" {
            "unknown function \"duration\"; durations are milliseconds here, as millis(\"3d\") gives them".into()
        } else {
            format!("unknown function {}", quoted(name))
        };
        Err(Fault::at_word(message, self.source, name))
    }

    /// The value of a call such as `millis("3d")`, so that a wrong unit is found when the settings load.
    fn constant_amount(&self, called: &CallExpr) -> Result<Option<i64>, Fault> {
        match (called.func_name.as_str(), called.args.first().and_then(literal_text)) {
            (function @ ("millis" | "byteCount"), Some(text)) => {
                library::amount(function, text).map(Some).map_err(|reason| Fault::at_word(reason, self.source, text))
            }
            _ => Ok(None),
        }
    }

    fn unknown_variable(&self, name: &str) -> Fault {
        let advice = match nearest(name, self.variables.iter().copied()) {
            Some(meant) => format!("did you mean {meant}?"),
            None => format!("expected {}, or a string in quotes", alternatives(self.variables)),
        };
        Fault::at_word(format!("unknown variable {}; {advice}", quoted(name)), self.source, name)
    }
}

/// Such as `_+_`, `!_` and `@in`, which no identifier can be.
fn is_operator(name: &str) -> bool {
    name.contains(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.'))
}

fn literal_text(node: &IdedExpr) -> Option<&str> {
    if let Expr::Literal(LiteralValue::String(text)) = &node.expr { Some(text.inner()) } else { None }
}

fn literal_datum(node: &IdedExpr) -> Option<Datum> {
    match &node.expr {
        Expr::Literal(LiteralValue::Boolean(flag)) => Some(Datum::Bool(*flag.inner())),
        Expr::Literal(LiteralValue::Int(number)) => Some(Datum::Int(*number.inner())),
        Expr::Literal(LiteralValue::Double(number)) => Some(Datum::Double(*number.inner())),
        _ => literal_text(node).map(Datum::text),
    }
}

fn literal_bytes(literal: &LiteralValue) -> usize {
    super::meter::bytes_of(literal.to_val().as_ref())
}

fn integer(number: i64) -> IdedExpr {
    IdedExpr { id: 0, expr: Expr::Literal(LiteralValue::Int(number.into())) }
}

fn call(function: &str, args: Vec<IdedExpr>) -> IdedExpr {
    IdedExpr { id: 0, expr: Expr::Call(CallExpr { func_name: function.into(), target: None, args }) }
}
