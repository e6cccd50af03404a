//! The one seam to the file system: a folder, files in memory, or changes on top of either.

pub(crate) mod inputs;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use self::inputs::{Input, InputLog, Look, Outcome};
use crate::{path, text};

/// A file this new could change again within the same tick of a coarse clock.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// The tree to analyse. Paths are relative to its root, with `/`. Outside the root, only git's settings,
/// ignore files and index are read.
#[derive(Clone, Debug)]
pub struct Sources {
    root: Option<Arc<Path>>,
    /// Files that stand in for those on disk. `None` removes one.
    changes: Arc<BTreeMap<String, Option<Arc<[u8]>>>>,
    /// Those of the changes that come from a commit.
    committed: Arc<BTreeSet<String>>,
    /// Where each look at a file is noted.
    log: Option<InputLog>,
}

pub(crate) struct Entry {
    pub name: String,
    pub kind: EntryKind,
}

#[derive(PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    Folder,
    /// To this path inside the root.
    Link(String),
    LinkOutside,
    /// These two have the cause.
    BrokenLink(String),
    Unreadable(String),
}

/// A shortcut to a file's hash: if this is the same, so is the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub size: u64,
    modified: Duration,
    /// Where the system has it: tools that restore the time of modification cannot restore this.
    changed: Duration,
}

impl Stamp {
    fn new(metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?)
        };
        #[cfg(not(unix))]
        let changed = modified;
        let settled = UNIX_EPOCH.elapsed().ok()?.saturating_sub(SETTLING_TIME);
        (modified.max(changed) < settled).then_some(Self { size: metadata.len(), modified, changed })
    }
}

impl Sources {
    /// The files under `root`.
    pub fn folder(root: impl AsRef<Path>) -> Self {
        let root = fs::canonicalize(&root).unwrap_or_else(|_| root.as_ref().to_owned());
        Self { root: Some(root.into()), changes: Arc::default(), committed: Arc::default(), log: None }
    }

    /// Just these paths and contents.
    pub fn memory(files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Self {
        let empty = Self { root: None, changes: Arc::default(), committed: Arc::default(), log: None };
        empty.overlay(files.into_iter().map(|(path, bytes)| (path, Some(bytes.into()))))
    }

    /// The same tree with some files replaced or added, or removed where the content is `None`. Nothing is written.
    #[must_use]
    pub fn overlay(&self, changes: impl IntoIterator<Item = (impl Into<String>, Option<Vec<u8>>)>) -> Self {
        let mut merged = BTreeMap::clone(&self.changes);
        merged.extend(changes.into_iter().map(|(path, bytes)| (path.into(), bytes.map(Arc::from))));
        Self { changes: Arc::new(merged), ..self.clone() }
    }

    /// An [overlay](Self::overlay) of the files of a commit. Git tracked them, so its ignore rules do not hide them.
    #[must_use]
    pub fn revision(&self, changes: impl IntoIterator<Item = (impl Into<String>, Option<Vec<u8>>)>) -> Self {
        let changes: Vec<(String, _)> = changes.into_iter().map(|(path, bytes)| (path.into(), bytes)).collect();
        let committed = changes.iter().filter(|(_, bytes)| bytes.is_some()).map(|(path, _)| path.clone()).collect();
        Self { committed: Arc::new(committed), ..self.overlay(changes) }
    }

    /// The bytes of a regular file.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_at_most(path, u64::from(u32::MAX))
    }

    /// The text of a file as extraction sees it, which is what offsets refer to: UTF-8 whatever the encoding, with no
    /// byte order mark, and with LF for a lone CR.
    pub fn read_text(&self, path: &str) -> io::Result<String> {
        self.read(path).map(text::decode)
    }

    pub(crate) fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Whether some files stand in for those on disk.
    pub(crate) fn is_overlay(&self) -> bool {
        !self.changes.is_empty()
    }

    /// The same tree, noting in `log` what is seen of its files.
    pub(crate) fn logged(&self, log: &InputLog) -> Self {
        Self { log: Some(log.clone()), ..self.clone() }
    }

    /// Notes a look at `path`, or one that a cache has saved.
    pub(crate) fn note(&self, path: &str, look: Look, outcome: Outcome, stamp: Option<Stamp>) {
        if let Some(log) = &self.log {
            log.add(Input { path: path.to_owned(), look, outcome, stamp });
        }
    }

    fn noted(&self, path: &str, look: Look, read: impl FnOnce() -> io::Result<Vec<u8>>) -> io::Result<Vec<u8>> {
        if self.log.is_none() {
            return read();
        }
        let (stamp, bytes) = (self.stamp(path), read());
        self.note(path, look, Outcome::of(&bytes), stamp);
        bytes
    }

