//! Which chains are findings.

use crate::support::{CHAIN, Case, shop};

#[test]
fn depth_decides_the_severity() {
    assert_eq!(shop(CHAIN).found(), ["critical method-chain main.ts:3"]);
    assert_eq!(shop("order.getCustomer().getAddress().getCity();").found(), ["warning method-chain main.ts:3"]);
    assert_eq!(shop("order.getCustomer().getAddress();").found(), [""; 0]);

    let finding = &shop("order\n  .getCustomer().getAddress().getCity().getZip().trim().toUpperCase();").findings()[0];
    assert_eq!(finding.location.text, CHAIN.trim_end_matches(';'));
    assert!(finding.message.starts_with("4 calls in a row reach through `Customer`, `Address` and `City`"));
    assert_eq!(finding.help.as_deref(), Some("Add `Order.getZip()`, and write `order.getZip()`."));
}

#[test]
fn collections_strings_promises_and_properties_are_nothing() {
    let script = "function f(items, user, name) {\n  items.filter(Boolean).map(String).reduce(add);\n  user?.profile?.name?.first;\n  \
        name.trim().toLowerCase().split(' ');\n  fetch(name).then(a).catch(b).finally(c);\n  \
        document.getElementById('a').getContext('2d').getImageData();\n}\n";
    let rust =
        "fn f(x: Option<u8>, v: Vec<u8>) { x.map(g).and_then(h).unwrap_or(0); v.iter().map(g).filter(h).count(); }\n";
    let java =
        "class A { void f(java.util.List<String> all) { all.stream().filter(p).map(g).findFirst().orElse(null); } }\n";
    let linq = "class B { void F(int[] all) { all.Where(p).Select(g).OrderBy(h).ToList(); } }\n";
    let python = "def f(text):\n    return text.strip().lower().replace('a', 'b').split()\n";
    let case = Case::new(&[("a.js", script), ("a.rs", rust), ("A.java", java), ("B.cs", linq), ("a.py", python)]);
    assert_eq!(case.found(), [""; 0]);
}

#[test]
fn a_conversion_at_the_end_does_not_count() {
    let with = |last: &str| {
        let case = shop(&format!("order.getCustomer().getAddress().{last}();"));
        case.edited("model.ts", "  getCity()", &format!("  {last}() {{}}\n  getCity()")).found().len()
    };
    assert_eq!(["toString", "asText", "isEmpty", "clone", "total"].map(with), [0, 0, 0, 0, 1]);
}

#[test]
fn getters_that_lombok_writes_count() {
    let java = "@Data class Order { Customer customer; }\n\
        class Main { String f(Order order) { return order.getCustomer().getAddress().getZip(); } }\n";
    assert_eq!(Case::new(&[("Main.java", java)]).found(), ["warning method-chain Main.java:2"]);
}

#[test]
fn a_conditional_chain_of_csharp_is_quoted_whole() {
    let code = "class C { public string Zip() => \"\"; }\nclass B { public C City() => null; }\n\
        class A { public B Address() => null; }\nclass M { string F(A a) => a?.Address()?.City()?.Zip(); }\n";
    assert_eq!(Case::new(&[("a.cs", code)]).findings()[0].location.text, "a?.Address()?.City()?.Zip()");
}

#[test]
fn builders_and_queries_are_style() {
    let own = "class Mail {\n  to(a: string): Mail { return this; }\n  subject(a: string) { return this; }\n  send() {}\n}\n\
        new Mail().to('a').to('b').subject('c').send();\n";
    let orm = "from shop import db\ndb.query(User).filter(a).order_by(b).limit(3).all()\n";
    let django = "def f(User):\n    return User.objects.filter(a=1).distinct().count()\n";
    let gorm = "package a\n\nfunc f(db *DB) { db.Where(1).Order(2).Find(3) }\n";
    assert_eq!(
        Case::new(&[("a.ts", own), ("b.py", orm), ("c.py", django), ("d.go", gorm)]).found(),
        ["a.ts:6", "b.py:2", "c.py:2", "d.go:3"].map(|place| format!("style method-chain {place}"))
    );
}

#[test]
fn an_unknown_receiver_is_matched_by_name_and_says_so() {
    let case = shop("").with("use.js", &format!("export const zip = (order) => {CHAIN}\n"));
    assert_eq!(case.found(), ["critical method-chain use.js:1"]);
    assert!(case.findings()[0].message.contains("matched by name"));
    case.assert_declined("is not known");
}

