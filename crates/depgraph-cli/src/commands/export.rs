//! `depgraph export`.

use std::io::Write;
use std::path::PathBuf;

use depgraph_core::{Architecture, EdgeKind};
use depgraph_render::{Format, Options};

use super::Outcome;
use crate::error::Result;
use crate::output_file;
use crate::session::{self, Session};

const DEFAULT_FOLDER: &str = ".claude/architecture/dependencies";

/// Write the architecture files
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph export
  depgraph export --out docs/architecture")]
pub struct Args {
    /// The folder to write to [default: .claude/architecture/dependencies under the root]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(&[Format::List])?;
    let generated = session::generated()?;
    let folder = args.out.clone().map_or_else(|| output_file::under_root(session.root(), DEFAULT_FOLDER), Ok)?;
    let analysis = session.analyse_with(&session.extractor()?.erased_imports(true).http(true))?;
    let architecture =
        Architecture::new(analysis.graph(), &analysis.domains, session.filter().kind(EdgeKind::Http, true));

    let domain_graph = depgraph_render::internal::domain_graph(&architecture);
    let mut module_graph = Vec::new();
    depgraph_render::internal::module_graph(&architecture, &generated, &mut module_graph)?;

    let mut api_graph = Vec::new();
    depgraph_render::api(analysis.graph(), &analysis.domains, &generated, &Options::new(Format::Json), &mut api_graph)?;

    let mut written = Vec::new();
    for (name, contents) in [
        ("domain-graph.mmd", domain_graph.into_bytes()),
        ("module-graph.json", module_graph),
        ("api-graph.json", api_graph),
    ] {
        let path = folder.join(name);
        output_file::write(&path, &contents)?;
        written.push(output_file::display(session.root(), &path));
    }
    depgraph_render::internal::exported(analysis.graph(), &written, &options, out)?;
    Ok(Outcome::Success)
}
