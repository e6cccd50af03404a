//! What the handler of an endpoint calls in other files, itself or through the helpers in its own.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use depgraph_core::{
    Confidence, Endpoint, FileId, Graph, HttpCall, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Symbols,
    Target,
};

/// Beyond this many functions, two calls count as equally weighty.
const MOST_FOLLOWED: usize = 500;

#[derive(PartialEq)]
pub struct Call {
    callee: SymbolId,
    pub file: FileId,
    pub label: String,
}

impl Call {
    /// Whether the product has a method that may run in its place.
    pub fn is_overridden(&self, graph: &Graph) -> bool {
        let Some(symbols) = graph.symbols() else { return false };
        let mut uses = symbols.references_to(Target::Symbol(self.callee));
        uses.any(|used| used.kind == ReferenceKind::Override && !is_test(graph, symbols.get(used.from)))
    }
}

#[derive(Default)]
pub struct Calls {
    /// Whether the handler is known. If not, nor are its calls.
    pub has_handler: bool,
    /// In the order of the text.
    pub known: Vec<Call>,
    /// The names of methods of the project that it may call on objects of unknown type.
    pub unknown: BTreeSet<String>,
}

impl Calls {
    pub fn of(symbols: &Symbols, endpoint: &Endpoint) -> Self {
        let mut calls = Self::default();
        // A line in a function's body is that of a route, and the function only sets the routes up.
        let is_handler = |&id: &SymbolId| is_function(symbols, id) && endpoint.line <= symbols.get(id).line;
        let Some(handler) = symbols.at(endpoint.file, endpoint.line).filter(is_handler) else { return calls };
        calls.has_handler = true;
        let mut seen = BTreeSet::from([handler]);
        let mut pending = body(symbols, handler);
        while let Some(reference) = pending.pop() {
            let is_call = reference.kind == ReferenceKind::Call;
            match reference.to {
                Target::Symbol(callee) if reference.confidence != Confidence::Name => {
                    if !is_function(symbols, callee) || !seen.insert(callee) {
                        continue;
                    }
                    let (file, name) = (symbols.get(callee).file, &symbols.get(callee).name);
                    if file == endpoint.file {
                        pending.extend(body(symbols, callee));
                    } else if is_call || !is_property(symbols, callee) {
                        let label = if is_call { format!("{name}()") } else { format!("uses {name}") };
                        calls.add(symbols, Call { callee, file, label });
                    }
                }
                Target::Symbol(callee) if is_call => calls.add_unknown(symbols, Some(callee)),
                Target::Member(name) if is_call => calls.add_unknown(symbols, symbols.members_named(name).next()),
                _ => {}
            }
        }
        calls
    }

    /// Overloads are one call, for which one with a body stands.
    fn add(&mut self, symbols: &Symbols, call: Call) {
        match self.known.iter_mut().find(|other| other.file == call.file && other.label == call.label) {
            Some(other) if symbols.get(other.callee).declaration => *other = call,
            Some(_) => {}
            None => self.known.push(call),
        }
    }

    fn add_unknown(&mut self, symbols: &Symbols, namesake: Option<SymbolId>) {
        self.unknown.extend(namesake.map(|id| format!("{}()", symbols.get(id).name)));
    }

    /// By how many of the project's functions each may run.
    pub fn weightiest_first(&self, symbols: &Symbols) -> Vec<&Call> {
        let mut calls: Vec<_> = self.known.iter().collect();
        calls.sort_by_cached_key(|call| Reverse(weight(symbols, call.callee)));
        calls
    }
}

fn is_function(symbols: &Symbols, id: SymbolId) -> bool {
    matches!(symbols.get(id).kind, SymbolKind::Function | SymbolKind::Method)
}

fn is_test(graph: &Graph, symbol: &Symbol) -> bool {
    symbol.test || graph.is_test_only(symbol.file)
}

/// Whether the code that makes a request runs as its file loads, or is used by another file, directly or not. Most
/// functions of a generated client are not.
pub fn is_made(graph: &Graph, call: &HttpCall) -> bool {
    let file = graph.file(call.file);
    let Some(symbols) = graph.symbols().filter(|_| !file.entry && !file.found_by_framework) else { return true };
    let (mut pending, mut seen) = (Vec::from_iter(symbols.at(call.file, call.line)), BTreeSet::new());
    while let Some(id) = pending.pop() {
        let symbol = symbols.get(id);
        let is_value = symbol.kind == SymbolKind::Variable && symbol.parameters.is_none();
        if symbol.file != call.file || symbol.kind == SymbolKind::File || is_value {
            return true;
        }
        let is_use = |used: &&Reference| {
            matches!(used.kind, ReferenceKind::Call | ReferenceKind::Value) && used.confidence != Confidence::Name
        };
        let users = symbols.references_to(Target::Symbol(id)).filter(is_use).map(|used| used.from);
        let is_product = |&user: &SymbolId| !is_test(graph, symbols.get(user));
        pending.extend(users.filter(is_product).filter(|&user| seen.insert(user)));
    }
    false
}

/// A method that is named and not called is taken for one if it has a decorator.
fn is_property(symbols: &Symbols, id: SymbolId) -> bool {
    let symbol = symbols.get(id);
    symbol.kind == SymbolKind::Method && symbol.first_line < symbol.line
}

/// The calls and values in a function's body, the last first.
fn body(symbols: &Symbols, function: SymbolId) -> Vec<&Reference> {
    let is_used = |reference: &&Reference| {
        matches!(reference.kind, ReferenceKind::Call | ReferenceKind::Value)
            && reference.offset >= symbols.get(function).body_start
    };
    let mut references: Vec<_> = symbols.references_from(function).filter(is_used).collect();
    references.sort_by_key(|reference| Reverse(reference.offset));
    references
}

fn weight(symbols: &Symbols, function: SymbolId) -> usize {
    let (mut seen, mut pending) = (BTreeSet::from([function]), vec![function]);
    while let Some(caller) = pending.pop().filter(|_| seen.len() < MOST_FOLLOWED) {
        for reference in symbols.references_from(caller).filter(|reference| reference.kind == ReferenceKind::Call) {
            if let Target::Symbol(callee) = reference.to
                && reference.confidence != Confidence::Name
                && seen.insert(callee)
            {
                pending.push(callee);
            }
        }
    }
    seen.len().min(MOST_FOLLOWED)
}
