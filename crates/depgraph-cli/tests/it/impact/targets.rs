//! What a target names, and what it reaches.

use super::{SHOP, repository, strings};
use crate::scratch::{Run, Scratch, assert_has, rows};

#[test]
fn a_symbol_reaches_only_its_own_users() {
    let project = Scratch::new(&SHOP);
    for target in ["net", "price.net", "price.py::net", "price.py:2", "price.py:1:5"] {
        let report = project.json(&["impact", target]);
        assert_eq!(strings(&report["seed_files"]), ["price.py"], "{target}");
        assert_eq!(strings(&report["direct_dependents"]), ["cart.py"]);
        assert_eq!(strings(&report["transitive_dependents"]), ["app.py", "checkout.py"]);
        assert_eq!(strings(&report["test_files"]), ["tests/test_cart.py"]);
        assert_eq!((&report["total_affected"], &report["files_beyond"]), (&5.into(), &1.into()));
    }
    let report = project.json(&["impact", "net"]);
    let dependent =
        |file: &str| report["dependents"].as_array().unwrap().iter().find(|one| one["file"] == file).unwrap();
    let references = rows(&dependent("cart.py")["references"], &["line", "type", "confidence", "text"]);
    assert_eq!(references, ["1 import exact from price import net", "5 call exact return net(1)"]);
    assert_eq!(strings(&dependent("app.py")["via"]), ["price.py", "cart.py", "checkout.py"]);
}

#[test]
fn a_file_a_folder_and_a_domain_reach_their_importers() {
    let report = Scratch::new(&SHOP).json(&["impact", "price.py", "--depth", "1"]);
    assert_eq!(strings(&report["direct_dependents"]), ["cart.py", "label.py"]);
    assert_eq!((&report["files_beyond"], &report["tests_beyond"]), (&3.into(), &2.into()));

    let shop = Scratch::shop();
    for target in ["shop/utils", "utils", "shop.utils"] {
        let report = shop.json(&["impact", target]);
        assert_eq!(strings(&report["direct_dependents"]), ["shop/cart/items.py", "shop/pay/card.py"], "{target}");
    }
}

#[test]
fn a_path_is_read_from_the_current_folder() {
    let project = repository(1, &[("pkg/a.py", "def f():\n    pass\n"), ("b.py", "from pkg.a import f\n")]);
    let run =
        Run::of(project.command(&["impact", "a.py::f", "--format", "list"]).current_dir(project.root().join("pkg")));
    assert_eq!(run.stdout, "pkg/a.py\nb.py\n");
}

#[test]
fn a_package_initializer_reaches_whoever_imports_from_the_package() {
    let project = Scratch::new(&[("pkg/__init__.py", "print()\n"), ("pkg/a.py", ""), ("b.py", "import pkg.a\n")]);
    assert_eq!(strings(&project.json(&["impact", "pkg/__init__.py"])["direct_dependents"]), ["b.py"]);
}

#[test]
fn a_bad_target_lists_what_may_have_been_meant() {
    let project = Scratch::new(&SHOP);
    project.write("other.py", "class Order:\n    def total(self):\n        pass\n");
    assert_has(&project.error(&["impact", "total"]), &["ambiguous", "cart.py::total", "other.py::Order.total"]);
    assert_has(&project.error(&["tests", "serv"]), &["did you mean", "app.py::serve"]);
    assert_has(&project.error(&["impact", "prise.py"]), &["did you mean", "price.py"]);
    assert_has(&project.error(&["impact", "price.py::gross"]), &["does not define `gross`", "price.py::net"]);
    assert_has(&project.error(&["impact", "price.py:99"]), &["has no line 99"]);
    assert_has(&project.error(&["impact"]), &["TARGET"]);
    assert_eq!(strings(&project.json(&["impact", "Order.total"])["seed_files"]), ["other.py"]);
}

