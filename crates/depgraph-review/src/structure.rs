//! The dependency structure under review, and the questions that checks, charts and advice share.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use depgraph_core::traits::ImportEffect;
use depgraph_core::{
    Architecture, Edge, EdgeKind, Evidence, FileId, Graph, Language, Level, Link, Location, NodeId, Projection,
    SymbolKind, Tangle,
};

use crate::finding::place;
use crate::layering::Layering;
use crate::metrics::{Metrics, Scenario};
use crate::prose::{language_name, list};
use crate::survey::is_bundle;

/// A hub file has at least this many dependents, and this many dependencies.
pub const HUB_DEGREE: (usize, usize) = (15, 10);

pub struct Structure<'a> {
    pub architecture: &'a Architecture<'a>,
    pub graph: &'a Graph,
    pub files: &'a Projection<'a>,
    pub domains: &'a Projection<'a>,
    /// Of the domains.
    pub layering: Layering,
    pub metrics: Metrics,
    /// The files that a bundler wrote.
    pub bundles: BTreeSet<FileId>,
    /// Files, barrels aside, that many depend on and that depend on many. The busiest first.
    pub hubs: Vec<FileId>,
    /// Whether a framework links some of the files, in a way that does not count.
    pub has_framework_links: bool,
    /// Where a request is handed to a function that is not seen to use HTTP, by file and line.
    pub bridged_calls: BTreeSet<(FileId, u32)>,
    /// The languages here in which the use of a name makes a link, since no import names a file.
    linked_by_names: BTreeSet<Language>,
}

impl<'a> Structure<'a> {
    pub fn new(architecture: &'a Architecture<'a>, read: &dyn Fn(&str) -> Option<String>) -> Self {
        let graph = architecture.graph();
        let calls = graph.endpoints().iter().flat_map(|endpoint| &endpoint.callers);
        let mut structure = Self {
            architecture,
            graph,
            files: architecture.projection(Level::File),
            domains: architecture.projection(Level::Domain),
            layering: Layering::default(),
            metrics: Metrics::default(),
            bundles: graph.file_ids().filter(|&file| is_bundle(graph.file(file), read)).collect(),
            hubs: Vec::new(),
            has_framework_links: false,
            bridged_calls: calls.filter(|call| call.is_bridged).map(|call| (call.file, call.line)).collect(),
            linked_by_names: BTreeSet::new(),
        };
        structure.hubs = structure.find_hubs();
        let has_framework_links = structure.uncounted(EdgeKind::Framework).next().is_some();
        structure.has_framework_links = has_framework_links;
        let users = structure.file_links().map(|(from, ..)| graph.file(from));
        let by_names =
            users.filter(|file| matches!(file.traits.loading.import, ImportEffect::Names | ImportEffect::RunsPackage));
        structure.linked_by_names = by_names.map(|file| file.language).collect();
        let today = Scenario::default();
        structure.layering = Layering::new(structure.domains.nodes().len(), &structure.domain_ties(&today));
        structure.metrics = structure.measure(&today);
        structure
    }

