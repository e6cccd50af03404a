//! Reads a project as its host and its configuration say. Every question gets its graph here.

use std::path::Path;
use std::sync::Arc;

use depgraph_core::{EdgeFilter, EdgeKind, PathPattern};
use depgraph_extract::{Extractor, Project, Sources};
use depgraph_impact::History;
use depgraph_impact::git::Repository;

use crate::analysis::Analysis;
use crate::config::{Config, Matching};
use crate::error::Result;
use crate::event::Event;
use crate::host::Host;

#[derive(Debug)]
pub struct Reader {
    pub host: Host,
    pub config: Config,
}

impl Reader {
    pub fn new(host: Host) -> Result<Self> {
        Ok(Self { config: Config::load(host.root())?, host })
    }

    /// Canonical.
    pub fn root(&self) -> &Path {
        self.host.root()
    }

    /// Which files and statements count in cycles and metrics.
    pub fn filter(&self) -> EdgeFilter {
        self.host.filter
    }

    /// The working tree.
    pub fn sources(&self) -> Sources {
        Sources::folder(self.root())
    }

    /// An extractor for the file graph alone, to which a question adds the depth that it needs.
    pub fn extractor(&self) -> Extractor {
        let mut extractor = self.host.extractor.clone().http(self.filter().counts(EdgeKind::Http));
        for glob in self.config.exclude.iter().chain(&self.host.exclude) {
            extractor = extractor.exclude(glob);
        }
        for glob in &self.config.include {
            extractor = extractor.include(glob);
        }
        if let Some(size) = self.config.max_file_size {
            extractor = extractor.max_file_size(size.bytes());
        }
        if let Some(folder) = &self.host.cache_dir {
            extractor = extractor.cache_dir(folder);
        }
        extractor
    }

    /// An extractor for the graph of uses. Only symbols show the unseen callers, and a handler has its HTTP callers.
    pub fn use_extractor(&self) -> Extractor {
        self.extractor().frameworks(true)
    }

    /// The working tree with its declared links. `extractor` starts from [`Self::use_extractor`].
    pub fn analyse_uses(&self, extractor: &Extractor) -> Result<Analysis> {
        self.analysis_of(self.with_links(self.read(extractor)?, self.matching())?)
    }

    /// The working tree as it is now, and its domains. Warns of what could not be read.
    pub fn analyse(&self, extractor: &Extractor) -> Result<Analysis> {
        self.analysis_of(self.read(extractor)?)
    }

    /// `project`, which has symbols, with the links that the configuration declares.
    pub fn with_links(&self, project: Project, matching: Matching) -> Result<Project> {
        if !self.config.has_links() {
            return Ok(project);
        }
        let links = self.config.links(&project, &self.config.domains_of(project.graph()), matching)?;
        Ok(project.with_links(&links))
    }

    /// The patterns of the files that affect no test. `changed` has the paths of the diff, if there is one.
    pub fn inert(&self, analysis: &Analysis, changed: &[&str]) -> Result<Vec<PathPattern>> {
        self.config.inert(self.root(), &analysis.project, &analysis.domains, changed, self.matching())
    }

    fn matching(&self) -> Matching {
        if self.host.exclude.is_empty() { Matching::Required } else { Matching::Optional }
    }

    fn read(&self, extractor: &Extractor) -> Result<Project> {
        Ok(self.step("Reading the project", || extractor.run(&self.sources()))?)
    }

    fn analysis_of(&self, project: Project) -> Result<Analysis> {
        let project = Arc::new(project);
        if self.host.leaks_graphs {
            std::mem::forget(Arc::clone(&project));
        }
        let graph = project.graph();
        let unread: Vec<_> = graph.skipped().iter().filter(|skip| skip.reason.is_warning()).collect();
        if !unread.is_empty() {
            self.host.listener.send(Event::Unread(&unread));
        }
        // A host that hides a domain's files is no mistake in the configuration.
        if self.host.exclude.is_empty() {
            self.config.check_domains(graph, |warning| self.warn(warning))?;
        }
        let domains = self.config.domains_of(graph);
        Ok(Analysis::new(project, domains, self.host.root.clone()))
    }

    /// What git knows of the files, or why it knows nothing.
    pub fn history(&self) -> History {
        let cache = self.host.cache_dir.as_ref().map(|folder| depgraph_extract::project_cache_dir(folder, self.root()));
        match Repository::open(self.root()) {
            Ok(repository) => repository.history(cache.as_deref()),
            Err(cause) => History::unknown(cause.to_string()),
        }
    }

    /// Runs `work`, which may take long, and tells the listener when it starts and ends.
    pub fn step<T>(&self, activity: &str, work: impl FnOnce() -> T) -> T {
        self.host.listener.send(Event::Started(activity));
        let result = work();
        self.host.listener.send(Event::Finished);
        result
    }

    pub fn warn(&self, message: &str) {
        self.host.listener.send(Event::Warning(message));
    }
}
