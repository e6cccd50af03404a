//! The second look inside macros. Only [`generated`](super::generated) expands any, to learn the names of functions.
//!
//! A call whose arguments parse as items is walked as if they stood in its place, and so is each branch of a
//! `cfg_if!`. Arguments that bind names are walked as expressions or a block. Anything else is scanned token by token.

use rustc_hash::FxHashMap;

use super::attributes::Attributes;
use super::imports::{form, note};
use super::lower::{Field, GRAMMAR, Kind, Lowering, Visit};
use super::scan::whole_chain;
use super::standard;
use super::tokens::{self, Class, Token, text_at};
use crate::facts::{
    DefKind, ExprId, ExprKind, Flags, Import, ImportKind, Limit, Operator, Role, ScopeKind, Spaces, Span,
};
use crate::syntax::{self, Children};
use crate::text::is_word_byte;

/// Calls nested deeper than this are only scanned, which bounds both the recursion and how often text is parsed.
pub(super) const MAX_EXPANSIONS: usize = Limit::MacroDepth.most();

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
        self.generators.add(name.text, id, rules);
        if !exported && let Some(items) = self.plain_items(name.text, rules, span) {
            // The items are the module's, so the macro's own span ends before them.
            self.out.definition(id).span.end = name.span.end;
            self.attributes = Attributes::default();
            self.macro_arguments(name.text, items);
            return;
        }
        if rules.windows(3).any(|three| [three[0].text, three[1].text, three[2].text] == ["[", "test", "]"]) {
            self.test_macros.insert(name.text);
        }
        let heads = rules.windows(2).filter(|pair| item_kind(pair[0].text).is_some() && is_name(&pair[1]));
        self.macros.insert(name.text, heads.map(|pair| pair[1].span).collect());
        self.out.open(ScopeKind::Block, None);
        for arrow in tokens::outermost(rules).filter(|&at| rules[at].text == "=>") {
            self.scan(tokens::inside(rules, arrow + 1), false);
        }
        self.out.close();
    }

    /// The body of a macro that takes nothing and is called further on in its file, and so only wraps some items.
    fn plain_items<'a>(&self, name: &str, rules: &'a [Token<'t>], span: Span) -> Option<&'a [Token<'t>]> {
        let body = tokens::inside(rules, 3);
        let is_plain = text_at(rules, 2) == "=>"
            && rules.len() <= body.len() + 6
            && self.out.scope() == self.module()
            && tokens::outermost(body).any(|at| matches!(body[at].text, "mod" | "pub"));
        let is_called_later = || {
            let calls = self.unindented_calls.get_or_init(|| unindented_calls(self.source));
            calls.get(name).is_some_and(|&last| last >= span.end as usize)
        };
        (is_plain && is_called_later()).then(|| &rules[3..])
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
        if self.out.scope() == self.module() && (self.test_macros.contains(name) || standard::is_test_macro(name)) {
            self.mark_test(node.span);
        }
        if matches!(name, "cfg_if" | "cfg_select") {
            for branch in tokens::outermost(arguments).filter(|&at| arguments[at].text == "{") {
                self.macro_arguments(name, &arguments[branch..]);
            }
            return None;
        }
        let defined_before = self.out.facts.definitions.len();
        let first = self.macro_arguments(name, &all);
        self.define_generated(path.span, &all, defined_before);
        match name {
            "format" => Some(self.out.standard_value("String", &[])),
            "vec" => Some(self.out.standard_value("Vec", &[first.unwrap_or(ExprId::OPAQUE)])),
            "try" | "r#try" => Some(self.out.operate(Operator::Unwrap, first?)),
            "dbg" => first.filter(|_| tokens::split_at_commas(arguments).count() == 1),
            _ => standard::diverges(name).then(|| self.out.null()),
        }
    }

    /// Handles the macros whose arguments are not code of this file.
    pub(super) fn is_special(&mut self, name: &str, arguments: &[Token<'t>], call: Span) -> bool {
        if matches!(name, "cargo_bin" | "cargo_bin_cmd") || text_at(arguments, 0).starts_with("\"CARGO_BIN_EXE_") {
            self.runs_binary(call);
        }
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

    /// `group` is the arguments with their brackets. Gives the value of the first.
    fn macro_arguments(&mut self, name: &str, group: &[Token<'t>]) -> Option<ExprId> {
        let arguments = tokens::inside(group, 0);
        let (first, last) = (group.first()?, group.get(arguments.len() + 1)?);
        let span = Span { start: first.span.start, end: last.span.end };
        let among_items = self.out.scope() == self.module();
        let has_items = tokens::outermost(arguments).any(|at| {
            let word = arguments[at].text;
            item_kind(word).is_some()
                || matches!(word, "mod" | "use" | "impl" | "extern")
                || (among_items && word == "!")
        });
        if has_items && self.walk_as_code(span, b' ', b" ") {
            return None;
        }
        if has_items && self.expansions >= MAX_EXPANSIONS {
            self.out.reached(Limit::MacroDepth);
        }
        if among_items {
            self.generated_names(name, arguments, span);
        }
        if has_items {
            self.item_heads(arguments);
        }
        // Only a parse knows what a pattern binds, but the scan costs far less.
        let binds = group[..=arguments.len()].windows(2).any(|pair| {
            matches!((pair[0].text, pair[1].text), ("(" | "," | "=" | "move", "|") | (_, "let" | "for" | "match"))
        });
        if binds && self.walk_as_code(span, b'[', b"];") {
            return Some(self.last_element);
        }
        if binds && self.walk_as_code(span, b'{', b"}") {
            return None;
        }
        let chains = self.scan(arguments, standard::takes_expressions(name));
        self.formatted_values(name, arguments, &chains);
        whole_chain(arguments, &chains).map(|(value, _)| value)
    }

    /// Walks the text of `group` with its brackets replaced, if it then parses.
    fn walk_as_code(&mut self, group: Span, open: u8, close: &[u8]) -> bool {
        if self.expansions >= MAX_EXPANSIONS {
            return false;
        }
        let inside = self.out.text(Span { start: group.start + 1, end: group.end - 1 });
        let text = [&[open], inside.as_bytes(), close].concat();
        let parsed = syntax::parse(&GRAMMAR.language, &text);
        let Some(tree) = parsed.ok().filter(|tree| !tree.root().has_error()) else { return false };
        self.expansions += 1;
        syntax::walk_tree(&GRAMMAR.vocabulary, &tree, group.start as usize, self);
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

    /// Gives a call among items a symbol, such as `ids!`, which stands for whatever it defines. The names that it may
    /// define become aliases that no lookup finds, and the resolver makes them the last resort of their module.
    fn generated_names(&mut self, name: &str, arguments: &[Token<'t>], span: Span) {
        self.out.note(note::UNEXPANDED, "");
        let mut names = self.macros.get_mut(name).map(std::mem::take).unwrap_or_default();
        let (mut first, mut depth) = ("", 0_usize);
        for (at, token) in arguments.iter().enumerate().take_while(|(_, token)| token.text != "|") {
            let (before, after) = (text_at(arguments, at.wrapping_sub(1)), text_at(arguments, at + 1));
            depth = (depth + usize::from(token.class == Class::Open))
                .saturating_sub(usize::from(token.class == Class::Close));
            if before != "::" || arguments.get(at.wrapping_sub(2)).is_none_or(|word| word.class != Class::Word) {
                first = if token.class == Class::Word { token.text } else { first };
            } else if standard::is_standard_crate(first) && matches!(after, "" | "," | ";") {
                self.out.note(note::STANDARD_NAME, token.text);
            }
            let is_prominent = depth == 0 || item_kind(before).is_some() || token.text.starts_with(char::is_uppercase);
            if is_name(token) && is_prominent && !matches!(before, "::" | ".") && !matches!(after, "::" | "!" | ".") {
                names.push(token.span);
            }
        }
        names.retain(|&name| !standard::is_in_prelude(self.out.text(name)));
        if names.is_empty() {
            return;
        }
        let (key, test) = (self.out.intern(format!("{name}!")), self.is_test(span.start));
        let call = self.out.define_key(DefKind::Variable, key, span.start, span);
        call.body_start = span.start;
        call.flags = if test { Flags::IMPLICIT | Flags::TEST } else { Flags::IMPLICIT };
        let call = self.out.push_as(ExprKind::Definition(self.out.last_definition()), span.start, Role::Silent);
        for name in names {
            let key = self.out.word(self.plain(name));
            self.out.alias(key, name.start, call).spaces = Spaces::empty();
        }
    }
}

pub(super) fn item_kind(keyword: &str) -> Option<DefKind> {
    Some(match keyword {
        "struct" | "enum" => DefKind::Class,
        "trait" => DefKind::Interface,
        "type" => DefKind::TypeAlias,
        "fn" => DefKind::Function,
        "const" | "static" => DefKind::Variable,
        _ => return None,
    })
}

pub(super) fn is_name(token: &Token<'_>) -> bool {
    token.class == Class::Word && !token.text.starts_with('$') && !standard::is_keyword(token.text)
}

/// Each macro that is called at the start of a line, with the offset of the last such call.
fn unindented_calls(source: &str) -> FxHashMap<&str, usize> {
    let call = |newline: usize| {
        let line = &source[newline + 1..];
        let (name, rest) = line.split_at(line.bytes().take_while(|&byte| is_word_byte(byte)).count());
        rest.starts_with('!').then_some((name, newline))
    };
    memchr::memchr_iter(b'\n', source.as_bytes()).filter_map(call).collect()
}
