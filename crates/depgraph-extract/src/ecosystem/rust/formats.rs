//! The traits that a format string asks of its values: `Display` for `{}`, and `Debug` for `{:?}`.

use super::lower::Lowering;
use super::scan::whole_chain;
use super::tokens::{self, Token, text_at};
use crate::facts::{ExprId, ExprKind, Role, Spaces, Span};

/// A `{name:style}` of a format string.
struct Placeholder<'t> {
    /// Of the name, from the start of the string.
    offset: usize,
    /// Empty for the next argument.
    name: &'t str,
    style: &'t str,
}

impl<'t> Lowering<'t> {
    /// `chains` are the values that a scan found among the `arguments` of the macro `name`.
    pub(super) fn formatted_values(&mut self, name: &str, arguments: &[Token<'t>], chains: &[Option<(ExprId, u32)>]) {
        let before = match name {
            "eprint" | "eprintln" | "format" | "format_args" | "panic" | "print" | "println" => 0,
            "write" | "writeln" => 1,
            _ => return,
        };
        // A comma between type arguments would shift the positions.
        if tokens::outermost(arguments).any(|at| matches!(arguments[at].text, "<" | "|")) {
            return;
        }
        let parts: Vec<_> = tokens::split_at_commas(arguments).skip(before).collect();
        let Some(([format], values)) = parts.split_first() else { return };
        let Some((text, start)) = format.contents() else { return };
        let mut positions = 0..;
        for Placeholder { offset, name, style } in placeholders(text) {
            // Such a precision takes an argument of its own.
            if style.contains('*') {
                return;
            }
            let position = if name.is_empty() { positions.next() } else { name.parse().ok() };
            let named = values.iter().find(|value| text_at(value, 0) == name && text_at(value, 1) == "=");
            let value = match (position, named) {
                (Some(position), _) => values.get(position).and_then(|value| whole_chain(value, chains)),
                (None, Some(named)) => whole_chain(&named[2..], chains),
                (None, None) => self.captured_local(start as usize + offset, name),
            };
            if let Some(((value, at), wanted)) = value.zip(trait_for(style)) {
                let conversion =
                    (self.out.push_as(ExprKind::Stored(value), at, Role::Silent), self.out.standard_type(wanted, &[]));
                self.out.facts.conversions.push(conversion);
            }
        }
    }

    fn captured_local(&mut self, start: usize, name: &str) -> Option<(ExprId, u32)> {
        let span = Span::new(start, start + name.len());
        let key = self.out.word(span);
        self.out.scope_of_local(key)?;
        Some((
            self.out.push_as(ExprKind::Name(key, self.out.scope(), Spaces::VALUE), span.start, Role::Silent),
            span.start,
        ))
    }
}

fn placeholders(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let offset = next + text[next..].find('{')? + 1;
            if text[offset..].starts_with('{') {
                next = offset + 1;
                continue;
            }
            next = offset + text[offset..].find('}')?;
            if !text[..offset].ends_with("\\u{") {
                let (name, style) = text[offset..next].split_once(':').unwrap_or((&text[offset..next], ""));
                return Some(Placeholder { offset, name, style });
            }
        }
    })
}

/// `None` for the traits of numbers and pointers, which a letter chooses.
fn trait_for(style: &str) -> Option<&'static str> {
    match style.chars().next_back() {
        Some('?') => Some("Debug"),
        Some(letter) if letter.is_alphabetic() => None,
        _ => Some("Display"),
    }
}
