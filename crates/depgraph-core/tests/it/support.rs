//! Small graphs, written as text.

use std::collections::BTreeMap;

use depgraph_core::{EdgeKind, Evidence, File, Graph, GraphBuilder, Language, NodeId, Projection};

/// A file is a test if `test` occurs in its path. Go files in one folder are one unit.
pub fn file(path: &str) -> File {
    let mut file = File::new(path, Language::Python);
    file.test = path.contains("test");
    let is_go = path.rsplit_once('.').is_some_and(|(_, extension)| extension == "go");
    file.unit = is_go.then(|| file.module().bytes().map(u32::from).sum());
    file
}

/// Each statement is `FROM TO` or `FROM TO KIND`. A lone path is a file with no dependency.
pub fn graph(statements: &[&str]) -> Graph {
    let mut builder = GraphBuilder::new();
    let mut ids = BTreeMap::new();
    for (line, statement) in (1..).zip(statements) {
        let words: Vec<_> = statement.split(' ').collect();
        let mut id = |path| *ids.entry(path).or_insert_with(|| builder.add_file(file(path)));
        let (from, to) = (id(words[0]), id(words.get(1).unwrap_or(&words[0])));
        let mut evidence = Evidence::new(line, *statement, EdgeKind::Load);
        match words.get(2).copied() {
            None => {}
            Some("lazy") => evidence.kind = EdgeKind::Lazy,
            Some("type") => evidence.kind = EdgeKind::Type,
            Some("contains") => evidence.kind = EdgeKind::Contains,
            Some("erased") => evidence.erased = true,
            Some("inline-test") => evidence.test = true,
            Some(other) => panic!("unknown kind {other}"),
        }
        builder.add_dependency(from, to, evidence);
    }
    builder.build()
}

pub fn names<'a>(projection: &Projection<'a>, nodes: &[NodeId]) -> Vec<&'a str> {
    nodes.iter().map(|&node| projection.name(node)).collect()
}