    pub(crate) fn read_at_most(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.noted(path, Look::Read(limit), || {
            if self.changes.contains_key(path) { self.fetch(path, limit) } else { read(&self.confine(path)?, limit) }
        })
    }

    /// Reads what `list` gave as a file, which needs no check for links.
    pub(crate) fn read_listed(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.noted(path, Look::ReadListed(limit), || self.fetch(path, limit))
    }

    fn fetch(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        match (self.changes.get(path), &self.root) {
            (Some(Some(bytes)), _) if bytes.len() as u64 > limit => Err(too_large(bytes.len() as u64, limit)),
            (Some(Some(bytes)), _) => Ok(bytes.to_vec()),
            (None, Some(root)) => read(&root.join(path), limit),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    pub(crate) fn is_file(&self, path: &str) -> bool {
        let on_disk = || self.root.as_ref().is_some_and(|root| root.join(path).is_file());
        let is_file = self.changes.get(path).map_or_else(on_disk, Option::is_some);
        self.note(path, Look::IsFile, Outcome::IsFile(is_file), None);
        is_file
    }

    /// Whether a [revision](Self::revision) supplies the file `path`, or one below it.
    pub(crate) fn is_committed(&self, path: &str) -> bool {
        let inside = format!("{path}/");
        self.committed.contains(path)
            || self.committed.range(inside.clone()..).next().is_some_and(|known| known.starts_with(&inside))
    }

    /// `None` if only the content can tell whether the file has changed.
    pub(crate) fn stamp(&self, path: &str) -> Option<Stamp> {
        let root = self.root.as_ref().filter(|_| !self.changes.contains_key(path))?;
        Stamp::new(&fs::metadata(root.join(path)).ok()?)
    }

    /// The entries of a folder, in no order.
    pub(crate) fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut changed: BTreeMap<&str, Option<EntryKind>> = BTreeMap::new();
        for (path, bytes) in self.changes.range(prefix.clone()..).take_while(|(path, _)| path.starts_with(&prefix)) {
            match path[prefix.len()..].split_once('/') {
                Some(("" | "." | "..", _)) => {}
                Some((name, _)) if bytes.is_some() => _ = changed.insert(name, Some(EntryKind::Folder)),
                Some(_) => {}
                None => _ = changed.insert(&path[prefix.len()..], bytes.as_ref().map(|_| EntryKind::File)),
            }
        }
        // A folder that the changes bring may be a link on disk.
        let on_disk = self.root.as_ref().filter(|_| changed.is_empty() || self.is_real_folder(folder));
        let mut entries = on_disk.map(|root| list(root, folder)).transpose()?.unwrap_or_default();
        entries.retain(|entry| !changed.contains_key(entry.name.as_str()));
        entries.extend(changed.into_iter().filter_map(|(name, kind)| Some(Entry { name: name.into(), kind: kind? })));
        Ok(entries)
    }

    fn is_real_folder(&self, folder: &str) -> bool {
        let path = self.root.as_ref().map(|root| root.join(folder));
        path.is_some_and(|path| path.is_dir() && fs::canonicalize(&path).is_ok_and(|real| real == path))
    }

    fn confine(&self, path: &str) -> io::Result<PathBuf> {
        let root = self.root.as_ref().ok_or(ErrorKind::NotFound)?;
        let real = fs::canonicalize(root.join(path))?;
        if !real.starts_with(root) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it lies outside the root"));
        }
        // Opening a FIFO would wait for a writer.
        if real.is_file() { Ok(real) } else { Err(io::Error::other("it is not a regular file")) }
    }
}

fn too_large(size: u64, limit: u64) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("its {size} bytes are over the limit of {limit}"))
}

fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(too_large(size, limit));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn list(root: &Path, folder: &str) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let (name, kind) = match (entry.file_name().into_string(), entry.file_type()?) {
            (Err(name), _) => (name.to_string_lossy().into(), EntryKind::Unreadable("its name is not UTF-8".into())),
            (Ok(name), kind) if kind.is_file() => (name, EntryKind::File),
            (Ok(name), kind) if kind.is_dir() => (name, EntryKind::Folder),
            (Ok(name), kind) if kind.is_symlink() => (name, link(root, &entry.path())),
            (Ok(name), _) => (name, EntryKind::Unreadable("it is not a regular file".into())),
        };
        entries.push(Entry { name, kind });
    }
    Ok(entries)
}

fn link(root: &Path, link: &Path) -> EntryKind {
    match fs::canonicalize(link) {
        Ok(real) => real.strip_prefix(root).map_or(EntryKind::LinkOutside, |inside| {
            EntryKind::Link(inside.iter().fold(String::new(), |path, part| path::join(&path, &part.to_string_lossy())))
        }),
        Err(error) => EntryKind::BrokenLink(format!("the link leads nowhere: {error}")),
    }
}
