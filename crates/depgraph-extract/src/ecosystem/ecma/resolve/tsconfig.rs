//! `tsconfig.json` and `jsconfig.json`: their options after `extends`, and which of them owns a file.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::json;
use super::packages::{self, Packages};
use super::pattern::Pattern;
use crate::path;
use crate::workspace::Workspace;

const CONFIG_DIR: &str = "${configDir}";

/// The `paths` option.
#[derive(Default)]
pub(super) struct Paths {
    exact: FxHashMap<String, Vec<String>>,
    /// Longest prefix first.
    wildcards: Vec<(String, Vec<String>)>,
}

impl Paths {
    fn new(option: &Value) -> Self {
        let mut paths = Self::default();
        for (key, targets) in option.as_object().into_iter().flatten() {
            let entry = (key.clone(), json::strings(targets).map(str::to_owned).collect());
            if key.contains('*') { paths.wildcards.push(entry) } else { paths.exact.extend([entry]) }
        }
        paths.wildcards.sort_by_key(|(key, _)| std::cmp::Reverse(key.find('*')));
        paths
    }
}

/// One file as it is written.
struct Layer {
    folder: String,
    json: Value,
    paths: Option<Arc<Paths>>,
}

/// One configuration with all that it extends. Paths are relative to the root.
pub(super) struct Project {
    folder: String,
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
        let patterns = |setting| anchored(setting, folder).filter_map(|(base, rest)| Pattern::new(base, rest));

        let mut include: Vec<Pattern> = patterns(set("/include")).collect();
        if set("/include").or(set("/files")).is_none() {
            include.extend(Pattern::new(folder, "**/*"));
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

    fn lists(&self, file: &str) -> bool {
        self.files.contains(file)
            || ((self.allows_js || !super::is_javascript(file))
                && self.include.iter().any(|pattern| pattern.covers(file))
                && !self.exclude.iter().any(|pattern| pattern.covers(file)))
    }

    /// Where `paths` sends `specifier`, and whether the key that fits is more than a bare `*`.
    pub(super) fn mapped(&self, specifier: &str) -> Option<(Vec<String>, bool)> {
        let (base, paths) = self.paths.as_ref()?;
        let wildcard = || paths.wildcards.iter().find_map(|(key, to)| Some((to, packages::capture(key, specifier)?)));
        let (targets, star) = paths.exact.get(specifier).map(|targets| (targets, "")).or_else(wildcard)?;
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
        let mut loader = Loader { workspace, packages, layers: FxHashMap::default() };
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
                let referenced = project.references.iter().filter_map(|reference| positions.get(reference).copied());
                let has_files = |&index: &usize| !all[index].include.is_empty() || !all[index].files.is_empty();
                let owners = std::iter::once(index).chain(referenced).filter(has_files);
                by_folder.entry(project.folder.clone()).or_default().extend(owners);
            }
        }
        for (index, project) in all.iter().enumerate() {
            for output in project.outputs.iter().filter(|output| **output != project.folder) {
                by_output.entry(output.clone()).or_default().push(index);
            }
        }
        Self { all, by_folder, by_output }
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

struct Loader<'a> {
    workspace: &'a Workspace<'a>,
    packages: &'a Packages<'a>,
    layers: FxHashMap<String, Option<Rc<Layer>>>,
}

impl Loader<'_> {
    fn layer(&mut self, file: &str) -> Option<Rc<Layer>> {
        let read = || {
            let json = self.workspace.manifest(file, json::parse)?;
            let paths = json.pointer("/compilerOptions/paths").map(|paths| Arc::new(Paths::new(paths)));
            Some(Rc::new(Layer { folder: path::parent(file).to_owned(), json, paths }))
        };
        self.layers.entry(file.to_owned()).or_insert_with(read).clone()
    }

    /// `file` and all that it extends, strongest first. A file that is absent or met again is passed over, and one
    /// that extends itself is reported.
    fn chain(&mut self, file: &str) -> Vec<Rc<Layer>> {
        let (mut chain, mut depths, mut pending) = (Vec::new(), FxHashMap::default(), vec![(file.to_owned(), 0)]);
        // The files through which the current one was reached.
        let mut trail: Vec<String> = Vec::new();
        while let Some((file, depth)) = pending.pop() {
            trail.truncate(depth);
            if let Some(&first) = depths.get(&file) {
                if trail.get(first) == Some(&file) {
                    self.workspace
                        .bad_manifest(&file, "its `extends` leads back to itself; remove one step of the loop");
                }
                continue;
            }
            let Some(layer) = self.layer(&file) else { continue };
            let bases = json::strings(&layer.json["extends"]).filter_map(|base| self.find(&layer.folder, base));
            pending.extend(bases.map(|base| (base, depth + 1)));
            depths.insert(file.clone(), depth);
            trail.push(file);
            chain.push(layer);
        }
        chain
    }

    /// Generated and installed files are left alone, so that the answer is the same before a build and after.
    fn find(&self, folder: &str, base: &str) -> Option<String> {
        let stem = if base.starts_with('.') {
            path::resolve(folder, base)?
        } else {
            let (name, inside) = packages::split_specifier(base);
            let package = self.packages.linked(folder, name)?;
            let subpath = format!(".{inside}");
            let exported = packages::exported(&package.json["exports"], &subpath, &|_| true).into_iter();
            let target = exported.map(|target| target.path).find(|target| path::extension(target) == Some("json"));
            path::resolve(package.folder, &target.unwrap_or(subpath))?
        };
        let candidates = [stem.clone(), format!("{stem}.json"), path::join(&stem, "tsconfig.json")];
        candidates.into_iter().find(|file| self.workspace.has_file(file))
    }
}
