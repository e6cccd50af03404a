//! The radius as a picture: each dependent points at the file through which it is reached.

use std::collections::BTreeMap;

use depgraph_impact::Risk;

use super::ImpactView;
use crate::{Diagram, NodeState, count};

pub(super) fn of(view: &ImpactView, max_nodes: usize) -> Diagram {
    let (shown, _) = view.max_nodes(max_nodes).shown();
    let mut diagram = Diagram::new();
    let mut nodes = BTreeMap::new();
    for dependent in &shown {
        let state = match dependent.risk {
            Risk::Low => NodeState::Good,
            Risk::Medium => NodeState::Plain,
            Risk::High => NodeState::Warn,
            _ => NodeState::Bad,
        };
        nodes.insert(dependent.file.as_str(), diagram.node(&dependent.file, state));
    }
    for dependent in &shown {
        let Some(next) = dependent.chain.iter().find(|step| step.file != dependent.file) else { continue };
        let is_seed = view.impact.seed_files.binary_search_by(|seed| seed.file.cmp(&next.file)).is_ok();
        let state = if is_seed { NodeState::Focus } else { NodeState::Muted };
        let to = *nodes.entry(&next.file).or_insert_with(|| diagram.node(&next.file, state));
        diagram.arrow(nodes[dependent.file.as_str()], to, 0, next.by_name);
    }
    let room = max_nodes.saturating_sub(nodes.len()).max(usize::from(nodes.is_empty()));
    for seed in view.impact.seed_files.iter().filter(|seed| !nodes.contains_key(seed.file.as_str())).take(room) {
        diagram.node(&seed.file, NodeState::Focus);
    }
    let hidden = view.impact.dependents.len() - shown.len() + view.impact.files_beyond;
    if hidden > 0 {
        diagram.note(format!("{} not drawn", count(hidden, "more dependent")));
    }
    diagram
}
