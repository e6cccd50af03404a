//! Patches, mocks, and code that looks at definitions while it runs.

use std::ops::Range;

use super::{SCRIPT, arguments, formatted_globals, string_content};
use crate::outline::nodes::{Reading, children, is_listed, span};
use crate::outline::{DottedName, Inspected, Owner, Signs};
use crate::syntax::SyntaxNode;

/// Functions and libraries that evaluate annotations.
pub(super) const ANNOTATION_READERS: [&str; 10] = [
    "get_type_hints",
    "get_annotations",
    "eval_str",
    "cattr",
    "cattrs",
    "dacite",
    "fastapi",
    "msgspec",
    "pydantic",
    "typer",
];
/// Calls that give an object the members that their arguments name.
const OBJECT_BUILDERS: &str = "Namespace SimpleNamespace make_dataclass namedtuple setattr type";
const OWN_CLASS: [&str; 4] = ["self", "cls", "self.__class__", "type(self)"];

pub(super) fn note<'t>(reading: &Reading<'t>, node: SyntaxNode<'t>, around: &[SyntaxNode<'t>], signs: &mut Signs) {
    match node.kind() {
        "call" => note_call(reading, node, around, signs),
        "attribute" => note_attribute(reading, node, around, signs),
        "identifier" => signs.reads_annotations |= ANNOTATION_READERS.contains(&reading.of(node)),
        "string" => note_string(reading, node, around, signs),
        "function_definition" => {
            let first = node.child_by_field_name("parameters").and_then(|list| children(list).first().copied());
            let is_method = first.is_some_and(|first| reading.of(first).starts_with("self"));
            if let Some(name) = node.child_by_field_name("name").filter(|_| is_method) {
                signs.give(reading.of(name), span(name).start, true);
            }
        }
        "keyword_argument" => {
            let (name, value) = (node.child_by_field_name("name"), node.child_by_field_name("value"));
            if let Some((name, _)) = name.zip(value.filter(|&value| is_function(reading, value))) {
                signs.give(reading.of(name), span(name).start, true);
            }
        }
        _ => {}
    }
    for target in SCRIPT.targets(node) {
        let holds_function = node.child_by_field_name("right").is_some_and(|value| is_function(reading, value));
        if let Some((object, name)) = SCRIPT.member(target) {
            signs.give(reading.of(name), span(name).start, holds_function);
            if let Some(owner) = owner(reading, object) {
                signs.patch(target, owner, Some(reading.of(name)), false);
            }
        } else if holds_function && target.kind() == "identifier" {
            signs.give(reading.of(target), span(target).start, true);
        }
    }
}

fn is_function(reading: &Reading, value: SyntaxNode) -> bool {
    value.kind() == "lambda" || SCRIPT.callee(value).is_some_and(|callee| reading.of(callee).ends_with("Mock"))
}

/// `None` for what is surely no module.
fn owner(reading: &Reading, object: SyntaxNode) -> Option<Owner> {
    if let Some(name) = SCRIPT.last_name(object) {
        return (!matches!(reading.of(object), "self" | "cls")).then(|| Owner::Name(span(name).start));
    }
    let source = children(object).first().map_or("", |&source| reading.of(source));
    is_listed("modules import_module __import__", source).then_some(Owner::AnyModule)
}

fn note_call(reading: &Reading, call: SyntaxNode, around: &[SyntaxNode], signs: &mut Signs) {
    let callee = SCRIPT.callee(call).map_or("", |callee| reading.of(callee));
    let (name, arguments) = (callee.rsplit('.').next().unwrap_or_default(), arguments(call));
    match name {
        "import_module" | "__import__" => signs.finds_modules = true,
        "globals" | "exec" if name == callee => {
            signs.assigns_own_names |= formatted_globals(reading, call, around).is_none();
        }
        "vars" | "locals" if name == callee && arguments.is_empty() => {
            signs.assigns_own_names |= around.iter().all(|outer| outer.kind() != "function_definition");
        }
        "getmodule" | "getfile" | "getsourcefile" => {
            signs.compares_modules |= name == "getmodule";
            signs.module_reads.push((span(call).start, Inspected::Anything));
        }
        "dir" | "getattr" | "hasattr" | "print" if name == callee => {
            let looked_at = arguments.first().and_then(|&first| SCRIPT.last_name(first));
            signs.looked_at.extend(looked_at.map(|name| span(name).start));
            if let Some(&asked) = arguments.get(1).filter(|_| name.ends_with("attr")) {
                signs.probe(reading, asked);
            }
        }
        _ if is_patcher(callee) => note_patch(reading, call, callee, &arguments, signs),
        _ => {}
    }
    // `type(it)` only asks.
    if is_listed(OBJECT_BUILDERS, name) && (name != "type" || arguments.len() > 1) {
        for (at, word) in arguments.iter().flat_map(|&argument| reading.words(&span(argument))) {
            signs.give(word, at, false);
        }
    }
}

