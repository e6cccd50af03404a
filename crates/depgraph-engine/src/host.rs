//! A project on disk, and the settings that hold for every question about it.

use std::path::{Path, PathBuf};

use depgraph_core::{EdgeFilter, EdgeKind};
use depgraph_extract::Extractor;
use depgraph_render::{Format, Options};

use crate::error::Result;
use crate::event::{Event, Listener};
use crate::reader::Reader;
use crate::root::Root;
use crate::rules::{Explanation, InitialConfig};
use crate::snapshot::Snapshot;

/// A project on disk, and the settings that hold for every question about it. It has read nothing yet.
#[derive(Clone, Debug)]
#[must_use]
pub struct Host {
    pub(crate) root: Root,
    pub(crate) exclude: Vec<String>,
    /// Which files and statements count in cycles and metrics.
    pub(crate) filter: EdgeFilter,
    pub(crate) cache_dir: Option<PathBuf>,
    pub(crate) leaks_graphs: bool,
    pub(crate) listener: Listener,
    /// What every extractor starts from, so that they can share facts.
    pub(crate) extractor: Extractor,
}

impl Host {
    /// The project whose root is `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Root::open(folder.as_ref()).map(Self::at)
    }

    /// The project around `folder`: the nearest folder with a `depgraph.toml`, else the git top level, else `folder`.
    pub fn discover(folder: impl AsRef<Path>) -> Result<Self> {
        Root::discover(folder.as_ref()).map(Self::at)
    }

    fn at(root: Root) -> Self {
        Self {
            root,
            exclude: Vec::new(),
            filter: EdgeFilter::default(),
            cache_dir: depgraph_extract::default_cache_dir(),
            leaks_graphs: false,
            listener: Listener::new(|_| {}),
            extractor: Extractor::new(),
        }
    }

    /// Leaves out the paths that match `globs`, beside those that the configuration excludes.
    pub fn exclude(mut self, globs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.exclude.extend(globs.into_iter().map(Into::into));
        self
    }

    /// Whether test files count in cycles and metrics. By default they do not.
    pub fn include_tests(self, include: bool) -> Self {
        Self { filter: self.filter.tests(include), ..self }
    }

    /// Whether calls to HTTP endpoints count as dependencies. By default they do not.
    pub fn http(self, count: bool) -> Self {
        Self { filter: self.filter.kind(EdgeKind::Http, count), ..self }
    }

    /// Whether to read and write the [`Cache`](crate::Cache). By default it does.
    pub fn cache(self, used: bool) -> Self {
        Self { cache_dir: depgraph_extract::default_cache_dir().filter(|_| used), ..self }
    }

    /// Reads a path in a question from `folder` first, as a shell would, and only then from the root.
    pub fn working_dir(self, folder: impl AsRef<Path>) -> Self {
        Self { root: self.root.with_working_dir(folder.as_ref()), ..self }
    }

    /// For a server: keeps each file's facts in memory, so that later snapshots parse only what has changed.
    pub fn keep_in_memory(self) -> Self {
        Self { extractor: self.extractor.keep_in_memory(), ..self }
    }

    /// For a process that ends with its answer: never frees a graph, which would only cost time.
    pub fn leak_graphs(self) -> Self {
        Self { leaks_graphs: true, ..self }
    }

    /// Calls `listen` with each warning and each step of progress.
    pub fn on_event(self, listen: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Listener::new(listen), ..self }
    }

    /// The project's folder, with links resolved.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// Options for a report on this project, whose SARIF and annotations then have paths from the top of its repository.
    pub fn report_options(&self, format: Format) -> Options {
        Options::new(format).root_in_repository(self.root.in_repository())
    }

    /// Reads the configuration, and gives the project to ask questions of.
    pub fn snapshot(&self) -> Result<Snapshot> {
        Reader::new(self.clone()).map(Snapshot::new)
    }

    /// Writes [`Snapshot::initial_config`] to `depgraph.toml`, unless there is one.
    pub fn init(&self) -> Result<InitialConfig> {
        InitialConfig::create(self)
    }

    /// Explains a kind of rule or one of the project's rules, or else lists the kinds. A kind is explained even when
    /// the configuration is broken.
    pub fn explain(&self, rule: Option<&str>) -> Result<Explanation> {
        Explanation::new(self.root(), rule)
    }
}
