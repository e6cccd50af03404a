//! Calls, with their arguments and trailing lambdas.

use super::{Kind, Kotlin, Node, Visit, declared_type};
use crate::ecosystem::jvm::interop;
use crate::facts::{Arguments, ExprId, ExprKind, Name, Span};
use crate::syntax::Children;

impl Kotlin<'_> {
    /// On entering what follows a callee.
    pub(super) fn begin_call(&mut self, suffix: &Visit<'_, '_>) {
        if std::mem::take(&mut self.continues_call) {
            return;
        }
        // The grammar may hang the arguments of `a + f<T>()` on the sum.
        let is_misread = |callee: &&Node<'_>| {
            matches!(callee.kind, Kind::Binary | Kind::Elvis | Kind::Infix | Kind::Check | Kind::If)
        };
        let callee = suffix.earlier(0).first().filter(|callee| !is_misread(callee));
        self.code.begin_call(callee.map_or(ExprId::OPAQUE, Node::expr), suffix.raw.has_error());
    }

    /// On entering a list of arguments. One that follows no callee is a constructor's.
    pub(super) fn begin_arguments(&mut self, list: &Visit<'_, '_>) {
        let Some(parent) = list.ancestor(1).filter(|parent| parent.kind != Kind::CallSuffix) else { return };
        let class = match parent.kind {
            Kind::Construction => list.earlier(0).first().map_or(ExprId::OPAQUE, Node::expr),
            Kind::Delegation if list.earlier(0).kind(Kind::ThisKeyword).is_some() => self.code.self_value(),
            Kind::Delegation => self.code.super_value(),
            Kind::EnumEntry => self.code.self_type(),
            _ => ExprId::OPAQUE,
        };
        let constructor = self.code.constructor_of(class, parent.span.start, list.raw.named_child(0).is_some());
        self.code.begin_call(constructor, list.raw.has_error());
        if is_supertype_call(list) {
            self.code.enter_members();
        }
    }

    pub(super) fn part_of_call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.kind {
            Kind::Call => return self.call(node),
            Kind::Infix => return self.infix_call(node),
            Kind::Argument => self.argument(node),
            Kind::TrailingLambda => {
                let last = self.code.intern(Arguments::LAST_PARAMETER);
                self.code.argument(Some(last), node.children().last().map_or(ExprId::OPAQUE, Node::expr));
            }
            _ => {
                let parent = node.ancestor(1).filter(|parent| parent.kind != Kind::CallSuffix)?;
                if is_supertype_call(node) {
                    self.code.close();
                }
                self.code.end_call(parent.span);
            }
        }
        None
    }

    /// The `name` of `name = value`, among the parts of an argument.
    fn keyword(&self, parts: &[Node<'_>]) -> Option<Span> {
        parts.kind(Kind::Identifier).map(|name| name.span).filter(|&name| self.is_keyword(name))
    }

    fn argument(&mut self, node: &Visit<'_, '_>) {
        let (keyword, Some(value)) = (self.keyword(node.children()), node.children().last()) else { return };
        let name = keyword.map(|keyword| self.word(keyword));
        self.code.argument(name, value.expr());
        let is_spread = self.code.text(node.span).starts_with('*');
        let Some(call) = self.code.calls.last_mut() else { return };
        call.arguments.open |= is_spread;
        let (callee, Some((name, keyword))) = (call.callee, name.zip(keyword)) else { return };
        // The parameters of a constructor, and of a data class's `copy`, are mostly its properties.
        let made = match self.code.member_parts(callee) {
            Some((receiver, "copy")) => receiver,
            _ => self.code.instance_of(callee),
        };
        self.code.push(ExprKind::Keyword(made, name), keyword.start);
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let suffix = node.children().kind(Kind::CallSuffix)?;
        let is_callee = node.parent_kind() == Some(Kind::Call);
        if self.code.after(node.span).starts_with('{') && !self.code.text(suffix.span).ends_with('}') {
            if is_callee {
                self.continues_call = true;
                return None;
            }
            // The lambda may have been hung on something else.
            self.code.calls.last_mut()?.arguments.open |= node.parent_kind() != Some(Kind::ExplicitDelegation);
        }
        let open = self.code.calls.last()?;
        let (callee, lambda) = (open.callee, open.arguments.values.last().copied().unwrap_or_default());
        let call = self.code.end_call(node.span);
        let (receiver, method) = self.called_method(callee);
        let given = match method {
            "apply" | "also" | "takeIf" | "takeUnless" | "copy" if receiver != ExprId::OPAQUE => receiver,
            "let" | "run" | "use" => self.code.closure_result(lambda),
            _ => return Some(interop::result_of(&mut self.code, call, receiver, method)),
        };
        // A project's own function of such a name comes first.
        Some(self.code.first_of(call, given))
    }

    /// The receiver, which is opaque if none is written, and the name of what is called.
    pub(super) fn called_method(&self, callee: ExprId) -> (ExprId, &'static str) {
        const KNOWN: [&str; 11] =
            ["apply", "also", "takeIf", "takeUnless", "copy", "let", "run", "use", "values", "valueOf", "getClass"];
        let (receiver, name) = match self.code.facts.expr(self.code.facts.readings(callee)[0]).kind {
            ExprKind::Member(of, name, _) => (of, name),
            ExprKind::Name(name, ..) => (ExprId::OPAQUE, name),
            _ => (ExprId::OPAQUE, Name::default()),
        };
        (receiver, KNOWN.into_iter().find(|&known| known == self.code.facts.name(name)).unwrap_or_default())
    }

    fn infix_call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let [left, name, right] = node.children() else { return None };
        let callee = self.member(left.expr(), name.span, true);
        self.code.begin_call(callee, false);
        self.code.argument(None, right.expr());
        let call = self.code.end_call(node.span);
        if self.code.text(name.span) != "to" {
            return Some(call);
        }
        let pair = self.code.standard_value("Pair", &[left.expr(), right.expr()]);
        Some(self.code.first_of(call, pair))
    }

    /// A value of the type that is wanted of the lambda at `node`.
    pub(super) fn expected(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let before = node.earlier(0);
        let keyword = match node.parent_kind() {
            Some(Kind::TrailingLambda) => Some(self.code.intern(Arguments::LAST_PARAMETER)),
            Some(Kind::Argument) => self.keyword(before).map(|keyword| self.word(keyword)),
            Some(Kind::Property) => return self.declared(before.kind(Kind::Variable)),
            Some(Kind::ClassParameter) => return self.declared(declared_type(before)),
            Some(Kind::Assignment) => return before.first().map_or(ExprId::OPAQUE, Node::expr),
            Some(Kind::Body | Kind::Jump) => return self.code.expected_result(),
            _ => return ExprId::OPAQUE,
        };
        self.code.expected_argument(0, keyword, ExprId::OPAQUE)
    }

    fn declared(&mut self, ty: Option<&Node<'_>>) -> ExprId {
        self.code.instance(ty.and_then(|ty| ty.value)).unwrap_or_default()
    }
}

/// Whether the arguments at `node` are those of a superclass, which may name the members of the class.
fn is_supertype_call(node: &Visit<'_, '_>) -> bool {
    node.ancestor(2).is_some_and(|specifier| specifier.kind == Kind::Supertype)
}
