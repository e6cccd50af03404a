//! Ages, authors, co-changes and diffs, in every kind of checkout.

use serde_json::Value;

use super::{SHOP, commit, git, git_as, repository};
use crate::scratch::{Run, Scratch, assert_has, rows};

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

const TWO: &str = "def f():\n    return 1\n\ndef g():\n    return 1\n";
const TWO_EDITED: &str = "def f():\n    return 1\n\ndef g():\n    return 2\n";

fn changes(project: &Scratch, args: &[&str]) -> Vec<String> {
    rows(&project.json(&[&["impact", "--changed"], args].concat())["changes"], &["file", "symbol", "kind"])
}

#[test]
fn no_setting_and_no_hash_function_changes_an_answer() {
    let project = Scratch::new(&[("sub/a.py", TWO)]);
    git(&project, &["init", "--object-format=sha256"]);
    commit(&project, 9, &[]);
    for setting in [
        "core.quotePath=true",
        "core.abbrev=4",
        "color.ui=always",
        "diff.noPrefix=true",
        "diff.relative=true",
        "diff.renames=copies",
        "format.pretty=oneline",
        "i18n.logOutputEncoding=UTF-16",
        "log.decorate=full",
        "log.follow=true",
        "log.showRoot=false",
        "log.showSignature=true",
        "status.branch=true",
        "status.showUntrackedFiles=no",
    ] {
        let (key, value) = setting.split_once('=').unwrap();
        git(&project, &["config", key, value]);
    }
    assert_eq!(age(&at_root(&project, "sub")), ["1 1 2025-12-23 2025-12-23 9"]);
    project.write("sub/a.py", TWO_EDITED);
    project.write("sub/é b.py", "");
    assert_eq!(changes(&project, &["HEAD", "--root", "sub"]), ["a.py g body", "é b.py null added"]);
}

#[test]
fn the_variables_of_a_hook_neither_mislead_nor_let_a_filter_run() {
    let project = repository(1, &[("sub/a.py", TWO), (".gitattributes", "*.py filter=mark\n")]);
    git(&project, &["config", "filter.mark.clean", "touch ran; cat"]);
    project.write("sub/a.py", TWO_EDITED);
    let mut command = project.command(&["impact", "--changed", "HEAD", "--root", "sub"]);
    command.envs([("GIT_DIR", ".git"), ("GIT_COMMON_DIR", ".git"), ("GIT_INDEX_FILE", ".git/index")]);
    let run = Run::of(command.envs([("GIT_OBJECT_DIRECTORY", ".git/objects"), ("GIT_CONFIG", "other")]));
    assert_has(&run.stdout, &["a.py"]);
    assert!(!project.root().join("ran").exists());
}

#[test]
fn a_checkout_with_crlf_changes_only_what_was_edited() {
    let project = repository(1, &[("a.py", TWO), (".gitattributes", "*.py eol=crlf\n")]);
    project.write("a.py", TWO_EDITED.replace('\n', "\r\n"));
    assert_eq!(changes(&project, &["HEAD"]), ["a.py g body"]);
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_deleted() {
    let project = repository(2, &[("in/a.py", TWO), ("out/a.py", TWO)]);
    commit(&project, 1, &[("in/a.py", TWO_EDITED), ("out/a.py", TWO_EDITED)]);
    git(&project, &["sparse-checkout", "set", "in"]);
    assert_eq!(changes(&project, &[]), ["in/a.py g body"]);
}

#[test]
fn a_file_with_a_merge_conflict_is_compared_with_its_committed_version() {
    let project = repository(3, &[("a.py", TWO)]);
    git(&project, &["checkout", "-b", "side"]);
    commit(&project, 2, &[("a.py", &TWO_EDITED.replace('2', "3"))]);
    git(&project, &["checkout", "main"]);
    commit(&project, 1, &[("a.py", TWO_EDITED)]);
    // This leaves the three stages of a conflict in the index.
    git(&project, &["read-tree", "-m", "main~1", "main", "side"]);
    project.write("a.py", TWO);
    assert_eq!(changes(&project, &["HEAD"]), ["a.py g body"]);
}

#[test]
fn a_change_inside_a_submodule_counts_whether_committed_or_not() {
    let library = repository(3, &[("a.py", TWO), (".gitattributes", "*.py filter=mark\n")]);
    let project = repository(3, &[("use.py", "from lib.a import g\n")]);
    git(&project, &["-c", "protocol.file.allow=always", "submodule", "add", library.root().to_str().unwrap(), "lib"]);
    assert_has(&changes(&project, &["HEAD"]).join("\n"), &["lib/a.py g added"]);
    commit(&project, 2, &[]);
    assert_eq!(changes(&project, &["HEAD"]), [""; 0]);

    project.write("lib/a.py", TWO_EDITED);
    git(&project, &["-C", "lib", "config", "filter.mark.clean", "touch ran; cat"]);
    assert_eq!(changes(&project, &["HEAD"]), ["lib/a.py g body"]);
    assert!(!project.root().join("lib/ran").exists());
    git(&project, &["-C", "lib", "config", "--unset", "filter.mark.clean"]);
    git(&project, &["-C", "lib", "commit", "--all", "--message", "Change"]);
    commit(&project, 1, &[]);
    assert_eq!(changes(&project, &[]), ["lib/a.py g body"]);

    git(&project, &["submodule", "deinit", "--force", "lib"]);
    assert_eq!(project.json(&["tests", "--changed"])["complete"], false);
}

#[test]
fn a_partial_clone_has_its_history_and_fetches_nothing() {
    let project = repository(30, &[("old.py", TWO)]);
    git(&project, &["mv", "old.py", "a.py"]);
    commit(&project, 20, &[("a.py", TWO_EDITED)]);
    git(&project, &["config", "uploadpack.allowFilter", "true"]);
    git(&project, &["clone", "--filter=blob:none", "--no-local", ".", "../partial"]);
    assert_eq!(age(&at_root(&project, "../partial")), ["1 1 2025-12-12 2025-12-12 20"]);
    assert_has(&project.error(&["impact", "--changed", "--root", "../partial"]), &["in a partial clone"]);
}

#[test]
fn a_new_mailmap_merges_authors_despite_the_cache() {
    let project = repository(2, &[("a.py", TWO)]);
    project.write("a.py", TWO_EDITED);
    git_as(project.root(), "bob", 1, &["commit", "--all", "--message", "Change"]);
    assert_eq!(at_root(&project, ".")["seeds"][0]["age"]["authors"], 2);
    project.write(".mailmap", "<ann@example.com> <bob@example.com>\n");
    assert_eq!(at_root(&project, ".")["seeds"][0]["age"]["authors"], 1);
}
