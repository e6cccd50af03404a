//! The answers on how the whole project hangs together: its overview, its cycles and its matrix.

use std::io::{self, Write};

use depgraph_core::{Architecture, EdgeFilter, EdgeKind, Level, NodeId, Projection, Tangle};
use depgraph_render::{Format, Options};

use crate::analysis::Analysis;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;
use crate::report::{GRAPH_FORMATS, Report};

/// The domains, their coupling, the cycles and the health; or one domain's ins and outs.
#[derive(Debug)]
pub struct Overview<'a> {
    architecture: Architecture<'a>,
    domain: Option<NodeId>,
}

impl<'a> Overview<'a> {
    pub(crate) fn new(analysis: &'a Analysis, filter: EdgeFilter, domain: Option<&str>) -> Result<Self> {
        let domain = domain.map(|name| analysis.domain(name)).transpose()?;
        let architecture = Architecture::new(analysis.graph(), &analysis.domains, filter);
        let Some(domain) = domain else { return Ok(Self { architecture, domain: None }) };
        let node = architecture.projection(Level::Domain).find(&domain.name).ok_or_else(|| {
            Error::new(ErrorKind::Name, format!("the domain `{}` holds no file that counts", domain.name))
                .with_help("tests count only with --include-tests")
        })?;
        Ok(Self { architecture, domain: Some(node) })
    }

    /// The whole project at every level.
    pub fn architecture(&self) -> &Architecture<'a> {
        &self.architecture
    }
}

impl Report for Overview<'_> {
    const EXTRA_FORMATS: &'static [Format] = GRAPH_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        match self.domain {
            Some(node) => depgraph_render::domain(&self.architecture, node, options, out),
            None => depgraph_render::deps(&self.architecture, options, out),
        }
    }
}

/// The tangles, and the fewest imports to cut.
#[derive(Debug)]
pub struct Cycles<'a> {
    reader: &'a Reader,
    architecture: Architecture<'a>,
    level: Option<Level>,
}

impl<'a> Cycles<'a> {
    pub(crate) fn new(
        reader: &'a Reader,
        analysis: &'a Analysis,
        level: Option<Level>,
        when: Option<EdgeKind>,
    ) -> Self {
        let mut filter = reader.filter();
        for kind in [EdgeKind::Load, EdgeKind::Lazy, EdgeKind::Type] {
            let is_weaker = when.is_some_and(|when| kind > when);
            if is_weaker {
                filter = filter.kind(kind, false);
            }
        }
        Self { reader, architecture: Architecture::new(analysis.graph(), &analysis.domains, filter), level }
    }

    /// The whole project at every level, which the ids of a tangle belong to.
    pub fn architecture(&self) -> &Architecture<'a> {
        &self.architecture
    }

    /// The tangles at the levels that were asked for.
    pub fn tangles(&self) -> impl Iterator<Item = &Tangle> {
        [Level::File, Level::Module, Level::Domain]
            .into_iter()
            .filter(|&level| self.level.is_none_or(|asked| asked == level))
            .flat_map(|level| self.architecture.tangles(level))
    }
}

impl Report for Cycles<'_> {
    const EXTRA_FORMATS: &'static [Format] = GRAPH_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let has_moves = matches!(options.format, Format::Text | Format::Markdown | Format::Json)
            && self.tangles().any(|tangle| tangle.level == Level::File && !tangle.one_unit);
        if !has_moves {
            return depgraph_render::cycles(&self.architecture, self.level, options, out);
        }
        // Moves need symbols, which a project without tangles does not pay for.
        let extractor = self.reader.extractor().symbols(true).erased_imports(true);
        let project = self.reader.step("Reading the definitions", || extractor.run(&self.reader.sources()));
        let project = project.map_err(io::Error::other)?;
        let domains = self.reader.config.domains_of(project.graph());
        let filter = self.architecture.projection(Level::File).filter();
        depgraph_render::cycles(&Architecture::new(project.graph(), &domains, filter), self.level, options, out)
    }
}

/// Which domain depends on which, and how much.
#[derive(Debug)]
pub struct Matrix<'a> {
    domains: Projection<'a>,
}

impl<'a> Matrix<'a> {
    pub(crate) fn new(analysis: &'a Analysis, filter: EdgeFilter) -> Self {
        Self { domains: Projection::new(analysis.graph(), &analysis.domains, Level::Domain, filter) }
    }

    /// The domains and the links between them.
    pub fn domains(&self) -> &Projection<'a> {
        &self.domains
    }
}

impl Report for Matrix<'_> {
    const EXTRA_FORMATS: &'static [Format] = GRAPH_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::matrix(&self.domains, options, out)
    }
}
