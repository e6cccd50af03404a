//! Which domain depends on which, in layer order, so that whatever lies below the diagonal closes a cycle.

use std::cmp::Reverse;
use std::io::{self, Write};

use depgraph_core::{NodeId, Projection};
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagram::DEFAULT_MAX_NODES;
use crate::json::{self, Dependency};
use crate::{Diagram, Document, Format, Options, Table, Text, Tone, count, number, printable};

const SHOWN_NODES: usize = 20;

#[derive(Serialize, JsonSchema)]
struct MatrixReport<'a> {
    /// In layer order, from the top down.
    domains: Vec<&'a str>,
    /// The same names, one list for each layer.
    layers: Vec<Vec<&'a str>>,
    /// `matrix[a][b]` counts the imports from `domains[a]` to `domains[b]`.
    matrix: Vec<Vec<u32>>,
    edges: Vec<Dependency<'a>>,
}

pub(super) fn schema() -> String {
    json::schema::<MatrixReport>()
}

/// Writes the matrix of `projection` as text, Markdown, JSON, Mermaid, DOT or a list in layer order.
pub fn matrix(projection: &Projection, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let layers = projection.layers();
    let order = layers.concat();
    let names = |nodes: &Vec<NodeId>| nodes.iter().map(|&node| projection.name(node)).collect::<Vec<_>>();
    match options.format {
        Format::Json => {
            let report = MatrixReport {
                domains: names(&order),
                layers: layers.iter().map(names).collect(),
                matrix: order
                    .iter()
                    .map(|&from| order.iter().map(|&to| weight(projection, from, to)).collect())
                    .collect(),
                edges: projection.links().iter().map(|link| Dependency::bare(projection, link)).collect(),
            };
            json::write_json(&report, projection.graph(), out)
        }
        Format::Mermaid | Format::Dot => Diagram::of(projection).trimmed(DEFAULT_MAX_NODES).write(options.format, out),
        Format::List => names(&order).into_iter().try_for_each(|name| writeln!(out, "{}", printable(name))),
        _ => document(projection, &order, options).write(options, out),
    }
}

fn weight(projection: &Projection, from: NodeId, to: NodeId) -> u32 {
    projection.link(from, to).map_or(0, |link| link.weight)
}

fn document(projection: &Projection, order: &[NodeId], options: &Options) -> Document {
    let level = projection.level().as_str();
    let mut place = vec![0; order.len()];
    for (index, node) in order.iter().enumerate() {
        place[node.index()] = index;
    }
    let upward = projection.links().iter().filter(|link| place[link.from.index()] > place[link.to.index()]);
    let upward = upward.map(|link| link.weight as usize).sum::<usize>();
    let all = count(projection.links().iter().map(|link| link.weight as usize).sum(), "import");
    let mut document = Document::new(match upward {
        0 if projection.links().is_empty() => Text::from(format!("No {level} imports from another")),
        0 => Text::new().toned(Tone::Good, "Layered").plain(format!(": no cycle in the {all} between {level}s")),
        _ => Text::from("Against the layer order: ")
            .toned(Tone::Bad, number(upward))
            .plain(format!(" of the {all} between {level}s")),
    });
    document.line("A row imports from a column. Anything below the diagonal closes a cycle.");

    let traffic =
        |node| projection.links_from(node).iter().chain(projection.links_to(node)).map(|link| link.weight).sum::<u32>();
    let limit = options.limit(SHOWN_NODES);
    let mut shown = order.to_vec();
    shown.sort_by_cached_key(|&node| Reverse(traffic(node)));
    shown.truncate(limit);
    shown.sort_by_key(|node| place[node.index()]);
    document.table(table(projection, &shown)).more(0, order.len(), limit);
    if upward > 0 {
        document.next(format!("depgraph cycles --level {level}"), "lists the lines below the diagonal.");
    } else {
        document.next("depgraph why ROW COLUMN", "explains a cell.");
    }
    document.not_understood(projection.graph(), &[], options);
    document
}

fn table(projection: &Projection, order: &[NodeId]) -> Table {
    let header = [Text::new(), Text::new()].into_iter().chain((1..=order.len()).map(Text::from));
    let mut table = Table::new(header).numeric(std::iter::once(0).chain(2..order.len() + 2));
    for (row, &from) in order.iter().enumerate() {
        let cells = order.iter().enumerate().map(|(column, &to)| match weight(projection, from, to) {
            _ if row == column => Text::new().dim("■"),
            0 => Text::new().dim("·"),
            weight => Text::new().toned(if column < row { Tone::Bad } else { Tone::Plain }, weight.to_string()),
        });
        table.row(
            [Text::new().dim((row + 1).to_string()), Text::new().code(projection.name(from))].into_iter().chain(cells),
        );
    }
    table
}
