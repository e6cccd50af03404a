//! What only an embedder sees. The tests of the command line put every question to the engine.

use std::fs;
use std::sync::{Arc, Mutex};

use depgraph_core::Level;
use depgraph_engine::{ErrorKind, Event, Host, Known, Principles, Snapshot, Subject};
use tempfile::TempDir;

const CYCLE: &[(&str, &str)] = &[("a.py", "import b\n"), ("b.py", "import a\n")];

fn project(files: &[(&str, &str)]) -> (TempDir, Host) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let host = Host::open(folder.path()).unwrap().cache(false);
    (folder, host)
}

fn listen(host: Host) -> (Host, Arc<Mutex<Vec<String>>>) {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&heard);
    let host = host.on_event(move |event| {
        log.lock().unwrap().push(match event {
            Event::Started(step) => step.to_owned(),
            Event::Unread(files) => format!("unread {}", files[0].path),
            other => format!("{other:?}"),
        });
    });
    (host, heard)
}

fn file_tangles(snapshot: &Snapshot) -> usize {
    snapshot.cycles(Some(Level::File), None).unwrap().tangles().count()
}

#[test]
fn source_is_read_on_first_need_and_shared_by_the_questions_on_structure() {
    let large = format!("# {}\n", "x".repeat(100));
    let (_folder, host) = project(&[CYCLE, &[("large.py", &large), ("depgraph.toml", "max-file-size = 50")]].concat());
    let (host, heard) = listen(host);
    let snapshot = host.snapshot().unwrap();
    assert!(heard.lock().unwrap().is_empty());

    snapshot.overview(None).unwrap();
    assert_eq!(file_tangles(&snapshot), 1);
    assert_eq!(*heard.lock().unwrap(), ["Reading the project", "Finished", "unread large.py"]);
}

#[test]
fn a_snapshot_keeps_its_structure_and_a_new_one_sees_an_edit() {
    let (folder, host) = project(CYCLE);
    let before = host.snapshot().unwrap();
    assert_eq!(file_tangles(&before), 1);
    fs::write(folder.path().join("b.py"), "").unwrap();
    assert_eq!([file_tangles(&before), file_tangles(&host.snapshot().unwrap())], [1, 0]);
}

#[test]
fn a_check_never_passes_on_a_graph_that_was_kept() {
    let (folder, host) =
        project(&[("a.py", "import b\n"), ("b.py", ""), ("depgraph.toml", "[rules.no-cycles]\nlevel = 'file'")]);
    let snapshot = host.snapshot().unwrap();
    assert_eq!(file_tangles(&snapshot), 0);
    assert!(snapshot.check(Known::Nothing).unwrap().passes());
    fs::write(folder.path().join("b.py"), "import a\n").unwrap();
    assert!(!snapshot.check(Known::Nothing).unwrap().passes());
}

#[test]
fn a_path_is_read_from_the_root_unless_there_is_a_working_folder() {
    let (folder, host) = project(&[("a.py", ""), ("inner/a.py", ""), ("depgraph.toml", "")]);
    let inner = folder.path().join("inner");
    assert_eq!(Host::discover(&inner).unwrap().root(), host.root());

    let files = |host: Host, path| host.snapshot().unwrap().files(path).unwrap();
    assert_ne!(files(host.clone(), "a.py"), files(host.clone(), "inner/a.py"));
    assert_eq!(files(host.clone().working_dir(inner), "a.py"), files(host, "inner/a.py"));
}

#[test]
fn an_error_has_a_kind_and_its_parts() {
    let (folder, host) = project(CYCLE);
    assert_eq!(Host::open(folder.path().join("a.py")).unwrap_err().kind(), ErrorKind::Root);
    let snapshot = host.snapshot().unwrap();
    assert_eq!(snapshot.why("a.py", "missing.py").unwrap_err().kind(), ErrorKind::Name);
    assert_eq!(snapshot.tests(&Subject::targets(["missing"])).unwrap_err().kind(), ErrorKind::Name);
    assert_eq!(snapshot.tests(&Subject::Targets(Vec::new())).unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(snapshot.diff("no-such-branch").unwrap_err().kind(), ErrorKind::Git);

    fs::write(folder.path().join("depgraph.toml"), "exclud = []\n").unwrap();
    let error = host.snapshot().unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Config, "depgraph.toml:1: unknown key `exclud`"));
    assert_eq!(error.details(), ["1 | exclud = []"]);
    assert_eq!(error.help(), Some("did you mean `exclude`?"));
}

#[test]
fn a_review_can_be_had_without_a_file() {
    let (folder, host) = project(CYCLE);
    let page = host.snapshot().unwrap().review(Principles::built_in()).unwrap().html().unwrap();
    assert!(String::from_utf8(page).unwrap().contains("id=\"recommended\""));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), CYCLE.len());
}
