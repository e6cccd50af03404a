//! Looks definitions up by part of a name.

use std::cmp::Reverse;
use std::io::{self, Write};

use depgraph_core::{Graph, SymbolId, SymbolKind, Symbols, Target};
use depgraph_render::Options;

use crate::analysis::Analysis;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;
use crate::report::Report;

/// The definitions whose names hold some text.
#[derive(Debug)]
pub struct Search {
    analysis: Analysis,
    query: String,
    found: Vec<SymbolId>,
}

/// How well a name fits, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    AsWritten,
    Whole,
    Start,
    Inside,
}

impl Search {
    pub(crate) fn new(reader: &Reader, query: &str) -> Result<Self> {
        let parts: Vec<&str> = query.split(['.', ':', '#', '\\']).filter(|part| !folded(part).is_empty()).collect();
        let Some((name, owners)) = parts.split_last() else {
            let error = Error::new(ErrorKind::Usage, format!("`{query}` holds no part of a name"));
            return Err(error.with_help("give some letters of it, such as `total` or `Order.tot`"));
        };
        let analysis = reader.analyse(&reader.extractor().symbols(true))?;
        let graph = analysis.graph();
        let found = graph.symbols().map(|symbols| find(graph, symbols, name, owners)).unwrap_or_default();
        Ok(Self { analysis, query: query.to_owned(), found })
    }

    /// The matches: the closest first, then product code before tests, then the most used.
    pub fn definitions(&self) -> &[SymbolId] {
        &self.found
    }

    /// The graph that they were found in.
    pub fn graph(&self) -> &Graph {
        self.analysis.graph()
    }
}

impl Report for Search {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::internal::search(self.graph(), &self.query, &self.found, options, out)
    }
}

fn find(graph: &Graph, symbols: &Symbols, name: &str, owners: &[&str]) -> Vec<SymbolId> {
    let wanted = folded(name);
    let mut found = Vec::new();
    for (index, symbol) in symbols.all().iter().enumerate() {
        let (id, own) = (SymbolId::new(index), folded(&symbol.name));
        let fit = match own.find(&wanted) {
            _ if symbol.kind == SymbolKind::File || symbol.is_stand_in() => continue,
            None => continue,
            Some(_) if *symbol.name == *name => Fit::AsWritten,
            Some(_) if own == wanted => Fit::Whole,
            Some(0) => Fit::Start,
            Some(_) => Fit::Inside,
        };
        let file = graph.file(symbol.file);
        let around = symbol.parent.map(|parent| symbols.qualified_name(parent)).unwrap_or_default();
        let place = folded(&format!("{}{around}", file.path));
        if owners.iter().all(|owner| place.contains(&folded(owner))) {
            found.push((fit, symbol.test || file.test, Reverse(symbols.references_to(Target::Symbol(id)).len()), id));
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(.., id)| id).collect()
}

/// So that `parse url`, `parse_url` and `parseURL` are the same.
fn folded(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
