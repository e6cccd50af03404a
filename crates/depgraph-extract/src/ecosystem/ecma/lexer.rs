//! Splits a script into [`Tokens`], with no grammar.
//!
//! The previous token decides whether `/` starts a regular expression and `<` an element. A stack of open brackets
//! says whether a `}` returns to code, to a template or to JSX. A wrong guess nearly always leaves something
//! unclosed, which the result records.

use memchr::{memchr, memchr_iter, memchr3};

use super::tokens::{Sort, Token, Tokens};
use crate::facts::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Code,
    /// Among the attributes of an element.
    Tag,
    Children,
}

struct Lexer<'t> {
    /// The source up to the end of the script.
    bytes: &'t [u8],
    at: usize,
    jsx: bool,
    newline: bool,
    /// The end of a line on which a regular expression was not closed, so that it is searched once.
    no_regex_before: usize,
    /// Each open bracket, and how its inside is read.
    open: Vec<(usize, Mode)>,
    tokens: Tokens<'t>,
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    is_ascii_word_byte(byte) || !byte.is_ascii()
}

fn is_ascii_word_byte(byte: u8) -> bool {
    static WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            byte += 1;
        }
        table
    };
    WORD[usize::from(byte)]
}

/// The tokens of the part of `source` at `span`.
pub(super) fn lex(source: &str, span: Span, jsx: bool) -> Tokens<'_> {
    let mut list = Vec::with_capacity((span.end - span.start) as usize / 8 + 2);
    list.push(Token { sort: Sort::Edge, newline: false, span: Span { start: span.end, end: span.end }, partner: 0 });
    let mut lexer = Lexer {
        bytes: &source.as_bytes()[..span.end as usize],
        at: span.start as usize,
        jsx,
        newline: true,
        no_regex_before: 0,
        open: Vec::new(),
        tokens: Tokens { source, list, comments: Vec::new(), balanced: true },
    };
    if lexer.rest().starts_with(b"#!") {
        lexer.at = lexer.line_end();
    }
    while lexer.at < lexer.bytes.len() {
        match lexer.mode() {
            Mode::Code => lexer.code(),
            Mode::Tag => lexer.tag(),
            Mode::Children => lexer.children(),
        }
    }
    while !lexer.open.is_empty() {
        lexer.abandon();
    }
    lexer.tokens
}

impl<'t> Lexer<'t> {
    fn mode(&self) -> Mode {
        self.open.last().map_or(Mode::Code, |&(_, mode)| mode)
    }

