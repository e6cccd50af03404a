//! An order of a large graph that has little weight pointing backwards, by simulated annealing.
//!
//! Each node has a position on the number line. A move takes one node out and puts it back into one of the gaps
//! between its neighbours, a cheap gap being likelier the colder the search is. Other nodes do not matter to it, so a
//! move costs a sort of the neighbours, and a sweep over all nodes is near-linear. The number of sweeps shrinks as the
//! graph grows, down to a floor. The random numbers are seeded and the arithmetic is basic, so every machine agrees.

use super::digraph::Digraph;

/// How many arcs the search may visit in all, unless the floor on sweeps asks for more.
const BUDGET: usize = 1_500_000;
const SWEEPS: (usize, usize) = (8, 120);
const MAX_ROUNDS: usize = 12;
/// Sweeps at zero temperature, which end each round in a local optimum.
const SETTLING_SWEEPS: usize = 4;
const COLDEST: f64 = 0.12;

/// The place of each node in the best order found.
pub(super) fn good_ranks(graph: &Digraph) -> Vec<usize> {
    let arcs = graph.arcs().len().max(1);
    let affordable = BUDGET / arcs;
    let sweeps = affordable.clamp(SWEEPS.0, SWEEPS.1);
    let mean_weight = graph.arcs().iter().map(|arc| f64::from(arc.weight)).sum::<f64>() / arcs as f64;
    let lower_bound = graph.cut_lower_bound();

    let mut best = depth_first_ranks(graph);
    let mut least = graph.backward_weight(&best);
    let mut search = Search::new(graph);
    for round in 0..(affordable / sweeps).clamp(1, MAX_ROUNDS) {
        if least == lower_bound {
            break;
        }
        search.place(&best);
        // Hot rounds look for another valley, and mild ones for the floor of this one. Few sweeps cool only mild ones.
        let heat = if round % 2 == 0 && sweeps == SWEEPS.1 { mean_weight } else { 0.4 };
        for sweep in (0..sweeps).rev() {
            let left = sweep as f64 / sweeps as f64;
            search.sweep(COLDEST + heat * left * left);
        }
        for _ in 0..SETTLING_SWEEPS {
            search.sweep(0.0);
        }
        let rank = search.ranks();
        let weight = graph.backward_weight(&rank);
        if weight <= least {
            (best, least) = (rank, weight);
        }
    }
    best
}

/// Reverse postorder, in which only the arcs that close a cycle point backwards. It gets long chains right, which
/// single moves cannot. The walk starts behind a lightest arc, so a plain ring is cut there.
fn depth_first_ranks(graph: &Digraph) -> Vec<usize> {
    let start = graph.arcs().iter().min_by_key(|arc| arc.weight).map_or(0, |arc| arc.to);
    let mut rank = vec![0; graph.len()];
    let mut is_seen = vec![false; graph.len()];
    let mut unplaced = graph.len();
    let mut stack = vec![(start, graph.arcs_from(start).iter())];
    is_seen[start] = true;
    while let Some((node, arcs)) = stack.last_mut() {
        if let Some(arc) = arcs.find(|arc| !is_seen[arc.to]) {
            is_seen[arc.to] = true;
            stack.push((arc.to, graph.arcs_from(arc.to).iter()));
        } else {
            unplaced -= 1;
            rank[*node] = unplaced;
            stack.pop();
        }
    }
    rank
}

struct Search {
    /// For each node, its neighbours and what it costs to move from before each to behind it.
    neighbours: Vec<Vec<(u32, f64)>>,
    position: Vec<f64>,
    odds: Vec<f64>,
    random: u64,
}

impl Search {
    fn new(graph: &Digraph) -> Self {
        let mut neighbours = vec![Vec::new(); graph.len()];
        for arc in graph.arcs() {
            // Of a mutual pair, only the difference depends on the order.
            let surplus = arc.weight.saturating_sub(graph.weight(arc.to, arc.from));
            if surplus > 0 {
                neighbours[arc.from].push((arc.to as u32, f64::from(surplus)));
                neighbours[arc.to].push((arc.from as u32, -f64::from(surplus)));
            }
        }
        Self { neighbours, position: Vec::new(), odds: Vec::new(), random: 0x9E37_79B9_7F4A_7C15 }
    }

    fn place(&mut self, rank: &[usize]) {
        self.position = rank.iter().map(|&rank| rank as f64).collect();
    }

    fn ranks(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.position.len()).collect();
        order.sort_by(|&a, &b| self.position[a].total_cmp(&self.position[b]));
        let mut rank = vec![0; order.len()];
        for (place, node) in order.into_iter().enumerate() {
            rank[node] = place;
        }
        rank
    }

    fn sweep(&mut self, temperature: f64) {
        for node in 0..self.position.len() {
            self.replace(node, temperature);
        }
        // Spreading the nodes out again keeps the gaps from shrinking to nothing.
        self.place(&self.ranks());
    }

    fn replace(&mut self, node: usize, temperature: f64) {
        let (choice, offset) = (self.uniform(), self.uniform());
        let Self { neighbours, position, odds, .. } = self;
        let neighbours = &mut neighbours[node];
        // They are nearly sorted from the last sweep.
        neighbours.sort_by(|a, b| position[a.0 as usize].total_cmp(&position[b.0 as usize]));

        odds.clear();
        odds.push(0.0);
        let (mut cost, mut least) = (0.0, 0.0f64);
        for &(_, change) in neighbours.iter() {
            cost += change;
            least = least.min(cost);
            odds.push(cost);
        }
        let coldness = 1.0 / temperature.max(f64::EPSILON);
        let mut total = 0.0;
        for gap in odds.iter_mut() {
            total += decay((*gap - least) * coldness);
            *gap = total;
        }
        let gap = odds.partition_point(|&sum| sum <= choice * total).min(neighbours.len());

        let at = |index: usize| neighbours.get(index).map(|&(other, _)| position[other as usize]);
        let end = position.len() as f64;
        let (low, high) = (gap.checked_sub(1).and_then(at).unwrap_or(-1.0), at(gap).unwrap_or(end));
        position[node] = low + (high - low) * (0.05 + 0.9 * offset);
    }

    /// In `0..1`, by xorshift.
    fn uniform(&mut self) -> f64 {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 7;
        self.random ^= self.random << 17;
        (self.random >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// About `exp(-x)`, whose last digits differ from one platform to the next.
fn decay(x: f64) -> f64 {
    (0..4).fold((1.0 - x / 16.0).max(0.0), |power, _| power * power)
}
