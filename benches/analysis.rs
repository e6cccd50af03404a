//! Linking and cycles, at two sizes each. Equal throughput at both means that the step is linear.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use depgraph_core::{
    Domains, EdgeFilter, EdgeKind, Evidence, File, FileId, Graph, GraphBuilder, Language, Level, Projection,
};
use depgraph_extract::{Extractor, Sources};

const SIZES: [usize; 2] = [1_000, 10_000];

/// Three scattered others, so that all the files form one tangle.
fn neighbours(file: usize, files: usize) -> [usize; 3] {
    [file + 1, file * 7 + 3, file * 31 + 11].map(|other| other % files)
}

/// A package whose modules reach each other through one barrel of star imports.
fn package(files: usize) -> Sources {
    let module = |file| {
        let [a, b, c] = neighbours(file, files);
        let text = format!(
            "from app import C{a}, C{b}, C{c}\nclass C{file}:\n    def make(self) -> C{a}: return C{a}()\n    \
             def run(self, other: C{b}): return other.make().run(C{c}())\n"
        );
        (format!("app/m{file}.py"), text)
    };
    let barrel: Vec<_> = (0..files).map(|file| format!("from .m{file} import *")).collect();
    Sources::memory((0..files).map(module).chain([("app/__init__.py".to_owned(), barrel.join("\n"))]))
}

fn tangle(files: usize) -> Graph {
    let mut builder = GraphBuilder::new();
    for file in 0..files {
        builder.add_file(File::new(format!("m{file}.py"), Language::Python));
    }
    for file in 0..files {
        for other in neighbours(file, files) {
            builder.add_dependency(FileId::new(file), FileId::new(other), Evidence::new(1, "import", EdgeKind::Load));
        }
    }
    builder.build()
}

fn main() {
    let mut criterion =
        Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).configure_from_args();
    let mut group = criterion.benchmark_group("analysis");
    for files in SIZES {
        group.throughput(Throughput::Elements(files as u64));
        let sources = package(files);
        for (label, symbols) in [("link files", false), ("link symbols", true)] {
            // The facts stay in memory after the first run, which leaves the linking.
            let extractor = Extractor::new().symbols(symbols).keep_in_memory();
            group.bench_function(BenchmarkId::new(label, files), |bencher| {
                bencher.iter(|| extractor.run(black_box(&sources)).expect("a graph"));
            });
        }
        let graph = tangle(files);
        let domains = Domains::discover(&graph);
        let projection = Projection::new(&graph, &domains, Level::File, EdgeFilter::default());
        group.bench_function(BenchmarkId::new("tangles", files), |bencher| bencher.iter(|| projection.tangles()));
        let tangles = projection.tangles();
        group.bench_function(BenchmarkId::new("cut", files), |bencher| bencher.iter(|| projection.cut(&tangles[0])));
    }
    group.finish();
    criterion.final_summary();
}
