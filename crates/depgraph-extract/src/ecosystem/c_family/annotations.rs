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
    /// Either half of `::`.
    Scope,
    /// The `)` that ends a parameter list or a call, not a cast or a condition.
    CallEnd,
}

use Side::{CallEnd, Edge, Keyword, Literal, Mark, Name, Scope};

/// The tokens of a type that is passed to a macro are at most this many.
const LONGEST_TYPE: usize = 8;

struct Code<'c, 't> {
    source: &'t str,
    tokens: &'c [Token],
    /// For each parenthesis, the position of its partner.
    partners: Vec<Option<usize>>,
    text: &'c mut [u8],
    builder: &'c mut Builder<'t>,
}

pub(super) fn blank_macros<'t>(source: &'t str, tokens: &[Token], text: &mut [u8], builder: &mut Builder<'t>) {
    let mut code = Code { source, tokens, partners: partners(tokens), text, builder };
    let mut before = [Edge, Edge];
    // For each open parenthesis: where it closes, and whether it holds the arguments of a call.
    let mut lists: Vec<(usize, bool)> = Vec::new();
    let mut index = 0;
    while index < tokens.len() {
        while lists.pop_if(|&mut (close, _)| close <= index).is_some() {}
        let side = code.side(index);
        let starts_argument = matches!(before[1], Mark(b'(' | b',')) && lists.last().is_some_and(|list| list.1);
        if starts_argument && let Some(end) = code.blank_type(index) {
            (before, index) = ([before[1], Literal], end);
            continue;
        }
        match side {
            Name(word) => {
                if let Some(end) = code.blank_macro(word, index, before) {
                    index = end;
                    continue;
                }
            }
            Mark(b'(') => lists.extend(code.partners[index].map(|close| (close, is_call(before)))),
            // The C++ grammar lacks `new T*[n]`.
            Mark(b'*') if code.side(index + 1) == Mark(b'[') => code.blank(index, index + 1),
            _ => {}
        }
        before = match (before, side) {
            ([_, Mark(b'*')], Keyword("const")) => before,
            // What follows is a member, never an item of a list.
            ([Keyword("struct" | "union" | "class"), Name(_)] | [_, Keyword("struct" | "union")], Mark(b'{')) => {
                [before[1], Mark(b';')]
            }
            _ => [before[1], side],
        };
        index += 1;
    }
}

