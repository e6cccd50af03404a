//! What `uv.lock`, `poetry.lock`, `pyproject.toml` and requirements files pin.

use serde_json::Value;

use crate::ecosystem::Words;
use crate::ecosystem::tooling::{PinFile, PinKind, Pins, Tooling, items, members, take, toml_object};
use crate::path;

pub(super) static TOOLING: Tooling = Tooling {
    runs: super::runners::runs,
    pin_files: &[
        PinFile { is_named: |name| name == "uv.lock", kind: PinKind::Lock, parse: uv },
        PinFile { is_named: |name| name == "poetry.lock", kind: PinKind::Lock, parse: poetry },
        PinFile { is_named: |name| name == "pyproject.toml", kind: PinKind::List, parse: pyproject },
        PinFile {
            is_named: |name| name.starts_with("requirements") && path::extension(name) == Some("txt"),
            kind: PinKind::List,
            parse: requirements,
        },
    ],
    provides,
    acts_unimported: |_, package| package.starts_with("pytest") || LOADED_BY_NAME.contains(package),
};

/// Plugins of pytest, and the drivers and engines that a library picks up once they are installed.
static LOADED_BY_NAME: Words = Words::new(
    "anyio hypothesis django psycopg psycopg2 psycopg2-binary psycopg-binary asyncpg aiosqlite pymysql mysqlclient \
     setuptools cython tzdata",
);

/// The modules of distributions that are not called like them, or have several.
const MODULES: [(&str, &[&str]); 17] = [
    ("attrs", &["attr"]),
    ("beautifulsoup4", &["bs4"]),
    ("djangorestframework", &["rest_framework"]),
    ("dnspython", &["dns"]),
    ("gitpython", &["git"]),
    ("grpcio", &["grpc"]),
    ("matplotlib", &["mpl_toolkits", "pylab"]),
    ("opencv-python", &["cv2"]),
    ("pillow", &["pil"]),
    ("protobuf", &["google"]),
    ("pyjwt", &["jwt"]),
    ("pymongo", &["bson", "gridfs"]),
    ("pyopenssl", &["openssl"]),
    ("pyyaml", &["yaml"]),
    ("pyzmq", &["zmq"]),
    ("scikit-image", &["skimage"]),
    ("scikit-learn", &["sklearn"]),
];
/// Top-level names that many distributions share, each of which starts with the name.
const NAMESPACES: [&str; 6] = ["azure", "google", "jaraco", "opentelemetry", "ruamel", "zope"];

fn provides(package: &str, imported: &str) -> bool {
    let (package, module) = (normalized(package), normalized(imported));
    let is_listed =
        |(name, modules): &(&str, &[&str])| *name == package && modules.contains(&&*imported.to_lowercase());
    package == module
        || package.strip_prefix("python-") == Some(&module)
        || (NAMESPACES.contains(&imported) && package.split('-').next() == Some(imported))
        || MODULES.iter().any(is_listed)
}

/// The one spelling of a distribution's name, by PEP 503.
fn normalized(name: &str) -> String {
    let words: Vec<&str> = name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect();
    words.join("-").to_ascii_lowercase()
}

/// The distribution that a PEP 508 requirement names. `None` for an option, a path or a bare URL.
fn required_name(requirement: &str) -> Option<String> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    let (name, rest) =
        requirement.split_at(requirement.find(|letter| !is_in_name(letter)).unwrap_or(requirement.len()));
    let is_name = name.starts_with(|first: char| first.is_ascii_alphanumeric()) && !rest.starts_with([':', '/', '+']);
    is_name.then(|| normalized(name))
}

fn name_of(package: &Value) -> Result<String, String> {
    package["name"].as_str().map(normalized).ok_or_else(|| "a package has no name".to_owned())
}

