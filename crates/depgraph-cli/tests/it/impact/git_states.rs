//! Whatever git counts as changed is a change: modes, links, submodules, and files that the graph does not hold.

use std::fs;

use super::{SHOP, commit, edited, git, repository, strings};
use crate::scratch::{Scratch, rows};

/// Each file whose reach is unknown, with the cause.
fn unknown(project: &Scratch, args: &[&str]) -> Vec<String> {
    let report = project.json(&[&["tests", "--changed"], args].concat());
    let causes = rows(&report["unknown_reach"], &["file", "cause"]);
    assert_eq!(report["complete"], causes.is_empty());
    causes
}

fn changes(project: &Scratch, args: &[&str]) -> Vec<String> {
    rows(&project.json(&[&["impact", "--changed"], args].concat())["changes"], &["file", "symbol", "kind"])
}

#[test]
fn an_excluded_file_has_unknown_reach() {
    let project = edited(&SHOP, &[("generated/table.py", "T = 1\n"), ("__pycache__/price.pyc", "x")]);
    let expected = ["generated/table.py a file that is excluded from the analysis"];
    assert_eq!(unknown(&project, &["HEAD", "--exclude", "generated"]), expected);
}

#[test]
fn a_change_above_or_beside_the_root_has_unknown_reach() {
    let project = repository(1, &[("apps/web/a.py", "A = 1\n"), ("apps/lib/b.py", "B = 1\n"), ("uv.lock", "1")]);
    let args = ["HEAD", "--root", "apps/web"];
    assert_eq!(unknown(&project, &args), [""; 0]);
    project.write("uv.lock", "2");
    project.write("apps/lib/b.py", "B = 2\n");
    project.write("apps/web2/c.py", "C = 1\n");
    let outside = |path| format!("{path} a file outside the root, on which the project may depend");
    assert_eq!(unknown(&project, &args), ["../../uv.lock", "../lib/b.py", "../web2/c.py"].map(outside));
}

#[test]
fn a_move_out_of_the_root_is_a_deletion() {
    let project = repository(1, &[("web/a.py", "A = 1\n"), ("web/b.py", "B = 1\n")]);
    git(&project, &["mv", "web/b.py", "b.py"]);
    assert_eq!(changes(&project, &["HEAD", "--root", "web"]), ["b.py null removed", "b.py B removed"]);
}

