//! Every factor of the score, and every rule of the verdict on both sides of its threshold.

use super::{SHOP, commit, repository};
use crate::scratch::{Scratch, assert_has, rows};

const CORE: (&str, &str) = ("core.py", "def f(a):\n    return a\n");

#[derive(Clone, Copy)]
enum Tests {
    Named,
    Other,
    None,
}

/// Commits `count` files that call `core.f`.
fn add_users(project: &Scratch, prefix: &str, count: usize, days_ago: i64, tests: Tests) {
    for name in (0..count).map(|number| format!("{prefix}{number}")) {
        project.write(&format!("{name}.py"), "import core\n\ndef g():\n    return core.f(1)\n");
        let test = format!("import {name}\n\ndef test_g():\n    {name}.g()\n");
        match tests {
            Tests::Named => project.write(&format!("test_{name}.py"), test),
            Tests::Other => project.write(&format!("test_other_{name}.py"), test),
            Tests::None => {}
        }
    }
    commit(project, days_ago, &[]);
}

/// Each group is a count, an age in days, and the tests that they have.
fn project(groups: &[(usize, i64, Tests)]) -> Scratch {
    let project = repository(1000, &[CORE]);
    for (&(count, days_ago, tests), prefix) in groups.iter().zip(["a", "b", "c"]) {
        add_users(&project, prefix, count, days_ago, tests);
    }
    project
}

fn verdict(project: &Scratch, args: &[&str]) -> String {
    let report = project.json(&[&["impact"], args].concat());
    format!("{}: {}", report["verdict"].as_str().unwrap(), report["reason"].as_str().unwrap())
}

#[track_caller]
fn check(groups: &[(usize, i64, Tests)], expected: &str) {
    assert_eq!(verdict(&project(groups), &["core.f"]), expected);
}

#[test]
fn staleness_changes_on_the_day_after_each_band() {
    let project = repository(1000, &[CORE]);
    for days in [366, 365, 181, 180, 31, 30] {
        add_users(&project, &format!("d{days}_"), 1, days, Tests::Other);
    }
    let scores = || rows(&project.json(&["impact", "core.f"])["dependents"], &["file", "score", "risk"]);
    let expected = [
        "d366_0.py 2.0 critical",
        "d181_0.py 1.5 high",
        "d365_0.py 1.5 high",
        "d180_0.py 1.0 high",
        "d31_0.py 1.0 high",
        "d30_0.py 0.5 medium",
    ];
    assert_eq!(scores(), expected);
    project.write("d366_0.py", project.read("d366_0.py") + "# Edited.\n");
    assert_eq!(scores()[5], "d366_0.py 0.5 medium");
}

#[test]
fn depth_and_coverage_multiply_and_an_unknown_age_is_neutral() {
    let expected = [
        "checkout.py 2 untested 1.2 high",
        "app.py 3 untested 0.6 medium",
        "main.py 4 untested 0.6 medium",
        "cart.py 1 tested 0.5 medium",
    ];
    for project in [repository(100, &SHOP), Scratch::new(&SHOP)] {
        let report = project.json(&["impact", "net", "--depth", "4"]);
        assert_eq!(rows(&report["dependents"], &["file", "depth", "coverage", "score", "risk"]), expected);
    }
    let fresh = project(&[(1, 1, Tests::Named)]).json(&["impact", "core.f"]);
    assert_eq!(rows(&fresh["dependents"], &["score", "risk"]), ["0.25 low"]);
}

#[test]
fn dangerous_takes_neglected_users_or_a_wide_reach() {
    check(&[(2, 181, Tests::None), (1, 1, Tests::Named)], "dangerous: 2 of 3 direct dependents are untested and stale");
    check(&[(2, 180, Tests::None), (1, 1, Tests::Named)], "risky: 2 direct dependents have no test");
    check(&[(2, 181, Tests::None), (2, 1, Tests::Named)], "risky: 2 direct dependents have no test");
    check(&[(2, 181, Tests::None)], "risky: 2 direct dependents have no test");
    check(
        &[(1, 400, Tests::Other), (80, 1, Tests::Named)],
        "dangerous: it reaches 81 files, 1 of them at critical risk",
    );
    check(&[(1, 400, Tests::Other), (79, 1, Tests::Named)], "risky: 1 dependent is at critical risk");
    check(&[(81, 1, Tests::Named)], "risky: it reaches 81 files");
}

