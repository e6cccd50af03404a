//! Tangled code, and its repair.

mod repairs;

use std::io::{self, Write};

use depgraph_core::{Diagnostic, Graph};
use depgraph_extract::{Extractor, Project};
use depgraph_render::{Format, Options, UntangleView};

pub use self::repairs::{Applied, RepairOptions, Repairs};
use crate::analysis::Analysis;
use crate::error::Result;
use crate::reader::Reader;
use crate::report::{DIAGNOSTIC_FORMATS, Report};

/// Method chains, hubs, import cycles and god classes.
#[derive(Debug)]
pub struct Findings {
    analysis: Analysis,
    findings: Vec<Diagnostic>,
}

impl Findings {
    pub(crate) fn new(reader: &Reader, path: Option<&str>) -> Result<Self> {
        let mut search = Search::new(reader)?;
        let analysis = search.analyse()?;
        search.narrow(&analysis, path)?;
        Ok(Self { findings: search.findings(&analysis.project), analysis })
    }

    /// The worst first.
    pub fn findings(&self) -> &[Diagnostic] {
        &self.findings
    }

    /// The graph that they were found in.
    pub fn graph(&self) -> &Graph {
        self.analysis.graph()
    }
}

impl Report for Findings {
    const EXTRA_FORMATS: &'static [Format] = DIAGNOSTIC_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::untangle(&UntangleView::new(self.graph(), &self.findings), options, out)
    }
}

/// Where to look, and what counts as a finding.
#[derive(Debug)]
struct Search<'a> {
    reader: &'a Reader,
    extractor: Extractor,
    options: depgraph_untangle::Options,
}

impl<'a> Search<'a> {
    fn new(reader: &'a Reader) -> Result<Self> {
        let mut options = reader.config.untangle.options(&reader.config.file)?;
        options.include_tests = reader.filter().counts_tests();
        Ok(Self { reader, extractor: depgraph_untangle::prepare(reader.extractor()), options })
    }

    fn analyse(&self) -> Result<Analysis> {
        self.reader.analyse(&self.extractor)
    }

    /// Looks only in the file, folder or domain at `path`, if there is one.
    fn narrow(&mut self, analysis: &Analysis, path: Option<&str>) -> Result<()> {
        let Some(path) = path else { return Ok(()) };
        let files: Vec<_> = analysis.files(path)?.into_iter().map(|file| analysis.graph().file(file)).collect();
        // To name only tests is to ask for them.
        self.options.include_tests |= files.iter().all(|file| file.test);
        self.options.files = Some(files.into_iter().map(|file| file.path.clone()).collect());
        Ok(())
    }

    fn findings(&self, project: &Project) -> Vec<Diagnostic> {
        let sources = self.reader.sources();
        self.reader.step("Looking for tangles", || depgraph_untangle::findings(project, &sources, &self.options))
    }
}
