//! Diagrams. A [`Chart`] of boxes and arrows becomes inline SVG and the Mermaid source of the same picture.

pub mod components;
mod layout;
mod sequence;
pub mod system;

use std::fmt::Write;

use depgraph_render::internal::mermaid_label;

use crate::prose::Prose;

/// How a box or an arrow is drawn. Its name is a class in the style sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plain,
    /// What the picture is about.
    Focus,
    /// Not part of the project.
    Outside,
    /// A database or another store.
    Store,
    /// On a cycle, or the cause of one.
    Cycle,
    /// What a recommended change affects.
    Changed,
    /// A request over the network.
    Http,
}

impl Style {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Focus => "focus",
            Self::Outside => "outside",
            Self::Store => "store",
            Self::Cycle => "cycle",
            Self::Changed => "changed",
            Self::Http => "http",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub label: String,
    /// A second, smaller line.
    pub detail: String,
    pub style: Style,
    pub is_hub: bool,
    /// The part of the explorer that it stands for.
    pub part: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub style: Style,
    /// Whether it runs against the flow, and so must not decide which end stands higher.
    pub is_backward: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// Whether to flow from left to right even where from the top down would fit as well.
    pub is_sideways: bool,
}

/// A finished diagram.
#[derive(Clone, Debug)]
pub struct Figure {
    pub title: String,
    pub caption: Prose,
    /// Markup, in which all text is already escaped.
    pub svg: String,
    pub mermaid: String,
}

impl Chart {
    pub fn sideways() -> Self {
        Self { is_sideways: true, ..Self::default() }
    }

    /// Adds a box, and returns its number.
    pub fn node(&mut self, label: &str, detail: impl Into<String>, style: Style) -> usize {
        self.nodes.push(Node { label: label.to_owned(), detail: detail.into(), style, ..Node::default() });
        self.nodes.len() - 1
    }

    pub fn arrow(&mut self, from: usize, to: usize, label: impl Into<String>, style: Style) {
        self.arrows.push(Arrow { from, to, label: label.into(), style, is_backward: false });
    }

    pub fn figure(&self, title: &str, caption: impl Into<Prose>) -> Figure {
        let drawing = layout::draw(self, title);
        let mermaid = self.mermaid(drawing.is_sideways);
        Figure { title: title.to_owned(), caption: caption.into(), svg: drawing.to_string(), mermaid }
    }

    fn mermaid(&self, is_sideways: bool) -> String {
        let mut text = format!("graph {}\n", if is_sideways { "LR" } else { "TB" });
        for (number, node) in self.nodes.iter().enumerate() {
            let (open, close) = if node.style == Style::Store { ("[(", ")]") } else { ("[", "]") };
            let detail = if node.detail.is_empty() { String::new() } else { format!(" ({})", node.detail) };
            let label = mermaid_label(&format!("{}{detail}{}", node.label, if node.is_hub { ", hub" } else { "" }));
            let class = if node.style == Style::Cycle { ":::cycle" } else { "" };
            let _ = writeln!(text, "    n{number}{open}\"{label}\"{close}{class}");
        }
        for Arrow { from, to, label, style, .. } in &self.arrows {
            let line = if *style == Style::Plain { "-->" } else { "-.->" };
            let label = if label.is_empty() { String::new() } else { format!("|\"{}\"|", mermaid_label(label)) };
            let _ = writeln!(text, "    n{from} {line}{label} n{to}");
        }
        if self.nodes.iter().any(|node| node.style == Style::Cycle) {
            text.push_str("    classDef cycle fill:#ffebe9,stroke:#cf222e,color:#1f2328\n");
        }
        text
    }
}
