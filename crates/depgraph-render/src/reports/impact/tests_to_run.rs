//! Which test files to run, and why.

use std::io::{self, Write};

use depgraph_core::Graph;
use depgraph_impact::{SelectedTest, TestReason, TestSelection, UnknownReach};

use super::{Pipeline, chain, settlement, wire};
use crate::{Document, Format, Options, Text, Tone, count, number, printable};

const SHOWN_TESTS: usize = 25;
const SHOWN_CAUSES: usize = 5;

/// Writes the tests that were selected in `graph` as text, Markdown, JSON, or a list for a test runner.
pub fn tests(graph: &Graph, selection: &TestSelection, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    if options.format == Format::Commands {
        return Err(options.format.unsupported());
    }
    tests_in_pipeline(graph, selection, &Pipeline::default(), options, out)
}

/// As [`tests`], with the commands and the workspace members.
pub fn tests_in_pipeline(
    graph: &Graph,
    selection: &TestSelection,
    pipeline: &Pipeline,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    match options.format {
        Format::Json => wire::write_tests(graph, selection, pipeline, out),
        Format::Commands => pipeline.write_commands(out),
        Format::List => selection.tests.iter().try_for_each(|test| writeln!(out, "{}", printable(&test.file))),
        _ => document(graph, selection, options).write(options, out),
    }
}

fn document(graph: &Graph, selection: &TestSelection, options: &Options) -> Document {
    let share = match selection.tests.len() {
        0 => format!("None of {} reaches", count(selection.suite, "test file")),
        some => format!("Run {} of {} for", number(some), count(selection.suite, "test file")),
    };
    let title = Text::from(format!("{share} "));
    let targets = selection.targets.iter().map(String::as_str);
    let mut document =
        Document::new(if targets.len() == 0 { title.plain("the changes") } else { title.names(targets, ", ", 3) });
    if !selection.unknown.is_empty() {
        let limit = options.limit(SHOWN_CAUSES);
        document.paragraph(
            Text::new().toned(Tone::Warn, "Incomplete:").plain(" the list has every test that may be affected through"),
        );
        for unknown in selection.unknown.iter().take(limit) {
            document.item(0, cause(unknown));
        }
        document.more(0, selection.unknown.len(), limit);
        settlement::add(&mut document, &selection.unknown[..limit.min(selection.unknown.len())]);
    }
    if !selection.tests.is_empty() {
        let limit = options.limit(SHOWN_TESTS);
        document.heading("Nearest first");
        for test in selection.tests.iter().take(limit) {
            document.item(0, item(test, options));
        }
        document.more(0, selection.tests.len(), limit);
        document
            .paragraph(Text::new().dim("Next: add ").code("--format commands").dim(" for the commands that run them."));
    }
    let by_name = selection.tests.iter().filter(|test| test.chain.iter().any(|step| step.by_name)).count();
    let caveat = (by_name > 0).then(|| format!("{} matched by name alone (⇢)", count(by_name, "test file")));
    document.not_understood(graph, caveat.as_slice(), options);
    document
}

pub(super) fn cause(unknown: &UnknownReach) -> Text {
    let place = Text::new().code(format!("{}:{}", unknown.file, unknown.line));
    // Outside a code span, a name such as `@scope/package` would notify a team on a pull request.
    if unknown.cause.contains("`@") {
        return place.plain("  ").then(super::breaks::with_code(&unknown.cause));
    }
    place.dim(format!("  {}", unknown.cause))
}

pub(super) fn item(test: &SelectedTest, options: &Options) -> Text {
    let file = Text::new().code(&test.file).plain("  ");
    let last = test.chain.last().map_or("", |step| &step.file);
    match test.reason {
        TestReason::Changed => file.dim("is part of the change"),
        TestReason::Name => file.dim("is named for ").code(last),
        TestReason::Nearby => file.dim("uses other parts of ").code(last),
        TestReason::Unseen => file.dim("may run it unseen"),
        _ => file.then(chain(&test.chain, options)),
    }
}
