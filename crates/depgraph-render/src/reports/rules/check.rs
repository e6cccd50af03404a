//! New, known and fixed violations, and why the run ends as it does.

use std::io::{self, Write};

use depgraph_core::rules::{Check, Entry, Violation};
use depgraph_core::{Diagnostic, Graph, Location, Severity};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Document, Format, Options, Text, Tone, count, json, number, printable, shell_word};

const SHOWN_OF_EACH_RULE: usize = 8;
const SHOWN_FIXED: usize = 5;

/// What [`check`] reports on.
#[derive(Clone, Debug)]
#[must_use]
pub struct CheckView<'a> {
    graph: &'a Graph,
    check: &'a Check,
    baseline: Option<&'a str>,
    since: Option<&'a str>,
    updated: bool,
    fail_on: Severity,
}

impl<'a> CheckView<'a> {
    /// A check against no baseline, which fails on errors.
    pub fn new(graph: &'a Graph, check: &'a Check) -> Self {
        Self { graph, check, baseline: None, since: None, updated: false, fail_on: Severity::Error }
    }

    /// The name of the baseline file that it was compared with, if any.
    pub fn baseline(self, baseline: Option<&'a str>) -> Self {
        Self { baseline, ..self }
    }

    /// The revision that it was compared with, if any.
    pub fn since(self, since: Option<&'a str>) -> Self {
        Self { since, ..self }
    }

    /// A new violation of this severity or a higher one fails the check.
    pub fn fail_on(self, fail_on: Severity) -> Self {
        Self { fail_on, ..self }
    }

    /// Whether the baseline file has just been written.
    #[doc(hidden)]
    pub fn updated(self, updated: bool) -> Self {
        Self { updated, ..self }
    }

    /// Whether nothing new is severe enough to fail, and no file that was not read could hide such a thing.
    pub fn passes(&self) -> bool {
        self.failures() == 0 && self.blind_spots().is_empty()
    }

    fn blind_spots(&self) -> Vec<&'a Diagnostic> {
        self.check.unread.iter().filter(|unread| unread.severity >= self.fail_on).collect()
    }

    fn failures(&self) -> usize {
        self.check.new.iter().filter(|violation| violation.diagnostic.severity >= self.fail_on).count()
    }

    fn is_compared(&self) -> bool {
        self.baseline.or(self.since).is_some()
    }

    fn noun(&self) -> &'static str {
        if self.is_compared() { "new violation" } else { "violation" }
    }

    /// The exit code and its cause, as a sentence.
    #[doc(hidden)]
    pub fn verdict(&self) -> String {
        let (check, bar) = (self.check, self.fail_on.as_str());
        match (self.failures(), self.baseline, self.since) {
            (0, ..) if !self.passes() => {
                format!("Exit 1: {} not read in full may hide a violation.", count(self.blind_spots().len(), "file"))
            }
            (0, ..) if !check.new.is_empty() => {
                format!("Exit 0: {}, but none is as severe as `{bar}`.", count(check.new.len(), self.noun()))
            }
            (0, Some(file), _) if self.updated => {
                format!("Exit 0: {file} now holds {}.", count(check.known.len(), "known violation"))
            }
            (0, ..) if !check.unread.is_empty() => {
                format!("Exit 0: what was not read bears on no rule as severe as `{bar}`.")
            }
            (0, ..) if check.known.is_empty() => "Exit 0: no rule is broken.".into(),
            (0, _, Some(revision)) => format!("Exit 0: no violation is new since {revision}."),
            (0, ..) => "Exit 0: no violation is new; all are in the baseline.".into(),
            (failures, Some(file), _) => format!("Exit 1: {} that {file} does not hold.", count(failures, self.noun())),
            (failures, _, Some(revision)) => format!("Exit 1: {} since {revision}.", count(failures, self.noun())),
            (failures, ..) => format!("Exit 1: {}, and no baseline.", count(failures, self.noun())),
        }
    }
}

/// Writes the result of a check as text, Markdown, JSON, SARIF or GitHub annotations. The last two have only what is new.
pub fn check(view: &CheckView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let new = view.check.new.iter().map(|violation| &violation.diagnostic);
    match options.format {
        Format::Json => json::write_json(&CheckReport::new(view), view.graph, out),
        Format::Sarif => super::sarif(new, &view.blind_spots(), view.graph, options, out),
        Format::Github => {
            super::annotations(new.chain(&view.check.unread), options, out)?;
            writeln!(out, "{}", printable(&view.verdict()))
        }
        _ => document(view, options).write(options, out),
    }
}

