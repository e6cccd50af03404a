//! The cache of facts and history, which all of a user's projects share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use depgraph_render::Options;

use crate::error::{Error, ErrorKind, Result};
use crate::report::Report;

/// The cache, which all of a user's projects share.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    freed_bytes: Option<u64>,
}

impl Cache {
    /// `DEPGRAPH_CACHE_DIR`, or else `depgraph` in the user's cache folder.
    pub fn locate() -> Result<Self> {
        let folder = depgraph_extract::default_cache_dir().ok_or_else(|| {
            Error::new(ErrorKind::Config, "there is no cache folder, as no home folder is known")
                .with_help("set DEPGRAPH_CACHE_DIR")
        })?;
        Ok(Self { folder, freed_bytes: None })
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Removes what is cached for every project, and gives the number of bytes freed.
    pub fn clear(&mut self) -> Result<u64> {
        let freed = depgraph_extract::clear_cache(&self.folder).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot clear the cache in {}: {cause}", self.folder.display()))
        })?;
        self.freed_bytes = Some(freed);
        Ok(freed)
    }
}

impl Report for Cache {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::internal::cache(&self.folder.display().to_string(), self.freed_bytes, options, out)
    }
}
