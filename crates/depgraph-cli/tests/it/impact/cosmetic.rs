//! A change is cosmetic only where the language's syntax shows it to be.

use super::changes::check_edits;
use super::edited;
use crate::scratch::rows;

#[test]
#[rustfmt::skip]
fn prose_and_formatting_are_cosmetic() {
    check_edits(&[], &[
        ("a.py", "def f():\n    '''Old.'''\n    if a: b()\n", "Old.'''\n    if a:", "New.'''\n    # TODO: x\n    if a:\n       ", "f cosmetic"),
        ("b.py", "def f():\n    return (1, 2) + g(a)  # noqa: E1\n", "(1, 2) + g(a)  # noqa: E1", "(1, 2,) + \\\n  g(a,)", "f cosmetic"),
        ("a.js", "function f() { return g('a', [1]); }\n", "'a', [1]);", "\n\"a\", // eslint-disable-line\n[1,],)", "f cosmetic"),
        ("b.js", "/** @param {string} a old */\nfunction f(a) {}\n", "old", "new", "null cosmetic"),
        ("a.tsx", "const f = () => <a><b/>x y</a>\n", "<b/>x y", "\n  <b/>\n  x\n  y\n", "f cosmetic"),
        ("a.ts", "/** @param a old\n * @see https://a.example */\nfunction f(a) {}\n", "a old", "a new", "null cosmetic"),
        ("a.go", "package a\nfunc f() { g(1) }\n", "g(1)", "\n//nolint:all\ng(\n1,\n)\n", "f cosmetic"),
        ("a.rs", "/// Old.\n/// ```text\n/// old\n/// ```\n#[derive(Clone)]\nstruct A { a: u8 }\n", "Old.\n/// ```text\n/// old", "New.\n/// ```text\n/// new", "null cosmetic"),
        ("A.java", "class A {\n  /** @return old */\n  int f() { return 1; }\n}\n", "old", "new", "A cosmetic"),
        ("a.kt", "fun f() {\n  g(1)\n}\n", "g(1)", "g(\n1, // Why.\n)", "f cosmetic"),
        ("A.cs", "class B {\n  /// <summary>Old</summary>\n  void F() {}\n}\n", "Old", "New", "B cosmetic"),
        ("a.php", "<?php\n/** @param int $a old */\nfunction f($a) {}\n", "old", "new", "null cosmetic"),
        ("a.rb", "# frozen_string_literal: true\n\n# @return [X] old\ndef f; end\n", "old", "new", "null cosmetic"),
        ("a.c", "int f(void) { return g(1); }\n", "g(1)", "g( 1 ) /* Why. */", "f cosmetic"),
        ("a.vue", "<script>\nfunction f() { g(1) }\n</script>\n<template>a</template>\n", "g(1)", "g(1);", "f cosmetic"),
    ]);
}

