//! Definitions that a file hands to a library: by a decorator, by a base class, or as an argument.
//!
//! The standard library calls back only while the code that gave it the definition runs, which a reference already
//! shows. Any other library may keep the definition, and call it at any time.

use depgraph_core::{FileId, Origin, Sign};
use rustc_hash::FxHashMap;

use super::Linker;
use super::edges::{WrittenPath, is_in_function};
use super::evaluated::Evaluated;
use super::outline::Outline;
use super::value::Entity;
use crate::ecosystem::{Location, Miss};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, FileFacts, Flags, Name, Role, ScopeId};
use crate::unseen::vocabulary;

/// A longer chain of calls and variables has an unknown provider, which counts as a library.
const LONGEST_TRACE: usize = 64;

/// Who supplies what an expression stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Provider {
    Project,
    Standard,
    Library,
    Unknown,
}

/// A [`depgraph_core::UnseenCaller`] in one file.
pub(super) struct Handover {
    pub target: Entity,
    pub sign: Sign,
    pub giver: Option<DefId>,
    pub line: u32,
    pub word: Box<str>,
}

struct Handovers<'a, 'w> {
    linker: &'a Linker<'w>,
    file: FileId,
    facts: &'w FileFacts,
    evaluated: &'a [Evaluated],
    outline: &'a Outline,
    /// The path that each imported name stands for.
    aliases: FxHashMap<Name, ExprId>,
    found: Vec<Handover>,
}

impl Linker<'_> {
    pub(super) fn handovers(&self, file: FileId, evaluated: &[Evaluated], outline: &Outline) -> Vec<Handover> {
        let facts = self.facts(file);
        let aliases = facts.definitions.iter().filter(|definition| definition.kind == DefKind::Alias);
        let aliases = aliases.filter_map(|alias| Some((alias.key, alias.value?))).collect();
        let found = Vec::new();
        let mut handovers = Handovers { linker: self, file, facts, evaluated, outline, aliases, found };
        handovers.add_decorated();
        handovers.add_derived();
        handovers.add_arguments();
        handovers.add_conventional();
        handovers.found
    }
}

