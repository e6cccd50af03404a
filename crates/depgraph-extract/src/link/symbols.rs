//! A file's definitions, in the public model.

use depgraph_core::{FileId, Parameter, ParameterKind, Symbol, SymbolKind, Visibility};

use super::Linker;
use super::evaluated::Evaluated;
use super::numbering::has_member_name;
use super::outline::Outline;
use super::value::{Entity, Shape};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Flags, Passing};

/// A symbol whose ids are not filled in yet.
pub(super) struct Defined {
    pub id: DefId,
    pub parent: Option<Entity>,
    pub symbol: Symbol,
}

impl Linker<'_> {
    pub(super) fn symbols(&self, file: FileId, evaluated: &[Evaluated], outline: &Outline) -> Vec<Defined> {
        let facts = self.facts(file);
        let mut defined = Vec::with_capacity(facts.definitions.iter().filter(|one| one.kind != DefKind::Alias).count());
        for id in (0..facts.definitions.len() as u32).map(DefId) {
            let parent = || (id != DefId::FILE).then(|| self.parent(file, id));
            defined.extend(self.symbol(file, id, outline).map(|symbol| Defined { id, parent: parent(), symbol }));
        }
        for &(ty, base) in facts.bases.iter().filter(|(_, base)| evaluated[base.index()].value.entities.is_empty()) {
            let position = defined.binary_search_by_key(&ty, |one| one.id);
            if let Some((position, name)) = position.ok().zip(self.last_name(file, base)) {
                defined[position].symbol.foreign_bases.push(name.into());
            }
        }
        defined
    }

    /// The `C` of `a.b.C<D>`.
    pub(super) fn last_name(&self, file: FileId, ty: ExprId) -> Option<&str> {
        let facts = self.facts(file);
        match facts.expr(facts.readings(ty)[0]).kind {
            ExprKind::Name(name, ..) | ExprKind::Member(_, name, _) | ExprKind::StandardType(name, _) => {
                Some(facts.name(name))
            }
            _ => None,
        }
    }

    fn symbol(&self, file: FileId, id: DefId, outline: &Outline) -> Option<Symbol> {
        let (facts, lines) = (self.facts(file), &outline.lines);
        let (definition, span) = (facts.definition(id), facts.definition(id).span);
        let has = |flag| definition.flags.contains(flag);
        let kind = symbol_kind(definition.kind)?;
        let mut symbol = Symbol::new(facts.name(definition.name), kind, file, lines.line_at(definition.at));
        symbol.first_line = lines.line_at(span.start);
        symbol.last_line = lines.line_at(span.end.saturating_sub(1).max(span.start));
        (symbol.span, symbol.body_start) = (span.start..span.end, definition.body_start);
        symbol.parameters = (definition.parameters.is_some() && !has(Flags::UNCHECKED_CALLS)).then(|| {
            let parameters = facts.parameters_of(definition).iter();
            parameters
                .map(|one| Parameter::new(facts.name(one.name), parameter_kind(one.passing), one.optional))
                .collect()
        });
        (symbol.public, symbol.visibility) = (!has(Flags::PRIVATE), visibility(definition.flags));
        (symbol.is_static, symbol.is_async) = (has(Flags::STATIC), has(Flags::ASYNC));
        (symbol.declaration, symbol.decorated) = (has(Flags::DECLARATION), has(Flags::DECORATED));
        (symbol.is_abstract, symbol.required, symbol.variant) =
            (has(Flags::ABSTRACT), has(Flags::REQUIRED), has(Flags::VARIANT));
        (symbol.implicit, symbol.fixture, symbol.test) =
            (has(Flags::IMPLICIT), has(Flags::FIXTURE), outline.is_test(id));
        symbol.foreign_base = definition.kind.is_type() && self.has_foreign_base(Entity::Definition(file, id));
        let lineage = definition.kind.is_type().then(|| self.hierarchy.of(Entity::Definition(file, id))).flatten();
        let interfaces = lineage.into_iter().flat_map(|lineage| &lineage.foreign_interfaces);
        symbol.foreign_bases.extend(interfaces.filter_map(|&(home, named)| self.last_name(home, named)).map(Box::from));
        let implemented =
            self.hierarchy.implemented(file, definition.scope).filter(|_| has_member_name(facts, definition));
        symbol.implicit |= implemented.is_some_and(|interface| interface.shape != Shape::Static);
        Some(symbol)
    }

    fn parent(&self, file: FileId, of: DefId) -> Entity {
        let (facts, definition) = (self.facts(file), self.facts(file).definition(of));
        let mut scopes = std::iter::successors(Some(definition.scope), |&scope| facts.scope(scope).parent);
        let owner = |id| match facts.scope(id) {
            scope if scope.extends.is_some() && !definition.kind.is_type() => {
                let mut types = self.self_type(file, id).entities.into_iter();
                types.find(|&one| self.definition(one).is_some_and(|one| one.kind.is_type()))
            }
            scope => scope.owner.filter(|&owner| owner != of).map(|owner| Entity::Definition(file, owner)),
        };
        scopes.find_map(owner).unwrap_or(Entity::Definition(file, DefId::FILE))
    }
}

fn visibility(flags: Flags) -> Visibility {
    if flags.contains(Flags::VISIBLE_TO_MODULE) {
        Visibility::Module
    } else if flags.contains(Flags::VISIBLE_TO_SUBTYPES) {
        Visibility::Protected
    } else if flags.contains(Flags::VISIBLE_TO_OWNER) {
        Visibility::Private
    } else {
        Visibility::Public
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
