//! The nodes through which most tests would reach everything are exact, and the likeliest tests come first.

use super::strings;
use crate::scratch::{Scratch, rows};

/// Whether the answer is complete, and the names of its test files without their folders.
fn answer(project: &Scratch, target: &str) -> (bool, Vec<String>) {
    let report = project.json(&["tests", target]);
    let name = |path: &str| path.rsplit(['/', '.']).nth(1).unwrap().to_owned();
    (report["complete"] == true, strings(&report["test_files"]).into_iter().map(name).collect())
}

#[track_caller]
fn assert_selects(project: &Scratch, target: &str, expected: &[&str]) {
    let (is_complete, mut tests) = answer(project, target);
    tests.sort();
    assert!(is_complete, "{target} has an unseen caller");
    assert_eq!(tests, expected, "{target}");
}

fn java_test(project: &Scratch, name: &str, imports: &str, body: &str) {
    let source = format!(
        "package p;\nimport org.junit.Test;\n{imports}public class {name} {{\n  @Test public void runs() {{ {body} }}\n}}\n"
    );
    project.write(&format!("src/test/java/p/{name}.java"), source);
}

/// `Box` has a method for each way in which one can come to run, and each calls its own method of `Log`.
fn java_project() -> Scratch {
    let logs = ["unused", "getter", "nested", "borrowed", "tested", "field"]
        .map(|name| format!("  static void {name}() {{}}\n"));
    let project = Scratch::new(&[(
        "src/main/java/p/Box.java",
        "package p;\npublic class Box {\n  public void shake(int times) { Log.unused(); }\n  public int getSize() { Log.getter(); return 1; }\n  \
         public static class Lid {\n    public Lid() { Log.nested(); }\n  }\n}\n",
    )]);
    project.write("src/main/java/p/Log.java", format!("package p;\nclass Log {{\n{}}}\n", logs.concat()));
    java_test(&project, "PlainTest", "", "new Box();");
    java_test(&project, "LidTest", "", "new Box.Lid();");
    project
}

#[test]
fn a_java_method_that_nothing_names_runs_only_as_an_accessor_or_by_reflection() {
    let project = java_project();
    java_test(&project, "MirrorTest", "", "new Box().getClass().getMethods();");
    assert_selects(&project, "Log.unused", &["MirrorTest"]);
    assert!(answer(&project, "Log.getter").1.contains(&"PlainTest".to_owned()));
    assert_selects(&project, "Log.nested", &["LidTest", "MirrorTest"]);
}

#[test]
fn borrowing_a_helper_of_another_test_runs_none_of_its_tests_but_extending_it_does() {
    let project = java_project();
    project.write(
        "src/test/java/p/OwnerTest.java",
        "package p;\nimport org.junit.Test;\npublic class OwnerTest {\n  static void sample() { Log.borrowed(); }\n  \
         @Test public void own() { new Runnable() { public void run() { Log.tested(); } }.run(); }\n}\n",
    );
    java_test(&project, "BorrowTest", "", "OwnerTest.sample();");
    java_test(&project, "ImportTest", "import static p.OwnerTest.sample;\n", "sample();");
    project.write("src/test/java/p/HeirTest.java", "package p;\npublic class HeirTest extends OwnerTest {}\n");
    assert_selects(&project, "Log.tested", &["HeirTest", "OwnerTest"]);
    assert!(answer(&project, "Log.borrowed").1.contains(&"BorrowTest".to_owned()));
}

#[test]
fn a_base_class_of_tests_runs_its_hooks_and_only_the_helpers_that_are_called() {
    let base = "import unittest\nimport app\n\nclass Base(unittest.TestCase):\n    def setUp(self):\n        app.start()\n\n    \
                def log_in(self):\n        app.log_in()\n";
    let test = |body| format!("from base import Base\n\nclass TestIt(Base):\n    def test_it(self):\n        {body}\n");
    let project = Scratch::new(&[
        ("app.py", "def start():\n    pass\n\ndef log_in():\n    pass\n"),
        ("tests/base.py", base),
        ("tests/test_guest.py", &test("self.setUp()")),
        ("tests/test_other.py", &test("pass")),
        ("tests/test_member.py", &test("self.log_in()")),
    ]);
    assert_selects(&project, "app.py::start", &["test_guest", "test_member", "test_other"]);
    assert_selects(&project, "app.py::log_in", &["test_member"]);
}

