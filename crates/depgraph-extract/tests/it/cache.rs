//! Whatever state the cache is in, the answer is that of a run without it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use depgraph_extract::{Extractor, Sources};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use crate::support::folder;

const TEXTS: [&str; 4] = ["import m0\n", "import m1\n", "from m2 import f\nf()\n", "def f(): pass\n"];

fn tree() -> TempDir {
    let tree = folder(&[]);
    (0..4).for_each(|file| write(tree.path(), file, TEXTS[3 - file]));
    tree
}

/// Always with the same old time, so that only a careful stamp can tell two versions apart.
fn write(root: &Path, file: usize, text: &str) {
    let path = root.join(format!("m{file}.py"));
    fs::write(&path, text).unwrap();
    if cfg!(unix) {
        let time = SystemTime::UNIX_EPOCH + Duration::from_hours(400_000);
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }
}

/// Returns how many files the run parsed.
#[track_caller]
fn check(extractor: &Extractor, root: &Path) -> usize {
    let run = |extractor: Extractor| extractor.symbols(true).run(&Sources::folder(root)).unwrap();
    let project = run(extractor.clone());
    assert_eq!(project.graph(), run(Extractor::new()).graph());
    project.parsed()
}

fn shards(cache: &Path) -> Vec<PathBuf> {
    let project = fs::read_dir(cache).unwrap().next().unwrap().unwrap().path();
    let files = fs::read_dir(project).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| !path.ends_with("used")).collect()
}

#[test]
fn only_an_edited_file_is_parsed_again() {
    let cache = folder(&[]);
    for extractor in [Extractor::new().cache_dir(cache.path()), Extractor::new().keep_in_memory()] {
        let tree = tree();
        assert_eq!([check(&extractor, tree.path()), check(&extractor, tree.path())], [4, 0]);
        write(tree.path(), 3, TEXTS[1]);
        assert_eq!([check(&extractor, tree.path()), check(&extractor, tree.path())], [1, 0]);
    }
}

#[test]
fn a_damaged_cache_is_a_miss_and_is_mended() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() / 2), |bytes| *bytes.last_mut().unwrap() ^= 1];
    let (tree, cache) = (tree(), folder(&[]));
    let extractor = Extractor::new().cache_dir(cache.path());
    check(&extractor, tree.path());
    for damage in damages {
        for shard in shards(cache.path()) {
            let mut bytes = fs::read(&shard).unwrap();
            damage(&mut bytes);
            fs::write(shard, bytes).unwrap();
        }
        assert_eq!([check(&extractor, tree.path()), check(&extractor, tree.path())], [4, 0]);
    }
}

#[test]
fn a_cache_that_cannot_be_written_changes_nothing() {
    let (tree, cache) = (tree(), folder(&[("file", "")]));
    let extractor = Extractor::new().cache_dir(cache.path().join("file"));
    assert_eq!([check(&extractor, tree.path()), check(&extractor, tree.path())], [4, 4]);
}

#[test]
fn runs_at_once_share_a_cache() {
    let (tree, cache) = (tree(), folder(&[]));
    let extractor = Extractor::new().cache_dir(cache.path());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| check(&extractor, tree.path()));
        }
    });
    assert_eq!(check(&extractor, tree.path()), 0);
}

/// Each file of a small application, with the texts that it may have. They differ in bodies, signatures and imports,
/// and in what a manifest, a template, a setting or an ignore file says.
const VERSIONS: [(&str, [&str; 3]); 9] = [
    ("m0.py", ["def f(): pass\n", "def f(): return 1\n", "def f(a): pass\ndef g(): pass\n"]),
    ("m1.py", ["from m0 import f\nf()\n", "from m2 import f\nf()\n", "import m0\nm0.g()\n"]),
    ("m2.py", ["def f(): pass\n", "from m0 import *\n", "class Pot:\n    def total(self): pass\n"]),
    ("views.py", ["", "from flask import render_template\nrender_template('a.html')\n", "import flask\n"]),
    ("templates/a.html", ["", "{{ pot.total }}", "{% include 'b.html' %}"]),
    ("settings.yml", ["", "hook: m0.f\n", "hook: m2.Pot\n"]),
    ("a.ts", ["import 'lib'\n", "import './b'\n", "export {}\n"]),
    ("tsconfig.json", ["{}", r#"{ "compilerOptions": { "paths": { "lib": ["./b.ts"] } } }"#, "{"]),
    (".depgraphignore", ["", "m2.py\n", "tsconfig.json\n"]),
];

/// Gives a file another text, removes it, or moves it to the path of the next.
fn edit(root: &Path, file: usize, change: usize) {
    let (path, texts) = (root.join(VERSIONS[file].0), VERSIONS[file].1);
    match texts.get(change) {
        Some(text) => fs::write(path, text).unwrap(),
        None if change == texts.len() => _ = fs::remove_file(path),
        None => _ = fs::rename(path, root.join(VERSIONS[(file + 1) % VERSIONS.len()].0)),
    }
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn warm_equals_cold_after_any_edits(edits in prop::collection::vec((0..VERSIONS.len(), 0..5usize), 1..8)) {
        let start: Vec<_> = VERSIONS.iter().map(|(path, texts)| (*path, texts[1])).chain([("b.ts", "")]).collect();
        let (tree, cache) = (folder(&start), folder(&[]));
        let run = |extractor: &Extractor| extractor.clone().frameworks(true).run(&Sources::folder(tree.path())).unwrap();
        let warm = [Extractor::new().cache_dir(cache.path()), Extractor::new().keep_in_memory()];
        for (file, change) in edits {
            edit(tree.path(), file, change);
            let cold = run(&Extractor::new());
            for extractor in &warm {
                let (first, again) = (run(extractor), run(extractor));
                prop_assert!(again.is_reused() && !cold.is_reused());
                prop_assert_eq!(first.graph(), cold.graph());
                prop_assert_eq!(again.graph(), cold.graph());
            }
        }
    }
}

/// A stamp counts only once a file is two seconds old.
#[test]
fn a_kept_graph_goes_with_any_file_that_it_was_made_from() {
    let start: Vec<_> =
        VERSIONS.iter().map(|(path, texts)| (*path, texts[usize::from(!path.starts_with('.'))])).collect();
    let (tree, cache) = (folder(&start), folder(&[]));
    let extractor = Extractor::new().frameworks(true).cache_dir(cache.path());
    let is_reused = |extractor: &Extractor| extractor.run(&Sources::folder(tree.path())).unwrap().is_reused();
    std::thread::sleep(Duration::from_millis(2100));
    assert_eq!([is_reused(&extractor), is_reused(&extractor)], [false, true]);
    for (file, (path, _)) in VERSIONS.iter().enumerate() {
        edit(tree.path(), file, 2);
        assert_eq!([is_reused(&extractor), is_reused(&extractor)], [false, true], "{path}");
    }
    assert!(!is_reused(&extractor.clone().max_file_size(20)));
}
