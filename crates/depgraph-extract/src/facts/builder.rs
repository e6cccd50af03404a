//! The one way in which a language writes facts.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::locals::{self, Local, Locals};
use super::{
    ArgumentNames, Arguments, DefId, DefKind, Definition, Depth, Expr, ExprId, ExprKind, FileFacts, Flags, Glob,
    Import, ImportId, ImportKind, Limit, List, Name, Parameter, Role, Scope, ScopeId, ScopeKind, Spaces, Span,
};
use crate::text;

const MAX_SCOPE_DEPTH: usize = Limit::ScopeDepth.most();

pub(crate) struct Builder<'t> {
    source: &'t str,
    depth: Depth,
    /// Open for whatever the methods below do not cover.
    pub facts: FileFacts,
    interned: FxHashMap<Cow<'t, str>, Name>,
    argument_lists: FxHashMap<ArgumentNames, u16>,
    pub(super) locals: Locals,
    pub(super) flow: Flow,
    open: Vec<ScopeId>,
    builtin: Option<ExprId>,
    null: Option<ExprId>,
    /// The one expression for each standard value that holds nothing known.
    pub(super) bare_values: FxHashMap<&'static str, ExprId>,
    unparsed: Vec<u32>,
    last_string: Span,
}

impl<'t> Builder<'t> {
    /// `source` is the file's real text, even if a repaired copy is what gets parsed.
    pub(crate) fn new(source: &'t str, depth: Depth) -> Self {
        let mut builder = Self {
            source,
            depth,
            facts: FileFacts::default(),
            interned: FxHashMap::default(),
            argument_lists: FxHashMap::default(),
            locals: Locals::default(),
            open: Vec::new(),
            builtin: None,
            null: None,
            bare_values: FxHashMap::default(),
            flow: Flow::default(),
            unparsed: Vec::new(),
            last_string: Span::default(),
        };
        let empty = builder.intern("");
        builder.open(ScopeKind::Block, Some(DefId::FILE));
        builder.define_key(DefKind::File, empty, 0, Span::new(0, source.len())).spaces = Spaces::empty();
        builder.facts.definitions[0].body = Some(ScopeId::FILE);
        builder.facts.definitions[0].body_start = 0;
        builder.push(ExprKind::Opaque, 0);
        builder
    }

