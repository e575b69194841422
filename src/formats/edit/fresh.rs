//! Values that are still to be written, and changes to the entries of a map.

use crate::base::text::Text;

/// What a scalar must be to the tool that reads it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Demand {
    Number,
    String,
    /// Either, so it follows its neighbours.
    Any,
    /// A list of the words that Kafka joins with commas.
    Words,
}

#[derive(Debug, Clone)]
pub enum Fresh {
    /// Copied as it is written.
    Raw(String),
    /// `like` is a scalar whose quotes it takes.
    Scalar {
        text: Text,
        demand: Demand,
        like: Option<String>,
    },
    Map(Manner, Vec<(Text, Fresh)>),
    List(Manner, Vec<Fresh>),
    /// Of a Terraform function with one argument.
    Call(&'static str, Box<Fresh>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Manner {
    #[default]
    Usual,
    OnOneLine,
    /// An HCL block, with its labels as they are written.
    Block(String),
}

/// What becomes of one entry of a map.
#[derive(Debug, Clone)]
pub enum Patch {
    Put(Fresh),
    Remove,
    /// With the manner of the map, should it have to be made.
    Within(Manner, Patches),
}

#[derive(Debug, Clone, Default)]
pub struct Patches(pub Vec<(Text, Patch)>);

impl Patches {
    pub fn add(&mut self, path: &[Text], manner: &Manner, patch: Patch) {
        let Some((key, rest)) = path.split_first() else { return };
        if rest.is_empty() {
            self.0.retain(|(own, _)| own != key);
            return self.0.push((key.clone(), patch));
        }
        if !self.0.iter().any(|(own, patch)| own == key && matches!(patch, Patch::Within(..))) {
            self.0.push((key.clone(), Patch::Within(manner.clone(), Self::default())));
        }
        if let Some((_, Patch::Within(_, inner))) = self.0.iter_mut().rfind(|(own, _)| own == key) {
            inner.add(rest, manner, patch);
        }
    }

    pub fn changes(&self, outer: &str, inner: &str) -> bool {
        let is_within =
            |patch: &Patch| matches!(patch, Patch::Within(_, own) if own.0.iter().any(|(key, _)| &**key == inner));
        self.0.iter().any(|(key, patch)| &**key == outer && is_within(patch))
    }

    pub fn removes_any(&self) -> bool {
        self.0.iter().any(|(_, patch)| matches!(patch, Patch::Remove))
    }
}

impl Fresh {
    pub fn scalar(text: &str, demand: Demand) -> Self {
        if demand == Demand::Words {
            let words = text.split(',').map(|word| Self::scalar(word.trim(), Demand::String));
            return Self::List(Manner::OnOneLine, words.collect());
        }
        Self::Scalar { text: text.into(), demand, like: None }
    }

    pub fn empty() -> Self {
        Self::Map(Manner::Usual, Vec::new())
    }

    pub fn entries(&self) -> &[(Text, Self)] {
        if let Self::Map(_, entries) = self { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(own, _)| &**own == key).map(|(_, value)| value)
    }

    pub fn like(self, written: Option<&str>) -> Self {
        match self {
            Self::Scalar { text, demand, like: None } => Self::Scalar { text, demand, like: written.map(Into::into) },
            other => other,
        }
    }

    /// Anything but a map is taken for an empty one. A map that loses its last entry goes too.
    pub fn patched(self, patches: Patches) -> Self {
        let (manner, mut entries) =
            if let Self::Map(manner, entries) = self { (manner, entries) } else { Default::default() };
        for (key, patch) in patches.0 {
            let index = entries.iter().position(|(own, _)| *own == key);
            let old = index.map(|index| entries.remove(index).1);
            let new = match (patch, old) {
                (Patch::Put(new), Some(Self::Raw(old))) => Some(new.like(Some(&old))),
                (Patch::Put(new), _) => Some(new),
                (Patch::Remove, _) => None,
                (Patch::Within(manner, inner), old) => {
                    Some(old.unwrap_or(Self::Map(manner, Vec::new())).patched(inner))
                        .filter(|map| !map.entries().is_empty())
                }
            };
            if let Some(new) = new {
                entries.insert(index.unwrap_or(entries.len()), (key, new));
            }
        }
        Self::Map(manner, entries)
    }

    /// With only what lies at or under one of the paths.
    pub fn keeping(self, paths: &[&[Text]]) -> Self {
        let Self::Map(manner, entries) = self else { return self };
        let kept = entries.into_iter().filter_map(|(key, value)| {
            let below: Vec<&[Text]> =
                paths.iter().filter_map(|path| path.strip_prefix(std::slice::from_ref(&key))).collect();
            if below.iter().any(|path| path.is_empty()) {
                return Some((key, value));
            }
            Some((key, value.keeping(&below))).filter(|(_, value)| !value.entries().is_empty())
        });
        Self::Map(manner, kept.collect())
    }
}
