//! Local variables, which are resolved before facts are stored.
//!
//! Each bare name that means a local becomes that local's type or value. What is then known to be opaque is dropped,
//! which is about a third of all expressions.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::flow::{Flow, Paths, Variable};
use super::{Expr, ExprId, ExprKind, FileFacts, List, Lists, Name, Role, ScopeId, ScopeKind, Spaces};

/// A variable, parameter or type parameter. It hides other names, and is no symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    pub spaces: Spaces,
    /// A name before this offset does not see it. At 0 it is hoisted, and binding it again assigns to it.
    pub visible_from: u32,
    /// Its declared type.
    pub ty: Option<ExprId>,
    /// Its value. Where its space is [`Spaces::TYPE`] alone, the type that it stands for.
    pub value: Option<ExprId>,
}

impl Local {
    /// A variable that its whole scope sees, of which nothing is known.
    pub(crate) const HOISTED: Self = Self { spaces: Spaces::VALUE, visible_from: 0, ty: None, value: None };
}

pub(super) type Locals = FxHashMap<(ScopeId, Name), SmallVec<[Local; 1]>>;

pub(super) fn substitute(facts: &mut FileFacts, locals: &Locals, flow: &mut Flow) {
    let bindings = Bindings::new(facts, locals);
    let paths = Paths::new(facts, flow, |expr| bindings.of(facts, expr).map(|(variable, _)| variable));
    let mut rewriter = Rewriter {
        facts,
        exprs: vec![facts.exprs[0]],
        lists: Lists::default(),
        moved: vec![ExprId::OPAQUE; facts.exprs.len()],
    };
    for id in flow.order(facts) {
        let expr = facts.expr(id);
        let local = bindings.of(facts, expr);
        let narrowed = paths.narrowed(id, expr, flow).map(|narrowed| rewriter.moved[narrowed.index()]);
        let narrowed = narrowed.filter(|&narrowed| narrowed != ExprId::OPAQUE);
        let kind = match local {
            Some(_) if narrowed.is_some() => ExprKind::Opaque,
            Some((variable, local)) => rewriter.meaning(id, local, flow.values_at(facts, variable, local, expr)),
            None => rewriter.with_moved_operands(expr.kind),
        };
        // A narrowed member is still a use of that member, but what is built on it gets the narrower value.
        let kept = rewriter.keep(Expr { kind, ..*expr });
        rewriter.moved[id.index()] = narrowed.unwrap_or(kept);
    }
    let Rewriter { exprs, lists, moved, .. } = rewriter;
    facts.exprs = exprs;
    let old_lists = std::mem::replace(&mut facts.lists, lists);
    move_roots(facts, &old_lists, &moved);
}

/// Finds the local that a bare name means.
struct Bindings<'l> {
    locals: &'l Locals,
    names: FxHashSet<Name>,
    /// The definitions that share a name with some local, and so may hide it.
    defined: FxHashMap<(ScopeId, Name), Spaces>,
}

impl<'l> Bindings<'l> {
    fn new(facts: &FileFacts, locals: &'l Locals) -> Self {
        let names: FxHashSet<Name> = locals.keys().map(|&(_, name)| name).collect();
        let mut defined: FxHashMap<(ScopeId, Name), Spaces> = FxHashMap::default();
        for definition in facts.definitions.iter().filter(|definition| names.contains(&definition.key)) {
            *defined.entry((definition.scope, definition.key)).or_insert(Spaces::empty()) |= definition.spaces;
        }
        Self { locals, names, defined }
    }

    fn of(&self, facts: &FileFacts, expr: &Expr) -> Option<(Variable, &'l Local)> {
        let ExprKind::Name(name, start, spaces) = expr.kind else { return None };
        let mut next = self.names.contains(&name).then_some(start);
        while let Some(id) = next {
            let scope = facts.scope(id);
            next = scope.parent.filter(|_| scope.kind != ScopeKind::Barrier);
            let searched = scope.kind.is_searched(id == start);
            if searched && self.defined.get(&(id, name)).is_some_and(|found| found.intersects(spaces)) {
                break;
            }
            let is_seen = searched || scope.kind == ScopeKind::ClosedType;
            let Some(bindings) = self.locals.get(&(id, name)).filter(|_| is_seen) else { continue };
            let visible = &bindings[..bindings.partition_point(|local| local.visible_from <= expr.at)];
            if let Some(local) = visible.iter().rev().find(|local| local.spaces.intersects(spaces)) {
                return Some((Variable { scope: id, name, visible_from: local.visible_from }, local));
            }
        }
        None
    }
}

/// Copies the expressions that say something.
struct Rewriter<'f> {
    facts: &'f FileFacts,
    exprs: Vec<Expr>,
    lists: Lists,
    /// Where each expression went. Those that are dropped, or not reached yet, are opaque.
    moved: Vec<ExprId>,
}

