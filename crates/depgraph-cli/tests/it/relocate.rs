//! `depgraph move`, and the moves that `cycles` proposes.

use crate::scratch::{Scratch, assert_has, rows};

const CART: &str = "from shop.pay import charge\n\n\ndef _rounded(amount):\n    return round(amount)\n\n\n\
    def total():\n    return _rounded(1.5)\n\n\ndef checkout():\n    first = charge()\n    second = charge()\n    return first + second\n";
const PAY: &str = "from shop.cart import total\n\n\ndef charge():\n    amount = total()\n    amount += 1\n    amount *= 2\n    amount -= 3\n    amount //= 4\n    return amount\n";
const TOTAL: [&str; 4] = ["move", "shop/cart.py::total", "--to", "shop/pricing.py"];

fn shop() -> Scratch {
    Scratch::new(&[("shop/__init__.py", ""), ("shop/cart.py", CART), ("shop/pay.py", PAY)])
}

fn with<'a>(command: &[&'a str], flag: &'a str) -> Vec<&'a str> {
    [command, &[flag]].concat()
}

#[test]
fn only_consent_writes() {
    let project = shop();
    assert_has(&project.error(&TOTAL), &["no terminal", "--yes"]);
    let dry = project.run(&with(&TOTAL, "--dry-run"));
    assert_has(&dry.stdout, &["+++ b/shop/pricing.py", "+from shop.pricing import total"]);
    assert_has(&dry.stderr, &["Plan: move 2 definitions (2 files changed, 1 new)", "(taken along)", "cycles: 2 → 0"]);
    let plan = project.json(&with(&TOTAL, "--dry-run"));
    assert_eq!(rows(&plan["moved"], &["name", "taken_along"]), ["_rounded true", "total false"]);
    assert_eq!((&plan["applied"], project.read("shop/cart.py").as_str()), (&false.into(), CART));

    assert_has(&project.stdout(&with(&TOTAL, "--yes")), &["Moved 2 definitions"]);
    assert_has(&project.stdout(&["cycles"]), &["No cycles"]);
}

#[test]
fn the_moves_that_cycles_proposes_undo_the_tangle() {
    let project = shop();
    assert_has(&project.stdout(&["cycles"]), &["Or make 1 move", "to free every file", "depgraph move shop/"]);
    let tangle = &project.json(&["cycles", "--level", "file"])["tangles"][0];
    assert_eq!(tangle["left"], 0);
    let step = &tangle["moves"][0];
    let word = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let mut command = vec!["move".to_owned(), "--yes".to_owned(), "--to".to_owned(), word(&step["to"])];
    command
        .extend(step["symbols"].as_array().unwrap().iter().map(|it| format!("{}::{}", word(&step["file"]), word(it))));
    project.stdout(&command.iter().map(String::as_str).collect::<Vec<_>>());
    assert_has(&project.stdout(&["cycles"]), &["No cycles"]);
}

#[test]
fn a_file_goes_into_a_folder_and_the_rules_are_told() {
    let config = "[rules.pure]\nkind = \"forbidden\"\nfrom = [\"core/**\"]\nto = [\"web/**\"]\n";
    let project = Scratch::new(&[
        ("depgraph.toml", config),
        ("core/a.ts", "import { b } from './b';\nexport const a = b;\n"),
        ("core/b.ts", "export const b = 1;\n"),
        ("web/page.ts", "export const page = 1;\n"),
    ]);
    let report = project.stdout(&["move", "core/b.ts", "--to", "web", "--yes"]);
    assert_has(&report, &["core/b.ts → web/b.ts", "Coupling of core", "1 new violation", "pure  core/a.ts:1"]);
    assert_has(&project.read("core/a.ts"), &["'../web/b'"]);
    assert!(!project.root().join("core/b.ts").exists());
}

#[test]
fn what_cannot_move_is_an_error_and_nothing_is_written() {
    let project = shop();
    project.write("shop/other.py", "total = 3\n");
    project.write("lib.go", "package lib\n\nfunc F() {}\n");
    for (what, to, words) in [
        ("shop/cart.py::total", "../out.py", "outside the root"),
        ("shop/cart.py", "../cart.py", "outside the root"),
        ("shop/cart.py::total", "shop/other.py", "shop/other.py:1"),
        ("shop/cart.py::total", "shop", "is a folder"),
        ("shop/cart.py::total", "shop/total.ts", "shop/total.ts"),
        ("shop/cart.py::missing", "shop/new.py", "`missing`"),
        ("shop/cart.py::", "shop/new.py", "names no definition"),
        ("shop/cart.py", "shop/pay.py", "shop/pay.py"),
        ("shop", "shop/inner", "shop"),
        ("shop/gone.py", "shop/new.py", "shop/gone.py"),
        ("lib.go::F", "other.go", "Python"),
    ] {
        assert_has(&project.error(&["move", what, "--to", to, "--yes"]), &[words]);
    }
    assert_eq!([project.read("shop/cart.py"), project.read("shop/pay.py")], [CART, PAY]);
}

#[test]
fn a_tangle_of_scripts_has_moves_too() {
    let project = Scratch::new(&[
        ("a.ts", "import { b } from './b';\nexport const K = 1;\nexport function a() {\n  return b();\n}\n"),
        ("b.ts", "import { K } from './a';\nexport function b() {\n  return K;\n}\n"),
    ]);
    assert_has(&project.stdout(&["cycles"]), &["to free every file", "depgraph move a.ts::K --to"]);
}

#[test]
fn an_import_inside_a_function_goes_past_the_barrel_too() {
    let project = Scratch::new(&[
        ("shop/__init__.py", "from shop.cart import total\nfrom shop.tax import rate\n"),
        ("shop/tax.py", "def rate():\n    return 1\n"),
        ("shop/cart.py", "def total():\n    from shop import rate\n\n    return rate()\n"),
    ]);
    project.stdout(&["move", "shop/__init__.py::rate", "--to", "shop/tax.py", "--yes"]);
    assert_eq!(project.read("shop/cart.py"), "def total():\n    from shop.tax import rate\n\n    return rate()\n");
}
