//! A chart as one column of boxes, for where its layers would not fit: a phone, paper, or a tangle of many parts.
//!
//! An arrow to the next box goes straight down. The others run in lanes, down on the left and up on the right. Those
//! that leave one box share a trunk, and each has its label on its own branch, next to its head.

use std::collections::BTreeMap;
use std::ops::Range;

use super::drawing::{Curve, Drawing, MARGIN, Shape, small_width};
use super::{Arrow, Chart, Style, TALLEST};

const LANE: f64 = 10.0;
const PORT_SPACING: f64 = 14.0;
const CORNER: f64 = 5.0;
/// What a branch needs beside its label, and the part of it that the head takes.
const BRANCH: f64 = 22.0;
const HEAD_ROOM: f64 = 11.0;
/// Between two boxes, without and with an arrow.
const GAPS: (f64, f64) = (8.0, 20.0);

/// The arrows of one style that leave a box in one direction.
struct Trunk<'a> {
    from: usize,
    arrows: Vec<&'a Arrow>,
    /// From its top row to its bottom one.
    span: Range<usize>,
    lane: usize,
}

/// The trunks on one side of the column.
struct Side<'a> {
    /// -1 on the left, where arrows go down, and 1 on the right.
    outwards: f64,
    trunks: Vec<Trunk<'a>>,
    /// For each box, the trunks that meet it, from the top down.
    ports: BTreeMap<usize, Vec<usize>>,
    /// From the boxes to the first lane.
    branch: f64,
}

/// `order` has the numbers of the chart's nodes from the top down.
pub fn draw<'a>(chart: &'a Chart, title: &'a str, order: &[usize]) -> Drawing<'a> {
    let mut boxes: Vec<_> = chart.nodes.iter().map(Shape::new).collect();
    let drawing = stack(chart, title, order, boxes.clone());
    if drawing.height <= TALLEST {
        return drawing;
    }
    boxes.iter_mut().for_each(Shape::flatten);
    stack(chart, title, order, boxes)
}

fn stack<'a>(chart: &'a Chart, title: &'a str, order: &[usize], mut boxes: Vec<Shape<'a>>) -> Drawing<'a> {
    let mut row = vec![0; order.len()];
    for (at, &number) in order.iter().enumerate() {
        row[number] = at;
    }
    let (mut straight, mut down, mut up) = (BTreeMap::new(), Vec::new(), Vec::new());
    for arrow in &chart.arrows {
        if row[arrow.to] == row[arrow.from] + 1 && !straight.contains_key(&arrow.from) {
            straight.insert(arrow.from, arrow);
        } else if row[arrow.to] > row[arrow.from] {
            down.push(arrow);
        } else {
            up.push(arrow);
        }
    }
    let (left, right) = (Side::new(&down, &row, -1.0), Side::new(&up, &row, 1.0));

    let box_width = boxes.iter().map(|shape| shape.width).fold(0.0, f64::max);
    let centre = (MARGIN + left.width() + box_width / 2.0).round();
    let (mut top, mut bottom) = (MARGIN, MARGIN);
    for number in order {
        let ports = [&left, &right].map(|side| side.ports.get(number).map_or(0, Vec::len));
        let shape = &mut boxes[*number];
        shape.height = shape.height.max(ports[0].max(ports[1]) as f64 * PORT_SPACING + 4.0);
        (shape.x, shape.y, shape.width) = (centre, top + shape.height / 2.0, box_width);
        bottom = top + shape.height;
        top = bottom + if straight.contains_key(number) { GAPS.1 } else { GAPS.0 };
    }

    let mut curves: Vec<_> = straight.values().map(|arrow| straight_down(chart, arrow, &boxes)).collect();
    curves.extend(left.curves(chart, &boxes).into_iter().chain(right.curves(chart, &boxes)));
    let longest_label = straight.values().map(|arrow| small_width(&arrow.label)).fold(0.0, f64::max);
    let width = centre + (box_width / 2.0 + right.width()).max(longest_label + HEAD_ROOM) + MARGIN;
    Drawing { title, class: String::new(), width: width.ceil(), height: bottom + MARGIN, boxes, curves }
}

