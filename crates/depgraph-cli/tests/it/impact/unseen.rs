//! What cannot be seen widens the answer, and what can be seen keeps it narrow. `zork` is a framework that nobody knows.

use serde_json::Value;

use super::{edited, strings};
use crate::scratch::{Scratch, rows};

type Files<'a> = &'a [(&'a str, &'a str)];

/// A module with a test of its own, which is in no list unless the answer is wide.
const UNITS: [(&str, &str); 2] =
    [("units.py", "def inches():\n    pass\n"), ("test_units.py", "import units\ndef test_x():\n    units.inches()\n")];

fn causes(report: &Value) -> Vec<String> {
    rows(&report["unknown_reach"], &["file", "line"])
}

/// `target` has an unseen caller, with `place` as the nearest sign, and `test` is listed by both commands.
#[track_caller]
fn assert_unseen(files: Files, target: &str, place: &str, test: &str) {
    let project = Scratch::new(files);
    for command in ["tests", "impact"] {
        let report = project.json(&[command, target]);
        assert_eq!(causes(&report).first().map(String::as_str), Some(place), "{command}: {report:#}");
        assert_eq!(report["complete"], false);
        assert!(strings(&report["test_files"]).contains(&test), "{command}: {}", report["test_files"]);
    }
    let text = project.stdout(&["impact", target]);
    assert!(!text.starts_with("SAFE") && !text.contains("ZERO RESULTS VERIFIED"), "{text}");
}

#[track_caller]
fn assert_complete(files: Files, target: &str, tests: &[&str]) {
    let report = Scratch::new(files).json(&["tests", target]);
    assert_eq!((strings(&report["test_files"]), &report["unknown_reach"]), (tests.to_vec(), &Value::Array(Vec::new())));
}

#[track_caller]
fn selected_by_diff(before: Files, after: Files) -> Vec<String> {
    let list = edited(before, after).stdout(&["tests", "--changed", "HEAD", "--format", "list"]);
    list.lines().map(str::to_owned).collect()
}

fn with_units<'a>(files: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
    [files, &UNITS].concat()
}

#[test]
fn a_foreign_decorator_base_or_argument_hands_code_to_a_library() {
    for (source, line) in [
        ("import zork, tax\n@zork.on('x')\ndef go():\n    tax.rate()\n", 2),
        ("import zork, tax\nhub = zork.Hub()\n@hub.on\ndef go():\n    tax.rate()\n", 3),
        ("import zork, tax\nclass Go(zork.Job):\n    def work(self):\n        tax.rate()\n", 2),
        ("import zork, tax\ndef go():\n    tax.rate()\nzork.add('x', go)\n", 4),
        ("import zork, tax\ndef go():\n    tax.rate()\ndef set_up():\n    zork.add(go)\n", 5),
    ] {
        let main = ("main.py", "import web\nif __name__ == '__main__':\n    pass\n");
        let files = with_units(&[("web.py", source), main, ("tax.py", "def rate():\n    pass\n")]);
        assert_unseen(&files, "rate", &format!("web.py {line}"), "test_units.py");
        assert_complete(&files, "inches", &["test_units.py"]);
    }
}

