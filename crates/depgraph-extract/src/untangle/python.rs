//! The top-level statements of Python.

use tree_sitter::Node;

use super::{
    Declares, Import, ImportForm, Imported, Item, Statement, StatementKind, Syntax, children, decorators, descend, span,
};

pub(super) fn statements(syntax: &Syntax) -> Vec<(Node<'_>, Statement)> {
    let mut statements = Vec::new();
    for node in children(syntax.tree.root_node()) {
        if let Some(body) = type_checking_body(syntax, node) {
            let other = |inner| code(syntax, inner, StatementKind::Other);
            let read = |inner| if is_import(inner) { import(syntax, inner, Some(node)) } else { other(inner) };
            statements.extend(body.into_iter().map(|inner| (inner, read(inner))));
        } else if is_import(node) {
            statements.push((node, import(syntax, node, None)));
        } else {
            statements.push((node, code(syntax, node, kind(node, statements.is_empty()))));
        }
    }
    statements
}

/// A statement that is no import.
fn code(syntax: &Syntax, node: Node, kind: StatementKind) -> Statement {
    let declares = match node.child_by_field_name("definition").unwrap_or(node).kind() {
        "function_definition" => Declares::Function,
        "class_definition" => Declares::Class,
        _ => Declares::Variables,
    };
    Statement { declares, decorators: decorators(syntax, node), ..Statement::new(span(node), kind) }
}

fn is_import(node: Node) -> bool {
    matches!(node.kind(), "import_statement" | "import_from_statement" | "future_import_statement")
}

/// The statements of an `if TYPE_CHECKING:` that has no `else`.
fn type_checking_body<'t>(syntax: &Syntax, node: Node<'t>) -> Option<Vec<Node<'t>>> {
    let is_guard = node.kind() == "if_statement"
        && syntax.field(node, "condition")?.split_once("TYPE_CHECKING").is_some_and(|(module, rest)| {
            rest.is_empty() && !module.contains(' ') && (module.is_empty() || module.ends_with('.'))
        })
        && node.child_by_field_name("alternative").is_none();
    Some(children(node.child_by_field_name("consequence").filter(|_| is_guard)?))
}

/// Whether running the statement in a second file would bind the same things there.
fn only_imports(statement: Node) -> bool {
    let (mut imports, mut is_plain) = (false, true);
    descend(statement, (), |node, ()| {
        match node.kind() {
            "try_statement"
            | "if_statement"
            | "elif_clause"
            | "else_clause"
            | "except_clause"
            | "block"
            | "expression_statement"
            | "assignment"
            | "pass_statement"
            | "identifier"
            | "attribute"
            | "none"
            | "true"
            | "false"
            | "tuple"
            | "integer"
            | "comparison_operator"
            | "boolean_operator"
            | "not_operator"
            | "import_statement"
            | "import_from_statement" => imports |= is_import(node),
            "dotted_name" | "aliased_import" | "relative_import" | "string" | "type" => return None,
            _ => is_plain = false,
        }
        is_plain.then_some(())
    });
    imports && is_plain
}

fn kind(node: Node, is_first: bool) -> StatementKind {
    let inner = node.named_child(0).filter(|_| node.kind() == "expression_statement").unwrap_or(node);
    let binds_a_name = || {
        inner.child_by_field_name("left").is_some_and(|left| left.kind() == "identifier")
            && inner.child_by_field_name("right").is_some()
    };
    match inner.kind() {
        "function_definition" | "class_definition" | "decorated_definition" | "type_alias_statement" => {
            StatementKind::Definition
        }
        "assignment" if binds_a_name() => StatementKind::Definition,
        "try_statement" | "if_statement" if only_imports(node) => StatementKind::ConditionalImport,
        "string" if is_first => StatementKind::Directive,
        _ => StatementKind::Other,
    }
}

fn import(syntax: &Syntax, node: Node, guard: Option<Node>) -> Statement {
    let module = node.child_by_field_name("module_name");
    let specifier = match node.kind() {
        "future_import_statement" => "__future__",
        _ => module.map_or("", |module| syntax.of(module)),
    };
    let item = |part: Node| {
        let name = syntax.field(part, "name").unwrap_or(syntax.of(part));
        let imported = match part.kind() {
            "wildcard_import" => Imported::Glob,
            _ if specifier.is_empty() => Imported::Module(name.to_owned()),
            _ => Imported::Name(name.to_owned()),
        };
        let local = syntax.field(part, "alias").unwrap_or(name).to_owned();
        Item { imported, local, type_only: guard.is_some(), span: span(part) }
    };
    let parts = children(node).into_iter().filter(|&part| Some(part) != module && part.kind() != "line_continuation");
    let (items, block) = (parts.map(item).collect(), guard.map(span));
    let import = Import { specifier: specifier.to_owned(), form: ImportForm::Import, items, block };
    Statement::new(span(node), StatementKind::Import(import))
}