fn is_patcher(callee: &str) -> bool {
    is_listed("delattr patch setattr spy", callee)
        || callee.ends_with("patch.object")
        || callee.ends_with("patch.multiple")
}

fn note_patch(reading: &Reading, call: SyntaxNode, callee: &str, arguments: &[SyntaxNode], signs: &mut Signs) {
    let Some(&first) = arguments.first() else { return };
    let is_mock = !matches!(callee, "setattr" | "delattr");
    let takes_path = is_listed("delattr patch setattr", callee) && is_mock;
    if callee.ends_with("multiple") {
        let Some(owner) = string_content(first).map(Owner::Dotted).or_else(|| owner(reading, first)) else { return };
        for name in arguments.iter().filter_map(|&argument| reading.field(argument, "name")) {
            signs.patch(call, owner.clone(), Some(name), true);
        }
    } else if let Some(path) = string_content(first).filter(|_| takes_path) {
        if let Some((module, name)) = reading.slice(&path).rsplit_once('.').filter(|_| is_dotted_name(reading, &path)) {
            signs.patch(call, Owner::Dotted(path.start..path.start + module.len() as u32), Some(name), true);
        }
    } else if let Some(name) = end_of_computed_path(reading, first).filter(|_| takes_path) {
        signs.patch(call, Owner::AnyModule, Some(name), true);
    } else if let Some(owner) = owner(reading, first).filter(|_| !is_listed("patch", callee)) {
        let name = arguments.get(1).and_then(|&name| string_content(name));
        signs.patch(call, owner, name.map(|name| reading.slice(&name)), is_mock);
    }
}

/// The `total` of `f"{MODULE}.total"`, `MODULE + ".total"` or `"%s.total" % MODULE`.
fn end_of_computed_path<'t>(reading: &Reading<'t>, path: SyntaxNode) -> Option<&'t str> {
    let is_string = |node: &SyntaxNode| node.kind() == "string";
    let template = Some(path).filter(is_string).or_else(|| children(path).into_iter().rfind(is_string));
    let template = template.or_else(|| Some(SCRIPT.root(path)).filter(is_string))?;
    let (_, name) = reading.of(template).trim_end_matches(['"', '\'']).rsplit_once('.')?;
    name.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name)
}

fn is_dotted_name(reading: &Reading, content: &Range<u32>) -> bool {
    let text = reading.slice(content);
    let is_name = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    text.contains(['.', ':']) && text.split(['.', ':']).all(is_name)
}

fn note_string(reading: &Reading, string: SyntaxNode, around: &[SyntaxNode], signs: &mut Signs) {
    let Some(content) = string_content(string) else { return };
    if reading.slice(&content) == "__module__" {
        signs.module_reads.push((content.start, Inspected::Anything));
    } else if is_dotted_name(reading, &content) && around.iter().all(|outer| outer.kind() != "type") {
        let callee = around.iter().rev().nth(1).and_then(|&call| SCRIPT.callee(call)).map_or("", |it| reading.of(it));
        let is_mock = is_patcher(callee) || callee.ends_with("patch.dict");
        signs.dotted_names.push(DottedName { span: content, is_mock });
    }
}

fn note_attribute(reading: &Reading, attribute: SyntaxNode, around: &[SyntaxNode], signs: &mut Signs) {
    let Some((object, name)) = SCRIPT.member(attribute) else { return };
    let parent = around.last().copied().unwrap_or(attribute);
    match reading.of(name) {
        "modules" if reading.of(object) == "sys" => {
            signs.finds_modules = true;
            signs.assigns_own_names |= reading.field(parent, "subscript") == Some("__name__");
        }
        "__dict__" | "__setattr__" => {
            if let Some(owner @ Owner::Name(_)) = owner(reading, object) {
                signs.patch(attribute, owner, None, false);
            }
        }
        "__module__" if !SCRIPT.targets(parent).contains(&attribute) => {
            let is_constant =
                |operand: &SyntaxNode| matches!(operand.kind(), "string" | "set" | "tuple" | "list" | "none");
            signs.compares_modules |=
                parent.kind() == "comparison_operator" && !children(parent).iter().any(is_constant);
            let named =
                || SCRIPT.last_name(object).map_or(Inspected::Anything, |name| Inspected::Name(span(name).start));
            let inspected = if OWN_CLASS.contains(&reading.of(object)) { Inspected::OwnClass } else { named() };
            signs.module_reads.push((span(name).start, inspected));
        }
        _ => {}
    }
}