#[test]
fn names_alone_do_not_make_a_librarys_objects_or_copies_a_finding() {
    let found = |code: &str| Case::new(&[("a.py", code)]).found().len();
    let chain = "def f(window):\n    return window.get_display().get_seat().get_pointer()\n";
    assert_eq!([found(chain), found(&format!("import gi\n{chain}"))], [1, 0]);
    assert_eq!(found(&format!("class A:\n    def inverted(self): pass\n{}", chain.replace("get_seat", "inverted"))), 0);
}

#[test]
fn languages_with_no_repair_still_have_findings() {
    let kotlin = "class C { fun zip(): String = \"\" }\nclass B { fun city(): C = C() }\nclass A { fun address(): B = B() }\n\
        fun f(a: A) = a.address().city().zip()\n";
    let csharp = "class C { public string Zip() => \"\"; }\nclass B { public C City() => null; }\n\
        class A { public B Address() => null; }\nclass M { string F(A a) => a.Address().City().Zip(); }\n";
    let php = "<?php class C { function zip() {} }\nclass B { function city(): C {} }\nclass A { function address(): B {} }\n\
        function f(A $a) { return $a->address()->city()->zip(); }\n";
    let ruby = "class C; def zip; end; end\nclass B; def city; C.new; end; end\nclass A; def address; B.new; end; end\n\
        A.new.address.city.zip\n";
    let cpp = "struct C { int zip(); };\nstruct B { C* city(); };\nstruct A { B& address(); };\n\
        int f(A* a) { return a->address().city()->zip(); }\n";
    for (path, text) in [("a.kt", kotlin), ("a.cs", csharp), ("a.php", php), ("a.rb", ruby), ("a.cpp", cpp)] {
        let case = Case::new(&[(path, text)]);
        assert_eq!(case.found(), [format!("warning method-chain {path}:4")]);
        case.assert_declined("no automatic repair");
    }
}

#[test]
fn a_comment_suppresses_one_finding_of_its_rule() {
    let code = format!(
        "{CHAIN} // depgraph: ignore[method-chain]\n{CHAIN} // depgraph: ignore[fan-out]\n// depgraph: ignore[method-chain]\n{CHAIN}"
    );
    assert_eq!(shop(&code).found(), ["critical method-chain main.ts:4"]);
}

#[test]
fn tests_count_only_on_request() {
    let mut case = shop("").with("a.test.ts", shop(CHAIN).text("main.ts"));
    assert_eq!(case.found(), [""; 0]);
    case.options.include_tests = true;
    assert_eq!(case.found(), ["critical method-chain a.test.ts:3"]);
}

#[test]
fn a_call_that_works_out_its_result_is_no_step() {
    let code = "class C:\n    def zip(self): pass\nclass B:\n    def city(self) -> C: return self.c\n\
        class A:\n    def load(self): pass\n    def address(self) -> B: return self.b\n\
        def f(a: A): return a.address().city().zip()\n";
    let case = Case::new(&[("a.py", code)]);
    assert_eq!(case.found(), ["warning method-chain a.py:8"]);
    assert_eq!(case.edited("a.py", "return self.b", "return B(self.load())").found(), [""; 0]);
}

#[test]
fn a_rare_chain_through_types_that_many_files_use_is_style() {
    let short = "order.getCustomer().getAddress().getCity();";
    let user = "import { Address } from './model';\nexport const home = new Address();\n";
    let open = |code: &str| shop(code).with("a.ts", user).with("b.ts", user).with("c.ts", user).with("d.ts", user);
    assert_eq!(open(short).found(), ["style method-chain main.ts:3"]);
    assert_eq!(open(CHAIN).found(), ["critical method-chain main.ts:3"]);
    let often = open(&format!("{short}\n").repeat(3));
    assert_eq!(often.found(), [3, 4, 5].map(|line| format!("warning method-chain main.ts:{line}")));
    assert!(often.findings()[0].message.ends_with("The same calls are made in 3 places."));
}

#[test]
fn a_chain_that_can_take_no_helper_is_style() {
    let generated = shop(CHAIN).edited("model.ts", "export class City", "// @generated\nexport class City");
    assert_eq!(generated.found(), ["style method-chain main.ts:3"]);
    let code = "class A:\n    def body(self): pass\n    def place(self): pass\n    def line(self): pass\n\
        def f(node): return node.body().place().line()\n";
    let guess = Case::new(&[("a.py", code)]);
    assert_eq!(guess.found(), ["warning method-chain a.py:5"]);
    assert_eq!(guess.with("b.py", "import astroid\n").found(), ["style method-chain a.py:5"]);
}
