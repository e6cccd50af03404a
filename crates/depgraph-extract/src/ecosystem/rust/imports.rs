//! `mod`, `use` and `extern crate`, and the segments that paths are made of.

use super::items::visibility;
use super::lower::{FIELD, Lowering, Visit};
use super::tokens::{Class, Token, text_at};
use crate::facts::{
    DefKind, Definition, ExprId, ExprKind, FileFacts, Flags, ImportKind, Limit, Name, Role, ScopeId, ScopeKind, Spaces,
    Span,
};

/// The values of `Import::form`.
pub(super) mod form {
    pub(in super::super) const CRATE: u8 = 0;
    /// The specifier has one `super` for each level.
    pub(in super::super) const SUPER: u8 = 1;
    /// Where `::name` is looked up: among the dependencies, or before the 2018 edition in the crate's root.
    pub(in super::super) const GLOBAL: u8 = 2;
    /// The detail is the name that it binds.
    pub(in super::super) const EXTERN_CRATE: u8 = 3;
    /// `include!`. Unless the detail is set, the path starts beside the file and not at the package.
    pub(in super::super) const INCLUDE: u8 = 4;
    /// `include_str!` or `include_bytes!`, with the same detail.
    pub(in super::super) const ASSET: u8 = 5;
    /// The binaries of the package, which a test starts as a process.
    pub(in super::super) const BINARIES: u8 = 6;
    /// `mod name;`, with the bits below. The specifier includes the folders of inline modules.
    pub(in super::super) const MODULE: u8 = 1 << 6;
    /// The specifier names a file, extension and all.
    pub(in super::super) const EXACT: u8 = 1;
    /// The specifier starts beside the file, not in the folder of its children.
    pub(in super::super) const BESIDE: u8 = 1 << 1;
    /// The file need not exist, because a `cfg_attr` may choose another.
    pub(in super::super) const OPTIONAL: u8 = 1 << 2;
    pub(in super::super) const TEST: u8 = 1 << 3;
    pub(in super::super) const MACRO_USE: u8 = 1 << 4;
}

/// The keys of the notes that the resolver reads.
pub(super) mod note {
    /// The name of a macro that the crate's root exports.
    pub(in super::super) const MACRO_EXPORT: &str = "macro_export";
    /// The name of an inline module whose macros outlive it.
    pub(in super::super) const MACRO_USE_MODULE: &str = "macro_use mod";
    /// The name of a crate whose macros are imported.
    pub(in super::super) const MACRO_USE_CRATE: &str = "macro_use crate";
    /// A macro that may declare modules is called among the file's items.
    pub(in super::super) const UNEXPANDED: &str = "unexpanded";
    /// The end of a standard library's path among the arguments of such a macro, which may re-export it.
    pub(in super::super) const STANDARD_NAME: &str = "standard name";
}

/// Longer `use` paths, runs of `super` and chains of inline modules are not followed.
const MAX_LEVELS: usize = Limit::PathParts.most();

/// How a `use` declaration is read.
#[derive(Clone, Copy)]
pub(super) struct UseStatement {
    pub span: Span,
    pub public: bool,
    /// Whether it is known to be compiled where it stands, so that a path that leads nowhere is a fault.
    pub certain: bool,
}

impl<'t> Lowering<'t> {
    pub(super) fn module(&self) -> ScopeId {
        self.out.enclosing(|kind| kind == ScopeKind::Barrier).unwrap_or(ScopeId::FILE)
    }

    /// One more segment of a path.
    pub(super) fn segment(&mut self, of: Option<ExprId>, span: Span, spaces: Spaces) -> ExprId {
        match (self.out.text(span), of) {
            ("crate" | "$crate", _) => self.anchor(form::CRATE, 0, span),
            ("self", None) => self.out.push_as(ExprKind::Scope(self.module()), span.start, Role::Silent),
            ("Self", None) => self.own_type(),
            ("super", _) => self.parent_module(of, span),
            (text, _) if text.starts_with('$') => ExprId::OPAQUE,
            (_, None) if spaces == Spaces::VALUE => self.variable(span),
            (_, None) => self.out.name(self.plain(span), spaces),
            (_, Some(of)) => self.out.member(of, self.plain(span), spaces),
        }
    }

    pub(super) fn anchor(&mut self, form: u8, levels: usize, span: Span) -> ExprId {
        let import = *self.anchors.entry((form, levels)).or_insert_with(|| {
            let specifier = match form {
                form::CRATE => self.out.intern("crate"),
                _ => self.out.intern(vec!["super"; levels].join("::")),
            };
            self.out.import(specifier, ImportKind::Silent, form, span)
        });
        self.out.push_as(ExprKind::Import(import), span.start, Role::Silent)
    }

