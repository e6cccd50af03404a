//! Which projects compile each file, and which files each can see.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::msbuild::{Project, Reader};
use crate::discover::glob::Pattern;
use crate::ecosystem::managed::Reach;
use crate::path;
use crate::workspace::Workspace;

pub(super) struct Projects {
    pub all: Vec<Project>,
    /// A file may be linked into several, or belong to none.
    owners: FxHashMap<FileId, SmallVec<[usize; 1]>>,
    reach: Reach,
}

/// The files by their paths in lower case, sorted, because project files written on Windows ignore case.
struct Listing(Vec<(String, FileId)>);

impl Listing {
    fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &(String, FileId)> {
        let rest = &self.0[self.0.partition_point(|(path, _)| path.as_str() < prefix)..];
        rest[..rest.partition_point(|(path, _)| path.starts_with(prefix))].iter()
    }

    fn matching(&self, pattern: &str) -> Vec<FileId> {
        let Some(pattern) = Pattern::stars("", &pattern.to_lowercase()) else { return Vec::new() };
        self.starting_with(pattern.folder()).filter(|(path, _)| pattern.matches(path)).map(|&(_, file)| file).collect()
    }
}

impl Projects {
    pub(super) fn new(workspace: &Workspace<'_>, files: &[FileId]) -> Self {
        let reader = Reader::new(workspace);
        let manifests = workspace.paths().iter().filter(|file| path::extension(file) == Some("csproj"));
        let all: Vec<Project> = manifests.map(|file| reader.project(file)).collect();
        let mut listing = Listing(files.iter().map(|&file| (workspace.path(file).to_lowercase(), file)).collect());
        listing.0.sort_unstable();

        // A folder's files go to the nearest projects above them.
        let folders: FxHashSet<&str> = all.iter().map(|project| path::parent(&project.path)).collect();
        let mut unlisted: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        for &file in files {
            if let Some(folder) =
                path::ancestors(path::parent(workspace.path(file))).find(|folder| folders.contains(folder))
            {
                unlisted.entry(folder).or_default().push(file);
            }
        }
        let mut owners: FxHashMap<FileId, SmallVec<[usize; 1]>> = FxHashMap::default();
        for (id, project) in all.iter().enumerate() {
            let in_folder =
                unlisted.get(path::parent(&project.path)).filter(|_| project.compiles_folder || project.computed);
            let mut compiled: FxHashSet<FileId> = in_folder.into_iter().flatten().copied().collect();
            for (pattern, adds) in &project.compile {
                for file in listing.matching(pattern) {
                    if *adds {
                        compiled.insert(file)
                    } else {
                        compiled.remove(&file)
                    };
                }
            }
            for file in compiled {
                owners.entry(file).or_default().push(id);
            }
        }
        Self { reach: link(&all), all, owners }
    }

    pub(super) fn owners(&self, file: FileId) -> &[usize] {
        self.owners.get(&file).map_or(&[], |owners| owners)
    }

    fn are_together(&self, one: FileId, other: FileId) -> bool {
        let others = self.owners(other);
        self.owners(one).iter().any(|owner| others.binary_search(owner).is_ok())
    }

    pub(super) fn is_seen(&self, project: usize, file: FileId) -> bool {
        self.owners(file).iter().any(|&owner| self.reach.leads(project, owner))
    }

    /// By its name or its folder. A test framework says little: a shared file may add one under a condition.
    pub(super) fn is_test(&self, project: usize) -> bool {
        let project = &self.all[project];
        path::stem(&project.path).split('.').any(|part| part.ends_with("Tests") || matches!(part, "Test" | "Specs"))
            || path::is_under(&project.path, &["test", "tests", "Test", "Tests"])
    }

    /// A file sees its own projects, then those that they reference. One that no project compiles sees everything.
    pub(super) fn rank(&self, from: FileId, to: FileId) -> Option<u8> {
        let (own, theirs) = (self.owners(from), self.owners(to));
        if from == to || self.are_together(from, to) {
            Some(0)
        } else if own.iter().any(|&project| self.is_seen(project, to)) {
            Some(1)
        } else {
            (own.is_empty() || (theirs.is_empty() && own.iter().any(|&id| self.all[id].computed))).then_some(2)
        }
    }
}

/// A reference to a package or an assembly that the tree builds leads to its project too.
fn link(projects: &[Project]) -> Reach {
    let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (id, project) in projects.iter().enumerate() {
        for name in [project.path.as_str(), path::name(&project.path), &project.name] {
            by_name.entry(name.to_lowercase()).or_default().push(id);
        }
    }
    let find = |name: &String| by_name.get(&name.to_lowercase());
    let direct = |project: &Project| {
        let referenced =
            project.projects.iter().filter_map(|(name, file)| file.as_ref().and_then(find).or_else(|| find(name)));
        referenced.chain(project.libraries.iter().filter_map(find)).flatten().copied().collect()
    };
    Reach::new(projects.iter().map(direct).collect())
}
