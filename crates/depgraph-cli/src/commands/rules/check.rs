//! `depgraph check`.

use std::io::Write;

use depgraph_core::rules::{self, Baseline, Entry, Rule};
use depgraph_core::{EdgeKind, Severity};
use depgraph_extract::Extractor;
use depgraph_render::{CheckView, Format};

use super::baseline_file;
use super::revision::Revision;
use crate::args::one_of;
use crate::commands::Outcome;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::session::Session;

const SEVERITIES: &[Severity] = &[Severity::Note, Severity::Warning, Severity::Error];

/// Check the rules of depgraph.toml, and exit with 1 on a new violation
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph check
  depgraph check --update-baseline
  depgraph check --since origin/main --format github")]
pub struct Args {
    /// Write depgraph-baseline.toml: all violations the first time, and later only those that remain
    #[arg(long, conflicts_with_all = ["since", "no_baseline"])]
    pub update_baseline: bool,
    /// Let the update add new violations too
    #[arg(long, requires = "update_baseline")]
    pub accept_new: bool,
    /// Take as known what was there at the merge base with REF, instead of the baseline file
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
    /// Report every violation, known or not
    #[arg(long, conflicts_with = "since")]
    pub no_baseline: bool,
    /// Exit with 1 if a new violation is this severe [default: error]
    #[arg(long, value_name = "SEVERITY", ignore_case = true, value_parser = one_of(SEVERITIES, Severity::as_str))]
    pub fail_on: Option<Severity>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(&[Format::Sarif, Format::Github])?;
    let config = session.config()?;
    let rules = config.rules(session.filter())?;
    if rules.is_empty() {
        let help = if config.file.name.is_empty() {
            "`depgraph init` writes a depgraph.toml with rules that fit the code"
        } else {
            "add a `[rules.NAME]` table to depgraph.toml; `depgraph init --print` suggests some"
        };
        return Err(Error::new("there are no rules to check").help(help));
    }
    if args.update_baseline && !session.excluded().is_empty() {
        let error = Error::new("with --exclude, the baseline would lose the violations in the excluded files");
        return Err(error.help("update it without the flag, or put the globs in `exclude` in depgraph.toml"));
    }
    let revision = args.since.as_ref().map(|name| Revision::open(session, name)).transpose()?;
    let stored = if revision.is_some() || args.no_baseline { None } else { baseline_file::read(session.root())? };
    let has_file = stored.is_some();

    let counts_http = rules.iter().any(|rule| rule.filter.counts(EdgeKind::Http));
    let extractor = session.extractor()?.erased_imports(true).http(counts_http);
    let analysis = session.analyse_with(&extractor)?;
    let (graph, sources) = (analysis.graph(), session.sources());
    let read = |path: &str| sources.read_text(path).ok();
    let against = |baseline: &Baseline| {
        rules::check(graph, &analysis.domains, &rules, baseline, &read).map_err(|error| config.locate(&error))
    };
    let baseline = match &revision {
        Some(revision) => baseline_at(revision, session, &extractor, &rules)?,
        None => stored.unwrap_or_default(),
    };
    let mut check = against(&baseline)?;
    let mut fail_on = args.fail_on.unwrap_or(Severity::Error);
    let updates = args.update_baseline && check.unread.is_empty();
    if updates {
        let updated =
            baseline.replaced(if args.accept_new || !has_file { check.all } else { check.remaining }, graph, &read);
        baseline_file::write(session.root(), &updated)?;
        let fixed = check.fixed;
        check = against(&updated)?;
        check.fixed = fixed;
    } else if args.update_baseline {
        session.warn(&format!("{} was not written, since not every violation could be seen", baseline_file::NAME));
        // An update that was not made is a failure, however mild the rule.
        fail_on = Severity::Note;
    }
    for warning in &check.warnings {
        session.warn(warning);
    }

    let view = CheckView::new(graph, &check)
        .baseline((has_file || updates).then_some(baseline_file::NAME))
        .since(args.since.as_deref())
        .updated(updates)
        .fail_on(fail_on);
    depgraph_render::check(&view, &options, out)?;
    if options.format == Format::Sarif {
        session.note(&view.verdict());
    }
    Ok(if view.passes() { Outcome::Success } else { Outcome::Findings })
}

/// The violations of today's rules in `revision`.
fn baseline_at(revision: &Revision, session: &Session, extractor: &Extractor, rules: &[Rule]) -> Result<Baseline> {
    let graph = revision.graph(session, extractor)?;
    let under = |config: &Config, rules: &[Rule]| {
        let read = |path: &str| revision.sources.read_text(path).ok();
        Baseline::of_revision(&graph, &config.domains_of(&graph), rules, &read).map_err(|error| config.locate(&error))
    };
    let mut baseline = under(session.config()?, rules)?;
    baseline.moves = revision.moves().into_iter().map(|(old, new)| (old.to_owned(), new.to_owned())).collect();
    // When a folder moved and the configuration followed it, only the old one finds what was wrong there.
    let old_config = revision.config().filter(|_| !baseline.moves.is_empty());
    if let Some(earlier) = old_config.and_then(|config| under(&config, &config.rules(session.filter()).ok()?).ok()) {
        let has_moved = |entry: &Entry| {
            [&entry.from, &entry.to].into_iter().chain(&entry.via).any(|path| baseline.moves.contains_key(path))
                || entry.reaches.iter().flatten().any(|path| baseline.moves.contains_key(path))
        };
        let still_applies = |entry: &Entry| rules.iter().any(|rule| rule.name == entry.rule);
        baseline.entries.extend(earlier.entries.into_iter().filter(has_moved).filter(still_applies));
    }
    Ok(baseline)
}