impl Rewriter<'_> {
    /// What the use `id` of `local` becomes, given the values that it may hold there.
    fn meaning(&mut self, id: ExprId, local: &Local, values: impl IntoIterator<Item = ExprId>) -> ExprKind {
        // A type parameter may be named before it is declared, and in its own bound.
        if let Some(parameter @ ExprKind::TypeParameter(_)) = local.value.map(|value| self.facts.expr(value).kind) {
            return parameter;
        }
        if let Some(ty) = local.ty.filter(|&ty| ty != ExprId::OPAQUE && ty < id) {
            return ExprKind::Instance(self.moved[ty.index()]);
        }
        let mut joined = None;
        for value in values {
            let value = match (self.moved[value.index()], self.facts.expr(value).kind) {
                // A loop carries it back from further on, where only its elements are still to be worked out.
                (ExprId::OPAQUE, ExprKind::StandardValue(name, _)) => {
                    self.keep(Expr { kind: ExprKind::StandardValue(name, List::EMPTY), role: Role::Silent, at: 0 })
                }
                (ExprId::OPAQUE, ExprKind::Null) => self.keep(Expr { kind: ExprKind::Null, role: Role::Silent, at: 0 }),
                (moved, _) => moved,
            };
            joined = Some(match joined {
                Some(others) if others != value => {
                    self.keep(Expr { kind: ExprKind::Either(others, value), role: Role::Silent, at: 0 })
                }
                _ => value,
            });
        }
        joined.map_or(ExprKind::Opaque, ExprKind::Stored)
    }

    fn with_moved_operands(&mut self, kind: ExprKind) -> ExprKind {
        let mut kind = kind.map_operands(|operand| self.moved[operand.index()]);
        let is_call = matches!(kind, ExprKind::Call { .. });
        let is_dropped = matches!(kind, ExprKind::Call { callee: ExprId::OPAQUE, .. });
        if let Some(list) = kind.list_mut() {
            let items = self.facts.list(*list).iter().map(|item| self.moved[item.index()]);
            let says_nothing = is_dropped || (is_call && items.clone().all(|item| item == ExprId::OPAQUE));
            *list = if says_nothing { List::EMPTY } else { self.lists.push(items) };
        }
        kind
    }

    fn keep(&mut self, expr: Expr) -> ExprId {
        if self.is_opaque(&expr) {
            return ExprId::OPAQUE;
        }
        self.exprs.push(expr);
        ExprId(self.exprs.len() as u32 - 1)
    }

    fn is_opaque(&self, expr: &Expr) -> bool {
        let says_nothing =
            |id: ExprId| matches!(self.exprs[id.index()].kind, ExprKind::Opaque | ExprKind::Builtin | ExprKind::Null);
        match expr.kind {
            ExprKind::Opaque => true,
            ExprKind::Member(of, ..) => of == ExprId::OPAQUE && expr.role == Role::Silent,
            ExprKind::Otherwise(first, second)
            | ExprKind::FirstKnown(first, second)
            | ExprKind::Narrowed(first, second) => first == ExprId::OPAQUE && second == ExprId::OPAQUE,
            ExprKind::Either(ExprId::OPAQUE, other) | ExprKind::Either(other, ExprId::OPAQUE) => says_nothing(other),
            ExprKind::Call { callee: of, .. }
            | ExprKind::Expected { callee: of, .. }
            | ExprKind::Keyword(of, _)
            | ExprKind::Instance(of)
            | ExprKind::Constrained { of, .. }
            | ExprKind::Stored(of)
            | ExprKind::Applied(of, _)
            | ExprKind::PartOf(of)
            | ExprKind::TypeOf(of)
            | ExprKind::Projection(of, ..)
            | ExprKind::ParameterOf(of, _)
            | ExprKind::ReceiverOf(of)
            | ExprKind::Item(of, _)
            | ExprKind::Indexed(of, _)
            | ExprKind::Operator(of, _)
            | ExprKind::Excluded(of, _)
            | ExprKind::Discriminated { of, .. } => of == ExprId::OPAQUE,
            _ => false,
        }
    }
}

/// Updates whatever points at an expression from outside the expressions.
fn move_roots(facts: &mut FileFacts, old_lists: &Lists, moved: &[ExprId]) {
    let of_definitions = facts.definitions.iter_mut().map(|one| &mut one.generics);
    for generics in of_definitions.chain(facts.scopes.iter_mut().map(|one| &mut one.generics)) {
        *generics = facts.lists.push(old_lists.get(*generics).iter().map(|item| moved[item.index()]));
    }
    let optional = (facts.definitions.iter_mut().flat_map(|one| [&mut one.ty, &mut one.value]))
        .chain(facts.scopes.iter_mut().flat_map(|one| [&mut one.extends, &mut one.implements]))
        .chain(facts.type_parameters.iter_mut().flat_map(|one| [&mut one.bound, &mut one.default]))
        .chain(facts.parameters.iter_mut().map(|one| &mut one.ty));
    let roots = (optional.flatten())
        .chain(facts.bases.iter_mut().map(|(_, base)| base))
        .chain(facts.globs.iter_mut().map(|one| &mut one.from))
        .chain(facts.conversions.iter_mut().flat_map(|(value, ty)| [value, ty]));
    for expr in roots {
        *expr = moved[expr.index()];
    }
    facts.conversions.retain(|&(value, ty)| value != ExprId::OPAQUE && ty != ExprId::OPAQUE);
}
