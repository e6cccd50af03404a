//! `import` and `export` statements, and calls that load a module.
//!
//! Until the facts are finished, an [`ExprKind::Import`] holds the offset of its request.

use super::super::lexer::{is_word_byte, lex};
use super::super::request::{Request, form};
use super::super::skim::{MOCKERS, read_call};
use super::sites::Site;
use super::{Field, Kind, Lowering, Visit};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, ImportId, ImportKind, Name, Role, Spaces, Span};
use crate::syntax::{Children, SyntaxNode};

/// How much of a call is read after the strings that it starts with. A longer expression is reported as computed.
const CALL_HEAD: u32 = 1024;

/// One item of `{ a as b, type c }`.
struct Specifier {
    name: Span,
    alias: Span,
    type_only: bool,
}

impl<'t> Lowering<'t> {
    fn add_request(&mut self, request: Request<'t>, role: Role) -> ExprId {
        let at = request.statement.start;
        self.requests.push(request);
        self.builder.push_as(ExprKind::Import(ImportId(at)), at, role)
    }

    fn read_call(&self, span: Span, strings_end: u32) -> Option<Request<'t>> {
        let head = self.source.floor_char_boundary(span.end.min(strings_end + CALL_HEAD) as usize);
        read_call(&lex(self.source, Span::new(span.start as usize, head), false), 1, Some(span.end))
    }

    /// The module that the call at `node` loads, if it is such a call.
    pub(super) fn request(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let callee = node.children().field(Field::Callee)?;
        let text = self.text(callee.span);
        let head = &text[..text.bytes().take_while(|&byte| is_word_byte(byte)).count()];
        let is_mock = MOCKERS.contains(&head);
        let is_known = match node.kind {
            Kind::New => text == "URL",
            // In `require("a").b()`, only the inner call is a request.
            _ => {
                (is_mock || matches!(head, "import" | "require"))
                    && text.len() < CALL_HEAD as usize
                    && !text.contains('(')
            }
        };
        let mut request = is_known.then(|| self.read_call(node.span, leading_strings_end(node))).flatten()?;
        if self.type_root.is_some() && request.form == form::IMPORT {
            request.kind = ImportKind::Type;
        } else if request.depends_on_place() && !self.functions.is_empty() {
            request.kind = ImportKind::Lazy;
        }
        let is_promise = callee.kind == Kind::ImportKeyword && self.type_root.is_none();
        let is_module = text == "require" || text == "import" || text.ends_with("Actual");
        let role = match node.parent_kind() {
            _ if is_mock && !is_module => Role::Mock,
            Some(Kind::Statement | Kind::Member | Kind::Declarator) if text == "require" => Role::Import,
            _ => Role::Value,
        };
        let module = self.add_request(request, role);
        Some(if is_promise || text.ends_with("importActual") {
            self.builder.standard_value("Promise", &[module])
        } else if is_module {
            module
        } else {
            ExprId::OPAQUE
        })
    }

    /// An `import("a")` in a type, which the repair has turned into a name.
    pub(super) fn import_type(&mut self, span: Span) -> Option<ExprId> {
        let request = Request { kind: ImportKind::Type, ..self.read_call(span, span.start)? };
        Some(self.add_request(request, Role::Type))
    }

    pub(super) fn augmentation(&mut self, node: &Visit<'_, '_>) {
        let name = node.children().kind(Kind::Namespace).and_then(|module| module.raw.child_by_field_name("name"));
        let Some(name) = name.map(|name| self.span_of(name)) else { return };
        if self.text(name).starts_with(['"', '\'']) && self.text(name)[1..].starts_with('.') {
            self.add_request(Request::statement(self.source, node.span.start, name, form::MENTION, true), Role::Type);
        }
    }

    fn specifiers(&self, list: SyntaxNode<'_>) -> Vec<Specifier> {
        let read = |item: SyntaxNode<'_>| {
            let name = self.span_of(item.child_by_field_name("name")?);
            let alias = item.child_by_field_name("alias").map_or(name, |alias| self.span_of(alias));
            Some(Specifier { name, alias, type_only: self.span_of(item).start < name.start })
        };
        list.named_children().filter(|&item| self.kind_of(item) == Kind::Specifier).filter_map(read).collect()
    }

    fn imported_member(&mut self, module: ExprId, key: Name, at: u32, role: Role) -> ExprId {
        self.builder.push_as(ExprKind::Member(module, key, Spaces::TYPE | Spaces::VALUE), at, role)
    }

    pub(super) fn import_statement(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let (clause, equals) = (children.kind(Kind::ImportClause), children.kind(Kind::ImportRequire));
        let required = || equals?.raw.child_by_field_name("source").map(|source| self.span_of(source));
        let Some(source) = children.field(Field::Source).map(|source| source.span).or_else(required) else { return };
        let (mut default, mut whole, mut listed) = (None, None, Vec::new());
        for part in clause.or(equals).iter().flat_map(|one| one.raw.named_children().collect::<Vec<_>>()) {
            match self.kind_of(part) {
                Kind::Identifier if equals.is_some() => whole = Some(self.span_of(part)),
                Kind::Identifier => default = Some(self.span_of(part)),
                Kind::Star => whole = part.named_child(0).map(|name| self.span_of(name)),
                Kind::Specifiers => listed = self.specifiers(part),
                _ => {}
            }
        }
        let type_only = children.kind(Kind::TypeKeyword).is_some() || (default.is_none() && are_types(&listed));
        let form = if equals.is_some() { form::REQUIRE } else { form::IMPORT };
        let request = Request::statement(self.source, node.span.start, source, form, type_only);
        let module = self.add_request(request, Role::Import);

        let mut bound: Vec<(Span, ExprId)> = whole.map(|name| (name, module)).into_iter().collect();
        if let Some(name) = default {
            let key = self.builder.intern("default");
            bound.push((name, self.imported_member(module, key, name.start, Role::Import)));
        }
        for Specifier { name, alias, .. } in listed {
            let key = self.key(name);
            bound.push((alias, self.imported_member(module, key, name.start, Role::Import)));
        }
        for (name, path) in bound {
            let key = self.builder.word(name);
            self.alias_in(self.builder.scope(), key, name.start, path);
            self.imported.extend(self.typed.then_some((node.span.start, key)));
        }
    }

    /// `import a = b.c`.
    pub(super) fn import_alias(&mut self, node: &Visit<'_, '_>) {
        if let [name, path] = node.children() {
            let key = self.builder.word(name.span);
            self.alias_in(self.builder.scope(), key, name.span.start, path.expr());
        }
    }

    pub(super) fn export_statement(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let scope = if self.modules.len() > 1 { self.builder.scope() } else { self.exports() };
        let after_keyword = self.text(node.span).strip_prefix("export").unwrap_or_default().trim_start();
        let listed = children.kind(Kind::Specifiers).map(|list| self.specifiers(list.raw));
        let module = children.field(Field::Source).map(|source| {
            let type_only = after_keyword.starts_with("type") || listed.as_deref().is_some_and(are_types);
            let request = Request::statement(self.source, node.span.start, source.span, form::IMPORT, type_only);
            self.add_request(request, Role::Import)
        });
        if let Some(listed) = listed {
            let all_types = children.kind(Kind::TypeKeyword).is_some();
            for Specifier { name, alias, type_only } in listed {
                let key = self.key(name);
                let path = module.map(|module| self.imported_member(module, key, name.start, Role::ReExport));
                let path = path.unwrap_or_else(|| self.exported_name(name, all_types || type_only));
                let key = self.key(alias);
                self.alias_in(scope, key, alias.start, path);
            }
        } else if let Some(module) = module {
            match children.kind(Kind::Star).and_then(|star| star.raw.children().last()) {
                Some(name) => {
                    let name = self.span_of(name);
                    let key = self.key(name);
                    self.alias_in(scope, key, name.start, module);
                }
                None => self.builder.glob(module).scope = scope,
            }
        } else if self.modules.len() == 1 {
            self.export_own(node, after_keyword.starts_with('='));
        }
    }

    /// A use of a name that only exports it.
    fn exported_name(&mut self, name: Span, type_only: bool) -> ExprId {
        let path = self.builder.name(name, Spaces::TYPE | Spaces::VALUE);
        self.builder.set_role(path, if type_only { Role::Import } else { Role::ReExport });
        self.exported.insert(self.builder.word(name));
        path
    }

    /// Exports what the statement at `node` itself declares or computes.
    fn export_own(&mut self, node: &Visit<'_, '_>, is_whole: bool) {
        let children = node.children();
        if let Some(declaration) = children.field(Field::Declaration) {
            let is_default = children.kind(Kind::DefaultKeyword).is_some();
            let definitions = &self.builder.facts.definitions;
            let inside =
                (1..definitions.len()).rev().take_while(|&index| definitions[index].at >= declaration.span.start);
            let own: Vec<usize> = inside.filter(|&index| definitions[index].scope == self.builder.scope()).collect();
            for id in own.into_iter().rev().map(|index| DefId(index as u32)) {
                let key = if is_default { self.builder.intern("default") } else { self.builder.definition(id).key };
                self.export_definition(key, id);
            }
        } else if let Some(value) = children.field(Field::Value).filter(|value| !self.is_defined(value.value)) {
            if !self.is_component {
                let site = self.default_site(node.span);
                self.export_value(site, value.expr());
            }
        } else if let Some(value) = children.last().filter(|_| is_whole) {
            self.export_whole(node.span, value.expr());
        }
    }

    pub(super) fn export_definition(&mut self, key: Name, id: DefId) {
        let (path, at) = (self.silent(ExprKind::Definition(id)), self.builder.definition(id).at);
        let alias = self.alias_in(self.exports(), key, at, path);
        self.builder.definition(alias).spaces = self.builder.definition(id).spaces;
        self.exported.insert(self.builder.definition(id).key);
    }

    /// Exports a value that is no function, class or object literal.
    pub(super) fn export_value(&mut self, site: Site, value: ExprId) {
        let name = if let ExprKind::Name(name, ..) = self.expr_kind(value) { Some(name) } else { None };
        if name.is_some() || self.is_imported(value) {
            self.exported.extend(name);
            self.builder.set_role(value, Role::ReExport);
            self.alias_in(site.scope, site.key, site.at, value);
        } else {
            let id = self.define(DefKind::Variable, site);
            self.builder.definition(id).value = Some(value);
        }
    }

    /// Shows `module.exports = function parse() {}` as `parse`.
    pub(super) fn rename_default(&mut self, id: DefId, name: Span) {
        let key = self.builder.definition(id).key;
        if self.builder.facts.name(key) == "default" {
            self.builder.definition(id).name = self.builder.word(name);
        }
    }
}

fn are_types(listed: &[Specifier]) -> bool {
    !listed.is_empty() && listed.iter().all(|specifier| specifier.type_only)
}

/// Where the comments and strings end that a call's arguments, or the array that is the first of them, start with.
fn leading_strings_end(call: &Visit<'_, '_>) -> u32 {
    let Some((arguments, span)) = call.ahead("arguments") else { return call.span.start };
    let list = arguments.named_child(0).filter(|first| first.kind() == "array").unwrap_or(arguments);
    let leading = list.named_children().take_while(|one| one.is_extra() || one.kind() == "string");
    span.start + leading.last().map_or(0, |last| last.end_byte() - arguments.start_byte()) as u32
}
