//! Checks of what each domain holds, shows and needs.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use depgraph_core::{FileId, Grade, NodeId};
use depgraph_render::internal::{count, number};

use super::Context;
use super::smells::degrees;
use crate::finding::Verdict::{self, Concern, Strength};
use crate::finding::{Outcome, place};
use crate::prose::{agree, code, list, names, percent, share};
use crate::structure::Structure;
use crate::survey::is_migration;

const DOMINANT_SHARE: f64 = 0.6;
const MODEST_SHARE: f64 = 0.5;
/// Among so few, one is bound to be large.
const FEW_DOMAINS: usize = 3;
/// A smaller domain has too few imports to judge by.
const FEWEST_FILES: usize = 10;
const LOW_COHESION: f64 = 0.2;
const HIGH_COHESION: f64 = 0.6;
const NARROW_SURFACE: f64 = 0.25;
const WIDE_SURFACE: f64 = 0.6;

/// The deepest folder that holds all of a domain, leaving aside its files in the root.
fn folder<'a>(structure: &Structure<'a>, domain: NodeId) -> &'a str {
    let modules = structure.domains.node(domain).files.iter().map(|&file| structure.graph.file(file).module());
    let common = |mut outer: &'a str, other: &'a str| {
        while outer != "." && !Path::new(other).starts_with(outer) {
            outer = outer.rsplit_once('/').map_or(".", |(parent, _)| parent);
        }
        outer
    };
    modules.filter(|&module| module != ".").reduce(common).unwrap_or(".")
}

pub fn domain_size(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, view) = (context.structure, context.structure.domains);
    let lines = |node| structure.lines(view.node(node).files.iter().copied());
    let mut domains: Vec<_> = view.node_ids().collect();
    domains.sort_by_key(|&node| Reverse(lines(node)));
    let (largest, total) = (domains[0], structure.lines(structure.file_ids()));
    let (name, part) = (view.name(largest), share(lines(largest), total));
    let places = domains.iter().take(3).map(|&node| place(folder(structure, node), 0, count(lines(node), "line")));
    let finding = if domains.len() <= FEW_DOMAINS {
        return Ok(Vec::new());
    } else if part >= DOMINANT_SHARE && view.node(largest).files.len() >= 5 * FEWEST_FILES {
        let detail = format!(
            "{} has {} of the {}. The boundaries between domains say little about a change inside it, so its own \
             folders need boundaries too.",
            code(name),
            number(lines(largest)),
            count(total, "line"),
        );
        Concern.finding(format!("{name} holds {} of the code", percent(part)), detail)
    } else if part < MODEST_SHARE {
        let detail = format!(
            "The largest of {}, {}, holds {} of the {}.",
            count(domains.len(), "domain"),
            code(name),
            percent(part),
            count(total, "line"),
        );
        Strength.finding("No domain dominates", detail)
    } else {
        return Ok(Vec::new());
    };
    Ok(vec![finding.at(places)])
}

pub fn cohesion(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, view) = (context.structure, context.structure.domains);
    // For each domain, its dependencies on itself, and all of its dependencies.
    let mut counts = vec![(0, 0); view.nodes().len()];
    for (from, to, _) in structure.file_links().filter(|&(from, ..)| !is_migration(structure.path(from))) {
        if let Some(domain) = view.node_of(from) {
            counts[domain.index()].0 += usize::from(view.node_of(to) == Some(domain));
            counts[domain.index()].1 += 1;
        }
    }
    let cohesion = |node: NodeId| share(counts[node.index()].0, counts[node.index()].1);
    let note = |node: NodeId| {
        let (inside, all) = counts[node.index()];
        place(folder(structure, node), 0, format!("{} of {} stay inside", number(inside), count(all, "dependency")))
    };
    let is_large = |node: &NodeId| view.node(*node).files.len().min(counts[node.index()].1) >= FEWEST_FILES;
    let mut large: Vec<_> = structure.graded().filter(is_large).collect();
    large.sort_by_key(|node| Reverse(counts[node.index()].1));
    let (inside, all) = counts.iter().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    let loose: Vec<_> = large.iter().copied().filter(|&node| cohesion(node) < LOW_COHESION).collect();
    let mut findings = Vec::new();
    if !loose.is_empty() {
        let detail = format!(
            "In {}, under {} of the dependencies stay inside the domain. The files have little to do with each \
             other, which is right for a set of plug-ins and a warning anywhere else.",
            names(loose.iter().map(|&node| view.name(node))),
            percent(LOW_COHESION),
        );
        let title = format!("{} low cohesion", agree(loose.len(), "One domain has", "Some domains have"));
        findings.push(Concern.finding(title, detail).at(loose.into_iter().map(note)));
    }
    if share(inside, all) >= HIGH_COHESION && !large.is_empty() {
        let detail = format!(
            "Migrations aside, {} of the domains' {} on files stay within a domain, so the boundaries follow how the code really clusters.",
            number(inside),
            count(all, "dependency"),
        );
        let title = format!("{} of dependencies stay in their domain", percent(share(inside, all)));
        let cohesive = large.into_iter().filter(|&node| cohesion(node) >= HIGH_COHESION);
        findings.push(Strength.finding(title, detail).at(cohesive.take(3).map(note)));
    }
    Ok(findings)
}

