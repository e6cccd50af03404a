//! `--changed`: which files count, and the kind of each change.

use serde_json::Value;

use super::{SHOP, changed, commit, git, repository, strings};
use crate::scratch::{Scratch, assert_has, rows};

/// Makes one replacement in each file of a single commit, and compares the changes of each with what is expected: the
/// name and kind of each, joined by commas. The file itself is `null`. `others` stay as they are.
#[track_caller]
pub(super) fn check_edits(others: &[(&str, &str)], cases: &[(&str, &str, &str, &str, &str)]) {
    let before: Vec<_> = cases.iter().map(|case| (case.0, case.1)).chain(others.iter().copied()).collect();
    let project = repository(1, &before);
    for (path, text, from, to, _) in cases {
        assert!(text.contains(from), "{path} lacks `{from}`");
        project.write(path, text.replacen(from, to, 1));
    }
    let changes = rows(&project.json(&["impact", "--changed", "HEAD"])["changes"], &["file", "symbol", "kind"]);
    let mut faults = Vec::new();
    for (path, .., expected) in cases {
        let found: Vec<_> = changes.iter().filter_map(|row| row.strip_prefix(path)?.strip_prefix(' ')).collect();
        if found.join(", ") != *expected {
            faults.push(format!("{path}: expected `{expected}`, found `{}`", found.join(", ")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn kinds(report: &Value) -> Vec<String> {
    rows(&report["changes"], &["symbol", "kind"])
}

#[track_caller]
fn check(path: &str, before: &str, after: &str, expected: &[&str]) {
    assert_eq!(kinds(&changed(&[(path, before)], &[(path, after)])), expected, "{after}");
}

#[test]
fn each_python_change_has_its_kind() {
    let before = "def f(a):\n    if a:\n        g('x')\n        g(a)\n";
    for (after, expected) in [
        ("def f(a, b=1):\n    if a:\n        g('x')\n        g(a)\n", &["f signature"][..]),
        ("def f(a):\n    if a:\n        g('x')\n    g(a)\n", &["f body"]),
        ("def f(a):\n    if a:\n        g('x ')\n        g(a)\n", &["f body"]),
        ("def f(\n  a,\n):\n  '''Doc.'''\n  if a:  # Why.\n    g(\"x\")\n    g(a)\n", &["f cosmetic"]),
        ("def h(a):\n    pass\n", &["f removed", "h added"]),
        ("# Note.\ndef f(a):\n    if a:\n        g('x')\n        g(a)\n", &["null cosmetic"]),
    ] {
        check("a.py", before, after, expected);
    }
    let class = "class A:\n    def f(self):\n        pass\n";
    check("a.py", class, &format!("{class}\n    def g(self):\n        pass\n"), &["A.g added"]);
    check("a.py", class, &class.replace("A:", "A(B):"), &["A signature"]);
    check("a.py", "x = (1,)\n", "x = (1)\n", &["x body"]);
}

#[test]
fn only_the_changed_definition_is_a_seed() {
    let report = changed(&SHOP, &[("price.py", &SHOP[0].1.replace("'price'", "'cost'"))]);
    assert_eq!(rows(&report["dependents"], &["file"]), ["label.py"]);
    assert_eq!(strings(&report["changes"][0]["untouched"]), ["label.py"]);

    let report = changed(&SHOP, &[("price.py", &SHOP[0].1.replace("amount\n", "amount  # As is.\n"))]);
    assert_eq!((&report["total_affected"], &report["verdict"]), (&1.into(), &"safe".into()));

    let report = changed(&SHOP, &[("price.py", &format!("{}print()\n", SHOP[0].1))]);
    assert_eq!(strings(&report["direct_dependents"]), ["cart.py", "label.py"]);
}

#[test]
fn committed_staged_unstaged_and_untracked_files_all_count() {
    let project = repository(9, &[("a.py", "A = 1\n"), ("b.py", "B = 1\n"), ("c.py", "C = 1\n"), ("e.py", "E = 1\n")]);
    commit(&project, 1, &[("a.py", "A = 2\n"), ("e.py", "E = 2\n")]);
    project.write("b.py", "B = 2\n");
    git(&project, &["add", "b.py"]);
    for (path, text) in [("c.py", "C = 2\n"), ("d d.py", "D = 1\n"), ("e.py", "E = 1\n")] {
        project.write(path, text);
    }
    assert_eq!(strings(&project.json(&["impact", "--changed"])["seed_files"]), ["a.py", "b.py", "c.py", "d d.py"]);
}

#[test]
fn the_base_is_the_merge_base() {
    let project = repository(9, &[("a.py", "A = 1\n"), ("b.py", "B = 1\n")]);
    git(&project, &["branch", "topic"]);
    commit(&project, 5, &[("a.py", "A = 2\n")]);
    git(&project, &["switch", "topic"]);
    commit(&project, 1, &[("b.py", "B = 2\n")]);
    assert_eq!(strings(&project.json(&["impact", "--changed", "main"])["seed_files"]), ["b.py"]);
}

#[test]
fn a_deleted_file_has_the_dependents_that_it_had() {
    let report = changed(&SHOP, &[("cart.py", "")]);
    assert_eq!(strings(&report["seed_files"]), ["cart.py"]);
    assert_eq!(strings(&report["direct_dependents"]), ["checkout.py"]);
    assert_eq!(strings(&report["transitive_dependents"]), ["app.py", "main.py"]);
    assert_eq!(strings(&report["test_files"]), ["tests/test_cart.py"]);
}

#[test]
fn a_move_is_no_removal_whether_staged_or_not() {
    for staged in [false, true] {
        let project = super::edited(&SHOP, &[("main.py", ""), ("start.py", SHOP[4].1)]);
        if staged {
            git(&project, &["add", "--all"]);
        }
        let report = project.json(&["impact", "--changed", "HEAD"]);
        assert_eq!(rows(&report["changes"], &["file", "renamed_from"]), ["start.py main.py"]);
    }
}

#[test]
fn a_bad_base_is_an_error_and_never_an_option() {
    let project = repository(1, &SHOP);
    assert_has(&project.error(&["impact", "--changed", "nope"]), &["`nope` is not a revision"]);
    assert_has(&project.error(&["tests", "--changed=--output=x"]), &["is not a revision"]);
    assert!(!project.root().join("x").exists());
    assert_has(&Scratch::new(&SHOP).error(&["impact", "--changed"]), &["--changed needs git"]);
}

#[test]
fn in_a_new_repository_everything_is_new() {
    let project = Scratch::new(&[("a.py", "A = 1\n")]);
    git(&project, &["init"]);
    assert_eq!(kinds(&project.json(&["impact", "--changed"])), ["null added", "A added"]);
    commit(&project, 1, &[]);
    assert_eq!(kinds(&project.json(&["impact", "--changed"])), ["null added", "A added"]);
    assert_has(&project.run(&["impact", "--changed"]).stderr, &["HEAD has no parent"]);
}

#[test]
fn nothing_that_the_repository_configures_is_run_and_nothing_is_written() {
    let project = repository(1, &[("a.py", "A = 1\n"), (".gitattributes", "*.py filter=mark diff=mark\n")]);
    for key in ["filter.mark.clean", "diff.mark.textconv", "core.fsmonitor"] {
        git(&project, &["config", key, "touch ran; cat"]);
    }
    git(&project, &["config", "filter.mark.required", "true"]);
    project.write("a.py", "A = 2\n");
    let index = std::fs::read(project.root().join(".git/index")).unwrap();
    assert_eq!(kinds(&project.json(&["impact", "--changed", "HEAD"])), ["A body"]);
    assert!(!project.root().join("ran").exists());
    assert_eq!(std::fs::read(project.root().join(".git/index")).unwrap(), index);
}
