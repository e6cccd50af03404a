//! What one top-level statement needs, reads and changes when it runs, with the project's functions that it calls.
//!
//! Code outside the project cannot be read, so a call into it is judged by its name and by whether its value is used.

use std::rc::Rc;

use depgraph_core::{FileId, ReferenceKind, SymbolId, SymbolKind, Target, identifier_words};
use depgraph_extract::editing::{Declares, Effect, NameUse, Statement, StatementKind, UseKind};
use rustc_hash::FxHashMap;

use crate::module::Module;
use crate::text::{self, is_listed};
use crate::tree::{Tree, reach};

/// A call with one of these in its name is seen outside the program.
const EXTERNAL_VERBS: &str = "connect critical debug emit error exit info listen log makedirs mkdir open print run \
    send start warning write";
/// A call with one of these in its name changes the object that it is made on.
const MUTATING_VERBS: &str =
    "add append config configure dotenv init install patch push register seed setup subscribe use";
/// A call whose name starts with one of these is made for its value, whatever follows.
const PURE_PREFIXES: &str = "build create format get has is parse to";
/// Decorators that only wrap or mark what they are given.
const WRAPPING_DECORATORS: &str = "asynccontextmanager cache contextmanager dataclass define deprecated final frozen \
    lru_cache overload runtime_checkable s total_ordering unique wraps";
/// Calls that give back a function, and do not run the one that they are given.
const POSTPONING_CALLS: &str = "debounce forwardRef lazy memo memoize throttle";

/// What code reads or changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    /// Everything outside the project: output, the environment, a library's settings.
    External,
    /// A top-level variable or class.
    Of(SymbolId),
}

/// A name that must be bound by now.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Need {
    pub file: FileId,
    /// How many of that file's statements must have run.
    pub statements: usize,
    pub name: String,
}

#[derive(Default)]
pub(super) struct Effects {
    pub needs: Vec<Need>,
    pub reads: Vec<State>,
    pub writes: Vec<State>,
    /// Whether it may do something unseen, for which order does not matter: a decorator may keep what it is given.
    pub must_run: bool,
    calls: Vec<SymbolId>,
}

impl Effects {
    pub(super) fn needing(needs: Vec<Need>) -> Self {
        Self { needs, ..Self::default() }
    }

    /// Whether they matter to anything but `file` itself.
    pub(super) fn has_side_effect(&self, tree: &Tree, file: FileId) -> bool {
        let is_elsewhere = |state: &State| match *state {
            State::External => true,
            State::Of(id) => tree.symbol(id).file != file,
        };
        self.must_run || self.writes.iter().any(is_elsewhere)
    }
}

/// Works out the effects of statements, and remembers those of the functions that they call.
pub(super) struct EffectAnalysis<'t, 'a> {
    pub tree: &'t Tree<'a>,
    functions: FxHashMap<SymbolId, Rc<Effects>>,
}

/// A use of a name with the members that follow it, as in `a.b.c(`.
struct MemberPath<'m> {
    /// Each word, with its offset.
    words: Vec<(u32, &'m str)>,
    is_called: bool,
    is_decorator: bool,
}

impl<'m> MemberPath<'m> {
    fn of(used: &'m NameUse) -> Self {
        let members = used.members.iter().map(|(at, member)| (*at, member.as_str()));
        Self {
            words: [(used.at, used.name.as_str())].into_iter().chain(members).collect(),
            is_called: matches!(used.kind, UseKind::Called | UseKind::Decorator),
            is_decorator: used.kind == UseKind::Decorator,
        }
    }

    fn last(&self) -> &str {
        self.words.last().map_or("", |&(_, word)| word)
    }

    fn calls_one_of(&self, list: &str) -> bool {
        let name = self.last();
        self.is_called
            && !name.starts_with(char::is_uppercase)
            && !is_listed(PURE_PREFIXES, &text::first_part(name))
            && !self.words[0].1.eq_ignore_ascii_case("math")
            && identifier_words(name).iter().any(|part| is_listed(list, &part.to_lowercase()))
    }
}

/// Whether a definition has a decorator that may hand it to something else.
pub(crate) fn may_register(statement: &Statement) -> bool {
    let is_wrapper =
        |decorator: &String| is_listed(WRAPPING_DECORATORS, decorator.rsplit('.').next().unwrap_or_default());
    !statement.decorators.iter().all(is_wrapper)
}

/// Whether the statement keeps a value that nothing can read, as `_handle = library.attach()` does.
fn is_discarded(module: &Module, index: usize) -> bool {
    let is_unread = |name: &String| {
        (module.profile.modules.is_private)(module, name) && module.uses_of(name).all(|(by, _)| by == index)
    };
    let names = &module.statements[index].defines;
    module.is_variable(index) && !names.is_empty() && names.iter().all(is_unread)
}

