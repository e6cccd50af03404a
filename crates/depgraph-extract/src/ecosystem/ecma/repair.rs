//! Rewrites of the same length, for valid syntax that the grammars lack.
//!
//! They are made on tokens before the parse, so that a file is parsed once. None applies to code that is valid
//! with another meaning.

use std::borrow::Cow;

use memchr::memchr_iter;

use super::tokens::{Sort, Tokens};
use crate::facts::Span;

struct Repair<'a, 't> {
    tokens: &'a Tokens<'t>,
    text: Cow<'t, [u8]>,
    offset: u32,
}

/// The script at `span`, as the grammar can read it. `flow` also removes what Flow has and TypeScript lacks.
pub(super) fn repair<'t>(tokens: &Tokens<'t>, span: Span, typed: bool, flow: bool) -> Cow<'t, [u8]> {
    let text = Cow::Borrowed(span.of(tokens.source).as_bytes());
    let mut repair = Repair { tokens, text, offset: span.start };
    let in_types = if flow { super::flow::in_types(tokens) } else { Vec::new() };
    for at in tokens.positions() {
        repair.any_dialect(at);
        if typed {
            repair.typescript(at);
        }
        if flow {
            repair.flow(at);
            if in_types[at] {
                repair.flow_type(at);
            }
        }
    }
    repair.text
}

impl Repair<'_, '_> {
    fn write(&mut self, start: u32, end: u32, byte: u8) {
        let range = start.saturating_sub(self.offset) as usize..end.saturating_sub(self.offset) as usize;
        if let Some(bytes) = self.text.to_mut().get_mut(range) {
            bytes.fill(byte);
        }
    }

    /// Overwrites the tokens from `first` to `last`.
    fn fill(&mut self, first: usize, last: usize, byte: u8) {
        self.write(self.tokens.span(first).start, self.tokens.span(last).end, byte);
    }

    /// Overwrites the token at `at` with as many other bytes.
    fn replace(&mut self, at: usize, bytes: &[u8]) {
        for (offset, &byte) in (self.tokens.span(at).start..).zip(bytes) {
            self.write(offset, offset + 1, byte);
        }
    }

    fn blank(&mut self, at: usize) {
        self.fill(at, at, b' ');
    }

    fn any_dialect(&mut self, at: usize) {
        let tokens = self.tokens;
        match tokens.sort(at) {
            Sort::Mark(b'*') => {
                let words = (tokens.word(at.saturating_sub(2)), tokens.word(at - 1));
                if matches!(words, ("export", "type") | ("import", "defer")) {
                    self.blank(at - 1);
                }
            }
            // The grammar would search the rest of the line for the end of each regular expression that has none.
            Sort::Mark(b'/') if !tokens.balanced && !tokens.ends_operand(at - 1) => self.blank(at),
            // Import attributes.
            Sort::Text if tokens.opens(at + 2, b'{') && matches!(tokens.word(at + 1), "with" | "assert") => {
                self.fill_flat(at + 1, at + 2, b' ');
            }
            _ => {}
        }
    }

    /// Overwrites from `first` to the end of the bracket at `open`, if that is short.
    fn fill_flat(&mut self, first: usize, open: usize, byte: u8) {
        const LONGEST: usize = 24;
        let close = self.tokens.partner(open);
        if close - open <= LONGEST && close < self.tokens.list.len() {
            self.fill(first, close, byte);
        }
    }

