//! Packaging metadata: where a project keeps its packages, and what it needs.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::path;
use crate::workspace::Workspace;

#[derive(Default)]
pub(super) struct Project {
    pub name: Option<String>,
    /// Relative to the project's folder.
    pub roots: Vec<String>,
    /// Normalised names.
    pub dependencies: Vec<String>,
    /// The modules that scripts and plugins start in.
    pub entry_modules: Vec<String>,
    /// Whether it gathers other projects into a workspace.
    pub is_workspace: bool,
}

/// By folder.
pub(super) fn projects<'w>(workspace: &Workspace<'w>) -> BTreeMap<&'w str, Project> {
    let mut projects = BTreeMap::<&str, Project>::new();
    for file in workspace.paths() {
        let read: fn(&mut Project, &Workspace<'_>, &str) = match path::name(file) {
            "pyproject.toml" => Project::read_pyproject,
            "setup.cfg" | "setup.py" => Project::read_setup,
            _ => continue,
        };
        // Inside a package, `setup.py` is a module like any other.
        if path::name(file) != "setup.py" || workspace.find(&path::join(path::parent(file), "__init__.py")).is_none() {
            read(projects.entry(path::parent(file)).or_default(), workspace, file);
        }
    }
    projects
}

/// A distribution's name as pip compares it, from the name or from a requirement.
pub(super) fn normalised(requirement: &str) -> String {
    let name = requirement.chars().take_while(|c| c.is_alphanumeric() || "-_.".contains(*c));
    name.map(|c| if c.is_alphanumeric() { c.to_ascii_lowercase() } else { '-' }).collect()
}

fn strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = value.map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    items.into_iter().flatten().filter_map(Value::as_str)
}

impl Project {
    fn read_pyproject(&mut self, workspace: &Workspace<'_>, file: &str) {
        let Some(table) = workspace.manifest(file, str::parse::<Table>).map(Value::Table) else { return };
        let get = |keys: &str| keys.split('.').try_fold(&table, |value, key| value.get(key));
        let entries = |keys: &str| get(keys).and_then(Value::as_table).into_iter().flatten();
        self.name = strings(get("project.name").or(get("tool.poetry.name"))).next().map(String::from);
        self.is_workspace = get("tool.uv.workspace").is_some();
        for keys in [
            "tool.setuptools.packages.find.where",
            "tool.hatch.build.sources",
            "tool.hatch.build.targets.wheel.sources",
            "tool.maturin.python-source",
            "tool.pdm.build.package-dir",
            "tool.uv.build-backend.module-root",
            "tool.pytest.pythonpath",
            "tool.pytest.ini_options.pythonpath",
        ] {
            self.roots.extend(strings(get(keys)).map(String::from));
        }
        for (package, folder) in entries("tool.setuptools.package-dir") {
            self.add_package_dir(package, folder.as_str().unwrap_or_default());
        }
        let wheel_packages = strings(get("tool.hatch.build.targets.wheel.packages"))
            .chain(strings(get("tool.scikit-build.wheel.packages")));
        self.roots.extend(wheel_packages.map(|package| path::parent(package).to_owned()));
        let poetry_packages = get("tool.poetry.packages").and_then(Value::as_array).into_iter().flatten();
        self.roots.extend(poetry_packages.flat_map(|package| strings(package.get("from"))).map(String::from));

        let optional = entries("project.optional-dependencies").chain(entries("dependency-groups"));
        let requirements =
            strings(get("project.dependencies")).chain(optional.flat_map(|(_, list)| strings(Some(list))));
        let keys = entries("tool.poetry.dependencies").map(|(name, _)| name.as_str());
        self.dependencies = requirements.chain(keys).map(normalised).collect();

        let plugins = entries("project.entry-points").filter_map(|(_, group)| group.as_table()).flatten();
        let scripts = ["project.scripts", "project.gui-scripts", "tool.poetry.scripts"].into_iter().flat_map(entries);
        let targets = scripts.chain(plugins).filter_map(|(_, target)| target.as_str()?.split(':').next());
        self.entry_modules = targets.map(|module| module.trim().to_owned()).collect();
    }

    /// Takes the literal forms of `package_dir` and `find_packages`, which read alike in both files.
    fn read_setup(&mut self, workspace: &Workspace<'_>, file: &str) {
        let Some(text) = workspace.read(file) else { return };
        let value =
            |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || "_-./".contains(*c)).collect::<String>();
        let squeezed: String =
            text.lines().flat_map(|line| line.chars().filter(|c| !" \t\"'".contains(*c)).chain(['\n'])).collect();
        for marker in ["find_packages(", "find_namespace_packages(", "(where=", "\nwhere="] {
            self.roots.extend(squeezed.split(marker).skip(1).take(4).map(value));
        }
        if let Some((_, rest)) = squeezed.split_once("package_dir=") {
            let rest = rest.trim_start_matches(['{', '\n']);
            let package = value(rest);
            if let Some(folder) = rest[package.len()..].strip_prefix([':', '=']) {
                self.add_package_dir(&package, &value(folder));
            }
        }
        let name = ["\nname=", "(name="].iter().find_map(|marker| squeezed.split_once(marker));
        self.name = self.name.take().or(name.map(|(_, rest)| value(rest)));
    }

    fn add_package_dir(&mut self, package: &str, folder: &str) {
        self.roots.extend(folder.trim_end_matches('/').strip_suffix(&package.replace('.', "/")).map(String::from));
    }
}
