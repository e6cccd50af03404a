use super::{LAYERS, counts, new, project, rename, replace};
use crate::impact::git;
use crate::scratch::{Scratch, assert_has, rows};

const SINCE: [&str; 2] = ["--since", "HEAD"];

fn committed(config: &str) -> Scratch {
    let project = project(config);
    for args in [&["init"][..], &["add", "--all"], &["commit", "--message", "Start"]] {
        git(&project, args);
    }
    project
}

#[test]
fn a_revision_serves_as_a_baseline() {
    let project = committed("");
    project.write("src/mail/send.py", "import src.db.table\n");
    project.write("depgraph.toml", "[rules.layers]\norder = ['web', 'db', 'mail']");
    rename(&project, "src/db/legacy.py", "src/db/reports.py");
    assert_eq!(new(&project, &SINCE), ["src/mail/send.py 1 src/db/table.py"]);
    project.write("src/db/reports.py", "");
    assert_eq!(counts(&project, &SINCE), [1, 0, 1]);
    assert_has(&project.error(&["check", "--since", "nowhere"]), &["`nowhere` is not a revision"]);
}

#[test]
fn the_configuration_may_follow_a_moved_folder() {
    let project = committed(LAYERS);
    rename(&project, "src/db", "src/store");
    replace(&project, "depgraph.toml", "src/db", "src/store");
    for user in ["src/billing/ledger.py", "src/help/fetch.py"] {
        replace(&project, user, "src.db", "src.store");
    }
    assert_eq!(counts(&project, &SINCE), [0, 1, 0]);
    assert_has(&project.stdout(&["diff", "HEAD"]), &["No change to the architecture"]);
}

#[test]
fn a_diff_shows_what_appeared_and_what_went() {
    let project = committed("");
    project.write("src/db/legacy.py", "");
    project.write(
        "src/billing/ledger.py",
        "import src.db.table\nimport src.orders.api\nimport src.help.fetch\nimport yaml\n",
    );
    let diff = project.json(&["diff", "HEAD"]);
    let (added, removed) = (&diff["added"], &diff["removed"]);
    assert_eq!(rows(&added["domain_dependencies"], &["from", "to"]), ["billing help", "billing orders"]);
    assert_eq!(rows(&removed["domain_dependencies"], &["from", "to"]), ["db web"]);
    assert_eq!([rows(&added["packages"], &["name"]), rows(&removed["packages"], &["name"])], [["yaml"], ["stripe"]]);
    assert_eq!(rows(&added["tangles"], &["level"]), ["file"]);
    assert_eq!(rows(&removed["tangles"], &["changed_members"])[0], r#"["db","help","web"]"#);
    assert_eq!(rows(&diff["grades"], &["domain", "grade"]), [r#"billing {"before":"loose","after":"moderate"}"#]);

    let markdown = project.stdout(&["diff", "HEAD", "--format", "md"]);
    assert_has(&markdown, &["```mermaid\ngraph LR", "-.->", "`src/billing/ledger.py:2`", "left a tangle of 5 domains"]);
    assert_eq!(project.read("src/db/legacy.py"), "");
}

#[test]
fn a_diff_needs_git() {
    assert_has(&project("").error(&["diff", "main"]), &["comparing with `main` needs git"]);
}

#[test]
fn a_diff_leads_with_what_changed_at_load_time() {
    let at_load = "import { Shell } from './shell';\nexport const pen = new Shell();\n";
    let as_type = "import type { Shell } from './shell';\nexport let pen: Shell;\n";
    let shell = "import { pen } from './pen';\nexport class Shell { pen = pen; }\n";
    let project = Scratch::new(&[("shell.ts", shell), ("pen.ts", at_load)]);
    let commit = || {
        for args in [&["init"][..], &["add", "--all"], &["commit", "--message", "Next"]] {
            git(&project, args);
        }
    };
    let headline = || project.stdout(&["diff", "HEAD"]).lines().next().unwrap().to_owned();
    commit();
    project.write("theme.ts", as_type);
    project.write("pen.ts", format!("import './theme';\n{as_type}"));
    let expected =
        "Since HEAD: 1 cycle gone or smaller at load time, 1 cycle new or larger through lazy or type imports";
    assert!(headline().starts_with(expected), "{}", headline());

    commit();
    project.write("pen.ts", format!("import './theme';\n{at_load}"));
    assert_eq!(headline(), "Since HEAD: 1 cycle new or larger at load time");
    let added = &project.json(&["diff", "HEAD"])["added"]["tangles"];
    assert_eq!(rows(added, &["changed_members", "changed_load_members"]), [r#"[] ["pen.ts","shell.ts"]"#]);
}
