//! The standard libraries' lists, maps, options and futures, so that what they hold keeps its type.
//!
//! They are known by name. A project's own type or method of such a name comes first.

use super::Code;
use crate::facts::{ExprId, ExprKind, Operator};

/// Whether a generic type of this name holds values of its last argument.
fn is_container(name: &str) -> bool {
    let name = name.strip_prefix('I').filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name);
    ["List", "Set", "Collection", "Map", "Dictionary", "Queue", "Deque", "Enumerable", "Array", "Future", "Flow"]
        .iter()
        .any(|suffix| name.ends_with(suffix))
        || matches!(
            name,
            "Iterable"
                | "Iterator"
                | "Enumerator"
                | "Queryable"
                | "Stack"
                | "Stream"
                | "Sequence"
                | "Optional"
                | "Supplier"
                | "Provider"
                | "Lazy"
                | "Task"
                | "ValueTask"
                | "Deferred"
                | "ThreadLocal"
                | "AtomicReference"
                | "WeakReference"
                | "Span"
                | "ReadOnlySpan"
        )
}

/// What a container's method does with the elements.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    /// It returns one.
    One,
    /// It returns a container of them.
    Some,
    /// It only shows them to a closure.
    Visit,
}

fn access(method: &str) -> Option<Access> {
    Some(match method {
        "get" | "getFirst" | "getLast" | "getValue" | "next" | "peek" | "poll" | "pop" | "orElse" | "orElseThrow"
        | "join" | "await" | "first" | "firstOrNull" | "last" | "lastOrNull" | "single" | "singleOrNull" | "find"
        | "getOrNull" | "First" | "FirstOrDefault" | "Last" | "LastOrDefault" | "Single" | "SingleOrDefault"
        | "Find" | "ElementAt" | "Peek" | "Pop" | "Dequeue" => Access::One,
        "stream" | "iterator" | "values" | "filter" | "filterNot" | "sorted" | "sortedBy" | "distinct" | "reversed"
        | "findFirst" | "findAny" | "toList" | "toSet" | "asSequence" | "Where" | "OrderBy" | "OrderByDescending"
        | "ThenBy" | "Distinct" | "Skip" | "Take" | "ToList" | "ToArray" | "ConfigureAwait" => Access::Some,
        "forEach" | "map" | "flatMap" | "mapNotNull" | "anyMatch" | "allMatch" | "noneMatch" | "ifPresent" | "any"
        | "all" | "none" | "removeIf" | "ForEach" | "Select" | "SelectMany" | "Any" | "All" | "GroupBy" => {
            Access::Visit
        }
        _ => return None,
    })
}

impl Code<'_> {
    /// The generic type at `path`, called `name`, whose last argument is `argument`.
    pub(crate) fn generic(&mut self, path: ExprId, name: &str, argument: Option<ExprId>) -> ExprId {
        let Some(argument) = argument.filter(|_| is_container(name)) else { return path };
        let holder = self.standard_type("[container]", &[argument]);
        self.push(ExprKind::Otherwise(path, holder), 0)
    }

    /// The path of a type that `generic` gave.
    pub(crate) fn path_of(&self, ty: ExprId) -> ExprId {
        match self.facts.expr(ty).kind {
            ExprKind::Otherwise(path, _) => path,
            _ => ty,
        }
    }

    pub(crate) fn array_of(&mut self, element: Option<ExprId>) -> Option<ExprId> {
        element.map(|element| self.standard_type("[container]", &[element]))
    }

    pub(crate) fn element_of(&mut self, container: Option<ExprId>) -> Option<ExprId> {
        container.map(|container| self.operate(Operator::Iterate, container))
    }

    /// The value of `call`, a call of `method` on `receiver`, which may be a container.
    pub(crate) fn result(&mut self, call: ExprId, receiver: ExprId, method: &str) -> ExprId {
        let held = match access(method).filter(|_| receiver != ExprId::OPAQUE) {
            Some(Access::One) => self.operate(Operator::Iterate, receiver),
            Some(Access::Some) => {
                let element = self.operate(Operator::Iterate, receiver);
                self.standard_value("[container]", &[element])
            }
            _ => return call,
        };
        self.push(ExprKind::Otherwise(call, held), 0)
    }

    /// The sole parameter of a closure that is passed to `method` of `receiver`.
    pub(crate) fn visited(&mut self, receiver: ExprId, method: &str) -> Option<ExprId> {
        self.element_of(access(method).map(|_| receiver))
    }
}
