//! Go: modules, packages, scopes and members.

mod types;

use crate::support::{assert_lines, check, check_outside, check_references, check_symbols, graph, graph_with_symbols};

const MODULE: (&str, &str) = ("go.mod", "module ex.test/m\n");

#[test]
fn a_local_is_in_scope_only_after_its_declaration() {
    check(
        &[
            ("names.go", "package p\nvar limit = 1\ntype config int\n"),
            ("shadow.go", "package p\nfunc a() { limit := limit + 1; _ = limit }\n"),
            ("param.go", "package p\nfunc b(config config) {}\n"),
            (
                "hidden.go",
                "package p\nfunc c(x any) (limit int) { switch config := x.(type) { case int: limit = config }; return }\n",
            ),
            (
                "generic.go",
                "package p\ntype set[config any] []config\nfunc (s set[limit]) first() limit { return s[0] }\n",
            ),
            (
                "loop.go",
                "package p\nfunc d(c chan int) { for limit := range c { _ = limit }; select { case config := <-c: _ = config } }\n",
            ),
        ],
        &["shadow.go -> names.go", "param.go -> names.go"],
    );
}

#[test]
fn a_literal_key_is_a_name_only_in_a_collection() {
    check(
        &[
            MODULE,
            ("key.go", "package p\nconst Addr = 0\n"),
            ("t/t.go", "package t\ntype Names map[int]string\ntype Host struct{ Addr int }\ntype Hosts []Host\n"),
            ("map.go", "package p\nvar _ = []map[int]string{{Addr: \"\"}}\n"),
            ("named.go", "package p\nimport \"ex.test/m/t\"\nvar _ = t.Names{Addr: \"\"}\n"),
            ("struct.go", "package p\nimport \"ex.test/m/t\"\nvar _, _ = t.Host{Addr: 1}, t.Hosts{{Addr: 1}}\n"),
            ("local.go", "package p\nimport \"ex.test/m/t\"\nfunc f(Addr int) { _ = t.Names{Addr: \"\"} }\n"),
            ("foreign.go", "package p\nimport \"net/http\"\nvar _ = http.Server{Addr: \"\"}\n"),
        ],
        &["map.go -> key.go", "named.go -> key.go", "named.go -> t/t.go", "struct.go -> t/t.go", "local.go -> t/t.go"],
    );
}

#[test]
fn files_that_no_build_joins_have_no_edge() {
    check(
        &[
            ("user.go", "//go:build unix && !(race || darwin)\n\npackage p\nvar _ = x\n"),
            ("x_android_arm64.go", "package p\nvar x = 1\n"),
            ("x_ios.go", "package p\nvar x = 1\n"),
            ("x_windows.go", "package p\nvar x = 1\n"),
            ("race.go", "// +build linux,race windows\n\npackage p\nvar x = 1\n"),
            ("_draft.go", "package p\nvar x = 1\n"),
            ("x_test.go", "package p\nvar x = 1\n"),
        ],
        &["user.go -> x_android_arm64.go"],
    );
}

#[test]
fn imports_outside_the_tree_are_named_by_module() {
    let source = "package p\nimport (\n\"C\"\n\"net/http\"\n\"big.test/kit/v2/log\"\n\"github.com/o/r/sub\"\n\
        \"ex.test/m/gone\"\n\"ex.test/m/tools/x\"\n)\n//go:embed page.html\nvar page string\n";
    check_outside(
        &[
            ("go.mod", "module ex.test/m\nrequire (\n\tbig.test/kit/v2 v2.0.0 // indirect\n)\n"),
            ("tools/go.mod", "module ex.test/m/tools\n"),
            ("tools/x/x.go", "package x\n"),
            ("page.html", ""),
            ("a.go", source),
        ],
        &[
            "a.go: C standard",
            "a.go: net/http standard",
            "a.go: big.test/kit/v2 package",
            "a.go: github.com/o/r package",
            "a.go: ex.test/m/gone not-found",
            "a.go: ex.test/m/tools package",
            "a.go: page.html asset",
        ],
    );
}

#[test]
fn test_data_may_be_a_gopath_inside_a_module() {
    check(
        &[
            MODULE,
            ("testdata/src/a/a.go", "package a\nimport \"b\"\nvar _ = b.X\n"),
            ("testdata/src/b/b.go", "package b\nvar X = 1\n"),
        ],
        &["testdata/src/a/a.go -> testdata/src/b/b.go"],
    );
}

