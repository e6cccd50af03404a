//! Ways in which a check could pass while a rule is broken.

use super::{BASELINE, counts, new, report};
use crate::scratch::{Scratch, assert_has, rows};

const RULE: (&str, &str) = ("depgraph.toml", "[rules.forbidden]\nfrom = 'web'\nto = 'db'\n");
const NONE: [&str; 0] = [];

/// The files that fail a check because they were not read.
#[track_caller]
fn unread(project: &Scratch, flags: &[&str]) -> Vec<String> {
    let report = report(project, flags);
    let files = rows(&report["unread"], &["file"]);
    assert_eq!(report["passed"], files.is_empty());
    files
}

#[test]
fn a_manifest_that_does_not_parse_fails_the_check_and_keeps_the_baseline() {
    let aliases = r#"{"compilerOptions": {"paths": {"@/*": ["./*"]}}}"#;
    let project =
        Scratch::new(&[RULE, ("web/w.ts", "import '@/db/d';\n"), ("db/d.ts", ""), ("tsconfig.json", aliases)]);
    assert_eq!(counts(&project, &["--update-baseline"]), [0, 1, 0]);
    let before = project.read(BASELINE);
    project.write("tsconfig.json", format!("<<<<<<< HEAD\n{aliases}"));
    for flags in [&[][..], &["--no-baseline"], &["--update-baseline"], &["--update-baseline", "--accept-new"]] {
        assert_eq!(unread(&project, flags), ["tsconfig.json"]);
        assert_eq!((counts(&project, flags), project.read(BASELINE)), ([0, 0, 0], before.clone()));
    }
    let output = |format| project.run(&["check", "--format", format]).stdout;
    assert_has(&output("text"), &["Exit 1: 1 file not read in full may hide a violation."]);
    assert_has(&output("github"), &["::error file=tsconfig.json"]);
    assert_has(&output("sarif"), &[r#""executionSuccessful": false"#]);
}

#[test]
fn a_file_that_was_not_read_fails_only_the_rules_that_it_bears_on() {
    let project = Scratch::new(&[RULE, ("web/a.py", ""), ("db/d.py", ""), ("web/tests/test_a.py", "")]);
    for path in ["tools/big.py", "web/tests/big.py"] {
        project.write(path, "\0");
    }
    assert_eq!(unread(&project, &[]), NONE);
    project.write("web/big.py", "import db.d\n\0");
    assert_eq!(unread(&project, &[]), ["web/big.py"]);
    let with = |key: &str| project.write("depgraph.toml", format!("{}{key}", RULE.1));
    with("indirect = true");
    assert_eq!(unread(&project, &[]), ["tools/big.py", "web/big.py"]);
    with("except = 'web/big.py'");
    assert_eq!(unread(&project, &[]), NONE);
    with("severity = 'warning'");
    assert_eq!([project.run(&["check"]).code, project.run(&["check", "--update-baseline"]).code], [0, 1]);
}

#[test]
fn a_further_file_takes_no_name_away_from_a_folder() {
    for (folder, further) in [("src", "src/main.py"), ("jobs", "src/jobs/other.py")] {
        let project = Scratch::new(&[("src/core/b.py", ""), ("src/db/c.py", "")]);
        project.write("depgraph.toml", format!("[rules.forbidden]\nfrom = '{folder}'\npackages = 'requests'\n"));
        project.write(&format!("{folder}/web/a.py"), "import requests\n");
        project.write(further, "");
        assert_eq!(new(&project, &[]), [format!("{folder}/web/a.py 1 requests")]);
    }
}

#[test]
fn a_further_file_does_not_swap_the_sides_that_overlap() {
    let rule = ("depgraph.toml", "[rules.forbidden]\nfrom = 'core'\nto = '**/*.py'\n");
    let project = Scratch::new(&[rule, ("core/a.py", "import core.b, db.c\n"), ("core/b.py", ""), ("db/c.py", "")]);
    project.write("core/page.js", "");
    assert_eq!(new(&project, &[]), ["core/a.py 1 db/c.py"]);
}

#[test]
fn what_production_code_imports_is_no_test_whatever_its_name() {
    for (main, import, named, violation, target) in [
        ("web/main.py", "from web import ab_test", "web/ab_test.py", "import db.c", "db/c.py"),
        ("web/main.ts", "import './spec/parse';", "web/spec/parse.ts", "import '../../db/c';", "db/c.ts"),
        ("web/main.rb", "require_relative 'test/ab'", "web/test/ab.rb", "require_relative '../../db/c'", "db/c.rb"),
        ("web/main.c", "#include \"self_test.h\"", "web/self_test.h", "#include \"../db/c.h\"", "db/c.h"),
    ] {
        let project = Scratch::new(&[RULE, (main, ""), (named, violation), (target, "")]);
        assert_eq!(new(&project, &[]), NONE);
        project.write(main, import);
        assert_eq!(new(&project, &[]), [format!("{named} 1 {target}")]);
    }
}

#[test]
fn it_closes_cycles_too_and_a_helper_of_tests_does_not() {
    let project = Scratch::new(&[
        ("depgraph.toml", "[rules.no-cycles]\nlevel = 'file'\n"),
        ("main.py", ""),
        ("ab_test.py", "import main\n"),
        ("tests/test_a.py", "import tests.helper\n"),
        ("tests/helper.py", "import tests.test_a\n"),
    ]);
    assert_eq!(new(&project, &[]), NONE);
    project.write("main.py", "import ab_test\n");
    assert_eq!(counts(&project, &[]), [1, 0, 0]);
}

#[test]
fn a_forbidden_package_may_be_a_module_of_one_or_a_workspace_member() {
    let project = Scratch::new(&[
        ("depgraph.toml", "[rules.forbidden]\nfrom = 'web'\npackages = ['lodash/fp', '@shop/db']\n"),
        ("package.json", r#"{"workspaces": ["web", "db"]}"#),
        ("web/package.json", r#"{"name": "web", "dependencies": {"@shop/db": "*"}}"#),
        ("web/a.js", "import 'lodash/map';\nimport 'lodash/fp';\nimport '@shop/db';\n"),
        ("db/package.json", r#"{"name": "@shop/db", "main": "index.js"}"#),
        ("db/index.js", ""),
    ]);
    assert_eq!(new(&project, &[]), ["web/a.js 2 lodash", "web/a.js 3 db/index.js"]);
}

#[cfg(unix)]
#[test]
fn a_link_that_leaves_the_root_fails_only_a_rule_that_covers_it() {
    let project = Scratch::new(&[RULE, ("web/a.py", ""), ("db/d.py", ""), ("../shared.py", "import db.d\n")]);
    std::os::unix::fs::symlink("../../shared.py", project.root().join("web/shared.py")).unwrap();
    assert_eq!(unread(&project, &[]), ["web/shared.py"]);
    project.write("depgraph.toml", "[rules.no-cycles]\n");
    assert_eq!(unread(&project, &[]), NONE);
}
