//! The answer on who uses a definition, what it uses, or what implements it.

use std::io::{self, Write};

use depgraph_core::Graph;
use depgraph_impact::{Relation, Usages, find_usages};
use depgraph_render::{Format, Options};

use crate::analysis::Analysis;
use crate::error::Result;
use crate::impact::seeds_of;
use crate::reader::Reader;
use crate::report::Report;

/// The lines that use a target, or that stand in another [`Relation`] to it.
#[derive(Debug)]
pub struct Uses {
    analysis: Analysis,
    usages: Usages,
}

impl Uses {
    pub(crate) fn new(reader: &Reader, target: &str, relation: Relation) -> Result<Self> {
        let analysis = reader.analyse_uses(&reader.use_extractor())?;
        let mut usages = find_usages(analysis.graph(), &seeds_of(reader, &analysis, target)?, relation);
        let sources = reader.sources();
        usages.read_text(|path| sources.read_text(path).ok());
        Ok(Self { analysis, usages })
    }

    /// The lines, by file, with the matches by name last.
    pub fn usages(&self) -> &Usages {
        &self.usages
    }

    /// The graph that they were found in.
    pub fn graph(&self) -> &Graph {
        self.analysis.graph()
    }
}

impl Report for Uses {
    const EXTRA_FORMATS: &'static [Format] = &[Format::List];

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::uses(self.graph(), &self.usages, options, out)
    }
}
