//! The top-level statements of TypeScript and JavaScript, as ES modules or with `require`.

use tree_sitter::Node;

use super::{
    Declares, Import, ImportForm, Imported, Item, Statement, StatementKind, Syntax, children, decorators, has_token,
    span,
};

pub(super) fn statements(syntax: &Syntax) -> Vec<(Node<'_>, Statement)> {
    let nodes = children(syntax.tree.root_node());
    let code = nodes.into_iter().filter(|node| !matches!(node.kind(), "hash_bang_line" | "empty_statement"));
    code.map(|node| (node, statement(syntax, node))).collect()
}

fn statement(syntax: &Syntax, node: Node) -> Statement {
    if let Some(import) = import(syntax, node).or_else(|| require(syntax, node)) {
        return Statement::new(span(node), StatementKind::Import(import));
    }
    let declaration = node.child_by_field_name("declaration").unwrap_or(node);
    let kind = match declaration.kind() {
        "interface_declaration" | "type_alias_declaration" => StatementKind::Type,
        "function_declaration"
        | "generator_function_declaration"
        | "function_signature"
        | "class_declaration"
        | "abstract_class_declaration"
        | "enum_declaration"
        | "lexical_declaration"
        | "variable_declaration" => StatementKind::Definition,
        "expression_statement" if node.named_child(0).is_some_and(|only| only.kind() == "string") => {
            StatementKind::Directive
        }
        _ => StatementKind::Other,
    };
    let exports = exports(syntax, node, declaration).unwrap_or_default();
    let exports = exports.into_iter().map(|(outer, own)| (outer.to_owned(), own.to_owned())).collect();
    // `export default function () {}` has a value in place of a declaration.
    let declared =
        node.child_by_field_name("value").filter(|_| node.kind() == "export_statement").unwrap_or(declaration);
    let declares = match declared.kind() {
        "function_declaration"
        | "generator_function_declaration"
        | "function_signature"
        | "function_expression"
        | "generator_function" => Declares::Function,
        "class_declaration" | "abstract_class_declaration" | "class" => Declares::Class,
        "lexical_declaration" | "variable_declaration" => Declares::Variables,
        _ => Declares::Nothing,
    };
    // Decorators may stand before `export` or after it.
    let mut all_decorators = decorators(syntax, node);
    if declared != node {
        all_decorators.extend(decorators(syntax, declared));
    }
    Statement { declares, decorators: all_decorators, exports, ..Statement::new(span(node), kind) }
}

fn unquoted<'s>(syntax: &'s Syntax, string: Node) -> &'s str {
    syntax.of(string).trim_matches(['"', '\''])
}

fn import(syntax: &Syntax, node: Node) -> Option<Import> {
    let form = match node.kind() {
        "import_statement" if !has_token(node, "import_attribute") => ImportForm::Import,
        "export_statement" => ImportForm::ReExport,
        _ => return None,
    };
    let specifier = unquoted(syntax, node.child_by_field_name("source")?).to_owned();
    let all_types = has_token(node, "type") || has_token(node, "typeof");
    let mut items = Vec::new();
    let mut add = |imported, local: &str, part: Node| {
        let type_only = all_types || has_token(part, "type");
        items.push(Item { imported, local: local.to_owned(), type_only, span: span(part) });
    };
    if has_token(node, "*") {
        add(Imported::Glob, "*", node);
    }
    let clause = children(node).into_iter().find(|child| child.kind() == "import_clause").unwrap_or(node);
    for part in children(clause) {
        match part.kind() {
            "identifier" => add(Imported::Name("default".to_owned()), syntax.of(part), part),
            "namespace_import" | "namespace_export" => {
                add(Imported::Module(specifier.clone()), syntax.of(part.named_child(0)?), part);
            }
            "named_imports" | "export_clause" => {
                for one in children(part) {
                    let name = syntax.field(one, "name")?;
                    add(Imported::Name(name.to_owned()), syntax.field(one, "alias").unwrap_or(name), one);
                }
            }
            _ => {}
        }
    }
    Some(Import { specifier, form, items, block: None })
}

/// `const a = require("a")` or `const { a, b: c } = require("a")`.
fn require(syntax: &Syntax, node: Node) -> Option<Import> {
    let [declarator] = children(node)[..] else { return None };
    let call = declarator.child_by_field_name("value").filter(|_| declarator.kind() == "variable_declarator")?;
    let [source] = children(call.child_by_field_name("arguments")?)[..] else { return None };
    if syntax.field(call, "function")? != "require" || source.kind() != "string" {
        return None;
    }
    let specifier = unquoted(syntax, source).to_owned();
    let item = |imported, local: &str, part| Item { imported, local: local.into(), type_only: false, span: span(part) };
    let pattern = declarator.child_by_field_name("name")?;
    let items = match pattern.kind() {
        "identifier" => vec![item(Imported::Module(specifier.clone()), syntax.of(pattern), pattern)],
        "object_pattern" => {
            let member = |part| pair(syntax, part).map(|(name, local)| item(Imported::Name(name.into()), local, part));
            children(pattern).into_iter().map(member).collect::<Option<_>>()?
        }
        _ => return None,
    };
    Some(Import { specifier, form: ImportForm::Require, items, block: None })
}

/// The key and the name of `a` or `a: b`, in an object or a pattern.
fn pair<'s>(syntax: &'s Syntax, node: Node) -> Option<(&'s str, &'s str)> {
    if node.kind().starts_with("shorthand_property_identifier") {
        return Some((syntax.of(node), syntax.of(node)));
    }
    let value = node.child_by_field_name("value").filter(|value| value.kind() == "identifier")?;
    Some((syntax.field(node, "key")?, syntax.of(value)))
}

/// The exports of `node` that have a name in the file.
fn exports<'s>(syntax: &'s Syntax, node: Node, declaration: Node) -> Option<Vec<(&'s str, &'s str)>> {
    if node.kind() == "expression_statement" {
        let assignment = node.named_child(0)?;
        let (left, right) = (syntax.field(assignment, "left")?, assignment.child_by_field_name("right")?);
        return match left.strip_prefix("module.").unwrap_or(left).strip_prefix("exports")? {
            "" => Some(children(right).into_iter().filter_map(|part| pair(syntax, part)).collect()),
            member => {
                Some(vec![(member.strip_prefix('.')?, (right.kind() == "identifier").then(|| syntax.of(right))?)])
            }
        };
    }
    if node.kind() != "export_statement" {
        return None;
    }
    if has_token(node, "default") {
        let value = node.child_by_field_name("value").filter(|value| value.kind() == "identifier");
        return Some(vec![("default", syntax.of(value.or(declaration.child_by_field_name("name"))?))]);
    }
    let clause = children(node).into_iter().find(|child| child.kind() == "export_clause");
    let named = match clause {
        None if declaration.child_by_field_name("name").is_some() => vec![declaration],
        _ => children(clause.unwrap_or(declaration)),
    };
    let export = |one: Node| syntax.field(one, "name").map(|name| (syntax.field(one, "alias").unwrap_or(name), name));
    Some(named.into_iter().filter_map(export).collect())
}
