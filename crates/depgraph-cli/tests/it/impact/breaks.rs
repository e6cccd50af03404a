//! Planted faults are caught at their line, and harmless changes raise no alarm.

use std::collections::BTreeSet;

use super::{changed, edited};
use crate::scratch::rows;

#[track_caller]
fn check(before: &[(&str, &str)], after: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(rows(&changed(before, after)["breaks"], &["file", "line", "reason"]), expected, "{after:?}");
}

const PYTHON: [(&str, &str); 2] = [
    ("lib.py", "def f(a, size=1):\n    pass\n\nclass A:\n    def m(self):\n        pass\n"),
    ("use.py", "import lib\nfrom lib import f as g\n\ng(1)\nlib.f(1, size=2)\nlib.f(*[1, 2])\nlib.A().m()\n"),
];

fn edit_python(from: &str, to: &str, expected: &[&str]) {
    check(&PYTHON, &[("lib.py", &PYTHON[0].1.replace(from, to))], expected);
}

#[test]
fn a_removed_definition_breaks_each_remaining_use() {
    let lines = [2, 4, 5, 6].map(|line| format!("use.py {line} `f` was removed from lib.py"));
    edit_python("def f(", "def h(", &lines.each_ref().map(String::as_str));
    edit_python("def m(", "def n(", &["use.py 7 `A.m` was removed from lib.py"]);
}

#[test]
fn a_call_that_no_longer_fits_breaks() {
    edit_python("a, size=1", "a, size", &["use.py 4 `f` now requires `size`"]);
    edit_python("size=1", "width=1", &["use.py 5 `f` no longer takes `size` by name"]);
    edit_python("m(self)", "m(self, b)", &["use.py 7 `A.m` now requires `b`"]);
    edit_python(
        "class A:\n",
        "class A:\n    def __init__(self, b):\n        pass\n",
        &["use.py 7 `A.__init__` now requires `b`"],
    );
}

#[test]
fn what_may_still_work_is_no_break() {
    edit_python("size=1", "size=1, more=2", &[]);
    edit_python("size=1", "**options", &[]);
    edit_python("def f(a, size=1)", "@inject\ndef f(db, a, size=1)", &[]);
    edit_python("def f(a, size=1):\n    pass", "from elsewhere import f", &[]);
    edit_python("class A:\n    def m(self):\n        pass", "from ext import Base\nclass A(Base):\n    pass", &[]);
    check(&PYTHON, &[("lib.py", "def h():\n    pass\n"), ("use.py", "from lib import h\nh()\n")], &[]);
}

#[test]
fn a_test_that_expects_the_refusal_is_no_break() {
    let test = "import lib\ndef test_old():\n    with pytest.raises(TypeError):\n        lib.f(1)\n";
    check(&[("lib.py", "def f(a):\n    pass\n")], &[("lib.py", "def f():\n    pass\n"), ("test_lib.py", test)], &[]);
}

#[test]
fn a_deleted_or_moved_file_breaks_its_importers() {
    let before = [
        ("pkg/__init__.py", "\n"),
        ("pkg/a.py", "A = 1\n"),
        ("top.py", "T = 1\n"),
        ("b.py", "import pkg.a\nimport top\n"),
    ];
    check(&before, &[("pkg/a.py", "")], &["b.py 1 pkg/a.py was deleted"]);
    check(&before, &[("top.py", ""), ("peak.py", "T = 1\n")], &["b.py 2 top.py was moved to peak.py"]);
}

#[test]
fn a_dropped_re_export_breaks_its_importers() {
    let before = [
        ("pkg/__init__.py", "from .a import f\n"),
        ("pkg/a.py", "def f():\n    pass\n"),
        ("b.py", "from pkg import f\n"),
    ];
    check(&before, &[("pkg/__init__.py", "\n")], &["b.py 1 `f` of pkg/a.py can no longer be reached by this name"]);
}

#[test]
fn a_break_points_at_the_definition_in_every_format() {
    let project = edited(&PYTHON, &[("lib.py", &PYTHON[0].1.replace("m(self)", "m(self, b)"))]);
    let report = project.json(&["impact", "--changed", "HEAD"]);
    let definition = serde_json::json!({ "file": "lib.py", "line": 5, "text": "def m(self, b):" });
    assert_eq!(report["breaks"][0]["definition"], definition);

    let written = |format| project.stdout(&["impact", "--changed", "HEAD", "--format", format]);
    assert!(written("text").contains("A.m now requires b  lib.py:5\n"));
    assert_eq!(
        written("github"),
        "::error file=use.py,line=7,title=break::`A.m` now requires `b`%0Alib.py:5  def m(self, b):\n"
    );
    let log: serde_json::Value = serde_json::from_str(&written("sarif")).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&"break".into(), &"error".into()));
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 7);
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"], "lib.py");
}

