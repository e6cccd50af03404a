//! What every rule consults: both revisions, and the context of each file that it asks about, read once.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use depgraph_core::context::{Context, SignKind};
use depgraph_core::path::folders;
use depgraph_core::traits::{Checking, Traits};
use depgraph_core::{Confidence, FileId, Location, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, excerpt};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::fault::{Cause, Changed, Fault};
use super::hierarchy::{heirs, is_type, owner};
use super::implementations::Implementations;
use crate::changes::Versions;
use crate::changes::outline::Tokenise;
use crate::mentions::lines;
use crate::{Break, ChangeKind, Revision};

type ByPath<T> = RefCell<FxHashMap<String, T>>;

pub(super) struct Judge<'a> {
    pub(super) versions: &'a Versions<'a>,
    tokenise: Tokenise<'a>,
    before: Side<'a>,
    after: Side<'a>,
    by_name: OnceCell<FxHashMap<&'a str, Vec<SymbolId>>>,
    reshaped_types: OnceCell<BTreeSet<SymbolId>>,
    implementations: OnceCell<Implementations>,
}

/// One revision, and what has been read of it.
struct Side<'a> {
    revision: Revision<'a>,
    contexts: ByPath<Rc<Context>>,
    lines: ByPath<Vec<String>>,
}

impl<'a> Side<'a> {
    fn new(revision: Revision<'a>) -> Self {
        Self { revision, contexts: RefCell::default(), lines: RefCell::default() }
    }

    fn context(&self, path: &str, tokenise: Tokenise) -> Rc<Context> {
        let read = || Rc::new(read_context(self.revision, path, tokenise));
        self.contexts.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn location(&self, path: &str, line: u32) -> Location {
        let read = || lines(&(self.revision.read)(path).unwrap_or_default()).map(str::to_owned).collect();
        let mut files = self.lines.borrow_mut();
        let source = files.entry(path.to_owned()).or_insert_with(read).get(line.saturating_sub(1) as usize);
        Location::new(path, line.max(1), excerpt(source.map_or("", String::as_str)))
    }
}

fn read_context(revision: Revision, path: &str, tokenise: Tokenise) -> Context {
    (revision.read)(path).map(|text| tokenise(path, &text).context).unwrap_or_default()
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        versions: &'a Versions,
        base: Revision<'a>,
        current: Revision<'a>,
        tokenise: Tokenise<'a>,
    ) -> Self {
        Self {
            versions,
            tokenise,
            before: Side::new(base),
            after: Side::new(current),
            by_name: OnceCell::new(),
            reshaped_types: OnceCell::new(),
            implementations: OnceCell::new(),
        }
    }

