use serde_json::Value;

use super::{LAYERS, counts, new, project};
use crate::scratch::{Scratch, assert_has};

#[test]
fn init_writes_the_order_of_the_best_cut_and_never_overwrites() {
    let project = project("");
    let printed = project.stdout(&["init", "--print"]);
    let unwritten = project.json(&["init", "--print"]);
    assert_eq!((&unwritten["path"], unwritten["text"].as_str()), (&Value::Null, Some(&*printed)));
    let layers = serde_json::json!([["web"], ["orders"], ["billing", "help"], ["db"]]);
    assert_eq!(project.json(&["init"])["layers"], layers);
    assert_eq!(project.read("depgraph.toml"), printed);
    assert_eq!(new(&project, &[]), ["src/db/legacy.py 1 src/web/page.py", "src/db/legacy.py 1 web"]);
    project.write("depgraph.toml", "# mine");
    assert_has(&project.error(&["init"]), &["already exists"]);
    assert_eq!(project.read("depgraph.toml"), "# mine");
}

#[test]
fn what_init_writes_is_accepted_whatever_the_layout() {
    let team =
        (".claude/project-team.yaml", "domains:\n- {name: a, path: a, dependencies: []}\n- {name: b, path: b}\n");
    for files in [
        &[("one.py", "")][..],
        &[("a/x.ts", ""), ("b/y.ts", "import '../a/x';"), ("tsconfig.json", r#"{"extends": "../base.json"}"#)],
        &[("Gemfile", ""), ("Rakefile", "require_relative 'lib/oar'\n"), ("lib/oar.rb", ""), ("app/boat.rb", "")],
        &[("a/x.py", ""), ("b/y.py", "import a.x\n"), team],
        &[("main.py", "import a.x\n"), ("a/x.py", ""), ("it's [a] é/y.py", "import a.x\n"), ("tests/test_a.py", "")],
    ] {
        let project = Scratch::new(files);
        project.stdout(&["init"]);
        assert_eq!((project.run(&["check"]).code, counts(&project, &[])), (0, [0, 0, 0]), "{files:?}");
    }
}

#[test]
fn the_last_line_says_why() {
    let project = project(&format!("{LAYERS}reason = 'No pages in storage.'"));
    let last_line = |args: &[&str]| project.run(args).stdout.lines().last().unwrap().to_owned();
    let lines = ["error[layers]: src/db depends on src/web", "src/db/legacy.py:1  import src.web.page", "No pages in"];
    assert_has(&project.run(&["check"]).stdout, &lines);
    assert_eq!(last_line(&["check"]), "Exit 1: 1 violation, and no baseline.");
    assert_eq!(last_line(&["check", "--format", "md"]), "**Exit 1: 1 violation, and no baseline.**");

    project.write("depgraph.toml", format!("{LAYERS}severity = 'warning'"));
    assert_eq!(last_line(&["check"]), "Exit 0: 1 violation, but none is as severe as `error`.");
    assert_eq!([project.run(&["check"]).code, project.run(&["check", "--fail-on", "warning"]).code], [0, 1]);
    project.stdout(&["check", "--update-baseline"]);
    assert_eq!(last_line(&["check"]), "Exit 0: no violation is new; all are in the baseline.");
}

#[test]
fn ci_formats_point_at_the_line() {
    let project = project(LAYERS);
    super::rename(&project, "src/db/legacy.py", "src/db/a, é.py");
    let annotation = "::error file=src/db/a%2C é.py,line=1,title=layers::src/db depends on src/web";
    assert!(project.run(&["check", "--format", "github"]).stdout.starts_with(annotation));
    let run = project.run(&["check", "--format", "sarif"]);
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "src/db/a%2C%20%C3%A9.py");
    assert_eq!((run.code, place["region"]["startLine"].as_u64()), (1, Some(1)));
}

#[test]
fn ci_paths_start_at_the_top_of_the_repository() {
    let project = Scratch::new(&[
        ("svc/depgraph.toml", "[rules.no-cycles]\n"),
        ("svc/core/a.py", "import db.b\n"),
        ("svc/db/b.py", "import core.a\n"),
    ]);
    crate::impact::git(&project, &["init"]);
    for command in ["check", "untangle"] {
        let output = |format| project.run(&[command, "--root", "svc", "--format", format]).stdout;
        assert_has(&output("github"), &[" file=svc/"]);
        let sarif = output("sarif");
        assert_has(&sarif, &[r#""uri": "svc/core/a.py""#, r#""uri": "svc/db/b.py""#]);
        assert_eq!(sarif.matches(r#""uri": ""#).count(), sarif.matches(r#""uri": "svc/"#).count());
    }
}

#[test]
fn no_text_becomes_a_placeholder_or_a_link_in_sarif() {
    let project = project("[rules.'{1}']\nkind = 'forbidden'\nto = 'web'\nreason = 'Call /{0}, \\[a\\](1).'");
    let log: Value = serde_json::from_str(&project.run(&["check", "--format", "sarif"]).stdout).unwrap();
    let run = &log["runs"][0];
    assert_has(run["results"][0]["message"]["text"].as_str().unwrap(), &[r"Call /{{0}}, \\\[a\\\](1)."]);
    assert_eq!(run["tool"]["driver"]["rules"][0]["shortDescription"]["text"], "{{1}}");
}

#[test]
fn every_example_of_explain_works_as_written() {
    let project = project("");
    let kinds = project.json(&["explain"]);
    let examples = kinds["kinds"].as_array().unwrap().iter().filter(|kind| !kind["configuration"].is_null());
    assert_eq!(examples.clone().count(), 10);
    for kind in examples {
        project.write("depgraph.toml", kind["configuration"].as_str().unwrap());
        let run = project.run(&["check"]);
        assert!(run.code < 2, "{}", run.stderr);
    }
    project.write("depgraph.toml", "[rules.calm]\nkind = 'no-cycles'\nreason = 'We ship them apart.'");
    assert_has(&project.stdout(&["explain", "calm"]), &["calm (no-cycles)", "We ship them apart.", "Remedy"]);
    assert_has(&project.error(&["explain", "clam"]), &["did you mean `calm`?"]);
}