#[test]
fn a_suspect_is_never_safe() {
    let before = [
        ("lib.py", "class A:\n    def strike(self):\n        pass\n"),
        ("test_lib.py", "import lib\ndef test_a(bell):\n    bell.strike()\n"),
    ];
    let report = changed(&before, &[("lib.py", "class A:\n    def toll(self):\n        pass\n")]);
    let expected = ["test_lib.py 3 `A.strike` was removed from lib.py, and this line may mean it"];
    assert_eq!(rows(&report["suspects"], &["file", "line", "reason"]), expected);
    assert_eq!((&report["verdict"], &report["reason"]), (&"caution".into(), &"it may break 1 line".into()));
}

#[test]
fn what_the_outside_may_use_is_a_suspect_when_it_goes() {
    let suspects = |before: &[(&str, &str)], after: &[(&str, &str)]| {
        rows(&changed(before, after)["suspects"], &["file", "line", "reason"])
    };
    let package = [
        ("package.json", r#"{ "name": "kite", "exports": "./index.js" }"#),
        ("index.js", "export { fly, land } from './moves.js';\n"),
        ("moves.js", "export function fly() {}\nexport function land() {}\nexport function idle() {}\n"),
    ];
    assert_eq!(
        suspects(&package, &[("index.js", "export { fly } from './moves.js';\n")]),
        ["index.js 1 `land` is no longer exported, and other projects may use it"]
    );
    assert_eq!(suspects(&package, &[("moves.js", "export function fly() {}\nexport function land() {}\n")]), [""; 0]);

    let server =
        |path: &str| format!("from fastapi import FastAPI\napp = FastAPI()\n@app.get('{path}')\ndef f(): pass\n");
    let lost = suspects(&[("app.py", &server("/a/{id}"))], &[("app.py", &server("/b/{id}"))]);
    assert!(lost.concat().contains("`GET /a/{id}` is no longer served"), "{lost:?}");
    assert_eq!(suspects(&[("app.py", &server("/a/{id}"))], &[("app.py", &server("/a/{key}"))]), [""; 0]);
}

/// Checks the cases of a file in `breaks/`. `===` opens a case, and `---` one of its files. The lines of a file are
/// marked as in a diff, and those that must be reported end with a comment that says `breaks`. Those that end with
/// `suspect` must be suspects, and with `unsuspected` must not.
fn check_cases(cases: &str) {
    let mut wrong = Vec::new();
    for case in format!("\n{cases}").replace("\r\n", "\n").split("\n=== ").skip(1) {
        let mut parts = case.split("\n--- ");
        let title = parts.next().unwrap();
        let files: Vec<_> = parts.map(|file| file.split_once('\n').unwrap()).collect();
        let version = |left_out: char| -> Vec<(&str, String)> {
            let text = |diff: &str| {
                let lines = diff.lines().filter(|line| !line.starts_with(left_out));
                lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
            };
            files.iter().map(|&(path, diff)| (path, text(diff))).collect()
        };
        let (before, after) = (version('+'), version('-'));
        let before: Vec<_> = before.iter().map(|(path, text)| (*path, &**text)).filter(|it| !it.1.is_empty()).collect();
        let after: Vec<_> = after.iter().map(|(path, text)| (*path, &**text)).collect();

        let marked = |mark: &str| {
            let mut places = BTreeSet::new();
            for (path, text) in &after {
                let lines = text.lines().zip(1..).filter(|(line, _)| line.ends_with(mark));
                places.extend(lines.map(|(_, number)| format!("{path} {number}")));
            }
            places
        };
        let report = changed(&before, &after);
        let listed = |key: &str| BTreeSet::from_iter(rows(&report[key], &["file", "line"]));
        let (breaks, suspects) = (listed("breaks"), listed("suspects"));
        if breaks != marked(" breaks")
            || !suspects.is_superset(&marked(" suspect"))
            || !suspects.is_disjoint(&marked(" unsuspected"))
        {
            let with_reasons = |key: &str| rows(&report[key], &["file", "line", "reason"]);
            let expected = (marked(" breaks"), marked(" suspect"));
            wrong.push(format!("{title}: expected {expected:?}, got {:#?}", ["breaks", "suspects"].map(with_reasons)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

macro_rules! cases {
    ($($language:ident)*) => {$(
        #[test]
        fn $language() {
            check_cases(include_str!(concat!("breaks/", stringify!($language), ".txt")));
        }
    )*};
}

cases!(c cpp csharp go java javascript kotlin manifests php python ruby rust typescript);
