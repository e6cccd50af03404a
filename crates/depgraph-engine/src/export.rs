//! The dated documents for other tools: the HTTP endpoints, and the architecture files that hold them too.

use std::io::{self, Write};
use std::path::Path;

use depgraph_core::{Architecture, EdgeKind, Graph};
use depgraph_render::{Format, Options};

use crate::analysis::Analysis;
use crate::error::Result;
use crate::reader::Reader;
use crate::report::Report;
use crate::{clock, output_file};

const DEFAULT_FOLDER: &str = ".claude/architecture/dependencies";

/// The HTTP endpoints and their callers.
#[derive(Debug)]
pub struct Endpoints {
    analysis: Analysis,
    generated: String,
}

impl Endpoints {
    pub(crate) fn new(reader: &Reader) -> Result<Self> {
        Ok(Self { analysis: reader.analyse(&reader.extractor().http(true))?, generated: clock::generated()? })
    }

    /// The graph, with its [`Graph::endpoints`].
    pub fn graph(&self) -> &Graph {
        self.analysis.graph()
    }
}

impl Report for Endpoints {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::api(self.graph(), &self.analysis.domains, &self.generated, options, out)
    }
}

/// The architecture files that were written.
#[derive(Debug)]
pub struct Export {
    analysis: Analysis,
    files: Vec<String>,
}

impl Export {
    pub(crate) fn create(reader: &Reader, folder: Option<&Path>) -> Result<Self> {
        let generated = clock::generated()?;
        let folder = match folder {
            Some(folder) => folder.to_owned(),
            None => output_file::under_root(reader.root(), DEFAULT_FOLDER)?,
        };
        let analysis = reader.analyse(&reader.extractor().erased_imports(true).http(true))?;
        let (graph, domains) = (analysis.graph(), &analysis.domains);
        let architecture = Architecture::new(graph, domains, reader.filter().kind(EdgeKind::Http, true));

        let domain_graph = depgraph_render::internal::domain_graph(&architecture).into_bytes();
        let mut module_graph = Vec::new();
        depgraph_render::internal::module_graph(&architecture, &generated, &mut module_graph)?;
        let mut api_graph = Vec::new();
        depgraph_render::api(graph, domains, &generated, &Options::new(Format::Json), &mut api_graph)?;

        let mut files = Vec::new();
        for (name, contents) in
            [("domain-graph.mmd", domain_graph), ("module-graph.json", module_graph), ("api-graph.json", api_graph)]
        {
            let path = folder.join(name);
            output_file::write(&path, &contents)?;
            files.push(output_file::display(reader.root(), &path));
        }
        Ok(Self { analysis, files })
    }

    /// Their paths, from the root if they lie there.
    pub fn files(&self) -> &[String] {
        &self.files
    }
}

impl Report for Export {
    const EXTRA_FORMATS: &'static [Format] = &[Format::List];

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::internal::exported(self.analysis.graph(), &self.files, options, out)
    }
}
