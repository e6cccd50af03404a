//! The second look inside macros, which are never expanded.
//!
//! A call whose arguments parse as items is walked as if they stood in its place, and so is each branch of a
//! `cfg_if!`. Anything else is scanned token by token for paths, method calls, `use`, `mod` and the heads of items.

use super::imports::{UseStatement, form, note};
use super::lower::{Field, GRAMMAR, Kind, Lowering, Visit};
use super::tokens::{self, Class, Token, text_at};
use super::{repair, standard};
use crate::facts::{
    Arguments, DefId, DefKind, ExprId, ExprKind, Flags, Import, ImportKind, Role, ScopeKind, Spaces, Span,
};
use crate::syntax::{self, Children};

/// Calls nested deeper than this are only scanned, which bounds both the recursion and how often text is parsed.
const MAX_EXPANSIONS: usize = 6;

/// A bracket that the scan is inside.
enum Bracket {
    Call { callee: ExprId, start: u32 },
    Scope,
    Other,
}

impl<'t> Lowering<'t> {
    /// `tokens` follow `macro_rules!`.
    pub(super) fn macro_definition(&mut self, tokens: &[Token<'t>], span: Span) {
        let Some(name) = tokens.first() else { return };
        let exported = self.attributes.macro_export;
        let id = self.define(DefKind::Macro, name.span, span, exported);
        self.out.definition(id).flags |= Flags::NO_GLOB;
        self.out.definition(id).body_start = name.span.end;
        if exported {
            self.out.note(note::MACRO_EXPORT, self.out.text(self.plain(name.span)));
        }
        let rules = tokens::inside(tokens, 1);
        let heads = rules.windows(2).filter(|pair| item_kind(pair[0].text).is_some() && is_name(&pair[1]));
        self.macros.insert(name.text, (id, heads.map(|pair| pair[1].span).collect()));
        self.out.open(ScopeKind::Block, None);
        for arrow in tokens::outermost(rules).filter(|&at| rules[at].text == "=>") {
            self.scan(tokens::inside(rules, arrow + 1));
        }
        self.out.close();
    }

    pub(super) fn macro_call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let path = node.children().field(Field::Macro)?;
        self.out.set_role(path.expr(), Role::Call);
        let name = self.last_word(path.span);
        let all = self.lex(node.children().kind(Kind::TokenTree)?.span);
        let arguments = tokens::inside(&all, 0);
        if self.is_special(name, arguments, node.span) {
            return None;
        }
        if matches!(name, "cfg_if" | "cfg_select") {
            for branch in tokens::outermost(arguments).filter(|&at| arguments[at].text == "{") {
                self.macro_arguments(name, tokens::inside(arguments, branch));
            }
        } else {
            self.macro_arguments(name, arguments);
        }
        (name == "format").then(|| self.out.builtin())
    }

