//! A file reduced to its strings, calls and assignments, in one form for every grammar.

use serde::{Deserialize, Serialize};

use super::Span;

/// A position in [`Sketch::terms`]. The first is [`Form::Other`], and stands for whatever is not kept.
pub(crate) type TermId = u32;

/// A position in [`Sketch::words`].
pub(crate) type WordId = u32;

/// A [`Sketch`] as bytes. Most files' are never looked at, and this is a fraction of the size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PackedSketch(Box<[u8]>);

impl PackedSketch {
    pub(crate) fn new(sketch: &Sketch) -> Self {
        Self(postcard::to_allocvec(sketch).unwrap_or_default().into())
    }

    pub(crate) fn unpack(&self) -> Sketch {
        postcard::from_bytes(&self.0).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sketch {
    pub words: Vec<Box<str>>,
    /// Each comes after its parts.
    pub terms: Vec<Term>,
    pub items: Vec<Item>,
    /// Sorted by name, then by position.
    pub bindings: Vec<Binding>,
    /// The calls that are decorators, annotations or attributes, in order. One with no brackets is a call too.
    pub decorations: Vec<TermId>,
    /// Where each class starts, with each of its bases. A keyword among them is a list of one entry.
    pub bases: Vec<(u32, TermId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Term {
    pub form: StoredForm,
    pub start: u32,
    pub length: u32,
}

/// A run of [`Sketch::items`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Items {
    pub start: u32,
    pub count: u32,
}

pub(crate) type StoredForm = Shape<WordId, Items>;

/// What a term is, as its readers see it.
pub(crate) type Form<'s> = Shape<&'s str, &'s [Item]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shape<Word, Parts> {
    Other,
    /// A string as it is written between its quotes, a symbol or a number.
    Text(Word),
    /// A template, or a concatenation of strings or of lists.
    Joined(Parts),
    /// Any one of its parts: the branches of a condition.
    Either(Parts),
    /// Also `true`, `null` and `this`.
    Name(Word),
    /// `a.b`, `a::b` and `a["b"]`. The word is empty for a computed index. Its span is that of the word.
    Member(TermId, Word),
    /// A call, an instantiation, a macro or an annotation. A block is its last argument.
    Call(TermId, Parts),
    /// A type or function with its type arguments.
    Generic(TermId, Parts),
    /// An array, a tuple, a map or an object.
    List(Parts),
    /// A function or a block, with what it returns.
    Function(Parts),
    /// Of the function that starts at this offset.
    Parameter {
        function: u32,
        position: u32,
    },
}

impl<Word, Parts> Shape<Word, Parts> {
    /// The same shape with other words, parts and operand.
    pub(crate) fn map<W, P>(
        self,
        word: impl FnOnce(Word) -> W,
        parts: impl FnOnce(Parts) -> P,
        operand: impl FnOnce(TermId) -> TermId,
    ) -> Shape<W, P> {
        match self {
            Self::Other => Shape::Other,
            Self::Text(text) => Shape::Text(word(text)),
            Self::Joined(items) => Shape::Joined(parts(items)),
            Self::Either(items) => Shape::Either(parts(items)),
            Self::Name(name) => Shape::Name(word(name)),
            Self::Member(of, name) => Shape::Member(operand(of), word(name)),
            Self::Call(callee, items) => Shape::Call(operand(callee), parts(items)),
            Self::Generic(of, items) => Shape::Generic(operand(of), parts(items)),
            Self::List(items) => Shape::List(parts(items)),
            Self::Function(items) => Shape::Function(parts(items)),
            Self::Parameter { function, position } => Shape::Parameter { function, position },
        }
    }
}

/// An argument, or an entry of a list or map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Item {
    /// 0 if it has none.
    pub key: TermId,
    pub value: TermId,
}

/// An assignment, a declaration with a value or a type, or a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Binding {
    /// The name, or the last part of an assigned member. What a module exports by default is `default`.
    pub name: WordId,
    /// The term that is assigned to.
    pub target: TermId,
    pub is_member: bool,
    /// Whether it adds to the value, as `+=` does.
    pub is_addition: bool,
    pub at: u32,
    /// Where a local is seen: the rest of its function.
    pub reach: Option<Span>,
    pub value: TermId,
    /// The declared type.
    pub ty: TermId,
}

impl Sketch {
    pub(crate) fn word(&self, word: WordId) -> &str {
        &self.words[word as usize]
    }

    pub(crate) fn form(&self, id: TermId) -> Form<'_> {
        let items = |Items { start, count }| &self.items[start as usize..(start + count) as usize];
        self.terms.get(id as usize).map_or(Form::Other, |term| term.form.map(|word| self.word(word), items, |of| of))
    }

    pub(crate) fn span(&self, id: TermId) -> Span {
        let span = |term: &Term| Span { start: term.start, end: term.start + term.length };
        self.terms.get(id as usize).map(span).unwrap_or_default()
    }

    /// The bindings of `name`, in order.
    pub(crate) fn bindings_of(&self, name: &str) -> &[Binding] {
        let start = self.bindings.partition_point(|binding| self.word(binding.name) < name);
        let count = self.bindings[start..].partition_point(|binding| self.word(binding.name) == name);
        &self.bindings[start..start + count]
    }
}
