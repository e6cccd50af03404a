//! Finds paths, method calls, `use` and `mod` in tokens that follow no known grammar.

use super::imports::{UseStatement, form};
use super::lower::Lowering;
use super::macros::{is_name, item_kind};
use super::standard;
use super::tokens::{self, Class, Token, text_at};
use crate::facts::{Arguments, ExprId, Operator, Role, ScopeKind, Spaces, Span};

/// A bracket that the scan is inside.
enum Bracket {
    Call { callee: ExprId, start: u32, arguments: Arguments },
    Scope,
    Other,
}

impl<'t> Lowering<'t> {
    /// The path that starts `tokens`, and its length. Without `spaces`, what follows it and its spelling decide them.
    pub(super) fn path_in_tokens(&mut self, tokens: &[Token<'t>], spaces: Option<Spaces>) -> Option<(ExprId, usize)> {
        let mut index = usize::from(text_at(tokens, 0) == "::");
        let is_word = |index: usize| tokens.get(index).is_some_and(|token| token.class == Class::Word);
        if !is_word(index) {
            return None;
        }
        let mut path = (index == 1).then(|| self.anchor(form::GLOBAL, 0, tokens[0].span));
        while text_at(tokens, index + 1) == "::" && is_word(index + 2) {
            path = Some(self.segment(path, tokens[index].span, Spaces::TYPE));
            index += 2;
        }
        let spaces = spaces.unwrap_or(match text_at(tokens, index + 1) {
            "!" => Spaces::MACRO,
            _ if tokens[index].text.starts_with(char::is_uppercase) => Spaces::TYPE | Spaces::VALUE,
            _ => Spaces::VALUE,
        });
        Some((self.segment(path, tokens[index].span, spaces), index + 1))
    }

    /// Only where the tokens `are_expressions` is a call's count of arguments trusted.
    pub(super) fn scan(&mut self, tokens: &[Token<'t>], mut are_expressions: bool) {
        // The expression that ends just before `index`, and where it starts.
        let mut value: Option<(ExprId, u32)> = None;
        let mut brackets = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let before = value.take();
            let (rest, next) = (&tokens[index..], tokens.get(index + 1));
            let mut length = 1;
            match (token.class, token.text) {
                (Class::Open, "{") => {
                    let is_module = text_at(tokens, index.wrapping_sub(2)) == "mod";
                    self.out.open(if is_module { ScopeKind::Barrier } else { ScopeKind::Block }, None);
                    brackets.push(Bracket::Scope);
                }
                (Class::Open, bracket) => brackets.push(match before.filter(|_| bracket == "(") {
                    Some((callee, start)) => {
                        Bracket::Call { callee, start, arguments: count(tokens::inside(rest, 0), are_expressions) }
                    }
                    None => Bracket::Other,
                }),
                (Class::Close, _) => match brackets.pop() {
                    Some(Bracket::Call { callee, start, arguments }) => {
                        let call = self.out.call(callee, Span { start, end: token.span.end }, arguments);
                        value = Some((self.result_of(callee, call), start));
                    }
                    Some(Bracket::Scope) => self.out.close(),
                    _ => {}
                },
                (Class::String, _) => self.captured_constants(token),
                (_, "#") if text_at(rest, 1) == "[" => length += rest[1].width,
                (_, "?") => value = before.map(|(of, start)| (self.out.operate(Operator::Unwrap, of), start)),
                (_, "." | "::") if token.text == "." || text_at(tokens, index.wrapping_sub(1)) == ">" => {
                    let (of, start) = before.unwrap_or((ExprId::OPAQUE, token.span.start));
                    if let Some(name) = next.filter(|name| is_name(name) || name.class == Class::Literal) {
                        value = Some((self.member(of, name.span, matches!(text_at(rest, 2), "(" | "::")), start));
                    } else if text_at(rest, 1) == "await" {
                        value = before;
                    }
                    length += usize::from(next.is_some_and(|name| matches!(name.class, Class::Word | Class::Literal)));
                }
                (_, "self") if text_at(rest, 1) != "::" => value = Some((self.out.self_value(), token.span.start)),
                (Class::Word, word) if standard::is_keyword(word) => length = self.scan_keyword(tokens, index),
                // The name of a field, a parameter or an argument.
                (Class::Word, _)
                    if matches!(text_at(rest, 1), ":" | "=") && !token.text.starts_with(char::is_uppercase) => {}
                (Class::Word, _) | (_, "::") => {
                    let Some((path, end)) = self.path_in_tokens(rest, None) else {
                        index += 1;
                        continue;
                    };
                    length = end;
                    if text_at(rest, end) != "!" {
                        value = Some((path, token.span.start));
                    } else if let Some(open) = rest.get(end + 1).filter(|open| open.class == Class::Open) {
                        self.out.set_role(path, Role::Call);
                        are_expressions &= standard::takes_expressions(rest[end - 1].text);
                        let call = Span { start: token.span.start, end: rest[end + open.width].span.end };
                        if self.is_special(rest[end - 1].text, tokens::inside(rest, end + 1), call) {
                            length += 1 + open.width;
                        }
                    }
                }
                _ => {}
            }
            index += length;
        }
        brackets.iter().filter(|bracket| matches!(bracket, Bracket::Scope)).for_each(|_| self.out.close());
    }

    /// Reads what the keyword at `index` introduces, and returns how many tokens that takes.
    fn scan_keyword(&mut self, tokens: &[Token<'t>], index: usize) -> usize {
        let rest = &tokens[index..];
        let public = matches!(text_at(tokens, index.wrapping_sub(1)), "pub" | ")");
        let through = |last: usize| Span { start: rest[0].span.start, end: rest[last].span.end };
        match rest[0].text {
            "use" => {
                let in_tree = |token: &Token<'_>| token.class == Class::Word || matches!(token.text, "::" | "{" | "*");
                let end = tokens::outermost(rest).find(|&at| !in_tree(&rest[at])).unwrap_or(rest.len());
                self.use_tree(&rest[1..end], UseStatement { span: through(end - 1), public, certain: false });
                end
            }
            "mod" if text_at(rest, 2) == ";" && is_name(&rest[1]) && self.out.scope() == self.module() => {
                self.file_module(self.plain(rest[1].span), through(2), public);
                3
            }
            word if word == "mod" || item_kind(word).is_some() => {
                1 + usize::from(rest.get(1).is_some_and(is_name) && text_at(rest, 2) != "::")
            }
            _ => 1,
        }
    }

    /// The constants that a format string names, as in `"{LIMIT}"`.
    fn captured_constants(&mut self, string: &Token<'t>) {
        for (brace, _) in string.text.match_indices('{').filter(|&(at, _)| !string.text[..at].ends_with('{')) {
            let after = &string.text[brace + 1..];
            let length = after.bytes().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')).count();
            if after.starts_with(char::is_uppercase) && after[length..].starts_with(['}', ':']) {
                let start = string.span.start as usize + brace + 1;
                self.out.name(Span::new(start, start + length), Spaces::VALUE);
            }
        }
    }
}

/// A comma may also separate generic arguments or a closure's parameters, and an attribute may remove an argument.
fn count(arguments: &[Token<'_>], are_expressions: bool) -> Arguments {
    let open = !are_expressions || tokens::outermost(arguments).any(|at| matches!(arguments[at].text, "<" | "|" | "#"));
    let positional = if open { 0 } else { tokens::split_at_commas(arguments).filter(|one| !one.is_empty()).count() };
    Arguments { positional: positional as u32, open, ..Arguments::default() }
}
