use crate::scratch::{Scratch, assert_has, rows};

#[test]
fn the_file_graph_has_nodes_edges_and_gaps() {
    let project = Scratch::new(&[
        ("a/__init__.py", ""),
        ("a/x.py", "import os\nimport b.y\nfrom b.y import z\nfrom .gone import g\n"),
        ("b/y.py", ""),
        ("b/test_y.py", "def test():\n    import b.y\n"),
    ]);
    let graph = project.json(&["graph", "--level", "file"]);
    assert_eq!(
        rows(&graph["nodes"], &["id", "language", "module", "domain", "test"])[1..],
        ["a/x.py python a a false", "b/test_y.py python b b true", "b/y.py python b b false"]
    );
    assert_eq!(
        rows(&graph["edges"], &["from", "to", "kind", "weight"]),
        ["a/x.py b/y.py load 2", "b/test_y.py b/y.py lazy 1"]
    );
    assert_eq!(rows(&graph["edges"][0]["evidence"], &["line", "text"]), ["2 import b.y", "3 from b.y import z"]);
    assert_eq!(rows(&graph["external"], &["file", "name", "origin"]), ["a/x.py os standard"]);
    assert_eq!(rows(&graph["unresolved"], &["file", "line", "reason"]), ["a/x.py 4 not-found"]);
    assert_has(&project.stdout(&["graph"]), &["Not understood: 1 import unresolved"]);
    assert_has(&project.stdout(&["graph", "--verbose"]), &["a/x.py:4  from .gone import g"]);
}

#[test]
fn coarser_levels_sum_the_imports() {
    let graph = Scratch::shop().json(&["graph", "--level", "module"]);
    assert_eq!(
        rows(&graph["edges"], &["from", "to", "weight"]),
        ["shop/cart shop/pay 2", "shop/cart shop/utils 1", "shop/pay shop/cart 1", "shop/pay shop/utils 1"]
    );
}

#[test]
fn focus_keeps_a_path_and_its_neighbours() {
    let shop = Scratch::shop();
    let focus = ["graph", "--focus", "shop/utils/money.py"];
    let expected = ["shop/cart/items.py", "shop/pay/card.py", "shop/utils/money.py"];
    assert_eq!(rows(&shop.json(&focus)["nodes"], &["id"]), expected);
    assert_eq!(shop.json(&focus)["edges"].as_array().unwrap().len(), 2);
    assert_eq!(shop.stdout(&[&focus[..], &["--format", "list"]].concat()).lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_big_diagram_collapses_and_says_so() {
    let shop = Scratch::shop();
    let drawn = |max_nodes| shop.stdout(&["graph", "--format", "mermaid", "--max-nodes", max_nodes]);
    assert_has(&drawn("6"), &["[\"shop/cart\"]", "11 files collapsed to 5 modules"]);
    assert_has(&drawn("0"), &["[\"shop/cart/items.py\"]"]);
    insta::assert_snapshot!("domains-dot", shop.stdout(&["graph", "--level", "domain", "--format", "dot"]));
}
