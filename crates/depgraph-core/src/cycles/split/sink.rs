//! Ends each use that points upwards, from the lowest file up.

use std::collections::{BTreeMap, BTreeSet};

use super::{Allowance, BYPASS_COST, DefinitionGraph, State, Use};

/// The changes that end one use.
#[derive(Default)]
struct Remedy {
    sunk: BTreeSet<usize>,
    bypassed: Vec<usize>,
    dropped: Vec<usize>,
    cost: u32,
}

struct Sinker<'g> {
    graph: &'g DefinitionGraph,
    state: State,
    /// Of each definition. An even one is that of a new file, just below the file whose use sank it.
    levels: Vec<usize>,
    allowance: Allowance,
}

/// `state` with as few uses as can be left that point from a lower level to a higher one.
pub(super) fn sink_all(graph: &DefinitionGraph, state: &State, levels: Vec<usize>, allowance: Allowance) -> State {
    let mut uses: Vec<_> = graph.uses.iter().collect();
    uses.sort_by_key(|one| levels[one.user]);
    let mut sinker = Sinker { graph, state: state.clone(), levels, allowance };
    for one in uses {
        sinker.end(one);
    }
    let Sinker { mut state, levels, .. } = sinker;
    let (first_new, mut new_places) = (state.place_count(), BTreeMap::new());
    for (definition, level) in levels.into_iter().enumerate().filter(|(_, level)| level % 2 == 0) {
        let next = first_new + new_places.len();
        state.place[definition] = *new_places.entry((graph.definitions[definition].file, level)).or_insert(next);
    }
    state
}

impl Sinker<'_> {
    fn end(&mut self, one: &Use) {
        let ceiling = self.levels[one.user];
        if !self.points_above(one, ceiling) {
            return;
        }
        let floor = ceiling - ceiling % 2;
        let dropping = self.drop_cost(one).map(|cost| Remedy {
            dropped: one.import.into_iter().collect(),
            cost,
            ..Remedy::default()
        });
        let remedies = dropping.into_iter().chain(self.without_dropping(one, ceiling, floor));
        let Some(remedy) = remedies.min_by_key(|remedy| remedy.cost) else { return };
        for definition in remedy.sunk {
            self.levels[definition] = floor;
        }
        for import in remedy.bypassed {
            self.state.bypassed[import] = true;
        }
        for import in remedy.dropped {
            self.state.dropped[import] = true;
        }
    }

    fn points_above(&self, one: &Use, level: usize) -> bool {
        // An import that another use has bypassed, or will, leads straight to its target.
        let end = self.graph.end_of(&self.state, one);
        end.is_some_and(|end| self.levels[end] > level || one.target.is_some_and(|it| self.levels[it] > level))
    }

    fn drop_cost(&self, one: &Use) -> Option<u32> {
        self.graph.imports[one.import?].drop_cost
    }

    /// Bypasses the barrel of `first`, and sinks its target to `floor` with all that this needs.
    fn without_dropping(&self, first: &Use, ceiling: usize, floor: usize) -> Option<Remedy> {
        let (mut remedy, mut pending) = (Remedy::default(), Vec::new());
        self.follow(first, ceiling, &mut remedy, &mut pending)?;
        while let Some(definition) = pending.pop() {
            if remedy.cost > self.allowance.lines_for_a_use {
                return None;
            }
            for one in self.graph.uses_by(definition).iter().filter(|one| self.points_above(one, floor)) {
                let drop_cost = self.drop_cost(one);
                let is_cheapest = drop_cost.is_some_and(|cost| cost <= BYPASS_COST);
                if is_cheapest || self.follow(one, floor, &mut remedy, &mut pending).is_none() {
                    remedy.cost += drop_cost?;
                    remedy.dropped.extend(one.import);
                }
            }
        }
        Some(remedy)
    }

    /// Adds what makes the use lead no higher than `level`, or nothing if that cannot be done.
    fn follow(&self, one: &Use, level: usize, remedy: &mut Remedy, pending: &mut Vec<usize>) -> Option<()> {
        let barrel = one.import.filter(|_| self.graph.end_of(&self.state, one) != one.target);
        let target = one.target.filter(|&target| self.levels[target] > level && !remedy.sunk.contains(&target));
        if barrel.is_some_and(|import| !self.graph.imports[import].can_bypass)
            || target.is_some_and(|target| !self.graph.definitions[target].is_movable)
        {
            return None;
        }
        if let Some(import) = barrel {
            remedy.bypassed.push(import);
            remedy.cost += BYPASS_COST;
        }
        if let Some(target) = target {
            remedy.sunk.insert(target);
            remedy.cost += self.graph.definitions[target].lines + BYPASS_COST;
            pending.push(target);
        }
        Some(())
    }
}
