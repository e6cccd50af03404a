//! A script as a flat list of tokens whose brackets point at each other.

use std::borrow::Cow;

use crate::facts::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// A name or a keyword.
    Word,
    /// A string, or a template with no substitution.
    Text,
    /// A number or a regular expression.
    Literal,
    /// A bracket. A backtick stands for the text of a template up to its first substitution, `<` for a JSX element.
    Open(u8),
    /// The end of an `Open` with the same byte.
    Close(u8),
    /// The text of a template between two substitutions.
    Between,
    Arrow,
    /// `++`, `--` or `!` after an operand.
    Postfix,
    /// One of `.`, `,`, `;`, `:`, `?`, `=`, `<` and the like. `?.` is a `.`.
    Mark(u8),
    /// `==`, `??`, `<<`, `...` and the like, whose parts would mislead.
    Operator,
    /// Before the first token and after the last.
    Edge,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub sort: Sort,
    /// Whether it is the first of its line.
    pub newline: bool,
    pub span: Span,
    /// The position of the matching bracket. For any other token, its own.
    pub partner: u32,
}

pub(super) struct Tokens<'t> {
    pub source: &'t str,
    /// It starts with a [`Sort::Edge`], so every real token has one before it.
    pub list: Vec<Token>,
    /// The `/**` and `///` comments.
    pub comments: Vec<Span>,
    /// Whether every bracket, string and element was closed.
    pub balanced: bool,
}

impl<'t> Tokens<'t> {
    pub(super) fn positions(&self) -> std::ops::Range<usize> {
        1..self.list.len()
    }

    fn get(&self, at: usize) -> &Token {
        self.list.get(at).unwrap_or(&self.list[0])
    }

    pub(super) fn sort(&self, at: usize) -> Sort {
        self.get(at).sort
    }

    pub(super) fn span(&self, at: usize) -> Span {
        self.get(at).span
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        self.get(at).newline
    }

    /// The matching bracket. One that is never closed matches the position after the last token.
    pub(super) fn partner(&self, at: usize) -> usize {
        self.list.get(at).map_or(at, |token| token.partner as usize)
    }

    /// The next token outside any bracket that opens at `at`.
    pub(super) fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    pub(super) fn is(&self, at: usize, mark: u8) -> bool {
        self.sort(at) == Sort::Mark(mark)
    }

    pub(super) fn opens(&self, at: usize, bracket: u8) -> bool {
        self.sort(at) == Sort::Open(bracket)
    }

    /// The word at `at`, or the empty string.
    pub(super) fn word(&self, at: usize) -> &'t str {
        if self.sort(at) == Sort::Word { self.span(at).of(self.source) } else { "" }
    }

    /// Like `word`, but the name of a member is no keyword.
    pub(super) fn keyword(&self, at: usize) -> &'t str {
        if self.is(at.saturating_sub(1), b'.') { "" } else { self.word(at) }
    }

    /// What lies between the quotes of a string.
    pub(super) fn text(&self, at: usize) -> Option<&'t str> {
        (self.sort(at) == Sort::Text).then(|| unquote(self.span(at).of(self.source)))
    }

    /// Whether the bracket at `at` holds the head of a statement such as `if`.
    pub(super) fn is_condition(&self, at: usize) -> bool {
        match self.keyword(at.saturating_sub(1)) {
            "if" | "for" | "while" | "switch" | "catch" | "with" => true,
            "await" => self.word(at.saturating_sub(2)) == "for",
            _ => false,
        }
    }

    /// Whether an expression or a type can end with this token.
    pub(super) fn ends_operand(&self, at: usize) -> bool {
        match self.sort(at) {
            Sort::Word => !matches!(
                self.keyword(at),
                "return"
                    | "typeof"
                    | "case"
                    | "default"
                    | "in"
                    | "of"
                    | "instanceof"
                    | "new"
                    | "delete"
                    | "void"
                    | "throw"
                    | "yield"
                    | "await"
                    | "do"
                    | "else"
            ),
            Sort::Close(b'(') => !self.is_condition(self.partner(at)),
            Sort::Text | Sort::Literal | Sort::Postfix | Sort::Close(_) => true,
            _ => false,
        }
    }

    /// Whether an expression ends before this token: at a `,`, a `;`, a closing bracket or a new statement.
    pub(super) fn is_boundary(&self, at: usize) -> bool {
        match self.sort(at) {
            Sort::Edge | Sort::Close(_) | Sort::Between | Sort::Mark(b',' | b';') => true,
            Sort::Word if self.starts_line(at) => {
                (self.ends_operand(at - 1) || self.word(at - 1) == "void")
                    && !matches!(self.word(at), "in" | "instanceof")
            }
            _ => false,
        }
    }
}

/// A string literal without its first and last byte.
pub(super) fn unquote(literal: &str) -> &str {
    literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default()
}

/// The value of what lies between the quotes of a string, as far as a path can need it.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let (mut value, mut rest) = (String::new(), text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (digits, length) = match escape.as_bytes() {
            [b'u', b'{', tail @ ..] => {
                let count = tail.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
                (2..2 + count, count + 3)
            }
            [b'u', ..] => (1..5, 5),
            [b'x', ..] => (1..3, 3),
            _ => (0..0, 0),
        };
        let coded = escape.get(digits).and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        let mut letters = escape.chars();
        value.push_str(plain);
        value.extend(coded.or_else(|| letters.next().filter(|&letter| letter != '\n')));
        rest = coded.and(escape.get(length..)).unwrap_or(letters.as_str());
    }
    Cow::Owned(value + rest)
}
