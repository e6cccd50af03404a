//! Which classes are god classes.

use crate::support::Case;

/// `line` once for each of `numbers`, with the number for `#`.
fn each(line: &str, numbers: std::ops::Range<u32>) -> String {
    numbers.map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

#[test]
fn only_methods_that_any_code_may_call_count() {
    // The file, how a class opens, a public method, a member that is none, and how the class closes.
    let languages = [
        ("a.py", "class A:\n", "  def m#(self): pass", "  @property\n  def x(self): pass\n", ""),
        ("a.ts", "class A {\n", "m#() {}", "get x() { return 1; }\nprotected y() {}\n", "}"),
        ("a.js", "class A {\n", "m# = () => {};", "#x() {}\n", "}"),
        ("A.java", "class A {\n", "public void m#() {}", "protected void x() {}\n", "}"),
        ("a.kt", "class A {\n", "fun m#() {}", "protected fun x() {}\n", "}\n"),
        ("a.cs", "class A {\n", "public void M#() {}", "protected void X() {}\n", "}"),
        ("a.php", "<?php class A {\n", "function m#() {}", "protected function x() {}\n", "}"),
        ("a.rb", "class A\n", "def m#; end", "attr_reader :x\nprivate\ndef y; end\n", "end"),
        ("a.hpp", "class A {\npublic:\n", "void m#();", "protected:\nvoid x();\n", "};"),
        ("a.go", "package a\ntype A struct{}\n", "func (A) M#() {}", "func (A) x() {}\n", ""),
        ("a.rs", "pub struct A;\nimpl A {\n", "pub fn m#(&self) {}", "fn x(&self) {}\n", "}"),
    ];
    for (path, opening, public, other, closing) in languages {
        let found =
            |count| Case::new(&[(path, &format!("{opening}{}{other}{closing}", each(public, 0..count)))]).found();
        assert_eq!([found(10).len(), found(11).len()], [0, 1], "{path}");
    }
}

#[test]
fn the_parts_of_a_partial_class_are_one() {
    let part = |numbers| format!("partial class A {{\n{}}}\n", each("public void M#() {}", numbers));
    assert_eq!(Case::new(&[("a.cs", &part(0..5)), ("b.cs", &part(5..11))]).found(), ["style god-class b.cs:1"]);
}

#[test]
fn instance_variables_of_ruby_group_its_methods() {
    let code = format!("class A\n{}{}end\n", each("def m#; @mail; end", 0..6), each("def n#; @tax; end", 0..6));
    let plan = Case::new(&[("a.rb", &code)]).findings().remove(0).help.unwrap();
    assert!(plan.contains("(with `@mail`)") && plan.contains("(with `@tax`)"), "{plan}");
}

#[test]
fn a_getter_that_is_named_like_its_field_does_not_count() {
    let getters = each("pub fn f#(&self) -> u8 { self.f# }", 0..11);
    let code = format!("pub struct A {{\n{}}}\nimpl A {{\n{getters}}}\n", each("f#: u8,", 0..11));
    assert_eq!(Case::new(&[("a.rs", &code)]).found(), [""; 0]);
}

#[test]
fn a_builder_has_a_method_for_each_setting() {
    let code = format!("class CarBuilder {{\n{}}}\n", each("m#() {}", 0..11));
    assert_eq!(Case::new(&[("a.ts", &code)]).found(), [""; 0]);
}

/// A Python class of 900 lines that uses nine modules, in which only `report` calls five helpers that each do `work`.
fn long_class(work: &str) -> Case {
    let body = "        x = 1\n";
    let text = format!(
        "{}class Shop:\n    def sell(self):\n{}{}    def report(self):\n{}{}",
        each("import m#", 0..9),
        each("        m#.run()", 0..9),
        body.repeat(700),
        each("        self._part#()", 0..5),
        each(&format!("    def _part#(self):\n        {work}\n{}", body.repeat(38)), 0..5),
    );
    (0..9).fold(Case::new(&[("a.py", &text)]), |case, it| case.with(&format!("m{it}.py"), "def run(): pass\n"))
}

#[test]
fn a_long_class_gives_up_a_method_with_the_helpers_that_only_it_uses() {
    assert_eq!(long_class("self.rows = 1").found(), ["warning god-class a.py:10"]);
    let plan = long_class("self.rows = 1").findings().remove(0).help.unwrap();
    assert!(plan.starts_with("Take out 206 lines") && plan.contains(": `report`, with the helpers"), "{plan}");
    assert!(plan.ends_with("`_part4` (206 lines, which need `rows`)."), "{plan}");
}

#[test]
fn a_job_that_needs_the_old_object_is_style_unless_the_class_already_has_such_parts() {
    let case = long_class("self.sell()").with("main.py", "from a import Shop\nShop().sell()\n");
    assert!(case.findings()[0].message.contains("would still depend on the old class"));
    assert_eq!(case.found(), ["style god-class a.py:10"]);
    let parts = "m0.run()\n        self.a = A(self)\n        self.b = B(self)\n        self.c = C(self)";
    assert_eq!(case.edited("a.py", "m0.run()", parts).found(), ["warning god-class a.py:10"]);
}

#[test]
fn methods_that_call_each_other_back_or_are_all_public_stay_together() {
    let parser = long_class("self.sell()").edited("a.py", "m0.run()", "m0.run(self.report())");
    assert_eq!(parser.found(), ["style god-class a.py:10"]);
    let public = long_class("pass").text("a.py").replace("_part", "part");
    assert_eq!(long_class("pass").with("a.py", &public).found(), ["style god-class a.py:10"]);
}

#[test]
fn a_declaration_file_has_no_god_class() {
    assert_eq!(
        Case::new(&[("a.d.ts", &format!("declare class A {{\n{}}}\n", each("m#(): void;", 0..11)))]).found(),
        [""; 0]
    );
}
