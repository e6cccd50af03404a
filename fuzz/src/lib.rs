//! What must hold of any tree, and the small project in which a fuzzed file is placed.

use depgraph_core::SkipReason;
use depgraph_extract::{Extractor, Sources};

/// Something to import in each language, and a file that does.
const NEIGHBOURS: &[(&str, &str)] = &[
    ("B.cs", "class B {} class C : D {}"),
    ("B.java", "class B extends C {}"),
    ("b.go", "package m\nimport \"m/b\"\nvar B = b.C"),
    ("b.h", "#include <c.h>"),
    ("b.php", "<?php class B extends \\C\\D {}"),
    ("b.py", "import b.c"),
    ("b.rb", "require 'c'\nclass B; end"),
    ("b.ts", "import 'b'; import '#c'; import './b/c';"),
    ("b/c.ts", ""),
    ("b/package.json", r#"{ "name": "b" }"#),
    ("src/b.rs", "use c::C;"),
];

/// Checks the project with `bytes` under each of `paths` in turn, so that plain source files serve as seeds.
pub fn check_as(paths: &[&str], bytes: &[u8]) {
    let project = Sources::memory(NEIGHBOURS.iter().copied());
    for &path in paths {
        check(&project.clone().overlay([(path, Some(bytes.to_vec()))]));
    }
}

/// Panics if extraction does, or if the skim and the full parse give other edges for files that parse.
pub fn check(sources: &Sources) {
    let [plain, deep] = [false, true].map(|symbols| {
        Extractor::new().symbols(symbols).http(symbols).run(sources).expect("the tree has source").into_graph()
    });
    let skipped = || plain.skipped().iter().chain(deep.skipped());
    // Extraction survives a panic in one file, and reports it.
    if let Some(failed) = skipped().find(|one| one.detail.ends_with("which is a bug")) {
        panic!("extraction panicked on {}", failed.path);
    }
    if !skipped().any(|one| matches!(one.reason, SkipReason::PartlyParsed | SkipReason::TooComplex)) {
        assert_eq!(plain.edges(), deep.edges(), "symbol analysis changed the edges");
    }
}
