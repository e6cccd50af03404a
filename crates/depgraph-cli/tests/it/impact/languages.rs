//! The same questions in each language: who uses a function, which test runs it, and what three edits do.

use super::{edited, strings};
use crate::scratch::{Scratch, rows};

/// The first file defines `net(amount)` and `other`. The second calls `net` on `line`, and the third tests the second.
/// The fourth uses only `other`.
struct Case {
    files: &'static [(&'static str, &'static str)],
    line: u32,
    /// The parameter as it is written, and a second one after it.
    parameters: (&'static str, &'static str),
}

fn check(case: &Case) {
    let [(library, source), (user, _), (test, _), ..] = *case.files else { panic!("a case has at least three files") };
    let project = Scratch::new(case.files);
    let target = format!("{library}::net");
    let report = project.json(&["impact", &target]);
    assert_eq!(strings(&report["direct_dependents"]), [user]);
    assert_eq!(strings(&report["test_files"]), [test]);
    assert_eq!(strings(&project.json(&["tests", &target])["test_files"]), [test]);

    let edit = |from: &str, to: &str| {
        assert!(source.contains(from), "{from}");
        edited(case.files, &[(library, &source.replacen(from, to, 1))]).json(&["impact", "--changed", "HEAD"])
    };
    let kinds = |report: &serde_json::Value| rows(&report["changes"], &["kind"]);
    let place = format!("{user} {}", case.line);
    let (one, two) = case.parameters;
    let longer = edit(one, &format!("{one}, {two}"));
    assert_eq!(
        (kinds(&longer), rows(&longer["breaks"], &["file", "line"])),
        (vec!["signature".to_owned()], vec![place.clone()])
    );
    assert!(rows(&edit("net", "gross")["breaks"], &["file", "line"]).contains(&place));
    let body = edit("+ 1", "+ 2");
    assert_eq!((kinds(&body), strings(&body["direct_dependents"])), (vec!["body".to_owned()], vec![user]));
    assert_eq!(kinds(&edit("+ 1", "+   1")), ["cosmetic"]);
}

#[test]
fn typescript() {
    let files = &[
        (
            "src/price.ts",
            "export function net(amount: number) {\n  return amount + 1;\n}\nexport function other() {}\n",
        ),
        ("src/cart.ts", "import { net } from './price';\nexport const total = () => {\n  return net(1);\n};\n"),
        ("src/cart.test.ts", "import { total } from './cart';\ntest('total', () => total());\n"),
        ("src/x.test.ts", "import { other } from './price';\ntest('other', () => other());\n"),
    ];
    check(&Case { files, line: 3, parameters: ("amount: number", "rate: number") });
}

#[test]
fn go() {
    let files = &[
        ("price.go", "package shop\nfunc net(amount int) int {\n\treturn amount + 1\n}\nfunc other() {}\n"),
        ("cart.go", "package shop\nfunc total() int {\n\treturn net(1)\n}\n"),
        ("cart_test.go", "package shop\nfunc TestTotal(t *T) { total() }\n"),
        ("x_test.go", "package shop\nfunc TestOther(t *T) { other() }\n"),
        ("go.mod", "module shop\n"),
    ];
    check(&Case { files, line: 3, parameters: ("amount int", "rate int") });
}

#[test]
fn rust() {
    let files = &[
        ("src/price.rs", "pub fn net(amount: u32) -> u32 {\n    amount + 1\n}\npub fn other() {}\n"),
        ("src/cart.rs", "pub fn total() -> u32 {\n    crate::price::net(1)\n}\n"),
        ("tests/cart.rs", "#[test]\nfn total() { shop::cart::total(); }\n"),
        ("tests/x.rs", "#[test]\nfn other() { shop::price::other(); }\n"),
        ("src/lib.rs", "pub mod cart;\npub mod price;\n"),
        ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n"),
    ];
    check(&Case { files, line: 2, parameters: ("amount: u32", "rate: u32") });
}

#[test]
fn java() {
    let files = &[
        (
            "src/main/java/s/Price.java",
            "package s;\nclass Price {\n  int net(int amount) { return amount + 1; }\n  void other() {}\n}\n",
        ),
        ("src/main/java/s/Cart.java", "package s;\nclass Cart {\n  int total() { return new Price().net(1); }\n}\n"),
        (
            "src/test/java/s/CartTest.java",
            "package s;\nclass CartTest {\n  @Test void t() { new Cart().total(); }\n}\n",
        ),
        ("src/test/java/s/XTest.java", "package s;\nclass XTest {\n  @Test void t() { new Price().other(); }\n}\n"),
    ];
    check(&Case { files, line: 3, parameters: ("int amount", "int rate") });
}

#[test]
fn kotlin() {
    let files = &[
        (
            "src/main/kotlin/Price.kt",
            "package s\nfun net(amount: Int): Int {\n  return amount + 1\n}\nfun other() {}\n",
        ),
        ("src/main/kotlin/Cart.kt", "package s\nfun total() = net(1)\n"),
        ("src/test/kotlin/CartTest.kt", "package s\nclass CartTest {\n  @Test fun t() { total() }\n}\n"),
        ("src/test/kotlin/XTest.kt", "package s\nclass XTest {\n  @Test fun t() { other() }\n}\n"),
    ];
    check(&Case { files, line: 2, parameters: ("amount: Int", "rate: Int") });
}