#[test]
fn several_targets_show_what_they_share() {
    let project = Scratch::new(&SHOP);
    project.write("both.py", "import price\n\n\ndef f():\n    return price.net(1), price.name()\n");
    let report = project.json(&["impact", "--target", "net", "name"]);
    assert_eq!(strings(&report["shared_dependents"]), ["both.py"]);
    assert_eq!(report, project.json(&["impact", "net", "name"]));
}

#[test]
fn a_match_by_name_needs_code_that_can_reach_the_member() {
    let user = "def f(thing):\n    thing.archive()\n";
    let project = Scratch::new(&[
        ("order.py", "class Order:\n    def archive(self):\n        pass\n"),
        ("near.py", &format!("import order\n{user}")),
        ("stranger.py", user),
        ("foreign.py", "import order\nfrom shutil import archive\narchive()\n"),
    ]);
    let report = project.json(&["impact", "Order.archive"]);
    assert_eq!(strings(&report["direct_dependents"]), ["near.py"]);
    assert_eq!(rows(&report["dependents"][0]["references"], &["line", "confidence"]), ["3 name"]);
}

#[test]
fn an_override_reaches_the_callers_of_what_it_overrides() {
    let project = Scratch::new(&[
        ("base.py", "class Shape:\n    def area(self):\n        pass\n"),
        ("square.py", "from base import Shape\nclass Square(Shape):\n    def area(self):\n        pass\n"),
        ("circle.py", "from base import Shape\nclass Circle(Shape):\n    def area(self):\n        pass\n"),
        ("draw.py", "from base import Shape\ndef draw(shape: Shape):\n    shape.area()\n"),
    ]);
    assert_eq!(strings(&project.json(&["impact", "Square.area"])["direct_dependents"]), ["draw.py"]);
    assert_eq!(
        strings(&project.json(&["impact", "Shape.area"])["direct_dependents"]),
        ["circle.py", "draw.py", "square.py"]
    );
}

#[test]
fn scope_narrows_only_what_is_followed_past_the_first_hop() {
    let project = repository(10, &SHOP);
    let reached =
        |scope: &str| rows(&project.json(&["impact", "net", "--scope", scope])["dependents"], &["depth"]).len();
    assert_eq!([reached("global"), reached("working"), reached("branch")], [3, 1, 1]);
    super::git(&project, &["switch", "--create", "topic"]);
    super::commit(&project, 1, &[("cart.py", &format!("{}# More.\n", SHOP[1].1))]);
    assert_eq!([reached("working"), reached("branch")], [1, 2]);
    project.write("cart.py", format!("{}# Yet more.\n", SHOP[1].1));
    assert_eq!(reached("working"), 2);
}

#[test]
fn a_sibling_that_calls_the_base_on_itself_is_not_reached() {
    let heir = |name: &str| {
        format!("from base import Shape\nclass {name}(Shape):\n    def area(self):\n        super().area()\n")
    };
    let base = "class Shape:\n    def area(self):\n        pass\n";
    let project = Scratch::new(&[("base.py", base), ("square.py", &heir("Square")), ("circle.py", &heir("Circle"))]);
    assert_eq!(strings(&project.json(&["impact", "Square.area"])["direct_dependents"]), [""; 0]);
}

#[test]
fn inside_a_file_only_the_steps_past_a_public_definition_cost_a_hop() {
    let project = Scratch::new(&[
        ("lib.py", "def _a(): pass\ndef _b(): _a()\ndef c(): _b()\ndef d(): c()\n"),
        ("near.py", "import lib\ndef f(): lib.c()\n"),
        ("far.py", "import lib\ndef f(): lib.d()\n"),
        ("examples/demo.py", "import lib\ndef f(): lib.c()\n"),
    ]);
    let dependents = rows(&project.json(&["impact", "_a"])["dependents"], &["file", "depth", "scored"]);
    assert_eq!(dependents, ["near.py 1 true", "far.py 2 true", "examples/demo.py 1 false"]);
}

#[test]
fn an_empty_target_is_named_as_such() {
    assert_has(&Scratch::shop().error(&["impact", ""]), &["the target is empty"]);
}