    pub(crate) fn text(&self, span: Span) -> &'t str {
        span.of(self.source)
    }

    pub(crate) fn intern(&mut self, name: impl Into<Cow<'t, str>>) -> Name {
        *self.interned.entry(name.into()).or_insert_with_key(|name| self.facts.names.push(name))
    }

    /// The text of `span`, as a name.
    pub(crate) fn word(&mut self, span: Span) -> Name {
        self.intern(self.text(span))
    }

    pub(crate) fn note(&mut self, key: &'static str, value: impl Into<Cow<'t, str>>) {
        let note = (self.intern(key), self.intern(value));
        self.facts.notes.push(note);
    }

    /// Records the words of the string at `span`, unless it lies inside the last one.
    pub(crate) fn string(&mut self, span: Span) {
        if self.depth == Depth::Symbols && !self.last_string.contains(span.start) {
            self.last_string = span;
            for (word, in_prose) in super::literals::of_string(self.text(span)) {
                let word = self.intern(word);
                self.facts.literals.push(super::Literal { word, at: span.start, in_prose });
            }
        }
    }

    /// Records that the text from `at` did not parse.
    pub(crate) fn unparsed(&mut self, at: u32) {
        self.unparsed.push(at);
    }

    /// Records that something may have been lost to `limit`.
    pub(crate) fn reached(&mut self, limit: Limit) {
        if !self.facts.limits.contains(&limit) {
            self.facts.limits.push(limit);
        }
    }

    /// The innermost open scope.
    pub(crate) fn scope(&self) -> ScopeId {
        self.open.last().copied().unwrap_or(ScopeId::FILE)
    }

    pub(crate) fn scope_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.facts.scopes[id.index()]
    }

    /// The innermost open scope whose kind passes `test`.
    pub(crate) fn enclosing(&self, test: impl Fn(ScopeKind) -> bool) -> Option<ScopeId> {
        let open = &self.open[..self.open.len().min(MAX_SCOPE_DEPTH)];
        open.iter().rev().copied().find(|&id| test(self.facts.scope(id).kind))
    }

    /// Opens a scope inside the current one, as the body of `owner` if there is one.
    pub(crate) fn open(&mut self, kind: ScopeKind, owner: Option<DefId>) -> ScopeId {
        if self.open.len() >= MAX_SCOPE_DEPTH {
            self.reached(Limit::ScopeDepth);
            return self.reopen(self.scope());
        }
        let id = ScopeId(self.facts.scopes.len() as u32);
        let parent = self.open.last().copied();
        self.facts.scopes.push(Scope {
            kind,
            parent,
            owner,
            namespace: None,
            extends: None,
            implements: None,
            generics: List::EMPTY,
        });
        if let Some(definition) = owner.and_then(|owner| self.facts.definitions.get_mut(owner.index())) {
            definition.body = Some(id);
        }
        self.reopen(id)
    }

    /// Like `open`, but the current scope stays what it is.
    pub(crate) fn add_scope(&mut self, kind: ScopeKind, owner: Option<DefId>) -> ScopeId {
        let id = self.open(kind, owner);
        self.close();
        id
    }

    /// Makes an earlier scope the current one until the next `close`.
    pub(crate) fn reopen(&mut self, id: ScopeId) -> ScopeId {
        self.open.push(id);
        id
    }

    pub(crate) fn close(&mut self) {
        if self.open.len() > 1 {
            self.open.pop();
        }
    }

    /// Defines the name at `name` in the current scope, in every space. `span` is the whole definition.
    pub(crate) fn define(&mut self, kind: DefKind, name: Span, span: Span) -> DefId {
        let key = self.word(name);
        self.define_key(kind, key, name.start, span);
        self.last_definition()
    }

    /// Like `define`, for a name that is not in the text as it stands.
    pub(crate) fn define_key(&mut self, kind: DefKind, key: Name, at: u32, span: Span) -> &mut Definition {
        self.facts.definitions.push(Definition {
            kind,
            name: key,
            key,
            spaces: Spaces::all(),
            flags: Flags::empty(),
            scope: self.scope(),
            at,
            span,
            body_start: span.end,
            visible_from: 0,
            body: None,
            ty: None,
            value: None,
            generics: List::EMPTY,
            parameters: None,
        });
        self.definition(self.last_definition())
    }

    pub(crate) fn last_definition(&self) -> DefId {
        DefId(self.facts.definitions.len() as u32 - 1)
    }

    pub(crate) fn definition(&mut self, id: DefId) -> &mut Definition {
        &mut self.facts.definitions[id.index()]
    }

    /// Binds `key` in the current scope to whatever `path` leads to. It does not join the scope's namespace.
    pub(crate) fn alias(&mut self, key: Name, at: u32, path: ExprId) -> &mut Definition {
        let alias = self.define_key(DefKind::Alias, key, at, Span { start: at, end: at });
        alias.value = Some(path);
        alias.flags = Flags::UNSHARED;
        alias
    }

    pub(crate) fn set_parameters(&mut self, function: DefId, parameters: impl IntoIterator<Item = Parameter>) {
        let start = self.facts.parameters.len() as u32;
        self.facts.parameters.extend(parameters);
        self.definition(function).parameters = Some((start, self.facts.parameters.len() as u32));
    }

    pub(crate) fn add_base(&mut self, of: DefId, base: ExprId) {
        self.set_role(base, Role::Inheritance);
        self.facts.bases.push((of, base));
    }

    /// Adds each of the bases that `either` has joined, from left to right.
    pub(crate) fn add_bases(&mut self, of: DefId, mut joined: ExprId) {
        let mut later = Vec::new();
        while let ExprKind::Either(earlier, last) = self.facts.expr(joined).kind {
            later.push(last);
            joined = earlier;
        }
        std::iter::once(joined).chain(later.into_iter().rev()).for_each(|base| self.add_base(of, base));
    }

    /// Notes one more value that `function` may return.
    pub(crate) fn add_result(&mut self, function: DefId, value: ExprId) {
        let value = self.facts.definition(function).value.map_or(value, |earlier| self.either(earlier, value));
        self.definition(function).value = Some(value);
    }

    /// Binds a local in the current scope.
    pub(crate) fn local(&mut self, name: Name, local: Local) {
        self.local_in(self.scope(), name, local);
    }

    pub(crate) fn local_in(&mut self, scope: ScopeId, name: Name, local: Local) {
        self.facts.conversions.extend(local.value.zip(local.ty));
        let bindings = self.locals.entry((scope, name)).or_default();
        let mut hoisted = bindings.iter().take_while(|other| other.visible_from == 0);
        let Some(index) = hoisted.position(|other| other.spaces == local.spaces).filter(|_| local.visible_from == 0)
        else {
            // The hoisted ones stay in front. The rest are sorted once, at the end.
            let hoisted = || bindings.partition_point(|other| other.visible_from == 0);
            bindings.insert(if local.visible_from == 0 { hoisted() } else { bindings.len() }, local);
            return;
        };
        let earlier = bindings[index];
        let value = earlier.value.zip(local.value).map(|(one, other)| self.either(one, other));
        if let Some(bindings) = self.locals.get_mut(&(scope, name)) {
            bindings[index] = Local { ty: earlier.ty.or(local.ty), value, ..earlier };
        }
    }

    /// Notes that `value` must be of the declared type of the local `name` of `scope`, if it has one.
    pub(crate) fn convert_to_local(&mut self, scope: ScopeId, name: Name, value: Option<ExprId>) {
        let declared = self.locals.get(&(scope, name)).and_then(|bindings| bindings.first()?.ty);
        self.facts.conversions.extend(value.zip(declared));
    }

    /// Whether `name` is bound as a local in `scope` itself, so far.
    pub(crate) fn has_local(&self, scope: ScopeId, name: Name) -> bool {
        self.locals.contains_key(&(scope, name))
    }

    /// The innermost scope around this point that has bound `name` as a local, so far.
    pub(crate) fn scope_of_local(&self, name: Name) -> Option<ScopeId> {
        let mut outward = std::iter::successors(Some(self.scope()), |&id| self.facts.scope(id).parent);
        outward.find(|&scope| self.has_local(scope, name))
    }

    /// Records an import whose statement is `statement`.
    pub(crate) fn import(&mut self, specifier: Name, kind: ImportKind, form: u8, statement: Span) -> ImportId {
        let text = match self.facts.imports.last() {
            _ if kind == ImportKind::Silent => Name::default(),
            Some(last) if last.at == statement.start && last.kind != ImportKind::Silent => last.text,
            _ => self.intern(text::excerpt(self.text(statement))),
        };
        let (scope, at) = (self.scope(), statement.start);
        self.facts.imports.push(Import {
            specifier,
            detail: None,
            form,
            kind,
            scope,
            at,
            line: 0,
            text,
            erased: false,
        });
        ImportId(self.facts.imports.len() as u32 - 1)
    }

    pub(crate) fn import_mut(&mut self, id: ImportId) -> &mut Import {
        &mut self.facts.imports[id.index()]
    }

    /// Records a statement that imports by name, so that it counts once and is quoted whole.
    pub(crate) fn statement(&mut self, span: Span) {
        self.facts.statements.push(span);
    }

    /// Makes the members of `from` visible in the current scope.
    pub(crate) fn glob(&mut self, from: ExprId) -> &mut Glob {
        let index = self.facts.globs.len();
        self.facts.globs.push(Glob { scope: self.scope(), from, spaces: Spaces::all(), private: false });
        &mut self.facts.globs[index]
    }

    /// Adds an expression whose role is [`Role::Value`].
    pub(crate) fn push(&mut self, kind: ExprKind, at: u32) -> ExprId {
        self.push_as(kind, at, Role::Value)
    }

    pub(crate) fn push_as(&mut self, kind: ExprKind, at: u32, role: Role) -> ExprId {
        self.facts.exprs.push(Expr { kind, role, at });
        ExprId(self.facts.exprs.len() as u32 - 1)
    }

    pub(crate) fn set_role(&mut self, expr: ExprId, role: Role) {
        for reading in self.facts.readings(expr).into_iter().filter(|&reading| reading != ExprId::OPAQUE) {
            self.facts.exprs[reading.index()].role = role;
        }
    }

    /// Marks the `a` of `@a` or `@a(b)`.
    pub(crate) fn decorator(&mut self, applied: ExprId) {
        let named = if let ExprKind::Call { callee, .. } = self.facts.expr(applied).kind { callee } else { applied };
        self.set_role(named, Role::Decorator);
    }

    /// A use of the bare name at `span`. If it can only be a type, that is its role.
    pub(crate) fn name(&mut self, span: Span, spaces: Spaces) -> ExprId {
        let key = self.word(span);
        self.push_as(ExprKind::Name(key, self.scope(), spaces), span.start, default_role(spaces))
    }

    /// A use of the member at `span`. If it can only be a type, that is its role.
    pub(crate) fn member(&mut self, of: ExprId, span: Span, spaces: Spaces) -> ExprId {
        let key = self.word(span);
        self.push_as(ExprKind::Member(of, key, spaces), span.start, default_role(spaces))
    }

    /// A call or instantiation that covers `span`. It gives `callee` the role [`Role::Call`].
    pub(crate) fn call(&mut self, callee: ExprId, span: Span, arguments: Arguments) -> ExprId {
        if self.facts.expr(self.facts.without_type_arguments(callee)).role != Role::Silent {
            self.set_role(callee, Role::Call);
        }
        // `type(self)()` and `new static()` name nothing, so the call is the only place that they have.
        if let Expr { kind: ExprKind::SelfType(_), at: at @ 0, .. } = &mut self.facts.exprs[callee.index()] {
            *at = span.start;
        }
        let (arguments, values) = self.store_arguments(arguments);
        self.push(ExprKind::Call { callee, arguments, values, end: span.end }, span.start)
    }

    /// Their position in [`FileFacts::arguments`], and their values.
    pub(super) fn store_arguments(&mut self, arguments: Arguments) -> (u16, List) {
        let Arguments { positional, keywords, open, literal, mut values } = arguments;
        let mut names = ArgumentNames { positional, keywords, open, literal };
        // The last position stands for all that find no room.
        if self.argument_lists.len() >= usize::from(u16::MAX) && !self.argument_lists.contains_key(&names) {
            names = ArgumentNames { open: true, ..ArgumentNames::default() };
        }
        if values.len() != names.positional as usize + names.keywords.len() {
            values.clear();
        }
        let position = *self.argument_lists.entry(names).or_insert_with_key(|names| {
            self.facts.arguments.push(names.clone());
            (self.facts.arguments.len() - 1) as u16
        });
        (position, self.list(&values))
    }

    pub(crate) fn list(&mut self, items: &[ExprId]) -> List {
        self.facts.lists.push(items.iter().copied())
    }

    pub(crate) fn null(&mut self) -> ExprId {
        let null = self.null.unwrap_or_else(|| self.push_as(ExprKind::Null, 0, Role::Silent));
        *self.null.insert(null)
    }

    pub(crate) fn builtin(&mut self) -> ExprId {
        let builtin = self.builtin.unwrap_or_else(|| self.push(ExprKind::Builtin, 0));
        *self.builtin.insert(builtin)
    }

    pub(crate) fn either(&mut self, one: ExprId, other: ExprId) -> ExprId {
        if one == other { one } else { self.push(ExprKind::Either(one, other), 0) }
    }

    /// The innermost type around this point, as `Self` names it.
    pub(crate) fn self_type(&mut self) -> ExprId {
        self.enclosing(ScopeKind::is_type).map_or(ExprId::OPAQUE, |scope| self.push(ExprKind::SelfType(scope), 0))
    }

    /// `this`.
    pub(crate) fn self_value(&mut self) -> ExprId {
        let ty = self.self_type();
        self.push(ExprKind::Instance(ty), 0)
    }

    /// `super`.
    pub(crate) fn super_value(&mut self) -> ExprId {
        self.enclosing(ScopeKind::is_type).map_or(ExprId::OPAQUE, |scope| self.push(ExprKind::Super(scope), 0))
    }

    pub(crate) fn finish(mut self) -> FileFacts {
        if self.facts.exprs.len() > 1 {
            self.locals.values_mut().for_each(|bindings| bindings.sort_by_key(|local| local.visible_from));
            locals::substitute(&mut self.facts, &self.locals, &mut self.flow);
        }
        let (mut facts, source) = (self.facts, self.source);
        facts.statements.sort_unstable();
        facts.line_count = text::line_count(source);
        let mut lines = text::LineCounter::new(source);
        for import in &mut facts.imports {
            import.line = lines.line_at(import.at);
        }
        self.unparsed.sort_unstable();
        facts.unparsed_lines = self.unparsed.iter().map(|&at| lines.line_at(at)).collect();
        facts.unparsed_lines.dedup();
        if self.depth == Depth::Symbols {
            facts.line_lengths = text::line_lengths(source);
        }
        facts.exprs.shrink_to_fit();
        facts.lists.shrink_to_fit();
        facts.parameters.shrink_to_fit();
        facts.literals.shrink_to_fit();
        facts.conversions.shrink_to_fit();
        facts.definitions.shrink_to_fit();
        facts.scopes.shrink_to_fit();
        facts
    }
}

fn default_role(spaces: Spaces) -> Role {
    if spaces == Spaces::TYPE { Role::Type } else { Role::Value }
}
