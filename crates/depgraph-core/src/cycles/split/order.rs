//! Puts the files in the order in which the uses that point upwards are cheapest to end.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Allowance, BYPASS_COST, DefinitionGraph, State, Use};
use crate::cycles::best_ranks;
use crate::cycles::digraph::Digraph;

/// What a new file costs, in lines.
const NEW_FILE_COST: u32 = 40;
/// What moved code needs of other files may lie low enough already, so one in this many of those lines counts.
const ELSEWHERE_SHARE: u32 = 3;
/// More than any arc that can be ended costs.
const WEIGHT_OF_A_FIXED_ARC: u32 = 20_000;

/// Two places, of which the first depends on the second.
type Pair = (usize, usize);

/// What it takes for one place to stop depending on another.
#[derive(Default)]
struct Demand {
    /// The cost of the imports that are bypassed or dropped.
    cost: u32,
    is_fixed: bool,
    users: BTreeSet<usize>,
    /// The definitions that must leave.
    roots: BTreeSet<usize>,
}

/// For each definition an odd number, the same within a file, and higher than those of the files that it may use.
pub(super) fn levels(graph: &DefinitionGraph, state: &State, allowance: Allowance) -> Vec<usize> {
    let costs = Estimator { graph, state, allowance }.costs();
    let count = state.place_count();

    // Places that hold each other by what cannot change stay together.
    let fixed = costs.iter().filter(|(_, cost)| cost.is_none()).map(|(&(from, to), _)| (from, to, 1));
    let mut knot_of = vec![0; count];
    let mut knots = 0;
    for members in Digraph::new(count, fixed).components() {
        for place in members {
            knot_of[place] = knots;
        }
        knots += 1;
    }
    let mut weights: BTreeMap<Pair, u32> = BTreeMap::new();
    for (&(from, to), cost) in costs.iter().filter(|&(&(from, to), _)| knot_of[from] != knot_of[to]) {
        let weight = weights.entry((knot_of[from], knot_of[to])).or_default();
        let more = cost.map_or(WEIGHT_OF_A_FIXED_ARC, |cost| cost.max(1));
        *weight = (*weight + more).min(WEIGHT_OF_A_FIXED_ARC);
    }
    let between_knots = Digraph::new(knots, weights.into_iter().map(|((from, to), weight)| (from, to, weight)));

    let mut height = vec![0; knots];
    let mut below = 0;
    for mut members in between_knots.components() {
        members.sort_unstable();
        let ranks = if members.len() > 1 { best_ranks(&between_knots.among(&members)) } else { vec![0] };
        below += members.len();
        for (knot, rank) in members.into_iter().zip(ranks) {
            height[knot] = below - rank;
        }
    }
    state.place.iter().map(|&place| 2 * height[knot_of[place]] + 1).collect()
}

struct Estimator<'g> {
    graph: &'g DefinitionGraph,
    state: &'g State,
    allowance: Allowance,
}

