//! A chart in layers, placed by dagre.
//!
//! Boxes and labels stand in bands, in which dagre also keeps a place for each arrow that passes. An arrow crosses a
//! band straight, at its own place, and bends only between bands. So it meets no box, and no label but its own.
//!
//! The work is done from the top down. A sideways drawing is its mirror image in the diagonal.

use std::collections::BTreeMap;
use std::fmt::Write;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

use super::drawing::{Curve, Drawing, MARGIN, Point, Shape, small_width};
use super::{Arrow, Chart};

const LABEL_HEIGHT: f64 = 12.0;
/// Between the arrows on one side of a box, if there is room.
const PORT_SPACING: f64 = 12.0;
/// How far an arrow runs straight before its tip.
const NECK: f64 = 6.0;
/// Boxes with no arrow stand below the others, in rows at least this wide.
const ROW_WIDTH: f64 = 540.0;
const ROW_GAP: f64 = 12.0;

/// A box's centre and size, as seen from the top down.
#[derive(Clone, Copy, Default)]
struct Place {
    centre: Point,
    size: Point,
}

/// The way of one arrow, from its upper box to its lower one.
struct Route<'a> {
    arrow: &'a Arrow,
    upper: usize,
    lower: usize,
    /// Its place in each band, from the edge of one box to that of the other.
    points: Vec<Point>,
    label: Place,
}

pub fn draw<'a>(chart: &'a Chart, title: &'a str, is_sideways: bool) -> Drawing<'a> {
    let turn = |(x, y): Point| if is_sideways { (y, x) } else { (x, y) };
    let mut boxes: Vec<_> = chart.nodes.iter().map(Shape::new).collect();
    let sizes: Vec<_> = boxes.iter().map(|shape| turn((shape.width, shape.height))).collect();
    let (places, mut routes) = place(chart, &sizes, is_sideways);
    spread_ports(&places, &mut routes);

    let taken = || places.values().chain(routes.iter().map(|route| &route.label));
    let mut bands = Bands::default();
    taken().for_each(|place| bands.add(place));
    let corners = taken().map(|Place { centre, size }| (centre.0 + size.0 / 2.0, centre.1 + size.1 / 2.0));
    let corners = corners.chain(routes.iter().flat_map(|route| route.points.iter().copied()));
    let (width, height) = turn(corners.fold((0.0, 0.0), |far: Point, (x, y)| (far.0.max(x), far.1.max(y))));

    for (&number, place) in &places {
        (boxes[number].x, boxes[number].y) = turn(place.centre);
    }
    let alone = boxes.iter_mut().enumerate().filter(|(number, _)| !places.contains_key(number));
    let (width, height) = add_rows(alone.map(|(_, shape)| shape), width, height);
    let curves = routes.iter().map(|route| curve(chart, route, &bands, turn)).collect();
    let (width, height) = ((width + MARGIN).ceil(), (height + MARGIN).ceil());
    Drawing { title, class: String::new(), width, height, boxes, curves }
}

/// Runs dagre on the boxes that have an arrow.
fn place<'a>(chart: &'a Chart, sizes: &[Point], is_sideways: bool) -> (BTreeMap<usize, Place>, Vec<Route<'a>>) {
    let mut places = BTreeMap::new();
    for end in chart.arrows.iter().flat_map(|arrow| [arrow.from, arrow.to]) {
        places.insert(end, Place { size: sizes[end], ..Place::default() });
    }
    if places.is_empty() {
        return (places, Vec::new());
    }
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for (number, Place { size, .. }) in &places {
        graph.set_node(number.to_string(), Some(NodeLabel { width: size.0, height: size.1, ..NodeLabel::default() }));
    }
    let label_size = |arrow: &Arrow| {
        let width = small_width(&arrow.label) + 2.0;
        if is_sideways { (LABEL_HEIGHT, width) } else { (width, LABEL_HEIGHT) }
    };
    let ends = |arrow: &Arrow| if arrow.is_backward { (arrow.to, arrow.from) } else { (arrow.from, arrow.to) };
    for (number, arrow) in chart.arrows.iter().enumerate() {
        let ((from, to), (width, height)) = (ends(arrow), label_size(arrow));
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(from.to_string(), to.to_string(), Some(label), Some(&number.to_string()));
    }
    let (nodesep, ranksep) = if is_sideways { (12.0, 96.0) } else { (16.0, 48.0) };
    let options = LayoutOptions { rankdir: RankDir::TB, nodesep, ranksep, edgesep: 8.0, ..LayoutOptions::default() };
    dagre::layout(&mut graph, Some(LayoutOptions { marginx: MARGIN, marginy: MARGIN, ..options }));

    for (number, place) in &mut places {
        let (x, y) = graph.node(&number.to_string()).and_then(|node| node.x.zip(node.y)).unwrap_or_default();
        place.centre = (x.round(), y.round());
    }
    let route = |(number, arrow): (usize, &'a Arrow)| {
        let (mut upper, mut lower) = ends(arrow);
        let edge = graph.edge(&upper.to_string(), &lower.to_string(), Some(&number.to_string()))?;
        let mut points: Vec<_> = edge.points.iter().map(|point| (point.x.round(), point.y.round())).collect();
        // To break a cycle, dagre may have turned it round.
        if places[&upper].centre.1 > places[&lower].centre.1 {
            (upper, lower) = (lower, upper);
            points.reverse();
        }
        let label = Place { centre: (edge.x?.round(), edge.y?.round()), size: label_size(arrow) };
        (points.len() > 2).then_some(Route { arrow, upper, lower, points, label })
    };
    let routes = chart.arrows.iter().enumerate().filter_map(route).collect();
    (places, routes)
}

