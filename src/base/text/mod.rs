//! Small text tools that know nothing of topics.

mod ci_commands;
pub mod date;
pub mod difference;
mod float;
pub mod pattern;
mod suggest;
pub mod units;
mod visible;

pub use ci_commands::{respell_ci_commands, without_ci_commands};
pub use float::parse_float;
pub use suggest::{letters, nearest};
pub use visible::{character_name, escaped, quoted};

/// Shared text: a name travels from the file to the cluster without being copied.
pub type Text = std::rc::Rc<str>;

pub type Map<K, V> = rustc_hash::FxHashMap<K, V>;
/// It keeps its entries in a list, so going through a large one is quick.
pub type ListMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
pub type Set<T> = rustc_hash::FxHashSet<T>;

/// `1 topic`, `2 topics`.
pub fn counted<N: std::fmt::Display>(count: N, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `a, b or c`.
pub fn alternatives(words: &[&str]) -> String {
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.join(""),
    }
}

/// `*` and `?` stop at a slash; `**` does not.
pub fn glob_matches(glob: &str, text: &str) -> bool {
    fast_glob::glob_match(glob, text)
}

/// As `glob_matches`, for a name: the slashes of a stream path are ordinary characters.
pub fn name_matches(glob: &str, name: &str) -> bool {
    if name.contains('/') {
        glob_matches(&glob.replace('/', "\0"), &name.replace('/', "\0"))
    } else {
        glob_matches(glob, name)
    }
}

/// `str::contains`, for a text that may be large.
pub fn holds(text: &str, needle: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some()
}
