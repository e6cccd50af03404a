//! Import cycles and their three repairs.

use crate::support::Case;

/// `a` and `b` each use a function of the other, and only `a.helper` could move.
fn pair() -> Case {
    Case::new(&[
        ("a.py", "import b\n\n\ndef helper():\n    return 1\n\n\ndef top():\n    return b.middle()\n"),
        ("b.py", "import a\n\n\ndef middle():\n    return a.helper()\n"),
    ])
}

#[test]
fn only_a_load_time_cycle_is_critical() {
    assert_eq!(pair().found(), ["critical import-cycle a.py:1"]);
    let lazy = pair().with("b.py", "def middle():\n    import a\n");
    assert_eq!(lazy.found(), ["style import-cycle a.py:1"]);
    assert_eq!(lazy.plan().changes(), []);
    assert_eq!(pair().edited("b.py", "import a", "import a  # depgraph: ignore[import-cycle]").found(), [""; 0]);

    let java = |package: &str, name: &str, other: &str| {
        format!("package {package};\npublic class {name} {{ {other} other; }}\n")
    };
    assert_eq!(Case::new(&[("p/A.java", &java("p", "A", "B")), ("p/B.java", &java("p", "B", "A"))]).found(), [""; 0]);
    Case::new(&[("p/A.java", &java("p", "A", "q.B")), ("q/B.java", &java("q", "B", "p.A"))])
        .assert_declined("only in TypeScript");
}

#[test]
fn python_takes_the_smallest_repair() {
    let after = Case::fixture("python-cycle").repaired();
    after.assert_has(
        "billing/invoice.py",
        &["from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    import billing.customer\n\n\nclass"],
    );
    after.assert_has("shop/cart.py", &["from shop.money import Money\n"]);
    after.assert_has(
        "users/accounts_shared.py",
        &["import re\n", "# Names are compared in this form.\ndef normalise(name):"],
    );
    assert_eq!(
        after.text("users/accounts.py"),
        "\"\"\"Accounts.\"\"\"\n\nfrom . import audit\nfrom .accounts_shared import SPACES, normalise  # noqa: F401\n\n\n\
         def create(name):\n    return audit.record(\"create\", normalise(name))\n"
    );
    assert_eq!(after.found(), ["style import-cycle billing/customer.py:1"]);
}

#[test]
fn typescript_takes_the_smallest_repair() {
    let after = Case::fixture("typescript-cycle").repaired();
    after.assert_has("types/book.ts", &["import type { Author } from \"./author.js\";\n"]);
    after.assert_has("barrel/cart.ts", &["import { Money } from \"./money.js\";\n"]);
    after.assert_has("move/audit.ts", &["import { normalise } from \"./accounts-shared.js\";\n"]);
    after.assert_has(
        "move/accounts.ts",
        &["export { normalise } from \"./accounts-shared.js\";\nexport type { Name } from"],
    );
}

#[test]
fn commonjs_stays_commonjs() {
    let after = Case::fixture("javascript-cycle").repaired();
    let expected = "'use strict';\n\nfunction normalise(name) {\n  return name.toLowerCase();\n}\n\nmodule.exports = { normalise };\n";
    assert_eq!(after.text("accounts-shared.js"), expected);
    after.assert_has(
        "accounts.js",
        &["const { normalise } = require('./accounts-shared');\n", "module.exports = { create, normalise };"],
    );
}

#[test]
fn a_default_export_keeps_its_old_path() {
    let case = Case::new(&[
        (
            "a.js",
            "import { middle } from './b.js'\nexport default function helper() {}\nexport const top = () => middle()\n",
        ),
        ("b.js", "import assist from './a.js'\nexport const middle = () => assist()\n"),
    ]);
    let after = case.repaired();
    assert_eq!(after.text("a-shared.js"), "export function helper() {}\n");
    after.assert_has("a.js", &["export { helper as default } from './a-shared.js'\n"]);
    after.assert_has("b.js", &["import { helper as assist } from './a-shared.js'\n"]);
}

#[test]
fn a_default_import_stays_in_one_statement_with_its_list() {
    let a = "import React, { useId, useRef } from 'react'\nimport { b } from './b.js'\n\
        export const id = () => [React, useId()]\nexport const a = () => [React, useRef(), b()]\n";
    let after =
        Case::new(&[("a.js", a), ("b.js", "import { id } from './a.js'\nexport const b = () => id()\n")]).repaired();
    after.assert_has("a.js", &["import React, { useRef } from 'react'\n"]);
    after.assert_has("a-shared.js", &["import React, { useId } from 'react'\n"]);
}

