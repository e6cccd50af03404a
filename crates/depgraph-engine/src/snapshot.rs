//! The questions, one method each. The work is in the module of each answer.

use std::path::Path;
use std::sync::OnceLock;

use depgraph_core::rules::Rule;
use depgraph_core::{EdgeKind, FileId, Level};
use depgraph_impact::Relation;
use depgraph_render::{GraphView, TreeView};
use depgraph_review::Principles;

use crate::analysis::Analysis;
use crate::context::Context;
use crate::error::Result;
use crate::export::{Endpoints, Export};
use crate::impact::{BlastRadius, ImpactOptions, Subject, Tests};
use crate::reader::Reader;
use crate::review::{self, Review};
use crate::rules::{ArchitectureDiff, InitialConfig, Known, RuleCheck};
use crate::search::Search;
use crate::structure::{Cycles, Matrix, Overview};
use crate::untangle::{Findings, MoveOptions, Relocation, RepairOptions, Repairs};
use crate::uses::Uses;
use crate::why::Chain;

/// A project with its configuration read, and a method for each question. Take a new one after the tree has changed.
///
/// Source is read when a question needs it, and no deeper than it needs. The questions on structure, from
/// [`overview`](Self::overview) to [`files`](Self::files), keep the graph that they read and share it. Each of the others
/// reads the tree when it is asked, so that it never holds an old graph against newer text or a newer diff.
#[derive(Debug)]
pub struct Snapshot {
    reader: Reader,
    file_graph: OnceLock<Result<Analysis>>,
    cycle_graph: OnceLock<Result<Analysis>>,
    use_graph: OnceLock<Result<Analysis>>,
}

impl Snapshot {
    pub(crate) fn new(reader: Reader) -> Self {
        Self { reader, file_graph: OnceLock::new(), cycle_graph: OnceLock::new(), use_graph: OnceLock::new() }
    }

