//! Finds paths, method calls, `use` and `mod` in tokens that follow no known grammar.

use super::imports::{UseStatement, form};
use super::lower::Lowering;
use super::macros::{is_name, item_kind};
use super::standard;
use super::tokens::{self, Class, Token, text_at};
use crate::facts::{Arguments, ExprId, ExprKind, Operator, Role, ScopeKind, Spaces, Span};

/// A bracket that the scan is inside.
enum Bracket {
    Call {
        callee: ExprId,
        start: u32,
        arguments: Arguments,
    },
    /// The `[` after a value. `indexed` is that value's element, or itself if it is sliced.
    Index {
        indexed: ExprId,
        start: u32,
    },
    /// The `{` of a literal or pattern of a struct or variant.
    Fields {
        of: ExprId,
        start: u32,
    },
    /// The `::<` after a generic type or function, or a `<` inside it.
    TypeArguments(Option<(ExprId, u32)>),
    Scope,
    Other,
}

/// Values, each with the offset at which it starts.
pub(super) type Chains = smallvec::SmallVec<[Option<(ExprId, u32)>; 4]>;

/// The value of the argument that starts `tokens`, if all of it is one of the `chains`.
pub(super) fn whole_chain(tokens: &[Token<'_>], chains: &[Option<(ExprId, u32)>]) -> Option<(ExprId, u32)> {
    let start = tokens.iter().find(|token| !matches!(token.text, "&" | "mut"))?.span.start;
    chains.iter().flatten().copied().find(|&(_, at)| at == start)
}

/// No longer list of type arguments is passed over.
const MAX_TYPE_ARGUMENTS: usize = 32;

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

    /// Only where the tokens `are_expressions` is a call's count of arguments trusted. Gives the chain of members and
    /// calls that ends before each outermost comma, and at the end.
    pub(super) fn scan(&mut self, tokens: &[Token<'t>], mut are_expressions: bool) -> Chains {
        // The expression that ends just before `index`, and where it starts.
        let mut value: Option<(ExprId, u32)> = None;
        let mut chains = Chains::new();
        let mut brackets = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let before = value.take();
            let (rest, next) = (&tokens[index..], tokens.get(index + 1));
            let in_type_arguments = matches!(brackets.last(), Some(Bracket::TypeArguments(_)));
            let mut length = 1;
            if let Some(&Bracket::Fields { of, .. }) = brackets.last() {
                self.scan_field(tokens, index, of);
            }
            match (token.class, token.text) {
                (Class::Open, _) => brackets.push(self.open_bracket(tokens, index, before, are_expressions)),
                (Class::Close, _) => {
                    while brackets.pop_if(|bracket| matches!(bracket, Bracket::TypeArguments(_))).is_some() {}
                    value = brackets.pop().and_then(|bracket| self.close_bracket(bracket, token));
                }
                (_, "::") if text_at(rest, 1) == "<" => {
                    brackets.push(Bracket::TypeArguments(before));
                    length = 2;
                }
                (_, "<") if in_type_arguments => brackets.push(Bracket::TypeArguments(None)),
                (_, ">") if in_type_arguments => {
                    value = brackets.pop().and_then(|bracket| self.close_bracket(bracket, token));
                }
                (_, "," | ";") if brackets.is_empty() => chains.push(before),
                (_, "for") => _ = self.scan_implementation(&tokens[..index], before),
                (Class::String, _) => {
                    self.captured_constants(token);
                    value = Some((self.out.standard_value("str", &[]), token.span.start));
                }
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
        let scopes = brackets.iter().filter(|bracket| matches!(bracket, Bracket::Scope | Bracket::Fields { .. }));
        scopes.for_each(|_| self.out.close());
        chains.push(value);
        chains
    }

    /// `before` is the expression that ends at the bracket at `index`.
    fn open_bracket(
        &mut self,
        tokens: &[Token<'t>],
        index: usize,
        before: Option<(ExprId, u32)>,
        are_expressions: bool,
    ) -> Bracket {
        let inside = tokens::inside(tokens, index);
        if tokens[index].text == "{" {
            let is_module = text_at(tokens, index.wrapping_sub(2)) == "mod";
            self.out.open(if is_module { ScopeKind::Barrier } else { ScopeKind::Block }, None);
        }
        match (tokens[index].text, before) {
            ("(", Some((callee, start))) => Bracket::Call { callee, start, arguments: count(inside, are_expressions) },
            ("[", Some((of, start))) => {
                let is_slice = tokens::outermost(inside).any(|at| inside[at].text == "..");
                Bracket::Index { indexed: if is_slice { of } else { self.out.operate(Operator::Index, of) }, start }
            }
            ("{", Some((ty, start))) if text_at(tokens, index - 1).starts_with(char::is_uppercase) => {
                Bracket::Fields { of: ty, start }
            }
            ("{", _) => Bracket::Scope,
            _ => Bracket::Other,
        }
    }

    /// The expression that the bracket ends, and where that starts.
    fn close_bracket(&mut self, bracket: Bracket, close: &Token<'t>) -> Option<(ExprId, u32)> {
        if matches!(bracket, Bracket::Scope | Bracket::Fields { .. }) {
            self.out.close();
        }
        match bracket {
            Bracket::Call { callee, start, arguments } => {
                let call = self.out.call(callee, Span { start, end: close.span.end }, arguments);
                Some((self.result_of(callee, call), start))
            }
            Bracket::Index { indexed, start } => Some((indexed, start)),
            Bracket::Fields { of, start } => Some((self.out.instance_of(of), start)),
            // What follows is no path, since the scan does not know the arguments.
            Bracket::TypeArguments(generic) => {
                let (generic, start) = generic?;
                let generic = self.out.derived(ExprKind::Stored(generic));
                Some((self.out.applied(generic, &[ExprId::OPAQUE]), start))
            }
            Bracket::Scope | Bracket::Other => None,
        }
    }

    /// Uses the field of the struct or variant `ty` that the token at `index` names, if it names one.
    fn scan_field(&mut self, tokens: &[Token<'t>], index: usize, ty: ExprId) {
        let (name, before, after) = (&tokens[index], text_at(tokens, index - 1), text_at(tokens, index + 1));
        if is_name(name) && matches!(before, "{" | "," | "ref") && matches!(after, ":" | "," | "}") {
            let field = ExprKind::Keyword(self.out.instance_of(ty), self.out.word(self.plain(name.span)));
            self.out.push(field, name.span.start);
        }
    }

    /// Notes that the trait of an `impl Trait for` may be implemented for any type, since the macro chooses which.
    /// `head` ends before the `for`, and `path` is what ends there.
    fn scan_implementation(&mut self, head: &[Token<'t>], path: Option<(ExprId, u32)>) -> Option<()> {
        let mut depth = 0;
        let name = head.iter().rev().take(MAX_TYPE_ARGUMENTS).find(|token| {
            depth += i32::from(token.text == ">") - i32::from(token.text == "<");
            depth == 0 && token.text != "<"
        });
        let name = name.filter(|name| name.text.starts_with(char::is_uppercase))?;
        let implemented = path.map_or_else(
            || {
                let name = ExprKind::Name(self.out.word(name.span), self.out.scope(), Spaces::TYPE);
                self.out.derived(name)
            },
            |(path, _)| path,
        );
        let anything = self.out.builtin();
        self.empty_implementation(anything, implemented);
        Some(())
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
