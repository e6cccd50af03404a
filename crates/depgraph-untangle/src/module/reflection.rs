//! The Python code that looks at definitions while it runs. A move changes the module that they belong to, and an
//! import for types only hides what their annotations name.

use depgraph_core::{FileId, Reference, ReferenceKind, SymbolId, SymbolKind, Target};
use rustc_hash::FxHashMap;

use crate::text::{self, is_word, last_word};
use crate::tree::{Tree, reach};

const ATTRIBUTE: &str = "__module__";
/// What else tells the module or the file of any object.
const FUNCTIONS: [&str; 5] = ["getmodule(", "getfile(", "getsourcefile(", "\"__module__\"", "'__module__'"];
/// Functions of the standard library that only call their first argument.
const CALLERS: &str = "filter map reduce sub subn";
const OWN_CLASS: [&str; 4] = ["self", "cls", "self.__class__", "type(self)"];

/// Signs of code that picks definitions by their module, and of code that evaluates annotations.
const COMPARING: [&str; 4] = ["__module__ ==", "__module__ !=", "== __name__", "getmodule("];
const REFLECTING: [&str; 9] =
    ["get_type_hints", "get_annotations", "eval_str", "cattr", "dacite", "fastapi", "msgspec", "pydantic", "typer"];

#[derive(Default)]
pub(crate) struct Reflection {
    /// For a definition, a file that asks it for its module.
    of_definition: FxHashMap<SymbolId, FileId>,
    /// A file that asks an object which could be anything.
    of_anything: Option<FileId>,
    /// Whether Python code picks classes or functions by the module that defines them, as plugin loaders do.
    pub compares_modules: bool,
    /// Whether Python code evaluates annotations, or uses a library that does.
    pub reads_annotations: bool,
}

impl Reflection {
    pub(crate) fn new(tree: &Tree) -> Self {
        let mut reflection = Self::default();
        for file in tree.graph.file_ids().filter(|&file| tree.profile(file).modules.are_introspected) {
            let code = tree.text(file);
            reflection.compares_modules |= COMPARING.iter().any(|sign| code.contains(sign));
            reflection.reads_annotations |= REFLECTING.iter().any(|sign| code.contains(sign));
            if FUNCTIONS.iter().any(|function| code.contains(function)) {
                reflection.of_anything.get_or_insert(file);
            }
            for (at, _) in code.match_indices(ATTRIBUTE) {
                let Some(owner) = code[..at].strip_suffix('.') else { continue };
                if code[at + ATTRIBUTE.len()..].starts_with(" = ") {
                    continue;
                }
                match definitions_meant(tree, file, owner) {
                    Some(definitions) => reflection.of_definition.extend(definitions.into_iter().map(|id| (id, file))),
                    None => _ = reflection.of_anything.get_or_insert(file),
                }
            }
        }
        reflection
    }

    /// A file that may ask the top-level `definition` for its module.
    pub(crate) fn module_reader(&self, tree: &Tree, definition: SymbolId) -> Option<FileId> {
        let symbol = tree.symbol(definition);
        // A function that is only ever called is in nobody's hands to be asked.
        let is_handed_on = || {
            let mut uses = tree.symbols.references_to(Target::Symbol(definition));
            symbol.decorated || uses.any(|one| is_kept(tree, one))
        };
        let makes_class =
            || tree.slice(symbol.file, &symbol.span).lines().any(|line| line.trim_start().starts_with("class "));
        let may_be_asked = symbol.kind == SymbolKind::Class
            || (symbol.kind == SymbolKind::Function && (is_handed_on() || makes_class()));
        self.of_definition.get(&definition).copied().or(self.of_anything.filter(|_| may_be_asked))
    }
}

/// Whether a use of a function gives it to code that may do more than call it.
fn is_kept(tree: &Tree, reference: &Reference) -> bool {
    let before = text::before(tree.text(tree.symbol(reference.from).file), reference.offset);
    let is_callback =
        before.trim_end().strip_suffix('(').is_some_and(|callee| text::is_listed(CALLERS, last_word(callee)));
    matches!(reference.kind, ReferenceKind::Value | ReferenceKind::String) && !is_callback
}

/// What the expression at the end of `code` may be. `None` if that is unknown.
fn definitions_meant(tree: &Tree, file: FileId, code: &str) -> Option<Vec<SymbolId>> {
    let is_own = |own: &&str| code.strip_suffix(own).is_some_and(|rest| !rest.ends_with(|c| is_word(c) || c == '.'));
    if OWN_CLASS.iter().any(is_own) {
        let method = tree.symbols.at(file, tree.line_at(file, code.len() as u32))?;
        let around = reach(&[method], |id| tree.symbol(id).parent.into_iter().collect());
        let class = around.into_iter().find(|&id| tree.symbol(id).kind == SymbolKind::Class)?;
        // In a metaclass, the own object is another class.
        let is_metaclass = |id: &SymbolId| {
            let head = crate::chain::head(tree, tree.symbol(*id));
            text::has_word(head, "type") || head.contains("Meta")
        };
        return (!tree.with_ancestors(&[class]).iter().any(is_metaclass)).then(|| tree.with_descendants(class));
    }
    let at = (code.len() - last_word(code).len()) as u32;
    let is_definition = |id: &SymbolId| matches!(tree.symbol(*id).kind, SymbolKind::Class | SymbolKind::Function);
    Some(tree.targets_at(file, at).filter(is_definition).collect::<Vec<_>>()).filter(|all| !all.is_empty())
}
