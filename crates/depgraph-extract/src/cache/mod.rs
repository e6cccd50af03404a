//! Facts kept between runs. Resolution is never cached, and any failure here is only a miss.
//!
//! A project's folder holds [`SHARDS`] files for each pass, so that they load in parallel and an edit rewrites one.
//! Each is a checksum and then its entries, and is renamed into place. The checksum is seeded with the extractor's
//! fingerprint, so another build's files look corrupt.

mod folder;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub use folder::{clear_cache, default_cache_dir, project_cache_dir};

use crate::ecosystem::ECOSYSTEMS;
use crate::facts::Depth;
use crate::load::Pass;
use crate::sources::Stamp;

pub(crate) const SHARDS: usize = 32;

static FINGERPRINT: LazyLock<u64> = LazyLock::new(|| {
    let dialects = ECOSYSTEMS.iter().flat_map(|ecosystem| ecosystem.dialects);
    let grammars = dialects.map(|dialect| (dialect.grammar)().parse_state_count() as u64);
    grammars.fold(0, |seed, states| xxh3_64_with_seed(env!("DEPGRAPH_EXTRACTOR").as_bytes(), seed ^ states))
});

/// The facts of one version of one file. The path also fixes the dialect.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Entry<'a> {
    pub path: &'a str,
    pub hash: u128,
    pub stamp: Option<Stamp>,
    #[serde(serialize_with = "as_bytes")]
    pub facts: &'a [u8],
}

fn as_bytes<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

pub(crate) fn shard_of(path: &str) -> usize {
    xxh3_64(path.as_bytes()) as usize % SHARDS
}

/// One project's part of the cache.
pub(crate) struct Store {
    folder: PathBuf,
}

impl Store {
    pub(crate) fn open(cache_dir: &Path, root: &Path) -> Self {
        let folder = project_cache_dir(cache_dir, root);
        folder::remove_drafts(&folder);
        Self { folder }
    }

    /// The bytes for [`entries`], or none.
    pub(crate) fn read(&self, pass: Pass, shard: usize) -> Vec<u8> {
        fs::read(self.file(pass, shard)).unwrap_or_default()
    }

    pub(crate) fn write(&self, pass: Pass, shard: usize, entries: &[Entry<'_>]) -> io::Result<()> {
        let body = postcard::to_allocvec(entries).map_err(io::Error::other)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&xxh3_64_with_seed(&body, *FINGERPRINT).to_le_bytes())?;
        file.write_all(&body)?;
        file.persist(self.file(pass, shard))?;
        Ok(())
    }

    fn file(&self, pass: Pass, shard: usize) -> PathBuf {
        let name = match pass {
            Pass::Facts(Depth::Imports) => "imports",
            Pass::Facts(Depth::Symbols) => "symbols",
            Pass::Sketched => "sketched",
        };
        self.folder.join(format!("{name}-{shard}"))
    }
}

/// The entries of a shard, sorted by path, the most recently used version of each file first.
pub(crate) fn entries(bytes: &[u8]) -> Vec<Entry<'_>> {
    let sound = |(sum, body): &(&[u8; 8], &[u8])| u64::from_le_bytes(**sum) == xxh3_64_with_seed(body, *FINGERPRINT);
    bytes.split_first_chunk().filter(sound).and_then(|(_, body)| postcard::from_bytes(body).ok()).unwrap_or_default()
}
