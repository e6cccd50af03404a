//! Finds what each test can run, for all tests at once: a node holds one bit a test, and bits flow along arrows.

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

/// The nodes that `roots` lead to, in reverse postorder.
fn upstream_first(outgoing: &Adjacency, nodes: usize, arrows: &[Arrow], roots: &[Node]) -> Vec<Node> {
    let mut seen = vec![false; nodes];
    let mut order = Vec::new();
    let mut path = Vec::new();
    for &root in roots {
        path.push((root, outgoing.of(root, arrows)));
        while let Some((node, rest)) = path.last_mut() {
            if let Some(arrow) = rest.find(|arrow| !seen[arrow.to as usize]) {
                seen[arrow.to as usize] = true;
                path.push((arrow.to, outgoing.of(arrow.to, arrows)));
            } else {
                order.push(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    order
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
        for (test, &root) in roots.iter().enumerate() {
            let (word, bit) = spread.place(root, test);
            spread.bits[word] |= bit;
        }
        let outgoing = Adjacency::new(nodes, arrows, |arrow| arrow.from);
        let order = upstream_first(&outgoing, nodes, arrows, roots);
        let mut rank = vec![0; nodes];
        for (position, &node) in order.iter().enumerate() {
            rank[node as usize] = position;
        }
        // Sweeping in that order lets the bits of many tests travel together. Only a cycle needs another sweep.
        let mut pending = vec![0_u64; order.len().div_ceil(64)];
        let mark =
            |pending: &mut [u64], node: Node| pending[rank[node as usize] / 64] |= 1 << (rank[node as usize] % 64);
        for &root in roots {
            mark(&mut pending, root);
        }
        while pending.iter().any(|&word| word != 0) {
            for word in 0..pending.len() {
                while pending[word] != 0 {
                    let node = order[64 * word + pending[word].trailing_zeros() as usize];
                    pending[word] &= pending[word] - 1;
                    for arrow in outgoing.of(node, arrows).filter(|arrow| spread.push(arrow)) {
                        mark(&mut pending, arrow.to);
                    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn arrow(from: Node, to: Node, guard: Node) -> Arrow {
        Arrow { from, to, guard, line: 0, mirror: false }
    }

    #[test]
    fn a_guarded_arrow_passes_only_the_tests_that_reach_both_ends() {
        // Tests 0 and 1 reach 3, tests 1 and 2 reach 4, and 5 needs both. It leads back to 3.
        let arrows = [(0, 3, 0), (1, 3, 1), (1, 4, 1), (2, 4, 2), (3, 5, 4), (4, 5, 3), (5, 3, 5)];
        let spread = Spread::new(6, &arrows.map(|(from, to, guard)| arrow(from, to, guard)), &[0, 1, 2]);
        assert_eq!(spread.tests_reaching(&[5]), [false, true, false]);
        assert_eq!(spread.tests_reaching(&[3]), [true, true, false]);
    }

    #[test]
    fn tests_that_share_a_bit_are_never_lost_on_a_long_ring() {
        const TESTS: u32 = 5_000;
        const RING: u32 = 20_000;
        let ring = (0..RING).map(|step| arrow(TESTS + step, TESTS + (step + 1) % RING, TESTS + step));
        let entries = (0..TESTS / 2).map(|test| arrow(test, TESTS + 7 * test, test));
        let arrows: Vec<_> = ring.chain(entries).collect();
        let spread = Spread::new((TESTS + RING) as usize, &arrows, &Vec::from_iter(0..TESTS));
        let reaching = spread.tests_reaching(&[TESTS]);
        assert!(reaching[..2_500].iter().all(|&reaches| reaches));
        assert!(!reaching[2_503..].contains(&true));
    }
}
