//! `depgraph impact` and `depgraph tests`.

mod diff;
mod save;
mod subject;
pub mod tests;

use std::collections::BTreeSet;
use std::io::Write;

use clap::ValueEnum;
use depgraph_impact::git::Repository;
use depgraph_impact::{History, Verdict, blast_radius};
use depgraph_render::{Format, ImpactView};

pub use self::subject::Subject;
use super::Outcome;
use crate::args::{node_limit, one_of};
use crate::error::{Error, Result};
use crate::session::{self, Session};

const VERDICTS: &[Verdict] = &[Verdict::Safe, Verdict::Caution, Verdict::Risky, Verdict::Dangerous];

/// Show what a change reaches, what it breaks and how risky it is
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph impact src/billing/invoice.py
  depgraph impact Invoice.total src/billing/tax.py::rate
  depgraph impact --changed main --format md --fail-on risky")]
pub struct Args {
    #[command(flatten)]
    pub subject: Subject,
    /// Which files to follow past the first hop
    #[arg(long, default_value = "global")]
    pub scope: Scope,
    /// How many hops from file to file to report
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: u32,
    /// Leave tests out
    #[arg(long)]
    pub no_tests: bool,
    /// Show the last whole depth within this many files, or 0 for no limit. JSON has all
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub max_nodes: usize,
    /// Also write the Markdown report to .depgraph/reports
    #[arg(long)]
    pub save: bool,
    /// Exit with 1 at this verdict or a worse one
    #[arg(long, value_name = "VERDICT", ignore_case = true, value_parser = one_of(VERDICTS, Verdict::as_str))]
    pub fail_on: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Scope {
    /// All of them
    Global,
    /// Those that differ from HEAD
    Working,
    /// Those changed since the merge base with main or master
    Branch,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let output = session.output(&[Format::Mermaid, Format::Dot, Format::List])?;
    let now = session::now()?;
    let mut options = session.config()?.impact.options(&session.config()?.file)?;
    (options.depth, options.tests, options.now) = (args.depth, !args.no_tests, now.as_second());
    options.scope = args.scope.paths(session)?;

    let root = session.root();
    let cache = session.cache_dir().map(|folder| depgraph_extract::project_cache_dir(&folder, root));
    let (start, history) = std::thread::scope(|scope| {
        let history = scope.spawn(|| Repository::open(root).map(|repository| repository.history(cache.as_deref())));
        (args.subject.resolve(session), history.join())
    });
    let start = start?;
    let history = history.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    let history = history.unwrap_or_else(|error| History::unknown(error.to_string()));

    let (graph, sources) = (start.analysis.graph(), session.sources());
    let mut impact = blast_radius(graph, &start.seeds, &history, &options);
    let paths = start.analysis.project.paths().iter().map(String::as_str);
    impact.read_text(graph, &start.seeds, paths, |path| subject::searchable_text(&sources, path));

    let view = ImpactView::new(graph, &impact).base(start.base.as_deref()).max_nodes(node_limit(args.max_nodes));
    let saved = args.save.then(|| save::report(session, &view, &args.subject, now)).transpose()?;
    depgraph_render::impact(&view, &output, out)?;
    if let Some(path) = saved {
        session.note(&format!("saved {path}"));
    }
    Ok(if args.fail_on.is_some_and(|least| impact.verdict >= least) { Outcome::Findings } else { Outcome::Success })
}

impl Scope {
    fn paths(self, session: &Session) -> Result<Option<BTreeSet<String>>> {
        if self == Self::Global {
            return Ok(None);
        }
        let repository = subject::repository(session, "--scope")?;
        if self == Self::Working {
            return Ok(Some(repository.uncommitted()?.into_iter().collect()));
        }
        let missing =
            || Error::new("there is no branch called main or master").help("use --scope working or --scope global");
        let diff = repository.diff(repository.main_branch().ok_or_else(missing)?)?;
        Ok(Some(diff.files.into_iter().filter_map(|file| file.new_path).collect()))
    }
}
