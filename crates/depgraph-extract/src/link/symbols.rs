//! A file's definitions and references, in the public model.

use std::sync::Arc;

use depgraph_core::{
    Arguments, Confidence, Dangling, FileId, Parameter, ParameterKind, Reference, ReferenceKind, Symbol, SymbolId,
    SymbolKind, Symbols, Target,
};
use rustc_hash::FxHashSet;

use super::Linker;
use super::escapes::Escape;
use super::evaluate::{Evaluated, Outcome};
use super::fan_out::Set;
use super::lookup::Search;
use super::numbering::{MemberName, Numbering, has_member_name};
use super::outline::Outline;
use super::tables::key;
use super::value::{Entity, Shape};
use crate::facts::{DefId, DefKind, Expr, ExprKind, FileFacts, Flags, Name, Passing, Role, Spaces};

#[derive(Default)]
pub(super) struct FileSymbols {
    symbols: Vec<Symbol>,
    references: Vec<Reference>,
    /// Those that lead to a whole set of definitions.
    wide: Vec<(Set, Reference)>,
    dangling: Vec<Dangling>,
    pub handovers: Vec<depgraph_core::UnseenCaller>,
}

impl FileSymbols {
    /// Adds a reference to `target`, which may stand for many overloads.
    fn add(&mut self, linker: &Linker<'_>, target: Option<Entity>, reference: Reference) {
        match target.filter(|&target| linker.overloads.of(target).is_some()) {
            Some(first) => self.wide.push((Set::Overloads(first), reference)),
            None if reference.kind == ReferenceKind::Override && reference.to == Target::Symbol(reference.from) => {}
            None => self.references.push(reference),
        }
    }
}

pub(super) fn assemble(linker: &Linker<'_>, numbering: &Numbering, files: Vec<FileSymbols>) -> Symbols {
    let mut all = FileSymbols::default();
    all.symbols.reserve(files.iter().map(|file| file.symbols.len()).sum());
    all.references.reserve(files.iter().map(|file| file.references.len()).sum());
    for mut file in files {
        all.symbols.append(&mut file.symbols);
        all.references.append(&mut file.references);
        all.wide.append(&mut file.wide);
        all.dangling.append(&mut file.dangling);
    }
    if !all.wide.is_empty() {
        linker.fan_out(numbering, all.wide, &mut all.symbols, &mut all.references);
        all.references.sort_by_key(|reference| all.symbols[reference.from.index()].file);
    }
    Symbols::new(all.symbols, all.references, all.dangling)
}

struct Writer<'a, 'w> {
    linker: &'a Linker<'w>,
    numbering: &'a Numbering,
    outline: &'a Outline,
    file: FileId,
    facts: &'w FileFacts,
    search: Search<'a, 'w>,
    out: FileSymbols,
}

impl Linker<'_> {
    pub(super) fn symbols(
        &self,
        file: FileId,
        evaluated: &[Evaluated],
        outline: &Outline,
        numbering: &Numbering,
    ) -> FileSymbols {
        let (facts, search) = (self.facts(file), Search::new(self, file));
        let mut writer = Writer { linker: self, numbering, outline, file, facts, search, out: FileSymbols::default() };
        for id in (0..facts.definitions.len() as u32).map(DefId) {
            writer.define(id);
        }
        let argument_lists: Vec<_> = (facts.arguments.iter())
            .map(|list| {
                let keywords = list.keywords.iter().map(|&keyword| facts.name(keyword).into()).collect();
                Arc::new(Arguments::new(list.positional, keywords, list.open))
            })
            .collect();
        let mut arguments_of = vec![None; facts.exprs.len()];
        for expr in &facts.exprs {
            if let ExprKind::Call { callee, arguments, .. } = expr.kind {
                for reading in facts.readings(callee) {
                    arguments_of[reading.index()] = Some(&argument_lists[arguments as usize]);
                }
            }
        }
        for ((expr, result), arguments) in facts.exprs.iter().zip(evaluated).zip(arguments_of) {
            writer.refer(expr, result, evaluated, arguments);
        }
        writer.refer_to_exports(evaluated);
        writer.out.handovers = self.handovers(file, evaluated, outline, numbering);
        writer.out
    }
}

impl Writer<'_, '_> {
    fn id(&self, definition: DefId) -> SymbolId {
        self.numbering.ids[self.file.index()][definition.index()]
    }

    fn member_name(&self, name: Name) -> Option<MemberName> {
        let name = (self.linker.ecosystem(self.file), self.linker.table(self.file).key(name));
        self.numbering.member_names.get(&name).copied()
    }

