//! Finds what each test can run, for all tests at once: a node holds one bit a test, and bits flow along arrows.

use depgraph_core::uses::NodeId;
use rayon::prelude::*;

use super::ways::{ByNode, Way};

const WORDS: usize = 8;
const BLOCK: usize = 64 * WORDS;
/// Keeps the work linear. Beyond 2,048 tests, neighbours share a bit, which can only select more.
const MOST_BLOCKS: usize = 4;
/// Keeps the table under 256 MB, or to one block.
const MOST_ROWS: usize = 4 << 20;

/// The nodes that `roots` lead to, in reverse postorder.
fn upstream_first(roots: &[NodeId], ways: &ByNode<Way>) -> Vec<NodeId> {
    let mut seen = vec![false; ways.node_count()];
    let mut order = Vec::new();
    let mut path = Vec::new();
    for &root in roots {
        path.push((root, ways.of(root).iter()));
        while let Some((node, rest)) = path.last_mut() {
            if let Some(way) = rest.find(|way| !seen[way.to.index()]) {
                seen[way.to.index()] = true;
                path.push((way.to, ways.of(way.to).iter()));
            } else {
                order.push(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The tests of one block that reach a node. It fills a cache line.
type Row = [u64; WORDS];

/// Which tests reach each node. Tests do not affect each other, so blocks of them spread in parallel.
pub(super) struct Spread {
    tests: usize,
    /// How many bits the tests have between them.
    width: usize,
    /// Each node's row in every block. Those that no test leads to share the last, which stays empty.
    rank: Vec<u32>,
    blocks: Vec<Vec<Row>>,
    /// For each node.
    is_tested: Vec<bool>,
}

/// The arrows that leave each row, as the rows of their guard and their end.
struct Sweep {
    starts: Vec<usize>,
    arrows: Vec<(u32, u32)>,
}

impl Sweep {
    fn new(order: &[NodeId], rank: &[u32], ways: &ByNode<Way>) -> Self {
        let mut sweep = Self { starts: vec![0], arrows: Vec::new() };
        // The last row that had an arrow with no guard to each. A function mostly uses a thing more than once.
        let mut last_user = vec![u32::MAX; order.len() + 1];
        for (&node, row) in order.iter().zip(0..) {
            let arrows = ways.of(node).iter().map(|way| (rank[way.guard.index()], rank[way.to.index()]));
            let is_new =
                |&(guard, to): &(u32, u32)| guard != row || std::mem::replace(&mut last_user[to as usize], row) != row;
            sweep.arrows.extend(arrows.filter(is_new));
            sweep.starts.push(sweep.arrows.len());
        }
        sweep
    }

    /// Sweeping from upstream lets the bits of many tests travel together. Only a cycle needs another sweep.
    fn run(&self, rows: &mut [Row], roots: impl Iterator<Item = usize>) {
        let mut pending = vec![0_u64; rows.len().div_ceil(64)];
        for root in roots {
            pending[root / 64] |= 1 << (root % 64);
        }
        while pending.iter().any(|&word| word != 0) {
            for word in 0..pending.len() {
                while pending[word] != 0 {
                    let from = 64 * word + pending[word].trailing_zeros() as usize;
                    pending[word] &= pending[word] - 1;
                    let source = rows[from];
                    for &(guard, to) in &self.arrows[self.starts[from]..self.starts[from + 1]] {
                        let (guard, to) = (rows[guard as usize], to as usize);
                        let mut gained = 0;
                        for ((target, source), guard) in rows[to].iter_mut().zip(source).zip(guard) {
                            gained |= source & guard & !*target;
                            *target |= source & guard;
                        }
                        pending[to / 64] |= u64::from(gained != 0) << (to % 64);
                    }
                }
            }
        }
    }
}

impl Spread {
    pub(super) fn new(roots: &[NodeId], ways: &ByNode<Way>) -> Self {
        let order = upstream_first(roots, ways);
        let mut rank = vec![order.len() as u32; ways.node_count()];
        for (position, &node) in order.iter().enumerate() {
            rank[node.index()] = position as u32;
        }
        let sweep = Sweep::new(&order, &rank, ways);
        let blocks = roots.len().div_ceil(BLOCK).min(MOST_ROWS / (order.len() + 1)).clamp(1, MOST_BLOCKS);
        let mut spread =
            Self { tests: roots.len(), width: blocks * BLOCK, rank, blocks: Vec::new(), is_tested: Vec::new() };
        let block = |block: usize| {
            let mut rows = vec![[0; WORDS]; order.len() + 1];
            let own = (0..roots.len())
                .map(|test| (spread.row(roots[test]), spread.place(test)))
                .filter(|(_, place)| place.0 == block);
            for (row, (_, word, bit)) in own.clone() {
                rows[row][word] |= bit;
            }
            sweep.run(&mut rows, own.map(|(row, _)| row));
            rows
        };
        spread.blocks = (0..blocks).into_par_iter().map(block).collect();
        let has_test = |row: usize| spread.blocks.iter().any(|rows| rows[row] != [0; WORDS]);
        let tested_rows: Vec<bool> = (0..=order.len()).map(has_test).collect();
        spread.is_tested = spread.rank.iter().map(|&row| tested_rows[row as usize]).collect();
        spread
    }

    fn row(&self, node: NodeId) -> usize {
        self.rank[node.index()] as usize
    }

    /// The block, the word and the bit of a test.
    fn place(&self, test: usize) -> (usize, usize, u64) {
        let bit = (test as u64 * self.width as u64 / self.tests as u64) as usize;
        (bit / BLOCK, bit % BLOCK / 64, 1 << (bit % 64))
    }

    pub(super) fn reaches(&self, test: usize, node: NodeId) -> bool {
        let (block, word, bit) = self.place(test);
        self.blocks[block][self.row(node)][word] & bit != 0
    }

    /// Whether some test reaches it.
    pub(super) fn is_tested(&self, node: NodeId) -> bool {
        self.is_tested[node.index()]
    }

    /// Whether some test reaches both.
    pub(super) fn share_a_test(&self, one: NodeId, other: NodeId) -> bool {
        if one == other || !self.is_tested(one) {
            return self.is_tested(one);
        }
        let mut words = self.blocks.iter().flat_map(|rows| rows[self.row(one)].into_iter().zip(rows[self.row(other)]));
        words.any(|(one, other)| one & other != 0)
    }

    /// Whether each test reaches any of `nodes`.
    pub(super) fn tests_reaching(&self, nodes: &[NodeId]) -> Vec<bool> {
        let mut any = vec![[0; WORDS]; self.blocks.len()];
        for (all, rows) in any.iter_mut().zip(&self.blocks) {
            for &node in nodes {
                all.iter_mut().zip(rows[self.row(node)]).for_each(|(all, word)| *all |= word);
            }
        }
        (0..self.tests).map(|test| self.place(test)).map(|(block, word, bit)| any[block][word] & bit != 0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each arrow is its start, its end and its guard. The first nodes are the tests.
    fn spread(nodes: usize, tests: usize, arrows: &[(usize, usize, usize)]) -> Spread {
        let way = |&(from, to, guard): &_| (NodeId::new(from), Way { guard: NodeId::new(guard), to: NodeId::new(to) });
        let roots: Vec<_> = (0..tests).map(NodeId::new).collect();
        Spread::new(&roots, &ByNode::from_items(nodes, &arrows.iter().map(way)))
    }

    #[test]
    fn a_guarded_arrow_passes_only_the_tests_that_reach_both_ends() {
        // Tests 0 and 1 reach 3, tests 1 and 2 reach 4, and 5 needs both. It leads back to 3.
        let spread = spread(6, 3, &[(0, 3, 0), (1, 3, 1), (1, 4, 1), (2, 4, 2), (3, 5, 4), (4, 5, 3), (5, 3, 5)]);
        assert_eq!(spread.tests_reaching(&[NodeId::new(5)]), [false, true, false]);
        assert_eq!(spread.tests_reaching(&[NodeId::new(3)]), [true, true, false]);
    }

    #[test]
    fn tests_that_share_a_bit_are_never_lost_on_a_long_ring() {
        const TESTS: usize = 5_000;
        const RING: usize = 20_000;
        let ring = (0..RING).map(|step| (TESTS + step, TESTS + (step + 1) % RING, TESTS + step));
        let entries = (0..TESTS / 2).map(|test| (test, TESTS + 7 * test, test));
        let arrows: Vec<_> = ring.chain(entries).collect();
        let reaching = spread(TESTS + RING, TESTS, &arrows).tests_reaching(&[NodeId::new(TESTS)]);
        assert!(reaching[..2_500].iter().all(|&reaches| reaches));
        assert!(!reaching[2_503..].contains(&true));
    }
}
