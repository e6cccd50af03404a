//! Writes nodes in order, and gives each the tokens that lie in it and in none of its children.

use ruff_python_ast::ModModule;
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange, TextSize};
use smallvec::SmallVec;

use super::names::{Field, Kind, NAMES, token_kind};
use crate::facts::Span;
use crate::syntax::Tree;
use crate::syntax::tree::{Marks, TreeBuilder};

pub(super) fn write(text: &str, parsed: &Parsed<ModModule>) -> Tree {
    let tokens: &[Token] = parsed.tokens();
    let out = TreeBuilder::new(&NAMES, tokens.len() * 2);
    let mut writer = Writer { text, tokens, out, done: TextSize::default(), has_errors: !parsed.errors().is_empty() };
    writer.node(Kind::Module, Field::None, TextRange::up_to(TextSize::of(text)), |module| {
        parsed.suite().iter().for_each(|statement| module.statement(statement));
    });
    let span = |range: TextRange| Span { start: range.start().into(), end: range.end().into() };
    let mut errors: Vec<Span> = parsed.errors().iter().map(|error| span(error.location)).collect();
    errors.sort_unstable_by_key(|error| error.start);
    if writer.has_errors {
        writer.out.mark_around(&errors);
    }
    writer.out.finish(errors)
}

/// The tree of a text that is one error.
pub(super) fn unparsed(text: &str) -> Tree {
    let mut out = TreeBuilder::new(&NAMES, 1);
    out.open(Kind::Module as u16, Field::None as u16, Marks::HAS_ERROR, 0);
    out.close(text.len() as u32);
    out.finish(vec![Span::new(0, text.len())])
}

pub(super) struct Writer<'a> {
    pub text: &'a str,
    /// Those that are still to be written.
    pub tokens: &'a [Token],
    out: TreeBuilder,
    /// How far the text is written. No node starts or ends before it, whatever the parser made of an error.
    pub done: TextSize,
    has_errors: bool,
}

/// Whether the token is neither code nor a comment.
fn is_layout(token: Token) -> bool {
    token.kind().is_any_newline() || token.range().is_empty() || token.kind() == TokenKind::Indent
}

impl Writer<'_> {
    pub(super) fn open(&mut self, kind: Kind, field: Field, start: TextSize) {
        self.take_before(start);
        self.done = self.done.max(start);
        self.out.open(kind as u16, field as u16, Marks::empty(), self.done.into());
    }

    /// Opens a node that starts with the next token of code.
    pub(super) fn open_here(&mut self, kind: Kind, field: Field) {
        self.open(kind, field, self.peek().map_or(self.done, |next| next.start()));
    }

    /// Ends the open node with what was written last.
    pub(super) fn close(&mut self) {
        self.out.close(self.done.into());
    }

    /// Ends the open node at `end`, or with its last child if that is later.
    pub(super) fn close_at(&mut self, end: TextSize) {
        self.take_before(end);
        self.done = self.done.max(end);
        self.close();
    }

    pub(super) fn node(&mut self, kind: Kind, field: Field, range: TextRange, inside: impl FnOnce(&mut Self)) {
        self.open(kind, field, range.start());
        inside(self);
        self.close_at(range.end());
    }

    /// A node whose tokens are not its children. The parser stands an empty one in for what is missing.
    pub(super) fn leaf(&mut self, kind: Kind, field: Field, range: TextRange) {
        if !range.is_empty() {
            self.open(kind, field, range.start());
            self.tokens = &self.tokens[self.count_before(range.end())..];
            self.done = self.done.max(range.end());
            self.close();
        }
    }

    /// The next token of code.
    pub(super) fn peek(&self) -> Option<Token> {
        self.tokens.iter().copied().find(|&token| !is_layout(token) && !token.kind().is_comment())
    }

    /// Writes the next token of code, if there is one.
    pub(super) fn token(&mut self, field: Field) {
        let Some(token) = self.peek() else { return };
        self.take_before(token.start());
        self.tokens = &self.tokens[self.count_before(token.end())..];
        self.push(token_kind(&self.text[token.range()]), field, Marks::empty(), token.range());
    }

    pub(super) fn eat(&mut self, kind: TokenKind) {
        if self.peek().is_some_and(|next| next.kind() == kind) {
            self.token(Field::None);
        }
    }

    /// Writes the tokens that start before `end`.
    pub(super) fn take_before(&mut self, end: TextSize) {
        while let [token, rest @ ..] = self.tokens
            && token.start() < end
        {
            self.tokens = rest;
            match token.kind() {
                _ if is_layout(*token) => {}
                TokenKind::Comment => self.push(Kind::Comment as u16, Field::None, Marks::EXTRA, token.range()),
                // The parser skipped it, and it may still name something.
                TokenKind::Name if self.has_errors => {
                    let start = self.done.max(token.start()).into();
                    self.out.open(Kind::Error as u16, 0, Marks::ERROR | Marks::EXTRA, start);
                    self.push(Kind::Identifier as u16, Field::None, Marks::empty(), token.range());
                    self.close();
                }
                _ => self.push(token_kind(&self.text[token.range()]), Field::None, Marks::empty(), token.range()),
            }
        }
    }

    fn push(&mut self, kind: u16, field: Field, marks: Marks, range: TextRange) {
        self.out.open(kind, field as u16, marks, self.done.max(range.start()).into());
        self.done = self.done.max(range.end());
        self.close();
    }

    fn count_before(&self, end: TextSize) -> usize {
        self.tokens.iter().take_while(|token| token.start() < end).count()
    }

    /// The pairs of brackets around `range` that are not yet written, the innermost first.
    pub(super) fn parentheses(&self, range: TextRange) -> SmallVec<[TextRange; 2]> {
        let is_code = |token: &&Token| !token.kind().is_trivia();
        let before = self.tokens[..self.count_before(range.start())].iter().rev().filter(is_code);
        let mut openers = before.take_while(|token| token.kind() == TokenKind::Lpar).peekable();
        if openers.peek().is_none() {
            return SmallVec::new();
        }
        let after = &self.tokens[self.tokens.partition_point(|token| token.start() < range.end())..];
        let closers = after.iter().filter(is_code).take_while(|token| token.kind() == TokenKind::Rpar);
        openers.zip(closers).map(|(opener, closer)| opener.range().cover(closer.range())).collect()
    }

    /// Where `code` is, with any brackets around it.
    pub(super) fn outer_range(&self, code: &impl Ranged) -> TextRange {
        self.parentheses(code.range()).pop().unwrap_or(code.range())
    }
}
