//! The syntax tree that every reader sees, whichever parser made it: one list, with each node before its children.

use std::ops::Range;

use bitflags::bitflags;

use crate::facts::Span;

/// The names of a grammar's kinds and fields, by their numbers.
pub(crate) struct Names {
    /// Each with whether it is named, as a call is, or anonymous, as a comma is.
    pub kinds: Vec<(&'static str, bool)>,
    /// The first stands for no field.
    pub fields: Vec<&'static str>,
}

bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct Marks: u8 {
        /// It may stand anywhere, as a comment does.
        const EXTRA = 1;
        /// It holds what did not parse.
        const ERROR = 1 << 1;
        /// The parser made it up, to go on.
        const MISSING = 1 << 2;
        /// An error lies in it.
        const HAS_ERROR = 1 << 3;
    }
}

struct Entry {
    kind: u16,
    field: u16,
    marks: Marks,
    span: Span,
    parent: u32,
    /// The position after its last descendant.
    after: u32,
}

pub(crate) struct Tree {
    pub names: &'static Names,
    entries: Vec<Entry>,
    /// What did not parse, in order.
    pub errors: Vec<Span>,
}

impl Tree {
    pub(crate) fn root(&self) -> SyntaxNode<'_> {
        self.root_at(0)
    }

    /// The root, for a tree of the text from `offset` on. It and its descendants give their places in the whole text.
    pub(crate) fn root_at(&self, offset: u32) -> SyntaxNode<'_> {
        SyntaxNode { tree: self, position: 0, offset }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn node(&self, position: usize) -> Option<SyntaxNode<'_>> {
        (position < self.entries.len()).then_some(SyntaxNode { tree: self, position: position as u32, offset: 0 })
    }
}

/// Takes the nodes of a tree in order.
pub(crate) struct TreeBuilder {
    tree: Tree,
    open: u32,
}

impl TreeBuilder {
    pub(crate) fn new(names: &'static Names, nodes: usize) -> Self {
        Self { tree: Tree { names, entries: Vec::with_capacity(nodes), errors: Vec::new() }, open: 0 }
    }

    /// Starts a child of the open node.
    pub(crate) fn open(&mut self, kind: u16, field: u16, marks: Marks, start: u32) {
        let parent = std::mem::replace(&mut self.open, self.tree.entries.len() as u32);
        self.tree.entries.push(Entry { kind, field, marks, span: Span { start, end: start }, parent, after: 0 });
    }

    pub(crate) fn close(&mut self, end: u32) {
        let after = self.tree.entries.len() as u32;
        let entry = &mut self.tree.entries[self.open as usize];
        (entry.span.end, entry.after, self.open) = (end, after, entry.parent);
    }

    /// Marks the root, and each node in which one of `errors` starts.
    #[cfg(feature = "python")]
    pub(crate) fn mark_around(&mut self, errors: &[Span]) {
        for (position, entry) in self.tree.entries.iter_mut().enumerate() {
            let next = errors.get(errors.partition_point(|error| error.start < entry.span.start));
            if position == 0 || next.is_some_and(|error| error.start <= entry.span.end) {
                entry.marks |= Marks::HAS_ERROR;
            }
        }
    }

    pub(crate) fn finish(self, errors: Vec<Span>) -> Tree {
        Tree { errors, ..self.tree }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SyntaxNode<'t> {
    tree: &'t Tree,
    position: u32,
    offset: u32,
}

impl PartialEq for SyntaxNode<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry(), other.entry())
    }
}

impl std::fmt::Debug for SyntaxNode<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} at {:?}", self.kind(), self.byte_range())
    }
}