    pub(super) fn path(&self, file: FileId) -> &'a str {
        &self.versions.graph.file(file).path
    }

    pub(super) fn traits(&self, file: FileId) -> &'static Traits {
        self.versions.graph.file(file).traits
    }

    /// Reads the contexts of `files` side by side.
    pub(super) fn read_ahead(&self, files: impl Iterator<Item = FileId>) {
        let (revision, tokenise) = (self.after.revision, self.tokenise);
        let mut contexts = self.after.contexts.borrow_mut();
        let unread: Vec<&str> =
            files.map(|file| self.path(file)).filter(|&path| !contexts.contains_key(path)).collect();
        let read: Vec<_> = unread.into_par_iter().map(|path| (path, read_context(revision, path, tokenise))).collect();
        contexts.extend(read.into_iter().map(|(path, context)| (path.to_owned(), Rc::new(context))));
    }

    pub(super) fn context(&self, file: FileId) -> Rc<Context> {
        self.context_of_path(self.path(file))
    }

    pub(super) fn context_of_path(&self, path: &str) -> Rc<Context> {
        self.after.context(path, self.tokenise)
    }

    pub(super) fn former_context(&self, old: FileId) -> Rc<Context> {
        self.before.context(&self.versions.base.file(old).path, self.tokenise)
    }

    pub(super) fn file_has(&self, file: FileId, test: impl Fn(&SignKind) -> bool) -> bool {
        self.context(file).signs.iter().any(|sign| test(&sign.kind))
    }

    /// Whether such a sign lies in a definition of the working tree.
    pub(super) fn definition_has(&self, id: SymbolId, test: impl Fn(&SignKind) -> bool) -> bool {
        let symbol = self.versions.new.get(id);
        self.context(symbol.file).signs.iter().any(|sign| symbol.span.contains(&sign.offset) && test(&sign.kind))
    }

    /// The manifests in the folders around `path`, nearest first.
    pub(super) fn manifests_around(&self, path: &str, traits: &Traits) -> Vec<String> {
        let candidates =
            folders(path).flat_map(|folder| traits.failures.manifests.iter().map(|name| join(folder, name)));
        candidates.filter(|path| self.exists(path)).collect()
    }

    pub(super) fn exists(&self, path: &str) -> bool {
        (self.after.revision.read)(path).is_some()
    }

    /// Whether something refuses the misuse of a type that is defined at `path`, before the program runs.
    pub(super) fn is_type_checked(&self, path: &str, traits: &Traits) -> bool {
        let is_marked = |marker| folders(path).any(|folder| self.exists(&join(folder, marker)));
        traits.failures.checking != Checking::RunTime || traits.failures.typed_marker.is_some_and(is_marked)
    }

    /// The definitions of the working tree with this name.
    pub(super) fn namesakes(&self, name: &str) -> &[SymbolId] {
        let index = || {
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (index, symbol) in self.versions.new.all().iter().enumerate() {
                by_name.entry(&*symbol.name).or_default().push(SymbolId::new(index));
            }
            by_name
        };
        self.by_name.get_or_init(index).get(name).map_or(&[], Vec::as_slice)
    }

    /// The types whose declaration or whose members' declarations have changed, and their heirs.
    pub(super) fn reshaped_types(&self) -> &BTreeSet<SymbolId> {
        let versions = self.versions;
        let Versions { old, new, .. } = versions;
        self.reshaped_types.get_or_init(|| {
            let mut changed = BTreeSet::new();
            for pair in versions.files.iter().flat_map(|file| &file.pairs) {
                changed.extend(match (pair.old, pair.new, pair.kind) {
                    (_, _, None | Some(ChangeKind::Cosmetic)) => None,
                    (_, Some(id), _) if is_type(new, id) => Some(id),
                    // The value of a field may be its default.
                    (_, Some(id), Some(ChangeKind::Body)) if new.get(id).kind != SymbolKind::Field => None,
                    (_, Some(id), _) => owner(new, id),
                    (gone, None, _) => gone.and_then(|id| versions.new_symbol(owner(old, id)?)),
                });
            }
            changed.into_iter().flat_map(|ty| heirs(new, ty)).collect()
        })
    }

    pub(super) fn implementations(&self) -> &Implementations {
        self.implementations.get_or_init(|| Implementations::compare(self))
    }

    /// A fault at a use in the working tree. A match by name is only a suspect.
    pub(super) fn fault_at(&self, used: &Reference, cause: Cause, reason: String) -> Fault {
        Fault::new(self.versions.new.get(used.from).file, used.line, cause, reason).certain_if(is_certain(used))
    }

    pub(super) fn location(&self, path: &str, line: u32) -> Location {
        self.after.location(path, line)
    }

    pub(super) fn former_location(&self, old: FileId, line: u32) -> Location {
        self.before.location(&self.versions.base.file(old).path, line)
    }

    pub(super) fn location_of(&self, definition: Changed) -> Location {
        let Versions { old, new, .. } = self.versions;
        let now = |symbol: &Symbol| self.location(self.path(symbol.file), symbol.line);
        match definition {
            Changed::Old(id) => self.former_location(old.get(id).file, old.get(id).line),
            Changed::New(id) => now(new.get(id)),
        }
    }

    pub(super) fn quote(&self, fault: Fault) -> Break {
        let definition = fault.definition.map(|definition| self.location_of(definition));
        Break::new(self.location(self.path(fault.file), fault.line), fault.reason, definition)
    }
}

impl Break {
    pub(super) fn new(place: Location, reason: String, definition: Option<Location>) -> Self {
        let definition = definition.filter(|definition| *definition != place);
        Self { file: place.file, line: place.line, text: place.text, reason, definition }
    }
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Whether a line of code uses the target, by the rules of its language.
pub(super) fn is_certain(reference: &Reference) -> bool {
    reference.confidence != Confidence::Name && is_in_code(reference)
}

/// Whether the name stands in the code. Other references are what an override or a framework implies.
pub(super) fn is_in_code(reference: &Reference) -> bool {
    !matches!(reference.kind, ReferenceKind::Override | ReferenceKind::Http | ReferenceKind::Framework)
}

pub(super) fn is_import(reference: &Reference) -> bool {
    matches!(reference.kind, ReferenceKind::Import | ReferenceKind::ReExport)
}

/// Whether `word` is in `list`, which spaces separate.
pub(super) fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
