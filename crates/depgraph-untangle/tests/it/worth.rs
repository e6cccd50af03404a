//! Which findings are worth acting on, and that what they say is true.

use std::fmt::Write;

use crate::support::Case;

/// `a` and `b` each use a function of the other, and only `a.helper` could move.
fn pair() -> Case {
    Case::new(&[
        ("app/a.py", "import b\n\n\ndef helper():\n    return 1\n\n\ndef top():\n    return b.middle()\n"),
        ("app/b.py", "import a\n\n\ndef middle():\n    return a.helper()\n"),
    ])
}

fn each(template: &str, count: usize) -> String {
    (0..count).fold(String::new(), |mut text, number| {
        _ = writeln!(text, "{}", template.replace('#', &number.to_string()));
        text
    })
}

#[track_caller]
fn assert_style(case: &Case, since: &str) {
    let finding = case.findings().remove(0);
    assert!(finding.severity.as_str() == "style" && finding.message.contains(since), "{finding:#?}");
}

#[test]
fn a_router_stays_with_the_code_that_registers_its_routes() {
    let index = "import 'next'\nimport { Router } from 'express'\nimport settings from './settings'\n\
        const router = Router()\nrouter.use('/settings', settings)\n\
        export const mayChange = (id: number) =>\n  id === 1 ||\n  id === 2\nexport default router\n";
    let settings = "import { Router } from 'express'\nimport { mayChange } from '.'\n\
        const settings = Router()\nsettings.get('/', () => mayChange(1))\nexport default settings\n";
    let case = Case::new(&[("routes/index.ts", index), ("routes/settings.ts", settings)]);
    let plan = case.findings().remove(0).help.unwrap();
    assert!(plan.starts_with("Move `mayChange` from `routes/index.ts`"), "{plan}");
    case.assert_refused("routes/settings.ts::settings", "lib/settings.ts", "top-level code");
}

#[test]
fn a_line_that_only_fills_a_variable_in_does_not_hold_it() {
    let app = "import 'next'\nimport { page } from './page'\nconst Theme = {}\nTheme.displayName = 'Theme'\n\
        export function useTheme() { return Theme }\nexport function app() { return page() }\n";
    let page = "import { useTheme } from './app'\nexport function page() { return useTheme() }\n";
    let case = Case::new(&[("routes/app.ts", app), ("routes/page.ts", page)]);
    let plan = case.findings().remove(0).help.unwrap();
    assert!(plan.contains("`Theme`") && plan.ends_with("That ends the cycle."), "{plan}");
}

#[test]
fn a_cycle_with_no_plan_says_only_what_was_tried() {
    let case = Case::new(&[("a.py", "import b\nprint(b)\n"), ("b.py", "import a\nprint(a)\n")]);
    let plan = case.findings().remove(0).help.unwrap();
    assert!(plan.starts_with("No move of a definition was found that frees a file."), "{plan}");
}

#[test]
fn a_cycle_that_its_authors_mean_is_style_and_can_still_be_repaired() {
    assert_eq!(pair().found(), ["critical import-cycle app/a.py:1"]);
    let marked = pair().edited("app/b.py", "import a", "import a  # isort:skip");
    assert_style(&marked, "a comment on one of the imports");
    marked.repaired();
    assert_style(&pair().with("app/b.py", "def middle():\n    return a.helper()\nimport a\n"), "below its file's");
    let entity = |own: &str, other: &str| {
        format!(
            "import {{ {other} }} from './{other}'\nexport class {own} {{\n  @One(() => {other})\n  other = 1\n}}\n"
        )
    };
    assert_style(&Case::new(&[("A.ts", &entity("A", "B")), ("B.ts", &entity("B", "A"))]), "lazy relations");
}

