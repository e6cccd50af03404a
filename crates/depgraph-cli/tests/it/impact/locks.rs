//! Dependency updates: `package:NAME`, and changed lock files and manifests.

use std::path::Path;

use serde_json::Value;

use super::{edited, strings};
use crate::scratch::{Scratch, assert_has, rows};

type Files<'a> = &'a [(&'a str, &'a str)];

const NODE: Files = &[
    ("package.json", r#"{"name":"app","dependencies":{"is-odd":"3.0.1","ms":"2.1.2","left-pad":"1.3.0"}}"#),
    ("src/odd.js", "import isOdd from 'is-odd';\nexport function odd(n) { return isOdd(n); }\n"),
    ("src/time.js", "import ms from 'ms';\nexport function time(n) { return ms(n); }\n"),
    ("src/plain.js", "export function plain() { return 1; }\n"),
    ("test/top.test.js", "import { odd } from '../src/odd.js';\ntest('a', () => odd(1));\n"),
    ("test/other.test.js", "import { time } from '../src/time.js';\ntest('a', () => time(1));\n"),
    ("test/plain.test.js", "import { plain } from '../src/plain.js';\ntest('a', () => plain());\n"),
];
const PYTHON: Files = &[
    (
        "pyproject.toml",
        "[project]\nname = \"app\"\ndependencies = [\"python-dateutil==2.8.2\", \"idna\", \"iniconfig\"]\n",
    ),
    ("dates.py", "from dateutil import parser\n\n\ndef day(text):\n    return parser.parse(text)\n"),
    ("hosts.py", "import idna\n\n\ndef host(text):\n    return idna.encode(text)\n"),
    ("tests/test_top.py", "from dates import day\n\n\ndef test_day():\n    assert day('1')\n"),
    ("tests/test_other.py", "from hosts import host\n\n\ndef test_host():\n    assert host('a')\n"),
];
const RUST: Files = &[
    (
        "Cargo.toml",
        "[package]\nname = \"app\"\nedition = \"2021\"\n\n[dependencies]\naho-corasick = \"1\"\nitoa = \"1\"\nryu = \"1\"\n",
    ),
    ("src/lib.rs", "pub mod digits;\npub mod names;\npub mod search;\n"),
    ("src/search.rs", "pub fn has() -> bool {\n    aho_corasick::AhoCorasick::new([\"a\"]).is_ok()\n}\n"),
    ("src/names.rs", "pub use aho_corasick::AhoCorasick;\n"),
    ("src/digits.rs", "pub fn one() -> usize {\n    itoa::Buffer::new().format(1).len()\n}\n"),
    ("tests/top.rs", "#[test]\nfn has() {\n    assert!(app::search::has());\n}\n"),
    ("tests/passed_on.rs", "#[test]\nfn builds() {\n    assert!(app::names::AhoCorasick::new([\"a\"]).is_ok());\n}\n"),
    ("tests/other.rs", "#[test]\nfn one() {\n    assert_eq!(app::digits::one(), 1);\n}\n"),
];
const GO: Files = &[
    ("a/a.go", "package a\n\nimport \"example.com/low\"\n\nfunc A() int { return low.N() }\n"),
    ("a/a_test.go", "package a\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) { A() }\n"),
    ("b/b.go", "package b\n\nimport \"example.com/top\"\n\nfunc B() int { return top.N() }\n"),
    ("b/b_test.go", "package b\n\nimport \"testing\"\n\nfunc TestB(t *testing.T) { B() }\n"),
    ("c/c.go", "package c\n\nfunc C() int { return 1 }\n"),
    ("c/c_test.go", "package c\n\nimport \"testing\"\n\nfunc TestC(t *testing.T) { C() }\n"),
];
const PHP: Files = &[
    (
        "composer.json",
        r#"{"require":{"acme/top":"^1","acme/other":"^1","acme/plugin":"^1"},"autoload":{"psr-4":{"App\\":"src"}}}"#,
    ),
    (
        "src/A.php",
        "<?php\nnamespace App;\nuse Acme\\Top\\Thing;\nclass A { static function run() { return new Thing(); } }\n",
    ),
    (
        "src/B.php",
        "<?php\nnamespace App;\nuse Acme\\Other\\Thing;\nclass B { static function run() { return new Thing(); } }\n",
    ),
    (
        "tests/TopTest.php",
        "<?php\nclass TopTest extends \\PHPUnit\\Framework\\TestCase { function testIt() { \\App\\A::run(); } }\n",
    ),
    (
        "tests/OtherTest.php",
        "<?php\nclass OtherTest extends \\PHPUnit\\Framework\\TestCase { function testIt() { \\App\\B::run(); } }\n",
    ),
];
const RUBY: Files = &[
    ("Gemfile", "gem \"top\"\ngem \"other\"\ngem \"plugin\"\n"),
    ("lib/a.rb", "require 'top'\nmodule A\n  def self.run\n    Top.go\n  end\nend\n"),
    ("lib/b.rb", "require 'other'\nmodule B\n  def self.run\n    Other.go\n  end\nend\n"),
    ("spec/top_spec.rb", "require_relative '../lib/a'\ndescribe A do\n  it('runs') { A.run }\nend\n"),
    ("spec/other_spec.rb", "require_relative '../lib/b'\ndescribe B do\n  it('runs') { B.run }\nend\n"),
];

/// The folder in `fixtures/locks`, the lock's name, a project, and the tests that its update reaches.
const UPDATES: [(&str, &str, Files, &[&str]); 10] = [
    ("npm", "package-lock.json", NODE, &["test/top.test.js"]),
    ("npm-v1", "package-lock.json", NODE, &["test/top.test.js"]),
    ("pnpm", "pnpm-lock.yaml", NODE, &["test/top.test.js"]),
    ("yarn", "yarn.lock", NODE, &["test/top.test.js"]),
    ("yarn-berry", "yarn.lock", NODE, &["test/top.test.js"]),
    ("uv", "uv.lock", PYTHON, &["tests/test_top.py"]),
    ("poetry", "poetry.lock", PYTHON, &["tests/test_top.py"]),
    ("cargo", "Cargo.lock", RUST, &["tests/passed_on.rs", "tests/top.rs"]),
    ("composer", "composer.lock", PHP, &["tests/TopTest.php"]),
    ("bundler", "Gemfile.lock", RUBY, &["spec/top_spec.rb"]),
];

fn versions(format: &str) -> [String; 2] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/locks").join(format);
    ["before.txt", "after.txt"].map(|name| std::fs::read_to_string(folder.join(name)).unwrap())
}

