//! The module tree: which crates each file is part of, and which modules declare it.
//!
//! Each target's root is followed through `mod x;` and `include!`. A file can be reached from several. What is left
//! over was declared by a macro, or is built by something other than Cargo: it is a root if it looks like one, and
//! otherwise joins the module that would declare it.

use depgraph_core::{FileId, UnresolvedReason};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::imports::form;
use super::manifest::{CargoPackage, TargetKind};
use crate::ecosystem::Location;
use crate::facts::{DefKind, FileFacts, Flags, Import, Limit, ScopeId, ScopeKind};
use crate::path;
use crate::workspace::Workspace;

/// A file's own scope, or an inline module's.
pub(super) type Module = (FileId, ScopeId);

/// A file that more crates than this share is looked up in the first of them only.
const MAX_CRATES_OF_A_FILE: usize = Limit::Crates.most();

/// A `mod x;` or an `include!`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Declaration {
    pub module: Module,
    pub at: u32,
    pub form: u8,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
pub(super) struct Node {
    /// The roots of its crates.
    pub roots: SmallVec<[FileId; 1]>,
    /// Empty for a root. Following the first never leads round in a circle.
    pub declarations: SmallVec<[Declaration; 1]>,
    pub package: Option<usize>,
    /// Whether its children lie beside it, and not in a folder of its name.
    owns_folder: bool,
    /// Whether any build but a test's compiles it.
    pub shipped: bool,
    pub is_root: bool,
    /// Whether no declaration was seen, and its place comes from its path.
    pub adopted: bool,
}

pub(super) struct ModuleTree<'w> {
    workspace: &'w Workspace<'w>,
    nodes: FxHashMap<FileId, Node>,
    /// Each file after the one that first declares it.
    pub order: Vec<FileId>,
    package_folders: Vec<&'w str>,
}

/// The module that holds `scope`.
pub(super) fn module_around(facts: &FileFacts, scope: ScopeId) -> ScopeId {
    let mut around = std::iter::successors(Some(scope), |&id| facts.scope(id).parent);
    around.find(|&id| facts.scope(id).kind == ScopeKind::Barrier).unwrap_or(ScopeId::FILE)
}

pub(super) fn declares_module(form: u8) -> bool {
    form != Import::COMPUTED && form & form::MODULE != 0
}

