//! What `composer.lock` and `composer.json` pin.

use crate::ecosystem::tooling::{PinFile, PinKind, Pins, Tooling, items, json_object, members, take};

pub(super) static TOOLING: Tooling = Tooling {
    runs: super::runners::runs,
    pin_files: &[
        PinFile { is_named: |name| name == "composer.lock", kind: PinKind::Lock, parse: lock },
        PinFile { is_named: |name| name == "composer.json", kind: PinKind::List, parse: manifest },
    ],
    provides: |package, imported| package.eq_ignore_ascii_case(imported),
    acts_unimported: |_, package| matches!(package, "phpunit/phpunit" | "pestphp/pest" | "laravel/framework"),
};

fn lock(text: &str) -> Result<Pins, String> {
    let mut lock = json_object(text)?;
    lock.sort_all_objects();
    if !lock["packages"].is_array() {
        return Err("it has no `packages`".to_owned());
    }
    let mut pins = Pins::default();
    for list in ["/packages", "/packages-dev"] {
        for package in items(&take(&mut lock, list)) {
            let name = package["name"].as_str().ok_or("a package has no name")?;
            pins.pin(name, package.to_string());
            for (needed, _) in members(&package["require"]) {
                pins.link(name, needed);
            }
            // Whatever needs the name that it stands in for needs it.
            for (replaced, _) in members(&package["replace"]).chain(members(&package["provide"])) {
                pins.link(replaced, name);
                pins.own.insert(replaced.to_owned());
            }
            // Its global functions need no import, and a framework finds its providers by itself.
            if package["autoload"].get("files").is_some() || package["extra"].get("laravel").is_some() {
                pins.always_loaded.insert(name.to_owned());
            }
        }
    }
    for key in ["/_readme", "/content-hash", "/plugin-api-version"] {
        take(&mut lock, key);
    }
    pins.settings.push(lock.to_string());
    Ok(pins)
}

fn manifest(text: &str) -> Result<Pins, String> {
    let mut manifest = json_object(text)?;
    let mut pins = Pins::default();
    for list in ["/require", "/require-dev"] {
        for (name, constraint) in members(&take(&mut manifest, list)) {
            pins.pin_direct(&name.to_ascii_lowercase(), format!("{list} {constraint}"));
        }
    }
    pins.settings.push(manifest.to_string());
    Ok(pins)
}
