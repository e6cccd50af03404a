//! Repairs that would change what happens at import, and those that only seem to.

use std::fmt::Write;

use crate::support::Case;

/// A package with a hub `app/hub.py` of 11 imports. `report` uses `d0` to `d2` and could move; `Hub` uses the rest.
fn hub() -> Case {
    let (mut case, mut text) = (Case::new(&[("app/__init__.py", ""), ("main.py", "import app.hub\n")]), String::new());
    for number in 0..11 {
        case = case.with(&format!("app/d{number}.py"), &format!("def f{number}():\n    pass\n"));
        _ = writeln!(text, "from app.d{number} import f{number}");
    }
    text += "\n\ndef report():\n    return f0(), f1(), f2()\n\n\nclass Hub:\n    def run(self):\n";
    text += "        return f3(), f4(), f5(), f6(), f7(), f8(), f9(), f10()\n";
    case.with("app/hub.py", &text)
}

fn starting(case: Case, path: &str, code: &str) -> Case {
    let text = format!("{code}\n{}", case.text(path));
    case.with(path, &text)
}

#[test]
fn a_package_that_only_passes_names_on_is_no_hub() {
    let globs = (0..11).map(|number| format!("from app.d{number} import *\n")).collect::<Vec<_>>().concat();
    assert_eq!(hub().with("app/hub.py", &globs).found(), ["style fan-out app/hub.py:1"]);
    assert_eq!(hub().with("app/hub.py", "").with("app/__init__.py", &globs).found(), [""; 0]);
}

#[test]
fn side_effects_keep_their_order() {
    let first = starting(hub(), "app/d0.py", "print(0)");
    first.repaired();
    starting(first.clone(), "app/d5.py", "print(5)").assert_declined("would load in another order");
    starting(first, "app/d5.py", "def load():\n    print(5)\nX = load()")
        .assert_declined("would load in another order");
    let sets = starting(hub(), "app/d0.py", "import os\nos.environ['A'] = '1'");
    starting(sets, "app/d5.py", "import os\nA = os.getenv('A')").assert_declined("would load in another order");
}

#[test]
fn only_changes_to_one_object_have_an_order() {
    let registers = |case, path, list| starting(case, path, &format!("from app.lists import {list}\n{list}.append(1)"));
    let case = registers(hub().with("app/lists.py", "a = []\nb = []\n"), "app/d0.py", "a");
    registers(case.clone(), "app/d5.py", "b").repaired();
    registers(case.clone(), "app/d5.py", "a").assert_declined("would load in another order");
    starting(case, "app/d5.py", "from app.lists import a\nN = len(a)").assert_declined("would load in another order");

    let own = "import attr\nsizes = {}\nsizes.update(a=1)\n@attr.s\nclass A:\n    table = {}\n    table[1] = 2";
    starting(starting(hub(), "app/d0.py", own), "app/d5.py", own).repaired();
}

#[test]
fn a_cycle_among_the_imports_may_be_entered_elsewhere_unless_that_breaks_it() {
    let case =
        hub().with("app/d0.py", "def f0():\n    return d5\nfrom app import d5  # depgraph: ignore[import-cycle]\n");
    let tolerant = case.with("app/d5.py", "from app import d0\ndef f5():\n    return d0.f0()\n");
    tolerant.repaired();
    let fragile = tolerant.with("app/d5.py", "from app import d0\ndef f5():\n    pass\nclass Base: pass\n");
    fragile
        .edited("app/d0.py", "import-cycle]\n", "import-cycle]\nclass Derived(d5.Base): pass\n")
        .assert_declined("`app/d0.py` would use `Base` before it is defined");
}

#[test]
fn a_logger_and_an_optional_import_are_copied() {
    let optional = "try:\n    import tomllib\nexcept ImportError:\n    tomllib = None\n";
    let case = starting(hub(), "app/hub.py", "import logging\n")
        .edited(
            "app/hub.py",
            "def report():",
            &format!("{optional}log = logging.getLogger(__name__)\n\n\ndef report():"),
        )
        .edited("app/hub.py", "    return f0()", "    log.info(tomllib)\n    return f0()");
    let after = case.repaired();
    after.assert_has("app/hub_report.py", &["import logging\n\nfrom app.d0", optional, "getLogger(\"app.hub\")\n"]);
    after.assert_has("app/hub.py", &["import f10\nfrom app.hub_report import report  # noqa: F401\n", "(__name__)"]);
    case.edited("app/hub.py", "class Hub:", "if __name__ == '__main__':\n    Hub()\nclass Hub:").assert_declined("");
}

