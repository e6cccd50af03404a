//! The rules, checked against the violations that are known.

use std::io::{self, Write};

use depgraph_core::rules::{self, Baseline, Check, Constraint, Entry, Rule};
use depgraph_core::{EdgeKind, Graph, Severity};
use depgraph_extract::{Extractor, Project};
use depgraph_render::{CheckView, Format, Options};

use super::baseline_file;
use crate::analysis::Analysis;
use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;
use crate::report::{DIAGNOSTIC_FORMATS, Report};
use crate::revision::Revision;

/// Which violations a check takes as known, so that they do not fail it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Known<'a> {
    /// Those in `depgraph-baseline.toml`, if there is one.
    Baseline,
    /// Those that were there at the merge base with this revision.
    Since(&'a str),
    /// None.
    Nothing,
}

/// How the project stands against its rules.
#[derive(Debug)]
pub struct RuleCheck {
    analysis: Analysis,
    check: Check,
    has_baseline_file: bool,
    since: Option<String>,
    update: Update,
    fail_on: Severity,
}

/// What became of the baseline file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Update {
    NotAsked,
    Written,
    Refused,
}

impl RuleCheck {
    pub(crate) fn new(reader: &Reader, known: Known) -> Result<Self> {
        let rules = rules_to_check(reader)?;
        let since = if let Known::Since(name) = known { Some(name) } else { None };
        let revision = since.map(|name| Revision::open(reader, name)).transpose()?;
        let stored = if known == Known::Baseline { baseline_file::read(reader.root())? } else { None };
        let has_baseline_file = stored.is_some();

        let checker = Checker::new(reader, rules)?;
        let baseline = match &revision {
            Some(revision) => checker.baseline_at(revision)?,
            None => stored.unwrap_or_default(),
        };
        let check = checker.against(&baseline)?;
        Ok(Self { has_baseline_file, since: since.map(str::to_owned), ..checker.answer(check) })
    }

    pub(crate) fn update_baseline(reader: &Reader, accept_new: bool) -> Result<Self> {
        let rules = rules_to_check(reader)?;
        if !reader.host.exclude.is_empty() {
            let cause = "with --exclude, the baseline would lose the violations in the excluded files";
            return Err(Error::new(ErrorKind::Usage, cause)
                .with_help("update it without the flag, or put the globs in `exclude` in depgraph.toml"));
        }
        let stored = baseline_file::read(reader.root())?;
        let has_baseline_file = stored.is_some();
        let baseline = stored.unwrap_or_default();

        let checker = Checker::new(reader, rules)?;
        let before = checker.against(&baseline)?;
        if !before.unread.is_empty() {
            reader.warn(&format!("{} was not written, since not every violation could be seen", baseline_file::NAME));
            return Ok(Self { has_baseline_file, update: Update::Refused, ..checker.answer(before) });
        }
        let entries = if accept_new || !has_baseline_file { before.all } else { before.remaining };
        let sources = reader.sources();
        let updated = baseline.replaced(entries, checker.analysis.graph(), &|path| sources.read_text(path).ok());
        baseline_file::write(reader.root(), &updated)?;

        let mut after = checker.against(&updated)?;
        after.fixed = before.fixed;
        Ok(Self { has_baseline_file: true, update: Update::Written, ..checker.answer(after) })
    }

    /// A new violation of this severity or a higher one fails the check. The default is [`Severity::Error`].
    #[must_use]
    pub fn fail_on(self, fail_on: Severity) -> Self {
        Self { fail_on, ..self }
    }

    /// Whether nothing new is severe enough to fail, and no file that was not read could hide such a thing.
    pub fn passes(&self) -> bool {
        self.view().passes()
    }

    /// The command's exit code and its cause, as a sentence.
    pub fn verdict(&self) -> String {
        self.view().verdict()
    }

    /// The violations that are new, known and fixed.
    pub fn violations(&self) -> &Check {
        &self.check
    }

    /// The graph that they were found in.
    pub fn graph(&self) -> &Graph {
        self.analysis.graph()
    }

