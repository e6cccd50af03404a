//! `require` and `include`, and the `define` calls whose constants their paths are made of.
//!
//! A path is stored as text in which `{NAME}` stands for a constant, `{__DIR__}` among them.

use super::lower::{CONSTANT, GRAMMAR, Kind, Lowering, Node, Visit};
use crate::facts::{DefKind, Import, ImportKind, ScopeId, Span};
use crate::syntax::{self, Children, SyntaxNode};

pub(super) const FOLDER: &str = "__DIR__";
/// The key of a note that reads `NAME=path`.
pub(super) const DEFINE: &str = "define";
const FILE: &str = "{__FILE__}";
/// A path that is nested deeper counts as computed, which bounds the recursion.
const MAX_DEPTH: usize = 16;

impl Lowering<'_> {
    pub(super) fn include(&mut self, node: &Visit<'_, '_>) {
        let Some(operand) = node.children().last() else { return };
        let kind = if self.functions.is_empty() { ImportKind::Load } else { ImportKind::Lazy };
        let (specifier, form) = match self.path(operand.raw, MAX_DEPTH) {
            Some(path) => (self.builder.intern(path), 0),
            None => (self.builder.intern(crate::text::excerpt(self.builder.text(operand.span))), Import::COMPUTED),
        };
        self.builder.import(specifier, kind, form, node.span);
    }

    pub(super) fn define_constant(&mut self, call: &Visit<'_, '_>, function: &Node<'_>) {
        if self.builder.text(function.span).trim_start_matches('\\') != "define" {
            return;
        }
        let Some(list) = call.children().kind(Kind::Arguments) else { return };
        let Some(name) = list.raw.named_child(0).map(syntax::span) else { return };
        let Some(text) =
            self.builder.text(name).strip_prefix(['\'', '"']).and_then(|rest| rest.strip_suffix(['\'', '"']))
        else {
            return;
        };
        if !text.chars().all(|next| next.is_alphanumeric() || next == '_') {
            return;
        }
        // Inside a function the call stays part of it.
        let name = Span { start: name.start + 1, end: name.end - 1 };
        let id = self.builder.define(DefKind::Variable, name, if self.functions.is_empty() { call.span } else { name });
        let definition = self.builder.definition(id);
        (definition.scope, definition.spaces, definition.body_start) = (ScopeId::FILE, CONSTANT, name.end);
        if let Some(path) = list.raw.named_child(1).and_then(|value| self.path(value, MAX_DEPTH)) {
            self.builder.note(DEFINE, format!("{text}={path}"));
        }
    }

    fn path(&self, node: SyntaxNode<'_>, depth: usize) -> Option<String> {
        let text = self.builder.text(syntax::span(node));
        let operand = |node: Option<SyntaxNode<'_>>| self.path(node?, depth.checked_sub(1)?);
        match GRAMMAR.kind(node) {
            Kind::String | Kind::Template if !text.contains(['$', '{']) => {
                Some(text.get(1..text.len().checked_sub(1)?)?.into())
            }
            Kind::Name => Some(match text.trim_start_matches('\\') {
                "DIRECTORY_SEPARATOR" => "/".to_owned(),
                name if name.starts_with("__") => format!("{{{}}}", name.to_ascii_uppercase()),
                name => format!("{{{name}}}"),
            }),
            Kind::Transparent | Kind::Argument => operand(node.named_child(0)),
            Kind::Binary if node.child_by_field_name("operator")?.kind() == "." => {
                Some(operand(node.child_by_field_name("left"))? + &operand(node.child_by_field_name("right"))?)
            }
            Kind::Call => {
                let list = node.child_by_field_name("arguments")?;
                let path = operand(list.named_child(0))?;
                match self.builder.text(syntax::span(node.child(0)?)).trim_start_matches('\\') {
                    "realpath" => Some(path),
                    "dirname" => {
                        let levels = list.named_child(1).map(|levels| self.builder.text(syntax::span(levels)).parse());
                        let levels: u8 = levels.unwrap_or(Ok(1)).ok()?;
                        Some(
                            (0..levels).fold(
                                path,
                                |path, _| if path == FILE { format!("{{{FOLDER}}}") } else { path + "/.." },
                            ),
                        )
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
