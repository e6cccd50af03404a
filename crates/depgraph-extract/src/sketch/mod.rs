//! Reads a file's [`Sketch`](crate::facts::sketch::Sketch) from the trees that its other facts came from.
//!
//! Each ecosystem lists which of its node kinds are calls, strings, lists and so on. One walk (`reader`) makes terms
//! of those, and `prune` drops the terms that nothing could ask for.

mod prune;
mod reader;

use std::sync::{Arc, Mutex, PoisonError};

use tree_sitter::Language;

use crate::facts::Span;
use crate::facts::sketch::{PackedSketch, TermId};
use crate::syntax::Part;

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
    language: Language,
    /// `None` for a token with no name.
    kinds: Vec<Option<Kind>>,
    fields: Vec<Field>,
}

impl Grammar {
    fn of(language: &Language, listed: TermKinds) -> Arc<Self> {
        static GRAMMARS: Mutex<Vec<Arc<Grammar>>> = Mutex::new(Vec::new());
        let mut grammars = GRAMMARS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = grammars.iter().find(|grammar| grammar.language == *language) {
            return Arc::clone(known);
        }
        let kind = |id: u16| {
            let name = language.node_kind_for_id(id).filter(|_| language.node_kind_is_named(id))?;
            let entry = listed.iter().find(|(_, names)| names.split_whitespace().any(|listed| listed == name));
            Some(entry.map_or(Kind::Other, |&(kind, _)| kind))
        };
        let field = |id: u16| language.field_name_for_id(id).map_or(Field::Other, Field::named);
        let grammar = Arc::new(Self {
            kinds: (0..language.node_kind_count() as u16).map(kind).collect(),
            fields: (0..=language.field_count() as u16).map(field).collect(),
            language: language.clone(),
        });
        grammars.push(Arc::clone(&grammar));
        grammar
    }
}

pub(crate) fn read(kinds: TermKinds, text: &str, parts: &[Part]) -> PackedSketch {
    if kinds.is_empty() {
        return PackedSketch::default();
    }
    let mut reader = reader::Reader::new(text, parts.iter().map(|part| part.nodes().len()).sum());
    for part in parts {
        walk(&Grammar::of(&part.tree.language(), kinds), part, &mut reader);
    }
    PackedSketch::new(&prune::finish(reader.out))
}

/// Visits the named nodes with no recursion, so that no nesting overflows a stack.
fn walk(grammar: &Grammar, part: &Part, reader: &mut reader::Reader<'_>) {
    // The open nodes, each with the position in `children` of its first child.
    let (mut open, mut children): (Vec<(Node, usize)>, Vec<Node>) = (Vec::new(), Vec::new());
    let mut deepest_wanted = u32::MAX;
    for flat in part.nodes().iter().map(Some).chain([None]) {
        let depth = flat.map_or(0, |flat| flat.depth);
        if depth > deepest_wanted {
            continue;
        }
        while open.len() > depth as usize
            && let Some((node, first)) = open.pop()
        {
            let parent = open.last().map_or(Kind::Other, |(parent, _)| parent.kind);
            let value = reader.leave(node, parent, &children[first..]);
            children.truncate(first);
            children.push(Node { value, ..node });
        }
        deepest_wanted = depth;
        let Some(flat) = flat.filter(|flat| !flat.is_extra) else { continue };
        // An error's id is beyond the table.
        let kind = grammar.kinds.get(usize::from(flat.kind_id)).copied().unwrap_or(Some(Kind::Other));
        let Some(kind) = kind.filter(|&kind| kind != Kind::Skipped) else { continue };
        let span = Span::new(part.offset() + flat.start as usize, part.offset() + flat.end as usize);
        let node = Node { kind, field: grammar.fields[usize::from(flat.field_id)], span, value: 0 };
        open.push((node, children.len()));
        if reader.enter(node) {
            deepest_wanted = u32::MAX;
        }
    }
}
