use super::{BASELINE, LAYERS, LEGACY, counts, new, project, rename, replace};
use crate::scratch::{Scratch, assert_has};

const UPDATE: [&str; 2] = ["check", "--update-baseline"];

fn adopted(config: &str) -> Scratch {
    let project = project(config);
    project.stdout(&UPDATE);
    project
}

#[test]
fn only_new_violations_fail() {
    let project = adopted(LAYERS);
    project.write("src/db/legacy.py", format!("import os\n\n{LEGACY}"));
    assert_eq!(counts(&project, &[]), [0, 1, 0]);
    assert_eq!(counts(&project, &["--no-baseline"]), [1, 0, 0]);
    project.write("src/db/table.py", "import os\nimport src.orders.api\n");
    assert_eq!(new(&project, &[]), ["src/db/table.py 2 src/orders/api.py"]);
}

#[test]
fn an_update_only_shrinks_unless_asked() {
    let project = adopted(LAYERS);
    let first = project.read(BASELINE);
    project.write("src/db/table.py", "import src.orders.api\n");
    let run = project.run(&UPDATE);
    assert_eq!((run.code, project.read(BASELINE)), (1, first));
    assert_has(&run.stdout, &["--accept-new"]);

    assert_eq!(counts(&project, &["--update-baseline", "--accept-new"]), [0, 2, 0]);
    project.write("src/db/legacy.py", "");
    assert_eq!(counts(&project, &["--update-baseline"]), [0, 1, 1]);
    project.write("src/db/legacy.py", LEGACY);
    assert_eq!(counts(&project, &[]), [1, 1, 0]);
}