    fn typescript(&mut self, at: usize) {
        let tokens = self.tokens;
        match tokens.word(at) {
            // The grammar takes `using a = b` for an assignment.
            "using" if tokens.sort(at + 1) == Sort::Word && tokens.is(at + 2, b'=') && !tokens.starts_line(at + 1) => {
                self.replace(at, b"const");
                if tokens.word(at - 1) == "await" {
                    self.blank(at - 1);
                }
            }
            "await" => self.end_awaited_call(at),
            // Variance.
            "in" | "out" if self.is_variance(at) => self.blank(at),
            // `import("a").B<C>` becomes `___________.B<C>`, whose real text the lowering reads.
            "import" if tokens.opens(at + 1, b'(') && tokens.sort(at + 2) == Sort::Text && !tokens.is(at - 1, b'.') => {
                let after = tokens.after(at + 1);
                let qualified =
                    tokens.is(after, b'.') && !matches!(tokens.word(after + 1), "then" | "catch" | "finally");
                if qualified || tokens.word(at - 1) == "typeof" {
                    self.fill_flat(at, at + 1, b'_');
                }
            }
            "" if matches!(tokens.sort(at), Sort::Text | Sort::Open(b'`') | Sort::Between | Sort::Close(b'`')) => {
                self.escapes(tokens.span(at));
            }
            _ if tokens.is(at, b'<') && tokens.starts_line(at) && self.starts_signature(at) => {
                let gaps = [tokens.span(at - 1).end, tokens.span(at).start - 1];
                let is_space =
                    |&gap: &u32| matches!(tokens.source.as_bytes()[gap as usize], b' ' | b'\t' | b'\n' | b'\r');
                if let Some(gap) = gaps.into_iter().find(is_space) {
                    self.write(gap, gap + 1, b';');
                }
            }
            _ => {}
        }
    }

    /// With no `;` after it, the grammar takes `await a.b<C, D>(e)` for two comparisons.
    fn end_awaited_call(&mut self, at: usize) {
        const LONGEST: usize = 32;
        let tokens = self.tokens;
        let mut rest = std::iter::successors(Some(at + 1), |&at| Some(tokens.after(at))).take(LONGEST);
        let after_name = rest.find(|&at| tokens.sort(at) != Sort::Word && !tokens.is(at, b'.'));
        if !after_name.is_some_and(|at| tokens.is(at, b'<')) {
            return;
        }
        let mut inside = rest.take_while(|&at| !matches!(tokens.sort(at), Sort::Close(_) | Sort::Mark(b';')));
        let Some(open) = inside.find(|&at| tokens.opens(at, b'(') && tokens.is(at - 1, b'>')) else { return };
        let (next, gap) = (tokens.after(open), tokens.span(tokens.partner(open)).end);
        let starts_statement = match tokens.sort(at - 1) {
            Sort::Open(b'{') => {
                let before = at.saturating_sub(2);
                matches!(tokens.sort(before), Sort::Close(b'(') | Sort::Arrow)
                    || matches!(tokens.keyword(before), "try" | "else" | "finally")
            }
            sort => sort == Sort::Mark(b';') || tokens.keyword(at - 1) == "return" || tokens.ends_operand(at - 1),
        };
        let ends_statement = match tokens.sort(next) {
            Sort::Close(b'{') => starts_statement,
            Sort::Word => tokens.is_boundary(next),
            _ => false,
        };
        if ends_statement && tokens.source.as_bytes().get(gap as usize).is_some_and(u8::is_ascii_whitespace) {
            self.write(gap, gap + 1, b';');
        }
    }

    /// The grammar allows no escape in a template type.
    fn escapes(&mut self, span: Span) {
        let text = span.of(self.tokens.source).as_bytes();
        if matches!(text.first(), Some(b'`' | b'}')) {
            let mut done = 0;
            for at in memchr_iter(b'\\', text) {
                if at >= done {
                    done = at + 1 + usize::from(text.get(at + 1).is_some_and(u8::is_ascii));
                    self.write(span.start + at as u32, span.start + done as u32, b'_');
                }
            }
        }
    }

    fn is_variance(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let first = if (tokens.word(at - 1), tokens.word(at)) == ("in", "out") { at - 1 } else { at };
        matches!(tokens.sort(first - 1), Sort::Mark(b'<' | b','))
            && !tokens.starts_line(at + 1)
            && !matches!(tokens.word(at + 1), "" | "extends" | "in" | "instanceof" | "as" | "satisfies")
    }

