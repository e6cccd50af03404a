//! An order of a large graph that has little weight pointing backwards, by simulated annealing.
//!
//! A move takes one node out and puts it back into one of the gaps between its neighbours, a cheap gap being likelier
//! the colder the search is. Other nodes do not matter to it, so a sweep over all nodes is near-linear. Each round ends
//! with [exchanges](super::exchange), which move whole groups. The number of sweeps shrinks as the graph grows, down to
//! a floor. The random numbers are seeded and the arithmetic is basic, so every machine agrees.

use super::digraph::Digraph;
use super::exchange::Exchange;
use super::line::Line;

/// How many arcs the sweeps may visit in all, unless the floor on sweeps asks for more.
const BUDGET: usize = 600_000;
const SWEEPS: (usize, usize) = (8, 40);
const MAX_ROUNDS: usize = 24;
/// Passes at zero temperature, which end each round in a local optimum.
const SETTLING_PASSES: usize = 3;
const COLDEST: f64 = 0.12;
const MILD: f64 = 0.4;

/// The place of each node in the best order found.
pub(super) fn good_ranks(graph: &Digraph) -> Vec<usize> {
    let arcs = graph.arcs().len().max(1);
    let affordable = BUDGET / arcs;
    let sweeps = affordable.clamp(SWEEPS.0, SWEEPS.1);
    let mean_weight = graph.arcs().iter().map(|arc| f64::from(arc.weight)).sum::<f64>() / arcs as f64;
    let lower_bound = graph.cut_lower_bound();

    let mut best = depth_first_ranks(graph);
    let mut least = graph.backward_weight(&best);
    let mut line = Line::new(graph);
    let mut exchange = Exchange::new(&line);
    let mut annealer = Annealer { odds: Vec::new(), random: 0x9E37_79B9_7F4A_7C15 };
    for round in 0..(affordable / sweeps).clamp(1, MAX_ROUNDS) {
        if least == lower_bound {
            break;
        }
        line.place(&best);
        // Hot rounds look for another valley, and mild ones for the floor of this one. Few sweeps cool only mild ones.
        let heat = if round % 2 == 0 && sweeps == SWEEPS.1 { mean_weight } else { MILD };
        for sweep in (0..sweeps).rev() {
            let left = sweep as f64 / sweeps as f64;
            annealer.sweep(&mut line, COLDEST + heat * left * left);
        }
        for _ in 0..SETTLING_PASSES {
            exchange.pass(&mut line);
            annealer.sweep(&mut line, 0.0);
        }
        let rank = line.ranks();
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

struct Annealer {
    odds: Vec<f64>,
    random: u64,
}

impl Annealer {
    fn sweep(&mut self, line: &mut Line, temperature: f64) {
        for node in 0..line.position.len() {
            self.replace(line, node, 1.0 / temperature.max(f64::EPSILON));
        }
        line.spread();
    }

    fn replace(&mut self, line: &mut Line, node: usize, coldness: f64) {
        let (choice, offset) = (self.uniform(), self.uniform());
        let (neighbours, position, odds) = (&mut line.neighbours[node], &mut line.position, &mut self.odds);
        // They are nearly sorted from the last sweep.
        neighbours.sort_by(|a, b| position[a.node()].total_cmp(&position[b.node()]));

        odds.clear();
        odds.push(0.0);
        let (mut cost, mut least) = (0.0, 0.0f64);
        for neighbour in neighbours.iter() {
            cost += if neighbour.outgoing { f64::from(neighbour.weight) } else { -f64::from(neighbour.weight) };
            least = least.min(cost);
            odds.push(cost);
        }
        let mut total = 0.0;
        for gap in odds.iter_mut() {
            total += decay((*gap - least) * coldness);
            *gap = total;
        }
        let gap = odds.partition_point(|&sum| sum <= choice * total).min(neighbours.len());

        let at = |index: usize| neighbours.get(index).map(|neighbour| position[neighbour.node()]);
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
