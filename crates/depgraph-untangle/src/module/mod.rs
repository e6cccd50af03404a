//! One file as its top-level statements: what each binds and uses, and how the file writes its imports.
//!
//! A [`Module`] knows only its own text, so it can be made again from text that a repair has just changed.

mod bindings;
mod groups;
mod import_edits;
mod imports;
mod layout;
mod movable;
mod new_path;
mod postpone;

use depgraph_core::FileId;
use depgraph_extract::editing::{
    self, Declares, Effect, Import, ImportForm, Item, NameUse, Outline, Statement, StatementKind, Wanted,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::bindings::{Binding, Taken, bindings, bindings_of, inner_bindings, is_reexported};
pub(crate) use self::import_edits::{GUARD, ImportChanges};
pub(crate) use self::imports::{ImportRequest, package_of};
pub(crate) use self::layout::PRAGMAS;
pub(crate) use self::movable::{Mobility, Motive, is_inspected, references};
pub(crate) use self::new_path::{check_has_no_stub, namesake_of, new_path};
use crate::edit::Reason;
use crate::language::{Profile, Writer};
use crate::text::{self, Span, words};
use crate::tree::Tree;

/// The position of a statement, and of one of its items.
pub(crate) type ItemId = (usize, usize);

pub(crate) struct Module {
    pub path: String,
    pub profile: &'static Profile,
    pub writer: &'static Writer,
    pub text: String,
    pub statements: Vec<Statement>,
    package_clause: Option<Span>,
    /// The statements that bind each name.
    definers: FxHashMap<String, Vec<usize>>,
    /// The statement and the position of each use of a name.
    users: FxHashMap<String, Vec<(usize, usize)>>,
    /// The names that may stand for different things over time.
    rebound: FxHashSet<String>,
    form: ImportForm,
}

fn import_of(statement: &Statement) -> Option<&Import> {
    if let StatementKind::Import(import) = &statement.kind { Some(import) } else { None }
}

/// The name that Python's `import a.b` binds.
pub(crate) fn head(local: &str) -> &str {
    local.split('.').next().unwrap_or(local)
}

/// The name of the file as Python's `__name__` has it, unless that depends on how it is run.
pub(crate) fn runtime_name(tree: &Tree, file: FileId) -> Option<String> {
    let module = tree.module(file).ok().filter(|module| module.profile.modules.are_introspected)?;
    let is_program = module.path.ends_with("__main__.py") || module.statements.iter().any(|it| it.is_main_guard);
    if is_program || tree.graph.edges_to(file).next().is_none() {
        return None;
    }
    // Whatever takes the place of an absolute name is one too.
    tree.resolver.specifier(&Wanted { model: file, from: &module.path, to: &module.path, like: Some("") })
}

impl Module {
    /// `None` if some of the text did not parse.
    pub(crate) fn new(path: &str, profile: &'static Profile, outline: &Outline) -> Option<Self> {
        let writer = profile.writer.filter(|_| !outline.has_errors())?;
        let statements = outline.statements();
        let (mut definers, mut users) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, statement) in statements.iter().enumerate() {
            statement.defines.iter().for_each(|name| definers.entry(name.clone()).or_default().push(index));
            for (position, used) in statement.uses.iter().enumerate() {
                users.entry(used.name.clone()).or_default().push((index, position));
            }
        }
        definers.values_mut().for_each(Vec::dedup);
        let mut module = Self {
            path: path.to_owned(),
            profile,
            writer,
            text: outline.text().to_owned(),
            statements,
            package_clause: outline.package_clause().map(|(_, span)| span),
            definers,
            users,
            rebound: FxHashSet::default(),
            form: ImportForm::Import,
        };
        module.rebound = module.definers.keys().filter(|name| module.finds_rebound(name)).cloned().collect();
        module.form = module.find_form();
        Some(module)
    }

    /// Of a text that an edit has made.
    pub(crate) fn parse(path: &str, profile: &'static Profile, text: &str) -> Result<Self, Reason> {
        let module = editing::outline(path, text).and_then(|outline| Self::new(path, profile, &outline));
        module.ok_or_else(|| format!("the edit would leave a syntax error in `{path}`"))
    }

    fn finds_rebound(&self, name: &str) -> bool {
        let definers = self.definers(name);
        self.uses_of(name).any(|(by, used)| used.rebound && !self.is_copied(by))
            || (definers.len() > 1 && self.own_definers(name).any(|it| self.is_variable(it)) && !self.has_type_of(name))
    }

    /// Whether `name` is a type beside being a value.
    fn has_type_of(&self, name: &str) -> bool {
        self.definers(name).iter().any(|&it| self.statements[it].kind == StatementKind::Type)
    }

    /// Whether `name` may stand for different things over time.
    pub(crate) fn is_rebound(&self, name: &str) -> bool {
        self.rebound.contains(name)
    }

    fn find_form(&self) -> ImportForm {
        let is_es_module =
            (0..self.statements.len()).any(|it| matches!(text::word_at(self.source(it), 0), "import" | "export"));
        let requires = self.imports().any(|(_, import)| import.form == ImportForm::Require)
            || self.statements.iter().any(|statement| statement.replaces_exports || !statement.exports.is_empty())
            || ["module", "exports"].iter().any(|name| self.uses(name));
        if requires && !is_es_module && self.profile.modules.have_require {
            ImportForm::Require
        } else {
            ImportForm::Import
        }
    }

    /// How the file imports: with `require`, or with the language's statement.
    pub(crate) fn form(&self) -> ImportForm {
        self.form
    }

    pub(crate) fn slice(&self, span: &Span) -> &str {
        text::slice(&self.text, span)
    }

    pub(crate) fn source(&self, statement: usize) -> &str {
        self.slice(&self.statements[statement].span)
    }

    pub(crate) fn import(&self, statement: usize) -> Option<&Import> {
        import_of(&self.statements[statement])
    }

    pub(crate) fn imports(&self) -> impl DoubleEndedIterator<Item = (usize, &Import)> + Clone {
        self.statements.iter().enumerate().filter_map(|(index, statement)| Some((index, import_of(statement)?)))
    }

    /// The items that bind a name in the file.
    pub(crate) fn items(&self) -> impl Iterator<Item = (&Import, &Item)> {
        let binding = self.imports().filter(|(_, import)| import.binds());
        binding.flat_map(|(_, import)| import.items.iter().map(move |item| (import, item)))
    }

    pub(crate) fn item(&self, name: &str) -> Option<(&Import, &Item)> {
        self.items().find(|(_, item)| head(&item.local) == name)
    }

    pub(crate) fn definers(&self, name: &str) -> &[usize] {
        self.definers.get(name).map_or(&[], Vec::as_slice)
    }

    /// The uses of `local`, which may be dotted, each with its statement.
    pub(crate) fn uses_of<'m>(&'m self, local: &'m str) -> impl Iterator<Item = (usize, &'m NameUse)> + Clone {
        let places = self.users.get(head(local)).into_iter().flatten();
        let uses = places.map(|&(statement, position)| (statement, &self.statements[statement].uses[position]));
        uses.filter(move |(_, used)| {
            let mut members = used.members.iter();
            local.split('.').skip(1).all(|part| members.next().is_some_and(|(_, member)| member == part))
        })
    }

    pub(crate) fn uses(&self, local: &str) -> bool {
        self.uses_of(local).next().is_some()
    }

    /// The name under which other files import the file's own `name`.
    pub(crate) fn exported_as<'m>(&'m self, name: &'m str) -> Option<&'m str> {
        let exports =
            self.statements.iter().flat_map(|statement| &statement.exports).filter(|export| export.own == name);
        if self.profile.modules.export_every_name {
            Some(name)
        } else {
            exports.map(|export| export.name.as_str()).min_by_key(|&it| it != name)
        }
    }

    /// The file's own name for what others import as `name`.
    pub(crate) fn own_name<'m>(&'m self, name: &'m str) -> Option<&'m str> {
        let mut exports = self.statements.iter().flat_map(|statement| &statement.exports);
        let own = if self.profile.modules.export_every_name {
            name
        } else {
            &exports.find(|export| export.name == name)?.own
        };
        (!self.definers(own).is_empty()).then_some(own)
    }

    /// Whether `name` is in the file's list of exports, as Python's `__all__` is one.
    pub(crate) fn lists(&self, name: &str) -> bool {
        self.statements.iter().flat_map(|statement| &statement.exports).any(|it| it.own == name && it.entry.is_some())
    }

    /// The strings at the top of the file that set how its code runs.
    pub(crate) fn directives(&self) -> impl Iterator<Item = &str> {
        let is_directive =
            |&it: &usize| self.profile.modules.have_directives && self.statements[it].kind == StatementKind::Directive;
        (0..self.statements.len()).take_while(is_directive).map(|it| self.source(it))
    }

    pub(crate) fn postpones_annotations(&self) -> bool {
        let mut imports = self.definers("annotations").iter().filter_map(|&index| self.import(index));
        imports.any(|import| import.specifier == "__future__")
    }

    /// Whether `word` occurs anywhere but as a member, after a backtick or in a comment on a line of its own.
    pub(crate) fn has_bare_word(&self, word: &str) -> bool {
        words(&self.text).any(|(at, other)| {
            let before = text::before(&self.text, at);
            other == word
                && (!before.ends_with('.') || before.ends_with("..."))
                && !before.ends_with("::")
                && !before.ends_with('`')
                && !self.profile.style.is_comment(text::after(before, text::line_start(before, at)))
        })
    }

    /// Whether the statement is TypeScript with decorators, which can be handed the classes that its types name.
    pub(crate) fn may_emit_types(&self, statement: usize) -> bool {
        self.profile.types.reach_decorators
            && self.statements[statement].effect != Effect::None
            && self.statements[statement].has_decorator
    }

    pub(crate) fn statement_at(&self, at: u32) -> Option<usize> {
        Some(self.statements.partition_point(|it| it.span.end <= at)).filter(|&it| it < self.statements.len())
    }

    /// Whether the running program reads the name there.
    pub(crate) fn is_read(&self, used: &NameUse) -> bool {
        match used.annotation {
            Some(_) => !used.deferred && !self.postpones_annotations(),
            None => !used.in_type,
        }
    }

    /// Whether TypeScript can drop the import, since only types use it.
    pub(crate) fn imports_only_types(&self, import: &Import) -> bool {
        let is_type = |item: &Item| item.type_only || self.uses_of(&item.local).all(|(_, used)| used.in_type);
        let is_used = |item: &Item| item.type_only || self.uses(&item.local);
        self.profile.modules.drop_unused_imports
            && import.form == ImportForm::Import
            && import.items.iter().all(is_type)
            && import.items.iter().any(is_used)
    }

    /// Whether the statement is a JavaScript function, which exists before its file runs.
    pub(crate) fn is_hoisted(&self, statement: usize) -> bool {
        self.profile.loading.hoists && self.statements[statement].declares == Declares::Function
    }

    pub(crate) fn is_variable(&self, statement: usize) -> bool {
        self.statements[statement].declares == Declares::Variables
    }

    /// The start of the line after the `package` clause, or of the file if it has none.
    pub(crate) fn end_of_package_clause(&self) -> u32 {
        self.package_clause.as_ref().map_or(0, |clause| text::next_line(&self.text, clause.end))
    }
}
