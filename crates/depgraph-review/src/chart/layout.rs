//! Places a chart with dagre, and turns its routes into curves. Of the two directions, the one that fits is taken.

use std::fmt::Write;

use askama::Template;
use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, Point, RankDir};
use depgraph_render::internal::printable;
use unicode_width::UnicodeWidthStr;

use super::{Arrow, Chart, Node};

/// The width of the page's column, beyond which a drawing is scaled down.
const COLUMN: f64 = 860.0;
/// A taller drawing loses the second line of its boxes.
const SCREEN: f64 = 800.0;
const MARGIN: f64 = 12.0;
const LONGEST_LABEL: usize = 30;
/// Generous averages for the label's font and the smaller one, since the reader's fonts cannot be measured.
const LABEL_CHARACTER: f64 = 7.8;
const SMALL_CHARACTER: f64 = 6.4;
/// How far a label may move towards its curve, and so the room kept on each side of it.
const LABEL_PLAY: f64 = 7.0;
const HEAD: (f64, f64) = (7.0, 3.5);

#[derive(Template)]
#[template(path = "chart.html")]
pub(super) struct Drawing<'a> {
    title: &'a str,
    pub is_sideways: bool,
    width: f64,
    height: f64,
    boxes: Vec<Shape<'a>>,
    curves: Vec<Curve<'a>>,
}

struct Shape<'a> {
    node: &'a Node,
    label: String,
    detail: String,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

struct Curve<'a> {
    arrow: &'a Arrow,
    /// The parts of the explorer at its ends.
    parts: Option<(usize, usize)>,
    line: String,
    head: String,
    x: f64,
    y: f64,
}

pub(super) fn draw<'a>(chart: &'a Chart, title: &'a str) -> Drawing<'a> {
    let mut drawing = place(chart, title, chart.is_sideways, false);
    if drawing.width > COLUMN * 1.15 {
        let turned = place(chart, title, !chart.is_sideways, false);
        drawing = if turned.width < drawing.width { turned } else { drawing };
    }
    if drawing.height > SCREEN { place(chart, title, drawing.is_sideways, true) } else { drawing }
}

/// The end of `text`, which for a path is the telling part.
pub(super) fn shortened(text: &str, longest: usize) -> String {
    let text = printable(text);
    let extra = text.chars().count().saturating_sub(longest);
    if extra == 0 { text.into_owned() } else { std::iter::once('…').chain(text.chars().skip(extra + 1)).collect() }
}

fn shape(node: &Node, is_compact: bool) -> Shape<'_> {
    let detail = if is_compact && node.part.is_some() { "" } else { &node.detail };
    let (label, detail) = (shortened(&node.label, LONGEST_LABEL), shortened(detail, LONGEST_LABEL + 6));
    let text = (label.width() as f64 * LABEL_CHARACTER).max(detail.width() as f64 * SMALL_CHARACTER);
    let height = if detail.is_empty() { 30.0 } else { 42.0 };
    Shape { node, label, detail, x: 0.0, y: 0.0, width: (text + 24.0).max(72.0).round(), height }
}

