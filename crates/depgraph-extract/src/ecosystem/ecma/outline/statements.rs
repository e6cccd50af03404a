//! The top-level statements, as ES modules or with `require`.

use std::ops::Range;

use super::{SCRIPT, arguments, string_content};
use crate::outline::nodes::{Reading, children, descend, has_token, span, token};
use crate::outline::uses::describe;
use crate::outline::{Declares, Export, Import, ImportForm, Imported, Initial, Item, Statement, StatementKind};
use crate::syntax::SyntaxNode;

pub(super) fn read(reading: &Reading) -> Vec<Statement> {
    let nodes = children(reading.root).into_iter();
    let code = nodes.filter(|node| !matches!(node.kind(), "hash_bang_line" | "empty_statement"));
    describe(reading, &SCRIPT, code.map(|node| (node, statement(reading, node))).collect())
}

fn statement(reading: &Reading, node: SyntaxNode) -> Statement {
    if let Some(import) = import(reading, node).or_else(|| require(reading, node)) {
        return Statement::new(span(node), StatementKind::Import(import));
    }
    let declaration = node.child_by_field_name("declaration").unwrap_or(node);
    let expression = children(node).first().copied().filter(|_| node.kind() == "expression_statement");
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
        _ if expression.is_some_and(|only| only.kind() == "string") => StatementKind::Directive,
        _ => StatementKind::Other,
    };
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
    let mut decorators = reading.decorators(node);
    if declared != node {
        decorators.extend(reading.decorators(declared));
    }
    let mut values = children(declared).into_iter().filter_map(|declarator| declarator.child_by_field_name("value"));
    let is_container = |value: SyntaxNode| {
        let is_read_only = value.kind() == "as_expression" && reading.of(value).ends_with("as const");
        !is_read_only && matches!(SCRIPT.unwrapped(value).kind(), "object" | "array" | "new_expression")
    };
    Statement {
        declares,
        decorators,
        exports: exports(reading, node, declaration).unwrap_or_default(),
        export_keywords: export_keywords(node, declaration),
        replaces_exports: expression.and_then(|it| reading.field(it, "left")) == Some("module.exports"),
        initial: if values.any(is_container) { Initial::Container } else { Initial::Other },
        mixes_into: expression.and_then(mixes_into),
        ..Statement::new(span(node), kind)
    }
}

fn export_keywords(node: SyntaxNode, declaration: SyntaxNode) -> Range<u32> {
    if let Some(keyword) = token(node, "export") {
        return span(keyword).start..span(declaration).start.max(span(keyword).end);
    }
    let first = node.children().find(|child| child.kind() != "decorator" && !child.is_extra());
    let start = span(first.unwrap_or(node)).start;
    start..start
}

fn mixes_into(call: SyntaxNode) -> Option<u32> {
    let [object, _, ..] = arguments(call)[..] else { return None };
    (SCRIPT.callee(call)?.kind() == "identifier" && object.kind() == "identifier").then(|| span(object).start)
}

fn import(reading: &Reading, node: SyntaxNode) -> Option<Import> {
    let form = match node.kind() {
        "import_statement" if !has_token(node, "import_attribute") => ImportForm::Import,
        "export_statement" => ImportForm::ReExport,
        _ => return None,
    };
    let specifier = reading.slice(&string_content(node.child_by_field_name("source")?)?).to_owned();
    let all_types = has_token(node, "type") || has_token(node, "typeof");
    let mut items = Vec::new();
    let mut add = |imported, local: &str, part: SyntaxNode| {
        let type_only = all_types || has_token(part, "type");
        items.push(Item { imported, local: local.to_owned(), type_only, span: span(part) });
    };
    if has_token(node, "*") {
        add(Imported::Glob, "*", node);
    }
    for part in children(token(node, "import_clause").unwrap_or(node)) {
        match part.kind() {
            "identifier" => add(Imported::Name("default".to_owned()), reading.of(part), part),
            "namespace_import" | "namespace_export" => {
                add(Imported::Module(specifier.clone()), reading.of(part.named_child(0)?), part);
            }
            "named_imports" | "export_clause" => {
                for one in children(part) {
                    let name = reading.field(one, "name")?;
                    add(Imported::Name(name.to_owned()), reading.field(one, "alias").unwrap_or(name), one);
                }
            }
            _ => {}
        }
    }
    Some(Import { specifier, form, items, block: None })
}

