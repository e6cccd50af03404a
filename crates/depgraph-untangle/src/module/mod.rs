//! One file as its top-level statements: what each binds and uses, and how the file writes its imports.
//!
//! A [`Module`] knows only its own text, so it can be made again from text that a repair has just changed.

mod bindings;
mod import_edits;
mod imports;
mod mocks;
mod movable;
mod new_path;
mod patches;
mod reflection;
mod relocate;

use depgraph_core::FileId;
use depgraph_extract::untangle::{
    Declares, Effect, Import, ImportForm, Item, NameUse, Statement, StatementKind, Syntax,
};
use rustc_hash::FxHashMap;

pub(crate) use self::bindings::{Binding, bindings, is_reexported};
pub(crate) use self::import_edits::ImportChanges;
pub(crate) use self::imports::ImportRequest;
pub(crate) use self::mocks::TestMocks;
pub(crate) use self::movable::{check_movable, is_inspected};
pub(crate) use self::new_path::new_path;
pub(crate) use self::patches::Patches;
pub(crate) use self::reflection::Reflection;
pub(crate) use self::relocate::Move;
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
}

fn import_of(statement: &Statement) -> Option<&Import> {
    if let StatementKind::Import(import) = &statement.kind { Some(import) } else { None }
}

/// The name that Python's `import a.b` binds.
pub(crate) fn head(local: &str) -> &str {
    local.split('.').next().unwrap_or(local)
}

/// The specifier by which `from` imports the file at `to`, which need not exist yet.
pub(crate) fn specifier(tree: &Tree, from: FileId, to: &str) -> Option<String> {
    (tree.profile(from).modules.specifier)(tree, from, to)
}

impl Module {
    /// `None` if some of the text did not parse.
    pub(crate) fn new(path: &str, profile: &'static Profile, text: &str) -> Option<Self> {
        let writer = profile.writer?;
        let syntax = Syntax::parse(path, text).filter(|syntax| !syntax.has_errors())?;
        let (statements, package_clause) = (syntax.statements(), syntax.package_clause().map(|(_, span)| span));
        let (mut definers, mut users) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, statement) in statements.iter().enumerate() {
            statement.defines.iter().for_each(|name| definers.entry(name.clone()).or_default().push(index));
            for (position, used) in statement.uses.iter().enumerate() {
                users.entry(used.name.clone()).or_default().push((index, position));
            }
        }
        definers.values_mut().for_each(Vec::dedup);
        Some(Self {
            path: path.to_owned(),
            profile,
            writer,
            text: text.to_owned(),
            statements,
            package_clause,
            definers,
            users,
        })
    }

    /// The same file with other text.
    pub(crate) fn with_text(&self, text: &str) -> Result<Self, Reason> {
        let module = Self::new(&self.path, self.profile, text);
        module.ok_or_else(|| format!("the edit would leave a syntax error in `{}`", self.path))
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
        let binding = self.imports().filter(|(_, import)| import.form != ImportForm::ReExport);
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
        let is_spelled_at = move |at: u32| {
            let rest = text::after(&self.text, at).strip_prefix(local);
            rest.is_some_and(|rest| !rest.starts_with(text::is_word))
        };
        uses.filter(move |(_, used)| !local.contains('.') || is_spelled_at(used.at))
    }

    pub(crate) fn uses(&self, local: &str) -> bool {
        self.uses_of(local).next().is_some()
    }

    /// The name under which other files import the file's own `name`.
    pub(crate) fn exported_as<'m>(&'m self, name: &'m str) -> Option<&'m str> {
        let exports = self.statements.iter().flat_map(|statement| &statement.exports).filter(|(_, own)| own == name);
        if self.profile.modules.export_every_name {
            Some(name)
        } else {
            exports.map(|(outer, _)| outer.as_str()).min_by_key(|&it| it != name)
        }
    }

    /// The file's own name for what others import as `name`.
    pub(crate) fn own_name<'m>(&'m self, name: &'m str) -> Option<&'m str> {
        let mut exports = self.statements.iter().flat_map(|statement| &statement.exports);
        let own =
            if self.profile.modules.export_every_name { name } else { &exports.find(|(outer, _)| outer == name)?.1 };
        (!self.definers(own).is_empty()).then_some(own)
    }

    /// Whether the file's own code can assign its top-level names without spelling them.
    pub(crate) fn assigns_by_string(&self) -> bool {
        (self.profile.modules.assigns_by_string)(self)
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
            && self.source(statement).contains('@')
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