/// Whether the statement only names a wrapped function, as `const save = debounce(() => …)` does.
fn only_wraps(module: &Module, index: usize) -> bool {
    let uses = module.statements[index].uses.iter().filter(|used| !used.deferred).map(MemberPath::of);
    let mut calls = uses.filter(|path| path.is_called).peekable();
    module.is_variable(index)
        && calls.peek().is_some()
        && calls.all(|path| is_listed(POSTPONING_CALLS, path.last()))
        && !module.source(index).contains(")(")
}

fn is_function(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor)
}

impl<'t, 'a> EffectAnalysis<'t, 'a> {
    pub(super) fn new(tree: &'t Tree<'a>) -> Self {
        Self { tree, functions: FxHashMap::default() }
    }

    pub(super) fn of_statement(&mut self, file: FileId, module: &Module, index: usize) -> Effects {
        let mut effects = self.without_callees(file, module, index);
        reach(&std::mem::take(&mut effects.calls), |function| {
            let inner = self.of_function(function);
            effects.needs.extend_from_slice(&inner.needs);
            effects.reads.extend(&inner.reads);
            effects.writes.extend(&inner.writes);
            inner.calls.clone()
        });
        effects.needs.retain(|need| need.file != file || need.statements > index + 1);
        effects.needs.sort();
        effects.needs.dedup();
        for states in [&mut effects.reads, &mut effects.writes] {
            states.sort();
            states.dedup();
        }
        effects
    }

    fn without_callees(&self, file: FileId, module: &Module, index: usize) -> Effects {
        let (statement, loading) = (&module.statements[index], &module.profile.loading);
        let runs_code = statement.effect != Effect::None;
        let is_plain_code = statement.kind == StatementKind::Other;
        let may_run_callbacks = runs_code && (is_plain_code || module.is_variable(index)) && !only_wraps(module, index);
        let completed = self.completed_object(file, module, index);
        let runs_inner_functions = completed.is_some();

        let mut effects = Effects { must_run: may_register(statement), ..Effects::default() };
        effects.writes.extend(completed.map(State::Of));
        let mut has_known_target = completed.is_some();
        for used in statement.uses.iter().filter(|used| module.is_read(used)) {
            let path = MemberPath::of(used);
            if used.kind == UseKind::Implied {
                continue;
            }
            if used.deferred && !runs_inner_functions {
                // A function that is passed to a call may run at once.
                if may_run_callbacks {
                    self.note_needs(file, &path, &mut effects);
                }
                continue;
            }
            has_known_target |= used.mutated && self.is_field(file, used);
            let Some(object) = self.note(file, used, &path, runs_code, &mut effects) else { continue };

            let is_method_call = path.is_called && path.words.len() > 1;
            let is_target = used.at == statement.span.start && (is_method_call || !path.is_called);
            let may_be_changed = is_target || (is_method_call && (is_plain_code || path.is_decorator));
            if runs_code && may_be_changed {
                has_known_target |= is_target;
                effects.writes.push(State::Of(object));
                // A method may do more than change its object, as `metadata.create_all()` does.
                effects.must_run |= is_method_call && !used.mutated && completed.is_none();
            }
            if loading.bases_see_subclasses && statement.declares == Declares::Class && used.annotation.is_none() {
                effects.writes.extend(self.collecting_base(object).map(State::Of));
            }
        }

        let is_run_for_side_effect = statement.effect == Effect::Acts || (runs_code && is_discarded(module, index));
        if is_run_for_side_effect && !has_known_target {
            effects.writes.push(State::External);
        }
        if runs_code {
            effects.reads.push(State::External);
        }
        effects
    }

    /// The file's own class, function or object in a JavaScript statement such as `applyMixins(Parser, [Lexing])`,
    /// where a function of the project completes it.
    fn completed_object(&self, file: FileId, module: &Module, index: usize) -> Option<SymbolId> {
        let (tree, statement) = (self.tree, &module.statements[index]);
        let [callee, object, ..] = &statement.uses[..] else { return None };
        let target = |used: &NameUse| tree.targets_at(file, used.at).next();
        let is_such_a_call = module.profile.loading.applies_mixins
            && statement.mixes_into == Some(object.at)
            && !MemberPath::of(callee).calls_one_of(MUTATING_VERBS)
            && target(callee).is_some();
        target(object).filter(|&id| is_such_a_call && tree.symbol(id).file == file)
    }

    /// The class, or an ancestor of it, that keeps track of the classes derived from it.
    fn collecting_base(&self, class: SymbolId) -> Option<SymbolId> {
        let sees_subclasses = |&id: &SymbolId| {
            self.tree.symbol(id).kind == SymbolKind::Class
                && self.tree.statement_of(id).is_some_and(|it| it.sees_subclasses)
        };
        self.tree.with_ancestors(&[class]).into_iter().find(sees_subclasses)
    }

    /// Those that the statements so far may call.
    pub(super) fn functions_seen(&self) -> impl Iterator<Item = SymbolId> {
        self.functions.keys().copied()
    }

