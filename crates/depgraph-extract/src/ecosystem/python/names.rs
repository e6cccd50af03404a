//! The names that import statements bind, and those that a module offers to `import *`.

use super::imports::{self, Item};
use super::lower::{K, Lowering, Node, VOCABULARY, Visit};
use crate::facts::{ExprId, ExprKind, Flags, ImportKind, Role, ScopeId, Spaces, Span};
use crate::syntax::span;

impl<'t> Lowering<'_, 't> {
    pub(super) fn import_statement(&mut self, node: &Visit<'_, '_>) {
        let mut parts = node.raw.named_children().filter(|part| !part.is_extra());
        let module = match node.kind {
            K::ImportFrom => parts.next().map(span),
            K::ImportFuture => node.raw.child(1).map(span),
            _ => None,
        };
        for part in parts {
            let item = match VOCABULARY.kind(part) {
                K::Wildcard => Item { name: None, alias: None },
                K::AliasedImport => {
                    Item { name: part.named_child(0).map(span), alias: part.child_by_field_name("alias").map(span) }
                }
                _ => Item { name: Some(span(part)), alias: None },
            };
            let id = imports::record(self.out, module, item, self.context().kind(), node.span);
            let role = if module.is_some() && item.name.is_some() { Role::Silent } else { Role::Import };
            let imported = self.out.push_as(ExprKind::Import(id), item.name.unwrap_or(node.span).start, role);
            self.bind_import(imported, module.is_some(), item, node.span);
        }
    }

    fn bind_import(&mut self, module: ExprId, is_member: bool, item: Item, statement: Span) {
        let Some(name) = item.name else {
            self.out.glob(module);
            return;
        };
        let first = name.of(self.text).split('.').next().unwrap_or_default();
        let target = if is_member {
            let member = self.out.member(module, name, Spaces::all());
            self.out.set_role(member, Role::Import);
            member
        } else if item.alias.is_none() && name.of(self.text) != first {
            self.module_named(first, statement)
        } else {
            module
        };
        let key = self.out.intern(item.alias.map_or(first, |alias| alias.of(self.text)));
        if self.outer_names.contains(&(self.out.scope(), key)) {
            self.out.reopen(ScopeId::FILE);
            self.out.alias(key, name.start, target);
            self.out.close();
        } else {
            self.out.alias(key, name.start, target);
        }
    }

    /// The top-level module `name`, with no edge to it.
    pub(super) fn module_named(&mut self, name: &str, at: Span) -> ExprId {
        let specifier = self.out.intern(name.to_owned());
        let id = self.out.import(specifier, ImportKind::Silent, imports::LITERAL, at);
        self.out.push_as(ExprKind::Import(id), at.start, Role::Silent)
    }

    pub(super) fn read_exports(&mut self, list: Option<&Node<'_>>) {
        let items = list.and_then(|list| list.span.of(self.text).strip_prefix(['[', '('])?.strip_suffix([']', ')']));
        let is_final = |list: &Node<'_>| !self.text[list.span.end as usize..].contains("__all__");
        let words = |items: &'t str| {
            let lines = items.lines().map(|line| line.split('#').next().unwrap_or_default());
            let items = lines.flat_map(|line| line.split(',')).map(str::trim).filter(|item| !item.is_empty());
            items.map(|item| item.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])).collect()
        };
        self.exported = items.filter(|_| list.is_some_and(is_final)).and_then(words);
    }

    /// `import *` takes the names in `__all__`, or else those with no leading underscore.
    pub(super) fn hide_unexported(&mut self) {
        let facts = &mut self.out.facts;
        for definition in facts.definitions.iter_mut().skip(1).filter(|one| one.scope == ScopeId::FILE) {
            let name = facts.names.get(definition.key);
            let is_exported = self.exported.as_ref().map_or(!name.starts_with('_'), |names| names.contains(name));
            definition.flags.set(Flags::NO_GLOB, !is_exported);
        }
    }
}
