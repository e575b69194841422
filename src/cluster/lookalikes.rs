//! Names that differ only in letter case, or only in `.` against `_`.

use crate::base::text::{ListMap, Map, Text};
use std::borrow::Cow;

/// Names by their plain spelling. Most names are their own, and are not held here.
#[derive(Debug, Clone)]
pub struct Lookalikes {
    spell_plainly: fn(&str) -> Cow<'_, str>,
    by_spelling: Map<String, Vec<Text>>,
}

impl Lookalikes {
    pub fn but_for_separators() -> Self {
        Self { spell_plainly: with_dots, by_spelling: Map::default() }
    }

    pub fn but_for_case() -> Self {
        Self { spell_plainly: in_lower_case, by_spelling: Map::default() }
    }

    pub fn add(&mut self, name: &Text) {
        if let Cow::Owned(spelling) = (self.spell_plainly)(name) {
            self.by_spelling.entry(spelling).or_default().push(name.clone());
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(names) = self.by_spelling.get_mut(&*(self.spell_plainly)(name)) {
            names.retain(|own| &**own != name);
        }
    }

    /// Another of the names in `all` that looks like this one.
    pub fn find<'a, V>(&'a self, name: &str, all: &'a ListMap<Text, V>) -> Option<&'a Text> {
        let spelling = (self.spell_plainly)(name);
        if spelling != name
            && let Some((plain, _)) = all.get_key_value(&*spelling)
        {
            return Some(plain);
        }
        self.by_spelling.get(&*spelling)?.iter().find(|other| &***other != name)
    }
}

fn with_dots(name: &str) -> Cow<'_, str> {
    if name.contains('_') { name.replace('_', ".").into() } else { name.into() }
}

fn in_lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) { name.to_ascii_lowercase().into() } else { name.into() }
}

#[test]
fn finds_what_a_search_of_every_name_finds() {
    let by_separators = (Lookalikes::but_for_separators(), (|name| name.replace('.', "_")) as fn(&str) -> String);
    for (mut lookalikes, fold) in [by_separators, (Lookalikes::but_for_case(), str::to_ascii_uppercase)] {
        let (mut random, mut all) = (fastrand::Rng::with_seed(5), ListMap::<Text, ()>::default());
        for _ in 0..2_000 {
            let name: String =
                (0..random.usize(1..4)).map(|_| random.choice(['a', 'A', 'b', '.', '_']).unwrap()).collect();
            let alike: Vec<&Text> = all.keys().filter(|own| ***own != name && fold(own) == fold(&name)).collect();
            assert!(lookalikes.find(&name, &all).map_or(alike.is_empty(), |found| alike.contains(&found)), "{name}");
            if all.swap_remove(&*name).is_some() {
                lookalikes.remove(&name);
            } else {
                lookalikes.add(&name.as_str().into());
                all.insert(name.into(), ());
            }
        }
    }
}