    /// What the weight of a link counts.
    pub fn link_noun(&self) -> &'static str {
        if self.linked_by_names.is_empty() { "import" } else { "reference" }
    }

    /// A sentence after a space that explains [`link_noun`](Self::link_noun), if it needs one.
    pub fn link_note(&self) -> String {
        if self.linked_by_names.is_empty() {
            return String::new();
        }
        let adds_members = |language: &Language| matches!(language, Language::Ruby | Language::CSharp);
        let exception = if self.linked_by_names.iter().any(adds_members) {
            ". A method that a patch or an extension adds to a type from elsewhere counts only where depgraph can tell \
             its receiver, which in Ruby is seldom"
        } else {
            ""
        };
        format!(
            " A reference is an import of a file or, in {}, a file's first use of each definition in another file, \
             methods and fields aside{exception}.",
            list(self.linked_by_names.iter().map(|&language| language_name(language))),
        )
    }

    /// Whether some files form a cycle that their language makes harmless, and that is therefore in no figure.
    pub fn has_harmless_tangles(&self) -> bool {
        self.architecture.tangles(Level::File).iter().any(|tangle| tangle.one_unit)
    }

    /// The files that count, in the order of their nodes.
    pub fn file_ids(&self) -> impl ExactSizeIterator<Item = FileId> + Clone + use<'a> {
        self.files.nodes().iter().map(|node| node.files[0])
    }

    pub fn file(&self, node: NodeId) -> FileId {
        self.files.node(node).files[0]
    }

    pub fn path(&self, file: FileId) -> &'a str {
        &self.graph.file(file).path
    }

    pub fn lines(&self, files: impl IntoIterator<Item = FileId>) -> usize {
        files.into_iter().map(|file| self.graph.file(file).lines as usize).sum()
    }

    /// Each dependency between files, with its weight.
    pub fn file_links(&self) -> impl Iterator<Item = (FileId, FileId, u32)> {
        self.files.links().iter().map(|link| (self.file(link.from), self.file(link.to), link.weight))
    }

    /// A sentence after a space, if the graph has links that a framework makes.
    pub fn framework_note(&self) -> &'static str {
        if self.has_framework_links {
            " Links that a framework makes by a name or a convention are in no arrow, cycle or figure, and may close \
             more cycles."
        } else {
            ""
        }
    }

    /// The statements of `kind` between the files that count, unless they count themselves.
    fn uncounted(&self, kind: EdgeKind) -> impl Iterator<Item = (&'a Edge, &'a Evidence)> {
        let is_shown = |edge: &&Edge| {
            edge.from != edge.to && self.files.node_of(edge.from).and(self.files.node_of(edge.to)).is_some()
        };
        let edges = self.graph.edges().iter().filter(is_shown);
        let statements = edges.flat_map(|edge| edge.evidence.iter().map(move |evidence| (edge, evidence)));
        statements.filter(move |(_, evidence)| evidence.kind == kind && !self.files.filter().accepts(evidence))
    }

    /// The two files of each HTTP call within the product, unless such calls count as dependencies.
    pub fn uncounted_calls(&self) -> impl Iterator<Item = (FileId, FileId)> {
        let calls = self.uncounted(EdgeKind::Http).filter(|(edge, evidence)| self.is_request(edge.from, evidence));
        calls.map(|(edge, _)| (edge.from, edge.to))
    }

    /// Whether a statement of `file` is a call that is seen to go over HTTP.
    pub fn is_request(&self, file: FileId, evidence: &Evidence) -> bool {
        evidence.kind == EdgeKind::Http && !self.bridged_calls.contains(&(file, evidence.line))
    }

    pub fn links_from(&self, file: FileId) -> &'a [Link] {
        self.files.node_of(file).map_or(&[], |node| self.files.links_from(node))
    }

    pub fn links_to(&self, file: FileId) -> impl Iterator<Item = &'a Link> + Clone + use<'a> {
        let files = self.files;
        files.node_of(file).into_iter().flat_map(|node| files.links_to(node))
    }

    pub fn dependents(&self, file: FileId) -> usize {
        self.files.node_of(file).map_or(0, |node| self.files.links_to(node).len())
    }

    /// The domain of a file, or its folder if it has none.
    pub fn owner(&self, file: FileId) -> &'a str {
        self.domains.node_of(file).map_or_else(|| self.graph.file(file).module(), |node| self.domains.name(node))
    }

    /// The domains that are neither layers nor loose files.
    pub fn graded(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.domains.node_ids().filter(|&node| self.domains.node(node).graded)
    }

    /// The tangles at `level` that the language does not make harmless.
    pub fn tangles(&self, level: Level) -> impl Iterator<Item = &'a Tangle> + Clone + use<'a> {
        self.architecture.tangles(level).iter().filter(|tangle| !tangle.one_unit)
    }

    /// The links between domains that point against the layer order, heaviest first.
    pub fn upward_links(&self) -> Vec<&'a Link> {
        let is_upward = |link: &&Link| self.layering.is_upward(link.from.index(), link.to.index());
        let mut links: Vec<_> = self.domains.links().iter().filter(is_upward).collect();
        links.sort_by_key(|link| Reverse(link.weight));
        links
    }

    /// Whether `file` passes names on, and has no function or class of its own.
    pub fn only_re_exports(&self, file: FileId) -> bool {
        let has_code = self.graph.symbols().is_some_and(|symbols| {
            symbols.in_file(file).any(|id| matches!(symbols.get(id).kind, SymbolKind::Function | SymbolKind::Class))
        });
        // A package of nothing but star imports is no barrel to the linker.
        let defines_nothing = self.graph.symbols().is_some_and(|symbols| symbols.in_file(file).nth(1).is_none());
        let is_bare_package = defines_nothing && depgraph_core::path::stands_for_folder(self.path(file));
        (self.graph.file(file).barrel && !has_code) || is_bare_package
    }

    /// Whether `file` has the links of a hub, though it may be a barrel.
    pub fn is_busy(&self, file: FileId) -> bool {
        self.dependents(file) >= HUB_DEGREE.0 && self.links_from(file).len() >= HUB_DEGREE.1
    }

    fn find_hubs(&self) -> Vec<FileId> {
        let mut hubs: Vec<_> =
            self.file_ids().filter(|&file| self.is_busy(file) && !self.only_re_exports(file)).collect();
        hubs.sort_by_key(|&file| Reverse(self.dependents(file) * self.links_from(file).len()));
        hubs
    }

    /// `starts`, and all that they reach along the edges that `follow` accepts.
    pub fn reach(&self, starts: impl IntoIterator<Item = FileId>, follow: impl Fn(&Edge) -> bool) -> BTreeSet<FileId> {
        let mut pending: Vec<_> = starts.into_iter().collect();
        let mut seen: BTreeSet<_> = pending.iter().copied().collect();
        while let Some(file) = pending.pop() {
            let next = self.graph.edges_from(file).iter().filter(|edge| follow(edge)).map(|edge| edge.to);
            pending.extend(next.chain(self.graph.file(file).initializer).filter(|&next| seen.insert(next)));
        }
        seen
    }

    pub fn place(&self, file: FileId, evidence: &Evidence) -> Location {
        place(self.path(file), evidence.line, &evidence.text)
    }

    /// The statements behind a link of `view`.
    pub fn places(&self, view: &Projection<'a>, link: &Link) -> Vec<Location> {
        let mut places: Vec<_> = view.evidence(link).map(|(edge, evidence)| self.place(edge.from, evidence)).collect();
        places.sort();
        places.dedup();
        places
    }

    /// One statement for each of `links`.
    pub fn samples<'l>(&self, view: &Projection<'a>, links: impl IntoIterator<Item = &'l Link>) -> Vec<Location> {
        let first = |link| view.evidence(link).min_by_key(|(_, evidence)| evidence.runtime_kind());
        links.into_iter().filter_map(first).map(|(edge, evidence)| self.place(edge.from, evidence)).collect()
    }
}
