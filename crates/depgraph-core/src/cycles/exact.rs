//! The order of a small graph that has the least weight pointing backwards, by dynamic programming over subsets.
//!
//! The best order of a set ends in some node, whose arcs into the rest of the set all point backwards.

use super::digraph::Digraph;

pub(super) const MAX_NODES: usize = 16;
/// More than the arcs that a cut can have, so that their number only breaks ties in weight.
const WEIGHT_SCALE: u64 = 256;

/// The place of each node in the best order.
pub(super) fn best_ranks(graph: &Digraph) -> Vec<usize> {
    let len = graph.len();
    let half = len / 2;
    // Two small tables for each node give the cost of its arcs into any set.
    let tables: Vec<_> = (0..len).map(|node| (costs(graph, node, 0, half), costs(graph, node, half, len))).collect();
    let cost_into = |node: usize, set: usize| tables[node].0[set & ((1 << half) - 1)] + tables[node].1[set >> half];

    let mut best = vec![(0u64, 0usize); 1 << len];
    for set in 1..best.len() {
        let (mut cheapest, mut members) = ((u64::MAX, 0), set);
        while members != 0 {
            let last = members.trailing_zeros() as usize;
            members &= members - 1;
            let cost = best[set ^ (1 << last)].0 + cost_into(last, set);
            if cost <= cheapest.0 {
                cheapest = (cost, last);
            }
        }
        best[set] = cheapest;
    }

    let mut rank = vec![0; len];
    let mut set = best.len() - 1;
    for place in (0..len).rev() {
        let last = best[set].1;
        rank[last] = place;
        set ^= 1 << last;
    }
    rank
}

/// The cost of the arcs from `node` into each subset of `start..end`.
fn costs(graph: &Digraph, node: usize, start: usize, end: usize) -> Vec<u64> {
    let mut table = vec![0; 1 << (end - start)];
    for set in 1..table.len() {
        let weight = u64::from(graph.weight(node, start + set.trailing_zeros() as usize));
        table[set] = table[set & (set - 1)] + weight * WEIGHT_SCALE + u64::from(weight > 0);
    }
    table
}
