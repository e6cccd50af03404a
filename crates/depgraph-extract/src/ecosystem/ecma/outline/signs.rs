//! Patches, mocks, and the members that objects are given or asked for.

use super::super::skim::MOCKERS;
use super::{FUNCTIONS, SCRIPT, arguments, string_content};
use crate::outline::nodes::{Reading, children, descend, has_token, is_listed, span};
use crate::outline::{ModuleMock, Owner, Signs};
use crate::syntax::SyntaxNode;

pub(super) fn note<'t>(reading: &Reading<'t>, node: SyntaxNode<'t>, _around: &[SyntaxNode<'t>], signs: &mut Signs) {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "call_expression" => note_call(reading, node, signs),
        "member_expression" => signs.finds_modules |= reading.of(node) == "require.cache",
        "subscript_expression" if field("index").and_then(string_content).is_some() => {
            signs.looked_at.extend(field("object").and_then(|it| SCRIPT.last_name(it)).map(|name| span(name).start));
        }
        "shorthand_property_identifier" => signs.give(reading.of(node), span(node).start, false),
        "pair" | "method_definition" | "public_field_definition" | "field_definition" => {
            let is_function = field("value").map_or(field("body").is_some(), |value| is_function(reading, value));
            if let Some(key) = field("key").or(field("name")).or(field("property")) {
                signs.give(key_of(reading, key), span(key).start, is_function);
            }
        }
        "unary_expression" if has_token(node, "typeof") => signs.probe(reading, node),
        "binary_expression" => match (reading.field(node, "operator"), reading.field(node, "right"), field("left")) {
            (Some("in"), _, Some(left)) | (_, Some("undefined"), Some(left)) => signs.probe(reading, left),
            _ => {}
        },
        _ => {}
    }
    for target in SCRIPT.targets(node) {
        let object = children(target).first().copied();
        let name = SCRIPT.member(target).map(|(_, name)| span(name));
        let name = name.or_else(|| string_content(target.child_by_field_name("index")?));
        if let Some(name) = &name {
            signs.give(reading.slice(name), name.start, field("right").is_some_and(|it| is_function(reading, it)));
        }
        if let Some(owner) = object.and_then(|object| owner(reading, object)) {
            signs.patch(target, owner, name.map(|name| reading.slice(&name)), false);
        }
    }
}

fn key_of<'t>(reading: &Reading<'t>, key: SyntaxNode) -> &'t str {
    string_content(key).map_or(reading.of(key), |content| reading.slice(&content))
}

fn is_function(reading: &Reading, value: SyntaxNode) -> bool {
    let mut words = reading.words(&span(value)).take(2);
    FUNCTIONS.contains(&value.kind())
        || (SCRIPT.callee(value).is_some() && words.any(|(_, word)| matches!(word, "fn" | "stub" | "spy")))
}

/// `None` for what is surely no module.
fn owner(reading: &Reading, object: SyntaxNode) -> Option<Owner> {
    let object = SCRIPT.unwrapped(object);
    if SCRIPT.callee(object).is_some_and(|callee| reading.of(callee) == "require") {
        let is_named = arguments(object).first().copied().and_then(string_content).is_some();
        return Some(if is_named { Owner::Name(span(object).start) } else { Owner::AnyModule });
    }
    let name = SCRIPT.last_name(object).filter(|_| !SCRIPT.own_objects.contains(&reading.of(SCRIPT.root(object))))?;
    Some(Owner::Name(span(name).start))
}

