//! `uses`, and `why` between definitions.

use serde_json::json;

use crate::scratch::{Scratch, assert_has, rows};

const SHAPES: &str = "\
class Shape:
    def area(self):
        return 0


class Square(Shape):
    def area(self):
        return side() ** 2


class Cube(Square):
    def area(self):
        return 6 * super().area()


class Dot(Shape):
    def area(self):
        return super().area()


def side():
    return 2
";

const REPORT: &str = "\
from shapes import Shape, Square


def total(shape: Shape):
    return shape.area()


def square():
    return Square().area()


def guess(thing):
    return thing.area()


def later():
    import export
    return export.write()
";

fn project() -> Scratch {
    Scratch::new(&[
        ("shapes.py", SHAPES),
        ("report.py", REPORT),
        ("export.py", "def write():\n    return write()\n"),
        ("main.py", "import report\n\nSIZE = report.square()\n"),
        ("tests/test_side.py", "from shapes import side\n\n\ndef test_side():\n    assert side()\n"),
    ])
}

fn uses(project: &Scratch, args: &[&str], keys: &[&str]) -> Vec<String> {
    rows(&project.json(&[&["uses"], args].concat())["uses"], keys)
}

#[test]
fn uses_in_the_same_file_and_in_tests_count() {
    assert_eq!(
        uses(&project(), &["side"], &["file", "line", "from", "type", "test", "text"]),
        [
            "shapes.py 8 Square.area call false return side() ** 2",
            "tests/test_side.py 1 null import true from shapes import side",
            "tests/test_side.py 5 test_side call true assert side()",
        ]
    );
}

#[test]
fn a_method_is_used_through_its_base_but_not_by_a_sibling_and_matches_by_name_come_last() {
    let project = project();
    assert_eq!(
        uses(&project, &["Square.area"], &["file", "line", "target", "type"]),
        [
            "report.py 5 Shape.area call",
            "report.py 9 Square.area call",
            "shapes.py 12 Square.area inheritance",
            "shapes.py 13 Square.area call",
            "report.py 13 Square.area call",
        ]
    );
    assert_eq!(uses(&project, &["Square.area"], &["confidence"])[4], "name");
    let text = project.stdout(&["uses", "Square.area"]);
    assert_has(&text, &["has 4 uses in 2 files, and 1 match by name", "9  in square  return Square().area()"]);
    assert!(text.find("By name alone") < text.find("thing.area()"), "{text}");
}

#[test]
fn a_class_is_not_used_by_the_uses_of_its_members_and_a_file_not_by_itself() {
    let project = project();
    assert_eq!(uses(&project, &["Square"], &["file", "line"]), ["report.py 1", "report.py 9", "shapes.py 11"]);
    assert_eq!(project.stdout(&["uses", "shapes.py", "--format", "list"]), "report.py\ntests/test_side.py\n");
    assert_eq!(project.stdout(&["uses", "export.py", "--format", "list"]), "report.py\n");
}

#[test]
fn callees_say_where_they_are_defined() {
    let project = project();
    let report = project.json(&["uses", "report.py::square", "--callees"]);
    assert_eq!(rows(&report["uses"], &["line", "target"]), ["9 Square", "9 Square.area"]);
    assert_eq!(report["uses"][1]["defined_at"], json!({ "file": "shapes.py", "line": 7 }));
    assert_eq!(uses(&project, &["guess", "--callees"], &["target", "confidence", "defined_at"]), ["area name null"]);
    assert_eq!(uses(&project, &["write", "--callees"], &["line", "target"]), ["2 write"]);
}

#[test]
fn implementations_are_found_at_any_depth() {
    let project = project();
    let of = |target| uses(&project, &[target, "--implementations"], &["from", "target"]);
    assert_eq!(of("Shape"), ["Square Shape", "Cube Square", "Dot Shape"]);
    assert_eq!(of("Square.area"), ["Cube.area Square.area"]);
    assert_has(&project.stdout(&["uses", "Cube", "--implementations"]), &["has no implementation"]);
}

#[test]
fn what_a_library_is_handed_is_not_shown_as_unused() {
    let project = Scratch::new(&[("jobs.py", "import timers\n\n\n@timers.hourly\ndef purge():\n    pass\n")]);
    assert_eq!(rows(&project.json(&["uses", "purge"])["unseen_callers"], &["file", "line"]), ["jobs.py 4"]);
    assert_has(&project.stdout(&["uses", "purge"]), &["has no known use", "may also be used unseen"]);
}

#[test]
fn an_ambiguous_or_unknown_target_gives_candidates() {
    let project = project();
    assert_has(&project.error(&["uses", "area"]), &["ambiguous", "shapes.py::Dot.area", "shapes.py::Square.area"]);
    assert_has(&project.error(&["uses", "sidee"]), &["shapes.py::side"]);
    assert_has(&project.error(&["why", "total", "sidee"]), &["shapes.py::side"]);
}

#[test]
fn why_follows_definitions_through_dispatch() {
    let project = project();
    let report = project.json(&["why", "total", "side"]);
    assert_eq!(rows(&report["steps"], &["symbol", "line"]), ["total 5", "Square.area 8", "side 21"]);
    assert_eq!(report["path"], json!(["report.py", "shapes.py"]));
    assert_eq!(report["chain"][0]["definitions"], json!(["Square.area"]));
    assert_has(&project.stdout(&["why", "total", "side"]), &["report.py:5  return shape.area()  total → Square.area"]);
    assert_has(&project.stdout(&["why", "guess", "side"]), &["may depend on", "guess ⇢ Square.area"]);
    assert_eq!(project.json(&["why", "side", "total"])["found"], false);
}

#[test]
fn a_definition_depends_on_itself_only_through_a_cycle() {
    let project = project();
    assert_eq!(project.json(&["why", "write", "write"])["found"], true);
    assert_eq!(project.json(&["why", "side", "side"])["found"], false);
}

#[test]
fn why_names_the_definitions_that_cross_each_import() {
    let report = project().json(&["why", "main.py", "shapes.py"]);
    assert_eq!(report["chain"][0]["definitions"], json!(["square"]));
    assert_eq!(report["chain"][1]["definitions"], json!(["Shape", "Square", "Shape.area", "Square.area"]));
}

#[test]
fn when_load_keeps_to_what_happens_on_loading() {
    let project = project();
    let found = |to, when| project.json(&["why", "main.py", to, "--when", when])["found"].as_bool();
    assert_eq!([found("export.py", "lazy"), found("export.py", "load")], [Some(true), Some(false)]);
    assert_eq!([found("side", "load"), found("total", "load")], [Some(true), Some(false)]);
}

#[test]
fn one_overload_uses_another_and_a_line_that_names_a_module_uses_that() {
    let java = "class Pen {\n  void put(int a) {}\n  void put(String a) {\n    put(1);\n  }\n}\n";
    let report = Scratch::new(&[("Pen.java", java)]).json(&["impact", "Pen.java:2"]);
    assert_eq!(rows(&report["local_references"], &["line", "target"]), ["4 Pen.put"]);

    let user = "import hooks\n\ndef start(manager):\n    manager.add(hooks)\n    hooks.begin()\n";
    let report = Scratch::new(&[("hooks.py", "def begin():\n    pass\n"), ("app.py", user)]).json(&["impact", "begin"]);
    assert_eq!(rows(&report["dependents"][0]["references"], &["line", "target"]), ["4 hooks.py", "5 begin"]);
}
