//! The graphs before and after a diff, and which file or symbol of one is which of the other.

use depgraph_core::uses::symbols_of;
use depgraph_core::{FileId, FileRole, Graph, Reference, SymbolId, Symbols};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::Pair;
use super::docs::DocstringReaders;
use super::file::FileChange;
use super::outline::Tokenise;
use super::positions::Position;
use crate::git::ChangedFile;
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
    old_symbols: FxHashMap<SymbolId, Option<SymbolId>>,
    edited: FxHashSet<SymbolId>,
    /// By its id at the base revision, the position of a file in `files`.
    changes: FxHashMap<FileId, usize>,
}

impl<'a> Versions<'a> {
    pub(super) fn new(base: Revision<'a>, current: Revision<'a>, changed: &'a [ChangedFile], tokens: Tokenise) -> Self {
        let readers = DocstringReaders::new(current);
        let files: Vec<_> =
            changed.par_iter().filter_map(|file| FileChange::new(base, current, file, tokens, &readers)).collect();
        let pairs = || files.iter().flat_map(|file| &file.pairs);
        let is_edit = |pair: &&Pair| pair.kind.is_some_and(|kind| kind != ChangeKind::Cosmetic);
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
            old_symbols: pairs().filter_map(|pair| Some((pair.new?, pair.old))).collect(),
            edited: pairs().filter(is_edit).filter_map(|pair| pair.new).collect(),
            changes: files.iter().enumerate().filter_map(|(position, file)| Some((file.old?, position))).collect(),
            files,
        }
    }

    pub(super) fn is_touched(&self, file: FileId) -> bool {
        self.old_files.contains_key(&file)
    }

    pub(super) fn is_added(&self, id: SymbolId) -> bool {
        self.old_symbols.get(&id) == Some(&None)
    }

    /// Whether the diff added the definition, or changed its own code.
    pub(super) fn is_edited(&self, id: SymbolId) -> bool {
        self.edited.contains(&id)
    }

    /// Where a place of the base revision is now, unless the code around it has changed.
    pub(super) fn position_now(&self, old: FileId, offset: u32, line: u32) -> Option<Position> {
        match self.changes.get(&old) {
            Some(&change) => self.files[change].positions.now(offset),
            None => Some(Position { offset, line }),
        }
    }

    pub(super) fn use_now(&self, used: &Reference) -> Option<Position> {
        self.position_now(self.old.get(used.from).file, used.offset, used.line)
    }

    /// The definitions of changed files that both revisions have, as they were and as they are.
    pub(super) fn kept(&self) -> impl Iterator<Item = (SymbolId, SymbolId)> {
        self.files.iter().flat_map(|file| &file.pairs).filter_map(|pair| pair.old.zip(pair.new))
    }

    pub(super) fn gone(&self) -> impl Iterator<Item = SymbolId> {
        self.with_kind(ChangeKind::Removed).filter_map(|pair| pair.old)
    }

    /// Whether a removed definition lives on under another name.
    pub(super) fn is_renamed(&self, gone: SymbolId) -> bool {
        self.files.iter().flat_map(|file| &file.renames).any(|&(old, _)| old == gone)
    }

    pub(super) fn renamed_from(&self, added: SymbolId) -> Option<SymbolId> {
        self.files.iter().flat_map(|file| &file.renames).find(|&&(_, new)| new == added).map(|&(old, _)| old)
    }

    pub(super) fn new_file(&self, old: FileId) -> Option<FileId> {
        self.new_files.get(&old).copied().unwrap_or_else(|| self.graph.find(&self.base.file(old).path))
    }

    pub(super) fn old_file(&self, new: FileId) -> Option<FileId> {
        self.old_files.get(&new).copied().unwrap_or_else(|| self.base.find(&self.graph.file(new).path))
    }

    pub(super) fn new_symbol(&self, id: SymbolId) -> Option<SymbolId> {
        let untouched = || counterpart(self.old, id, self.new, self.new_file(self.old.get(id).file)?);
        self.new_symbols.get(&id).copied().unwrap_or_else(untouched)
    }

    pub(super) fn old_symbol(&self, id: SymbolId) -> Option<SymbolId> {
        let untouched = || counterpart(self.new, id, self.old, self.old_file(self.new.get(id).file)?);
        self.old_symbols.get(&id).copied().unwrap_or_else(untouched)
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

/// The symbol `id` of `own` in the untouched `file` of `other`, which has the same symbols in the same order.
fn counterpart(own: &Symbols, id: SymbolId, other: &Symbols, file: FileId) -> Option<SymbolId> {
    let symbol = own.get(id);
    let is_same = |id: &SymbolId| {
        let candidate = other.all().get(id.index());
        candidate.is_some_and(|it| (it.file, &it.span, &it.name) == (file, &symbol.span, &symbol.name))
    };
    let position = id.index() - own.in_file(symbol.file).next()?.index();
    let guess = SymbolId::new(other.in_file(file).next()?.index() + position);
    Some(guess).filter(is_same).or_else(|| other.in_file(file).find(is_same))
}
