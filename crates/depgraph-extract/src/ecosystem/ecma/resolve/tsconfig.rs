//! `tsconfig.json` and `jsconfig.json`: their options, and which of them owns a file.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::extends::{Layer, Loader};
use super::json;
use super::maps::Paths;
use super::packages::Packages;
use crate::discover::glob::Pattern;
use crate::path;
use crate::workspace::Workspace;

const CONFIG_DIR: &str = "${configDir}";

/// The family of `moduleResolution`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resolution {
    /// `node10`, which does not read `exports`, or none that is written in the tree.
    Legacy,
    /// `node16` and later, where a file is a module only if its name or its package says so.
    Node,
    Bundler,
}

impl Resolution {
    /// From the value of `moduleResolution`, or else of `module`.
    fn of(value: &str) -> Self {
        match value.to_ascii_lowercase().as_str() {
            "bundler" | "preserve" => Self::Bundler,
            "node" | "node10" => Self::Legacy,
            other if other.starts_with("node") => Self::Node,
            _ => Self::Legacy,
        }
    }
}

/// One configuration with all that it extends. Paths are relative to the root.
pub(super) struct Project {
    folder: String,
    pub resolution: Resolution,
    pub base_url: Option<String>,
    /// With the folder that its targets start from.
    paths: Option<(String, Arc<Paths>)>,
    pub root_dirs: Vec<String>,
    pub conditions: Vec<String>,
    pub suffixes: Vec<String>,
    /// Whether imports stay in the output although only types use them.
    pub keeps_imports: bool,
    outputs: Vec<String>,
    /// The folders that the outputs may mirror.
    inputs: Vec<String>,
    allows_js: bool,
    files: FxHashSet<String>,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    references: Vec<String>,
}

impl Project {
    /// `layers` are the file itself and then what it extends, strongest first.
    fn new(file: &str, layers: &[Rc<Layer>]) -> Self {
        let folder = path::parent(file);
        let set = |pointer: &str| layers.iter().find_map(|layer| Some((&*layer.folder, layer.json.pointer(pointer)?)));
        let option = |name: &str| set(&format!("/compilerOptions/{name}"));
        let is_on = |name: &str| option(name).is_some_and(|(_, value)| value == true);
        let words =
            |name: &str| option(name).into_iter().flat_map(|(_, value)| json::strings(value)).map(str::to_owned);
        let located = |setting| anchored(setting, folder).filter_map(|(base, rest)| path::resolve(base, rest));
        let patterns = |setting| anchored(setting, folder).filter_map(|(base, rest)| Pattern::stars(base, rest));

        let mut include: Vec<Pattern> = patterns(set("/include")).collect();
        if set("/include").or(set("/files")).is_none() {
            include.extend(Pattern::stars(folder, "**/*"));
        }
        let mut inputs: Vec<String> = located(option("rootDir")).collect();
        if inputs.is_empty() {
            // The compiler takes the folder that all the inputs share, which is one of these.
            inputs.push(folder.to_owned());
            inputs.extend(include.iter().map(|pattern| pattern.folder().to_owned()));
            inputs.extend(located(set("/files")).take(1).map(|file| path::parent(&file).to_owned()));
            inputs.push(path::join(folder, "src"));
        }
        let base_url = located(option("baseUrl")).next();
        let paths = layers.iter().find_map(|layer| Some((&layer.folder, layer.paths.clone()?)));
        let referenced = layers.iter().take(1).filter_map(|layer| layer.json["references"].as_array()).flatten();
        Self {
            paths: paths.map(|(written_in, paths)| (base_url.as_ref().unwrap_or(written_in).clone(), paths)),
            base_url,
            resolution: Resolution::of(&words("moduleResolution").chain(words("module")).next().unwrap_or_default()),
            root_dirs: located(option("rootDirs")).collect(),
            conditions: words("customConditions").collect(),
            suffixes: words("moduleSuffixes").collect(),
            keeps_imports: is_on("verbatimModuleSyntax")
                || is_on("preserveValueImports")
                || is_on("emitDecoratorMetadata")
                || words("importsNotUsedAsValues").any(|value| value != "remove"),
            outputs: located(option("outDir")).chain(located(option("declarationDir"))).collect(),
            inputs,
            allows_js: is_on("allowJs") || is_on("checkJs") || path::name(file) == "jsconfig.json",
            files: located(set("/files")).collect(),
            include,
            exclude: patterns(set("/exclude")).collect(),
            references: referenced
                .filter_map(|reference| path::resolve(folder, reference["path"].as_str()?))
                .map(|to| if path::extension(&to) == Some("json") { to } else { path::join(&to, "tsconfig.json") })
                .collect(),
            folder: folder.to_owned(),
        }
    }

    /// Whether it lists no file, and so only gathers the projects that it references.
    fn is_solution(&self) -> bool {
        self.include.is_empty() && self.files.is_empty()
    }