#[test]
fn every_language_with_reflection_hands_code_over() {
    let junit = "class UnitsTest { @Test void x() { new Units(); } }";
    let cases: [(Files, &str); 6] = [
        (
            &[
                ("Go.java", "import zork.Job;\n@Job class Go { void work() {} }"),
                ("Units.java", "class Units {}"),
                ("src/test/java/UnitsTest.java", junit),
            ],
            "Go.java 2",
        ),
        (
            &[
                ("Go.kt", "import zork.Job\nclass Go : Job() {\n  fun work() {}\n}"),
                ("Units.kt", "class Units"),
                ("src/test/java/UnitsTest.java", junit),
            ],
            "Go.kt 2",
        ),
        (
            &[
                ("Go.cs", "using Zork;\nclass Go : IJob { public void work() {} }"),
                ("Units.cs", "class Units {}"),
                ("tests/UnitsTests.cs", "class UnitsTests { [Fact] void X() { new Units(); } }"),
            ],
            "Go.cs 2",
        ),
        (
            &[
                ("Go.php", "<?php\nclass Go extends \\Zork\\Job { function work() {} }"),
                ("Units.php", "<?php class Units {}"),
                ("tests/UnitsTest.php", "<?php class UnitsTest { function testX() { new Units; } }"),
            ],
            "Go.php 2",
        ),
        (
            &[
                ("lib/go.rb", "\nclass Go < Zork::Job\n  def work; end\nend"),
                ("lib/units.rb", "class Units; end"),
                ("test/units_test.rb", "Units.new"),
            ],
            "lib/go.rb 2",
        ),
        (
            &[
                ("go.ts", "import { job } from 'zork'\n@job class Go { work() {} }"),
                ("units.ts", "export const a = 1"),
                ("units.test.ts", "import './units'"),
            ],
            "go.ts 2",
        ),
    ];
    for (files, place) in cases {
        assert_unseen(files, "Go.work", place, files[2].0);
    }
}

#[test]
fn a_library_holds_the_subclasses_too() {
    let files = with_units(&[
        ("base.py", "import zork\nclass Base(zork.Job):\n    pass\n"),
        ("go.py", "import base\n\nclass Go(base.Base):\n    def work(self):\n        pass\n"),
    ]);
    assert_unseen(&files, "Go.work", "go.py 3", "test_units.py");
}

#[test]
fn the_standard_library_and_the_projects_own_decorators_hide_nothing() {
    let library = "import dataclasses, functools, enum\ndef traced(f):\n    return f\ndef rate():\n    pass\n\
                   @dataclasses.dataclass\nclass Bill:\n    @property\n    def net(self):\n        return rate()\n\
                   class Kind(enum.Enum):\n    A = 1\nclass Bad(ValueError):\n    pass\n\
                   @functools.cache\n@traced\ndef total():\n    return sorted([], key=rate)\n";
    let files = with_units(&[("tax.py", library), ("test_tax.py", "import tax\ndef test_x():\n    tax.total()\n")]);
    assert_complete(&files, "rate", &["test_tax.py"]);
}

#[test]
fn a_callback_runs_for_the_tests_that_run_its_giver() {
    let library = "import zork\nclass Cost:\n    def of(self):\n        pass\ndef solve():\n    zork.minimise(Cost)\ndef other(x):\n    x.of()\n";
    let files = with_units(&[("fit.py", library), ("test_a.py", "import fit\ndef test_x():\n    fit.solve()\n")]);
    assert_complete(&files, "Cost.of", &["test_a.py"]);
}

#[test]
fn a_public_function_with_no_caller_has_no_unseen_one() {
    let files = with_units(&[("spare.py", "def unused():\n    pass\n")]);
    assert_complete(&files, "unused", &[]);
    assert!(Scratch::new(&files).stdout(&["impact", "unused"]).contains("ZERO RESULTS VERIFIED"));
}

#[test]
fn what_nothing_imports_is_unseen_where_code_is_found_by_name() {
    let plugin = [("plugin.py", "import tax\ndef go():\n    tax.rate()\n"), ("tax.py", "def rate():\n    pass\n")];
    for sign in [
        ("units.py", "import importlib\ndef inches():\n    pass\ndef load(name):\n    importlib.import_module(name)\n"),
        ("job.py", "import zork\nclass Job(zork.Job):\n    pass\n"),
        ("test_site.py", "import zork\ndef test_x():\n    zork.visit()\n"),
    ] {
        assert_unseen(&[&UNITS[..], &plugin, &[sign]].concat(), "rate", "plugin.py 1", "test_units.py");
    }
}

