//! The graphs before and after a diff, and which file or symbol of one is which of the other.

use depgraph_core::{FileId, FileRole, Graph, SymbolId, Symbols};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::Pair;
use super::docs::DocstringReaders;
use super::file::FileChange;
use super::outline::Tokens;
use crate::git::ChangedFile;
use crate::seeds::symbols_of;
use crate::{ChangeKind, Revision};

pub(super) struct Versions<'a> {
    pub(super) base: &'a Graph,
    pub(super) graph: &'a Graph,
    pub(super) old: &'a Symbols,
    pub(super) new: &'a Symbols,
    pub(super) files: Vec<FileChange<'a>>,
    pub(super) deleted: FxHashSet<&'a str>,
    /// Whether a manifest changed, so that a package may have taken the place of a deleted file.
    pub(super) dependencies_changed: bool,
    new_files: FxHashMap<FileId, Option<FileId>>,
    old_files: FxHashMap<FileId, Option<FileId>>,
    new_symbols: FxHashMap<SymbolId, Option<SymbolId>>,
    added: FxHashSet<SymbolId>,
}

impl<'a> Versions<'a> {
    pub(super) fn new(base: Revision<'a>, current: Revision<'a>, changed: &'a [ChangedFile], tokens: Tokens) -> Self {
        let readers = DocstringReaders::new(current);
        let files: Vec<_> =
            changed.par_iter().filter_map(|file| FileChange::new(base, current, file, tokens, &readers)).collect();
        let pairs = || files.iter().flat_map(|file| &file.pairs);
        Self {
            base: base.graph,
            graph: current.graph,
            old: symbols_of(base.graph),
            new: symbols_of(current.graph),
            deleted: changed.iter().filter(|file| file.new_path.is_none()).map(ChangedFile::path).collect(),
            dependencies_changed: changed.iter().any(|file| FileRole::of(file.path()) == FileRole::Build),
            new_files: files.iter().filter_map(|file| Some((file.old?, file.new))).collect(),
            old_files: files.iter().filter_map(|file| Some((file.new?, file.old))).collect(),
            new_symbols: pairs().filter_map(|pair| Some((pair.old?, pair.new))).collect(),
            added: pairs().filter(|pair| pair.old.is_none()).filter_map(|pair| pair.new).collect(),
            files,
        }
    }

    pub(super) fn is_touched(&self, file: FileId) -> bool {
        self.old_files.contains_key(&file)
    }

    pub(super) fn is_added(&self, id: SymbolId) -> bool {
        self.added.contains(&id)
    }

    pub(super) fn new_file(&self, old: FileId) -> Option<FileId> {
        self.new_files.get(&old).copied().unwrap_or_else(|| self.graph.find(&self.base.file(old).path))
    }

    pub(super) fn old_file(&self, new: FileId) -> Option<FileId> {
        self.old_files.get(&new).copied().unwrap_or_else(|| self.base.find(&self.graph.file(new).path))
    }

    pub(super) fn new_symbol(&self, id: SymbolId) -> Option<SymbolId> {
        if let Some(&paired) = self.new_symbols.get(&id) {
            return paired;
        }
        // An untouched file has the same symbols in the same order.
        let symbol = self.old.get(id);
        let file = self.new_file(symbol.file)?;
        let same = |other: &SymbolId| {
            self.new
                .all()
                .get(other.index())
                .is_some_and(|other| (other.file, &other.span, &other.name) == (file, &symbol.span, &symbol.name))
        };
        let position = id.index() - self.old.in_file(symbol.file).next()?.index();
        let guess = SymbolId::new(self.new.in_file(file).next()?.index() + position);
        Some(guess).filter(same).or_else(|| self.new.in_file(file).find(same))
    }

    /// Where a line of the definition `old` is now, if the definition has only moved.
    pub(super) fn new_line(&self, old: SymbolId, new: SymbolId, line: u32) -> u32 {
        (line + self.new.get(new).first_line).saturating_sub(self.old.get(old).first_line)
    }

    pub(super) fn moved(&self) -> impl Iterator<Item = (FileId, FileId)> {
        self.files.iter().filter(|file| file.renamed_from.is_some()).filter_map(|file| file.old.zip(file.new))
    }

    pub(super) fn with_kind(&self, kind: ChangeKind) -> impl Iterator<Item = &Pair> {
        self.files.iter().flat_map(|file| &file.pairs).filter(move |pair| pair.kind == Some(kind))
    }
}
