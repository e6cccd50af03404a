//! Rust: crates, modules, macros and members.

mod generated;
mod types;

use depgraph_core::EdgeKind;

use crate::support::{
    Files, assert_lines, check_outside, check_references, check_symbols, edges, graph, graph_with_symbols,
};

const PACKAGE: (&str, &str) = ("Cargo.toml", "[package]\nname = \"app\"\nedition = \"2024\"\n");

/// Checks the edges other than `mod x;`, and that nothing is unresolved.
#[track_caller]
fn check(files: Files<'_>, expected: &[&str]) {
    let graph = graph(files);
    assert_lines(edges(&graph).filter(|edge| !edge.ends_with("contains")), expected);
    assert_eq!(graph.unresolved(), []);
}

#[test]
fn paths_of_2015_start_at_the_root() {
    check(
        &[
            ("Cargo.toml", "[package]\nname = \"old\"\n"),
            ("src/lib.rs", "mod a; mod b; mod c; mod d; mod e; pub use b::*; pub struct Option;"),
            ("src/a.rs", "use b::B; use std::fmt;"),
            ("src/b.rs", "pub struct B; fn f(_: Option<u8>) {}"),
            ("src/c.rs", "fn f(_: ::b::B) {}"),
            ("src/d.rs", "use b;"),
            ("src/e.rs", "fn f() -> Result<(), ()> { let async = try!(::b::g()); Ok(async) }"),
        ],
        &["src/a.rs -> src/b.rs", "src/c.rs -> src/b.rs", "src/d.rs -> src/b.rs", "src/lib.rs -> src/b.rs"],
    );
}

#[test]
fn a_use_of_2015_passes_over_a_nearer_namesake_and_follows_the_root_s_globs() {
    let files = |manifest| {
        [
            ("Cargo.toml", manifest),
            ("src/lib.rs", "mod a; mod b; mod c; mod util; pub use self::b::*;"),
            ("src/util.rs", "pub fn f() {}"),
            ("src/a/mod.rs", "mod util; use util::f;"),
            ("src/a/util.rs", "pub fn f() {}"),
            ("src/b.rs", "pub struct B;"),
            ("src/c.rs", "use B;"),
        ]
    };
    let from_root = "src/lib.rs -> src/b.rs";
    let old = [from_root, "src/a/mod.rs -> src/util.rs", "src/c.rs -> src/b.rs"];
    check(&files("[package]\nname = \"old\"\n"), &old);
    check(&files("[package]\nname = \"new\"\nedition = \"2018\"\n"), &[from_root, "src/a/mod.rs -> src/a/util.rs"]);
}

#[test]
fn dependencies_are_inherited_and_patched() {
    let root = "[workspace]\nmembers = [\"*\"]\n[workspace.dependencies]\nkit = { path = \"one\", package = \"one\" }\n\
        [patch.crates-io]\ntwo = { path = \"two\" }\n";
    let app = "[package]\nname = \"app\"\nedition = \"2021\"\n[dependencies]\nkit.workspace = true\nthree = \"1\"\n\
        [target.'cfg(unix)'.dependencies]\ntwo = \"1\"\n";
    let files = [
        ("Cargo.toml", root),
        ("app/Cargo.toml", app),
        ("app/src/main.rs", "pub use kit; fn main() { ::two::f(); three::f(); }"),
        ("one/Cargo.toml", "[package]\nname = \"one\"\n"),
        ("one/src/lib.rs", ""),
        ("two/Cargo.toml", "[package]\nname = \"two\"\n"),
        ("two/src/lib.rs", "pub fn f() {}"),
        ("three/Cargo.toml", "[package]\nname = \"three\"\n"),
        ("three/src/lib.rs", "pub fn f() {}"),
    ];
    check(&files, &["app/src/main.rs -> one/src/lib.rs", "app/src/main.rs -> two/src/lib.rs"]);
    assert_lines(graph(&files).packages().iter().map(|package| package.name.clone()), &["app", "one", "three", "two"]);
}

