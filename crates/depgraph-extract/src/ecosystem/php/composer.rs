//! `composer.json` and `composer.lock`: the packages of the tree, and whose each foreign namespace is.

use depgraph_core::Package;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use crate::path;
use crate::workspace::Workspace;

const PREFIX_TABLES: [&str; 2] = ["psr-4", "psr-0"];

#[derive(Default)]
pub(super) struct Composer {
    pub packages: Vec<Package>,
    /// The locked package of each namespace, in lower case. `None` for a namespace that the tree autoloads itself.
    pub owners: FxHashMap<String, Option<String>>,
    pub has_lock: bool,
    pub include_path: Vec<String>,
    /// The files and folders that an autoloader reads, sorted.
    autoloaded: Vec<String>,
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
                let prefixes = PREFIX_TABLES.iter().filter_map(|key| json[section][key].as_object());
                let lists = prefixes.flat_map(Map::values).chain(["classmap", "files"].map(|key| &json[section][key]));
                composer.autoloaded.extend(lists.flat_map(|list| paths(folder, list)));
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
        composer.autoloaded.sort_unstable();
        composer
    }

    pub(super) fn autoloads(&self, file: &str) -> bool {
        path::ancestors(file).any(|around| self.autoloaded.binary_search_by(|one| one.as_str().cmp(around)).is_ok())
    }
}

fn namespaces(autoload: &Value) -> impl Iterator<Item = String> {
    let prefixes = PREFIX_TABLES.into_iter().filter_map(|key| autoload[key].as_object()).flat_map(Map::keys);
    prefixes.map(|prefix| prefix.trim_matches('\\').to_ascii_lowercase()).filter(|namespace| !namespace.is_empty())
}

/// One path, or a list of them.
fn paths(folder: &str, list: &Value) -> impl Iterator<Item = String> {
    list.as_array()
        .map_or(std::slice::from_ref(list), Vec::as_slice)
        .iter()
        .filter_map(move |entry| path::resolve(folder, entry.as_str()?))
}
