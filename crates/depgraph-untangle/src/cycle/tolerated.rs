//! Cycles in a language that resolves names whatever the order. They cannot fail, so one is worth acting on only where
//! a stray use across folders is all that holds it.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Confidence, EdgeKind, FileId, ReferenceKind, SymbolId, SymbolKind, Target, is_auxiliary};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::outcome;
use crate::limits::{MAX_TANGLE_FILES, SHOWN_STEPS};
use crate::text::{has_word, listed};
use crate::tree::Tree;

/// A definition of up to this many lines moves at a glance.
const SMALL_LINES: u32 = 40;
/// A plan must free one in this many of the files.
const LEAST_SHARE: usize = 5;

type Link = (FileId, FileId);

struct Knot<'t, 'a> {
    tree: &'t Tree<'a>,
    members: &'t [FileId],
    links: BTreeSet<Link>,
}

/// What to do, and how many files then stay in a cycle. `None` if no small step frees enough.
pub(super) fn plan(tree: &Tree, members: &[FileId]) -> Option<(String, usize)> {
    if members.len() > MAX_TANGLE_FILES {
        return None;
    }
    let edges = members.iter().flat_map(|&file| tree.graph.edges_from(file)).filter(|it| members.contains(&it.to));
    let at_load = edges.filter(|edge| edge.evidence.iter().any(|one| one.runtime_kind() == EdgeKind::Load));
    let mut knot = Knot { tree, members, links: at_load.map(|edge| (edge.from, edge.to)).collect() };
    let steps = knot.move_small_definitions();
    let left = knot.tangled_without(&[]);
    if steps.is_empty() {
        return Some((knot.last_use_of_a_folder()?, 0));
    }
    let freed = members.len().saturating_sub(left);
    (LEAST_SHARE * freed >= members.len())
        .then(|| (format!("{} {}", steps.join(" "), outcome(members.len(), left)), left))
}

impl Knot<'_, '_> {
    fn tangled_without(&self, gone: &[Link]) -> usize {
        let node = |file| self.members.iter().position(|&member| member == file).map(NodeIndex::new);
        let kept = self.links.iter().filter(|link| !gone.contains(link));
        let graph = DiGraph::<(), ()>::from_edges(kept.filter_map(|&(from, to)| node(from).zip(node(to))));
        let unit = |node: &NodeIndex| self.tree.graph.file(self.members[node.index()]).unit;
        let is_one_unit = |all: &[NodeIndex]| all.iter().all(|one| unit(one).is_some() && unit(one) == unit(&all[0]));
        kosaraju_scc(&graph).iter().filter(|all| all.len() > 1 && !is_one_unit(all)).map(Vec::len).sum()
    }

    /// The links from one folder of the product to another.
    fn crossings(&self) -> impl Iterator<Item = Link> {
        let tree = self.tree;
        let crosses = move |&(from, to): &Link| tree.folder(from) != tree.folder(to) && !is_auxiliary(tree.path(to));
        self.links.iter().copied().filter(crosses)
    }

    /// What the link is for, without the types that only qualify a member.
    fn needs(&self, (from, to): Link) -> BTreeSet<SymbolId> {
        let tree = self.tree;
        let references = tree.symbols.in_file(from).flat_map(|id| tree.symbols.references_from(id));
        let written = references.filter(|one| one.kind != ReferenceKind::Import && one.confidence != Confidence::Name);
        let used = written.filter_map(|one| if let Target::Symbol(id) = one.to { Some((one.line, id)) } else { None });
        let used: Vec<_> = used.filter(|&(_, id)| tree.symbol(id).file == to).collect();
        let qualifies =
            |line, id| used.iter().any(|&(at, member)| at == line && tree.symbol(member).parent == Some(id));
        let whole = |id| tree.symbol(id).parent.filter(|_| tree.symbol(id).variant).unwrap_or(id);
        used.iter().filter(|&&(line, id)| !qualifies(line, id)).map(|&(_, id)| whole(id)).collect()
    }

    /// Whether the link is nothing but an import of one of the file's types.
    fn is_imported_by_name(&self, (from, to): Link) -> bool {
        let tree = self.tree;
        let references = tree.symbols.in_file(from).flat_map(|id| tree.symbols.references_from(id));
        let imports = references.filter(|one| one.kind == ReferenceKind::Import);
        let imported =
            imports.filter_map(|one| if let Target::Symbol(id) = one.to { Some(tree.symbol(id)) } else { None });
        let mut types = imported.filter(|one| one.file == to && one.kind == SymbolKind::Class).peekable();
        let is_code = |line: &&str| !line.trim_start().starts_with(['*', '/']);
        let lines_with = |name: &str| tree.text(from).lines().filter(is_code).filter(|it| has_word(it, name)).count();
        types.peek().is_some() && types.all(|one| lines_with(&one.name) == 1)
    }