#[test]
fn both_ends_may_move_and_change_a_little() {
    let project = adopted(LAYERS);
    rename(&project, "src/db/legacy.py", "src/db/old/reports.py");
    assert_eq!(counts(&project, &[]), [0, 1, 0]);
    rename(&project, "src/web/page.py", "src/web/home.py");
    replace(&project, "src/db/old/reports.py", "web.page", "web.home");
    assert_eq!(counts(&project, &["--update-baseline"]), [0, 1, 0]);
    assert_has(&project.read(BASELINE), &[r#"{ from = "src/db/old/reports.py", to = "src/web/home.py" },"#]);
}

#[test]
fn a_copy_or_another_file_is_no_move() {
    let project = adopted(LAYERS);
    project.write("src/db/copy.py", LEGACY);
    assert_eq!(new(&project, &[]), ["src/db/copy.py 1 src/web/page.py"]);
    project.write("src/db/copy.py", "import src.web.page\nA = 1\nB = 2\nC = 3\nD = 4\nE = 5\n");
    std::fs::remove_file(project.root().join("src/db/legacy.py")).unwrap();
    assert_eq!(counts(&project, &[]), [1, 0, 1]);
}

#[test]
fn a_tangle_may_move_but_not_grow() {
    let project = adopted("[rules.no-cycles]\nlevel = 'module'");
    rename(&project, "src/help", "src/aid");
    replace(&project, "src/orders/cart.py", "help", "aid");
    assert_eq!(counts(&project, &[]), [0, 1, 0]);
    project.write("src/mail/send.py", "import src.db.table\n");
    assert_eq!(counts(&project, &[]), [0, 1, 0]);
    project.write("src/orders/api.py", "import src.orders.cart\nimport src.mail.send\n");
    assert_eq!(new(&project, &[]), ["src/mail/send.py 1 src/db", "src/orders/api.py 2 src/mail"]);
}

#[test]
fn coupling_ratchets_down() {
    let project = adopted("[rules.coupling]\nwithin = 'web'\nmax-ce = 0");
    let page = project.read("src/web/page.py");
    project.write("src/web/page.py", format!("{page}import src.db.table\n"));
    assert_eq!(counts(&project, &["--update-baseline"]), [1, 0, 0]);
    project.write("src/web/page.py", "import src.orders.api\n");
    assert_eq!(counts(&project, &["--update-baseline"]), [0, 1, 0]);
    project.write("src/web/page.py", page);
    assert_eq!(counts(&project, &[]), [1, 0, 0]);
}

#[test]
fn a_file_that_was_not_read_keeps_its_entries() {
    let project = adopted(&format!("max-file-size = 200\n{LAYERS}"));
    let before = project.read(BASELINE);
    project.write("src/db/legacy.py", LEGACY.repeat(5));
    assert_eq!(counts(&project, &["--update-baseline"]), [0, 0, 0]);
    assert_has(&project.error(&[&UPDATE[..], &["--exclude", "legacy.py"]].concat()), &["would lose"]);
    assert_eq!(project.read(BASELINE), before);
}

#[test]
fn a_damaged_or_newer_baseline_is_refused_and_kept() {
    for (text, expected) in [
        ("version = 3\nviolations = 'anything'\n", &["version 3", "upgrade depgraph"][..]),
        ("version = 1\n<<<<<<< HEAD\n", &["depgraph-baseline.toml:2:"]),
        ("", &["missing field `version`"]),
        ("version = 1\n[fingerprints]\n'a.py' = 'xyz'\n", &["depgraph-baseline.toml:3:", "32 hexadecimal"]),
    ] {
        let project = project(LAYERS);
        project.write(BASELINE, text);
        assert_has(&project.error(&UPDATE), expected);
        assert_eq!(project.read(BASELINE), text);
    }
}

/// The files in `v1` were written for the first release. They must open whole in every later one: never edit them.
#[test]
fn the_first_version_of_both_files_still_opens() {
    let project = project(include_str!("v1/config.toml"));
    project.write(BASELINE, include_str!("v1/baseline.toml"));
    let [all, ..] = counts(&project, &["--no-baseline"]);
    assert!(all >= 10, "{all}");
    assert_eq!(counts(&project, &[]), [0, all, 0]);
    rename(&project, "src/db/legacy.py", "src/db/reports.py");
    assert_eq!(counts(&project, &[]), [0, all, 0], "the stored fingerprints still fit");
}

#[test]
fn an_update_takes_the_first_version_to_the_second_and_loses_no_entry() {
    let project = project(include_str!("v1/config.toml"));
    project.write(BASELINE, include_str!("v1/baseline.toml"));
    assert_has(&project.run(&["check"]).stderr, &["rule `offline`: the baseline does not say what its chains reach"]);
    project.stdout(&UPDATE);
    assert_eq!(project.run(&["check"]).stderr, "");

    let second = project.read(BASELINE);
    let entries = |text: &str| -> Vec<String> {
        let lines = text.lines().filter(|line| line.starts_with("  {"));
        lines.map(|line| line.split(", reaches").next().unwrap().trim_end_matches(" },").to_owned()).collect()
    };
    assert_eq!(entries(&second), entries(include_str!("v1/baseline.toml")));
    assert_has(&second, &["version = 2", r#"to = "src/help/fetch.py", reaches = ["requests", "src/db/table.py"] }"#]);
}

#[test]
fn the_first_configuration_uses_every_key_and_serves_every_command() {
    const CONFIG: &str = include_str!("v1/config.toml");
    // List here each key that a later release adds, and leave the file as it is.
    const ADDED_SINCE: [&str; 2] = ["inert", "links"];
    let project = project(CONFIG);
    let schema: serde_json::Value = serde_json::from_str(&project.stdout(&["init", "--schema"])).unwrap();
    let tables = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let keys: Vec<_> =
        tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys()).collect();
    let is_used = |key: &str| {
        [format!("\n{key} ="), format!(" {key} ="), format!("[{key}]"), format!("[{key}.")]
            .iter()
            .any(|spelling| format!("\n{CONFIG}").contains(spelling))
    };
    assert!(keys.len() > 40, "{keys:?}");
    assert_eq!(keys.into_iter().filter(|key| !is_used(key)).collect::<Vec<_>>(), ADDED_SINCE);
    project.stdout(&["impact", "db"]);
    project.stdout(&["untangle"]);
}
