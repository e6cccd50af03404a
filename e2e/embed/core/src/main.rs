//! Finds the lightest cut of a graph that came from elsewhere.

use depgraph_core::{EdgeFilter, EdgeKind, Evidence, File, GraphBuilder, Language, Projection};

fn main() {
    let mut builder = GraphBuilder::new();
    let [a, b] = ["a.go", "b.go"].map(|path| builder.add_file(File::new(path, Language::Go)));
    for (from, to, line) in [(a, b, 1), (a, b, 2), (b, a, 1)] {
        builder.add_dependency(from, to, Evidence::new(line, "import", EdgeKind::Load));
    }
    let graph = builder.build();
    let files = Projection::of_files(&graph, EdgeFilter::default());
    for tangle in files.tangles() {
        println!("{} files, {} import to cut", tangle.members.len(), files.cut(&tangle).weight());
    }
}
