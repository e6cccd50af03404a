//! The Python code that looks at definitions while it runs. A move changes the module that they belong to, and an
//! import for types only hides what their annotations name.

use depgraph_core::{FileId, Reference, ReferenceKind, SymbolId, SymbolKind, Target};
use depgraph_extract::editing::{Clue, Inspected};
use rustc_hash::FxHashMap;

use crate::text::{self, last_word};
use crate::tree::{Tree, reach};

/// Functions of the standard library that only call their first argument.
const CALLERS: &str = "filter map reduce sub subn";

/// A file, and the offset at which it asks for a module.
type Reader = (FileId, u32);

#[derive(Default)]
pub(crate) struct Reflection {
    of_definition: FxHashMap<SymbolId, Reader>,
    /// Where an object is asked that could be anything.
    of_anything: Option<Reader>,
    /// Whether Python code picks classes or functions by the module that defines them, as plugin loaders do.
    pub compares_modules: bool,
    /// Whether Python code evaluates annotations, or uses a library that does.
    pub reads_annotations: bool,
}

impl Reflection {
    pub(crate) fn new(tree: &Tree) -> Self {
        let reads_annotations =
            tree.with_clue(Clue::AnnotationRead).iter().any(|&file| tree.signs(file).reads_annotations);
        let mut reflection = Self { reads_annotations, ..Self::default() };
        for &file in tree.with_clue(Clue::ModuleRead) {
            let signs = tree.signs(file);
            reflection.compares_modules |= signs.compares_modules;
            for &(at, inspected) in &signs.module_reads {
                match definitions_meant(tree, file, at, inspected) {
                    Some(definitions) => {
                        reflection.of_definition.extend(definitions.into_iter().map(|id| (id, (file, at))));
                    }
                    None => _ = reflection.of_anything.get_or_insert((file, at)),
                }
            }
        }
        reflection
    }

    /// Where the top-level `definition` itself is asked for its module.
    pub(crate) fn certain_reader(&self, definition: SymbolId) -> Option<Reader> {
        self.of_definition.get(&definition).copied()
    }

    /// Where it is, or may be as one of any objects.
    pub(crate) fn possible_reader(&self, tree: &Tree, definition: SymbolId, makes_class: bool) -> Option<Reader> {
        let symbol = tree.symbol(definition);
        // A function that is only ever called is in nobody's hands to be asked.
        let is_handed_on = || {
            let mut uses = tree.symbols.references_to(Target::Symbol(definition));
            symbol.decorated || uses.any(|one| is_kept(tree, one))
        };
        let may_be_asked = symbol.kind == SymbolKind::Class
            || (symbol.kind == SymbolKind::Function && (makes_class || is_handed_on()));
        self.certain_reader(definition).or(self.of_anything.filter(|_| may_be_asked))
    }
}

/// Whether a use of a function gives it to code that may do more than call it.
fn is_kept(tree: &Tree, reference: &Reference) -> bool {
    let before = text::before(tree.text(tree.symbol(reference.from).file), reference.offset);
    let is_callback =
        before.trim_end().strip_suffix('(').is_some_and(|callee| text::is_listed(CALLERS, last_word(callee)));
    matches!(reference.kind, ReferenceKind::Value | ReferenceKind::String) && !is_callback
}

/// What the object that is asked at offset `at` may be. `None` if that is unknown.
fn definitions_meant(tree: &Tree, file: FileId, at: u32, inspected: Inspected) -> Option<Vec<SymbolId>> {
    match inspected {
        Inspected::OwnClass => {
            let method = tree.symbols.at(file, tree.line_at(file, at))?;
            let around = reach(&[method], |id| tree.symbol(id).parent.into_iter().collect());
            let class = around.into_iter().find(|&id| tree.symbol(id).kind == SymbolKind::Class)?;
            // In a metaclass, the own object is another class.
            let is_metaclass = |&id: &SymbolId| tree.statement_of(id).is_some_and(|statement| statement.is_metaclass);
            (!tree.with_ancestors(&[class]).iter().any(is_metaclass)).then(|| tree.with_descendants(class))
        }
        Inspected::Name(name_at) => {
            let is_definition =
                |id: &SymbolId| matches!(tree.symbol(*id).kind, SymbolKind::Class | SymbolKind::Function);
            Some(tree.targets_at(file, name_at).filter(is_definition).collect::<Vec<_>>()).filter(|all| !all.is_empty())
        }
        Inspected::Anything => None,
    }
}
