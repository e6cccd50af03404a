//! A shortest cycle, by a breadth-first search from each node that gives up at the best length so far.
//!
//! That is quadratic at worst, so the searches share a budget. Only a huge tangle with no short cycle uses it up,
//! and then gets the shortest found until then.

use super::digraph::Digraph;

/// How many arcs the searches may follow, besides a few passes over the graph.
const BUDGET: usize = 2_000_000;

/// `tangles` are those of `graph`, and there is at least one.
pub(super) fn cycle(graph: &Digraph, tangles: &[Vec<usize>]) -> Vec<usize> {
    // Among mutual pairs, the most lopsided shows best what is wrong.
    let mutual = graph.arcs().iter().map(|arc| (arc, graph.weight(arc.to, arc.from))).filter(|&(_, back)| back > 0);
    if let Some((arc, _)) = mutual.min_by_key(|&(arc, back)| (back, std::cmp::Reverse(arc.weight))) {
        return vec![arc.from, arc.to];
    }

    let mut best = Vec::new();
    let mut budget = BUDGET.min(graph.len() * graph.arcs().len()) + 4 * graph.arcs().len();
    // For each node: the start of the last search that reached it, its parent there, and its depth.
    let mut visit = vec![(usize::MAX, 0, 0); graph.len()];
    let mut queue = Vec::new();
    for &start in tangles.iter().flatten() {
        if best.len() == 3 || (budget == 0 && !best.is_empty()) {
            break;
        }
        visit[start] = (start, start, 1);
        queue.clear();
        queue.push(start);
        let mut next = 0;
        while let Some(&node) = queue.get(next).filter(|&&node| best.is_empty() || visit[node].2 < best.len()) {
            next += 1;
            budget = budget.saturating_sub(graph.arcs_from(node).len());
            if graph.weight(node, start) > 0 {
                best = std::iter::successors(Some(node), |&node| (node != start).then(|| visit[node].1)).collect();
                best.reverse();
                break;
            }
            for arc in graph.arcs_from(node) {
                if visit[arc.to].0 != start {
                    visit[arc.to] = (start, node, visit[node].2 + 1);
                    queue.push(arc.to);
                }
            }
        }
    }
    best
}
