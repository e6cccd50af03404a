//! A change to imports is a change, and as narrow as can be shown.

use super::changes::check_edits;
use super::{edited, strings};

const PYTHON: &str = "from x import a, b\ndef f():\n    return a()\ndef g():\n    return f'{b()}'\n";
const PYTHON_MODULES: [(&str, &str); 3] = [
    ("x.py", "def a(): pass\ndef b(): pass\ndef c(): pass\n"),
    ("y.py", "import os\ndef b(): pass\n"),
    ("noisy.py", "print()\ndef b(): pass\n"),
];

#[test]
#[rustfmt::skip]
fn an_import_with_its_use_changes_only_the_code_that_uses_it() {
    check_edits(&[PYTHON_MODULES[0], PYTHON_MODULES[1], ("x.ts", "export const a = 1, b = 2\n")], &[
        ("added.py", PYTHON, "b\ndef f():\n    return a", "b, c\ndef f():\n    return a() + c", "f body"),
        ("moved.py", PYTHON, "a, b", "a\nfrom y import b", "g body"),
        ("dropped.py", PYTHON, "a, b\ndef f():\n    return a()", "b\ndef f():\n    return 1", "f body"),
        ("standard.py", PYTHON, "def f():\n    return a", "import os\ndef f():\n    return os.a", "f body"),
        ("wrapped.py", PYTHON, "a, b", "(\n    a,\n    b,\n)", "null cosmetic"),
        ("added.ts", "import { a } from './x'\nfunction f() { a }\n", "a } from './x'\n", "a, b } from \"./x\";\nfunction g() { b }\n", "g added"),
        ("a.go", "package a\nfunc f() {}\nfunc g() {}\n", "func f() {}", "import \"fmt\"\nfunc f() { fmt.Println() }", "f body"),
        ("A.java", "class A { void f() {} void g() {} }\n", "class A { void f() {", "import x.B;\nclass A { void f() { new B();", "A.f body"),
        ("a.kt", "fun f() {}\nfun g() {}\n", "fun f() {", "import x.y as z\nfun f() { z() ", "f body"),
        ("A.cs", "class C { void F() {} void G() {} }\n", "class C { void F() {", "using System;\nclass C { void F() { Console.Beep();", "C.F body"),
        ("a.php", "<?php\nuse X\\{A};\nfunction f() { new A; }\nfunction g() {}\n", "A};\nfunction f() {", "A, B};\nfunction f() { new B;", "f body"),
        ("a.rs", "use std::{fmt};\nfn f() { fmt::a(); }\nfn g() {}\n", "fmt};\nfn f() {", "fmt, io::{self}};\nfn f() { io::stdin();", "f body"),
        ("b.rs", "struct B;\n", "struct B;\n", "use std::ops::Not;\nstruct B;\nimpl Not for B { fn not(self) {} }\n", "B.not added"),
        ("a.c", "void f(void) {}\nvoid g(void) {}\n", "void f(void) {", "#include <stdlib.h>\nvoid f(void) { abort();", "f body"),
    ]);
}

#[test]
#[rustfmt::skip]
fn any_other_change_to_imports_changes_the_whole_file() {
    let others = [PYTHON_MODULES[0], PYTHON_MODULES[2], ("user.py", "from passed import a\n"), ("x.ts", "export class A {}\n"), ("a.h", "")];
    check_edits(&others, &[
        ("unused.py", PYTHON, "a, b", "a, b, c", "null body"),
        ("still_used.py", PYTHON, "a, b", "b", "null body, f body"),
        ("missing.py", PYTHON, "b\ndef f():\n    return a", "b, d\ndef f():\n    return a() + d", "null body, f body"),
        ("effect.py", PYTHON, "a, b", "a\nfrom noisy import b", "null body, g body"),
        ("package.py", PYTHON, "a, b", "a\nfrom nonesuch import b", "null body, g body"),
        ("passed.py", PYTHON, "a, b\ndef f():\n    return a()", "b\ndef f():\n    return 1", "null body, f body"),
        ("order.py", "import os\nimport re\n", "os\nimport re", "re\nimport os", "null body"),
        ("guarded.py", "if A:\n    import os\nimport re\n", "\nimport re", "\n    import re", "null body"),
        ("future.py", "A = 1\n", "A", "from __future__ import annotations\nA", "null body"),
        ("star.py", "from os import *\n", "os", "re", "null body"),
        ("effect.ts", "import './x'\n", "import './x'\n", "\n", "null body"),
        ("erased.ts", "import { A } from './x'\n", "import", "import type", "null body"),
        ("export.ts", "function f() {}\nexport { f }\n", "{ f }", "{ f as g }", "null body"),
        ("a/a.go", "package a\nimport _ \"embed\"\n", "embed", "expvar", "null body"),
        ("b/b.go", "package b\nimport \"image/png\"\nfunc f() { png.A() }\n", "import \"image/png\"\nfunc f() { png.A() }", "func f() {}", "null body, f body"),
        ("A.java", "package a;\nimport x.*;\nclass A {}\n", "x.*", "y.*", "null body"),
        ("a.kt", "import x.getValue\nval a by b\n", "x.get", "y.get", "null body"),
        ("A.cs", "using A;\nclass C {}\n", "using A", "using B", "null body"),
        ("a.php", "<?php\nuse X\\A;\nfunction f() {}\n", "use X\\A;", "", "null body"),
        ("a.rs", "use std::io::Write;\nfn f() { a.flush(); }\n", "io", "fmt", "null body"),
        ("a.c", "void f(void) {}\n", "void f(void) {", "#include \"a.h\"\nvoid f(void) { g();", "null body, f body"),
        ("a.rb", "require 'json'\n", "json", "yaml", "null body"),
    ]);
}

#[test]
fn a_re_export_that_leads_elsewhere_selects_the_tests_that_go_through_it() {
    for (from, to) in [("a::f", "b::f"), ("a::*", "b::*"), ("std::process::id as f", "std::process::abort as f")] {
        let library = |path| format!("mod a;\nmod b;\npub mod user;\npub use {path};\n");
        let files = [
            ("Cargo.toml", "[package]\nname = 'x'\nedition = '2021'\n"),
            ("src/lib.rs", &library(from)),
            ("src/a.rs", "pub fn f() {}\n"),
            ("src/b.rs", "pub fn f() {}\n"),
            ("src/user.rs", "pub fn run() { crate::f(); }\n"),
            ("tests/through.rs", "#[test]\nfn runs() { x::user::run(); }\n"),
        ];
        let report = edited(&files, &[("src/lib.rs", &library(to))]).json(&["tests", "--changed", "HEAD"]);
        assert_eq!(strings(&report["test_files"]), ["tests/through.rs"], "{from}");
    }
}

#[test]
fn a_global_using_has_unknown_reach() {
    let project = edited(&[("Usings.cs", "global using A;\n")], &[("Usings.cs", "global using B;\n")]);
    assert_eq!(project.json(&["tests", "--changed", "HEAD"])["complete"], false);
}