#[test]
fn an_evaluated_annotation_is_quoted_unless_something_reads_it() {
    let case = pair()
        .with("b.py", "from a import (\n    Thing,  # the model\n)\n\n\ndef middle(all: list[Thing]):\n    pass\n");
    let case =
        case.edited("a.py", "def helper():\n    return 1", "class Thing:\n    run = staticmethod(lambda: b.middle())");
    case.repaired()
        .assert_has("b.py", &["# the model\n", "    from a import Thing\n", "def middle(all: \"list[Thing]\"):"]);
    case.clone()
        .edited("b.py", "def middle(all: list[Thing]):\n    pass", "class middle(Model):\n    all: Thing")
        .assert_declined("itself needs");
    case.with("c.py", "from b import Thing\n").assert_declined("itself needs");
}

#[test]
fn an_annotation_that_is_evaluated_later_keeps_its_import() {
    let case = Case::new(&[
        ("a.py", "from __future__ import annotations\nimport b\ndef handle(it: b.B):\n    return __file__\n"),
        ("b.py", "import a\nclass B:\n    def run(self):\n        return call(a.handle)\n"),
    ]);
    case.repaired().assert_has("a.py", &["if TYPE_CHECKING:\n    import b\n"]);
    case.with("call.py", "from typing import get_type_hints\n").assert_declined("itself needs");
}

#[test]
fn a_new_name_collides_with_nothing() {
    let after = pair()
        .with("a_shared.py", "")
        .with("a_helper.py", "")
        .edited("b.py", "def middle():", "def middle(helper):")
        .repaired();
    after.assert_has("b.py", &["from a_shared2 import helper as a_helper\n", "return a_helper()"]);
}

#[test]
fn side_effects_state_and_mocks_are_declined() {
    let body = "def helper():\n    return 1";
    pair().edited("a.py", body, &format!("print('loading')\n{body}")).assert_declined("side effects at import");
    let counter = pair().edited("a.py", body, "count = 0\ndef helper():\n    global count\n    count += 1");
    counter
        .clone()
        .edited("a.py", "return b.middle()", "return b.middle(), count")
        .assert_declined("`top` in `a.py` itself needs `b.py`");
    // State that goes whole, with all that write it, is still one thing.
    counter.repaired().assert_has("a_shared.py", &["count = 0\n", "global count"]);
    pair()
        .edited("a.py", body, "seen = {}\ndef helper():\n    return seen")
        .repaired()
        .assert_has("a_shared.py", &["seen = {}"]);
    pair().edited("a.py", body, "def helper():\n    return __file__").assert_declined("`__file__`");
    pair().with("test_a.py", "patch('a.helper')\n").assert_declined("mocked");
    pair().with("test_a.py", "import a as it\npatch.object(it, 'helper')\n").assert_declined("mocked");
    pair().with("test_a.py", "patch(f'{MODULE}.helper')\n").assert_declined("mocked");
    pair().with(".depgraphignore", "*_shared.py\n").assert_declined("ignored");
}

#[test]
fn a_name_that_other_code_assigns_stays() {
    let case = pair().edited("a.py", "def helper():\n    return 1", "LIMIT = 3\ndef helper():\n    return LIMIT");
    let with = |code: &str| case.clone().with("main.py", &format!("import a, sys\n{code}\n"));
    for code in [
        "a.LIMIT *= 5",
        "a.LIMIT=5",
        "a.LIMIT: int = 5",
        "old, a.LIMIT = 1, 5",
        "del a.LIMIT",
        "for a.LIMIT in [5]: pass",
        "with open('f') as a.LIMIT: pass",
        "import a as other\nother.LIMIT = 5",
        "a.helper = print",
        "setattr(a, 'LIMIT', 5)",
        "setattr(a, sys.argv[1], 5)",
        "vars(a)['LIMIT'] = 5",
        "a.__dict__.update(LIMIT=5)",
        "def configure(it):\n    it.LIMIT = 5\nconfigure(a)",
        "sys.modules['a'].LIMIT = 5",
        "patch('a.LIMIT', 5).start()",
    ] {
        let plan = with(code).plan();
        assert!(plan.changes().is_empty() && plan.declined()[0].reason.contains("may assign"), "{code}: {plan:#?}");
    }
    for code in ["print(a.LIMIT, 1)", "a.other = a.LIMIT", "getattr(a, 'LIMIT')", "seen = {}\nseen[a.LIMIT] = 1"] {
        with(code).repaired();
    }
    case.edited("a.py", "def top():", "def top(**all):\n    globals().update(all)").assert_declined("may assign");
}