fn update(project: Files, name: &str, before: &str, after: &str) -> Value {
    edited(&[project, &[(name, before)]].concat(), &[(name, after)]).json(&["tests", "--changed", "HEAD"])
}

fn sorted_tests(answer: &Value) -> Vec<&str> {
    let mut tests = strings(&answer["test_files"]);
    tests.sort_unstable();
    tests
}

fn assert_unknown(answer: &Value, cause: &str) {
    assert_has(&rows(&answer["unknown_reach"], &["cause"]).join("\n"), &[cause]);
    assert_eq!(answer["total_test_files"], sorted_tests(answer).len());
}

#[test]
fn an_update_reaches_the_importers_of_what_needs_the_package_however_the_lock_is_saved() {
    for (format, name, project, expected) in UPDATES {
        let [before, after] = versions(format);
        for after in [format!("\u{feff}{}", after.replace('\n', "\r\n")), after] {
            let answer = update(project, name, &before, &after);
            assert_eq!(answer["complete"], true, "{format}: {}", answer["unknown_reach"]);
            assert_eq!(sorted_tests(&answer), expected, "{format}");
        }
    }
}

#[test]
fn the_order_of_a_locks_keys_is_no_change() {
    let [lock, _] = versions("npm");
    let mut sorted: Value = serde_json::from_str(&lock).unwrap();
    sorted.sort_all_objects();
    let answer = update(NODE, "package-lock.json", &lock, &sorted.to_string());
    assert_eq!((sorted_tests(&answer), &answer["complete"]), (vec![], &true.into()));
}

#[test]
fn a_lock_with_a_merge_conflict_has_unknown_reach() {
    for (format, name, project, _) in UPDATES {
        let [before, after] = versions(format);
        let conflict = format!("<<<<<<< HEAD\n{before}=======\n{after}>>>>>>> main\n");
        assert_unknown(&update(project, name, &before, &conflict), "does not parse");
    }
}

#[test]
fn a_package_that_nothing_imports_has_unknown_reach() {
    let [before, _] = versions("npm");
    let answer = update(NODE, "package-lock.json", &before, &before.replace("1.3.0", "1.3.1"));
    assert_unknown(&answer, "the package `left-pad`, which nothing imports");

    let [before, after] = versions("uv");
    let without_importer = [PYTHON[0], PYTHON[2], PYTHON[4]];
    let answer = update(&without_importer, "uv.lock", &before, &after);
    assert_unknown(&answer, "the package `six`, needed by `python-dateutil`, which nothing imports");
}

