//! Namespace declarations and `using` directives.

use super::lower::{ATTRIBUTE, CSharp, Field, Kind, Namespace, Node, Visit};
use crate::ecosystem::managed::{EXTENSION, MAX_NAMESPACE_PARTS};
use crate::facts::{ExprId, Limit, Role, ScopeId, ScopeKind, Spaces, Span};
use crate::syntax::Children;

/// The note that holds the number of the scope with a file's `global using` directives.
pub(super) const GLOBAL_USINGS_NOTE: &str = "global-usings";

pub(super) fn qualified(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") }
}

impl CSharp<'_> {
    pub(super) fn enter_namespace(&mut self) {
        self.namespaces.push(Namespace { depth: 0, bare: self.code.scope() });
    }

    pub(super) fn open_namespace(&mut self, name: Span) {
        if self.namespaces.len() > MAX_NAMESPACE_PARTS {
            return self.code.reached(Limit::PathParts);
        }
        if self.code.text(name).split('.').count() > MAX_NAMESPACE_PARTS {
            self.code.reached(Limit::PathParts);
        }
        for part in self.code.text(name).splitn(MAX_NAMESPACE_PARTS, '.') {
            let outer = self.code.facts.scope(self.code.scope()).namespace.unwrap_or_default();
            let full = qualified(self.code.facts.name(outer), part.trim().trim_start_matches('@'));
            let full = Some(self.code.intern(full));
            let bare = self.code.add_scope(ScopeKind::Block, None);
            let scope = self.code.open(ScopeKind::Block, None);
            self.code.scope_mut(bare).namespace = full;
            self.code.scope_mut(scope).namespace = full;
            if let Some(namespace) = self.namespaces.last_mut() {
                *namespace = Namespace { depth: namespace.depth + 1, bare };
            }
        }
    }

    pub(super) fn leave_namespace(&mut self) {
        for _ in 0..self.namespaces.pop().map_or(0, |namespace| namespace.depth) {
            self.code.close();
        }
    }

    pub(super) fn enter_using(&mut self) {
        let bare = self.namespaces.last().map_or(ScopeId::FILE, |namespace| namespace.bare);
        self.code.reopen(bare);
    }

    /// Whether the name at `node` starts a path in a `using` outside any namespace, and so starts at the root.
    pub(super) fn is_in_outermost_using(&self, node: &Visit<'_, '_>) -> bool {
        self.code.scope() == ScopeId::FILE
            && (1..MAX_NAMESPACE_PARTS).map_while(|up| node.ancestor(up)).any(|around| around.kind == Kind::Using)
    }

    pub(super) fn using(&mut self, node: &Visit<'_, '_>) {
        self.code.close();
        let children = node.children();
        let path = children.last().map_or(ExprId::OPAQUE, Node::expr);
        let alias = children.field(Field::Name);
        self.code.statement(node.span);
        self.code.set_role(path, Role::Import);
        let scope = if children.kind(Kind::Global).is_some() { self.global_scope() } else { self.code.scope() };
        self.code.reopen(scope);
        if let Some(alias) = alias {
            let key = self.code.word(alias.span);
            self.code.alias(key, alias.span.start, path).spaces = Spaces::TYPE | ATTRIBUTE;
        } else if children.kind(Kind::Static).is_some() {
            self.code.glob(path);
        } else {
            self.code.glob(path).spaces = Spaces::TYPE | EXTENSION | ATTRIBUTE;
        }
        self.code.close();
    }

    fn global_scope(&mut self) -> ScopeId {
        *self.global_usings.get_or_insert_with(|| {
            let scope = self.code.add_scope(ScopeKind::Hidden, None);
            self.code.note(GLOBAL_USINGS_NOTE, scope.index().to_string());
            scope
        })
    }
}
