//! Takes back every change that frees no file, and joins new files that need not be apart.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Allowance, DefinitionGraph, State};

/// How many uses all trials together may visit. A tangle that needs more keeps changes that it could do without.
const BUDGET: usize = 30_000_000;

pub(super) struct Trimmer<'g> {
    graph: &'g DefinitionGraph,
    allowance: Allowance,
    trials_left: usize,
    state: State,
    /// How many files `state` leaves in a tangle.
    left: usize,
}

impl<'g> Trimmer<'g> {
    pub(super) fn new(graph: &'g DefinitionGraph, allowance: Allowance) -> Self {
        Self { graph, allowance, trials_left: BUDGET / graph.uses.len().max(1), state: State::new(graph), left: 0 }
    }

    pub(super) fn trim(&mut self, state: State) -> State {
        self.left = self.graph.tangled(&state).len();
        self.state = state;
        while self.return_groups() {}
        while self.return_definitions() {}
        self.join_groups();
        self.restore_imports();
        self.state.clone()
    }

    /// Makes the change if it leaves no more than `slack` more files in a tangle.
    fn attempt(&mut self, slack: usize, change: impl FnOnce(&mut State)) -> bool {
        if self.trials_left == 0 {
            return false;
        }
        self.trials_left -= 1;
        let mut state = self.state.clone();
        change(&mut state);
        let left = self.graph.tangled(&state).len();
        let is_accepted = left <= self.left + slack;
        if is_accepted {
            (self.state, self.left) = (state, left);
        }
        is_accepted
    }

    fn attempt_return(&mut self, definitions: &[usize], slack: usize) -> bool {
        let graph = self.graph;
        self.attempt(slack, |state| {
            for &definition in definitions {
                state.place[definition] = graph.definitions[definition].file;
            }
        })
    }

    /// Says whether any went back. A large group must free several files to stay.
    fn return_groups(&mut self) -> bool {
        let mut has_changed = false;
        for group in self.graph.groups_in_order(&self.state).into_iter().rev() {
            let slack = self.graph.lines_of(&group).saturating_sub(1) / self.allowance.lines_for_a_file;
            has_changed |= self.attempt_return(&group, slack as usize);
        }
        has_changed
    }

    /// Tries each moved definition together with the moved code that uses it, the largest first.
    fn return_definitions(&mut self) -> bool {
        let graph = self.graph;
        let mut moved: Vec<_> = graph.groups(&self.state).into_values().flatten().collect();
        moved.sort_by_key(|&definition| Reverse(graph.definitions[definition].lines));
        let mut users: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for one in moved.iter().flat_map(|&user| graph.uses_by(user)).filter(|one| one.import.is_none()) {
            users.entry(one.target.unwrap_or(one.user)).or_default().push(one.user);
        }
        let mut has_changed = false;
        for definition in moved {
            if self.state.place[definition] < graph.file_count() {
                continue;
            }
            let (mut going, mut pending) = (BTreeSet::from([definition]), vec![definition]);
            while let Some(used) = pending.pop() {
                pending.extend(users.get(&used).into_iter().flatten().filter(|&&user| going.insert(user)));
            }
            has_changed |= self.attempt_return(&Vec::from_iter(going), 0);
        }
        has_changed
    }

    fn join_groups(&mut self) {
        let mut kept: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (place, group) in self.graph.groups(&self.state) {
            let siblings = kept.entry(self.graph.definitions[group[0]].file).or_default();
            let mut joins = |sibling: usize| {
                self.attempt(0, |state| group.iter().for_each(|&definition| state.place[definition] = sibling))
            };
            if !siblings.iter().any(|&sibling| joins(sibling)) {
                siblings.push(place);
            }
        }
    }

    /// The imports from one file to another come back together, since one of them is as bad as all.
    fn restore_imports(&mut self) {
        let graph = self.graph;
        let mut changed: BTreeMap<(usize, usize), BTreeSet<usize>> = BTreeMap::new();
        for one in &graph.uses {
            if let Some(import) = one.import.filter(|&it| self.state.bypassed[it] || self.state.dropped[it]) {
                changed
                    .entry((graph.definitions[one.user].file, graph.imports[import].via))
                    .or_default()
                    .insert(import);
            }
        }
        let mut changed: Vec<_> = changed.into_values().collect();
        let cost = |import: usize| graph.imports[import].drop_cost.filter(|_| self.state.dropped[import]).unwrap_or(0);
        changed.sort_by_cached_key(|imports| Reverse(imports.iter().map(|&import| cost(import)).sum::<u32>()));
        for imports in changed {
            let is_restored = self.attempt(0, |state| {
                for &import in &imports {
                    (state.bypassed[import], state.dropped[import]) = (false, false);
                }
            });
            // A dear drop may not be needed once the barrel is bypassed.
            for import in imports.into_iter().filter(|_| !is_restored) {
                let can_bypass = graph.imports[import].can_bypass;
                if self.state.dropped[import] && graph.imports[import].drop_cost > Some(super::BYPASS_COST) {
                    self.attempt(0, |state| (state.bypassed[import], state.dropped[import]) = (can_bypass, false));
                }
            }
        }
    }
}
