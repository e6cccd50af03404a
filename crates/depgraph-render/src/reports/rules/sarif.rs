//! Diagnostics as SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;
use std::io::{self, Write};

use depgraph_core::{Diagnostic, Graph, Location, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::Options;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const BASE: &str = "%SRCROOT%";

/// Writes `diagnostics` as one SARIF run. The files of `graph` that were not read become its notifications. Those in
/// `blind_spots` fail the run, so that a service does not close the alerts that they hide.
pub fn sarif<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    blind_spots: &[&Diagnostic],
    graph: &Graph,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let help = |rule: &str| format!("`depgraph explain {}` gives an example and a remedy.", crate::shell_word(rule));
    sarif_with_help(diagnostics, blind_spots, graph, options, &help, out)
}

/// As [`sarif`], with what `help` says of each rule.
pub fn sarif_with_help<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    blind_spots: &[&Diagnostic],
    graph: &Graph,
    options: &Options,
    help: &dyn Fn(&str) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    let diagnostics: Vec<_> = diagnostics.into_iter().collect();
    let names: BTreeSet<_> = diagnostics.iter().map(|diagnostic| diagnostic.rule.as_str()).collect();
    let rule = |name: &str| json!({ "id": name, "shortDescription": message(name), "help": message(&help(name)) });
    let blind: BTreeSet<_> = blind_spots.iter().map(|spot| &spot.location.file).collect();
    let reported = graph.skipped().iter().filter(|skip| skip.reason.is_warning() || blind.contains(&skip.path));
    let notifications = reported.map(|skip| {
        let level = if blind.contains(&skip.path) { "error" } else { "warning" };
        let place = location(&Location::new(&skip.path, 0, ""), options);
        json!({ "level": level, "message": message(&skip.detail), "locations": [place] })
    });
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "depgraph",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": names.into_iter().map(rule).collect::<Value>(),
            } },
            "originalUriBaseIds": { BASE: { "description": message("The top of the repository.") } },
            "invocations": [{
                "executionSuccessful": blind_spots.is_empty(),
                "toolExecutionNotifications": notifications.collect::<Value>(),
            }],
            "results": diagnostics.into_iter().map(|diagnostic| result(diagnostic, options)).collect::<Value>(),
        }],
    });
    crate::json::write_bare(&log, out)
}

fn result(diagnostic: &Diagnostic, options: &Options) -> Value {
    let level = match diagnostic.severity {
        Severity::Error | Severity::Critical => "error",
        Severity::Warning => "warning",
        _ => "note",
    };
    let text = match &diagnostic.help {
        Some(help) => format!("{}\n{help}", diagnostic.message),
        None => diagnostic.message.clone(),
    };
    // The id keeps two equal places distinct, as the schema demands.
    let related = diagnostic.related.iter().enumerate().map(|(id, place)| {
        let mut place = location(place, options);
        place["id"] = id.into();
        place
    });
    json!({
        "ruleId": diagnostic.rule,
        "level": level,
        "message": message(&text),
        "locations": [location(&diagnostic.location, options)],
        "relatedLocations": related.collect::<Value>(),
    })
}

/// In a message, braces make a placeholder (section 3.11.5), and square brackets make a link (3.11.6).
fn message(text: &str) -> Value {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '{' | '}' => escaped.push(character),
            '[' | ']' | '\\' => escaped.push('\\'),
            _ => {}
        }
        escaped.push(character);
    }
    json!({ "text": escaped })
}

fn location(place: &Location, options: &Options) -> Value {
    // GitHub drops a result with no line, so a whole file is its first one.
    let mut region = json!({ "startLine": place.line.max(1) });
    if !place.text.is_empty() {
        region["snippet"] = json!({ "text": place.text });
    }
    let artifact = json!({ "uri": uri(&options.repository_path(&place.file)), "uriBaseId": BASE });
    json!({ "physicalLocation": { "artifactLocation": artifact, "region": region } })
}

fn uri(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
    utf8_percent_encode(path, ESCAPED).to_string()
}
