//! The projects in `fixtures/cases`. Each `expected.tsv` lists the files that are judged, the edges that `must` be
//! there, and those that `may`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use depgraph_core::{EdgeKind, Graph};
use depgraph_extract::{Extractor, Sources};

/// The first word of a case's name, and whether this build reads that language.
const LANGUAGES: &[(&str, bool)] = &[
    ("c", cfg!(feature = "c-family")),
    ("cpp", cfg!(feature = "c-family")),
    ("csharp", cfg!(feature = "dotnet")),
    ("go", cfg!(feature = "go")),
    ("java", cfg!(feature = "jvm")),
    ("javascript", cfg!(feature = "ecma")),
    ("kotlin", cfg!(feature = "jvm")),
    ("php", cfg!(feature = "php")),
    ("python", cfg!(feature = "python")),
    ("ruby", cfg!(feature = "ruby")),
    ("rust", cfg!(feature = "rust")),
    ("svelte", cfg!(feature = "ecma")),
    ("typescript", cfg!(feature = "ecma")),
    ("vue", cfg!(feature = "ecma")),
];

fn faults(graph: &Graph, expected: &str) -> Vec<String> {
    let rows: Vec<Vec<&str>> = expected.lines().map(|line| line.split('\t').collect()).collect();
    let judges_kinds = rows.iter().any(|row| row.get(3) == Some(&"type"));
    let mut faults = Vec::new();
    for row in rows.iter().filter(|row| row[0] == "must") {
        match graph.find(row[1]).zip(graph.find(row[2])).and_then(|(from, to)| graph.edge(from, to)) {
            None => faults.push(format!("missing {} -> {}", row[1], row[2])),
            Some(edge) if judges_kinds && (edge.kind == EdgeKind::Type) != (row.len() > 3) => {
                faults.push(format!("wrong kind {} -> {}", row[1], row[2]));
            }
            Some(_) => {}
        }
    }
    let listed: BTreeSet<&[&str]> = rows.iter().map(|row| &row[1..row.len().min(3)]).collect();
    for edge in graph.edges() {
        let ends = [edge.from, edge.to].map(|file| graph.file(file).path.as_str());
        if listed.contains(&ends[..1]) && !listed.contains(&ends[..]) {
            faults.push(format!("extra {} -> {}", ends[0], ends[1]));
        }
    }
    faults
}

#[test]
fn every_case_is_exact_with_and_without_symbols() {
    let (mut all_faults, mut checked) = (Vec::new(), 0);
    for case in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/cases")).unwrap() {
        let case = case.unwrap();
        let name = case.file_name().into_string().unwrap();
        if !LANGUAGES.iter().find(|(word, _)| name.split('-').next() == Some(word)).unwrap().1 {
            continue;
        }
        let sources = Sources::folder(case.path().join("tree"));
        let run = |symbols| Extractor::new().symbols(symbols).run(&sources).map(depgraph_extract::Project::into_graph);
        let found = match (run(false), run(true)) {
            (Ok(plain), Ok(deep)) if plain.edges() != deep.edges() => vec!["symbols change the edges".to_owned()],
            (Ok(plain), Ok(_)) => faults(&plain, &fs::read_to_string(case.path().join("expected.tsv")).unwrap()),
            (Err(error), _) | (_, Err(error)) => vec![error.to_string()],
        };
        all_faults.extend(found.into_iter().map(|fault| format!("{name}: {fault}")));
        checked += 1;
    }
    all_faults.sort();
    assert!(all_faults.is_empty(), "{}", all_faults.join("\n"));
    assert!(checked > 0 || LANGUAGES.iter().all(|(_, built)| !built));
}