    fn view(&self) -> CheckView<'_> {
        // An update that was not made is a failure, however mild the rule.
        let fail_on = if self.update == Update::Refused { Severity::Note } else { self.fail_on };
        CheckView::new(self.graph(), &self.check)
            .baseline(self.has_baseline_file.then_some(baseline_file::NAME))
            .since(self.since.as_deref())
            .updated(self.update == Update::Written)
            .fail_on(fail_on)
    }
}

impl Report for RuleCheck {
    const EXTRA_FORMATS: &'static [Format] = DIAGNOSTIC_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::check(&self.view(), options, out)
    }
}

/// Never empty, since a check of no rules could not fail.
fn rules_to_check(reader: &Reader) -> Result<Vec<Rule>> {
    let rules = reader.config.rules(reader.filter())?;
    if rules.is_empty() {
        let help = if reader.config.file.name.is_empty() {
            "`depgraph init` writes a depgraph.toml with rules that fit the code"
        } else {
            "add a `[rules.NAME]` table to depgraph.toml; `depgraph init --print` suggests some"
        };
        return Err(Error::new(ErrorKind::Config, "there are no rules to check").with_help(help));
    }
    Ok(rules)
}

/// The working tree, read as deeply as the rules need.
struct Checker<'a> {
    reader: &'a Reader,
    rules: Vec<Rule>,
    extractor: Extractor,
    analysis: Analysis,
}

impl<'a> Checker<'a> {
    fn new(reader: &'a Reader, rules: Vec<Rule>) -> Result<Self> {
        let counts_http = rules.iter().any(|rule| rule.filter.counts(EdgeKind::Http));
        // Only the graph of uses shows all that needs a file.
        let needs_uses = rules.iter().any(|rule| rule.constraint == Constraint::NoOrphans);
        let extractor = if needs_uses { reader.use_extractor() } else { reader.extractor().http(counts_http) };
        let extractor = extractor.erased_imports(true);
        let analysis = if needs_uses { reader.analyse_uses(&extractor) } else { reader.analyse(&extractor) }?;
        Ok(Self { reader, rules, extractor, analysis })
    }

    fn against(&self, baseline: &Baseline) -> Result<Check> {
        let sources = self.reader.sources();
        let read = |path: &str| sources.read_text(path).ok();
        rules::check(self.analysis.graph(), &self.analysis.domains, &self.rules, baseline, &read)
            .map_err(|error| self.reader.config.locate(&error))
    }

    /// The violations of today's rules in `revision`.
    fn baseline_at(&self, revision: &Revision) -> Result<Baseline> {
        let graph = revision.linked_project(self.reader, &self.extractor)?.map(Project::into_graph).unwrap_or_default();
        let read = |path: &str| revision.sources.read_text(path).ok();
        let under = |config: &Config, rules: &[Rule]| {
            Baseline::of_revision(&graph, &config.domains_of(&graph), rules, &read)
                .map_err(|error| config.locate(&error))
        };
        let mut baseline = under(&self.reader.config, &self.rules)?;
        baseline.moves = revision.moves().into_iter().collect();

        // When a folder moved and the configuration followed it, only the old one finds what was wrong there.
        if !baseline.moves.is_empty()
            && let Some(old_config) = revision.config()
            && let Ok(old_rules) = old_config.rules(self.reader.filter())
            && let Ok(earlier) = under(&old_config, &old_rules)
        {
            let has_moved = |entry: &Entry| paths_in(entry).any(|path| baseline.moves.contains_key(path));
            let still_applies = |entry: &Entry| self.rules.iter().any(|rule| rule.name == entry.rule);
            baseline.entries.extend(earlier.entries.into_iter().filter(has_moved).filter(still_applies));
        }
        Ok(baseline)
    }

    /// The answer for a `check` against nothing.
    fn answer(self, check: Check) -> RuleCheck {
        for warning in &check.warnings {
            self.reader.warn(warning);
        }
        RuleCheck {
            analysis: self.analysis,
            check,
            has_baseline_file: false,
            since: None,
            update: Update::NotAsked,
            fail_on: Severity::Error,
        }
    }
}

fn paths_in(entry: &Entry) -> impl Iterator<Item = &String> {
    [&entry.from, &entry.to].into_iter().chain(&entry.via).chain(entry.reaches.iter().flatten())
}
