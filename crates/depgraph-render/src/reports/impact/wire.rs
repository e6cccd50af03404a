//! The blast radius and the selected tests as JSON.

use std::collections::BTreeSet;
use std::io::{self, Write};

use depgraph_core::Graph;
use depgraph_impact::{self as model, Impact, TestSelection};
use schemars::JsonSchema;
use serde::Serialize;

use super::pipeline::PipelineKeys;
use super::{ImpactView, Pipeline, plan, settlement};
use crate::json::{self, write_json};

/// The affected paths. The first three lists are sorted and disjoint.
#[derive(Serialize, JsonSchema)]
pub(super) struct Affected<'a> {
    /// What holds the targets, or the source files of the diff.
    seed_files: BTreeSet<&'a str>,
    /// Source files at depth 1. The diff has touched none of them.
    direct_dependents: BTreeSet<&'a str>,
    /// Source files further out.
    transitive_dependents: BTreeSet<&'a str>,
    /// Every test file that may be affected, with those that are known first.
    test_files: Vec<&'a str>,
}

impl<'a> Affected<'a> {
    pub(super) fn new(impact: &'a Impact) -> Self {
        let dependents = |direct: bool| {
            let chosen = impact.dependents.iter().filter(|dependent| (dependent.depth == 1) == direct);
            chosen.map(|dependent| dependent.file.as_str()).collect()
        };
        Self {
            seed_files: impact.seed_files.iter().map(|seed| seed.file.as_str()).collect(),
            direct_dependents: dependents(true),
            transitive_dependents: dependents(false),
            test_files: impact.tests.iter().filter(|test| test.runnable).map(|test| test.file.as_str()).collect(),
        }
    }

    /// Each path once.
    pub(super) fn all(&self) -> impl Iterator<Item = &'a str> {
        let sources = [&self.seed_files, &self.direct_dependents, &self.transitive_dependents];
        let tests = self.test_files.iter().filter(move |&test| !sources.iter().any(|list| list.contains(test)));
        sources.into_iter().flatten().chain(tests).copied()
    }
}

#[derive(Serialize, JsonSchema)]
struct ImpactReport<'a> {
    /// `safe`, `caution`, `risky` or `dangerous`.
    verdict: &'static str,
    reason: &'a str,
    targets: &'a [String],
    /// The revision that a diff starts from.
    base: Option<&'a str>,
    #[serde(flatten)]
    files: Affected<'a>,
    #[serde(flatten)]
    pipeline: PipelineKeys<'a>,
    /// How many files the four lists hold.
    total_affected: usize,
    depth: u32,
    /// How many source files lie deeper.
    files_beyond: usize,
    /// How many of `test_files` lie deeper.
    tests_beyond: usize,
    /// The files of the diff that are not source code.
    other_changed_files: &'a [String],
    changes: Vec<Change<'a>>,
    /// Lines that are certain to fail.
    breaks: Vec<Break<'a>>,
    /// Lines that probably fail, but cannot be shown to.
    suspects: Vec<Break<'a>>,
    /// Highest score first.
    dependents: Vec<Dependent<'a>>,
    /// Dependents that more than one target reaches.
    shared_dependents: BTreeSet<&'a str>,
    seeds: Vec<Seed<'a>>,
    /// Nearest first.
    tests: Vec<Test<'a>>,
    /// The lines of tests that refer directly to the change.
    test_references: Vec<Use<'a>>,
    /// Uses inside the seed files.
    local_references: Vec<Use<'a>>,
    /// Lines outside the code that name a seed. They are not followed.
    mentions: Vec<Use<'a>>,
    /// Direct dependents to which no test refers, and which none runs.
    coverage_gaps: Vec<&'a str>,
    /// Files that usually change with the seed files, but are not among them.
    co_changes: Vec<CoChange<'a>>,
    work_order: Vec<Task<'a>>,
    /// False if something that cannot be seen may run or read the change.
    complete: bool,
    /// Why it is not complete.
    unknown_reach: Vec<Unknown<'a>>,
    /// What is missing from the history, or null.
    history_gap: Option<&'a str>,
    /// The search of the tree's text, made only if nothing refers to the targets.
    zero_result: Option<ZeroResult<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Change<'a> {
    file: &'a str,
    /// Null for the file itself: its top-level code, its imports or its path.
    symbol: Option<&'a str>,
    /// `added`, `removed`, `signature`, `body` or `cosmetic`.
    kind: &'static str,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    renamed_from: Option<&'a str>,
    /// Whether some test may run it. Null where the question does not arise.
    tested: Option<bool>,
    /// The files that refer to it and that the diff left alone.
    untouched: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Break<'a> {
    file: &'a str,
    line: u32,
    text: &'a str,
    reason: &'a str,
    /// What changed, where it is now or where it was. Null if the reason names a whole file.
    definition: Option<Definition<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Definition<'a> {
    file: &'a str,
    line: u32,
    text: &'a str,
}

