//! `depgraph untangle`.

use crate::scratch::{Scratch, assert_has, rows};

const MAIN: &str = "from model import Order\n\nOrder().customer().address().zip()\n";

fn project() -> Scratch {
    let model = "class Address:\n    def zip(self) -> str:\n        return '1'\n\n\
        class Customer:\n    def address(self):\n        return Address()\n\n\
        class Order:\n    def customer(self):\n        return Customer()\n";
    Scratch::new(&[("model.py", model), ("main.py", MAIN)])
}

#[test]
fn a_finding_has_its_place_why_and_fix() {
    let project = project();
    assert_has(
        &project.stdout(&["untangle"]),
        &["1 finding: 1 warning", "method-chain  main.py:3", "Why: 3 calls", "Fix: Add Order.zip()"],
    );
    let findings = &project.json(&["untangle"])["findings"];
    assert_eq!(
        rows(findings, &["rule", "severity", "file", "line", "text"]),
        ["method-chain warning main.py 3 Order().customer().address().zip()"]
    );
    assert_has(&project.stdout(&["untangle", "model.py"]), &["No findings"]);
    assert_eq!(["warning", "critical"].map(|level| project.run(&["untangle", "--fail-on", level]).code), [1, 0]);
}

#[test]
fn a_god_class_has_a_line_for_each_group_of_methods() {
    let methods =
        (0..12).map(|number| format!("    def m{number}(self): return self.{}\n", ["mail", "tax"][number % 2]));
    let class = format!("class A:\n    mail = tax = 1\n{}", methods.collect::<String>());
    let report = Scratch::new(&[("a.py", &class)]).stdout(&["untangle", "--verbose"]);
    assert_has(&report, &["a class of its own:\n", " (with mail)\n", " (with tax)\n"]);
}

#[test]
fn only_fix_with_consent_writes() {
    let project = project();
    assert_has(&project.error(&["untangle", "--fix"]), &["no terminal", "--yes"]);
    let dry = project.run(&["untangle", "--fix", "--dry-run"]);
    assert!(dry.stdout.starts_with("--- a/main.py\n+++ b/main.py\n@@ -1,3 +1,3 @@\n"), "{}", dry.stdout);
    assert_has(&dry.stderr, &["Plan: 1 repair (2 files changed, 0 new), 0 declined"]);
    assert_eq!(project.json(&["untangle", "--fix", "--dry-run"])["repairs"]["applied"], false);
    assert_eq!(project.read("main.py"), MAIN);

    assert_has(
        &project.stdout(&["untangle", "--fix", "--yes"]),
        &["Plan: 1 repair", "Applied 1 repair", "No findings remain."],
    );
    assert_eq!(project.read("main.py"), "from model import Order\n\nOrder().zip()\n");
    assert_has(&project.stdout(&["untangle", "--fix", "--yes"]), &["Nothing to repair"]);
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_leaves_nothing_behind() {
    let project = project();
    project.write("main.py", format!("{MAIN}{}", "# padding\n".repeat(500)));
    let script = "ulimit -f 2; exec \"$0\" untangle --root . --no-cache --fix --yes";
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_depgraph")]).current_dir(project.root());
    let output = command.output().unwrap();
    assert!(!output.status.success() && output.stdout.starts_with(b"Plan: 1 repair"), "{output:?}");
    assert!(project.read("main.py").starts_with(MAIN));
    assert_eq!(std::fs::read_dir(project.root()).unwrap().count(), 2);
}

#[test]
fn thresholds_come_from_the_configuration() {
    let project = project();
    project.write("depgraph.toml", "[untangle]\nchain-critical = 3\n");
    assert_eq!(rows(&project.json(&["untangle"])["findings"], &["severity"]), ["critical"]);
    project.write("depgraph.toml", "[untangle]\nchain-warning = 4\n");
    assert_has(&project.stdout(&["untangle"]), &["No findings"]);
    project.write("depgraph.toml", "[untangle]\nchain-critical = 2\n");
    assert_has(&project.error(&["untangle"]), &["depgraph.toml:2", "`chain-critical` is too low", "at least 3"]);
}
