//! A lexer for the places where the grammar sees only token trees: macros and attributes. `use` declarations go
//! through it too, so that one reader serves them inside macros and outside.

use memchr::{memchr, memchr2, memmem};

use crate::facts::Span;
use crate::text::is_word_byte;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// An identifier or keyword, or a `$name` of a macro.
    Word,
    String,
    /// A number, character or lifetime.
    Literal,
    Open,
    Close,
    Punctuation,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub class: Class,
    pub text: &'t str,
    pub span: Span,
    /// How many tokens it stands for: an opening bracket counts its contents and its partner.
    pub width: usize,
}

impl<'t> Token<'t> {
    /// What stands between a string's quotes.
    pub(super) fn contents(&self) -> Option<(&'t str, u32)> {
        let (prefix, rest) = self.text.split_once('"').filter(|_| self.class == Class::String)?;
        Some((rest.rsplit_once('"')?.0, self.span.start + prefix.len() as u32 + 1))
    }
}

/// The text of the token at `index`, or nothing.
pub(super) fn text_at<'t>(tokens: &[Token<'t>], index: usize) -> &'t str {
    tokens.get(index).map_or("", |token| token.text)
}

/// What lies inside the bracket at `index`.
pub(super) fn inside<'a, 't>(tokens: &'a [Token<'t>], index: usize) -> &'a [Token<'t>] {
    let open = tokens.get(index).filter(|token| token.class == Class::Open);
    open.and_then(|open| tokens.get(index + 1..index + open.width - 1)).unwrap_or_default()
}

/// The positions of the tokens that are inside no bracket.
pub(super) fn outermost(tokens: &[Token<'_>]) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), |&index| Some(index + tokens.get(index)?.width))
        .filter(|&index| index < tokens.len())
}

/// The parts between the outermost commas.
pub(super) fn split_at_commas<'a, 't>(tokens: &'a [Token<'t>]) -> impl Iterator<Item = &'a [Token<'t>]> {
    let mut start = 0;
    let ends = outermost(tokens).filter(|&index| tokens[index].text == ",").chain([tokens.len()]);
    ends.map(move |end| &tokens[std::mem::replace(&mut start, end + 1)..end])
}

/// The tokens of `text`, which starts at `offset` in its file.
pub(super) fn lex(text: &str, offset: u32) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let (class, length) = next(&bytes[at..]);
        let end = text.ceil_char_boundary(at + length);
        if let Some(class) = class {
            let span = Span::new(offset as usize + at, offset as usize + end);
            tokens.push(Token { class, text: &text[at..end], span, width: 1 });
        }
        at = end;
    }
    pair_brackets(&mut tokens);
    tokens
}

/// Gives each token its width.
pub(super) fn pair_brackets(tokens: &mut [Token<'_>]) {
    let mut open = Vec::new();
    for at in 0..tokens.len() {
        tokens[at].width = 1;
        match tokens[at].class {
            Class::Open => open.push(at),
            Class::Close => {
                if let Some(partner) = open.pop() {
                    tokens[partner].width = at + 1 - partner;
                }
            }
            _ => {}
        }
    }
}

/// The class and length of the token that starts `rest`. White space and comments have no class.
fn next(rest: &[u8]) -> (Option<Class>, usize) {
    let (class, length) = match rest {
        [first, ..] if first.is_ascii_whitespace() => return (None, rest.len() - rest.trim_ascii_start().len()),
        [b'/', b'/', ..] => return (None, memchr(b'\n', rest).unwrap_or(rest.len())),
        [b'/', b'*', ..] => return (None, block_comment(rest)),
        [b'"', ..] => (Class::String, quoted(rest, b'"')),
        [b'b' | b'c', b'"', ..] => (Class::String, 1 + quoted(&rest[1..], b'"')),
        [b'b', b'\'', ..] => (Class::Literal, 1 + quoted(&rest[1..], b'\'')),
        [b'\'', after @ ..] => match word(after) {
            length if length > 0 && after.get(length) != Some(&b'\'') => (Class::Literal, 1 + length),
            _ => (Class::Literal, quoted(rest, b'\'')),
        },
        [b'r', b'"' | b'#', ..] | [b'b' | b'c', b'r', b'"' | b'#', ..] => raw(rest),
        [b'0'..=b'9', ..] => (Class::Literal, word(rest)),
        [b'$', after @ ..] if word(after) > 0 => (Class::Word, 1 + word(after)),
        [b'(' | b'[' | b'{', ..] => (Class::Open, 1),
        [b')' | b']' | b'}', ..] => (Class::Close, 1),
        [b':', b':', ..] | [b'.', b'.', ..] | [b'=' | b'-', b'>', ..] | [b'=' | b'!', b'=', ..] => {
            (Class::Punctuation, 2)
        }
        _ => match word(rest) {
            0 => (Class::Punctuation, 1),
            length => (Class::Word, length),
        },
    };
    (Some(class), length)
}

fn word(rest: &[u8]) -> usize {
    rest.iter().take_while(|&&byte| is_word_byte(byte)).count()
}

fn quoted(rest: &[u8], quote: u8) -> usize {
    let mut at = 1;
    while let Some(found) = rest.get(at..).and_then(|rest| memchr2(quote, b'\\', rest)) {
        if rest[at + found] == quote {
            return at + found + 1;
        }
        at += found + 2;
    }
    rest.len()
}

/// A raw string, or a raw identifier.
fn raw(rest: &[u8]) -> (Class, usize) {
    let prefix = word(rest);
    let start = prefix + rest[prefix..].iter().take_while(|&&byte| byte == b'#').count();
    if rest.get(start) != Some(&b'"') {
        return (Class::Word, start + word(&rest[start..]));
    }
    let closer = [b"\"", &rest[prefix..start]].concat();
    (Class::String, memmem::find(&rest[start + 1..], &closer).map_or(rest.len(), |end| start + 1 + end + closer.len()))
}

fn block_comment(rest: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < rest.len() {
        (at, depth) = match rest[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}
