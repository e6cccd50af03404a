//! Files that no one would write by hand, in every language.

use depgraph_core::Graph;
use depgraph_extract::{Extractor, Sources};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{assert_lines, check, edges};

/// A file, its neighbour, and the text that links them.
const LANGUAGES: &[(&str, (&str, &str), &str)] = &[
    ("a.py", ("b.py", ""), "import b"),
    ("a.ts", ("b.ts", ""), "import './b';"),
    ("a.js", ("b.js", ""), "require('./b');"),
    ("a.go", ("b.go", "package m\nvar B int"), "var A = B"),
    ("lib.rs", ("b.rs", ""), "mod b;"),
    ("A.java", ("B.java", "class B {}"), "class C extends B {}"),
    ("A.kt", ("B.kt", "class B"), "val c: B? = null"),
    ("A.cs", ("B.cs", "class B {}"), "class C : B {}"),
    ("a.php", ("b.php", "<?php"), "require __DIR__ . '/b.php';"),
    ("a.rb", ("b.rb", ""), "require_relative 'b'"),
    ("a.cpp", ("b.h", ""), "#include \"b.h\""),
];

/// The start of a file, and what stands before and after an expression in it.
fn frame(path: &str) -> (&'static str, &'static str, &'static str) {
    match path {
        "a.go" => ("package m\n", "var x = ", ""),
        "lib.rs" => ("", "const X: u8 = ", ";"),
        "A.java" | "A.cs" => ("", "class A { int x = ", "; }"),
        "A.kt" => ("", "val x = ", ""),
        "a.php" => ("<?php\n", "$x = ", ";"),
        "a.cpp" => ("", "int x = ", ";"),
        _ => ("", "x = ", ""),
    }
}

fn analyse(files: &[(&str, &str)]) -> Graph {
    Extractor::new().symbols(true).http(true).run(&Sources::memory(files.iter().copied())).unwrap().into_graph()
}

fn skipped(graph: &Graph) -> impl Iterator<Item = String> {
    graph.skipped().iter().map(|one| format!("{} {}", one.path, one.reason.as_str()))
}

#[test]
fn deep_nesting_overflows_no_stack_in_any_language() {
    let nested = format!("{}1{}", "f(".repeat(20_000), ")".repeat(20_000));
    for &(path, neighbour, link) in LANGUAGES {
        let (start, before, after) = frame(path);
        let graph = analyse(&[(path, &format!("{start}{before}{nested}{after}\n{link}\n")), neighbour]);
        assert_lines(edges(&graph).map(|edge| edge.replace(" contains", "")), &[&format!("{path} -> {}", neighbour.0)]);
    }
}

#[test]
fn what_would_abort_a_scanner_is_named_and_costs_no_edge() {
    for (path, text) in [
        ("A.kt", format!("val x = {}1{}", "\"${".repeat(600), "}\"".repeat(600))),
        ("A.kt", format!("val x = {}1{}", "\"${ /* } */ '}' + \"}\" + ".repeat(600), "}\"".repeat(600))),
        ("A.kt", format!("{}class Marked", "@Mark @b.Tag(1)\n".repeat(300))),
        ("a.rb", format!("x = <<{0}\n{0}", "A".repeat(300))),
        ("a.rb", format!("f({}1)\n{}", "<<ABCDEFG, ".repeat(100), "ABCDEFG\n".repeat(100))),
    ] {
        let &(_, neighbour, link) = LANGUAGES.iter().find(|language| language.0 == path).unwrap();
        let graph = analyse(&[(path, &format!("{text}\n{link}\n")), neighbour]);
        let expected: [&str; 2] = [&format!("{path} -> {}", neighbour.0), &format!("{path} partly-parsed")];
        assert_lines(edges(&graph).chain(skipped(&graph)), &expected);
    }
}

#[test]
fn a_name_that_is_defined_over_and_over_gives_few_references() {
    let graph = analyse(&[("a.py", &"def f(): f()\n".repeat(1_000))]);
    let references = graph.symbols().unwrap().references().len();
    assert!((1_000..10_000).contains(&references), "{references}");
}

#[test]
fn the_last_line_needs_no_newline() {
    for &(path, neighbour, link) in LANGUAGES {
        let graph = analyse(&[(path, &format!("{}{link}", frame(path).0)), neighbour]);
        assert_lines(skipped(&graph), &[]);
    }
}

#[test]
fn python_that_only_the_grammar_accepts_has_the_same_edges_at_either_depth() {
    check(&[("a.py", "from c\nimport b"), ("b.py", ""), ("c.py", "")], &["a.py -> b.py"]);
    check(&[("a.py", "if TYPE_CHECKING:\n    x = 1\n   y = 1\n    import b"), ("b.py", "")], &["a.py -> b.py type"]);
}

#[test]
fn merge_conflict_markers_cost_no_edge() {
    for &(path, neighbour, link) in LANGUAGES {
        let (start, before, after) = frame(path);
        let other = format!("{before}1{after}");
        for (ours, theirs) in [(link, other.as_str()), (&other, link)] {
            let text = format!("{start}<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> topic\n");
            let graph = analyse(&[(path, &text), neighbour]);
            let found = edges(&graph).map(|edge| edge.replace(" contains", ""));
            assert_lines(found, &[&format!("{path} -> {}", neighbour.0)]);
        }
    }
}