    /// A use of `main` by code that runs a binary of its package.
    pub(super) fn runs_binary(&mut self, call: Span) {
        let binaries = self.anchor(form::BINARIES, 0, call);
        let main = ExprKind::Member(binaries, self.out.intern("main"), Spaces::VALUE);
        self.out.push_as(main, call.start, Role::String);
    }

    fn parent_module(&mut self, of: Option<ExprId>, span: Span) -> ExprId {
        let facts = &self.out.facts;
        match of.map_or(ExprKind::Scope(self.module()), |of| facts.expr(of).kind) {
            ExprKind::Scope(ScopeId::FILE) => self.anchor(form::SUPER, 1, span),
            ExprKind::Scope(inline) => {
                let mut around = std::iter::successors(facts.scope(inline).parent, |&id| facts.scope(id).parent);
                let parent = around.find(|&id| facts.scope(id).kind == ScopeKind::Barrier).unwrap_or(ScopeId::FILE);
                self.out.push_as(ExprKind::Scope(parent), span.start, Role::Silent)
            }
            ExprKind::Import(import) => match super_levels(facts.name(facts.imports[import.index()].specifier)) {
                levels @ 1..MAX_LEVELS => self.anchor(form::SUPER, levels + 1, span),
                0 => ExprId::OPAQUE,
                _ => {
                    self.out.reached(Limit::PathParts);
                    ExprId::OPAQUE
                }
            },
            _ => ExprId::OPAQUE,
        }
    }

    pub(super) fn open_module(&mut self, node: &Visit<'_, '_>) {
        let name = self.plain(node.span_ahead("name").unwrap_or_default());
        let public = self.out.text(node.span).starts_with("pub");
        let body = node.span_ahead("body");
        let id = body.map(|body| {
            let id = self.define(DefKind::Module, name, node.span, public);
            let visibility = visibility(self.out.text(node.span));
            self.out.definition(id).flags |= visibility;
            self.out.definition(id).body_start = body.start;
            if self.attributes.macro_use {
                self.out.note(note::MACRO_USE_MODULE, self.out.text(name));
            }
            self.out.open(ScopeKind::Barrier, Some(id));
            let path = self.attributes.paths.first();
            self.folders.push(path.map_or((self.out.text(name), false), |&(path, _)| (path, true)));
            id
        });
        if body.is_none() {
            self.file_module(name, node.span, public);
        }
        self.items.push(id);
    }

    pub(super) fn close_module(&mut self) {
        if self.items.pop().flatten().is_some() {
            self.out.close();
            self.folders.pop();
        }
    }

    /// `mod name;`.
    pub(super) fn file_module(&mut self, name: Span, statement: Span, public: bool) {
        let text = self.out.text(name);
        if self.folders.len() > MAX_LEVELS {
            return self.out.reached(Limit::PathParts);
        }
        if text.is_empty() {
            return;
        }
        let mut paths: Vec<(&str, u8)> = self.attributes.paths.iter().map(|&(path, _)| (path, form::EXACT)).collect();
        if self.attributes.paths.iter().all(|&(_, conditional)| conditional) {
            paths.push((text, if paths.is_empty() { 0 } else { form::OPTIONAL }));
        }
        let test = self.is_test(statement.start);
        let bit = |on: bool, bit: u8| if on { bit } else { 0 };
        let shared = form::MODULE | bit(test, form::TEST) | bit(self.attributes.macro_use, form::MACRO_USE);
        let key = self.out.word(name);
        for (path, bits) in paths {
            let beside = self.folders.first().map_or(bits == form::EXACT, |&(_, by_path)| by_path);
            let parts: Vec<&str> =
                self.folders.iter().map(|&(folder, _)| folder).chain([path]).filter(|part| !part.is_empty()).collect();
            let specifier = self.out.intern(parts.join("/"));
            let import =
                self.out.import(specifier, ImportKind::Contains, shared | bits | bit(beside, form::BESIDE), statement);
            let module = self.out.push_as(ExprKind::Import(import), name.start, Role::Silent);
            self.alias(key, name, module, public).spaces = Spaces::TYPE;
        }
    }

    fn alias(&mut self, key: Name, at: Span, path: ExprId, public: bool) -> &mut Definition {
        let alias = self.out.alias(key, at.start, path);
        alias.flags.set(Flags::NO_GLOB | Flags::PRIVATE, !public);
        alias
    }

