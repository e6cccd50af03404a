//! What a variable holds at one place: the assignments that can reach it, and the tests that have narrowed it.
//!
//! There is no graph of control flow. An assignment hides the earlier ones until the end of its block, and a loop
//! carries later ones back to its start. So the answer may hold too much, but not too little.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Builder, Expr, ExprId, ExprKind, FileFacts, List, Local, Name, Role, ScopeId, ScopeKind, Span};

/// A variable that may hold more values than this is opaque. No more narrowings of one path are looked through.
const MOST_VALUES: usize = 16;

/// One local.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variable {
    pub scope: ScopeId,
    pub name: Name,
    pub visible_from: u32,
}

#[derive(Clone, Copy)]
struct Assignment {
    /// From its end to the end of its block.
    holds: Span,
    value: ExprId,
}

#[derive(Default)]
struct Assignments {
    /// In the order of the text.
    direct: Vec<Assignment>,
    /// Those that a closure makes, which can happen at any time.
    deferred: Vec<ExprId>,
}

#[derive(Clone, Copy)]
struct Narrowing {
    path: ExprId,
    span: Span,
    /// `None` where an assignment to the path ends the narrowings around it.
    value: Option<ExprId>,
}

#[derive(Default)]
pub(super) struct Flow {
    assignments: FxHashMap<(ScopeId, Name), Assignments>,
    /// In the order in which they start.
    loops: Vec<Span>,
    narrowings: Vec<Narrowing>,
    /// The first of some expressions, the first of those that run before them, and the end of those. Inner ones first.
    postponed: Vec<[usize; 3]>,
}

/// What a condition says of the paths that it tests: each path, with its narrower value.
#[derive(Clone, Default)]
pub(crate) struct Condition {
    pub when_true: Vec<(ExprId, ExprId)>,
    pub when_false: Vec<(ExprId, ExprId)>,
}

impl Condition {
    pub(crate) fn new(path: ExprId, when_true: ExprId, when_false: ExprId) -> Self {
        Self { when_true: vec![(path, when_true)], when_false: vec![(path, when_false)] }
    }

    pub(crate) fn negated(self) -> Self {
        Self { when_true: self.when_false, when_false: self.when_true }
    }

    pub(crate) fn and(mut self, mut other: Self) -> Self {
        self.when_true.append(&mut other.when_true);
        self.when_true.truncate(MOST_VALUES);
        Self { when_true: self.when_true, when_false: Vec::new() }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        self.negated().and(other.negated()).negated()
    }
}

impl Builder<'_> {
    /// Assigns to the hoisted local `name` of `scope`, and declares it if need be. `holds` reaches from the end of the
    /// assignment to the end of the code that cannot run without it.
    pub(crate) fn assign(&mut self, scope: ScopeId, name: Name, value: ExprId, holds: Span) {
        if !self.has_local(scope, name) {
            let value = Some(self.null());
            self.local_in(scope, name, Local { value, ..Local::HOISTED });
        }
        let is_deferred = crosses_function(&self.facts, self.scope(), scope);
        let assignments = self.flow.assignments.entry((scope, name)).or_default();
        if is_deferred {
            assignments.deferred.push(value);
        } else {
            assignments.direct.push(Assignment { holds, value });
        }
    }

    /// Records code that may run again after its end. Loops are given in the order in which they start.
    pub(crate) fn repeats(&mut self, span: Span) {
        self.flow.loops.push(span);
    }

    /// Within `span`, whatever is spelled like `path` has the value `narrowed`. A path is a name, `this`, or a member
    /// of a path.
    pub(crate) fn narrow(&mut self, path: ExprId, narrowed: ExprId, span: Span) {
        self.flow.narrowings.push(Narrowing { path, span, value: Some(narrowed) });
    }

    /// Like `narrow`, for one side of a [`Condition`].
    pub(crate) fn narrow_all(&mut self, paths: &[(ExprId, ExprId)], span: Span) {
        for &(path, narrowed) in paths {
            self.narrow(path, narrowed, span);
        }
    }

    /// The condition that `path` is of the type `ty`.
    pub(crate) fn is_instance(&mut self, path: ExprId, ty: ExprId) -> Condition {
        Condition::new(path, self.derived(ExprKind::Narrowed(path, ty)), self.derived(ExprKind::Excluded(path, ty)))
    }

    /// Says that the expressions from position `first` up to `until` run after all that were added since, as the body of
    /// a comprehension runs after its clauses.
    pub(crate) fn postpone(&mut self, first: usize, until: usize) {
        self.flow.postponed.push([first, until, self.facts.exprs.len()]);
    }

    /// Records that `path` is assigned to just before `at`, which ends its narrowings. `assign` does so by itself.
    pub(crate) fn overwrite(&mut self, path: ExprId, at: u32) {
        self.flow.narrowings.push(Narrowing { path, span: Span { start: at, end: at }, value: None });
    }
}

