use serde_json::Value;

use crate::scratch::{Scratch, assert_has, rows};

fn full_stack() -> Scratch {
    Scratch::new(&[
        (
            "server/app.py",
            "from fastapi import FastAPI\napp = FastAPI()\n\n@app.get('/items/{id}')\ndef show(id): pass\n",
        ),
        ("web/page.ts", "export const load = (id) => fetch(`/items/${id}`);\nfetch('/gone');\n"),
    ])
}

#[test]
fn api_lists_endpoints_with_their_callers_and_is_what_export_writes() {
    let project = full_stack();
    assert_has(&project.stdout(&["api"]), &["1 endpoint, 1 of them called", "web/page.ts:2  GET /gone"]);
    let json = project.stdout(&["api", "--format", "json"]);
    let graph: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(rows(&graph["endpoints"], &["method", "path", "domain"]), ["GET /items/{id} server"]);
    assert_eq!(graph["endpoints"][0]["callers"], serde_json::json!(["web"]));
    project.stdout(&["export"]);
    assert_eq!(project.read(".claude/architecture/dependencies/api-graph.json"), json);
}

#[test]
fn http_edges_are_always_in_impact_and_elsewhere_on_request() {
    let project = full_stack();
    let edges = |flags: &[&str]| {
        let json = project.stdout(&[&["graph", "--level", "file", "--format", "json"], flags].concat());
        rows(&serde_json::from_str::<Value>(&json).unwrap()["edges"], &["from", "to", "kind"])
    };
    assert!(edges(&[]).is_empty());
    assert_eq!(edges(&["--http"]), ["web/page.ts server/app.py http"]);
    for target in ["show", "server/app.py"] {
        assert_has(&project.stdout(&["impact", target, "--format", "list"]), &["web/page.ts"]);
    }
}

#[test]
fn a_lookup_with_a_fallback_is_no_route() {
    let source = "from fastapi import FastAPI\nfrom tables import TABLE\napp = FastAPI()\nKEY = ''\n\n\
                  @app.get('/a')\ndef a():\n    return TABLE.get(KEY, lambda: 1)\n";
    let report = Scratch::new(&[("app.py", source)]).json(&["api"]);
    assert_eq!(crate::scratch::rows(&report["endpoints"], &["method", "path"]), ["GET /a"]);
}
