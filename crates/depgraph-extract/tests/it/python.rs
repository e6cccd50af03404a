mod types;

use crate::support::{check, check_outside, check_references, check_symbols, graph};

#[test]
fn the_place_of_a_statement_gives_its_kind() {
    let main = "import a\nclass C:\n    import b\n    def f(self):\n        import c\n        if TYPE_CHECKING:\n            import d\n\
                if not TYPE_CHECKING:\n    import e\nelse:\n    import f\nimportlib.import_module('g')\n";
    let mut files = vec![("m.py", main)];
    files.extend(["a.py", "b.py", "c.py", "d.py", "e.py", "f.py", "g.py"].map(|path| (path, "")));
    check(
        &files,
        &[
            "m.py -> a.py",
            "m.py -> b.py",
            "m.py -> c.py lazy",
            "m.py -> d.py type",
            "m.py -> e.py",
            "m.py -> f.py type",
            "m.py -> g.py lazy",
        ],
    );
}

#[test]
fn a_statement_counts_once_however_many_names_it_has() {
    let graph = graph(&[("m.py", "from a import (\n  x,\n  y,\n)\nimport a"), ("a.py", "")]);
    let evidence: Vec<_> = graph.edges()[0].evidence.iter().map(|one| (one.line, &*one.text)).collect();
    assert_eq!(evidence, [(1, "from a import ( x, y, )"), (5, "import a")]);
}

#[test]
fn a_syntax_error_costs_no_import() {
    let broken = "x = call(1,\nimport a\ns = 'open\n<<<<<<< HEAD\nimport b\n=======\nimport c\n>>>>>>> other\n";
    check(
        &[("m.py", broken), ("a.py", ""), ("b.py", ""), ("c.py", "")],
        &["m.py -> a.py", "m.py -> b.py", "m.py -> c.py"],
    );
}

#[test]
fn what_has_no_edge_is_accounted_for() {
    let main = "import os.path, requests.auth, p.gone\nfrom . import fast\nimport_module(name)\nfrom p import made";
    check_outside(
        &[
            ("p/__init__.py", ""),
            ("p/m.py", main),
            ("p/fast.pyx", ""),
            ("p/made.py", ""),
            (".depgraphignore", "made.py"),
        ],
        &[
            "p/m.py: os standard",
            "p/m.py: requests package",
            "p/m.py: p.gone not-found",
            "p/m.py: p/fast.pyx asset",
            "p/m.py: import_module computed",
            "p/m.py: p skipped",
        ],
    );
}

#[test]
fn setup_files_name_the_source_root() {
    for setup in
        [("setup.py", "setup(package_dir={'': 'code'})"), ("setup.cfg", "[options]\npackage_dir =\n    =code\n")]
    {
        check(&[setup, ("code/p/__init__.py", ""), ("tests/t.py", "import p")], &["tests/t.py -> code/p/__init__.py"]);
    }
}

#[test]
fn definitions_span_their_decorators() {
    let source = "LIMIT = 1\n@wrap\nclass A:\n    size = 2\n    def __init__(self):\n        self.x = 1\n    @property\n    def y(self):\n        z = 3\n";
    check_symbols(
        &[("m.py", source)],
        &[
            "LIMIT variable 1-1",
            "A class 2-9",
            "A.size field 4-4",
            "A.__init__ constructor 5-6",
            "A.x field 6-6",
            "A.y method 7-9",
        ],
    );
}

#[test]
fn references_follow_barrels_types_and_bases() {
    let shop = "class Base:\n    def save(self): pass\nclass Order(Base):\n    def __init__(self): self.cart = Cart()\n\
                class Cart:\n    def total(self): pass\ndef find() -> 'Order': pass\n";
    let user = "import p\nfrom lib import find as theirs\ndef run(thing, find):\n    p.find().cart.total()\n    order = p.shop.Order()\n    \
                order.save()\n    thing.total()\n    find()\n    theirs()\n    patch('p.shop.Cart')\n";
    check_references(
        &[("p/__init__.py", "from .shop import *"), ("p/shop.py", shop), ("m.py", user)],
        "run",
        &[
            "p/__init__.py value",
            "p/shop.py value",
            "find call",
            "Order.cart value inferred",
            "Cart.total call inferred",
            "Order call",
            "Order.__init__ call",
            "Base.save call inferred",
            "?.total call",
            "Cart mock",
        ],
    );
}

#[test]
fn an_override_refers_to_what_it_overrides() {
    let source = "class A:\n    def f(self): pass\nclass B(A): pass\nclass C(B):\n    def f(self): super().f()\n";
    check_references(&[("m.py", source)], "C.f", &["A.f override", "A.f call"]);
}

#[test]
fn a_chain_of_re_exports_has_no_limit() {
    let length = 5000;
    let mut files: Vec<_> = (0..length).map(|n| (format!("m{n}.py"), format!("from m{} import f", n + 1))).collect();
    files.push((format!("m{length}.py"), "def f(): pass".into()));
    files.push(("a.py".into(), "from m0 import f\ndef run(): f()".into()));
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    check_references(&files, "run", &["f call"]);
}

#[test]
fn a_large_barrel_finds_each_name() {
    let mut files: Vec<_> =
        (0..40).map(|n| (format!("p/m{n}.py"), format!("def f{n}(): pass\ndef _hidden(): pass"))).collect();
    files
        .push(("p/__init__.py".into(), (0..40).map(|n| format!("from .m{n} import *\n")).collect::<Vec<_>>().concat()));
    files.push(("a.py".into(), "from p import *\ndef run(): f7(); f39(); _hidden()".into()));
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    check_references(&files, "run", &["f7 call", "f39 call"]);
}

#[test]
fn a_project_among_the_tests_supplies_no_one_unasked() {
    let files = [("app/m.py", "from dbt import version"), ("tests/pyproject.toml", ""), ("tests/dbt/__init__.py", "")];
    check_outside(&files, &["app/m.py: dbt package"]);
}

#[test]
fn a_class_body_does_not_see_its_later_methods() {
    let source = "def json(): pass\nclass A:\n    codec = json\n    def json(self): pass\n    again = json\n";
    check_references(&[("m.py", source)], "A.codec", &["json value"]);
    check_references(&[("m.py", source)], "A.again", &["A.json value"]);
}

#[test]
fn an_example_that_is_a_package_imports_from_its_own_folder() {
    check(
        &[
            ("examples/shop/__init__.py", ""),
            ("examples/shop/helper.py", ""),
            ("examples/shop/models/__init__.py", ""),
            ("examples/shop/models/items.py", "import helper"),
            ("kit/__init__.py", ""),
            ("kit/helper.py", ""),
            ("kit/models/__init__.py", ""),
            ("kit/models/items.py", "import helper"),
        ],
        &["examples/shop/models/items.py -> examples/shop/helper.py"],
    );
}
