//! An earlier revision, laid over the working tree in memory.

use depgraph_core::Graph;
use depgraph_extract::{ErrorKind, Extractor, Project, Sources};
use depgraph_impact::git::{ChangedFile, Diff, Repository};

use crate::config::{Config, ConfigFile, FILE_NAME};
use crate::error::{Error, Result};
use crate::session::Session;

pub(super) struct Revision {
    pub sources: Sources,
    diff: Diff,
}

impl Revision {
    /// The last commit that `name` and `HEAD` share.
    pub fn open(session: &Session, name: &str) -> Result<Self> {
        let repository = Repository::open(session.root()).map_err(|cause| {
            Error::new(format!("comparing with `{name}` needs git: {cause}")).help("run it inside a git work tree")
        })?;
        let diff = repository.diff(name)?;
        Ok(Self { sources: session.sources().revision(diff.base_overlay()), diff })
    }

    /// Its graph, which is empty if it had no source yet.
    pub fn graph(&self, session: &Session, extractor: &Extractor) -> Result<Graph> {
        match session.progress("Reading the base revision", || extractor.run(&self.sources)) {
            Err(error) if error.kind() == ErrorKind::NoSource => Ok(Graph::default()),
            other => Ok(other.map(Project::into_graph)?),
        }
    }

    /// The old and the new path of each file that has moved since.
    pub fn moves(&self) -> Vec<(&str, &str)> {
        self.diff.files.iter().filter_map(ChangedFile::rename).collect()
    }

    /// The configuration of the time, if it was another and still parses.
    pub fn config(&self) -> Option<Config> {
        self.diff.files.iter().find(|file| file.path() == FILE_NAME)?;
        Config::parse(ConfigFile { name: FILE_NAME, text: self.sources.read_text(FILE_NAME).ok()? }).ok()
    }
}