/// Gives each end of an arrow its own point on the top or bottom of its box, in the order in which they leave.
fn spread_ports(places: &BTreeMap<usize, Place>, routes: &mut [Route]) {
    let mut sides: BTreeMap<(usize, bool), Vec<(f64, usize)>> = BTreeMap::new();
    for (number, Route { upper, lower, points, .. }) in routes.iter().enumerate() {
        sides.entry((*upper, true)).or_default().push((points[1].0, number));
        sides.entry((*lower, false)).or_default().push((points[points.len() - 2].0, number));
    }
    for ((end, is_bottom), mut leaving) in sides {
        leaving.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Place { centre, size } = places[&end];
        let spacing = PORT_SPACING.min((size.0 - 12.0) / leaving.len() as f64);
        let first = centre.0 - spacing * (leaving.len() - 1) as f64 / 2.0;
        for (seat, &(_, number)) in leaving.iter().enumerate() {
            let (points, x) = (&mut routes[number].points, (first + spacing * seat as f64).round());
            let (at, y) = if is_bottom { (0, size.1 / 2.0) } else { (points.len() - 1, -size.1 / 2.0) };
            points[at] = (x, centre.1 + y);
        }
    }
}

/// The top and bottom of each band.
#[derive(Default)]
struct Bands(Vec<(f64, f64)>);

impl Bands {
    fn add(&mut self, Place { centre, size }: &Place) {
        self.0.push((centre.1 - size.1 / 2.0, centre.1 + size.1 / 2.0));
    }

    /// The extent of all that stands at the height `y`.
    fn at(&self, y: f64) -> (f64, f64) {
        let here = self.0.iter().filter(|(top, bottom)| (*top..=*bottom).contains(&y));
        here.fold((y, y), |(top, bottom), band| (top.min(band.0), bottom.max(band.1)))
    }
}

fn curve<'a>(chart: &Chart, route: &Route<'a>, bands: &Bands, turn: impl Fn(Point) -> Point) -> Curve<'a> {
    let text = |point: Point| format!("{:.0} {:.0}", turn(point).0, turn(point).1);
    let (first, last) = (route.points[0], route.points[route.points.len() - 1]);
    let points_down = route.arrow.from == route.upper;
    let mut line = format!("M{}", text(first));
    for pair in route.points.windows(2).filter(|pair| (pair[0].0 - pair[1].0).abs() >= 1.0) {
        let (from, to) = (pair[0], pair[1]);
        let (mut start, mut end) = (bands.at(from.1).1, bands.at(to.1).0);
        if points_down {
            end = end.min(last.1 - NECK);
        } else {
            start = start.max(first.1 + NECK);
        }
        let middle = start.midpoint(end);
        let [start, one, other, end] = [(from.0, start), (from.0, middle), (to.0, middle), (to.0, end)].map(text);
        let _ = write!(line, "L{start}C{one} {other} {end}");
    }
    let _ = write!(line, "L{}", text(last));
    let (tip, heading) = if points_down { (last, (0.0, 1.0)) } else { (first, (0.0, -1.0)) };
    Curve::new(chart, route.arrow, line, turn(tip), turn(heading), turn(route.label.centre))
}

/// Puts `boxes` in rows below a drawing of this size, and returns the size of both.
fn add_rows<'s, 'a: 's>(boxes: impl Iterator<Item = &'s mut Shape<'a>>, mut width: f64, mut height: f64) -> Point {
    let limit = width.max(ROW_WIDTH);
    let (mut left, mut top) = (MARGIN, if height > 0.0 { height + 2.0 * ROW_GAP } else { MARGIN });
    for shape in boxes {
        if left > MARGIN && left + shape.width > limit {
            (left, top) = (MARGIN, height + ROW_GAP);
        }
        (shape.x, shape.y) = (left + shape.width / 2.0, top + shape.height / 2.0);
        (width, height) = (width.max(left + shape.width), height.max(top + shape.height));
        left += shape.width + ROW_GAP;
    }
    (width, height)
}
