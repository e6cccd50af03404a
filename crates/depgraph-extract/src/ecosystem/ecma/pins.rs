//! What `package.json` and the lock files of npm, pnpm and Yarn pin.

use serde_json::Value;

use crate::ecosystem::Words;
use crate::ecosystem::tooling::{PinFile, PinKind, Pins, Tooling, json_object, members, take};

pub(super) static TOOLING: Tooling = Tooling {
    runs: super::runners::runs,
    pin_files: &[
        PinFile {
            is_named: |name| matches!(name, "package-lock.json" | "npm-shrinkwrap.json"),
            kind: PinKind::Lock,
            parse: npm,
        },
        PinFile { is_named: |name| name == "pnpm-lock.yaml", kind: PinKind::Lock, parse: pnpm },
        PinFile { is_named: |name| name == "yarn.lock", kind: PinKind::Lock, parse: yarn },
        PinFile { is_named: |name| name == "package.json", kind: PinKind::List, parse: manifest },
    ],
    provides: |package, imported| {
        package == imported || package.strip_prefix("@types/") == Some(&imported.replace('@', "").replace('/', "__"))
    },
    acts_unimported: |_, package| TOOLS.contains(package),
};

/// Runners, compilers, test environments, and what compiled JSX or components import.
static TOOLS: Words = Words::new(
    "jest vitest mocha @playwright/test typescript ts-node tsx ts-jest babel-jest @babel/core @babel/runtime tslib \
     @swc/core esbuild vite webpack jsdom happy-dom react preact solid-js vue svelte next nuxt",
);

const LISTS: [&str; 4] = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

/// The list, the name and the value of each of an entry's dependencies.
fn dependencies(entry: &Value) -> impl Iterator<Item = (&'static str, &str, &Value)> {
    LISTS.into_iter().flat_map(|list| members(&entry[list]).map(move |(name, value)| (list, name, value)))
}

/// `@scope/name` of `@scope/name@1.0.0`.
fn name_before_version(key: &str) -> &str {
    key.match_indices('@').find(|&(at, _)| at > 0).map_or(key, |(at, _)| &key[..at])
}

fn manifest(text: &str) -> Result<Pins, String> {
    let mut manifest = json_object(text)?;
    let mut pins = Pins::default();
    for (list, name, range) in dependencies(&manifest) {
        pins.pin_direct(name, format!("{list} {range}"));
    }
    for list in LISTS {
        take(&mut manifest, &format!("/{list}"));
    }
    pins.settings.push(manifest.to_string());
    Ok(pins)
}

fn npm(text: &str) -> Result<Pins, String> {
    let mut lock = json_object(text)?;
    lock.sort_all_objects();
    let mut pins = Pins::default();
    match lock["lockfileVersion"].as_u64() {
        Some(1) => npm_nested(&lock, &mut pins),
        Some(2 | 3) if lock["packages"].is_object() => npm_flat(&lock["packages"], &mut pins),
        _ => return Err("it is not of `lockfileVersion` 1, 2 or 3".to_owned()),
    }
    Ok(pins)
}

fn npm_flat(packages: &Value, pins: &mut Pins) {
    for (place, entry) in members(packages) {
        if let Some((_, name)) = place.rsplit_once("node_modules/") {
            pins.pin(name, format!("{place} {entry}"));
            // A link has its dependencies under the folder that it leads to.
            let linked = entry["resolved"].as_str().filter(|_| entry["link"] == true);
            if linked.is_some() {
                pins.own.insert(name.to_owned());
            }
            for (_, needed, _) in dependencies(linked.map_or(entry, |folder| &packages[folder])) {
                pins.link(name, needed);
            }
        } else {
            for (list, needed, range) in dependencies(entry) {
                pins.pin_direct(needed, format!("{place} {list} {range}"));
            }
            // A package beside the root has no manifest here to show that it changed.
            if place.starts_with("..") {
                pins.settings.push(format!("{place} {}", entry["version"]));
            }
        }
    }
}

fn npm_nested(lock: &Value, pins: &mut Pins) {
    let mut pending = vec![(String::new(), lock)];
    while let Some((place, parent)) = pending.pop() {
        for (name, entry) in members(&parent["dependencies"]) {
            pins.pin(name, format!("{place} {} {} {}", entry["version"], entry["resolved"], entry["integrity"]));
            for (needed, _) in members(&entry["requires"]) {
                pins.link(name, needed);
            }
            pending.push((format!("{place}/{name}"), entry));
        }
    }
}

