//! A test is one call: some files, and the lines expected of them, in any order.

use depgraph_core::{Confidence, EdgeKind, Graph, SymbolId, SymbolKind, Target};
use depgraph_extract::{Extractor, Sources};

pub type Files<'a> = &'a [(&'a str, &'a str)];

pub fn graph(files: Files<'_>) -> Graph {
    Extractor::new().run(&Sources::memory(files.iter().copied())).unwrap().into_graph()
}

pub fn graph_with_symbols(files: Files<'_>) -> Graph {
    Extractor::new().symbols(true).run(&Sources::memory(files.iter().copied())).unwrap().into_graph()
}

#[track_caller]
pub fn assert_lines(actual: impl IntoIterator<Item = String>, expected: &[&str]) {
    let (mut actual, mut expected): (Vec<_>, _) = (actual.into_iter().collect(), expected.to_vec());
    actual.sort();
    actual.dedup();
    expected.sort_unstable();
    assert_eq!(actual, expected);
}

/// `a.py -> b.py`, with the kind after it unless it is `load`: `a.py -> b.py lazy`.
pub fn edges(graph: &Graph) -> impl Iterator<Item = String> {
    graph.edges().iter().map(|edge| {
        let kind = if edge.kind == EdgeKind::Load { "" } else { edge.kind.as_str() };
        format!("{} -> {} {kind}", graph.file(edge.from).path, graph.file(edge.to).path).trim_end().to_owned()
    })
}

/// Checks every edge, and that symbol analysis changes none.
#[track_caller]
pub fn check(files: Files<'_>, expected: &[&str]) {
    let graph = graph(files);
    assert_lines(edges(&graph), expected);
    assert_eq!(graph.edges(), graph_with_symbols(files).edges(), "symbol analysis changed the edges");
}

/// Checks what has no edge: `a.py: os standard`, `a.py: .gone not-found`.
#[track_caller]
pub fn check_outside(files: Files<'_>, expected: &[&str]) {
    let graph = graph(files);
    let external = graph.external().iter().map(|one| (one.file, &one.name, one.origin.as_str()));
    let unresolved = graph.unresolved().iter().map(|one| (one.file, &one.specifier, one.reason.as_str()));
    let lines = external.chain(unresolved).map(|(file, name, why)| format!("{}: {name} {why}", graph.file(file).path));
    assert_lines(lines, expected);
}

/// A symbol's qualified name, or a file's path.
pub fn symbol_name(graph: &Graph, id: SymbolId) -> String {
    let symbols = graph.symbols().unwrap();
    let symbol = symbols.get(id);
    if symbol.kind == SymbolKind::File { graph.file(symbol.file).path.clone() } else { symbols.qualified_name(id) }
}

/// Checks the references from the symbol called `from`: `Order.total call`, `Order.total call inferred`, or
/// `?.total call` for a match by name.
#[track_caller]
pub fn check_references(files: Files<'_>, from: &str, expected: &[&str]) {
    let graph = graph_with_symbols(files);
    let symbols = graph.symbols().unwrap();
    assert!((0..symbols.all().len()).any(|id| symbol_name(&graph, SymbolId::new(id)) == from), "no symbol {from}");
    let lines = symbols.references().iter().filter(|one| symbol_name(&graph, one.from) == from).map(|reference| {
        let target = match reference.to {
            Target::Symbol(id) => symbol_name(&graph, id),
            Target::Member(name) => format!("?.{}", symbols.get(symbols.members_named(name).next().unwrap()).name),
            other => panic!("unknown target {other:?}"),
        };
        let confidence = if reference.confidence == Confidence::Inferred { " inferred" } else { "" };
        format!("{target} {}{confidence}", format!("{:?}", reference.kind).to_lowercase())
    });
    assert_lines(lines, expected);
}

/// Checks every definition but the files themselves: `Order.total method 3-5`.
#[track_caller]
pub fn check_symbols(files: Files<'_>, expected: &[&str]) {
    let graph = graph_with_symbols(files);
    let symbols = graph.symbols().unwrap().all().iter().enumerate().filter(|(_, one)| one.kind != SymbolKind::File);
    let lines = symbols.map(|(id, one)| {
        format!("{} {} {}-{}", symbol_name(&graph, SymbolId::new(id)), one.kind.as_str(), one.first_line, one.last_line)
    });
    assert_lines(lines, expected);
}

/// The files on disk, in a folder that is removed when it is dropped.
pub fn folder(files: Files<'_>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// `count` pieces of text, one after another.
pub fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// Like [`graph_with_symbols`], for files that a test generates.
pub fn generated(files: impl IntoIterator<Item = (String, String)>) -> Graph {
    Extractor::new().symbols(true).run(&Sources::memory(files)).unwrap().into_graph()
}

/// `a.py limit: its scopes are nested over 200 deep`.
pub fn gaps(graph: &Graph) -> impl Iterator<Item = String> {
    graph.skipped().iter().map(|one| format!("{} {}: {}", one.path, one.reason.as_str(), one.detail))
}

/// Checks the answers that stand beside the lines, in a comment that starts with `uses:`.
///
/// `Order.total` is a reference to that definition, `?total` a match by name, and `!total` no reference at all. The line
/// must have no other reference to a definition with the same last name.
#[track_caller]
pub fn check_uses(files: Files<'_>) {
    let graph = graph_with_symbols(files);
    let symbols = graph.symbols().unwrap();
    let last_name = |answer: &str| answer.rsplit(['.', '?', '!']).next().unwrap().to_owned();
    let (mut checked, mut wrong) = (0, Vec::new());
    for (path, text) in files {
        for (line, source) in (1..).zip(text.lines()) {
            let Some((_, answers)) = source.split_once(" uses: ") else { continue };
            let names: Vec<String> = answers.split_whitespace().map(last_name).collect();
            let mut expected: Vec<&str> = answers.split_whitespace().filter(|one| !one.starts_with('!')).collect();
            let is_here = |from: SymbolId| graph.file(symbols.get(from).file).path == *path;
            let here = symbols.references().iter().filter(|one| one.line == line && is_here(one.from));
            let targets = here.map(|reference| match reference.to {
                Target::Symbol(id) => symbol_name(&graph, id),
                Target::Member(name) => format!("?{}", symbols.get(symbols.members_named(name).next().unwrap()).name),
                other => panic!("unknown target {other:?}"),
            });
            let mut actual: Vec<String> = targets.filter(|target| names.contains(&last_name(target))).collect();
            actual.sort();
            actual.dedup();
            expected.sort_unstable();
            checked += 1;
            if actual != expected {
                wrong.push(format!("{path}:{line}: {}\n    but got {actual:?}", source.trim()));
            }
        }
    }
    assert!(checked > 0, "no line has an answer");
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
