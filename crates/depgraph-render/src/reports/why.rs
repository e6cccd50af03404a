//! The shortest chain of dependencies from one part of a project to another.

use std::collections::BTreeSet;
use std::io::{self, Write};

use depgraph_core::{EdgeFilter, EdgeKind, FileId, Graph, Link, Projection};
use schemars::JsonSchema;
use serde::Serialize;

use super::links;
use crate::json::{self, Dependency};
use crate::{Diagram, Document, Format, NodeState, Options, Text, count, printable, shell_word};

const SHOWN_STEPS: usize = 30;
const SHOWN_ALTERNATIVES: usize = 8;

#[derive(Serialize, JsonSchema)]
struct WhyReport<'a> {
    from: &'a str,
    to: &'a str,
    /// Whether there is a chain.
    found: bool,
    /// The files on the chain, in order.
    path: Vec<&'a str>,
    /// Its steps, with their lines.
    chain: Vec<Dependency<'a>>,
    /// Every edge that leads there in one step.
    direct: Vec<Dependency<'a>>,
}

pub(super) fn schema() -> String {
    json::schema::<WhyReport>()
}

/// What the user called it, and its files.
type End<'a> = (&'a str, &'a [FileId]);

/// Writes a shortest chain as text, Markdown, JSON, Mermaid, DOT or a list of its files. Each end is a name with the
/// files that it stands for. Tests and `contains` edges are followed only if `filter` allows no chain.
pub fn why(
    graph: &Graph,
    from: End,
    to: End,
    filter: EdgeFilter,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let project = |filter| Projection::of_files(graph, filter);
    let mut files = project(filter);
    if chain(&files, from, to).is_empty() {
        files = project(filter.tests(true).kind(EdgeKind::Contains, true));
    }
    let steps = chain(&files, from, to);
    let path: Vec<_> = steps
        .first()
        .map(|first| first.from)
        .into_iter()
        .chain(steps.iter().map(|link| link.to))
        .map(|node| files.name(node))
        .collect();
    match options.format {
        Format::Json => {
            let wire = |links: &[&Link]| links.iter().map(|link| Dependency::with_evidence(&files, link)).collect();
            let (chain, direct) = (wire(&steps), wire(&direct(&files, from, to)));
            json::write_json(
                &WhyReport { from: from.0, to: to.0, found: !steps.is_empty(), path, chain, direct },
                graph,
                out,
            )
        }
        Format::List => path.iter().try_for_each(|file| writeln!(out, "{}", printable(file))),
        Format::Mermaid | Format::Dot => diagram(&path, &steps).write(options.format, out),
        _ => document(&files, from, to, &steps, options).write(options, out),
    }
}

fn chain<'a>(files: &'a Projection, from: End, to: End) -> Vec<&'a Link> {
    let nodes = |end: End| end.1.iter().filter_map(|&file| files.node_of(file)).collect::<Vec<_>>();
    files.shortest_chain(&nodes(from), &nodes(to)).unwrap_or_default()
}

fn direct<'a>(files: &'a Projection, from: End, to: End) -> Vec<&'a Link> {
    let goals: BTreeSet<_> = to.1.iter().filter_map(|&file| files.node_of(file)).collect();
    let outgoing = from.1.iter().filter_map(|&file| files.node_of(file)).flat_map(|node| files.links_from(node));
    outgoing.filter(|link| goals.contains(&link.to)).collect()
}

fn share_a_language(graph: &Graph, from: End, to: End) -> bool {
    let languages = |end: End| end.1.iter().map(|&file| graph.file(file).language).collect::<BTreeSet<_>>();
    !languages(from).is_disjoint(&languages(to))
}

fn diagram(path: &[&str], steps: &[&Link]) -> Diagram {
    let mut diagram = Diagram::new();
    for (index, file) in path.iter().enumerate() {
        diagram.node(*file, if index == 0 || index == steps.len() { NodeState::Focus } else { NodeState::Plain });
    }
    for (index, link) in steps.iter().enumerate() {
        diagram.arrow(index, index + 1, link.weight, false);
    }
    if steps.is_empty() {
        diagram.note("No chain of dependencies");
    }
    diagram
}

fn document(files: &Projection, from: End, to: End, steps: &[&Link], options: &Options) -> Document {
    let title = |verb: &str| Text::new().code(from.0).plain(verb).code(to.0);
    let mut document;
    match steps {
        [] => {
            document = Document::new(title(" does not depend on "));
            if !chain(files, to, from).is_empty() {
                let command = format!("depgraph why {} {}", shell_word(to.0), shell_word(from.0));
                document.next(command, "shows a chain that leads the other way.");
            } else if !files.filter().counts(EdgeKind::Http) && !share_a_language(files.graph(), from, to) {
                let command = format!("depgraph why --http {} {}", shell_word(from.0), shell_word(to.0));
                document.next(command, "also follows calls to HTTP endpoints.");
            }
        }
        [_] => {
            let direct = direct(files, from, to);
            let imports: usize = direct.iter().map(|link| link.weight as usize).sum();
            document =
                Document::new(title(" depends directly on ").plain(format!(", through {}", count(imports, "import"))));
            let limit = options.limit(SHOWN_ALTERNATIVES);
            let lines = direct.iter().flat_map(|link| {
                links::statements(files, link).map(|line| line.plain("  → ").code(files.name(link.to)))
            });
            for line in lines.take(limit) {
                document.item(0, line);
            }
            document.more(0, imports, limit);
        }
        [.., last] => {
            document = Document::new(title(" depends on ").plain(format!(" in {}", count(steps.len(), "step"))));
            let limit = options.limit(SHOWN_STEPS);
            for line in steps.iter().take(limit).filter_map(|link| links::statements(files, link).next()) {
                document.item(0, line);
            }
            document.more(0, steps.len(), limit).item(0, Text::new().code(files.name(last.to)));
        }
    }
    let in_tests =
        |link: &&Link| files.evidence(link).all(|(edge, evidence)| evidence.test || files.graph().file(edge.from).test);
    if steps.iter().any(in_tests) {
        document.paragraph("The chain leads through test code.");
    }
    document.not_understood(files.graph(), &[], options);
    document
}
