//! Code that runs with no reference to its name: at load time, or because a library or reflection calls it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{foreign_bases, is_test, test_classes};
use crate::traits::{ImportEffect, Initializers};
use crate::uses::{is_namespace, is_type, symbols_of};
use crate::{Confidence, Graph, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Symbols, Target, Visibility};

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

/// Words in the names of the methods that test runners call around tests.
const HOOK_WORDS: [&str; 5] = ["setup", "teardown", "before", "after", "conditions"];
/// The other methods that runners call, in lower case and without underscores.
const HOOKS: [&str; 7] = ["createapp", "createapplication", "createkernel", "getapp", "run", "runbare", "runtest"];

/// What may call a method, besides the code that refers to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Caller {
    /// Nothing else.
    References,
    /// Code that uses reflection.
    Reflection,
    /// A test runner that is given its class.
    Runner,
    /// The language or a library, at any time.
    Library,
}

/// Knows which definitions may run although no reference shows it.
pub(super) struct Callbacks<'a> {
    graph: &'a Graph,
    symbols: &'a Symbols,
    /// The project's decorators that put a function somewhere, as opposed to those that only wrap it. Most of what
    /// they decorate is referred to by nothing.
    registrars: FxHashSet<SymbolId>,
    test_classes: FxHashSet<SymbolId>,
    /// For each type with ancestors outside the tree, their names. Empty if those are not all known.
    foreign_bases: FxHashMap<SymbolId, Vec<&'a str>>,
}

impl<'a> Callbacks<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let symbols = symbols_of(graph);
        let heirs = symbols.all().iter().enumerate().filter(|(_, symbol)| symbol.foreign_base);
        let heirs = heirs.map(|(index, _)| SymbolId::new(index));
        let foreign_bases = heirs.map(|heir| (heir, foreign_bases(symbols, heir))).collect();
        let (registrars, test_classes) = (FxHashSet::default(), test_classes(graph));
        let mut callbacks = Self { graph, symbols, registrars, test_classes, foreign_bases };
        let mut balance: FxHashMap<SymbolId, i32> = FxHashMap::default();
        for (index, symbol) in symbols.all().iter().enumerate() {
            if symbol.decorated && !graph.file(symbol.file).test {
                let id = SymbolId::new(index);
                let vote = if callbacks.is_unreferenced(id) { 1 } else { -1 };
                callbacks.decorators(id).for_each(|decorator| *balance.entry(decorator).or_default() += vote);
            }
        }
        callbacks.registrars.extend(balance.into_iter().filter(|&(_, votes)| votes >= 0).map(|(id, _)| id));
        callbacks
    }

    fn decorators(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> + use<'a> {
        self.symbols.references_from(id).filter_map(|reference| match (reference.kind, reference.to) {
            (ReferenceKind::Decorator, Target::Symbol(decorator)) => Some(decorator),
            _ => None,
        })
    }

    fn is_unreferenced(&self, id: SymbolId) -> bool {
        let symbols = self.symbols;
        let by_name = symbols.get(id).member_name.map_or(0, |name| symbols.references_to(Target::Member(name)).len());
        by_name == 0 && symbols.references_to(Target::Symbol(id)).all(|reference| reference.from == id)
    }

    fn is_registered(&self, id: SymbolId) -> bool {
        let mut decorators = self.decorators(id).peekable();
        if decorators.peek().is_none() {
            return self.is_unreferenced(id);
        }
        decorators.any(|decorator| self.registrars.contains(&decorator))
    }

    /// Whether it may run, once its type is alive or its file loaded, whatever else it is.
    fn is_registered_or_implicit(&self, id: SymbolId) -> bool {
        let symbol = self.symbols.get(id);
        let is_for_tests = self.graph.file(symbol.file).test || symbol.test || symbol.fixture;
        symbol.implicit || (symbol.decorated && !symbol.described && !is_for_tests && self.is_registered(id))
    }

    /// Whether a definition that belongs to no type may run once its file is loaded.
    pub(super) fn runs_with_file(&self, id: SymbolId) -> bool {
        let symbol = self.symbols.get(id);
        let hook_prefix = self.graph.file(symbol.file).traits.testing.hook_prefix;
        self.is_registered_or_implicit(id)
            || &*symbol.name == "_"
            || hook_prefix.is_some_and(|prefix| symbol.name.starts_with(prefix))
            || (symbol.kind == SymbolKind::Method && self.caller_of_method(id) != Caller::References)
    }

    /// What may call a method of a type that is alive.
    pub(super) fn caller_of_method(&self, id: SymbolId) -> Caller {
        let (symbols, symbol) = (self.symbols, self.symbols.get(id));
        let file = self.graph.file(symbol.file);
        let owner = symbols.get(symbol.parent.unwrap_or(id));
        if is_test(self.graph, symbol) && !symbol.implicit {
            return Caller::Runner;
        }
        // The base of a class of tests is the runner's, whose hooks are known.
        let class = symbol.parent.unwrap_or(id);
        let base_may_call = !(owner.described || self.test_classes.contains(&class)) && self.may_inherit(class, symbol);
        let has_unknown_base = file.traits.members.satisfy_unnamed_interfaces || base_may_call;
        let may_override = file.traits.loading.finds_only_named_types() && symbol.visibility != Visibility::Private;
        if self.is_registered_or_implicit(id)
            || (has_unknown_base && (symbol.public || may_override))
            || PROTOCOLS.contains(&&*symbol.name)
            || (file.test && !self.is_test_helper(id))
        {
            return Caller::Library;
        }
        let overrides = || {
            symbols
                .references_from(id)
                .any(|base| base.kind == ReferenceKind::Override && base.confidence == Confidence::Exact)
        };
        if !self.is_unreferenced(id) || overrides() || (symbol.described && symbol.decorated) {
            return Caller::References;
        }
        let parameters = symbol.parameters.as_ref().map(|parameters| parameters.len());
        let is_plain = !(self.may_inherit(class, symbol) || owner.decorated || symbol.decorated);
        match file.traits.members.conventional {
            Some(methods) if is_plain && !methods.include(&symbol.name, parameters) => Caller::Reflection,
            _ => Caller::Library,
        }
    }

    /// Whether an ancestor of `class` from outside the tree may have a member with the name of `method`.
    fn may_inherit(&self, class: SymbolId, method: &Symbol) -> bool {
        let members = &self.graph.file(method.file).traits.members;
        let lacks_it = |base: &&str| members.standard_type_has(base, &method.name) == Some(false);
        self.foreign_bases.get(&class).is_some_and(|bases| bases.is_empty() || !bases.iter().all(lacks_it))
    }

    /// Whether a method among the tests is there to be called by them. A hook is called only by those that override it.
    fn is_test_helper(&self, id: SymbolId) -> bool {
        let (symbols, symbol) = (self.symbols, self.symbols.get(id));
        let name = symbol.name.replace('_', "").to_lowercase();
        let is_hook = symbol.decorated
            || symbol.fixture
            || HOOK_WORDS.iter().any(|word| name.contains(word))
            || HOOKS.contains(&&*name);
        let is_call = |used: &Reference| used.kind == ReferenceKind::Call && symbols.get(used.from).name != symbol.name;
        !is_hook && symbols.references_to(Target::Symbol(id)).any(is_call)
    }

    /// Whether a type inside another is used only where it is named.
    pub(super) fn stands_alone(&self, id: SymbolId) -> bool {
        let symbol = self.symbols.get(id);
        let file = self.graph.file(symbol.file);
        let is_plain = is_type(symbol.kind) && !(symbol.decorated || file.test);
        let is_named_outside = || {
            let mut users = self.symbols.references_to(Target::Symbol(id)).map(|reference| reference.from);
            users.any(|user| user != id && self.symbols.get(user).parent != Some(id))
        };
        file.traits.members.conventional.is_some() && is_plain && is_named_outside()
    }
}