#[test]
fn unused_test_support_runs_nothing_unless_a_library_could_find_it() {
    let project = java_project();
    let support = |annotation| {
        format!(
            "package p;\nimport org.zork.Module;\n{annotation} class Timer {{\n  void go() {{ new Box.Lid(); }}\n}}\n"
        )
    };
    project.write("src/test/java/p/Timer.java", support(""));
    assert_selects(&project, "Log.nested", &["LidTest"]);
    assert!(!answer(&project, "Timer.go").0, "a test may read it as data");
    project.write("src/test/java/p/Timer.java", support("@Module"));
    assert!(!answer(&project, "Log.nested").0);
}

#[test]
fn a_page_among_test_data_names_code_only_for_its_readers() {
    let project = java_project();
    project.write("src/test/resources/pages/sample.html", "<p>{{ box.shake }}</p>\n");
    assert!(!answer(&project, "Log.unused").0, "nothing says who reads it");
    java_test(&project, "PageTest", "", "new Box(); String page = \"/pages/sample.html\";");
    assert_selects(&project, "Log.unused", &["PageTest"]);
    project.write("src/main/resources/templates/box.html", "<p>{{ box.shake }}</p>\n");
    assert!(!answer(&project, "Log.unused").0, "the product has a template too");
}

#[test]
fn a_subclass_that_the_product_creates_is_the_librarys_only_there() {
    let project = java_project();
    let listener = "package p;\nimport org.zork.Listener;\npublic class Ear extends Listener {\n  protected void hear() { Log.field(); }\n}\n";
    project.write("src/main/java/p/Ear.java", listener);
    java_test(&project, "HearTest", "", "new Ear().hear();");
    assert!(!answer(&project, "Log.field").0, "only a scan could find it");
    project.write(
        "src/main/java/p/Head.java",
        "package p;\npublic class Head {\n  static void grow() { new Ear(); }\n}\n",
    );
    java_test(&project, "GrowTest", "", "Head.grow();");
    assert_selects(&project, "Log.field", &["GrowTest", "HearTest"]);
}

#[test]
fn a_standard_base_calls_only_the_methods_that_it_has() {
    let project = java_project();
    let job = "package p;\npublic class Job implements Cloneable, Runnable {\n  public void run() { Log.field(); }\n  \
               public void report() { Log.tested(); }\n}\n";
    project.write("src/main/java/p/Job.java", job);
    java_test(&project, "MakeTest", "", "new Job();");
    java_test(&project, "UseTest", "", "Job job = new Job(); job.run(); job.report();");
    assert_selects(&project, "Log.field", &["MakeTest", "UseTest"]);
    assert_selects(&project, "Log.tested", &["UseTest"]);
    project.write("src/main/java/p/Job.java", job.replace("Cloneable", "java.util.EventListener"));
    assert_selects(&project, "Log.tested", &["MakeTest", "UseTest"]);
}

#[test]
fn a_base_that_is_called_like_its_heir_does_not_name_the_heir() {
    let test = |name, body| {
        format!("<?php\nnamespace T;\nclass {name} extends TestCase {{\n  public function testIt() {{ {body} }}\n}}\n")
    };
    let project = Scratch::new(&[
        ("src/Shop.php", "<?php\nnamespace S;\nclass Shop {\n  public static function open() {}\n}\n"),
        (
            "tests/TestCase.php",
            "<?php\nnamespace T;\nabstract class TestCase extends \\PHPUnit\\Framework\\TestCase {\n  \
             protected function openShop() { \\S\\Shop::open(); }\n}\n",
        ),
        ("tests/OpenTest.php", &test("OpenTest", "$this->openShop();")),
        ("tests/IdleTest.php", &test("IdleTest", "")),
    ]);
    assert_selects(&project, "Shop.open", &["OpenTest"]);
}

#[test]
fn the_tests_of_a_loader_are_those_of_all_that_a_plugin_calls() {
    let project = Scratch::new(&[
        (
            "load.py",
            "import importlib\n\ndef load(name):\n    return importlib.import_module(name)\n\ndef size():\n    pass\n",
        ),
        ("extra.py", "import tax\n\ndef go():\n    tax.rate()\n"),
        ("tax.py", "def rate():\n    pass\n"),
        ("test_one.py", "import load\n\ndef test_x(name):\n    load.load(name)\n"),
        ("test_two.py", "import load\n\ndef test_x():\n    load.size()\n"),
    ]);
    assert_selects(&project, "rate", &["test_one"]);
    assert_eq!(answer(&project, "go"), (false, vec!["test_one".to_owned(), "test_two".to_owned()]));
}

