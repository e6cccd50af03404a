//! `PHPUnit`, and Pest, which is built on it.

use depgraph_core::FileId;
use serde_json::Value;

use crate::ecosystem::tooling::{Passing, Run, Tree, json_object};
use crate::path;

const SETTINGS: [&str; 3] = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
/// Older versions run the first path, and pass over the others in silence.
const FIRST_VERSION_WITH_SEVERAL_PATHS: u32 = 11;

pub(super) fn runs(tree: &Tree<'_>, file: FileId) -> Vec<Run> {
    let path = tree.path(file);
    let with_settings = tree.nearest(path, &SETTINGS);
    let manifest_in = |folder| json_object(&tree.text(folder, "composer.json")).unwrap_or_default();
    let installs_runner = |(_, manifest): &(&str, Value)| {
        ["phpunit/phpunit", "pestphp/pest"].iter().any(|package| requirement(manifest, package).is_some())
    };
    let manifests = path::ancestors(path::parent(path)).map(|folder| (folder, manifest_in(folder)));
    let Some((home, manifest)) = manifests.into_iter().find(installs_runner) else {
        if with_settings.is_none() && !tree.source(file).contains("PHPUnit") {
            return Vec::new();
        }
        return vec![
            Run::new("phpunit", with_settings.unwrap_or_default(), &["phpunit"]).of_path(Passing::OneAtATime, path),
        ];
    };

    let folder = with_settings.filter(|folder| path::within(home, folder).is_some()).unwrap_or(home);
    let runner = if requirement(&manifest, "pestphp/pest").is_some() { "pest" } else { "phpunit" };
    let vendor = manifest["config"]["vendor-dir"].as_str().unwrap_or("vendor");
    let programs = manifest["config"]["bin-dir"].as_str().map_or_else(|| format!("{vendor}/bin"), String::from);
    let depth = path::within(home, folder).unwrap_or_default().split('/').filter(|name| !name.is_empty()).count();
    let program = format!("{}{}/{runner}", "../".repeat(depth), programs.trim_end_matches('/'));
    let oldest = requirement(&manifest, "phpunit/phpunit").and_then(oldest_major_version);
    let takes_several = oldest.is_some_and(|version| version >= FIRST_VERSION_WITH_SEVERAL_PATHS);
    let passing = if takes_several { Passing::Arguments } else { Passing::OneAtATime };
    vec![Run::new(runner, folder, &[&program]).of_path(passing, path)]
}

fn requirement<'m>(manifest: &'m Value, package: &str) -> Option<&'m str> {
    ["require-dev", "require"].iter().find_map(|list| manifest[list][package].as_str())
}

/// 9 for `^9.6 || ^11.0`.
fn oldest_major_version(constraint: &str) -> Option<u32> {
    let alternatives = constraint.split('|').map(str::trim).filter(|one| !one.is_empty());
    let major = |one: &str| one.trim_start_matches(['^', '~', '>', '=']).split('.').next()?.parse().ok();
    alternatives.map(major).min()?
}
