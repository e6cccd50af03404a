//! `dotnet test`, which takes a project and a filter on the names of its tests.

use depgraph_core::{FileId, SymbolKind};

use crate::ecosystem::tooling::{Passing, Run, Tooling, Tree, path_argument};
use crate::path;

pub(super) static TOOLING: Tooling = Tooling { runs, ..Tooling::NONE };

fn runs(tree: &Tree<'_>, file: FileId) -> Vec<Run> {
    let projects_in = |folder| {
        let names =
            tree.starting(folder, "").filter(|name| path::extension(name) == Some("csproj") && !name.contains('/'));
        Some(names.map(|name| path::join(folder, name)).collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    let projects = path::ancestors(path::parent(tree.path(file))).find_map(projects_in).unwrap_or_default();
    let classes = tree.top_level(file).into_iter().filter(|symbol| symbol.kind == SymbolKind::Class);
    // `~` is "contains", which takes in nested classes and the cases of a fixture.
    let filters: Vec<String> = classes.map(|class| format!("FullyQualifiedName~{}", class.name)).collect();
    let run = |project: &String| {
        let project = path_argument("", project);
        if filters.is_empty() {
            return Run::new("dotnet", "", &["dotnet", "test", &project]);
        }
        Run::new("dotnet", "", &["dotnet", "test", &project, "--filter"])
            .selecting(Passing::Joined { prefix: "", separator: "|" }, filters.clone())
    };
    projects.iter().map(run).collect()
}