#[test]
fn risky_and_caution_have_their_thresholds() {
    check(&[(2, 1, Tests::None)], "risky: 2 direct dependents have no test");
    check(&[(1, 1, Tests::None)], "caution: 1 direct dependent has no dedicated test");
    check(&[(1, 1, Tests::Other)], "caution: 1 direct dependent has no dedicated test");
    check(&[(1, 400, Tests::Named)], "caution: 1 dependent is at high risk");
    check(&[(51, 1, Tests::Named)], "risky: it reaches 51 files");
    check(&[(50, 1, Tests::Named)], "caution: it reaches 50 files");
    check(&[(20, 1, Tests::Named)], "caution: it reaches 20 files");
    check(&[(19, 1, Tests::Named)], "safe: it reaches 19 files, and every direct dependent is tested");
}

#[test]
fn a_break_is_risky_and_an_unknown_reach_calls_for_caution() {
    let project = project(&[(1, 1, Tests::Named)]);
    let of_diff = || verdict(&project, &["--changed", "HEAD"]);
    project.write("README.md", "Words.");
    assert_eq!(of_diff(), "safe: no code has changed");
    project.write("uv.lock", "");
    assert_eq!(of_diff(), "caution: not all that it reaches can be seen (uv.lock: a lock file)");
    project.write("core.py", "def f(a, b):\n    return a\n");
    assert_eq!(of_diff(), "risky: it breaks 1 line");
}

#[test]
fn a_tested_change_of_a_body_is_at_most_caution() {
    let project = project(&[(3, 400, Tests::None)]);
    let of_diff = || verdict(&project, &["--changed", "HEAD"]);
    project.write("core.py", "def f(a):\n    return -a\n");
    assert_has(&of_diff(), &["dangerous"]);
    project.write("test_core.py", "import core\n\ndef test_f():\n    core.f(1)\n");
    assert_has(&of_diff(), &["caution", "tests reach what the diff changes"]);
    project.write("core.py", "def f(b):\n    return -b\n");
    assert_has(&of_diff(), &["dangerous"]);
    project.write("app.py", "import a0, a1, a2\n\ndef main():\n    a0.g(), a1.g(), a2.g()\n");
    project.write("test_app.py", "import app\n\ndef test_main():\n    app.main()\n");
    assert_has(&of_diff(), &["caution", "tests reach what the diff changes"]);
}

#[test]
fn fail_on_exits_with_1_from_that_verdict_up() {
    let project = project(&[(2, 1, Tests::None)]);
    let code = |level| project.run(&["impact", "core.f", "--fail-on", level]).code;
    assert_eq!(["caution", "RISKY", "dangerous", "scary"].map(code), [1, 1, 0, 2]);
}

#[test]
fn weights_thresholds_and_sensitive_paths_are_configurable() {
    let project = project(&[(2, 1, Tests::None)]);
    project
        .write("depgraph.toml", "[impact]\nrisky-untested = 3\ncoverage-weights = [1, 1, 3]\nsensitive = ['a1.*']\n");
    let report = project.json(&["impact", "core.f"]);
    assert_eq!(report["verdict"], "caution");
    assert_eq!(rows(&report["dependents"], &["file", "score", "sensitive"]), ["a0.py 1.5 false", "a1.py 1.5 true"]);
    project.write("depgraph.toml", "[impact]\nage-days = [9, 8, 7]\n");
    assert_has(&project.error(&["impact", "core.f"]), &["depgraph.toml:2", "`age-days` is out of order"]);
}
