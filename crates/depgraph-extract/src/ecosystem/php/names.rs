//! Namespaces, `use` statements, and which class, function or constant a written name means.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::lower::{CONSTANT, Field, Kind, Lowering, Node, Visit};
use super::standard;
use crate::facts::{ExprId, ExprKind, Role, ScopeId, ScopeKind, Spaces};
use crate::syntax::{self, Children};

/// The namespace declaration that is in force.
#[derive(Default)]
pub(super) struct Namespace<'t> {
    name: &'t str,
    pub scope: ScopeId,
    /// The full name that each class or namespace alias stands for, by the alias in lower case.
    aliases: FxHashMap<String, String>,
    folded: String,
}

impl Namespace<'_> {
    fn alias(&mut self, name: &str) -> Option<&str> {
        self.folded.clear();
        self.folded.push_str(name);
        self.folded.make_ascii_lowercase();
        self.aliases.get(&self.folded).map(String::as_str)
    }
}

/// The namespace and the last part of a full name.
fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('\\').unwrap_or(("", name))
}

fn join<'t>(namespace: &str, rest: &'t str) -> Cow<'t, str> {
    if namespace.is_empty() {
        rest.into()
    } else {
        format!("{namespace}\\{rest}").trim_end_matches('\\').to_owned().into()
    }
}

impl<'t> Lowering<'t> {
    pub(super) fn enter_namespace(&mut self, node: &Visit<'_, '_>) {
        self.end_namespace();
        let written = node.raw.child_by_field_name("name");
        let name = written.map_or("", |name| self.builder.text(syntax::span(name)));
        let scope = self.builder.open(ScopeKind::Block, None);
        self.builder.scope_mut(scope).namespace = Some(self.builder.intern(name.to_ascii_lowercase()));
        self.namespace = Namespace { name, scope, ..Namespace::default() };
    }

    /// One with no braces lasts until the next.
    pub(super) fn leave_namespace(&mut self, node: &Visit<'_, '_>) {
        if node.children().field(Field::Body).is_some() {
            self.end_namespace();
        }
    }

    fn end_namespace(&mut self) {
        if std::mem::take(&mut self.namespace).scope != ScopeId::FILE {
            self.builder.close();
        }
    }

    pub(super) fn use_clause(&mut self, node: &Visit<'_, '_>) {
        let mut names = node.children().iter().filter(|child| child.kind == Kind::Name);
        let (Some(target), alias) = (names.next(), names.next()) else { return };
        let is_grouped = node.parent_kind() == Some(Kind::UseGroup);
        let statement = node.earlier(usize::from(is_grouped));
        let statement = &statement[..statement.len().min(2)];
        let keyword = |nodes: &[Node<'_>]| {
            nodes
                .kind(Kind::FunctionKeyword)
                .map(|_| Spaces::FUNCTION)
                .or(nodes.kind(Kind::ConstKeyword).map(|_| CONSTANT))
        };
        // In `use function a, b;` the keyword is part of the first clause.
        let shared = || {
            let first = statement.kind(Kind::UseClause)?.raw.child_by_field_name("type")?;
            Some(if first.kind() == "const" { CONSTANT } else { Spaces::FUNCTION })
        };
        let spaces = keyword(node.children()).or_else(|| keyword(statement)).or_else(shared).unwrap_or(Spaces::TYPE);
        let prefix = statement.kind(Kind::NamespaceName).map_or("", |prefix| self.builder.text(prefix.span));
        let written = self.builder.text(target.span).trim_start_matches('\\');
        let full = join(prefix, written).into_owned();
        let last = split(written).1;
        let at = target.span.end - last.len() as u32;
        let path = self.in_namespace(split(&full).0.to_owned().into(), last, at, spaces);
        self.builder.set_role(path, Role::Import);
        let alias = alias.map_or(last, |alias| self.builder.text(alias.span));
        let key = self.builder.intern(alias);
        self.builder.alias(key, at, path).spaces = spaces;
        if spaces == Spaces::TYPE {
            self.namespace.aliases.insert(alias.to_ascii_lowercase(), full);
        }
    }

    fn in_namespace(&mut self, namespace: Cow<'t, str>, name: &'t str, at: u32, spaces: Spaces) -> ExprId {
        let namespace = ExprKind::Namespace(self.builder.intern(namespace));
        let namespace = self.builder.push_as(namespace, at, Role::Silent);
        let member = ExprKind::Member(namespace, self.builder.intern(name), spaces);
        self.builder.push_as(member, at, if spaces == Spaces::TYPE { Role::Type } else { Role::Value })
    }

    /// A use of the class, function or constant that is `written` at `start`.
    pub(super) fn resolve(&mut self, written: &'t str, start: u32, spaces: Spaces) -> ExprId {
        let (qualifier, name) = split(written);
        let at = start + (written.len() - name.len()) as u32;
        let namespace = if written.starts_with('\\') {
            qualifier.trim_start_matches('\\').into()
        } else if !qualifier.is_empty() {
            let (first, rest) = qualifier.split_once('\\').unwrap_or((qualifier, ""));
            let own = self.namespace.name;
            match self.namespace.alias(first) {
                Some(full) => join(full, rest),
                None => join(own, if first.eq_ignore_ascii_case("namespace") { rest } else { qualifier }),
            }
        } else if spaces == Spaces::TYPE && self.namespace.alias(name).is_none() {
            self.namespace.name.into()
        } else {
            let bare = ExprKind::Name(self.builder.intern(name), self.namespace.scope, spaces);
            return self.builder.push_as(bare, at, if spaces == Spaces::TYPE { Role::Type } else { Role::Value });
        };
        self.in_namespace(namespace, name, at, spaces)
    }

    pub(super) fn class(&mut self, written: &'t str, start: u32) -> ExprId {
        let is = |word: &str| written.eq_ignore_ascii_case(word);
        if is("self") || is("static") || is("$this") {
            self.builder.self_type()
        } else if is("parent") {
            self.builder.super_value()
        } else if is("mixed") || is("object") || is("callable") || is("iterable") {
            ExprId::OPAQUE
        } else if standard::is_primitive(written) {
            self.builder.builtin()
        } else {
            self.resolve(written, start, Spaces::TYPE)
        }
    }

    /// A class whose full name is in a string.
    pub(super) fn class_in_string(&mut self, written: &'t str, at: u32) -> ExprId {
        let (namespace, name) = split(written);
        let namespace = namespace.replace("\\\\", "\\").trim_matches('\\').to_owned();
        let class = self.in_namespace(namespace.into(), name, at, Spaces::TYPE);
        self.builder.set_role(class, Role::String);
        class
    }
}
