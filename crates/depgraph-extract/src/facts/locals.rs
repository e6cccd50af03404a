//! Local variables, which are resolved before facts are stored.
//!
//! Each bare name that means a local becomes that local's type or value. What is then known to be opaque is dropped,
//! which is about a third of all expressions.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{ExprId, ExprKind, FileFacts, Name, Role, ScopeId, ScopeKind, Spaces};

/// A variable, parameter or type parameter. It hides other names, and is no symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    pub spaces: Spaces,
    /// A name before this offset does not see it. At 0 it is hoisted, and binding it again assigns to it.
    pub visible_from: u32,
    /// Its declared type. For a type parameter, whose space is [`Spaces::TYPE`] alone, its bound.
    pub ty: Option<ExprId>,
    pub value: Option<ExprId>,
}

impl Local {
    /// A variable that its whole scope sees, of which nothing is known.
    pub(crate) const HOISTED: Self = Self { spaces: Spaces::VALUE, visible_from: 0, ty: None, value: None };

    fn meaning(&self, used_by: usize) -> ExprKind {
        let earlier = |expr: &ExprId| *expr != ExprId::OPAQUE && expr.index() < used_by;
        match (self.ty.filter(earlier), self.value.filter(earlier)) {
            (Some(bound), _) if self.spaces == Spaces::TYPE => ExprKind::Stored(bound),
            (Some(ty), _) => ExprKind::Instance(ty),
            (None, Some(value)) => ExprKind::Stored(value),
            (None, None) => ExprKind::Opaque,
        }
    }
}

pub(super) type Locals = FxHashMap<(ScopeId, Name), SmallVec<[Local; 1]>>;

pub(super) fn substitute(facts: &mut FileFacts, locals: &Locals) {
    let local_names: FxHashSet<Name> = locals.keys().map(|&(_, name)| name).collect();
    let mut defined: FxHashMap<(ScopeId, Name), Spaces> = FxHashMap::default();
    for definition in facts.definitions.iter().filter(|definition| local_names.contains(&definition.key)) {
        *defined.entry((definition.scope, definition.key)).or_insert(Spaces::empty()) |= definition.spaces;
    }
    for index in 0..facts.exprs.len() {
        let expr = facts.exprs[index];
        let ExprKind::Name(name, start, spaces) = expr.kind else { continue };
        let mut next = local_names.contains(&name).then_some(start);
        while let Some(id) = next {
            let scope = facts.scope(id);
            next = scope.parent.filter(|_| scope.kind != ScopeKind::Barrier);
            let searched = scope.kind.is_searched(id == start);
            if searched && defined.get(&(id, name)).is_some_and(|found| found.intersects(spaces)) {
                break;
            }
            let Some(bindings) = locals.get(&(id, name)).filter(|_| searched || scope.kind == ScopeKind::ClosedType)
            else {
                continue;
            };
            let visible = &bindings[..bindings.partition_point(|local| local.visible_from <= expr.at)];
            if let Some(local) = visible.iter().rev().find(|local| local.spaces.intersects(spaces)) {
                facts.exprs[index].kind = local.meaning(index);
                break;
            }
        }
    }
    drop_opaque(facts);
}

fn drop_opaque(facts: &mut FileFacts) {
    let mut moved = vec![ExprId::OPAQUE; facts.exprs.len()];
    let mut kept = 1;
    for index in 1..facts.exprs.len() {
        let mut expr = facts.exprs[index];
        expr.kind = expr.kind.map_operands(|operand| moved[operand.index()]);
        let opaque = match expr.kind {
            ExprKind::Opaque => true,
            ExprKind::Member(of, ..) => of == ExprId::OPAQUE && expr.role == Role::Silent,
            ExprKind::Otherwise(first, second) => first == ExprId::OPAQUE && second == ExprId::OPAQUE,
            ExprKind::Either(one, other) => one == ExprId::OPAQUE || other == ExprId::OPAQUE,
            ExprKind::Call { callee: of, .. } | ExprKind::Instance(of) | ExprKind::Stored(of) | ExprKind::Held(of) => {
                of == ExprId::OPAQUE
            }
            _ => false,
        };
        if !opaque {
            moved[index] = ExprId(kept as u32);
            facts.exprs[kept] = expr;
            kept += 1;
        }
    }
    facts.exprs.truncate(kept);
    let in_definitions = facts.definitions.iter_mut().flat_map(|one| [&mut one.ty, &mut one.value]).flatten();
    let in_scopes = facts.scopes.iter_mut().flat_map(|one| [&mut one.extends, &mut one.implements]).flatten();
    let in_bases = facts.bases.iter_mut().map(|(_, base)| base);
    for expr in in_definitions.chain(in_scopes).chain(in_bases).chain(facts.globs.iter_mut().map(|one| &mut one.from)) {
        *expr = moved[expr.index()];
    }
}
