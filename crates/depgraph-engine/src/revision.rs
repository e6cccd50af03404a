//! An earlier revision, laid over the working tree in memory.

use depgraph_core::Graph;
use depgraph_extract::{Extractor, Project, Sources};
use depgraph_impact::git::{ChangedFile, Diff, Repository};

use crate::config::{Config, ConfigFile, FILE_NAME, Matching};
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;

pub struct Revision {
    pub sources: Sources,
    /// From it to the working tree.
    pub diff: Diff,
}

impl Revision {
    /// The last commit that `name` and `HEAD` share.
    pub fn open(reader: &Reader, name: &str) -> Result<Self> {
        let repository = Repository::open(reader.root()).map_err(|cause| {
            Error::new(ErrorKind::Git, format!("comparing with `{name}` needs git: {cause}"))
                .with_help("run it inside a git work tree")
        })?;
        Ok(Self::base_of(reader, repository.diff(name)?))
    }

    pub fn base_of(reader: &Reader, diff: Diff) -> Self {
        Self { sources: reader.sources().revision(diff.base_overlay()), diff }
    }

    /// `None` if it had no source yet.
    pub fn project(&self, reader: &Reader, extractor: &Extractor) -> Result<Option<Project>> {
        match reader.step("Reading the base revision", || extractor.run(&self.sources)) {
            Err(error) if error.kind() == depgraph_extract::ErrorKind::NoSource => Ok(None),
            other => Ok(Some(other?)),
        }
    }

    /// The same, with the links that the configuration declares today.
    pub fn linked_project(&self, reader: &Reader, extractor: &Extractor) -> Result<Option<Project>> {
        self.project(reader, extractor)?.map(|project| reader.with_links(project, Matching::Optional)).transpose()
    }

    /// Its graph, which is empty if it had no source yet.
    pub fn graph(&self, reader: &Reader, extractor: &Extractor) -> Result<Graph> {
        Ok(self.project(reader, extractor)?.map(Project::into_graph).unwrap_or_default())
    }

    /// The old and the new path of each file that has moved since.
    pub fn moves(&self) -> Vec<(String, String)> {
        let renames = self.diff.files.iter().filter_map(ChangedFile::rename);
        renames.map(|(old, new)| (old.to_owned(), new.to_owned())).collect()
    }

    /// The configuration of the time, if it was another and still parses.
    pub fn config(&self) -> Option<Config> {
        self.diff.files.iter().find(|file| file.path() == FILE_NAME)?;
        Config::parse(ConfigFile { name: FILE_NAME, text: self.sources.read_text(FILE_NAME).ok()? }).ok()
    }
}