impl<'a> From<&'a model::Break> for Break<'a> {
    fn from(one: &'a model::Break) -> Self {
        let definition = one.definition.as_ref().map(|it| Definition { file: &it.file, line: it.line, text: &it.text });
        Self { file: &one.file, line: one.line, text: &one.text, reason: &one.reason, definition }
    }
}

#[derive(Serialize, JsonSchema)]
struct Dependent<'a> {
    file: &'a str,
    depth: u32,
    /// The files through which the change gets here, starting with its own.
    via: Vec<&'a str>,
    score: f64,
    /// False for an example, a benchmark, a template or a mere re-export, which do not count towards the verdict.
    scored: bool,
    /// `low`, `medium`, `high` or `critical`.
    risk: &'static str,
    /// `tested`, `partial` or `untested`.
    coverage: &'static str,
    /// Whether tests run the code by which it depends, even if none refers to the file.
    exercised: bool,
    references: Vec<Use<'a>>,
    /// From this file to the change.
    chain: Vec<Step<'a>>,
    sensitive: bool,
    age: Age,
    /// With several targets, those that reach it.
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    targets: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Seed<'a> {
    file: &'a str,
    coverage: Option<&'static str>,
    sensitive: bool,
    age: Age,
}

#[derive(Serialize, JsonSchema)]
struct Age {
    commits: usize,
    authors: usize,
    first_change: Option<String>,
    last_change: Option<String>,
    /// Since the last commit. Null if that is unknown.
    days: Option<u32>,
    uncommitted: bool,
}

#[derive(Serialize, JsonSchema)]
struct Use<'a> {
    file: &'a str,
    line: u32,
    text: &'a str,
    /// `import`, `call`, `type`, `inheritance`, `re-export`, `test`, `mock`, `string`, `config`, `docs`, `http`
    /// or `framework`.
    r#type: &'static str,
    /// `exact`, `inferred` or `name`.
    confidence: &'static str,
    /// The definition around the line.
    symbol: Option<&'a str>,
    target: &'a str,
    /// The rule of a framework, or the declared link, that made the reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Step<'a> {
    file: &'a str,
    symbol: Option<&'a str>,
    line: Option<u32>,
    /// Present where the step before matches it by name alone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_name: bool,
    /// The rule of a framework, or the declared link, by which the step before leads to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Test<'a> {
    file: &'a str,
    depth: u32,
    /// `changed`, `reference`, `name`, `nearby` or `unseen`.
    reason: &'static str,
    /// From the test to the change.
    chain: Vec<Step<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct CoChange<'a> {
    file: &'a str,
    with: &'a str,
    /// How many commits changed both.
    together: usize,
    /// How many changed `with`.
    commits: usize,
}

#[derive(Serialize, JsonSchema)]
struct Task<'a> {
    action: String,
    subjects: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Unknown<'a> {
    file: &'a str,
    line: u32,
    cause: &'a str,
    /// The entry of `depgraph.toml` that would settle it, if it is true. Null if none can.
    entry: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct ZeroResult<'a> {
    /// Whether the text has no other match either.
    verified: bool,
    names: &'a [String],
    files_searched: usize,
    matches: Vec<Use<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct TestsReport<'a> {
    targets: &'a [String],
    /// Every test file that may be affected, with those that are known first.
    test_files: Vec<&'a str>,
    #[serde(flatten)]
    pipeline: PipelineKeys<'a>,
    /// How many test files the project has.
    total_test_files: usize,
    /// False if something that cannot be seen may run or read the change.
    complete: bool,
    /// Why it is not complete.
    unknown_reach: Vec<Unknown<'a>>,
    /// The reason for each of `test_files`, in the same order.
    tests: Vec<Test<'a>>,
}

pub(in crate::reports) fn schema() -> String {
    json::schema::<ImpactReport>()
}

pub(in crate::reports) fn tests_schema() -> String {
    json::schema::<TestsReport>()
}

/// `YYYY-MM-DD`, in UTC.
pub(super) fn date(seconds: Option<i64>) -> Option<String> {
    Some(jiff::Timestamp::from_second(seconds?).ok()?.strftime("%Y-%m-%d").to_string())
}

fn age(age: &model::Age) -> Age {
    let model::Age { commits, authors, days, uncommitted, .. } = *age;
    Age {
        commits,
        authors,
        first_change: date(age.first_change),
        last_change: date(age.last_change),
        days,
        uncommitted,
    }
}

fn uses(uses: &[model::Use]) -> Vec<Use<'_>> {
    let wire = uses.iter().map(|one| Use {
        file: &one.file,
        line: one.line,
        text: &one.text,
        r#type: one.kind.as_str(),
        confidence: one.confidence.as_str(),
        symbol: one.symbol.as_deref(),
        target: &one.target,
        rule: one.rule,
    });
    wire.collect()
}

