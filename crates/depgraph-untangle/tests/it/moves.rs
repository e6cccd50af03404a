//! Moves that the user asks for.

use crate::support::Case;

#[test]
fn importers_follow_in_the_form_that_they_have() {
    let case = Case::new(&[
        ("shop/__init__.py", ""),
        (
            "shop/cart.py",
            "import math\nimport os\n\n\n# Rounds down.\ndef total():\n    return math.floor(1.5)\n\n\ndef home():\n    return os.sep\n",
        ),
        ("shop/a.py", "from .cart import home, total as sum_\n\nprint(home(), sum_())\n"),
        ("shop/b.py", "from shop import cart\n\nprint(cart.total())\n"),
        ("shop/c.py", "def late():\n    from shop.cart import total\n\n    return total()\n"),
    ]);
    let after = case.moved("shop/cart.py::total", "shop/pricing.py");
    assert_eq!(
        after.text("shop/pricing.py"),
        "import math\n\n\n# Rounds down.\ndef total():\n    return math.floor(1.5)\n"
    );
    assert_eq!(after.text("shop/cart.py"), "import os\n\n\ndef home():\n    return os.sep\n");
    after.assert_has("shop/a.py", &["from .cart import home\n", "from .pricing import total as sum_\n"]);
    after.assert_has("shop/b.py", &["pricing"]);
    after.assert_has("shop/c.py", &["    from shop.pricing import total\n"]);
}

#[test]
fn a_shared_helper_stays_and_is_exported() {
    let cart =
        "const rate = 2;\nexport function total() {\n  return rate;\n}\nexport function tax() {\n  return rate;\n}\n";
    let case =
        Case::new(&[("cart.ts", cart), ("main.ts", "import { total, tax } from './cart.js';\ntotal() + tax();\n")]);
    let after = case.moved("cart.ts::total", "lib/total.ts");
    after.assert_has("cart.ts", &["export const rate"]);
    after.assert_has("lib/total.ts", &["import { rate } from", "../cart"]);
    after.assert_has("main.ts", &["import { tax } from './cart.js';", "import { total } from './lib/total.js';"]);
}

