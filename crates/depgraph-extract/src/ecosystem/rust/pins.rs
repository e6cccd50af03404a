//! What `Cargo.lock` and `Cargo.toml` pin.

use serde_json::Value;

use crate::ecosystem::tooling::{PinFile, PinKind, Pins, Tooling, items, members, take, toml_object};

pub(super) static TOOLING: Tooling = Tooling {
    runs: super::runners::runs,
    pin_files: &[
        PinFile { is_named: |name| name == "Cargo.lock", kind: PinKind::Lock, parse: lock },
        PinFile { is_named: |name| name == "Cargo.toml", kind: PinKind::List, parse: manifest },
    ],
    provides: |package, imported| package.replace('_', "-") == imported.replace('_', "-"),
    ..Tooling::NONE
};

fn lock(text: &str) -> Result<Pins, String> {
    let mut lock = toml_object(text)?;
    let packages = take(&mut lock, "/package");
    if items(&packages).is_empty() {
        return Err("it lists no package".to_owned());
    }
    let mut pins = Pins::default();
    for package in items(&packages) {
        let name = package["name"].as_str().ok_or("a package has no name")?;
        let is_own = package.get("source").is_none();
        // Each is a name, with a version and a source where the name is not enough.
        for dependency in items(&package["dependencies"]).iter().filter_map(Value::as_str) {
            let needed = dependency.split(' ').next().unwrap_or_default();
            pins.link(name, needed);
            if is_own {
                pins.pin_direct(needed, format!("{name} {dependency}"));
            }
        }
        if is_own {
            pins.own.insert(name.to_owned());
            pins.settings.push(format!("{name} {}", package["version"]));
        } else {
            pins.pin(name, package.to_string());
        }
    }
    pins.settings.push(lock.to_string());
    Ok(pins)
}

fn manifest(text: &str) -> Result<Pins, String> {
    let mut manifest = toml_object(text)?;
    let mut pins = Pins::default();
    let escaped = |key: &str| key.replace('~', "~0").replace('/', "~1");
    let targets = members(&manifest["target"]).map(|(target, _)| format!("/target/{}", escaped(target)));
    let owners: Vec<String> = targets.chain([String::new(), "/workspace".to_owned()]).collect();
    for owner in owners {
        for list in ["dependencies", "dev-dependencies", "build-dependencies"] {
            for (key, requirement) in members(&take(&mut manifest, &format!("{owner}/{list}"))) {
                let entry = format!("{owner} {list} {key} {requirement}");
                // The features of one of the tree's own packages change what its code does.
                if requirement.get("path").is_some() || requirement.get("workspace").is_some() {
                    pins.settings.push(entry);
                } else {
                    pins.pin_direct(requirement["package"].as_str().unwrap_or(key), entry);
                }
            }
        }
    }
    pins.settings.push(manifest.to_string());
    Ok(pins)
}
