//! Runs the checks of each principle, and keeps what the page and the summaries show.

use std::collections::BTreeMap;
use std::io::{self, Write};

use depgraph_core::{Architecture, EdgeKind, Graph, Health, Level};
use depgraph_render::Options;
use depgraph_render::internal::count;

use crate::advice::Advice;
use crate::checks::{self, Context};
use crate::finding::{Finding, Outcome, Verdict};
use crate::metrics::Metrics;
use crate::page::{self, Explorer, Overview};
use crate::principles::Principle;
use crate::prose::agree;
use crate::structure::Structure;
use crate::survey::Survey;
use crate::{Principles, Subject, summary};

/// A principle, with what its checks said.
#[derive(Debug)]
pub(crate) struct Section {
    pub principle: Principle,
    /// The worst first.
    pub findings: Vec<Finding>,
    /// Whether any check could run.
    pub is_assessed: bool,
    /// Why the others could not.
    pub limits: Vec<String>,
}

impl Section {
    fn new(principle: &Principle, outcomes: &BTreeMap<&str, Outcome>) -> Self {
        let (mut findings, mut is_assessed, mut limits) = (Vec::new(), false, Vec::new());
        for outcome in principle.checks.iter().filter_map(|name| outcomes.get(name.as_str())) {
            match outcome {
                Ok(found) => {
                    is_assessed = true;
                    findings.extend(found.iter().cloned());
                }
                Err(reason) if limits.contains(reason) => {}
                Err(reason) => limits.push(reason.clone()),
            }
        }
        if principle.checks.is_empty() {
            limits.push("This principle names no check that depgraph can run.".to_owned());
        }
        findings.sort_by_key(|finding: &Finding| finding.verdict);
        Self { principle: principle.clone(), findings, is_assessed, limits }
    }

    /// The worst verdict, or else `clear` or `not-assessed`.
    pub fn status(&self) -> &'static str {
        let without = if self.is_assessed { "clear" } else { "not-assessed" };
        self.findings.first().map_or(without, |finding| finding.verdict.as_str())
    }
}

/// The review of one project.
#[derive(Debug)]
pub struct Review<'a> {
    pub(crate) name: &'a str,
    pub(crate) date: &'a str,
    pub(crate) graph: &'a Graph,
    pub(crate) health: Health,
    /// Why it has that health.
    pub(crate) reason: String,
    pub(crate) metrics: Metrics,
    pub(crate) overview: Overview,
    pub(crate) explorer: Explorer,
    pub(crate) sections: Vec<Section>,
    pub(crate) advice: Advice,
    /// What is missing, beyond the gaps of the graph.
    pub(crate) caveats: Vec<String>,
}

impl<'a> Review<'a> {
    /// Reviews `subject` against `principles`. This cannot fail: what the source cannot answer is not assessed.
    pub fn new(subject: &Subject<'a>, principles: &Principles) -> Self {
        let architecture = Architecture::new(subject.graph, subject.domains, subject.filter.resources(false));
        let structure = Structure::new(&architecture, subject.read);
        let survey = Survey::new(subject, &structure);
        let context = Context { subject, structure: &structure, survey: &survey };
        let outcomes = checks::run(&context, |name| principles.name_check(name));
        let history = subject.history_gap.map(|gap| format!("history is incomplete ({gap})"));
        let templates =
            survey.deployment.unreadable.iter().map(|path| format!("{path} could not be read as plain YAML"));
        Self {
            name: subject.name,
            date: subject.date,
            graph: subject.graph,
            health: architecture.health(),
            reason: reason(&structure),
            metrics: structure.metrics,
            overview: Overview::new(&context),
            explorer: Explorer::new(subject.name, &structure),
            sections: principles.sections.iter().map(|principle| Section::new(principle, &outcomes)).collect(),
            advice: Advice::new(&context, outcomes.values().flatten().flatten()),
            caveats: history.into_iter().chain(templates).chain(survey.caveats.iter().cloned()).collect(),
        }
    }

    /// Writes the page: one file, which makes no request.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        page::write(self, out)
    }

    /// Writes the findings and changes as text, Markdown or JSON, saying that the page is at `page`.
    pub fn write_summary(&self, page: &str, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        summary::write(self, page, options, out)
    }

    /// How many findings have `verdict`.
    pub(crate) fn tally(&self, verdict: Verdict) -> usize {
        self.sections.iter().flat_map(|section| &section.findings).filter(|found| found.verdict == verdict).count()
    }
}

fn reason(structure: &Structure) -> String {
    let worst = [Level::Domain, Level::Module, Level::File].into_iter().find_map(|level| {
        let mut tangles = structure.tangles(level);
        tangles.find(|tangle| level == Level::Domain || tangle.when == EdgeKind::Load)
    });
    let domains = structure.domains.nodes().len();
    match worst {
        Some(tangle) if tangle.level == Level::Domain => {
            let upward = structure.metrics.upward_imports;
            let tangled = structure.metrics.tangled_domains;
            let (tangles, at_load) = (structure.tangles(Level::Domain), tangle.load_cores.iter().map(Vec::len).sum());
            let how = match tangles.count() {
                1 if (1..tangled).contains(&at_load) => format!("depend on each other, {at_load} of them at load time"),
                1 => "depend on each other".to_owned(),
                tangles => format!("lie in {tangles} separate tangles"),
            };
            format!(
                "{} {} {how}, and {} {} the cause.",
                if tangled == domains { "All".to_owned() } else { format!("{tangled} of") },
                count(domains, "domain"),
                count(upward, structure.link_noun()),
                agree(upward, "is", "are"),
            )
        }
        Some(tangle) => {
            let parts = if tangle.level == Level::Module { "folders" } else { "files" };
            format!("No domains are in a cycle, but some {parts} are.")
        }
        None if structure.architecture.health() == Health::Good => "No harmful cycle holds at load time.".to_owned(),
        None => "No harmful cycle holds at load time, but a domain depends on more than ten others.".to_owned(),
    }
}