#[test]
fn a_commonjs_export_that_other_code_assigns_stays() {
    let case = Case::new(&[
        ("a.js", "const b = require('./b')\nfunction one() {}\nexports.one = one\nexports.top = () => b.middle()\n"),
        ("b.js", "const a = require('./a')\nexports.middle = () => a.one()\n"),
    ]);
    case.repaired();
    for code in
        ["a.one ||= f", "[a.one] = [f]", "a['one'] = f", "Object.assign(a, { one: f })", "require('./a').one = f"]
    {
        let plan = case.clone().with("main.js", &format!("const a = require('./a');\n{code}\n")).plan();
        assert!(plan.changes().is_empty(), "{code}: {plan:#?}");
    }
}

#[test]
fn a_definition_whose_module_is_read_stays() {
    let class = pair().edited("a.py", "def helper():\n    return 1", "class helper:\n    pass");
    let reader = "def name(it):\n    return type(it).__module__\n";
    class.clone().with("log.py", reader).assert_declined("another `__module__`, which `log.py` may read");
    class.with("log.py", "class Own:\n    def name(self):\n        return self.__module__\n").repaired();
    pair().with("log.py", reader).repaired();
    pair().with("log.py", "import a\nprint(a.helper.__module__)\n").assert_declined("`__module__`");
}

#[test]
fn nothing_moves_out_of_a_file_with_a_stub_at_the_root() {
    let stub = "def helper() -> int: ...\ndef top() -> int: ...\n";
    pair().with("a.pyi", stub).assert_declined("`a.py` has its types declared apart from its code");
}

#[test]
fn no_plan_moves_the_class_that_a_file_is_named_for() {
    let case = Case::new(&[
        ("a/Repo.php", "<?php namespace a;\nuse b\\Pool;\ninterface Repo {}\n"),
        ("b/Pool.php", "<?php namespace b;\nuse a\\Repo;\nclass Pool implements Repo {}\n"),
    ]);
    let plans: Vec<_> = case.findings().into_iter().filter_map(|finding| finding.help).collect();
    assert!(plans.len() == 1 && !plans[0].contains("Move `"), "{plans:?}");
}

/// The severity and the advice for a Java `Config` with `code`, which imports the `Service` that uses it.
fn java_cycle(code: &str) -> String {
    let config = format!("package config;\nimport service.Service;\npublic class Config {{\n{code}\n}}\n");
    let service = "package service;\nimport config.Config;\npublic class Service extends Config {\n\
        public static final String KEY = \"k\";\npublic void run() {}\n}\n";
    let finding = Case::new(&[("config/Config.java", &config), ("service/Service.java", service)]).findings().remove(0);
    format!("{}: {}", finding.severity.as_str(), finding.help.unwrap())
}

#[test]
fn a_cycle_that_the_language_allows_needs_a_small_step_to_be_a_warning() {
    assert_eq!(
        java_cycle("String key() { return Service.KEY; }"),
        "warning: Move `KEY` from `service/Service.java` to a new file, since nothing else there is needed by \
         `config/Config.java`. That ends the cycle."
    );
    assert_eq!(
        java_cycle("/** See {@link Service}. */"),
        "warning: Remove the import of `service/Service.java` from `config/Config.java`, where only comments may name \
         it. That ends the cycle."
    );
    assert!(java_cycle("Service owner;").ends_with("`config` then needs nothing of `service`."));
    assert!(java_cycle("Service owner;\nvoid run() { owner.run(); }").starts_with("style: Nothing needs to change"));
}

#[test]
fn modules_whose_functions_only_call_each_other_are_style() {
    let module = |own: &str, other: &str| {
        format!("import {{ {other} }} from './{other}.js'\nexport function {own}() {{ return {other}() }}\n")
    };
    let case = Case::new(&[("a.js", &module("a", "b")), ("b.js", &module("b", "a"))]);
    assert_eq!(case.found(), ["style import-cycle a.js:1"]);
    assert_eq!(case.with("b.js", &format!("{}a()\n", module("b", "a"))).found(), ["critical import-cycle a.js:1"]);
}

#[test]
fn a_cycle_with_a_cheap_step_comes_before_one_with_none() {
    let knot = |own: &str, other: &str| format!("import {other}\ndef {own}():\n    return {other}.{other}()\n");
    let case =
        pair().with("A1.py", &knot("A1", "A2")).with("A2.py", &knot("A2", "A3")).with("A3.py", &knot("A3", "A1"));
    assert_eq!(case.found(), ["critical import-cycle a.py:1", "style import-cycle A1.py:1"]);
    assert!(case.findings()[0].help.as_ref().unwrap().ends_with("That ends the cycle."));
}
