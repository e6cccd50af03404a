//! From a path to its facts: out of memory, out of the cache, or by reading and parsing.

use std::io::ErrorKind;
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use depgraph_core::{FileId, SkipReason, Skipped};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::cache::Store;
use crate::discover::{Filter, is_minified};
use crate::ecosystem::Reader;
use crate::facts::{Depth, FileFacts};
use crate::sources::Stamp;
use crate::sources::inputs::{Look, Outcome};
use crate::text::Decoded;
use crate::workspace::SourceFile;
use crate::{Sources, sketch, text};

/// A NUL this early means that the file is not text.
const BINARY_PROBE: usize = 1024;
/// The files of the cache for each pass. They load in parallel, and an edit rewrites one.
const SHARDS: usize = 32;

/// What is wanted of a file. Each is cached by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Pass {
    Facts(Depth),
    /// Those at [`Depth::Symbols`], with a sketch.
    Sketched,
}

impl Pass {
    fn shard_name(self, shard: usize) -> String {
        let name = match self {
            Self::Facts(Depth::Imports) => "imports",
            Self::Facts(Depth::Symbols) => "symbols",
            Self::Sketched => "sketched",
        };
        format!("{name}-{shard}")
    }
}

/// The facts of one version of one file. The path also fixes the dialect. A shard has them sorted by path, the most
/// recently used version of each file first.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry<'a> {
    path: &'a str,
    hash: u128,
    stamp: Option<Stamp>,
    #[serde(serialize_with = "as_bytes")]
    facts: &'a [u8],
}

fn as_bytes<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

fn shard_of(path: &str) -> usize {
    xxh3_64(path.as_bytes()) as usize % SHARDS
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub path: &'a str,
    pub reader: Reader,
    pub pass: Pass,
}

#[derive(Clone, Debug)]
pub(crate) struct Version {
    hash: u128,
    stamp: Option<Stamp>,
    facts: Arc<FileFacts>,
}

/// The latest facts of each file, for a process that analyses a tree more than once.
pub(crate) type Memory = Mutex<FxHashMap<(String, Pass), Version>>;

pub(crate) struct Loader<'a> {
    pub sources: &'a Sources,
    pub filter: &'a Filter,
    pub max_file_size: u64,
    pub store: Option<&'a Store>,
    pub memory: Option<&'a Memory>,
    pub parsed: AtomicUsize,
}

type Loaded = Result<Version, Skipped>;

