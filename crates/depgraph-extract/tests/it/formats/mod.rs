//! The rules of each manifest, as its documentation gives them, one tiny project a rule.
//!
//! In the text files beside this one, `## ` starts a case. `path: text` is a file, which indented lines continue.
//! `=> ` is a line that is expected: an edge, an import with no edge, or something skipped. Lines that start with
//! `file`, `entry` or `member` are compared only in a case that expects one of that kind.

use std::collections::BTreeSet;

use depgraph_core::Graph;

use crate::support::{edges, graph};

fn observed(graph: &Graph) -> BTreeSet<String> {
    let path = |file| &graph.file(file).path;
    let mut lines: BTreeSet<String> = edges(graph).collect();
    lines
        .extend(graph.external().iter().map(|one| format!("{}: {} {}", path(one.file), one.name, one.origin.as_str())));
    lines.extend(
        graph.unresolved().iter().map(|one| format!("{}: {} {}", path(one.file), one.specifier, one.reason.as_str())),
    );
    lines.extend(graph.skipped().iter().map(|one| format!("{} {}", one.path, one.reason.as_str())));
    lines.extend(graph.files().iter().map(|file| format!("file {}", file.path)));
    lines.extend(graph.files().iter().filter(|file| file.entry).map(|file| format!("entry {}", file.path)));
    lines.extend(graph.packages().iter().map(|package| format!("member {}", package.name)));
    lines
}

/// What is wrong with one case, which starts with its title.
fn fault(case: &str) -> Option<String> {
    let (title, body) = case.split_once('\n').unwrap();
    let (mut files, mut expected) = (Vec::<(&str, String)>::new(), BTreeSet::new());
    for line in body.lines().filter(|line| !line.is_empty()) {
        if let Some(line) = line.strip_prefix("=> ") {
            expected.insert(line.to_owned());
        } else if let Some(more) = line.strip_prefix("    ") {
            files.last_mut().unwrap().1.extend([more, "\n"]);
        } else {
            let (path, text) = line.split_once(':').unwrap();
            files.push((path, text.strip_prefix(' ').map(|text| format!("{text}\n")).unwrap_or_default()));
        }
    }
    assert!(!expected.is_empty(), "{title}: nothing is expected");
    let mut found = observed(&graph(&files.iter().map(|(path, text)| (*path, text.as_str())).collect::<Vec<_>>()));
    for kind in ["file ", "entry ", "member "] {
        if !expected.iter().any(|line| line.starts_with(kind)) {
            found.retain(|line| !line.starts_with(kind));
        }
    }
    (found != expected)
        .then(|| format!("{title}\n  missing: {:?}\n  extra: {:?}", &expected - &found, &found - &expected))
}

fn check(cases: &str) {
    let faults: Vec<String> = cases.strip_prefix("## ").unwrap().split("\n## ").filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[cfg(feature = "ecma")]
fn tsconfig() {
    check(include_str!("tsconfig.txt"));
}

#[test]
#[cfg(feature = "ecma")]
fn deno() {
    check(include_str!("deno.txt"));
}

#[test]
#[cfg(feature = "ecma")]
fn package_json() {
    check(include_str!("package-json.txt"));
}

#[test]
#[cfg(feature = "go")]
fn go_modules() {
    check(include_str!("go.txt"));
}

#[test]
#[cfg(feature = "rust")]
fn cargo() {
    check(include_str!("cargo.txt"));
}

#[test]
#[cfg(feature = "python")]
fn python_packaging() {
    check(include_str!("python.txt"));
}

#[test]
#[cfg(feature = "php")]
fn composer() {
    check(include_str!("composer.txt"));
}

#[test]
#[cfg(feature = "ruby")]
fn gemspec() {
    check(include_str!("gemspec.txt"));
}

#[test]
#[cfg(feature = "python")]
fn ignore_files() {
    check(include_str!("ignore.txt"));
}

#[test]
#[cfg(feature = "python")]
fn the_icon_file_of_macos_hides_no_folder() {
    let files = [(".git/HEAD", ""), (".gitignore", "Icon\r\r\nb.py\r\n"), ("Icon/a.py", ""), ("b.py", "")];
    assert_eq!(observed(&graph(&files)), ["file Icon/a.py".to_owned()].into());
}

#[test]
#[cfg(all(feature = "ecma", feature = "rust"))]
fn a_syntax_error_is_given_with_its_own_line() {
    let graph = graph(&[
        ("Cargo.toml", "[package]\nname = \"a\"\nversion = \n"),
        ("tsconfig.json", "{\n  // A comment.\n  \"a\": 1\n  \"b\": 2\n}"),
        ("lib.rs", ""),
        ("a.ts", ""),
    ]);
    let details: Vec<&str> = graph.skipped().iter().map(|one| one.detail.as_str()).collect();
    assert!(details[0].starts_with("line 3: ") && details[1].contains("line 4"), "{details:?}");
}
