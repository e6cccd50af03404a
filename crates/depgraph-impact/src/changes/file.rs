//! What a diff did to one source file.

use depgraph_core::traits::Doctests;
use depgraph_core::uses::symbols_of;
use depgraph_core::{FileId, SymbolId, SymbolKind};
use rustc_hash::FxHashSet;

use super::compare::{Pair, SignatureEdit, compare, renames};
use super::docs::{DocstringReaders, doctests_differ, first_doctest};
use super::imports::ImportChanges;
use super::loading::runs_on_load;
use super::outline::{Definition, Outline, Tokenise};
use super::positions::Positions;
use crate::git::ChangedFile;
use crate::{ChangeKind, Revision, UnknownReach};

const DOCTEST: &str = "a file with doctests, which are in no test file";

/// A source file of the diff.
#[derive(Default)]
pub(super) struct FileChange<'a> {
    pub(super) old: Option<FileId>,
    pub(super) new: Option<FileId>,
    pub(super) renamed_from: Option<&'a str>,
    /// The file itself comes first.
    pub(super) pairs: Vec<Pair>,
    pub(super) imports: ImportChanges,
    pub(super) positions: Positions,
    /// Each removed definition with the added one that has its code under another name.
    pub(super) renames: Vec<(SymbolId, SymbolId)>,
    /// Whether a definition is gone that did something when the file was loaded.
    pub(super) loads_less: bool,
    pub(super) unknown: Vec<UnknownReach>,
}

impl<'a> FileChange<'a> {
    pub(super) fn new(
        base: Revision,
        current: Revision,
        changed: &'a ChangedFile,
        tokens: Tokenise,
        readers: &DocstringReaders,
    ) -> Option<Self> {
        let old = changed.old_path.as_deref().and_then(|path| base.graph.find(path));
        let new = changed.new_path.as_deref().and_then(|path| current.graph.find(path));
        let mut file = Self { old, new, renamed_from: changed.rename().map(|(old, _)| old), ..Self::default() };
        match (old, new) {
            (None, None) => return None,
            // It is still there but was skipped, so what became of its definitions is unknown.
            (Some(_), None) if changed.new_path.is_some() && changed.rename().is_none() => return None,
            (Some(old), None) => {
                file.pairs = symbols_of(base.graph).in_file(old).map(Pair::removed).collect();
            }
            (None, Some(new)) => {
                file.pairs = symbols_of(current.graph).in_file(new).map(Pair::added).collect();
                if current.graph.file(new).traits.testing.doctests != Doctests::None {
                    let outline = Outline::new(current, new, tokens);
                    file.add_unknown(&outline, first_doctest(&outline), DOCTEST);
                }
            }
            // Nothing is known of how a resource is read, so any change to it counts.
            (Some(old), Some(new)) if current.graph.file(new).is_resource() => {
                let own = |side: Revision, file| symbols_of(side.graph).in_file(file).next();
                let (old, new, kind) = (own(base, old), own(current, new), Some(ChangeKind::Body));
                file.pairs = vec![Pair { old, new, kind, signature_edit: SignatureEdit::default() }];
            }
            (Some(old), Some(new)) => {
                file.compare(&Outline::new(base, old, tokens), &Outline::new(current, new, tokens), tokens, readers);
            }
        }
        Some(file)
    }

    fn compare(&mut self, old: &Outline, new: &Outline, tokens: Tokenise, readers: &DocstringReaders) {
        self.imports = ImportChanges::new(old, new, tokens);
        self.pairs = compare(old, new, &self.imports, readers);
        self.positions = Positions::new(old, new, &self.pairs);
        self.renames = renames(old, new, &self.pairs);
        self.loads_less = self.lost_an_effect(old);
        // If the texts are the same, the mode or the encoding is not.
        let is_understood =
            if old.text == new.text { self.renamed_from.is_some() } else { old.is_parsed && new.is_parsed };
        if !(is_understood || self.is_real())
            && let Some(top) = self.pairs.first_mut()
        {
            top.kind = Some(ChangeKind::Body);
        }

        if self.is_real() {
            let edited = new.doctests.first().filter(|_| doctests_differ(old, new));
            let line = first_doctest(new).or(edited.map(|&(offset, _)| new.line_at(offset)));
            self.add_unknown(new, line, DOCTEST);
        }
        self.add_unknown(new, self.imports.project_wide, "an import that applies to every file of its project");
        let is_annotated =
            new.file().traits.annotates_in_comments && !new.file().test && old.directives != new.directives;
        self.add_unknown(
            new,
            is_annotated.then_some(1),
            "a file whose annotations, which a library reads, have changed",
        );
    }

    fn lost_an_effect(&self, old: &Outline) -> bool {
        let gone: FxHashSet<_> =
            self.pairs.iter().filter(|pair| pair.new.is_none()).filter_map(|pair| pair.old).collect();
        let is_top_level = |definition: &&Definition| {
            let parent = old.symbol(definition).parent.map(|parent| symbols_of(old.graph()).get(parent).kind);
            matches!(parent, Some(SymbolKind::File | SymbolKind::Module))
        };
        let mut removed =
            old.definitions.iter().filter(|definition| gone.contains(&definition.id)).filter(is_top_level);
        old.file().traits.loading.definitions_have_effects && removed.any(|definition| runs_on_load(old, definition))
    }

    fn is_real(&self) -> bool {
        self.pairs.iter().any(|pair| pair.kind.is_some_and(|kind| kind != ChangeKind::Cosmetic))
    }

    fn add_unknown(&mut self, outline: &Outline, line: Option<u32>, cause: &str) {
        self.unknown.extend(line.map(|line| UnknownReach::new(&outline.file().path, line, cause)));
    }
}