fn uv(text: &str) -> Result<Pins, String> {
    let mut lock = toml_object(text)?;
    if lock["version"] != 1 {
        return Err("its `version` is not 1".to_owned());
    }
    let mut pins = Pins::default();
    for package in items(&take(&mut lock, "/package")) {
        let name = name_of(package)?;
        let is_own = ["editable", "virtual"].iter().any(|kind| package["source"].get(kind).is_some());
        let groups = ["optional-dependencies", "dev-dependencies"].into_iter().flat_map(|key| members(&package[key]));
        for (group, list) in groups.chain([("", &package["dependencies"])]) {
            for dependency in items(list) {
                let needed = name_of(dependency)?;
                pins.link(&name, &needed);
                if is_own {
                    pins.pin_direct(&needed, format!("{name} {group} {dependency}"));
                }
            }
        }
        if is_own {
            pins.settings.push(format!("{name} {} {}", package["version"], package["source"]));
            pins.own.insert(name);
        } else {
            pins.pin(&name, package.to_string());
        }
    }
    take(&mut lock, "/revision");
    pins.settings.push(lock.to_string());
    Ok(pins)
}

fn poetry(text: &str) -> Result<Pins, String> {
    let mut lock = toml_object(text)?;
    // It is the last thing written, so a file that was cut short lacks it.
    if take(&mut lock, "/metadata/content-hash").is_null() {
        return Err("it has no `content-hash`".to_owned());
    }
    let mut pins = Pins::default();
    for package in items(&take(&mut lock, "/package")) {
        let name = name_of(package)?;
        for (needed, _) in members(&package["dependencies"]) {
            pins.link(&name, &normalized(needed));
        }
        pins.pin(&name, package.to_string());
    }
    // Before version 2, the checksums stood apart.
    for (name, files) in members(&take(&mut lock, "/metadata/files")) {
        pins.pin(&normalized(name), files.to_string());
    }
    pins.settings.push(lock.to_string());
    Ok(pins)
}

fn pyproject(text: &str) -> Result<Pins, String> {
    let mut manifest = toml_object(text)?;
    let mut pins = Pins::default();
    let mut lists = Vec::new();
    for place in ["/project/dependencies", "/tool/uv/dev-dependencies"] {
        lists.push((place.to_owned(), take(&mut manifest, place)));
    }
    for place in ["/project/optional-dependencies", "/dependency-groups"] {
        let groups = take(&mut manifest, place);
        lists.extend(members(&groups).map(|(group, list)| (format!("{place}/{group}"), list.clone())));
    }
    for (place, list) in &lists {
        for requirement in items(list) {
            let entry = format!("{place} {requirement}");
            match requirement.as_str().and_then(required_name) {
                Some(name) => pins.pin_direct(&name, entry),
                None => pins.settings.push(entry),
            }
        }
    }

    let groups = members(&manifest["tool"]["poetry"]["group"]).map(|(group, _)| format!("group/{group}/dependencies"));
    let tables: Vec<String> = groups.chain(["dependencies".to_owned(), "dev-dependencies".to_owned()]).collect();
    for table in tables {
        for (name, constraint) in members(&take(&mut manifest, &format!("/tool/poetry/{table}"))) {
            let entry = format!("{table} {constraint}");
            if name == "python" { pins.settings.push(entry) } else { pins.pin_direct(&normalized(name), entry) }
        }
    }
    pins.settings.push(manifest.to_string());
    Ok(pins)
}

fn requirements(text: &str) -> Result<Pins, String> {
    let mut pins = Pins::default();
    let joined = text.lines().collect::<Vec<_>>().join("\n").replace("\\\n", " ");
    for line in joined.lines() {
        let words: Vec<&str> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        let requirement = words.join(" ");
        if requirement.starts_with(['<', '=', '>']) {
            return Err(format!("`{requirement}` is no requirement"));
        }
        match required_name(&requirement) {
            Some(name) => pins.pin_direct(&name, requirement),
            None if requirement.is_empty() => {}
            None => pins.settings.push(requirement),
        }
    }
    Ok(pins)
}
