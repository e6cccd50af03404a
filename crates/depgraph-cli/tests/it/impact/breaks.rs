//! Planted faults are caught at their line, and harmless changes raise no alarm.

use super::changed;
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

/// Checks the cases of a file in `breaks/`. `===` opens a case, and `---` one of its files. The lines of a file are
/// marked as in a diff, and those that must be reported end with a comment that says `breaks`.
fn check_cases(cases: &str) {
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

        let mut expected = Vec::new();
        for (path, text) in &after {
            let marked = text.lines().zip(1..).filter(|(line, _)| line.ends_with(" breaks"));
            expected.extend(marked.map(|(_, number)| format!("{path} {number}")));
        }
        let mut found = rows(&changed(&before, &after)["breaks"], &["file", "line"]);
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{title}");
    }
}

macro_rules! cases {
    ($($language:ident)*) => {$(
        #[test]
        fn $language() {
            check_cases(include_str!(concat!("breaks/", stringify!($language), ".txt")));
        }
    )*};
}

cases!(c cpp csharp go java javascript kotlin php python ruby rust typescript);
