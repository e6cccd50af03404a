//! The graph itself, at any level.

mod wire;

use std::cmp::Reverse;
use std::io::{self, Write};

use depgraph_core::{Domains, EdgeFilter, EdgeKind, FileId, Graph, Level, Projection};

pub(super) use self::wire::schema;
use super::links;
use crate::diagram::DEFAULT_MAX_NODES;
use crate::{Diagram, Document, Format, NodeState, Options, Table, Text, count, printable};

const SHOWN_NODES: usize = 20;
const SHOWN_LINKS: usize = 40;

/// Which part of a graph to write, and how coarsely.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct GraphView<'a> {
    graph: &'a Graph,
    domains: &'a Domains,
    level: Level,
    filter: EdgeFilter,
    focus: Option<&'a [FileId]>,
    max_nodes: usize,
}

impl<'a> GraphView<'a> {
    /// All of `graph` at `level`. The file level has tests and `contains` edges whatever `filter` says.
    pub fn new(graph: &'a Graph, domains: &'a Domains, level: Level, filter: EdgeFilter) -> Self {
        Self { graph, domains, level, filter, focus: None, max_nodes: DEFAULT_MAX_NODES }
    }

    /// Keeps only `files`, what they depend on and what depends on them.
    pub fn focus(self, files: &'a [FileId]) -> Self {
        Self { focus: Some(files), ..self }
    }

    /// A diagram with more boxes than this is drawn at a coarser level, or trimmed.
    pub fn max_nodes(self, max_nodes: usize) -> Self {
        Self { max_nodes, ..self }
    }

    fn filter_at(&self, level: Level) -> EdgeFilter {
        if level == Level::File { self.filter.tests(true).kind(EdgeKind::Contains, true) } else { self.filter }
    }

    fn projection(&self, level: Level, filter: EdgeFilter) -> Projection<'a> {
        let whole = Projection::new(self.graph, self.domains, level, filter);
        match self.focus {
            Some(files) => whole.focus(files),
            None => whole,
        }
    }

    fn diagram(&self) -> Diagram {
        // A picture marks cycles, so it counts what they count.
        let has_tests = self.focus.is_some_and(|files| files.iter().all(|&file| self.graph.file(file).test));
        let filter = self.filter.tests(self.filter.counts_tests() || has_tests);
        let mut projection = self.projection(self.level, filter);
        let asked_for = count(projection.nodes().len(), self.level.as_str());
        for level in [Level::Module, Level::Domain] {
            if level > projection.level() && projection.nodes().len() > self.max_nodes {
                // One box says less than the busiest of many.
                let coarser = self.projection(level, filter);
                if coarser.nodes().len() > 2 {
                    projection = coarser;
                }
            }
        }
        let mut diagram = Diagram::of(&projection);
        for node in self.focus.unwrap_or_default().iter().filter_map(|&file| projection.node_of(file)) {
            diagram.set_state(node.index(), NodeState::Focus);
        }
        if projection.level() != self.level {
            let drawn = count(projection.nodes().len(), projection.level().as_str());
            diagram.note(format!("{asked_for} collapsed to {drawn}. Use --focus or --max-nodes to see more"));
        }
        diagram.trimmed(self.max_nodes)
    }
}

/// Writes the graph as text, Markdown, JSON, Mermaid, DOT or a list of its nodes.
pub fn graph(view: &GraphView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let projection = || view.projection(view.level, view.filter_at(view.level));
    match options.format {
        Format::Json if view.level == Level::File => wire::write_files(view, out),
        Format::Json => wire::write_groups(&projection(), view.domains, out),
        Format::Mermaid | Format::Dot => view.diagram().write(options.format, out),
        Format::List => projection().nodes().iter().try_for_each(|node| writeln!(out, "{}", printable(node.name))),
        _ => document(view, &projection(), options).write(options, out),
    }
}

fn document(view: &GraphView, projection: &Projection, options: &Options) -> Document {
    let nodes = count(projection.nodes().len(), projection.level().as_str());
    let mut document =
        Document::new(format!("{nodes} with {} between them", count(projection.links().len(), "dependency")));
    if options.format == Format::Markdown {
        document.diagram(view.diagram());
    }
    if projection.links().len() > options.limit(SHOWN_LINKS) {
        document.heading("The most connected").table(most_connected(projection));
        document.more(0, projection.nodes().len(), SHOWN_NODES);
    } else if !projection.links().is_empty() {
        document.heading("Dependencies");
        for link in projection.links() {
            let weight = if link.weight > 1 { format!("  ×{}", link.weight) } else { String::new() };
            document.item(0, links::arrow(projection, link).dim(weight).then(links::kind_mark(link.kind)));
        }
    }
    document.next("depgraph graph --focus PATH --format mermaid", "draws one part. --format json has every edge.");
    document.not_understood(view.graph, &[], options);
    document
}

fn most_connected(projection: &Projection) -> Table {
    let degrees = |node| (projection.links_from(node).len(), projection.links_to(node).len());
    let mut nodes: Vec<_> = projection.node_ids().map(|node| (node, degrees(node))).collect();
    nodes.sort_by_key(|&(_, (needs, needed_by))| Reverse(needs + needed_by));
    let mut table = Table::new(["Name", "Needs", "Needed by"]).numeric([1, 2]);
    for (node, (needs, needed_by)) in nodes.into_iter().take(SHOWN_NODES) {
        table.row([Text::new().code(projection.name(node)), needs.into(), needed_by.into()]);
    }
    table
}
