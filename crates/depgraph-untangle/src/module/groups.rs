//! Which statements must stay together, and what they need of the rest of their file.

use depgraph_extract::editing::{ImportForm, Imported, Initial, Item, NameUse, StatementKind, UseKind};

use super::{ItemId, Module, head};
use crate::tree::reach;

impl Module {
    /// Whether importers see each later assignment to a name, as those of an ES module do.
    pub(crate) fn has_live_bindings(&self) -> bool {
        self.profile.loading.hoists && self.form() == ImportForm::Import
    }

    /// The statements that define `name` and are no imports.
    pub(crate) fn own_definers(&self, name: &str) -> impl Iterator<Item = usize> {
        self.definers(name).iter().copied().filter(|&statement| self.import(statement).is_none())
    }

    /// The statements that cannot be in another file than `index`: the other parts of its definition, the code that fills
    /// it in, and for a variable that is assigned again, the code that must share it. What is copied counts too.
    pub(crate) fn companions(&self, index: usize) -> Vec<usize> {
        let (statement, is_live) = (&self.statements[index], self.has_live_bindings());
        let shares = |used: &NameUse| self.is_rebound(&used.name) && (used.rebound || !is_live);
        let mut all = Vec::new();
        for name in statement.defines.iter().chain(&statement.completes).filter(|_| !self.is_copied(index)) {
            all.extend(self.own_definers(name));
            let is_tied = |&(user, used): &(usize, &NameUse)| {
                shares(used) || self.statements[user].completes.as_ref() == Some(name)
            };
            all.extend(self.uses_of(name).filter(is_tied).map(|(user, _)| user));
        }
        for used in &statement.uses {
            all.extend(self.own_definers(&used.name).filter(|&definer| shares(used) || self.is_copied(definer)));
        }
        all
    }

    /// The statements that define `names`, with their companions, in the file's order.
    pub(crate) fn group<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<usize> {
        let roots: Vec<_> = names.into_iter().flat_map(|name| self.own_definers(name)).collect();
        let mut all = reach(&roots, |statement| self.companions(statement));
        all.sort_unstable();
        all
    }

    /// `roots` with all that they need but imports, in the file's order.
    pub(crate) fn closure(&self, roots: &[usize]) -> Vec<usize> {
        let mut all = reach(roots, |statement| {
            let used = self.statements[statement].uses.iter().flat_map(|used| self.own_definers(&used.name));
            used.chain(self.companions(statement)).collect()
        });
        all.sort_unstable();
        all
    }

    /// The names that would leave the file with these statements, each once.
    pub(crate) fn names(&self, statements: &[usize]) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for &statement in statements.iter().filter(|&&statement| !self.is_copied(statement)) {
            for name in &self.statements[statement].defines {
                names.extend((!names.contains(&name.as_str())).then_some(name.as_str()));
            }
        }
        names
    }

    /// Whether a new file gets a copy of the statement, while this one keeps its own.
    pub(crate) fn is_copied(&self, statement: usize) -> bool {
        self.statements[statement].kind == StatementKind::ConditionalImport || self.is_logger(statement)
    }

    /// `logger = logging.getLogger(__name__)`, whose copy spells the name out and so gets the same logger.
    pub(crate) fn is_logger(&self, statement: usize) -> bool {
        let statement = &self.statements[statement];
        statement.kind == StatementKind::Definition && statement.initial == Initial::Logger
    }

    pub(crate) fn is_type(&self, name: &str) -> bool {
        self.definers(name).iter().all(|&index| self.statements[index].kind == StatementKind::Type)
    }

    /// The items of the imports that these sorted statements use, with whether they use one only as a type.
    pub(crate) fn items_used_by(&self, statements: &[usize]) -> Vec<(ItemId, bool)> {
        let mut all_uses = statements.iter().flat_map(|&statement| &self.statements[statement].uses);
        let may_need_glob =
            all_uses.any(|it| self.definers(&it.name).is_empty() && !it.is_builtin && it.kind != UseKind::Implied);
        let mut used = Vec::new();
        for (index, import) in self.imports().filter(|(_, import)| import.binds()) {
            for (position, item) in import.items.iter().enumerate() {
                let is_inside = |(user, _): &(usize, &NameUse)| statements.binary_search(user).is_ok();
                let uses: Vec<_> = self.uses_of_item(item).filter(is_inside).collect();
                if !uses.is_empty() {
                    let only_in_types = uses.iter().all(|&(user, used)| used.in_type && !self.may_emit_types(user));
                    used.push(((index, position), only_in_types));
                } else if item.imported == Imported::Glob && may_need_glob {
                    used.push(((index, position), false));
                }
            }
        }
        used
    }

    /// `import a.b` also serves a use of `a.c`, if no import is more exact.
    fn uses_of_item<'m>(&'m self, item: &'m Item) -> impl Iterator<Item = (usize, &'m NameUse)> {
        let has_exact_import =
            |at| self.items().any(|(_, other)| self.uses_of(&other.local).any(|(_, used)| used.at == at));
        let of_package = self.uses_of(head(&item.local));
        let loose = of_package.filter(move |(_, used)| item.local.contains('.') && !has_exact_import(used.at));
        self.uses_of(&item.local).chain(loose)
    }
}
