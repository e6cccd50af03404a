//! Ignore rules are git's, wherever git keeps them.

use super::{commit, git, repository, strings};
use crate::scratch::{Run, Scratch, assert_has, rows};

/// The files that are read from `root`, which all import `base.py`.
fn read(project: &Scratch, root: &str) -> Vec<String> {
    let mut files = rows(&project.json(&["impact", "base.py", "--root", root])["dependents"], &["file"]);
    files.sort();
    files
}

fn write_importers(project: &Scratch, paths: &[&str]) {
    for path in paths {
        project.write(path, "import base\n");
    }
}

#[test]
fn rules_above_the_root_apply_from_where_they_stand() {
    let project = repository(
        1,
        &[
            (".gitignore", "gen/\n/a.py\n/apps/web/b.py\n*_out.py\n"),
            ("apps/.gitignore", "web/c.py\n!kept_out.py\n"),
            ("apps/web/.gitignore", "/d.py\n"),
            ("apps/web/base.py", ""),
        ],
    );
    project.write(".git/info/exclude", "apps/web/e.py\n");
    for name in ["a", "b", "c", "d", "e", "gen/f", "g_out", "kept_out"] {
        project.write(&format!("apps/web/{name}.py"), "import base\n");
    }
    assert_eq!(read(&project, "apps/web"), ["a.py", "kept_out.py"]);
}

#[test]
fn a_root_that_is_itself_ignored_is_read() {
    let project = repository(1, &[(".gitignore", "*\n")]);
    project.write("scratch/base.py", "");
    write_importers(&project, &["scratch/a.py"]);
    assert_eq!(read(&project, "scratch"), ["a.py"]);
}

#[test]
fn the_excludes_file_applies_and_gives_way_to_the_others() {
    let project = repository(1, &[("base.py", ""), (".gitignore", "!b.py\n")]);
    project.write("../ignore", "a.py\nb.py\nC.py\n");
    git(&project, &["config", "core.excludesFile", "../ignore"]);
    git(&project, &["config", "core.ignoreCase", "false"]);
    write_importers(&project, &["a.py", "b.py", "c.py"]);
    assert_eq!(read(&project, "."), ["b.py", "c.py"]);
    git(&project, &["config", "core.ignoreCase", "true"]);
    assert_eq!(read(&project, "."), ["b.py"]);
}

#[test]
fn a_linked_work_tree_shares_the_exclude_file() {
    let project = repository(1, &[("base.py", "")]);
    project.write(".git/info/exclude", "a.py\n");
    git(&project, &["worktree", "add", "--detach", "../linked", "HEAD"]);
    write_importers(&project, &["../linked/a.py", "../linked/b.py"]);
    assert_eq!(read(&project, "../linked"), ["b.py"]);
}

#[test]
fn a_tracked_file_is_read_and_its_ignored_neighbours_are_not() {
    let project = repository(2, &[("web/base.py", "")]);
    write_importers(&project, &["web/lib/deep/a.py", "web/b_gen.py", "web/lib/mine.py"]);
    commit(&project, 1, &[]);
    commit(&project, 1, &[(".gitignore", "lib/\n*_gen.py\n"), ("web/.depgraphignore", "mine.py\n")]);
    write_importers(&project, &["web/lib/deep/c.py", "web/lib/other/d.py", "web/e_gen.py"]);
    assert_eq!(read(&project, "web"), ["b_gen.py", "lib/deep/a.py"]);

    let without_git = Run::of(project.command(&["deps", "--root", "web"]).env("PATH", ""));
    assert_has(&without_git.stderr, &["files that git tracks and `.gitignore` matches were not read"]);
}

#[test]
fn the_base_revision_has_a_tracked_and_ignored_file_that_is_deleted() {
    let project = repository(2, &[("lib/a.py", "A = 1\n"), ("test_use.py", "import lib.a\n")]);
    commit(&project, 1, &[(".gitignore", "lib/\n")]);
    git(&project, &["rm", "lib/a.py"]);
    let report = project.json(&["impact", "--changed", "HEAD"]);
    assert_eq!(strings(&report["seed_files"]), ["lib/a.py"]);
    assert_eq!(rows(&report["breaks"], &["file"]), ["test_use.py"]);
}
