//! A view of the graph: files grouped into nodes, and the statements that pass a filter summed into links.
//!
//! Cycles, coupling, rules and diagrams all work on a projection, so each is written once for every level.

use std::ops::Range;

use crate::{Domains, Edge, EdgeKind, Evidence, FileId, Graph, Role};

/// How coarse a [`Projection`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Each file is a node.
    File,
    /// Each folder is a node.
    Module,
    /// Each domain is a node.
    Domain,
}

impl Level {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Module => "module",
            Self::Domain => "domain",
        }
    }
}

/// Which files and statements count. The default is what cycles and metrics use: `load`, `lazy` and `type`
/// statements, and no tests. An import that TypeScript erases counts as `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeFilter {
    tests: bool,
    resources: bool,
    kinds: u8,
}

impl Default for EdgeFilter {
    fn default() -> Self {
        Self { tests: false, resources: true, kinds: 0 }.only([EdgeKind::Load, EdgeKind::Lazy, EdgeKind::Type])
    }
}

impl EdgeFilter {
    /// Whether test files, and test code inside other files, count.
    #[must_use]
    pub fn tests(self, tests: bool) -> Self {
        Self { tests, ..self }
    }

    /// Whether the templates and settings that a framework links to count, in a graph that has them.
    #[doc(hidden)]
    #[must_use]
    pub fn resources(self, resources: bool) -> Self {
        Self { resources, ..self }
    }

    /// Whether statements of `kind` count.
    #[must_use]
    pub fn kind(self, kind: EdgeKind, counts: bool) -> Self {
        let bit = 1 << kind as u8;
        Self { kinds: if counts { self.kinds | bit } else { self.kinds & !bit }, ..self }
    }

    /// Counts these kinds and no other.
    #[must_use]
    pub fn only(self, kinds: impl IntoIterator<Item = EdgeKind>) -> Self {
        kinds.into_iter().fold(Self { kinds: 0, ..self }, |filter, kind| filter.kind(kind, true))
    }

    /// Whether test files, and test code inside other files, count.
    pub fn counts_tests(self) -> bool {
        self.tests
    }

    /// Whether statements of `kind` count.
    pub fn counts(self, kind: EdgeKind) -> bool {
        self.kinds & (1 << kind as u8) != 0
    }

    /// Whether this statement counts.
    pub fn accepts(self, evidence: &Evidence) -> bool {
        (self.tests || !evidence.test) && self.counts(evidence.runtime_kind())
    }

    /// The statements of `edge` that count. `mod x;` is one only when it stands alone.
    fn statements(self, edge: &Edge) -> impl Iterator<Item = &Evidence> + Clone {
        let is_use = move |evidence: &Evidence| evidence.kind != EdgeKind::Contains || edge.kind == EdgeKind::Contains;
        edge.evidence.iter().filter(move |evidence| self.accepts(evidence) && is_use(evidence))
    }
}

/// A node of one [`Projection`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The position in [`Projection::nodes`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A file, a module or a domain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node<'a> {
    /// The path of a file or module, or the name of a domain.
    pub name: &'a str,
    /// The files in it that count.
    pub files: Vec<FileId>,
    /// Whether it has a grade and counts in the coupling of others. Layers do not.
    pub graded: bool,
}

/// Everything that makes one node depend on another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The node that depends.
    pub from: NodeId,
    /// The node that it depends on.
    pub to: NodeId,
    /// How many statements are behind it.
    pub weight: u32,
    /// The strongest kind among them, as the running program sees it.
    pub kind: EdgeKind,
    edges: Range<u32>,
}

/// The graph at one [`Level`].
#[derive(Clone, Debug)]
pub struct Projection<'a> {
    graph: &'a Graph,
    level: Level,
    filter: EdgeFilter,
    nodes: Vec<Node<'a>>,
    node_of: Vec<Option<NodeId>>,
    links: Vec<Link>,
    first_link: Vec<u32>,
    /// Positions in `links`, sorted by target.
    incoming: Vec<u32>,
    edges: Vec<&'a Edge>,
}

impl<'a> Projection<'a> {
    /// The view of `graph` at `level`. The domain level lacks the files outside every domain, and loose files if
    /// none of them has an edge, like an empty `__init__.py`.
    pub fn new(graph: &'a Graph, domains: &'a Domains, level: Level, filter: EdgeFilter) -> Self {
        let is_loose = |file| domains.of(file).is_some_and(|domain| domain.role == Role::Loose);
        let has_loose =
            level == Level::Domain && graph.edges().iter().any(|edge| is_loose(edge.from) || is_loose(edge.to));
        let mut projection = Self::grouped(graph, level, filter, |file| match level {
            Level::File => Some(graph.file(file).path.as_str()),
            Level::Module => Some(graph.file(file).module()),
            Level::Domain => {
                domains.of(file).filter(|_| has_loose || !is_loose(file)).map(|domain| domain.name.as_str())
            }
        });
        if level == Level::Domain {
            for node in &mut projection.nodes {
                node.graded = domains.of(node.files[0]).is_some_and(crate::Domain::is_graded);
            }
        }
        projection
    }

    /// The view in which each file is a node, which needs no domains.
    pub fn of_files(graph: &'a Graph, filter: EdgeFilter) -> Self {
        Self::grouped(graph, Level::File, filter, |file| Some(&graph.file(file).path))
    }

