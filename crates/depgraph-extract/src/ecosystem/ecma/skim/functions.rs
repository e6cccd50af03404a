//! Tells whether a token lies inside a function.
//!
//! A cursor moves forward through the code that runs at load time, and jumps over each function that it meets.

use super::super::tokens::{Sort, Tokens};

pub(super) struct Functions<'a, 't> {
    tokens: &'a Tokens<'t>,
    typed: bool,
    cursor: usize,
    /// Where the last function ends.
    end: usize,
    /// Whether that function may be a type, as in `const f: () => void = require("f")`.
    doubtful: bool,
    /// The body of the last class, which follows a `)` in `class A extends f() {}`.
    class_body: usize,
}

impl<'a, 't> Functions<'a, 't> {
    pub(super) fn new(tokens: &'a Tokens<'t>, typed: bool) -> Self {
        Self { tokens, typed, cursor: 1, end: 0, doubtful: false, class_body: 0 }
    }

    /// Whether a function holds the token at `at`, if that is sure. The positions must ascend.
    pub(super) fn holds(&mut self, at: usize) -> Option<bool> {
        while self.cursor < at {
            if let Some(end) = self.function_end(self.cursor) {
                (self.cursor, self.end) = (end, end);
            } else {
                self.cursor += 1;
            }
        }
        if at < self.end && self.doubtful { None } else { Some(at < self.end) }
    }

    /// The end of the function, or of the arrow's parameters, that starts at `at`.
    fn function_end(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        self.doubtful = false;
        match tokens.sort(at) {
            Sort::Arrow if tokens.opens(at + 1, b'{') => Some(tokens.after(at + 1)),
            Sort::Arrow => Some(self.expression_end(at + 1)),
            Sort::Open(b'(') if !tokens.is_condition(at) => {
                let after = tokens.after(at);
                let body = if tokens.is(after, b':') { self.after_result_type(after + 1)? } else { after };
                match tokens.sort(body) {
                    Sort::Arrow if body == after || self.typed => Some(body),
                    Sort::Open(b'{') if body != self.class_body => Some(tokens.after(body)),
                    _ => None,
                }
            }
            Sort::Word if at > self.class_body && tokens.keyword(at) == "class" => {
                self.class_body = at + 1;
                while !tokens.opens(self.class_body, b'{')
                    && !matches!(tokens.sort(self.class_body), Sort::Edge | Sort::Close(_) | Sort::Mark(b':' | b';'))
                {
                    self.class_body = tokens.after(self.class_body);
                }
                None
            }
            _ => None,
        }
    }

    fn expression_end(&mut self, start: usize) -> usize {
        let (tokens, mut at, mut conditions) = (self.tokens, start, 0usize);
        while at == start || !tokens.is_boundary(at) {
            match tokens.sort(at) {
                Sort::Mark(b'?') => conditions += 1,
                Sort::Mark(b':') if conditions > 0 => conditions -= 1,
                Sort::Mark(b':') if tokens.sort(at - 1) != Sort::Close(b'(') || !self.typed => break,
                Sort::Mark(b'=' | b'>' | b':') => self.doubtful |= self.typed,
                _ => {}
            }
            at = tokens.after(at);
        }
        at
    }

    /// The `{` or `=>` after the type at `start`, if a type is what stands there.
    fn after_result_type(&self, start: usize) -> Option<usize> {
        let (tokens, mut at, mut angles) = (self.tokens, start, 0usize);
        loop {
            let complete = tokens.ends_operand(at - 1) || tokens.is(at - 1, b'>') || tokens.word(at - 1) == "void";
            match tokens.sort(at) {
                Sort::Mark(b'<') => angles += 1,
                Sort::Mark(b'>') => angles = angles.checked_sub(1)?,
                Sort::Mark(b',') | Sort::Arrow if angles > 0 => {}
                Sort::Open(b'{') | Sort::Arrow if complete && angles == 0 => return Some(at),
                Sort::Open(b'(') if complete && tokens.word(at - 1) != "import" => return None,
                Sort::Mark(b':' | b'=') => return None,
                _ if tokens.is_boundary(at) => return None,
                _ => {}
            }
            at = tokens.after(at);
        }
    }
}
