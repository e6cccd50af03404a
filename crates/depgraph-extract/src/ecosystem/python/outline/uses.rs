//! Where a use stands: in a function, in an annotation, or in a string that holds a type.

use super::formatted_globals;
use super::statements::{import, is_import, is_main_guard};
use crate::outline::nodes::{Reading, children, is_listed, span};
use crate::outline::uses::{Place, Walk};
use crate::outline::{NameUse, Statement};
use crate::syntax::SyntaxNode;

/// Decorators that do not read annotations.
const PLAIN_DECORATORS: &str = "abstractmethod asynccontextmanager cache cached_property classmethod contextmanager \
    dataclass final lru_cache overload override property setter staticmethod total_ordering wraps";

/// Base classes that do not read the annotations of fields.
const PLAIN_BASES: &str = "ABC ABCMeta Exception Generic Protocol RuntimeError ValueError object";

pub(super) fn enter<'t>(
    walk: &mut Walk<'_, 't>,
    node: SyntaxNode<'t>,
    around: &[SyntaxNode<'t>],
    place: &mut Place,
    statement: &mut Statement,
) -> bool {
    let reading = walk.reading;
    let deferred = |function_body| Place { deferred: true, function_body, ..Place::default() };
    match node.kind() {
        "function_definition" | "lambda" => {
            let body = place.function_body.or_else(|| start_of_code(reading, node));
            walk.place_field(node, "body", deferred(body));
            // A base class reads the annotations of fields, and not those of methods.
            place.reflected &= place.decorated;
        }
        "if_statement" if is_main_guard(reading, node) => walk.place_field(node, "consequence", deferred(None)),
        "decorated_definition" => {
            place.reflected = reading.decorators(node).iter().any(|name| !is_listed(PLAIN_DECORATORS, name));
            statement.has_decorator = true;
        }
        "class_definition" => {
            let bases = node.child_by_field_name("superclasses").map(children).unwrap_or_default();
            let name = |base: SyntaxNode| reading.of(base).split('[').next().unwrap_or_default().rsplit('=').next();
            place.reflected |= !bases.into_iter().filter_map(name).all(|base| is_listed(PLAIN_BASES, base));
            statement.has_class = true;
        }
        "type" if place.annotation.is_none() => place.annotation = Some(span(node)),
        "subscript" => place.holds_types = true,
        "call" => {
            if let Some(names) = formatted_globals(reading, node, around) {
                // An import inside a function binds no global.
                let place = Place { function_body: None, ..place.clone() };
                statement.uses.extend(names.into_iter().map(|(at, name)| walk.name_use(name, at, &place)));
                return false;
            }
            place.holds_types = reading.field(node, "function").is_some_and(|it| is_listed("cast TypeVar", it));
        }
        "string_content" if place.holds_types || place.annotation.is_some() => {
            names_in_string(walk, node, place, statement);
            return false;
        }
        "global_statement" => {
            for name in children(node) {
                statement
                    .uses
                    .push(NameUse { rebound: true, ..walk.name_use(reading.of(name), span(name).start, place) });
            }
            return false;
        }
        "identifier" => statement.sees_subclasses |= matches!(reading.of(node), "__init_subclass__" | "__subclasses__"),
        _ if is_import(node) => {
            statement.inner_imports.push((span(node), import(reading, node, None)));
            return false;
        }
        _ => {}
    }
    place.decorated = node.kind() == "decorated_definition";
    true
}

/// The first statement of a function after its docstring, if that starts a line.
fn start_of_code(reading: &Reading, function: SyntaxNode) -> Option<u32> {
    let body = children(function.child_by_field_name("body").filter(|body| body.kind() == "block")?);
    let is_docstring = |statement: &SyntaxNode| {
        statement.kind() == "expression_statement" && statement.named_child(0).is_some_and(|it| it.kind() == "string")
    };
    let start = span(*body.get(usize::from(body.first().is_some_and(is_docstring)))?).start;
    reading.slice(&(0..start)).trim_end_matches([' ', '\t']).ends_with('\n').then_some(start)
}

/// Each dotted name in a string that may be a type.
fn names_in_string(walk: &Walk, content: SyntaxNode, place: &Place, statement: &mut Statement) {
    let text = walk.reading.of(content);
    for path in text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)) {
        let start = span(content).start + (path.as_ptr().addr() - text.as_ptr().addr()) as u32;
        let mut words = walk.reading.words(&(start..start + path.len() as u32));
        // Outside an annotation, a lower-case word is most likely the key of a dictionary.
        let may_be_type = place.annotation.is_some() || path.contains(char::is_uppercase);
        let Some((at, name)) = words.next().filter(|_| may_be_type) else { continue };
        statement.uses.push(NameUse {
            members: words.map(|(at, member)| (at, member.to_owned())).collect(),
            in_type: !place.reflected,
            annotation: None,
            deferred: true,
            ..walk.name_use(name, at, place)
        });
    }
}