/// Whether a function lies between `inner` and the scope `outer` around it.
fn crosses_function(facts: &FileFacts, inner: ScopeId, outer: ScopeId) -> bool {
    let scopes = std::iter::successors(Some(inner), |&id| facts.scope(id).parent);
    scopes.take_while(|&id| id != outer).any(|id| facts.scope(id).kind == ScopeKind::Function)
}

impl Flow {
    /// All expressions but the opaque one, in the order in which they run. Those that a file shares come first.
    pub(super) fn order(&self, facts: &FileFacts) -> Vec<ExprId> {
        let mut order: Vec<ExprId> = (0..facts.exprs.len() as u32).map(ExprId).collect();
        for &[first, until, end] in &self.postponed {
            order[first..end].rotate_left(until - first);
        }
        order.remove(0);
        if !self.postponed.is_empty() {
            let is_shared = |id: &ExprId| {
                matches!(
                    facts.expr(*id).kind,
                    ExprKind::Builtin | ExprKind::Null | ExprKind::StandardValue(_, List::EMPTY)
                )
            };
            order.sort_by_key(|id| !is_shared(id));
        }
        order
    }

    /// The values that `variable` may hold where `used` names it.
    pub(super) fn values_at(
        &self,
        facts: &FileFacts,
        variable: Variable,
        local: &Local,
        used: &Expr,
    ) -> SmallVec<[ExprId; 2]> {
        let initial = local.value.unwrap_or(ExprId::OPAQUE);
        let Some(Assignments { direct, deferred }) = self.assignments_of(variable) else {
            return smallvec::smallvec![initial];
        };
        let (before, after) = direct.split_at(direct.partition_point(|one| one.holds.start <= used.at));
        let mut values: SmallVec<[ExprId; 2]> = deferred.iter().copied().take(MOST_VALUES + 1).collect();
        let mut hiding = None;
        for assignment in before.iter().rev().take(MOST_VALUES + 1) {
            values.push(assignment.value);
            if assignment.holds.contains(used.at) {
                hiding = Some(assignment.holds.start);
                break;
            }
        }
        values.extend(hiding.is_none().then_some(initial));
        if !after.is_empty() {
            let in_closure =
                matches!(used.kind, ExprKind::Name(_, scope, _) if crosses_function(facts, scope, variable.scope));
            let end = if in_closure { u32::MAX } else { self.repeated_until(hiding.unwrap_or(0), used.at) };
            let carried_back = after.iter().take_while(|one| one.holds.start <= end);
            values.extend(carried_back.map(|one| one.value).take(MOST_VALUES + 1));
        }
        if values.len() > MOST_VALUES {
            values.clear();
        }
        values
    }

    fn assignments_of(&self, variable: Variable) -> Option<&Assignments> {
        self.assignments.get(&(variable.scope, variable.name)).filter(|_| variable.visible_from == 0)
    }

