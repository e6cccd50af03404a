//! Which tests are selected, and why.

use super::{SHOP, edited, strings};
use crate::scratch::{Scratch, assert_has, rows};

#[track_caller]
fn check(files: &[(&str, &str)], target: &str, expected: &[&str]) {
    assert_eq!(
        Scratch::new(files).stdout(&["tests", target, "--format", "list"]).lines().collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn tests_come_nearest_first_from_any_depth_with_a_chain() {
    let project = Scratch::new(&SHOP);
    project.write("tests/test_all.py", "import main\n\ndef test_main():\n    main.main()\n");
    let report = project.json(&["tests", "net"]);
    assert_eq!(strings(&report["test_files"]), ["tests/test_cart.py", "tests/test_all.py"]);
    assert_eq!(report["complete"], true);
    let chain = rows(&report["tests"][0]["chain"], &["file", "symbol", "line"]);
    assert_eq!(chain, ["tests/test_cart.py test_total 5", "cart.py total 5", "price.py net 1"]);
}

#[test]
fn a_fixture_leads_only_to_the_tests_below_it_that_ask_for_it() {
    let fixture = "import pytest, lib\n\n@pytest.fixture\ndef db():\n    return lib.f()\n\n@pytest.fixture\ndef app(db):\n    pass\n";
    let mut files = vec![
        ("lib.py", "def f():\n    pass\n"),
        ("a/conftest.py", fixture),
        ("a/deep/test_asks.py", "def test_x(app):\n    pass\n"),
        ("a/test_marks.py", "import pytest\n\n@pytest.mark.usefixtures('db')\ndef test_x():\n    pass\n"),
        ("a/test_does_not.py", "def test_x():\n    pass\n"),
        ("b/test_outside.py", "def test_x(db):\n    pass\n"),
    ];
    check(&files, "f", &["a/test_marks.py", "a/deep/test_asks.py"]);
    files[1].1 = "import pytest, lib\n\n@pytest.fixture(autouse=True)\ndef db():\n    return lib.f()\n";
    check(&files, "f", &["a/test_marks.py", "a/deep/test_asks.py", "a/test_does_not.py"]);
}

#[test]
fn a_test_class_runs_what_it_inherits() {
    let files = [
        ("lib.py", "def f():\n    pass\n"),
        ("tests/base.py", "import lib\n\nclass Shared:\n    def test_f(self):\n        lib.f()\n"),
        ("tests/test_heir.py", "from tests import base\n\nclass TestHeir(base.Shared):\n    pass\n"),
        ("tests/test_other.py", "import lib\n\ndef test_x():\n    pass\n"),
    ];
    check(&files, "f", &["tests/test_heir.py"]);
}

#[test]
fn a_method_runs_only_for_tests_that_create_its_class_and_use_its_name() {
    let classes =
        "class A:\n    def save(self): pass\n    def __len__(self): pass\nclass B:\n    def save(self): pass\n";
    let files = [
        ("lib.py", classes),
        ("util.py", "def store(thing):\n    thing.save()\n"),
        ("test_both.py", "import lib, util\ndef test_x():\n    util.store(lib.A())\n"),
        ("test_class.py", "import lib, util\ndef test_x():\n    lib.A()\n"),
        ("test_name.py", "import lib, util\ndef test_x():\n    util.store(lib.B())\n"),
    ];
    check(&files, "A.save", &["test_both.py"]);
    check(&files, "A.__len__", &["test_both.py", "test_class.py"]);
}

#[test]
fn a_library_may_call_back() {
    let web = "import flask, json\napp = flask.Flask()\n@app.route('/')\ndef home(): pass\n\
               class Encoder(json.JSONEncoder):\n    def default(self, o): pass\n";
    let files = [
        ("web.py", web),
        ("test_client.py", "from web import app\ndef test_x():\n    app.test_client().get('/')\n"),
        ("test_dump.py", "import json, web\ndef test_x():\n    json.dumps(1, cls=web.Encoder)\n"),
        ("test_none.py", "def test_x():\n    pass\n"),
    ];
    check(&files, "Encoder.default", &["test_dump.py"]);
    check(&files, "home", &["test_client.py"]);
    let unknown = web.replace("flask", "bottle").replace("Flask", "Bottle");
    let files = [("web.py", unknown.as_str()), files[1], files[2], files[3]];
    check(&files, "home", &["test_client.py", "test_dump.py", "test_none.py"]);
}

#[test]
fn what_runs_on_import_selects_every_importer() {
    let files = [
        ("lib.py", "def f():\n    pass\nX = f()\n"),
        ("user.py", "import lib\n"),
        ("test_a.py", "import user\n"),
        ("test_b.py", "import os\n"),
    ];
    check(&files, "f", &["test_a.py"]);
}

#[test]
fn a_test_is_found_by_its_name_or_by_its_neighbours() {
    let lib = ("tool.py", "def f():\n    pass\ndef g():\n    pass\n");
    let project =
        Scratch::new(&[lib, ("test_tool.py", "import subprocess\n"), ("test_g.py", "import tool\ntool.g()\n")]);
    assert_eq!(
        rows(&project.json(&["tests", "f"])["tests"], &["file", "reason"]),
        ["test_tool.py name", "test_g.py nearby"]
    );
}

#[test]
fn a_diff_selects_its_own_tests_and_says_what_it_cannot_know() {
    let test = SHOP[7].1.replace("assert", "assert not");
    let project = edited(&SHOP, &[("tests/test_label.py", &test), ("poetry.lock", "x")]);
    let report = project.json(&["tests", "--changed", "HEAD"]);
    assert_eq!(
        rows(&report["tests"], &["file", "reason"]),
        ["tests/test_label.py changed", "tests/test_cart.py unseen"]
    );
    assert_eq!(report["complete"], false);
    assert_eq!(rows(&report["unknown_reach"], &["file", "cause"]), ["poetry.lock a lock file"]);
    assert_has(
        &project.run(&["tests", "--changed", "HEAD", "--format", "list"]).stderr,
        &["poetry.lock:1: a lock file"],
    );
}

#[test]
fn code_loaded_by_a_computed_name_selects_the_tests_of_its_loader() {
    let project = Scratch::new(&[
        ("plugin.py", "def run():\n    pass\n"),
        ("loader.py", "import importlib\ndef load(name):\n    return importlib.import_module(name)\n"),
        ("test_a.py", "import loader\ndef test_x():\n    loader.load('plug' + 'in').run()\n"),
    ]);
    let report = project.json(&["tests", "run"]);
    assert_eq!((strings(&report["test_files"]), &report["complete"]), (vec!["test_a.py"], &false.into()));
}
