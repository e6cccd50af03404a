//! The overview and one domain's report as JSON.

use std::io::{self, Write};

use depgraph_core::{Architecture, Level, NodeId};
use schemars::JsonSchema;
use serde::Serialize;

use super::domain::{packages, used_files};
use super::role;
use crate::json::{self, Dependency};
use crate::reports::cycles::{COARSE_TO_FINE, harmful};

#[derive(Serialize, JsonSchema)]
struct DepsReport<'a> {
    /// `good`, `fair` or `poor`.
    health: &'static str,
    /// Why the health is what it is.
    reason: String,
    /// Which rule gave the domains.
    domain_rule: &'static str,
    /// That rule in words, such as `src/*`.
    domain_origin: &'a str,
    /// Whether there are only layers, which are therefore graded as domains.
    layers_stand_in: bool,
    /// How many files count, in a domain or not.
    files: usize,
    domains: Vec<Domain<'a>>,
    /// Layers and loose files. They count in edges and cycles, but not in Ca or Ce.
    layers: Vec<Domain<'a>>,
    edges: Vec<Dependency<'a>>,
    hotspots: Vec<&'a str>,
    isolated: Vec<&'a str>,
    /// The tangles at every level. `cycles` has their cuts.
    tangles: Vec<TangleSummary<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Domain<'a> {
    name: &'a str,
    /// `domain`, `layer` or `loose`.
    role: &'static str,
    paths: &'a [String],
    files: usize,
    /// How many other domains depend on it.
    ca: u32,
    /// How many other domains it depends on.
    ce: u32,
    instability: f64,
    /// Null for a layer.
    grade: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct TangleSummary<'a> {
    level: &'static str,
    severity: &'static str,
    when: &'static str,
    members: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct DomainReport<'a> {
    /// The one domain that was asked for.
    domains: [Domain<'a>; 1],
    dependencies: Vec<Dependency<'a>>,
    dependents: Vec<Dependency<'a>>,
    /// Its files that other domains import.
    used_files: Vec<Uses<'a>>,
    /// The third-party packages that it imports.
    packages: Vec<Uses<'a>>,
    /// The tangle between domains that it is in, if any.
    tangles: Vec<TangleSummary<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Uses<'a> {
    name: &'a str,
    imports: usize,
}

pub(crate) fn schema() -> String {
    json::schema::<DepsReport>()
}

pub(crate) fn domain_schema() -> String {
    json::schema::<DomainReport>()
}

fn domain<'a>(architecture: &Architecture<'a>, id: NodeId) -> Domain<'a> {
    let domains = architecture.projection(Level::Domain);
    let (node, coupling) = (domains.node(id), domains.coupling(id));
    Domain {
        name: node.name,
        role: role(architecture, id).as_str(),
        paths: architecture.domains().of(node.files[0]).map_or(&[], |domain| &domain.paths),
        files: node.files.len(),
        ca: coupling.ca,
        ce: coupling.ce,
        instability: coupling.instability(),
        grade: node.graded.then(|| coupling.grade().as_str()),
    }
}

fn tangles<'a>(architecture: &Architecture<'a>, levels: &[Level]) -> Vec<TangleSummary<'a>> {
    let summaries = levels.iter().flat_map(|&level| harmful(architecture, level)).map(|tangle| TangleSummary {
        level: tangle.level.as_str(),
        severity: tangle.severity().as_str(),
        when: tangle.when.as_str(),
        members: tangle.members.iter().map(|&node| architecture.projection(tangle.level).name(node)).collect(),
    });
    summaries.collect()
}

pub(super) fn write_overview(architecture: &Architecture, out: &mut dyn Write) -> io::Result<()> {
    let view = architecture.projection(Level::Domain);
    let names = |nodes: Vec<NodeId>| nodes.into_iter().map(|node| view.name(node)).collect();
    let (domains, layers) =
        view.node_ids().map(|id| domain(architecture, id)).partition(|domain| domain.grade.is_some());
    let report = DepsReport {
        health: architecture.health().as_str(),
        reason: super::reason(architecture),
        domain_rule: architecture.domains().rule().as_str(),
        domain_origin: architecture.domains().origin(),
        layers_stand_in: architecture.domains().layers_stand_in(),
        files: architecture.projection(Level::File).nodes().len(),
        domains,
        layers,
        edges: view.links().iter().map(|link| Dependency::bare(view, link)).collect(),
        hotspots: names(view.hotspots()),
        isolated: names(view.isolated()),
        tangles: tangles(architecture, &COARSE_TO_FINE),
    };
    json::write_json(&report, architecture.graph(), out)
}

pub(super) fn write_domain(architecture: &Architecture, node: NodeId, out: &mut dyn Write) -> io::Result<()> {
    let view = architecture.projection(Level::Domain);
    let uses = |counts: Vec<_>| counts.into_iter().map(|(name, imports)| Uses { name, imports }).collect();
    let mut tangles = tangles(architecture, &[Level::Domain]);
    tangles.retain(|tangle| tangle.members.contains(&view.name(node)));
    let report = DomainReport {
        domains: [domain(architecture, node)],
        dependencies: view.links_from(node).iter().map(|link| Dependency::with_evidence(view, link)).collect(),
        dependents: view.links_to(node).map(|link| Dependency::with_evidence(view, link)).collect(),
        used_files: uses(used_files(view, node)),
        packages: uses(packages(view, node)),
        tangles,
    };
    json::write_json(&report, architecture.graph(), out)
}
