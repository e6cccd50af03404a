//! What `init` wrote, and how the project stands against it.

use std::io::{self, Write};

use depgraph_core::Graph;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Document, Format, Options, Text, Tone, count, json};

const SHOWN_LAYERS: usize = 20;
const SHOWN_IN_A_LAYER: usize = 8;

#[derive(Serialize, JsonSchema)]
struct InitReport<'a> {
    /// The file that was written, or null if it was only printed.
    path: Option<&'a str>,
    /// Its contents.
    text: &'a str,
    /// The domains in layers, from the top down.
    layers: &'a [Vec<&'a str>],
    /// How many violations of the new rules there are.
    violations: usize,
}

pub(crate) fn schema() -> String {
    json::schema::<InitReport>()
}

/// Says that `text` was written to `path` with these `layers`, and that the project has so many `violations` of its
/// rules. With no path, it shows the text.
pub fn initialized(
    graph: &Graph,
    (path, text): (Option<&str>, &str),
    layers: &[Vec<&str>],
    violations: usize,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    if options.format == Format::Json {
        return json::write_json(&InitReport { path, text, layers, violations }, graph, out);
    }
    let Some(file) = path else {
        if options.format == Format::Text {
            return out.write_all(text.as_bytes());
        }
        return Document::new("Suggested rules").listing("toml", text.lines().map(Text::from)).write(options, out);
    };
    let domains = count(layers.iter().map(Vec::len).sum(), "domain");
    let summary = format!(": {domains} in {}", count(layers.len(), "layer"));
    let mut document = Document::new(Text::new().toned(Tone::Good, "Wrote ").code(file).plain(summary));
    let limit = options.limit(SHOWN_LAYERS);
    for layer in layers.iter().take(limit) {
        document.item(0, Text::new().names(layer.iter().copied(), ", ", options.limit(SHOWN_IN_A_LAYER)));
    }
    document.more(0, layers.len(), limit);
    if violations == 0 {
        document.paragraph("The code keeps its rules today.").next("depgraph check", "in CI keeps it so.");
    } else {
        document.paragraph(format!("The code has {} of its rules today.", count(violations, "violation")));
        document.next("depgraph check --update-baseline", "accepts them for now, so that only new ones fail.");
    }
    document.not_understood(graph, &[], options).write(options, out)
}