#[test]
fn templates_settings_and_unread_code_name_callers() {
    let shop = ("shop/tax.py", "def rate():\n    pass\nclass Bill:\n    def total(self):\n        pass\n");
    let test = ("test_bill.py", "from shop import tax\ndef test_x():\n    tax.Bill(), tax.rate\n");
    for (file, target) in [
        (("page.html", "<p>\n{{ bill.total }}</p>"), "Bill.total"),
        (("page.haml", "%p\n  = bill.total"), "Bill.total"),
        (("jobs.yaml", "jobs:\n  - shop.tax.rate"), "rate"),
        (("wiring.zork", "\nrun shop/tax.py"), "rate"),
        (("pyproject.toml", "[project.entry-points.pytest11]\nshop = 'shop.tax:rate'"), "rate"),
    ] {
        assert_unseen(&with_units(&[shop, test, file]), target, &format!("{} 2", file.0), "test_units.py");
    }
    for file in [
        ("page.html", "<p>The total</p>"),
        ("README.md", "Call shop.tax.Bill.total."),
        ("pyproject.toml", "[tool.ruff]\nexclude = ['shop/tax.py']"),
        (".github/workflows/lint.yml", "run: lint shop/tax.py"),
    ] {
        assert_complete(&with_units(&[shop, test, file]), "Bill.total", &["test_bill.py"]);
    }
}

#[test]
fn a_string_leads_from_the_code_that_holds_it() {
    let tool = ("tools/tidy.py", "import tax\ndef go():\n    tax.rate()\n");
    for name in ["tools/tidy.py", "tools.tidy", "tools.tidy:go", "tidy", "python -m tools.tidy --all"] {
        let test = format!("import units\ndef test_x():\n    units.start('{name}')\n");
        let files = [tool, ("tax.py", "def rate():\n    pass\n"), ("test_a.py", &test)];
        assert_complete(&with_units(&files), "rate", &["test_a.py"]);
    }
}

#[test]
fn a_partly_computed_name_reaches_the_members_that_fit() {
    let walker = "class Walker:\n    def visit(self, kind):\n        getattr(self, f'visit_{kind}')()\n\
                  \x20   def visit_leaf(self):\n        pass\n    def other(self):\n        self.visit_leaf()\n\
                  def unused(w):\n    w.other()\n";
    let files = [("tree.py", walker), ("test_a.py", "import tree\ndef test_x():\n    tree.Walker().visit('x')\n")];
    let report = Scratch::new(&files).json(&["tests", "Walker.visit_leaf"]);
    assert_eq!(rows(&report["tests"], &["file", "reason"]), ["test_a.py reference"]);
}

#[test]
fn a_program_runs_for_the_tests_that_start_processes() {
    let files = [
        ("go.mod", "module x\n"),
        ("cmd/x/main.go", "package main\nimport \"x/tax\"\nfunc main() { tax.Rate() }\n"),
        ("tax/tax.go", "package tax\nfunc Rate() {}\nfunc Other() {}\n"),
        ("units/units.go", "package units\nfunc Inches() {}\n"),
        ("units/units_test.go", "package units\nfunc TestX() { Inches() }\n"),
        ("e2e/run_test.go", "package e2e\nimport \"os/exec\"\nfunc TestX() { exec.Command(\"x\") }\n"),
    ];
    assert_unseen(&files, "Rate", "cmd/x/main.go 1", "e2e/run_test.go");
    assert_eq!(Scratch::new(&files).stdout(&["tests", "Rate", "--format", "list"]), "e2e/run_test.go\n");
    assert_complete(&files[..5], "Rate", &[]);
}