    /// A view with a grouping of your own: files that `group` gives the same name form a node.
    pub fn grouped(
        graph: &'a Graph,
        level: Level,
        filter: EdgeFilter,
        mut group: impl FnMut(FileId) -> Option<&'a str>,
    ) -> Self {
        let counted = graph.file_ids().filter(|&file| filter.tests || !graph.is_test_only(file));
        let counted = counted.filter(|&file| filter.resources || !graph.file(file).is_resource());
        let mut named: Vec<_> = counted.filter_map(|file| Some((group(file)?, file))).collect();
        named.sort();
        let node = |files: &[(&'a str, FileId)]| Node {
            name: files[0].0,
            files: files.iter().map(|&(_, file)| file).collect(),
            graded: true,
        };
        let nodes = named.chunk_by(|a, b| a.0 == b.0).map(node).collect();
        Self::linked(graph, level, filter, nodes, graph.edges().iter())
    }

    /// The part of this view that touches `files`: their dependencies in both directions, and the nodes at both ends.
    #[must_use]
    pub fn focus(&self, files: &[FileId]) -> Self {
        let mut chosen = vec![false; self.node_of.len()];
        for file in files {
            chosen[file.index()] = true;
        }
        let touches = |edge: &&Edge| chosen[edge.from.index()] || chosen[edge.to.index()];
        let edges: Vec<_> = self.edges.iter().copied().filter(touches).collect();
        for edge in &edges {
            chosen[edge.from.index()] = true;
            chosen[edge.to.index()] = true;
        }
        let nodes = self.nodes.iter().filter(|node| node.files.iter().any(|file| chosen[file.index()]));
        Self::linked(self.graph, self.level, self.filter, nodes.cloned().collect(), edges.into_iter())
    }

    fn linked(
        graph: &'a Graph,
        level: Level,
        filter: EdgeFilter,
        nodes: Vec<Node<'a>>,
        edges: impl Iterator<Item = &'a Edge>,
    ) -> Self {
        let mut node_of = vec![None; graph.files().len()];
        for (index, node) in nodes.iter().enumerate() {
            for file in &node.files {
                node_of[file.index()] = Some(NodeId::new(index));
            }
        }
        let mut crossing: Vec<_> = edges
            .filter_map(|edge| Some((node_of[edge.from.index()]?, node_of[edge.to.index()]?, edge)))
            .filter(|&(from, to, edge)| from != to && filter.statements(edge).next().is_some())
            .collect();
        crossing.sort_by_key(|&(from, to, _)| (from, to));

        let mut links = Vec::new();
        let mut end = 0;
        for run in crossing.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let edges = end..end + run.len() as u32;
            end = edges.end;
            let mut link = Link { from: run[0].0, to: run[0].1, weight: 0, kind: EdgeKind::Contains, edges };
            for statement in run.iter().flat_map(|&(_, _, edge)| filter.statements(edge)) {
                link.weight += 1;
                link.kind = link.kind.min(statement.runtime_kind());
            }
            links.push(link);
        }
        let first_link = |node| links.partition_point(|link| link.from.index() < node) as u32;
        let first_link = (0..=nodes.len()).map(first_link).collect();
        let mut incoming: Vec<_> = (0..links.len() as u32).collect();
        incoming.sort_by_key(|&position| links[position as usize].to);
        let edges = crossing.into_iter().map(|(_, _, edge)| edge).collect();
        Self { graph, level, filter, nodes, node_of, links, first_link, incoming, edges }
    }

    /// The graph that this is a view of.
    pub fn graph(&self) -> &'a Graph {
        self.graph
    }

    /// How coarse it is.
    pub fn level(&self) -> Level {
        self.level
    }

    /// What it counts.
    pub fn filter(&self) -> EdgeFilter {
        self.filter
    }

    /// Sorted by name.
    pub fn nodes(&self) -> &[Node<'a>] {
        &self.nodes
    }

    /// The id of every node.
    pub fn node_ids(&self) -> impl ExactSizeIterator<Item = NodeId> + Clone + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    /// The node with this id, which must come from this projection.
    pub fn node(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id.index()]
    }

    /// The name of a node.
    pub fn name(&self, id: NodeId) -> &'a str {
        self.node(id).name
    }

    /// The node called `name`.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes.binary_search_by(|node| node.name.cmp(name)).ok().map(NodeId::new)
    }

    /// The node that holds `file`, if the file counts.
    pub fn node_of(&self, file: FileId) -> Option<NodeId> {
        self.node_of[file.index()]
    }

    /// Sorted by source, then by target.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// What `node` depends on.
    pub fn links_from(&self, node: NodeId) -> &[Link] {
        &self.links[self.first_link[node.index()] as usize..self.first_link[node.index() + 1] as usize]
    }

    /// What depends on `node`.
    pub fn links_to(&self, node: NodeId) -> impl ExactSizeIterator<Item = &Link> + Clone {
        let start = self.incoming.partition_point(|&position| self.links[position as usize].to < node);
        let end = self.incoming.partition_point(|&position| self.links[position as usize].to <= node);
        self.incoming[start..end].iter().map(|&position| &self.links[position as usize])
    }

    /// The link between two nodes.
    pub fn link(&self, from: NodeId, to: NodeId) -> Option<&Link> {
        let links = self.links_from(from);
        links.binary_search_by_key(&to, |link| link.to).ok().map(|position| &links[position])
    }

    /// The file edges behind a link of this projection.
    pub fn edges(&self, link: &Link) -> &[&'a Edge] {
        &self.edges[link.edges.start as usize..link.edges.end as usize]
    }

    /// The statements behind a link of this projection, each with its file edge.
    pub fn evidence(&self, link: &Link) -> impl Iterator<Item = (&'a Edge, &'a Evidence)> + Clone + use<'a, '_> {
        let filter = self.filter;
        self.edges(link).iter().flat_map(move |&edge| filter.statements(edge).map(move |evidence| (edge, evidence)))
    }
}
