//! Chains, hubs, cycles and god classes, and the plan to repair them.

use std::io::{self, Write};

use depgraph_core::{Diagnostic, Graph, Severity};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Document, Format, Options, Text, Tone, count, json, number};

const SEVERITIES: [(Severity, Tone); 3] =
    [(Severity::Critical, Tone::Bad), (Severity::Warning, Tone::Warn), (Severity::Style, Tone::Dim)];
const SHOWN_FINDINGS: usize = 5;
const SHOWN_DECLINED: usize = 8;

/// Findings, and what is planned or was done about them.
#[derive(Clone, Debug)]
#[must_use]
pub struct UntangleView<'a> {
    graph: &'a Graph,
    findings: &'a [Diagnostic],
    repairs: Option<Repairs<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct UntangleReport<'a> {
    /// The most worth acting on first. Once repairs are applied, those that remain.
    findings: Vec<Finding<'a>>,
    /// Only with `--fix`.
    #[serde(skip_serializing_if = "Option::is_none")]
    repairs: Option<&'a Repairs<'a>>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Finding<'a> {
    rule: &'a str,
    severity: &'static str,
    file: &'a str,
    line: u32,
    text: &'a str,
    why: &'a str,
    fix: &'a str,
    /// The other imports of a cycle.
    related: Vec<Place<'a>>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Place<'a> {
    file: &'a str,
    line: u32,
    text: &'a str,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
struct Repairs<'a> {
    /// Whether the files were written.
    applied: bool,
    repaired: Vec<Finding<'a>>,
    declined: Vec<Declined<'a>>,
    changed_files: Vec<&'a str>,
    new_files: Vec<&'a str>,
    /// All the edits as a unified diff.
    diff: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Declined<'a> {
    #[serde(flatten)]
    finding: Finding<'a>,
    /// Why no edit is made.
    reason: &'a str,
}

pub(super) fn schema() -> String {
    json::schema::<UntangleReport>()
}

impl<'a> From<&'a Diagnostic> for Finding<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let Diagnostic { rule, severity, location, message, help, related, .. } = diagnostic;
        Self {
            rule,
            severity: severity.as_str(),
            file: &location.file,
            line: location.line,
            text: &location.text,
            why: message,
            fix: help.as_deref().unwrap_or_default(),
            related: related.iter().map(|it| Place { file: &it.file, line: it.line, text: &it.text }).collect(),
        }
    }
}

impl<'a> UntangleView<'a> {
    /// The `findings` of `graph`, the most worth acting on first.
    pub fn new(graph: &'a Graph, findings: &'a [Diagnostic]) -> Self {
        Self { graph, findings, repairs: None }
    }

    /// Makes this the report of a plan: the findings that it repairs, and those that it declines, with the reason.
    #[doc(hidden)]
    pub fn plan(
        mut self,
        repaired: impl IntoIterator<Item = &'a Diagnostic>,
        declined: impl IntoIterator<Item = (&'a Diagnostic, &'a str)>,
    ) -> Self {
        let repairs = self.repairs.get_or_insert_default();
        repairs.repaired.extend(repaired.into_iter().map(Finding::from));
        repairs
            .declined
            .extend(declined.into_iter().map(|(finding, reason)| Declined { finding: finding.into(), reason }));
        self
    }

