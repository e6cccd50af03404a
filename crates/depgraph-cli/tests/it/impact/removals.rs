//! What is removed is missed even where no reference led to it.

use super::{edited, strings};

#[test]
fn removing_a_member_that_ran_unnamed_selects_the_tests_of_its_type() {
    let class = "class A:\n    def f(self):\n        pass\n";
    for member in ["def __eq__(self, other): return True", "def __init__(self): pass", "size = 1"] {
        let files =
            [("a.py", &*format!("{class}    {member}\n")), ("test_use.py", "import a\ndef test():\n    a.A()\n")];
        let report = edited(&files, &[("a.py", class)]).json(&["tests", "--changed", "HEAD"]);
        assert_eq!(strings(&report["test_files"]), ["test_use.py"], "{member}");
    }
}

#[track_caller]
fn assert_selects(before: &[(&str, &str)], after: &[(&str, &str)], test: &str) {
    assert_eq!(strings(&edited(before, after).json(&["tests", "--changed", "HEAD"])["test_files"]), [test]);
}

#[test]
fn removing_a_definition_that_acted_on_load_selects_the_tests_that_load_its_file() {
    let kept = "import atexit\nALL = []\ndef register(f):\n    ALL.append(f)\n";
    for gone in ["@register\ndef f(): pass\n", "HOOK = atexit.register(print)\n"] {
        let files = [("a.py", &*format!("{kept}{gone}")), ("test_use.py", "import a\ndef test():\n    assert a.ALL\n")];
        assert_selects(&files, &[("a.py", kept)], "test_use.py");
    }
}

#[test]
fn deleting_a_file_that_ran_with_its_package_selects_the_tests_of_that() {
    let python = [("p/__init__.py", "print()\n"), ("p/a.py", "A = 1\n"), ("test_use.py", "from p.a import A\n")];
    assert_selects(&python, &[("p/__init__.py", "")], "test_use.py");
    let go = [
        ("go.mod", "module x\n"),
        ("a.go", "package x\nvar A int\n"),
        ("setup.go", "package x\nfunc init() { A = 1 }\n"),
        ("use_test.go", "package x\nfunc TestA(t *T) { println(A) }\n"),
    ];
    assert_selects(&go, &[("setup.go", "")], "use_test.go");
}

#[test]
fn an_importer_of_a_deleted_file_counts_although_the_diff_touches_it() {
    let files = [("gone.js", "f()\n"), ("a.js", "import './gone.js'\n"), ("use.test.js", "import './a.js'\n")];
    assert_selects(&files, &[("gone.js", ""), ("a.js", "// Why.\nimport './gone.js'\n")], "use.test.js");
}
