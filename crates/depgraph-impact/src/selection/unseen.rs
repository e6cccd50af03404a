//! What the unseen sources can run, and which of them lead to a change.

use std::collections::VecDeque;

use depgraph_core::Graph;
use depgraph_core::uses::{Node, NodeId, UseGraph, symbols_of};

use rustc_hash::FxHashSet;

use super::roots::Root;
use super::spread::Spread;
use super::ways::{ByNode, Way, WayBack};

/// Unseen code runs either as a program of its own, or inside a process that a test or such a program has started.
pub(super) struct UnseenRuns {
    programs: Flow,
    in_process: Flow,
}

impl UnseenRuns {
    pub(super) fn new(graph: &Graph, uses: &UseGraph, ways: &ByNode<Way>, spread: &Spread, roots: Vec<Root>) -> Self {
        let (programs, others) = roots.into_iter().partition(Root::is_program);
        let is_closed = in_test_cases(graph, uses);
        let programs = Flow::new(uses, ways, &is_closed, programs, vec![false; uses.node_count()]);
        // Within a process, each side may use the objects that the other has made.
        let nodes = (0..uses.node_count()).map(NodeId::new);
        let is_given = nodes.map(|node| programs.reaches(node) || spread.is_tested(node)).collect();
        Self { in_process: Flow::new(uses, ways, &is_closed, others, is_given), programs }
    }

    pub(super) fn reaches(&self, node: NodeId) -> bool {
        self.in_process.reaches(node) || self.programs.reaches(node)
    }

    /// The roots that can run any of `goals`, or lend what lets a test run one.
    pub(super) fn roots_of(&self, uses: &UseGraph, ways: &ByNode<WayBack>, goals: &[NodeId]) -> Reaching<'_> {
        let (in_process, starts) = self.in_process.roots_of(uses, ways, goals, Follow::Callers);
        let mut callers = [in_process, self.programs.roots_of(uses, ways, goals, Follow::Guards).0].concat();
        callers.sort_by_key(|&(distance, _)| distance);
        let callers: Vec<&Root> = callers.into_iter().map(|(_, root)| root).collect();
        let calls: FxHashSet<u32> = callers.iter().map(|root| root.number).collect();
        let all =
            if starts.is_empty() { Vec::new() } else { self.in_process.roots_of(uses, ways, goals, Follow::Guards).0 };
        let lenders = all.into_iter().map(|(_, root)| root).filter(|root| !calls.contains(&root.number)).collect();
        let by_program = starts.iter().any(|&start| self.programs.reaches(start));
        Reaching { callers, lenders, starts, by_program }
    }
}

/// How unseen code leads to a change. Each list of roots has the nearest first.
pub(super) struct Reaching<'a> {
    /// These may run it by themselves, in any test.
    pub callers: Vec<&'a Root>,
    /// These only make an object, or load a file, that other code needs on its way there.
    pub lenders: Vec<&'a Root>,
    /// Where other code takes up what unseen code has made. Only a run that gets to one of them is affected that way.
    pub starts: Vec<NodeId>,
    /// Whether a program gets to one.
    pub by_program: bool,
}

/// What a search back from a guarded arrow goes on to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Follow {
    /// Only its start.
    Callers,
    /// Its guard as well.
    Guards,
}

/// For each node, whether it runs code of a test case that nothing imports. All of that runs for its own test
/// anyway, and is not there for any other.
fn in_test_cases(graph: &Graph, uses: &UseGraph) -> Vec<bool> {
    let mut is_inside = vec![false; uses.node_count()];
    let stands_alone = |&&file: &&_| uses.files().is_test_case(file) && graph.edges_to(file).len() == 0;
    for &file in uses.files().suite().iter().filter(stands_alone) {
        let definitions = symbols_of(graph).in_file(file).map(Node::Running);
        definitions.chain([Node::Loaded(file)]).for_each(|node| is_inside[uses.id(node).index()] = true);
    }
    is_inside
}

/// What some roots can run.
struct Flow {
    /// Sorted by their numbers.
    roots: Vec<Root>,
    is_reached: Vec<bool>,
    /// What happens in the same process without them. It opens guarded arrows, and starts nothing.
    is_given: Vec<bool>,
}

impl Flow {
    fn new(uses: &UseGraph, ways: &ByNode<Way>, is_closed: &[bool], roots: Vec<Root>, is_given: Vec<bool>) -> Self {
        let mut pending: Vec<NodeId> = roots.iter().map(|root| uses.id(Node::Unseen(root.number))).collect();
        let mut flow = Self { roots, is_reached: vec![false; uses.node_count()], is_given };
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut flow.is_reached[node.index()], true) {
                let open = ways.of(node).iter().filter(|way| flow.happens(way.guard));
                pending.extend(open.map(|way| way.to).filter(|&to| !flow.reaches(to) && !is_closed[to.index()]));
            }
        }
        flow
    }

    fn reaches(&self, node: NodeId) -> bool {
        self.is_reached[node.index()]
    }

    fn happens(&self, node: NodeId) -> bool {
        self.reaches(node) || self.is_given[node.index()]
    }

    /// The roots that lead to any of `goals`, each with its distance, and the given nodes from which an arrow on the way
    /// starts that a root opens.
    fn roots_of(
        &self,
        uses: &UseGraph,
        ways: &ByNode<WayBack>,
        goals: &[NodeId],
        follow: Follow,
    ) -> (Vec<(u32, &Root)>, Vec<NodeId>) {
        let (mut roots, mut given, mut is_seen) = (Vec::new(), Vec::new(), vec![false; uses.node_count()]);
        let mut is_new = |node: NodeId| self.reaches(node) && !std::mem::replace(&mut is_seen[node.index()], true);
        let mut queue: VecDeque<_> = goals.iter().filter(|&&goal| is_new(goal)).map(|&goal| (0, goal)).collect();
        while let Some((distance, node)) = queue.pop_front() {
            if let Node::Unseen(number) = uses.node(node)
                && let Ok(position) = self.roots.binary_search_by_key(&number, |root| root.number)
            {
                roots.push((distance, &self.roots[position]));
            }
            for way in ways.of(node).iter().filter(|way| self.happens(way.from) && self.happens(way.guard)) {
                if way.guard != way.from && self.is_given[way.from.index()] && self.reaches(way.guard) {
                    given.push(way.from);
                }
                let next = [way.from].into_iter().chain((follow == Follow::Guards).then_some(way.guard));
                queue.extend(next.filter(|&start| is_new(start)).map(|start| (distance + 1, start)));
            }
        }
        (roots, given)
    }
}
