//! Writing a plan to disk.

use std::fs;
use std::process::Command;

use depgraph_extract::Sources;
use depgraph_untangle::{ErrorKind, Options, Plan};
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
        |text| text.chars().map(|c| c as u8).collect(),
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
