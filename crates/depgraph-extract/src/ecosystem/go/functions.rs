//! Functions, methods, closures and function types, with their parameters and results.

use smallvec::SmallVec;

use super::lower::{Field, Kind, Lowering, Node, Visit};
use super::standard;
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Flags, Parameter, Passing, ScopeKind, Spaces, Span};
use crate::syntax::Children;

type Types = SmallVec<[ExprId; 4]>;

/// A function, method, closure or interface method that is being read.
pub(super) struct Function {
    definition: Option<DefId>,
    body_start: u32,
    parameters: Vec<Parameter>,
    pub results: Types,
}

impl Lowering<'_> {
    pub(super) fn open_function(&mut self, node: &Visit<'_, '_>) {
        if node.kind == Kind::Method {
            self.out.open(ScopeKind::ClosedType, None);
        }
        let body_start = node.span_ahead("body").map_or(node.span.end, |body| body.start);
        let named = node.kind != Kind::Closure && (node.kind != Kind::Signature || self.owner(node, 1).is_some());
        let name = if named { node.span_ahead("name") } else { None };
        let definition = name.map(|name| self.define_function(node, name, body_start));
        self.out.open(ScopeKind::Function, definition);
        self.functions.push(Function { definition, body_start, parameters: Vec::new(), results: Types::new() });
    }

    fn define_function(&mut self, node: &Visit<'_, '_>, name: Span, body_start: u32) -> DefId {
        let text = self.out.text(name);
        let is_method = node.kind != Kind::Function;
        let id = self.define(if is_method { DefKind::Method } else { DefKind::Function }, name, node.span);
        let is_main = !is_method && text == "main" && self.package == "main";
        let is_init = !is_method && text == "init";
        let may_hold_tests = self.imports_testing || self.package.ends_with("_test");
        self.out.facts.flags.set(Flags::ENTRY, is_main || self.out.facts.flags.contains(Flags::ENTRY));
        let definition = self.out.definition(id);
        definition.body_start = body_start;
        let wraps_tests = may_hold_tests && !is_method && text == "TestMain";
        let implicit =
            is_main || is_init || wraps_tests || (node.kind == Kind::Method && standard::is_interface_method(text));
        definition.flags.set(Flags::IMPLICIT, implicit);
        definition.flags.set(Flags::TEST, !is_method && may_hold_tests && standard::is_test_name(text));
        definition.flags.set(Flags::DECLARATION, body_start == node.span.end);
        definition.flags.set(Flags::REQUIRED, node.kind == Kind::Signature);
        if is_init {
            definition.spaces = Spaces::empty();
        }
        id
    }

    /// Notes a result that stands in no brackets, on reaching the body.
    pub(super) fn open_body(&mut self, body: &Visit<'_, '_>) {
        let result = body.earlier(0).field(Field::Result).filter(|result| result.kind != Kind::Parameters);
        if let Some((function, result)) = self.functions.last_mut().zip(result) {
            function.results.push(result.expr());
        }
    }

    /// A closure has a value.
    pub(super) fn close_function(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        self.out.close();
        if node.kind == Kind::Method {
            let scope = self.out.scope();
            if self.out.scope_mut(scope).kind == ScopeKind::ClosedType {
                self.out.scope_mut(scope).extends = node.children().value(Field::Receiver);
            }
            self.out.close();
        }
        if let Some(Function { definition: Some(id), parameters, .. }) = self.functions.pop() {
            self.out.set_parameters(id, parameters);
            self.out.definition(id).ty = node.children().value(Field::Result);
        }
        (node.kind == Kind::Closure).then(|| self.function_value(node)).flatten()
    }

    /// A value with the signature of a closure or a function type.
    pub(super) fn function_value(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let ExprKind::Tuple(parameters) = self.out.facts.expr(node.children().value(Field::Parameters)?).kind else {
            return None;
        };
        let result = match node.children().field(Field::Result) {
            Some(result) => self.out.instance_of(result.expr()),
            None => self.out.builtin(),
        };
        Some(self.out.derived(ExprKind::Function(parameters, result)))
    }

    /// Of a receiver or of results it gives the type, and of a closure's or a function type's parameters a tuple.
    pub(super) fn parameter_list(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        self.in_receiver = false;
        let is_type = node.parent_kind() == Some(Kind::FunctionType);
        if node.field == Field::Parameters && !is_type && node.parent_kind() != Some(Kind::Closure) {
            return None;
        }
        let types: Types =
            node.children().iter().flat_map(|one| std::iter::repeat_n(one.expr(), name_count(one))).collect();
        if node.field == Field::Parameters {
            let values: Types = types.iter().map(|&ty| self.out.instance_of(ty)).collect();
            return Some(self.out.tuple(&values));
        }
        if let Some(function) = self.functions.last_mut().filter(|_| node.field == Field::Result && !is_type) {
            function.results.clone_from(&types);
        }
        if types.len() > 1 { Some(self.out.tuple_type(&types)) } else { node.children().first()?.value }
    }

    /// Its value is its type, which for `...T` is `T`.
    pub(super) fn parameter(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let ty = node.children().value(Field::Type);
        if !matches!(node.ancestor(2)?.kind, Kind::Function | Kind::Method | Kind::Closure | Kind::Signature) {
            return ty;
        }
        let rest = node.kind == Kind::Variadic;
        let held = if rest { Some(self.out.standard_type("[slice]", &[ty.unwrap_or(ExprId::OPAQUE)])) } else { ty };
        let visible_from = self.functions.last()?.body_start;
        let names = node.children().iter().filter(|child| child.field == Field::Name).map(|name| name.span);
        for name in names.clone() {
            self.bind(name, visible_from, held, None);
        }
        if node.ancestor(1)?.field == Field::Parameters {
            let passing = if rest { Passing::Rest } else { Passing::Positional };
            let unnamed = names.clone().next().is_none().then(Span::default);
            let listed =
                names.chain(unnamed).map(|name| Parameter { name: self.out.word(name), passing, optional: rest, ty });
            self.functions.last_mut()?.parameters.extend(listed);
        }
        ty
    }
}

/// How many parameters `a, b T` or `T` declares.
fn name_count(declaration: &Node<'_>) -> usize {
    let raw = declaration.raw;
    if raw.named_children().count() <= 2 { 1 } else { raw.children_by_field_name("name").count().max(1) }
}
