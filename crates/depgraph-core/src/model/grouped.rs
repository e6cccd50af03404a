//! An index from small integer keys to the positions of the items that have them.

use borsh::{BorshDeserialize, BorshSerialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(crate) struct Grouped {
    starts: Vec<u32>,
    positions: Vec<u32>,
}

impl Grouped {
    /// A counting sort, so each group keeps the items' order. Items with no key are left out.
    pub(crate) fn new(groups: usize, keys: &(impl Iterator<Item = Option<usize>> + Clone)) -> Self {
        let mut starts = vec![0u32; groups + 1];
        for key in keys.clone().flatten() {
            starts[key + 1] += 1;
        }
        for group in 0..groups {
            starts[group + 1] += starts[group];
        }
        let mut next = starts.clone();
        let mut positions = vec![0; starts[groups] as usize];
        for (position, key) in keys.clone().enumerate() {
            if let Some(key) = key {
                positions[next[key] as usize] = position as u32;
                next[key] += 1;
            }
        }
        Self { starts, positions }
    }

    pub(crate) fn get(&self, key: usize) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        let range = self.starts.get(key..key + 2).map_or(0..0, |ends| ends[0] as usize..ends[1] as usize);
        self.positions[range].iter().map(|&position| position as usize)
    }
}
