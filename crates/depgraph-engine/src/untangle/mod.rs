//! Tangled code, and its repair.

mod relocation;
mod repairs;

use std::io::{self, Write};
use std::time::SystemTime;

use depgraph_core::{Diagnostic, Graph};
use depgraph_extract::{Extractor, Project};
use depgraph_render::internal::count;
use depgraph_render::{Format, Options, UntangleView};

pub use self::relocation::{MoveOptions, Relocation};
pub use self::repairs::{Applied, RepairOptions, Repairs};
use crate::analysis::Analysis;
use crate::error::{Error, ErrorKind, Result};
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
        let analysis = reader.analyse(&search.extractor)?;
        search.aim(&analysis, path)?;
        Ok(Self { findings: search.findings(&analysis.project), analysis })
    }

    /// The most worth acting on first.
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

    /// Learns how often each file changes, and looks only in the file, folder or domain at `path`, if there is one.
    fn aim(&mut self, analysis: &Analysis, path: Option<&str>) -> Result<()> {
        let history = self.reader.history();
        let commits =
            analysis.graph().files().iter().map(|file| (file.path.clone(), history.age(&file.path, 0).commits));
        self.options.commits = commits.collect();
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

/// Reads the tree. With `tidies_up`, what an interrupted write left in it is removed.
fn read_tidied(reader: &Reader, extractor: &Extractor, tidies_up: bool) -> Result<Analysis> {
    let analysis = reader.analyse(extractor)?;
    let removed = if tidies_up { depgraph_untangle::tidy_up(reader.root(), &analysis.project)? } else { Vec::new() };
    if !removed.is_empty() {
        reader.warn(&format!("removed {} that an interrupted --fix or move left behind", count(removed.len(), "file")));
    }
    if removed.iter().any(|path| analysis.graph().find(path).is_some()) {
        reader.analyse(extractor)
    } else {
        Ok(analysis)
    }
}

/// A plan rests on every file that was read since `started`, and itself checks only those that it edits.
fn check_unchanged(reader: &Reader, graph: &Graph, started: SystemTime) -> Result<()> {
    for path in graph.files().iter().map(|file| &file.path) {
        let modified = reader.root().join(path).metadata().and_then(|metadata| metadata.modified());
        // A time in the future comes from a wrong clock, and tells nothing.
        if modified.is_ok_and(|time| started < time && time <= SystemTime::now()) {
            let cause = format!("`{path}` has changed since it was read; no file was changed");
            return Err(Error::new(ErrorKind::Stale, cause).with_help("run the command again"));
        }
    }
    Ok(())
}