fn straight_down<'a>(chart: &Chart, arrow: &'a Arrow, boxes: &[Shape]) -> Curve<'a> {
    let (from, to) = (&boxes[arrow.from], &boxes[arrow.to]);
    let (start, end) = (from.y + from.height / 2.0, to.y - to.height / 2.0);
    let (line, label) = (format!("M{} {start}V{end}", from.x), (from.x + 7.0, start.midpoint(end) - 1.0));
    let mut curve = Curve::new(chart, arrow, line, (to.x, end), (0.0, 1.0), label);
    curve.is_label_beside = true;
    curve
}

impl<'a> Side<'a> {
    fn new(arrows: &[&'a Arrow], row: &[usize], outwards: f64) -> Self {
        let mut groups: BTreeMap<(usize, Style), Vec<&Arrow>> = BTreeMap::new();
        for &arrow in arrows {
            groups.entry((arrow.from, arrow.style)).or_default().push(arrow);
        }
        let trunk = |((from, _), arrows): ((usize, Style), Vec<&'a Arrow>)| {
            let rows = arrows.iter().map(|arrow| row[arrow.to]);
            let span = rows.clone().fold(row[from], usize::min)..rows.fold(row[from], usize::max);
            Trunk { from, arrows, span, lane: 0 }
        };
        let mut trunks: Vec<_> = groups.into_iter().map(trunk).collect();
        // Short trunks take the inner lanes, where fewer branches cross them.
        trunks.sort_by_key(|trunk| trunk.span.len());
        for number in 0..trunks.len() {
            let span = &trunks[number].span;
            let beside =
                trunks[..number].iter().filter(|other| other.span.start < span.end && span.start < other.span.end);
            let taken: Vec<_> = beside.map(|other| other.lane).collect();
            trunks[number].lane = (0..=taken.len()).find(|lane| !taken.contains(lane)).unwrap_or_default();
        }
        trunks.sort_by_key(|trunk| trunk.lane);

        // Along the flow, the arrows that arrive come before those that leave, so one lane can serve both.
        let mut ports: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (number, trunk) in trunks.iter().enumerate() {
            trunk.arrows.iter().for_each(|arrow| ports.entry(arrow.to).or_default().push(number));
        }
        for (number, trunk) in trunks.iter().enumerate().rev() {
            ports.entry(trunk.from).or_default().push(number);
        }
        if outwards > 0.0 {
            for met in ports.values_mut() {
                met.reverse();
            }
        }
        let branch = arrows.iter().map(|arrow| small_width(&arrow.label) + BRANCH).fold(0.0, f64::max);
        Self { outwards, trunks, ports, branch }
    }

    fn width(&self) -> f64 {
        self.trunks.last().map_or(0.0, |outermost| self.branch + outermost.lane as f64 * LANE)
    }

    fn curves(&self, chart: &Chart, boxes: &[Shape]) -> Vec<Curve<'a>> {
        let mut curves = Vec::new();
        for (number, trunk) in self.trunks.iter().enumerate() {
            let height_at = |end: usize| {
                let met = &self.ports[&end];
                let seat = met.iter().position(|&other| other == number).unwrap_or_default();
                boxes[end].y + (seat as f64 - (met.len() - 1) as f64 / 2.0) * PORT_SPACING
            };
            let edge = boxes[trunk.from].x + self.outwards * boxes[trunk.from].width / 2.0;
            let lane = edge + self.outwards * (self.branch + trunk.lane as f64 * LANE);
            let (bend, along) = (lane - self.outwards * CORNER, -self.outwards * CORNER);
            for &arrow in &trunk.arrows {
                let (start, end) = (height_at(arrow.from), height_at(arrow.to));
                let (below, above) = (start + along, end - along);
                let line = format!(
                    "M{edge} {start}H{bend}Q{lane} {start} {lane} {below}V{above}Q{lane} {end} {bend} {end}H{edge}"
                );
                let label = (edge + self.outwards * (HEAD_ROOM + small_width(&arrow.label) / 2.0), end);
                curves.push(Curve::new(chart, arrow, line, (edge, end), (-self.outwards, 0.0), label));
            }
        }
        curves
    }
}
