//! The definitions whose names hold some text.

use std::io::{self, Write};

use depgraph_core::{Graph, SymbolId, Symbols};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Document, Format, Options, Text, count, json};

const SHOWN_DEFINITIONS: usize = 25;

#[derive(Serialize, JsonSchema)]
struct SearchReport<'a> {
    query: &'a str,
    /// The best matches come first.
    definitions: Vec<Definition<'a>>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Definition<'a> {
    /// How to name it to any other question.
    pub target: String,
    /// With the names of the definitions around it, as in `Order.total`.
    pub name: String,
    pub kind: &'static str,
    pub file: &'a str,
    pub line: u32,
    /// Whether it is test code.
    pub test: bool,
}

impl<'a> Definition<'a> {
    pub(super) fn new(graph: &'a Graph, symbols: &Symbols, id: SymbolId) -> Self {
        let symbol = symbols.get(id);
        let (file, name) = (graph.file(symbol.file), symbols.qualified_name(id));
        let target = if name.is_empty() { file.path.clone() } else { format!("{}::{name}", file.path) };
        let (kind, test) = (symbol.kind.as_str(), symbol.test || file.test);
        Self { target, name, kind, file: &file.path, line: symbol.line, test }
    }

    pub(super) fn text(&self) -> Text {
        Text::new().code(&self.target).dim(format!("  {}, line {}", self.kind, self.line))
    }
}

pub(super) fn schema() -> String {
    json::schema::<SearchReport>()
}

/// Writes the definitions that were `found` for `query` as text, Markdown or JSON.
pub fn search(
    graph: &Graph,
    query: &str,
    found: &[SymbolId],
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let describe = |symbols| found.iter().map(move |&id| Definition::new(graph, symbols, id));
    let definitions: Vec<_> = graph.symbols().into_iter().flat_map(describe).collect();
    if options.format == Format::Json {
        return json::write_json(&SearchReport { query, definitions }, graph, out);
    }
    let how_many = if found.is_empty() { "No definition".to_owned() } else { count(found.len(), "definition") };
    let mut document = Document::new(Text::from(format!("{how_many} for ")).code(query));
    let limit = options.limit(SHOWN_DEFINITIONS);
    for definition in definitions.iter().take(limit) {
        document.item(0, definition.text());
    }
    document.more(0, definitions.len(), limit).not_understood(graph, &[], options);
    document.write(options, out)
}
