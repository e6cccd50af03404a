//! What may still answer to a name, or take a call, although the linker finds no definition that does.

use depgraph_core::context::{GuardKind, SignKind};
use depgraph_core::traits::{Checking, Overload, Provider};
use depgraph_core::{FileId, Symbol, SymbolId, SymbolKind, Target};

use super::hierarchy::{heirs, members, owner};
use super::judge::{Judge, is_listed};
use crate::changes::Versions;
use crate::changes::outline::words;
use crate::hierarchy::ancestors;

impl Judge<'_> {
    /// Whether `user` may still get something by the name of `lost`, a definition of the base revision.
    pub(super) fn may_supply(&self, lost: SymbolId, user: FileId) -> bool {
        let Versions { base, old, .. } = self.versions;
        let symbol = old.get(lost);
        let (traits, home) = (base.file(symbol.file).traits, self.versions.new_file(symbol.file));
        // A macro that has moved or changed may still generate it, where that can no longer be seen.
        let is_macro = |to| matches!(to, Target::Symbol(id) if old.get(id).kind == SymbolKind::Macro);
        let was_generated = symbol.span.is_empty() && old.references_from(lost).any(|used| is_macro(used.to));
        if was_generated || self.is_made_at_run_time(symbol, user) {
            return true;
        }
        match symbol.parent.filter(|&parent| old.get(parent).kind != SymbolKind::File) {
            Some(owner) => self.versions.new_symbol(owner).is_some_and(|it| self.type_may_have(it, symbol)),
            None if traits.members.providers.contains(&Provider::ComputedGlobals) => self.module_may_have(symbol, user),
            None => home == Some(user) && self.is_global(&symbol.name, user),
        }
    }

    /// Whether an assignment or a call gives something the name of `lost`.
    fn is_made_at_run_time(&self, lost: &Symbol, user: FileId) -> bool {
        let home = self.versions.base.file(lost.file);
        if home.traits.failures.checking != Checking::RunTime {
            return false;
        }
        let (assigns, defines) = (SignKind::Assigns(lost.name.clone()), SignKind::Defines(lost.name.clone()));
        let mut near = std::iter::once(user).chain(self.versions.new_file(lost.file));
        let mut touched = self.versions.files.iter().filter_map(|file| file.new);
        // A type checker refuses a member that is not declared.
        (near.any(|file| self.file_has(file, |sign| *sign == assigns))
            && !self.is_type_checked(&home.path, home.traits))
            || touched.any(|file| self.file_has(file, |sign| *sign == defines))
    }

    /// Whether a call may go to another function than those of the name of `function`, which all refuse it.
    /// `before` are those of the base revision that have changed or gone.
    pub(super) fn may_take_call(&self, function: SymbolId, before: &[SymbolId]) -> bool {
        let new = self.versions.new;
        let (symbol, owner) = (new.get(function), owner(new, function));
        let owner_has = |wanted: SignKind| owner.is_some_and(|it| self.definition_has(it, |sign| *sign == wanted));
        let is_extension =
            |&id: &SymbolId| new.get(id).is_static && self.definition_has(id, |sign| *sign == SignKind::Extension);
        // An overload that was removed may have overridden one of a library.
        let may_be_inherited = || {
            owner.is_some_and(|owner| self.library_may_implement(owner, &symbol.name))
                && before.iter().any(|&id| self.versions.new_symbol(id).is_none())
        };
        self.traits(symbol.file).calls.overloads.iter().any(|&overload| match (overload, symbol.kind) {
            (Overload::GeneratedConstructors(_), SymbolKind::Constructor) => owner_has(SignKind::Constructors),
            (Overload::Inherited, SymbolKind::Method) => may_be_inherited(),
            (Overload::StandardMethods(names), SymbolKind::Method)
            | (Overload::StandardFunctions(names), SymbolKind::Function) => is_listed(names, &symbol.name),
            (Overload::Extension, SymbolKind::Method) => self.namesakes(&symbol.name).iter().any(is_extension),
            (Overload::Unhidden, SymbolKind::Method) => owner_has(SignKind::Unhides(symbol.name.clone())),
            _ => false,
        })
    }

    /// Whether the type `ty` of the working tree may have a member like `wanted` that no definition shows.
    pub(super) fn type_may_have(&self, ty: SymbolId, wanted: &Symbol) -> bool {
        let (new, name) = (self.versions.new, &*wanted.name);
        let rules = &self.traits(new.get(ty).file).members;
        let family = ancestors(new, ty);
        let has = |kind: SignKind| family.iter().any(|&ty| self.definition_has(ty, |sign| *sign == kind));
        let is_method = wanted.kind == SymbolKind::Method;
        let may_provide = |provider: &Provider| match *provider {
            Provider::CatchAll { methods, static_methods, others } => {
                let hooks = match (is_method, wanted.is_static) {
                    (true, false) => methods,
                    (true, true) => static_methods,
                    (false, _) => others,
                };
                members(new, ty).any(|id| is_listed(hooks, &new.get(id).name) && self.may_answer(id, name))
            }
            Provider::AnyMember(_) | Provider::CopiedAttributes | Provider::IndexSignature | Provider::Delegation => {
                has(SignKind::AnyMember)
            }
            Provider::AnyMethod(_) => is_method && has(SignKind::AnyMethod),
            Provider::MergedInterface => {
                let mut others = self.namesakes(name).iter().filter_map(|&id| owner(new, id)).filter(|&it| it != ty);
                others.any(|it| self.may_merge(new.get(it), new.get(ty)))
            }
            Provider::GeneratedAccessors(_) => {
                let is_accessor = ["get", "set", "is", "with", "builder"].iter().any(|it| name.starts_with(it));
                is_accessor && has(SignKind::Accessors)
            }
            Provider::DataClass => (name == "copy" || name.starts_with("component")) && has(SignKind::DataClass),
            Provider::DerivedInterface(standard) => is_method && self.interface_may_give(ty, name, standard),
            // These do not depend on the type.
            Provider::Assignment | Provider::ComputedGlobals | Provider::GlobalScript => false,
        };
        is_listed(rules.implicit, name) || rules.providers.iter().any(may_provide)
    }

    /// An interface of another module is another type, unless it is global or stands in a `declare module`.
    fn may_merge(&self, interface: &Symbol, ty: &Symbol) -> bool {
        let is_in_module = interface.parent.is_some_and(|it| self.versions.new.get(it).kind == SymbolKind::Module);
        interface.kind == SymbolKind::Interface
            && interface.name == ty.name
            && (interface.file == ty.file || is_in_module || self.is_shared(interface))
    }

    /// Whether every file sees the definition.
    fn is_shared(&self, symbol: &Symbol) -> bool {
        let declares_it = SignKind::Defines(symbol.name.clone());
        self.file_has(symbol.file, |sign| *sign == SignKind::GlobalScript || *sign == declares_it)
    }

    /// Whether a catch-all such as `__getattr__` may answer to `name`.
    fn may_answer(&self, hook: SymbolId, name: &str) -> bool {
        let lacks =
            |sign: &SignKind| matches!(sign, SignKind::AnswersOnly(names) if !names.iter().any(|it| **it == *name));
        !self.definition_has(hook, lacks)
    }

    /// Whether a standard interface of the type, or one that every type implements, has the method.
    fn interface_may_give(&self, ty: SymbolId, name: &str, standard: &[(&str, &str)]) -> bool {
        let new = self.versions.new;
        let implements = |file, interface: &str, ty: Option<&str>| {
            let wanted = SignKind::Implements { interface: interface.into(), ty: ty.map(Box::from) };
            self.file_has(file, |sign| *sign == wanted)
        };
        let mut giving = standard.iter().filter(|(_, methods)| is_listed(methods, name));
        let mut declaring = self.namesakes(name).iter().filter_map(|&id| owner(new, id)).map(|id| new.get(id));
        giving.any(|(interface, _)| implements(new.get(ty).file, interface, Some(&new.get(ty).name)))
            || declaring.any(|it| it.kind == SymbolKind::Interface && implements(it.file, &it.name, None))
    }

    /// Whether the module that had the name, or one that passed it on to `user`, makes up names.
    fn module_may_have(&self, lost: &Symbol, user: FileId) -> bool {
        let Versions { base, graph, new, .. } = self.versions;
        let imports_it = |statement: &str| statement.ends_with('*') || words(statement).any(|word| *word == *lost.name);
        let passed_it_on = |&file: &FileId| {
            let edge = self.versions.old_file(file).and_then(|old| base.edge(old, lost.file));
            edge.is_some_and(|edge| edge.evidence.iter().any(|it| imports_it(&it.text)))
        };
        let relays = graph.edges_from(user).iter().map(|edge| edge.to).filter(passed_it_on);
        self.versions.new_file(lost.file).into_iter().chain(relays).any(|file| {
            let mut top_level = new.in_file(file).take(1).flat_map(|whole| new.children(whole));
            let is_hook = |id| &*new.get(id).name == "__getattr__" && self.may_answer(id, &lost.name);
            (file != user && top_level.any(is_hook)) || self.file_has(file, |sign| *sign == SignKind::ComputedGlobals)
        })
    }

    /// Whether a declaration file, or another script that is no module, has a global of this name.
    fn is_global(&self, name: &str, user: FileId) -> bool {
        let mut others = self.namesakes(name).iter().map(|&id| self.versions.new.get(id));
        self.traits(user).members.providers.contains(&Provider::GlobalScript)
            && others.any(|other| other.member_name.is_none() && other.file != user && self.is_shared(other))
    }

    /// Whether the line asks its own object for a member that was removed from its class, and that a subclass has.
    pub(super) fn is_left_to_subclasses(&self, lost: SymbolId, user: FileId, line: u32) -> bool {
        let Versions { old, new, .. } = self.versions;
        let Some(ty) = owner(old, lost).and_then(|owner| self.versions.new_symbol(owner)) else { return false };
        let class = new.get(ty);
        let mut inherited = heirs(new, ty).into_iter().skip(1).flat_map(|heir| new.children(heir));
        let is_unchecked = || {
            let context = self.context(user);
            context.guards.iter().any(|guard| guard.kind == GuardKind::Unchecked && guard.lines.contains(&line))
        };
        self.traits(user).failures.checking == Checking::RunTime
            && class.file == user
            && (class.first_line..=class.last_line).contains(&line)
            && inherited.any(|id| new.get(id).name == old.get(lost).name)
            && (!self.is_type_checked(self.path(user), self.traits(user)) || is_unchecked())
    }
}