#[test]
#[rustfmt::skip]
fn white_space_commas_and_quotes_that_mean_something_are_changes() {
    check_edits(&[], &[
        ("indent.py", "def f():\n    a()\n    b()\n", "    b", "      b", "f body"),
        ("newline.py", "def f():\n    return a + b\n", "+ b", "+\n    b", "f body"),
        ("comma.py", "print('a', 'b')\n", ",", "", "null body"),
        ("tuple.py", "def f():\n    return (a  # One.\n    ,)\n", ",", "", "f body"),
        ("triple.py", "def f():\n    return '''a'''\n", "'''a'''", "\"''a''\"", "f body"),
        ("format.py", "def f():\n    f'{a()}'\n    pass\n", "a()", "b()", "f body"),
        ("return.js", "function f() { return 1 }\n", "return 1", "return\n1", "f body"),
        ("semicolon.js", "function f() { if (a) b() }\n", "(a)", "(a);", "f body"),
        ("for.js", "function f() { for (;a;) {} }\n", ";a;", ";;a", "f body"),
        ("hole.js", "function f() { return [,] }\n", "[,]", "[]", "f body"),
        ("space.jsx", "function f() { return <a><b/> <b/></a> }\n", "/> <", "/><", "f body"),
        ("minus.rb", "def f\n  g - 1\nend\n", "- 1", "-1", "f body"),
        ("lines.rb", "def f\n  g\n  h\nend\n", "g\n  h", "g h", "f body"),
        ("quotes.rb", "def f\n  '#{a}'\nend\n", "'#{a}'", "\"#{a}\"", "f body"),
        ("symbol.rb", "def f\n  :\" \"\nend\n", "\" \"", "\"  \"", "f body"),
        ("lines.kt", "fun f() {\n  val a = b - c\n}\n", "b - c", "b\n  - c", "f body"),
        ("comma.go", "package a\nfunc f() {\n\tg(\n1,\n)\n}\n", "1,", "1", "f body"),
        ("macro.rs", "fn f() { m!((a,)); }\n", "a,", "a", "f body"),
        ("string.rs", "fn f() { stringify!(a+b); }\n", "a+b", "a + b", "f body"),
        ("string.c", "void f(void) { STR(a+b); }\n", "a+b", "a + b", "f body"),
        ("output.php", "<?php function f() {}\n", "<?php", "\n<?php", "null body"),
        ("between.php", "<?php a(); ?> <?php b();\n", "?> ", "?>  ", "null body"),
        ("after.php", "<?php a(); ?>\n", "?>\n", "?>\n\n", "null body"),
        ("pre.vue", "<template><pre>a b</pre></template>\n", "a b", "a  b", "null body"),
        ("style.svelte", "<script>let a</script>\n<style>a { content: ' ' }</style>\n", "' '", "'  '", "null body"),
        ("broken.py", "def f():\n    a = = 1 # old\n    b()\n", "old", "new", "f body"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_a_repair_hides_from_the_grammar_is_never_cosmetic() {
    check_edits(&[], &[
        ("second.c", "#define A 1\n#define B 2\n", "2", "3", "B body"),
        ("space.c", "#define A(x) x\n", "A(x)", "A (x)", "A signature"),
        ("dead.c", "int f(void) {\n#if 0\n  g(1);\n#endif\n}\n", "1", "2", "f body"),
        ("If.cs", "class A {\n  void F() {\n#if OLD\n    G();\n#endif\n  }\n}\n", "OLD", "NEW", "A.F body"),
        ("generic.go", "package a\ntype T int\nfunc (t T) F[A any](a A) {}\n", "any", "int", "T.F signature"),
        ("default.py", "def f[T = int]():\n    pass\n", "T = int", "T | int", "f signature"),
        // Beside a repair, prose is prose.
        ("prose.py", "def g[T = int]():\n    pass  # old\n    pass\n", "old", "new", "g cosmetic"),
    ]);
}

#[test]
#[rustfmt::skip]
fn comments_that_are_read_are_changes() {
    check_edits(&[], &[
        ("shebang.rb", "#!/usr/bin/ruby -w\nA = 1\n", " -w", "", "null body"),
        ("magic.rb", "# Frozen-String-Literal: true\nB = 1\n", "true", "false", "null body"),
        ("coding.py", "# coding: latin-1\nA = 1\n", "# coding", "\n\n# coding", "null body"),
        ("script.py", "# /// script\n# dependencies = ['a']\n# ///\n", "'a'", "'b'", "null body"),
        ("own.py", "'''Usage: old'''\nprint(__doc__)\n", "old", "new", "null body"),
        ("command.py", "import click\n@click.command()\ndef f():\n    '''Old.'''\n", "Old", "New", "f body"),
        ("model.py", "import pydantic\nclass A(pydantic.BaseModel):\n    '''Old.'''\n", "Old", "New", "A body"),
        ("example.py", "def f():\n    '''\n    >>> f()\n    1\n    '''\n", "1", "2", "f body"),
        ("runner.js", "/** @jest-environment jsdom */\nf()\n", "jsdom", "node", "null body"),
        ("checked.js", "/** @param {string} a */\nfunction f(a) {}\n", "string", "number", "f body"),
        ("chunk.js", "function f() { import(/* webpackIgnore: true */ 'a') }\n", "true", "false", "f body"),
        ("expect.ts", "function f() {\n  // @ts-expect-error\n  g()\n}\n", "// @ts-expect-error", "", "f body"),
        ("reference.ts", "/// <reference types=\"a\" />\nf()\n", "\"a\"", "\"b\"", "null body"),
        ("a/build.go", "//go:build linux\n\npackage a\n", "linux", "darwin", "null body"),
        ("b/c.go", "package b\n// int one() { return 1; }\nimport \"C\"\n", "1;", "2;", "null body"),
        ("c/c.go", "package c\n// int one();\nimport \"C\"\n", ";\n", ";\n\n", "null body"),
        ("d/a_test.go", "package d\nfunc Example() {\n\t// Output:\n\t// 1\n}\n", "1", "2", "Example body"),
        ("doctest.rs", "/// ```\n/// f();\n/// ```\nfn f() {}\n", "f();", "g();", "f body"),
        ("indented.rs", "/// Use:\n///\n///     f();\nfn f() {}\n", "f();", "g();", "f body"),
        ("help.rs", "#[derive(Parser)]\nstruct A {\n    /// Old\n    a: u8,\n}\n", "Old", "New", "A body"),
        ("Route.php", "<?php\nclass R {\n  /** @Route(\n   * \"/a\") */\n  function f() {}\n}\n", "/a", "/b", "R body"),
        ("Typed.php", "<?php\nclass T {\n  /** @return A[] */\n  function f() {}\n}\n", "A[]", "B[]", "T cosmetic, T.f body"),
        ("Old.java", "class Old {\n  /** Gone. */\n  void f() {}\n}\n", "Gone.", "@deprecated", "Old cosmetic, Old.f body"),
        ("Escape.java", "class Escape {\n  void f() {\n    // \\u000a g();\n  }\n}\n", "g()", "h()", "Escape.f body"),
        ("fall.c", "void f(int a) { switch (a) { case 1: g(); /* fall through */ case 2: ; } }\n", "fall through", "", "f body"),
    ]);
}

#[test]
fn a_docstring_counts_once_some_code_reads_docstrings() {
    let case = ("a.py", "def f():\n    '''Old.'''\n    pass\n", "Old", "New", "f body");
    check_edits(&[("help.py", "def show(command):\n    return command.__doc__\n")], &[case]);
}

#[test]
#[rustfmt::skip]
fn a_reordering_is_a_change() {
    check_edits(&[], &[
        ("fields.py", "class P:\n    x: int\n    y: int\n", "x: int\n    y", "y: int\n    x", "P body"),
        ("names.py", "A = 1\nB = A\n", "A = 1\nB = A", "B = A\nA = 1", "null body"),
        ("past.py", "A = 1\nprint(A)\n", "A = 1\nprint(A)", "print(A)\nA = 1", "null body, A body"),
        ("twice.py", "def f(): 1\ndef f(): 2\n", "1\ndef f(): 2", "2\ndef f(): 1", "null body"),
        ("private.rb", "class M\n  def f; end\n  private\nend\n", "def f; end\n  private", "private\n  def f; end", "M body, M.f body"),
        ("layout.c", "struct S { int a; int b; };\n", "a; int b", "b; int a", "S body"),
        ("Init.java", "class Init { int a = f(); int b = g(); }\n", "int a = f(); int b = g();", "int b = g(); int a = f();", "Init body"),
        ("a/a.go", "package a\nconst (\n\tA = iota\n\tC\n)\n", "\tC", "\tB\n\tC", "B added, C body"),
        ("b/b.go", "package b\nconst (\n\tA = iota\n\tB\n)\n", "iota", "iota + 1", "A body, B body"),
        ("c/c.go", "package c\nconst (\n\tA = 1\n\tC = 3\n)\n", "\tC", "\tB = 2\n\tC", "B added"),
        ("header.rs", "struct A;\nimpl X for A {\n    fn f() {}\n}\n", "X", "Y", "A.f body"),
        ("marker.rs", "struct B;\n", "B;\n", "B;\nimpl Copy for B {}\n", "null body"),
        ("methods.rs", "struct C;\n", "C;\n", "C;\nimpl C {\n    fn f() {}\n}\n", "C.f added"),
    ]);
}

fn unknown(before: &[(&str, &str)], after: (&str, &str)) -> Vec<String> {
    rows(&edited(before, &[after]).json(&["tests", "--changed", "HEAD"])["unknown_reach"], &["file"])
}

#[test]
fn doctests_that_run_make_the_answer_incomplete() {
    let rust = "//! A.\n//! ```\n//! assert!(x::f());\n//! ```\npub fn f() -> bool { true }\n";
    let files = [("Cargo.toml", "[package]\nname = 'x'\n"), ("src/lib.rs", rust)];
    assert_eq!(unknown(&files, ("src/lib.rs", &rust.replace("true", "false"))), ["src/lib.rs"]);
    assert_eq!(unknown(&files, ("src/lib.rs", &rust.replace("A.", "B."))), [""; 0]);

    let python = "def f():\n    '''\n    >>> f()\n    1\n    '''\n    return 1\n";
    let edit = ("a.py", &*python.replace("return 1", "return 2"));
    assert_eq!(unknown(&[("a.py", python)], edit), [""; 0]);
    assert_eq!(unknown(&[("a.py", python), ("pytest.ini", "[pytest]\naddopts = --doctest-modules\n")], edit), ["a.py"]);
}
