//! Each use of the standard sorts becomes five kilobytes of code of its own, which a small device must load. Where
//! speed does not matter, these sort positions instead, so that one copy serves every type.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// Stable sorts that add little code.
pub trait SortCompactly<Item> {
    /// Like [`slice::sort_by`].
    fn sort_compactly_by(&mut self, compare: impl FnMut(&Item, &Item) -> Ordering);

    /// Like [`slice::sort_by_key`].
    fn sort_compactly_by_key<Key: Ord>(&mut self, mut key: impl FnMut(&Item) -> Key) {
        self.sort_compactly_by(|left, right| key(left).cmp(&key(right)));
    }

    /// Like [`slice::sort`].
    fn sort_compactly(&mut self)
    where
        Item: Ord,
    {
        self.sort_compactly_by(Item::cmp);
    }
}

impl<Item> SortCompactly<Item> for [Item] {
    fn sort_compactly_by(&mut self, mut compare: impl FnMut(&Item, &Item) -> Ordering) {
        let mut sources = sorted_positions(self.len(), &mut |left, right| compare(&self[left], &self[right]));
        // Walks each cycle of the permutation once.
        for start in 0..sources.len() {
            let mut place = start;
            while sources[place] != start {
                let source = core::mem::replace(&mut sources[place], place);
                self.swap(place, source);
                place = source;
            }
            sources[place] = place;
        }
    }
}

/// Empty if the items are in order already, as they often are.
#[inline(never)]
fn sorted_positions(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|position| compare(position - 1, position).is_le()) {
        return Vec::new();
    }
    let mut positions = Vec::from_iter(0..count);
    positions.sort_by(|left, right| compare(*left, *right));
    positions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let mut items = Vec::from_iter((0..count).map(|position| (random.u8(..20), position)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.sort_compactly_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