#[test]
fn a_test_that_unpickles_stored_data_may_run_any_class() {
    let test = |body| format!("import pickle\n\ndef test_x(data):\n    {body}.shake()\n");
    let project = Scratch::new(&[
        ("box.py", "class Box:\n    def shake(self):\n        pass\n"),
        ("test_box.py", "import box\n\ndef test_x():\n    box.Box().shake()\n"),
        ("test_file.py", &test("pickle.load(data)")),
        ("test_bytes.py", &test("pickle.loads(data)")),
        ("test_copy.py", &test("pickle.loads(pickle.dumps([]))")),
    ]);
    let (_, tests) = answer(&project, "Box.shake");
    assert_eq!(tests, ["test_box", "test_bytes", "test_file"]);
}

#[test]
fn a_program_calls_only_the_objects_that_it_makes() {
    let tool = |make| {
        format!(
            "import store\n\ndef main(thing):\n    {make}\n    thing.put()\n\nif __name__ == '__main__':\n    main(input())\n"
        )
    };
    let project = Scratch::new(&[
        ("store.py", "class Disk:\n    def put(self):\n        pass\n"),
        ("tool.py", &tool("pass")),
        ("test_disk.py", "import store\n\ndef test_x():\n    store.Disk().put()\n"),
        ("test_shell.py", "import subprocess\n\ndef test_x(command):\n    subprocess.run(command)\n"),
    ]);
    assert_selects(&project, "Disk.put", &["test_disk"]);
    project.write("tool.py", tool("store.Disk()"));
    assert_eq!(answer(&project, "Disk.put"), (false, vec!["test_disk".to_owned(), "test_shell".to_owned()]));
}

#[test]
fn a_sure_chain_comes_before_a_shorter_guess_and_is_the_tests_own() {
    let project = Scratch::new(&[
        (
            "store.py",
            "class Disk:\n    def put(self):\n        sync()\n\nclass Ram:\n    def put(self):\n        pass\n\ndef sync():\n    pass\n",
        ),
        ("app.py", "import store\n\ndef save():\n    store.sync()\n\ndef close():\n    save()\n"),
        ("test_a_guess.py", "import store\n\ndef test_x(thing):\n    store.Disk()\n    thing.put()\n"),
        ("test_b_sure.py", "import app\n\ndef test_x():\n    app.save()\n"),
        (
            "test_c_far.py",
            "import app, store\n\ndef test_x(thing):\n    store.Ram()\n    thing.put()\n    app.close()\n",
        ),
    ]);
    let report = project.json(&["tests", "sync"]);
    assert_eq!(strings(&report["test_files"]), ["test_b_sure.py", "test_c_far.py", "test_a_guess.py"]);
    assert_eq!(rows(&report["tests"][1]["chain"], &["symbol"]), ["test_x", "close", "save", "sync"]);
    assert_eq!(project.json(&["impact", "sync"])["test_files"], report["test_files"]);
}

#[test]
fn a_name_in_a_string_is_found_only_in_a_module_that_is_loaded() {
    let test = |imports| format!("{imports}\n\ndef test_it():\n    assert 'paint'\n");
    let project = Scratch::new(&[
        ("app.py", "import brush\n"),
        ("brush.py", "def paint():\n    pass\n"),
        ("other.py", "import importlib\n\ndef load(name):\n    return importlib.import_module(name)\n"),
        ("test_loads.py", &test("import app")),
        ("test_apart.py", &test("import other")),
        ("test_computes.py", &test("from other import load\nload(input())")),
    ]);
    assert_selects(&project, "brush.py::paint", &["test_computes", "test_loads"]);
    for (module, loader) in [("pkgutil", "resolve_name"), ("pydoc", "locate"), ("werkzeug.utils", "import_string")] {
        project.write(
            "other.py",
            format!("from {module} import {loader}\n\ndef load(name):\n    return {loader}(name)\n"),
        );
        assert_selects(&project, "brush.py::paint", &["test_computes", "test_loads"]);
    }
}

