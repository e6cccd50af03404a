//! What a variable holds: its assignments, and the tests of its class.

use super::definitions::unsigiled;
use super::docblocks;
use super::lower::{Field, GRAMMAR, Kind, Lowering, Node, Visit};
use crate::facts::{ExprId, ExprKind, Name, Operator, ScopeId, Spaces, Span};
use crate::syntax::{self, Children, SyntaxNode};

/// Closures nested deeper than this do not see the variables around them, whose members then match by name.
const MAX_CLOSURES: usize = 16;
/// How far out from a test the code that it guards is looked for.
const MOST_LEVELS: usize = 16;

impl Lowering<'_> {
    /// The scope that has bound the variable. A closure sees those of the function around it.
    fn binding_scope(&self, name: Name) -> Option<ScopeId> {
        for function in self.functions.iter().rev().take(MAX_CLOSURES) {
            if self.builder.has_local(function.scope, name) {
                return Some(function.scope);
            } else if function.definition.is_some() {
                return None;
            }
        }
        Some(self.namespace.scope).filter(|&scope| self.builder.has_local(scope, name))
    }

    pub(super) fn variable_name(&self, variable: Span) -> Span {
        unsigiled(variable, self.builder.text(variable))
    }

    pub(super) fn variable(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let name = self.variable_name(node.span);
        if node.parent_kind() == Some(Kind::Shared) {
            self.assign(node.span, ExprId::OPAQUE, rest_of(node.span, None));
        }
        if node.field == Field::Name {
            return None;
        }
        if self.builder.text(name) == "this" {
            return Some(self.builder.self_value());
        }
        let key = self.builder.word(name);
        let scope = self.binding_scope(key)?;
        // A closure that captures it by reference may assign to it.
        if node.parent_kind() == Some(Kind::Reference) && node.ancestor(2)?.kind == Kind::Captures {
            self.builder.assign(scope, key, ExprId::OPAQUE, rest_of(node.span, None));
        }
        Some(self.builder.push(ExprKind::Name(key, scope, Spaces::VALUE), name.start))
    }

    fn assign(&mut self, variable: Span, value: ExprId, holds: Span) {
        let name = self.builder.word(self.variable_name(variable));
        let scope = self.functions.last().map_or(self.namespace.scope, |function| function.scope);
        // What a closure captured is not followed once it assigns to the variable.
        if self.binding_scope(name).is_some_and(|outer| outer != scope) {
            self.builder.assign(scope, name, ExprId::OPAQUE, Span::default());
        }
        self.builder.assign(scope, name, value, holds);
    }

    /// Assigns to a variable, or to those in a list, which each get an element.
    fn assign_to(&mut self, target: SyntaxNode<'_>, value: ExprId, holds: Span) {
        let mut pending = vec![(target, value)];
        while let Some((target, value)) = pending.pop() {
            match GRAMMAR.kind(target) {
                Kind::Variable => self.assign(syntax::span(target), value, holds),
                Kind::Reference | Kind::Transparent => {
                    pending.extend(target.named_children().last().map(|last| (last, value)));
                }
                Kind::List => {
                    let element = self.builder.operate(Operator::Index, value);
                    let is_key = |part: &SyntaxNode<'_>| part.next_sibling().is_some_and(|next| next.kind() == "=>");
                    pending.extend(target.named_children().filter(|part| !is_key(part)).map(|part| (part, element)));
                }
                _ => {}
            }
        }
    }

    pub(super) fn assignment(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (target, mut value) = (node.children().field(Field::Left)?, node.children().field(Field::Right)?.expr());
        if node.kind == Kind::Update {
            value = if self.builder.text(Span { start: target.span.end, ..node.span }).trim_start().starts_with("??=") {
                self.builder.either(target.expr(), value)
            } else {
                ExprId::OPAQUE
            };
        }
        let statement = node.ancestor(1).filter(|parent| parent.kind == Kind::Statement);
        if let Some(documented) = statement.and_then(|statement| self.documented_variable(statement, target.span)) {
            value = documented;
        }
        let block = node.ancestor(2).filter(|block| statement.is_some() && block.kind == Kind::Block);
        self.assign_to(target.raw, value, rest_of(node.span, block));
        if target.kind != Kind::Variable {
            self.builder.overwrite(target.expr(), node.span.end);
        }
        Some(value)
    }

    /// What a `@var` right before `statement` says that `variable` holds.
    fn documented_variable(&mut self, statement: &Node<'_>, variable: Span) -> Option<ExprId> {
        self.keep_adjacent_docblock(statement.span.start);
        let written =
            docblocks::of_variable(self.builder.text(self.docblock), self.builder.text(self.variable_name(variable)))?;
        let ty = self.documented_type(written)?;
        Some(self.builder.instance_of(ty))
    }

    /// Binds the variables of a `foreach` or a `catch`, on entering its body.
    pub(super) fn bind_block_variable(&mut self, body: &Visit<'_, '_>) {
        match (body.ancestor(1), body.earlier(0)) {
            (Some(whole), [items, target]) if whole.kind == Kind::Foreach => {
                let item = self.builder.operate_at(Operator::Iterate, items.expr(), items.span.start);
                let parts: Vec<_> = target.raw.named_children().collect();
                if let (Kind::Transparent, [key, _]) = (target.kind, &parts[..]) {
                    self.assign_to(*key, ExprId::OPAQUE, body.span);
                }
                let name = parts
                    .last()
                    .filter(|_| target.kind == Kind::Transparent)
                    .map_or(target.span, |&last| syntax::span(last));
                let item = self.documented_variable(whole, name).unwrap_or(item);
                self.assign_to(target.raw, item, body.span);
            }
            (Some(whole), [types, variable]) if whole.kind == Kind::Catch => {
                let caught = self.builder.instance_of(types.expr());
                self.assign_to(variable.raw, caught, body.span);
            }
            _ => {}
        }
    }

    /// `value instanceof Class`. Where it does not guard code, the value may have the class's members from here on.
    pub(super) fn narrow(&mut self, test: &Visit<'_, '_>) -> Option<()> {
        let (value, class) = (test.children().value(Field::Left)?, test.children().value(Field::Right)?);
        let (narrowed, end) = if let Some(end) = self.end_of_guarded_code(test) {
            (self.builder.derived(ExprKind::Narrowed(value, class)), end)
        } else {
            let instance = self.builder.instance_of(class);
            (self.builder.either(value, instance), self.functions.last()?.span.end)
        };
        self.builder.narrow(value, narrowed, Span { start: test.span.end, end });
        Some(())
    }

    /// Where the code ends that runs only if `test` holds: the rest of its `&&`, and the first branch after it.
    fn end_of_guarded_code(&self, test: &Visit<'_, '_>) -> Option<u32> {
        let mut end = None;
        for (inner, around) in (0..MOST_LEVELS).map_while(|up| test.ancestor(up).zip(test.ancestor(up + 1))) {
            let is_conjunction =
                || around.span_ahead("operator").is_some_and(|one| matches!(self.builder.text(one), "&&" | "and"));
            match around.kind {
                Kind::Binary if is_conjunction() => end = Some(around.span.end),
                Kind::Transparent => {}
                Kind::If | Kind::Conditional if inner.field == Field::Condition => {
                    return around.span_ahead("body").map(|body| body.end).or(end);
                }
                _ => break,
            }
        }
        end
    }
}

/// From the end of an assignment to that of the block in which it is a statement, if it is one.
fn rest_of(assignment: Span, block: Option<&Node<'_>>) -> Span {
    Span { start: assignment.end, end: block.map_or(assignment.end, |block| block.span.end) }
}
