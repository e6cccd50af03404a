//! Finds what each test can run, for all tests at once: a node holds one bit a test, and bits flow along arrows.

use std::collections::VecDeque;

use super::flow::{Arrow, Node};

/// Keeps the work linear. Beyond 2,048 tests, neighbours share a bit, which can only select more.
const MOST_WORDS: usize = 32;
/// Keeps the table under 256 MB.
const MOST_CELLS: usize = 32 << 20;

/// The positions of arrows, grouped by one of their ends.
pub(super) struct Adjacency {
    starts: Vec<u32>,
    positions: Vec<u32>,
}

impl Adjacency {
    pub(super) fn new(nodes: usize, arrows: &[Arrow], end: impl Fn(&Arrow) -> Node) -> Self {
        let mut starts = vec![0; nodes + 2];
        for arrow in arrows {
            starts[end(arrow) as usize + 2] += 1;
        }
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut positions = vec![0; arrows.len()];
        for (position, arrow) in arrows.iter().enumerate() {
            let next = &mut starts[end(arrow) as usize + 1];
            positions[*next as usize] = position as u32;
            *next += 1;
        }
        Self { starts, positions }
    }

    pub(super) fn of<'a>(&'a self, node: Node, arrows: &'a [Arrow]) -> impl Iterator<Item = &'a Arrow> {
        let range = self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize;
        self.positions[range].iter().map(|&position| &arrows[position as usize])
    }
}

/// Which tests reach each node.
pub(super) struct Spread {
    words: usize,
    tests: usize,
    bits: Vec<u64>,
}

impl Spread {
    pub(super) fn new(nodes: usize, arrows: &[Arrow], roots: &[Node]) -> Self {
        let words = roots.len().div_ceil(64).min(MOST_CELLS / nodes).clamp(1, MOST_WORDS);
        let mut spread = Self { words, tests: roots.len(), bits: vec![0; nodes * words] };
        let mut queued = vec![false; nodes];
        for (test, &root) in roots.iter().enumerate() {
            let (word, bit) = spread.place(root, test);
            spread.bits[word] |= bit;
            queued[root as usize] = true;
        }
        let outgoing = Adjacency::new(nodes, arrows, |arrow| arrow.from);
        let mut queue: VecDeque<Node> = roots.iter().copied().collect();
        while let Some(node) = queue.pop_front() {
            queued[node as usize] = false;
            for arrow in outgoing.of(node, arrows) {
                if spread.push(arrow) && !std::mem::replace(&mut queued[arrow.to as usize], true) {
                    queue.push_back(arrow.to);
                }
            }
        }
        spread
    }

    /// Whether any bit was new.
    fn push(&mut self, arrow: &Arrow) -> bool {
        let [from, guard, to] = [arrow.from, arrow.guard, arrow.to].map(|node| node as usize * self.words);
        let mut gained = 0;
        for word in 0..self.words {
            let passing = self.bits[from + word] & self.bits[guard + word];
            gained |= passing & !self.bits[to + word];
            self.bits[to + word] |= passing;
        }
        gained != 0
    }

    fn place(&self, node: Node, test: usize) -> (usize, u64) {
        let width = 64 * self.words;
        let bit = if self.tests <= width { test } else { (test as u64 * width as u64 / self.tests as u64) as usize };
        (node as usize * self.words + bit / 64, 1 << (bit % 64))
    }

    fn row(&self, node: Node) -> &[u64] {
        &self.bits[node as usize * self.words..][..self.words]
    }

    pub(super) fn reaches(&self, test: usize, node: Node) -> bool {
        let (word, bit) = self.place(node, test);
        self.bits[word] & bit != 0
    }

    /// Whether some test reaches both.
    pub(super) fn share_a_test(&self, one: Node, other: Node) -> bool {
        self.row(one).iter().zip(self.row(other)).any(|(one, other)| one & other != 0)
    }

    /// Whether each test reaches any of `nodes`.
    pub(super) fn tests_reaching(&self, nodes: &[Node]) -> Vec<bool> {
        let mut any = vec![0; self.words];
        for &node in nodes {
            any.iter_mut().zip(self.row(node)).for_each(|(all, word)| *all |= word);
        }
        (0..self.tests).map(|test| self.place(0, test)).map(|(word, bit)| any[word] & bit != 0).collect()
    }
}
