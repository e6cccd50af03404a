//! What a file needs, or what needs it.
//!
//! A breadth-first search finds each file's distance. A file is expanded once, under the parent that found it, and is
//! a marked leaf wherever else it occurs, so the tree has one line for each edge at most.

use std::io::{self, Write};

use depgraph_core::{EdgeFilter, EdgeKind, FileId, Graph, Link, NodeId, Projection};
use schemars::JsonSchema;
use serde::Serialize;

use super::links;
use crate::diagram::DEFAULT_MAX_NODES;
use crate::json::{self, Dependency};
use crate::{Diagram, Document, Format, NodeState, Options, Text, Tone, count, number, printable, shell_word};

const SHOWN_LINES: usize = 40;
/// Deeper lines say their depth instead, or a long chain would take quadratic space.
const MAX_INDENT: usize = 24;

/// Which tree to write.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TreeView<'a> {
    graph: &'a Graph,
    root: FileId,
    filter: EdgeFilter,
    reverse: bool,
    depth: Option<usize>,
}

impl<'a> TreeView<'a> {
    /// What `root` needs. Tests and `contains` edges are in it whatever `filter` says.
    pub fn new(graph: &'a Graph, root: FileId, filter: EdgeFilter) -> Self {
        Self { graph, root, filter: filter.tests(true).kind(EdgeKind::Contains, true), reverse: false, depth: None }
    }

    /// Whether to show what needs the file instead.
    pub fn reverse(self, reverse: bool) -> Self {
        Self { reverse, ..self }
    }

    /// How many steps to follow. Without it, text shows the depths that fit a screen, and JSON has all.
    pub fn depth(self, depth: Option<usize>) -> Self {
        Self { depth, ..self }
    }
}

#[derive(Serialize, JsonSchema)]
struct TreeReport<'a> {
    root: &'a str,
    reverse: bool,
    /// Every file reached, nearest first, without the root.
    nodes: Vec<TreeNode<'a>>,
    /// Every edge followed. `from` is always the importing file.
    edges: Vec<Dependency<'a>>,
    /// How many more files lie deeper than was asked for.
    beyond: usize,
}

#[derive(Serialize, JsonSchema)]
struct TreeNode<'a> {
    id: &'a str,
    depth: usize,
    /// The file one step nearer to the root.
    parent: &'a str,
}

pub(super) fn schema() -> String {
    json::schema::<TreeReport>()
}

/// Writes the tree as text, Markdown, JSON, Mermaid, DOT or a list of the files reached.
pub fn tree(view: &TreeView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let files = Projection::of_files(view.graph, view.filter);
    let root = files.node_of(view.root).ok_or(io::ErrorKind::InvalidInput)?;
    let search = Search::new(&files, root, view.reverse);
    let depth = view.depth.unwrap_or(usize::MAX);
    let fitting = |lines| view.depth.unwrap_or_else(|| search.depth_that_fits(lines));
    match options.format {
        Format::Json => json::write_json(&search.report(depth), view.graph, out),
        Format::List => {
            search.within(depth)[1..].iter().try_for_each(|&node| writeln!(out, "{}", printable(files.name(node))))
        }
        Format::Mermaid | Format::Dot => search.diagram(fitting(DEFAULT_MAX_NODES)).write(options.format, out),
        _ => {
            let lines = if view.depth.is_some() { usize::MAX } else { options.limit(SHOWN_LINES) };
            search.document(fitting(lines), lines, options).write(options, out)
        }
    }
}

struct Search<'a> {
    files: &'a Projection<'a>,
    reverse: bool,
    /// The root, then what it reaches, nearest first.
    order: Vec<NodeId>,
    /// For each file, its distance and the file that found it.
    found: Vec<(usize, NodeId)>,
}

impl<'a> Search<'a> {
    fn new(files: &'a Projection<'a>, root: NodeId, reverse: bool) -> Self {
        let mut search =
            Self { files, reverse, order: vec![root], found: vec![(usize::MAX, root); files.nodes().len()] };
        search.found[root.index()].0 = 0;
        let mut next = 0;
        while let Some(&node) = search.order.get(next) {
            next += 1;
            for (child, _) in search.children(node) {
                if search.depth(child) == usize::MAX {
                    search.found[child.index()] = (search.depth(node) + 1, node);
                    search.order.push(child);
                }
            }
        }
        search
    }

    fn depth(&self, node: NodeId) -> usize {
        self.found[node.index()].0
    }

    fn is_test(&self, node: NodeId) -> bool {
        self.files.graph().file(self.files.node(node).files[0]).test
    }

    /// By path, with tests last.
    fn children(&self, node: NodeId) -> Vec<(NodeId, &'a Link)> {
        let mut children: Vec<_> = if self.reverse {
            self.files.links_to(node).map(|link| (link.from, link)).collect()
        } else {
            self.files.links_from(node).iter().map(|link| (link.to, link)).collect()
        };
        children.sort_by_key(|&(child, _)| self.is_test(child));
        children
    }

    fn within(&self, depth: usize) -> &[NodeId] {
        &self.order[..self.order.partition_point(|&node| self.depth(node) <= depth)]
    }

