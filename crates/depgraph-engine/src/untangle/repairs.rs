//! A plan of repairs, from its making to its result. Whoever holds it asks the user in between.

use std::io::{self, Write};
use std::time::SystemTime;

use depgraph_core::{Diagnostic, Graph};
use depgraph_extract::Project;
use depgraph_render::{Options, UntangleView};
use depgraph_untangle::Plan;

use super::{Search, check_unchanged, read_tidied};
use crate::analysis::Analysis;
use crate::error::Result;
use crate::reader::Reader;
use crate::report::Report;

/// How to plan repairs. By default, neither is set.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RepairOptions {
    /// Whether to split files of any length, with no need for [`Repairs::split_anyway`].
    pub split_large: bool,
    /// Whether to begin by removing what an interrupted [`Repairs::apply`] left in the tree.
    pub tidy_up: bool,
}

/// The repairs that are safe, and the reason for each that is declined.
#[derive(Debug)]
pub struct Repairs<'a> {
    search: Search<'a>,
    analysis: Analysis,
    findings: Vec<Diagnostic>,
    plan: Plan,
    /// When the analysis began to read files.
    started: SystemTime,
}

impl<'a> Repairs<'a> {
    pub(crate) fn new(reader: &'a Reader, path: Option<&str>, options: &RepairOptions) -> Result<Self> {
        let mut search = Search::new(reader)?;
        let started = SystemTime::now();
        let analysis = read_tidied(reader, &search.extractor, options.tidy_up)?;
        search.aim(&analysis, path)?;
        if options.split_large {
            search.options.large_file_lines = u32::MAX;
        }
        let plan = plan(&search, &analysis.project)?;
        Ok(Self { findings: search.findings(&analysis.project), search, analysis, plan, started })
    }

    /// The edits, as changes and as a diff.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// What the tree has before any repair, the most worth acting on first.
    pub fn findings(&self) -> &[Diagnostic] {
        &self.findings
    }

    /// The findings that are declined only because their file is longer than [`Self::large_file_lines`].
    pub fn awaiting_consent(&self) -> impl Iterator<Item = &Diagnostic> {
        self.plan.declined().iter().filter(|declined| declined.needs_consent).map(|declined| &declined.finding)
    }

    /// A longer file is split only with consent.
    pub fn large_file_lines(&self) -> u32 {
        self.search.options.large_file_lines
    }

    /// Plans again, with consent to split the files at `paths`.
    pub fn split_anyway(mut self, paths: Vec<String>) -> Result<Self> {
        if !paths.is_empty() {
            self.search.options.split_anyway.extend(paths);
            self.check_unchanged()?;
            self.plan = plan(&self.search, &self.analysis.project)?;
        }
        Ok(self)
    }

    /// Writes the edits and looks at the tree again. If any source file has changed since it was read, none is written.
    pub fn apply(self) -> Result<Applied> {
        self.check_unchanged()?;
        let Search { reader, extractor, .. } = &self.search;
        self.plan.apply(reader.root())?;
        let project = reader.step("Reading the project again", || extractor.run(&reader.sources()))?;
        Ok(Applied { findings: self.search.findings(&project), project, plan: self.plan })
    }

    fn check_unchanged(&self) -> Result<()> {
        check_unchanged(self.search.reader, self.analysis.graph(), self.started)
    }
}

impl Report for Repairs<'_> {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::untangle(&view(self.analysis.graph(), &self.findings, &self.plan), options, out)
    }
}

/// Repairs that have been written.
#[derive(Debug)]
pub struct Applied {
    project: Project,
    findings: Vec<Diagnostic>,
    plan: Plan,
}

impl Applied {
    /// What remains, the most worth acting on first.
    pub fn findings(&self) -> &[Diagnostic] {
        &self.findings
    }
}

impl Report for Applied {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::untangle(&view(self.project.graph(), &self.findings, &self.plan).applied(), options, out)
    }
}

fn plan(search: &Search, project: &Project) -> Result<Plan> {
    let Search { reader, extractor, options } = search;
    let plan = || depgraph_untangle::plan(project, extractor, &reader.sources(), options);
    Ok(reader.step("Planning and checking repairs", plan)?)
}

fn view<'a>(graph: &'a Graph, findings: &'a [Diagnostic], plan: &'a Plan) -> UntangleView<'a> {
    let repaired = plan.repaired().iter().map(|repaired| &repaired.finding);
    let declined = plan.declined().iter().map(|declined| (&declined.finding, declined.reason.as_str()));
    let files = plan.changes().iter().map(|change| (change.path.as_str(), change.before.is_none()));
    UntangleView::new(graph, findings).plan(repaired, declined).edits(&plan.diff(), files)
}