impl Loader<'_> {
    /// The facts for each request, in order. Cached facts of files that are not in `paths` are dropped.
    pub(crate) fn load(&self, requests: &[Request<'_>], paths: &[String]) -> Vec<Result<Arc<FileFacts>, Skipped>> {
        let loaded: Vec<Loaded> = if let Some(store) = self.store {
            let mut order: Vec<_> = (0..requests.len()).map(|at| (shard_of(requests[at].path), at)).collect();
            order.sort_unstable_by_key(|&(shard, at)| (requests[at].pass, shard, at));
            let mut loaded: Vec<(usize, Loaded)> = order
                .par_chunk_by(|a, b| (a.0, requests[a.1].pass) == (b.0, requests[b.1].pass))
                .flat_map_iter(|group| {
                    let members: Vec<_> = group.iter().map(|&(_, at)| requests[at]).collect();
                    group.iter().map(|&(_, at)| at).zip(self.load_shard(store, group[0].0, &members, paths))
                })
                .collect();
            loaded.sort_unstable_by_key(|(at, _)| *at);
            loaded.into_iter().map(|(_, one)| one).collect()
        } else {
            let one = |request| self.remembered(request).map_or_else(|| self.load_file(request, &[]), Ok);
            requests.par_iter().with_max_len(8).map(one).collect()
        };
        for (request, version) in requests.iter().zip(&loaded) {
            if let Ok(Version { hash, stamp, .. }) = *version {
                self.sources.note(request.path, Look::ReadListed(self.max_file_size), Outcome::Content(hash), stamp);
            }
        }
        if let Some(memory) = self.memory {
            let mut memory = memory.lock().unwrap_or_else(PoisonError::into_inner);
            memory.retain(|(path, _), _| paths.binary_search(path).is_ok());
            for (request, version) in requests.iter().zip(&loaded) {
                memory.extend(version.iter().map(|version| ((request.path.to_owned(), request.pass), version.clone())));
            }
        }
        loaded.into_iter().map(|one| one.map(|version| version.facts)).collect()
    }

    /// Another pass over some files that have been loaded. `None` for one that has become unreadable since.
    pub(crate) fn load_again(
        &self,
        files: &[SourceFile],
        ids: &[FileId],
        pass: Pass,
        paths: &[String],
    ) -> Vec<Option<Arc<FileFacts>>> {
        let files = ids.iter().map(|id| &files[id.index()]);
        let requests: Vec<_> = files.map(|file| Request { path: &file.path, reader: file.reader, pass }).collect();
        self.load(&requests, paths).into_iter().map(Result::ok).collect()
    }

    fn load_shard(&self, store: &Store, shard: usize, requests: &[Request<'_>], paths: &[String]) -> Vec<Loaded> {
        let remembered: Vec<_> = requests.iter().map(|request| self.remembered(request)).collect();
        if remembered.iter().all(Option::is_some) {
            return remembered.into_iter().flatten().map(Ok).collect();
        }
        let pass = requests[0].pass;
        let bytes = store.read(&pass.shard_name(shard), 0).unwrap_or_default();
        let old: Vec<Entry<'_>> = postcard::from_bytes(&bytes).unwrap_or_default();
        let versions_of = |path: &str| {
            &old[old.partition_point(|entry| entry.path < path)..old.partition_point(|entry| entry.path <= path)]
        };
        let loaded: Vec<Loaded> = (requests, remembered)
            .into_par_iter()
            .with_max_len(8)
            .map(|(request, known)| known.map_or_else(|| self.load_file(request, versions_of(request.path)), Ok))
            .collect();

        let news: Vec<(&str, &Version, Vec<u8>)> = (requests, &loaded)
            .into_par_iter()
            .filter_map(|(request, version)| {
                let version = version.as_ref().ok()?;
                let stored = versions_of(request.path).iter().find(|entry| entry.hash == version.hash);
                let facts = match stored {
                    Some(entry) if version.stamp.is_none() || entry.stamp == version.stamp => return None,
                    Some(entry) => entry.facts.to_vec(),
                    None => postcard::to_allocvec(&*version.facts).ok()?,
                };
                Some((request.path, version, facts))
            })
            .collect();
        if !news.is_empty() {
            let mut entries: Vec<_> =
                news.iter().map(|(path, new, facts)| Entry { path, hash: new.hash, stamp: new.stamp, facts }).collect();
            entries.extend(old.iter().filter(|entry| paths.binary_search_by(|path| (**path).cmp(entry.path)).is_ok()));
            entries.sort_by_key(|entry| entry.path);
            // Two versions of a file stay: a diff needs the working copy and the base.
            let kept = entries.chunk_by(|a, b| a.path == b.path).flat_map(|versions| {
                std::iter::once(versions[0])
                    .chain(versions.iter().copied().find(|other| other.hash != versions[0].hash))
            });
            if let Ok(bytes) = postcard::to_allocvec(&kept.collect::<Vec<_>>()) {
                store.write(&pass.shard_name(shard), 0, &bytes);
            }
        }
        loaded
    }

    fn remembered(&self, request: &Request<'_>) -> Option<Version> {
        let key = (request.path.to_owned(), request.pass);
        let version = self.memory?.lock().unwrap_or_else(PoisonError::into_inner).get(&key)?.clone();
        let stamp = self.stamp(request.path);
        let same_bytes = || self.read(request.path).is_ok_and(|bytes| xxh3_128(&bytes) == version.hash);
        (self.vouches(stamp, version.stamp) || same_bytes()).then_some(Version { stamp, ..version })
    }

    /// A file that `include` lets in gets none, so that a run without the pattern looks at the file again.
    fn stamp(&self, path: &str) -> Option<Stamp> {
        self.sources.stamp(path).filter(|_| !self.filter.includes(path))
    }

    /// Whether the stamps show, with no reading, that the file is unchanged and would not be skipped now.
    fn vouches(&self, now: Option<Stamp>, then: Option<Stamp>) -> bool {
        now == then && now.is_some_and(|stamp| stamp.size <= self.max_file_size)
    }

    fn load_file(&self, request: &Request<'_>, stored: &[Entry<'_>]) -> Loaded {
        let &Request { path, reader, pass } = request;
        let is_kept = self.store.is_some() || self.memory.is_some();
        let stamp = is_kept.then(|| self.stamp(path)).flatten();
        let decode = |entry: &Entry<'_>| {
            Some(Version { hash: entry.hash, stamp, facts: Arc::new(postcard::from_bytes(entry.facts).ok()?) })
        };
        if let Some(version) = stored.iter().find(|entry| self.vouches(stamp, entry.stamp)).and_then(decode) {
            return Ok(version);
        }
        let bytes = self.read(path)?;
        let hash = if is_kept { xxh3_128(&bytes) } else { 0 };
        if let Some(version) = stored.iter().find(|entry| entry.hash == hash).and_then(decode) {
            return Ok(version);
        }
        let Decoded { text, malformed_line } = text::decode_checked(&bytes);
        drop(bytes);
        if memchr::memchr(0, &text.as_bytes()[..text.len().min(BINARY_PROBE)]).is_some() {
            return Err(Skipped::new(path, SkipReason::Binary, "it is not text in UTF-8, and has no byte order mark"));
        }
        self.parsed.fetch_add(1, Ordering::Relaxed);
        let extract = || match pass {
            Pass::Facts(depth) => reader.dialect.parse(&text, depth).map(|parsed| parsed.facts),
            Pass::Sketched => reader.dialect.parse(&text, Depth::Symbols).map(|parsed| FileFacts {
                sketch: sketch::read(reader.dialect.lexicon.terms, &text, &parsed.parts),
                ..parsed.facts
            }),
        };
        match catch_unwind(extract) {
            Ok(Ok(facts)) => Ok(Version { hash, stamp, facts: Arc::new(FileFacts { malformed_line, ..facts }) }),
            Ok(Err(_)) => Err(Skipped::new(path, SkipReason::TooComplex, "its parse went over the budget")),
            Err(_) => Err(Skipped::new(path, SkipReason::Unreadable, "depgraph failed on it, which is a bug")),
        }
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, Skipped> {
        match self.sources.read_listed(path, self.max_file_size) {
            Ok(bytes) if is_minified(path, &bytes) && !self.filter.includes(path) => {
                Err(Skipped::new(path, SkipReason::Minified, "minified, or a bundler's output"))
            }
            Ok(bytes) => Ok(bytes),
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                Err(Skipped::new(path, SkipReason::TooLarge, format!("{error}; `max-file-size` raises it")))
            }
            Err(error) => Err(Skipped::new(path, SkipReason::Unreadable, error.to_string())),
        }
    }
}
