//! Lambdas: their parameters, `it`, and the receivers that they bring into scope.

use super::{Kind, Kotlin, Receiver, Visit};
use crate::facts::{ExprId, ExprKind, Name, Passing};
use crate::syntax::Children;

/// Beyond this many lambdas around a name, the receivers further out are unknown.
const MOST_RECEIVERS: usize = 8;

impl Kotlin<'_> {
    pub(super) fn begin_lambda(&mut self, node: &Visit<'_, '_>) {
        let (subject, taker) = self.scope_function(node).unwrap_or_default();
        let has_receiver = matches!(taker, "apply" | "run");
        let expected = match taker {
            "let" | "also" | "takeIf" | "takeUnless" | "use" => self.code.lambda(&[subject], ExprId::OPAQUE),
            _ => self.expected(node),
        };
        self.code.begin_closure(expected);
        let receiver = match subject {
            // A bare `run { }` keeps the receivers around it.
            ExprId::OPAQUE if has_receiver && self.is_bare_call() => self.code.null(),
            _ if has_receiver => self.code.push(ExprKind::Stored(subject), 0),
            _ => self.code.derived(ExprKind::ReceiverOf(expected)),
        };
        self.receivers.push((node.span.start, Receiver::Lambda(receiver)));
        // A lambda with a receiver or with parameters has no `it`, and leaves that of the lambda around it in sight.
        let has_parameters =
            node.raw.named_child(0).is_some_and(|first| super::GRAMMAR.kind(first) == Kind::LambdaParameters);
        if !has_receiver && !has_parameters {
            let (it, value) = (self.code.intern("it"), self.code.parameter_of(expected, 0));
            self.code.variable(it, 0, None, Some(value));
        }
    }

    /// The receiver and the name of the function whose trailing lambda is `node`, if it is one that any value has.
    fn scope_function(&self, node: &Visit<'_, '_>) -> Option<(ExprId, &'static str)> {
        let call = self.code.calls.last().filter(|call| call.arguments.values.is_empty())?;
        (node.parent_kind() == Some(Kind::TrailingLambda)).then(|| self.called_method(call.callee))
    }

    fn is_bare_call(&self) -> bool {
        self.code.calls.last().is_some_and(|call| self.code.member_parts(call.callee).is_none())
    }

    /// Adds a parameter to the innermost lambda. If it has no type `ty`, this is what it holds.
    pub(super) fn lambda_parameter(&mut self, ty: Option<ExprId>) -> Option<ExprId> {
        if ty.is_some() {
            self.code.parameter(Name::default(), Passing::Positional, false, ty);
            return None;
        }
        Some(self.code.inferred_parameter(Name::default()))
    }

    /// Ends a lambda, an anonymous function or a local one, and gives it as a value.
    pub(super) fn end_lambda(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let children = node.children();
        if let Some(body) =
            children.kind(Kind::Statements).or(children.kind(Kind::Body).filter(|body| body.value.is_some()))
        {
            self.code.returns(body.expr());
        }
        let lambda = self.code.closure_value();
        self.end(node, false);
        lambda
    }

    /// The receivers of the lambdas around this point, from the inside out, and that of the declaration around them.
    pub(super) fn receivers_in_sight(&self) -> (Vec<ExprId>, Option<Receiver>) {
        let mut lambdas = Vec::new();
        for &(_, receiver) in self.receivers.iter().rev() {
            match receiver {
                Receiver::Lambda(_) if lambdas.len() == MOST_RECEIVERS => {
                    lambdas.push(ExprId::OPAQUE);
                    break;
                }
                Receiver::Lambda(value) => lambdas.push(value),
                declared => return (lambdas, Some(declared)),
            }
        }
        (lambdas, None)
    }

    /// What a bare name may be a member of, apart from the classes around it.
    pub(super) fn implicit_receiver(&mut self) -> Option<ExprId> {
        let (mut receivers, declared) = self.receivers_in_sight();
        if let Some(Receiver::Extended(ty)) = declared {
            receivers.push(self.code.instance_of(ty));
        }
        (!receivers.is_empty()).then(|| self.code.any_of(receivers))
    }
}
