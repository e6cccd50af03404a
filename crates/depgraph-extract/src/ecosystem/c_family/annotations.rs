//! Blanks the macros that stand where the grammar has no room for a name: `class X_EXPORT Name`, `int __init f()`,
//! `int n GUARDED_BY(lock);`, `Q_OBJECT`.
//!
//! A word counts only if it is spelled like a macro and its neighbours show that it cannot be a type or a value.
//! This runs before the first parse, because some of these misparse with no error.

use rustc_hash::FxHashSet;

use super::lexer::{self, Class, Token};
use super::{directives, standard};
use crate::facts::{Builder, Spaces, Span};

/// What stands on one side of a macro.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side<'t> {
    Edge,
    Name(&'t str),
    Keyword(&'t str),
    Literal,
    Mark(u8),
    /// The `)` that ends a parameter list or a call, not a cast or a condition.
    CallEnd,
}

use Side::{CallEnd, Edge, Keyword, Literal, Mark, Name};

struct Code<'c, 't> {
    source: &'t str,
    tokens: &'c [Token],
    /// For each parenthesis, the position of its partner.
    partners: Vec<Option<usize>>,
}

pub(super) fn blank_macros(source: &str, tokens: &[Token], text: &mut [u8], builder: &mut Builder<'_>) {
    let code = Code { source, tokens, partners: partners(tokens) };
    let mut before = [Edge, Edge];
    let mut index = 0;
    while index < tokens.len() {
        let side = code.side(index);
        if let Name(word) = side {
            let close = code.partners.get(index + 1).copied().flatten().filter(|&close| close > index);
            let end = close.unwrap_or(index) + 1;
            let after = [code.side(end), code.side(end + 1)];
            let starts_statement =
                matches!(before[1], Edge | Mark(b';' | b'{' | b'}' | b':') | CallEnd | Keyword("else"));
            if close.is_some() && starts_statement && code.heads_block(word, index, after[0]) {
                let gap = tokens[end - 1].span.end as usize;
                text[gap] = if text[gap].is_ascii_whitespace() { b';' } else { text[gap] };
            } else if is_macro_like(word) {
                let ends_line = tokens.get(end).is_none_or(|next| next.starts_line);
                let alone = tokens[index].starts_line && ends_line;
                if close.is_some() && wraps_type(before[1], after) && !code.is_list(index + 2, end) {
                    for token in [index, index + 1, end - 1] {
                        lexer::blank(text, tokens[token].span);
                    }
                    builder.name(tokens[index].span, Spaces::MACRO);
                    index += 2;
                    continue;
                }
                if is_annotation(before, close.is_some(), alone, after) {
                    lexer::blank(text, Span { start: tokens[index].span.start, end: tokens[end - 1].span.end });
                    directives::use_words(&tokens[index..end], &FxHashSet::default(), builder);
                    index = end;
                    continue;
                }
            }
        }
        before = [before[1], side];
        index += 1;
    }
}

fn partners(tokens: &[Token]) -> Vec<Option<usize>> {
    let mut partners = vec![None; tokens.len()];
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.is(b'(') {
            open.push(index);
        } else if token.is(b')')
            && let Some(start) = open.pop()
        {
            (partners[start], partners[index]) = (Some(index), Some(start));
        }
    }
    partners
}

