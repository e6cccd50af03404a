//! Many uses of many definitions cost their sum, and every use still leads to every definition.

use std::collections::BTreeSet;

use depgraph_core::{Graph, ReferenceKind, SymbolId, Target};

use crate::support::{assert_lines, check_symbols, edges, gaps, generated, repeated};

const MANY: usize = 300;

fn one(path: &str, text: impl Into<String>) -> [(String, String); 1] {
    [(path.to_owned(), text.into())]
}

/// How many definitions with text, whose names start with `prefix`, the references lead to from the one called `from`.
fn reached(graph: &Graph, from: &str, prefix: &str) -> usize {
    let symbols = graph.symbols().unwrap();
    let start = symbols.all().iter().position(|symbol| &*symbol.name == from).unwrap();
    let (mut pending, mut seen) = (vec![SymbolId::new(start)], BTreeSet::new());
    while let Some(id) = pending.pop() {
        for reference in symbols.references_from(id).filter(|reference| reference.kind != ReferenceKind::Override) {
            if let Target::Symbol(to) = reference.to {
                pending.extend(seen.insert(to).then_some(to));
            }
        }
    }
    let found = seen.into_iter().map(|id| symbols.get(id));
    found.filter(|symbol| symbol.name.starts_with(prefix) && !symbol.span.is_empty()).count()
}

#[track_caller]
fn assert_linear(graph: &Graph) {
    let references = graph.symbols().unwrap().references().len();
    assert!(references < 20 * MANY, "{references} references");
    assert_lines(gaps(graph), &[]);
}

#[test]
fn many_users_of_a_whole_barrel_reach_every_export() {
    let modules = (0..MANY).map(|n| (format!("m{n}.ts"), format!("export function run{n}() {{}}")));
    let users =
        (0..MANY).map(|n| (format!("u{n}.ts"), format!("import * as all from './index'; const u{n} = k => all[k]")));
    let barrel = one("index.ts", repeated(MANY, |n| format!("export * from './m{n}'\n")));
    let named = one("named.ts", "import * as all from './index'; const named = () => all.run7()");
    let graph = generated(modules.chain(users).chain(barrel).chain(named));
    assert_linear(&graph);
    assert_eq!((reached(&graph, "u5", "run"), reached(&graph, "named", "run")), (MANY, 1));
}

#[test]
fn many_calls_reach_every_impl_in_any_file() {
    let module = |n| {
        format!(
            "use crate::E; struct S; impl From<S> for E {{ fn from(s: S) -> E {{ E }} }} fn u{n}() {{ E::from(S).go() }}"
        )
    };
    let root = format!("pub struct E; impl E {{ fn go(self) {{}} }} {}", repeated(MANY, |n| format!("mod m{n};")));
    let graph = generated((0..MANY).map(|n| (format!("m{n}.rs"), module(n))).chain(one("lib.rs", root)));
    assert_linear(&graph);
    assert_eq!((reached(&graph, "u5", "from"), reached(&graph, "u5", "go")), (MANY, 1));
}

#[test]
fn many_calls_reach_every_overload_and_what_it_overrides() {
    let interface = one("I.java", format!("interface I {{ {} }}", repeated(MANY, |n| format!("int visit(T{n} t);"))));
    let methods = repeated(MANY, |n| format!("public int visit(T{n} t) {{ return 1; }}"));
    let class = one("V.java", format!("class V implements I {{ {methods} }}"));
    let users =
        one("U.java", format!("class U {{ {} }}", repeated(MANY, |n| format!("void u{n}(V v) {{ v.visit(1); }}"))));
    let graph = generated([interface, class, users].concat());
    assert_linear(&graph);
    assert_eq!(reached(&graph, "u5", "visit"), 2 * MANY);
}

#[test]
fn a_single_call_refers_to_each_of_many_overloads_itself() {
    let methods = repeated(600, |n| format!("int visit(T{n} t) {{ return 1; }}"));
    let graph = generated(one("V.java", format!("class V {{ {methods} void user() {{ visit(1); }} }}")));
    assert_eq!((reached(&graph, "user", "visit"), graph.symbols().unwrap().references().len()), (600, 600));
}

#[test]
fn an_impl_means_its_own_associated_type() {
    let module =
        "use crate::E; struct S; impl Add<S> for E { type Output = E; fn add(self, s: S) -> Self::Output { E } }";
    let root = format!("pub struct E; {}", repeated(MANY, |n| format!("mod m{n};")));
    let graph = generated((0..MANY).map(|n| (format!("m{n}.rs"), module.to_owned())).chain(one("lib.rs", root)));
    assert_linear(&graph);
    assert_eq!(reached(&graph, "add", "Output"), 1);
}

#[test]
fn one_of_many_classes_of_a_name_means_itself() {
    let graph = generated((0..MANY).map(|n| (format!("d{n}/S.java"), "class S { S next; }".to_owned())));
    assert_linear(&graph);
    assert_lines(edges(&graph), &[]);
}

#[test]
fn a_name_is_found_behind_many_star_imports() {
    let modules = (0..MANY).map(|n| (format!("p/m{n}.py"), format!("from .base import *\ndef own{n}(): pass")));
    let package = one("p/__init__.py", repeated(MANY, |n| format!("from .m{n} import *\n")));
    let base = one("p/base.py", "def shared(): pass\ndef own7(): pass\ndef _hidden(): pass");
    let user = one("u.py", "from p import *\ndef user(): own5(); own7(); shared(); _hidden()");
    let graph = generated(modules.chain(package).chain(base).chain(user));
    assert_eq!(["own", "shared", "_hidden"].map(|name| reached(&graph, "user", name)), [3, 1, 0]);
}

#[test]
fn a_name_is_found_among_many_modules_that_open_each_other() {
    let module = |n: usize| match n {
        0 => "use crate::*; fn f() { own9(); hidden9(); }".to_owned(),
        _ => format!("use crate::*; pub fn own{n}() {{}} fn hidden{n}() {{}}"),
    };
    let root = one("lib.rs", repeated(MANY, |n| format!("mod m{n}; pub use m{n}::*;")));
    let graph = generated((0..MANY).map(|n| (format!("m{n}.rs"), module(n))).chain(root));
    assert_eq!(["own", "hidden"].map(|name| reached(&graph, "f", name)), [1, 0]);
}

#[test]
fn a_long_run_of_comments_moves_no_definition() {
    let run = "    # a comment\n\n".repeat(100);
    let source = format!("def f():\n    a = 1\n{run}    return \"\"\"\n{run}    # end\"\"\"\ndef g(): pass\n");
    check_symbols(&[("a.py", &source)], &["f function 1-404", "g function 405-405"]);
}
