//! The top-level statements.

use super::{SCRIPT, arguments, string_content};
use crate::outline::nodes::{Reading, children, descend, is_listed, span};
use crate::outline::uses::describe;
use crate::outline::{Declares, Effect, Export, Import, ImportForm, Imported, Initial, Item, Statement, StatementKind};
use crate::syntax::SyntaxNode;

/// The nodes of a `try` or `if` that only imports, or gives the names simple stand-ins.
const PLAIN_NODES: &str = "try_statement if_statement elif_clause else_clause except_clause block expression_statement \
    assignment pass_statement identifier attribute none true false tuple integer comparison_operator boolean_operator \
    not_operator import_statement import_from_statement";

pub(super) fn read(reading: &Reading) -> Vec<Statement> {
    let (mut found, mut guarded) = (Vec::new(), Vec::new());
    for node in children(reading.root) {
        if let Some(body) = type_checking_body(reading, node) {
            for inner in body {
                guarded.push(found.len());
                found.push((inner, statement(reading, inner, Some(node), StatementKind::Other)));
            }
        } else {
            found.push((node, statement(reading, node, None, kind(node, found.is_empty()))));
        }
    }
    let mut statements = describe(reading, &SCRIPT, found);
    for index in guarded {
        statements[index].effect = Effect::None;
        for used in &mut statements[index].uses {
            (used.in_type, used.deferred, used.annotation) = (true, true, None);
        }
    }
    statements
}

/// `kind` is that of a statement that is no import.
fn statement(reading: &Reading, node: SyntaxNode, guard: Option<SyntaxNode>, kind: StatementKind) -> Statement {
    if is_import(node) {
        return Statement::new(span(node), StatementKind::Import(import(reading, node, guard)));
    }
    let definition = node.child_by_field_name("definition").unwrap_or(node);
    let declares = match definition.kind() {
        "function_definition" => Declares::Function,
        "class_definition" => Declares::Class,
        _ => Declares::Variables,
    };
    let assignment = children(node).first().copied().filter(|_| node.kind() == "expression_statement");
    let bases = definition.child_by_field_name("superclasses").map(children).unwrap_or_default();
    let is_metaclass = |base: &SyntaxNode| reading.of(*base) == "type" || reading.of(*base).ends_with("Meta");
    let has_metaclass = |base: &SyntaxNode| {
        reading.field(*base, "name") == Some("metaclass") && !reading.of(*base).ends_with("ABCMeta")
    };
    Statement {
        declares,
        decorators: reading.decorators(node),
        is_main_guard: is_main_guard(reading, node),
        initial: assignment
            .and_then(|it| it.child_by_field_name("right"))
            .map_or(Initial::Other, |it| initial(reading, it)),
        exports: assignment.map(|expression| listed_names(reading, expression)).unwrap_or_default(),
        sees_subclasses: bases.iter().any(has_metaclass),
        is_metaclass: bases.iter().filter(|base| base.kind() != "keyword_argument").any(is_metaclass),
        ..Statement::new(span(node), kind)
    }
}

pub(super) fn is_import(node: SyntaxNode) -> bool {
    matches!(node.kind(), "import_statement" | "import_from_statement" | "future_import_statement")
}

pub(super) fn is_main_guard(reading: &Reading, node: SyntaxNode) -> bool {
    node.kind() == "if_statement" && reading.field(node, "condition").is_some_and(|it| it.starts_with("__name__ =="))
}

/// The statements of an `if TYPE_CHECKING:` that has no `else`.
fn type_checking_body<'t>(reading: &Reading, node: SyntaxNode<'t>) -> Option<Vec<SyntaxNode<'t>>> {
    let condition = node.child_by_field_name("condition").filter(|_| node.kind() == "if_statement")?;
    let is_guard = matches!(condition.kind(), "identifier" | "attribute")
        && is_listed("TYPE_CHECKING", reading.of(condition))
        && node.child_by_field_name("alternative").is_none();
    Some(children(node.child_by_field_name("consequence").filter(|_| is_guard)?))
}

/// Whether running the statement in a second file would bind the same things there.
fn only_imports(statement: SyntaxNode) -> bool {
    let (mut imports, mut is_plain) = (false, true);
    descend(statement, (), |node, (), _| {
        if matches!(node.kind(), "dotted_name" | "aliased_import" | "relative_import" | "string" | "type") {
            return None;
        }
        imports |= is_import(node);
        is_plain &= is_listed(PLAIN_NODES, node.kind());
        is_plain.then_some(())
    });
    imports && is_plain
}

fn kind(node: SyntaxNode, is_first: bool) -> StatementKind {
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

fn initial(reading: &Reading, value: SyntaxNode) -> Initial {
    let callee = SCRIPT.callee(value).map_or("", |callee| reading.of(callee));
    let is_a_name = |argument: SyntaxNode| reading.of(argument) == "__name__" || string_content(argument).is_some();
    let is_collection = ["dictionary", "list", "set"].iter().any(|kind| value.kind().starts_with(kind));
    if is_listed("getLogger", callee) && matches!(arguments(value)[..], [only] if is_a_name(only)) {
        Initial::Logger
    } else if is_collection || is_listed("OrderedDict defaultdict deque dict list set", callee) {
        Initial::Container
    } else {
        Initial::Other
    }
}

/// The names that an assignment to `__all__`, or a call of one of its methods, lists.
fn listed_names(reading: &Reading, expression: SyntaxNode) -> Vec<Export> {
    let mut names = Vec::new();
    let subject = expression.child_by_field_name("left").unwrap_or(expression);
    if reading.of(SCRIPT.root(subject)) == "__all__" {
        descend(expression, (), |node, (), _| {
            let name = string_content(node).map(|content| reading.slice(&content).to_owned());
            names.extend(name.map(|name| Export { own: name.clone(), name, entry: Some(span(node)) }));
            Some(())
        });
    }
    names
}

pub(super) fn import(reading: &Reading, node: SyntaxNode, guard: Option<SyntaxNode>) -> Import {
    let module = node.child_by_field_name("module_name");
    let specifier = match node.kind() {
        "future_import_statement" => "__future__",
        _ => module.map_or("", |module| reading.of(module)),
    };
    let item = |part: SyntaxNode| {
        let name = reading.field(part, "name").unwrap_or(reading.of(part));
        let imported = match part.kind() {
            "wildcard_import" => Imported::Glob,
            _ if specifier.is_empty() => Imported::Module(name.to_owned()),
            _ => Imported::Name(name.to_owned()),
        };
        let local = reading.field(part, "alias").unwrap_or(name).to_owned();
        Item { imported, local, type_only: guard.is_some(), span: span(part) }
    };
    let parts = children(node).into_iter().filter(|&part| Some(part) != module);
    Import {
        specifier: specifier.to_owned(),
        form: ImportForm::Import,
        items: parts.map(item).collect(),
        block: guard.map(span),
    }
}
