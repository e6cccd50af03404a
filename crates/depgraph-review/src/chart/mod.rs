//! Diagrams. A [`Chart`] of boxes and arrows becomes inline SVG and the Mermaid source of the same picture.
//!
//! A diagram is never shrunk. It is drawn in layers and also as one column, and the style sheet shows the layers where
//! there is room for them.

mod calls;
mod column;
pub mod components;
mod drawing;
mod layered;
mod sequence;
pub mod system;

use std::fmt::Write;

use depgraph_render::internal::mermaid_label;

use self::drawing::Drawing;
use crate::prose::Prose;

/// The widths that `chart.css` asks about. The first is a phone's, which everything has.
const WIDTHS: [u16; 6] = [350, 450, 560, 680, 820, 980];
/// What paper has, and the explorer on a small laptop.
const USUAL_WIDTH: f64 = 680.0;
/// What a sheet of paper has room for.
const TALLEST: f64 = 980.0;
/// Said under a diagram that shows where requests go.
pub const MATCHED_BY_PATH: &str = " A call is matched to an HTTP endpoint by its method and path, though a proxy or an RPC bridge may carry it \
     elsewhere. One whose address is computed may be missed.";

/// How a box or an arrow is drawn. Its name is a class in the style sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
    /// A relation of many to many.
    Pairs,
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
            Self::Pairs => "pairs",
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

/// The least of [`WIDTHS`] that holds a drawing of this `width`.
fn room_for(width: f64) -> Option<u16> {
    WIDTHS.into_iter().find(|&room| width <= f64::from(room))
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
        if from != to {
            self.arrows.push(Arrow { from, to, label: label.into(), style, is_backward: false });
        }
    }

    pub fn figure(&self, title: &str, caption: impl Into<Prose>) -> Figure {
        let first = layered::draw(self, title, self.is_sideways);
        let column = column::draw(self, title, &self.order_in(&first));
        let mut layers = vec![first];
        if layers[0].width > USUAL_WIDTH || layers[0].height > TALLEST {
            layers.push(layered::draw(self, title, !self.is_sideways));
        }
        let fitting = layers.into_iter().filter(|drawing| drawing.height <= TALLEST);
        let best =
            fitting.filter_map(|drawing| Some((room_for(drawing.width)?, drawing))).min_by_key(|&(room, _)| room);
        let svg = match best {
            None => column.to_string(),
            Some((room, drawing)) if room == WIDTHS[0] => drawing.to_string(),
            Some((room, drawing)) => {
                let wide = Drawing { class: format!("needs-{room}"), ..drawing };
                format!("{wide}{}", Drawing { class: "narrow".to_owned(), ..column })
            }
        };
        Figure { title: title.to_owned(), caption: caption.into(), svg, mermaid: self.mermaid() }
    }

    /// The nodes along the flow of `drawing`, with chains kept together, and then those with no arrow.
    fn order_in(&self, drawing: &Drawing) -> Vec<usize> {
        let leads = |from, to| self.arrows.iter().any(|arrow| (arrow.from, arrow.to) == (from, to));
        let is_alone = |node| self.arrows.iter().all(|arrow| arrow.from != node && arrow.to != node);
        let depth = |node: usize| if self.is_sideways { drawing.boxes[node].x } else { drawing.boxes[node].y };
        let (alone, mut waiting): (Vec<_>, Vec<_>) = (0..self.nodes.len()).partition(|&node| is_alone(node));
        waiting.sort_by(|&a, &b| depth(a).total_cmp(&depth(b)));
        let mut order = Vec::new();
        while !waiting.is_empty() {
            let is_ready =
                |at: usize| !waiting[..at].iter().any(|&above| leads(above, waiting[at]) || leads(waiting[at], above));
            let follows = |at: usize| order.last().is_some_and(|&last| leads(last, waiting[at]));
            let next = (0..waiting.len()).find(|&at| follows(at) && is_ready(at)).unwrap_or(0);
            order.push(waiting.remove(next));
        }
        order.extend(alone);
        order
    }

    fn mermaid(&self) -> String {
        let mut text = format!("graph {}\n", if self.is_sideways { "LR" } else { "TB" });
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
