//! How one Python file names another in an import, in the way that it names the others.

use depgraph_core::FileId;

use super::{Folder, Modules};
use crate::ecosystem::Wanted;
use crate::path;

const PACKAGE_FILE: &str = "__init__.py";

/// `a/b` for `a/b.py` and for `a/b/__init__.py`.
fn module_path(file: &str) -> &str {
    let without_extension = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    if path::name(without_extension) == "__init__" { path::parent(file) } else { without_extension }
}

fn dotted(inside: &str) -> Option<String> {
    let is_name = |part: &str| {
        part.chars().all(|c| c.is_alphanumeric() || c == '_') && !part.starts_with(|c: char| c.is_ascii_digit())
    };
    inside.split('/').all(is_name).then(|| inside.replace('/', "."))
}

impl<'w> Modules<'w> {
    /// A package with no `__init__.py` is given as if it had one.
    pub(super) fn path_of(&self, file: FileId, specifier: &str) -> Option<String> {
        let module = self.module(file, specifier).ok()?;
        let namespace = || Some(path::join(self.folders[*module.folders.first()?].path, PACKAGE_FILE));
        module.file.map(|file| self.workspace.path(file).to_owned()).or_else(namespace)
    }

    pub(super) fn spell(&self, wanted: &Wanted<'_>) -> Option<String> {
        let is_relative = match wanted.like {
            Some(specifier) => specifier.starts_with('.'),
            None => self.prefers_relative(wanted.model),
        };
        let relative = is_relative.then(|| self.relative(wanted)).flatten();
        relative.or_else(|| {
            dotted(path::within(self.root_for(wanted)?, module_path(wanted.to))?).filter(|it| !it.is_empty())
        })
    }

    /// The specifiers by which the file imports from the tree.
    fn own_specifiers(&self, file: FileId) -> impl Iterator<Item = &'w str> {
        let facts = self.workspace.facts(file);
        let imports = facts.imports.iter().filter(|import| import.kind.edge_kind().is_some());
        imports.map(|import| facts.name(import.specifier)).filter(move |name| self.module(file, name).is_ok())
    }

    /// A file with no imports from the tree follows the others in its folder.
    fn prefers_relative(&self, file: FileId) -> bool {
        let is_relative = |specifier: &str| specifier.starts_with('.');
        let own: Vec<_> = self.own_specifiers(file).collect();
        if !own.is_empty() {
            return own.into_iter().any(is_relative);
        }
        let folder = self.nearest_folder(path::parent(self.workspace.path(file)));
        let neighbours = folder.modules.values().chain(&folder.init).flat_map(|&other| self.own_specifiers(other));
        let (relative, absolute): (Vec<_>, Vec<_>) = neighbours.partition(|specifier| is_relative(specifier));
        relative.len() > absolute.len()
    }

    fn nearest_folder(&self, folder: &str) -> &Folder<'w> {
        &self.folders[path::ancestors(folder).find_map(|around| self.ids.get(around)).copied().unwrap_or(0)]
    }

    /// `None` unless one package holds both ends.
    fn relative(&self, wanted: &Wanted<'_>) -> Option<String> {
        let to = module_path(wanted.to);
        let holds_it = |around: &&str| path::within(around, path::parent(wanted.to)).is_some();
        let (ups, shared) =
            path::ancestors(path::parent(wanted.from)).enumerate().find(|(_, around)| holds_it(around))?;
        let is_package = |folder: &Folder| folder.init.is_some() || folder.acts_as_package;
        let is_in_package = match self.ids.get(shared) {
            Some(&id) => {
                is_package(&self.folders[id]) || self.around(id).any(|id| id != 0 && self.folders[id].init.is_some())
            }
            // A folder that is yet to be made takes the place of the model's, or lies in a package.
            None => is_package(self.nearest_folder(shared)) || wanted.like.is_some(),
        };
        let inside = dotted(path::within(shared, to).filter(|_| is_in_package)?)?;
        Some(format!("{}{inside}", ".".repeat(ups + 1)))
    }

    /// The folder in which the absolute name of the target starts.
    fn root_for(&self, wanted: &Wanted<'_>) -> Option<&'w str> {
        let to = module_path(wanted.to);
        let shown_by = |specifier: &str| {
            let found = self.path_of(wanted.model, specifier).filter(|_| !specifier.starts_with('.'))?;
            let root = module_path(&found).strip_suffix(&specifier.replace('.', "/"))?.trim_end_matches('/');
            self.ids.get_key_value(root).map(|(&root, _)| root)
        };
        let search_path = |file: &str| {
            let folder = self.nearest_folder(path::parent(file));
            folder.search_path.iter().map(|&root| self.folders[root].path).collect::<Vec<_>>()
        };
        let (reachable, own) = (search_path(wanted.from), search_path(wanted.to));
        let holds_it = |root: &&str| path::within(root, to).is_some_and(|inside| !inside.is_empty());
        let is_published = |root: &&str| {
            let name = path::within(root, to).and_then(|inside| inside.split('/').next()).unwrap_or_default();
            self.published.get(name).is_some_and(|homes| homes.iter().any(|&(_, id)| self.folders[id].path == *root))
        };
        let is_usable = |root: &&str| holds_it(root) && (reachable.contains(root) || is_published(root));
        // An import shows a root even where no `__init__.py` does.
        let examples = wanted.like.into_iter().chain(self.own_specifiers(wanted.model));
        let shown = examples.filter_map(shown_by).filter(is_usable).max_by_key(|root| root.len());
        let natural = own.iter().copied().find(holds_it).filter(is_usable);
        let is_other_project = natural.is_some_and(|root| !reachable.contains(&root));
        shown.filter(|_| !is_other_project).or(natural).or_else(|| reachable.iter().copied().find(holds_it))
    }
}
