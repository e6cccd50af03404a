//! Takes the preprocessor's lines out of the text, since a grammar can place them only between statements.
//!
//! Macros become definitions, and the words of any blanked text become plain uses. Every branch of a conditional is
//! kept if the branches can follow one another. If the first leaves a bracket or a statement open, only it is parsed.

use rustc_hash::FxHashSet;

use super::lexer::{self, Class, Token};
use super::standard;
use crate::facts::{Builder, DefKind, ExprId, Flags, Parameter, Passing, Role, Spaces, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Parsed,
    /// Under `#if 0`, where the text need not be code.
    Dead,
    /// Code that cannot follow an earlier branch.
    Alternative,
}

struct Conditional {
    outside: Branch,
    /// How many tokens had been kept, and how many brackets were open, at its start.
    kept: usize,
    brackets: isize,
}

/// Blanks the directives in `code`, and returns the tokens that are left.
pub(super) fn strip(code: &mut [u8], builder: &mut Builder<'_>) -> Vec<Token> {
    let tokens = lexer::tokens(code);
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut conditionals: Vec<Conditional> = Vec::new();
    let (mut branch, mut brackets) = (Branch::Parsed, 0);
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        if !line[0].is(b'#') && branch == Branch::Parsed {
            brackets += line.iter().map(|&token| bracket_step(token)).sum::<isize>();
            kept.extend(line);
            continue;
        }
        lexer::blank(code, Span { start: line[0].span.start, end: line[line.len() - 1].span.end });
        let [Token { class: Class::Mark(b'#'), .. }, directive, operands @ ..] = line else {
            if branch == Branch::Alternative {
                use_words(line, &FxHashSet::default(), builder);
            }
            continue;
        };
        match builder.text(directive.span) {
            "define" if branch != Branch::Dead => define_macro(line[0].span.start, operands, builder),
            "if" | "ifdef" | "ifndef" => {
                conditionals.push(Conditional { outside: branch, kept: kept.len(), brackets });
                if matches!(operands, [only] if builder.text(only.span) == "0") {
                    branch = Branch::Dead;
                }
                use_conditions(operands, builder);
            }
            "else" | "elif" | "elifdef" | "elifndef" => {
                let Some(conditional) = conditionals.last() else { continue };
                let last = kept[conditional.kept..].last();
                let ended = last.is_none_or(|last| matches!(last.class, Class::Mark(b';' | b'}' | b',' | b':')));
                let can_follow = ended && brackets == conditional.brackets;
                branch = if can_follow { conditional.outside } else { Branch::Alternative };
                use_conditions(operands, builder);
            }
            "endif" => branch = conditionals.pop().map_or(branch, |conditional| conditional.outside),
            _ => {}
        }
    }
    kept
}

fn bracket_step(token: Token) -> isize {
    match token.class {
        Class::Mark(b'{' | b'(') => 1,
        Class::Mark(b'}' | b')') => -1,
        _ => 0,
    }
}

fn use_conditions(operands: &[Token], builder: &mut Builder<'_>) {
    for token in operands {
        if token.class == Class::Word && builder.text(token.span) != "defined" {
            builder.name(token.span, Spaces::MACRO);
        }
    }
}

fn define_macro(start: u32, operands: &[Token], builder: &mut Builder<'_>) {
    let [name, rest @ ..] = operands else { return };
    let span = Span { start, end: operands[operands.len() - 1].span.end };
    let id = builder.define(DefKind::Macro, name.span, span);
    let is_function = rest.first().is_some_and(|open| open.is(b'(') && open.span.start == name.span.end);
    let close = rest.iter().position(|token| token.is(b')')).filter(|_| is_function);
    let (signature, body) = rest.split_at(close.map_or(0, |close| close + 1));
    let words = || signature.iter().filter(|token| token.class == Class::Word);
    // An empty or a variadic list takes arguments in ways that a call's count does not show.
    if words().next().is_some() && !signature.iter().any(|token| token.is(b'.')) {
        let parameter = |name| Parameter { name, passing: Passing::Positional, optional: false, ty: None };
        let parameters: Vec<_> = words().map(|word| parameter(builder.word(word.span))).collect();
        builder.set_parameters(id, parameters);
    }
    let definition = builder.definition(id);
    definition.spaces = Spaces::MACRO | Spaces::VALUE | Spaces::TYPE;
    definition.body_start = body.first().map_or(span.end, |first| first.span.start);
    definition.flags = Flags::UNSHARED;
    use_words(body, &words().map(|word| builder.text(word.span)).collect(), builder);
}

/// Records each word of text that is not parsed as a use, of a member if it follows `.` or `->`.
pub(super) fn use_words(tokens: &[Token], except: &FxHashSet<&str>, builder: &mut Builder<'_>) {
    let mut previous = ExprId::OPAQUE;
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.class == Class::Word) {
        let word = builder.text(token.span);
        let before = |back: usize| index.checked_sub(back).map(|index| tokens[index].class);
        let next = tokens.get(index + 1).copied();
        let is_pasted = before(1) == Some(Class::Mark(b'#')) || next.is_some_and(|next| next.is(b'#'));
        if is_pasted || except.contains(word) || standard::is_keyword(word) {
            previous = ExprId::OPAQUE;
            continue;
        }
        let spaces = Spaces::VALUE | Spaces::TYPE;
        previous = match (before(3), before(2), before(1)) {
            (.., Some(Class::Mark(b'.'))) | (_, Some(Class::Mark(b'-')), Some(Class::Mark(b'>'))) => {
                builder.member(ExprId::OPAQUE, token.span, Spaces::VALUE)
            }
            (Some(Class::Word), Some(Class::Mark(b':')), Some(Class::Mark(b':'))) => {
                builder.member(previous, token.span, spaces)
            }
            _ => builder.name(token.span, spaces),
        };
        if next.is_some_and(|next| next.is(b'(')) {
            builder.set_role(previous, Role::Call);
        }
    }
}
