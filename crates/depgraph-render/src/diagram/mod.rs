//! Boxes and arrows, written as Mermaid or as DOT.

mod projection;

use std::cmp::Reverse;
use std::fmt::Write as _;
use std::io::{self, Write};

pub(crate) use self::projection::DEFAULT_MAX_NODES;
use crate::{Format, escape, number};

/// How a box is coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum NodeState {
    /// No colour.
    Plain,
    /// Grey: there for context.
    Muted,
    /// Green.
    Good,
    /// Amber.
    Warn,
    /// Red.
    Bad,
    /// Blue: what the user asked about.
    Focus,
}

impl NodeState {
    /// Its class, fill and stroke.
    fn style(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Plain => ("plain", "#ffffff", "#57606a"),
            Self::Muted => ("muted", "#eaeef2", "#8c959f"),
            Self::Good => ("good", "#dafbe1", "#1a7f37"),
            Self::Warn => ("warn", "#fff8c5", "#9a6700"),
            Self::Bad => ("bad", "#ffebe9", "#cf222e"),
            Self::Focus => ("focus", "#ddf4ff", "#0969da"),
        }
    }
}

#[derive(Clone, Debug)]
struct Arrow {
    from: usize,
    to: usize,
    weight: u32,
    dotted: bool,
}

/// Boxes and arrows, from left to right. Labels are plain text, which each format escapes.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    nodes: Vec<(String, NodeState)>,
    arrows: Vec<Arrow>,
    notes: Vec<String>,
}

/// A picture with more arrows than this for each box that it may have is a hairball.
const ARROWS_PER_NODE: usize = 3;

impl Diagram {
    /// An empty diagram.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a box, and returns its number.
    pub fn node(&mut self, label: impl Into<String>, state: NodeState) -> usize {
        self.nodes.push((label.into(), state));
        self.nodes.len() - 1
    }

    /// Adds an arrow between two boxes of this diagram. It is labelled with its weight, unless that is 0.
    pub fn arrow(&mut self, from: usize, to: usize, weight: u32, dotted: bool) {
        self.arrows.push(Arrow { from, to, weight, dotted });
    }

    /// Adds a remark, which is drawn with the picture.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Keeps the `max_nodes` best connected boxes and their heaviest arrows, and adds a note if that loses any.
    /// Boxes in focus and dotted arrows are the last to go.
    #[must_use]
    pub fn trimmed(mut self, max_nodes: usize) -> Self {
        let (all_nodes, all_arrows) = (self.nodes.len(), self.arrows.len());
        let mut traffic = vec![0u64; all_nodes];
        for arrow in &self.arrows {
            traffic[arrow.from] += u64::from(arrow.weight.max(1));
            traffic[arrow.to] += u64::from(arrow.weight.max(1));
        }
        let mut kept: Vec<_> = (0..all_nodes).collect();
        kept.sort_by_key(|&node| (self.nodes[node].1 != NodeState::Focus, Reverse(traffic[node])));
        kept.truncate(max_nodes);
        kept.sort_unstable();
        self.nodes = kept.iter().map(|&node| self.nodes[node].clone()).collect();
        let renumbered = |arrow: &Arrow| {
            Some(Arrow {
                from: kept.binary_search(&arrow.from).ok()?,
                to: kept.binary_search(&arrow.to).ok()?,
                ..*arrow
            })
        };
        self.arrows = self.arrows.iter().filter_map(renumbered).collect();
        self.arrows.sort_by_key(|arrow| (!arrow.dotted, Reverse(arrow.weight)));
        self.arrows.truncate(max_nodes.saturating_mul(ARROWS_PER_NODE));
        self.arrows.sort_by_key(|arrow| (arrow.from, arrow.to));
        if (self.nodes.len(), self.arrows.len()) != (all_nodes, all_arrows) {
            let [nodes, of_nodes, arrows, of_arrows] =
                [self.nodes.len(), all_nodes, self.arrows.len(), all_arrows].map(number);
            self.note(format!("Showing the busiest {nodes} of {of_nodes} nodes and {arrows} of {of_arrows} edges"));
        }
        self
    }

    /// The diagram as a Mermaid flowchart.
    pub fn mermaid(&self) -> String {
        let mut text = String::from("graph LR\n");
        for (index, (label, state)) in self.nodes.iter().enumerate() {
            let _ = writeln!(text, "    n{index}[\"{}\"]:::{}", escape::mermaid(label), state.style().0);
        }
        for Arrow { from, to, weight, dotted } in &self.arrows {
            let arrow = if *dotted { "-.->" } else { "-->" };
            let label = if *weight == 0 { String::new() } else { format!("|{weight}|") };
            let _ = writeln!(text, "    n{from} {arrow}{label} n{to}");
        }
        for (index, note) in self.notes.iter().enumerate() {
            let _ = writeln!(text, "    note{index}>\"{}\"]", escape::mermaid(note));
        }
        let states: std::collections::BTreeSet<_> = self.nodes.iter().map(|(_, state)| *state).collect();
        for (class, fill, stroke) in states.into_iter().map(NodeState::style) {
            let _ = writeln!(text, "    classDef {class} fill:{fill},stroke:{stroke},color:#1f2328");
        }
        text
    }

    /// The diagram in Graphviz's DOT language.
    pub fn dot(&self) -> String {
        let mut text = String::from("digraph dependencies {\n    rankdir=LR;\n    fontname=\"Helvetica\";\n");
        text.push_str("    node [shape=box, style=\"rounded,filled\", fontname=\"Helvetica\"];\n");
        text.push_str("    edge [color=\"#57606a\", fontname=\"Helvetica\", fontsize=10];\n");
        if !self.notes.is_empty() {
            let _ = writeln!(text, "    label=\"{}\";", escape::dot(&self.notes.join(". ")));
        }
        for (index, (label, state)) in self.nodes.iter().enumerate() {
            let (label, (_, fill, stroke)) = (escape::dot(label), state.style());
            let _ = writeln!(text, "    n{index} [label=\"{label}\", fillcolor=\"{fill}\", color=\"{stroke}\"];");
        }
        for Arrow { from, to, weight, dotted } in &self.arrows {
            let label = if *weight == 0 { String::new() } else { weight.to_string() };
            let style = if *dotted { ", style=dotted, color=\"#cf222e\", constraint=false" } else { "" };
            let _ = writeln!(text, "    n{from} -> n{to} [label=\"{label}\"{style}];");
        }
        text + "}\n"
    }

    /// Writes it as Mermaid or as DOT.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Mermaid => out.write_all(self.mermaid().as_bytes()),
            Format::Dot => out.write_all(self.dot().as_bytes()),
            other => Err(other.unsupported()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_the_focus_and_the_busiest_and_says_so() {
        let mut diagram = Diagram::new();
        let [quiet, focus, hub, user] = [
            ("quiet", NodeState::Plain),
            ("focus", NodeState::Focus),
            ("hub", NodeState::Plain),
            ("user", NodeState::Plain),
        ]
        .map(|(label, state)| diagram.node(label, state));
        diagram.arrow(quiet, hub, 2, false);
        diagram.arrow(user, hub, 9, false);
        diagram.arrow(hub, focus, 1, true);
        let text = diagram.trimmed(3).mermaid();
        assert!(text.contains("n0[\"focus\"]") && !text.contains("quiet"), "{text}");
        assert!(text.contains("n1 -.->|1| n0\n    n2 -->|9| n1"), "{text}");
        assert!(text.contains("3 of 4 nodes and 2 of 3 edges"), "{text}");
    }
}
