//! Where the cache is, and what clearing it freed.

use std::io::{self, Write};

use depgraph_core::Graph;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Document, Format, Options, Text, json};

#[derive(Serialize, JsonSchema)]
struct CacheReport<'a> {
    folder: &'a str,
    /// 0 unless it was cleared.
    freed_bytes: u64,
}

pub(super) fn schema() -> String {
    json::schema::<CacheReport>()
}

/// Writes the cache's `folder` as text, Markdown or JSON. `freed` is in bytes, if it was cleared.
pub fn cache(folder: &str, freed: Option<u64>, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    if options.format == Format::Json {
        return json::write_json(&CacheReport { folder, freed_bytes: freed.unwrap_or(0) }, &Graph::default(), out);
    }
    let verdict = freed.map_or("The cache is in ".into(), |bytes| format!("Freed {:.1} MB in ", bytes as f64 / 1e6));
    Document::new(Text::from(verdict).code(folder)).write(options, out)
}
