//! The tree as a resolver sees it. Only `read` touches the disk.

use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use depgraph_core::{FileId, SkipReason, Skipped, UnresolvedReason};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::discover::Listing;
use crate::ecosystem::{Location, Reader};
use crate::facts::{FileFacts, Limit};
use crate::{Sources, path};

/// A manifest over this size is not read, and is reported.
const MAX_MANIFEST_SIZE: u64 = 256 << 20;

/// A source file that has been read.
#[derive(Clone)]
pub(crate) struct SourceFile {
    pub path: String,
    pub reader: Reader,
    pub facts: std::sync::Arc<FileFacts>,
}

pub(crate) struct Workspace<'a> {
    sources: &'a Sources,
    listing: &'a Listing,
    files: &'a [SourceFile],
    ids: FxHashMap<&'a str, FileId>,
    folders: FxHashSet<&'a str>,
    left_out: FxHashSet<&'a str>,
    /// What resolvers and the linker did not understand.
    gaps: Mutex<Vec<Skipped>>,
}

impl<'a> Workspace<'a> {
    pub(crate) fn new(sources: &'a Sources, listing: &'a Listing, files: &'a [SourceFile]) -> Self {
        let ids = files.iter().enumerate().map(|(index, file)| (file.path.as_str(), FileId::new(index))).collect();
        let folders = listing.folders.iter().map(String::as_str).collect();
        let left_out = listing.left_out.iter().map(String::as_str).collect();
        Self { sources, listing, files, ids, folders, left_out, gaps: Mutex::default() }
    }

    pub(crate) fn files(&self) -> &'a [SourceFile] {
        self.files
    }

    /// The name of the root folder, if the tree is on disk.
    pub(crate) fn root_name(&self) -> Option<&'a str> {
        self.sources.root()?.file_name()?.to_str()
    }

    pub(crate) fn path(&self, file: FileId) -> &'a str {
        &self.files[file.index()].path
    }

    pub(crate) fn facts(&self, file: FileId) -> &'a FileFacts {
        &self.files[file.index()].facts
    }

    /// The analysed source file at `path`, which may be a link to it.
    pub(crate) fn find(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).or_else(|| self.ids.get(self.listing.follow_links(path)?.as_str())).copied()
    }

    /// Every file that was discovered, source or not, sorted.
    pub(crate) fn paths(&self) -> &'a [String] {
        &self.listing.paths
    }

    /// The discovered files with this name, sorted.
    pub(crate) fn named(&self, name: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.paths().iter().map(String::as_str).filter(move |path| path.ends_with(name) && path::name(path) == name)
    }

    /// Whether a file was discovered at `path`, source or not.
    pub(crate) fn has_file(&self, path: &str) -> bool {
        let listed = |path: &str| self.paths().binary_search_by(|other| other.as_str().cmp(path)).is_ok();
        listed(path) || self.listing.follow_links(path).is_some_and(|real| listed(&real))
    }

    pub(crate) fn has_folder(&self, path: &str) -> bool {
        self.folders.contains(path)
            || self.listing.follow_links(path).is_some_and(|real| self.folders.contains(real.as_str()))
    }

    /// Whether `path` exists but was skipped, ignored or excluded. An import of it must resolve to nothing else.
    pub(crate) fn is_skipped(&self, path: &str) -> bool {
        self.is_left_out(path) && self.sources.is_file(path)
    }

    /// Whether `path`, or a folder around it, was skipped, ignored or excluded.
    pub(crate) fn is_left_out(&self, path: &str) -> bool {
        !self.left_out.is_empty() && path::ancestors(path).any(|around| self.left_out.contains(around))
    }

    /// Where an import of exactly `path` leads, if there is such a file.
    pub(crate) fn locate(&self, path: &str) -> Option<Location> {
        let skipped = || self.is_skipped(path).then_some(Location::Unresolved(UnresolvedReason::Skipped));
        self.find(path).map(Location::file).or_else(skipped)
    }

    /// The text of any file inside the root, even an ignored one such as `build/compile_commands.json`.
    /// If it exists and cannot be read, that is reported.
    pub(crate) fn read(&self, path: &str) -> Option<String> {
        let bytes = self.sources.read_at_most(path, MAX_MANIFEST_SIZE).inspect_err(|error| {
            if self.sources.is_file(path) {
                self.bad_manifest(path, error);
            }
        });
        let decoded = crate::text::decode_checked(&bytes.ok()?);
        // A source file is reported from its facts.
        if let Some(line) = decoded.malformed_line.filter(|_| self.find(path).is_none()) {
            self.add_gap(Skipped::new(path, SkipReason::PartlyParsed, malformed(line)));
        }
        Some(decoded.text)
    }

    /// The text of a source file, read again. Empty if it has gone since.
    pub(crate) fn source_text(&self, file: FileId) -> String {
        self.sources.read_listed(self.path(file), MAX_MANIFEST_SIZE).map(crate::text::decode).unwrap_or_default()
    }

    /// Reads and parses a manifest, and reports it if it does not parse.
    pub(crate) fn manifest<T, E: Display>(&self, path: &str, parse: impl FnOnce(&str) -> Result<T, E>) -> Option<T> {
        parse(&self.read(path)?).inspect_err(|error| self.bad_manifest(path, error)).ok()
    }

    pub(crate) fn bad_manifest(&self, path: &str, error: impl Display) {
        let detail = crate::text::excerpt(&error.to_string()).into_owned();
        self.add_gap(Skipped::new(path, SkipReason::BadManifest, detail));
    }

    /// Reports that the file at `path` may use something that was lost to `limit`.
    pub(crate) fn reached(&self, path: &str, limit: Limit) {
        self.add_gap(Skipped::new(path, SkipReason::Limit, limit.to_string()));
    }

    fn add_gap(&self, gap: Skipped) {
        self.gaps.lock().unwrap_or_else(PoisonError::into_inner).push(gap);
    }

    /// All that was read but not understood in full: in the source files, in manifests, and while linking.
    pub(crate) fn take_gaps(&self) -> Vec<Skipped> {
        let mut gaps = std::mem::take(&mut *self.gaps.lock().unwrap_or_else(PoisonError::into_inner));
        for SourceFile { path, facts, .. } in self.files {
            let causes: Vec<String> =
                facts.malformed_line.map(malformed).into_iter().chain(unparsed(&facts.unparsed_lines)).collect();
            if !causes.is_empty() {
                gaps.push(Skipped::new(path, SkipReason::PartlyParsed, causes.join("; ")));
            }
            gaps.extend(facts.limits.iter().map(|limit| Skipped::new(path, SkipReason::Limit, limit.to_string())));
        }
        gaps
    }
}

fn malformed(line: u32) -> String {
    format!("line {line} has bytes that do not decode (save it as UTF-8)")
}

fn unparsed(lines: &[u32]) -> Option<String> {
    let (first, rest) = lines.split_first()?;
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    Some(format!("line {first}{more} did not parse"))
}

/// Parses TOML. The library's own error draws the line, which would not survive as one line of a report.
#[cfg(any(feature = "python", feature = "rust"))]
pub(crate) fn toml_table(text: &str) -> Result<toml::Table, String> {
    text.parse().map_err(|error: toml::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        format!("line {}: {}", crate::text::LineCounter::new(text).line_at(offset as u32), error.message())
    })
}
