//! `depgraph explain`.

use std::io::Write;

use depgraph_render::internal::{explain, explained_kinds};

use crate::commands::Outcome;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::session::Session;

/// Explain a rule, with an example and a remedy
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph explain
  depgraph explain no-cycles")]
pub struct Args {
    /// A kind of rule, or the name of a rule in depgraph.toml [default: list the kinds]
    pub rule: Option<String>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(&[])?;
    let Some(name) = args.rule.as_deref() else {
        explain(None, None, &options, out)?;
        return Ok(Outcome::Success);
    };
    let kind = explained_kinds().find(|&kind| kind == name);
    let own = match session.config().and_then(Config::rule_summaries) {
        // Whoever is mending a broken file needs the explanation most.
        Err(_) if kind.is_some() => Vec::new(),
        other => other?,
    };
    let found = own.iter().find(|rule| rule.0 == name).map(|&(_, kind, reason)| (kind, reason));
    let (kind, reason) = found.or(kind.map(|kind| (kind, None))).ok_or_else(|| {
        let mut names: Vec<_> = own.iter().map(|rule| rule.0).collect();
        names.extend(explained_kinds().collect::<Vec<_>>());
        Error::new(format!("no rule is called `{name}`"))
            .help("`depgraph explain` lists the kinds")
            .suggest(name, names)
    })?;
    explain(Some((name, kind)), reason, &options, out)?;
    Ok(Outcome::Success)
}
