//! Calls, constructions and lambdas.

use super::annotations::is_macro_like;
use super::lower::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Operator, Span};
use crate::syntax::{self, Children};

/// A lambda after more arguments than these gets no types from the call, since each would list all those before it.
const MOST_EARLIER_ARGUMENTS: usize = 16;

impl Lowering<'_> {
    /// Keeps what a list passes, for the call or construction that ends with it.
    pub(super) fn argument_list(&mut self, node: &Visit<'_, '_>) {
        self.arguments = Arguments { open: node.raw.has_error(), ..Arguments::default() };
        for argument in node.children() {
            self.arguments.open |= self.may_be_several(argument);
            self.arguments.push(argument.expr());
        }
    }

    /// A pack, a designated initializer, or a macro that may expand to a list.
    fn may_be_several(&self, argument: &Node<'_>) -> bool {
        let head = match argument.kind {
            Kind::Expansion | Kind::Designated => return true,
            Kind::Identifier => Some(argument.raw),
            Kind::Call => argument.raw.child(0),
            _ => None,
        };
        head.map(|head| self.builder.text(syntax::span(head))).is_some_and(|word| word != "NULL" && is_macro_like(word))
    }

    /// Constructs a `class` from the `list` that was just left, or from nothing.
    pub(super) fn construct(&mut self, class: ExprId, span: Span, list: Option<&Node<'_>>) -> Option<ExprId> {
        let mut arguments = if list.is_some() { std::mem::take(&mut self.arguments) } else { Arguments::default() };
        // One argument may be for the copy constructor, which need not be written.
        let is_literal = |only: &ExprId| {
            matches!(self.builder.facts.expr(*only).kind, ExprKind::Builtin | ExprKind::StandardValue(..))
        };
        arguments.open |= matches!(&arguments.values[..], [only] if !is_literal(only));
        self.is_path(class).then(|| self.builder.call(class, span, arguments))?;
        Some(self.builder.instance_of(class))
    }

    pub(super) fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (function, list) = (node.children().field(Field::Function)?, node.children().field(Field::Arguments));
        let callee = function.value.filter(|_| function.kind != Kind::Primitive)?;
        let facts = &self.builder.facts;
        match (facts.expr(callee).kind, facts.expr(facts.without_type_arguments(callee)).kind) {
            // A cast.
            (ExprKind::Instance(_), _) if matches!(function.kind, Kind::Template | Kind::Qualified) => {
                return Some(callee);
            }
            (ExprKind::Applied(_, types), ExprKind::Name(name, ..) | ExprKind::Member(_, name, _))
                if matches!(facts.name(name), "make_unique" | "make_shared") =>
            {
                let class = *facts.list(types).first()?;
                let made = self.construct(class, node.span, list)?;
                return Some(self.builder.standard_value("unique_ptr", &[made]));
            }
            (ExprKind::Member(container, name, _), _)
                if matches!(facts.name(name), "emplace" | "emplace_back" | "emplace_front") =>
            {
                let element = self.builder.operate(Operator::Iterate, container);
                let class = self.builder.push(ExprKind::TypeOf(element), function.span.end);
                self.builder.call(class, node.span, Arguments { open: true, ..Arguments::default() });
            }
            _ => {}
        }
        let arguments = std::mem::take(&mut self.arguments);
        Some(self.builder.call(callee, node.span, arguments))
    }

    /// `Base(a)` before a constructor's body. A field's own initializer starts with no capital, by convention.
    pub(super) fn member_initializer(&mut self, node: &Visit<'_, '_>) -> Option<()> {
        let [base, list] = node.children() else { return None };
        let is_class = self.builder.text(self.last_name(base.raw)).starts_with(char::is_uppercase);
        self.construct(base.value.filter(|_| is_class)?, node.span, Some(list)).map(drop)
    }

    /// What a call gives the `auto` parameter that `declarator` declares, if that is a lambda's.
    pub(super) fn lambda_parameter(&mut self, declarator: &Visit<'_, '_>) -> Option<ExprId> {
        let around = [4, 5, 6].map(|up| declarator.ancestor(up).map(|node| node.kind));
        let before = declarator.earlier(4);
        if around != [Kind::Lambda, Kind::Arguments, Kind::Call].map(Some) || before.len() > MOST_EARLIER_ARGUMENTS {
            return None;
        }
        let mut earlier = Arguments::default();
        for argument in before {
            earlier.push(argument.expr());
        }
        let wanted =
            self.builder.expected(declarator.earlier(5).value(Field::Function)?, earlier, None, ExprId::OPAQUE);
        Some(self.builder.parameter_of(wanted, declarator.earlier(1).len()))
    }

    /// Notes a value of the type that the list in braces at `node` initializes.
    pub(super) fn open_braces(&mut self, node: &Visit<'_, '_>) {
        let ty = match node.parent_kind() {
            Some(Kind::InitDeclarator) => self.declarators.last().and_then(|declarator| declarator.ty),
            Some(Kind::CompoundLiteral | Kind::New) => node.earlier(0).value(Field::Type),
            _ => None,
        };
        let value = match (node.parent_kind(), self.initialized.last()) {
            (Some(Kind::Designated), _) => node.earlier(0).last().and_then(|designator| designator.value),
            (Some(Kind::Braces), Some(&outer)) if outer != ExprId::OPAQUE => {
                Some(self.builder.operate(Operator::Iterate, outer))
            }
            _ => ty.map(|ty| self.builder.instance_of(ty)),
        };
        self.initialized.push(value.unwrap_or(ExprId::OPAQUE));
    }

    /// What a designator such as `.a` or `[0]` selects from, given the designators `before` it.
    pub(super) fn designated(&self, before: &[Node<'_>]) -> ExprId {
        before.last().map(Node::expr).or(self.initialized.last().copied()).unwrap_or(ExprId::OPAQUE)
    }
}
