//! The HTML page. Askama escapes everything but prose and drawings, which escape their own text.

mod data;
mod explorer;
mod overview;

use std::io::{self, Write};

use askama::Template;
use depgraph_core::Location;
use depgraph_render::internal::{count, number, printable};

pub use self::explorer::Explorer;
pub use self::overview::Overview;
use crate::Review;
use crate::finding::{Verdict, place};
use crate::metrics::Metrics;
use crate::prose::percent;

const STYLE: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/chart.css"),
    include_str!("../../assets/explorer.css"),
);
/// One script, in which each file uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("../../assets/page.js"),
    include_str!("../../assets/explorer/parts.js"),
    include_str!("../../assets/explorer/address.js"),
    include_str!("../../assets/explorer/search.js"),
    include_str!("../../assets/explorer/details.js"),
    include_str!("../../assets/explorer/stage.js"),
    include_str!("../../assets/explorer/controls.js"),
    include_str!("../../assets/explorer/paper.js"),
);
/// The rest of a list is folded.
const SHOWN_PLACES: usize = 4;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    review: &'a Review<'a>,
    gaps: Vec<Location>,
}

/// A metric that a change moves.
pub struct Effect {
    pub name: &'static str,
    pub before: String,
    pub after: String,
}

impl Metrics {
    /// Each with its name, as precisely as it takes to see a change.
    fn shown(&self) -> [(&'static str, String); 4] {
        [
            ("Upward imports", number(self.upward_imports)),
            ("Domains in cycles", number(self.tangled_domains)),
            ("Files in tangles", number(self.tangled_files)),
            ("Propagation cost", format!("{:.1}%", self.propagation_cost * 100.0)),
        ]
    }
}

pub fn effects(before: &Metrics, after: &Metrics) -> Vec<Effect> {
    let pairs = before.shown().into_iter().zip(after.shown()).filter(|(before, after)| before != after);
    pairs.map(|((name, before), (_, after))| Effect { name, before, after }).collect()
}

impl Page<'_> {
    fn tallies(&self) -> [(Verdict, String); 3] {
        [Verdict::Risk, Verdict::Concern, Verdict::Strength]
            .map(|verdict| (verdict, count(self.review.tally(verdict), verdict.as_str())))
    }

    fn tiles(&self) -> [(String, &'static str); 5] {
        let (overview, metrics) = (&self.review.overview, &self.review.metrics);
        let tangled =
            if overview.has_harmless_tangles { "of code in tangles across packages" } else { "of code in tangles" };
        [
            (number(overview.files), "source files"),
            (number(overview.lines), "lines"),
            (number(overview.domains.len()), "domains"),
            (percent(metrics.propagation_cost), "propagation cost"),
            (percent(metrics.tangled_share), tangled),
        ]
    }

    fn effects_of(&self, after: &Metrics) -> Vec<Effect> {
        effects(&self.review.metrics, after)
    }

    fn gap_counts(&self) -> String {
        let graph = self.review.graph;
        let (imports, paths) = (count(graph.unresolved().len(), "import"), count(graph.skipped().len(), "path"));
        format!("{imports} unresolved or computed at run time; {paths} skipped or partly parsed")
    }
}

pub fn write(review: &Review, out: &mut dyn Write) -> io::Result<()> {
    let graph = review.graph;
    let skipped = graph.skipped().iter().map(|gap| place(&gap.path, 0, &gap.detail));
    let unresolved = graph.unresolved().iter().map(|gap| {
        place(&graph.file(gap.file).path, gap.evidence.line, format!("{} ({})", gap.evidence.text, gap.reason.as_str()))
    });
    Page { review, gaps: skipped.chain(unresolved).collect() }.write_into(out)
}
