//! Reads a file's [`Sketch`](crate::facts::sketch::Sketch) from the trees that its other facts came from.
//!
//! Each ecosystem lists which of its node kinds are calls, strings, lists and so on. One walk (`reader`) makes terms
//! of those, and `prune` drops the terms that nothing could ask for.

mod prune;
mod reader;

use std::sync::{Arc, Mutex, PoisonError};

use crate::facts::Span;
use crate::facts::sketch::{PackedSketch, TermId};
use crate::syntax::Part;
use crate::syntax::tree::Names;

/// What a grammar's node means. Each entry has the names of node kinds, with a space between each two.
pub(crate) type TermKinds = &'static [(Kind, &'static str)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Only what is inside it counts.
    Other,
    /// Nothing inside it counts.
    Skipped,
    /// It stands for its first part that has a value.
    Wrapper,
    /// It stands for its last part, as a block does whose last expression is its result.
    Block,
    /// The arguments of a call.
    Arguments,
    /// A target, perhaps a type, and a value.
    Assignment,
    /// The supertypes in a class's header.
    Bases,
    Binary,
    /// The callee, then any arguments.
    Call,
    /// A conditional expression.
    Choice,
    Class,
    Decorator,
    /// A name and its entries, which is bound like an object.
    Enum,
    /// `export default value`.
    Export,
    /// A piece of a string's own text.
    Fragment,
    Function,
    /// A name, then its type arguments.
    Generic,
    /// `a[b]`.
    Index,
    /// A call with the receiver and the method's name as fields of its own.
    Invocation,
    List,
    Member,
    Name,
    /// A key and a value, or a value alone.
    Pair,
    Parameter,
    Parameters,
    /// A name with its namespace, as one word.
    Qualified,
    /// A string, symbol or number with no parts, whose quotes and sigil are dropped.
    Quoted,
    Return,
    /// A name that is both a key and its value.
    Shorthand,
    /// Fragments and interpolations.
    String,
    /// All that follows a callee: type arguments, arguments and a trailing block.
    Suffix,
    /// Names that qualify each other, and perhaps type arguments.
    Type,
    TypeArguments,
    /// `value as target`.
    With,
}

/// The fields that matter, which the grammars name alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Other,
    Bases,
    Body,
    Condition,
    Name,
    Parameters,
    Receiver,
    Type,
}

impl Field {
    fn named(name: &str) -> Self {
        match name {
            "superclasses" => Self::Bases,
            "body" => Self::Body,
            "condition" => Self::Condition,
            "name" | "method" => Self::Name,
            "parameters" | "parameter" => Self::Parameters,
            "receiver" | "object" | "scope" => Self::Receiver,
            "type" => Self::Type,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    kind: Kind,
    field: Field,
    span: Span,
    /// Its term once it has been left, or 0.
    value: TermId,
}

/// A grammar's kinds and fields by their numbers.
struct Grammar {
    names: &'static Names,
    /// `None` for a token with no name.
    kinds: Vec<Option<Kind>>,
    fields: Vec<Field>,
}

impl Grammar {
    fn of(names: &'static Names, listed: TermKinds) -> Arc<Self> {
        static GRAMMARS: Mutex<Vec<Arc<Grammar>>> = Mutex::new(Vec::new());
        let mut grammars = GRAMMARS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = grammars.iter().find(|grammar| std::ptr::eq(grammar.names, names)) {
            return Arc::clone(known);
        }
        let kind = |&(name, is_named): &(&str, bool)| {
            let entry = listed.iter().find(|(_, names)| names.split_whitespace().any(|listed| listed == name));
            is_named.then(|| entry.map_or(Kind::Other, |&(kind, _)| kind))
        };
        let grammar = Arc::new(Self {
            names,
            kinds: names.kinds.iter().map(kind).collect(),
            fields: names.fields.iter().map(|name| Field::named(name)).collect(),
        });
        grammars.push(Arc::clone(&grammar));
        grammar
    }
}

pub(crate) fn read(kinds: TermKinds, text: &str, parts: &[Part]) -> PackedSketch {
    if kinds.is_empty() {
        return PackedSketch::default();
    }
    let mut reader = reader::Reader::new(text, parts.iter().map(|part| part.tree.node_count() / 2).sum());
    for part in parts {
        walk(&Grammar::of(part.tree.names, kinds), part, &mut reader);
    }
    PackedSketch::new(&prune::finish(reader.out))
}

/// Visits the named nodes with no recursion, so that no nesting overflows a stack.
fn walk(grammar: &Grammar, part: &Part, reader: &mut reader::Reader<'_>) {
    // The open nodes, each with the position in `children` of its first child, and in the tree of what follows it.
    let (mut open, mut children): (Vec<(Node, usize, usize)>, Vec<Node>) = (Vec::new(), Vec::new());
    let mut next = 0;
    loop {
        while let Some((node, first, _)) = open.pop_if(|(_, _, after)| *after <= next) {
            let parent = open.last().map_or(Kind::Other, |(parent, ..)| parent.kind);
            let value = reader.leave(node, parent, &children[first..]);
            children.truncate(first);
            children.push(Node { value, ..node });
        }
        let Some(raw) = part.tree.node(next) else { return };
        next = raw.descendants().end;
        let kind = grammar.kinds[raw.kind_id()].filter(|&kind| kind != Kind::Skipped);
        let Some(kind) = kind.filter(|_| !raw.is_comment() && !raw.is_missing()) else { continue };
        let span = Span::new(part.offset() + raw.start_byte(), part.offset() + raw.end_byte());
        let node = Node { kind, field: grammar.fields[raw.field_id()], span, value: 0 };
        open.push((node, children.len(), next));
        if reader.enter(node) {
            next = raw.descendants().start;
        }
    }
}