    /// The domains, their coupling, the cycles and the health; or the ins and outs of one `domain`.
    pub fn overview(&self, domain: Option<&str>) -> Result<Overview<'_>> {
        Overview::new(self.cycle_graph()?, self.reader.filter(), domain)
    }

    /// The tangles at one `level` or at all three. With `when`, only imports of that kind or a stronger one count.
    pub fn cycles(&self, level: Option<Level>, when: Option<EdgeKind>) -> Result<Cycles<'_>> {
        Ok(Cycles::new(&self.reader, self.cycle_graph()?, level, when))
    }

    /// Which domain depends on which, and how much.
    pub fn matrix(&self) -> Result<Matrix<'_>> {
        Ok(Matrix::new(self.file_graph()?, self.reader.filter()))
    }

    /// What `file` needs, or with [`TreeView::reverse`] what needs it.
    pub fn tree(&self, file: &str) -> Result<TreeView<'_>> {
        let analysis = self.file_graph()?;
        Ok(TreeView::new(analysis.graph(), analysis.file(file)?, self.reader.filter()))
    }

    /// The shortest chain by which one definition, file, folder or domain depends on another.
    pub fn why(&self, from: &str, to: &str) -> Result<Chain<'_>> {
        self.why_when(from, to, None)
    }

    /// The same. With `when`, only dependencies of that kind or a stronger one count, so that [`EdgeKind::Load`] asks
    /// why loading the file of `from` loads or runs `to`.
    pub fn why_when(&self, from: &str, to: &str, when: Option<EdgeKind>) -> Result<Chain<'_>> {
        Chain::new(&self.reader, self.use_graph()?, (from, to), when)
    }

    /// The dependency graph itself.
    pub fn graph(&self, level: Level) -> Result<GraphView<'_>> {
        let analysis = self.file_graph()?;
        Ok(GraphView::new(analysis.graph(), &analysis.domains, level, self.reader.filter()))
    }

    /// The source files of a file, folder or domain, for [`GraphView::focus`]. Never empty.
    pub fn files(&self, name: &str) -> Result<Vec<FileId>> {
        self.file_graph()?.files(name)
    }

    /// The HTTP endpoints and their callers.
    pub fn endpoints(&self) -> Result<Endpoints> {
        Endpoints::new(&self.reader)
    }

    /// Writes the architecture files to `folder`, or else to `.claude/architecture/dependencies` under the root.
    pub fn export(&self, folder: Option<&Path>) -> Result<Export> {
        Export::create(&self.reader, folder)
    }

    /// The lines that use a definition or some files, or that stand in another `relation` to them. `target` is as in
    /// [`Subject::Targets`].
    pub fn uses(&self, target: &str, relation: Relation) -> Result<Uses> {
        Uses::new(&self.reader, target, relation)
    }

    /// The definitions whose names hold `query`, whatever its case and underscores. In `Order.tot`, what stands before
    /// the dot is looked for in the file's path and the definitions around.
    pub fn search(&self, query: &str) -> Result<Search> {
        Search::new(&self.reader, query)
    }

    /// The source of one definition or file, with its callers, its callees, its tests and the rules that bind it.
    pub fn context(&self, target: &str) -> Result<Context> {
        Context::new(&self.reader, target)
    }

    /// What a change reaches, what it breaks and how risky it is.
    pub fn impact(&self, subject: &Subject, options: &ImpactOptions) -> Result<BlastRadius> {
        BlastRadius::new(&self.reader, subject, options)
    }

    /// The test files to run for a change.
    pub fn tests(&self, subject: &Subject) -> Result<Tests> {
        Tests::new(&self.reader, subject)
    }

    /// The method chains, hubs, import cycles and god classes of the project, or of one file, folder or domain.
    pub fn untangle(&self, path: Option<&str>) -> Result<Findings> {
        Findings::new(&self.reader, path)
    }

    /// A plan to repair what [`untangle`](Self::untangle) finds. No source is edited until it is applied.
    pub fn repairs(&self, path: Option<&str>, options: &RepairOptions) -> Result<Repairs<'_>> {
        Repairs::new(&self.reader, path, options)
    }

    /// A plan to move definitions, each given as `FILE::NAME`, or else one file or folder, to the path `to`. No source is
    /// edited until it is applied. A move that cannot be shown to be safe is an error.
    pub fn relocation(&self, what: &[String], to: &str, options: &MoveOptions) -> Result<Relocation<'_>> {
        Relocation::new(&self.reader, what, to, options)
    }

    /// The principles in a Markdown `file`, for a review. A file that is not found is looked for under the root.
    pub fn principles(&self, file: &Path) -> Result<Principles> {
        review::read_principles(&self.reader, file)
    }

    /// The architecture review against `principles`, such as [`Principles::built_in`].
    pub fn review(&self, principles: Principles) -> Result<Review<'_>> {
        Review::new(&self.reader, principles)
    }

    /// The rules of the configuration, in the order of the file.
    pub fn rules(&self) -> Result<Vec<Rule>> {
        self.reader.config.rules(self.reader.filter())
    }

    /// The violations of the rules, apart from those that are `known`.
    pub fn check(&self, known: Known) -> Result<RuleCheck> {
        RuleCheck::new(&self.reader, known)
    }

    /// Writes `depgraph-baseline.toml`: every violation the first time or with `accept_new`, else only those that remain.
    /// If a file that could not be read may hide one, nothing is written and the check fails.
    pub fn update_baseline(&self, accept_new: bool) -> Result<RuleCheck> {
        RuleCheck::update_baseline(&self.reader, accept_new)
    }

    /// The dependencies, cycles and grades that came or went since the merge base with `base`.
    pub fn diff(&self, base: &str) -> Result<ArchitectureDiff> {
        ArchitectureDiff::new(&self.reader, base)
    }

    /// A `depgraph.toml` with the domains, their layer order, and rules that keep it.
    pub fn initial_config(&self) -> Result<InitialConfig> {
        InitialConfig::new(&self.reader)
    }

    fn file_graph(&self) -> Result<&Analysis> {
        Self::kept(&self.file_graph, || self.reader.analyse(&self.reader.extractor()))
    }

    /// With the imports that TypeScript erases marked, which costs more and matters only to cycles.
    fn cycle_graph(&self) -> Result<&Analysis> {
        Self::kept(&self.cycle_graph, || self.reader.analyse(&self.reader.extractor().erased_imports(true)))
    }

    fn use_graph(&self) -> Result<&Analysis> {
        Self::kept(&self.use_graph, || self.reader.analyse_uses(&self.reader.use_extractor().erased_imports(true)))
    }

    fn kept(slot: &OnceLock<Result<Analysis>>, analyse: impl FnOnce() -> Result<Analysis>) -> Result<&Analysis> {
        // Not `get_or_init`: a rayon worker that waits inside it may pick up another question, and wait for itself.
        let analysis = slot.get().unwrap_or_else(|| {
            let read = analyse();
            slot.get_or_init(|| read)
        });
        analysis.as_ref().map_err(Clone::clone)
    }
}
