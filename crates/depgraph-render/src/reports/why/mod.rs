//! The shortest chain of dependencies from one part of a project to another.

mod definitions;
mod wire;

use std::collections::BTreeSet;
use std::io::{self, Write};

use depgraph_core::{EdgeFilter, EdgeKind, FileId, Graph, Link, Projection};
use depgraph_impact::crossing_definitions;

pub use self::definitions::why_definitions;
pub(super) use self::wire::schema;
use self::wire::{Crossing, WhyReport};
use super::links;
use crate::json::{self, Dependency};
use crate::{Diagram, Document, Format, NodeState, Options, Text, count, printable, shell_word};

const SHOWN_STEPS: usize = 30;
const SHOWN_ALTERNATIVES: usize = 8;
const SHOWN_DEFINITIONS: usize = 4;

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
    let files = projection(graph, from.1, to.1, filter);
    let steps = chain(&files, from.1, to.1);
    let path: Vec<_> = steps
        .first()
        .map(|first| first.from)
        .into_iter()
        .chain(steps.iter().map(|link| link.to))
        .map(|node| files.name(node))
        .collect();
    match options.format {
        Format::Json => {
            let crossing = |link: &&Link| Crossing {
                edge: Dependency::with_evidence(&files, link),
                definitions: crossing(&files, link),
            };
            let chain = steps.iter().map(crossing).collect();
            let direct = direct(&files, from, to).iter().map(crossing).collect();
            let found = !steps.is_empty();
            json::write_json(
                &WhyReport { from: from.0, to: to.0, found, path, chain, direct, steps: Vec::new() },
                graph,
                out,
            )
        }
        Format::List => path.iter().try_for_each(|file| writeln!(out, "{}", printable(file))),
        Format::Mermaid | Format::Dot => {
            diagram(&path, steps.iter().map(|link| link.weight)).write(options.format, out)
        }
        _ => document(&files, from, to, &steps, options).write(options, out),
    }
}

/// Whether [`why`] finds a chain of imports.
pub fn has_chain(graph: &Graph, from: &[FileId], to: &[FileId], filter: EdgeFilter) -> bool {
    !chain(&projection(graph, from, to, filter), from, to).is_empty()
}

fn projection<'a>(graph: &'a Graph, from: &[FileId], to: &[FileId], filter: EdgeFilter) -> Projection<'a> {
    let files = Projection::of_files(graph, filter);
    if chain(&files, from, to).is_empty() {
        return Projection::of_files(graph, filter.tests(true).kind(EdgeKind::Contains, true));
    }
    files
}

fn chain<'a>(files: &'a Projection, from: &[FileId], to: &[FileId]) -> Vec<&'a Link> {
    let nodes = |end: &[FileId]| end.iter().filter_map(|&file| files.node_of(file)).collect::<Vec<_>>();
    files.shortest_chain(&nodes(from), &nodes(to)).unwrap_or_default()
}

/// The definitions that the file at the start of `link` uses of the one at its end.
fn crossing(files: &Projection, link: &Link) -> Vec<String> {
    let edge = files.evidence(link).next();
    edge.map(|(edge, _)| crossing_definitions(files.graph(), edge.from, edge.to)).unwrap_or_default()
}

/// `line`, and after it the definitions that cross `link`.
fn with_crossing(line: Text, files: &Projection, link: &Link, options: &Options) -> Text {
    let names = crossing(files, link);
    if names.is_empty() {
        return line;
    }
    line.dim("  for ").names(names.iter().map(String::as_str), ", ", options.limit(SHOWN_DEFINITIONS))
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

fn diagram(path: &[impl AsRef<str>], weights: impl Iterator<Item = u32>) -> Diagram {
    let mut diagram = Diagram::new();
    for (index, name) in path.iter().enumerate() {
        let is_end = index == 0 || index + 1 == path.len();
        diagram.node(name.as_ref(), if is_end { NodeState::Focus } else { NodeState::Plain });
    }
    for (index, weight) in weights.enumerate() {
        diagram.arrow(index, index + 1, weight, false);
    }
    if path.is_empty() {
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
            if !chain(files, to.1, from.1).is_empty() {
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
                let lines = links::statements(files, link).map(|line| line.plain("  → ").code(files.name(link.to)));
                lines
                    .enumerate()
                    .map(|(at, line)| if at == 0 { with_crossing(line, files, link, options) } else { line })
            });
            for line in lines.take(limit) {
                document.item(0, line);
            }
            document.more(0, imports, limit);
        }
        [.., last] => {
            document = Document::new(title(" depends on ").plain(format!(" in {}", count(steps.len(), "step"))));
            let limit = options.limit(SHOWN_STEPS);
            for link in steps.iter().take(limit) {
                let line = links::statements(files, link).next().unwrap_or_default();
                document.item(0, with_crossing(line, files, link, options));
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
