//! What the explorer's script reads, as JSON in rows. `assets/explorer/parts.js` names the columns.

use std::borrow::Cow;
use std::collections::HashMap;

use depgraph_core::{EdgeKind, Evidence, FileId, SymbolKind, Symbols};
use depgraph_render::internal::printable;
use serde_json::{Value, json};

use super::explorer::Part;
use crate::layering::Layering;
use crate::structure::Structure;

/// The distinct lines of source, since many files have the same import.
#[derive(Default)]
struct Texts<'a> {
    all: Vec<Cow<'a, str>>,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> Texts<'a> {
    fn statement(&mut self, evidence: &'a Evidence) -> Value {
        let text = *self.numbers.entry(&evidence.text).or_insert_with(|| {
            self.all.push(printable(&evidence.text));
            self.all.len() - 1
        });
        json!([evidence.line, text, evidence.runtime_kind().as_str()])
    }
}

/// JSON that is safe inside a `script` element.
pub(super) fn json(structure: &Structure, parts: &[Part], layerings: &[Layering]) -> String {
    let graph = structure.graph;
    let part = |(at, part): (usize, &Part)| {
        let children: Vec<_> = layerings[at].order.iter().map(|&seat| part.children[seat]).collect();
        let tangle = layerings[part.parent].tangle.get(part.seat).filter(|_| at > 0).copied().flatten();
        let lines = structure.lines(part.files.iter().copied());
        json!([printable(part.name), part.parent, children, tangle, part.files.len(), lines, part.path.map(printable)])
    };

    // Tests and templates are in no diagram, but they can be found, and they are among a file's dependents.
    let others: Vec<_> = graph.file_ids().filter(|&file| structure.files.node_of(file).is_none()).collect();
    let leaves = parts.iter().enumerate().filter(|(_, part)| part.is_file).map(|(at, part)| (at, part.files[0]));
    let mut number = vec![0; graph.files().len()];
    for (at, file) in leaves.chain((parts.len()..).zip(others.iter().copied())) {
        number[file.index()] = at;
    }

    let (mut texts, mut links, mut other_links) = (Texts::default(), Vec::new(), Vec::new());
    for edge in graph.edges() {
        let is_in_view = structure.files.node_of(edge.from).and(structure.files.node_of(edge.to)).is_some();
        let statements = edge.evidence.iter().filter(|evidence| evidence.kind != EdgeKind::Contains);
        let (counted, other): (Vec<_>, Vec<_>) =
            statements.partition(|evidence| is_in_view && structure.files.filter().accepts(evidence));
        for (list, statements) in [(&mut links, counted), (&mut other_links, other)] {
            if !statements.is_empty() {
                let statements: Value = statements.into_iter().map(|evidence| texts.statement(evidence)).collect();
                list.push(json!([number[edge.from.index()], number[edge.to.index()], statements]));
            }
        }
    }

    let defining = |file: FileId| Some(json!([number[file.index()], definitions(graph.symbols()?, file)]));
    let other = |&file: &FileId| json!([printable(structure.path(file)), graph.file(file).lines]);
    let data = json!({
        "parts": parts.iter().enumerate().map(part).collect::<Value>(),
        "others": others.iter().map(other).collect::<Value>(),
        "linkNoun": structure.link_noun(),
        "links": links,
        "otherLinks": other_links,
        "texts": texts.all,
        "definitions": structure.file_ids().filter_map(defining).collect::<Value>(),
    });
    data.to_string().replace('<', "\\u003c").replace('>', "\\u003e")
}

/// The qualified name and the line of each definition of `file` that is not inside a function.
fn definitions(symbols: &Symbols, file: FileId) -> Value {
    let is_local = |id| {
        let parent = symbols.get(id).parent.map(|parent| symbols.get(parent).kind);
        matches!(parent, Some(SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor))
    };
    let named = symbols.in_file(file).skip(1).filter(|&id| !is_local(id) && !symbols.get(id).test);
    named.map(|id| json!([printable(&symbols.qualified_name(id)), symbols.get(id).line])).collect()
}