#[cfg(unix)]
#[test]
fn a_change_of_mode_alone_counts_whether_committed_or_not() {
    use std::os::unix::fs::PermissionsExt;

    let project = repository(2, &[("a.py", "A = 1\n")]);
    let set_mode = |mode| fs::set_permissions(project.root().join("a.py"), fs::Permissions::from_mode(mode)).unwrap();
    let expected = ["a.py a file whose permission to run has changed"];
    set_mode(0o755);
    assert_eq!(unknown(&project, &["HEAD"]), expected);
    commit(&project, 1, &[]);
    assert_eq!(unknown(&project, &[]), expected);
    set_mode(0o644);
    assert_eq!(unknown(&project, &[]), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_link_counts_when_it_comes_moves_changes_type_or_goes() {
    let project = repository(9, &[("a.py", "A = 1\n"), ("b.py", "A = 2\n")]);
    let path = project.root().join("c.py");
    let link = |target| std::os::unix::fs::symlink(target, &path).unwrap();
    let steps: [&dyn Fn(); 5] =
        [&|| link("a.py"), &|| link("b.py"), &|| project.write("c.py", "C = 1\n"), &|| link("a.py"), &|| ()];
    for step in steps {
        let _ = fs::remove_file(&path);
        step();
        assert_eq!(unknown(&project, &["HEAD"]), ["c.py a symbolic link"]);
        commit(&project, 1, &[]);
        assert_eq!(unknown(&project, &[]), ["c.py a symbolic link"]);
    }
}

#[test]
fn a_submodule_that_goes_and_a_nested_repository_count_but_another_work_tree_does_not() {
    let library = repository(3, &[("data.bin", "1")]);
    let project = repository(3, &[("a.py", "A = 1\n")]);
    let source = library.root().to_str().unwrap();
    git(&project, &["-c", "protocol.file.allow=always", "submodule", "add", source, "lib"]);
    commit(&project, 2, &[]);
    git(&project, &["worktree", "add", "--detach", "other", "HEAD"]);
    assert_eq!(unknown(&project, &["HEAD"]), [""; 0]);

    let expected = ["lib a submodule or nested repository whose files cannot be compared"];
    fs::remove_dir_all(project.root().join("lib")).unwrap();
    assert_eq!(unknown(&project, &["HEAD"]), expected);
    git(&project, &["update-index", "--force-remove", "lib"]);
    assert_eq!(unknown(&project, &["HEAD"]), expected);
    git(&project, &["commit", "--message", "Change"]);
    git(&project, &["clone", source, "lib"]);
    assert_eq!(unknown(&project, &["HEAD"]), expected);
}

#[test]
fn a_change_that_a_sparse_checkout_lacks_has_unknown_reach() {
    let project = repository(2, &[("in/a.py", "A = 1\n"), ("out/b.py", "B = 1\n")]);
    commit(&project, 1, &[("out/b.py", "B = 2\n")]);
    git(&project, &["sparse-checkout", "set", "in"]);
    assert_eq!(unknown(&project, &[]), ["out/b.py a file that is not checked out, or cannot be opened by its name"]);
}

#[test]
fn a_file_that_is_only_meant_to_be_added_is_new() {
    let project = edited(&SHOP, &[("new.py", "N = 1\n")]);
    git(&project, &["add", "--intent-to-add", "new.py"]);
    assert_eq!(changes(&project, &["HEAD"]), ["new.py null added", "new.py N added"]);
}

#[test]
fn a_file_that_leaves_the_index_is_deleted_only_if_it_is_ignored() {
    let project = repository(1, &SHOP);
    git(&project, &["rm", "--cached", "label.py"]);
    assert_eq!(changes(&project, &["HEAD"]), [""; 0]);
    project.write(".git/info/exclude", "label.py\n");
    assert_eq!(changes(&project, &["HEAD"]), ["label.py null removed", "label.py show removed"]);
}

#[test]
fn a_binary_or_large_file_counts() {
    let project = repository(1, &[("a.py", "A = 1\n"), ("small.bin", "\0a"), ("large.bin", "\0a")]);
    project.write("small.bin", "\0b");
    project.write("large.bin", vec![0; 9 << 20]);
    let report = project.json(&["tests", "--changed", "HEAD"]);
    assert_eq!(rows(&report["unknown_reach"], &["file"]), ["large.bin", "small.bin"]);
}

#[test]
fn line_ends_count_where_git_does_not_convert_them_and_the_program_sees_them() {
    let php = "<?php\nfunction f() { return 'a\nb'; }\nfunction g() {\n}\n";
    let script = "#!/usr/bin/env python\nA = 1\n";
    let project = repository(1, &[("a.php", php), ("b.py", script)]);
    project.write("a.php", php.replace('\n', "\r\n"));
    project.write("b.py", script.replace('\n', "\r\n"));
    git(&project, &["config", "core.autocrlf", "false"]);
    assert_eq!(changes(&project, &["HEAD"]), ["a.php f body", "a.php g cosmetic", "b.py null body"]);
}

#[test]
fn a_byte_order_mark_alone_is_a_change() {
    let project = edited(&[("a.php", "<?php\nfunction f() {}\n")], &[("a.php", "\u{feff}<?php\nfunction f() {}\n")]);
    assert_eq!(changes(&project, &["HEAD"]), ["a.php null body"]);
}

#[test]
fn a_test_that_only_moves_is_run() {
    let project = repository(1, &SHOP);
    git(&project, &["mv", "tests/test_cart.py", "tests/test_basket.py"]);
    assert_eq!(strings(&project.json(&["tests", "--changed", "HEAD"])["test_files"]), ["tests/test_basket.py"]);
}
