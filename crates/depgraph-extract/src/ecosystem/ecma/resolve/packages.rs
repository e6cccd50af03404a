//! `package.json` files, the workspaces that they form, and their `exports` and `imports` maps.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::json;
use super::pattern::Selection;
use crate::path;
use crate::workspace::Workspace;

const DEPENDENCY_TABLES: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

pub(super) struct Manifest<'w> {
    pub folder: &'w str,
    pub json: Value,
}

impl Manifest<'_> {
    pub(super) fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    /// The version, path or protocol with which it depends on `name`.
    pub(super) fn dependency(&self, name: &str) -> Option<&str> {
        DEPENDENCY_TABLES.iter().find_map(|table| self.json[table][name].as_str())
    }
}

#[derive(Deserialize)]
struct PnpmWorkspace {
    packages: Option<Vec<String>>,
}

pub(super) struct Packages<'w> {
    pub by_folder: FxHashMap<&'w str, Manifest<'w>>,
    /// The folders of the packages that have each name.
    by_name: FxHashMap<String, Vec<&'w str>>,
    /// The root of each member's workspace, by the member's folder.
    pub members: BTreeMap<&'w str, &'w str>,
}

impl<'w> Packages<'w> {
    pub(super) fn new(workspace: &Workspace<'w>) -> Self {
        let read = |file: &'w str| {
            let folder = path::parent(file);
            Some((folder, Manifest { folder, json: workspace.manifest(file, json::parse)? }))
        };
        let by_folder: FxHashMap<_, _> = workspace.named("package.json").filter_map(read).collect();
        let mut folders: Vec<&str> = by_folder.keys().copied().collect();
        folders.sort_unstable();

        let mut roots: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let mut by_name: FxHashMap<String, Vec<&str>> = FxHashMap::default();
        for &folder in &folders {
            let (manifest, listed) = (&by_folder[folder], &by_folder[folder].json["workspaces"]);
            let patterns = json::strings(listed).chain(json::strings(&listed["packages"]));
            roots.entry(folder).or_default().extend(patterns.map(str::to_owned));
            if let Some(name) = manifest.name() {
                by_name.entry(name.to_owned()).or_default().push(folder);
            }
        }
        for file in workspace.named("pnpm-workspace.yaml") {
            let listed =
                workspace.manifest(file, |text| serde_saphyr::from_str::<Option<PnpmWorkspace>>(text)).flatten();
            roots
                .entry(path::parent(file))
                .or_default()
                .extend(listed.and_then(|one| one.packages).unwrap_or_default());
        }
        for file in workspace.named("lerna.json") {
            let lerna = workspace.manifest(file, json::parse).unwrap_or_default();
            roots.entry(path::parent(file)).or_default().extend(json::strings(&lerna["packages"]).map(str::to_owned));
        }

        let mut members = BTreeMap::new();
        for (&root, patterns) in &roots {
            for folder in Selection::new(root, patterns.iter().map(String::as_str)).among(&folders) {
                members.entry(by_folder[folder].folder).or_insert(root);
            }
        }
        Self { by_folder, by_name, members }
    }

    /// The manifests of `folder` and of the folders around it, nearest first.
    pub(super) fn around(&self, folder: &str) -> impl Iterator<Item = &Manifest<'w>> {
        path::ancestors(folder).filter_map(|folder| self.by_folder.get(folder))
    }

    /// The version with which the code in `folder` depends on `name`, and the manifest that says so.
    pub(super) fn declared(&self, folder: &str, name: &str) -> Option<(&Manifest<'w>, &str)> {
        self.around(folder).find_map(|manifest| Some((manifest, manifest.dependency(name)?)))
    }

    /// The package of the tree that an install would link as `name`, for the code in `folder`.
    pub(super) fn linked(&self, folder: &str, name: &str) -> Option<&Manifest<'w>> {
        let own = self.around(folder).next().filter(|own| own.name() == Some(name));
        if let Some(own) = own.filter(|own| !own.json["exports"].is_null() || own.dependency(name).is_none()) {
            return Some(own);
        }
        let (mut name, mut local, mut wanted) = (name, false, None);
        if let Some((manifest, version)) = self.declared(folder, name) {
            match version.split_once(':') {
                Some(("file" | "link" | "portal" | "workspace", target))
                    if !version.starts_with("workspace:") || target.starts_with('.') =>
                {
                    return self.by_folder.get(path::resolve(manifest.folder, target)?.as_str());
                }
                Some(("workspace", target)) => {
                    name = target.rsplit_once('@').map_or(name, |(aliased, _)| aliased);
                    local = true;
                }
                Some(("npm", _)) => return None,
                _ => wanted = major(version),
            }
        }
        let namesakes = self.by_name.get(name)?;
        let shared_root =
            |member: &&&str| self.members.get(**member).filter(|root| path::within(root, folder).is_some());
        let member = namesakes.iter().filter(|one| shared_root(one).is_some()).max_by_key(|one| shared_root(one));
        let package = self.by_folder.get(member.or(namesakes.first().filter(|_| local && namesakes.len() == 1))?)?;
        // A member may share its name with a package of the registry, which another version asks for.
        (wanted.is_none() || wanted == package.json["version"].as_str().and_then(major)).then_some(package)
    }
}

