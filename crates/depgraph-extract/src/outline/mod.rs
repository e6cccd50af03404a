//! What a tool that edits a file must know of it beyond the graph: its top-level statements, the parts of a signature or
//! a call, and the signs that it replaces or inspects other code.
//!
//! These are facts of the one parse too, but few files are ever asked for them, so none is worked out until it is.
//! Each language says how its syntax gives them in an [`Outliner`].

mod calls;
mod modifiers;
pub(crate) mod nodes;
mod outliner;
pub(crate) mod script;
pub(crate) mod signs;
mod statement;
pub(crate) mod uses;

use std::ops::Range;

pub use self::calls::{Argument, Formal, Signature};
pub use self::modifiers::Modifiers;
use self::nodes::{Reading, children, descend, span};
pub use self::outliner::Clue;
pub(crate) use self::outliner::Outliner;
pub use self::signs::{DottedName, GivenMember, Inspected, ModuleMock, Owner, Patch, Signs};
pub use self::statement::{
    Declares, Effect, Export, Import, ImportForm, Imported, Initial, Item, NameUse, Statement, StatementKind, UseKind,
};
use crate::syntax::Parsed;

/// One parsed file. Offsets are those of [`Sources::read_text`](crate::Sources::read_text).
pub struct Outline {
    text: String,
    parsed: Parsed,
    outliner: &'static Outliner,
    is_builtin: fn(&str) -> bool,
}

impl std::fmt::Debug for Outline {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Outline").finish_non_exhaustive()
    }
}

impl Outline {
    pub(crate) fn new(text: &str, parsed: Parsed, outliner: &'static Outliner, is_builtin: fn(&str) -> bool) -> Self {
        Self { text: text.to_owned(), parsed, outliner, is_builtin }
    }

    /// The text that was parsed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether some of the text did not parse, so that statements may be missing or merged.
    pub fn has_errors(&self) -> bool {
        !self.parsed.facts.unparsed_lines.is_empty() || self.parsed.parts.iter().any(crate::syntax::Part::has_errors)
    }

    /// The top-level statements, in order. Of Go, Rust and Java only the imports, and of other languages none.
    pub fn statements(&self) -> Vec<Statement> {
        let mut statements = Vec::new();
        for reading in self.readings() {
            let own = (self.outliner.statements)(&reading).into_iter();
            statements.extend(own.map(|one| Statement { is_repaired: reading.is_repaired(&one.span), ..one }));
        }
        statements
    }

    /// What the file does to other code, or asks of it, that no import shows.
    pub fn signs(&self) -> Signs {
        let mut signs = Signs::default();
        for reading in self.readings() {
            descend(reading.root, (), |node, (), around| {
                signs.note_mock(&reading, self.outliner, node, around);
                (self.outliner.signs)(&reading, node, around, &mut signs);
                Some(())
            });
        }
        signs.looked_at.sort_unstable();
        signs
    }

    /// The name in the file's `package` clause, and the span of the clause.
    pub fn package_clause(&self) -> Option<(&str, Range<u32>)> {
        let reading = self.readings().next()?;
        let clause = children(reading.root).into_iter().find(|node| node.kind() == self.outliner.package_clause)?;
        Some((reading.of(children(clause).pop()?), span(clause)))
    }

    /// The fields that the code in `within` uses, in a language that declares none.
    pub fn undeclared_fields(&self, within: &Range<u32>) -> Vec<&str> {
        let mut fields = Vec::new();
        for reading in self.readings() {
            descend(reading.root, (), |node, (), _| {
                let overlaps = span(node).start < within.end && within.start < span(node).end;
                fields.extend((overlaps && node.kind() == self.outliner.undeclared_field).then(|| reading.of(node)));
                overlaps.then_some(())
            });
        }
        fields
    }

    fn readings(&self) -> impl Iterator<Item = Reading<'_>> {
        self.parsed.parts.iter().map(|part| Reading {
            text: &self.text,
            root: part.tree.root_at(part.span.start),
            facts: &self.parsed.facts,
            repairs: &part.repairs,
            is_builtin: self.is_builtin,
        })
    }

    /// The reading of a file that has one tree. Only there can a node be asked for its parent.
    fn whole(&self) -> Option<Reading<'_>> {
        self.readings().next().filter(|_| self.parsed.parts.len() == 1 && self.parsed.parts[0].offset() == 0)
    }
}
