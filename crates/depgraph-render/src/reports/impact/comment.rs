//! The blast radius as a comment on a pull request: what a reviewer must know in view, and the full report folded.

use std::io::{self, Write};

use depgraph_impact::Break;

use super::breaks::with_code;
use super::pipeline::shell_line;
use super::{ImpactView, document, plan};
use crate::{Document, Options, Text, count, number, shell_word};

/// GitHub takes 65,536 characters, and whoever posts the comment may add a marker.
const MAX_BYTES: usize = 64_000;
/// Only a name of absurd length makes a line in view longer.
const MAX_LINE_BYTES: usize = 2000;
const SHOWN_BREAKS: usize = 5;
const SHOWN_SUSPECTS: usize = 2;
const SHOWN_OTHERS: usize = 3;
/// Commands that are longer in all are not read, so the comment says how to get them.
const MAX_COMMAND_BYTES: usize = 600;

pub(super) fn write(view: &ImpactView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let mut comment = String::new();
    for line in markdown(&in_view(view), options)?.lines() {
        comment.push_str(if line.len() > MAX_LINE_BYTES { "- (too long to show)" } else { line });
        comment.push('\n');
    }
    let room = MAX_BYTES.saturating_sub(comment.len());
    match full_report(view, options, room)? {
        Some(report) => {
            write!(out, "{comment}\n<details>\n<summary>Full report</summary>\n\n{report}\n</details>\n")
        }
        None => writeln!(out, "{comment}\nThe full report is too long for a comment. `--format json` has all of it."),
    }
}

fn markdown(document: &Document, options: &Options) -> io::Result<String> {
    let mut bytes = Vec::new();
    document.write(options, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// The report without its title, with as many dependents as fit in `room` bytes.
fn full_report(view: &ImpactView, options: &Options, room: usize) -> io::Result<Option<String>> {
    let (mut view, mut options) = (*view, options.clone());
    loop {
        let report = markdown(&document::of(&view, &options), &options)?;
        let body = report.split_once("\n\n").map_or("", |(_, body)| body);
        if body.len() <= room {
            return Ok(Some(body.to_owned()));
        }
        let shown = view.max_nodes.min(view.impact.dependents.len());
        if options.verbose {
            options.verbose = false;
        } else if shown > 1 {
            view.max_nodes = shown / 2;
        } else {
            return Ok(None);
        }
    }
}

fn in_view(view: &ImpactView) -> Document {
    let impact = view.impact;
    let mut document = Document::new(document::title(impact));
    let tests = impact.tests.iter().filter(|test| test.runnable).count();
    let dependents = count(impact.dependents.len() + impact.files_beyond, "other source file");
    let mut summary = Text::from(format!("It reaches {dependents} and {}", count(tests, "test file")));
    if let Some(pipeline) = view.pipeline.filter(|pipeline| !pipeline.packages.is_empty()) {
        let names = pipeline.packages.iter().map(|package| package.name.as_str());
        summary = summary.plain(", in ").names(names, ", ", SHOWN_OTHERS);
    }
    document.paragraph(summary.plain("."));

    let failure =
        |one: &Break| Text::new().evidence(&one.file, one.line, &one.text).plain(": ").then(with_code(&one.reason));
    list(&mut document, "Breaks", SHOWN_BREAKS, impact.breaks.iter().map(failure).collect());
    list(&mut document, "May break", SHOWN_SUSPECTS, impact.suspects.iter().map(failure).collect());
    let changes = plan::untested_changes(impact).map(|change| {
        let name = change.symbol.iter().fold(Text::new(), |text, symbol| text.code(symbol).plain(" in "));
        name.code(&change.file).plain(" changed, and no test reaches it")
    });
    let users =
        plan::untested_dependents(impact).map(|file| Text::new().code(file).plain(" uses the change, and has no test"));
    list(&mut document, "Untested", SHOWN_OTHERS, changes.chain(users).collect());
    let causes = impact.unknown.iter();
    let causes =
        causes.map(|one| Text::new().evidence(&one.file, one.line, "").plain(": ").then(with_code(&one.cause)));
    list(&mut document, "May reach more, because of", SHOWN_OTHERS, causes.collect());
    if tests > 0 {
        document.heading("Run").listing("sh", commands(view).into_iter().map(Text::from));
    }
    document
}

fn list(document: &mut Document, heading: &str, limit: usize, items: Vec<Text>) {
    let total = items.len();
    if total > 0 {
        document.heading(heading);
    }
    for item in items.into_iter().take(limit) {
        document.item(0, item);
    }
    if total > limit {
        document.item(0, format!("and {} more", number(total - limit)));
    }
}

/// The commands that run the tests if they are few, or else the one that prints them.
fn commands(view: &ImpactView) -> Vec<String> {
    let arguments = match view.base {
        Some(base) => format!("--changed {}", shell_word(base)),
        None => view.impact.targets.iter().map(|target| shell_word(target)).collect::<Vec<_>>().join(" "),
    };
    let Some(pipeline) = view.pipeline.filter(|pipeline| pipeline.fault().is_none()) else {
        return vec![format!("depgraph tests {arguments} --format list")];
    };
    let lines: Vec<String> = pipeline.tests.commands.iter().map(shell_line).collect();
    if lines.len() <= SHOWN_OTHERS && lines.iter().map(String::len).sum::<usize>() <= MAX_COMMAND_BYTES {
        return lines;
    }
    vec![format!("commands=$(depgraph tests {arguments} --format commands) && sh -ec \"$commands\"")]
}
