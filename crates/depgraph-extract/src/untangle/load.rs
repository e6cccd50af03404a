//! What a statement binds and uses, and what it does when its file is loaded.
//!
//! The file's facts say which names are bound at the top level and which uses no local hides. One walk of each
//! statement adds where each use stands: in a function, in a type, or on the left of an assignment.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::{Effect, NameUse, Statement, StatementKind, Syntax, decorator_name, decorators, descend, has_token, span};
use crate::facts::{DefKind, Depth, ExprKind, FileFacts, Role, ScopeId, Spaces};

/// Calls and decorators that only build a value, by their last word.
const PURE: &str = "Array BigInt Decimal Enum Error Fraction Map NamedTuple NewType Number ParamSpec Path RegExp Set \
    String Symbol TypeVar TypeVarTuple TypedDict Uint8Array WeakMap WeakSet OrderedDict abstractmethod \
    asynccontextmanager auto bytes cache cached_property cast classmethod compile contextmanager dataclass defaultdict \
    deleter deque dict field final float for format freeze frozenset getLogger int join len list lru_cache namedtuple \
    object overload override partial property range runtime_checkable set setter sorted split staticmethod str \
    timedelta total_ordering tuple type unique wraps";

/// Decorators that do not read annotations.
const PLAIN_DECORATORS: &str = "abstractmethod asynccontextmanager cache cached_property classmethod contextmanager \
    dataclass final lru_cache overload override property setter staticmethod total_ordering wraps";

/// Base classes that do not read the annotations of fields.
const PLAIN_BASES: &str = "ABC ABCMeta Exception Generic Protocol RuntimeError ValueError object";

const MUTATORS: &str = "add append clear delete discard extend insert pop push remove set setdefault shift sort splice \
    unshift update";

fn is_listed(list: &str, callee: &str) -> bool {
    let last = callee.rsplit('.').next().unwrap_or_default();
    list.split(' ').any(|word| word == last)
}

/// What surrounds a node.
#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
struct Place {
    deferred: bool,
    annotation: Option<Range<u32>>,
    /// A string here may hold a type.
    holds_types: bool,
    /// A decorator or base class may read the annotations here.
    reflected: bool,
    /// Directly under decorators.
    decorated: bool,
}

struct Walk<'s> {
    syntax: &'s Syntax,
    /// The offset of each name that may mean something at the top level, and whether it is used as a type.
    free: FxHashMap<u32, bool>,
    /// What the file defines itself, as against imports.
    own: FxHashSet<&'s str>,
    /// The children whose place differs from their parent's.
    places: FxHashMap<usize, Place>,
    rebound: FxHashSet<u32>,
    mutated: FxHashSet<u32>,
}

pub(super) fn describe(syntax: &Syntax, statements: Vec<(Node, Statement)>) -> Vec<Statement> {
    let Ok(facts) = syntax.dialect.parse(&syntax.text, Depth::Symbols).map(|parsed| parsed.facts) else {
        return Vec::new();
    };
    let mut bound: Vec<_> = facts.definitions.iter().skip(1).filter(|one| one.scope == ScopeId::FILE).collect();
    bound.sort_by_key(|one| one.at);
    let mut walk = Walk {
        syntax,
        free: free_names(&facts),
        own: bound.iter().filter(|one| one.kind != DefKind::Alias).map(|one| facts.name(one.key)).collect(),
        places: FxHashMap::default(),
        rebound: FxHashSet::default(),
        mutated: FxHashSet::default(),
    };
    let mut counts: FxHashMap<_, u32> = FxHashMap::default();
    for one in &bound {
        *counts.entry(one.key).or_default() += 1;
    }
    let described = statements.into_iter().map(|(node, mut statement)| {
        let first = bound.partition_point(|one| one.at < statement.span.start);
        let inside = bound[first..].iter().take_while(|one| one.at < statement.span.end);
        statement.is_main_guard = is_main_guard(syntax, node);
        // A demonstration at the end of a file often imports again what the file already has.
        let is_main = statement.is_main_guard;
        let inside = inside.filter(|one| !(is_main && one.kind == DefKind::Alias && counts[&one.key] > 1));
        statement.defines = inside.map(|one| facts.name(one.key).to_owned()).collect();
        match &statement.kind {
            StatementKind::Import(import) if import.items.is_empty() => statement.effect = Effect::Acts,
            StatementKind::Import(_) => {}
            _ => descend(node, Place::default(), |node, place| walk.visit(node, place, &mut statement)),
        }
        // Only what stands under `if TYPE_CHECKING:` is a statement inside a block.
        if node.start_position().column > 0 && node.parent().is_some_and(|parent| parent.kind() == "block") {
            statement.effect = Effect::None;
            for used in &mut statement.uses {
                (used.in_type, used.deferred, used.annotation) = (true, true, None);
            }
        }
        statement
    });
    described.collect()
}