#[test]
fn imports_for_types_go_along_under_their_guard() {
    let guarded = "\nif TYPE_CHECKING:\n    from decimal import Decimal\n\n\ndef report(sum: \"Decimal\"):";
    let case = starting(hub(), "app/hub.py", "from typing import TYPE_CHECKING\n").edited(
        "app/hub.py",
        "\n\ndef report():",
        guarded,
    );
    let after = case.repaired();
    after.assert_has("app/hub_report.py", &["from typing import TYPE_CHECKING\n\nfrom app.d0", guarded]);
    assert!(!after.text("app/hub.py").contains("TYPE_CHECKING"), "{}", after.text("app/hub.py"));
    let with_alias = case.edited("app/hub.py", "import Decimal\n", "import Decimal\n    Count = int\n");
    with_alias.repaired().assert_has("app/hub.py", &["if TYPE_CHECKING:\n    Count = int\n"]);
}

#[test]
fn what_a_framework_finds_by_its_module_stays() {
    let task = starting(hub(), "app/hub.py", "from functools import task").edited(
        "app/hub.py",
        "def report",
        "@task\ndef report",
    );
    task.assert_declined("");
    hub().with("plugins.py", "def own(it, module):\n    return it.__module__ == module.__name__\n").assert_declined("");
}

#[test]
fn a_decorator_is_judged_by_its_name_and_not_by_its_comment() {
    let decorated = |decorator: &str| {
        let case = starting(hub(), "app/hub.py", "from functools import cache, task");
        case.edited("app/hub.py", "def report", &format!("{decorator}\ndef report"))
    };
    decorated("@task  # as functools.cache").assert_declined("");
    decorated("@cache  # slow").repaired().assert_has("app/hub_report.py", &["@cache  # slow\ndef report"]);
}

/// `a` and `b` need each other, and `c` needs only a constant of `a`'s.
fn knot() -> Case {
    Case::new(&[
        (
            "a.js",
            "import { b } from './b.js'\nimport { c } from './c.js'\nexport const SIZE = 1\nexport const a = () => b() + c()\n",
        ),
        ("b.js", "import { a } from './a.js'\nexport const b = () => a()\n"),
        ("c.js", "import { SIZE } from './a.js'\nexport const c = () => SIZE + import.meta.url\n"),
    ])
}

#[test]
fn a_tangle_that_cannot_go_shrinks() {
    let plan = knot().plan();
    let told = plan.repaired()[0].finding.help.as_deref().unwrap();
    assert!(
        told.starts_with("Move `SIZE`") && told.ends_with("frees 1 of the 3 files, and 2 stay in a cycle."),
        "{told}"
    );
    let after = knot().applied(&plan);
    after.assert_has("c.js", &["import { SIZE } from './a-shared.js'\n"]);
    assert_eq!(after.found(), ["style import-cycle a.js:1"]);
}

#[test]
fn a_file_goes_on_loading_the_side_effects_that_it_did() {
    starting(knot(), "b.js", "import 'polyfill'").assert_declined("`c.js` would no longer load it");
    starting(knot(), "b.js", "const app = make()\napp.listen(80)").assert_declined("`c.js` would no longer load it");
    starting(knot(), "b.js", "const db = make()\ndb.tables.sync()").assert_declined("`c.js` would no longer load it");
    starting(knot(), "b.js", "const say = make()\nsay(1)").assert_declined("`c.js` would no longer load it");
    let mixes = "const mix = Object.assign\nclass Own {}\nmix(Own, { a: 1 })";
    assert_eq!(starting(knot(), "b.js", mixes).plan().repaired().len(), 1);
    assert_eq!(starting(knot(), "b.js", "const own = {}\nObject.freeze(own)").plan().repaired().len(), 1);
}

