//! Chains: what they follow, and what a known one may hide.

use super::{BASELINE, counts, new, rename, replace, report};
use crate::impact::git;
use crate::scratch::{Scratch, assert_has, rows};

const RULE: (&str, &str) =
    ("depgraph.toml", "[rules.forbidden]\nfrom = 'core'\nto = 'db'\npackages = 'requests'\nindirect = true\n");
const NONE: [&str; 0] = [];

fn with_known_chain() -> Scratch {
    let project = Scratch::new(&[
        RULE,
        ("core/a.py", "from util import h\n"),
        ("util/h.py", "from db import old\n"),
        ("db/old.py", "ROWS = 1\nCOLUMNS = 2\n"),
        ("db/new.py", ""),
    ]);
    project.stdout(&["check", "--update-baseline"]);
    project
}

#[test]
fn a_known_chain_hides_no_new_target() {
    let project = with_known_chain();
    for args in [&["init"][..], &["add", "--all"], &["commit", "--message", "Start"]] {
        git(&project, args);
    }
    project.write("util/h.py", "from db import old\nfrom db import new\nimport requests\n");
    for flags in [&[][..], &["--since", "HEAD"], &["--update-baseline"], &[]] {
        let new = &report(&project, flags)["new"];
        assert_eq!(rows(new, &["to", "reaches"]), [r#"util/h.py ["db/new.py","requests"]"#], "{flags:?}");
        assert_eq!(rows(&new[0]["chain"], &["file", "line"]), ["util/h.py 2"]);
    }
    assert_eq!(counts(&project, &["--update-baseline", "--accept-new"]), [0, 1, 0]);
}

#[test]
fn a_target_may_move_and_one_that_went_cannot_come_back() {
    let project = with_known_chain();
    rename(&project, "db/old.py", "db/older.py");
    replace(&project, "util/h.py", "old", "older");
    assert_eq!(counts(&project, &[]), [0, 1, 0]);

    project.write("util/h.py", "from db import older, new\n");
    project.stdout(&["check", "--update-baseline", "--accept-new"]);
    project.write("util/h.py", "from db import new\n");
    project.stdout(&["check", "--update-baseline"]);
    assert_has(&project.read(BASELINE), &[r#"reaches = ["db/new.py"] }"#]);
    project.write("util/h.py", "from db import older, new\n");
    assert_eq!(counts(&project, &[]), [1, 0, 0]);
}

#[test]
fn a_known_target_hides_no_other_but_may_change_inside() {
    let project = Scratch::new(&[RULE, ("core/a.py", "import db.old\n"), ("db/old.py", ""), ("db/new.py", "")]);
    project.stdout(&["check", "--update-baseline"]);
    project.write("db/old.py", "import db.new\n");
    assert_eq!(counts(&project, &[]), [0, 1, 0]);
    project.write("db/new.py", "import requests\n");
    assert_eq!(rows(&report(&project, &[])["new"], &["reaches"]), [r#"["requests"]"#]);
}

#[test]
fn a_chain_leads_through_the_packages_that_an_import_initialises() {
    let project = Scratch::new(&[
        RULE,
        ("core/a.py", "import util.text.wrap\n"),
        ("util/__init__.py", "import db.table\n"),
        ("util/text/__init__.py", ""),
        ("util/text/wrap.py", ""),
        ("db/table.py", ""),
    ]);
    assert_eq!(rows(&report(&project, &[])["new"][0]["chain"], &["file", "line"]), ["util/__init__.py 1"]);
    project.write("core/a.py", "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import util.text.wrap\n");
    assert_eq!(new(&project, &[]), NONE);
}

#[test]
fn no_import_loads_the_package_that_it_stands_in() {
    let project = Scratch::new(&[
        RULE,
        ("shop/__init__.py", "import shop.db.table\n"),
        ("shop/core/a.py", "import shop.util.h\n"),
        ("shop/util/h.py", ""),
        ("shop/db/table.py", ""),
    ]);
    assert_eq!(new(&project, &[]), NONE);
}

#[test]
fn a_chain_leads_through_every_file_of_a_go_package() {
    let uses_db = "package util\nimport \"shop/db\"\nvar Rows = db.Rows\n";
    let project = Scratch::new(&[
        RULE,
        ("go.mod", "module shop\n"),
        ("core/a.go", "package core\nimport \"shop/util\"\nvar A = util.Width\n"),
        ("util/text.go", "package util\nconst Width = 1\n"),
        ("util/rows_test.go", uses_db),
        ("db/db.go", "package db\nconst Rows = 1\n"),
    ]);
    assert_eq!(new(&project, &[]), NONE);
    project.write("util/rows.go", uses_db);
    assert_eq!(rows(&report(&project, &[])["new"][0]["chain"], &["file"]), ["util/rows.go"]);
}

#[test]
fn a_chain_leads_through_a_file_that_need_not_obey() {
    let project = Scratch::new(&[("core/a.py", "import core.b\n"), ("core/b.py", "import db.c\n"), ("db/c.py", "")]);
    for rule in [RULE.1, "[rules.layers]\norder = ['db', 'core']\nindirect = true\n"] {
        project.write("depgraph.toml", format!("{rule}within = 'core/a.py'"));
        assert_eq!(new(&project, &[]), ["core/a.py 1 core/b.py"]);
    }
}