fn yaml_object(text: &str) -> Result<Value, String> {
    let mut value: Value = serde_saphyr::from_str(text)
        .map_err(|error| error.to_string().lines().next().unwrap_or_default().to_owned())?;
    value.sort_all_objects();
    if value.is_object() { Ok(value) } else { Err("it is not a mapping".to_owned()) }
}

fn pnpm(text: &str) -> Result<Pins, String> {
    let mut lock = yaml_object(text)?;
    let version = lock["lockfileVersion"].to_string();
    if !matches!(version.trim_matches('"').split('.').next(), Some("6" | "9")) {
        return Err("it is not of `lockfileVersion` 6 or 9".to_owned());
    }
    let mut pins = Pins::default();
    // `alias: real@1.0.0` installs one package under the name of another.
    let link_alias = |pins: &mut Pins, alias: &str, version: &Value| {
        let id = version.as_str().unwrap_or_default().trim_start_matches('/').split('(').next().unwrap_or_default();
        if name_before_version(id) != id {
            pins.link(alias, name_before_version(id));
        }
    };
    // In version 6, a lone project has its lists at the top.
    let importers = take(&mut lock, "/importers");
    for (folder, importer) in members(&importers).chain([(".", &lock)]) {
        for (list, name, entry) in dependencies(importer) {
            pins.pin_direct(name, format!("{folder} {list} {entry}"));
            link_alias(&mut pins, name, &entry["version"]);
        }
    }
    for table in ["/packages", "/snapshots"] {
        for (key, entry) in members(&take(&mut lock, table)) {
            let id = key.trim_start_matches('/');
            // Packages from git or a folder are keyed by their place in version 6.
            let name = entry["name"].as_str().unwrap_or_else(|| name_before_version(id));
            pins.pin(name, format!("{id} {entry}"));
            for (_, needed, version) in dependencies(entry) {
                pins.link(name, needed);
                link_alias(&mut pins, needed, version);
            }
        }
    }
    for (catalog, entries) in members(&take(&mut lock, "/catalogs")) {
        for (name, entry) in members(entries) {
            pins.pin(name, format!("{catalog} {entry}"));
        }
    }
    for list in LISTS {
        take(&mut lock, &format!("/{list}"));
    }
    pins.settings.push(lock.to_string());
    Ok(pins)
}

fn yarn(text: &str) -> Result<Pins, String> {
    if text.lines().any(|line| line.starts_with("__metadata:")) { yarn_berry(text) } else { yarn_classic(text) }
}

/// The names in a key such as `"a@^1", "b@npm:a@^1"`.
fn yarn_names(key: &str) -> Vec<&str> {
    key.split(", ").map(|descriptor| name_before_version(descriptor.trim_matches('"'))).collect()
}

fn yarn_berry(text: &str) -> Result<Pins, String> {
    let mut lock = yaml_object(text)?;
    let mut pins = Pins::default();
    pins.settings.push(take(&mut lock, "/__metadata").to_string());
    for (key, entry) in members(&lock) {
        let resolution = entry["resolution"].as_str().ok_or_else(|| format!("`{key}` has no resolution"))?;
        for name in yarn_names(key) {
            if resolution.contains("@workspace:") {
                pins.own.insert(name.to_owned());
                for (list, needed, range) in dependencies(entry) {
                    pins.pin_direct(needed, format!("{name} {list} {range}"));
                }
            } else {
                pins.pin(name, format!("{key} {entry}"));
            }
            for (_, needed, _) in dependencies(entry) {
                pins.link(name, needed);
            }
        }
    }
    Ok(pins)
}

/// Version 1 is not YAML: a key at the margin, its fields at two spaces, and its dependencies at four.
fn yarn_classic(text: &str) -> Result<Pins, String> {
    if !text.contains("yarn lockfile v1") {
        return Err("it has neither `__metadata` nor the header of version 1".to_owned());
    }
    let (mut pins, mut key) = (Pins::default(), None);
    for (index, line) in text.lines().map(str::trim_end).enumerate() {
        let field = line.trim_start();
        match (line.len() - field.len(), key) {
            _ if field.is_empty() || field.starts_with('#') => {}
            (0, _) if field.ends_with(':') => key = field.strip_suffix(':'),
            (indent @ (2 | 4), Some(key)) => {
                for name in yarn_names(key) {
                    pins.pin(name, format!("{key} {field}"));
                    if indent == 4 {
                        pins.link(name, field.split(' ').next().unwrap_or_default().trim_matches('"'));
                    }
                }
            }
            _ => return Err(format!("line {} is no entry or field", index + 1)),
        }
    }
    Ok(pins)
}
