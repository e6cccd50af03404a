//! A chart that has been laid out, and its SVG. One unit is one pixel: a drawing is never scaled, so its text stays
//! legible.

use askama::Template;
use depgraph_render::internal::printable;
use unicode_width::UnicodeWidthStr;

use super::{Arrow, Chart, Node};

pub const MARGIN: f64 = 6.0;
/// Generous averages for the label's font and the smaller one, since the reader's fonts cannot be measured.
const LABEL_CHARACTER: f64 = 8.2;
const SMALL_CHARACTER: f64 = 6.6;
const LONGEST_LABEL: usize = 28;
const LONGEST_DETAIL: usize = 34;
const HEAD_LENGTH: f64 = 7.0;
const HEAD_HALF_WIDTH: f64 = 3.5;

/// From the left, and from the top.
pub type Point = (f64, f64);

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Drawing<'a> {
    pub title: &'a str,
    /// The class by which the style sheet shows or hides it.
    pub class: String,
    pub width: f64,
    pub height: f64,
    /// In the order of the chart's nodes.
    pub boxes: Vec<Shape<'a>>,
    pub curves: Vec<Curve<'a>>,
}

#[derive(Clone)]
pub struct Shape<'a> {
    node: &'a Node,
    label: String,
    detail: String,
    /// Of its centre.
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

pub struct Curve<'a> {
    arrow: &'a Arrow,
    /// The parts of the explorer at its ends.
    parts: Option<(usize, usize)>,
    line: String,
    head: String,
    /// The centre of its label, or its start if it stands beside the line.
    label: Point,
    pub is_label_beside: bool,
}

impl<'a> Shape<'a> {
    /// The smallest box for `node`, not yet placed.
    pub fn new(node: &'a Node) -> Self {
        let (label, detail) = (shortened(&node.label, LONGEST_LABEL), shortened(&node.detail, LONGEST_DETAIL));
        let (name, hub) = (label.width() as f64 * LABEL_CHARACTER, if node.is_hub { small_width(" hub") } else { 0.0 });
        let (text, height) =
            if detail.is_empty() { (name + hub, 26.0) } else { (name.max(small_width(&detail) + hub), 38.0) };
        Self { node, label, detail, x: 0.0, y: 0.0, width: (text + 20.0).max(72.0).round(), height }
    }

    /// Drops the second line, if the explorer's list of parts has it too.
    pub fn flatten(&mut self) {
        if self.node.part.is_some() {
            self.detail.clear();
            self.width += if self.node.is_hub { small_width(" hub") } else { 0.0 };
            self.height = 24.0;
        }
    }
}

impl<'a> Curve<'a> {
    /// `line` is an SVG path that ends at `tip`, going in the direction of the unit vector `heading`.
    pub fn new(chart: &Chart, arrow: &'a Arrow, line: String, tip: Point, heading: Point, label: Point) -> Self {
        let (x, y) = (tip.0 - heading.0 * HEAD_LENGTH, tip.1 - heading.1 * HEAD_LENGTH);
        let (dx, dy) = (heading.1 * HEAD_HALF_WIDTH, heading.0 * HEAD_HALF_WIDTH);
        let head = format!("M{:.0} {:.0}L{:.1} {:.1}L{:.1} {:.1}Z", tip.0, tip.1, x + dx, y - dy, x - dx, y + dy);
        let parts = chart.nodes[arrow.from].part.zip(chart.nodes[arrow.to].part);
        Self { arrow, parts, line, head, label: (label.0.round(), label.1.round()), is_label_beside: false }
    }
}

/// The width of `text` in the font of arrows' labels.
pub fn small_width(text: &str) -> f64 {
    (text.width() as f64 * SMALL_CHARACTER).ceil()
}

/// The end of `text`, which for a path is the telling part.
pub fn shortened(text: &str, longest: usize) -> String {
    let text = printable(text);
    let extra = text.chars().count().saturating_sub(longest);
    if extra == 0 { text.into_owned() } else { std::iter::once('…').chain(text.chars().skip(extra + 1)).collect() }
}
