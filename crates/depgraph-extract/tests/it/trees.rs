//! Which files are read, and trees that are not what they should be.

use std::fs;

use depgraph_core::Graph;
use depgraph_extract::{ErrorKind, Extractor, Sources};

use crate::support::{Files, assert_lines, edges, folder};

fn listing(graph: &Graph) -> impl Iterator<Item = String> {
    let skipped = graph.skipped().iter().map(|one| format!("{} {}", one.path, one.reason.as_str()));
    graph.files().iter().map(|file| file.path.clone()).chain(skipped)
}

#[track_caller]
fn check(extractor: &Extractor, files: Files<'_>, expected: &[&str]) {
    assert_lines(listing(extractor.run(&Sources::memory(files.iter().copied())).unwrap().graph()), expected);
}

#[test]
fn a_common_name_is_skipped_only_with_evidence() {
    let files = [
        ("build/a.py", ""),
        ("vendor/a.py", ""),
        (".storybook/a.py", ""),
        ("go/go.mod", "module m"),
        ("go/vendor/a.py", ""),
        ("out/CACHEDIR.TAG", ""),
        ("out/a.py", ""),
        ("env/pyvenv.cfg", ""),
        ("env/a.py", ""),
        ("node_modules/a.py", ""),
    ];
    let skipped = ["go/vendor third-party", "out build-output", "env third-party", "node_modules third-party"];
    check(&Extractor::new(), &files, &[&["build/a.py", "vendor/a.py", ".storybook/a.py"][..], &skipped].concat());
}

#[test]
fn gitignore_applies_only_in_a_work_tree() {
    let mut files = vec![("a.py", ""), ("b.py", ""), ("p/c.py", ""), ("p/b.py", "")];
    files.extend([(".gitignore", "b.py"), ("p/.gitignore", "!b.py"), (".depgraphignore", "c.py")]);
    check(&Extractor::new(), &files, &["a.py", "b.py", "p/b.py"]);
    files.push((".git/HEAD", ""));
    check(&Extractor::new(), &files, &["a.py", "p/b.py"]);
}

#[test]
fn include_overrides_a_skip_and_exclude_overrides_that() {
    let files =
        ["a.py", "node_modules/ours/a.py", "node_modules/ours/b.py", "node_modules/theirs/a.py"].map(|path| (path, ""));
    check(&Extractor::new().include("node_modules/ours").exclude("b.py"), &files, &["a.py", "node_modules/ours/a.py"]);
}

#[test]
fn large_and_binary_files_are_named() {
    let files = [("a.py", "x"), ("large.py", "x = 1234567890"), ("binary.py", "\x7fELF\0\0")];
    check(&Extractor::new().max_file_size(10), &files, &["a.py", "large.py too-large", "binary.py binary"]);
}

#[test]
fn a_run_that_cannot_start_says_why() {
    let kind = |extractor: Extractor, sources| extractor.run(&sources).unwrap_err().kind();
    let tree = folder(&[("notes.txt", "")]);
    assert_eq!(kind(Extractor::new(), Sources::folder(tree.path())), ErrorKind::NoSource);
    assert_eq!(kind(Extractor::new(), Sources::folder(tree.path().join("gone"))), ErrorKind::Root);
    assert_eq!(kind(Extractor::new().exclude("[a"), Sources::memory([("a.py", "")])), ErrorKind::Pattern);
}

#[test]
fn an_overlay_changes_the_graph_and_not_the_disk() {
    let tree = folder(&[("a.py", "import b"), ("b.py", "")]);
    let changes = [("a.py", Some(b"import b, p.c".to_vec())), ("b.py", None), ("p/c.py", Some(Vec::new()))];
    let project = Extractor::new().run(&Sources::folder(tree.path()).overlay(changes)).unwrap();
    assert_lines(edges(project.graph()), &["a.py -> p/c.py"]);
    assert_eq!(fs::read_to_string(tree.path().join("a.py")).unwrap(), "import b");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let sources = Sources::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/cases"));
    let [one, many] = [1, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            Extractor::new().symbols(true).http(true).erased_imports(true).run(&sources).unwrap().into_graph()
        })
    });
    assert!(one.edges().len() > 20);
    assert!(one == many);
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let depth = 100_000;
    let nested = format!("x = {}1{}\nimport b", "f(".repeat(depth), ")".repeat(depth));
    let chained = format!("x = a{}\nimport b", ".b()".repeat(depth));
    let sources = Sources::memory([("nested.py", nested), ("chained.py", chained), ("b.py", String::new())]);
    let project = Extractor::new().symbols(true).run(&sources).unwrap();
    assert_lines(edges(project.graph()), &["chained.py -> b.py", "nested.py -> b.py"]);
}

#[cfg(unix)]
#[test]
fn links_and_special_files_are_named_and_never_followed_outside() {
    use std::os::unix::fs::symlink;

    let outside = folder(&[("secret.py", ""), ("pyproject.toml", "")]);
    let tree = folder(&[("a.py", "import out"), ("-dash\nline.py", "")]);
    let at = |name: &str| tree.path().join(name);
    symlink(outside.path().join("secret.py"), at("out.py")).unwrap();
    symlink(outside.path(), at("elsewhere")).unwrap();
    symlink("gone", at("notes")).unwrap();
    symlink(".", at("again")).unwrap();
    symlink("loop.py", at("loop.py")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(at("pipe.py")).status().unwrap().success());

    let sources = Sources::folder(tree.path());
    let graph = Extractor::new().run(&sources).unwrap().into_graph();
    assert_lines(
        listing(&graph),
        &[
            "a.py",
            "-dash\nline.py",
            "out.py outside-root",
            "elsewhere outside-root",
            "loop.py unreadable",
            "pipe.py unreadable",
        ],
    );
    assert_eq!(graph.unresolved()[0].reason.as_str(), "skipped");
    for path in ["out.py", "elsewhere/pyproject.toml", "pipe.py"] {
        assert!(sources.read(path).is_err(), "{path}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_named() {
    use std::os::unix::ffi::OsStrExt;

    let tree = folder(&[("a.py", "")]);
    fs::write(tree.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9.py")), "").unwrap();
    let project = Extractor::new().run(&Sources::folder(tree.path())).unwrap();
    assert_lines(listing(project.graph()), &["a.py", "caf\u{fffd}.py unreadable"]);
}

#[cfg(feature = "ecma")]
#[test]
fn a_bundle_is_skipped_even_if_it_is_not_minified() {
    let modules = "require('./inner');\n".repeat(300);
    let bundle = format!("(function(){{}})({{1:[function(require,module,exports){{\n{modules}}}]}})");
    check(&Extractor::new(), &[("bundle.js", &bundle), ("own.js", &modules)], &["bundle.js minified", "own.js"]);
}
