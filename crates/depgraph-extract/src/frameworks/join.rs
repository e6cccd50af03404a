//! Pairs each request with what is provided under a key that fits.

use std::collections::BTreeMap;

use depgraph_core::SymbolId;

use super::keys::may_be_equal;
use super::links::{Links, ROUTE_NAME, Request, Space};
use super::program::HOLE;

/// With more pairs than this for one key, they go through a hub, and cost their sum.
const MOST_PAIRS: usize = 1024;

/// The spaces in which a request fails if nothing is provided under its key.
const REQUIRED: [Space; 4] = [ROUTE_NAME, "command", "factory", "task"];

/// What is provided in one space.
struct Offers {
    by_key: BTreeMap<String, Vec<SymbolId>>,
    /// The keys with a computed part.
    computed: Vec<String>,
}

impl Offers {
    fn new(by_key: BTreeMap<String, Vec<SymbolId>>) -> Self {
        Self { computed: by_key.keys().filter(|key| key.contains(HOLE)).cloned().collect(), by_key }
    }

    fn fitting(&self, key: &str) -> Vec<SymbolId> {
        let start = key.split(HOLE).next().unwrap_or_default();
        let is_near = |other: &&String| if key.contains(HOLE) { other.starts_with(start) } else { *other == key };
        let near = self.by_key.range(start.to_owned()..).map(|(other, _)| other).take_while(is_near);
        let keys = near.chain(&self.computed).filter(|other| may_be_equal(key, other));
        let mut found: Vec<SymbolId> = keys.flat_map(|key| &self.by_key[key]).copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

pub(super) fn join(links: &mut Links<'_>) {
    let provided = std::mem::take(&mut links.provided);
    let offers: BTreeMap<_, _> = provided.into_iter().map(|(space, by_key)| (space, Offers::new(by_key))).collect();
    let fitting = |request: &Request| {
        offers.get(&(request.ecosystem, request.space)).map(|offers| offers.fitting(&request.key)).unwrap_or_default()
    };
    let mut requests = std::mem::take(&mut links.requests);
    for request in &mut requests {
        if let Some(space) = request.otherwise.filter(|_| fitting(request).is_empty()) {
            (request.space, request.key) = (space, HOLE.into());
        }
    }
    requests.sort_by(|a, b| (wanted(a), a.from).cmp(&(wanted(b), b.from)));
    requests.dedup_by(|a, b| (wanted(a), a.from) == (wanted(b), b.from));
    for group in requests.chunk_by(|a, b| wanted(a) == wanted(b)) {
        let (mut targets, Request { space, rule, .. }) = (fitting(&group[0]), &group[0]);
        if targets.is_empty() && REQUIRED.contains(space) && !group[0].key.contains(HOLE) {
            for request in group {
                links.unmet(request.from, &request.key, rule);
            }
        }
        if targets.len() > 1 && group.len() > 1 && targets.len() * group.len() > MOST_PAIRS {
            let hub = links.hub(space, links.symbol(targets[0]).file);
            links.shortcuts.insert(hub.symbol);
            for target in std::mem::replace(&mut targets, vec![hub.symbol]) {
                links.link(hub, target, rule);
            }
        }
        for request in group {
            for &target in &targets {
                links.link(request.from, target, rule);
            }
        }
    }
}

fn wanted(request: &Request) -> impl Ord {
    (request.ecosystem, request.space, request.key.as_str(), request.rule)
}