#[test]
fn only_what_should_be_in_the_tree_is_unresolved() {
    let source = "mod gone; mod ext { pub use serde_json::Value; pub use std::fs::*; }
use std::io; use io::Read; use ext::{Value, File}; use md5::Md5; mod user { use crate::Lost; use crate::facade::Vec; }
mod facade { either! { alloc::vec::Vec, ::std::vec::Vec } } use nowhere::X;
fn f() { log::info!(\"\"); include_str!(\"../page.txt\"); }";
    check_outside(
        &[
            (
                "Cargo.toml",
                "[package]\nname = \"app\"\nedition = \"2021\"\n[dependencies]\nserde_json = \"1\"\nlog = \"1\"\nmd-5 = \"1\"\n",
            ),
            ("page.txt", ""),
            ("src/lib.rs", source),
        ],
        &[
            "src/lib.rs: gone not-found",
            "src/lib.rs: crate::Lost not-found",
            "src/lib.rs: nowhere::X not-found",
            "src/lib.rs: std standard",
            "src/lib.rs: alloc standard",
            "src/lib.rs: serde_json package",
            "src/lib.rs: log package",
            "src/lib.rs: md-5 package",
            "src/lib.rs: page.txt asset",
        ],
    );
}

#[test]
fn a_glob_passes_private_names_only_to_descendants() {
    check(
        &[
            PACKAGE,
            ("src/lib.rs", "mod a; mod b; mod c; mod d;"),
            ("src/a.rs", "mod child; use crate::c::Thing;"),
            ("src/a/child.rs", "use super::*; fn f(_: Thing) {}"),
            ("src/b.rs", "use crate::{a::*, d::*}; fn f(_: Thing) {}"),
            ("src/c.rs", "pub struct Thing;"),
            ("src/d.rs", "pub struct Thing;"),
        ],
        &["src/a.rs -> src/c.rs", "src/a/child.rs -> src/c.rs", "src/b.rs -> src/a.rs", "src/b.rs -> src/d.rs"],
    );
}

#[test]
fn a_re_exported_variant_leads_to_its_enum() {
    check(
        &[
            PACKAGE,
            ("src/lib.rs", "mod side; mod user; pub use side::Side::*;"),
            ("src/side.rs", "pub enum Side { Left }"),
            ("src/user.rs", "use crate::Left;"),
        ],
        &["src/lib.rs -> src/side.rs", "src/user.rs -> src/side.rs"],
    );
}

#[test]
fn locals_hide_items_only_where_they_are_in_scope() {
    let user = |body: &str| format!("use super::*; fn f(x: Option<u8>) {{ {body} }}");
    check(
        &[
            PACKAGE,
            ("src/lib.rs", "mod a; mod b; mod c; mod d; pub fn size() {} pub struct T;"),
            (
                "src/a.rs",
                &user("if let Some(size) = x { size; } match x { Some(size) if size > 0 => {} _ => {} } |size| size;"),
            ),
            ("src/b.rs", &user("if let Some(size) = x {} else { size() }")),
            ("src/c.rs", &user("let size = size();")),
            ("src/d.rs", &user("fn g<T>(t: T) { for size in t { println!(\"{}\", size) } t.size(); }")),
        ],
        &["src/b.rs -> src/lib.rs", "src/c.rs -> src/lib.rs"],
    );
}

#[test]
fn macros_are_in_scope_by_the_order_of_the_text() {
    check(
        &[
            PACKAGE,
            ("src/lib.rs", "mod early; #[macro_use] mod macros; mod late; mod by_path;"),
            (
                "src/macros.rs",
                "macro_rules! vec { () => {} } macro_rules! two { () => {} } pub(crate) use two;\n#[macro_export] macro_rules! out { () => {} }",
            ),
            ("src/early.rs", "fn f() { vec![]; }"),
            ("src/late.rs", "mod inner { fn f() { vec![]; } }"),
            ("src/by_path.rs", "use crate::macros::two;"),
            ("tests/glob.rs", "use app::*; out!();"),
        ],
        &[
            "src/late.rs -> src/macros.rs",
            "src/by_path.rs -> src/macros.rs",
            "tests/glob.rs -> src/lib.rs",
            "tests/glob.rs -> src/macros.rs",
        ],
    );
}

#[test]
fn items_inside_macros_are_read() {
    let root =
        "cfg_if::cfg_if! { if #[cfg(unix)] { mod unix; use unix as sys; } else { mod other; use other as sys; } }
mod flags; mod ids; mod user; mod quoted;
macro_rules! declare { () => { mod hidden; } } declare!();
macro_rules! wrap { () => { pub use flags::Mode; } }
wrap!();";
    check(
        &[
            PACKAGE,
            ("src/lib.rs", root),
            ("src/unix.rs", "pub fn open() {}"),
            ("src/other.rs", "pub fn open() {}"),
            ("src/hidden.rs", "pub fn f() {}"),
            ("src/flags.rs", "bitflags! { pub struct Mode: u8 { const A = 1; } }"),
            ("src/ids.rs", "ids!(UserId, OrderId);"),
            (
                "src/user.rs",
                "use crate::{Mode, ids::UserId}; fn f() { assert!(crate::sys::open(), crate::hidden::f()); }",
            ),
            ("src/quoted.rs", "fn f() { quote! { use crate::flags::Mode; mod x; } }"),
        ],
        &[
            "src/lib.rs -> src/unix.rs",
            "src/lib.rs -> src/other.rs",
            "src/lib.rs -> src/flags.rs",
            "src/user.rs -> src/unix.rs",
            "src/user.rs -> src/other.rs",
            "src/user.rs -> src/hidden.rs",
            "src/user.rs -> src/flags.rs",
            "src/user.rs -> src/ids.rs",
        ],
    );
}

#[test]
fn included_text_and_conditional_paths_join_their_module() {
    check(
        &[
            PACKAGE,
            (
                "src/lib.rs",
                "#[cfg_attr(unix, path = \"sys/unix.rs\")] mod sys; use sys::Handle; include!(\"table.rs\"); mod user;",
            ),
            ("src/sys/unix.rs", "pub struct Handle;"),
            ("src/table.rs", "const TABLE: [Handle; 0] = [];"),
            ("src/user.rs", "use super::TABLE;"),
        ],
        &[
            "src/lib.rs -> src/sys/unix.rs",
            "src/lib.rs -> src/table.rs",
            "src/table.rs -> src/sys/unix.rs",
            "src/user.rs -> src/table.rs",
        ],
    );
}

#[test]
fn a_derive_leads_to_its_procedural_macro() {
    check(
        &[
            ("Cargo.toml", "[package]\nname = \"app\"\nedition = \"2021\"\n[dependencies]\ngen = { path = \"gen\" }\n"),
            ("src/lib.rs", "#[derive(Clone, r#gen::Table)] struct Row;"),
            ("gen/Cargo.toml", "[package]\nname = \"gen\"\n"),
            ("gen/src/lib.rs", "#[proc_macro_derive(Table, attributes(key))] pub fn table() {}"),
        ],
        &["src/lib.rs -> gen/src/lib.rs"],
    );
}

#[test]
fn test_code_is_what_only_tests_compile() {
    let graph = graph(&[
        PACKAGE,
        (
            "src/lib.rs",
            "mod a; mod b; #[cfg(all(unix, test))] mod checks; #[cfg(any(test, feature = \"x\"))] mod tools;",
        ),
        ("src/a.rs", "pub struct A; #[cfg(test)] mod tests { use crate::b::B; }"),
        ("src/b.rs", "pub struct B; #[cfg(test)] use crate::a::A; #[cfg(test)] impl A {}"),
        ("src/tools.rs", "use crate::a::A;"),
        ("src/checks.rs", "mod data;"),
        ("src/checks/data.rs", ""),
        ("tests/all.rs", ""),
    ]);
    let tests = graph.files().iter().filter(|file| file.test).map(|file| file.path.clone());
    assert_lines(tests, &["src/checks.rs", "src/checks/data.rs", "tests/all.rs"]);
    let in_tests =
        graph.edges().iter().filter(|edge| edge.kind == EdgeKind::Load && edge.evidence.iter().all(|one| one.test));
    assert_lines(in_tests.map(|edge| graph.file(edge.from).path.clone()), &["src/a.rs", "src/b.rs"]);
}

#[test]
fn members_resolve_through_types() {
    let source = "struct Cart { lines: Vec<Line>, tax: Box<dyn Tax> }
struct Line(Money);
struct Money;
trait Tax { fn rate(&self); }
impl Money { fn cents(&self) {} fn round(&self) {} fn new() {} fn read() {} }
impl Cart { fn load() -> Result<Self, ()> { todo!() } fn lines(&self) {} }
fn run() {
    let cart = Cart::load().unwrap();
    for line in cart.lines.iter() { line.0.cents(); }
    assert_eq!(cart.tax.rate(), 1);
    let round = |money| money.round();
    (String::new(), std::fs::read());
}";
    check_references(
        &[PACKAGE, ("src/lib.rs", source)],
        "run",
        &[
            "Cart type",
            "Cart.load call",
            "Cart.lines value inferred",
            "Money.cents call inferred",
            "Cart.tax value inferred",
            "Tax.rate call inferred",
            "?.round call",
        ],
    );
}

#[test]
fn a_test_that_starts_a_binary_uses_its_main() {
    let files = [
        PACKAGE,
        ("src/main.rs", "fn main() {}"),
        ("tests/cli.rs", "fn run() { start(env!(\"CARGO_BIN_EXE_app\")); }"),
    ];
    check_references(&files, "run", &["main string"]);
    check(&files, &[]);
}

#[test]
fn a_path_in_an_attribute_is_a_use() {
    let source =
        "fn port() {} struct Config { #[serde(default = \"port\")] #[arg(long, value_parser = port)] at: u16 }";
    check_references(&[("lib.rs", source)], "Config.at", &["port string", "port value"]);
}

#[test]
fn a_closure_in_a_macro_binds_its_parameters() {
    let source = "struct Dir; impl Dir { fn create(&self) {} }\ncase!(first, |dir: Dir| { dir.create(); });";
    check_references(&[("lib.rs", source)], "case!", &["case! value", "Dir type", "Dir.create call inferred"]);
}

#[test]
fn an_alias_of_a_pointer_lacks_the_functions_of_its_target() {
    let source = "struct A; impl A { fn new() {} } type Shared = Arc<A>; fn f() { Shared::new(A); }";
    check_references(&[("lib.rs", source)], "f", &["Shared type", "A value"]);
}

#[test]
fn arguments_are_counted_only_in_macros_that_take_expressions() {
    let graph = graph_with_symbols(&[(
        "lib.rs",
        "fn f() { assert!(g(1, [2, 3],)); own!(g(1)); assert!(g(h::<A, B>())); } fn g() {}",
    )]);
    let calls = graph.symbols().unwrap().references().iter().filter_map(|one| one.arguments.as_ref());
    let counts: Vec<_> = calls.map(|arguments| (!arguments.open).then_some(arguments.positional)).collect();
    assert_eq!(counts, [Some(2), None, None]);
}

#[test]
fn a_crate_is_one_unit() {
    let graph =
        graph(&[PACKAGE, ("src/a.rs", "mod b;"), ("src/a/b.rs", ""), ("src/lib.rs", "mod a;"), ("src/main.rs", "")]);
    let units: Vec<_> = graph.files().iter().map(|file| file.unit).collect();
    assert_eq!(units, [Some(0), Some(0), Some(0), Some(1)]);
}

#[test]
fn macros_that_write_tests_are_tests() {
    let source =
        "macro_rules! case { ($n:ident) => { #[test] fn $n() {} } } case!(a); rgtest!(b); latest!(c); ids!(D);";
    let graph = graph_with_symbols(&[("lib.rs", source)]);
    let tests = graph.symbols().unwrap().all().iter().filter(|symbol| symbol.test);
    assert_lines(tests.map(|symbol| symbol.name.to_string()), &["case!", "rgtest!"]);
}

#[test]
fn definitions_include_their_attributes() {
    let source = "#[derive(Debug)]\nenum E {\n    A { x: u8 },\n}\nimpl E {\n    const N: u8 = 1;\n    #[inline]\n    fn r#type() {}\n}\n";
    check_symbols(
        &[("lib.rs", source)],
        &["E class 1-4", "E.A field 3-3", "E.A.x field 3-3", "E.N field 6-6", "E.type method 7-8"],
    );
}

#[test]
fn syntax_that_the_grammar_lacks_is_repaired() {
    let source = "unsafe extern \"C\" { pub safe fn abs(x: i32) -> i32; pub unsafe static N: u8; }
macro_rules! odd { ($a:tt ~ $) => { $a ~ }; }
struct Unit where u8: Copy;
fn w(_: &(dyn 'static + Send)) where (): Sized { let box x = y; }
fn f(raw: u8) { let S { #[cfg(test)] a, b } = s; g(&raw); try!(h()); str![\"a\"]; }";
    assert_eq!(graph(&[("lib.rs", source)]).skipped(), []);
}

#[test]
fn a_syntax_error_costs_no_edge_elsewhere() {
    for broken in
        ["fn broken() {\n    if x {\n", "fn broken( {\n}\n", "struct Broken {\n", "impl X {\n    fn f() { m!(\n"]
    {
        let source = format!("{broken}\n#[inline]\npub fn later() {{ crate::c::helper() }}\n");
        check(
            &[
                ("lib.rs", "mod a; mod b; mod c;"),
                ("a.rs", &source),
                ("b.rs", "use crate::a::later;"),
                ("c.rs", "pub fn helper() {}"),
            ],
            &["a.rs -> c.rs", "b.rs -> a.rs"],
        );
    }
}

#[test]
fn depth_overflows_no_stack() {
    let deep = |open: &str, close: &str| format!("{}{}", open.repeat(10_000), close.repeat(10_000));
    let source = format!("mod b; use b::B; use {}; {} {}", deep("{", "}"), deep("m! {", "}"), deep("mod m {", "}"));
    check(&[("lib.rs", &source), ("b.rs", "pub struct B;")], &["lib.rs -> b.rs"]);
}