#[test]
fn a_script_that_loads_nothing_runs_only_its_own_code() {
    let script = "#!/usr/bin/env ruby\nmodule Shop\n  def self.notes\n    1\n  end\nend\nclass Order\nend\nOrder.new.total\nShop.notes\n";
    let project = Scratch::new(&[
        ("lib/order.rb", "class Order\n  def total\n    1\n  end\nend\n"),
        ("bin/notes.rb", script),
        ("test/order_test.rb", "require_relative '../lib/order'\nOrder.new.total\n"),
        ("test/shell_test.rb", "system(ENV['COMMAND'])\n"),
    ]);
    assert_selects(&project, "lib/order.rb:2", &["order_test"]);
    assert!(!answer(&project, "Shop.notes").0, "a test may start the script");
    project.write("bin/notes.rb", script.replace("module Shop", "require_relative '../lib/order'\nmodule Shop"));
    assert!(!answer(&project, "lib/order.rb:2").0);
}

#[test]
fn a_template_that_only_a_program_reads_names_code_only_for_it() {
    let reader = |package, function| format!("package {package}\n\nfunc {function}() {{ println(\"sum.tmpl\") }}\n");
    let project = Scratch::new(&[
        ("go.mod", "module m\n"),
        ("sum.go", "package m\n\ntype Sum int\n\nfunc (s Sum) Add() {}\n"),
        ("sum_test.go", "package m\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) { Sum(1).Add() }\n"),
        ("gen/sum.tmpl", "{{.Add}}\n"),
        ("gen/main.go", &reader("main", "main")),
    ]);
    assert_selects(&project, "Sum.Add", &["sum_test"]);
    project.write("page/page.go", reader("page", "Show"));
    assert!(!answer(&project, "Sum.Add").0, "a library reads it too");
}

#[test]
fn a_library_holds_a_class_that_the_product_creates_once_its_file_is_loaded() {
    let test = |module| format!("import {module}\n\ndef test_it():\n    pass\n");
    let project = Scratch::new(&[
        ("store.py", "from zork import Base\n\nclass Store(Base):\n    def fetch(self):\n        pass\n"),
        ("app.py", "from store import Store\n"),
        ("other.py", ""),
        ("test_app.py", &test("app")),
        ("test_other.py", &test("other")),
    ]);
    assert!(!answer(&project, "Store.fetch").0, "only the library can be creating it");
    project.write("app.py", "from store import Store\n\ndef start():\n    return Store()\n");
    assert_selects(&project, "Store.fetch", &["test_app"]);
}

#[test]
fn a_string_or_a_name_runs_nothing_that_is_only_declared() {
    let project = Scratch::new(&[
        ("codes.d.ts", "import { check } from './check'\nexport declare const custom: { size: typeof check }\n"),
        ("check.ts", "export function check() {}\ncheck()\n"),
        ("other.ts", "export const kind = 'custom'\n"),
        ("check.test.ts", "import './check'\n"),
        ("other.test.ts", "import { kind } from './other'\nconsole.log(kind, JSON.parse('').size)\n"),
    ]);
    let report = project.json(&["tests", "check.ts::check"]);
    assert_eq!(strings(&report["test_files"]), ["check.test.ts"]);
}

#[test]
fn a_placeholder_in_settings_names_no_member() {
    let project = java_project();
    project.write("src/main/resources/application.yml", "size: ${box.shake}\n");
    assert!(answer(&project, "Log.unused").0);
    project.write("src/main/resources/application.yml", "size: '#{box.shake(1)}'\n");
    assert!(!answer(&project, "Log.unused").0, "an expression may call it");
    project.write("src/main/resources/application.yml", "");
    project.write("conf/box.yml", "size: ${box.shake}\n");
    assert!(!answer(&project, "Log.unused").0, "it may be a template");
}

/// A library holds `start`, which only makes a `Kiln`.
fn kiln_project() -> Scratch {
    Scratch::new(&[
        (
            "main.py",
            "import zork, kiln\ndef start():\n    return kiln.Kiln()\nzork.add(start)\nif __name__ == '__main__':\n    pass\n",
        ),
        ("kiln.py", "class Kiln:\n    def fire(self):\n        pass\ndef use(thing):\n    thing.fire()\n"),
        ("test_made.py", "import kiln\ndef test_x():\n    kiln.use(kiln.Kiln())\n"),
        ("test_apart.py", "import kiln\ndef test_x():\n    pass\n"),
    ])
}

