//! The one sort. The standard one is compiled anew for each type and comparison, at 4 kB of WebAssembly a time.

use std::cmp::Ordering;

/// All of these are stable.
pub trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_by(|left, right| key(left).cmp(&key(right)));
    }

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let by_index = |left: usize, right: usize| match (self.get(left), self.get(right)) {
            (Some(left), Some(right)) => compare(left, right),
            _ => Ordering::Equal,
        };
        let sources = sorted_indexes(self.len(), &by_index);
        permute(sources, &mut |left, right| self.swap(left, right));
    }
}

#[allow(clippy::disallowed_methods, reason = "this is the one use")]
fn sorted_indexes(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..length).collect();
    indexes.sort_unstable_by(|left, right| compare(*left, *right).then(left.cmp(right)));
    indexes
}

/// Brings to each place the item that is now at `sources[place]`, a cycle at a time.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while let Some(source) = sources.get_mut(place).map(|source| std::mem::replace(source, place))
            && source != start
            && source != place
        {
            swap(place, source);
            place = source;
        }
    }
}

#[test]
#[allow(clippy::disallowed_methods, reason = "the standard sort is the second opinion")]
fn agrees_with_the_standard_stable_sort() {
    let mut random = fastrand::Rng::with_seed(3);
    for length in 0..200 {
        let mut ours: Vec<(u8, usize)> = (0..length).map(|index| (random.u8(..20), index)).collect();
        let mut standard = ours.clone();
        ours.arrange_by_key(|(key, _)| *key);
        standard.sort_by_key(|(key, _)| *key);
        assert_eq!(ours, standard);
    }
}