    fn rest(&self) -> &'t [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    fn skip(&self, mut at: usize, test: impl Fn(u8) -> bool) -> usize {
        while self.bytes.get(at).is_some_and(|&byte| test(byte)) {
            at += 1;
        }
        at
    }

    fn word_end(&self, mut at: usize) -> usize {
        loop {
            at = self.skip(at, is_ascii_word_byte);
            if self.byte(at).is_ascii() || self.wide_space(at).is_some() {
                return at;
            }
            at += 1;
        }
    }

    /// The length of the white space beyond ASCII at `at`, such as a no-break space or a byte order mark.
    #[cold]
    fn wide_space(&self, at: usize) -> Option<usize> {
        let wide = self.tokens.source.get(at..)?.chars().next()?;
        (wide.is_whitespace() || matches!(wide, '\u{200b}' | '\u{2060}' | '\u{feff}')).then(|| wide.len_utf8())
    }

    fn line_end(&self) -> usize {
        memchr(b'\n', self.rest()).map_or(self.bytes.len(), |length| self.at + length)
    }

    fn follows_operand(&self) -> bool {
        let last = self.tokens.list.len() - 1;
        self.tokens.sort(last) != Sort::Close(b'{') && self.tokens.ends_operand(last)
    }

    #[inline]
    fn push(&mut self, sort: Sort, end: usize) {
        let (partner, newline) = (self.tokens.list.len() as u32, std::mem::take(&mut self.newline));
        self.tokens.list.push(Token { sort, newline, span: Span::new(self.at, end), partner });
        self.at = end;
    }

    fn push_open(&mut self, bracket: u8, mode: Mode, end: usize) {
        self.open.push((self.tokens.list.len(), mode));
        self.push(Sort::Open(bracket), end);
    }

    fn is_inside(&self, bracket: u8) -> bool {
        self.open.last().is_some_and(|&(open, _)| self.tokens.opens(open, bracket))
    }

    fn push_close(&mut self, bracket: u8, end: usize) {
        let Some(&(open, _)) = self.open.last().filter(|_| self.is_inside(bracket)) else {
            self.tokens.balanced = false;
            return self.push(Sort::Mark(b';'), end);
        };
        self.open.pop();
        let close = self.tokens.list.len();
        self.push(Sort::Close(bracket), end);
        self.tokens.list[open].partner = close as u32;
        self.tokens.list[close].partner = open as u32;
    }

    /// Gives up on the innermost bracket, which ends here.
    fn abandon(&mut self) {
        self.tokens.balanced = false;
        if let Some((open, _)) = self.open.pop() {
            self.tokens.list[open].partner = self.tokens.list.len() as u32;
        }
    }

    /// Reads code until JSX may start or resume.
    fn code(&mut self) {
        while let Some(&byte) = self.bytes.get(self.at) {
            let next = self.at + 1;
            if byte <= b' ' {
                self.newline |= byte == b'\n';
                self.at = next;
            } else if is_ascii_word_byte(byte) || byte == b'#' {
                let sort = if byte.is_ascii_digit() { Sort::Literal } else { Sort::Word };
                self.push(sort, self.word_end(next));
            } else {
                match byte {
                    b'(' | b'[' | b'{' => self.push_open(byte, Mode::Code, next),
                    b')' => self.push_close(b'(', next),
                    b']' => self.push_close(b'[', next),
                    b'}' => return self.brace(),
                    b',' | b';' | b':' => self.push(Sort::Mark(byte), next),
                    b'"' | b'\'' => self.string(byte),
                    b'`' => self.template(true),
                    b'/' if self.comment() => {}
                    b'/' if self.at >= self.no_regex_before && !self.follows_operand() => self.regex(),
                    b'<' if self.jsx && !self.follows_operand() && self.is_element() => {
                        return self.push_open(b'<', Mode::Tag, next);
                    }
                    0x80.. => match self.wide_space(self.at) {
                        Some(length) => self.at += length,
                        None => self.push(Sort::Word, self.word_end(next)),
                    },
                    _ => self.operator(byte),
                }
            }
        }
    }

    fn brace(&mut self) {
        while self.is_inside(b'(') || self.is_inside(b'[') {
            self.abandon();
        }
        if self.is_inside(b'`') { self.template(false) } else { self.push_close(b'{', self.at + 1) }
    }

    fn operator(&mut self, byte: u8) {
        let (sort, length) = match (byte, self.byte(self.at + 1), self.byte(self.at + 2)) {
            (b'=', b'>', _) => (Sort::Arrow, 2),
            (b'.', b'.', b'.') | (b'=' | b'!', b'=', b'=') => (Sort::Operator, 3),
            (b'=' | b'!' | b'<', b'=', _) | (b'?', b'?', _) | (b'<', b'<', _) => (Sort::Operator, 2),
            (b'?', b'.', digit) if !digit.is_ascii_digit() => (Sort::Mark(b'.'), 2),
            (b'+', b'+', _) | (b'-', b'-', _) if !self.newline && self.follows_operand() => (Sort::Postfix, 2),
            (b'!', ..) if !self.newline && self.follows_operand() => (Sort::Postfix, 1),
            (b'<', b'/', next) if next != b'*' && next != b'/' => {
                // The end of an element whose start was taken for something else.
                self.tokens.balanced = false;
                (Sort::Operator, 2)
            }
            _ => (Sort::Mark(byte), 1),
        };
        self.push(sort, self.at + length);
    }

    /// Skips a comment, if one starts here.
    fn comment(&mut self) -> bool {
        let (rest, start) = (self.rest(), self.at);
        match rest {
            [b'/', b'/', ..] => self.at = self.line_end(),
            [b'/', b'*', body @ ..] => {
                let end = memchr_iter(b'/', body).find(|&slash| slash > 0 && body[slash - 1] == b'*');
                self.tokens.balanced &= end.is_some();
                self.at += end.map_or(rest.len(), |slash| slash + 3);
                self.newline = self.newline || self.bytes[start..self.at].contains(&b'\n');
            }
            _ => return false,
        }
        if rest.get(2) == rest.get(1) {
            self.tokens.comments.push(Span::new(start, self.at));
        }
        true
    }

    fn string(&mut self, quote: u8) {
        let mut at = self.at + 1;
        loop {
            at = self.skip(at, |byte| byte != quote && byte != b'\\' && byte != b'\n');
            match self.byte(at) {
                b'\\' => at += if self.byte(at + 1) == b'\r' { 3 } else { 2 },
                byte if byte == quote => return self.push(Sort::Text, at + 1),
                _ => {
                    self.tokens.balanced = false;
                    return self.push(Sort::Literal, at.min(self.bytes.len()));
                }
            }
        }
    }

    /// Reads from a backtick, or from the `}` of a substitution, to the next of either.
    fn template(&mut self, first: bool) {
        let mut at = self.at + 1;
        while let Some(length) = self.bytes.get(at..).and_then(|rest| memchr3(b'`', b'\\', b'$', rest)) {
            at += length + 1;
            match (self.bytes[at - 1], self.byte(at)) {
                (b'`', _) if first => return self.push(Sort::Text, at),
                (b'`', _) => return self.push_close(b'`', at),
                (b'$', b'{') if first => return self.push_open(b'`', Mode::Code, at + 1),
                (b'$', b'{') => return self.push(Sort::Between, at + 1),
                (b'\\', _) => at += 1,
                _ => {}
            }
        }
        self.tokens.balanced = false;
        self.at = self.bytes.len();
    }

    fn regex(&mut self) {
        let (mut at, mut in_class) = (self.at + 1, false);
        while let Some(&byte) = self.bytes.get(at).filter(|&&byte| byte != b'\n') {
            match byte {
                b'\\' => at += 1,
                b'[' | b']' => in_class = byte == b'[',
                b'/' if !in_class => return self.push(Sort::Literal, self.skip(at + 1, is_word_byte)),
                _ => {}
            }
            at += 1;
        }
        self.tokens.balanced = false;
        self.no_regex_before = at;
        self.push(Sort::Mark(b'/'), self.at + 1);
    }

    /// Tells `<T>` the element from `<T,>`, `<T extends U>` and `<T>(`, which are type parameters.
    fn is_element(&self) -> bool {
        let start = self.skip(self.at + 1, |byte| byte <= b' ');
        let end = self.skip(start, is_word_byte);
        let (name, after) = (&self.bytes[start..end], &self.bytes[self.skip(end, |byte| byte <= b' ')..]);
        match (name, after) {
            ([], _) => after.starts_with(b">"),
            (b"const", _) | (_, [b',' | b'=', ..] | [b':', b' ', ..]) => false,
            ([first, ..], [b'>', b'(', ..]) => first.is_ascii_lowercase(),
            _ => !after.strip_prefix(b"extends").is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_whitespace)),
        }
    }

    fn tag(&mut self) {
        self.at = self.skip(self.at, |byte| !matches!(byte, b'"' | b'\'' | b'{' | b'}' | b'/' | b'<' | b'>'));
        let next = self.at + 1;
        match self.byte(self.at) {
            b'/' if self.comment() => {}
            b'/' if self.byte(next) == b'>' => self.push_close(b'<', next + 1),
            quote @ (b'"' | b'\'') => self.at = self.skip(next, |byte| byte != quote) + 1,
            b'{' => self.push_open(b'{', Mode::Code, next),
            b'}' => self.abandon(),
            b'<' if self.byte(self.at - 1) == b'=' => self.push_open(b'<', Mode::Tag, next),
            b'<' => self.type_arguments(),
            b'>' => {
                self.at = next;
                if let Some((_, mode)) = self.open.last_mut() {
                    *mode = Mode::Children;
                }
            }
            _ => self.at = next,
        }
    }

    /// Skips the `<Row>` of `<Table<Row>>`.
    fn type_arguments(&mut self) {
        let mut depth = 0usize;
        while let Some(&byte) = self.bytes.get(self.at) {
            depth += usize::from(byte == b'<');
            depth -= usize::from(byte == b'>' && self.byte(self.at - 1) != b'=');
            self.at += 1;
            if depth == 0 {
                return;
            }
        }
    }

    fn children(&mut self) {
        self.at = memchr3(b'<', b'{', b'}', self.rest()).map_or(self.bytes.len(), |length| self.at + length);
        match self.rest() {
            [b'<', b'/', ..] => {
                self.push_close(b'<', (self.skip(self.at, |byte| byte != b'>') + 1).min(self.bytes.len()));
            }
            [b'<', ..] => self.push_open(b'<', Mode::Tag, self.at + 1),
            [b'{', ..] => self.push_open(b'{', Mode::Code, self.at + 1),
            _ => self.abandon(),
        }
    }
}
