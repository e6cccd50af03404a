//! Calls whose arguments are being read, and the calls that a language makes without their being written.

use super::{CONSTRUCTOR, Code};
use crate::facts::{Arguments, ExprId, ExprKind, Name, Role, Spaces, Span};

/// What is wanted of a later argument is not worked out, since each such question repeats the earlier arguments.
const MOST_EARLIER_ARGUMENTS: usize = 32;

#[derive(Default)]
pub(crate) struct OpenCall {
    pub callee: ExprId,
    pub arguments: Arguments,
}

impl Code<'_> {
    /// Begins a list of arguments. `open` says that their number or order is not certain.
    pub(crate) fn begin_call(&mut self, callee: ExprId, open: bool) {
        self.calls.push(OpenCall { callee, arguments: Arguments { open, ..Arguments::default() } });
    }

    pub(crate) fn argument(&mut self, keyword: Option<Name>, value: ExprId) {
        let Some(OpenCall { arguments, .. }) = self.calls.last_mut() else { return };
        if let Some(keyword) = keyword {
            return arguments.push_keyword(keyword, value);
        }
        // After a named argument, a position no longer tells which parameter is filled.
        arguments.open |= !arguments.keywords.is_empty();
        arguments.push(value);
    }

    pub(crate) fn end_call(&mut self, span: Span) -> ExprId {
        let OpenCall { callee, arguments } = self.calls.pop().unwrap_or_default();
        if callee == ExprId::OPAQUE { callee } else { self.call(callee, span, arguments) }
    }

    /// What an open call wants for its next argument. `outward` is 0 for the innermost call, and `result` is what is
    /// wanted of the call itself.
    pub(crate) fn expected_argument(&mut self, outward: usize, keyword: Option<Name>, result: ExprId) -> ExprId {
        let call = self.calls.iter().rev().nth(outward);
        let Some(call) = call.filter(|call| call.arguments.values.len() <= MOST_EARLIER_ARGUMENTS) else {
            return ExprId::OPAQUE;
        };
        let (callee, earlier) = (call.callee, call.arguments.clone());
        self.expected(callee, earlier, keyword, result)
    }

    /// The constructors of `of`, for `this(…)`, `super(…)` and the like. One without arguments need not be written.
    pub(crate) fn constructor_of(&mut self, of: ExprId, at: u32, has_arguments: bool) -> ExprId {
        let key = self.intern(CONSTRUCTOR);
        let kind = if has_arguments { ExprKind::Member(of, key, Spaces::FUNCTION) } else { ExprKind::Keyword(of, key) };
        self.push(kind, at)
    }

    /// The `super()` with which a constructor starts, unless it calls another.
    pub(crate) fn call_base_constructor(&mut self, at: u32) {
        let base = self.super_value();
        self.implicit_call(base, CONSTRUCTOR, at, &[]);
    }

    /// The member `name` of `of`, which the language uses at `at`. If there is none, it refers to nothing.
    pub(crate) fn implicit_member(&mut self, of: ExprId, name: &str, at: u32) -> ExprId {
        if of == ExprId::OPAQUE {
            return of;
        }
        let key = self.intern(name.to_owned());
        self.push(ExprKind::Keyword(of, key), at)
    }

    /// A call of an [`implicit_member`](Self::implicit_member).
    pub(crate) fn implicit_call(&mut self, of: ExprId, name: &str, at: u32, values: &[ExprId]) -> ExprId {
        let method = self.implicit_member(of, name, at);
        self.unwritten_call(method, at, values)
    }

    /// A call that covers no text, so that nothing is taken to stand among its arguments.
    pub(crate) fn unwritten_call(&mut self, callee: ExprId, at: u32, values: &[ExprId]) -> ExprId {
        self.begin_call(callee, false);
        for &value in values {
            self.argument(None, value);
        }
        self.end_call(Span { start: at, end: at })
    }

    /// A function that gives what `method` does, whichever overload that is: `Type::method`.
    pub(crate) fn method_reference(&mut self, method: ExprId, at: u32) -> ExprId {
        self.begin_call(method, true);
        let result = self.end_call(Span { start: at, end: at });
        self.set_role(method, Role::Value);
        self.lambda(&[], result)
    }

    /// The part at `position` of a value that is taken apart: of a record, a pair, a tuple or a list.
    pub(crate) fn component(&mut self, of: ExprId, position: usize, at: u32) -> ExprId {
        let (member, item) = (self.implicit_member(of, &component_key(position), at), self.item(of, position));
        self.derived(ExprKind::Otherwise(member, item))
    }

    /// Lets the last definition, a member of a record, be found by its position among the record's parameters.
    pub(crate) fn add_component(&mut self) {
        let id = self.last_definition();
        let (scope, at) = (self.facts.definition(id).scope, self.facts.definition(id).at);
        let key = component_key(self.parameter_count().saturating_sub(1));
        let (key, target) = (self.intern(key), self.derived(ExprKind::Definition(id)));
        self.alias(key, at, target).scope = scope;
    }
}

/// As the tables of signatures write it.
pub(crate) fn component_key(position: usize) -> String {
    format!("[{}]", position + 1)
}