    /// The end of the outermost loop around `at` that starts at `from` or later, or 0.
    fn repeated_until(&self, from: u32, at: u32) -> u32 {
        let mut next = self.loops.partition_point(|one| one.start < from);
        while let Some(one) = self.loops.get(next).filter(|one| one.start <= at) {
            if one.contains(at) {
                return one.end;
            }
            next += self.loops[next..].partition_point(|inner| inner.start < one.end).max(1);
        }
        0
    }

    /// Whether `variable` can be assigned to between `from` and a use at `at`.
    fn is_assigned_between(&self, variable: Variable, from: u32, at: u32) -> bool {
        let Some(Assignments { direct, .. }) = self.assignments_of(variable) else { return false };
        let next = direct.get(direct.partition_point(|one| one.holds.start <= from));
        next.is_some_and(|next| next.holds.start <= at.max(self.repeated_until(from, at)))
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Spelling {
    Local(Variable),
    Name(Name),
    This(ScopeId),
    Member(u32, Name),
}

/// A number for each way of spelling a path, and the narrowings of each.
#[derive(Default)]
pub(super) struct Paths {
    /// For each expression.
    numbers: Vec<Option<u32>>,
    /// For each number, the local that the path starts from.
    roots: Vec<Option<Variable>>,
    /// Sorted by where they start.
    narrowings: FxHashMap<u32, Vec<Narrowing>>,
}

impl Paths {
    pub(super) fn new(facts: &FileFacts, flow: &mut Flow, local: impl Fn(&Expr) -> Option<Variable>) -> Self {
        flow.assignments.values_mut().for_each(|all| all.direct.sort_by_key(|one| one.holds.start));
        let mut paths = Self::default();
        if flow.narrowings.iter().all(|narrowing| narrowing.value.is_none()) {
            return paths;
        }
        let mut known = FxHashMap::default();
        for expr in &facts.exprs {
            let spelling = match expr.kind {
                ExprKind::Name(name, ..) => Some(local(expr).map_or(Spelling::Name(name), Spelling::Local)),
                ExprKind::Member(of, name, _) => paths.numbers[of.index()].map(|of| Spelling::Member(of, name)),
                ExprKind::Instance(ty) => match facts.expr(ty).kind {
                    ExprKind::SelfType(scope) => Some(Spelling::This(scope)),
                    _ => None,
                },
                _ => None,
            };
            let number = |spelling| {
                *known.entry(spelling).or_insert_with_key(|spelling| {
                    paths.roots.push(match *spelling {
                        Spelling::Local(variable) => Some(variable),
                        Spelling::Member(of, _) => paths.roots[of as usize],
                        Spelling::Name(_) | Spelling::This(_) => None,
                    });
                    paths.roots.len() as u32 - 1
                })
            };
            let number = spelling.map(number);
            paths.numbers.push(number);
        }
        flow.narrowings.sort_by_key(|narrowing| narrowing.span.start);
        for narrowing in &flow.narrowings {
            if let Some(number) = paths.numbers[narrowing.path.index()] {
                paths.narrowings.entry(number).or_default().push(*narrowing);
            }
        }
        paths
    }

    /// The narrower value of the expression `id`, if a test around it gives one. A callee keeps its own.
    pub(super) fn narrowed(&self, id: ExprId, expr: &Expr, flow: &Flow) -> Option<ExprId> {
        let number = (*self.numbers.get(id.index())?).filter(|_| expr.role == Role::Value)?;
        let narrowings = self.narrowings.get(&number)?;
        let before = &narrowings[..narrowings.partition_point(|one| one.span.start <= expr.at)];
        let mut recent = before.iter().rev().take(4 * MOST_VALUES);
        let narrowing = recent.find(|one| one.value.is_none() || one.span.contains(expr.at))?;
        let is_stale = self.roots[number as usize]
            .is_some_and(|variable| flow.is_assigned_between(variable, narrowing.span.start, expr.at));
        narrowing.value.filter(|_| !is_stale)
    }
}
