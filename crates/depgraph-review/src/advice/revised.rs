//! The component diagram as the recommended changes would leave it.

use std::collections::BTreeMap;

use depgraph_render::internal::count;

use super::Change;
use crate::chart::{Arrow, Figure, Node, Style, components};
use crate::layering::Ties;
use crate::metrics::Scenario;
use crate::structure::Structure;

const MOST_REMOVED: usize = 8;

/// `None` unless the changes remove or lighten a link that closes a cycle of domains.
pub(super) fn figure(structure: &Structure, changes: &[Change], all: &Scenario) -> Option<Figure> {
    let (before, after) = (structure.domain_ties(&Scenario::default()), structure.domain_ties(all));
    let weight = |ties: &Ties, ends| ties.get(&ends).map_or(0, |tie| tie.weight);
    let mut causes: BTreeMap<(usize, usize), Vec<String>> = BTreeMap::new();
    for (number, change) in (1..).zip(changes) {
        let alone = structure.domain_ties(&change.scenario);
        for (&ends, tie) in &before {
            if structure.layering.is_upward(ends.0, ends.1) && weight(&alone, ends) < tie.weight {
                causes.entry(ends).or_default().push(format!("#{number}"));
            }
        }
    }
    let gone = causes.iter().filter(|&(&ends, _)| weight(&after, ends) == 0);
    let mut gone: Vec<_> = gone.collect();
    gone.sort_by_key(|&(_, numbers)| numbers);
    let removed = gone.iter().take(MOST_REMOVED).map(|&(&(from, to), numbers)| Arrow {
        from,
        to,
        label: numbers.join(" "),
        style: Style::Changed,
        is_backward: true,
    });
    let part = |node: &depgraph_core::Node| Node { label: node.name.to_owned(), ..Node::default() };
    let mut parts: Vec<_> = structure.domains.nodes().iter().map(part).collect();
    for (number, change) in (1..).zip(changes) {
        if let Some(domain) = change.scenario.moved.values().next() {
            let part = &mut parts[domain.index()];
            let start = if part.detail.is_empty() { "gains" } else { &part.detail };
            (part.detail, part.style) = (format!("{start} #{number}"), Style::Changed);
        }
    }
    let lines: Vec<_> =
        structure.domains.nodes().iter().map(|node| structure.lines(node.files.iter().copied())).collect();
    let (mut chart, left_out) =
        components::chart(&parts, &lines, &after, &structure.layering_with(&after), removed.collect());
    chart.arrows.iter_mut().filter(|arrow| arrow.style == Style::Plain).for_each(|arrow| arrow.label.clear());
    let drawn = chart.arrows.iter().filter(|arrow| arrow.style == Style::Changed).count();
    let shown = if drawn < gone.len() { format!(" ({drawn} drawn)") } else { String::new() };
    let caption = format!(
        "The domains after all the changes, which remove {}{shown}. A green arrow is a link that goes, with the number of \
         its change. Red is what would still be in a cycle.{}{left_out}",
        count(gone.len(), "upward link"),
        structure.framework_note(),
    );
    (!causes.is_empty()).then(|| chart.figure("Revised components", caption))
}