/// Whether a call is made when its file loads, whether or not the definition that holds it is used.
pub fn runs_on_load(graph: &Graph, reference: &Reference) -> bool {
    if reference.kind != ReferenceKind::Call {
        return false;
    }
    let (symbols, holder) = (symbols_of(graph), symbols_of(graph).get(reference.from));
    let loading = &graph.file(holder.file).traits.loading;
    let is_early = match loading.initializers {
        Initializers::OnLoad => true,
        Initializers::FirstLineOnLoad => reference.line == holder.line,
        Initializers::OnUse => false,
    };
    // Where a class is made by running its body, so are its static fields, and the headers of its functions.
    let is_in_definition = || {
        let mut around = std::iter::successors(holder.parent, |&id| symbols.get(id).parent);
        // An object that is made there matters only to those who use the definition.
        let is_function = |id| matches!(symbols.get(id).kind, SymbolKind::Function | SymbolKind::Method);
        loading.import == ImportEffect::RunsFile
            && matches!(reference.to, Target::Symbol(callee) if is_function(callee))
            && around.all(|id| is_type(symbols.get(id).kind) || is_namespace(symbols.get(id).kind))
    };
    match holder.kind {
        SymbolKind::Variable => is_early,
        SymbolKind::Field => is_early && holder.is_static && is_in_definition(),
        SymbolKind::Class => is_in_definition(),
        SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor => {
            loading.initializers == Initializers::OnLoad && reference.offset < holder.body_start && is_in_definition()
        }
        _ => false,
    }
}