    fn lists(&self, file: &str) -> bool {
        let includes =
            |pattern: &Pattern| if pattern.ends_in_wildcard() { pattern.matches(file) } else { pattern.covers(file) };
        self.files.contains(file)
            || ((self.allows_js || !super::is_javascript(file))
                && self.include.iter().any(includes)
                && !self.exclude.iter().any(|pattern| pattern.covers(file)))
    }

    /// Where `paths` sends `specifier`, and whether the key that fits is more than a bare `*`.
    pub(super) fn mapped(&self, specifier: &str) -> Option<(Vec<String>, bool)> {
        let (base, paths) = self.paths.as_ref()?;
        let (targets, star) = paths.find(specifier)?;
        let locate = |target: &String| {
            let (base, target) = anchor(base, &self.folder, target);
            path::resolve(base, &target.replacen('*', star, 1))
        };
        Some((targets.iter().filter_map(locate).collect(), star != specifier))
    }
}

/// The folder from which `written` starts, and the rest of it.
fn anchor<'a>(written_in: &'a str, project: &'a str, written: &'a str) -> (&'a str, &'a str) {
    written.strip_prefix(CONFIG_DIR).map_or((written_in, written), |rest| (project, rest.trim_start_matches('/')))
}

fn anchored<'a>(setting: Option<(&'a str, &'a Value)>, project: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    setting.into_iter().flat_map(move |(base, value)| json::strings(value).map(move |one| anchor(base, project, one)))
}

pub(super) struct Projects {
    all: Vec<Project>,
    /// The projects of each folder, each followed by those that it references.
    by_folder: FxHashMap<String, Vec<usize>>,
    by_output: FxHashMap<String, Vec<usize>>,
}

impl Projects {
    pub(super) fn new(workspace: &Workspace<'_>, packages: &Packages<'_>) -> Self {
        let is_config = |file: &&String| {
            let name = || path::name(file);
            file.ends_with("json") && (name().starts_with("tsconfig") || name() == "jsconfig.json")
        };
        let mut files: Vec<String> = workspace.paths().iter().filter(is_config).cloned().collect();
        let mut positions: FxHashMap<String, usize> = files.iter().cloned().zip(0..).collect();
        let mut loader = Loader::new(workspace, packages);
        let mut all = Vec::new();
        while let Some(file) = files.get(all.len()) {
            let project = Project::new(file, &loader.chain(file));
            for reference in project.references.iter().filter(|reference| workspace.has_file(reference)) {
                positions.entry(reference.clone()).or_insert_with(|| {
                    files.push(reference.clone());
                    files.len() - 1
                });
            }
            all.push(project);
        }

        let (mut by_folder, mut by_output) = <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for name in ["tsconfig.json", "jsconfig.json"] {
            for (index, project) in all.iter().enumerate().filter(|&(index, _)| path::name(&files[index]) == name) {
                by_folder.entry(project.folder.clone()).or_default().extend(Self::gathered(&all, &positions, index));
            }
        }
        for (index, project) in all.iter().enumerate() {
            for output in project.outputs.iter().filter(|output| **output != project.folder) {
                by_output.entry(output.clone()).or_default().push(index);
            }
        }
        Self { all, by_folder, by_output }
    }

    /// The project at `first` and those that it references, with each solution replaced by what it gathers.
    fn gathered(all: &[Project], positions: &FxHashMap<String, usize>, first: usize) -> Vec<usize> {
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![first]);
        while let Some(index) = pending.pop() {
            let project = &all[index];
            if !seen.insert(index) {
                continue;
            }
            if index == first || project.is_solution() {
                pending.extend(project.references.iter().rev().filter_map(|reference| positions.get(reference)));
            }
            found.extend((!project.is_solution()).then_some(index));
        }
        found
    }

    /// The nearest project that lists `file`, else the nearest that lists anything.
    pub(super) fn owner(&self, file: &str) -> Option<usize> {
        let near = path::ancestors(path::parent(file)).filter_map(|folder| self.by_folder.get(folder)).flatten();
        let first = near.clone().next()?;
        near.clone()
            .nth(1)
            .and_then(|_| near.clone().find(|&&index| self.all[index].lists(file)))
            .or(Some(first))
            .copied()
    }

    pub(super) fn get(&self, index: usize) -> &Project {
        &self.all[index]
    }

    /// The paths from which the compiler may write `output`.
    pub(super) fn sources_of<'a>(&'a self, output: &'a str) -> impl Iterator<Item = String> + 'a {
        let folders = path::ancestors(output).filter_map(|folder| self.by_output.get_key_value(folder));
        folders.flat_map(move |(folder, projects)| {
            let inside = path::within(folder, output).unwrap_or_default();
            projects.iter().flat_map(|&index| &self.all[index].inputs).map(move |input| path::join(input, inside))
        })
    }
}
