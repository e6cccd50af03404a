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
