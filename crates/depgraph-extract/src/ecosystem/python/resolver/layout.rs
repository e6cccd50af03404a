//! Works out each folder's search path, and the packages whose folders are not where their names say.

use std::borrow::Cow;

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::project::Project;
use super::{Folder, FolderId, Modules, is_sample};
use crate::path;

impl<'w> Modules<'w> {
    /// Returns the source roots of each project.
    pub(super) fn lay_out(&mut self) -> FxHashMap<&'w str, Vec<FolderId>> {
        for id in 1..self.folders.len() {
            self.folders[id].acts_as_package = self.acts_as_package(&self.folders[id]);
        }
        self.add_renamed_packages();
        let roots: FxHashMap<&str, Vec<FolderId>> =
            self.projects.iter().map(|(&folder, project)| (folder, self.roots(folder, project))).collect();
        for id in 0..self.folders.len() {
            self.set_search_path(id, &roots);
        }
        self.extend_paths(&roots);
        roots
    }

    fn acts_as_package(&self, folder: &Folder<'_>) -> bool {
        let name = path::name(folder.path);
        let is_free = !folder.modules.contains_key(name) && !folder.folders.contains_key(name);
        let names_it =
            |specifier: &str| specifier.starts_with('.') || (is_free && specifier.split('.').next() == Some(name));
        folder.init.is_none()
            && folder
                .modules
                .values()
                .map(|&file| self.workspace.facts(file))
                .any(|facts| facts.imports.iter().any(|import| names_it(facts.name(import.specifier))))
    }

    /// Enters each package that `package_dir` keeps in a folder of another name, as if it stood in its project's folder.
    fn add_renamed_packages(&mut self) {
        for (&home, project) in &self.projects {
            for (package, folder) in &project.renamed {
                let target = path::resolve(home, folder).and_then(|folder| self.ids.get(folder.as_str()));
                let Some((&target, &top)) = target.zip(self.ids.get(home)) else { continue };
                let mut names = package.split('.').map(|name| Cow::Owned(name.to_owned()));
                let (last, mut parent) = (names.next_back().unwrap_or_default(), top);
                for name in names {
                    let next = self.folders.len();
                    parent = *self.folders[parent].folders.entry(name).or_insert(next);
                    if parent == next {
                        self.folders.push(Folder { path: home, parent: Some(top), ..Folder::default() });
                    }
                }
                self.folders[parent].folders.insert(last, target);
            }
        }
    }

    /// Joins each namespace package of the kind that has an `__init__.py` with its namesakes under the other roots.
    fn extend_paths(&mut self, roots: &FxHashMap<&str, Vec<FolderId>>) {
        let published = self.projects.keys().filter(|project| !is_sample(project)).flat_map(|project| &roots[project]);
        let published: Vec<&str> = published.map(|&root| self.folders[root].path).collect();
        for id in 0..self.folders.len() {
            let folder = &self.folders[id];
            if !folder.init.is_some_and(|init| self.extends_path(init)) {
                continue;
            }
            let names =
                folder.search_path.iter().filter_map(|&root| path::within(self.folders[root].path, folder.path));
            let Some(name) = names.filter(|name| !name.is_empty()).min_by_key(|name| name.len()) else { continue };
            let namesakes = published.iter().filter_map(|root| self.ids.get(path::join(root, name).as_str()).copied());
            self.folders[id].portions = namesakes.filter(|&other| other != id).collect();
        }
    }

    fn extends_path(&self, init: FileId) -> bool {
        let facts = self.workspace.facts(init);
        facts.imports.iter().any(|import| matches!(facts.name(import.specifier), "pkgutil" | "pkg_resources")) && {
            let text = self.workspace.source_text(init);
            text.contains("extend_path(") || text.contains("declare_namespace(")
        }
    }

    fn roots(&self, folder: &str, project: &Project) -> Vec<FolderId> {
        let usual = Some("src").filter(|_| !project.renamed.values().any(|renamed| renamed == "src"));
        let roots = project.roots.iter().map(String::as_str).chain(usual).chain(["."]);
        let mut seen = FxHashSet::default();
        roots
            .filter_map(|root| self.ids.get(path::resolve(folder, root)?.as_str()).copied())
            .filter(|&id| seen.insert(id))
            .collect()
    }

    fn set_search_path(&mut self, id: FolderId, roots: &FxHashMap<&str, Vec<FolderId>>) {
        let is_package = |&id: &FolderId| self.folders[id].init.is_some();
        let project = self.around(id).map(|id| self.folders[id].path).find(|folder| roots.contains_key(folder));
        let own_roots = project.map_or(&[][..], |project| &roots[project]);
        let base = self.around(id).find(|id| !is_package(id)).unwrap_or(0);
        // A plain folder inside a package, or inside a dedicated source root, is a namespace package.
        let is_source_root = |id: &FolderId| own_roots.contains(id) && Some(self.folders[*id].path) != project;
        let is_namespace = self.around(base).skip(1).any(|id| (id != 0 && is_package(&id)) || is_source_root(&id));
        let first = Some(base).filter(|&base| !is_namespace && !self.folders[base].acts_as_package);
        let plain_roots = own_roots.iter().copied().filter(|id| !is_package(id));
        let mut search_path: Vec<FolderId> = first.into_iter().chain(plain_roots).collect();
        let before_standard = search_path.len();
        search_path.extend(own_roots);
        for around in self.around(id).filter(|&id| id != base && (id == 0 || !is_package(&id))) {
            search_path.push(around);
            search_path.extend(
                ["src", "lib"]
                    .iter()
                    .filter_map(|&name| self.folders[around].folders.get(name))
                    .filter(|id| !is_package(id)),
            );
        }
        search_path.push(base);
        let mut seen = FxHashSet::default();
        let kept = search_path.into_iter().enumerate().filter(|&(_, id)| seen.insert(id));
        let (positions, search_path): (Vec<usize>, _) = kept.unzip();
        let folder = &mut self.folders[id];
        folder.before_standard = positions.partition_point(|&position| position < before_standard);
        (folder.search_path, folder.project) = (search_path, project);
    }
}