fn is_main_guard(syntax: &Syntax, node: Node) -> bool {
    node.kind() == "if_statement" && syntax.field(node, "condition").is_some_and(|it| it.starts_with("__name__ =="))
}

fn free_names(facts: &FileFacts) -> FxHashMap<u32, bool> {
    let is_inner = |scope: ScopeId| scope != ScopeId::FILE && !facts.scope(scope).kind.is_type();
    let inner = facts.definitions.iter().filter(|one| is_inner(one.scope) && one.scope != facts.exports);
    let inner: FxHashSet<_> = inner.map(|one| (one.scope, one.key)).collect();
    let free = facts.exprs.iter().filter_map(|expr| {
        let ExprKind::Name(name, scope, spaces) = expr.kind else { return None };
        let mut scopes = std::iter::successors(Some(scope), |&scope| facts.scope(scope).parent);
        let in_type = expr.role == Role::Type || !spaces.contains(Spaces::VALUE);
        (!scopes.any(|scope| inner.contains(&(scope, name)))).then_some((expr.at, in_type))
    });
    free.collect()
}

impl Walk<'_> {
    fn visit(&mut self, node: Node, outer: &Place, statement: &mut Statement) -> Option<Place> {
        let syntax = self.syntax;
        let mut place = self.places.remove(&node.id()).unwrap_or_else(|| outer.clone());
        let effect = self.effect(node);
        if !place.deferred {
            statement.effect = statement.effect.max(effect);
        }
        let mut defer = |field: &str| {
            let inner = Place { deferred: true, ..Place::default() };
            self.places.extend(node.child_by_field_name(field).map(|body| (body.id(), inner)));
        };
        match node.kind() {
            "function_definition" | "lambda" => {
                defer("body");
                // A base class reads the annotations of fields, and not those of methods.
                place.reflected &= place.decorated;
            }
            "if_statement" if is_main_guard(syntax, node) => defer("consequence"),
            "public_field_definition" | "field_definition" if !has_token(node, "static") => defer("value"),
            "method_definition" => ["parameters", "body"].into_iter().for_each(defer),
            "function_declaration"
            | "function_expression"
            | "arrow_function"
            | "generator_function_declaration"
            | "generator_function" => place.deferred = true,
            "decorated_definition" => place.reflected = self.reads_annotations(node),
            "class_definition" => {
                let bases = node.child_by_field_name("superclasses").map(super::children).unwrap_or_default();
                let name = |base: Node| syntax.of(base).split('[').next().unwrap_or_default().rsplit('=').next();
                place.reflected |= !bases.into_iter().filter_map(name).all(|base| is_listed(PLAIN_BASES, base));
            }
            "type" if syntax.reading.evaluates_annotations && place.annotation.is_none() => {
                place.annotation = Some(span(node));
            }
            "subscript" => place.holds_types = true,
            "call" => place.holds_types = syntax.field(node, "function").is_some_and(|f| is_listed("cast TypeVar", f)),
            "string_content" if place.holds_types || place.annotation.is_some() => {
                self.names_in_string(node, &place, statement);
                return None;
            }
            "global_statement" => {
                for name in super::children(node) {
                    statement.uses.push(NameUse { rebound: true, ..self.name_use(syntax.of(name), name, &place) });
                }
            }
            // The classic JSX transform calls it.
            "jsx_opening_element" | "jsx_self_closing_element" => {
                statement.uses.push(self.name_use("React", node, &place));
            }
            "meta_property" => statement.uses.push(self.name_use(syntax.of(node), node, &place)),
            _ if node.child_count() == 0 => {
                if let Some(&in_type) = self.free.get(&span(node).start) {
                    let name_use = self.name_use(syntax.of(node), node, &place);
                    statement.uses.push(NameUse { in_type: in_type && !place.reflected, ..name_use });
                }
            }
            _ => {}
        }
        place.decorated = node.kind() == "decorated_definition";
        Some(place)
    }

    fn name_use(&self, name: &str, node: Node, place: &Place) -> NameUse {
        let at = span(node).start;
        NameUse {
            name: name.to_owned(),
            at,
            in_type: false,
            annotation: place.annotation.clone(),
            deferred: place.deferred,
            rebound: self.rebound.contains(&at),
            mutated: self.mutated.contains(&at),
        }
    }

    /// The first word of each dotted name in a Python string that may be a type.
    fn names_in_string(&self, content: Node, place: &Place, statement: &mut Statement) {
        let text = self.syntax.of(content);
        for path in text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).filter(|path| !path.is_empty()) {
            // Outside an annotation, a lower-case word is most likely the key of a dictionary.
            if place.annotation.is_some() || path.contains(char::is_uppercase) {
                let at = span(content).start + (path.as_ptr().addr() - text.as_ptr().addr()) as u32;
                let name_use = self.name_use(path.split('.').next().unwrap_or(path), content, place);
                statement.uses.push(NameUse {
                    at,
                    in_type: !place.reflected,
                    annotation: None,
                    deferred: true,
                    ..name_use
                });
            }
        }
    }

    fn reads_annotations(&self, decorated: Node) -> bool {
        decorators(self.syntax, decorated).iter().any(|name| !is_listed(PLAIN_DECORATORS, name))
    }

    /// What `node` itself does if it runs. Notes the names that it changes.
    fn effect(&mut self, node: Node) -> Effect {
        let syntax = self.syntax;
        let is_call = |node: &Node| matches!(node.kind(), "call" | "call_expression" | "await" | "await_expression");
        match node.kind() {
            "expression_statement" if node.named_child(0).as_ref().is_some_and(is_call) => {
                if self.is_about_its_own(node) { Effect::Computes } else { Effect::Acts }
            }
            "with_statement" | "raise_statement" | "throw_statement" | "await_expression" => Effect::Acts,
            "decorator" if !is_listed(PURE, decorator_name(syntax, node)) => Effect::Computes,
            "call" | "call_expression" | "new_expression" => {
                let Some(callee) = node.named_child(0) else { return Effect::Computes };
                let last = callee.child_by_field_name("attribute").or(callee.child_by_field_name("property"));
                let name = syntax.of(last.unwrap_or(callee));
                if last.is_some() && is_listed(MUTATORS, name) {
                    self.mutated
                        .extend(callee.named_child(0).filter(|of| of.child_count() == 0).map(|of| span(of).start));
                    return Effect::Computes;
                }
                let is_marked =
                    syntax.text[..node.start_byte()].trim_end().trim_end_matches(['*', '/', ' ']).ends_with("__PURE__");
                if is_marked || (name.len() < 32 && is_listed(PURE, name)) { Effect::None } else { Effect::Computes }
            }
            "assignment"
            | "augmented_assignment"
            | "assignment_expression"
            | "augmented_assignment_expression"
            | "update_expression"
            | "delete_statement" => node.named_child(0).map_or(Effect::None, |to| self.assign(to)),
            _ => Effect::None,
        }
    }

    /// Whether a call is a method's on one of the file's own objects, or `Object.freeze(own)` and the like.
    fn is_about_its_own(&self, call: Node) -> bool {
        let text = self.syntax.of(call);
        let argument = text.strip_prefix("Object.").and_then(|rest| rest.split_once('(')).map(|(_, rest)| rest);
        let subject = argument.unwrap_or(text).trim_start();
        let (root, rest) = subject.split_at(subject.find(['.', ',', '(', ')', '[', '\n']).unwrap_or(0));
        (self.own.contains(root) || root == "exports") && !rest.starts_with('(')
    }

    fn assign(&mut self, target: Node) -> Effect {
        let at = span(target).start;
        if !matches!(target.kind(), "attribute" | "subscript" | "member_expression" | "subscript_expression") {
            descend(target, (), |part, ()| {
                self.rebound.insert(span(part).start);
                Some(())
            });
            return Effect::None;
        }
        self.mutated.insert(at);
        let root = self.syntax.of(target).split(['.', '[']).next().unwrap_or_default();
        if self.own.contains(root) || matches!(root, "module" | "exports") { Effect::None } else { Effect::Acts }
    }
}