/// Whether a `(` after these starts arguments, not parameters.
fn is_call(before: [Side<'_>; 2]) -> bool {
    match before {
        // The grammars know this one.
        [_, Name("offsetof")] => false,
        [Mark(b';' | b'{' | b'}'), Name(callee)] => {
            is_macro_like(callee) || callee.contains('_') && callee.starts_with(char::is_lowercase)
        }
        [Mark(mark), Name(_)] => b"=(,?+-!|[)".contains(&mark),
        [Keyword("return" | "else"), Name(_)] => true,
        _ => false,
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
            Class::Mark(b':')
                if [index.wrapping_sub(1), index + 1]
                    .iter()
                    .any(|&at| self.tokens.get(at).is_some_and(|one| one.is(b':'))) =>
            {
                Scope
            }
            Class::Mark(mark) => Mark(mark),
        }
    }

    fn blank(&mut self, from: usize, to: usize) {
        lexer::blank(self.text, Span { start: self.tokens[from].span.start, end: self.tokens[to - 1].span.end });
    }

    /// Where the type that starts at `index` ends, if it is a whole argument.
    fn type_end(&self, index: usize) -> Option<usize> {
        let rest = self.tokens[index..].iter().take(LONGEST_TYPE);
        let end = index + rest.take_while(|token| matches!(token.class, Class::Word | Class::Mark(b'*'))).count();
        (end > index && !self.tokens[index].is(b'*') && matches!(self.side(end), Mark(b',' | b')') | CallEnd))
            .then_some(end)
    }

    /// Turns the `char *` of `va_arg(list, char *)` into a number, and says where it ends.
    fn blank_type(&mut self, index: usize) -> Option<usize> {
        let end = self.type_end(index)?;
        let has_keyword =
            matches!(self.side(index), Keyword(word) if word == "const" || standard::starts_declaration(word));
        if !has_keyword && !self.tokens[end - 1].is(b'*') {
            return None;
        }
        if let Some(name) = (index..end).find(|&at| matches!(self.side(at), Name(_))) {
            self.builder.name(self.tokens[name].span, Spaces::TYPE);
        }
        self.blank(index, end);
        self.text[self.tokens[index].span.start as usize] = b'0';
        Some(end)
    }

    /// Blanks the word at `index` if it is a macro that the grammar cannot place, and says where to go on.
    fn blank_macro(&mut self, word: &str, index: usize, before: [Side<'_>; 2]) -> Option<usize> {
        let close = self.partners.get(index + 1).copied().flatten().filter(|&close| close > index);
        let next = self.side(index + 1);
        // No name can stand before a type's keyword, however it is spelled: `asmlinkage int f()`.
        let precedes_type = matches!(next, Keyword(ty) if standard::is_primitive(ty) || ty == "struct")
            || matches!([next, self.side(index + 2)], [Name(ty), Name(name)] if ty.ends_with("_t") && !is_macro_like(name));
        if matches!(word, "signals" | "slots" | "Q_SIGNALS" | "Q_SLOTS") && next == Mark(b':') {
            let end = match before[1] {
                Keyword("public" | "protected" | "private") => index + 1,
                Mark(b';' | b'{' | b'}' | b':') => index + 2,
                _ => return None,
            };
            self.blank(index, end);
            return Some(end);
        } else if close.is_none() && before[1] != Literal && !precedes_type && !is_macro_like(word) {
            return None;
        }
        let end = close.unwrap_or(index) + 1;
        let after = [self.side(end), self.side(end + 1)];
        let starts_statement = matches!(before[1], Edge | Mark(b';' | b'{' | b'}'));
        let follows_head = matches!(before[1], Mark(b':' | b')') | CallEnd | Keyword("else"));
        if close.is_some() && self.heads_block(word, index, after[0], starts_statement, follows_head) {
            let gap = &mut self.text[self.tokens[end - 1].span.end as usize];
            *gap = if gap.is_ascii_whitespace() { b';' } else { *gap };
            return None;
        }
        if close.is_some() && is_macro_like(word) && self.wraps(index, end, before[1], after) {
            self.blank(index, index + 2);
            self.blank(end - 1, end);
            self.builder.name(self.tokens[index].span, Spaces::MACRO);
            return Some(index + 2);
        }
        let alone = self.tokens[index].starts_line && self.tokens.get(end).is_none_or(|next| next.starts_line);
        let lacks_semicolon = match after[0] {
            Keyword("const" | "noexcept" | "override" | "try" | "throw" | "requires") => false,
            Name(next) => alone && (!is_macro_like(next) || is_macro_like(word) || after[1] == Mark(b'(')),
            Keyword(_) | Edge | Mark(b'}') => alone,
            _ => false,
        };
        let in_string = before[1] == Literal && before[0] != Keyword("extern");
        let is_pointer_convention =
            before[1] == Mark(b'(') && after[0] == Mark(b'*') && self.side(end + 3) == Mark(b'(');
        let is_macro = in_string
            || precedes_type
            || (close.is_some()
                && lacks_semicolon
                && (starts_statement || before[1] == Mark(b',') && matches!(after[0], Name(_))))
            || (is_macro_like(word)
                && (is_pointer_convention && matches!(self.side(end + 2), Mark(b')') | CallEnd)
                    || is_annotation(before, close.is_some(), alone, after)));
        is_macro.then(|| {
            self.blank(index, end);
            directives::use_words(&self.tokens[index..end], &FxHashSet::default(), self.builder);
            end
        })
    }

    /// `API(char *) name(` and `UNUSED(static int name(void))`.
    fn wraps(&self, index: usize, end: usize, before: Side<'_>, after: [Side<'_>; 2]) -> bool {
        let is_type = self.type_end(index + 2) == Some(end - 1)
            && matches!(after, [Name(name), Mark(b'(')] if !is_macro_like(name));
        let is_declaration = matches!(self.side(index + 2), Keyword(word) if standard::starts_declaration(word))
            && self.side(end - 2) == CallEnd;
        matches!(before, Edge | Mark(b';' | b'{' | b'}') | Keyword("extern" | "static")) && (is_type || is_declaration)
    }

    /// `list_for_each(a, b) {` and `TEST_CASE("name") {`, which read as a call and a block once a `;` parts them.
    fn heads_block(
        &self,
        word: &str,
        index: usize,
        next: Side<'_>,
        starts_statement: bool,
        follows_head: bool,
    ) -> bool {
        let is_loop = (starts_statement || follows_head)
            && ["for_each", "foreach", "FOREACH", "FOR_EACH"].iter().any(|part| word.contains(part));
        let is_case = starts_statement && self.side(index + 2) == Literal;
        (is_loop && matches!(next, Mark(b'{') | Name(_) | Keyword(_))) || (is_case && next == Mark(b'{'))
    }
}