fn document(view: &CheckView, options: &Options) -> Document {
    let check = view.check;
    let tone = if view.passes() { Tone::Good } else { Tone::Bad };
    let mut title = match check.new.len() {
        0 if !check.unread.is_empty() => Text::new().toned(Tone::Warn, format!("No {}s in what was read", view.noun())),
        0 => Text::new().toned(tone, format!("No {}s", view.noun())),
        new => Text::new().toned(if view.passes() { Tone::Warn } else { tone }, count(new, view.noun())),
    };
    if view.is_compared() {
        title = title.plain(format!(", {} known, {} fixed", number(check.known.len()), number(check.fixed.len())));
    }
    let mut document = Document::new(title);
    let limit = options.limit(SHOWN_OF_EACH_RULE);
    for violations in check.new.chunk_by(|a, b| a.entry.rule == b.entry.rule) {
        for violation in violations.iter().take(limit) {
            document.diagnostic(&violation.diagnostic);
        }
        if violations.len() > limit {
            let rest = format!("and {} more of ", number(violations.len() - limit));
            document.paragraph(Text::new().dim(rest).code(&violations[0].entry.rule).dim(" (--verbose lists all)"));
        }
    }
    for unread in check.unread.iter().take(limit) {
        document.diagnostic(unread);
    }
    document.more(0, check.unread.len(), limit);
    if options.verbose && !check.known.is_empty() {
        document.heading("Known");
        for Violation { diagnostic, .. } in &check.known {
            let place = Text::new().evidence(&diagnostic.location.file, diagnostic.location.line, "");
            document.item(0, place.plain(format!("  {}: {}", diagnostic.rule, diagnostic.message)));
        }
    }
    if !check.fixed.is_empty() {
        document.heading("Fixed");
        let limit = options.limit(SHOWN_FIXED);
        for entry in check.fixed.iter().take(limit) {
            let from = Text::new().plain(format!("{}: ", entry.rule)).code(&entry.from);
            document.item(0, if entry.to.is_empty() { from } else { from.plain(" → ").code(&entry.to) });
        }
        document.more(0, check.fixed.len(), limit);
    }
    suggest(view, &mut document);
    document.not_understood(view.graph, &[], options).paragraph(Text::new().toned(tone, view.verdict()));
    document
}

fn suggest(view: &CheckView, document: &mut Document) {
    const UPDATE: &str = "depgraph check --update-baseline";
    match view.check.new.first() {
        Some(_) if view.updated => document
            .next(format!("{UPDATE} --accept-new"), "adds these too; an update alone only shrinks the baseline."),
        Some(_) if !view.is_compared() => document.next(UPDATE, "accepts these for now, so that only new ones fail."),
        Some(first) => document.next(format!("depgraph explain {}", shell_word(&first.entry.rule)), "gives a remedy."),
        None if view.baseline.is_some() && !view.updated && !view.check.fixed.is_empty() => {
            document.next(UPDATE, "drops the fixed ones, so that they cannot come back.")
        }
        None => document,
    };
}

#[derive(Serialize, JsonSchema)]
struct CheckReport<'a> {
    /// Whether the exit code is 0.
    passed: bool,
    /// Why, as a sentence.
    reason: String,
    /// The baseline file that was compared with.
    baseline: Option<&'a str>,
    /// The revision that was compared with.
    since: Option<&'a str>,
    /// Violations that the baseline or the revision lacks.
    new: Vec<WireViolation<'a>>,
    known: Vec<WireViolation<'a>>,
    /// Entries of the baseline, or violations in the revision, that no longer hold.
    fixed: Vec<WireEntry<'a>>,
    /// Files that were not read in full, and may hide a violation.
    unread: Vec<Unread<'a>>,
    /// Doubts about the rules themselves.
    warnings: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Unread<'a> {
    file: &'a str,
    /// The most severe rule that it bears on.
    rule: &'a str,
    severity: &'static str,
    message: &'a str,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Entry")]
struct WireEntry<'a> {
    rule: &'a str,
    /// The file, module or domain at fault.
    from: &'a str,
    /// What it depends on; `ca` or `ce` for coupling; null for an orphan.
    to: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Violation")]
struct WireViolation<'a> {
    #[serde(flatten)]
    entry: WireEntry<'a>,
    severity: &'static str,
    #[serde(flatten)]
    place: Place<'a>,
    message: &'a str,
    /// The rule's `reason`.
    reason: Option<&'a str>,
    /// The further steps of an indirect dependency, or the way back round a new cycle.
    chain: Vec<Place<'a>>,
    /// Under an `indirect` rule, the forbidden files and packages behind `to`. If `to` is known, only the new ones.
    reaches: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Place<'a> {
    file: &'a str,
    /// 0 for the file as a whole.
    line: u32,
    text: &'a str,
}

impl<'a> CheckReport<'a> {
    fn new(view: &CheckView<'a>) -> Self {
        let entry = |entry: &'a Entry| WireEntry {
            rule: &entry.rule,
            from: &entry.from,
            to: Some(&*entry.to).filter(|to| !to.is_empty()),
        };
        let place = |place: &'a Location| Place { file: &place.file, line: place.line, text: &place.text };
        let violation = |violation: &'a Violation| WireViolation {
            entry: entry(&violation.entry),
            severity: violation.diagnostic.severity.as_str(),
            place: place(&violation.diagnostic.location),
            message: &violation.diagnostic.message,
            reason: violation.diagnostic.help.as_deref(),
            chain: violation.diagnostic.related.iter().map(place).collect(),
            reaches: violation.entry.reaches.iter().flatten().map(String::as_str).collect(),
        };
        let unread = |unread: &'a Diagnostic| Unread {
            file: &unread.location.file,
            rule: &unread.rule,
            severity: unread.severity.as_str(),
            message: &unread.message,
        };
        Self {
            passed: view.passes(),
            reason: view.verdict(),
            baseline: view.baseline,
            since: view.since,
            new: view.check.new.iter().map(violation).collect(),
            known: view.check.known.iter().map(violation).collect(),
            fixed: view.check.fixed.iter().map(entry).collect(),
            unread: view.check.unread.iter().map(unread).collect(),
            warnings: &view.check.warnings,
        }
    }
}

pub(crate) fn schema() -> String {
    json::schema::<CheckReport>()
}
