//! How the architecture differs between two revisions.
//!
//! Each node is paired with its counterpart: the node of the same name, or else the one that its files moved to.
//! One function then lists what one side has and the other lacks, and runs once in each direction.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::{
    Architecture, Coupling, EdgeKind, External, FileId, Level, Link, Node, NodeId, Origin, Projection, Tangle,
};

const LEVELS: [Level; 3] = [Level::File, Level::Module, Level::Domain];

/// What appeared and what went between two revisions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference<'a> {
    /// What only the later revision has.
    pub added: Changes<'a>,
    /// What only the earlier revision has.
    pub removed: Changes<'a>,
    /// The domains whose grade changed.
    pub grades: Vec<GradeChange<'a>>,
}

/// What one revision has and the other lacks. Its ids belong to `architecture`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Changes<'a> {
    /// The revision.
    pub architecture: &'a Architecture<'a>,
    /// Whole domains.
    pub domains: Vec<&'a str>,
    /// Tangles, or parts of them, from the domain level down.
    pub tangles: Vec<TangleChange<'a>>,
    /// The first import of each third-party package.
    pub packages: Vec<&'a External>,
    links: [Vec<&'a Link>; 3],
}

/// A tangle that the other revision has only in part, not at load time, or not at all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TangleChange<'a> {
    /// The tangle.
    pub tangle: &'a Tangle,
    /// The members that are not in it in the other revision. All of them, if it does not exist there.
    pub members: Vec<NodeId>,
    /// The members that are in a load-time cycle here, and not in that cycle in the other revision.
    pub load_members: Vec<NodeId>,
    /// The links within it that the other revision lacks, or has only after load time, and so the cause.
    pub links: Vec<&'a Link>,
}

/// A domain with another grade than before.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GradeChange<'a> {
    /// Its name now.
    pub domain: &'a str,
    /// Its coupling in the earlier revision.
    pub before: Coupling,
    /// Its coupling now.
    pub after: Coupling,
}

impl<'a> Difference<'a> {
    /// Compares two revisions. `moves` has the old and the new path of each moved file, which alone is no change.
    pub fn new(before: &'a Architecture<'a>, after: &'a Architecture<'a>, moves: &[(&str, &str)]) -> Self {
        let forward = moves.iter().copied().collect();
        let backward = moves.iter().map(|&(old, new)| (new, old)).collect();
        let (old, new) = (before.projection(Level::Domain), after.projection(Level::Domain));
        let earlier = counterparts(new, old, &backward);
        let grade_change = |id: NodeId| {
            let (before, after) = (old.coupling(earlier[id.index()]?), new.coupling(id));
            let changed = new.node(id).graded && before.grade() != after.grade();
            changed.then(|| GradeChange { domain: new.name(id), before, after })
        };
        Self {
            added: Changes::new(after, before, &backward),
            removed: Changes::new(before, after, &forward),
            grades: new.node_ids().filter_map(grade_change).collect(),
        }
    }
}