#[test]
fn a_package_that_only_tests_use_supports_them() {
    let graph = graph(&[
        MODULE,
        ("testutil/u.go", "package testutil\n"),
        ("latest/l.go", "package latest\n"),
        ("a.go", "package p\nimport _ \"ex.test/m/latest\"\n"),
        ("a_test.go", "package p\nimport _ \"ex.test/m/testutil\"\nimport _ \"ex.test/m/latest\"\n"),
    ]);
    assert_lines(
        graph.files().iter().filter(|file| file.test).map(|file| file.path.clone()),
        &["a_test.go", "testutil/u.go"],
    );
}

#[test]
fn a_gopath_tree_needs_no_manifest() {
    check(
        &[
            ("src/app/main.go", "package main\nimport \"lib/util\"\nvar _ = util.X\n"),
            ("src/lib/util/x.go", "package util\nvar X = 1\n"),
        ],
        &["src/app/main.go -> src/lib/util/x.go"],
    );
}

#[test]
fn members_resolve_through_types() {
    let source = "package p
import \"os\"
type Base struct{}
func (Base) Open() {}
type Cart struct { *Base; lines Lines }
type Lines []*Line
type Line struct{}
func (l *Line) Price() int { return 0 }
func (l *Line) Name() {}
type Taxer interface { Tax() }
func load() (*Cart, error) { return nil, nil }
func run(x any, file *os.File) {
    cart, _ := load()
    cart.Open()
    for _, line := range cart.lines { line.Price() }
    x.(Taxer).Tax()
    file.Name()
}
";
    check_references(
        &[("a.go", source)],
        "run",
        &[
            "load call",
            "Base.Open call inferred",
            "Cart.lines value inferred",
            "Line.Price call inferred",
            "Taxer type",
            "Taxer.Tax call inferred",
        ],
    );
    check_references(&[("a.go", source)], "Taxer.Tax", &["?.Tax value"]);
}

#[test]
fn a_name_uses_the_value_that_it_shares() {
    let files =
        [("a.go", "package p\nfunc pair() (int, int)\nvar a, b = pair()\nconst (\n\tKB = 1 << iota\n\tMB\n)\n")];
    check_references(&files, "a", &["b value"]);
    check_references(&files, "b", &["pair call"]);
    check_references(&files, "MB", &["KB value"]);
}

#[test]
fn definitions_have_their_whole_spans() {
    check_symbols(
        &[
            ("a.go", "package p\ntype T struct {\n\ta, b int\n}\nconst (\n\tX = iota\n\t_\n)\nvar v = []int{\n1,\n}\n"),
            ("b.go", "package p\nfunc (t *T) M() {\n\tvar local int\n}\n"),
        ],
        &["T class 2-4", "T.a field 3-3", "T.b field 3-3", "X variable 6-6", "v variable 9-11", "T.M method 2-4"],
    );
}

#[test]
fn the_runtime_and_standard_interfaces_call_without_a_name() {
    let source =
        "package main\ntype T int\nfunc init() {}\nfunc main() {}\nfunc (T) String() string\nfunc (T) Own() {}\n";
    let graph = graph_with_symbols(&[("a.go", source)]);
    let implicit = graph.symbols().unwrap().all().iter().filter(|symbol| symbol.implicit);
    assert_lines(implicit.map(|symbol| symbol.name.to_string()), &["init", "main", "String"]);
    assert!(graph.files()[0].entry);
}

#[test]
fn syntax_that_the_grammar_lacks_is_repaired() {
    let files = [
        ("a.go", "package p\nvar a, b = new(size() + 1), make([]int, 2)\nfunc (s S[T]) Map[U ~[]T](u U) {}\n"),
        ("b.go", "package p\nfunc size() int\n"),
    ];
    check(&files, &["a.go -> b.go"]);
    assert_eq!(graph(&files).skipped(), []);
}

#[test]
fn a_syntax_error_costs_no_edge_elsewhere() {
    for broken in ["func broken() {\n\tif x {\n", "func broken( {\n}\n", "type Broken struct {\n", "var s = f(\"open\n"]
    {
        let source = format!("package p\n\n{broken}\nfunc Later() {{ helper() }}\n");
        check(
            &[("a.go", &source), ("b.go", "package p\nvar _ = Later\n"), ("c.go", "package p\nfunc helper() {}\n")],
            &["a.go -> c.go", "b.go -> a.go"],
        );
    }
}

#[test]
fn depth_overflows_no_stack() {
    let deep = |open: &str, close: &str| format!("{}x{}", open.repeat(20_000), close.repeat(20_000));
    let source = format!(
        "//go:build {}\n\npackage p\nvar _ = {}\nfunc f() {}\n",
        deep("(", ")"),
        deep("(", ").y"),
        deep("{", "}")
    );
    check(&[("a.go", &source), ("b.go", "package p\nvar x = 1\n")], &["a.go -> b.go"]);
}
