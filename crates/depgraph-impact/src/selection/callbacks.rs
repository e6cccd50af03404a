//! Code that runs with no reference to its name: at load time, or because a library or reflection calls it.

use depgraph_core::{Graph, Language, Reference, ReferenceKind, SymbolId, SymbolKind, Target};

use crate::conventions::family;
use crate::seeds::symbols_of;

/// Methods that standard libraries call on any object that has them.
const PROTOCOLS: [&str; 26] = [
    "call",
    "close",
    "each",
    "fileno",
    "flush",
    "handleEvent",
    "items",
    "keys",
    "next",
    "read",
    "readinto",
    "readline",
    "return",
    "seek",
    "send",
    "tell",
    "then",
    "throw",
    "toJSON",
    "toString",
    "to_a",
    "to_h",
    "to_s",
    "to_str",
    "valueOf",
    "write",
];

/// Whether a method may run once its type is alive, or anything else once its file is loaded.
pub(super) fn is_called_unseen(graph: &Graph, id: SymbolId) -> bool {
    let symbols = symbols_of(graph);
    let symbol = symbols.get(id);
    let file = graph.file(symbol.file);
    if symbol.implicit {
        return true;
    }
    let unreferenced = || {
        let by_name = symbol.member_name.map_or(0, |name| symbols.references_to(Target::Member(name)).len());
        by_name == 0 && symbols.references_to(Target::Symbol(id)).all(|reference| reference.from == id)
    };
    if symbol.kind != SymbolKind::Method {
        let hook = file.language == Language::Python && symbol.name.starts_with("pytest_");
        // A decorated function that nothing calls was registered by its decorator.
        let registered = symbol.decorated && !(file.test || symbol.test || symbol.fixture) && unreferenced();
        return hook || registered || &*symbol.name == "_";
    }
    let overrides = || symbols.references_from(id).any(|reference| reference.kind == ReferenceKind::Override);
    // A runner finds the tests of a base class, and in Go any exported method may satisfy a foreign interface.
    file.test
        || (symbol.public && file.language == Language::Go)
        || symbol.parent.is_some_and(|parent| symbols.get(parent).foreign_base)
        || PROTOCOLS.contains(&&*symbol.name)
        || (unreferenced() && !overrides())
}

/// Whether a reference in a variable's value is evaluated when the file loads, used or not.
pub(super) fn runs_on_load(graph: &Graph, reference: &Reference) -> bool {
    let variable = symbols_of(graph).get(reference.from);
    if variable.kind != SymbolKind::Variable || reference.kind != ReferenceKind::Call {
        return false;
    }
    match family(graph.file(variable.file).language) {
        Language::Python | Language::Go | Language::Ruby | Language::Php => true,
        // Later lines are mostly the bodies of callbacks.
        Language::JavaScript => reference.line == variable.line,
        _ => false,
    }
}
