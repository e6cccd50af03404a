//! What differs between languages in an outline.

use super::nodes::Reading;
use super::{Signs, Statement};
use crate::syntax::SyntaxNode;

/// A kind of [`Signs`]. Most files have none, which their text shows without a parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clue {
    /// It replaces a member that a string names.
    Patch,
    /// It gets a module that no import names.
    ComputedModule,
    /// It makes a mock object, or mocks a module.
    Mock,
    /// It asks a definition for its module.
    ModuleRead,
    /// It evaluates annotations.
    AnnotationRead,
}

pub(crate) struct Outliner {
    pub statements: fn(&Reading) -> Vec<Statement>,
    /// Adds what one node shows, given the nodes around it.
    pub signs: for<'t> fn(&Reading<'t>, SyntaxNode<'t>, &[SyntaxNode<'t>], &mut Signs),
    /// Texts of which a file with signs of that kind has at least one.
    pub clues: fn(Clue) -> &'static [&'static str],
    /// The names, bare or with their owner, that make a mock object or tell one what to answer.
    pub mock_makers: &'static [&'static str],
    /// The kinds of nodes.
    pub package_clause: &'static str,
    pub undeclared_field: &'static str,
    /// That of a label which gives the members after it their visibility.
    pub access_label: &'static str,
    /// Whether a method's first parameter is its receiver, whatever it is called.
    pub receiver_is_first_parameter: bool,
    /// Whether a call of a capitalised name makes an object.
    pub capital_marks_constructor: bool,
}

impl Outliner {
    /// For a language whose files are never edited.
    pub(crate) const DEFAULT: Self = Self {
        statements: |_| Vec::new(),
        signs: |_, _, _, _| {},
        clues: |_| &[],
        mock_makers: &[],
        package_clause: "",
        undeclared_field: "",
        access_label: "",
        receiver_is_first_parameter: false,
        capital_marks_constructor: true,
    };

    pub(crate) fn has_clue(&self, text: &str, clue: Clue) -> bool {
        let makers = if clue == Clue::Mock { self.mock_makers } else { &[] };
        let mut clues = (self.clues)(clue).iter().chain(makers);
        clues.any(|clue| memchr::memmem::find(text.as_bytes(), clue.as_bytes()).is_some())
    }
}