#[test]
fn a_line_of_unclosed_regular_expressions_costs_no_edge() {
    let text = format!("import './b';\n{}\n", "x = /[".repeat(2_000));
    let graph = analyse(&[("a.ts", &text), ("b.ts", "")]);
    assert_lines(edges(&graph).chain(skipped(&graph)), &["a.ts -> b.ts", "a.ts partly-parsed"]);
}

#[test]
fn a_manifest_that_cannot_be_used_is_named() {
    let json = "[".repeat(10_000);
    let toml = format!("a = {json}");
    let entities = r#"<!DOCTYPE project [<!ENTITY e "long">]><project>&e;&e;</project>"#;
    let aliases: Vec<_> = (0..30).map(|level| format!("a{}: &a{0} [*a{level}, *a{level}]", level + 1)).collect();
    let yaml = format!("a0: &a0 x\n{}\npackages: *a30", aliases.join("\n"));
    for (source, manifest, text) in [
        ("a.ts", "package.json", json.as_str()),
        ("a.ts", "tsconfig.json", r#"{ "extends": "./tsconfig.json" }"#),
        ("a.ts", "pnpm-workspace.yaml", &yaml),
        ("a.php", "composer.json", &json),
        ("a.py", "pyproject.toml", &toml),
        ("lib.rs", "Cargo.toml", &toml),
        ("A.java", "pom.xml", entities),
        ("a.go", "go.mod", "modul example.com/m\ngo 1.22"),
    ] {
        let graph = analyse(&[(source, ""), (manifest, text)]);
        assert_lines(skipped(&graph), &[&format!("{manifest} bad-manifest")]);
    }
}

#[test]
fn an_odd_but_valid_manifest_is_not_named() {
    let graph = analyse(&[
        ("a.ts", ""),
        ("tsconfig.json", r#"{ "extends": ["./one", "./base"] }"#),
        ("one.json", r#"{ "extends": "./base" }"#),
        ("base.json", "{}"),
        ("A.java", ""),
        ("pom.xml", "<!DOCTYPE project><project/>"),
        ("a.go", "package m"),
        ("go.mod", "// Keeps this folder out of the module.\ngo 1.22"),
    ]);
    assert_eq!(graph.skipped(), []);
}

#[test]
fn a_glob_too_complex_to_compile_matches_nothing() {
    let glob = format!("*{}b{}", "{a,".repeat(400), "}".repeat(400));
    let graph = analyse(&[
        ("a.csproj", &format!(r#"<Project Sdk="s"><ItemGroup><Compile Remove="{glob}"/></ItemGroup></Project>"#)),
        ("A.cs", "class A : B {}"),
        ("B.cs", "class B {}"),
        ("package.json", &format!(r#"{{ "workspaces": ["{glob}"] }}"#)),
        ("p/package.json", r#"{ "name": "p" }"#),
        ("p/index.ts", ""),
        ("a.ts", "import 'p'"),
    ]);
    assert_lines(edges(&graph), &["A.cs -> B.cs"]);
}

/// What starts or ends a token, a scope or a repair in some language, between bars.
const FRAGMENTS: &str = "(|)|[|]|{|}|<|>|\"|'|`|\"\"\"|/|/*|*/|#|\\|${|@|!|?|:|::|;|,|.|=|=>|\n|\n  | |é|a|A|1|m!|<<A|#if |#else|\
    class |fn |fun |func |def |new(|case |use |struct |object |macro_rules! |<?php |?>|<script>|</script>";

/// Lines of C, and whether each includes `b.h`.
const C_LINES: &[(&str, bool)] = &[
    ("#include \"b.h\"", true),
    ("  # /* a */ include \\\n \"b.h\" // \"", true),
    ("/* a\n */ #include \"b.h\"", true),
    ("/*\n#include \"b.h\"\n*/", false),
    ("// a \\\n#include \"b.h\"", false),
    ("#define A \\\n#include \"b.h\"", false),
    ("auto s = R\"x(\n#include \"b.h\"\n)\" )x\";", false),
    ("auto s = \"/*\", t = '\"';", false),
    ("int n = 1'000; // '", false),
    ("#error don't", false),
];

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_costs_the_edge_above_it(
        fragments in prop::collection::vec(prop::sample::select(FRAGMENTS.split('|').collect::<Vec<_>>()), 0..24),
    ) {
        for &(path, neighbour, link) in LANGUAGES {
            let end = if path == "a.cpp" { "" } else { ";" };
            let text = format!("{}{link}{end}\n{}", frame(path).0, fragments.concat());
            let graph = analyse(&[(path, &text), neighbour]);
            prop_assert_eq!(graph.edges().len(), 1, "{}: {:?}", path, text);
        }
    }

    #[test]
    fn the_include_skim_finds_what_the_preprocessor_would(lines in prop::collection::vec(prop::sample::select(C_LINES), 1..10)) {
        let text: Vec<_> = lines.iter().map(|line| line.0).collect();
        let graph = analyse(&[("a.cpp", &text.join("\n")), ("b.h", "")]);
        let found = graph.edges().first().map_or(0, |edge| edge.evidence.len());
        prop_assert_eq!(found, lines.iter().filter(|line| line.1).count());
    }
}
