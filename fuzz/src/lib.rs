//! What must hold of any file, and the small project in which a fuzzed one is placed.
//!
//! An input is a file's name, a newline and its content, so that one corpus serves several languages.

mod includes;

use std::sync::Once;

use depgraph_core::{Evidence, Graph, SkipReason};
use depgraph_extract::{Extractor, Sources};

/// A path and its content.
type File = (&'static str, &'static str);

/// The files that a fuzzed one may be, a first line for them, and the file that this line leads to.
const LINKS: &[(&[&str], &str, File)] = &[
    (&["a.py"], "import linked", ("linked.py", "")),
    (&["a.js", "a.ts", "a.tsx"], "import './linked';", ("linked.ts", "")),
    (&["a.vue", "a.svelte"], "<script>import './linked';</script>", ("linked.js", "")),
    (&["a.c", "a.cpp"], "#include \"linked.h\"", ("linked.h", "")),
    (&["src/lib.rs"], "mod linked;", ("src/linked.rs", "")),
    (&["a.go"], "package m; var _ = linked;", ("linked.go", "package m\nvar linked int")),
    (&["A.java"], "import p.Linked;", ("Linked.java", "package p; public class Linked {}")),
    (&["A.kt"], "import p.Linked;", ("Linked.kt", "package p\nclass Linked")),
    (&["A.cs"], "using static Linked;", ("Linked.cs", "class Linked {}")),
    (&["a.php"], "<?php require __DIR__ . '/linked.php';", ("linked.php", "")),
    (&["a.rb"], "require_relative 'linked';", ("linked.rb", "")),
];

/// Imports that a manifest could resolve, by the manifests that concern them.
const IMPORTERS: &[(&[&str], &[File])] = &[
    (&["CMakeLists.txt", "Makefile", "compile_commands.json"], &[("a.c", "#include <c.h>"), ("b/c.h", "")]),
    (&["Cargo.toml"], &[("src/lib.rs", "use b::C;"), ("b/src/lib.rs", ""), ("b/Cargo.toml", "package.name = 'b'")]),
    (&["Gemfile", "a.gemspec"], &[("a.rb", "require 'b'"), ("lib/b.rb", "")]),
    (&["a.csproj"], &[("A.cs", "class A : B {}"), ("b/B.cs", "class B {}"), ("b/b.csproj", "<Project/>")]),
    (&["build.gradle", "pom.xml", "settings.gradle"], &[("A.java", "import b.B;"), ("b/B.java", "package b;")]),
    (&["composer.json"], &[("a.php", "<?php new \\B\\C;"), ("src/C.php", "")]),
    (&["go.mod", "go.work"], &[("a.go", "package m\nimport _ \"m/b\""), ("b/b.go", "package b")]),
    (&["pyproject.toml", "setup.cfg", "setup.py"], &[("a.py", "import b.c"), ("src/b/c.py", "")]),
    (
        &["package.json", "pnpm-workspace.yaml", "tsconfig.json", "vite.config.js"],
        &[
            ("a.ts", "import 'a'; import 'a/c'; import 'b'; import '#c'; import '@/c';"),
            ("src/c.ts", ""),
            ("packages/b/index.ts", ""),
            ("packages/b/package.json", r#"{ "name": "b" }"#),
        ],
    ),
];

/// Reads the input as the one of `paths` that it names, below a line that imports another file.
///
/// # Panics
/// If extraction does, if that import is lost, or if a file that parses has other imports with symbol analysis than
/// without, which is the parse against the skim.
pub fn source(paths: &[&str], input: &[u8]) {
    let Some((path, content)) = split(paths, input) else { return };
    let &(_, link, linked) = LINKS.iter().find(|(paths, ..)| paths.contains(&path)).expect("each path has a link");
    let text = [link.as_bytes(), b"\n", content].concat();
    let sources = Sources::memory([linked]).overlay([(path, Some(text))]);
    let deep = extract(&Extractor::new().symbols(true).chains(true).http(true), &sources);
    let Some(file) = deep.find(path) else { return };
    let is_linked = |graph: &Graph| graph.edges_from(file).iter().any(|edge| graph.file(edge.to).path == linked.0);
    assert!(is_linked(&deep), "the parse lost the first line's import");

    let plain = extract(&Extractor::new(), &sources);
    assert!(is_linked(&plain), "the skim lost the first line's import");
    if path == "a.c" {
        includes::check(&sources.read_text(path).expect("it is in memory"), &imports(&plain));
    }
    if deep.skipped().iter().all(|one| one.reason != SkipReason::PartlyParsed) {
        assert_eq!(imports(&plain), imports(&deep), "the skim (left) and the parse differ");
    }
}

/// Reads the input as the one of `paths` that it names, beside files whose imports depend on it.
///
/// # Panics
/// If extraction does, or leaves out one of those files.
pub fn manifest(paths: &[&str], input: &[u8]) {
    let Some((path, content)) = split(paths, input) else { return };
    let &(_, files) = IMPORTERS.iter().find(|(paths, _)| paths.contains(&path)).expect("each path has importers");
    let sources = Sources::memory(files.iter().copied()).overlay([(path, Some(content.to_vec()))]);
    assert!(extract(&Extractor::new(), &sources).find(files[0].0).is_some(), "the manifest hid a source file");
}

fn split<'p, 'i>(paths: &[&'p str], input: &'i [u8]) -> Option<(&'p str, &'i [u8])> {
    paths.iter().find_map(|&path| Some((path, input.strip_prefix(path.as_bytes())?.strip_prefix(b"\n")?)))
}

fn extract(extractor: &Extractor, sources: &Sources) -> Graph {
    // Handing so little work to another thread takes longer than doing it.
    static POOL: Once = Once::new();
    POOL.call_once(|| {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("it is the first");
    });
    let graph = extractor.run(sources).expect("the project has source").into_graph();
    // Extraction leaves the freeing of its facts to the pool.
    while rayon::yield_now() == Some(rayon::Yield::Executed) {}
    graph
}

/// Every import with what it leads to, wherever that lies.
fn imports(graph: &Graph) -> Vec<(&str, &Evidence)> {
    let edges = graph.edges().iter().filter(|edge| edge.from != edge.to);
    let inside = edges.flat_map(|edge| edge.evidence.iter().map(|evidence| (&*graph.file(edge.to).path, evidence)));
    let outside = graph.external().iter().map(|one| (&*one.name, &one.evidence));
    let nowhere = graph.unresolved().iter().map(|one| (&*one.specifier, &one.evidence));
    let all = inside.chain(outside).chain(nowhere);
    all.filter(|(_, evidence)| evidence.kind != depgraph_core::EdgeKind::Http).collect()
}