#[test]
fn an_import_from_the_own_package_is_style_if_the_name_is_bound_by_then() {
    let case = Case::new(&[
        ("shop/__init__.py", "from .money import Money\nfrom .cart import Cart\n"),
        ("shop/cart.py", "from shop import Money\nclass Cart(Money): pass\n"),
        ("shop/money.py", "class Money: pass\n"),
    ]);
    assert_style(&case, "always loads them in the same order");
    let broken = case.with("shop/__init__.py", "from .cart import Cart\nfrom .money import Money\n");
    assert_eq!(broken.found(), ["critical import-cycle shop/__init__.py:1"]);
}

#[test]
fn a_fork_is_style() {
    assert_style(&pair().with("app/ORIGINAL-LICENSE", "MIT"), "a licence of its own");
    assert_eq!(pair().with("LICENSE", "MIT").found(), ["critical import-cycle app/a.py:1"]);
}

#[test]
fn a_plan_that_costs_much_or_leaves_a_cycle_is_style() {
    assert_style(&pair().edited("app/a.py", "import b\n", "import b\n__all__ = ['helper']\n"), "its file is there for");
    let long = format!("{}    return 1", each("    x = #", 120));
    assert_style(&pair().edited("app/a.py", "    return 1", &long), "more than one small move");
    let barrel = |count| {
        let index = format!("export * from './base'\n{}", each("export * from './m#'", count));
        let start = Case::new(&[("index.ts", &index), ("base.ts", "export const base = 1\n")]);
        (0..count).fold(start, |case, number| {
            case.with(&format!("m{number}.ts"), &format!("import {{ base }} from '.'\nexport const m{number} = base\n"))
        })
    };
    assert!(barrel(5).found()[0].starts_with("critical"));
    assert_style(&barrel(6), "many edits");
    let knot = barrel(2)
        .edited("m0.ts", "export", "import { m1 } from './m1'\nconsole.log(m1)\nexport")
        .edited("m1.ts", "export", "import './m0'\nconsole.log(1)\nexport")
        .edited("m0.ts", "export const m0 = base", "export const m0 = console.log(base)")
        .edited("m1.ts", "export const m1 = base", "export const m1 = console.log(base)");
    assert_style(&knot, "does not end the cycle");
}

/// The advice for a Python hub of about 3,000 lines that ends with `code`.
fn huge_hub(code: &str) -> String {
    let (imports, uses) = (each("from m# import f#", 12), each("        f#()", 12));
    let text = format!("{imports}class Hub:\n    def run(self):\n{uses}{}{code}", "\n".repeat(2400));
    let start = Case::new(&[("hub.py", &text)]);
    let case = (0..12).fold(start, |case, it| case.with(&format!("m{it}.py"), &format!("def f{it}(): pass\n")));
    case.findings().into_iter().find(|it| it.rule == "fan-out").unwrap().help.unwrap()
}

#[test]
fn a_long_hub_keeps_its_base_class_and_what_it_lists() {
    let steps = each("def step#(): pass", 4);
    let field = format!("{steps}class Field:\n{}{}", each("    a# = step#()", 4), each("    x# = 1", 500));
    let plan = huge_hub(&format!("{field}class Text(Field): pass\n__all__ = ['step1']\n"));
    assert!(plan.ends_with("What stays needs only `step1` of it."), "{plan}");
    let plan = huge_hub(&format!("{field}{}", each("class Text#(Field): pass", 20)));
    assert!(plan.starts_with("There is no good split"), "{plan}");
}

#[test]
fn a_hub_of_many_classes_gives_up_its_large_one() {
    let plan = huge_hub(&format!("class Orders:\n{}{}", each("    x# = 1", 500), each("class View#: pass", 20)));
    assert!(plan.starts_with("Give `Orders` a file of its own"), "{plan}");
}

#[test]
fn a_count_of_methods_says_what_it_leaves_out() {
    let class = |visibility: &str| {
        let methods = each(&format!("{visibility} fn m#(&self) {{}}"), 11);
        Case::new(&[("a.rs", &format!("pub struct A;\nimpl A {{\n{methods}}}\n"))]).findings()
    };
    assert!(class("pub")[0].message.contains("11 public methods (not counting constructors, accessors and overrides)"));
    assert_eq!(class("pub(super)"), []);
}
