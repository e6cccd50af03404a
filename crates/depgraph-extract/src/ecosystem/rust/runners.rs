//! `cargo test`, which takes the targets of a package and not files.

use depgraph_core::FileId;

use crate::ecosystem::tooling::{Passing, Run, Tree, items, toml_object};
use crate::path;

pub(super) fn runs(tree: &Tree<'_>, file: FileId) -> Vec<Run> {
    let path = tree.path(file);
    let Some(folder) = tree.nearest(path, &["Cargo.toml"]) else { return Vec::new() };
    let manifest = toml_object(&tree.text(folder, "Cargo.toml")).unwrap_or_default();
    if manifest.get("package").is_none() {
        return Vec::new();
    }
    let cargo = |flags: &[&str]| Run::new("cargo", folder, &[&["cargo", "test"], flags].concat());
    let target = |flag: String| cargo(&[]).selecting(Passing::Arguments, vec![flag]);
    // With no selector it must not join a command that has some, so it is passed in another way.
    let everything = || cargo(&[]).selecting(Passing::OneAtATime, Vec::new());
    let relative = path::within(folder, path).unwrap_or(path);

    let declared_tests = items(&manifest["test"]);
    if let Some(test) = declared_tests.iter().find(|test| test["path"] == relative)
        && let Some(name) = test["name"].as_str()
    {
        let features: Vec<&str> = items(&test["required-features"]).iter().filter_map(|one| one.as_str()).collect();
        let flags = [format!("--test={name}"), format!("--features={}", features.join(","))];
        return vec![if features.is_empty() { target(flags[0].clone()) } else { cargo(&[&flags[0], &flags[1]]) }];
    }
    let finds_tests = declared_tests.is_empty() && manifest["package"]["autotests"] != false;
    match relative.split('/').collect::<Vec<_>>()[..] {
        ["tests", name] if finds_tests => vec![target(format!("--test={}", path::stem(name)))],
        ["tests", name, ..] if finds_tests && tree.has(folder, &format!("tests/{name}/main.rs")) => {
            vec![target(format!("--test={name}"))]
        }
        ["tests", ..] => vec![target("--tests".to_owned())],
        ["examples", ..] => vec![target("--examples".to_owned())],
        ["benches", ..] => vec![target("--benches".to_owned())],
        ["src", ..] if declared_tests.is_empty() => {
            let has_library = tree.has(folder, "src/lib.rs") || manifest.get("lib").is_some();
            let has_programs = tree.has(folder, "src/main.rs")
                || tree.starting(folder, "src/bin/").next().is_some()
                || manifest.get("bin").is_some();
            let mut runs = Vec::new();
            runs.extend(has_library.then(|| target("--lib".to_owned())));
            runs.extend(has_programs.then(|| target("--bins".to_owned())));
            // Cargo does not take `--doc` with other targets.
            if has_library && has_doctests(&manifest["lib"]) && may_have_examples(&tree.source(file)) {
                runs.push(cargo(&["--doc"]));
            }
            runs
        }
        _ => vec![everything()],
    }
}

fn has_doctests(library: &serde_json::Value) -> bool {
    let kinds = items(&library["crate-type"]);
    let is_linkable = |kind: &serde_json::Value| matches!(kind.as_str(), Some("lib" | "rlib" | "proc-macro"));
    library["doctest"] != false && (kinds.is_empty() || kinds.iter().any(is_linkable))
}

fn may_have_examples(source: &str) -> bool {
    ["```", "~~~", "///     ", "//!     ", "doc ="].iter().any(|sign| source.contains(sign))
}