#[test]
fn a_runners_set_up_file_affects_every_test_and_is_none_itself() {
    let files = [
        ("clock.js", "export function seed() {}\n"),
        ("test/boot.js", "import { seed } from '../clock.js'\nseed()\n"),
        ("test/setup.js", ""),
        ("age.js", "export const age = 1\n"),
        ("age.test.js", "import './age.js'\n"),
    ];
    for settings in [
        ("package.json", r#"{"jest": {"setupFiles": ["<rootDir>/test/boot.js"]}}"#),
        ("package.json", r#"{"scripts": {"test": "mocha --require ./test/boot.js"}}"#),
        (".mocharc.yml", "require: test/boot"),
        ("vitest.config.js", "export default { test: { setupFiles: ['./test/boot.js'] } }"),
    ] {
        let project = Scratch::new(&[&files[..], &[settings]].concat());
        assert_eq!(project.stdout(&["tests", "seed", "--format", "list"]), "age.test.js\n", "{settings:?}");
    }
}

#[test]
fn a_change_that_removes_its_own_sign_keeps_its_reach() {
    let handler = ("web.py", "import zork\n@zork.on\ndef go():\n    pass\n");
    assert_eq!(selected_by_diff(&with_units(&[handler]), &[("web.py", "def go():\n    pass\n")]), ["test_units.py"]);
    assert_eq!(selected_by_diff(&with_units(&[handler]), &[("web.py", "")]), ["test_units.py"]);

    let fixture = ("db/conftest.py", "import pytest\n@pytest.fixture\ndef db():\n    pass\n");
    let files = with_units(&[fixture, ("db/test_db.py", "def test_x(db):\n    pass\n")]);
    assert_eq!(selected_by_diff(&files, &[("db/conftest.py", "")]), ["db/test_db.py"]);
}

#[test]
fn a_file_is_documentation_only_if_no_code_names_it() {
    for (path, expression) in [("README.md", "'README.md'"), ("docs/a.md", "'docs'"), ("docs/a.md", "f'{name}.md'")] {
        let reader = format!("def test_x(name):\n    open({expression})\n");
        let files = with_units(&[(path, "a"), ("test_docs.py", &reader)]);
        assert_eq!(selected_by_diff(&files, &[(path, "b")]), ["test_docs.py"], "{expression}");
        assert_eq!(selected_by_diff(&files, &[(path, "")]), ["test_docs.py"], "{expression}");
        assert!(selected_by_diff(&with_units(&[(path, "a")]), &[(path, "b")]).is_empty());
    }
    let doctests = with_units(&[("README.md", "a"), ("pytest.ini", "[pytest]\naddopts = --doctest-glob=*.md")]);
    assert_eq!(selected_by_diff(&doctests, &[("README.md", "b")]), ["test_units.py"]);
}

#[test]
fn source_that_a_test_reads_as_data_selects_it() {
    let lint = ("test_lint.py", "import glob\ndef test_x():\n    glob.glob('shop/**/*.py')\n");
    let files = with_units(&[lint, ("shop/tax.py", "def rate():\n    pass\n"), ("tests/cases/bad.py", "x = 1\n")]);
    assert_complete(&files, "rate", &["test_lint.py"]);
    assert_unseen(&files, "tests/cases/bad.py", "tests/cases/bad.py 1", "test_units.py");
}

#[test]
fn the_list_widens_to_the_packages_concerned_with_the_known_tests_first() {
    let files = [
        ("package.json", r#"{"workspaces": ["*"]}"#),
        ("jobs/package.json", r#"{"name": "jobs"}"#),
        ("jobs/go.js", "import { Job } from 'zork'\nexport class Go extends Job { work() {} }\n"),
        ("jobs/z.test.js", "import { Go } from './go.js'\nnew Go().work()\n"),
        ("shop/package.json", r#"{"name": "shop", "dependencies": {"jobs": "*"}}"#),
        ("shop/a.js", ""),
        ("shop/a.test.js", "import './a.js'\n"),
        ("other/package.json", r#"{"name": "other"}"#),
        ("other/a.js", ""),
        ("other/a.test.js", "import './a.js'\n"),
    ];
    let report = Scratch::new(&with_units(&files)).json(&["tests", "Go.work"]);
    assert_eq!(rows(&report["tests"], &["file", "reason"]), ["jobs/z.test.js reference", "shop/a.test.js unseen"]);
}

#[test]
fn a_file_that_is_too_large_or_a_broken_manifest_is_a_cause() {
    let large = format!("import tax\ntax.rate()\n{}", "x = 1\n".repeat(400));
    let tax = ("tax.py", "def rate():\n    pass\n");
    let files = with_units(&[tax, ("large.py", &large), ("depgraph.toml", "max-file-size = 1000")]);
    assert_unseen(&files, "rate", "large.py 2", "test_units.py");
    assert_unseen(&with_units(&[tax, ("pyproject.toml", "[project")]), "rate", "pyproject.toml 1", "test_units.py");
}

#[test]
fn an_extension_module_is_called_from_another_language() {
    let native = ("fast.c", "#include <Python.h>\nstatic int add(void) { return 1; }\n");
    assert_unseen(&with_units(&[native]), "add", "fast.c 1", "test_units.py");
}

#[test]
fn a_tests_implementation_has_no_dependents_in_the_library() {
    let library = [
        ("Cargo.toml", "[package]\nname = 'mill'\nedition = '2021'\n"),
        ("src/lib.rs", "pub mod run;\npub trait Grind { fn grind(self); }\n"),
        ("src/run.rs", "pub fn run(g: impl crate::Grind) { g.grind() }\n"),
    ];
    let test = "struct Fake;\nimpl mill::Grind for Fake { fn grind(self) {} }\n#[test]\nfn x() { let _ = Fake; }\n";
    let report = edited(&library, &[("tests/fake.rs", test)]).json(&["impact", "--changed", "HEAD"]);
    assert_eq!((strings(&report["direct_dependents"]), &report["verdict"]), (vec![], &"safe".into()));
    assert_eq!(strings(&report["test_files"]), ["tests/fake.rs"]);
}

#[test]
fn a_python_module_that_is_searched_by_name_gives_up_all_that_it_defines() {
    let files = with_units(&[
        ("steps.py", "import units\ndef wash():\n    pass\ndef dry():\n    wash()\n"),
        ("runner.py", "import steps\ndef run(name):\n    getattr(steps, name)()\n"),
        ("test_a.py", "import runner\ndef test_x(name):\n    runner.run(name)\n"),
    ]);
    assert_complete(&files, "wash", &["test_a.py"]);
    assert_complete(&files, "inches", &["test_units.py"]);
}

#[test]
fn the_many_users_of_a_large_barrel_are_all_direct_dependents() {
    let project = Scratch::new(&[]);
    project.write("index.ts", (0..40).map(|n| format!("export * from './m{n}'")).collect::<Vec<_>>().join("\n"));
    for n in 0..40 {
        project.write(&format!("m{n}.ts"), format!("export function f{n}() {{}}"));
        project.write(&format!("u{n}.ts"), "import * as all from './index'\nexport const u = (k) => all[k]");
    }
    let direct = project.json(&["impact", "f1"])["direct_dependents"].clone();
    assert_eq!(strings(&direct).iter().filter(|file| file.starts_with('u')).count(), 40);
}

#[test]
fn an_example_that_a_runner_takes_makes_its_file_a_test() {
    let library = |tag: &str| format!("pub mod tax;\n/// ```{tag}\n/// x::tax::rate();\n/// ```\npub fn bill() {{}}\n");
    let rest = [("Cargo.toml", "[package]\nname = 'x'\nedition = '2021'\n"), ("src/tax.rs", "pub fn rate() {}\n")];
    assert_complete(&[rest[0], rest[1], ("src/lib.rs", &library(""))], "rate", &["src/lib.rs"]);
    assert_complete(&[rest[0], rest[1], ("src/lib.rs", &library("text"))], "rate", &[]);

    let modules = [("tax.py", "def rate():\n    pass\n"), ("bill.py", "'''\n>>> import tax\n>>> tax.rate()\n'''\n")];
    assert_complete(&modules, "rate", &[]);
    let settings = ("pytest.ini", "[pytest]\naddopts = --doctest-modules");
    assert_complete(&[modules[0], modules[1], settings], "rate", &["bill.py"]);
    assert_complete(&[modules[0], modules[1], (".pytest.ini", settings.1)], "rate", &["bill.py"]);
    let settings = ("pytest.toml", "[pytest]\naddopts = ['--doctest-modules']");
    assert_complete(&[modules[0], modules[1], settings], "rate", &["bill.py"]);
}

#[test]
fn a_variable_whose_value_has_an_effect_reaches_all_that_load_it() {
    let library = |name: &str| format!("def enrol(name):\n    pass\nHANDLE = enrol('{name}')\nUSER = lambda: HANDLE\n");
    let (before, after) = (library("a"), library("b"));
    let tests = [("test_a.py", "import hub\n"), ("test_b.py", "import hub\nhub.HANDLE\n")];
    let files = with_units(&[("hub.py", &before), tests[0], tests[1]]);
    assert_eq!(selected_by_diff(&files, &[("hub.py", &after)]).len(), 2);
}

#[test]
fn reflection_loads_by_a_computed_name_too() {
    let java = |call: &str| format!("class Units {{ Object load(String name) {{ return {call}(name); }} }}");
    let (plugin, test) = (("Go.java", "class Go { void work() {} }"), "src/test/java/UnitsTest.java");
    let junit = (test, "class UnitsTest { @Test void x() { new Units(); } }");
    assert_unseen(&[plugin, junit, ("Units.java", &java("Class.forName"))], "Go.work", "Go.java 1", test);
    assert_complete(&[plugin, junit, ("Units.java", &java("Charset.forName"))], "Go.work", &[]);

    let php = [
        ("Go.php", "<?php class Go { function work() {} }"),
        ("Units.php", "<?php class Units { function load($name) { return new $name(); } }"),
        ("tests/UnitsTest.php", "<?php class UnitsTest { function testX() { new Units; } }"),
    ];
    assert_unseen(&php, "Go.work", "Go.php 1", "tests/UnitsTest.php");
}

#[test]
fn an_operator_on_a_foreign_type_has_users_that_do_not_name_it() {
    let files = [
        ("Ops.kt", "package z\noperator fun Int.times(text: String) = text"),
        ("src/test/kotlin/RepeatTest.kt", "package z\nclass RepeatTest {\n  @Test fun x() { 2 * \"a\" }\n}"),
    ];
    assert_unseen(&files, "times", "Ops.kt 2", files[1].0);
}

#[test]
fn a_part_of_an_application_may_be_named_like_samples() {
    let views = ("samples/views.py", "import zork\n@zork.on\ndef show():\n    pass\n");
    assert_unseen(&with_units(&[views]), "show", "samples/views.py 2", "test_units.py");
}

#[test]
fn a_file_of_tests_is_listed_whatever_its_name() {
    let files = [UNITS[0], ("tests/lengths.py", UNITS[1].1)];
    assert_complete(&files, "inches", &["tests/lengths.py"]);
}

#[test]
fn a_setting_that_names_a_folder_loads_what_nothing_imports_in_it() {
    let step = ("moves/versions/a1.py", "def upgrade():\n    pass\n");
    let files = with_units(&[step, ("zork.ini", "[zork]\nscripts = moves")]);
    assert_unseen(&files, "upgrade", "zork.ini 2", "test_units.py");
}

#[test]
fn a_component_that_a_build_step_imports_is_unseen() {
    let files = [
        ("package.json", r#"{"dependencies": {"nuxt": "3"}}"#),
        ("components/Chip.vue", "<script setup>\nfunction count() {}\ncount()\n</script>"),
        ("components/Bar.vue", "<template><Chip/></template>"),
        ("bar.test.ts", "import './components/Bar.vue'\n"),
    ];
    assert_unseen(&files, "count", "components/Chip.vue 1", "bar.test.ts");
}

#[test]
fn go_runs_test_main_and_embeds_files_for_the_whole_package() {
    let files = [
        ("go.mod", "module x\n"),
        ("docs/usage.md", "a"),
        ("docs/docs.go", "package docs\nimport \"embed\"\n//go:embed *\nvar FS embed.FS\nfunc Max() {}\n"),
        ("docs/main_test.go", "package docs\nimport \"testing\"\nfunc TestMain(m *testing.M) { Max() }\n"),
        ("docs/read_test.go", "package docs\nfunc TestRead(t *testing.T) {}\n"),
    ];
    let both = ["docs/main_test.go", "docs/read_test.go"];
    assert_complete(&files, "Max", &both);
    assert_eq!(selected_by_diff(&files, &[("docs/usage.md", "b")]), both);
}

#[test]
fn a_static_that_nothing_uses_registers_what_it_holds() {
    let rust = [
        ("Cargo.toml", "[package]\nname = 'x'\nedition = '2021'\n"),
        ("src/lib.rs", "mod one;\npub fn total() {}\n"),
        ("src/one.rs", "fn weight() {}\nzork::submit! { Rule(weight) }\n"),
        ("tests/sum.rs", "#[test]\nfn sum() { x::total() }\n"),
    ];
    assert_unseen(&rust, "weight", "src/one.rs 2", "tests/sum.rs");
    let cpp = [
        ("rot.cpp", "static int rot() { return 1; }\nstatic bool done = enrol(rot);\n"),
        ("tests/codec_test.cpp", "int main() {}\n"),
        ("tests/fakes.cpp", "int fake_time() { return 0; }\n"),
    ];
    assert_unseen(&cpp, "rot.cpp::rot", "rot.cpp 2", "tests/codec_test.cpp");
    let project = Scratch::new(&cpp);
    assert_eq!(project.stdout(&["tests", "fake_time", "--format", "list"]), "tests/codec_test.cpp\n");
}

#[test]
fn a_string_that_names_a_file_is_a_use_only_of_what_nothing_else_explains() {
    let project = Scratch::new(&[
        ("tools/tidy.py", "def sweep():\n    pass\ndef go():\n    sweep()\n"),
        ("runner.py", "def run(start):\n    start('tools/tidy.py')\n"),
    ]);
    assert_eq!(strings(&project.json(&["impact", "go"])["direct_dependents"]), ["runner.py"]);
    assert!(strings(&project.json(&["impact", "sweep"])["direct_dependents"]).is_empty());
}

/// `app.handlers` is an ordinary module, which `app.cli` imports. `test_run.py` gives its name to `run`.
fn with_handlers(run: &str) -> Scratch {
    Scratch::new(&[
        ("app/__init__.py", ""),
        ("app/handlers.py", "def save():\n    pass\n"),
        ("app/cli.py", "from app.handlers import save\ndef main():\n    save()\n"),
        ("app/run.py", run),
        ("test_run.py", "from app.run import run\ndef test_x():\n    run('handlers', 'save')\n"),
        ("test_other.py", "from app.run import run\ndef test_x():\n    run('other', 'save')\n"),
    ])
}

#[test]
fn the_bare_name_of_a_module_leads_to_it_where_modules_are_looked_up() {
    let selected = |project: Scratch| project.json(&["tests", "save"])["test_files"].clone();
    for found in
        ["zork.load(name)", "zork.get(name, __package__)", "sys.modules[f'{__package__}.{name}']", "getattr(app, name)"]
    {
        let run = format!("import app, sys, zork\ndef run(name, job):\n    getattr({found}, job)()\n");
        assert_eq!(strings(&selected(with_handlers(&run))), ["test_run.py"], "{found}");
    }
    assert!(strings(&selected(with_handlers("def run(name, job):\n    print(name, job)\n"))).is_empty());

    for (call, is_selected) in [("loadPlugin", true), ("paint", false)] {
        let project = Scratch::new(&[
            ("handlers.js", "exports.save = () => {};\n"),
            ("cli.js", "exports.main = () => require('./handlers').save();\n"),
            ("run.js", &format!("const zork = require('zork');\nexports.run = (name) => zork.{call}(name);\n")),
            ("run.test.js", "require('./run').run('handlers');\n"),
        ]);
        assert_eq!(strings(&selected(project)).contains(&"run.test.js"), is_selected, "{call}");
    }
}

#[test]
fn a_script_with_no_extension_may_run_whatever_it_names() {
    let ruby = "#!/usr/bin/env ruby\nDir['lib/*.rb'].each { |file| load file }\ninclude Tax\nrate\n";
    for (script, code, test) in [
        (ruby, ("lib/tax.rb", "module Tax\n  def rate; end\nend\n"), ("test/tool_test.rb", "system(ENV['TOOL'])\n")),
        (
            "#!/usr/bin/python3\nfrom shop import *\nrate()\n",
            ("shop/__init__.py", "def rate():\n    pass\ndef total():\n    rate()\n"),
            ("test_tool.py", "import subprocess\ndef test_x():\n    subprocess.run(TOOL)\n"),
        ),
        (
            "#!/usr/bin/env -S node --no-warnings\nconst { rate } = require('..');\nrate();\n",
            ("index.js", "function rate() {}\nmodule.exports = { rate };\n"),
            ("tool.test.js", "require('child_process').execSync(TOOL);\n"),
        ),
    ] {
        let report = Scratch::new(&[("bin/tool", script), code, test]).json(&["tests", "rate"]);
        assert!(causes(&report).iter().any(|cause| cause.starts_with("bin/tool ")), "{report:#}");
        assert_eq!(strings(&report["test_files"]), [test.0]);
    }
}

#[test]
fn a_name_that_a_modules_getattr_serves_may_be_any_member() {
    let settings = "class Settings:\n    @property\n    def LIMIT(self):\n        return 1\n    def check(self):\n        return self.LIMIT\ndef main():\n    _all.check()\n\
                    _all = Settings()\ndef __getattr__(name):\n    return getattr(_all, name)\n";
    let files = [
        ("conf.py", settings),
        ("test_read.py", "import conf\ndef test_x():\n    conf.LIMIT\n"),
        ("test_taken.py", "from conf import LIMIT\ndef test_x():\n    LIMIT\n"),
    ];
    let report = Scratch::new(&files).json(&["tests", "Settings.LIMIT"]);
    let tests = strings(&report["test_files"]);
    assert!(tests.contains(&"test_read.py") && tests.contains(&"test_taken.py"), "{tests:?}");
}

/// Whether a test that only calls `run('job')` is selected for `work`, which other code reaches by plain calls.
fn reaches_work(code: &str) -> bool {
    let project = Scratch::new(&[
        ("core.py", "def work():\n    pass\n"),
        ("lib.py", &format!("from core import work\n{code}\n")),
        ("test_run.py", "from lib import run\ndef test_x():\n    run('job')\n"),
    ]);
    let report = project.json(&["tests", "work"]);
    rows(&report["tests"], &["file", "reason"]) == ["test_run.py reference"]
}

#[test]
fn what_is_in_a_registry_or_a_list_of_subclasses_or_members_may_run_for_its_reader() {
    let job = "class Job(Base):\n    def go(self):\n        work()\ndef other():\n    Job().go()\n";
    let (reads, ignores) = ("def run(name):\n    ALL[0]().go()", "def run(name):\n    name.go()");
    for keeper in [
        "class Base:\n    def __init_subclass__(cls):\n        ALL.append(cls)\n",
        "class Meta(type):\n    def __init__(cls, *rest):\n        ALL.append(cls)\nclass Base(metaclass=Meta):\n    pass\n",
        "class Base:\n    pass\ndef keep(it):\n    ALL.append(it)\n    return it\n@keep\n",
        "class Base:\n    pass\ndef keep(key):\n    def apply(it):\n        ALL.append(it)\n        return it\n    return apply\n@keep(1)\n",
    ] {
        assert!(reaches_work(&format!("ALL = []\n{keeper}{job}{reads}")), "{keeper}");
        assert!(!reaches_work(&format!("ALL = []\n{keeper}{job}{ignores}")), "{keeper}");
    }
    for body in ["Base.__subclasses__()[0]().go()", "[getattr(Job(), one)() for one in dir(Job)]"] {
        assert!(reaches_work(&format!("class Base:\n    pass\n{job}def run(name):\n    {body}")), "{body}");
    }
    assert!(!reaches_work(&format!(
        "ALL = []\nclass Base:\n    pass\ndef read(it):\n    return ALL[0]\n@read\n{job}{reads}"
    )));
    assert!(reaches_work("def job():\n    work()\ndef other():\n    job()\ndef run(name):\n    globals()[name]()"));
}

#[test]
fn a_call_in_a_class_body_a_default_or_a_decorators_arguments_runs_when_the_file_loads() {
    for (code, runs) in [
        ("class Unused:\n    size = work()", true),
        ("def unused(size=work()):\n    pass", true),
        ("@staticmethod(work())\ndef unused():\n    pass\ndef other():\n    unused()", true),
        ("def unused():\n    class Inner:\n        size = work()", false),
    ] {
        assert_eq!(reaches_work(&format!("{code}\ndef run(name):\n    pass")), runs, "{code}");
    }
}
