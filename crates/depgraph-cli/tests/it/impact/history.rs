//! Ages, authors and co-changes, in every kind of checkout.

use serde_json::Value;

use super::{SHOP, commit, git, git_as, repository};
use crate::scratch::{Scratch, assert_has, rows};

fn age(report: &Value) -> Vec<String> {
    rows(
        &Value::from(vec![report["seeds"][0]["age"].clone()]),
        &["commits", "authors", "first_change", "last_change", "days"],
    )
}

fn at_root(project: &Scratch, root: &str) -> Value {
    project.json(&["impact", "a.py", "--root", root])
}

#[test]
fn history_follows_a_rename_and_the_cache_follows_head() {
    let project = repository(365, &[("old.py", "A = 1\nB = 1\nC = 1\n")]);
    project.write("old.py", "A = 2\nB = 1\nC = 1\n");
    git_as(project.root(), "bob", 100, &["commit", "--all", "--message", "Change"]);
    git(&project, &["mv", "old.py", "a.py"]);
    commit(&project, 50, &[]);
    for _cold_then_warm in 0..2 {
        assert_eq!(age(&at_root(&project, ".")), ["2 2 2025-01-01 2025-09-23 100"]);
    }
    commit(&project, 1, &[("a.py", "A = 3\n")]);
    assert_eq!(age(&at_root(&project, ".")), ["3 2 2025-01-01 2025-12-31 1"]);
}

#[test]
fn a_subfolder_a_worktree_and_a_detached_head_have_their_history() {
    let project = repository(200, &[("sub/a.py", "A = 1\n"), ("a.py", "A = 1\n")]);
    commit(&project, 40, &[("a.py", "A = 2\n")]);
    assert_eq!(age(&at_root(&project, "sub")), ["1 1 2025-06-15 2025-06-15 200"]);
    project.write("sub/a.py", "A = 5\n");
    assert_eq!(
        rows(&project.json(&["impact", "--changed", "--root", "sub"])["changes"], &["file", "kind"]),
        ["a.py body"]
    );

    git(&project, &["worktree", "add", "--detach", "../linked", "HEAD"]);
    assert_eq!(age(&at_root(&project, "../linked")), ["2 1 2025-06-15 2025-11-22 40"]);
}

#[test]
fn missing_history_is_unknown_and_is_said_to_be() {
    let project = Scratch::new(&[("a.py", "A = 1\n")]);
    assert_has(&project.stdout(&["impact", "a.py"]), &["history is incomplete (not a git repository"]);
    let without_git = project.command(&["impact", "a.py"]).env("PATH", "").output().unwrap();
    assert_has(&String::from_utf8_lossy(&without_git.stdout), &["git is not installed"]);
    git(&project, &["init"]);
    assert_eq!(at_root(&project, ".")["history_gap"], "the repository has no commits");

    commit(&project, 400, &[]);
    commit(&project, 1, &[("b.py", "B = 1\n")]);
    git(&project, &["clone", "--depth", "1", "--no-local", ".", "../shallow"]);
    let report = at_root(&project, "../shallow");
    assert_eq!(age(&report), ["0 0 null null null"]);
    assert_has(report["history_gap"].as_str().unwrap(), &["shallow"]);
    assert_has(&project.error(&["impact", "--changed", "--root", "../shallow"]), &["git fetch --unshallow"]);
}

#[test]
fn a_file_that_usually_changes_too_is_named_unless_it_did() {
    let project = repository(90, &SHOP);
    let edit = |round: i64| format!("{}RATE = {round}\n", SHOP[0].1);
    for round in 1..=3 {
        assert_eq!(rows(&project.json(&["impact", "price.py"])["co_changes"], &["file"]), [""; 0]);
        commit(&project, 50 - round, &[("price.py", &edit(round)), ("rates.md", &round.to_string())]);
    }
    project.write("price.py", edit(4));
    let companions =
        || rows(&project.json(&["impact", "--changed", "HEAD"])["co_changes"], &["file", "together", "commits"]);
    assert_eq!(companions(), ["rates.md 3 4"]);
    project.write("rates.md", "4");
    assert_eq!(companions(), [""; 0]);
}