    fn define(&mut self, id: DefId) {
        let (linker, facts, lines) = (self.linker, self.facts, &self.outline.lines);
        let definition = facts.definition(id);
        let Some(kind) = symbol_kind(definition.kind) else { return };
        let mut symbol = Symbol::new(facts.name(definition.name), kind, self.file, lines.line_at(definition.at));
        let span = definition.span;
        symbol.parent = (id != DefId::FILE).then(|| self.parent(id));
        symbol.first_line = lines.line_at(span.start);
        symbol.last_line = lines.line_at(span.end.saturating_sub(1).max(span.start));
        (symbol.span, symbol.body_start) = (span.start..span.end, definition.body_start);
        symbol.parameters = definition.parameters.map(|(start, end)| {
            let parameters = facts.parameters[start as usize..end as usize].iter();
            parameters
                .map(|one| Parameter::new(facts.name(one.name), parameter_kind(one.passing), one.optional))
                .collect()
        });
        let has = |flag| definition.flags.contains(flag);
        (symbol.public, symbol.is_static, symbol.is_async) =
            (!has(Flags::PRIVATE), has(Flags::STATIC), has(Flags::ASYNC));
        (symbol.declaration, symbol.decorated) = (has(Flags::DECLARATION), has(Flags::DECORATED));
        (symbol.implicit, symbol.fixture, symbol.test) =
            (has(Flags::IMPLICIT), has(Flags::FIXTURE), self.outline.is_test(id));
        let entity = Entity::Definition(self.file, id);
        symbol.foreign_base =
            definition.kind.is_type() && self.numbering.foreign_bases.contains(&linker.identity(entity));
        // Instances of a patched type exist whether or not any code names it.
        if linker.is_patch(entity) {
            let (file, patch) = (self.id(DefId::FILE), Target::Symbol(self.id(id)));
            let mut reference = Reference::new(file, patch, symbol.line, ReferenceKind::Value, Confidence::Inferred);
            reference.offset = definition.at;
            self.out.references.push(reference);
        }
        if has_member_name(facts, definition) {
            symbol.member_name = self.member_name(definition.key).map(|name| name.number);
            let implemented = linker.hierarchy.implemented(self.file, definition.scope);
            symbol.implicit |= implemented.is_some_and(|interface| interface.shape != Shape::Static);
            let supertypes = match implemented {
                Some(interface) => interface.entities.clone(),
                None => linker.supertypes(&linker.self_type(self.file, definition.scope).entities),
            };
            let overridden =
                self.search.member(&supertypes, linker.table(self.file).key(definition.key), definition.spaces);
            for base in overridden.entities {
                let Some(target) = self.numbering.id(base) else { continue };
                let mut reference = Reference::new(
                    self.id(id),
                    Target::Symbol(target),
                    symbol.line,
                    ReferenceKind::Override,
                    Confidence::Exact,
                );
                reference.offset = definition.at;
                self.out.add(linker, Some(base), reference);
            }
        }
        self.out.symbols.push(symbol);
    }

    fn parent(&self, of: DefId) -> SymbolId {
        let definition = self.facts.definition(of);
        let mut scopes = std::iter::successors(Some(definition.scope), |&scope| self.facts.scope(scope).parent);
        let owner = |id| match self.facts.scope(id) {
            scope if scope.extends.is_some() && !definition.kind.is_type() => {
                let types = self.linker.self_type(self.file, id).entities;
                types
                    .into_iter()
                    .filter(|&one| self.linker.definition(one).is_some_and(|one| one.kind.is_type()))
                    .find_map(|one| self.numbering.id(one))
            }
            scope => scope.owner.filter(|&owner| owner != of).map(|owner| self.id(owner)),
        };
        scopes.find_map(owner).unwrap_or(self.id(DefId::FILE))
    }

