//! The review as JSON.

use depgraph_core::Location;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Review;
use crate::metrics::Metrics;

#[derive(Serialize, JsonSchema)]
pub struct ReviewReport<'a> {
    /// Where the page is.
    path: &'a str,
    project: &'a str,
    /// `good`, `fair` or `poor`.
    health: &'static str,
    /// Why it has that health.
    reason: &'a str,
    metrics: Metrics,
    /// One for each principle.
    sections: Vec<Section<'a>>,
    /// The recommended changes, best first.
    changes: Vec<Change<'a>>,
    /// The commands that freeze today's state before the migration.
    setup: &'a [&'static str],
    /// The same changes, in a safe order.
    migration: Vec<Step>,
    /// What else was not understood, such as missing history.
    caveats: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Section<'a> {
    /// Its anchor in the page.
    id: &'a str,
    title: &'a str,
    /// The worst verdict among its findings, or else `clear` or `not-assessed`.
    status: &'static str,
    /// The worst first.
    findings: Vec<Finding<'a>>,
    /// Why some of its checks could not run.
    not_assessed: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Finding<'a> {
    /// The name of the check that found it.
    check: &'static str,
    /// `risk`, `concern` or `strength`.
    verdict: &'static str,
    title: &'a str,
    detail: String,
    evidence: Vec<Place<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Change<'a> {
    /// Its rank, from 1.
    number: usize,
    title: String,
    detail: String,
    /// `small`, `medium` or `large`.
    effort: &'static str,
    /// `edit`, `move` or `redesign`.
    kind: &'static str,
    /// Of a move, the path to which the code goes.
    destination: Option<&'a str>,
    /// A shell command that makes the change, where there is one.
    command: Option<&'a str>,
    /// The lines to touch.
    evidence: Vec<Place<'a>>,
    /// With this change alone.
    after: Metrics,
}

#[derive(Serialize, JsonSchema)]
struct Step {
    /// The `number` of a change.
    change: usize,
    /// With this step and all before it.
    after: Metrics,
}

#[derive(Serialize, JsonSchema)]
struct Place<'a> {
    /// A file or a folder.
    file: &'a str,
    /// 0 for the whole of it.
    line: u32,
    text: &'a str,
}

/// The JSON Schema of the report.
pub fn json_schema() -> String {
    depgraph_render::internal::json_schema::<ReviewReport>()
}

fn evidence(places: &[Location]) -> Vec<Place<'_>> {
    places.iter().map(|place| Place { file: &place.file, line: place.line, text: &place.text }).collect()
}

impl<'a> ReviewReport<'a> {
    pub fn new(review: &'a Review, path: &'a str) -> Self {
        let finding = |finding: &'a crate::finding::Finding| Finding {
            check: finding.check,
            verdict: finding.verdict.as_str(),
            title: &finding.title,
            detail: finding.detail.plain(),
            evidence: evidence(&finding.places),
        };
        let sections = review.sections.iter().map(|section| Section {
            id: &section.principle.anchor,
            title: &section.principle.title,
            status: section.status(),
            findings: section.findings.iter().map(finding).collect(),
            not_assessed: &section.limits,
        });
        let changes = (1..).zip(&review.advice.changes).map(|(number, change)| Change {
            number,
            title: change.title.plain(),
            detail: change.how.plain(),
            effort: change.effort(),
            kind: change.work.as_str(),
            destination: change.destination.as_deref(),
            command: change.command.as_deref(),
            evidence: evidence(&change.places),
            after: change.after,
        });
        Self {
            path,
            project: review.name,
            health: review.health.as_str(),
            reason: &review.reason,
            metrics: review.metrics,
            sections: sections.collect(),
            changes: changes.collect(),
            setup: &review.advice.setup.commands,
            migration: review.advice.steps.iter().map(|step| Step { change: step.number, after: step.after }).collect(),
            caveats: &review.caveats,
        }
    }
}
