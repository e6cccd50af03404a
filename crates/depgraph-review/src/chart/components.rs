//! The picture of some parts and the ties between them, thinned until it can be read.
//!
//! Of many parts, those with the most code and imports are drawn. Of the ties that follow the layer order, those stay that no longer path implies,
//! and then the heaviest others while there is room. Of those against the order, the heaviest stay.

use std::cmp::Reverse;
use std::fmt::Write;

use depgraph_render::internal::{count, number};

use super::{Arrow, Chart, Node, Style};
use crate::layering::{Layering, Ties};
use crate::prose::{names, share};

/// At most 32, since sets of boxes are bits.
const MOST_BOXES: usize = 20;
const MOST_BACKWARD: usize = 6;

/// The chart of `parts`, which have so many `lines`, with `extra` arrows between them, and what it leaves out in words.
pub fn chart(parts: &[Node], lines: &[usize], ties: &Ties, layering: &Layering, extra: Vec<Arrow>) -> (Chart, String) {
    let mut traffic = vec![0; parts.len()];
    for (&(from, to), tie) in ties {
        traffic[from] += tie.weight as usize;
        traffic[to] += tie.weight as usize;
    }
    let mut kept = layering.order.clone();
    let (all_traffic, all_lines) = (traffic.iter().sum(), lines.iter().sum());
    let importance = |part: usize| share(traffic[part], all_traffic) + share(lines[part], all_lines);
    kept.sort_by(|&a, &b| importance(b).total_cmp(&importance(a)));
    let dropped = kept.split_off(kept.len().min(MOST_BOXES));
    kept.sort_by_key(|&part| layering.position[part]);
    let mut boxes = vec![None; parts.len()];
    let mut chart = Chart::default();
    for &part in &kept {
        boxes[part] = Some(chart.nodes.len());
        let style = if layering.tangle[part].is_some() { Style::Cycle } else { parts[part].style };
        chart.nodes.push(Node { style, ..parts[part].clone() });
    }

    let between = |from: usize, to: usize| boxes[from].zip(boxes[to]);
    let mut arrows: Vec<_> = (ties.iter())
        .filter_map(|(&(source, target), tie)| {
            let (from, to) = between(source, target)?;
            let style = if layering.is_upward(source, target) { Style::Cycle } else { Style::Plain };
            Some((tie.weight, Arrow { from, to, label: number(tie.weight as usize), style, is_backward: from > to }))
        })
        .collect();
    arrows.sort_by_key(|(weight, _)| Reverse(*weight));
    chart.arrows = thinned(arrows.into_iter().map(|(_, arrow)| arrow).collect(), kept.len());
    let drawn = chart.arrows.len();
    let placed = |arrow: Arrow| between(arrow.from, arrow.to).map(|(from, to)| Arrow { from, to, ..arrow });
    chart.arrows.extend(extra.into_iter().filter_map(placed));

    let mut left_out = String::new();
    if !dropped.is_empty() {
        left_out = format!(
            " It shows the {} of {} with the most code and imports, and leaves out {}.",
            kept.len(),
            count(parts.len(), "part"),
            names(dropped.iter().map(|&part| parts[part].label.as_str())),
        );
    }
    if drawn < ties.len() {
        let _ = write!(
            left_out,
            " Only {drawn} of {} are drawn. Each of the others follows from a longer path, is among the lightest \
             that go upward, or touches a part that is left out.",
            count(ties.len(), "link"),
        );
    }
    (chart, left_out)
}

/// `arrows` come heaviest first, between boxes that are numbered from the top down.
fn thinned(arrows: Vec<Arrow>, boxes: usize) -> Vec<Arrow> {
    let (mut backward, forward): (Vec<_>, Vec<_>) = arrows.into_iter().partition(|arrow| arrow.is_backward);
    backward.truncate(MOST_BACKWARD);
    // What each box reaches in one step or more, and in two or more.
    let (mut reach, mut far) = (vec![0u32; boxes], vec![0u32; boxes]);
    let mut bottom_up: Vec<_> = forward.iter().map(|arrow| (arrow.from, arrow.to)).collect();
    bottom_up.sort_by_key(|&(from, _)| Reverse(from));
    for (from, to) in bottom_up {
        far[from] |= reach[to];
        reach[from] |= reach[to] | 1 << to;
    }
    let (mut kept, implied): (Vec<_>, Vec<_>) =
        forward.into_iter().partition(|arrow| far[arrow.from] >> arrow.to & 1 == 0);
    let room = (boxes * 3 / 2 + 2).saturating_sub(kept.len() + backward.len());
    kept.extend(implied.into_iter().take(room).chain(backward));
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dense_graph_keeps_its_chain_and_its_heaviest_shortcuts() {
        let pairs = (0..10).flat_map(|from| (from + 1..10).map(move |to| (from, to)));
        let arrows = pairs.map(|(from, to)| Arrow { from, to, ..Arrow::default() }).collect();
        let kept: Vec<_> = thinned(arrows, 10).iter().map(|arrow| (arrow.from, arrow.to)).collect();
        let chain = (0..9).map(|from| (from, from + 1));
        assert_eq!(kept, chain.chain((2..10).map(|to| (0, to))).collect::<Vec<_>>());
    }
}
