//! What a statement binds and uses, and what it does when its file is loaded.
//!
//! The file's facts say which names are bound at the top level and which uses no local hides. One walk of each
//! statement adds where each use stands: in a function, in a type, or on the left of an assignment.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{Reading, children, descend, is_listed, span};
use super::script::Script;
use super::{Effect, NameUse, Statement, StatementKind, UseKind};
use crate::facts::{DefKind, ExprKind, FileFacts, Role, ScopeId, Spaces};
use crate::syntax::SyntaxNode;

/// What surrounds a node.
#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
pub(crate) struct Place {
    pub deferred: bool,
    /// See [`NameUse::function_body`].
    pub function_body: Option<u32>,
    pub annotation: Option<Range<u32>>,
    /// A string here may hold a type.
    pub holds_types: bool,
    /// A decorator or base class may read the annotations here.
    pub reflected: bool,
    /// Directly under decorators.
    pub decorated: bool,
}

pub(crate) struct Walk<'r, 't> {
    pub reading: &'r Reading<'t>,
    script: &'r Script,
    /// The offset of each name that may mean something at the top level, and whether it is used as a type.
    free: FxHashMap<u32, bool>,
    /// What the file defines itself, as against imports.
    own: FxHashSet<&'t str>,
    /// The children whose place differs from their parent's.
    places: FxHashMap<usize, Place>,
    rebound: FxHashSet<u32>,
    mutated: FxHashSet<u32>,
}

/// Fills in what each statement defines, uses and does.
pub(crate) fn describe<'t>(
    reading: &Reading<'t>,
    script: &Script,
    found: Vec<(SyntaxNode<'t>, Statement)>,
) -> Vec<Statement> {
    let facts = reading.facts;
    let mut bound: Vec<_> = facts.definitions.iter().skip(1).filter(|one| one.scope == ScopeId::FILE).collect();
    bound.sort_by_key(|one| one.at);
    let mut walk = Walk {
        reading,
        script,
        free: free_names(facts),
        own: bound.iter().filter(|one| one.kind != DefKind::Alias).map(|one| facts.name(one.key)).collect(),
        places: FxHashMap::default(),
        rebound: FxHashSet::default(),
        mutated: FxHashSet::default(),
    };
    let mut counts: FxHashMap<_, u32> = FxHashMap::default();
    for one in &bound {
        *counts.entry(one.key).or_default() += 1;
    }
    let mut statements = Vec::new();
    for (node, mut statement) in found {
        let first = bound.partition_point(|one| one.at < statement.span.start);
        let inside = bound[first..].iter().take_while(|one| one.at < statement.span.end);
        // A demonstration at the end of a file often imports again what the file already has.
        let inside =
            inside.filter(|one| !(statement.is_main_guard && one.kind == DefKind::Alias && counts[&one.key] > 1));
        statement.defines = inside.map(|one| facts.name(one.key).to_owned()).collect();
        match &statement.kind {
            StatementKind::Import(import) if import.items.is_empty() => statement.effect = Effect::Acts,
            StatementKind::Import(_) => {}
            _ => {
                descend(node, Place::default(), |node, place, around| walk.visit(node, place, around, &mut statement));
                statement.completes = walk.completed_object(node).map(str::to_owned);
                walk.note_repairs(&mut statement);
            }
        }
        statements.push(statement);
    }
    statements
}

fn free_names(facts: &FileFacts) -> FxHashMap<u32, bool> {
    let is_inner = |scope: ScopeId| scope != ScopeId::FILE && !facts.is_type_body(scope);
    let inner = facts.definitions.iter().filter(|one| is_inner(one.scope) && one.scope != facts.exports);
    let inner: FxHashSet<_> = inner.map(|one| (one.scope, one.key)).collect();
    let free = facts.exprs.iter().filter_map(|expr| {
        let ExprKind::Name(name, scope, spaces) = expr.kind else { return None };
        let mut scopes = std::iter::successors(Some(scope), |&scope| facts.scope(scope).parent);
        let in_type = expr.role == Role::Type || !spaces.contains(Spaces::VALUE);
        (!scopes.any(|scope| inner.contains(&(scope, name)))).then_some((expr.at, in_type))
    });
    free.collect()
}

