//! Writing a plan to disk.

use std::fs;
use std::process::Command;

use depgraph_extract::{Extractor, Sources};
use depgraph_untangle::{ErrorKind, Options, Plan, plan, prepare, tidy_up};
use tempfile::TempDir;

use crate::support::plan_for;

const A: &str = "import b\n\n\n# café\ndef helper():\n    return 1\n\n\ndef top():\n    return b.middle()";
const B: &str = "import a\n\n\ndef middle():\n    return a.helper()";

fn planned(encode: impl Fn(&str) -> Vec<u8>) -> (TempDir, Plan) {
    let root = TempDir::new().unwrap();
    fs::create_dir(root.path().join("my code")).unwrap();
    fs::write(root.path().join("my code/a.py"), encode(A)).unwrap();
    fs::write(root.path().join("my code/b.py"), encode(B)).unwrap();
    let plan = plan_for(&Sources::folder(root.path()), &Options::default());
    (root, plan)
}

fn contents(root: &TempDir) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> =
        fs::read_dir(root.path().join("my code")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

#[test]
fn encodings_and_line_endings_survive_both_writing_and_the_diff() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let (root, plan) = planned(encode);
        plan.apply(root.path()).unwrap();
        let after = contents(&root);
        assert_eq!(after[1], encode("# café\ndef helper():\n    return 1\n"));
        assert_eq!(after[2], encode("from a_shared import helper\n\n\ndef middle():\n    return helper()"));

        let (other, _) = planned(encode);
        fs::write(other.path().join("patch"), plan.diff()).unwrap();
        let git = Command::new("git")
            .args(["-c", "core.autocrlf=false", "apply", "patch"])
            .current_dir(other.path())
            .output()
            .unwrap();
        assert!(git.status.success(), "{}", String::from_utf8_lossy(&git.stderr));
        assert_eq!(contents(&other), after);
    }
}

#[test]
fn a_file_that_changed_or_appeared_stops_everything() {
    for path in ["my code/b.py", "my code/a_shared.py"] {
        let (root, plan) = planned(|text| text.into());
        fs::write(root.path().join(path), "edited = True\n").unwrap();
        let before = contents(&root);
        let error = plan.apply(root.path()).unwrap_err();
        assert!(error.kind() == ErrorKind::Changed && error.to_string().contains(path), "{error}");
        assert_eq!(contents(&root), before);
    }
}

#[cfg(unix)]
#[test]
fn permissions_survive_and_a_read_only_file_stops_everything() {
    use std::os::unix::fs::PermissionsExt;

    let (root, plan) = planned(|text| text.into());
    let (path, before) = (root.path().join("my code/b.py"), contents(&root));
    fs::set_permissions(&path, PermissionsExt::from_mode(0o444)).unwrap();
    assert_eq!(plan.apply(root.path()).unwrap_err().kind(), ErrorKind::Write);
    assert_eq!(contents(&root), before);

    fs::set_permissions(&path, PermissionsExt::from_mode(0o751)).unwrap();
    plan.apply(root.path()).unwrap();
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o751);
}

#[test]
fn a_file_with_bytes_that_do_not_decode_is_not_edited() {
    let (_root, plan) = planned(|text| text.chars().map(|c| c as u8).collect());
    assert_eq!(plan.changes(), []);
    assert!(plan.declined()[0].reason.contains("a.py"), "{plan:#?}");
}

#[test]
fn the_diff_shows_no_credential() {
    let secret = "PASSWORD = 'hunter2hunter2'\n";
    let (root, plan) = planned(|text| text.replace("import a\n", &format!("{secret}import a\n")).into());
    assert!(!String::from_utf8_lossy(&plan.diff()).contains("hunter2") && plan.masked_in_diff().is_empty());
    fs::write(root.path().join("patch"), plan.diff()).unwrap();
    assert!(Command::new("git").args(["apply", "patch"]).current_dir(root.path()).status().unwrap().success());

    let (root, plan) = planned(|text| text.replace("return 1", "return 'https://ann:hunter2@example.com'").into());
    assert!(!String::from_utf8_lossy(&plan.diff()).contains("hunter2"));
    assert_eq!(plan.masked_in_diff(), ["my code/a.py", "my code/a_shared.py"]);
    plan.apply(root.path()).unwrap();
    assert!(fs::read_to_string(root.path().join("my code/a_shared.py")).unwrap().contains("ann:hunter2@"));
}

#[test]
fn what_a_killed_run_left_goes_unless_it_is_in_use() {
    let left_by_a_kill = |is_used: bool| {
        let (root, plan) = planned(|text| text.into());
        let write = |name: &str, bytes: &[u8]| fs::write(root.path().join("my code").join(name), bytes).unwrap();
        let [old, new, _] = plan.changes() else { panic!("{plan:#?}") };
        write(".depgraph-x1y2z3.draft", b"");
        write(".depgraph-notes", b"the user's own");
        write(".depgraph-a_shared.py.created", &new.after);
        write("a_shared.py", &new.after);
        if is_used {
            write("a.py", &old.after);
        }
        let project = Extractor::new().run(&Sources::folder(root.path())).unwrap();
        let mut removed = tidy_up(root.path(), &project).unwrap();
        removed.sort();
        assert_eq!(contents(&root).len(), 6 - removed.len());
        removed
    };
    let hidden = ["my code/.depgraph-a_shared.py.created", "my code/.depgraph-x1y2z3.draft"];
    assert_eq!(left_by_a_kill(true), hidden);
    assert_eq!(left_by_a_kill(false), [hidden[0], hidden[1], "my code/a_shared.py"]);
}

#[test]
fn a_file_over_the_size_limit_stops_a_move_of_what_it_names() {
    let (root, _) = planned(|text| text.into());
    fs::write(root.path().join("my code/big.py"), format!("import a\na.helper = 1\n{}", "#\n".repeat(500))).unwrap();
    let (extractor, sources) = (prepare(Extractor::new().max_file_size(500)), Sources::folder(root.path()));
    let plan = plan(&extractor.run(&sources).unwrap(), &extractor, &sources, &Options::default()).unwrap();
    assert!(plan.changes().is_empty() && plan.declined()[0].reason.contains("big.py` was not read"), "{plan:#?}");
}
