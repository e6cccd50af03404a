//! The lines that a diff breaks or probably breaks: for people, and for the lines of a pull request.

use std::io::{self, Write};

use depgraph_core::{Diagnostic, Graph, Location, Severity};
use depgraph_impact::{Break, Impact};

use crate::reports::rules::{annotations, sarif_with_help};
use crate::{Document, Options, Text};

const BREAK: &str = "break";
const SUSPECT: &str = "suspect";
const SHOWN_BREAKS: usize = 10;
const SHOWN_SUSPECTS: usize = 5;

pub(super) fn add_sections(document: &mut Document, impact: &Impact, options: &Options) {
    add_section(document, "Breaks", &impact.breaks, options.limit(SHOWN_BREAKS));
    add_section(document, "Suspects", &impact.suspects, options.limit(SHOWN_SUSPECTS));
}

fn add_section(document: &mut Document, heading: &str, lines: &[Break], limit: usize) {
    if lines.is_empty() {
        return;
    }
    document.heading(heading);
    let mut by_cause: Vec<_> = lines.iter().collect();
    by_cause.sort_by_key(|one| (&one.reason, &one.definition));
    by_cause.truncate(limit);
    for group in by_cause.chunk_by(|a, b| (&a.reason, &a.definition) == (&b.reason, &b.definition)) {
        let mut sentence = with_code(&group[0].reason);
        if let Some(definition) = &group[0].definition {
            sentence = sentence.dim(format!("  {}:{}", definition.file, definition.line));
        }
        document.item(0, sentence);
        for one in group {
            document.item(1, Text::new().evidence(&one.file, one.line, &one.text));
        }
    }
    document.more(0, lines.len(), limit);
}

/// Shows what `sentence` has between backticks as code.
pub(super) fn with_code(sentence: &str) -> Text {
    let parts = sentence.split('`').enumerate().filter(|(_, part)| !part.is_empty());
    parts.fold(Text::new(), |text, (index, part)| if index % 2 == 1 { text.code(part) } else { text.plain(part) })
}

pub(super) fn write_annotations(impact: &Impact, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    annotations(&diagnostics(impact), options, out)
}

pub(super) fn write_sarif(impact: &Impact, graph: &Graph, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let help = |rule: &str| {
        let fate = if rule == BREAK { "now fails" } else { "probably fails now" };
        format!("The line worked at the base revision and {fate}. The related location is what changed.")
    };
    sarif_with_help(&diagnostics(impact), &[], graph, options, &help, out)
}

fn diagnostics(impact: &Impact) -> Vec<Diagnostic> {
    let diagnostic = |rule, severity, one: &Break| {
        let mut diagnostic =
            Diagnostic::new(rule, severity, Location::new(&one.file, one.line, &one.text), &one.reason);
        diagnostic.related.extend(one.definition.clone());
        diagnostic
    };
    let breaks = impact.breaks.iter().map(|one| diagnostic(BREAK, Severity::Error, one));
    let suspects = impact.suspects.iter().map(|one| diagnostic(SUSPECT, Severity::Warning, one));
    breaks.chain(suspects).collect()
}
