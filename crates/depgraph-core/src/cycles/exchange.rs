//! Exchanges a backward arc for a set of forward arcs that weighs no more, or for none.
//!
//! The forward paths from the arc's head to its tail close its cycles, and a maximum flow finds the lightest set of
//! arcs that breaks them all. Everything on the head's side of that set then moves behind the tail. Moves of single
//! nodes would need a long run of luck to do the same. Searches are cut short so that a pass stays near-linear.

use super::line::{Line, Neighbour};

/// How many arcs a pass may follow: a fixed allowance, and some for each arc of the graph.
const BUDGET: (usize, usize) = (200_000, 16);

pub(super) struct Exchange {
    flow: Vec<u32>,
    /// The arcs that may have flow.
    used: Vec<usize>,
    /// The last search's nodes, and for each the node and the arc that led to it.
    reached: Vec<usize>,
    came_by: Vec<Option<(usize, Neighbour)>>,
    budget: usize,
}

impl Exchange {
    pub(super) fn new(line: &Line) -> Self {
        let came_by = vec![None; line.position.len()];
        Self { flow: vec![0; line.arcs], used: Vec::new(), reached: Vec::new(), came_by, budget: 0 }
    }

    pub(super) fn pass(&mut self, line: &mut Line) {
        let mut backward = Vec::new();
        for (tail, neighbours) in line.neighbours.iter().enumerate() {
            let is_backward = |head: &&Neighbour| head.outgoing && line.position[head.node()] < line.position[tail];
            backward.extend(neighbours.iter().filter(is_backward).map(|&head| (tail, head)));
        }
        let mut left = BUDGET.0 + BUDGET.1 * line.arcs;
        for (done, &(tail, head)) in backward.iter().enumerate() {
            // Most searches end early, so each may take several even shares.
            let share = left.min(4 * left / (backward.len() - done));
            self.budget = share;
            if line.position[head.node()] < line.position[tail] && self.separate(line, head.node(), tail, head.weight) {
                self.move_behind(line, tail);
            }
            left -= share - self.budget;
            for arc in self.used.drain(..) {
                self.flow[arc] = 0;
            }
        }
        line.spread();
    }

    /// Whether forward arcs of at most `limit` in weight separate `head` from `tail`. If so, `reached` is head's side.
    fn separate(&mut self, line: &Line, head: usize, tail: usize, limit: u32) -> bool {
        let mut total = 0;
        while self.search(line, head, tail) {
            let path = || std::iter::successors(self.came_by[tail], |&(node, _)| self.came_by[node]);
            let amount = path().map(|(_, step)| self.spare(step)).min().unwrap_or(0);
            total += amount;
            if total > limit {
                return false;
            }
            let mut node = tail;
            while let Some((previous, step)) = self.came_by[node] {
                let flow = &mut self.flow[step.arc()];
                *flow = if step.outgoing { *flow + amount } else { *flow - amount };
                self.used.push(step.arc());
                node = previous;
            }
        }
        self.budget > 0
    }

    fn spare(&self, step: Neighbour) -> u32 {
        if step.outgoing { step.weight - self.flow[step.arc()] } else { self.flow[step.arc()] }
    }

    /// Whether more can flow from `head` to `tail`, by breadth-first search.
    fn search(&mut self, line: &Line, head: usize, tail: usize) -> bool {
        for node in self.reached.drain(..) {
            self.came_by[node] = None;
        }
        self.reached.push(head);
        let mut next = 0;
        while let Some(&node) = self.reached.get(next) {
            next += 1;
            self.budget = self.budget.saturating_sub(line.neighbours[node].len());
            if self.budget == 0 {
                return false;
            }
            for &step in &line.neighbours[node] {
                let (other, at) = (step.node(), line.position[step.node()]);
                let is_usable = !step.outgoing || (line.position[node] < at && at <= line.position[tail]);
                if is_usable && other != head && self.came_by[other].is_none() && self.spare(step) > 0 {
                    self.came_by[other] = Some((node, step));
                    self.reached.push(other);
                    if other == tail {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Moves the reached nodes, in their order, behind `tail` and before whatever they lead to beyond it.
    fn move_behind(&mut self, line: &mut Line, tail: usize) {
        let low = line.position[tail];
        let neighbours = self.reached.iter().flat_map(|&node| &line.neighbours[node]);
        let beyond = neighbours.map(|neighbour| line.position[neighbour.node()]).filter(|&at| at > low);
        let step = (beyond.fold(low + 1.0, f64::min) - low) / (self.reached.len() + 1) as f64;
        // A gap that has been split too often has no room left.
        if low + step / 2.0 > low {
            self.reached.sort_by(|&a, &b| line.position[a].total_cmp(&line.position[b]));
            for (place, &node) in (1..).zip(&self.reached) {
                line.position[node] = low + step * f64::from(place);
            }
        }
    }
}