#[test]
fn a_path_alias_is_kept() {
    let case = Case::new(&[
        ("tsconfig.json", r#"{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}"#),
        ("src/util/date.ts", "import { pad } from './pad';\nexport const day = () => pad(1);\n"),
        ("src/util/pad.ts", "export const pad = (n: number) => `0${n}`;\n"),
        ("src/main.ts", "import { day } from '@/util/date';\nday();\nconst late = () => import('./util/date');\n"),
        ("src/main.test.ts", "import './main';\nvi.mock('./util/date');\n"),
    ]);
    let after = case.moved("src/util/date.ts", "src/time/day.ts");
    after.assert_has("src/main.ts", &["from '@/time/day'", "import('./time/day')"]);
    after.assert_has("src/main.test.ts", &["vi.mock('./time/day')"]);
    after.assert_has("src/time/day.ts", &["from '../util/pad'"]);
    case.moved("src/util", "src/lib").assert_has("src/lib/date.ts", &["from './pad'"]);
}

#[test]
fn a_patch_follows_the_code_that_it_is_for() {
    let case = Case::new(&[
        ("shop/__init__.py", ""),
        (
            "shop/cart.py",
            "from time import time\n\n\ndef stamp():\n    return time()\n\n\ndef other():\n    return 1\n",
        ),
        (
            "test_cart.py",
            "from unittest.mock import patch\n\nfrom shop.cart import stamp\n\n\n@patch(\"shop.cart.time\")\ndef test_stamp(_):\n    stamp()\n",
        ),
    ]);
    case.moved("shop/cart.py::stamp", "shop/clock.py").assert_has("test_cart.py", &["@patch(\"shop.clock.time\")"]);
    case.moved("shop/cart.py", "shop/basket.py").assert_has("test_cart.py", &["@patch(\"shop.basket.time\")"]);
    let shared = case.edited("shop/cart.py", "return 1", "return time()");
    shared.assert_refused("shop/cart.py::stamp", "shop/clock.py", "test_cart.py:6");
}

#[test]
fn what_would_change_its_meaning_is_refused_with_its_line() {
    let python = |text| Case::new(&[("a.py", text)]);
    python("def here():\n    return __file__\n").assert_refused("a.py::here", "sub/b.py", "a.py:2");
    python("def here():\n    return __file__\n").assert_refused("a.py", "sub/a.py", "a.py:2");
    python("def f():\n    return len([])\n").with("b.py", "len = 3\n").assert_refused("a.py::f", "b.py", "b.py:1");
    python("x = 1\n").with("setup.cfg", "[tool]\nmain = a.py\n").assert_refused("a.py", "b.py", "setup.cfg:2");
}

#[test]
fn state_that_is_assigned_goes_with_all_that_use_it() {
    let text = "n = 0\ndef up():\n    global n\n    n += 1\ndef get():\n    return n\n";
    assert_eq!(Case::new(&[("a.py", text)]).moved("a.py::up", "b.py").text("b.py"), text);
}

#[test]
fn documentation_that_names_a_file_does_not_keep_it_in_place() {
    let (case, page) = (Case::new(&[("src/a.py", "x = 1\n")]), "<code>src/a.py</code>\n");
    assert_eq!(case.clone().with("docs/review.html", page).moved("src/a.py", "src/b.py").text("src/b.py"), "x = 1\n");
    case.with("index.html", page).assert_refused("src/a.py", "src/b.py", "index.html:1");
}

#[test]
fn a_value_moves_with_the_definition_that_it_is_given_to() {
    let shell = "import { createContext } from 'react';\nconst initial = { dark: false };\n\
        export const Theme = createContext(initial);\nexport const other = 1;\n";
    let case = Case::new(&[("shell.ts", shell)]);
    case.assert_refused("shell.ts::initial", "theme.ts", "shell.ts:3");
    case.moved("shell.ts::Theme", "theme.ts").assert_has("theme.ts", &["const initial", "export const Theme"]);
}

#[test]
fn a_throttled_function_needs_its_names_only_when_it_is_called() {
    let a = "import { throttle } from 'lodash';\nimport { check } from './b';\nexport const run = throttle(() => check(), 9);\n";
    let c = "import { run } from './a';\nexport const again = () => run();\n";
    let apart = Case::new(&[("a.ts", a), ("b.ts", "export const check = () => 1;\n"), ("c.ts", c)]);
    apart.moved("c.ts::again", "b.ts");
    apart.edited("a.ts", "9);\n", "9);\nrun();\n").assert_refused("c.ts::again", "b.ts", "before it is defined");
}

#[test]
fn a_text_that_is_formatted_with_globals_uses_the_names_in_it() {
    let case = Case::new(&[("a.py", "word = 'w'\npair = ('{word}' ' {word}').format(**globals())\n")]);
    case.moved("a.py::word", "b.py").assert_has("a.py", &["import word\n"]);
    case.moved("a.py::pair", "b.py").assert_has("b.py", &["import word\n"]);
    case.edited("a.py", "('{word}' ' {word}')", "word").assert_refused("a.py::word", "b.py", "a.py:1");
}

#[test]
fn neither_an_annotation_nor_comments_nor_a_reader_of_a_constant_stand_in_the_way() {
    let sentinel = "class Meta(type):\n    pass\nclass Done(metaclass=Meta):\n    pass\n\
        class Reader:\n    def read(self) -> Done:\n        pass\n";
    Case::new(&[("a.py", sentinel)]).moved("a.py::Done", "b.py").assert_has("b.py", &["class Done"]);
    let commented = format!("def f():\n{}    return 1\n", "    # So.\n    #\n".repeat(40));
    assert_eq!(Case::new(&[("a.py", &commented)]).moved("a.py::f", "b.py").text("b.py"), commented);
    let colors = "import { pick } from 'lodash';\nexport const ALL = { red: 1 } as const;\nexport const FEW = pick(ALL, 'red');\n";
    Case::new(&[("a.ts", colors)]).moved("a.ts::ALL", "b.ts").assert_has("a.ts", &["import { ALL }"]);
}
