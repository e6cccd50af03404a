use serde_json::Value;

use crate::scratch::{Scratch, assert_has, rows};

#[test]
fn export_writes_the_diagram_and_the_module_graph() {
    let shop = Scratch::shop();
    assert_has(&shop.stdout(&["export"]), &[".claude/architecture/dependencies/domain-graph.mmd"]);
    let diagram = shop.read(".claude/architecture/dependencies/domain-graph.mmd");
    assert!(diagram.starts_with("graph LR\n"));
    assert_has(&diagram, &["n0[\"cart\"]:::bad", "n1[\"mail\"]:::good", "n0 -->|2| n2", "n2 -.->|1| n0"]);

    let graph: Value = serde_json::from_str(&shop.read(".claude/architecture/dependencies/module-graph.json")).unwrap();
    assert_eq!(graph["generated"], "2026-01-01T00:00:00Z");
    let nodes = rows(&graph["nodes"], &["id", "type", "files", "ca", "ce", "instability"]);
    assert_eq!([&nodes[0], &nodes[8]], ["cart domain 3 1 1 0.5", "shop/utils module 2 2 0 0.0"]);
    assert_eq!(
        rows(&graph["edges"][0]["details"], &["file", "line"]),
        ["shop/cart/items.py 1", "shop/cart/total.py 1"]
    );
    assert_eq!(rows(&graph["cycles"], &["level"]), ["domain", "module"]);
}

#[test]
fn an_unwritable_place_is_an_error_that_names_it() {
    let shop = Scratch::shop();
    shop.write("taken", "mine");
    assert_has(&shop.error(&["export", "--out", "taken"]), &["cannot write `taken"]);
    assert_eq!(shop.read("taken"), "mine");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_the_default_folder_out_of_the_root() {
    let (shop, outside) = (Scratch::shop(), Scratch::new(&[]));
    std::os::unix::fs::symlink(outside.root(), shop.root().join(".claude")).unwrap();
    assert_has(&shop.error(&["export"]), &["leads out of the root"]);
    assert_eq!(outside.root().read_dir().unwrap().count(), 0);
}
