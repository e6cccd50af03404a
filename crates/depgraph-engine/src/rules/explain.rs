//! The explanation of a rule, found by its kind or by the name that the project gave it.

use std::io::{self, Write};
use std::path::Path;

use depgraph_render::Options;
use depgraph_render::internal::{explain, explained_kinds};

use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::report::Report;

/// What a rule demands, with an example and a remedy; or a list of the kinds.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// Its name and its kind.
    rule: Option<(String, &'static str)>,
    reason: Option<String>,
}

impl Explanation {
    pub(crate) fn new(root: &Path, name: Option<&str>) -> Result<Self> {
        let Some(name) = name else { return Ok(Self::default()) };
        let own = Self::of_own_rule(root, name);
        match explained_kinds().find(|&kind| kind == name) {
            // Also when the file is broken: whoever is mending it needs the explanation most.
            Some(kind) if own.is_err() => Ok(Self { rule: Some((name.to_owned(), kind)), reason: None }),
            _ => own,
        }
    }

    fn of_own_rule(root: &Path, name: &str) -> Result<Self> {
        let config = Config::load(root)?;
        let rules = config.rule_summaries()?;
        if let Some(&(_, kind, reason)) = rules.iter().find(|(own, ..)| *own == name) {
            return Ok(Self { rule: Some((name.to_owned(), kind)), reason: reason.map(str::to_owned) });
        }
        let mut names: Vec<_> = rules.iter().map(|&(own, ..)| own).collect();
        names.extend(explained_kinds().collect::<Vec<_>>());
        Err(Error::new(ErrorKind::Name, format!("no rule is called `{name}`"))
            .with_help("`depgraph explain` lists the kinds")
            .suggest(name, names))
    }
}

impl Report for Explanation {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let rule = self.rule.as_ref().map(|(name, kind)| (name.as_str(), *kind));
        explain(rule, self.reason.as_deref(), options, out)
    }
}
