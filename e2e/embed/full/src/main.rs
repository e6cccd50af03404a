//! Prints the blast radius of a target: `embed-full ROOT TARGET`.

use depgraph_extract::{Extractor, Sources};
use depgraph_impact::{History, Options, Seeds, blast_radius};
use depgraph_render::{Format, ImpactView};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (root, target) = arguments.next().zip(arguments.next()).ok_or("usage: embed-full ROOT TARGET")?;

    let graph = Extractor::new().symbols(true).run(&Sources::folder(root))?.into_graph();
    let mut seeds = Seeds::new();
    seeds.add_target(&graph, &target)?;
    let impact = blast_radius(&graph, &seeds, &History::default(), &Options::default());

    let markdown = depgraph_render::Options::new(Format::Markdown);
    Ok(depgraph_render::impact(&ImpactView::new(&graph, &impact), &markdown, &mut std::io::stdout())?)
}
