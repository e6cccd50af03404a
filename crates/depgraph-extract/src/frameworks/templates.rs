//! Finds the code in a template, and splits it into tokens. Nothing in it is run.

use depgraph_core::SymbolId;
use rustc_hash::FxHashMap;

use super::links::Links;
use super::program::Program;
use crate::text::{LineCounter, is_word_byte};

/// What opens and closes the code and the comments of a template language. Where two start alike, the longer is first.
pub(super) struct Syntax {
    pub code: &'static [(&'static str, &'static str)],
    pub comments: &'static [(&'static str, &'static str)],
    /// Whether an opening that is not closed on its line is plain text.
    pub is_line_bound: bool,
}

/// The code between one pair of delimiters.
pub(super) struct Tag {
    pub line: u32,
    pub code: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'t> {
    Word(&'t str),
    /// What stands between quotes.
    Text(&'t str),
    Mark(char),
}

impl Syntax {
    /// The tags of a template, or the line of one that is never closed.
    pub(super) fn scan(&self, text: &str) -> Result<Vec<Tag>, u32> {
        let (mut tags, mut lines, mut at) = (Vec::new(), LineCounter::new(text), 0);
        let pairs = || self.comments.iter().map(|pair| (pair, false)).chain(self.code.iter().map(|pair| (pair, true)));
        while at < text.len() {
            let opened = pairs().find(|((opening, _), _)| text.as_bytes()[at..].starts_with(opening.as_bytes()));
            let Some((&(opening, closing), is_code)) = opened else {
                at += 1;
                continue;
            };
            let (line, rest) = (lines.line_at(at as u32), &text[at + opening.len()..]);
            let is_bound = self.is_line_bound && opening.len() <= 2;
            let within = if is_bound { rest.split('\n').next().unwrap_or(rest) } else { rest };
            at += opening.len();
            match within.find(closing) {
                Some(length) => {
                    tags.extend(is_code.then(|| Tag { line, code: rest[..length].to_owned() }));
                    at += length + closing.len();
                }
                None if is_bound => {}
                None => return Err(line),
            }
        }
        Ok(tags)
    }
}

impl Tag {
    pub(super) fn tokens(&self) -> Vec<Token<'_>> {
        let (mut tokens, mut rest) = (Vec::new(), self.code.trim_start());
        while let Some(first) = rest.chars().next() {
            let word = rest.bytes().take_while(|&byte| is_word_byte(byte)).count();
            let quoted = rest[first.len_utf8()..].split_once(first).filter(|_| matches!(first, '"' | '\''));
            let (token, after) = match quoted {
                Some((text, after)) => (Token::Text(text), after),
                None if word > 0 => (Token::Word(&rest[..word]), &rest[word..]),
                None => (Token::Mark(first), &rest[first.len_utf8()..]),
            };
            tokens.push(token);
            rest = after.trim_start();
        }
        tokens
    }
}

/// Makes the template at `path` a node, and gives it with its tags. One that does not parse is named, and stays a
/// file whose readers are unknown.
pub(super) fn read(links: &mut Links<'_>, path: &str, syntax: &Syntax) -> Option<(SymbolId, Vec<Tag>)> {
    let text = links.program.sources.read_text(path).ok().filter(|text| !text.contains('\0'))?;
    match syntax.scan(&text) {
        Ok(tags) => Some((links.resource(path)?, tags)),
        Err(line) => {
            links.not_understood(path, format!("line {line} opens a template's tag that is never closed"));
            None
        }
    }
}

/// One member for each name that members have in an ecosystem, for [`Links::link_by_name`].
pub(super) fn members_by_name<'p>(program: &'p Program<'p>, ecosystem: &str) -> FxHashMap<&'p str, SymbolId> {
    let definitions = program.files(ecosystem).flat_map(|file| program.definitions(file));
    definitions.filter(|(_, symbol)| symbol.member_name.is_some()).map(|(id, symbol)| (&*symbol.name, id)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ERB: Syntax = Syntax { code: &[("<%", "%>")], comments: &[("<%#", "%>")], is_line_bound: false };

    #[test]
    fn code_is_found_outside_comments() {
        let tags = ERB.scan("é <%# old %>\n<% show 'a b', pot.lid %>").unwrap();
        let [tag] = &tags[..] else { panic!("expected one tag") };
        let (word, mark) = (Token::Word, Token::Mark);
        assert_eq!(tag.tokens(), [word("show"), Token::Text("a b"), mark(','), word("pot"), mark('.'), word("lid")]);
        assert_eq!((tag.line, ERB.scan("\n\n<% open").err()), (2, Some(3)));
    }
}
