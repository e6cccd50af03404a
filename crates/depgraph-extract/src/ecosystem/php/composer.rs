//! `composer.json` and `composer.lock`: the packages of the tree, and whose each foreign namespace is.

use depgraph_core::Package;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::path;
use crate::workspace::Workspace;

#[derive(Default)]
pub(super) struct Composer {
    pub packages: Vec<Package>,
    /// The locked package of each namespace, in lower case. `None` for a namespace that the tree autoloads itself.
    pub owners: FxHashMap<String, Option<String>>,
    pub has_lock: bool,
    pub include_path: Vec<String>,
    /// The files that are run, or are loaded by every request.
    pub entries: Vec<String>,
}

impl Composer {
    pub(super) fn read(workspace: &Workspace<'_>) -> Self {
        let mut composer = Self::default();
        let parse = |path: &str| workspace.manifest(path, |text| serde_json::from_str::<Value>(text));
        // Those among tests are fixtures, often broken on purpose.
        for manifest in workspace.named("composer.json").filter(|path| !super::resolver::is_in_tests(path)) {
            let (folder, Some(json)) = (path::parent(manifest), parse(manifest)) else { continue };
            if let Some(name) = json["name"].as_str() {
                composer.packages.push(Package::new(name, folder));
            }
            for section in ["autoload", "autoload-dev"] {
                composer.owners.extend(namespaces(&json[section]).map(|namespace| (namespace, None)));
                composer.entries.extend(paths(folder, &json[section]["files"]));
            }
            composer.entries.extend(paths(folder, &json["bin"]));
            composer.include_path.extend(paths(folder, &json["include-path"]));
            let Some(lock) = parse(&path::join(folder, "composer.lock")) else { continue };
            composer.has_lock = true;
            for package in ["packages", "packages-dev"].iter().filter_map(|&key| lock[key].as_array()).flatten() {
                for namespace in namespaces(&package["autoload"]) {
                    composer.owners.entry(namespace).or_insert_with(|| package["name"].as_str().map(String::from));
                }
            }
        }
        composer.entries.sort_unstable();
        composer
    }
}

fn namespaces(autoload: &Value) -> impl Iterator<Item = String> {
    let prefixes =
        ["psr-4", "psr-0"].into_iter().filter_map(|key| autoload[key].as_object()).flat_map(|map| map.keys());
    prefixes.map(|prefix| prefix.trim_matches('\\').to_ascii_lowercase()).filter(|namespace| !namespace.is_empty())
}

fn paths(folder: &str, list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(move |entry| path::resolve(folder, entry.as_str()?))
}
