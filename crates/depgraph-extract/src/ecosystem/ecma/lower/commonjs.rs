//! `module.exports` and `exports.a`.
//!
//! A value that replaces the whole module is its `default`, and is noted, so that `require` gives it and not the file.

use depgraph_core::FileId;
use rustc_hash::FxHashMap;

use super::super::lexer::is_word_byte;
use super::sites::{Site, whole_span};
use super::{Kind, Lowering, Node, Visit};
use crate::ecosystem::{Place, Places};
use crate::facts::{
    DefId, DefKind, Definition, ExprId, ExprKind, FileFacts, Flags, Name, ScopeId, ScopeKind, Spaces, Span,
};

/// The note that holds the position of the definition that replaces the module.
const WHOLE: &str = "whole";
/// The note that says that the module has named exports apart from that definition.
const NAMED: &str = "named";

/// What `require` gives for `file`.
pub(in crate::ecosystem::ecma) fn required(file: FileId, facts: &FileFacts) -> Places {
    let wholes = facts.noted(WHOLE).filter_map(|position| position.parse().ok());
    let mut places: Places = wholes.map(|position| Place::Definition(file, DefId(position))).collect();
    if places.is_empty() || facts.noted(NAMED).next().is_some() {
        places.push(Place::File(file));
    }
    places
}

impl Lowering<'_> {
    /// The export that an assignment to `left` makes.
    pub(super) fn commonjs_site(&mut self, left: Span, statement: Span) -> Option<Site> {
        let text = self.text(left);
        let site = if text == "module.exports" {
            self.default_site(statement)
        } else {
            let name = text.strip_prefix("module.").unwrap_or(text).strip_prefix("exports.")?;
            let name =
                name.bytes().all(is_word_byte).then_some(Span { start: left.end - name.len() as u32, ..left })?;
            Site { scope: self.exports(), ..self.declared_site(name, statement) }
        };
        self.uses_commonjs = true;
        Some(site)
    }

    pub(super) fn is_whole_module(&self, site: Site) -> bool {
        site.flags.contains(Flags::NO_GLOB) && !self.text(site.span).starts_with("export ")
    }

    pub(super) fn commonjs_export(&mut self, node: &Visit<'_, '_>, left: &Node<'_>, right: &Node<'_>) {
        let statement = whole_span(node, 0);
        let Some(site) = self.functions.is_empty().then(|| self.commonjs_site(left.span, statement)).flatten() else {
            return;
        };
        match self.expr_kind(right.expr()) {
            ExprKind::Definition(id) if self.is_whole_module(site) => self.note_whole(id),
            ExprKind::Definition(_) | ExprKind::Scope(_) => {}
            _ if self.is_whole_module(site) => self.export_whole(statement, right.expr()),
            // The compiler's output first sets every export to nothing.
            _ if right.kind == Kind::Assignment && self.text(right.span).ends_with("void 0") => {}
            _ if self.text(right.span) == "void 0" => {}
            _ => self.export_value(site, right.expr()),
        }
    }

    /// The uses in a computed value stay with the file, because importers may take any name from it.
    pub(super) fn export_whole(&mut self, statement: Span, value: ExprId) {
        let site = self.default_site(Span { end: statement.start, ..statement });
        self.export_value(site, value);
        self.note_whole(self.builder.last_definition());
    }

    fn note_whole(&mut self, id: DefId) {
        self.builder.note(WHOLE, id.0.to_string());
        let whole = self.silent(ExprKind::Definition(id));
        self.builder.glob(whole).scope = self.exports();
    }

    /// The scope for what is assigned to the function, class or object literal `id`.
    fn members_of(&mut self, id: DefId) -> Option<ScopeId> {
        let Definition { kind, body, .. } = *self.builder.definition(id);
        if let Some(body) = body.filter(|&body| self.builder.facts.is_type_body(body)) {
            return Some(body);
        }
        (kind == DefKind::Function).then(|| self.builder.add_scope(ScopeKind::ClosedType, Some(id)))
    }

    /// Moves each `a.b = …` into `a`, where the file defines it, so that `const { b } = require("./a")` finds it.
    fn gather_members(&mut self, top_level: &FxHashMap<Name, DefId>) {
        for index in 0..self.builder.facts.definitions.len() {
            let Definition { scope, flags, .. } = self.builder.facts.definitions[index];
            if let Some(owner) = self.builder.facts.scope(scope).extends.filter(|_| flags.contains(Flags::STATIC))
                && let ExprKind::Name(name, ScopeId::FILE, _) = self.expr_kind(owner)
                && let Some(members) = top_level.get(&name).and_then(|&owner| self.members_of(owner))
            {
                self.builder.facts.definitions[index].scope = members;
            }
        }
    }

    /// The members of the definition that replaces the module.
    fn members_of_whole(&mut self, top_level: &FxHashMap<Name, DefId>) -> Option<ScopeId> {
        let id = DefId(self.builder.facts.noted(WHOLE).last()?.parse().ok()?);
        let Definition { kind, value, .. } = *self.builder.definition(id);
        match value.map(|value| self.expr_kind(value)) {
            Some(ExprKind::Name(name, ScopeId::FILE, _)) if kind == DefKind::Alias => {
                self.members_of(*top_level.get(&name)?)
            }
            _ => self.members_of(id),
        }
    }

    /// Gives `exports` and the default import their meanings, in a file that assigns to `exports`.
    pub(super) fn finish_commonjs(&mut self) {
        let definitions = self.builder.facts.definitions.iter().zip(0..);
        let values = definitions.filter(|(one, _)| one.scope == ScopeId::FILE && one.spaces.contains(Spaces::VALUE));
        let top_level = values.map(|(one, index)| (one.key, DefId(index))).collect();
        self.gather_members(&top_level);
        if !self.uses_commonjs {
            return;
        }
        let (exports, default) = (self.exports(), self.builder.intern("default"));
        let exported =
            || self.builder.facts.definitions.iter().filter(|one| one.scope == exports && one.kind != DefKind::File);
        let (has_default, has_named) =
            (exported().any(|one| one.key == default), exported().any(|one| one.key != default));
        let (module, key) = (self.silent(ExprKind::Scope(exports)), self.builder.intern("exports"));
        self.alias_in(self.builder.scope(), key, 0, module);
        if has_named {
            match self.members_of_whole(&top_level) {
                Some(members) => self.builder.glob(module).scope = members,
                None => self.builder.note(NAMED, ""),
            }
        }
        if !has_default {
            self.alias_in(exports, default, 0, module);
        }
    }
}