    /// Whether the `<` at `at` starts a generic call signature, after a member with no `;`.
    fn starts_signature(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let names =
            |at: usize| matches!(tokens.word(at), "function" | "class" | "interface" | "type" | "extends" | "async");
        (tokens.ends_operand(at - 1) || tokens.is(at - 1, b'>') || tokens.word(at - 1) == "void")
            && tokens.sort(at + 1) == Sort::Word
            && (tokens.span(at).end == tokens.span(at + 1).start || tokens.starts_line(at + 1))
            && !names(at - 1)
            && (tokens.sort(at - 1) != Sort::Word || !names(at.saturating_sub(2)) || tokens.word(at - 2) == "extends")
    }

    fn flow(&mut self, at: usize) {
        let tokens = self.tokens;
        let starts_member = matches!(tokens.sort(at - 1), Sort::Open(b'{') | Sort::Mark(b'|' | b',' | b';' | b'<'));
        match tokens.sort(at) {
            Sort::Mark(b'|') if tokens.opens(at - 1, b'{') || tokens.sort(at + 1) == Sort::Close(b'{') => {
                self.blank(at);
            }
            Sort::Mark(b'+' | b'-') if starts_member && matches!(tokens.sort(at + 2), Sort::Mark(b':' | b'?')) => {
                self.blank(at);
            }
            Sort::Operator if matches!(tokens.sort(at + 1), Sort::Close(b'{') | Sort::Mark(b',')) => {
                self.fill(at, at + usize::from(tokens.is(at + 1, b',')), b' ');
            }
            // A maybe type.
            Sort::Mark(b'?') if matches!(tokens.sort(at - 1), Sort::Mark(b':' | b'<' | b',' | b'=') | Sort::Arrow) => {
                self.blank(at);
            }
            Sort::Word if (tokens.word(at), tokens.word(at + 1)) == ("opaque", "type") => self.blank(at),
            // A bound: `<T: A>` becomes `<T= A>`.
            Sort::Mark(b':') if tokens.is(at.saturating_sub(2), b'<') => self.fill(at, at, b'='),
            _ => {}
        }
    }

    /// What is Flow's own only inside a type. A function type with unnamed parameters becomes a union that names the
    /// same types: `A => B` is `A | B`, and `(A, B) => C` is `[A, B] | C`.
    fn flow_type(&mut self, at: usize) {
        let tokens = self.tokens;
        let starts_member = matches!(tokens.sort(at - 1), Sort::Open(b'{') | Sort::Mark(b'|' | b',' | b';' | b'<'));
        let is_spread = || tokens.span(at).of(tokens.source) == "..." && !tokens.is(at + 2, b':');
        let names_type = matches!(tokens.sort(at + 1), Sort::Word | Sort::Open(_));
        match tokens.sort(at) {
            Sort::Mark(b'+' | b'-') if starts_member && names_type => self.blank(at),
            Sort::Mark(b'?') if !tokens.is(at + 1, b':') => self.blank(at),
            // A spread becomes a member.
            Sort::Operator if starts_member && names_type && is_spread() => {
                self.replace(at, b"_: ");
            }
            Sort::Word if tokens.word(at) == "interface" && tokens.opens(at + 1, b'{') => self.blank(at),
            Sort::Arrow if tokens.sort(at - 1) != Sort::Close(b'(') => self.replace(at, b"| "),
            Sort::Arrow => {
                let (open, close) = (tokens.partner(at - 1), at - 1);
                let outermost = std::iter::successors(Some(open + 1), |&inner| Some(tokens.after(inner)));
                let is_named = outermost.take_while(|&inner| inner < close).any(|inner| tokens.is(inner, b':'));
                if !is_named && open + 1 < close && !tokens.is(open - 1, b'>') {
                    self.replace(open, b"[");
                    self.replace(close, b"]");
                    self.replace(at, b"| ");
                }
            }
            _ => {}
        }
    }
}
