//! What the programs that scripts make their lists with print. Each answers `None` for all but its ordinary uses.

use super::conditions::decimal;
use super::input::{option, options};
use crate::syntax::shell::expansion::LONGEST_VALUE;
use crate::syntax::shell::hidden::{is_hidden, is_uncounted};
use crate::syntax::shell::pattern::class_ranges;

pub fn echo(arguments: &[&str]) -> Option<String> {
    let (end, words) = if let ["-n", words @ ..] = arguments { ("", words) } else { ("\n", arguments) };
    let text = words.join(" ");
    // Shells differ in their options and escapes.
    (!text.starts_with('-') && !text.contains('\\')).then(|| text + end)
}

pub fn printf(arguments: &[&str]) -> Option<String> {
    let (format, mut values) = arguments.split_first()?;
    if format.starts_with('-') || is_hidden(format) || values.iter().any(|value| is_uncounted(value)) {
        return None;
    }
    let (format, mut printed) = (unescaped(format)?, String::new());
    while printed.len() <= LONGEST_VALUE {
        let (mut rest, count) = (&*format, values.len());
        while let Some((before, after)) = rest.split_once('%') {
            printed.push_str(before);
            let (width, after) = after.split_at_checked(after.find(|c: char| !c.is_ascii_digit())?)?;
            let kind;
            (kind, rest) = after.split_at_checked(1)?;
            let mut value = || values.split_off_first().copied();
            match (width, kind) {
                ("", "%") => printed.push('%'),
                ("", "s") => printed.push_str(value().unwrap_or_default()),
                (_, "d") if width.is_empty() || (width.starts_with('0') && width.len() == 2) => {
                    let (number, width) = (value().map_or(Some(0), decimal)?, width.parse().unwrap_or(0));
                    printed.push_str(&format!("{number:0width$}"));
                }
                _ => return None,
            }
        }
        printed.push_str(rest);
        if values.is_empty() || values.len() == count {
            return Some(printed);
        }
    }
    None
}

fn unescaped(text: &str) -> Option<String> {
    Some(text.replace("\\n", "\n").replace("\\t", "\t")).filter(|text| !text.contains('\\'))
}

pub fn seq(arguments: &[&str], most: usize) -> Option<String> {
    let (first, step, last) = match *arguments.iter().map(|text| decimal(text)).collect::<Option<Vec<_>>>()? {
        [last] => (1, 1, last),
        [first, last] => (first, 1, last),
        [first, step @ (1..), last] => (first, step, last),
        _ => return None,
    };
    let numbers = (first..=last).step_by(step.try_into().ok()?);
    let lines: Vec<_> = numbers.take(most + 1).map(|number| format!("{number}\n")).collect();
    (lines.len() <= most).then(|| lines.concat())
}

/// Of one field.
pub fn cut(arguments: &[&str], input: &str) -> Option<String> {
    let (options, []) = options(arguments, "df") else { return None };
    let separator = option(&options, 'd').filter(|text| text.len() == 1 && options.len() == 2)?;
    let index = usize::try_from(decimal(option(&options, 'f')?)?).ok()?.checked_sub(1)?;
    let field = |line| {
        if str::contains(line, separator) { str::split(line, separator).nth(index).unwrap_or_default() } else { line }
    };
    (!is_hidden(input)).then(|| input.lines().flat_map(|line| [field(line), "\n"]).collect())
}

pub fn tr(arguments: &[&str], input: &str) -> Option<String> {
    let (from, to) = match arguments {
        _ if is_hidden(input) || !input.is_ascii() => return None,
        ["-d", from] => (characters(from)?, Vec::new()),
        [from, to] if !from.starts_with('-') || *from == "-" => {
            (characters(from)?, characters(to).filter(|to| !to.is_empty())?)
        }
        _ => return None,
    };
    let translated = |character| match from.iter().rposition(|own| *own == character) {
        Some(position) => to.get(position).or(to.last()).copied(),
        None => Some(character),
    };
    Some(input.chars().filter_map(translated).collect())
}

fn characters(set: &str) -> Option<Vec<char>> {
    if let Some(class) = set.strip_prefix("[:").and_then(|rest| rest.strip_suffix(":]")) {
        return Some(class_ranges(class)?.into_iter().flatten().collect());
    }
    let set = unescaped(set).filter(|set| set.is_ascii() && set.len() <= 16 && !set.contains('['))?;
    let (mut rest, mut all) = (set.as_bytes(), Vec::new());
    loop {
        let range;
        (range, rest) = match rest {
            [first, b'-', last, rest @ ..] if first <= last => (*first..=*last, rest),
            [_, b'-', _, ..] => return None,
            [only, rest @ ..] => (*only..=*only, rest),
            [] => return Some(all),
        };
        all.extend(range.map(char::from));
    }
}