/// In capitals, or reserved with two underscores.
pub(super) fn is_macro_like(word: &str) -> bool {
    let reserved = word.starts_with("__") || (word.starts_with('_') && word.ends_with('_'));
    word.len() > 2 && (reserved || !word.bytes().any(|byte| byte.is_ascii_lowercase()))
}

fn is_annotation(before: [Side<'_>; 2], has_arguments: bool, alone: bool, after: [Side<'_>; 2]) -> bool {
    let starts_statement = matches!(before[1], Edge | Mark(b';' | b'{' | b'}' | b':'));
    let is_tag = |word: &str| matches!(word, "class" | "struct" | "union" | "enum");
    let is_type = standard::is_primitive;
    let ends_declarator =
        matches!(after[0], Mark(b';' | b'{' | b'=' | b',' | b':') | CallEnd | Keyword("override" | "const"))
            || matches!(after[0], Name(next) if is_macro_like(next));
    match (before, after) {
        ([_, Keyword(tag)], [Name(_), Mark(b'{' | b':') | Keyword("final")]) if is_tag(tag) => true,
        ([_, Keyword(tag)], _) if is_tag(tag) || tag == "operator" => false,
        (_, [Keyword(next), _]) if !matches!(next, "const" | "volatile" | "operator" | "final" | "override") => {
            standard::starts_declaration(next) || (starts_statement && alone)
        }
        (_, [Keyword("const"), Name(_) | Keyword(_)]) if starts_statement => true,
        ([_, Mark(mark)], [Literal, _]) => matches!(mark, b'(' | b',' | b'='),
        ([_, Keyword("case" | "return" | "new" | "throw" | "goto" | "else")], _) => false,

        ([_, Mark(b'*') | Keyword("void" | "int")], [Name(next), Mark(b'(')]) if !is_macro_like(next) => true,
        // A type and a name follow, or a type precedes and a name follows.
        (_, [Name(next), Name(_) | Mark(b'*' | b'&' | b'<') | Scope]) if !is_macro_like(next) => before[1] != Literal,
        ([_, Keyword(ty)], [Name(_) | Mark(b'*'), _]) if is_type(ty) => !has_arguments,
        ([_, Name(_)], [Name(_) | Mark(b'*'), _]) | ([_, Mark(b'*')], [Name(_), _]) if !has_arguments => true,

        ([Keyword(ty), Name(_)], _) if is_type(ty) => ends_declarator,
        (
            [Name(_) | Mark(b'*' | b'>' | b'&'), Name(_)]
            | [_, Mark(b']') | CallEnd]
            | [CallEnd, Keyword("const" | "noexcept" | "override")],
            _,
        ) => ends_declarator,
        // A line of its own, unless it is the return type of a function on the next, or ends a list.
        (_, [Name(next), Mark(b'(')]) => starts_statement && alone && (has_arguments || is_macro_like(next)),
        (_, [Name(_) | Mark(b'~') | Edge, _]) => {
            (starts_statement || before[1] == Mark(b',')) && alone && after[1] != CallEnd
        }
        (_, [Mark(b'}'), _]) => matches!(before[1], Mark(b';' | b'}')) && alone,
        _ => false,
    }
}
