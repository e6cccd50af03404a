//! What CI takes from an answer: the commands, the workspace members, and the comment.

use super::{SHOP, commit, edited, git, repository};
use crate::scratch::{Scratch, assert_has, rows};

/// The commands for a project of `settings` and `tests`, with every test as a target.
fn commands(settings: &[(&str, &str)], tests: &[(&str, &str)]) -> String {
    let project = Scratch::new(&[settings, tests].concat());
    let mut arguments = vec!["tests", "--format", "commands", "--"];
    arguments.extend(tests.iter().map(|(path, _)| path));
    project.stdout(&arguments).trim_end().to_owned()
}

const PYTEST: &str = "def test_it():\n    assert 1\n";
const UNITTEST: &str = "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        pass\n";
const GLOBALS: &str = "it('works', () => {});\n";

#[test]
fn python_runs_in_its_managers_environment() {
    let test = [("api/tests/test_a.py", PYTEST)];
    assert_eq!(commands(&[], &test), "python -m pytest api/tests/test_a.py");
    let uv = [("uv.lock", ""), ("api/pyproject.toml", "")];
    assert_eq!(commands(&uv, &test), "(cd ./api && uv run python -m pytest tests/test_a.py)");
    let case = [("tests/test_a.py", UNITTEST)];
    assert_eq!(commands(&[("poetry.lock", "")], &case), "poetry run python -m unittest tests/test_a.py");
    assert_eq!(commands(&[("requirements-dev.txt", "pytest\n")], &case), "python -m pytest tests/test_a.py");

    let manage = ("site/manage.py", "import django\n");
    let case = [("site/shop/tests/test_a.py", UNITTEST)];
    assert_eq!(commands(&[manage], &case), "(cd ./site && python manage.py test shop.tests.test_a)");
    let plugged = [manage, ("site/requirements.txt", "pytest-django\n")];
    assert_eq!(commands(&plugged, &case), "(cd ./site && python -m pytest shop/tests/test_a.py)");
}

