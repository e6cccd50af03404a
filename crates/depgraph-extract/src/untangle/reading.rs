//! What differs between the languages whose files can be edited.

use depgraph_core::Language;

use super::{Statement, Syntax, ecma, imports, load, python};

pub(super) struct Reading {
    pub statements: fn(&Syntax) -> Vec<Statement>,
    /// The text as the grammar can read it, given whether it may have JSX. Offsets stay the same.
    pub prepare: fn(&str, bool) -> Vec<u8>,
    /// Whether a method's first parameter is its receiver, whatever it is called.
    pub receiver_is_first_parameter: bool,
    /// Whether a call of a capitalised name makes an object. In Go, the capital only exports the name.
    pub capital_marks_constructor: bool,
    /// Whether annotations are expressions that run.
    pub evaluates_annotations: bool,
}

const IMPORTS_ONLY: Reading = Reading {
    statements: imports::statements,
    prepare: |text, _| text.as_bytes().to_vec(),
    receiver_is_first_parameter: false,
    capital_marks_constructor: true,
    evaluates_annotations: false,
};

const SCRIPT: Reading =
    Reading { statements: |syntax| load::describe(syntax, ecma::statements(syntax)), ..IMPORTS_ONLY };

impl Reading {
    pub(super) fn of(language: Language) -> Option<Self> {
        Some(match language {
            Language::Go => Self { capital_marks_constructor: false, ..IMPORTS_ONLY },
            Language::Java | Language::Rust => IMPORTS_ONLY,
            Language::JavaScript => SCRIPT,
            Language::Python => Self {
                statements: |syntax| load::describe(syntax, python::statements(syntax)),
                receiver_is_first_parameter: true,
                evaluates_annotations: true,
                ..IMPORTS_ONLY
            },
            #[cfg(feature = "ecma")]
            Language::TypeScript => Self { prepare: crate::ecosystem::readable_typescript, ..SCRIPT },
            _ => return None,
        })
    }
}
