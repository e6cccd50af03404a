//! One project's checksummed files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::folder;
use crate::ecosystem::ECOSYSTEMS;

static FINGERPRINT: LazyLock<u64> = LazyLock::new(|| {
    let dialects = ECOSYSTEMS.iter().flat_map(|ecosystem| ecosystem.dialects);
    let grammars = dialects.filter_map(|dialect| dialect.grammar).map(|grammar| grammar().parse_state_count() as u64);
    grammars.fold(0, |seed, states| xxh3_64_with_seed(env!("DEPGRAPH_EXTRACTOR").as_bytes(), seed ^ states))
});

/// One project's part of the cache.
pub(crate) struct Store {
    folder: PathBuf,
}

impl Store {
    pub(crate) fn open(cache_dir: &Path, root: &Path) -> Self {
        let folder = folder::project_cache_dir(cache_dir, root);
        folder::remove_drafts(&folder);
        Self { folder }
    }

    /// What this build last wrote under `name`, if that was of this `generation` and is whole.
    pub(crate) fn read(&self, name: &str, generation: u64) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.folder.join(name)).ok()?;
        let (body, &sum) = bytes.split_last_chunk()?;
        let length = (sum == checksum(body, generation)).then_some(body.len())?;
        bytes.truncate(length);
        Some(bytes)
    }

    /// A write that fails leaves what was there.
    pub(crate) fn write(&self, name: &str, generation: u64, body: &[u8]) {
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(body)?;
            file.write_all(&checksum(body, generation))?;
            file.persist(self.folder.join(name))?;
            Ok(())
        };
        let _ = write();
    }
}

fn checksum(body: &[u8], generation: u64) -> [u8; 8] {
    xxh3_64_with_seed(body, *FINGERPRINT ^ generation).to_le_bytes()
}
