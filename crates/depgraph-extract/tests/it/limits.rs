//! No limit is silent: either nothing is lost, or the file is named with the limit.

use crate::support::{assert_lines, check, check_references, gaps, generated, graph_with_symbols, repeated};

#[test]
fn a_file_beyond_a_limit_is_named_with_it() {
    let path = |separator: &str| vec!["A"; 70].join(separator);
    let long_path = "a path or namespace has over 64 parts";
    let doubling = "<A>$(A)$(A)$(A)x</A>".repeat(12);
    for (file, text, limit) in [
        ("a.ts", format!("{}{}", "function f() {".repeat(210), "}".repeat(210)), "its scopes are nested over 200 deep"),
        ("a.ts", format!("namespace {} {{}}", path(".")), long_path),
        ("A.java", format!("package {};", path(".")), long_path),
        ("A.cs", format!("namespace {};", path(".")), long_path),
        ("a.rb", format!("class {}; end", path("::")), long_path),
        ("lib.rs", format!("use {};", path("::")), long_path),
        (
            "lib.rs",
            format!("{}fn f() {{}}{}", "m! { ".repeat(8), " }".repeat(8)),
            "its items lie inside over 6 nested macro calls",
        ),
        ("a.rb", format!("class B; include {}A; end", "A, ".repeat(300)), "a list of mixins has over 256 names"),
        (
            "a.py",
            format!("import a as v0\n{}", repeated(70, |n| format!("v{} = v{n}\n", n + 1))),
            "a name that it defines did not settle in 64 rounds",
        ),
        (
            "a.csproj",
            format!("<Project><PropertyGroup>{doubling}</PropertyGroup></Project>"),
            "a property is over 65536 bytes long",
        ),
    ] {
        let graph = graph_with_symbols(&[(file, &text), ("Other.cs", "")]);
        assert_lines(gaps(&graph), &[&format!("{file} limit: {limit}")]);
    }
}

#[test]
fn a_user_depends_on_every_part_of_a_type_or_is_named() {
    for (parts, edges, gap) in [
        (100, 100, None),
        (200, 128, Some("U.cs limit: a name that it uses has over 128 separate definitions or parts")),
    ] {
        let files = (0..parts).map(|n| (format!("P{n}.cs"), "partial class P {}".to_owned()));
        let graph = generated(files.chain([("U.cs".to_owned(), "class U : P {}".to_owned())]));
        assert_eq!(graph.edges().len(), edges);
        assert_lines(gaps(&graph), gap.as_slice());
    }
}

#[test]
fn a_module_that_every_file_wraps_its_class_in_reaches_no_limit() {
    let wrappers = (0..200).map(|n| (format!("w{n}.rb"), format!("module Shop; class C{n}; end; end")));
    let others = [("lib/deep/setup.rb", "module Shop; def self.open; end; end"), ("user.rb", "Shop.open")];
    let graph = generated(wrappers.chain(others.map(|(path, text)| (path.to_owned(), text.to_owned()))));
    assert_lines(crate::support::edges(&graph).chain(gaps(&graph)), &["user.rb -> lib/deep/setup.rb"]);
}

#[test]
fn a_module_is_followed_through_many_variables() {
    let source = format!("import b as v0\n{}def user(): v9.f()", repeated(9, |n| format!("v{} = v{n}\n", n + 1)));
    check_references(&[("a.py", &source), ("b.py", "def f(): pass")], "user", &["v9 value", "f call inferred"]);
}

#[test]
fn the_last_of_many_assignments_gives_its_type() {
    let types = "class A:\n    def f(self): pass\nclass B:\n    def f(self): pass\n";
    let source = format!("{types}{}x = B()\ndef user(): x.f()", "x = A()\n".repeat(50));
    check_references(&[("a.py", &source)], "user", &["x value", "A.f call inferred", "B.f call inferred"]);
}

#[test]
fn a_specifier_is_found_far_into_its_call() {
    let (comment, others) = ("x".repeat(2_000), "'./none/*.ts', ".repeat(200));
    for source in [
        format!("import(/* {comment} */ './b')"),
        format!("import.meta.glob([{others}'./b.ts'])"),
        format!("vi.importActual<{}A>('./b')", "A | ".repeat(50)),
    ] {
        check(&[("a.ts", &source), ("b.ts", "")], &["a.ts -> b.ts lazy"]);
    }
}

#[test]
fn a_type_is_constructed_after_many_attributes() {
    let source = format!("class B {{ public B() {{}} }} class A {{ {} B P {{ get; }} = new(); }}", "[X]".repeat(10));
    check_references(&[("A.cs", &source)], "A.P", &["B type", "B call inferred", "B.B call inferred"]);
}