#[test]
fn an_object_that_unseen_code_makes_affects_only_the_tests_that_may_call_it() {
    let project = kiln_project();
    assert_selects(&project, "Kiln.fire", &["test_made"]);
    project.write("test_given.py", "import kiln\ndef test_x(thing):\n    kiln.use(thing)\n");
    assert_eq!(answer(&project, "Kiln.fire"), (false, vec!["test_made".to_owned(), "test_given".to_owned()]));
    project.write("main.py", "import zork, kiln\ndef start():\n    kiln.use(kiln.Kiln())\nzork.add(start)\nif __name__ == '__main__':\n    pass\n");
    assert_eq!(answer(&project, "Kiln.fire").1.len(), 3);
}

#[test]
fn unseen_code_runs_nothing_by_way_of_a_test_case() {
    let project = Scratch::new(&[
        ("page.html", "{{ oven.heat }}\n"),
        ("glaze.py", "def mix():\n    pass\n"),
        (
            "test_fake.py",
            "import glaze\nclass Fake:\n    def heat(self):\n        glaze.mix()\ndef test_x():\n    Fake()\n",
        ),
        ("test_apart.py", "import glaze\ndef test_x():\n    pass\n"),
    ]);
    assert_selects(&project, "mix", &["test_fake"]);
}

#[test]
fn a_file_that_pytest_is_told_to_ignore_is_not_read_for_that() {
    let conftest = "import pytest\nslow = ['shop/tax.py']\ncollect_ignore = []\ncollect_ignore += slow\n";
    let project = Scratch::new(&[
        ("conftest.py", conftest),
        ("shop/tax.py", "def rate():\n    pass\n"),
        ("test_tax.py", "from shop.tax import rate\ndef test_x():\n    rate()\n"),
        ("test_apart.py", "def test_x():\n    pass\n"),
    ]);
    assert_selects(&project, "rate", &["test_tax"]);
    project.write("conftest.py", format!("{conftest}open(slow[0])\n"));
    assert_selects(&project, "rate", &["test_apart", "test_tax"]);
}

#[test]
fn a_path_converter_runs_for_the_tests_that_boot_django() {
    let project = Scratch::new(&[
        ("settings.py", "ROOT_URLCONF = 'urls'\n"),
        (
            "urls.py",
            "from django.urls import register_converter\nfrom years import Year\nregister_converter(Year, 'year')\nurlpatterns = []\n",
        ),
        ("years.py", "class Year:\n    def to_python(self, text):\n        pass\n"),
        (
            "test_site.py",
            "from django.test import TestCase\nimport settings\nclass T(TestCase):\n    def test_x(self):\n        pass\n",
        ),
        ("test_apart.py", "import years\ndef test_x():\n    pass\n"),
    ]);
    assert_selects(&project, "to_python", &["test_site"]);
}

#[test]
fn a_folder_in_a_string_excuses_an_orphan_only_where_few_files_are_imported() {
    let project = Scratch::new(&[
        ("depgraph.toml", "[rules.no-orphans]\n"),
        (
            "main.py",
            "import shop.parts.a, shop.parts.b\nFOLDERS = ['shop/parts', 'shop/hooks']\nif __name__ == '__main__':\n    pass\n",
        ),
        ("shop/parts/a.py", "A = 1\n"),
        ("shop/parts/b.py", "B = 1\n"),
        ("shop/parts/unused.py", "C = 1\n"),
        ("shop/hooks/found.py", "D = 1\n"),
    ]);
    let report = project.run(&["check"]).stdout;
    assert!(report.contains("nothing uses shop/parts/unused.py") && !report.contains("found.py"), "{report}");
}

#[test]
fn a_file_that_only_adds_to_the_types_of_others_is_no_orphan() {
    let augmentation =
        "import { Node } from './node';\ndeclare module 'tree' {\n  interface Leaf { node: Node }\n}\nexport {};\n";
    let project = Scratch::new(&[
        ("depgraph.toml", "[rules.no-orphans]\n"),
        ("node.ts", "export class Node {}\n"),
        ("types.ts", augmentation),
        ("unused.ts", &format!("{augmentation}export const size = 1;\n")),
    ]);
    let report = project.run(&["check"]).stdout;
    assert!(report.contains("nothing uses unused.ts") && !report.contains("types.ts"), "{report}");
}