impl<'w> ModuleTree<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &[FileId], packages: &[CargoPackage<'w>]) -> Self {
        let package_folders: Vec<&str> = packages.iter().map(|package| package.folder).collect();
        let nodes = files.iter().map(|&file| (file, Node::default())).collect();
        let mut tree = Self { workspace, nodes, order: Vec::new(), package_folders };
        let targets = packages
            .iter()
            .enumerate()
            .flat_map(|(index, one)| one.targets.iter().map(move |&(kind, root)| (kind, root, index)));
        let mut targets: Vec<_> = targets.collect();
        // A file beside a test's root may be that test's module, so the roots that declare modules go first.
        let declares = |file: FileId| workspace.facts(file).imports.iter().any(|import| declares_module(import.form));
        targets.sort_by_key(|&(kind, root, _)| (kind, !declares(root), root));
        for (kind, root, package) in targets {
            if tree.node(root).roots.is_empty() {
                tree.add_crate(root, Some(package), kind != TargetKind::Test);
            }
        }
        let mut left: Vec<FileId> = files.iter().copied().filter(|&file| tree.node(file).roots.is_empty()).collect();
        left.sort_by_key(|&file| {
            let path = workspace.path(file);
            (path.matches('/').count(), !matches!(path::name(path), "lib.rs" | "main.rs" | "mod.rs"), !declares(file))
        });
        for file in left {
            if tree.node(file).roots.is_empty() {
                tree.adopt(file);
            }
        }
        tree
    }

    pub(super) fn node(&self, file: FileId) -> &Node {
        &self.nodes[&file]
    }

    /// The path of the module in `file`, if `user` is in its crate and may name it.
    pub(super) fn path_from(&self, user: FileId, mut file: FileId) -> Option<String> {
        let parent = |file: &FileId| Some(self.nodes.get(file)?.declarations.first()?.module.0);
        let around_user: Vec<_> = std::iter::successors(Some(user), parent).collect();
        let mut names = Vec::new();
        while let Some(&Declaration { module: (outer, scope), at, form }) = self.nodes.get(&file)?.declarations.first()
        {
            let facts = self.workspace.facts(outer);
            let statement = facts.name(facts.imports.iter().find(|import| import.at == at)?.text);
            let (visibility, name) = statement.trim_end_matches(';').split_once("mod ")?;
            let is_open = matches!(visibility, "pub " | "pub(crate) ") || around_user.contains(&outer);
            if !is_open || scope != ScopeId::FILE || !declares_module(form) {
                return None;
            }
            names.push(name.trim());
            file = outer;
        }
        names.push("crate");
        names.reverse();
        around_user.contains(&file).then(|| names.join("::"))
    }

    fn add_crate(&mut self, root: FileId, package: Option<usize>, shipped: bool) {
        self.nodes.entry(root).or_default().is_root = true;
        self.follow(root, None, root, package, shipped);
    }

    /// Adds `start`, and whatever it declares, to the crate at `root`.
    fn follow(
        &mut self,
        start: FileId,
        declaration: Option<Declaration>,
        root: FileId,
        package: Option<usize>,
        shipped: bool,
    ) {
        let mut pending = vec![(start, declaration, shipped)];
        while let Some((file, declaration, shipped)) = pending.pop() {
            let facts = self.workspace.facts(file);
            let shipped = shipped && !facts.flags.contains(Flags::TEST);
            let Some(node) = self.nodes.get_mut(&file) else { continue };
            if node.roots.is_empty() {
                let by_name = declaration.is_some_and(|one| declares_module(one.form) && one.form & form::EXACT == 0);
                node.owns_folder = !by_name || path::name(self.workspace.path(file)) == "mod.rs";
                node.package = package;
                self.order.push(file);
            }
            let has_room = node.roots.len() < MAX_CRATES_OF_A_FILE && node.declarations.len() < MAX_CRATES_OF_A_FILE;
            // Only a path that leaves the file depends on where it is declared.
            if !has_room && facts.imports.iter().any(|one| matches!(one.form, form::CRATE | form::SUPER | form::GLOBAL))
            {
                self.workspace.reached(self.workspace.path(file), Limit::Crates);
            }
            if let Some(declaration) =
                declaration.filter(|one| has_room && !node.is_root && !node.declarations.contains(one))
            {
                node.declarations.push(declaration);
            }
            let is_new = has_room && !node.roots.contains(&root);
            if is_new {
                node.roots.push(root);
            } else if node.shipped || !shipped {
                continue;
            }
            node.shipped |= shipped;
            for import in facts.imports.iter().filter(|one| declares_module(one.form) || one.form == form::INCLUDE) {
                if let Location::Found { files, .. } = self.locate(file, import) {
                    let module = (file, module_around(facts, import.scope));
                    let declaration = Some(Declaration { module, at: import.at, form: import.form });
                    pending.extend(
                        files.iter().map(|&child| (child, declaration, shipped && import.form & form::TEST == 0)),
                    );
                }
            }
        }
    }

    fn adopt(&mut self, file: FileId) {
        let path = self.workspace.path(file);
        let package =
            path::ancestors(path::parent(path)).find_map(|folder| self.package_folders.binary_search(&folder).ok());
        let facts = self.workspace.facts(file);
        let has_main = facts
            .definitions
            .iter()
            .any(|one| one.kind == DefKind::Function && one.scope == ScopeId::FILE && facts.name(one.name) == "main");
        let folder = if path::name(path) == "mod.rs" { path::parent(path::parent(path)) } else { path::parent(path) };
        let candidates = [
            path::join(folder, "mod.rs"),
            format!("{folder}.rs"),
            path::join(folder, "lib.rs"),
            path::join(folder, "main.rs"),
        ];
        let parent = candidates.iter().filter_map(|path| self.workspace.find(path)).find_map(|parent| {
            let node = self.nodes.get(&parent)?;
            Some((parent, *node.roots.first()?, node.package, node.shipped))
        });
        match parent.filter(|_| !has_main && !matches!(path::name(path), "lib.rs" | "main.rs")) {
            Some((parent, root, package, shipped)) => {
                let declaration = Declaration { module: (parent, ScopeId::FILE), at: u32::MAX, form: form::MODULE };
                self.follow(file, Some(declaration), root, package, shipped);
            }
            None => self.add_crate(file, package, !path::is_under(path, &["tests", "benches"])),
        }
        self.nodes.entry(file).or_default().adopted = true;
    }

    /// The file that a `mod x;` or an `include!` names.
    pub(super) fn locate(&self, file: FileId, import: &Import) -> Location {
        let is_module = declares_module(import.form);
        let is_rust = |location: &Location| !matches!(location, Location::Found { files, .. } if !self.nodes.contains_key(&files[0]));
        let at = |path: &str| self.workspace.locate(path).filter(is_rust);
        let found = self.path_of(file, import).and_then(|path| {
            if is_module && import.form & form::EXACT == 0 {
                at(&format!("{path}.rs")).or_else(|| at(&path::join(&path, "mod.rs")))
            } else {
                at(&path).or_else(|| {
                    self.workspace.has_file(&path).then_some(Location::External(path, depgraph_core::Origin::Asset))
                })
            }
        });
        let optional = is_module && import.form & form::OPTIONAL != 0;
        found.unwrap_or(if optional { Location::Nothing } else { Location::Unresolved(UnresolvedReason::NotFound) })
    }

    /// The path that an import of a file spells.
    pub(super) fn path_of(&self, file: FileId, import: &Import) -> Option<String> {
        let (own, node) = (self.workspace.path(file), self.node(file));
        let folder = if import.detail.is_some() {
            self.package_folders[node.package?]
        } else if declares_module(import.form) && import.form & form::BESIDE == 0 && !node.owns_folder {
            own.strip_suffix(".rs")?
        } else {
            path::parent(own)
        };
        path::resolve(folder, self.workspace.facts(file).name(import.specifier))
    }

    /// The module whose text an `include!` makes `module` a part of, or else `module` itself.
    pub(super) fn host(&self, module: Module) -> Module {
        let including = |&(file, scope): &Module| {
            let first = self.node(file).declarations.first();
            first.filter(|one| scope == ScopeId::FILE && one.form == form::INCLUDE).map(|one| one.module)
        };
        std::iter::successors(Some(module), including).last().unwrap_or(module)
    }

    /// What `super` means in `module`.
    pub(super) fn parents(&self, module: Module) -> SmallVec<[Module; 2]> {
        let (file, scope) = self.host(module);
        let facts = self.workspace.facts(file);
        match facts.scope(scope).parent {
            Some(parent) => smallvec::smallvec![(file, module_around(facts, parent))],
            None => self.node(file).declarations.iter().map(|declaration| self.host(declaration.module)).collect(),
        }
    }
}