/// The major version of `1.2.3`, `^1.2` or `~1.2`. Other ranges may span several.
fn major(version: &str) -> Option<u32> {
    version.trim_start_matches(['^', '~']).split('.').next().filter(|_| !version.contains(' '))?.parse().ok()
}

/// A bare specifier as its package and the path inside it, which is empty or starts with `/`.
pub(super) fn split_specifier(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}

/// What the `*` of `pattern` stands for in `text`.
pub(super) fn capture<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    let (prefix, suffix) = pattern.split_once('*')?;
    text.strip_prefix(prefix)?.strip_suffix(suffix)
}

/// One of the paths that an `exports` or `imports` map offers.
pub(super) struct Target {
    pub path: String,
    /// Whether every condition on the way to it holds.
    pub active: bool,
    /// Whether a condition on the way says that it is source code.
    pub source: bool,
}

/// The targets for `subpath`, such as `.` or `./a`, in order and under every condition.
pub(super) fn exported(exports: &Value, subpath: &str, holds: &dyn Fn(&str) -> bool) -> Vec<Target> {
    match exports.as_object().filter(|map| map.keys().next().is_some_and(|key| key.starts_with('.'))) {
        Some(map) => mapped(map, subpath, holds),
        None if subpath == "." => targets(exports, "*", holds),
        None => Vec::new(),
    }
}

/// The targets of the most specific key of `map` that fits `key`.
pub(super) fn mapped(map: &Map<String, Value>, key: &str, holds: &dyn Fn(&str) -> bool) -> Vec<Target> {
    if let Some(value) = map.get(key) {
        return targets(value, "*", holds);
    }
    let fitting = map.iter().filter_map(|(pattern, value)| Some((pattern, value, capture(pattern, key)?)));
    if let Some((_, value, star)) = fitting.max_by_key(|(pattern, ..)| (pattern.find('*'), pattern.len())) {
        return targets(value, star, holds);
    }
    let folders = map.iter().filter(|(folder, _)| folder.ends_with('/') && key.starts_with(*folder));
    let Some((folder, value)) = folders.max_by_key(|(folder, _)| folder.len()) else { return Vec::new() };
    let inside = |target: Target| Target { path: target.path + &key[folder.len()..], ..target };
    targets(value, "*", holds).into_iter().map(inside).collect()
}

/// Every path under `value`, with `star` in place of `*`.
pub(super) fn targets(value: &Value, star: &str, holds: &dyn Fn(&str) -> bool) -> Vec<Target> {
    let (mut found, mut pending) = (Vec::new(), vec![(value, true, false)]);
    while let Some((value, active, source)) = pending.pop() {
        match value {
            Value::String(path) => found.push(Target { path: path.replace('*', star), active, source }),
            Value::Array(choices) => pending.extend(choices.iter().rev().map(|choice| (choice, active, source))),
            Value::Object(conditions) => pending.extend(conditions.iter().rev().map(|(condition, value)| {
                (value, active && holds(condition), source || condition.ends_with("source") || condition == "src")
            })),
            _ => {}
        }
    }
    found
}
