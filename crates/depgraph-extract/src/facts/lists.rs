//! A file's lists of expressions, stored end to end so that an expression stays small.

use serde::{Deserialize, Serialize};

use super::ExprId;

/// A list of one file's [`Lists`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct List(u32);

impl List {
    pub(crate) const EMPTY: Self = Self(0);
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lists {
    items: Vec<ExprId>,
    ends: Vec<u32>,
}

impl Lists {
    pub(super) fn push(&mut self, items: impl Iterator<Item = ExprId>) -> List {
        let start = self.items.len();
        self.items.extend(items);
        if self.items.len() == start {
            return List::EMPTY;
        }
        self.ends.push(self.items.len() as u32);
        List(self.ends.len() as u32)
    }

    pub(super) fn get(&self, list: List) -> &[ExprId] {
        let Some(index) = (list.0 as usize).checked_sub(1) else { return &[] };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start as usize..self.ends[index] as usize]
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
        self.ends.shrink_to_fit();
    }
}
