//! `package.json` files, the workspaces that they form, and what an install would link.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Error::{AliasReplayLimitExceeded, Budget};
use serde_saphyr::{MessageFormatter, UserMessageFormatter};

use super::json;
use super::maps::{self, Paths, Target};
use crate::discover::glob::Selection;
use crate::path;
use crate::workspace::Workspace;

const DEPENDENCY_TABLES: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

pub(super) struct Manifest<'w> {
    pub folder: &'w str,
    pub json: Value,
    types_versions: Option<Paths>,
}

impl<'w> Manifest<'w> {
    fn new(folder: &'w str, json: Value) -> Self {
        let current =
            json["typesVersions"].as_object().into_iter().flatten().find(|(range, _)| maps::is_current(range));
        Self { folder, types_versions: current.map(|(_, table)| Paths::new(table)), json }
    }

    pub(super) fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    /// The version, path or protocol with which it depends on `name`.
    pub(super) fn dependency(&self, name: &str) -> Option<&str> {
        DEPENDENCY_TABLES.iter().find_map(|table| self.json[table][name].as_str())
    }

    /// Each dependency that is a folder of the tree, with that folder.
    pub(super) fn local_dependencies(&self) -> impl Iterator<Item = (&str, String)> {
        let all = DEPENDENCY_TABLES.iter().filter_map(|table| self.json[table].as_object()).flatten();
        all.filter_map(|(name, version)| match Source::of(version.as_str()?) {
            Source::Folder(relative) => Some((name.as_str(), path::resolve(self.folder, relative)?)),
            _ => None,
        })
    }

    /// Where `typesVersions` sends a path inside the package.
    pub(super) fn redirected(&self, inside: &str) -> impl Iterator<Item = Target> {
        let found = self.types_versions.as_ref().and_then(|paths| paths.find(inside.trim_start_matches("./")));
        found
            .into_iter()
            .flat_map(|(targets, star)| targets.iter().map(move |to| Target::plain(to.replacen('*', star, 1))))
    }
}

/// Where an install takes a dependency from.
enum Source<'a> {
    Folder(&'a str),
    /// A member, perhaps of another name.
    Workspace(Option<&'a str>),
    /// A member if its major version is this, or else the registry.
    Range(Option<u32>),
    /// A repository, an archive, or the registry under another name.
    Remote,
}

impl<'a> Source<'a> {
    fn of(version: &'a str) -> Self {
        match version.split_once(':') {
            Some(("file" | "link" | "portal", target)) => Self::Folder(target),
            Some(("workspace", target)) if target.starts_with('.') => Self::Folder(target),
            Some(("workspace", target)) => Self::Workspace(target.rsplit_once('@').map(|(name, _)| name)),
            Some(("catalog", _)) => Self::Range(None),
            None if version.starts_with('.') => Self::Folder(version),
            None if !version.contains('/') => Self::Range(major(version)),
            _ => Self::Remote,
        }
    }
}

#[derive(Deserialize)]
struct PnpmWorkspace {
    packages: Option<Vec<String>>,
}

impl PnpmWorkspace {
    fn parse(text: &str) -> Result<Option<Self>, String> {
        serde_saphyr::from_str(text).map_err(|error| match error.original_error() {
            Budget { .. } | AliasReplayLimitExceeded { .. } => {
                "it nests too deeply, or its aliases expand too far; write its lists out".to_owned()
            }
            cause => {
                let line = error.location().map_or(1, |location| location.line());
                format!("line {line}: {}", UserMessageFormatter.format_message(cause))
            }
        })
    }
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
            let json = workspace.manifest(file, json::parse)?;
            if json.is_null() {
                workspace.bad_manifest(file, "it is empty; write `{}` in it");
            }
            Some((folder, Manifest::new(folder, json)))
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
            let listed = workspace.manifest(file, PnpmWorkspace::parse).flatten();
            roots
                .entry(path::parent(file))
                .or_default()
                .extend(listed.and_then(|one| one.packages).unwrap_or_default());
        }
        for file in workspace.named("lerna.json") {
            let lerna = workspace.manifest(file, json::parse).unwrap_or_default();
            let patterns = roots.entry(path::parent(file)).or_default();
            patterns.extend(json::strings(&lerna["packages"]).map(str::to_owned));
            if patterns.is_empty() {
                patterns.push("packages/*".to_owned());
            }
        }

        let mut members = BTreeMap::new();
        for (&root, patterns) in &roots {
            // The patterns are for the manifests inside, so `a/**` has `a` itself.
            let tops = patterns.iter().filter_map(|pattern| pattern.strip_suffix("/**")).filter(|&top| top != ".");
            for folder in Selection::new(root, patterns.iter().map(String::as_str).chain(tops)).among(&folders) {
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
            match Source::of(version) {
                Source::Folder(relative) => {
                    return self.by_folder.get(path::resolve(manifest.folder, relative)?.as_str());
                }
                Source::Workspace(aliased) => (name, local) = (aliased.unwrap_or(name), true),
                Source::Range(major) => wanted = major,
                Source::Remote => return None,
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
