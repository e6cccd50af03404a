//! The rules on the shape of a projection: cycles and coupling.
//!
//! Every link on a cycle is a finding, because a cut can change as a whole when one import is added. A baseline
//! therefore notices any growth of a tangle, while reports show only the links that are best removed.

use rustc_hash::FxHashSet;

use super::Entry;
use super::finding::Finding;
use super::scope::{Result, Scope};
use crate::{Domains, FileId, Graph, Level, Link, Location, Projection};

/// Each costs a search of the graph, and nobody reads more.
const MOST_TRACED_CYCLES: usize = 200;

/// The file, module or domain that holds `file`.
pub(super) fn node_name<'a>(graph: &'a Graph, domains: &'a Domains, level: Level, file: FileId) -> Option<&'a str> {
    match level {
        Level::File => Some(&graph.file(file).path),
        Level::Module => Some(graph.file(file).module()),
        Level::Domain => domains.of(file).map(|domain| domain.name.as_str()),
    }
}

fn view<'a>(scope: &Scope<'a>, level: Level) -> Projection<'a> {
    let name = |file| node_name(scope.graph, scope.domains, level, file).filter(|_| scope.applies_to(file));
    Projection::grouped(scope.graph, level, scope.rule.filter, name)
}

/// The statement of the strongest kind behind `link`.
fn statement(scope: &Scope, view: &Projection, link: &Link) -> Option<Location> {
    let (edge, evidence) = view.evidence(link).min_by_key(|(_, evidence)| evidence.runtime_kind())?;
    Some(scope.place(edge.from, evidence))
}

pub(super) fn cycles(scope: &Scope, level: Level) -> Result<Vec<Finding>> {
    let view = view(scope, level);
    if level != Level::File && view.nodes().len() < 2 {
        let fault = format!("it applies to only one {}, which can be in no cycle", level.as_str());
        let selector = scope.rule.within.first().map_or("", String::as_str);
        scope.cannot_fail(selector, fault, "set `level` to a finer one: domain, module or file")?;
    }
    let mut findings = Vec::new();
    for (number, tangle) in view.tangles().iter().filter(|tangle| !tangle.one_unit).enumerate() {
        let cut: FxHashSet<_> = view.cut(tangle).links.iter().map(|link| (link.from, link.to)).collect();
        let finding = |link: &Link| {
            let (from, to, edges) = (view.name(link.from), view.name(link.to), view.edges(link));
            let mut entry = Entry::new(&scope.rule.name, from, to);
            if level != Level::File {
                entry.via = [edges[0].from, edges[0].to].map(|file| scope.path(file).to_owned()).into();
            }
            let size = tangle.members.len();
            let imports = if link.weight == 1 { String::new() } else { format!(" ({} imports)", link.weight) };
            let message = format!("{from} depends on {to}{imports}, in a tangle of {size} {}s", level.as_str());
            let files = edges.iter().flat_map(|edge| [edge.from, edge.to]).collect();
            let finding = Finding::new(entry, statement(scope, &view, link)?, message, files);
            Some(Finding { tangle: Some((number, cut.contains(&(link.from, link.to)))), ..finding })
        };
        findings.extend(view.links_within(tangle).filter(|link| !view.is_within_unit(link)).filter_map(finding));
    }
    Ok(findings)
}

/// Gives findings on cycles a shortest way back as their chain.
pub(super) fn trace_cycles(scope: &Scope, level: Level, findings: &mut [Finding]) {
    let view = view(scope, level);
    for finding in findings.iter_mut().take(MOST_TRACED_CYCLES) {
        let ends = view.find(&finding.entry.from).zip(view.find(&finding.entry.to));
        let back = ends.and_then(|(from, to)| view.shortest_chain(&[to], &[from])).unwrap_or_default();
        finding.chain = back.into_iter().filter_map(|link| statement(scope, &view, link)).collect();
    }
    for finding in findings.iter_mut().skip(MOST_TRACED_CYCLES) {
        finding.message = format!("{} (only {MOST_TRACED_CYCLES} cycles are traced)", finding.message);
    }
}

pub(super) fn coupling(scope: &Scope, level: Level, max_ca: Option<u32>, max_ce: Option<u32>) -> Vec<Finding> {
    let view = Projection::new(scope.graph, scope.domains, level, scope.rule.filter);
    let mut findings = Vec::new();
    for id in view.node_ids() {
        let (node, coupling) = (view.node(id), view.coupling(id));
        let Some(&witness) = node.files.iter().find(|&&file| node.graded && scope.applies_to(file)) else { continue };
        // The lightest link is the easiest to remove.
        let lightest_in = view.links_to(id).filter(|link| view.node(link.from).graded).min_by_key(|link| link.weight);
        let outgoing = view.links_from(id).iter().filter(|link| view.node(link.to).graded);
        let measures = [
            ("ca", "is used by", coupling.ca, max_ca, lightest_in),
            ("ce", "depends on", coupling.ce, max_ce, outgoing.min_by_key(|link| link.weight)),
        ];
        for (measure, verb, amount, limit, lightest) in measures {
            let Some(limit) = limit.filter(|&limit| amount > limit) else { continue };
            let Some(location) = lightest.and_then(|link| statement(scope, &view, link)) else { continue };
            let mut entry = Entry::new(&scope.rule.name, node.name, measure);
            entry.amount = amount;
            entry.via.extend((level != Level::File).then(|| scope.path(witness).to_owned()));
            let plural = if amount == 1 { "" } else { "s" };
            let message = format!("{} {verb} {amount} {}{plural}, and the limit is {limit}", node.name, level.as_str());
            findings.push(Finding::new(entry, location, message, node.files.clone()));
        }
    }
    findings
}
