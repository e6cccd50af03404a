//! Packaging metadata: where a project keeps its packages, and what it needs.

use std::collections::BTreeMap;

use toml::Value;

use crate::path;
use crate::workspace::{Workspace, toml_table};

#[derive(Default)]
pub(super) struct Project {
    pub name: Option<String>,
    /// Relative to the project's folder.
    pub roots: Vec<String>,
    /// The folders of the packages that are not named after them, by dotted name.
    pub renamed: BTreeMap<String, String>,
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
    let mut pytest_files = Vec::new();
    for file in workspace.paths() {
        let read: fn(&mut Project, &Workspace<'_>, &str) = match path::name(file) {
            "pyproject.toml" => Project::read_pyproject,
            "setup.cfg" => Project::read_setup_cfg,
            "setup.py" => Project::read_setup_py,
            name => {
                pytest_files.extend(matches!(name, "pytest.ini" | ".pytest.ini" | "tox.ini").then_some(file));
                continue;
            }
        };
        // Inside a package, `setup.py` is a module like any other.
        if path::name(file) != "setup.py" || workspace.find(&path::join(path::parent(file), "__init__.py")).is_none() {
            read(projects.entry(path::parent(file)).or_default(), workspace, file);
        }
    }
    for file in pytest_files {
        let (text, folder) = (workspace.read(file).unwrap_or_default(), path::parent(file));
        let home = path::ancestors(folder).find(|around| projects.contains_key(around)).unwrap_or(folder);
        for root in ini_lines(&text, "pytest", "pythonpath").flat_map(shell_words) {
            let inside = path::within(home, folder).unwrap_or_default();
            projects.entry(home).or_default().roots.push(path::join(inside, root));
        }
    }
    projects
}

/// The lines of a value in an INI file, where indented lines continue it.
fn ini_lines<'t>(text: &'t str, section: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    let (mut in_section, mut in_value) = (false, false);
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(['#', ';']));
    let values = lines.filter_map(move |line| {
        if line.starts_with(char::is_whitespace) {
            return in_value.then_some(line);
        }
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            in_section = name == section;
        }
        let entry = line.split_once(['=', ':']).filter(|(name, _)| in_section && name.trim().replace('-', "_") == key);
        in_value = entry.is_some();
        entry.map(|(_, value)| value)
    });
    values.map(str::trim).filter(|value| !value.is_empty())
}

/// Splits at white space outside quotes.
fn shell_words(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.split(['"', '\'']).enumerate();
    parts.flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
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
        let Some(table) = workspace.manifest(file, toml_table).map(Value::Table) else { return };
        let get = |keys: &str| keys.split('.').try_fold(&table, |value, key| value.get(key));
        let entries = |keys: &str| get(keys).and_then(Value::as_table).into_iter().flatten();
        self.name = strings(get("project.name").or(get("tool.poetry.name"))).next().map(String::from);
        self.is_workspace = get("tool.uv.workspace").is_some();
        for keys in [
            "tool.setuptools.packages.find.where",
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
        for keys in ["tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources"] {
            self.roots.extend(strings(get(keys)).map(String::from));
            for (folder, package) in entries(keys) {
                self.add_package_dir(&package.as_str().unwrap_or_default().replace('/', "."), folder);
            }
        }
        let wheel_packages = [
            "tool.hatch.build.packages",
            "tool.hatch.build.targets.wheel.packages",
            "tool.scikit-build.wheel.packages",
        ];
        let wheel_packages = wheel_packages.into_iter().flat_map(|keys| strings(get(keys)));
        self.roots.extend(wheel_packages.map(|package| path::parent(package).to_owned()));
        let poetry_packages = get("tool.poetry.packages").and_then(Value::as_array).into_iter().flatten();
        self.roots.extend(poetry_packages.flat_map(|package| strings(package.get("from"))).map(String::from));

        let optional = entries("project.optional-dependencies").chain(entries("dependency-groups"));
        let requirements =
            strings(get("project.dependencies")).chain(optional.flat_map(|(_, list)| strings(Some(list))));
        let groups = entries("tool.poetry.group").filter_map(|(_, group)| group.get("dependencies")?.as_table());
        let poetry = ["tool.poetry.dependencies", "tool.poetry.dev-dependencies"].into_iter().flat_map(entries);
        let keys = poetry.chain(groups.flatten()).map(|(name, _)| name.as_str());
        self.dependencies.extend(requirements.chain(keys).map(normalised));

        let plugins = entries("project.entry-points").filter_map(|(_, group)| group.as_table()).flatten();
        let scripts = ["project.scripts", "project.gui-scripts", "tool.poetry.scripts"].into_iter().flat_map(entries);
        let targets = scripts.chain(plugins).filter_map(|(_, target)| target.as_str()?.split(':').next());
        self.entry_modules = targets.map(|module| module.trim().to_owned()).collect();
    }

    fn read_setup_cfg(&mut self, workspace: &Workspace<'_>, file: &str) {
        let Some(text) = workspace.read(file) else { return };
        let lines = |section, key| ini_lines(&text, section, key);
        self.name = self.name.take().or(lines("metadata", "name").next().map(String::from));
        self.dependencies.extend(lines("options", "install_requires").map(normalised));
        let on_path = lines("tool:pytest", "pythonpath").flat_map(shell_words);
        self.roots.extend(lines("options.packages.find", "where").chain(on_path).map(String::from));
        let entries = lines("options", "package_dir").flat_map(|line| line.split(','));
        for (package, folder) in entries.filter_map(|entry| entry.split_once('=')) {
            self.add_package_dir(package.trim(), folder.trim());
        }
    }

    /// Takes the literal forms of `name`, `package_dir` and `find_packages`.
    fn read_setup_py(&mut self, workspace: &Workspace<'_>, file: &str) {
        let Some(text) = workspace.read(file) else { return };
        let code = text.lines().flat_map(|line| line.split('#').next().unwrap_or(line).chars());
        let squeezed: String = code.filter(|c| !c.is_whitespace()).map(|c| if c == '"' { '\'' } else { c }).collect();
        let literals =
            |marker: &'static str| squeezed.split(marker).skip(1).filter_map(literal).map(|(value, _)| value);
        let roots = ["find_packages(", "find_namespace_packages(", "where="].into_iter().flat_map(literals);
        self.roots.extend(roots.map(String::from));
        let name = ["setup(name=", ",name=", "name="].into_iter().flat_map(literals).next();
        self.name = self.name.take().or(name.map(String::from));
        for table in squeezed.split("package_dir={").skip(1).filter_map(|rest| rest.split('}').next()) {
            for (package, rest) in table.split(',').filter_map(literal) {
                if let Some((folder, "")) = rest.strip_prefix(':').and_then(literal) {
                    self.add_package_dir(package, folder);
                }
            }
        }
    }

    /// The empty package stands for all of them.
    fn add_package_dir(&mut self, package: &str, folder: &str) {
        let (folder, usual) = (folder.trim_end_matches('/'), package.replace('.', "/"));
        match folder.strip_suffix(&usual).filter(|root| usual.is_empty() || root.is_empty() || root.ends_with('/')) {
            Some(root) => self.roots.push(root.to_owned()),
            None => _ = self.renamed.insert(package.to_owned(), folder.to_owned()),
        }
    }
}

/// The string in single quotes at the start of `code`, and what follows it.
fn literal(code: &str) -> Option<(&str, &str)> {
    code.strip_prefix('\'')?.split_once('\'')
}
