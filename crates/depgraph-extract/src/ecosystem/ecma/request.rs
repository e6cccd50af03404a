//! A script's request for another file, as the skim and the full parse both report it.

use std::borrow::Cow;

use super::tokens::{unescape, unquote};
use crate::facts::{Import, ImportKind, Span};

/// The values of [`Import::form`].
pub(super) mod form {
    /// An `import` or `export` statement, `import()`, or an import type.
    pub(in crate::ecosystem::ecma) const IMPORT: u8 = 0;
    pub(in crate::ecosystem::ecma) const REQUIRE: u8 = 1;
    /// Relative to the file even with no `./`: a triple-slash path, or `new URL(path, import.meta.url)`.
    pub(in crate::ecosystem::ecma) const PATH: u8 = 2;
    /// It names a module that need not exist: `jest.mock`, `require.resolve`, `declare module`.
    pub(in crate::ecosystem::ecma) const MENTION: u8 = 3;
    /// The patterns of `import.meta.glob`, one a line.
    pub(in crate::ecosystem::ecma) const GLOB: u8 = 4;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Request<'t> {
    pub specifier: Cow<'t, str>,
    pub kind: ImportKind,
    pub form: u8,
    /// The evidence. Its start identifies the request.
    pub statement: Span,
}

impl<'t> Request<'t> {
    pub(super) fn new(specifier: impl Into<Cow<'t, str>>, kind: ImportKind, form: u8, statement: Span) -> Self {
        Self { specifier: specifier.into(), kind, form, statement }
    }

    /// A statement from `start` whose specifier is the string at `literal`.
    pub(super) fn statement(source: &'t str, start: u32, literal: Span, form: u8, type_only: bool) -> Self {
        let mut end = literal.end;
        for closer in *b");" {
            end += u32::from(source.as_bytes().get(end as usize) == Some(&closer));
        }
        let kind = if type_only { ImportKind::Type } else { ImportKind::Load };
        Self::new(unescape(unquote(literal.of(source))), kind, form, Span { start, end })
    }

    /// Whether it is a call that loads when it runs, and so is lazy inside a function.
    pub(super) fn depends_on_place(&self) -> bool {
        self.kind == ImportKind::Load && matches!(self.form, form::REQUIRE | Import::COMPUTED)
    }
}