impl<'t> SyntaxNode<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.position as usize]
    }

    /// A number that no other node of a living tree has.
    pub(crate) fn id(self) -> usize {
        std::ptr::from_ref(self.entry()).addr()
    }

    /// The positions in the tree of its descendants.
    pub(crate) fn descendants(self) -> Range<usize> {
        self.position as usize + 1..self.entry().after as usize
    }

    pub(crate) fn kind_id(self) -> usize {
        self.entry().kind.into()
    }

    pub(crate) fn kind(self) -> &'static str {
        self.tree.names.kinds[self.kind_id()].0
    }

    pub(crate) fn is_named(self) -> bool {
        self.tree.names.kinds[self.kind_id()].1
    }

    /// Its field in its parent, or 0.
    pub(crate) fn field_id(self) -> usize {
        self.entry().field.into()
    }

    pub(crate) fn is_in_field(self, field: &str) -> bool {
        self.field_id() != 0 && self.tree.names.fields[self.field_id()] == field
    }

    pub(crate) fn is_extra(self) -> bool {
        self.entry().marks.contains(Marks::EXTRA)
    }

    /// An error can be extra too, but holds code.
    pub(crate) fn is_comment(self) -> bool {
        self.is_extra() && !self.is_error()
    }

    pub(crate) fn is_error(self) -> bool {
        self.entry().marks.contains(Marks::ERROR)
    }

    pub(crate) fn is_missing(self) -> bool {
        self.entry().marks.contains(Marks::MISSING)
    }

    pub(crate) fn has_error(self) -> bool {
        self.entry().marks.contains(Marks::HAS_ERROR)
    }

    pub(crate) fn start_byte(self) -> usize {
        (self.offset + self.entry().span.start) as usize
    }

    pub(crate) fn end_byte(self) -> usize {
        (self.offset + self.entry().span.end) as usize
    }

    pub(crate) fn byte_range(self) -> Range<usize> {
        self.start_byte()..self.end_byte()
    }

    pub(crate) fn parent(self) -> Option<Self> {
        (self.position > 0).then(|| Self { position: self.entry().parent, ..self })
    }

    pub(crate) fn is_leaf(self) -> bool {
        self.descendants().is_empty()
    }

    fn first_child(self) -> Option<Self> {
        (!self.is_leaf()).then_some(Self { position: self.position + 1, ..self })
    }

    pub(crate) fn next_sibling(self) -> Option<Self> {
        let position = self.entry().after;
        (position < self.parent()?.entry().after).then_some(Self { position, ..self })
    }

    pub(crate) fn next_named_sibling(self) -> Option<Self> {
        std::iter::successors(self.next_sibling(), |node| node.next_sibling()).find(|node| node.is_named())
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> + use<'t> {
        std::iter::successors(self.first_child(), |child| child.next_sibling())
    }

    pub(crate) fn named_children(self) -> impl Iterator<Item = Self> + use<'t> {
        self.children().filter(|child| child.is_named())
    }

    pub(crate) fn children_by_field_name(self, field: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is_in_field(field))
    }

    pub(crate) fn child_by_field_name(self, field: &str) -> Option<Self> {
        self.children_by_field_name(field).next()
    }

    pub(crate) fn child(self, position: usize) -> Option<Self> {
        self.children().nth(position)
    }

    pub(crate) fn named_child(self, position: usize) -> Option<Self> {
        self.named_children().nth(position)
    }

    /// The smallest node in it that covers `range`.
    pub(crate) fn covering(self, range: Range<usize>) -> Self {
        let covers =
            |child: &Self| child.start_byte() <= range.start && range.end.max(range.start + 1) <= child.end_byte();
        std::iter::successors(Some(self), |node| node.children().find(covers)).last().unwrap_or(self)
    }

    pub(crate) fn walk(self) -> Cursor<'t> {
        Cursor { root: self, node: self }
    }
}

/// Moves among a node and its descendants. Each move says whether there was such a node to go to.
pub(crate) struct Cursor<'t> {
    root: SyntaxNode<'t>,
    node: SyntaxNode<'t>,
}

impl<'t> Cursor<'t> {
    pub(crate) fn node(&self) -> SyntaxNode<'t> {
        self.node
    }

    pub(crate) fn goto_first_child(&mut self) -> bool {
        self.go(self.node.first_child())
    }

    pub(crate) fn goto_next_sibling(&mut self) -> bool {
        self.node != self.root && self.go(self.node.next_sibling())
    }

    pub(crate) fn goto_parent(&mut self) -> bool {
        self.node != self.root && self.go(self.node.parent())
    }

    fn go(&mut self, node: Option<SyntaxNode<'t>>) -> bool {
        self.node = node.unwrap_or(self.node);
        node.is_some()
    }
}
