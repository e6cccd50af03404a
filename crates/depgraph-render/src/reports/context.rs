//! All that one needs to know before editing a target.

use std::io::{self, Write};

use depgraph_core::rules::{Constraint, Rule};
use depgraph_core::{Confidence, Graph};
use depgraph_impact::{TestSelection, Usages};
use schemars::JsonSchema;
use serde::Serialize;

use super::uses::{Line, Sign, lines};
use crate::{Document, Format, Options, Text, Tone, count, json};

const SHOWN_SOURCE_LINES: usize = 80;
const SHOWN_ITEMS: usize = 10;

/// A target with its source, its users, what it uses, its tests and its rules.
#[derive(Clone, Copy, Debug)]
pub struct ContextView<'a> {
    /// The graph that they were found in.
    pub graph: &'a Graph,
    /// One for each overload.
    pub sources: &'a [Source],
    /// The lines that use it.
    pub callers: &'a Usages,
    /// The lines in which it uses something.
    pub callees: &'a Usages,
    /// The tests to run for a change to it.
    pub tests: &'a TestSelection,
    /// The rules that bind its file.
    pub rules: &'a [Rule],
}

/// The text of a definition or a file.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Source {
    /// Its path.
    pub file: String,
    /// The number of the first of `lines`.
    pub line: u32,
    /// With credentials masked, and very long ones shortened.
    pub lines: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct ContextReport<'a> {
    target: &'a str,
    /// One for each overload.
    source: &'a [Source],
    /// The lines that use it, with the matches by name last.
    callers: Vec<Line<'a>>,
    /// The lines in which it uses another definition.
    callees: Vec<Line<'a>>,
    /// Every test that may be affected, nearest first.
    test_files: Vec<&'a str>,
    /// False if something that is not followed may run it.
    complete: bool,
    unknown_reach: Vec<Sign<'a>>,
    /// The rules that an import in its file, or of its file, could violate.
    rules: Vec<BindingRule<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct BindingRule<'a> {
    name: &'a str,
    demand: String,
    reason: Option<&'a str>,
}

pub(super) fn schema() -> String {
    json::schema::<ContextReport>()
}

/// Writes the context of a target as text, Markdown or JSON.
pub fn context(view: &ContextView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let rules = view.rules.iter().map(|rule| BindingRule {
        name: &rule.name,
        demand: demand(&rule.constraint),
        reason: rule.reason.as_deref(),
    });
    let report = ContextReport {
        target: &view.callers.target,
        source: view.sources,
        callers: lines(view.callers),
        callees: lines(view.callees),
        test_files: view.tests.tests.iter().map(|test| test.file.as_str()).collect(),
        complete: view.tests.unknown.is_empty(),
        unknown_reach: view.tests.unknown.iter().map(Sign::from).collect(),
        rules: rules.collect(),
    };
    match options.format {
        Format::Json => json::write_json(&report, view.graph, out),
        _ => document(view, &report, options).write(options, out),
    }
}

fn document(view: &ContextView, report: &ContextReport, options: &Options) -> Document {
    let (uses, tests) = (count(report.callers.len(), "use"), count(report.test_files.len(), "test file"));
    let mut document = Document::new(Text::new().code(report.target).plain(format!(": {uses}, {tests}")));
    for source in view.sources {
        let limit = options.limit(SHOWN_SOURCE_LINES);
        document.heading(Text::new().evidence(&source.file, source.line, ""));
        document.listing("", source.lines.iter().take(limit).map(|line| Text::from(line.replace('\t', "    "))));
        document.more(0, source.lines.len(), limit);
    }
    let limit = options.limit(SHOWN_ITEMS);
    for (title, usages) in [("Used by", view.callers), ("Uses", view.callees)] {
        if !usages.uses.is_empty() {
            document.heading(title);
            let (sure, by_name) =
                usages.uses.split_at(usages.uses.partition_point(|one| one.confidence != Confidence::Name));
            super::uses::list(&mut document, usages, sure, limit);
            if !by_name.is_empty() {
                document.line(Text::new().dim("By name alone:"));
                super::uses::list(&mut document, usages, by_name, limit);
            }
        }
    }
    let signs = view
        .tests
        .unknown
        .iter()
        .map(|sign| Text::new().evidence(&sign.file, sign.line, "").dim(format!("  {}", sign.cause)));
    let rules = report.rules.iter().map(|rule| {
        let reason = rule.reason.map(|reason| format!("  {reason}")).unwrap_or_default();
        Text::new().code(rule.name).plain(format!(": {}", rule.demand)).dim(reason)
    });
    let sections: [(Text, Vec<Text>); 3] = [
        ("Tests, nearest first".into(), report.test_files.iter().map(|file| Text::new().code(*file)).collect()),
        (Text::new().toned(Tone::Warn, "Incomplete:").plain(" it may also be run through"), signs.collect()),
        ("Rules".into(), rules.collect()),
    ];
    for (title, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
        document.heading(title);
        let total = items.len();
        for item in items.into_iter().take(limit) {
            document.item(0, item);
        }
        document.more(0, total, limit);
    }
    document.not_understood(view.graph, &[], options);
    document
}

fn demand(constraint: &Constraint) -> String {
    let list = |names: &[String]| if names.is_empty() { "nothing".to_owned() } else { names.join(", ") };
    match constraint {
        Constraint::Layers { order, .. } => {
            let layers: Vec<_> = order.iter().map(|layer| list(layer)).collect();
            format!("no layer depends on an earlier one of {}", layers.join(" > "))
        }
        Constraint::Forbidden { from, to, packages, .. } => {
            format!("{} may not depend on {}", list(from), list(&[&to[..], packages].concat()))
        }
        Constraint::Independent { members, .. } => format!("{} may not depend on each other", list(members)),
        Constraint::Allowed { from, to, packages } => {
            let files = to.as_ref().map(|to| format!("of other files, {}", list(to)));
            let packages = packages.as_ref().map(|packages| format!("of packages, {}", list(packages)));
            let limits: Vec<_> = files.into_iter().chain(packages).collect();
            format!("{} may use no more than: {}", list(from), limits.join("; "))
        }
        Constraint::DomainDependencies(domains) => {
            let each: Vec<_> = domains.iter().map(|(name, used)| format!("{name} may use {}", list(used))).collect();
            each.join("; ")
        }
        Constraint::EntryPoints { members, public } => {
            format!("others use {} only through {}", list(members), list(public))
        }
        Constraint::NoCycles(level) => format!("no {} is in a cycle", level.as_str()),
        Constraint::Coupling { level, max_ca, max_ce } => {
            let limits =
                [max_ca.map(|most| format!("{most} dependents")), max_ce.map(|most| format!("{most} dependencies"))];
            let limits: Vec<_> = limits.into_iter().flatten().collect();
            format!("a {} has at most {}", level.as_str(), limits.join(" and "))
        }
        Constraint::NoOrphans => "every file is used".to_owned(),
        Constraint::NoUnresolved => "every import leads somewhere".to_owned(),
        _ => "see depgraph.toml".to_owned(),
    }
}