fn place<'a>(chart: &'a Chart, title: &'a str, is_sideways: bool, is_compact: bool) -> Drawing<'a> {
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    let mut boxes: Vec<_> = chart.nodes.iter().map(|node| shape(node, is_compact)).collect();
    for (number, shape) in boxes.iter().enumerate() {
        let label = NodeLabel { width: shape.width, height: shape.height, ..NodeLabel::default() };
        graph.set_node(number.to_string(), Some(label));
    }
    let ends = |arrow: &Arrow| {
        let (from, to) = (arrow.from.to_string(), arrow.to.to_string());
        if arrow.is_backward { (to, from) } else { (from, to) }
    };
    for (number, arrow) in chart.arrows.iter().enumerate() {
        let (width, (from, to)) = (arrow.label.width() as f64 * SMALL_CHARACTER + 2.0 * LABEL_PLAY, ends(arrow));
        let label = EdgeLabel { width, height: 12.0, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(from, to, Some(label), Some(&number.to_string()));
    }
    let (rankdir, nodesep, ranksep) =
        if is_sideways { (RankDir::LR, 14.0, 84.0) } else { (RankDir::TB, 24.0, if is_compact { 20.0 } else { 36.0 }) };
    let options = LayoutOptions { rankdir, nodesep, ranksep, edgesep: 8.0, ..LayoutOptions::default() };
    dagre::layout(&mut graph, Some(LayoutOptions { marginx: MARGIN, marginy: MARGIN, ..options }));

    let (mut width, mut height) = (0.0f64, 0.0f64);
    for (number, shape) in boxes.iter_mut().enumerate() {
        let (x, y) = graph.node(&number.to_string()).and_then(|node| node.x.zip(node.y)).unwrap_or_default();
        (shape.x, shape.y) = (x.round(), y.round());
        (width, height) = (width.max(x + shape.width / 2.0), height.max(y + shape.height / 2.0));
    }
    let mut curves = Vec::new();
    for (number, arrow) in chart.arrows.iter().enumerate() {
        let (from, to) = ends(arrow);
        let Some(edge) = graph.edge(&from, &to, Some(&number.to_string())) else { continue };
        let mut points = edge.points.clone();
        for point in &points {
            (width, height) = (width.max(point.x + edge.width / 2.0), height.max(point.y));
        }
        if arrow.is_backward {
            points.reverse();
        }
        let parts = chart.nodes[arrow.from].part.zip(chart.nodes[arrow.to].part);
        let (x, y) = on_curve(&points, edge.x.zip(edge.y).unwrap_or_default());
        let curve = |(line, head)| Curve { arrow, parts, line, head, x: x.round(), y: y.round() };
        curves.extend(route(&points).map(curve));
    }
    Drawing { title, is_sideways, width: (width + MARGIN).ceil(), height: (height + MARGIN).ceil(), boxes, curves }
}

/// The corner of `points` at `x` and `y`, moved towards the curve that rounds it off.
fn on_curve(points: &[Point], (x, y): (f64, f64)) -> (f64, f64) {
    let nearer = |from: f64, via: f64, to: f64| via + ((from + to - 2.0 * via) / 8.0).clamp(-LABEL_PLAY, LABEL_PLAY);
    match points.windows(3).find(|corner| (corner[1].x - x).hypot(corner[1].y - y) < 1.0) {
        Some([from, _, to]) => (nearer(from.x, x, to.x), nearer(from.y, y, to.y)),
        _ => (x, y),
    }
}

/// The SVG paths of a line that rounds off the corners of `points`, and of the arrowhead at its end.
fn route(points: &[Point]) -> Option<(String, String)> {
    let (first, [before, last]) = (points.first()?, points.last_chunk()?);
    let mut line = format!("M{:.0} {:.0}", first.x, first.y);
    for corner in points.windows(3) {
        let [from, via, to] = corner else { continue };
        let _ = write!(line, "L{:.0} {:.0}", from.x.midpoint(via.x), from.y.midpoint(via.y));
        let _ = write!(line, "Q{:.0} {:.0} {:.0} {:.0}", via.x, via.y, via.x.midpoint(to.x), via.y.midpoint(to.y));
    }
    let length = (last.x - before.x).hypot(last.y - before.y).max(1.0);
    let (along, across) = ((last.x - before.x) / length, (last.y - before.y) / length);
    let (x, y) = (last.x - along * HEAD.0, last.y - across * HEAD.0);
    let _ = write!(line, "L{x:.0} {y:.0}");
    let (dx, dy) = (across * HEAD.1, along * HEAD.1);
    let head = format!("M{:.1} {:.1}L{:.1} {:.1}L{:.1} {:.1}Z", last.x, last.y, x + dx, y - dy, x - dx, y + dy);
    Some((line, head))
}
