//! The answers on a change: what it reaches, and the tests to run for it.

mod diff;
mod pipeline;
mod save;
mod subject;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use depgraph_core::Graph;
use depgraph_extract::Sources;
use depgraph_impact::{Impact, TestSelection, blast_radius, select_tests};
use depgraph_render::{Format, ImpactView, Options, Pipeline};
use jiff::Timestamp;

pub use self::subject::Subject;
pub(crate) use self::subject::seeds_of;
use crate::analysis::Analysis;
use crate::clock;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;
use crate::report::Report;

/// How far to follow a change. The weights and thresholds come from the configuration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImpactOptions {
    /// Which files to follow past the first hop. The default is all of them.
    pub scope: Scope,
    /// How many hops from file to file to report. The default is 3.
    pub depth: u32,
    /// Whether to report tests, as it does by default.
    pub tests: bool,
}

impl Default for ImpactOptions {
    fn default() -> Self {
        let defaults = depgraph_impact::Options::default();
        Self { scope: Scope::Global, depth: defaults.depth, tests: defaults.tests }
    }
}

/// Which files to follow past the first hop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// All of them.
    Global,
    /// Those that differ from `HEAD`.
    Working,
    /// Those changed since the merge base with `main` or `master`.
    Branch,
}

impl Scope {
    fn paths(self, reader: &Reader) -> Result<Option<BTreeSet<String>>> {
        if self == Self::Global {
            return Ok(None);
        }
        let repository = subject::repository(reader, "--scope")?;
        if self == Self::Working {
            return Ok(Some(repository.uncommitted()?.into_iter().collect()));
        }
        let branch = repository.main_branch().ok_or_else(|| {
            Error::new(ErrorKind::Git, "there is no branch called main or master")
                .with_help("use --scope working or --scope global")
        })?;
        Ok(Some(repository.diff(branch)?.files.into_iter().filter_map(|file| file.new_path).collect()))
    }
}

/// What a change reaches, what it breaks and how risky it is.
#[derive(Debug)]
pub struct BlastRadius {
    analysis: Analysis,
    impact: Impact,
    pipeline: Pipeline,
    subject: Subject,
    max_nodes: Option<usize>,
    root: PathBuf,
    time: Timestamp,
}

impl BlastRadius {
    pub(crate) fn new(reader: &Reader, subject: &Subject, asked: &ImpactOptions) -> Result<Self> {
        let time = clock::now()?;
        let mut options = reader.config.impact.options(&reader.config.file)?;
        options.depth = asked.depth;
        options.tests = asked.tests;
        options.now = time.as_second();
        options.scope = asked.scope.paths(reader)?;

        let (start, history) = std::thread::scope(|scope| {
            let history = scope.spawn(|| reader.history());
            (subject.resolve(reader), history.join())
        });
        let (analysis, seeds) = start?;
        let history = history.unwrap_or_else(|panic| std::panic::resume_unwind(panic));

        let (graph, sources) = (analysis.graph(), reader.sources());
        let mut impact = blast_radius(graph, &seeds, &history, &options);
        let paths = analysis.project.paths().iter().map(String::as_str);
        impact.read_text(graph, &seeds, paths, |path| searchable_text(&sources, path));
        let pipeline = pipeline::of(reader, &analysis, &seeds, &impact.tests, &impact.unknown);
        Ok(Self {
            analysis,
            impact,
            pipeline,
            subject: subject.clone(),
            max_nodes: None,
            root: reader.root().to_owned(),
            time,
        })
    }

    /// The dependents, the breaks and the verdict.
    pub fn impact(&self) -> &Impact {
        &self.impact
    }

    /// The graph that they were found in.
    pub fn graph(&self) -> &Graph {
        self.analysis.graph()
    }

    /// The commands that run the tests, and the workspace members that the change reaches.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Text, Markdown and pictures stop at the last whole depth within this many dependents. The default is 100.
    #[must_use]
    pub fn max_nodes(self, max_nodes: usize) -> Self {
        Self { max_nodes: Some(max_nodes), ..self }
    }

    /// Writes the Markdown report to `.depgraph/reports`, under a name that replaces no other, and gives its path.
    pub fn save(&self) -> Result<String> {
        let mut markdown = Vec::new();
        depgraph_render::internal::full_impact(&self.view(), &Options::new(Format::Markdown), &mut markdown)?;
        save::report(&self.root, &markdown, &self.subject, self.time)
    }

    fn view(&self) -> ImpactView<'_> {
        let mut view = ImpactView::new(self.graph(), &self.impact).pipeline(&self.pipeline);
        if let Subject::Changed(base) = &self.subject {
            view = view.base(Some(base));
        }
        if let Some(max_nodes) = self.max_nodes {
            view = view.max_nodes(max_nodes);
        }
        view
    }
}

impl Report for BlastRadius {
    const EXTRA_FORMATS: &'static [Format] =
        &[Format::Mermaid, Format::Dot, Format::List, Format::Sarif, Format::Github];

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::impact(&self.view(), options, out)
    }
}

/// The text of a file, unless it is binary.
fn searchable_text(sources: &Sources, path: &str) -> Option<String> {
    sources.read_text(path).ok().filter(|text| !text.contains('\0'))
}

/// The test files to run for a change.
#[derive(Debug)]
pub struct Tests {
    analysis: Analysis,
    selection: TestSelection,
    pipeline: Pipeline,
}

impl Tests {
    pub(crate) fn new(reader: &Reader, subject: &Subject) -> Result<Self> {
        let (analysis, seeds) = subject.resolve(reader)?;
        let selection = select_tests(analysis.graph(), &seeds);
        let pipeline = pipeline::of(reader, &analysis, &seeds, &selection.tests, &selection.unknown);
        Ok(Self { analysis, selection, pipeline })
    }

    /// The commands that run the tests, and the workspace members that the change reaches.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Fails if [`Format::Commands`] would have to leave out a test.
    pub fn check_commands(&self) -> Result<()> {
        pipeline::check(&self.pipeline)
    }

    /// The tests, nearest first, and whatever made the list wider.
    pub fn selection(&self) -> &TestSelection {
        &self.selection
    }

    /// The graph that they were found in.
    pub fn graph(&self) -> &Graph {
        self.analysis.graph()
    }
}

impl Report for Tests {
    const EXTRA_FORMATS: &'static [Format] = &[Format::List, Format::Commands];

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::internal::tests_in_pipeline(self.graph(), &self.selection, &self.pipeline, options, out)
    }
}
