//! Types in docblocks. They say what a receiver is, and give no edge or reference of their own.

use super::lower::Lowering;
use crate::facts::{ExprId, Role, Span};

/// Longer docblocks are not searched once for each parameter, whose members then match by name.
const MAX_LENGTH: u32 = 8 << 10;
/// A type that is nested deeper says nothing, which bounds the recursion.
const MAX_NESTING: usize = 3;

/// What follows each `tag`: a type, which may have spaces inside its brackets, and the rest of the line.
fn entries<'t>(docblock: &'t str, tag: &'static str) -> impl Iterator<Item = (&'t str, &'t str)> {
    docblock.split(tag).skip(1).filter(|rest| rest.starts_with([' ', '\t'])).map(|rest| {
        let rest = rest.trim_start();
        let ty = outside_brackets(rest, char::is_whitespace).next().unwrap_or(rest);
        (ty, rest[ty.len()..].trim_start())
    })
}

fn outside_brackets(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |next| {
        depth += i32::from("<{(".contains(next)) - i32::from(">})".contains(next));
        depth <= 0 && is_separator(next)
    })
}

pub(super) fn tagged<'t>(docblock: &'t str, tag: &'static str) -> impl Iterator<Item = &'t str> {
    entries(docblock, tag).map(|(word, _)| word)
}

pub(super) fn of_parameter<'t>(docblock: &'t str, name: &str) -> Option<&'t str> {
    let names = |rest: &str| {
        let after = rest.strip_prefix('$').and_then(|rest| rest.strip_prefix(name));
        after.is_some_and(|after| after.starts_with(char::is_whitespace))
    };
    entries(docblock, "@param").find(|(_, rest)| names(rest)).map(|(ty, _)| ty)
}

impl<'t> Lowering<'t> {
    pub(super) fn comment(&mut self, span: Span) {
        if span.end - span.start <= MAX_LENGTH && self.builder.text(span).starts_with("/**") {
            self.docblock = span;
        }
    }

    /// Forgets the last docblock unless it stands right before `start`.
    pub(super) fn keep_adjacent_docblock(&mut self, start: u32) {
        let between = self.builder.text(Span { start: self.docblock.end, end: start });
        if !between.trim_start().is_empty() {
            self.docblock = Span::default();
        }
    }

    pub(super) fn documented_type(&mut self, written: &'t str) -> Option<ExprId> {
        let first = self.builder.facts.exprs.len();
        let ty = self.union(written, MAX_NESTING);
        self.builder.facts.exprs[first..].iter_mut().for_each(|expr| expr.role = Role::Silent);
        ty
    }

    fn union(&mut self, written: &'t str, nesting: usize) -> Option<ExprId> {
        let mut union = None;
        for part in outside_brackets(written, |next| next == '|') {
            let part = self.single(part.trim().trim_start_matches('?'), nesting.checked_sub(1)?)?;
            union = Some(union.map_or(part, |earlier| self.builder.either(earlier, part)));
        }
        union
    }

    fn single(&mut self, written: &'t str, nesting: usize) -> Option<ExprId> {
        let (name, item) = match written.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
            Some((name @ ("array" | "list" | "iterable" | "non-empty-array" | "non-empty-list"), arguments)) => {
                (name, outside_brackets(arguments, |next| next == ',').last())
            }
            Some((name, _)) => (name, None),
            None => (written, written.strip_suffix("[]")),
        };
        if let Some(item) = item {
            let item = self.union(item, nesting)?;
            return Some(self.builder.standard_type("[array]", &[item]));
        }
        let is_name = name == "$this" || name.chars().all(|next| next.is_alphanumeric() || matches!(next, '_' | '\\'));
        // `T` and `TValue` are template parameters, which could be anything.
        let is_template = name.strip_prefix('T').is_some_and(|rest| !rest.starts_with(char::is_lowercase));
        (is_name && !is_template && !name.is_empty()).then(|| self.class(name, 0)).filter(|&ty| ty != ExprId::OPAQUE)
    }
}