#[test]
fn javascript_runs_through_its_manager_and_keeps_the_flags_of_its_script() {
    let cases = [
        (r#"{"scripts":{"test":"jest --ci"}}"#, "package-lock.json", "npm test -- --runTestsByPath a.test.js"),
        (r#"{"devDependencies":{"jest":"29"}}"#, "yarn.lock", "yarn run jest --runTestsByPath a.test.js"),
        (r#"{"scripts":{"test":"vitest"}}"#, "pnpm-lock.yaml", "pnpm run test --run a.test.js"),
        (r#"{"scripts":{"test":"tsc && vitest"}}"#, "pnpm-lock.yaml", "pnpm exec vitest run a.test.js"),
        (r#"{"scripts":{"test":"mocha --watch"}}"#, "package-lock.json", "npm exec --no -- mocha a.test.js"),
        (r#"{"scripts":{"test":"run-s lint mocha"}}"#, "package-lock.json", "npm exec --no -- mocha a.test.js"),
        (r#"{"packageManager":"yarn@4.0.0"}"#, ".mocharc.yml", "yarn run mocha a.test.js"),
    ];
    for (manifest, beside, expected) in cases {
        assert_eq!(commands(&[("package.json", manifest), (beside, "{}")], &[("a.test.js", GLOBALS)]), expected);
    }
    let jest = [("web/package.json", r#"{"devDependencies":{"jest":"29"}}"#)];
    let own = "import test from 'node:test';\ntest('a', () => {});\n";
    assert_eq!(commands(&jest, &[("web/a.test.js", own)]), "(cd ./web && node --test a.test.js)");
    assert_eq!(commands(&jest, &[("web/[id].test.js", own)]), "(cd ./web && node './[id].test.js')");
}

#[test]
fn go_takes_packages_and_cargo_takes_targets() {
    let test = |name: &str| format!("package a\n\nimport \"testing\"\n\nfunc Test{name}(t *testing.T) {{}}\n");
    let tagged = format!("//go:build slow && linux\n\n{}", test("C"));
    let tests = [("m/a/a_test.go", &*test("A")), ("m/a/b_test.go", &test("B")), ("m/c/c_test.go", &tagged)];
    let expected = "(cd ./m && go test ./a)\n(cd ./m && go test -tags=slow ./c)";
    assert_eq!(commands(&[("m/go.mod", "module example.com/m\n")], &tests), expected);

    let test = "#[test]\nfn it() {}\n";
    let library = format!("/// ```\n/// a::f();\n/// ```\npub fn f() {{}}\n{test}");
    let settings = [("Cargo.toml", "[package]\nname = \"a\"\n"), ("tests/it/main.rs", "mod part;\n")];
    let tests = [("src/lib.rs", &*library), ("tests/it/part.rs", test), ("tests/one.rs", test)];
    assert_eq!(commands(&settings, &tests), "cargo test --lib --test=it --test=one\ncargo test --doc");
}

#[test]
fn maven_gradle_and_dotnet_take_the_names_of_classes() {
    let plain = "package a.b;\nclass OneTest { @Test void it() {} }\n";
    let nested = "package a.b;\nclass TwoTest { @Nested class In { @Test void it() {} } }\n";
    let tests = [("core/src/test/java/a/b/OneTest.java", plain), ("core/src/test/java/a/b/TwoTest.java", nested)];
    let module = ("core/pom.xml", "<project/>");
    assert_eq!(commands(&[module], &tests[..1]), "(cd ./core && mvn test -Dtest=a.b.OneTest)");
    let reactor = [module, ("pom.xml", "<project><modules><module>core</module></modules></project>"), ("mvnw", "")];
    assert_eq!(
        commands(&reactor, &tests),
        "./mvnw test -pl core -am -Dsurefire.failIfNoSpecifiedTests=false '-Dtest=a.b.OneTest,a.b.TwoTest,a.b.TwoTest$*'"
    );
    let gradle = [("settings.gradle", "include 'core'\n"), ("gradlew", "")];
    assert_eq!(
        commands(&gradle, &tests),
        "./gradlew -p core test --tests a.b.OneTest --tests a.b.TwoTest --tests 'a.b.TwoTest$*'"
    );

    let class = |name: &str| format!("namespace N;\npublic class {name} {{ [Fact] public void It() {{}} }}\n");
    let tests = [("App.Tests/ATests.cs", &*class("ATests")), ("App.Tests/BTests.cs", &class("BTests"))];
    assert_eq!(
        commands(&[("App.Tests/App.Tests.csproj", "<Project Sdk=\"Microsoft.NET.Sdk\"/>")], &tests),
        "dotnet test App.Tests/App.Tests.csproj --filter 'FullyQualifiedName~ATests|FullyQualifiedName~BTests'"
    );
}

#[test]
fn php_and_ruby_take_files() {
    let class = |name: &str| {
        format!("<?php\nclass {name} extends \\PHPUnit\\Framework\\TestCase {{ function testIt() {{}} }}\n")
    };
    let tests = [("tests/ATest.php", &*class("ATest")), ("tests/BTest.php", &class("BTest"))];
    let old = [("composer.json", r#"{"require-dev":{"phpunit/phpunit":"^9.6 || ^11.0"}}"#)];
    assert_eq!(commands(&old, &tests), "vendor/bin/phpunit tests/ATest.php\nvendor/bin/phpunit tests/BTest.php");
    let new = [("composer.json", r#"{"require-dev":{"phpunit/phpunit":"^11.0"}}"#)];
    assert_eq!(commands(&new, &tests), "vendor/bin/phpunit tests/ATest.php tests/BTest.php");

    let spec = [("spec/a_spec.rb", "describe 'a' do\nend\n")];
    assert_eq!(commands(&[("Gemfile", "")], &spec), "bundle exec rspec spec/a_spec.rb");
    let test = [("test/a_test.rb", "class ATest < Minitest::Test\n  def test_it; end\nend\n")];
    assert_eq!(commands(&[("Gemfile", ""), ("bin/rails", "")], &test), "bin/rails test test/a_test.rb");
    assert_eq!(
        commands(&[], &test),
        "ruby -Ilib -Itest -e 'require File.expand_path(ARGV.shift) until ARGV.empty?' test/a_test.rb"
    );
}

#[test]
fn a_name_is_neither_an_option_nor_shell_code() {
    let tests = [("-x/test_a.py", PYTEST), ("t/test_$(it's).py", PYTEST), ("u/test_[a].py", PYTEST)];
    assert_eq!(commands(&[], &tests), r"python -m pytest ./-x/test_a.py 't/test_$(it'\''s).py' u");
}

#[test]
fn a_long_list_is_split_and_loses_no_file() {
    let paths: Vec<String> = (0..100).map(|number| format!("tests/test_{number:0>100}.py")).collect();
    let tests: Vec<(&str, &str)> = paths.iter().map(|path| (path.as_str(), PYTEST)).collect();
    let script = commands(&[], &tests);
    assert!(script.lines().count() == 2 && script.lines().all(|line| line.len() < 8191), "{script}");
    assert_eq!(script.split_whitespace().filter(|word| word.starts_with("tests/")).collect::<Vec<_>>(), paths);
}

#[test]
fn no_test_gives_no_command_and_an_unknown_runner_is_an_error() {
    let project = edited(&SHOP, &[("README.md", "Hello\n")]);
    assert_eq!(project.stdout(&["tests", "--changed", "HEAD", "--format", "commands"]), "");

    let project = Scratch::new(&[("a.test.js", GLOBALS), ("test_b.py", PYTEST)]);
    assert_has(&project.error(&["tests", ".", "--format", "commands"]), &["no runner is known", "a.test.js"]);
    let answer = project.json(&["tests", "."]);
    let command =
        serde_json::json!({"runner": "pytest", "directory": ".", "argv": ["python", "-m", "pytest", "test_b.py"]});
    assert_eq!(answer["commands"], serde_json::json!([command]));
    assert_eq!(answer["without_runner"], serde_json::json!(["a.test.js"]));
}

#[test]
fn packages_are_the_members_that_a_change_reaches() {
    let workspace = [
        ("package.json", r#"{"workspaces":["packages/*"]}"#),
        ("packages/core/package.json", r#"{"name":"core","main":"index.js"}"#),
        ("packages/core/index.js", "export function one() { return 1; }\n"),
        ("packages/web/package.json", r#"{"name":"web","dependencies":{"core":"*"}}"#),
        ("packages/web/index.js", "import { one } from 'core';\nexport function two() { return one() + 1; }\n"),
        ("packages/cli/package.json", r#"{"name":"cli"}"#),
        ("packages/cli/index.js", "export function three() { return 3; }\n"),
    ];
    let reached = |path: &str, text: &str| {
        let project = edited(&workspace, &[(path, text)]);
        let [impact, tests] = ["impact", "tests"].map(|command| project.json(&[command, "--changed", "HEAD"]));
        assert_eq!(impact["packages"], tests["packages"]);
        rows(&tests["packages"], &["name"])
    };
    assert_eq!(reached("packages/core/index.js", "export function one() { return 2; }\n"), ["core", "web"]);
    assert_eq!(reached("packages/cli/index.js", "export function three() { return 4; }\n"), ["cli"]);
    assert_eq!(reached("packages/core/data.csv", "1\n"), ["core", "web"]);
    assert_eq!(reached("Makefile", "all:\n"), ["cli", "core", "web"]);
    assert!(reached("packages/core/index.js", "// One.\nexport function one() { return 1; }\n").is_empty());
}

#[test]
fn the_comment_has_the_verdict_the_breaks_and_the_command_in_view() {
    let project = edited(&SHOP, &[("price.py", &SHOP[0].1.replace("net(amount)", "net(amount, rate)"))]);
    let comment = project.stdout(&["impact", "--changed", "HEAD", "--format", "md"]);
    let (in_view, folded) = comment.split_once("<details>").unwrap();
    assert_has(
        in_view,
        &["## **RISKY**", "### Breaks", "`cart.py:5`", "```sh\npython -m pytest tests/test_cart.py\n```"],
    );
    assert_has(folded, &["| Risk |", "</details>"]);
}

#[test]
fn the_comment_on_a_wide_change_stays_short() {
    let paths: Vec<String> = (0..400).map(|number| format!("user_{number:0>150}.py")).collect();
    let mut files: Vec<(&str, &str)> = paths.iter().map(|path| (path.as_str(), SHOP[1].1)).collect();
    files.push(SHOP[0]);
    let project = edited(&files, &[("price.py", &SHOP[0].1.replace("net(amount)", "net(amount, rate)"))]);
    let comment = project.stdout(&["impact", "--changed", "HEAD", "--format", "md", "--max-nodes", "0", "--verbose"]);
    let (in_view, folded) = comment.split_once("<details>").unwrap();
    assert!(in_view.lines().filter(|line| !line.is_empty()).count() <= 25, "{in_view}");
    assert_has(in_view, &["and 395 more"]);
    assert!(comment.len() < 65_000 && folded.ends_with("</details>\n"), "{}", comment.len());
}

#[test]
fn a_shallow_clone_is_told_a_fetch_that_brings_its_base() {
    let project = repository(10, &SHOP);
    git(&project, &["switch", "--create", "topic"]);
    commit(&project, 5, &[("price.py", &SHOP[0].1.replace("return amount", "return 2"))]);
    git(&project, &["clone", "--depth", "1", "--no-local", ".", "../shallow"]);
    let error = |base| project.error(&["tests", "--changed", base, "--root", "../shallow"]);
    assert_has(&error("topic~1"), &["`git fetch --unshallow`"]);
    assert_has(&error("main"), &["`git fetch --unshallow origin main:main`"]);
    let question = ["tests", "--changed", "origin/main", "--root", "../shallow", "--format", "list"];
    let fetch = "fetch --unshallow origin +refs/heads/main:refs/remotes/origin/main";
    assert_has(&project.error(&question), &[&format!("`git {fetch}`")]);
    git(&project, &["-C", "../shallow"].into_iter().chain(fetch.split(' ')).collect::<Vec<_>>());
    assert_eq!(project.stdout(&question), "tests/test_cart.py\n");
}
