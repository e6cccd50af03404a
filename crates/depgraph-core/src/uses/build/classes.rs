//! What the bases of a class say about who calls its methods.

use rustc_hash::FxHashSet;

use crate::uses::{bases, symbols_of};
use crate::{Graph, Symbol, SymbolId, SymbolKind, Symbols};

/// A class with more ancestors is taken to have an unknown one. It keeps the work linear.
const MOST_ANCESTORS: usize = 32;

/// The names of the ancestors of `class` that lie outside the tree, or none if they are not all known.
pub(super) fn foreign_bases(symbols: &Symbols, class: SymbolId) -> Vec<&str> {
    let (mut ancestors, mut names) = (vec![class], Vec::new());
    for next in 0..MOST_ANCESTORS {
        let Some(&ancestor) = ancestors.get(next) else { return names };
        let own = &symbols.get(ancestor).foreign_bases;
        let heirs: Vec<_> = bases(symbols, ancestor).filter(|&base| symbols.get(base).foreign_base).collect();
        if own.is_empty() && heirs.is_empty() {
            break;
        }
        names.extend(own.iter().map(|name| &**name));
        ancestors.extend(heirs);
    }
    Vec::new()
}

pub(super) fn is_test(graph: &Graph, method: &Symbol) -> bool {
    // All that lies inside a test is marked as one too.
    let is_marked = method.test && method.parent.is_some_and(|class| !symbols_of(graph).get(class).test);
    method.kind == SymbolKind::Method && graph.file(method.file).test && (is_marked || method.name.starts_with("test"))
}

/// The classes that have tests, and their bases among the test code.
pub(super) fn test_classes(graph: &Graph) -> FxHashSet<SymbolId> {
    let symbols = symbols_of(graph);
    let tests = symbols.all().iter().filter(|symbol| is_test(graph, symbol));
    let mut pending: Vec<SymbolId> = tests.filter_map(|test| test.parent).collect();
    let mut classes = FxHashSet::default();
    while let Some(class) = pending.pop() {
        if graph.file(symbols.get(class).file).test && classes.insert(class) {
            pending.extend(bases(symbols, class));
        }
    }
    classes
}
