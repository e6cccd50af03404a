//! What a tool that edits code must know beyond the graph: chains of calls, a file's top-level statements, and the
//! parts of a signature or a call. Offsets are those of [`Sources::read_text`](crate::Sources::read_text).

mod calls;
mod ecma;
mod imports;
mod load;
mod python;
mod reading;
mod statement;
mod stores;

use std::ops::Range;

use tree_sitter::{Node, Tree};

pub use self::calls::{Argument, Formal, Signature};
use self::reading::Reading;
pub use self::statement::{Declares, Effect, Import, ImportForm, Imported, Item, NameUse, Statement, StatementKind};
use crate::ecosystem::{self, Dialect};
pub use crate::link::{Chain, ChainLink, Receiver};
use crate::syntax;

/// One parsed file of Python, TypeScript, JavaScript, Go, Rust or Java.
pub struct Syntax {
    tree: Tree,
    text: String,
    dialect: &'static Dialect,
    reading: Reading,
}

impl std::fmt::Debug for Syntax {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Syntax").field("language", &self.dialect.language).finish_non_exhaustive()
    }
}

impl Syntax {
    /// Parses `text` in the language of `path`. `None` for any other language, or if the parse is over budget.
    pub fn parse(path: &str, text: &str) -> Option<Self> {
        let dialect = ecosystem::reader(path)?.dialect;
        let reading = Reading::of(dialect.language)?;
        let readable = (reading.prepare)(text, dialect.extensions.contains(&"tsx"));
        let tree = syntax::parse(&(dialect.grammar)(), &readable).ok()?;
        Some(Self { tree, text: text.to_owned(), dialect, reading })
    }

    /// Whether some of the text did not parse, so that statements may be missing or merged.
    pub fn has_errors(&self) -> bool {
        self.tree.root_node().has_error()
    }

    /// The top-level statements, in order. Of Go, Rust and Java, only the imports.
    pub fn statements(&self) -> Vec<Statement> {
        (self.reading.statements)(self)
    }

    /// The name in the `package` clause of Go or Java, and the span of the clause.
    pub fn package_clause(&self) -> Option<(&str, Range<u32>)> {
        let mut top_level = children(self.tree.root_node()).into_iter();
        let clause = top_level.find(|node| matches!(node.kind(), "package_clause" | "package_declaration"))?;
        Some((self.of(children(clause).pop()?), span(clause)))
    }

    fn of(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn field(&self, node: Node, name: &str) -> Option<&str> {
        node.child_by_field_name(name).map(|child| self.of(child))
    }
}

fn span(node: Node) -> Range<u32> {
    node.start_byte() as u32..node.end_byte() as u32
}

/// The named children that are no comments.
fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.kind().ends_with("comment")).collect()
}

fn has_token(node: Node, token: &str) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == token)
}

/// Visits `root` and what is under it in order, each with the state that `visit` gave for its parent.
/// `None` skips the children.
fn descend<'t, S: Clone>(root: Node<'t>, state: S, mut visit: impl FnMut(Node<'t>, &S) -> Option<S>) {
    let mut pending = vec![(root, state)];
    while let Some((node, outer)) = pending.pop() {
        if let Some(inner) = visit(node, &outer) {
            pending.extend(children(node).into_iter().rev().map(|child| (child, inner.clone())));
        }
    }
}

/// What a decorator calls, without its `@`, its arguments and a comment after it.
fn decorator_name<'s>(syntax: &'s Syntax, decorator: Node) -> &'s str {
    let expression = children(decorator).first().map_or("", |&expression| syntax.of(expression));
    expression.split('(').next().unwrap_or_default().trim()
}

/// The names of the decorators directly on `node`.
fn decorators(syntax: &Syntax, node: Node) -> Vec<String> {
    let decorators = children(node).into_iter().filter(|child| child.kind() == "decorator");
    decorators.map(|decorator| decorator_name(syntax, decorator).to_owned()).collect()
}