impl<'w> Handovers<'_, 'w> {
    fn id(&self, definition: DefId) -> Entity {
        Entity::Definition(self.file, definition)
    }

    fn add(&mut self, target: Entity, sign: Sign, scope: Option<ScopeId>, at: u32, word: &str) {
        let (giver, line) = (self.function_around(scope), self.outline.lines.line_at(at));
        self.found.push(Handover { target, sign, giver, line, word: word.into() });
    }

    /// The innermost named function around a scope.
    fn function_around(&self, scope: Option<ScopeId>) -> Option<DefId> {
        let around = std::iter::successors(scope, |&id| self.facts.scope(id).parent);
        around.filter_map(|id| self.facts.scope(id).owner).find(|&id| self.facts.definition(id).kind.is_callable())
    }

    fn add_decorated(&mut self) {
        for (index, expr) in self.facts.exprs.iter().enumerate().filter(|(_, expr)| expr.role == Role::Decorator) {
            let decorator = ExprId(index as u32);
            let Some(word) = self.word(decorator).filter(|word| !vocabulary::is_inert(word)) else { continue };
            let decorated = self.outline.owner(expr.at);
            if matches!(self.provider(decorator), Provider::Library | Provider::Unknown) && decorated != DefId::FILE {
                self.add(
                    self.id(decorated),
                    Sign::Decorator,
                    Some(self.facts.definition(decorated).scope),
                    expr.at,
                    word,
                );
            }
        }
    }

    fn add_derived(&mut self) {
        for &(derived, base) in &self.facts.bases {
            let Some(word) = self.word(base).filter(|word| !vocabulary::is_inert(word)) else { continue };
            let definition = self.facts.definition(derived);
            let is_foreign = match self.provider(base) {
                Provider::Library => true,
                // A class inside a function mostly extends a parameter.
                Provider::Unknown => !is_in_function(self.facts, Some(definition.scope)),
                Provider::Project | Provider::Standard => false,
            };
            if is_foreign {
                self.add(self.id(derived), Sign::Base, Some(definition.scope), definition.at, word);
            }
        }
    }

    fn add_arguments(&mut self) {
        for (argument, callee) in self.arguments() {
            let Some(word) = self.word(callee).filter(|word| !vocabulary::is_inert(word)) else { continue };
            let scope = self.scope(argument);
            let sign = match self.provider(callee) {
                Provider::Library => Sign::Argument,
                Provider::Unknown if !is_in_function(self.facts, scope) => Sign::Registration,
                _ => continue,
            };
            for target in self.passed(argument).collect::<Vec<_>>() {
                self.add(target, sign, scope, self.facts.expr(argument).at, word);
            }
        }
    }

    fn add_conventional(&mut self) {
        if self.linker.resolver(self.file).is_loaded_by_convention(self.file) {
            self.add(self.id(DefId::FILE), Sign::Convention, None, 0, "");
        }
    }

    /// The functions and classes that an expression names.
    fn passed(&self, expr: ExprId) -> impl Iterator<Item = Entity> {
        let runs = |&&target: &&Entity| {
            let definition = self.linker.definition(target).filter(|one| !one.flags.contains(Flags::GETTER));
            definition.is_some_and(|one| one.kind.is_callable() || one.kind == DefKind::Class)
        };
        self.evaluated[expr.index()].targets.iter().filter(runs).copied()
    }

    /// Each function or class that is named as a value, with the callee of the innermost call around it.
    fn arguments(&self) -> Vec<(ExprId, ExprId)> {
        let exprs = &self.facts.exprs;
        let mut is_qualifier = vec![false; exprs.len()];
        let mut calls = Vec::new();
        for expr in exprs {
            match expr.kind {
                ExprKind::Member(of, ..) => is_qualifier[self.facts.without_type_arguments(of).index()] = true,
                // An operator or a literal hands nothing over, and must not hide the call around it.
                ExprKind::Call { callee, arguments, .. }
                    if matches!(exprs[callee.index()].kind, ExprKind::Keyword(..))
                        || self.facts.arguments[usize::from(arguments)].literal => {}
                ExprKind::Call { callee, end, .. } => {
                    let name = self.facts.expr(self.facts.readings(callee)[0]);
                    calls.push((name.at.max(expr.at), end, callee));
                }
                _ => {}
            }
        }
        let is_value = |&id: &ExprId| {
            let is_named = matches!(exprs[id.index()].role, Role::Value | Role::String);
            is_named
                && !matches!(exprs[id.index()].kind, ExprKind::Keyword(..))
                && !is_qualifier[id.index()]
                && self.passed(id).next().is_some()
        };
        let mut values: Vec<ExprId> = (0..exprs.len() as u32).map(ExprId).filter(is_value).collect();
        values.sort_by_key(|id| exprs[id.index()].at);
        calls.sort_unstable();

        let (mut calls, mut open, mut arguments) = (calls.into_iter().peekable(), Vec::new(), Vec::new());
        for value in values {
            let at = exprs[value.index()].at;
            open.extend(std::iter::from_fn(|| calls.next_if(|&(start, ..)| start < at)));
            while open.pop_if(|&mut (_, end, _)| end <= at).is_some() {}
            arguments.extend(open.last().map(|&(.., callee)| (value, callee)));
        }
        arguments
    }

    /// The expressions that `expr` is built on, from itself inward.
    fn trace(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        let inward = |&id: &ExprId| match self.facts.expr(id).kind {
            ExprKind::Member(inner, ..)
            | ExprKind::Call { callee: inner, .. }
            | ExprKind::Stored(inner)
            | ExprKind::Instance(inner)
            | ExprKind::Constrained { of: inner, .. }
            | ExprKind::PartOf(inner)
            | ExprKind::Applied(inner, _)
            | ExprKind::Operator(inner, _)
            | ExprKind::Item(inner, _)
            | ExprKind::Indexed(inner, _)
            | ExprKind::Keyword(inner, _)
            | ExprKind::Narrowed(inner, _)
            | ExprKind::Excluded(inner, _)
            | ExprKind::Either(inner, _)
            | ExprKind::FirstKnown(inner, _)
            | ExprKind::Otherwise(inner, _) => Some(inner),
            _ => None,
        };
        std::iter::successors(Some(expr), inward).take(LONGEST_TRACE)
    }

    /// The last name in an expression.
    fn word(&self, expr: ExprId) -> Option<&'w str> {
        self.trace(expr).find_map(|id| match self.facts.expr(id).kind {
            ExprKind::Name(name, ..) | ExprKind::Member(_, name, _) => Some(self.facts.name(name)),
            _ => None,
        })
    }

    fn scope(&self, expr: ExprId) -> Option<ScopeId> {
        let of_name = self.trace(expr).find_map(|id| match self.facts.expr(id).kind {
            ExprKind::Name(_, scope, _) => Some(scope),
            _ => None,
        });
        // A path that starts from a namespace has no scope of its own.
        let owner = self.facts.definition(self.outline.owner(self.facts.expr(expr).at));
        of_name.or(owner.body).or(Some(owner.scope))
    }

    fn provider(&self, mut expr: ExprId) -> Provider {
        for _ in 0..LONGEST_TRACE {
            let resolved = self.trace(expr).find(|id| !self.evaluated[id.index()].targets.is_empty());
            let root = self.trace(expr).last().unwrap_or(expr);
            expr = match (resolved, self.facts.expr(root).kind) {
                (Some(id), _) if self.linker.names_only_patches(&self.evaluated[id.index()]) => {
                    return Provider::Unknown;
                }
                (Some(id), _) if id == expr || self.facts.readings(expr).contains(&id) => return Provider::Project,
                (Some(id), _) => match self.content(id) {
                    Some(content) => content,
                    None => return Provider::Unknown,
                },
                (None, ExprKind::Import(import)) => {
                    return provider_at(&self.linker.table(self.file).locations[import.index()]);
                }
                (
                    None,
                    ExprKind::Builtin
                    | ExprKind::Literal(_)
                    | ExprKind::Tuple(_)
                    | ExprKind::StandardType(..)
                    | ExprKind::StandardValue(..),
                ) => return Provider::Standard,
                (None, ExprKind::Name(name, ..)) => match self.aliases.get(&name) {
                    Some(&path) if path != expr => path,
                    _ if (self.linker.rules(self.file).is_builtin)(self.facts.name(name)) => return Provider::Standard,
                    _ => return self.provider_of_path(expr),
                },
                (None, ExprKind::Namespace(_)) => return self.provider_of_path(expr),
                _ => return Provider::Unknown,
            };
        }
        Provider::Unknown
    }

    /// The declared type or the value of the variable that `expr` names, if that is in this file.
    fn content(&self, expr: ExprId) -> Option<ExprId> {
        let &Entity::Definition(file, id) = self.evaluated[expr.index()].targets.first()? else { return None };
        let definition = self.linker.facts(file).definition(id);
        let is_own_variable = file == self.file && matches!(definition.kind, DefKind::Variable | DefKind::Field);
        definition.ty.or(definition.value).filter(|_| is_own_variable)
    }

    fn provider_of_path(&self, expr: ExprId) -> Provider {
        let is_step = |id: &ExprId| matches!(self.facts.expr(*id).kind, ExprKind::Member(..) | ExprKind::Name(..));
        let trace: Vec<ExprId> = self.trace(expr).filter(|&id| self.facts.without_type_arguments(id) == id).collect();
        let path = trace.iter().rev().skip(1).take_while(|id| is_step(id)).last().or(trace.last());
        let WrittenPath { words: path, found, starts_with_namespace } =
            self.linker.written_path(self.facts, self.evaluated, path.copied().unwrap_or(expr));
        // A bare name may come from any glob.
        let imported = path.len() > 1;
        let miss = Miss { file: self.file, path: &path, found, starts_with_namespace, imported, foreign: true };
        provider_at(&self.linker.resolver(self.file).classify(&miss))
    }
}

fn provider_at(location: &Location) -> Provider {
    match location {
        Location::External(name, Origin::Standard) if !vocabulary::is_standard_framework(name) => Provider::Standard,
        Location::External(..) => Provider::Library,
        _ => Provider::Unknown,
    }
}