    fn of_function(&mut self, id: SymbolId) -> Rc<Effects> {
        if let Some(known) = self.functions.get(&id) {
            return known.clone();
        }
        let (tree, symbol, mut effects) = (self.tree, self.tree.symbol(id), Effects::default());
        if let Ok(module) = tree.module(symbol.file) {
            let statement = module.statement_at(symbol.span.start).map(|index| &module.statements[index]);
            let uses = statement.into_iter().flat_map(|statement| &statement.uses);
            for used in uses.filter(|used| used.deferred && symbol.span.contains(&used.at) && module.is_read(used)) {
                let object = self.note(symbol.file, used, &MemberPath::of(used), true, &mut effects);
                if used.rebound {
                    effects.writes.push(object.map_or(State::External, State::Of));
                }
            }
        }
        let calls = tree.symbols.references_from(id).filter(|one| one.kind == ReferenceKind::Call);
        let callees = calls.filter_map(|one| if let Target::Symbol(to) = one.to { Some(to) } else { None });
        effects.calls.extend(callees.filter(|&to| is_function(tree.symbol(to).kind)));
        self.functions.entry(id).or_insert(Rc::new(effects)).clone()
    }

    /// Notes what a use does, and gives the project's object that it starts from.
    fn note(
        &self,
        file: FileId,
        used: &NameUse,
        path: &MemberPath,
        runs_code: bool,
        effects: &mut Effects,
    ) -> Option<SymbolId> {
        let tree = self.tree;
        if used.name == "require" || self.is_field(file, used) {
            return None;
        }
        let object = self.note_needs(file, path, effects);
        let object = object.filter(|&id| used.mutated || tree.symbol(id).kind != SymbolKind::Function);
        effects.reads.extend(object.map(State::Of));
        let at = path.words.last().map_or(used.at, |&(at, _)| at);
        let callees = tree.targets_at(file, at).filter(|&id| path.is_called && is_function(tree.symbol(id).kind));
        let is_known = callees.clone().next().is_some();
        effects.calls.extend(callees);
        let is_external = !is_known && (path.calls_one_of(EXTERNAL_VERBS) || used.name == "console");
        let is_own_state = matches!(&*used.name, "module" | "exports" | "arguments");
        let is_mutated = used.mutated || (path.calls_one_of(MUTATING_VERBS) && (object.is_some() || !is_known));
        if runs_code && is_external {
            effects.writes.push(State::External);
        } else if is_mutated && !is_own_state && (object.is_some() || runs_code) {
            effects.writes.push(object.map_or(State::External, State::Of));
        }
        object
    }

    /// Whether the name is a field of the Python class whose body it stands in.
    fn is_field(&self, file: FileId, used: &NameUse) -> bool {
        self.tree.targets_at(file, used.at).any(|id| self.tree.symbol(id).kind == SymbolKind::Field)
    }

    /// Gives the first top-level definition on the path. If that wraps a function, the function may now run.
    fn note_needs(&self, file: FileId, path: &MemberPath, effects: &mut Effects) -> Option<SymbolId> {
        let first = self.note_own_needs(file, path, effects)?;
        reach(&[first], |id| {
            let symbol = self.tree.symbol(id);
            let Ok(home) = self.tree.module(symbol.file) else { return Vec::new() };
            let wrapper = home.statement_at(symbol.span.start).filter(|&index| only_wraps(home, index));
            let uses = wrapper.into_iter().flat_map(|index| &home.statements[index].uses);
            uses.filter(|used| used.deferred && home.is_read(used))
                .filter_map(|used| self.note_own_needs(symbol.file, &MemberPath::of(used), effects))
                .collect()
        });
        Some(first)
    }

    fn note_own_needs(&self, file: FileId, path: &MemberPath, effects: &mut Effects) -> Option<SymbolId> {
        let tree = self.tree;
        for (position, &(at, _)) in path.words.iter().enumerate() {
            for (id, symbol) in tree.targets_at(file, at).map(|id| (id, tree.symbol(id))) {
                let Ok(home) = tree.module(symbol.file) else { continue };
                let mut need = |index: Option<usize>, name: &str| {
                    let is_hoisted = index.is_some_and(|it| home.is_hoisted(it));
                    let statements = index.filter(|_| !is_hoisted).map_or(0, |it| it + 1);
                    effects.needs.push(Need { file: symbol.file, statements, name: name.to_owned() });
                };
                match symbol.parent.map(|parent| tree.symbol(parent).kind) {
                    None => {
                        let member = path.words.get(position + 1).map_or("", |&(_, word)| word);
                        need(home.definers(member).first().copied(), member);
                    }
                    Some(SymbolKind::File) => {
                        need(home.statement_at(symbol.span.start), &symbol.name);
                        return Some(id);
                    }
                    Some(_) => {}
                }
            }
        }
        None
    }
}
