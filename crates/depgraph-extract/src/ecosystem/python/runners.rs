//! pytest, unittest and Django's runner, in the environment of the project's manager.

use depgraph_core::{FileId, Symbol, SymbolKind};

use crate::ecosystem::tooling::{Passing, Run, Tree};
use crate::path;

const SETTINGS: [&str; 6] = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py", "manage.py"];
/// A lock file, and the program whose `run` enters its environment.
const MANAGERS: [(&str, &str); 4] =
    [("uv.lock", "uv"), ("poetry.lock", "poetry"), ("pdm.lock", "pdm"), ("Pipfile.lock", "pipenv")];

pub(super) fn runs(tree: &Tree<'_>, file: FileId) -> Vec<Run> {
    let path = tree.path(file);
    let needs_pytest = needs_pytest(tree, file);
    let plugs_django_in = || ["pytest-django", "DJANGO_SETTINGS_MODULE"].iter().any(|word| mentions(tree, path, word));
    if let Some(folder) = tree.nearest(path, &["manage.py"])
        && tree.text(folder, "manage.py").contains("django")
        && !needs_pytest
        && !plugs_django_in()
    {
        let module = path::within(folder, path).unwrap_or(path).trim_end_matches(".py").trim_end_matches("/__init__");
        let run = python(tree, path, "django", folder, &["manage.py", "test"]);
        // A label is a dotted name or a folder.
        return vec![if module.starts_with('-') || module.contains('.') {
            run.of_path(Passing::Arguments, path::parent(path))
        } else {
            run.selecting(Passing::Arguments, vec![module.replace('/', ".")])
        }];
    }

    let folder = tree.nearest(path, &SETTINGS).unwrap_or_default();
    let has_pytest = || tree.nearest(path, &["conftest.py", "pytest.ini"]).is_some() || mentions(tree, path, "pytest");
    if !needs_pytest && !has_pytest() && uses_unittest(tree, file) {
        return vec![python(tree, path, "unittest", folder, &["-m", "unittest"]).of_path(Passing::Arguments, path)];
    }
    let is_doctest = !tree.graph.file(file).test;
    let arguments: &[&str] = if is_doctest { &["-m", "pytest", "--doctest-modules"] } else { &["-m", "pytest"] };
    // pytest reads these in an argument as the name of a test, so such a file is run with its folder.
    let is_plain = |around: &&str| {
        let relative = path::within(folder, around).unwrap_or_default();
        !relative.contains('[') && !relative.contains("::")
    };
    let target = path::ancestors(path).find(is_plain).unwrap_or(folder);
    vec![python(tree, path, "pytest", folder, arguments).of_path(Passing::Arguments, target)]
}

fn python(tree: &Tree<'_>, path: &str, runner: &'static str, folder: &str, arguments: &[&str]) -> Run {
    let manager_in = |around| MANAGERS.iter().find(|(lock, _)| tree.has(around, lock));
    let mut argv = match path::ancestors(path::parent(path)).find_map(manager_in) {
        Some(&(_, manager)) => vec![manager, "run", "python"],
        None => vec!["python"],
    };
    argv.extend(arguments);
    Run::new(runner, folder, &argv)
}

/// Whether the other runners would pass over some of the file's tests.
fn needs_pytest(tree: &Tree<'_>, file: FileId) -> bool {
    let is_bare_test = |symbol: &&Symbol| symbol.kind == SymbolKind::Function && symbol.name.starts_with("test");
    let has_no_foreign_base =
        |symbol: &&Symbol| symbol.kind == SymbolKind::Class && symbol.name.starts_with("Test") && !symbol.foreign_base;
    let definitions = tree.top_level(file);
    !tree.graph.file(file).test
        || imports(tree, file, "pytest")
        || definitions.iter().any(is_bare_test)
        || (definitions.iter().any(has_no_foreign_base)
            && tree.source(file).lines().any(|line| line.starts_with("class Test") && !line.contains('(')))
}

/// Whether the file, or one that it imports for a base class, has a `TestCase`.
fn uses_unittest(tree: &Tree<'_>, file: FileId) -> bool {
    let mut files = std::iter::once(file).chain(tree.graph.edges_from(file).iter().map(|edge| edge.to));
    files.any(|one| imports(tree, one, "unittest") && tree.text("", tree.path(one)).contains("TestCase"))
}

fn imports(tree: &Tree<'_>, file: FileId, package: &str) -> bool {
    tree.imports(file).iter().any(|import| &*import.name == package)
}

/// Whether the settings or requirements of any folder around `path` have `word`.
fn mentions(tree: &Tree<'_>, path: &str, word: &str) -> bool {
    path::ancestors(path::parent(path)).any(|folder| {
        let requirements = tree.starting(folder, "requirements").map(|rest| format!("requirements{rest}"));
        let settings = SETTINGS.into_iter().filter(|&name| name != "manage.py" && tree.has(folder, name));
        settings.map(String::from).chain(requirements).any(|name| tree.text(folder, &name).contains(word))
    })
}