    /// The plan's diff, and its paths, each with whether the file is new.
    #[doc(hidden)]
    pub fn edits(mut self, diff: &[u8], files: impl IntoIterator<Item = (&'a str, bool)>) -> Self {
        let repairs = self.repairs.get_or_insert_default();
        repairs.diff = String::from_utf8_lossy(diff).into_owned();
        for (path, is_new) in files {
            if is_new { &mut repairs.new_files } else { &mut repairs.changed_files }.push(path);
        }
        self
    }

    /// Says that the plan has been applied, and that the findings are those that remain.
    #[doc(hidden)]
    pub fn applied(mut self) -> Self {
        self.repairs.get_or_insert_default().applied = true;
        self
    }
}

/// Writes the findings, the plan or its result as text, Markdown or JSON, or the findings as SARIF or annotations.
pub fn untangle(view: &UntangleView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    match options.format {
        Format::Json => {
            let findings = view.findings.iter().map(Finding::from).collect();
            return json::write_json(&UntangleReport { findings, repairs: view.repairs.as_ref() }, view.graph, out);
        }
        Format::Sarif => return super::sarif(view.findings, &[], view.graph, options, out),
        Format::Github => return super::annotations(view.findings, options, out),
        _ => {}
    }
    let mut document = match &view.repairs {
        None => findings(view.findings, options),
        Some(repairs) if repairs.applied => result(repairs, view.findings),
        Some(repairs) => plan(repairs, options),
    };
    // A plan with edits is followed by its result, which ends the report.
    if view.repairs.as_ref().is_none_or(|repairs| repairs.applied || repairs.repaired.is_empty()) {
        document.not_understood(view.graph, &[], options);
    }
    document.write(options, out)
}

/// `2 critical, 1 warning, 3 style`.
fn tally(findings: &[Diagnostic]) -> Text {
    let counts = SEVERITIES
        .map(|(severity, tone)| (findings.iter().filter(|it| it.severity == severity).count(), severity, tone));
    let present = counts.into_iter().filter(|&(total, ..)| total > 0).enumerate();
    present.fold(Text::new(), |text, (index, (total, severity, tone))| {
        let label = if severity == Severity::Warning {
            count(total, "warning")
        } else {
            format!("{} {}", number(total), severity.as_str())
        };
        text.plain(if index == 0 { "" } else { ", " }).toned(tone, label)
    })
}

fn findings(all: &[Diagnostic], options: &Options) -> Document {
    if all.is_empty() {
        return Document::new(
            Text::new()
                .toned(Tone::Good, "No findings")
                .plain(": no method chains, hubs, import cycles or god classes"),
        );
    }
    let mut document = Document::new(Text::new().plain(format!("{}: ", count(all.len(), "finding"))).then(tally(all)));
    let worthwhile = all.iter().filter(|finding| finding.severity > Severity::Style);
    let (styles, serious) = (all.iter().filter(|it| it.severity == Severity::Style), worthwhile.clone().count());
    let limit = options.limit(SHOWN_FINDINGS);
    if serious > 0 {
        document.heading("Most worth acting on");
        worthwhile.take(limit).for_each(|finding| describe(&mut document, &finding.into(), true));
        document.more(0, serious, limit);
    }
    if serious < all.len() && options.verbose {
        document.heading(Text::new().dim("Style"));
        styles.for_each(|finding| describe(&mut document, &finding.into(), true));
    } else if serious < all.len() {
        document.paragraph(Text::new().dim("--verbose also lists what is only a matter of style."));
    }
    if all.iter().any(|finding| finding.severity > Severity::Style) {
        document.next("depgraph untangle --fix --dry-run", "shows the repairs that are safe, as a diff.");
    }
    document
}

fn describe(document: &mut Document, finding: &Finding, with_why: bool) {
    let mark = if finding.severity == Severity::Critical.as_str() { "CRITICAL " } else { "" };
    let rule = Text::new().toned(Tone::Bad, mark).strong(finding.rule);
    document.item(0, rule.plain("  ").evidence(finding.file, finding.line, finding.text));
    if with_why {
        for place in &finding.related {
            document.item(1, Text::new().evidence(place.file, place.line, place.text));
        }
        document.item(1, labelled("Why", finding.why));
    }
    // A plan for a class lists its groups of methods, which are too long for one line.
    let Some((plan, groups)) = finding.fix.split_once(": ").filter(|_| finding.rule == "god-class") else {
        document.item(1, labelled("Fix", finding.fix));
        return;
    };
    document.item(1, labelled("Fix", &format!("{plan}:")));
    for group in groups.trim_end_matches('.').split("; ") {
        document.item(2, with_code(Text::new(), group));
    }
}

fn labelled(label: &str, sentence: &str) -> Text {
    with_code(Text::new().dim(format!("{label}: ")), sentence)
}

/// Adds a sentence in which backticks mark code.
fn with_code(start: Text, sentence: &str) -> Text {
    let pieces = sentence.split('`').enumerate().filter(|(_, piece)| !piece.is_empty());
    pieces.fold(start, |text, (index, piece)| if index % 2 == 1 { text.code(piece) } else { text.plain(piece) })
}

fn files(repairs: &Repairs) -> String {
    format!("{} changed, {} new", count(repairs.changed_files.len(), "file"), number(repairs.new_files.len()))
}

fn plan(repairs: &Repairs, options: &Options) -> Document {
    let totals = format!(
        "{} ({}), {} declined",
        count(repairs.repaired.len(), "repair"),
        files(repairs),
        number(repairs.declined.len())
    );
    let mut document = Document::new(match (repairs.repaired.len(), repairs.declined.len()) {
        (0, 0) => "Nothing to repair".to_owned(),
        (0, declined) => format!("Nothing can be repaired safely: {} declined", count(declined, "finding")),
        _ => format!("Plan: {totals}"),
    });
    // Consent needs the whole list.
    if !repairs.repaired.is_empty() {
        document.heading("Repairs");
        repairs.repaired.iter().for_each(|finding| describe(&mut document, finding, false));
    }
    if !repairs.declined.is_empty() {
        let limit = options.limit(SHOWN_DECLINED);
        document.heading("Declined");
        for Declined { finding, reason } in repairs.declined.iter().take(limit) {
            describe(&mut document, finding, false);
            document.item(1, labelled("Left alone", &format!("{reason}.")));
        }
        document.more(0, repairs.declined.len(), limit);
    }
    if !repairs.repaired.is_empty() {
        document.paragraph(format!("Total: {totals}."));
    }
    document
}

fn result(repairs: &Repairs, remaining: &[Diagnostic]) -> Document {
    let done = format!("Applied {}", count(repairs.repaired.len(), "repair"));
    let mut document = Document::new(Text::new().toned(Tone::Good, done).plain(format!(": {}", files(repairs))));
    document.line(match remaining.len() {
        0 => Text::new().plain("No findings remain."),
        _ => Text::new().plain("Remaining: ").then(tally(remaining)).plain("."),
    });
    document.paragraph("Review the edits, then run the project's formatter, compiler and tests.");
    document
}