#[test]
fn a_value_moves_only_if_it_comes_out_the_same() {
    let made = |code: &str| knot().edited("a.js", "export const SIZE = 1", code);
    assert_eq!(made("const twice = (n) => 2 * n\nexport const SIZE = twice(1)").plan().repaired().len(), 1);
    made("let id = 0\nconst next = () => id++\nnext()\nexport const SIZE = next()").assert_declined("");
    made("const ids = counter()\nexport const A = ids.next()\nexport const SIZE = ids.next()").assert_declined("");
    made("const fill = (it) => it.push(1)\nexport const SIZE = [0]\nexport const N = fill(SIZE)").assert_declined("");
    let completed = made("export function SIZE() {}\nSIZE.unit = 'cm'").plan();
    assert!(String::from_utf8_lossy(&completed.diff()).contains("+SIZE.unit = 'cm'"), "{completed:#?}");
    made("export function SIZE() {}\nSIZE.unit = import.meta.url").assert_declined("");
}

#[test]
fn a_python_barrel_is_bypassed_from_outside_and_for_submodules() {
    let case = Case::new(&[
        ("shop/__init__.py", "from shop.money import Money\nfrom shop.cart import Cart\n"),
        ("shop/money.py", "class Money: pass\n"),
        ("shop/cart.py", "from tax import rate\n\n\nclass Cart:\n    rate = rate\n    home = __file__\n"),
        ("tax.py", "from shop import Money\n\n\ndef rate():\n    return Money(), __file__\n"),
    ]);
    // The package still runs first, and with it `cart`, so `tax` cannot be imported first either way.
    case.repaired().assert_has("tax.py", &["from shop.money import Money\n"]);
    let by_attribute = case.with("tax.py", "import shop\n\n\ndef rate():\n    return shop.money.Money(), __file__\n");
    by_attribute.repaired().assert_has("tax.py", &["from shop import money\n", "return money.Money()"]);
}

#[test]
fn a_decorated_class_keeps_the_imports_that_its_metadata_needs() {
    let moved = Case::fixture("typescript-hub").with("src/db.ts", "export class Db {}\n");
    let moved =
        starting(moved, "src/service.ts", "import { Db } from \"./db.js\";\nimport { Inject } from \"./db.js\";")
            .edited("src/db.ts", "export", "export const Inject = () => (it: unknown) => {};\nexport")
            .edited(
                "src/service.ts",
                "export function handleUser",
                "@Inject()\nclass Repo {\n  constructor(db: Db) {}\n}\nexport function handleUser",
            )
            .edited("src/service.ts", "userStore(),", "userStore(), String(Repo),");
    let diff = String::from_utf8(moved.plan().diff()).unwrap();
    assert!(diff.contains("+import { Db } from") && !diff.contains("import type { Db }"), "{diff}");
}

#[test]
fn a_folder_that_is_loaded_whole_gets_no_new_file() {
    let imports = hub().text("app/hub.py").to_owned();
    let plugins = hub().with("app/hub.py", "").with("plugins/hub.py", &imports).with("plugins/a.py", "");
    plugins.repaired();
    plugins.with("plugins/b.py", "").assert_declined("a loader may take in");
}

#[test]
fn typescript_that_the_grammar_lacks_is_repaired() {
    let a = "import { b } from './b'\nexport interface Box<in out T> { it: T }\nexport const one = 1\nexport const a = () => b()\n";
    Case::new(&[("a.ts", a), ("b.ts", "import { one } from './a'\nexport const b = () => one\n")]).repaired();
}

#[test]
fn calls_are_followed_however_deep() {
    let calls = (0..300).map(|it| format!("def g{it}():\n    return g{}()\n", it + 1)).collect::<Vec<_>>().concat();
    let deep = starting(hub(), "app/d5.py", &format!("{calls}def g300():\n    print(5)\nX = g0()"));
    starting(deep, "app/d0.py", "print(0)").assert_declined("would load in another order");
}

#[test]
fn a_package_loads_after_what_prepares_for_it() {
    let sets = starting(hub(), "app/d0.py", "import os\nos.environ['BACKEND'] = 'x'");
    sets.repaired();
    starting(sets, "app/d5.py", "from plots import draw").assert_declined("would load in another order");
    let prints = starting(hub(), "app/d0.py", "print(0)");
    for code in ["import patcher", "import patcher\n_handle = patcher.attach()"] {
        starting(prints.clone(), "app/d5.py", code).assert_declined("would load in another order");
    }
}