#[test]
fn a_package_that_acts_without_an_import_has_unknown_reach_although_it_is_imported() {
    let [before, after] = versions("npm");
    let settings = [NODE, &[("vite.config.js", "import isOdd from 'is-odd';\nexport default isOdd(1);\n")]].concat();
    assert_unknown(&update(&settings, "package-lock.json", &before, &after), "a build script imports");

    let [before, after] = versions("bundler");
    let application = [RUBY, &[("config/application.rb", "Bundler.require(:default)\n")]].concat();
    assert_unknown(&update(&application, "Gemfile.lock", &before, &after), "code that does not import it");
}

#[test]
fn go_does_not_say_which_module_needs_which_so_any_may() {
    let ([old_mod, new_mod], [old_sum, new_sum]) = (versions("go-mod"), versions("go-sum"));
    let answer = |project: Files| {
        let before = [project, &[("go.mod", &old_mod), ("go.sum", &old_sum)]].concat();
        edited(&before, &[("go.mod", &new_mod), ("go.sum", &new_sum)]).json(&["tests", "--changed", "HEAD"])
    };
    let imported = answer(GO);
    assert_eq!((sorted_tests(&imported), &imported["complete"]), (vec!["a/a_test.go", "b/b_test.go"], &true.into()));
    assert_unknown(&answer(&GO[2..]), "`example.com/low`, which nothing imports");
}

#[test]
fn a_dependency_list_is_traced_and_the_rest_of_a_manifest_is_not() {
    let cases = [
        (NODE, "npm", "package-lock.json", ("2.1.2", "2.1.3"), "test/other.test.js"),
        (PYTHON, "uv", "uv.lock", ("\"idna\"", "\"idna>=3\""), "tests/test_other.py"),
        (RUST, "cargo", "Cargo.lock", ("itoa = \"1\"", "itoa = \"1.1\""), "tests/other.rs"),
        (PHP, "composer", "composer.lock", ("other\":\"^1", "other\":\"^2"), "tests/OtherTest.php"),
        (RUBY, "bundler", "Gemfile.lock", ("\"other\"", "\"other\", \"~> 1\""), "spec/other_spec.rb"),
    ];
    for (project, format, lock_name, (old, new), expected) in cases {
        let ([lock, _], (name, manifest)) = (versions(format), project[0]);
        let locked = [&project[1..], &[(lock_name, &lock)]].concat();
        let answer = update(&locked, name, manifest, &manifest.replace(old, new));
        assert_eq!((sorted_tests(&answer), &answer["complete"]), (vec![expected], &true.into()), "{name}");
    }
    let (name, manifest) = NODE[0];
    let as_module = manifest.replace("2.1.2", "2.1.3").replace("\"name\"", "\"type\":\"module\",\"name\"");
    assert_unknown(&update(&NODE[1..], name, manifest, &as_module), "manifest");
}

#[test]
fn with_no_lock_any_library_may_need_the_package() {
    let (name, manifest) = NODE[0];
    let answer = update(&NODE[1..], name, manifest, &manifest.replace("2.1.2", "2.1.3"));
    assert_eq!(sorted_tests(&answer), ["test/other.test.js", "test/top.test.js"]);

    let pinned = "idna==3.7 \\\n    --hash=sha256:ab\niniconfig==2.0.0  # settings\n";
    let comment = update(&PYTHON[1..], "requirements.txt", pinned, &pinned.replace("settings", "files"));
    assert_eq!((sorted_tests(&comment), &comment["complete"]), (vec![], &true.into()));
    assert_unknown(&update(&PYTHON[1..], "requirements.txt", pinned, &pinned.replace("2.0.0", "2.1.0")), "`iniconfig`");
}

#[test]
fn a_package_is_a_target() {
    let [lock, _] = versions("uv");
    let project = Scratch::new(&[PYTHON, &[("uv.lock", &lock)]].concat());
    for name in ["package:python-dateutil", "package:dateutil", "package:six"] {
        let answer = project.json(&["impact", name]);
        assert_eq!(strings(&answer["direct_dependents"]), ["dates.py"], "{name}");
        assert_eq!((sorted_tests(&answer), &answer["complete"]), (vec!["tests/test_top.py"], &true.into()), "{name}");
    }
    assert_unknown(&project.json(&["tests", "package:iniconfig"]), "which nothing imports");
    assert_has(&project.error(&["tests", "package:idnq"]), &["`idnq`", "did you mean `package:idna`"]);
    let unlocked = Scratch::new(&PYTHON[1..]);
    assert_eq!(sorted_tests(&unlocked.json(&["tests", "package:idna"])), ["tests/test_other.py"]);
}