impl Estimator<'_> {
    /// What it would cost to end each dependency between two places. `None` if that cannot be done.
    fn costs(&self) -> BTreeMap<Pair, Option<u32>> {
        let demands = self.demands();
        let closures: Vec<_> = demands.values().map(|demand| self.closure(&demand.roots, false)).collect();
        // Code that several files need moves only once.
        let (mut sharers, mut askers) = (FxHashMap::<usize, u32>::default(), FxHashMap::<usize, u32>::default());
        for (&(_, to), closure) in demands.keys().zip(&closures).filter(|(_, closure)| !closure.is_empty()) {
            *askers.entry(to).or_default() += 1;
            for &definition in closure {
                *sharers.entry(definition).or_default() += 1;
            }
        }
        let mut costs = BTreeMap::new();
        for ((&pair, demand), closure) in demands.iter().zip(&closures) {
            let cost = if demand.is_fixed || !self.can_move(closure) {
                None
            } else if closure.is_empty() {
                Some(demand.cost)
            } else {
                let share = |&one: &usize| self.graph.definitions[one].lines.div_ceil(sharers[&one]);
                let own = closure.iter().map(share).sum::<u32>() + NEW_FILE_COST / askers[&pair.1];
                self.cost_elsewhere(demand, closure).map(|elsewhere| demand.cost + own + elsewhere)
            };
            costs.insert(pair, cost);
        }
        costs
    }

    fn demands(&self) -> BTreeMap<Pair, Demand> {
        let (graph, state) = (self.graph, self.state);
        let mut by_import: BTreeMap<_, Vec<&Use>> = BTreeMap::new();
        for one in graph.uses.iter().filter(|one| graph.end_of(state, one).is_some()) {
            by_import.entry((one.import, state.place[one.user])).or_default().push(one);
        }
        let mut demands: BTreeMap<Pair, Demand> = BTreeMap::new();
        for ((id, from), uses) in by_import {
            let import = id.map(|id| graph.imports[id]);
            let drop_cost = import.and_then(|import| import.drop_cost);
            let mut direct: BTreeMap<usize, Vec<&Use>> = BTreeMap::new();
            let mut barrel = None;
            for one in uses {
                let is_through_barrel = graph.end_of(state, one) != one.target;
                barrel = barrel.or(import.filter(|_| is_through_barrel));
                let can_reach = !is_through_barrel || import.is_some_and(|import| import.can_bypass);
                if let Some(target) = one.target.filter(|_| can_reach) {
                    direct.entry(state.place[target]).or_default().push(one);
                }
            }
            if let Some(barrel) = barrel.filter(|barrel| barrel.via != from) {
                let demand = demands.entry((from, barrel.via)).or_default();
                match barrel.can_bypass.then_some(BYPASS_COST).into_iter().chain(drop_cost).min() {
                    Some(cost) => demand.cost += cost,
                    None => demand.is_fixed = true,
                }
            }
            for (to, uses) in direct.into_iter().filter(|&(to, _)| to != from) {
                let demand = demands.entry((from, to)).or_default();
                let roots = uses.iter().filter_map(|one| one.target).collect();
                if let Some(cost) = drop_cost.filter(|&cost| self.is_dearer_to_move(&roots, cost)) {
                    demand.cost += cost;
                } else {
                    demand.roots.extend(roots);
                    demand.users.extend(uses.iter().map(|one| one.user));
                }
            }
        }
        for (definition, &place) in graph.definitions.iter().zip(&state.place) {
            if place != definition.file {
                demands.entry((definition.file, place)).or_default().is_fixed = true;
            }
        }
        demands
    }

    fn is_dearer_to_move(&self, roots: &BTreeSet<usize>, cost: u32) -> bool {
        if cost <= NEW_FILE_COST {
            return true;
        }
        let closure = self.closure(roots, true);
        !self.can_move(&closure) || self.graph.lines_of(&closure) + NEW_FILE_COST >= cost
    }

    fn can_move(&self, definitions: &[usize]) -> bool {
        definitions.iter().all(|&one| self.graph.definitions[one].is_movable)
            && self.graph.lines_of(definitions) <= self.allowance.lines_for_a_use
    }

    /// What the code that moves for `demand` may drag along from other files. `None` if that is its own user.
    fn cost_elsewhere(&self, demand: &Demand, closure: &[usize]) -> Option<u32> {
        let all = self.closure(&demand.roots, true);
        let is_movable = |one: &usize| self.graph.definitions[*one].is_movable;
        if all.iter().any(|one| demand.users.contains(one)) {
            return None;
        }
        let most = self.allowance.lines_for_a_use;
        let lines = if all.iter().all(is_movable) { self.graph.lines_of(&all) } else { most };
        let more_lines = lines.min(most).saturating_sub(self.graph.lines_of(closure));
        Some(if more_lines == 0 { 0 } else { (more_lines + NEW_FILE_COST) / ELSEWHERE_SHARE })
    }

    /// `roots` and what they need in their own places, or with `everywhere` in any. It ends at what cannot move.
    fn closure(&self, roots: &BTreeSet<usize>, everywhere: bool) -> Vec<usize> {
        let (graph, place) = (self.graph, &self.state.place);
        let mut seen: FxHashSet<usize> = roots.iter().copied().collect();
        let mut found: Vec<usize> = roots.iter().copied().collect();
        let (mut done, mut lines) = (0, 0);
        while let Some(&user) = found.get(done).filter(|_| lines <= self.allowance.lines_for_a_use) {
            done += 1;
            lines += graph.definitions[user].lines;
            for one in graph.uses_by(user).iter().filter(|_| graph.definitions[user].is_movable) {
                let can_drop = one.import.is_some_and(|import| graph.imports[import].drop_cost.is_some());
                let target = one.target.filter(|&target| !can_drop && (everywhere || place[target] == place[user]));
                found.extend(target.filter(|&target| seen.insert(target)));
            }
        }
        found
    }
}