    /// Handles the macros whose arguments are not code of this file.
    fn is_special(&mut self, name: &str, arguments: &[Token<'t>], call: Span) -> bool {
        let form = match name {
            "include" => form::INCLUDE,
            "include_str" | "include_bytes" => form::ASSET,
            _ => {
                return matches!(
                    name,
                    "cfg" | "quote" | "quote_spanned" | "parse_quote" | "parse_quote_spanned" | "stringify"
                );
            }
        };
        let mut strings = arguments.iter().filter_map(|token| Some(token.contents()?.0)).peekable();
        let in_package = strings.next_if_eq(&"CARGO_MANIFEST_DIR").is_some();
        let words = arguments.iter().filter(|token| token.class == Class::Word && token.text != "concat");
        let path: String = strings.collect();
        if words.count() > usize::from(in_package) {
            if form == form::INCLUDE {
                let specifier = self.out.intern(path);
                self.out.import(specifier, ImportKind::Load, Import::COMPUTED, call);
                self.out.note(note::UNEXPANDED, "");
            }
            return true;
        }
        let specifier = self.out.intern(if in_package { path.trim_start_matches('/').to_owned() } else { path });
        let import = self.out.import(specifier, ImportKind::Load, form, call);
        self.out.import_mut(import).detail = in_package.then_some(specifier);
        if form == form::INCLUDE {
            let included = self.out.push_as(ExprKind::Import(import), call.start, Role::Silent);
            self.out.glob(included);
        }
        true
    }

    fn macro_arguments(&mut self, name: &str, arguments: &[Token<'t>]) {
        let among_items = self.out.scope() == self.module();
        let has_items = tokens::outermost(arguments).any(|at| {
            let word = arguments[at].text;
            item_kind(word).is_some()
                || matches!(word, "mod" | "use" | "impl" | "extern")
                || (among_items && word == "!")
        });
        if has_items && self.walk_as_items(arguments) {
            return;
        }
        if has_items {
            self.item_heads(arguments);
        }
        if among_items {
            self.generated_names(name, arguments);
        }
        self.scan(arguments);
    }

    fn walk_as_items(&mut self, tokens: &[Token<'t>]) -> bool {
        let (Some(first), Some(last), true) = (tokens.first(), tokens.last(), self.expansions < MAX_EXPANSIONS) else {
            return false;
        };
        let text = self.out.text(Span { start: first.span.start, end: last.span.end });
        let parsed = syntax::parse_repaired(&GRAMMAR.language, text.as_bytes(), repair::repair);
        let Some(tree) = parsed.ok().filter(|tree| !tree.root_node().has_error()) else { return false };
        self.expansions += 1;
        syntax::walk(&GRAMMAR, &tree, first.span.start as usize, self);
        self.expansions -= 1;
        true
    }

    /// Defines the items of a macro with a syntax of its own, such as `bitflags!` or `lazy_static!`.
    fn item_heads(&mut self, tokens: &[Token<'t>]) {
        let in_type = self.out.facts.scope(self.out.scope()).kind == ScopeKind::ClosedType;
        let mut start = 0;
        for end in tokens::outermost(tokens).filter(|&at| matches!(tokens[at].text, ";" | "{")) {
            let next = end + tokens[end].width;
            let item = &tokens[std::mem::replace(&mut start, next)..next];
            let head = tokens::outermost(item).find_map(|at| {
                let name = item.get(at + 1 + usize::from(matches!(text_at(item, at + 1), "ref" | "mut")))?;
                Some((item_kind(item[at].text).filter(|_| is_name(name))?, name.span, &item[..at]))
            });
            let Some((kind, name, before)) = head else { continue };
            let kind = if in_type && kind == DefKind::Function { DefKind::Method } else { kind };
            let span = Span { start: item[0].span.start, end: tokens[next - 1].span.end };
            if before.windows(2).any(|pair| pair[0].text == "[" && pair[1].text == "test") {
                self.mark_test(span);
            }
            let id = self.define(kind, name, span, before.iter().any(|token| token.text == "pub"));
            self.out.definition(id).flags |= Flags::DECORATED;
            self.out.definition(id).body_start = tokens[end].span.start;
        }
    }

    /// Notes the names that a call may define, as aliases that no lookup finds. The resolver makes them the last
    /// resort of their module.
    fn generated_names(&mut self, name: &str, arguments: &[Token<'t>]) {
        self.out.note(note::UNEXPANDED, "");
        let mut names = self.macros.get_mut(name).map(|(_, heads)| std::mem::take(heads)).unwrap_or_default();
        for (at, token) in arguments.iter().enumerate() {
            let (before, after) = (text_at(arguments, at.wrapping_sub(1)), text_at(arguments, at + 1));
            if is_name(token) && !matches!(before, "::" | ".") && !matches!(after, "::" | "!" | ".") {
                names.push(token.span);
            }
        }
        let file = self.out.push_as(ExprKind::Definition(DefId::FILE), 0, Role::Silent);
        names.retain(|&name| !standard::is_in_prelude(self.out.text(name)));
        for name in names {
            let key = self.out.word(self.plain(name));
            self.out.alias(key, name.start, file).spaces = Spaces::empty();
        }
    }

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

    /// Finds the uses in tokens that may be anything.
    pub(super) fn scan(&mut self, tokens: &[Token<'t>]) {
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
                    Some((callee, start)) => Bracket::Call { callee, start },
                    None => Bracket::Other,
                }),
                (Class::Close, _) => match brackets.pop() {
                    Some(Bracket::Call { callee, start }) => {
                        let arguments = Arguments { open: true, ..Arguments::default() };
                        let call = self.out.call(callee, Span { start, end: token.span.end }, arguments);
                        value = Some((self.result_of(callee, call), start));
                    }
                    Some(Bracket::Scope) => self.out.close(),
                    _ => {}
                },
                (Class::String, _) => self.captured_constants(token),
                (_, "#") if text_at(rest, 1) == "[" => length += rest[1].width,
                (_, "?") => value = before.map(|(of, start)| (self.out.push(ExprKind::Held(of), start), start)),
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

fn item_kind(keyword: &str) -> Option<DefKind> {
    Some(match keyword {
        "struct" | "enum" => DefKind::Class,
        "trait" => DefKind::Interface,
        "type" => DefKind::TypeAlias,
        "fn" => DefKind::Function,
        "const" | "static" => DefKind::Variable,
        _ => return None,
    })
}

fn is_name(token: &Token<'_>) -> bool {
    token.class == Class::Word && !token.text.starts_with('$') && !standard::is_keyword(token.text)
}
