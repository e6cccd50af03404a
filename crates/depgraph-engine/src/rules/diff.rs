//! The architecture, compared with that of an earlier revision.

use std::io::{self, Write};

use depgraph_core::rules::Difference;
use depgraph_core::{Architecture, Domains, EdgeFilter, Graph};
use depgraph_render::{Format, Options};

use crate::analysis::Analysis;
use crate::error::Result;
use crate::reader::Reader;
use crate::report::Report;
use crate::revision::Revision;

/// The dependencies, cycles and grades that came or went since a revision.
#[derive(Debug)]
pub struct ArchitectureDiff {
    base: String,
    old_graph: Graph,
    old_domains: Domains,
    analysis: Analysis,
    moves: Vec<(String, String)>,
    filter: EdgeFilter,
}

impl ArchitectureDiff {
    pub(crate) fn new(reader: &Reader, base: &str) -> Result<Self> {
        let revision = Revision::open(reader, base)?;
        let extractor = reader.extractor().erased_imports(true);
        let analysis = reader.analyse(&extractor)?;
        let old_graph = revision.graph(reader, &extractor)?;
        let moves = revision.moves();
        // Today's domains, so that only the code is compared, unless they may have followed a move.
        let old_config = revision.config().filter(|old| !moves.is_empty() && !old.declared_domains.is_empty());
        let old_domains = old_config.as_ref().unwrap_or(&reader.config).domains_of(&old_graph);
        Ok(Self { base: base.to_owned(), old_graph, old_domains, analysis, moves, filter: reader.filter() })
    }

    /// Compares the two revisions, and lends what differs to `inspect`.
    pub fn inspect<T>(&self, inspect: impl FnOnce(&Difference) -> T) -> T {
        let before = Architecture::new(&self.old_graph, &self.old_domains, self.filter);
        let after = Architecture::new(self.analysis.graph(), &self.analysis.domains, self.filter);
        let moves: Vec<_> = self.moves.iter().map(|(old, new)| (old.as_str(), new.as_str())).collect();
        inspect(&Difference::new(&before, &after, &moves))
    }
}

impl Report for ArchitectureDiff {
    const EXTRA_FORMATS: &'static [Format] = &[Format::Mermaid, Format::Dot];

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        self.inspect(|difference| depgraph_render::diff(difference, &self.base, options, out))
    }
}