fn steps(steps: &[model::Step]) -> Vec<Step<'_>> {
    steps
        .iter()
        .map(|step| Step {
            file: &step.file,
            symbol: step.symbol.as_deref(),
            line: step.line,
            by_name: step.by_name,
            rule: step.rule,
        })
        .collect()
}

fn tests(tests: &[model::SelectedTest]) -> Vec<Test<'_>> {
    tests
        .iter()
        .map(|test| Test {
            file: &test.file,
            depth: test.depth,
            reason: test.reason.as_str(),
            chain: steps(&test.chain),
        })
        .collect()
}

fn unknown(unknown: &[model::UnknownReach]) -> Vec<Unknown<'_>> {
    unknown
        .iter()
        .map(|one| Unknown { file: &one.file, line: one.line, cause: &one.cause, entry: settlement::entry(one) })
        .collect()
}

fn dependent(dependent: &model::Dependent) -> Dependent<'_> {
    let mut via: Vec<_> = dependent.chain.iter().rev().map(|step| step.file.as_str()).collect();
    via.dedup();
    via.pop();
    Dependent {
        file: &dependent.file,
        depth: dependent.depth,
        via,
        score: dependent.score,
        scored: dependent.scored,
        exercised: dependent.exercised,
        risk: dependent.risk.as_str(),
        coverage: dependent.coverage.as_str(),
        references: uses(&dependent.references),
        chain: steps(&dependent.chain),
        sensitive: dependent.sensitive,
        age: age(&dependent.age),
        targets: &dependent.targets,
    }
}

pub(super) fn write(view: &ImpactView, out: &mut dyn Write) -> io::Result<()> {
    let impact = view.impact;
    let files = Affected::new(impact);
    let changes = impact.changes.iter().map(|change| Change {
        file: &change.file,
        symbol: change.symbol.as_deref(),
        kind: change.kind.as_str(),
        line: change.line,
        renamed_from: change.renamed_from.as_deref(),
        tested: change.tested,
        untouched: &change.untouched,
    });
    let seeds = impact.seed_files.iter().map(|seed| Seed {
        file: &seed.file,
        coverage: seed.coverage.map(model::Coverage::as_str),
        sensitive: seed.sensitive,
        age: age(&seed.age),
    });
    let co_changes = impact.co_changes.iter().map(|one| CoChange {
        file: &one.file,
        with: &one.with,
        together: one.together,
        commits: one.commits,
    });
    let shared = impact.dependents.iter().filter(|dependent| dependent.targets.len() > 1);
    let report = ImpactReport {
        verdict: impact.verdict.as_str(),
        reason: &impact.reason,
        targets: &impact.targets,
        base: view.base,
        total_affected: files.all().count(),
        files,
        pipeline: view.pipeline.map(PipelineKeys::new).unwrap_or_default(),
        depth: impact.depth,
        files_beyond: impact.files_beyond,
        tests_beyond: impact.tests_beyond,
        other_changed_files: &impact.other_files,
        changes: changes.collect(),
        breaks: impact.breaks.iter().map(Break::from).collect(),
        suspects: impact.suspects.iter().map(Break::from).collect(),
        dependents: impact.dependents.iter().map(dependent).collect(),
        shared_dependents: shared.map(|dependent| dependent.file.as_str()).collect(),
        seeds: seeds.collect(),
        tests: tests(&impact.tests),
        test_references: uses(&impact.test_references),
        local_references: uses(&impact.local_references),
        mentions: uses(&impact.mentions),
        coverage_gaps: plan::untested_dependents(impact).collect(),
        co_changes: co_changes.collect(),
        work_order: plan::tasks(impact)
            .into_iter()
            .map(|task| Task { action: task.action, subjects: task.subjects })
            .collect(),
        complete: impact.unknown.is_empty(),
        unknown_reach: unknown(&impact.unknown),
        history_gap: impact.history_gap.as_deref(),
        zero_result: impact.zero_check.as_ref().map(|check| ZeroResult {
            verified: check.matches.is_empty(),
            names: &check.names,
            files_searched: check.files,
            matches: uses(&check.matches),
        }),
    };
    write_json(&report, view.graph, out)
}

pub(super) fn write_tests(
    graph: &Graph,
    selection: &TestSelection,
    pipeline: &Pipeline,
    out: &mut dyn Write,
) -> io::Result<()> {
    let report = TestsReport {
        targets: &selection.targets,
        test_files: selection.tests.iter().map(|test| test.file.as_str()).collect(),
        pipeline: PipelineKeys::new(pipeline),
        total_test_files: selection.suite,
        complete: selection.unknown.is_empty(),
        unknown_reach: unknown(&selection.unknown),
        tests: tests(&selection.tests),
    };
    write_json(&report, graph, out)
}
