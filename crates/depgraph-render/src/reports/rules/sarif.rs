//! Diagnostics as SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{self, Write};

use depgraph_core::{Diagnostic, Graph, Location, Severity};
use serde_json::{Value, json};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

/// Writes `diagnostics` as one SARIF run. The files of `graph` that were not read become its notifications.
pub fn sarif<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    graph: &Graph,
    out: &mut dyn Write,
) -> io::Result<()> {
    let diagnostics: Vec<_> = diagnostics.into_iter().collect();
    let names: BTreeSet<_> = diagnostics.iter().map(|diagnostic| diagnostic.rule.as_str()).collect();
    let rule = |name: &str| {
        let help = format!("`depgraph explain {}` gives an example and a remedy.", crate::shell_word(name));
        json!({ "id": name, "shortDescription": { "text": name }, "help": { "text": help } })
    };
    let notifications = graph.skipped().iter().filter(|skip| skip.reason.is_warning()).map(|skip| {
        let place = location(&Location::new(&skip.path, 0, ""));
        json!({ "level": "warning", "message": { "text": skip.detail }, "locations": [place] })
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
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications.collect::<Value>(),
            }],
            "results": diagnostics.into_iter().map(result).collect::<Value>(),
        }],
    });
    crate::json::write_bare(&log, out)
}

fn result(diagnostic: &Diagnostic) -> Value {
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
        let mut place = location(place);
        place["id"] = id.into();
        place
    });
    json!({
        "ruleId": diagnostic.rule,
        "level": level,
        // In a message, square brackets make a link.
        "message": { "text": text.replace('[', "\\[").replace(']', "\\]") },
        "locations": [location(&diagnostic.location)],
        "relatedLocations": related.collect::<Value>(),
    })
}

fn location(place: &Location) -> Value {
    // GitHub drops a result with no line, so a whole file is its first one.
    let mut region = json!({ "startLine": place.line.max(1) });
    if !place.text.is_empty() {
        region["snippet"] = json!({ "text": place.text });
    }
    let artifact = json!({ "uri": uri(&place.file), "uriBaseId": "%SRCROOT%" });
    json!({ "physicalLocation": { "artifactLocation": artifact, "region": region } })
}

fn uri(path: &str) -> String {
    let mut uri = String::new();
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}