    /// Whether it is a constant or a small type that only lodges in its file, and needs nothing else of the tangle.
    fn is_lodger(&self, id: SymbolId) -> bool {
        let (tree, symbol) = (self.tree, self.tree.symbol(id));
        let is_data = match symbol.kind {
            SymbolKind::Field => symbol.is_static,
            SymbolKind::Variable => true,
            SymbolKind::Class | SymbolKind::Interface | SymbolKind::TypeAlias => {
                tree.symbols.children(id).all(|member| tree.symbol(member).kind == SymbolKind::Field)
                    && !depgraph_core::is_namesake(&symbol.name, tree.path(symbol.file))
            }
            _ => false,
        };
        let is_apart =
            |used: SymbolId| !self.members.contains(&tree.symbol(used).file) || tree.around(used).any(|it| it == id);
        is_data && symbol.last_line - symbol.first_line < SMALL_LINES && tree.used_by(id).into_iter().all(is_apart)
    }

    /// Ends the links that need only lodgers, file by file and the best first, while that frees files.
    fn move_small_definitions(&mut self) -> Vec<String> {
        let tree = self.tree;
        let mut hosts: BTreeMap<FileId, (Vec<Link>, BTreeSet<SymbolId>)> = BTreeMap::new();
        for link in self.crossings() {
            let needs = self.needs(link);
            if (!needs.is_empty() || self.is_imported_by_name(link)) && needs.iter().all(|&id| self.is_lodger(id)) {
                let (links, lodgers) = hosts.entry(link.1).or_default();
                links.push(link);
                lodgers.extend(needs);
            }
        }
        let mut steps = Vec::new();
        while steps.len() < SHOWN_STEPS {
            let best = hosts.iter().map(|(&host, (links, _))| (self.tangled_without(links), host)).min();
            let best = best.filter(|&(left, _)| left < self.tangled_without(&[]));
            let Some((host, (links, lodgers))) = best.and_then(|(_, host)| hosts.remove_entry(&host)) else { break };
            self.links.retain(|link| !links.contains(link));
            let (host, users) = (tree.path(host), listed(links.iter().map(|link| tree.path(link.0))));
            steps.push(match listed(lodgers.iter().map(|&id| &tree.symbol(id).name)) {
                none if none.is_empty() => {
                    format!("Remove the import of `{host}` from {users}, where only comments may name it.")
                }
                names => {
                    format!("Move {names} from `{host}` to a new file, since nothing else there is needed by {users}.")
                }
            });
        }
        steps
    }

    /// The one use that holds the whole tangle, if it is also all that makes two folders depend on each other.
    fn last_use_of_a_folder(&self) -> Option<String> {
        let tree = self.tree;
        let between = |from: FileId, to: FileId| {
            let files =
                tree.graph.file_ids().filter(|&file| tree.folder(file) == tree.folder(from) && !tree.is_test(file));
            files
                .flat_map(|file| tree.graph.edges_from(file))
                .filter(|it| tree.folder(it.to) == tree.folder(to))
                .count()
        };
        let inherits = |(from, to): Link| {
            let bases = tree.with_ancestors(&tree.symbols.in_file(from).collect::<Vec<_>>());
            bases.into_iter().any(|base| tree.symbol(base).file == to)
        };
        let (from, to) = self.crossings().find(|&(from, to)| {
            self.links.contains(&(to, from))
                && self.tangled_without(&[(from, to)]) == 0
                && between(from, to) == 1
                && !inherits((from, to))
        })?;
        let names: BTreeSet<_> = self.needs((from, to)).into_iter().map(|id| &tree.symbol(id).name).collect();
        let [user, used] = [from, to].map(|file| Some(tree.folder(file)).filter(|it| !it.is_empty()).unwrap_or("."));
        (names.len() == 1).then(|| {
            format!(
                "In `{}`, end the use of {} from `{}`, by passing in what is needed. That ends the cycle, and `{user}` \
                 then needs nothing of `{used}`.",
                tree.path(from),
                listed(names),
                tree.path(to),
            )
        })
    }
}
