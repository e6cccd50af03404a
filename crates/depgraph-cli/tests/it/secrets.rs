//! No report, in any format, shows a credential from the tree.

use crate::scratch::{Scratch, assert_has};

const SERVER: &str = r#"import requests
from flask import Flask
app = Flask(__name__)
BASE = "https://bob:hunter#1@api.example.com"
@app.route("/a")
def go():
    requests.get(BASE + "/x", headers={"Authorization": "Bearer hunter2"})
"#;

#[test]
fn every_report_masks_what_it_quotes() {
    let project = Scratch::new(&[
        ("app/web.py", SERVER),
        ("ui/page.js", "import './gone.js?key=hunter3';\nfetch('/a?token=hunter4');\n"),
        ("deploy/app.yaml", "cmd: run app.web.go --password hunter5\n"),
        ("README.md", "A shop that keeps its data in postgres://shop:hunter6@db/shop for now.\n"),
        ("depgraph.toml", "[rules.no-unresolved]\n[rules.forbidden]\nto = 'app'\nedges = ['http']\n"),
    ]);
    let mut written = String::new();
    for command in ["api", "graph --http", "impact app/web.py::go", "check", "why ui app --http", "review --out r.html"]
    {
        for format in ["text", "md", "json"] {
            let run = project.run(&command.split(' ').chain(["--verbose", "--format", format]).collect::<Vec<_>>());
            assert!(run.code < 2, "{command}: {}", run.stderr);
            written.push_str(&run.stdout);
        }
    }
    for format in ["sarif", "github"] {
        written.push_str(&project.run(&["check", "--format", format]).stdout);
    }
    project.stdout(&["check", "--update-baseline"]);
    written.extend(["r.html", "depgraph-baseline.toml"].map(|path| project.read(path)));
    project.write("depgraph.toml", "api-key = 'hunter7'\n");
    written.push_str(&project.error(&["deps"]));

    assert_eq!(written.lines().find(|line| line.contains("hunter")), None);
    let masked = ["https://***@api.example.com/x", "/a?token=***", "--password ***", "key=***", "api-key = '***'"];
    assert_has(&written, &masked);
}