    /// `tokens` follow `extern crate`.
    pub(super) fn extern_crate(&mut self, tokens: &[Token<'t>], statement: Span, public: bool) {
        let Some(name) = tokens.first() else { return };
        let bound = if text_at(tokens, 1) == "as" { tokens.get(2).unwrap_or(name) } else { name };
        let (specifier, key) = (self.out.word(self.plain(name.span)), self.out.word(self.plain(bound.span)));
        let import = self.out.import(specifier, ImportKind::Load, form::EXTERN_CRATE, statement);
        self.out.import_mut(import).detail = Some(key);
        let root = self.out.push_as(ExprKind::Import(import), name.span.start, Role::Silent);
        self.alias(key, bound.span, root, public).spaces = Spaces::TYPE;
        if self.attributes.macro_use {
            self.out.note(note::MACRO_USE_CRATE, name.text);
        }
    }

    /// `tokens` follow `use`, and end before the semicolon.
    pub(super) fn use_tree(&mut self, tokens: &[Token<'t>], statement: UseStatement) {
        self.out.statement(statement.span);
        // The path so far, with its last word.
        let mut path: Option<(ExprId, Span)> = None;
        let mut length = 0;
        let mut prefixes = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            index += 1;
            match token.text {
                "::" if path.is_none() => path = Some((self.anchor(form::GLOBAL, 0, token.span), token.span)),
                "{" => prefixes.push((path, length)),
                "}" => _ = prefixes.pop(),
                "," => (path, length) = prefixes.last().copied().unwrap_or_default(),
                "*" => path.into_iter().for_each(|(from, _)| self.use_glob(from, statement)),
                _ if token.class != Class::Word => {}
                // Each name of a tree is resolved from its first segment on.
                _ if length > MAX_LEVELS => self.out.reached(Limit::PathParts),
                _ if text_at(tokens, index) == "::" => {
                    length += 1;
                    let spaces = if path.is_none() { Spaces::TYPE | FIELD } else { Spaces::TYPE };
                    let segment = self.segment(path.map(|(of, _)| of), token.span, spaces);
                    if self.out.facts.expr(segment).role != Role::Silent {
                        self.out.set_role(segment, Role::Type);
                    }
                    path = Some((segment, token.span));
                }
                _ => {
                    let renamed = tokens.get(index + 1).filter(|_| text_at(tokens, index) == "as");
                    index += if renamed.is_some() { 2 } else { 0 };
                    self.use_name(path, token, renamed, statement);
                }
            }
        }
    }

    /// Marks the end of an imported path.
    fn imported(&mut self, path: ExprId, statement: UseStatement) {
        if matches!(self.out.facts.expr(path).kind, ExprKind::Name(..) | ExprKind::Member(..)) {
            let role = match statement {
                UseStatement { certain: false, .. } => Role::Value,
                UseStatement { public: true, .. } => Role::ReExport,
                _ => Role::Import,
            };
            self.out.set_role(path, role);
        } else if let ExprKind::Import(anchor) = self.out.facts.expr(path).kind
            && statement.public
        {
            let anchor = &self.out.facts.imports[anchor.index()];
            self.out.import(anchor.specifier, ImportKind::Load, anchor.form, statement.span);
        }
    }

    /// A second use of a prefix, which other branches of the tree pass through.
    fn copy(&mut self, prefix: ExprId) -> ExprId {
        let prefix = *self.out.facts.expr(prefix);
        self.out.push_as(prefix.kind, prefix.at, prefix.role)
    }

    fn use_glob(&mut self, prefix: ExprId, statement: UseStatement) {
        let from = self.copy(prefix);
        self.imported(from, statement);
        self.out.glob(from).private = !statement.public;
    }

    fn use_name(
        &mut self,
        prefix: Option<(ExprId, Span)>,
        last: &Token<'t>,
        renamed: Option<&Token<'t>>,
        statement: UseStatement,
    ) {
        let whole_prefix = prefix.filter(|_| last.text == "self");
        let name = whole_prefix.map_or(last.span, |(_, name)| name);
        let bound = self.plain(renamed.map_or(name, |renamed| renamed.span));
        let bound_text = self.out.text(bound);
        let spaces = if whole_prefix.is_some() { Spaces::TYPE } else { Spaces::all() - FIELD };
        let path = match (whole_prefix, prefix) {
            (Some((of, _)), _) => self.copy(of),
            (None, Some((of, _))) => self.segment(Some(of), name, spaces),
            (None, None) => self.segment(None, name, spaces | FIELD),
        };
        self.imported(path, statement);
        if bound_text != "_" {
            let key = self.out.word(bound);
            self.alias(key, bound, path, statement.public).spaces = spaces;
        }
    }
}

pub(super) fn super_levels(specifier: &str) -> usize {
    specifier.matches("super").count()
}

/// Whether the file re-exports something, and defines nothing outside its tests.
pub(super) fn is_barrel(facts: &FileFacts) -> bool {
    let mut own = facts.definitions.iter().skip(1).filter(|one| !one.flags.contains(Flags::TEST));
    own.all(|one| matches!(one.kind, DefKind::Alias | DefKind::Module))
        && facts.exprs.iter().any(|one| one.role == Role::ReExport)
}
