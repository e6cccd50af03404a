//! Finds the imports without parsing.
//!
//! It steps from one logical line to the next, over strings, comments and brackets, as far as the last `import` in
//! the file. Indentation shows which lines lie in a function or under a guard. It recovers from any syntax
//! error at the next import statement.

use memchr::memmem;

use super::imports::{self, Context, Item};
use super::lexer::{Cursor, line_end, skip_string};
use crate::facts::{Builder, Span};
use crate::text::is_word_byte;

/// The bytes at which a scan has to look.
static NOTABLE: [bool; 256] = {
    let (mut table, notable, mut index) = ([false; 256], b"\n\\#'\"()[]{}:;", 0);
    while index < notable.len() {
        table[notable[index] as usize] = true;
        index += 1;
    }
    table
};

struct Block {
    indent: usize,
    context: Context,
    /// That of the `elif` and `else` clauses that may follow it.
    later: Context,
}

struct Skim<'a, 't> {
    text: &'t str,
    out: &'a mut Builder<'t>,
    /// Where the word `import` stands, last first.
    mentions: Vec<usize>,
    blocks: Vec<Block>,
    items: Vec<Item>,
}

pub(super) fn skim<'t>(text: &'t str, out: &mut Builder<'t>) {
    let mut mentions: Vec<usize> = memmem::find_iter(text.as_bytes(), "import").collect();
    mentions.reverse();
    let mut skim = Skim { text, out, mentions, blocks: Vec::new(), items: Vec::new() };
    let mut at = 0;
    while at < text.len() && !skim.mentions.is_empty() {
        at = skim.logical_line(at);
    }
}

impl Skim<'_, '_> {
    /// Returns the start of the next one.
    fn logical_line(&mut self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        let mut at = Cursor::new(self.text, start).next_token();
        if matches!(bytes.get(at), None | Some(b'\n' | b'#')) {
            return line_end(bytes, at) + 1;
        }
        let context = self.enter(at, &bytes[start..at]);
        at = self.statement(at, context);
        let mut depth = 0usize;
        loop {
            let next =
                bytes[at..].iter().position(|&byte| NOTABLE[usize::from(byte)]).map_or(bytes.len(), |found| at + found);
            while let Some(mention) = self.mentions.pop_if(|mention| *mention < next) {
                if mention >= at {
                    self.dynamic_import(mention, context);
                }
            }
            at = next + 1;
            match bytes.get(next) {
                None => return at,
                Some(b'\n') if depth == 0 || self.read_statement(at).is_some() => return at,
                Some(b'\\') => at = Cursor::new(self.text, next).next_token().max(at),
                Some(b'#') => at = line_end(bytes, at),
                Some(b'"' | b'\'') => at = skip_string(bytes, next),
                Some(b'(' | b'[' | b'{') => depth += 1,
                Some(b')' | b']' | b'}') => depth = depth.saturating_sub(1),
                Some(b':' | b';') if depth == 0 => at = self.statement(at, context),
                Some(_) => {}
            }
        }
    }

    /// Leaves the blocks that the line at `at` ends, and enters the one that it starts.
    fn enter(&mut self, at: usize, indentation: &[u8]) -> Context {
        let indent =
            indentation.iter().fold(0, |width, &byte| if byte == b'\t' { width / 8 * 8 + 8 } else { width + 1 });
        let mut previous_clause = None;
        while let Some(block) = self.blocks.pop_if(|block| block.indent >= indent) {
            previous_clause = (block.indent == indent).then_some(block);
        }
        let mut context = self.blocks.last().map(|block| block.context).unwrap_or_default();
        let mut cursor = Cursor::new(self.text, at);
        let starts_header = matches!(self.text.as_bytes()[at], b'a' | b'd' | b'e' | b'i');
        let mut later = context;
        match starts_header.then(|| cursor.word()).flatten().map(|word| word.of(self.text)) {
            Some(word) if word == "def" || (word == "async" && cursor.keyword("def")) => {
                context.in_function = true;
            }
            Some(word @ ("if" | "elif" | "else")) => {
                let tested_in = previous_clause.filter(|_| word != "if").map_or(context, |clause| clause.later);
                (context, later) = tested_in.branches(cursor);
            }
            _ => return context,
        }
        self.blocks.push(Block { indent, context, later });
        context
    }

    /// Records the import statement at `at`, if there is one, and returns where to go on.
    fn statement(&mut self, at: usize, context: Context) -> usize {
        let Some((module, span)) = self.read_statement(at) else { return at };
        for &item in &self.items {
            imports::record(self.out, module, item, context.kind(), span);
        }
        span.end as usize
    }

    /// Returns the module after `from`, and the statement. Its names go into `items`.
    fn read_statement(&mut self, at: usize) -> Option<(Option<Span>, Span)> {
        let mut cursor = Cursor::new(self.text, at);
        let start = cursor.next_token();
        if !matches!(self.text.as_bytes()[start..], [b'i', b'm', ..] | [b'f', b'r', ..]) {
            return None;
        }
        let module = cursor.keyword("from").then(|| {
            let start = cursor.next_token();
            while cursor.eat(b'.') {}
            if !{ cursor }.keyword("import") {
                cursor.dotted_name();
            }
            Span::new(start, cursor.at.max(start))
        });
        if !cursor.keyword("import") || module.is_some_and(|module| module.start == module.end) {
            return None;
        }
        self.items.clear();
        if module.is_some() && cursor.eat(b'*') {
            self.items.push(Item { name: None, alias: None });
            return Some((module, Span::new(start, cursor.at)));
        }
        cursor.in_brackets = module.is_some() && cursor.eat(b'(');
        let starts_statement = |cursor: Cursor<'_>| ["from", "import"].iter().any(|word| { cursor }.keyword(word));
        while let Some(name) = (!starts_statement(cursor)).then(|| cursor.dotted_name()).flatten() {
            self.items.push(Item { name: Some(name), alias: cursor.keyword("as").then(|| cursor.word()).flatten() });
            if !cursor.eat(b',') {
                break;
            }
        }
        if cursor.in_brackets {
            cursor.eat(b')');
        }
        (!self.items.is_empty()).then_some((module, Span::new(start, cursor.at)))
    }

    fn dynamic_import(&mut self, mention: usize, context: Context) {
        let before = &self.text.as_bytes()[..mention];
        let start = mention - before.iter().rev().take(3).take_while(|&&byte| is_word_byte(byte)).count();
        if start + 3 > mention
            && !self.text[..start].trim_end_matches(' ').ends_with("def")
            && let Some(callee) = Cursor::new(self.text, start).word()
        {
            imports::record_dynamic(self.out, self.text, callee, context);
        }
    }
}
