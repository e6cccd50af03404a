//! Deno's configuration: its import map, and the members of its workspace.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json;
use crate::discover::glob::Selection;
use crate::path;
use crate::workspace::Workspace;

/// Where a specifier is sent.
pub(super) enum Mapped {
    /// Relative to the root.
    Path(String),
    /// A URL, or a specifier such as `npm:a@1`.
    Remote(String),
}

/// The keys and values of `imports`, or of one scope. Those that are paths start at the root, with `./`.
type Table = Vec<(String, String)>;

#[derive(Default)]
struct Config {
    imports: Table,
    /// Each with the path, or the start of the paths, of the files that it applies to. The longest comes first.
    scopes: Vec<(String, Table)>,
    /// By name, the folder and the `exports` of the package itself and of its workspace's members.
    packages: FxHashMap<String, (String, Value)>,
}

#[derive(Default)]
pub(super) struct Deno<'w> {
    by_folder: FxHashMap<&'w str, Config>,
}

impl<'w> Deno<'w> {
    pub(super) fn new(workspace: &Workspace<'w>) -> Self {
        // Of the two in one folder, the later wins.
        let files = workspace.named("deno.jsonc").chain(workspace.named("deno.json"));
        let read = |file| Some((path::parent(file), workspace.manifest(file, json::parse)?));
        let manifests: FxHashMap<&str, Value> = files.filter_map(read).collect();
        let mut folders: Vec<&str> = manifests.keys().copied().collect();
        folders.sort_unstable();

        let mut deno = Self::default();
        for (&folder, manifest) in &manifests {
            let mut config = import_map(workspace, folder, manifest);
            let listed = json::strings(&manifest["workspace"]).chain(json::strings(&manifest["workspace"]["members"]));
            for member in Selection::new(folder, listed).among(&folders).into_iter().chain([folder]) {
                if let Some(name) = manifests[member]["name"].as_str() {
                    config.packages.insert(name.to_owned(), (member.to_owned(), manifests[member]["exports"].clone()));
                }
            }
            deno.by_folder.insert(folder, config);
        }
        deno
    }

    /// Where `specifier` leads from the file at `importer`. A member's map comes before that of its workspace.
    pub(super) fn resolve(&self, importer: &str, specifier: &str) -> Option<Mapped> {
        if self.by_folder.is_empty() {
            return None;
        }
        let configs = || path::ancestors(path::parent(importer)).filter_map(|folder| self.by_folder.get(folder));
        let (key, importer) = (from_root(path::parent(importer), specifier)?, format!("./{importer}"));
        let target = configs().find_map(|config| config.map(&importer, &key));
        if let Some(path) = target.as_deref().and_then(|target| target.strip_prefix("./")) {
            return Some(Mapped::Path(path::resolve("", path)?));
        }
        // A member stands in for its own release on JSR.
        let wanted = match &target {
            Some(target) => target.strip_prefix("jsr:"),
            None => Some(specifier.strip_prefix("jsr:").unwrap_or(specifier)),
        };
        let member = wanted.and_then(|wanted| configs().find_map(|config| config.exported(wanted)));
        member.map(Mapped::Path).or(target.map(Mapped::Remote))
    }
}

impl Config {
    fn map(&self, importer: &str, specifier: &str) -> Option<String> {
        let applies = |scope: &str| scope == importer || (scope.ends_with('/') && importer.starts_with(scope));
        let scoped = self.scopes.iter().filter(|(scope, _)| applies(scope)).map(|(_, table)| table);
        scoped.chain([&self.imports]).find_map(|table| best_entry(table, specifier))
    }

    /// The file that one of the packages exports as `specifier`, which may have a version.
    fn exported(&self, specifier: &str) -> Option<String> {
        let (versioned, inside) = super::packages::split_specifier(specifier.trim_start_matches('/'));
        let name = versioned.rfind('@').filter(|&at| at > 0).map_or(versioned, |at| &versioned[..at]);
        let (folder, exports) = self.packages.get(name)?;
        let target = exports.as_str().filter(|_| inside.is_empty()).or_else(|| exports[format!(".{inside}")].as_str());
        path::resolve(folder, target?)
    }
}

/// The map in the configuration itself, or else in the file that its `importMap` names.
fn import_map(workspace: &Workspace<'_>, folder: &str, manifest: &Value) -> Config {
    let is_inline = !manifest["imports"].is_null() || !manifest["scopes"].is_null();
    let file = manifest["importMap"].as_str().filter(|_| !is_inline).and_then(|file| path::resolve(folder, file));
    let separate = file.as_deref().and_then(|file| Some((path::parent(file), workspace.manifest(file, json::parse)?)));
    let (base, map) = separate.as_ref().map_or((folder, manifest), |(base, map)| (base, map));

    let scope = |(prefix, entries): (&String, &Value)| {
        let prefix = if prefix.starts_with('.') { prefix.clone() } else { format!("./{prefix}") };
        Some((from_root(base, &prefix)?, table(base, entries)))
    };
    let mut scopes: Vec<_> = map["scopes"].as_object().into_iter().flatten().filter_map(scope).collect();
    scopes.sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
    Config { imports: table(base, &map["imports"]), scopes, ..Config::default() }
}

fn table(base: &str, entries: &Value) -> Table {
    let entry = |(key, target): (&String, &Value)| Some((from_root(base, key)?, from_root(base, target.as_str()?)?));
    entries.as_object().into_iter().flatten().filter_map(entry).collect()
}

/// The target of the longest key that fits. One that ends with `/`, or names a package, also fits the paths inside it.
fn best_entry(table: &Table, specifier: &str) -> Option<String> {
    let fitting = table.iter().filter_map(|(key, target)| {
        let rest = specifier.strip_prefix(key.as_str())?;
        let is_package = target.starts_with("jsr:") || target.starts_with("npm:");
        (rest.is_empty() || key.ends_with('/') || (is_package && rest.starts_with('/'))).then_some((target, rest))
    });
    fitting.min_by_key(|(_, rest)| rest.len()).map(|(target, rest)| format!("{target}{rest}"))
}

/// A relative path as one from the root, and anything else as it stands. `None` if it leaves the root.
fn from_root(base: &str, written: &str) -> Option<String> {
    if !matches!(written.split('/').next(), Some("." | "..")) {
        return Some(written.to_owned());
    }
    let path = path::resolve(base, written)?;
    let slash = if written.ends_with('/') && !path.is_empty() { "/" } else { "" };
    Some(format!("./{path}{slash}"))
}
