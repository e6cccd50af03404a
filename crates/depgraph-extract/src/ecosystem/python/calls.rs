//! Calls, their arguments, and the operators that stand for calls.

use super::annotations::{is_class_name, is_generic_name};
use super::imports;
use super::lower::{F, K, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Operator, Role, Span};
use crate::syntax::Children;

/// A lambda after more arguments than this gets no types from its callee, since each would list them all again.
const MOST_EARLIER_ARGUMENTS: usize = 16;

fn method_of(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "+" => "__add__",
        "-" => "__sub__",
        "*" => "__mul__",
        "/" => "__truediv__",
        "//" => "__floordiv__",
        "%" => "__mod__",
        "**" => "__pow__",
        "@" => "__matmul__",
        "&" => "__and__",
        "|" => "__or__",
        "^" => "__xor__",
        "<<" => "__lshift__",
        ">>" => "__rshift__",
        _ => return None,
    })
}

impl<'t> Lowering<'_, 't> {
    /// The `a` of the argument `a=b`.
    pub(super) fn keyword_of(&self, argument: &Node<'_>) -> Option<&'t str> {
        (argument.kind == K::Keyword)
            .then(|| argument.span.of(self.text).split('=').next().unwrap_or_default().trim_end())
    }

    fn arguments_of(&mut self, nodes: &[Node<'_>]) -> Arguments {
        let mut arguments = Arguments::default();
        for node in nodes {
            match self.keyword_of(node) {
                Some(keyword) => arguments.push_keyword(self.out.intern(keyword), node.expr()),
                None if node.kind == K::Spread => arguments.open = true,
                None => arguments.push(node.expr()),
            }
        }
        arguments
    }

    /// A value of the type that is wanted of the lambda whose body is `body`.
    pub(super) fn expected_of_lambda(&mut self, body: &Visit<'_, '_>) -> Option<ExprId> {
        let keyword = body.ancestor(2).and_then(|parent| self.keyword_of(parent));
        let up = 1 + usize::from(keyword.is_some());
        if body.ancestor(up + 1)?.kind != K::Arguments {
            return body.earlier(1).value(F::Type).map(|ty| self.out.instance_of(ty));
        }
        let (callee, earlier) = (body.earlier(up + 1).value(F::Function)?, body.earlier(up));
        let arguments = (earlier.len() <= MOST_EARLIER_ARGUMENTS).then(|| self.arguments_of(earlier))?;
        let keyword = keyword.map(|keyword| self.out.intern(keyword));
        Some(self.out.expected(callee, arguments, keyword, ExprId::OPAQUE))
    }

    /// Its value is that of the whole call, if the callee is a function of `typing` or a built-in one that needs care.
    pub(super) fn argument_list(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if node.field == F::Superclasses {
            self.read_bases(node.children());
            return None;
        }
        self.arguments = self.arguments_of(node.children());
        let callee = node.earlier(0).field(F::Function)?;
        self.refer_to_fields(callee, node.children());
        self.special_call(callee, node)
    }

    /// A class with no constructor of its own, such as a dataclass, takes its fields by name.
    fn refer_to_fields(&mut self, callee: &Node<'_>, arguments: &[Node<'_>]) {
        let name = self.last_word(callee.span).of(self.text);
        let owner = match (name, self.out.facts.expr(callee.expr()).kind) {
            ("_replace", ExprKind::Member(tuple, ..)) => tuple,
            ("replace" | "evolve", _) => {
                arguments.first().filter(|first| first.kind != K::Keyword).map_or(ExprId::OPAQUE, Node::expr)
            }
            _ if is_class_name(name) || name == "cls" || callee.kind == K::Subscript => callee.expr(),
            _ => return,
        };
        for argument in arguments {
            if let Some(keyword) = self.keyword_of(argument) {
                let key = self.out.intern(keyword);
                self.out.push(ExprKind::Keyword(owner, key), argument.span.start);
            }
        }
    }

    fn special_call(&mut self, callee: &Node<'_>, list: &Visit<'_, '_>) -> Option<ExprId> {
        let (written, name) = (callee.span.of(self.text), self.last_word(callee.span));
        match (name.of(self.text), list.children()) {
            ("super", _) if written == "super" => Some(self.out.super_value()),
            ("type", [value]) if written == "type" => Some(self.class_of(value)),
            ("cast", [ty, _]) if written == "cast" || written.starts_with('t') => {
                let ty = self.typed_argument(ty);
                Some(self.out.instance_of(ty))
            }
            ("TypeVar", arguments) => Some(self.type_variable(arguments)),
            ("NewType", [_, ty]) => Some(self.typed_argument(ty)),
            ("isinstance", [value, ty]) => {
                let condition = self.out.is_instance(value.expr(), ty.expr());
                self.conditions.insert(list.ancestor(1)?.raw.id(), condition);
                None
            }
            ("import_module" | "__import__", _) if self.interpolations == 0 => {
                let import = imports::record_dynamic(self.out, self.text, name, self.context());
                import.map(|id| self.out.push_as(ExprKind::Import(id), name.start, Role::Import))
            }
            ("getattr" | "hasattr", [object, attribute, ..]) => {
                self.named_member(object.expr(), attribute.span, Role::Value)
            }
            ("object" | "setattr" | "delattr" | "spy", [object, attribute, ..]) => {
                self.named_member(
                    object.expr(),
                    attribute.span,
                    if written.contains('.') { Role::Mock } else { Role::Value },
                );
                None
            }
            ("append" | "add" | "insert", [.., added]) => self.grow(callee, "list", &[added.expr()], list.span.end),
            ("extend" | "update", [added]) => {
                let element = self.out.operate(Operator::Iterate, added.expr());
                self.grow(callee, if written.ends_with('d') { "list" } else { "dict" }, &[element], list.span.end)
            }
            _ => None,
        }
    }

    /// Notes that the local before the dot or bracket of `target` may now be a collection of `held`.
    pub(super) fn grow(
        &mut self,
        target: &Node<'_>,
        collection: &'static str,
        held: &[ExprId],
        at: u32,
    ) -> Option<ExprId> {
        let name = self.out.intern(target.span.of(self.text).rsplit_once(['.', '['])?.0);
        let scope = self.out.scope_of_local(name).filter(|&scope| self.collections.contains(&(scope, name)))?;
        let value = self.out.standard_value(collection, held);
        self.out.assign(scope, name, value, Span { start: at, end: at });
        None
    }

    pub(super) fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (callee, list) = (node.children().field(F::Function)?, node.children().last()?);
        let arguments = match list.kind {
            K::Arguments => std::mem::take(&mut self.arguments),
            _ => self.arguments_of(std::slice::from_ref(list)),
        };
        let call = self.out.call(callee.expr(), node.span, arguments);
        list.value.filter(|_| list.kind == K::Arguments).or(Some(call))
    }

    /// A call of the special method `name` that the operator at `at` stands for.
    fn call_special(&mut self, on: ExprId, name: &'static str, argument: ExprId, at: u32) -> ExprId {
        let (key, mut arguments) = (self.out.intern(name), Arguments::default());
        let method = self.out.push(ExprKind::Keyword(on, key), at);
        arguments.push(argument);
        arguments.open = name == "__setitem__";
        self.out.call(method, Span { start: at, end: at }, arguments)
    }

    pub(super) fn binary(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let [left, right] = children else { return None };
        let between = Span { start: left.span.end, end: right.span.start }.of(self.text);
        let is_type = |side: &Node<'_>| {
            let name = self.last_word(side.span).of(self.text);
            matches!(side.kind, K::Identifier | K::Attribute | K::NoneLiteral)
                && (is_generic_name(name) || name == "str" || name == "int")
        };
        if self.annotations > 0 || (between.trim() == "|" && (is_type(left) || is_type(right))) {
            let (one, other) = (self.as_type(left, Role::Type), self.as_type(right, Role::Type));
            return Some(self.out.either(one, other));
        }
        let method = method_of(between.trim())?;
        if left.kind == K::String && method == "__mod__" {
            return left.value;
        }
        let at = right.span.start - between.trim_start().len() as u32;
        Some(self.call_special(left.value?, method, right.expr(), at))
    }

    pub(super) fn subscript(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (of, indexes) = node.children().split_first()?;
        let is_base = node.ancestor(1).is_some_and(|list| list.field == F::Superclasses);
        if self.annotations > 0 || is_base || is_generic_name(self.last_word(of.span).of(self.text)) {
            return Some(self.type_arguments(of, indexes, node.span.end));
        }
        let (value, index, at) = (of.value?, indexes.first()?, of.span.end);
        Some(match (node.parent_kind(), index.span.of(self.text).parse()) {
            (Some(K::Assignment), _) if node.field == F::Left => {
                self.call_special(value, "__setitem__", index.expr(), at)
            }
            (Some(K::Delete), _) => self.call_special(value, "__delitem__", index.expr(), at),
            _ if index.kind == K::Slice => self.out.operate_at(Operator::Slice, value, at),
            (_, Ok(position)) => self.out.push_as(ExprKind::Indexed(value, position), at, Role::Call),
            _ => self.call_special(
                value,
                "__getitem__",
                if indexes.len() == 1 { index.expr() } else { ExprId::OPAQUE },
                at,
            ),
        })
    }
}