impl<'t> Code<'_, 't> {
    fn side(&self, index: usize) -> Side<'t> {
        let Some(token) = self.tokens.get(index) else { return Edge };
        let is_name = |token: Token| token.class == Class::Word && !standard::is_keyword(token.span.of(self.source));
        let callee = || Some(self.tokens[self.partners[index]?.checked_sub(1)?]);
        match token.class {
            Class::Word if is_name(*token) => Name(token.span.of(self.source)),
            Class::Word => Keyword(token.span.of(self.source)),
            Class::Literal => Literal,
            Class::Mark(b')') if callee().is_some_and(is_name) => CallEnd,
            Class::Mark(mark) => Mark(mark),
        }
    }

    /// Whether these tokens are more than the name of one type.
    fn is_list(&self, from: usize, to: usize) -> bool {
        const LONGEST_TYPE: usize = 8;
        let fits = |token: &Token| matches!(token.class, Class::Word | Class::Mark(b'*' | b')'));
        to - from > LONGEST_TYPE || !self.tokens[from..to].iter().all(fits)
    }

    /// `list_for_each(a, b) {` and `TEST_CASE("name") {`, which read as a call and a block once a `;` parts them.
    fn heads_block(&self, word: &str, index: usize, next: Side<'_>) -> bool {
        let is_loop = ["for_each", "foreach", "FOREACH", "FOR_EACH"].iter().any(|part| word.contains(part));
        let is_case = is_macro_like(word) && self.side(index + 2) == Literal;
        (is_loop && matches!(next, Mark(b'{') | Name(_) | Keyword(_))) || (is_case && next == Mark(b'{'))
    }
}

/// In capitals, or reserved with two underscores.
pub(super) fn is_macro_like(word: &str) -> bool {
    let reserved = word.starts_with("__") || (word.starts_with('_') && word.ends_with('_'));
    word.len() > 2 && (reserved || !word.bytes().any(|byte| byte.is_ascii_lowercase()))
}

/// `API(char *) name(`.
fn wraps_type(before: Side<'_>, after: [Side<'_>; 2]) -> bool {
    matches!(before, Edge | Mark(b';' | b'{' | b'}') | Keyword("extern" | "static"))
        && matches!(after, [Name(name), Mark(b'(')] if !is_macro_like(name))
}

fn is_annotation(before: [Side<'_>; 2], has_arguments: bool, alone: bool, after: [Side<'_>; 2]) -> bool {
    let starts_statement = matches!(before[1], Edge | Mark(b';' | b'{' | b'}' | b':'));
    let is_tag = |word: &str| matches!(word, "class" | "struct" | "union" | "enum");
    let is_type = standard::is_primitive;
    let ends_declarator = matches!(after[0], Mark(b';' | b'{' | b'=' | b',' | b':') | Keyword("override" | "const"))
        || matches!(after[0], Name(next) if is_macro_like(next));
    match (before, after) {
        ([_, Keyword(tag)], [Name(_), Mark(b'{' | b':') | Keyword("final")]) if is_tag(tag) => true,
        ([_, Keyword(tag)], _) if is_tag(tag) || tag == "operator" => false,
        (_, [Keyword(next), _]) if !matches!(next, "const" | "volatile" | "operator" | "final" | "override") => {
            standard::starts_declaration(next) || (starts_statement && alone)
        }
        (_, [Keyword("const"), Name(_) | Keyword(_)]) if starts_statement => true,
        ([_, Keyword("case" | "return" | "new" | "throw" | "goto" | "else")], _) => false,
        // A type and a name follow, or a type precedes and a name follows.
        (_, [Name(next), Name(_) | Mark(b'*' | b'&' | b'<' | b':')]) if !is_macro_like(next) => before[1] != Literal,
        ([_, Keyword(ty)], [Name(_) | Mark(b'*'), _]) if is_type(ty) => !has_arguments,
        ([_, Name(_)], [Name(_) | Mark(b'*'), _]) | ([_, Mark(b'*')], [Name(_), _]) if !has_arguments => true,
        ([_, CallEnd] | [CallEnd, Keyword("const" | "noexcept" | "override")], _) => ends_declarator,
        ([Keyword(ty), Name(_)], _) if is_type(ty) => ends_declarator,
        ([Name(_) | Mark(b'*' | b'>' | b'&'), Name(_)] | [_, Mark(b']')], _) => ends_declarator,
        // A line of its own, unless it is the return type of a function on the next, or ends a list.
        (_, [Name(next), Mark(b'(')]) => starts_statement && alone && (has_arguments || is_macro_like(next)),
        (_, [Name(_) | Mark(b'~') | Edge, _]) => starts_statement && alone,
        (_, [Mark(b'}'), _]) => matches!(before[1], Mark(b';' | b'}')) && alone,
        _ => false,
    }
}