    /// The links that a tree of this depth shows.
    fn links(&self, depth: usize) -> impl Iterator<Item = &'a Link> {
        let expanded = self.order.iter().take_while(move |&&node| self.depth(node) < depth);
        expanded.flat_map(|&node| self.children(node)).map(|(_, link)| link)
    }

    fn depth_that_fits(&self, lines: usize) -> usize {
        let first_hidden = self.links(usize::MAX).nth(lines);
        first_hidden.map_or(usize::MAX, |link| self.depth(if self.reverse { link.to } else { link.from }).max(1))
    }

    fn report(&self, depth: usize) -> TreeReport<'a> {
        let name = |node| self.files.name(node);
        let node = |&node: &NodeId| TreeNode {
            id: name(node),
            depth: self.depth(node),
            parent: name(self.found[node.index()].1),
        };
        TreeReport {
            root: name(self.order[0]),
            reverse: self.reverse,
            nodes: self.within(depth)[1..].iter().map(node).collect(),
            edges: self.links(depth).map(|link| Dependency::with_evidence(self.files, link)).collect(),
            beyond: self.order.len() - self.within(depth).len(),
        }
    }

    fn diagram(&self, depth: usize) -> Diagram {
        let mut diagram = Diagram::new();
        let mut box_of = vec![0; self.found.len()];
        for &node in self.within(depth) {
            let state = if self.depth(node) == 0 { NodeState::Focus } else { NodeState::Plain };
            box_of[node.index()] = diagram.node(self.files.name(node), state);
        }
        for link in self.links(depth) {
            diagram.arrow(box_of[link.from.index()], box_of[link.to.index()], link.weight, false);
        }
        if let beyond @ 1.. = self.order.len() - self.within(depth).len() {
            diagram.note(format!("Not shown: {} beyond depth {depth}", count(beyond, "file")));
        }
        diagram.trimmed(DEFAULT_MAX_NODES)
    }

    fn document(&self, depth: usize, max_lines: usize, options: &Options) -> Document {
        let root = self.files.name(self.order[0]);
        let (direct, all) = (self.within(1).len() - 1, self.order.len() - 1);
        let verb = if self.reverse { "is needed by" } else { "needs" };
        let mut document = Document::new(Text::new().code(root).plain(match all {
            0 => format!(" {verb} no other file"),
            _ => format!(" {verb} {} directly, and {} in all", count(direct, "file"), number(all)),
        }));
        if all > 0 {
            document.listing("text", self.lines(depth).into_iter().take(max_lines.saturating_add(1)));
            document.more(0, direct, max_lines);
        }
        let (flag, other_flag) = if self.reverse { (" --reverse", "") } else { ("", " --reverse") };
        let command = format!("depgraph tree {}", shell_word(root));
        match self.order.len() - self.within(depth).len() {
            0 => document.next(format!("{command}{other_flag}"), "looks the other way."),
            beyond => {
                let purpose = format!("goes deeper: {} beyond depth {depth}.", count(beyond, "file"));
                document.next(format!("{command}{flag} --depth {}", depth + 1), &purpose)
            }
        };
        document.not_understood(self.files.graph(), &[], options);
        document
    }

    fn lines(&self, depth: usize) -> Vec<Text> {
        let root = self.order[0];
        let mut lines = vec![Text::new().code(self.files.name(root))];
        let mut is_open = vec![false; self.found.len()];
        is_open[root.index()] = true;
        let mut stack = if depth == 0 { Vec::new() } else { vec![(root, self.children(root).into_iter())] };
        while let Some((parent, children)) = stack.last_mut() {
            let (parent, Some((node, link))) = (*parent, children.next()) else {
                is_open[parent.index()] = false;
                stack.pop();
                continue;
            };
            let branch = if children.len() == 0 { "└─ " } else { "├─ " };
            let outer = stack[..stack.len() - 1].iter().take(MAX_INDENT);
            let indent: String = outer.map(|(_, rest)| if rest.len() == 0 { "   " } else { "│  " }).collect();
            let too_deep = if stack.len() > MAX_INDENT { format!("[{}] ", stack.len()) } else { String::new() };
            let row = Text::new().dim(indent + branch + &too_deep).code(self.files.name(node)).then(self.label(link));
            let children = if stack.len() < depth { self.children(node) } else { Vec::new() };
            lines.push(if is_open[node.index()] {
                row.toned(Tone::Warn, " (cycle)")
            } else if children.is_empty() {
                row
            } else if self.found[node.index()].1 == parent {
                is_open[node.index()] = true;
                stack.push((node, children.into_iter()));
                row
            } else {
                row.dim(" (expanded elsewhere)")
            });
        }
        lines
    }

    /// Where the import stands, and its kind.
    fn label(&self, link: &Link) -> Text {
        let first = self.files.evidence(link).min_by_key(|(_, evidence)| evidence.runtime_kind());
        let at = first.map_or(0, |(_, evidence)| evidence.line);
        // Only in a reversed tree is the line one of the file that is named.
        let place =
            if self.reverse { Text::new().code(format!(":{at}")) } else { Text::new().dim(format!("  line {at}")) };
        place.then(links::kind_mark(link.kind))
    }
}
