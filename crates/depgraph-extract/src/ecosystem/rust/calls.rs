//! Calls and closures, and the types that flow into them from the code around.

use smallvec::SmallVec;

use super::lower::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Role};
use crate::syntax::Children;

/// How many levels up a wanted type is looked for.
const MAX_CONTEXT: usize = 8;
/// An argument after more than these has no wanted type, since each would list all those before it.
const MOST_EARLIER_ARGUMENTS: usize = 16;

impl Lowering<'_> {
    pub(super) fn argument_list(&mut self, node: &Visit<'_, '_>) {
        // An attribute may remove an argument.
        self.arguments = Arguments { open: node.children().kind(Kind::Attribute).is_some(), ..Arguments::default() };
        if !self.arguments.open {
            node.children().iter().for_each(|argument| self.arguments.push(argument.expr()));
        }
    }

    pub(super) fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let function = node.children().field(Field::Function)?;
        let (callee, arguments) = (function.value?, std::mem::take(&mut self.arguments));
        self.fill_collection(callee, &arguments.values, node.span.end);
        let first_argument = arguments.values.first().copied();
        let call = self.out.call(callee, node.span, arguments);
        if let Some(inserted) = first_argument.and_then(|value| self.fill_entry(callee, value, node.span.end)) {
            return Some(inserted);
        }

        let path = if function.kind == Kind::Member { "" } else { self.out.text(function.span) };
        if path.ends_with("cargo_bin") {
            self.runs_binary(node.span);
        }
        Some(match (path, function.kind) {
            ("Some", _) => self.out.standard_value("Option", &[first_argument?]),
            ("Ok", _) => self.out.standard_value("Result", &[first_argument?]),
            // Beside another branch it says nothing of the type that matters.
            ("Err", _) => self.out.null(),
            ("Default::default", _) => {
                let wanted = self.wanted(node, 0)?;
                let function = ExprKind::Keyword(wanted, self.out.intern("default"));
                self.out.push_as(function, node.span.start, Role::Call);
                wanted
            }
            (_, Kind::GenericFunction) => self.chosen_result(function, call).unwrap_or(call),
            _ => self.result_of(callee, call),
        })
    }

    /// The value of a call, for the standard traits' methods that give the type they are called on, whatever that is.
    pub(super) fn result_of(&mut self, callee: ExprId, call: ExprId) -> ExprId {
        let ExprKind::Member(of, name, _) = self.out.facts.expr(callee).kind else { return call };
        let qualifier = self.out.facts.expr(self.out.facts.without_type_arguments(of));
        let on_type = qualifier.role == Role::Type || matches!(qualifier.kind, ExprKind::SelfType(_));
        match self.out.facts.name(name) {
            "clone" if !on_type => of,
            "default" if on_type && !self.names_default(qualifier.kind) => {
                let instance = self.out.instance_of(of);
                self.first_known(call, instance)
            }
            _ => call,
        }
    }

    fn names_default(&self, path: ExprKind) -> bool {
        matches!(path, ExprKind::Name(name, ..) | ExprKind::Member(_, name, _) if self.out.facts.name(name) == "Default")
    }

    /// The result of a standard method whose type argument chooses it, as in `parse::<T>()`.
    fn chosen_result(&mut self, function: &Node<'_>, call: ExprId) -> Option<ExprId> {
        let facts = &self.out.facts;
        let ExprKind::Applied(method, arguments) = facts.expr(function.value?).kind else { return None };
        let (ExprKind::Member(receiver, name, _), &[ty]) = (facts.expr(method).kind, facts.list(arguments)) else {
            return None;
        };
        let chosen = match facts.name(name) {
            "collect" => {
                let written = self.out.text(function.span_ahead("type_arguments")?);
                return Some(self.collected(written.get(1..)?, receiver).unwrap_or_else(|| self.out.instance_of(ty)));
            }
            "sum" | "product" => ty,
            "parse" | "downcast" => self.out.standard_type("Result", &[ty]),
            "downcast_ref" | "downcast_mut" => self.out.standard_type("Option", &[ty]),
            _ => return None,
        };
        let chosen = self.out.instance_of(chosen);
        Some(self.first_known(call, chosen))
    }

    /// The closure's parameters, as a tuple. Those that declare no type get the one that is wanted of them.
    pub(super) fn closure_parameters(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let needs_context = node.children().iter().any(|one| !matches!(one.kind, Kind::Parameter | Kind::Wildcard));
        let wanted = needs_context.then(|| self.wanted(node, 1)).flatten().unwrap_or(ExprId::OPAQUE);
        for (position, pattern) in node.children().iter().enumerate().rev() {
            let given = self.out.parameter_of(wanted, position);
            self.bind_pattern(pattern.span, node.span.end, given);
        }
        self.parameter_values(node.children().iter().map(|one| one.value.filter(|_| one.kind == Kind::Parameter)))
    }

    /// A tuple with a value of each type.
    pub(super) fn parameter_values(&mut self, types: impl Iterator<Item = Option<ExprId>>) -> ExprId {
        let values: SmallVec<[ExprId; 4]> =
            types.map(|ty| ty.map_or(ExprId::OPAQUE, |ty| self.out.instance_of(ty))).collect();
        self.out.tuple(&values)
    }

    /// A value of the type that is wanted where the ancestor `up` of `node` stands.
    fn wanted(&mut self, node: &Visit<'_, '_>, up: usize) -> Option<ExprId> {
        let (parent, before) = (node.ancestor(up + 1).filter(|_| up <= MAX_CONTEXT)?, node.earlier(up));
        let ty = match parent.kind {
            Kind::Reference | Kind::Parenthesized => return self.wanted(node, up + 1),
            Kind::Assignment => return before.first()?.value,
            Kind::Arguments if before.len() <= MOST_EARLIER_ARGUMENTS => {
                let function = node.earlier(up + 1).field(Field::Function)?;
                let result = (function.kind != Kind::Member).then(|| self.wanted(node, up + 2)).flatten();
                let mut earlier = Arguments::default();
                for argument in before {
                    earlier.push(argument.expr());
                }
                return Some(self.out.expected(function.value?, earlier, None, result.unwrap_or(ExprId::OPAQUE)));
            }
            Kind::Initializer => {
                let (ty, field) = (node.earlier(up + 2).first()?.value?, before.field(Field::Member)?.span);
                let (field, literal) =
                    (self.out.word(self.plain(field)), Arguments { literal: true, ..Arguments::default() });
                return Some(self.out.expected(ty, literal, Some(field), ExprId::OPAQUE));
            }
            Kind::Let | Kind::Constant => before.value(Field::Type)?,
            Kind::BaseInitializer => node.earlier(up + 2).first()?.value?,
            Kind::Block if node.ancestor(up + 2)?.kind == Kind::Function => {
                node.earlier(up + 1).value(Field::Result)?
            }
            _ => return None,
        };
        Some(self.out.instance_of(ty))
    }
}
