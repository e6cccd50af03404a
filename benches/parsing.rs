//! For each language, on one thread: a bare parse as the floor, the file graph, and full extraction.
//!
//! The last two run the whole pipeline, linking included, on one file of `samples/`.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use depgraph_extract::{Extractor, Sources};
use tree_sitter::{Language, Parser};

/// Python's parser is ruff's, and has no grammar.
fn grammars() -> [(&'static str, Option<Language>); 14] {
    let typescript = || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into();
    [
        ("c", Some(tree_sitter_c::LANGUAGE.into())),
        ("cpp", Some(tree_sitter_cpp::LANGUAGE.into())),
        ("cs", Some(tree_sitter_c_sharp::LANGUAGE.into())),
        ("go", Some(tree_sitter_go::LANGUAGE.into())),
        ("java", Some(tree_sitter_java::LANGUAGE.into())),
        ("js", Some(tree_sitter_javascript::LANGUAGE.into())),
        ("kt", Some(tree_sitter_kotlin_sg::LANGUAGE.into())),
        ("php", Some(tree_sitter_php::LANGUAGE_PHP.into())),
        ("py", None),
        ("rb", Some(tree_sitter_ruby::LANGUAGE.into())),
        ("rs", Some(tree_sitter_rust::LANGUAGE.into())),
        ("svelte", Some(typescript())),
        ("ts", Some(typescript())),
        ("vue", Some(typescript())),
    ]
}

/// What a grammar can parse of a file: for a component, its scripts.
fn parsable(extension: &str, text: &str) -> String {
    if !matches!(extension, "svelte" | "vue") {
        return text.to_owned();
    }
    text.split("<script").skip(1).filter_map(|block| block.split_once(">\n")?.1.split("</script>").next()).collect()
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("a first pool");
    for (extension, language) in grammars() {
        let name = format!("sample.{extension}");
        let text =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(&name)).expect("a sample");
        let (code, sources) = (parsable(extension, &text), Sources::memory([(name, text.as_str())]));

        let mut group = criterion.benchmark_group(extension);
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function("bare parse", |bencher| match &language {
            Some(language) => {
                let mut parser = Parser::new();
                parser.set_language(language).expect("a compatible grammar");
                bencher.iter(|| parser.parse(black_box(&code), None));
            }
            None => bencher.iter(|| ruff_python_parser::parse_module(black_box(&code))),
        });
        for (label, symbols) in [("file graph", false), ("full extraction", true)] {
            let extractor = Extractor::new().symbols(symbols);
            group.bench_function(label, |bencher| {
                bencher.iter(|| {
                    let project = extractor.run(black_box(&sources)).expect("a graph");
                    // The clean-up that a run leaves to the pool.
                    while rayon::yield_now() == Some(rayon::Yield::Executed) {}
                    project
                });
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