fn note_call(reading: &Reading, call: SyntaxNode, signs: &mut Signs) {
    let Some(callee) = SCRIPT.callee(call) else { return };
    let (written, arguments) = (reading.of(callee), arguments(call));
    let (object, name) = written.rsplit_once('.').unwrap_or(("", written));
    let named_member = arguments.get(1).copied().and_then(string_content);
    if has_token(call, "optional_chain") || has_token(call, "?.") {
        signs.probed.push(name.to_owned());
    }
    let Some(&first) = arguments.first() else { return };
    match name {
        "eval" if object.is_empty() => signs.assigns_own_names = true,
        "require" if object.is_empty() => signs.finds_modules |= string_content(first).is_none(),
        "mock" | "doMock" | "unstable_mockModule" if MOCKERS.contains(&object) => {
            signs.module_mocks.extend(module_mock(reading, call, &arguments));
        }
        "spyOn" | "stub" | "spy" | "replaceProperty" | "defineProperty" | "assign" => {
            if let Some(member) = named_member.as_ref().filter(|_| name == "defineProperty") {
                signs.give(reading.slice(member), member.start, false);
            }
            if let Some(owner) = owner(reading, first) {
                signs.patch(call, owner, named_member.map(|it| reading.slice(&it)), object != "Object");
            }
        }
        _ if is_listed("entries include keys log values", name) => {
            signs.looked_at.extend(SCRIPT.last_name(first).map(|name| span(name).start));
        }
        _ => {}
    }
}

fn module_mock(reading: &Reading, call: SyntaxNode, arguments: &[SyntaxNode]) -> Option<ModuleMock> {
    let first = *arguments.first()?;
    // Vitest also takes `import("a")`.
    let specifier = string_content(first).or_else(|| string_content(*super::arguments(first).first()?))?;
    let factory = arguments.get(1).copied().filter(|factory| FUNCTIONS.contains(&factory.kind()));
    let mut mock =
        ModuleMock { span: span(call), specifier, names: None, is_partial: false, is_automatic: arguments.len() == 1 };
    let Some((factory, object)) = factory.and_then(|factory| Some((factory, returned_object(factory)?))) else {
        return Some(mock);
    };
    let mut names = Vec::new();
    for entry in children(object) {
        let key = entry.child_by_field_name("key").or(entry.child_by_field_name("name")).unwrap_or(entry);
        match key.kind() {
            "spread_element" if is_real_module(reading, factory, entry) => mock.is_partial = true,
            "spread_element" | "computed_property_name" => return Some(ModuleMock { is_partial: false, ..mock }),
            _ if key_of(reading, key) == "__esModule" => {}
            _ => names.push(key_of(reading, key).to_owned()),
        }
    }
    Some(ModuleMock { names: Some(names), ..mock })
}

/// The object literal that is all that a function can give.
fn returned_object(function: SyntaxNode<'_>) -> Option<SyntaxNode<'_>> {
    let body = function.child_by_field_name("body")?;
    let mut results = Vec::new();
    if body.kind() == "statement_block" {
        descend(body, (), |node, (), _| {
            results.extend(children(node).into_iter().filter(|_| node.kind() == "return_statement"));
            (!FUNCTIONS.contains(&node.kind()) && node.kind() != "method_definition").then_some(())
        });
    } else {
        results.push(body);
    }
    let [result] = results[..] else { return None };
    Some(SCRIPT.unwrapped(result)).filter(|result| result.kind() == "object")
}

/// Whether what `spread` spreads is the module itself, or a variable of the `factory` that holds it.
fn is_real_module(reading: &Reading, factory: SyntaxNode, spread: SyntaxNode) -> bool {
    let parameters = factory.child_by_field_name("parameters").or(factory.child_by_field_name("parameter"));
    let loader = parameters.and_then(|list| reading.words(&span(list)).next()).map(|(_, name)| name);
    let loads_it = |value: SyntaxNode| {
        let mut words = reading.words(&span(value)).map(|(_, word)| word).filter(|word| *word != "await").take(2);
        words.any(|word| Some(word) == loader || matches!(word, "importActual" | "requireActual"))
    };
    let Some(&value) = children(spread).first() else { return false };
    let (name, mut is_real) = (reading.of(SCRIPT.unwrapped(value)), loads_it(value));
    descend(factory, (), |node, (), _| {
        let is_its_declaration = node.kind() == "variable_declarator" && reading.field(node, "name") == Some(name);
        is_real |= is_its_declaration && node.child_by_field_name("value").is_some_and(loads_it);
        Some(())
    });
    is_real
}