#[test]
fn csharp() {
    let files = &[
        (
            "Price.cs",
            "class Price {\n  public static int net(int amount) { return amount + 1; }\n  public static void other() {}\n}\n",
        ),
        ("Cart.cs", "class Cart {\n  public int Total() { return Price.net(1); }\n}\n"),
        ("Tests/CartTests.cs", "class CartTests {\n  [Fact] public void T() { new Cart().Total(); }\n}\n"),
        ("Tests/XTests.cs", "class XTests {\n  [Fact] public void T() { Price.other(); }\n}\n"),
    ];
    check(&Case { files, line: 2, parameters: ("int amount", "int rate") });
}

#[test]
fn php() {
    let files = &[
        (
            "src/Price.php",
            "<?php\nclass Price {\n  function net($amount) { return $amount + 1; }\n  function other() {}\n}\n",
        ),
        ("src/Cart.php", "<?php\nclass Cart {\n  function total() { return (new Price())->net(1); }\n}\n"),
        ("tests/CartTest.php", "<?php\nclass CartTest {\n  function testIt() { (new Cart())->total(); }\n}\n"),
        ("tests/XTest.php", "<?php\nclass XTest {\n  function testIt() { (new Price())->other(); }\n}\n"),
    ];
    check(&Case { files, line: 3, parameters: ("$amount", "$rate") });
}

#[test]
fn ruby() {
    let files = &[
        ("lib/price.rb", "class Price\n  def net(amount)\n    amount + 1\n  end\n\n  def other; end\nend\n"),
        ("lib/cart.rb", "class Cart\n  def total\n    Price.new.net(1)\n  end\nend\n"),
        ("spec/cart_spec.rb", "it 'adds' do\n  Cart.new.total\nend\n"),
        ("spec/x_spec.rb", "it 'works' do\n  Price.new.other\nend\n"),
    ];
    check(&Case { files, line: 3, parameters: ("amount", "rate") });
}

#[test]
fn a_c_function_leads_through_its_prototype_to_its_callers() {
    let files = [
        ("price.h", "int net(int amount);\nvoid other(void);\n"),
        ("price.c", "#include \"price.h\"\nint net(int amount) { return amount + 1; }\nvoid other(void) {}\n"),
        ("cart.c", "#include \"price.h\"\nint total(void) { return net(1); }\n"),
        ("label.c", "#include \"price.h\"\nvoid show(void) { other(); }\n"),
    ];
    let project = Scratch::new(&files);
    assert_eq!(strings(&project.json(&["impact", "net"])["direct_dependents"]), ["cart.c", "price.h"]);
    assert_eq!(strings(&project.json(&["impact", "price.c"])["direct_dependents"]), ["cart.c", "label.c"]);
    let longer = [0, 1].map(|file| files[file].1.replace("int amount", "int amount, int rate"));
    let report = super::changed(&files, &[("price.h", &longer[0]), ("price.c", &longer[1])]);
    assert_eq!(rows(&report["breaks"], &["file", "line"]), ["cart.c 2"]);
}

#[test]
fn a_barrel_is_seen_through_and_does_not_count_towards_the_verdict() {
    let project = Scratch::new(&[
        ("price.ts", "export function net() {}\nexport function other() {}\n"),
        ("index.ts", "export { net as cost, other } from './price';\n"),
        ("cart.ts", "import { cost } from './index';\nexport function total() { cost(); }\n"),
        ("label.ts", "import { other } from './index';\nexport function show() { other(); }\n"),
    ]);
    let report = project.json(&["impact", "net"]);
    assert_eq!(rows(&report["dependents"], &["file", "depth", "scored"]), ["cart.ts 1 true", "index.ts 1 false"]);
}

#[test]
fn a_rust_file_with_its_own_tests_is_tested_and_is_a_test_file() {
    let project = Scratch::new(&[
        ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n"),
        ("src/lib.rs", "pub mod cart;\npub fn net() {}\n"),
        (
            "src/cart.rs",
            "pub fn total() { crate::net() }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() { super::total() }\n}\n",
        ),
    ]);
    assert_eq!(rows(&project.json(&["impact", "net"])["dependents"], &["file", "coverage"]), ["src/cart.rs tested"]);
    assert_eq!(strings(&project.json(&["tests", "net"])["test_files"]), ["src/cart.rs"]);
}

#[test]
fn a_rust_impl_runs_nothing_but_its_trait_provides_methods() {
    let library = "pub struct A;\npub trait Named { fn name(&self) {} }\nimpl Named for A {}\n\
                   impl Drop for A { fn drop(&mut self) {} }\npub fn other() {}\n";
    let project = Scratch::new(&[
        ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n"),
        ("src/lib.rs", library),
        ("tests/a.rs", "#[test]\nfn t() { foreign::wrap(shop::A).name(); }\n"),
        ("tests/b.rs", "#[test]\nfn t() { shop::other(); }\n"),
    ]);
    for target in ["A.drop", "Named.name"] {
        assert_eq!(strings(&project.json(&["tests", target])["test_files"]), ["tests/a.rs"], "{target}");
    }
}

#[test]
fn a_python_handler_reaches_its_typescript_caller() {
    let server = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/orders')\ndef orders():\n    pass\n";
    let project = Scratch::new(&[
        ("api.py", server),
        ("web/list.ts", "export function load() {\n  return fetch('/orders');\n}\n"),
        ("web/page.test.ts", "import { load } from './list';\ntest('loads', () => load());\n"),
    ]);
    for target in ["api.py::orders", "api.py"] {
        let report = project.json(&["impact", target]);
        assert_eq!(rows(&report["dependents"][0]["references"], &["file", "line", "type"]), ["web/list.ts 2 http"]);
        assert_eq!(strings(&project.json(&["tests", target])["test_files"]), ["web/page.test.ts"]);
    }
}