pub fn coupling(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, view) = (context.structure, context.structure.domains);
    // What little depends on is the top of the system, whose job is to put the rest together.
    let mut inner: Vec<_> = structure.graded().filter(|&node| view.coupling(node).ca > 1).collect();
    inner.sort_by_key(|&node| Reverse(view.coupling(node).ca * view.coupling(node).ce));
    let note = |&node: &NodeId| {
        let coupling = view.coupling(node);
        let text = format!("used by {}, needs {}", count(coupling.ca as usize, "domain"), coupling.ce);
        place(folder(structure, node), 0, text)
    };
    let tight: Vec<_> = inner.iter().copied().filter(|&node| view.coupling(node).grade() >= Grade::Tight).collect();
    if !tight.is_empty() {
        let detail = format!(
            "{} {} on six or more other domains while others depend on {}, so a change in any of those is passed on.",
            names(tight.iter().map(|&node| view.name(node))),
            agree(tight.len(), "depends", "each depend"),
            agree(tight.len(), "it", "them"),
        );
        let title = format!("{} {} tightly coupled", count(tight.len(), "domain"), agree(tight.len(), "is", "are"));
        return Ok(vec![Concern.finding(title, detail).at(tight.iter().map(note))]);
    }
    let Some(most) = inner.iter().map(|&node| view.coupling(node).ce).max().filter(|&most| most > 0) else {
        return Ok(Vec::new());
    };
    let most = count(most as usize, "graded domain");
    let detail = format!("No domain that several others build on needs more than {most}.");
    Ok(vec![Strength.finding("Shared domains need few others", detail).at(inner.iter().take(3).map(note))])
}

pub fn domain_shape(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, view) = (context.structure, context.structure.domains);
    if !structure.architecture.domains().layers_stand_in() {
        return Ok(Vec::new());
    }
    let detail = format!(
        "All {} at the top are technical: {}. A change to one feature has to visit each, and no folder owns it.",
        count(structure.graded().count(), "folder"),
        names(structure.graded().map(|node| view.name(node))),
    );
    let note = |node| place(folder(structure, node), 0, count(view.node(node).files.len(), "file"));
    Ok(vec![Concern.finding("The code is divided by layer, not by feature", detail).at(structure.graded().map(note))])
}

pub fn domain_surface(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, view) = (context.structure, context.structure.domains);
    let surface = |node| -> BTreeSet<FileId> {
        view.links_to(node).flat_map(|link| view.edges(link)).map(|edge| edge.to).collect()
    };
    let size = |node| view.node(node).files.len();
    let is_guarded = |node| structure.graph.file(view.node(node).files[0]).traits.enforces_interfaces;
    let judged = structure.graded().filter(|&node| size(node) >= FEWEST_FILES && !is_guarded(node));
    let mut used: Vec<_> = judged.filter(|&node| view.links_to(node).len() > 1).map(|n| (n, surface(n))).collect();
    used.sort_by_key(|(node, _)| Reverse(size(*node)));
    let finding = |verdict: Verdict, title: &str, why: &str, belongs: fn(f64) -> bool| {
        let domains: Vec<_> = used.iter().filter(|(node, shown)| belongs(share(shown.len(), size(*node)))).collect();
        let figures =
            domains.iter().map(|(n, shown)| format!("{} of {} in {}", shown.len(), size(*n), code(view.name(*n))));
        let busiest = domains.iter().filter_map(|(_, shown)| shown.iter().max_by_key(|&&f| structure.dependents(f)));
        let detail = format!("Files that other domains use: {}. {why}", list(figures));
        (!domains.is_empty()).then(|| verdict.finding(title, detail).at(busiest.map(|&file| degrees(structure, file))))
    };
    let wide = "With no narrow interface, the insides cannot be rearranged without breaking someone.";
    let findings = [
        finding(Concern, "Domains with no interface", wide, |shown| shown >= WIDE_SURFACE),
        finding(Strength, "Domains that hide their insides", "No other domain imports the rest.", |shown| {
            shown <= NARROW_SURFACE
        }),
    ];
    Ok(findings.into_iter().flatten().collect())
}