impl<'a> Changes<'a> {
    fn new(ours: &'a Architecture<'a>, theirs: &Architecture, moves: &FxHashMap<&str, &str>) -> Self {
        let known = packages(theirs);
        let only_ours = packages(ours).into_iter().filter(|(name, _)| !known.contains_key(name));
        let packages = only_ours.map(|(_, import)| import).collect();
        let mut changes =
            Self { architecture: ours, domains: Vec::new(), tangles: Vec::new(), packages, links: Default::default() };
        for level in LEVELS.into_iter().rev() {
            let (view, other) = (ours.projection(level), theirs.projection(level));
            let counterpart = counterparts(view, other, moves);
            let lacks = |link: &&Link| {
                let ends = counterpart[link.from.index()].zip(counterpart[link.to.index()]);
                ends.is_none_or(|(from, to)| other.link(from, to).is_none())
            };
            changes.links[level as usize] = view.links().iter().filter(lacks).collect();
            if level == Level::Domain {
                let unpaired = view.node_ids().filter(|id| counterpart[id.index()].is_none());
                changes.domains = unpaired.map(|id| view.name(id)).collect();
            }
            let tangle_of = numbered(harmful(theirs, level).map(|tangle| &tangle.members));
            let load_core_of = numbered(harmful(theirs, level).flat_map(|tangle| &tangle.load_cores));
            let loads_only_here = |link: &&Link| {
                let ends = counterpart[link.from.index()].zip(counterpart[link.to.index()]);
                let theirs = ends.and_then(|(from, to)| other.link(from, to));
                link.kind == EdgeKind::Load && theirs.is_some_and(|theirs| theirs.kind != EdgeKind::Load)
            };
            for tangle in harmful(ours, level) {
                let members = not_shared(&tangle.members, &counterpart, &tangle_of);
                let cores = tangle.load_cores.iter();
                let load_members: Vec<_> =
                    cores.flat_map(|core| not_shared(core, &counterpart, &load_core_of)).collect();
                if !members.is_empty() || !load_members.is_empty() {
                    let links = view.links_within(tangle).filter(|link| lacks(link) || loads_only_here(link)).collect();
                    changes.tangles.push(TangleChange { tangle, members, load_members, links });
                }
            }
        }
        changes
    }

    /// The dependencies at `level`.
    pub fn links(&self, level: Level) -> &[&'a Link] {
        &self.links[level as usize]
    }
}

/// For each member of one of `cycles`, the position of that one.
fn numbered<'a>(cycles: impl Iterator<Item = &'a Vec<NodeId>>) -> FxHashMap<NodeId, usize> {
    cycles.enumerate().flat_map(|(number, members)| members.iter().map(move |&id| (id, number))).collect()
}

/// The members of our `cycle` that the same cycle of the other revision lacks.
fn not_shared(cycle: &[NodeId], counterpart: &[Option<NodeId>], theirs: &FxHashMap<NodeId, usize>) -> Vec<NodeId> {
    let there = |id: &NodeId| theirs.get(&counterpart[id.index()]?).copied();
    // One member in common does not make it the same cycle.
    let same = commonest(cycle.iter().filter_map(there)).filter(|&(_, shared)| shared > 1);
    cycle.iter().copied().filter(|id| same.is_none_or(|(number, _)| there(id) != Some(number))).collect()
}

fn harmful<'a>(architecture: &'a Architecture, level: Level) -> impl Iterator<Item = &'a Tangle> {
    architecture.tangles(level).iter().filter(|tangle| !tangle.one_unit)
}

fn packages<'a>(architecture: &Architecture<'a>) -> BTreeMap<&'a str, &'a External> {
    let files = architecture.projection(Level::File);
    let counts = |import: &&External| {
        import.origin == Origin::Package
            && files.node_of(import.file).is_some()
            && files.filter().accepts(&import.evidence)
    };
    // In reverse, so that the first import of a package is the one that stays.
    let mut first = BTreeMap::new();
    first.extend(architecture.graph().external().iter().rev().filter(counts).map(|import| (&*import.name, import)));
    first
}

/// The value that occurs most, and how often.
fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}

/// For each node of `ours`, the node of `theirs` that it is.
fn counterparts(ours: &Projection, theirs: &Projection, moves: &FxHashMap<&str, &str>) -> Vec<Option<NodeId>> {
    let named: BTreeSet<_> = ours.nodes().iter().filter_map(|node| theirs.find(node.name)).collect();
    let destination = |file: FileId| {
        let path = ours.graph().file(file).path.as_str();
        theirs.node_of(theirs.graph().find(moves.get(path).copied().unwrap_or(path))?)
    };
    let counterpart = |node: &Node| {
        let renamed = || commonest(node.files.iter().copied().filter_map(destination).filter(|id| !named.contains(id)));
        theirs.find(node.name).or_else(|| renamed().map(|(id, _)| id))
    };
    ours.nodes().iter().map(counterpart).collect()
}