    fn refer(&mut self, expr: &Expr, result: &Evaluated, evaluated: &[Evaluated], arguments: Option<&Arc<Arguments>>) {
        let Some(kind) = reference_kind(expr.role) else { return };
        let (linker, numbering, rules) = (self.linker, self.numbering, self.linker.rules(self.file));
        let (name, receiver) = match expr.kind {
            ExprKind::Name(name, ..) => (Some(name), None),
            ExprKind::Member(of, name, _) | ExprKind::Key(of, name) => (Some(name), Some(&evaluated[of.index()].value)),
            _ => (None, None),
        };
        let is_class = |entity: &Entity| linker.definition(*entity).is_some_and(|one| one.kind.is_type());
        let constructs =
            arguments.is_some() && result.value.shape == Shape::Static && result.value.entities.iter().any(is_class);
        if result.outcome == Outcome::Nothing && !constructs {
            return;
        }
        let by_name = match result.outcome {
            Outcome::UnknownReceiver | Outcome::ForeignReceiver => true,
            Outcome::Missing { .. } => {
                receiver.is_some_and(|of| of.shape == Shape::Instance || of.entities.iter().any(is_class))
            }
            _ => rules.structural_interfaces && result.targets.iter().any(|&target| self.is_in_interface(target)),
        };
        let member_name =
            name.filter(|_| by_name && !matches!(expr.role, Role::String)).and_then(|name| self.member_name(name));
        let member_name = member_name.filter(|name| result.outcome != Outcome::ForeignReceiver || name.extends_foreign);
        let dangles =
            result.outcome == Outcome::Missing { open: false } && !matches!(expr.role, Role::String | Role::Override);
        if result.targets.is_empty() && member_name.is_none() && !dangles && !constructs {
            return;
        }

        let (from, line) = (self.id(self.outline.owner(expr.at)), self.outline.lines.line_at(expr.at));
        let out = &mut self.out;
        let mut add = |entity, to, confidence, arguments| {
            let mut reference = Reference::new(from, to, line, kind, confidence);
            (reference.offset, reference.arguments) = (expr.at, arguments);
            out.add(linker, entity, reference);
        };
        let confidence = if result.outcome == Outcome::Exact { Confidence::Exact } else { Confidence::Inferred };
        let through_type = rules.explicit_receiver && receiver.is_some_and(|of| of.shape == Shape::Static);
        for &entity in &result.targets {
            let Some((target, definition)) = numbering.id(entity).zip(linker.definition(entity)) else { continue };
            let passes_receiver =
                through_type && definition.kind.is_member() && !definition.flags.contains(Flags::STATIC);
            let arguments = arguments.map(|list| {
                if passes_receiver {
                    Arc::new(Arguments::new(list.positional.saturating_sub(1), list.keywords.clone(), true))
                } else {
                    Arc::clone(list)
                }
            });
            add(Some(entity), Target::Symbol(target), confidence, arguments);
        }
        if constructs {
            // A class that a variable holds is named nowhere else in the call.
            for class in result
                .value
                .entities
                .iter()
                .filter(|class| !result.targets.contains(class))
                .filter_map(|&class| numbering.id(class))
            {
                add(None, Target::Symbol(class), Confidence::Inferred, arguments.cloned());
            }
            let confidence = if result.value.inferred { Confidence::Inferred } else { confidence };
            for constructor in rules.constructors {
                let found = self.search.member(&result.value.entities, key(constructor), Spaces::all());
                for (entity, target) in found.entities.into_iter().filter_map(|one| Some((one, numbering.id(one)?))) {
                    add(Some(entity), Target::Symbol(target), confidence, arguments.cloned());
                }
            }
        }
        if let Some(name) = member_name {
            add(None, Target::Member(name.number), Confidence::Name, arguments.cloned());
        }
        if let Some(name) = name
            .map(|name| self.facts.name(name))
            .filter(|name| dangles && (receiver.is_some() || !(rules.is_builtin)(name)))
        {
            self.out.dangling.push(Dangling::new(from, name, line));
        }
    }

    fn refer_to_exports(&mut self, evaluated: &[Evaluated]) {
        let mut done = FxHashSet::default();
        for Escape { at, module, is_named } in self.linker.escaping_modules(self.file, evaluated) {
            let (from, line) = (self.id(self.outline.owner(at)), self.outline.lines.line_at(at));
            if !done.insert((from, module)) {
                continue;
            }
            let whole = Target::Symbol(self.numbering.ids[module.index()][DefId::FILE.index()]);
            let mut reference = Reference::new(from, whole, line, ReferenceKind::Value, Confidence::Inferred);
            reference.offset = at;
            self.out.references.extend((!is_named).then(|| reference.clone()));
            self.out.wide.push((Set::Exports(module), reference));
        }
    }

    fn is_in_interface(&self, member: Entity) -> bool {
        let Entity::Definition(file, id) = member else { return false };
        let facts = self.linker.facts(file);
        let owner = facts.scope(facts.definition(id).scope).owner;
        owner.is_some_and(|owner| matches!(facts.definition(owner).kind, DefKind::Interface | DefKind::TypeAlias))
    }
}

fn symbol_kind(kind: DefKind) -> Option<SymbolKind> {
    Some(match kind {
        DefKind::File => SymbolKind::File,
        DefKind::Module => SymbolKind::Module,
        DefKind::Class => SymbolKind::Class,
        DefKind::Interface => SymbolKind::Interface,
        DefKind::TypeAlias => SymbolKind::TypeAlias,
        DefKind::Function => SymbolKind::Function,
        DefKind::Method => SymbolKind::Method,
        DefKind::Constructor => SymbolKind::Constructor,
        DefKind::Field => SymbolKind::Field,
        DefKind::Variable => SymbolKind::Variable,
        DefKind::Macro => SymbolKind::Macro,
        DefKind::Alias => return None,
    })
}

fn parameter_kind(passing: Passing) -> ParameterKind {
    match passing {
        Passing::Positional => ParameterKind::Positional,
        Passing::Either => ParameterKind::Either,
        Passing::Keyword => ParameterKind::Keyword,
        Passing::Rest => ParameterKind::Rest,
        Passing::KeywordRest => ParameterKind::KeywordRest,
    }
}

fn reference_kind(role: Role) -> Option<ReferenceKind> {
    Some(match role {
        Role::Value => ReferenceKind::Value,
        Role::Call => ReferenceKind::Call,
        Role::Type => ReferenceKind::Type,
        Role::Import => ReferenceKind::Import,
        Role::ReExport => ReferenceKind::ReExport,
        Role::Decorator => ReferenceKind::Decorator,
        Role::Inheritance => ReferenceKind::Inheritance,
        Role::Override => ReferenceKind::Override,
        Role::Mock => ReferenceKind::Mock,
        Role::String => ReferenceKind::String,
        Role::Silent => return None,
    })
}
