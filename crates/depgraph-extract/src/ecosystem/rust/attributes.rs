//! What attributes say about the item that follows them, and the names that they use.

use super::lower::Lowering;
use super::standard;
use super::tokens::{self, Class, Token, text_at};
use crate::facts::{ExprKind, Flags, Role, ScopeId, Spaces, Span};

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent attributes")]
pub(super) struct Attributes<'t> {
    /// Where the first one starts.
    pub start: Option<u32>,
    pub test: bool,
    /// Whether a `cfg` may leave the item out.
    pub conditional: bool,
    pub flags: Flags,
    /// The last word of each path that `derive` lists.
    pub derived: Vec<Span>,
    pub macro_use: bool,
    pub macro_export: bool,
    pub proc_macro: bool,
    /// The name that `proc_macro_derive` gives.
    pub derives: Option<Span>,
    /// Each `path`, and whether it is under a `cfg_attr`.
    pub paths: Vec<(&'t str, bool)>,
}

/// The keys of `#[serde(..)]` whose strings hold paths.
const SERDE_PATHS: &[&str] = &[
    "default",
    "deserialize_with",
    "from",
    "getter",
    "into",
    "serialize_with",
    "skip_serializing_if",
    "try_from",
    "with",
];

impl<'t> Lowering<'t> {
    /// Reads `#[..]` or `#![..]`.
    pub(super) fn attribute(&mut self, span: Span) {
        self.attributes.start.get_or_insert(span.start);
        if self.out.text(span).starts_with("#[inline") {
            return;
        }
        let tokens = self.lex(span);
        let mut pending = vec![(tokens::inside(&tokens, 1 + usize::from(text_at(&tokens, 1) == "!")), false)];
        while let Some((attribute, conditional)) = pending.pop() {
            let arguments = tokens::inside(attribute, 1);
            match text_at(attribute, 0) {
                "cfg_attr" => pending.extend(tokens::split_at_commas(arguments).skip(1).map(|inner| (inner, true))),
                "unsafe" => pending.push((arguments, conditional)),
                "cfg" => {
                    self.attributes.conditional = true;
                    self.attributes.test |= !conditional && needs_test(arguments);
                }
                "path" => {
                    let path = attribute.get(2).and_then(Token::contents);
                    self.attributes.paths.extend(path.map(|(path, _)| (path, conditional)));
                }
                "macro_use" => self.attributes.macro_use = true,
                "macro_export" => self.attributes.macro_export = true,
                "proc_macro" | "proc_macro_attribute" => self.attributes.proc_macro = true,
                "proc_macro_derive" => self.attributes.derives = arguments.first().map(|name| name.span),
                "no_mangle" | "export_name" | "panic_handler" | "global_allocator" | "used" => {
                    self.attributes.flags |= Flags::IMPLICIT;
                }
                "test" | "bench" => self.attributes.test = true,
                "derive" => {
                    for path in tokens::split_at_commas(arguments) {
                        self.attribute_macro(path);
                        self.attributes.derived.extend(path.last().map(|name| name.span));
                    }
                }
                "doc" if text_at(attribute, 3) == "!" => _ = self.scan(&attribute[2..], false),
                name if standard::is_inert_attribute(name) => {}
                _ => self.custom_attribute(attribute),
            }
        }
    }

    pub(super) fn inner_attribute(&mut self, span: Span) {
        self.attribute(span);
        if !self.attributes.test {
            return;
        }
        if self.out.scope() == ScopeId::FILE {
            self.out.facts.flags |= Flags::TEST;
        } else if let Some(owner) = self.out.facts.scope(self.out.scope()).owner {
            self.out.definition(owner).flags |= Flags::TEST;
            let end = self.out.definition(owner).span.end;
            self.mark_test(Span { end, ..span });
        }
    }

    /// Uses the macro whose path starts `tokens`, and returns the length of the path.
    fn attribute_macro(&mut self, tokens: &[Token<'t>]) -> usize {
        let Some((path, length)) = self.path_in_tokens(tokens, Some(Spaces::MACRO)) else { return 0 };
        self.out.set_role(path, Role::Decorator);
        length
    }

    fn custom_attribute(&mut self, attribute: &[Token<'t>]) {
        let length = self.attribute_macro(attribute);
        let name = text_at(attribute, length.wrapping_sub(1));
        self.attributes.flags |= Flags::DECORATED;
        self.attributes.test |= standard::is_test_attribute(name);
        if name == "fixture" {
            self.attributes.flags |= Flags::FIXTURE;
        }
        // The words of an attribute's own syntax are no names, but what follows `=` usually is one.
        for argument in tokens::split_at_commas(tokens::inside(attribute, length)) {
            match argument {
                [key, _, value] if name == "serde" && SERDE_PATHS.contains(&key.text) => {
                    self.serde_path(key.text, value);
                }
                [_, equals, value @ ..] if equals.text == "=" => _ = self.scan(value, false),
                _ if matches!(name, "case" | "test_case") => _ = self.scan(argument, false),
                _ => {}
            }
        }
    }

    fn serde_path(&mut self, key: &str, string: &Token<'t>) {
        let Some((text, offset)) = string.contents() else { return };
        let spaces = if key == "with" { Spaces::TYPE } else { Spaces::TYPE | Spaces::VALUE };
        let Some((path, _)) = self.path_in_tokens(&tokens::lex(text, offset), Some(spaces)) else { return };
        if key == "with" {
            for function in ["serialize", "deserialize"] {
                let member = ExprKind::Member(path, self.out.intern(function), Spaces::VALUE);
                self.out.push_as(member, offset, Role::String);
            }
        } else {
            self.out.set_role(path, Role::String);
        }
    }
}

/// Whether a `cfg` predicate is false outside tests.
fn needs_test(predicate: &[Token<'_>]) -> bool {
    let mut index = 0;
    while let Some(token) = predicate.get(index) {
        match token.text {
            "test" => return true,
            "all" => index += 2,
            _ => index += if token.class == Class::Open { token.width } else { 1 },
        }
    }
    false
}
