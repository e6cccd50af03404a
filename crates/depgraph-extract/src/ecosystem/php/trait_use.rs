//! `use A, B { A::m insteadof B; B::m as n; }` in the body of a class.

use super::lower::{GRAMMAR, Kind, Lowering, Visit};
use crate::facts::{Arguments, DefKind, ExprId, ExprKind, Role, Spaces, Span};
use crate::syntax::{self, Children, SyntaxNode};

impl Lowering<'_> {
    pub(super) fn use_traits(&mut self, node: &Visit<'_, '_>) {
        let Some(class) = self.class_scope().and_then(|scope| self.builder.facts.scope(scope).owner) else { return };
        let traits: Vec<ExprId> = node.children().iter().filter_map(|child| child.value).collect();
        for &used in &traits {
            self.builder.add_base(class, used);
        }
        self.keep_adjacent_docblock(node.span.start);
        self.add_documented_bases(class, self.builder.text(self.docblock), &["use"]);
        let Some(list) = node.children().kind(Kind::Adaptations) else { return };
        for clause in list.raw.named_children().filter(|clause| !clause.is_extra()) {
            self.adapt(clause, &traits);
        }
    }

    fn adapt(&mut self, clause: SyntaxNode<'_>, traits: &[ExprId]) -> Option<()> {
        let (source, last) = (clause.named_child(0)?, clause.named_children().last()?);
        let (owners, method) = if GRAMMAR.kind(source) == Kind::ConstantAccess {
            let owner = syntax::span(source.named_child(0)?);
            (vec![self.class(self.builder.text(owner), owner.start)], syntax::span(source.named_child(1)?))
        } else {
            (traits.to_vec(), syntax::span(source))
        };
        let is_renamed = clause.kind() == "use_as_clause";
        // `m as protected` gives no new name.
        let name =
            if is_renamed { Some(syntax::span(last)).filter(|_| GRAMMAR.kind(last) == Kind::Name)? } else { method };
        let (key, mut results) = (self.builder.word(name), Vec::new());
        for &owner in &owners {
            let original = self.builder.member(owner, method, Spaces::FUNCTION);
            // Only one of several traits need have it.
            self.builder.set_role(original, if owners.len() == 1 { Role::Value } else { Role::String });
            self.builder.alias(key, name.start, original).spaces = Spaces::FUNCTION;
            results.push(self.result_of(original));
        }
        // It is a member too, so that a call on a value of unknown type matches its name.
        if is_renamed {
            let (id, result) =
                (self.builder.define(DefKind::Method, name, syntax::span(clause)), self.builder.any_of(results));
            let method = self.builder.definition(id);
            (method.spaces, method.value) = (Spaces::FUNCTION, Some(result));
        }
        Some(())
    }

    fn result_of(&mut self, method: ExprId) -> ExprId {
        let silent = self.builder.derived(ExprKind::Stored(method));
        self.builder.call(silent, Span::default(), Arguments { open: true, ..Arguments::default() })
    }
}
