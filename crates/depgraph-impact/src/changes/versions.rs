//! The graphs before and after a diff, and which file or symbol of one is which of the other.

use depgraph_core::{FileId, Graph, SymbolId, Symbols, Token};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::{Pair, compare};
use super::outline::Outline;
use crate::file_roles::FileRole;
use crate::git::ChangedFile;
use crate::seeds::symbols_of;
use crate::{ChangeKind, Revision};

/// A source file of the diff.
pub(super) struct FileChange<'a> {
    old: Option<FileId>,
    new: Option<FileId>,
    pub(super) renamed_from: Option<&'a str>,
    /// The file itself comes first.
    pub(super) pairs: Vec<Pair>,
    /// Whether its imports differ.
    pub(super) rewired: bool,
}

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

type Tokens<'a> = &'a (dyn Fn(&str, &str) -> Vec<Token> + Sync);

impl<'a> Versions<'a> {
    pub(super) fn new(base: Revision<'a>, current: Revision<'a>, changed: &'a [ChangedFile], tokens: Tokens) -> Self {
        let files: Vec<_> =
            changed.par_iter().filter_map(|file| FileChange::new(base, current, file, tokens)).collect();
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

impl<'a> FileChange<'a> {
    fn new(base: Revision, current: Revision, changed: &'a ChangedFile, tokens: Tokens) -> Option<Self> {
        let old = changed.old_path.as_deref().and_then(|path| base.graph.find(path));
        let new = changed.new_path.as_deref().and_then(|path| current.graph.find(path));
        let all = |revision: Revision, file| symbols_of(revision.graph).in_file(file).collect::<Vec<_>>().into_iter();
        let (pairs, rewired) = match (old, new) {
            (None, None) => return None,
            // It is still there but was skipped, so what became of its definitions is unknown.
            (Some(_), None) if changed.new_path.is_some() && changed.rename().is_none() => return None,
            (Some(file), None) => (
                all(base, file).map(|id| Pair { old: Some(id), new: None, kind: Some(ChangeKind::Removed) }).collect(),
                false,
            ),
            (None, Some(file)) => (
                all(current, file).map(|id| Pair { old: None, new: Some(id), kind: Some(ChangeKind::Added) }).collect(),
                false,
            ),
            (Some(old), Some(new)) => {
                let sides = [(base, old), (current, new)];
                let texts =
                    sides.map(|(revision, file)| (revision.read)(&revision.graph.file(file).path).unwrap_or_default());
                let [before, after] = [0, 1].map(|side| {
                    let ((revision, file), text) = (sides[side], &texts[side]);
                    Outline::new(symbols_of(revision.graph), file, text, &tokens(&revision.graph.file(file).path, text))
                });
                let comparison = compare(&before, &after);
                (comparison.pairs, comparison.rewired)
            }
        };
        Some(Self { old, new, renamed_from: changed.rename().map(|(old, _)| old), pairs, rewired })
    }
}