impl<'t> Walk<'_, 't> {
    /// Gives the child of `node` in `field` a place of its own.
    pub(crate) fn place_field(&mut self, node: SyntaxNode, field: &str, place: Place) {
        self.places.extend(node.child_by_field_name(field).map(|child| (child.id(), place)));
    }

    pub(crate) fn is_free(&self, name: SyntaxNode) -> bool {
        self.free.contains_key(&span(name).start)
    }

    /// A use of `name` at `at`, with no members.
    pub(crate) fn name_use(&self, name: &str, at: u32, place: &Place) -> NameUse {
        NameUse {
            name: name.to_owned(),
            at,
            members: Vec::new(),
            kind: UseKind::Other,
            in_type: false,
            annotation: place.annotation.clone(),
            deferred: place.deferred,
            function_body: place.function_body,
            rebound: self.rebound.contains(&at),
            mutated: self.mutated.contains(&at),
            is_builtin: (self.reading.is_builtin)(name),
        }
    }

    /// The use of the name at `node`, with the members that follow it.
    pub(crate) fn path_use(&self, node: SyntaxNode<'t>, around: &[SyntaxNode<'t>], place: &Place) -> NameUse {
        let (script, mut used) = (self.script, self.name_use(self.reading.of(node), span(node).start, place));
        let (mut end, mut outward) = (node, around.iter().rev().copied().peekable());
        while let Some(&parent) = outward.peek() {
            match script.member(parent) {
                Some((object, name)) if object == end => {
                    used.members.push((span(name).start, self.reading.of(name).to_owned()));
                }
                None if script.unwrapped(parent) == script.unwrapped(end) => {}
                _ => break,
            }
            end = parent;
            outward.next();
        }
        let Some(parent) = outward.next() else { return used };
        let is_decorator = |node: SyntaxNode| node.kind() == "decorator";
        used.kind = if script.callee(parent) == Some(end) {
            if outward.next().is_some_and(is_decorator) { UseKind::Decorator } else { UseKind::Called }
        } else if is_decorator(parent) {
            UseKind::Decorator
        } else if script.arguments.contains(&parent.kind()) {
            UseKind::Argument
        } else if parent.kind() == script.item && parent.start_byte() == end.start_byte() {
            UseKind::Indexed
        } else {
            UseKind::Other
        };
        used
    }

    fn visit(
        &mut self,
        node: SyntaxNode<'t>,
        outer: &Place,
        around: &[SyntaxNode<'t>],
        statement: &mut Statement,
    ) -> Option<Place> {
        let mut place = self.places.remove(&node.id()).unwrap_or_else(|| outer.clone());
        let effect = self.effect(node);
        if !place.deferred {
            statement.effect = statement.effect.max(effect);
        }
        let looks_inside = (self.script.enter)(self, node, around, &mut place, statement);
        if let Some(&in_type) = self.free.get(&span(node).start).filter(|_| looks_inside && node.is_leaf()) {
            statement
                .uses
                .push(NameUse { in_type: in_type && !place.reflected, ..self.path_use(node, around, &place) });
        }
        looks_inside.then_some(place)
    }

    /// The grammar did not see what a repair covers, so each word there may be the use of a type.
    fn note_repairs(&self, statement: &mut Statement) {
        let place = Place { deferred: true, ..Place::default() };
        for repair in self.reading.repairs_in(&statement.span) {
            for (at, word) in self.reading.words(&(repair.start..repair.end)) {
                statement.uses.push(NameUse {
                    in_type: true,
                    kind: UseKind::Implied,
                    ..self.name_use(word, at, &place)
                });
            }
        }
    }

    /// What `node` itself does if it runs. Notes the names that it changes.
    fn effect(&mut self, node: SyntaxNode<'t>) -> Effect {
        let (reading, script) = (self.reading, self.script);
        if let Some(callee) = script.callee(node) {
            let member = script.member(callee);
            let name = reading.of(member.map_or(callee, |(_, name)| name));
            if let Some((object, _)) = member.filter(|_| is_listed(script.mutators, name)) {
                self.mutated.extend((object.is_leaf()).then(|| span(object).start));
                return Effect::Computes;
            }
            let is_pure = (script.is_marked_pure)(reading, node) || (name.len() < 32 && is_listed(script.pure, name));
            return if is_pure { Effect::None } else { Effect::Computes };
        }
        match node.kind() {
            "expression_statement" => match children(node).first() {
                Some(&only) if script.actions.contains(&only.kind()) || only.kind() == "await" => Effect::Acts,
                Some(&only) if script.callee(only).is_some() && !self.is_about_its_own(only) => Effect::Acts,
                _ => Effect::None,
            },
            "decorator" if !is_listed(script.pure, reading.decorator_name(node)) => Effect::Computes,
            kind if script.actions.contains(&kind) => Effect::Acts,
            _ => script.targets(node).into_iter().map(|target| self.assign(target)).max().unwrap_or(Effect::None),
        }
    }

    /// The object on which a method is called, or which a function of the language sets up.
    fn subject(&self, call: SyntaxNode<'t>) -> Option<SyntaxNode<'t>> {
        let object = || Some(self.script.member(self.script.callee(call)?)?.0);
        (self.script.set_up_by)(self.reading, call).or_else(object)
    }

    fn is_about_its_own(&self, call: SyntaxNode<'t>) -> bool {
        self.subject(call).is_some_and(|subject| self.is_own(subject))
    }

    /// Whether the path starts from something that the file defines, at its top level or in a function.
    fn is_own(&self, path: SyntaxNode<'t>) -> bool {
        let root = self.script.root(path);
        let name = self.reading.of(root);
        let is_local = root.kind() == "identifier" && !self.is_free(root);
        is_local || self.own.contains(name) || self.script.own_objects.contains(&name)
    }

    fn assign(&mut self, target: SyntaxNode<'t>) -> Effect {
        if target.is_leaf() {
            self.rebound.insert(span(target).start);
            return Effect::None;
        }
        self.mutated.insert(span(self.script.root(target)).start);
        if self.is_own(target) { Effect::None } else { Effect::Acts }
    }

    /// The file's own object that the whole statement fills in, as `Shape.unit = 1` and `names.append(name)` do.
    fn completed_object(&self, statement: SyntaxNode<'t>) -> Option<&'t str> {
        let script = self.script;
        let [expression] = children(statement)[..] else { return None };
        let object = match script.targets(expression)[..] {
            _ if statement.kind() != "expression_statement" => return None,
            [target] if !target.is_leaf() => target,
            [] => (script.set_up_by)(self.reading, expression).or_else(|| {
                let (object, name) = script.member(script.callee(expression)?)?;
                is_listed(script.mutators, self.reading.of(name)).then_some(object)
            })?,
            _ => return None,
        };
        Some(self.reading.of(script.root(object))).filter(|name| self.own.contains(name))
    }
}