/// `const a = require("a")` or `const { a, b: c } = require("a")`.
pub(super) fn require(reading: &Reading, node: SyntaxNode) -> Option<Import> {
    let [declarator] = children(node)[..] else { return None };
    let call = declarator.child_by_field_name("value").filter(|_| declarator.kind() == "variable_declarator")?;
    let [source] = arguments(call)[..] else { return None };
    if reading.field(call, "function")? != "require" || source.kind() != "string" {
        return None;
    }
    let specifier = reading.slice(&string_content(source)?).to_owned();
    let item = |imported, local: &str, part| Item { imported, local: local.into(), type_only: false, span: span(part) };
    let pattern = declarator.child_by_field_name("name")?;
    let items = match pattern.kind() {
        "identifier" => vec![item(Imported::Module(specifier.clone()), reading.of(pattern), pattern)],
        "object_pattern" => {
            let member = |part| pair(reading, part).map(|(name, local)| item(Imported::Name(name.into()), local, part));
            children(pattern).into_iter().map(member).collect::<Option<_>>()?
        }
        _ => return None,
    };
    Some(Import { specifier, form: ImportForm::Require, items, block: None })
}

/// The key and the name of `a` or `a: b`, in an object or a pattern.
fn pair<'t>(reading: &Reading<'t>, node: SyntaxNode) -> Option<(&'t str, &'t str)> {
    if node.kind().starts_with("shorthand_property_identifier") {
        return Some((reading.of(node), reading.of(node)));
    }
    let value = node.child_by_field_name("value").filter(|value| value.kind() == "identifier")?;
    Some((reading.field(node, "key")?, reading.of(value)))
}

/// The exports of `node` that have a name in the file. The entry of one that is alone in it is the whole statement.
fn exports(reading: &Reading, node: SyntaxNode, declaration: SyntaxNode) -> Option<Vec<Export>> {
    let export = |name: &str, own: &str, entry: Option<SyntaxNode>| Export {
        name: name.to_owned(),
        own: own.to_owned(),
        entry: entry.map(span),
    };
    let name_in = |value: SyntaxNode| (value.kind() == "identifier").then(|| reading.of(value));
    if node.kind() == "expression_statement" {
        let assignment = node.named_child(0)?;
        let (left, right) = (reading.field(assignment, "left")?, assignment.child_by_field_name("right")?);
        let entry = |part| pair(reading, part).map(|(name, own)| export(name, own, Some(part)));
        return match left.strip_prefix("module.").unwrap_or(left).strip_prefix("exports")? {
            "" => Some(children(right).into_iter().filter_map(entry).collect()),
            member => Some(vec![export(member.strip_prefix('.')?, name_in(right)?, Some(node))]),
        };
    }
    if node.kind() != "export_statement" {
        return None;
    }
    if has_token(node, "default") {
        return Some(vec![match node.child_by_field_name("value") {
            Some(value) => export("default", name_in(value)?, Some(node)),
            None => export("default", reading.field(declaration, "name")?, None),
        }]);
    }
    if let Some(clause) = token(node, "export_clause") {
        let entry = |one: SyntaxNode| {
            let own = reading.field(one, "name")?;
            Some(export(reading.field(one, "alias").unwrap_or(own), own, Some(one)))
        };
        return Some(children(clause).into_iter().filter_map(entry).collect());
    }
    let declarators = children(declaration).into_iter().filter(|child| child.kind() == "variable_declarator");
    let patterns = declarators.chain([declaration]).filter_map(|one| one.child_by_field_name("name"));
    let mut names = Vec::new();
    for pattern in patterns {
        descend(pattern, (), |part, (), _| {
            let is_bound = part.is_leaf() && part.kind() != "property_identifier";
            names.extend(is_bound.then(|| export(reading.of(part), reading.of(part), None)));
            Some(())
        });
    }
    Some(names)
}
